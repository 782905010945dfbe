"""The YAML files of recipes and sweeps."""

from pathlib import Path
from typing import Any

import yaml

from tablelogic import InputError
from tablelogic.io import files

_MAX_BYTES = 1_000_000


def read_settings(path: Path, version: int) -> dict[str, Any]:
    files.require_file(path, _MAX_BYTES)
    try:
        written = yaml.safe_load(files.read_text(path)) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    settings = by_name(written, str(path))
    if (found := settings.pop("format_version", version)) != version:
        raise InputError(f"{path} has format_version {found}, and this release reads {version}. Upgrade.")
    return settings


def by_name(written: Any, place: str) -> dict[str, Any]:
    """`Learning-Rate` is `learning_rate`."""
    if not isinstance(written, dict):
        raise InputError(f"{place} must hold lines such as 'steps: 600'")
    return {str(key).lower().replace("-", "_"): value for key, value in written.items()}
