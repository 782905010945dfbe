"""Reads what a user asks a description to be about: columns, kinds of statement, and conditions on the rows."""

import re
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

from tablelogic.errors import InputError, did_you_mean, shorten, warn
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.execution.unmatched import warn_of_unmatched_values
from tablelogic.glossary.meanings import Meaning, Role
from tablelogic.language.operators import Relation
from tablelogic.search.conditions import SIGNS, Condition, rows_meeting
from tablelogic.table import Table
from tablelogic.tables.cells import cell_text
from tablelogic.tables.columns import ColumnType
from tablelogic.tables.time_values import Date, Grain

Where = str | Iterable[str] | Mapping[str, Any] | None

_RELATIONS = {"<>": Relation.NOT_EQ, "==": Relation.EQ} | {sign: relation for relation, sign in SIGNS.items()}
_SIGN = re.compile("|".join(_RELATIONS))


def open_table(source: Any, options: Mapping[str, Any]) -> Table:
    """Return a `Table` as it is, or read one from a path or a data frame with these options."""
    if not isinstance(source, Table):
        return Table.read(source, **options) if isinstance(source, str | PathLike) else Table(source, **options)
    if options:
        raise InputError(f"this Table is read already. Pass {', '.join(options)} where you make it.")
    return source


def column_named(table: Table, name: str) -> Meaning:
    """Find a column by its header, or by its name in the glossary."""
    if meaning := _lookup(table, name):
        return meaning
    hint = did_you_mean(name, table.header) or f" It has: {shorten(', '.join(table.header), 300)}."
    raise InputError(f"the table has no column {name!r}.{hint}")


def read_about(table: Table, about: str | Iterable[str] | None) -> set[str]:
    """Return the headers of the columns that statements must be about."""
    meanings = [column_named(table, name) for name in ([about] if isinstance(about, str) else about or ())]
    for meaning in meanings:
        if meaning.role in (Role.IDENTIFIER, Role.TEXT, Role.IGNORE):
            warn(
                f"Findings leave out {meaning.header!r}, whose role is {meaning.role}. A glossary can give it another."
            )
    return {meaning.header for meaning in meanings}


def read_kinds(kinds: Iterable[str] | str, known: Sequence[str]) -> list[str]:
    names = [name.strip().lower() for name in (kinds.split(",") if isinstance(kinds, str) else kinds) if name.strip()]
    for name in names or [""]:
        if name not in known:
            hint = did_you_mean(name, known)
            raise InputError(f"{name!r} is not a kind of statement.{hint} The kinds are {', '.join(known)}.")
    return names


def read_where(evaluator: StrictEvaluator, where: Where) -> list[Condition]:
    """Parse conditions such as "Region=North", or a mapping of columns to cells. Some rows must meet them all."""
    table = evaluator.table
    if isinstance(where, Mapping):
        parts = [(str(name), Relation.EQ, cell_text(cell)) for name, cell in where.items()]
    else:
        parts = [_split(table, text) for text in ([where] if isinstance(where, str) else where or ())]
    conditions = [_condition(table, *part) for part in parts]
    if conditions:
        warn_of_unmatched_values(rows := rows_meeting(conditions), evaluator)
        if not len(evaluator.rows(rows)):
            raise InputError("no row meets every condition of --where (where= in Python). Loosen or drop one.")
    return conditions


def _lookup(table: Table, name: str) -> Meaning | None:
    try:
        return table.glossary[name]
    except KeyError:
        return next((one for one in table.glossary.columns if one.name.casefold() == name.strip().casefold()), None)


def _split(table: Table, text: str) -> tuple[str, Relation, str]:
    """Split at the first sign that ends a column's name, since a header may hold a sign too."""
    if not isinstance(text, str) or not (signs := list(_SIGN.finditer(text))):
        raise InputError(f"{text!r} is not a condition. Write COLUMN=VALUE, or use !=, <, <=, > or >= in place of =.")
    sign = next((sign for sign in signs if _lookup(table, text[: sign.start()])), signs[0])
    return text[: sign.start()].strip(), _RELATIONS[sign[0]], text[sign.end() :].strip()


def _condition(table: Table, name: str, relation: Relation, cell: str) -> Condition:
    column = table.column(column_named(table, name).header)
    value = column.read(cell) if cell else None
    if column.type is ColumnType.TEXT and relation.direction:
        cause = f": {column.why_text}" if column.why_text else ". Use = or !="
        raise InputError(f"the column {column.name!r} is text, which has no order{cause}.")
    is_other_kind = isinstance(value, Date) and (value.has_year != column.first.has_year or column.first.lacks(value))
    if (
        value is None
        or is_other_kind
        or (isinstance(value, Date) and (value.grain is Grain.TIME_OF_DAY) != (column.grain is Grain.TIME_OF_DAY))
    ):
        example = f", such as {column.stats.spelling(column.first)!r}" if column.first is not None else ""
        raise InputError(
            f"{cell!r} cannot be compared with the column {column.name!r}. Give a value like its cells{example}."
        )
    is_a_cell = column.type is ColumnType.TEXT and column.stats.count(value)
    return Condition(column.name, relation, column.stats.spelling(value) if is_a_cell else cell)
