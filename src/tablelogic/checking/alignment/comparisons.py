"""Aligns comparisons and differences, of two values or of a value with a literal."""

from tablelogic import lexicon
from tablelogic.checking.alignment.aligner import Aligner
from tablelogic.checking.alignment.counts import align_count_figure
from tablelogic.checking.alignment.literals import LiteralAligner, align_bare_sides
from tablelogic.checking.alignment.proportions import align_proportion_figure
from tablelogic.checking.alignment.result import Positions, literal_column
from tablelogic.checking.alignment.trends import align_correlation_figure
from tablelogic.checking.tagging.attachment import is_about
from tablelogic.checking.tagging.cues import CueKind
from tablelogic.checking.tagging.sentence import TaggedSentence
from tablelogic.checking.verdict import ProblemKind
from tablelogic.claims.comparison import as_comparison
from tablelogic.language.forms import Node, literal_last
from tablelogic.language.operators import Family, Relation
from tablelogic.wording.degrees import DIRECT_COMPARATIVES

_THAN_WORDS = lexicon.words("checker.than_words")


def align_comparison(node: Node, aligner: Aligner) -> Positions:
    """Align a comparison. A difference that is set against a literal may be said as "three more than"."""
    claim = literal_last(node)
    pair, relation, gap = as_comparison(claim)
    if claim.right.args:
        return _align_sides(node, pair, relation, aligner)
    if pair is not claim and not _says_subtraction(aligner.sentence):
        said = _align_sides(node, pair, relation, aligner)
        return said | LiteralAligner(aligner, node, claim.relation, gap, is_gap=True).align() if gap else said
    if claim.left.args:
        said = aligner.visit(claim.left)
    else:
        said = LiteralAligner(aligner, node, Relation.EQ, claim.left.text).align()
    return said | _align_figure(claim, aligner)


def _align_figure(claim: Node, aligner: Aligner) -> Positions:
    """Align the literal that a value is set against. A few kinds of value have wordings of their own."""
    if claim.left.family in (Family.COUNT, Family.DISTINCT):
        return align_count_figure(claim, aligner)
    if claim.left.family in (Family.SHARE, Family.RATIO, Family.CHANGE):
        return align_proportion_figure(claim, aligner)
    if claim.left.family is Family.CORRELATION:
        return align_correlation_figure(claim, aligner)
    return LiteralAligner(aligner, claim, claim.relation, claim.right.text).align()


def _says_subtraction(sentence: TaggedSentence) -> bool:
    """Return whether a difference is said as such, with its sign, and not as "three more than"."""
    compares_rows = any(sentence.number(at + 1) is None for at in sentence.positions("than"))
    words = {sentence.text(cue.at) for cue in sentence.cues(CueKind.DIFFERENCE)}
    return "minus" in words or bool(words and not compares_rows)


def align_difference(node: Node, aligner: Aligner) -> Positions:
    """Align a difference that is said as such: "A minus B", or "the gap between A and B"."""
    said, left_at, right_at = aligner.visit_sides(node)
    said |= aligner.require_cue(node, CueKind.DIFFERENCE) | align_bare_sides(node, aligner)
    is_range = node.left.direction > 0 > node.right.direction  # which is the same either way round
    if left_at is not None and right_at is not None and left_at > right_at and not is_range:
        aligner.report(ProblemKind.SIDES, node, "the two sides are exchanged", said)
    aligner.require_column(node, literal_column(node))
    return said


def _align_sameness(node: Node, relation: Relation, column: str | None, aligner: Aligner) -> Positions:
    """Align the claim that two values are equal, or that they differ."""
    sentence = aligner.sentence
    different = sentence.cues(CueKind.DIFFERENT)
    said = aligner.match_cue(
        node, different or sentence.cues(CueKind.SAME), "nothing says whether the sides are the same"
    )
    negations = aligner.negations()[:1] if bool(different) == (relation is not Relation.NOT_EQ) else []
    if said and (bool(different) != bool(negations)) != (relation is Relation.NOT_EQ):
        aligner.report(
            ProblemKind.NEGATION, node, "the sentence and the form disagree on whether the sides are the same", said
        )
    aligner.require_column(node, column)
    return said | aligner.mark_used([at for cue in negations for at in cue.words])


def _align_sides(node: Node, pair: Node, relation: Relation, aligner: Aligner) -> Positions:
    """Align two compared values, and require the comparative to fit the order in which they are said."""
    sentence, column = aligner.sentence, literal_column(pair)
    said, left_at, right_at = aligner.visit_sides(pair)
    if node in aligner.implied:
        return said
    if not relation.direction:
        return said | _align_sameness(node, relation, column, aligner)
    if pair.left == pair.right and all(len(spans) < 2 for spans in sentence.mentions.values()):
        return aligner.report(ProblemKind.VALUE, node, "both sides are the same, and the sentence says them once")
    marks = [at for at in sentence.positions(*_THAN_WORDS) if at not in sentence.quoted]
    cues = aligner.unused_cues(CueKind.COMPARATIVE)
    cues = [cue for cue in cues if marks or sentence.text(cue.at) in DIRECT_COMPARATIVES]
    if not cues:
        return aligner.report(ProblemKind.OPERATOR, node, "the sentence has no comparison")
    if column and pair.left.family is Family.HOP:
        wrong, cues = aligner.first_unused(cues), [cue for cue in cues if is_about(sentence, cue, column)]
        if not cues:
            return aligner.report(ProblemKind.COLUMN, node, f"no comparison is said of {column!r}", wrong)
    starts = sorted(at for at in (left_at, right_at) if at is not None)
    cue = min(
        cues,
        key=lambda cue: (
            sentence.is_in_caption_or_header(cue.at),
            not (len(starts) == 2 and starts[0] < cue.at < starts[1]),
        ),
    )
    # Where the sentence turns to what it compares with. In "compared with York, Leeds had more", that comes first.
    turn = (
        cue.at if sentence.text(cue.at) in DIRECT_COMPARATIVES else next((at for at in marks if at > cue.at), marks[0])
    )
    if len(starts) < 2:
        left_leads = not starts or (starts[0] < turn) == (right_at is None)
    else:
        left_leads = (left_at == starts[0]) != (turn < starts[0] and starts[1] < cue.at)
    said |= aligner.mark_used(cue.words)
    if cue.degree.direction_on(sentence.words(column)) * (1 if left_leads else -1) == relation.direction:
        return said
    if left_leads:
        return aligner.report(ProblemKind.DIRECTION, node, "the comparison points the other way", cue.words)
    return aligner.report(ProblemKind.SIDES, node, "the two sides are exchanged", said)
