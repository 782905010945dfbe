"""The package's word lists, which are kept as data in this folder's TOML files.

A list is one string of space-separated words. A mapping is a TOML table. Both are named as "file.key".
"""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any


@cache
def _load(file: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{file}.toml").read_text("utf-8"))


def _entry(name: str) -> Any:
    file, key = name.split(".")
    return _load(file)[key]


def words(name: str) -> frozenset[str]:
    """Return the word list with this name, such as "units.currency_codes"."""
    return frozenset(_entry(name).split())


def mapping(name: str) -> Mapping[str, str]:
    """Return the table with this name, such as "units.currencies"."""
    return _entry(name)


CURRENCY_SIGNS = "".join(mapping("units.currencies"))
