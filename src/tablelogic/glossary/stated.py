"""What a user's glossary states, held against the table's cells."""

from collections.abc import Mapping
from typing import Any

from tablelogic.english.words import listed
from tablelogic.errors import did_you_mean, shorten, warn
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.meanings import Meaning, Role
from tablelogic.glossary.overrides import Overrides
from tablelogic.glossary.roles import NEARLY_UNIQUE, yes_of
from tablelogic.tables.columns import ColumnType

_ROLES_WITH = {
    **dict.fromkeys(("unit", "aggregate", "counted", "lower_is_better", "period"), (Role.MEASURE,)),
    **dict.fromkeys(("yes", "holds", "fails"), (Role.FLAG,)),
    "phrase": (Role.CATEGORY,),
    "totals": (Role.CATEGORY, Role.LABEL),
}


def fields_of(meaning: Meaning, role: Role) -> dict[str, Any]:
    """Return the entry of a glossary that states this meaning, for a column of this role."""
    names = ["name", "is_clear", *(name for name, roles in _ROLES_WITH.items() if role in roles)]
    return {"role": role} | {name: getattr(meaning, name) for name in names}


def stated_role(column: Evidence, stated: Overrides) -> Role | None:
    """Return the role that the user gives or implies, or None. Refuse one that the cells cannot have."""
    fields = stated.columns.get(column.header, {})
    role = fields.get("role")
    for part, needed in (("label", Role.LABEL), ("time", Role.TIME)):
        if stated.table.get(part) == column.header:
            if role not in (None, needed):
                raise stated.error(part, f"{column.header!r} has the role {role}. Name another column, or write [].")
            if needed is Role.TIME and column.column.why_text:
                raise stated.error(part, f"{column.header!r} is read as text: {column.column.why_text}.")
            role = needed
    implied = [roles[0] for name in fields if len(roles := _ROLES_WITH.get(name, ())) == 1]
    role = role or next(iter(implied), None)
    if cause := _misfit(column, role):
        raise stated.error(f"column {column.header!r}", f"it cannot have the role {role}: {cause}.")
    return role


def _misfit(column: Evidence, role: Role | None) -> str:
    if role in (Role.MEASURE, Role.TIME) and column.is_text and not column.column.why_text:
        return f"it has cells such as {shorten(column.spellings[0], 40)!r}" if column.filled else "it is empty"
    if role is Role.MEASURE and column.column.type is ColumnType.DATE:
        return "it holds dates. If they are amounts, say how to read them with read_as"
    if role is Role.LABEL and column.distinct < NEARLY_UNIQUE * column.size:
        return f"its {column.size:,} rows have only {column.distinct:,} values. Make it a category"
    return ""


def stated_key(evidence: Mapping[str, Evidence], stated: Overrides) -> tuple[Evidence, ...]:
    key = tuple(evidence[header] for header in stated.table["key"])
    if key and (clash := key[0].stats.first_clash([column.stats for column in key[1:]])):
        first, row = (row + 1 for row in clash)
        raise stated.error("key", f"rows {first} and {row} have the same values there. Add a column, or write [].")
    return key


def stated_fields(column: Evidence, role: Role, stated: Overrides) -> dict[str, Any]:
    """Return the column's stated fields, with cells spelt as the table has them. A flag always gets its `yes`."""
    fields = dict(stated.columns.get(column.header, {}))
    place = f"column {column.header!r}"

    # These are left over when a printed line's role is changed.
    if idle := [name for name in fields if role not in _ROLES_WITH.get(name, Role)]:
        warn(f"{stated.source}, {place}: {listed(idle)} cannot apply to the role {role}, and will not be used.")
        fields = {name: value for name, value in fields.items() if name not in idle}

    def cell(text: str) -> str:
        if not column.stats.count(value := column.column.read(text)):
            raise stated.error(place, f"no cell is {text!r}.{did_you_mean(text, column.spellings)}")
        return column.spelling(value)

    if role is Role.FLAG:
        fields["yes"] = cell(fields["yes"]) if "yes" in fields else yes_of(column)
        if not fields["yes"]:
            raise stated.error(place, "say which cell means yes, such as {role: flag, yes: Won}.")
    if "totals" in fields:
        fields["totals"] = tuple(map(cell, fields["totals"]))
    if column.column.type is ColumnType.DURATION:
        fields.pop("unit", None)  # it has settled the reading, and durations are written as their cells are
    return fields
