"""Reads what a record gives beside its form: the caption, the rows' noun, the columns' units and a style."""

import warnings
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from tablelogic.english.words import plural, singular
from tablelogic.errors import InputError, TableWarning
from tablelogic.glossary.meanings import Meaning
from tablelogic.io.records import Record, form_of
from tablelogic.language.forms import Form, Node, texts_of, with_leaves
from tablelogic.language.operators import COUNT_COLUMN, Kind
from tablelogic.table import Table
from tablelogic.wording.row_nouns import DEFAULT_NOUN
from tablelogic.wording.terms import Terms
from tablelogic.writing.spelling import DATASET, NATURAL, STYLES

UNKNOWN_ROWS = plural(DEFAULT_NOUN)
_TABLES_KEPT = 8_192


def caption_of(record: Mapping[str, Any]) -> str:
    return " ".join(str(record.get("topic") or "").split())


# Users' files may have fields of the next three names for their own ends, so what does not fit is passed over.
def stated_rows(record: Mapping[str, Any]) -> str:
    """Return the record's own noun for its rows, in the plural, or an empty string."""
    rows = record.get("rows")
    return plural(rows) if isinstance(rows, str) and rows.strip()[:1].isalnum() and not rows.strip().isdigit() else ""


def stated_units(record: Mapping[str, Any]) -> dict[str, str]:
    units = record.get("units")
    return {name: str(unit) for name, unit in units.items() if unit} if isinstance(units, Mapping) else {}


def stated_style(record: Mapping[str, Any]) -> str | None:
    style = str(record.get("style")).strip().lower()
    return style if style in STYLES else None


def stated_terms(record: Mapping[str, Any]) -> Terms:
    return Terms(singular(stated_rows(record)), stated_units(record))


def style_of(record: Mapping[str, Any]) -> str:
    """Return the stated style, else the dataset's if the record's reference is in it, else the natural one."""
    reference = record.get("sent")
    return stated_style(record) or (DATASET if isinstance(reference, str) and reference.islower() else NATURAL)


def noun_of(record: Mapping[str, Any]) -> str:
    """Return the plural noun for the rows: the record's own or else its table's. It is empty if unknown."""
    if record.get("rows") is None and (table := table_of(record)) and table.glossary.rows:
        return plural(table.glossary.rows)
    return "" if (rows := stated_rows(record)) == UNKNOWN_ROWS else rows


def with_fields(record: Mapping[str, Any], **fields: Any) -> Record:
    """Return a copy of the record with these fields, which keeps its origin for error messages."""
    changed = Record({**record, **fields})
    changed.origin = getattr(record, "origin", "")
    return changed


def meanings_in(root: Node, table: Table) -> dict[str, Meaning]:
    """Return the meanings of the form's columns, by its spelling of them. A grouping's `count` has none."""
    return {name: table.glossary[name] for name in texts_of(root, Kind.COLUMN) if table._index_of(name) is not None}


def with_glossary(record: Mapping[str, Any], table: Table) -> Record:
    """Return the record with the glossary's column names, and with its units and row noun unless it has its own."""
    form = form_of(record)
    columns = texts_of(form.root, Kind.COLUMN)
    meanings = meanings_in(form.root, table)
    names = {name: meaning.counted or meaning.name for name, meaning in meanings.items()}
    spoken = [names.get(name, name).casefold() for name in columns]
    if len(set(spoken)) < len(spoken) or (COUNT_COLUMN in spoken and COUNT_COLUMN not in map(str.lower, columns)):
        names = {}
    units = {name: meaning.unit for name, meaning in meanings.items() if meaning.unit} | stated_units(record)
    return with_fields(
        record,
        logic_str=str(Form(with_leaves(form.root, Kind.COLUMN, names), form.asserted)),
        rows=stated_rows(record) or plural(table.glossary.rows or DEFAULT_NOUN),
        units={names.get(name, name): unit for name, unit in units.items()},
        style=style_of(record),
    )


def table_of(record: Mapping[str, Any]) -> Table | None:
    """Return the record's table, or None if it has none that can be read."""
    header, rows = record.get("table_header"), record.get("table_cont")
    if header is None or rows is None or not len(header) or not len(rows):  # a data frame's are arrays
        return None
    return _table(tuple(header), tuple(map(tuple, rows)))


@lru_cache(maxsize=_TABLES_KEPT)
def _table(header: tuple[str, ...], rows: tuple[tuple[str, ...], ...]) -> Table | None:
    try:
        with warnings.catch_warnings(action="ignore", category=TableWarning):
            table = Table(header, rows)
            return table if table.rows else None
    except InputError:
        return None
