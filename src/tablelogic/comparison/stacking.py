"""Stacks two tables into one, with a column that says which each row is from, so that one form can speak of both."""

from typing import Any

from tablelogic.comparison.periods import Periods
from tablelogic.engines.body import EngineBody
from tablelogic.english.words import listed
from tablelogic.errors import InputError, shorten, warn
from tablelogic.glossary.meanings import Meaning, Role
from tablelogic.glossary.stated import fields_of
from tablelogic.language.matching import name_key
from tablelogic.table import Table
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import ReadAs

_UNNAMED = ("earlier", "later")
_READINGS = {ColumnType.TEXT: ReadAs.LITERAL, ColumnType.NUMBER: ReadAs.NUMBER}


def stacked(earlier: Table, later: Table) -> tuple[Table, Periods]:
    """Return the columns that the tables share as one table, with the later one's glossary, and its two sides.

    Each table is read by its own conventions first. A warning names every column that is left out.
    """
    shared = _shared_columns(earlier, later)
    source = "table"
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
    rows = _concatenated(
        [_typed(table, shared, source, name) for table, name in zip((earlier, later), names, strict=True)]
    )
    options: dict[str, Any] = {"totals": "keep", "glossary": glossary}
    if any(isinstance(table._body, EngineBody) for table in (earlier, later)):
        from tablelogic.sql.connection import TABLE_NAME, holding

        table = Table.from_sql(holding(rows), TABLE_NAME, **options)
    else:
        table = Table(rows, **options)
    return table, Periods(source, *names)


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


def _typed(table: Table, names: list[str], source: str, cell: str) -> Any:
    import pyarrow as pa
    from pyarrow import compute

    typed = table.to_arrow(names).rename_columns(names)
    for index, name in enumerate(names):
        if table.column(name).type is ColumnType.DURATION:  # which the typed table holds as seconds
            microseconds = compute.round(compute.multiply(typed[index].cast(pa.float64()), 1e6))
            typed = typed.set_column(index, name, microseconds.cast(pa.int64()).cast(pa.duration("us")))
    return typed.add_column(0, source, pa.repeat(cell, len(typed)))


def _concatenated(tables: list[Any]) -> Any:
    import pyarrow as pa

    # Amounts get the most decimals that either table has.
    fields = []
    for first, second in zip(*(table.schema for table in tables), strict=True):
        scales = [field.type.scale for field in (first, second) if pa.types.is_decimal(field.type)]
        has_floats = pa.float64() in (first.type, second.type)
        kind = pa.float64() if has_floats else pa.decimal128(38, max(scales)) if scales else second.type
        fields.append(second.with_type(kind))
    return pa.concat_tables(table.cast(pa.schema(fields)) for table in tables)
