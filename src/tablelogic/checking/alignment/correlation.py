"""Alignment of the operators in `claims.correlation`."""

import math

from tablelogic.checking.inspector import Inspector, Positions
from tablelogic.checking.literals import Literal
from tablelogic.checking.tagging.attachment import is_about
from tablelogic.checking.tagging.cues import Cue, Says
from tablelogic.checking.verdict import Fault
from tablelogic.language.forms import Node
from tablelogic.tables.numbers import read_number

_STRENGTHS = {"weak": (0, 0.5), "loos": (0, 0.5), "moder": (0.3, 0.7), "strong": (0.6, 1), "close": (0.6, 1)}


def check(node: Node, inspector: Inspector) -> Positions:
    for column in node.args[1:]:
        inspector.require_column(node, column.text)
    inspector.repeatable.add(Says.TREND)
    return inspector.visit(node.rows) | inspector.require(node, Says.CORRELATION)


def check_figure(claim: Node, inspector: Inspector) -> Positions:
    """Words for ways must multiply to r's sign: "higher" and "lower" say what "inversely" does."""
    said, reading = Literal(inspector, claim, claim.relation, claim.right.text).check(), inspector.reading
    if claim.direction or (r := read_number(claim.right.text)) is None:
        return said
    ways = [cue for cue in reading.spare(Says.COMPARATIVE, Says.RISE, Says.FALL) if not reading.is_borrowed(cue.at)]
    signs = [cue for cue in ways if reading.text(cue.at).startswith(("posit", "negat", "invers"))]
    columns = [reading.words(column.text) for column in claim.left.args[1:]]

    def direction(cue: Cue) -> int:
        is_reversed = any(
            cue.degree.scale in ("merit", "age", "speed")
            and one.reverses(cue.degree.scale)
            and is_about(reading, cue, name.text)
            for one, name in zip(columns, claim.left.args[1:], strict=True)
        )
        return -cue.direction if is_reversed else cue.direction

    for cues in (signs, [cue for cue in ways if cue not in signs]):
        if cues and (math.prod(map(direction, cues)) < 0) != (r.amount < 0):
            inspector.report(Fault.DIRECTION, claim, "the correlation points the other way")
    if reading.strict and [cue.says for cue in ways] == [Says.COMPARATIVE]:
        inspector.report(Fault.DIRECTION, claim, "only one of the two columns is said to go a way")
    for word, (least, most) in _STRENGTHS.items():
        found = [at for at in reading.where(word) if at not in reading.quoted and at not in reading.in_column]
        if inspector.use(found) and not least <= abs(r.amount) <= most:
            inspector.report(Fault.VALUE, claim, f"{reading.text(found[0])!r} does not fit an r of {r.amount}")
    return said | inspector.use([at for cue in ways for at in cue.words])
