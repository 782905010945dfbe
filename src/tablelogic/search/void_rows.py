"""Finds the rows whose amounts did not come about, such as cancelled orders."""

from collections.abc import Iterator

from tablelogic import lexicon
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.meanings import Role
from tablelogic.language.operators import Relation
from tablelogic.search.conditions import Condition
from tablelogic.table import Table

_VOID = lexicon.words("headers.void")


def void_conditions(table: Table) -> Iterator[Condition]:
    """Yield the conditions that leave them out. A table that is laid out by status is meant to show them."""
    for meaning in table.glossary.columns:
        if meaning.role not in (Role.CATEGORY, Role.FLAG) or meaning.is_unread or meaning.header in table.glossary.key:
            continue
        column = Evidence(table.column(meaning.header))
        cells = [cell for cell in column.stats.spellings if cell.lower() in _VOID]
        words = " ".join(word for word in column.phrase.words if word not in ("is", "was", table.glossary.rows))
        if not cells and meaning.role is Role.FLAG and words in _VOID:
            cells = [meaning.yes]
        yield from (Condition(meaning.header, Relation.NOT_EQ, cell) for cell in sorted(cells))
