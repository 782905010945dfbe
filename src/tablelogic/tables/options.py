"""The options for reading a table, which come from keywords, flags or a glossary's `read` section."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from tablelogic.errors import InputError
from tablelogic.io.files import JSON_LINES_SUFFIXES
from tablelogic.tables.dates import DATE_ORDERS, YEAR_FIRST

FILE_TYPES = {
    "csv": (".csv", ".tsv", ".tab", ".txt", ""),
    "xlsx": (".xlsx", ".xlsm"),
    "parquet": (".parquet", ".pq"),
    "json": (".json",),
    "jsonl": JSON_LINES_SUFFIXES,
}
CHOICES: dict[str, tuple[str, ...]] = {
    "file_type": tuple(FILE_TYPES),
    "hidden": ("keep", "drop"),
    "date_order": (*DATE_ORDERS, YEAR_FIRST),
    "decimal": (".", ","),
    "totals": ("auto", "keep", "drop"),
}
FILE_OPTIONS = ("encoding", "delimiter", "file_type", "sheet", "hidden", "header_row")


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `Table` and `Table.read`. Each default means that the user has not set the option."""

    encoding: str | None = None
    delimiter: str | None = None
    file_type: str | None = None
    sheet: str | None = None
    hidden: str | None = None
    header_row: int | None = None
    date_order: str | None = None
    latest_year: int | None = None
    decimal: str | None = None
    missing: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    totals: str | None = None
    number_duplicates: bool = False

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                raise InputError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}")
        if self.latest_year is not None and self.latest_year not in range(1000, 10_000):
            raise InputError(f"latest_year must be a year of four digits, not {self.latest_year!r}")

    def given(self) -> dict[str, Any]:
        """Return the options that are set."""
        return {one.name: getattr(self, one.name) for one in fields(self) if getattr(self, one.name) != one.default}

    def overriding(self, others: Mapping[str, Any]) -> "ReadOptions":
        """Return these options, with `others` for those that are not set."""
        return ReadOptions(**{**others, **self.given()})


OPTION_NAMES = tuple(one.name for one in fields(ReadOptions))
