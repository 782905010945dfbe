"""A training run's settings, from a YAML file and from flags."""

import argparse
import dataclasses
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from logic2text.processing import GLOSSED, INPUT_FORMATS, VERBATIM
from logic2text.training.settings import Settings, setting, type_of
from logic2text.trees import MASK_RULES
from tablelogic import InputError
from tablelogic.counterfactual.edit_mixture import DEFAULT_OMISSION_WEIGHT, read_shares
from tablelogic.counterfactual.mixture import STRATEGIES
from tablelogic.io.corpora import SPLITS, is_split, read_corpus
from tablelogic.io.records import Record, read_records

POINTER = "pointer-generator"
_MASK_RULE_DEFAULT = "strict, but released with a --recipe or another --input-format"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Recipe(Settings):
    """A training run's settings, which `examples/train.py --help` lists. The defaults suit t5-small on a CPU.

    Example:
        >>> recipe = Recipe.from_command_line(["--steps", "100", "--no-mask"])
        >>> recipe.steps, recipe.mask
        (100, False)
    """

    backbone: str = setting("google-t5/t5-small", f"where to start: a Hub id, a folder, or {POINTER}")
    mask: bool = setting(True, "apply the structure mask")
    mask_rule: str = setting(
        "released", "released for the authors' code's rule, strict for their paper's", choices=MASK_RULES
    )
    input_format: str = setting("paper", "how a form is written for the model", choices=INPUT_FORMATS)
    exact_copy: bool = setting(False, "give names and numbers back exactly as they went in")
    strategy: str = setting("mix", "how headers are replaced", choices=STRATEGIES)
    edits: dict[str, float] | None = setting(None, "typed edits, as in header=2,value=1, or all")  # noqa: RUF009
    omission_weight: float = setting(
        DEFAULT_OMISSION_WEIGHT, "with edits, what a sentence counts for if it leaves a column unnamed", 0
    )
    natural_share: float = setting(0.0, "with edits, how much of each type comes from the natural corpus", 0)
    natural_repeats: str | None = setting(None, "draw its kinds or origins more often, as in trend=2,repair=6")
    grounded: bool = setting(False, "with edits, use only sentences that add nothing to their input and drop nothing")
    ratio: float = setting(math.inf, "counterfactuals for each original: 0 for none, inf for them alone", 0)
    lora_rank: int = setting(0, "train a LoRA adapter of this rank; 0 trains the model itself", 0)
    adapter: str | None = setting(None, "go on training this adapter, of that rank and backbone: a folder or Hub id")
    freeze_embeddings: bool = setting(True, "leave the token embeddings as they are")
    freeze_feed_forward: bool = setting(False, "leave the feed-forward layers as they are")
    limit_vocabulary: bool = setting(False, "for T5, mostly train on the tokens that the training sentences use")
    dropout: float = setting(0.0, "the backbone's dropout rate", 0)
    optimizer: str = setting("adamw_torch_fused", "one of the Trainer's optimisers, such as sgd")
    learning_rate: float = setting(6e-4, "the peak learning rate", 0)
    final_learning_rate: float = setting(0.0, "where a linear schedule ends, if another run is to go on from it", 0)
    schedule: str = setting("linear", "one of the Trainer's schedules, such as constant")
    warmup: float = setting(0.05, "the share of steps that warm up", 0)
    steps: int = setting(600, "optimiser steps", 1)
    batch_size: int = setting(8, "examples in a step, for each process", 1)
    group_by_sentence: bool = setting(False, "batch by the sentence's length too: faster, but less mixed")
    gradient_accumulation: int = setting(1, "batches in a step", 1)
    gradient_checkpointing: bool = setting(False, "trade time for memory")
    bf16: bool = setting(False, "train in bfloat16 mixed precision")
    lean: bool = setting(False, "with bf16 and LoRA, hold frozen weights in bfloat16 and use a CPU's faster kernels")
    checkpoint_steps: int = setting(200, "steps between validations and checkpoints", 1)
    validation_examples: int = setting(160, "validation records that choose the checkpoint; 0 for all", 0)
    keep_best: bool = setting(True, "end with the checkpoint that validated best, not with the last")
    keep_checkpoints: bool = setting(False, "keep every checkpoint, not the last two; a sweep then scores each")
    num_beams: int = setting(2, "beams when generating", 1)
    max_new_tokens: int = setting(180, "the longest sentence, in tokens", 1)
    exact: bool = setting(True, "report with stock `generate`, not with the fast path")
    pointer_size: int = setting(256, "the width of a new pointer-generator's states, an even number", 2)
    pointer_min_count: int = setting(5, "the records that must have a word for a new pointer-generator to know it", 1)
    max_depth: int = setting(0, "train and validate only on forms of at most this many levels; 0 for all", 0)
    train_file: str | None = setting(None, "your own records, in place of Logic2Text")
    validation_file: str | None = setting(None, "your own records to choose the checkpoint on")
    test_file: str | None = setting(None, "your own records to report on")
    fields: str | None = setting(None, "those files' own names for the fields, as in logic_str=form,sent=text")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.edits is not None:
            object.__setattr__(self, "edits", read_shares(self.edits))
        if self.natural_share > 1 or (self.natural_share and not (self.edits and self.ratio)):
            raise InputError("natural_share must be at most 1, and needs edits (such as none=1) and a ratio above 0")
        if self.final_learning_rate and (self.schedule != "linear" or self.final_learning_rate >= self.learning_rate):
            raise InputError("final_learning_rate needs the linear schedule, and must be below learning_rate")
        if self.grounded and not (self.edits and math.isinf(self.ratio)):
            raise InputError("grounded needs edits (such as none=1) and a ratio of inf")
        if self.lean and (self.keep_best or not (self.bf16 and self.lora_rank)):
            raise InputError("lean needs bf16, a lora_rank and keep_best: false, since such a run is not validated")
        if self.input_format == VERBATIM and (self.exact_copy or self.limit_vocabulary or self.backbone == POINTER):
            raise InputError(f"input_format verbatim goes with none of exact_copy, limit_vocabulary and {POINTER}")
        if self.max_depth and self.edits:
            raise InputError("max_depth does not go with edits, which make deeper forms. Use a strategy instead.")
        if self.input_format == GLOSSED and not self.exact_copy:
            raise InputError("input_format glossed needs exact_copy")
        if self.backbone == POINTER and (
            self.mask or self.freeze_embeddings or self.lora_rank or self.pointer_size % 2
        ):
            raise InputError(
                "a pointer-generator starts from nothing and takes no mask. Give it --no-mask, --no-freeze-embeddings, "
                "an even pointer_size and no lora_rank, as examples/recipes/cpu-pointer.yaml does."
            )
        if self.train_file and not self.validation_file:
            raise InputError("train_file needs a validation_file, on which the checkpoint is chosen")

    def read(self, split: str, file: str | None = None) -> list[Record]:
        """Read a split of the public data, or in its place the user's `file`, which may name another split."""
        if not file or is_split(file):
            return read_corpus(*SPLITS[file or split], self.data_dir)
        return read_records(file, require=["sent"], fields=self._field_names())

    def natural_records(self) -> list[Record]:
        """Read the natural corpus's training split, with each record repeated as `natural_repeats` says."""
        records = self.read("natural-train") if self.natural_share else []
        pairs = (
            [pair.strip().partition("=") for pair in self.natural_repeats.split(",")] if self.natural_repeats else []
        )
        if not all(re.fullmatch(r" *\d\d?", times) for *_, times in pairs):
            raise InputError(f"natural_repeats must read like trend=2,repair=6, up to 99, not {self.natural_repeats!r}")
        repeats = {name.strip(): int(times) for name, _, times in pairs}
        names = sorted({record[field] for record in records for field in ("kind", "origin")})
        if unknown := sorted(repeats.keys() - names):
            raise InputError(f"natural_repeats has {unknown[0]!r}. The kinds and origins are {', '.join(names)}.")

        def times(record: Record) -> int:
            return repeats.get(record["kind"], 1) * repeats.get(record["origin"], 1)

        return [record for record in records for _ in range(times(record))]

    def _field_names(self) -> dict[str, str]:
        pairs = [pair.partition("=") for pair in self.fields.split(",")] if self.fields else []
        if not all(ours.strip() and theirs.strip() for ours, _, theirs in pairs):
            raise InputError(f"fields must read like logic_str=form,sent=text, not {self.fields!r}")
        return {ours.strip(): theirs.strip() for ours, _, theirs in pairs}

    @classmethod
    def from_command_line(cls, arguments: Sequence[str] | None = None) -> Self:
        """Build a recipe from flags, which override a `--recipe` file, which overrides the defaults.

        Args:
            arguments: the flags; by default those of the running program.

        Returns:
            The recipe.
        """
        parser = argparse.ArgumentParser(description="Train a model and report its scores.")
        parser.add_argument("--recipe", type=Path, help="a YAML file with any of the settings below")
        for each in dataclasses.fields(cls):
            kind = type_of(each.type)
            how: dict[str, Any] = {"action": argparse.BooleanOptionalAction} if kind is bool else {"type": kind}
            flags = dict.fromkeys([f"--{each.name.replace('_', '-')}", f"--{each.name}"])
            default = _MASK_RULE_DEFAULT if each.name == "mask_rule" else each.default
            text = f"{each.metadata['help']} (default: {default})"
            parser.add_argument(*flags, default=argparse.SUPPRESS, help=text, **how)
        given = vars(parser.parse_args(arguments))
        path = given.pop("recipe")
        if path:  # a file without `mask_rule` has always meant the released rule
            return cls.load(path, **given)
        recipe = cls(**given)
        if recipe.mask and recipe.input_format == "paper":  # there the released rule hides almost nothing
            return dataclasses.replace(recipe, mask_rule=given.get("mask_rule", "strict"))
        return recipe
