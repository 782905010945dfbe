"""Alignment of the operators in `claims.count`."""

from functools import partial

from tablelogic.checking.inspector import Inspector, Positions
from tablelogic.checking.literals import Literal, Objection
from tablelogic.checking.tagging.attachment import distance
from tablelogic.checking.tagging.cues import Says
from tablelogic.checking.tagging.reading import Reading
from tablelogic.checking.tagging.tokens import Span
from tablelogic.checking.verdict import Fault
from tablelogic.english.words import is_plural
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Relation
from tablelogic.tables.dates import YEAR

_IN_WORDS = {"1": ("single",), "2": ("both", "pair")}

_AFTER_A_COUNT = ("with", "are", "were", "have")

_COUNTING = ("number", "count", "total", "times", "there", "of", "people", "men", "women", "twice", "thrice")


def check(node: Node, inspector: Inspector) -> Positions:
    if node.family is Family.COUNT:
        return inspector.visit(node.rows)
    inspector.require_column(node, node.column)
    reading = inspector.reading
    # "46 cities" needs no "different", but "30 wins" are not 30 numbers of wins.
    are_many = reading.columns[node.column] and reading.has_plural
    if are_many and not reading.words(node.column).counted and (reading.where("number") or inspector.values_of[None]):
        inspector.tacit.add(node)
    return inspector.visit(node.rows) | inspector.require(node, Says.DISTINCT)


def check_figure(claim: Node, inspector: Inspector) -> Positions:
    text = claim.right.text
    words = [(at,) for at in inspector.reading.where(*_IN_WORDS.get(text, ())) if claim.relation is Relation.EQ]
    objection = partial(_objection, claim.left, text, inspector)
    return Literal(inspector, claim, claim.relation, text, stand_ins=words, objection=objection).check()


def _objection(count: Node, text: str, inspector: Inspector, span: Span) -> Objection | None:
    """Why these words do not say a number of rows."""
    reading, at = inspector.reading, span[-1]
    is_year = YEAR.fullmatch(reading.text(at)) and not is_plural(reading.text(at + 1)) and reading.text(at - 1) == "in"
    if (
        is_year
        or not text.replace(",", "").isdigit()
        or (reading.tokens[at].is_ordinal and not reading.is_borrowed(at))
    ):
        return Fault.VALUE, f"{text!r} is not said as a count"
    if count.family is Family.DISTINCT and count not in inspector.word_at:
        is_named = not reading.columns[count.column].isdisjoint(range(at + 1, at + 5))
        if not is_named and not reading.where("number"):
            return Fault.COLUMN, f"{text!r} is not said as a number of different {count.column!r} values"
    for test in count.calls(Family.FILTER):
        value, named = (
            inspector.figure_at.get(test),
            reading.columns[test.column] & reading.in_column_name or reading.columns[test.column],
        )
        is_number = (
            value
            and not test.direction
            and not YEAR.fullmatch(test.value.text)
            and (reading.is_number(value) or test.value.text == "0")
        )
        if value and is_number and _are_exchanged(reading, span, value, named):
            return Fault.SIDES, f"{text!r} is said of {test.column!r}, not as the count"
    is_equated = reading.text(at + 1) in ("is", "was") and not reading.where("number", "count", "total")
    has_things = (
        reading.has_plural or reading.text(at + 1) in _AFTER_A_COUNT or reading.where(*_COUNTING, *reading.noun_keys)
    )
    is_idle = text not in ("0", "1") and (is_equated or not has_things)
    return (Fault.OPERATOR, f"nothing says what {text!r} counts") if is_idle else None


def _are_exchanged(reading: Reading, count: Span, value: Span, named: set[int]) -> bool:
    """Whether the count is nearer to the value's column, or the value counts things: "9 teams won exactly 2"."""
    noun = value[-1] + 1
    is_thing = is_plural(reading.text(noun)) or reading.key(noun) in reading.noun_keys
    counts_things = is_thing and noun not in reading.in_column and any(noun < at < count[0] <= at + 3 for at in named)
    return counts_things or distance(reading, count, named) + 0.5 < distance(reading, value, named)
