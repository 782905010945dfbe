"""Which columns and true forms a person could put into a sensible sentence."""

import re

from tablelogic import Table
from tablelogic.claims.base import conjuncts
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Meaning, Role
from tablelogic.language.forms import Node, compares_values, texts_of
from tablelogic.language.operators import COUNT_COLUMN, Family, Kind, Relation
from tablelogic.search.profile import Profile

MAX_NAME = 60
MAX_VALUE = 40
# Unrounded numbers, a midnight that stands for a day, escapes, and text read in the wrong encoding.
_UNSAYABLE = re.compile(r"[1-9]\d*\.\d{4}|\.\d{5}|\d{11}|\d[eE][-+]?\d|00:00:00|\dT\d\d:|[\\{};|_ÃÂ�\x80-\x9f]|^\W*$")
# A range of ages run together, as in the column "white 2534", which the glossary takes for clear.
CODED_NAME = re.compile(r"[a-z] (2534|3544|4554)\b")


def spoken(meaning: Meaning) -> str:
    return meaning.counted or meaning.name


def sayable_columns(table: Table) -> list[Profile]:
    """Those with a clear name that no other column shares."""
    names = [COUNT_COLUMN, *(spoken(one).casefold() for one in table.glossary.columns)]
    return [
        Profile(table, one.header)
        for one in table.glossary.columns
        if one.is_clear
        and one.role not in (Role.IGNORE, Role.TEXT, Role.IDENTIFIER)
        and 1 < len(spoken(one)) <= MAX_NAME
        and not _UNSAYABLE.search(spoken(one))
        and names.count(spoken(one).casefold()) == 1
    ]


def is_sayable(root: Node, columns: dict[str, Profile]) -> bool:
    named = set(texts_of(root, Kind.COLUMN))
    if any(node.text == "group_count" for node in root.calls()):
        named.discard(COUNT_COLUMN)
    return named <= columns.keys() and has_sayable_values(root)


def has_sayable_values(root: Node) -> bool:
    return not any(len(text) > MAX_VALUE or _UNSAYABLE.search(text) for text in texts_of(root, Kind.VALUE))


def is_worth_saying(root: Node, columns: dict[str, Profile], evaluator: StrictEvaluator) -> bool:
    """For a random form. `describe` makes sure of this itself."""
    claims = list(conjuncts(root))
    return len(set(claims)) == len(claims) and not any(_is_idle(node, columns, evaluator) for node in root.calls())


def _is_idle(node: Node, columns: dict[str, Profile], evaluator: StrictEvaluator) -> bool:
    if compares_values(node):
        sides = [side.rows for side in node.args if side.family is Family.HOP]
        if len(sides) == 2 and evaluator.rows(sides[0]) == evaluator.rows(sides[1]):
            return True
        named_by = [columns[rows.column] for rows in sides if rows.family is Family.FILTER]
        return node.left == node.right or any(one.meaning.role is Role.MEASURE for one in named_by)
    if "column" not in node.fields or (column := columns.get(node.column)) is None:
        return False
    if node.family is Family.HOP and len(evaluator.rows(node.rows)) != 1:
        return True
    if node.family is Family.SUM and not column.adds_up:
        return True
    earlier = [one for one in node.rows.calls(Family.FILTER) if one.column == node.column]
    if node.family in (Family.FILTER, Family.ALL, Family.MOST):  # twice on one column only to make a range
        return any(one.direction * node.direction >= 0 for one in earlier)
    return any(one.relation is Relation.EQ for one in earlier)
