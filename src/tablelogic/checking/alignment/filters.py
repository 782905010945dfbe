"""Aligns filters and their tests."""

from tablelogic.checking.alignment.aligner import Aligner
from tablelogic.checking.alignment.literals import LiteralAligner, require_negation
from tablelogic.checking.alignment.result import Positions
from tablelogic.checking.tagging.bounds import bound_on
from tablelogic.checking.tagging.cues import Cue, CueKind
from tablelogic.checking.verdict import ProblemKind
from tablelogic.language.forms import Node, build
from tablelogic.language.operators import Family, Relation

_COMPLEMENTS = {
    Relation.NOT_EQ: Relation.EQ,
    Relation.GREATER_EQ: Relation.LESS,
    Relation.LESS_EQ: Relation.GREATER,
    Relation.GREATER: Relation.LESS_EQ,
    Relation.LESS: Relation.GREATER_EQ,
}


def align_filter(node: Node, aligner: Aligner) -> Positions:
    said, sentence = aligner.visit(node.rows), aligner.sentence
    if node.family is Family.FILTER:
        return said if node in aligner.implied_filters else said | align_test(node, aligner)
    if node.family is Family.FILTER_IN:
        aligner.repeatable_cues.add(CueKind.ALTERNATIVE)
        tests = (
            build(Family.FILTER, Relation.EQ, rows=node.rows, column=node.column, value=one) for one in node.values
        )
        return said.union(*(align_test(test, aligner) for test in tests))
    if node.family is Family.FILTER_EMPTY:
        said |= aligner.require_cue(node, CueKind.EMPTY)
    elif node.family is Family.FILTER_FILLED:  # "had a coach"
        articles = [at - 1 for at in sentence.columns[node.column] if sentence.text(at - 1) in ("a", "an")]
        aligner.match_cue(node, [*sentence.cues(CueKind.FILLED), *(Cue(CueKind.FILLED, (at,)) for at in articles)])
    if node.family is not Family.FILTER_ALL and not aligner.terms.is_question(node.column):
        aligner.require_column(node, node.column)
    return said


def align_test(node: Node, aligner: Aligner) -> Positions:
    """Align what a filter or a quantifier tests: a relation, with a literal or a computed value."""
    sentence = aligner.sentence
    if not node.value.args:
        others = sentence.cues(CueKind.OTHERS) if _is_the_rest(node, aligner) else []
        if others and all(span in aligner.mention_columns for span in sentence.mentions[node.value.text]):
            aligner.repeatable_cues.add(CueKind.OTHERS)
            return aligner.match_cue(node, others[::-1])
        return LiteralAligner(aligner, node, node.relation, node.value.text).align()
    said = aligner.visit(node.value)
    if not said or node.relation is Relation.EQ:
        return said
    if node.relation is Relation.NOT_EQ:
        return said | require_negation(aligner, node, min(said))
    is_inclusive = node.relation in (Relation.GREATER_EQ, Relation.LESS_EQ)
    bound = bound_on(sentence, (min(said),), sentence.words(node.column), aligner.used)  # "at least the average"
    if bound and (bound.direction, bound.inclusive) == (node.direction, is_inclusive):
        return said | aligner.mark_used(bound.words)
    # The relation to a computed value is the last one that is said before it.
    last = [cue for cue in aligner.unused_cues(CueKind.COMPARATIVE) if cue.at < min(said)][-1:]
    cues = [cue for cue in last if cue.degree.direction_on(sentence.words(node.column)) == node.direction]
    if is_inclusive:  # "higher than or equal to"
        aligner.repeatable_cues.update((CueKind.ALTERNATIVE, CueKind.SAME))
    return said | aligner.match_cue(
        node, cues, "the comparison is missing or points the other way", ProblemKind.DIRECTION, wrong=last
    )


def _is_the_rest(test: Node, aligner: Aligner) -> bool:
    """Return whether a filter keeps just the rows that an aligned filter drops, which "the others" can say."""
    if test.family is not Family.FILTER:
        return False
    if test.relation is Relation.EQ and aligner.terms.flag_wordings(test.column, test.value.text):
        cells = aligner.literals[test.column] - {test.value.text}
        return any(test.changed(value=cell) in aligner.literal_spans for cell in cells)
    return test.relation in _COMPLEMENTS and test.changed(way=_COMPLEMENTS[test.relation]) in aligner.literal_spans
