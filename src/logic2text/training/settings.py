"""What all recipes share: settings that know their type and bounds, and are kept in a YAML file."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Self, get_args

import yaml

from tablelogic import InputError
from tablelogic.errors import did_you_mean
from tablelogic.io import files

RECIPE_VERSION = 1
_MAX_BYTES = 1_000_000


def setting(default: Any, meaning: str, minimum: float | None = None, choices: Sequence[str] | None = None) -> Any:
    return field(default=default, metadata={"help": meaning, "minimum": minimum, "choices": choices})


@dataclass(frozen=True, kw_only=True)
class Settings:
    seed: int = setting(0, "seeds the order, the counterfactuals and the weights", 0)
    data_dir: str | None = setting(None, "a local copy of the public data")
    output_dir: str = setting("outputs/model", "where checkpoints, the model and the report go")

    def __post_init__(self) -> None:
        for each in fields(self):
            value, rule = getattr(self, each.name), each.metadata
            if rule["minimum"] is not None and not value >= rule["minimum"]:
                raise InputError(f"{each.name} must be at least {rule['minimum']}, not {value}")
            if rule["choices"] and value not in rule["choices"]:
                raise InputError(f"{each.name} must be one of {', '.join(rule['choices'])}, not {value!r}")

    @classmethod
    def load(cls, path: str | Path, **overrides: Any) -> Self:
        return cls(**cls.converted(read_settings(Path(path), RECIPE_VERSION), str(path)) | overrides)

    def save(self, path: str | Path) -> None:
        text = yaml.safe_dump({"format_version": RECIPE_VERSION, **asdict(self)}, sort_keys=False)
        Path(path).write_text(text, encoding="utf-8")

    @classmethod
    def converted(cls, written: dict[str, Any], place: str) -> dict[str, Any]:
        """Convert a YAML file's values to the settings' types. `place` says where they stand, for messages."""
        types = {each.name: each.type for each in fields(cls)}
        settings: dict[str, Any] = {}
        for name, value in written.items():
            if name not in types:
                raise InputError(f"{place}: {name!r} is not a setting.{did_you_mean(name, types)}")
            if value is None:
                continue
            if name == "edits" and isinstance(value, dict | list):
                settings[name] = value if isinstance(value, dict) else ",".join(map(str, value))
            elif types[name] == tuple[str, ...]:
                items = value if isinstance(value, list) else [value]
                settings[name] = tuple(_converted(item, str, f"{place}: {name}") for item in items)
            else:
                settings[name] = _converted(value, type_of(types[name]), f"{place}: {name}")
        return settings


def read_settings(path: Path, version: int) -> dict[str, Any]:
    files.require_file(path, _MAX_BYTES)
    try:
        written = yaml.safe_load(files.read_text(path)) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    settings = normalize_keys(written, str(path))
    if (found := settings.pop("format_version", version)) != version:
        raise InputError(f"{path} has format_version {found}, and this release reads {version}. Upgrade.")
    return settings


def normalize_keys(written: Any, place: str) -> dict[str, Any]:
    """Normalise the keys of a YAML mapping, so that `Learning-Rate` is `learning_rate`."""
    if not isinstance(written, dict):
        raise InputError(f"{place} must hold lines such as 'steps: 600'")
    return {str(key).lower().replace("-", "_"): value for key, value in written.items()}


def type_of(annotation: Any) -> type:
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
