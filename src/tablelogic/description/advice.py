"""Tells a user which glossary keys would bring back what caution left out of the statements."""

import re
from collections.abc import Sequence

from tablelogic.description.statement import Statement
from tablelogic.errors import shorten
from tablelogic.glossary.meanings import Aggregate, Role
from tablelogic.language.forms import texts_of
from tablelogic.language.operators import Kind
from tablelogic.table import Table


def glossary_advice(table: Table, statements: Sequence[Statement]) -> str:
    """Return one short line, or "" where a glossary would add nothing."""
    read = {name for statement in statements for name in texts_of(statement.form.root, Kind.COLUMN)}
    used = [one for one in table.glossary.columns if one.header in read]
    cryptic = [one for one in used if not one.is_clear and one.role is not Role.LABEL]
    averaged = [one for one in used if one.aggregate is Aggregate.MEAN and "aggregate" in one.guesses]
    keys = []
    if not table.glossary.rows and any(re.search(r"\brows?\b", statement.text) for statement in statements):
        keys.append("what a row is (rows:)")
    if cryptic:
        keys.append(f"what {shorten(cryptic[0].header, 30)!r} means (name:)")
    if averaged:
        keys.append(f"whether {shorten(averaged[0].header, 30)!r} adds up (aggregate: sum)")
    return f"A glossary could say {', and '.join(keys)}. See `logic2text glossary`." if keys else ""
