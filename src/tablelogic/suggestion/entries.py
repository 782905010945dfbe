"""Splits a model's reply into entries, each of which is kept or dropped as a whole."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tablelogic.errors import InputError, shorten
from tablelogic.glossary.overrides import GlossaryDocument
from tablelogic.language.matching import name_key

TABLE_KEYS = ("rows", "label", "time")
FLAG_KEYS = ("yes", "holds", "fails")
# The other keys of a glossary change how cells are read or which rows are one thing, and are the user's alone.
COLUMN_KEYS = (
    "role", "name", "aggregate", "unit", "counted", "lower_is_better", *FLAG_KEYS, "phrase", "totals", "derived_from",
)  # fmt: skip


@dataclass(frozen=True)
class Entry:
    """Some keys of one column or, if `header` is None, of the table. The values have passed a glossary's checks."""

    header: str | None
    fields: Mapping[str, Any]

    def __str__(self) -> str:
        return _place(self.header, self.fields)


@dataclass(frozen=True)
class DroppedEntry:
    """A part of a reply that is not used, and why."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause.rstrip('.')}."


def entries_in(reply: Mapping[str, Any], headers: Collection[str]) -> Iterator[Entry | DroppedEntry]:
    """Yield the reply's entries, and each part that is no valid entry about these columns."""
    by_key = {name_key(header): header for header in headers}
    for key, value in reply.items():
        if key != "columns" and _is_given(value):
            yield _checked(None, {key: value}, TABLE_KEYS, headers)
    for name, given in reply["columns"].items():
        if (header := by_key.pop(name_key(name), None)) is None:
            yield DroppedEntry(
                f"column {shorten(name, 40)!r}", "the model was asked about no such column, or named it twice"
            )
        elif not isinstance(given, dict):
            yield DroppedEntry(f"column {shorten(name, 40)!r}", "expected keys with values")
        else:
            fields = {key: value for key, value in given.items() if _is_given(value)}
            # A flag's wording is true only of the cell that it was written for.
            flag = {key: fields.pop(key) for key in FLAG_KEYS if key in fields}
            if fields.get("role") == "flag":
                flag["role"] = fields.pop("role")
            for part in filter(None, (flag, *({key: value} for key, value in fields.items()))):
                yield _checked(header, part, COLUMN_KEYS, headers)


def without_place(error: InputError) -> str:
    """Return the cause in a glossary's error, without the source and the key that it starts with."""
    return str(error).partition(": ")[2] or str(error)


def _is_given(value: Any) -> bool:
    return value not in (None, "", [], {})


def _checked(
    header: str | None, fields: dict[str, Any], allowed: Collection[str], headers: Collection[str]
) -> Entry | DroppedEntry:
    if any(key not in allowed for key in fields):
        return DroppedEntry(_place(header, fields), "a draft cannot set this key")
    try:
        stated = GlossaryDocument(fields if header is None else {"columns": {header: fields}}).overrides(list(headers))
    except InputError as error:
        return DroppedEntry(_place(header, fields), without_place(error))
    return Entry(header, stated.table if header is None else stated.columns[header])


def _place(header: str | None, fields: Mapping[str, Any]) -> str:
    keys = ", ".join(shorten(key if key.isidentifier() else repr(key), 40) for key in fields)
    return keys if header is None else f"column {shorten(header, 40)!r}, {keys}"
