"""Alignment of the operators in `claims.comparison`."""

from tablelogic.checking.inspector import NOWHERE, Inspector, Positions, own_column
from tablelogic.checking.literals import Literal, check_bare
from tablelogic.checking.tagging.attachment import is_about
from tablelogic.checking.tagging.cues import Says
from tablelogic.checking.tagging.reading import Reading
from tablelogic.checking.verdict import Fault
from tablelogic.claims.comparison import as_comparison
from tablelogic.language.forms import Node, literal_last
from tablelogic.language.operators import Family, Relation
from tablelogic.wording.degrees import DIRECT_COMPARATIVES

_STANDARD_MARKS = ("than", "then", "compared", "comparison", "versus", "vs")


def check(node: Node, inspector: Inspector) -> Positions:
    if node.family is Family.AND:
        return NOWHERE.union(*map(inspector.visit, node.args))
    if node.family is Family.DIFF:
        return _check_difference(node, inspector)
    claim = literal_last(node)
    pair, relation, gap = as_comparison(claim)
    if claim.right.args:
        return _check_sides(node, pair, relation, inspector)
    if pair is not claim and not _subtracts(inspector.reading):
        said = _check_sides(node, pair, relation, inspector)
        return said | Literal(inspector, node, claim.relation, gap, is_gap=True).check() if gap else said
    said = (
        inspector.visit(claim.left)
        if claim.left.args
        else Literal(inspector, node, Relation.EQ, claim.left.text).check()
    )
    return said | inspector.figure(claim)


def _subtracts(reading: Reading) -> bool:
    """Whether a difference is said as such, with its sign, and not as "three more than"."""
    compares_rows = any(reading.number(at + 1) is None for at in reading.where("than"))
    words = {reading.text(cue.at) for cue in reading.cues(Says.DIFFERENCE)}
    return "minus" in words or bool(words and not compares_rows)


def _check_difference(node: Node, inspector: Inspector) -> Positions:
    said, left_at, right_at = inspector.sides(node)
    said |= inspector.require(node, Says.DIFFERENCE) | check_bare(node, inspector)
    is_range = node.left.direction > 0 > node.right.direction  # which is the same either way round
    if left_at is not None and right_at is not None and left_at > right_at and not is_range:
        inspector.report(Fault.SIDES, node, "the two sides are exchanged")
    inspector.require_column(node, own_column(node))
    return said


def _check_sameness(node: Node, relation: Relation, column: str | None, inspector: Inspector) -> Positions:
    reading = inspector.reading
    different = reading.cues(Says.DIFFERENT)
    said = inspector.take(node, different or reading.cues(Says.SAME), "nothing says whether the sides are the same")
    negations = reading.negations()[:1] if bool(different) == (relation is not Relation.NOT_EQ) else []
    if said and (bool(different) != bool(negations)) != (relation is Relation.NOT_EQ):
        inspector.report(Fault.NEGATION, node, "the sentence and the form disagree on whether the sides are the same")
    inspector.require_column(node, column)
    return said | inspector.use([at for cue in negations for at in cue.words])


def _check_sides(node: Node, pair: Node, relation: Relation, inspector: Inspector) -> Positions:
    reading, column = inspector.reading, own_column(pair)
    said, left_at, right_at = inspector.sides(pair)
    if node in inspector.tacit:
        return said
    if not relation.direction:
        return said | _check_sameness(node, relation, column, inspector)
    if pair.left == pair.right and all(len(spans) < 2 for spans in reading.mentions.values()):
        return inspector.report(Fault.VALUE, node, "both sides are the same, and the sentence says them once")
    marks = [at for at in reading.where(*_STANDARD_MARKS) if at not in reading.quoted]
    if not (
        cues := [one for one in reading.spare(Says.COMPARATIVE) if marks or reading.text(one.at) in DIRECT_COMPARATIVES]
    ):
        return inspector.report(Fault.OPERATOR, node, "the sentence has no comparison")
    if (
        column
        and pair.left.family is Family.HOP
        and not (cues := [one for one in cues if is_about(reading, one, column)])
    ):
        return inspector.report(Fault.COLUMN, node, f"no comparison is said of {column!r}")
    starts = sorted(at for at in (left_at, right_at) if at is not None)
    cue = min(
        cues, key=lambda cue: (reading.is_borrowed(cue.at), not (len(starts) == 2 and starts[0] < cue.at < starts[1]))
    )
    # Where the sentence turns to what it compares with. In "compared with York, Leeds had more", that comes first.
    turn = (
        cue.at if reading.text(cue.at) in DIRECT_COMPARATIVES else next((at for at in marks if at > cue.at), marks[0])
    )
    if len(starts) < 2:
        left_leads = not starts or (starts[0] < turn) == (right_at is None)
    else:
        left_leads = (left_at == starts[0]) != (turn < starts[0] and starts[1] < cue.at)
    said |= inspector.use(cue.words)
    if cue.degree.direction_on(reading.words(column)) * (1 if left_leads else -1) == relation.direction:
        return said
    if left_leads:
        return inspector.report(Fault.DIRECTION, node, "the comparison points the other way")
    return inspector.report(Fault.SIDES, node, "the two sides are exchanged")
