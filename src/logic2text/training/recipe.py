"""A training run's settings, from a YAML file and from flags."""

import argparse
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Self, get_args

import yaml

from logic2text.processing import INPUT_FORMATS
from logic2text.training.settings_file import read_settings
from tablelogic import InputError
from tablelogic.counterfactual.edit_mixture import DEFAULT_OMISSION_WEIGHT, read_shares
from tablelogic.counterfactual.mixture import STRATEGIES
from tablelogic.errors import did_you_mean

RECIPE_VERSION = 1


def _setting(default: Any, meaning: str, minimum: float | None = None, choices: Sequence[str] | None = None) -> Any:
    return field(default=default, metadata={"help": meaning, "minimum": minimum, "choices": choices})


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The defaults train t5-small with masks and Mix on a CPU."""

    backbone: str = _setting("google-t5/t5-small", "a T5 or GPT-2 checkpoint: a Hub id or a folder")
    mask: bool = _setting(True, "apply the structure mask")
    input_format: str = _setting("paper", "how a form is written for the model", choices=INPUT_FORMATS)
    exact_copy: bool = _setting(False, "give names and numbers back exactly as they went in")
    strategy: str = _setting("mix", "how headers are replaced", choices=STRATEGIES)
    edits: dict[str, float] | None = _setting(None, "typed edits, as in header=2,value=1, or all")  # noqa: RUF009
    omission_weight: float = _setting(
        DEFAULT_OMISSION_WEIGHT, "with edits, what a sentence counts for if it leaves a column unnamed", 0
    )
    ratio: float = _setting(math.inf, "counterfactuals for each original: 0 for none, inf for them alone", 0)
    lora_rank: int = _setting(0, "train a LoRA adapter of this rank; 0 trains the model itself", 0)
    freeze_embeddings: bool = _setting(True, "leave the token embeddings as they are")
    freeze_feed_forward: bool = _setting(False, "leave the feed-forward layers as they are")
    limit_vocabulary: bool = _setting(False, "for T5, mostly train on the tokens that the training sentences use")
    dropout: float = _setting(0.0, "the backbone's dropout rate", 0)
    optimizer: str = _setting("adamw_torch_fused", "one of the Trainer's optimisers, such as sgd")
    learning_rate: float = _setting(6e-4, "the peak learning rate", 0)
    schedule: str = _setting("linear", "one of the Trainer's schedules, such as constant")
    warmup: float = _setting(0.05, "the share of steps that warm up", 0)
    steps: int = _setting(600, "optimiser steps", 1)
    batch_size: int = _setting(8, "examples in a step, for each process", 1)
    group_by_sentence: bool = _setting(False, "batch by the sentence's length too: faster, but less mixed")
    gradient_accumulation: int = _setting(1, "batches in a step", 1)
    gradient_checkpointing: bool = _setting(False, "trade time for memory")
    bf16: bool = _setting(False, "train in bfloat16 mixed precision")
    checkpoint_steps: int = _setting(200, "steps between validations and checkpoints", 1)
    validation_examples: int = _setting(160, "validation records that choose the checkpoint; 0 for all", 0)
    keep_best: bool = _setting(True, "end with the checkpoint that validated best, not with the last")
    num_beams: int = _setting(2, "beams when generating", 1)
    max_new_tokens: int = _setting(180, "the longest sentence, in tokens", 1)
    exact: bool = _setting(True, "report with stock `generate`, not with the fast path")
    seed: int = _setting(0, "seeds the order, the counterfactuals and the weights", 0)
    data_dir: str | None = _setting(None, "a local copy of Logic2Text and LCD")
    train_file: str | None = _setting(None, "your own records, in place of Logic2Text")
    validation_file: str | None = _setting(None, "your own records to choose the checkpoint on")
    test_file: str | None = _setting(None, "your own records to report on")
    output_dir: str = _setting("outputs/model", "where checkpoints, the model and the report go")

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, rule = getattr(self, setting.name), setting.metadata
            if rule["minimum"] is not None and not value >= rule["minimum"]:
                raise InputError(f"{setting.name} must be at least {rule['minimum']}, not {value}")
            if rule["choices"] and value not in rule["choices"]:
                raise InputError(f"{setting.name} must be one of {', '.join(rule['choices'])}, not {value!r}")
        if self.edits is not None:
            object.__setattr__(self, "edits", read_shares(self.edits))
        if self.train_file and not self.validation_file:
            raise InputError("train_file needs a validation_file, on which the checkpoint is chosen")

    @classmethod
    def from_command_line(cls, arguments: Sequence[str] | None = None) -> Self:
        """Flags override the `--recipe` file, which overrides the defaults."""
        parser = argparse.ArgumentParser(description="Train a model and report its scores.")
        parser.add_argument("--recipe", type=Path, help="a YAML file with any of the settings below")
        for setting in fields(cls):
            kind = _type_of(setting.type)
            how: dict[str, Any] = {"action": argparse.BooleanOptionalAction} if kind is bool else {"type": kind}
            flags = dict.fromkeys([f"--{setting.name.replace('_', '-')}", f"--{setting.name}"])
            text = f"{setting.metadata['help']} (default: {setting.default})"
            parser.add_argument(*flags, default=argparse.SUPPRESS, help=text, **how)
        given = vars(parser.parse_args(arguments))
        path = given.pop("recipe")
        return cls(**(cls._read(path) if path else {}) | given)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls(**cls._read(Path(path)))

    def save(self, path: str | Path) -> None:
        text = yaml.safe_dump({"format_version": RECIPE_VERSION, **asdict(self)}, sort_keys=False)
        Path(path).write_text(text, encoding="utf-8")

    @staticmethod
    def _read(path: Path) -> dict[str, Any]:
        return converted_settings(read_settings(path, RECIPE_VERSION), str(path))


def converted_settings(written: dict[str, Any], place: str) -> dict[str, Any]:
    """Values from a YAML file as a recipe's settings. `place` says where they stand, for messages."""
    types = {setting.name: setting.type for setting in fields(Recipe)}
    settings = {}
    for name, value in written.items():
        if name not in types:
            raise InputError(f"{place}: {name!r} is not a setting.{did_you_mean(name, types)}")
        if name == "edits" and isinstance(value, dict | list):
            settings[name] = value if isinstance(value, dict) else ",".join(map(str, value))
        elif value is not None:
            settings[name] = _converted(value, _type_of(types[name]), f"{place}: {name}")
    return settings


def _type_of(annotation: Any) -> type:
    kind = next(iter(get_args(annotation)), annotation)
    return kind if kind in (bool, int, float) else str


def _converted(value: Any, kind: type, place: str) -> Any:
    # Through text, since YAML reads `3e-4` and `inf` as strings.
    try:
        if isinstance(value, bool) == (kind is bool) and not isinstance(value, list | dict):
            return value if kind is bool else kind(str(value))
    except ValueError:
        pass
    expected = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[kind]
    raise InputError(f"{place} must be {expected}, not {value!r}")
