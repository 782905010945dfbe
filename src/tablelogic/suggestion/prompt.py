"""Builds the request for a chat model: the instructions, and a bounded summary of the table's columns."""

import json
from pathlib import Path
from typing import Any

from tablelogic.english.figures import to_digits
from tablelogic.errors import InputError, shorten, warn
from tablelogic.glossary.meanings import Role
from tablelogic.table import Table
from tablelogic.tables.columns import Column, ColumnType

Message = dict[str, str]

MAX_COLUMNS = 80
MAX_SUMMARY_CHARACTERS = 24_000
_LAST_COLUMNS = 20  # a wide table's outcome, or its latest period, is often at its end
_MAX_HEADER = 300
_MAX_CELL = 60
_ALL_VALUES = 8
_SOME_VALUES = 5
UNSPOKEN_ROLES = (Role.IDENTIFIER, Role.TEXT, Role.IGNORE)
"""Findings leave out columns of these roles, and none of their values is sent."""


def field_guide() -> str:
    """Return the text that tells a model how each key of a glossary is used in a sentence."""
    return _read("fields.md")


def summaries_to_send(table: Table, send_values: bool = True) -> dict[str, dict[str, Any]]:
    """Return a summary of each column that the model is told of, by header. Warns of those that do not fit."""
    ignored = {header for header, stated in table._stated.columns.items() if stated.get("role") is Role.IGNORE}
    ignored |= {header for header, ends in table.durations.items() if not ignored.isdisjoint(ends)}
    headers = [header for header in table.header if header not in ignored]
    if not headers:
        raise InputError("the glossary ignores every column, so a chat model has nothing to name.")
    first = MAX_COLUMNS - _LAST_COLUMNS
    by_priority = [*headers[:first], *reversed(headers[first:])]
    found, size = {}, 0
    for header in [header for header in by_priority if len(header) <= _MAX_HEADER][:MAX_COLUMNS]:
        summary = summarize(table, header, send_values and table.glossary[header].role not in UNSPOKEN_ROLES)
        if (size := size + len(_line(header, summary))) <= MAX_SUMMARY_CHARACTERS:
            found[header] = summary
    if left := [header for header in headers if header not in found]:
        warn(
            f"The request has no room for {len(left):,} of {len(headers):,} columns, such as {shorten(left[0])!r}, so "
            "their meaning is only inferred. To make room, give others the role ignore in a glossary."
        )
    return {header: found[header] for header in headers if header in found}


def messages_for(table: Table, summaries: dict[str, dict[str, Any]]) -> list[Message]:
    """Return the chat messages that ask for a glossary."""
    lines = "".join(_line(header, summary) for header, summary in summaries.items())
    return [
        {"role": "system", "content": _read("instructions.md").replace("{fields}", field_guide())},
        {"role": "user", "content": f"The table has {len(table.rows):,} rows. Its columns:\n{lines}".strip()},
    ]


def summarize(table: Table, header: str, with_values: bool = True) -> dict[str, Any]:
    """Return a column's type, role and counts. `with_values` adds its unit, its range and a few of its cells."""
    column, meaning = table.column(header), table.glossary[header]
    stats = column.stats
    summary: dict[str, Any] = {"type": str(column.type), "role": str(meaning.role), "distinct": stats.distinct}
    if stats.filled < stats.size:
        summary["empty"] = stats.size - stats.filled
    if not with_values or not stats.filled:
        return summary
    if meaning.unit:
        summary["unit"] = shorten(meaning.unit, _MAX_CELL)
    if column.type is ColumnType.TEXT or stats.distinct <= _ALL_VALUES:
        return summary | {"values": _examples(column)}
    figures = {"min": stats.least, "median": stats.at(stats.filled // 2), "max": stats.greatest}
    return summary | {name: _cell(column, value) for name, value in figures.items()}


def _examples(column: Column) -> list[str]:
    """Return all of a few values, the commonest of many, or evenly spaced ones if none recurs."""
    stats = column.stats
    if stats.distinct == stats.filled > _ALL_VALUES:
        values = list(stats.counts)
        values = [values[step * (len(values) - 1) // (_SOME_VALUES - 1)] for step in range(_SOME_VALUES)]
    else:
        values = [value for value, _ in stats.commonest(_ALL_VALUES if stats.distinct <= _ALL_VALUES else _SOME_VALUES)]
    return [_cell(column, value) for value in values]


def _cell(column: Column, value: Any) -> str:
    cell = column.stats.spelling(value)
    if column.type is ColumnType.NUMBER and len(cell) > 12:  # a float's last digits tell a model nothing
        cell = column.write(to_digits(value, 4))
    return shorten(cell, _MAX_CELL)


def _line(header: str, summary: dict[str, Any]) -> str:
    return json.dumps({header: summary}, ensure_ascii=False)[1:-1] + "\n"


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8").strip()
