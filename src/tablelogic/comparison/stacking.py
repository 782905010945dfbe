"""Stacks two tables into one, with a column that says which each row is from, so that one form can speak of both."""

from collections.abc import Callable, Mapping, Sequence
from datetime import time, timedelta
from decimal import Decimal
from functools import cache
from itertools import repeat
from typing import Any

from tablelogic.claims.change import SOURCE
from tablelogic.comparison.periods import Periods
from tablelogic.engines.arrays import amount_type, date_type, exact_digits
from tablelogic.engines.body import EngineBody
from tablelogic.engines.engine import literal
from tablelogic.engines.source import Source
from tablelogic.english.words import listed
from tablelogic.errors import InputError, shorten, warn
from tablelogic.glossary.meanings import Meaning, Role
from tablelogic.glossary.stated import fields_of
from tablelogic.language.matching import name_key
from tablelogic.table import Table
from tablelogic.tables.body import Body, MemoryBody
from tablelogic.tables.cells import cell_text
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import ReadAs
from tablelogic.tables.layout import Grid
from tablelogic.tables.time_values import Grain
from tablelogic.tables.typed_table import Digits, encodable, spellings

_UNNAMED = ("earlier", "later")
_READINGS = {ColumnType.TEXT: ReadAs.LITERAL, ColumnType.NUMBER: ReadAs.NUMBER}


def stacked(earlier: Table, later: Table) -> tuple[Table, Periods]:
    """Return the columns that the tables share as one table, with the later one's glossary, and its two sides.

    Each table is read by its own conventions first. A warning names every column that is left out.
    """
    shared = _shared_columns(earlier, later)
    source = SOURCE
    while name_key(source) in map(name_key, shared):
        source += " compared"
    names, phrase = (earlier.name, later.name), "in {}"
    if not all(names) or name_key(names[0]) == name_key(names[1]):
        names, phrase = _UNNAMED, "in the {} table"
    columns = {name: _entry(later.glossary[name], later.column(name), shared) for name in shared}
    columns[source] = {"role": Role.CATEGORY, "name": source, "phrase": phrase, "read_as": ReadAs.LITERAL}
    key = later.glossary.key
    is_keyed = key and set(key) <= set(shared) and set(map(name_key, key)) == set(map(name_key, earlier.glossary.key))
    glossary = {"rows": later.glossary.rows, "label": [], "time": [], "durations": {}, "columns": columns}
    glossary["key"] = [source, *key] if is_keyed else []
    sides = dict(zip(names, (earlier, later), strict=True))
    body = _in_an_engine if any(isinstance(side._body, EngineBody) for side in sides.values()) else _in_memory
    periods, dates = Periods(source, *names), later.glossary.time
    if dates and dates.header in shared:
        stretch = _stretch(earlier.column(dates.header), later.column(dates.header))
        periods = periods._replace(stretch=stretch, dates=dates.header)
    return Table(Grid([source, *shared], body(sides, shared)), totals="keep", glossary=glossary), periods


def _stretch(earlier: Column, later: Column) -> float:
    """Return how many times as long the later dates run. 1 if both start together, as a growing register's do."""
    if later.first is None or later.grain not in (Grain.DAY, Grain.MOMENT) or later.stats.least == earlier.stats.least:
        return 1
    before, after = ((one.stats.greatest.start.date() - one.stats.least.start.date()).days for one in (earlier, later))
    return float(after + 1) / float(before + 1)


def _shared_columns(earlier: Table, later: Table) -> list[str]:
    shared = [name for name in later.header if earlier._index_of(name) is not None]
    for table, other, side in ((earlier, later, "earlier"), (later, earlier, "later")):
        if own := [repr(name) for name in table.header if other._index_of(name) is None]:
            warn(f"Only the {side} table has {shorten(listed(own), 200)}, which the comparison leaves out.")
    for name in shared[:]:
        if cause := _mismatch(earlier, later, name):
            warn(f"Column {name!r} is left out of the comparison: {cause}.")
        if cause or later.glossary[name].role is Role.IGNORE:
            shared.remove(name)
    if not shared:
        raise InputError("the tables have no column in common that can be compared. Give them the same headers.")
    return shared


def _mismatch(earlier: Table, later: Table, name: str) -> str:
    """Return why the column's cells do not mean the same in both tables, or ""."""
    old, new = (table.column(name) for table in (earlier, later))
    was, now = (table.glossary[name] for table in (earlier, later))
    if old.first is None or new.first is None:
        return (
            "" if old.first is new.first else f"it is empty in the {'earlier' if old.first is None else 'later'} table"
        )
    if (old.type, old.grain) != (new.type, new.grain):
        return f"it holds a {old.grain or old.type} in the earlier table, and a {new.grain or new.type} in the later"
    if was.unit and now.unit and was.unit != now.unit:
        return f"its unit is {was.unit} in the earlier table, and {now.unit} in the later"
    if was.role is now.role is Role.FLAG and old.read(was.yes) != old.read(now.yes):
        return f"yes is {was.yes!r} in the earlier table, and {now.yes!r} in the later"
    return ""


def _entry(meaning: Meaning, column: Column, shared: list[str]) -> dict[str, Any]:
    """Return a column's entry for the glossary. A name of rows is a category once it stands in both tables."""
    if meaning.is_unread or column.first is None:
        return {"role": Role.IGNORE}
    role = Role.CATEGORY if meaning.role is Role.LABEL else meaning.role
    entry = fields_of(meaning, role) | {"derived_from": [name for name in meaning.derived_from if name in shared]}
    return entry | {"read_as": _READINGS.get(column.type, "")}


def _in_memory(sides: Mapping[str, Table], shared: Sequence[str]) -> Body:
    """Return the side's name and the shared columns for each row, with values written in one plain way."""
    columns = [[name for name, table in sides.items() for _ in table.rows]]
    cell_types: list[set[type]] = [set()]
    for name in shared:
        both = [table.column(name) for table in sides.values()]
        if both[0].type is ColumnType.TEXT:
            columns.append([cell for one in both for cell in map(spellings(one).get, one.values, repeat(""))])
        else:
            write = _writer(both)
            columns.append(["" if value is None else write(value) for one in both for value in one.values])
        is_clock = both[0].grain is Grain.TIME_OF_DAY
        cell_types.append({Decimal} if both[0].type is ColumnType.NUMBER else {time} if is_clock else set())
    return MemoryBody(list(zip(*columns, strict=True)), cell_types)


def _writer(both: Sequence[Column]) -> Callable[[Any], str]:
    if (grain := both[0].grain) is not None:
        return cache(lambda date: cell_text(date.start.time() if grain is Grain.TIME_OF_DAY else date.start))
    if both[0].type is ColumnType.DURATION:
        return cache(lambda seconds: cell_text(timedelta(seconds=float(seconds))))
    digits = _digits(both)
    return f"{{:z.{digits.scale}f}}".format if digits.fit_decimal else lambda amount: cell_text(float(amount))


def _in_an_engine(sides: Mapping[str, Table], shared: Sequence[str]) -> Body:
    """Return the same in a private DuckDB, which takes one table's typed columns at a time."""
    from tablelogic.engines.scanner import Scanner

    types, values = ["TEXT"], []
    for at, name in enumerate(shared):
        types.append(kind := _sql_type([table.column(name) for table in sides.values()]))
        values.append(f"TO_MICROSECONDS(CAST(1e6 * a{at} AS BIGINT))" if kind == "INTERVAL" else f"a{at}")
    scanner = Scanner("the two tables", [])
    scanner.run(f"CREATE TABLE stacked ({', '.join(f'a{at} {kind}' for at, kind in enumerate(types))})")
    for name, table in sides.items():
        typed = table.to_arrow(shared).rename_columns([f"a{at}" for at in range(len(shared))])
        scanner.insert("stacked", typed, ", ".join([literal(encodable(name)), *values]))
        del typed
    return EngineBody(Source(scanner, "SELECT *, rowid FROM stacked", len(types), is_numbered=True))


def _sql_type(both: Sequence[Column]) -> str:
    if both[0].grain:
        return date_type(both[0].grain)
    if both[0].type is not ColumnType.NUMBER:
        return "TEXT" if both[0].type is ColumnType.TEXT else "INTERVAL"
    digits = _digits(both)
    return amount_type(digits, is_narrow=True)


def _digits(both: Sequence[Column]) -> Digits:
    """Return the digits that hold the amounts of both tables."""
    return Digits(*map(max, *map(exact_digits, both)))
