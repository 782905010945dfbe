"""Alignment of the operators in `claims.conditions`."""

from tablelogic.checking.inspector import Inspector, Positions
from tablelogic.checking.literals import Literal, require_negation
from tablelogic.checking.tagging.bounds import bound_on
from tablelogic.checking.tagging.cues import Cue, Says
from tablelogic.checking.verdict import Fault
from tablelogic.language.forms import Node, build
from tablelogic.language.operators import Family, Relation

_COMPLEMENTS = {
    Relation.NOT_EQ: Relation.EQ,
    Relation.GREATER_EQ: Relation.LESS,
    Relation.LESS_EQ: Relation.GREATER,
    Relation.GREATER: Relation.LESS_EQ,
    Relation.LESS: Relation.GREATER_EQ,
}


def check(node: Node, inspector: Inspector) -> Positions:
    said, reading = inspector.visit(node.rows), inspector.reading
    if node.family is Family.FILTER:
        return said if node in inspector.same_as else said | check_test(node, inspector)
    if node.family is Family.FILTER_IN:
        inspector.repeatable.add(Says.ALTERNATIVE)
        tests = (
            build(Family.FILTER, Relation.EQ, rows=node.rows, column=node.column, value=one) for one in node.values
        )
        return said.union(*(check_test(test, inspector) for test in tests))
    if node.family is Family.FILTER_EMPTY:
        said |= inspector.require(node, Says.EMPTY)
    elif node.family is Family.FILTER_FILLED:  # "had a coach"
        articles = [at - 1 for at in reading.columns[node.column] if reading.text(at - 1) in ("a", "an")]
        inspector.take(node, [*reading.cues(Says.FILLED), *(Cue(Says.FILLED, (at,)) for at in articles)])
    if node.family is not Family.FILTER_ALL and not inspector.terms.is_question(node.column):
        inspector.require_column(node, node.column)
    return said


def check_test(node: Node, inspector: Inspector) -> Positions:
    reading = inspector.reading
    if not node.value.args:
        others = reading.cues(Says.OTHERS) if _is_the_rest(node, inspector) else []
        if others and all(span in inspector.claimed for span in reading.mentions[node.value.text]):
            inspector.repeatable.add(Says.OTHERS)
            return inspector.take(node, others[::-1])
        return Literal(inspector, node, node.relation, node.value.text).check()
    said = inspector.visit(node.value)
    if not said or node.relation is Relation.EQ:
        return said
    if node.relation is Relation.NOT_EQ:
        return said | require_negation(inspector, node, min(said))
    is_inclusive = node.relation in (Relation.GREATER_EQ, Relation.LESS_EQ)
    bound = bound_on(reading, (min(said),), reading.words(node.column))  # "at least the average"
    if bound and (bound.direction, bound.inclusive) == (node.direction, is_inclusive):
        return said | inspector.use(bound.words)
    # The relation to a computed value is the last one that is said before it.
    cues = [cue for cue in reading.spare(Says.COMPARATIVE) if cue.at < min(said)][-1:]
    cues = [cue for cue in cues if cue.degree.direction_on(reading.words(node.column)) == node.direction]
    inspector.repeatable.update((Says.ALTERNATIVE, Says.SAME) * is_inclusive)
    return said | inspector.take(node, cues, "the comparison is missing or points the other way", Fault.DIRECTION)


def _is_the_rest(test: Node, inspector: Inspector) -> bool:
    """Whether it keeps just the rows that a filter which was said already does not: "the others"."""
    if test.family is not Family.FILTER:
        return False
    if test.relation is Relation.EQ and inspector.terms.flag_wordings(test.column, test.value.text):
        cells = inspector.values_of[test.column] - {test.value.text}
        return any(test.changed(value=cell) in inspector.figure_at for cell in cells)
    return test.relation in _COMPLEMENTS and test.changed(way=_COMPLEMENTS[test.relation]) in inspector.figure_at
