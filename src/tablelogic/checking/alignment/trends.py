"""Aligns trends and correlations."""

import math

from tablelogic.checking.alignment.aligner import Aligner
from tablelogic.checking.alignment.literals import LiteralAligner
from tablelogic.checking.alignment.result import Positions
from tablelogic.checking.tagging.attachment import is_about
from tablelogic.checking.tagging.cues import Cue, CueKind
from tablelogic.checking.verdict import ProblemKind
from tablelogic.language.forms import Node
from tablelogic.tables.numbers import read_number

_STRENGTHS = {"weak": (0, 0.5), "loos": (0, 0.5), "moder": (0.3, 0.7), "strong": (0.6, 1), "close": (0.6, 1)}
DIRECTION_CUES = {1: CueKind.RISE, -1: CueKind.FALL}


def align_trend(node: Node, aligner: Aligner) -> Positions:
    aligner.require_column(node, node.column)
    if not aligner.literals[node.by]:
        aligner.require_column(node, node.by)
    aligner.repeatable_cues.add(CueKind.TREND)
    said, sentence = aligner.visit(node.rows), aligner.sentence
    comparatives = aligner.unused_cues(CueKind.COMPARATIVE)
    later = [cue for cue in comparatives if sentence.text(cue.at) == "later"]  # "the later, the lower"
    aligner.mark_used([cue.at for cue in later])
    others = [cue for cue in comparatives if later and cue not in later]
    ways = [cue for cue in others if cue.direction == node.direction and is_about(sentence, cue, node.column)]
    aligner.repeatable_cues.add(DIRECTION_CUES[node.direction])
    cues, opposite = (sentence.cues(DIRECTION_CUES[way]) for way in (node.direction, -node.direction))
    return said | aligner.match_cue(node, cues or ways, wrong=opposite)


def align_correlation(node: Node, aligner: Aligner) -> Positions:
    for column in node.args[1:]:
        aligner.require_column(node, column.text)
    aligner.repeatable_cues.add(CueKind.TREND)
    return aligner.visit(node.rows) | aligner.require_cue(node, CueKind.CORRELATION)


def align_correlation_figure(claim: Node, aligner: Aligner) -> Positions:
    """Align r. The words for direction must multiply to its sign: "higher" with "lower" means "inversely"."""
    said, sentence = LiteralAligner(aligner, claim, claim.relation, claim.right.text).align(), aligner.sentence
    if claim.direction or (r := read_number(claim.right.text)) is None:
        return said
    cues = sentence.free_cues(CueKind.COMPARATIVE, CueKind.RISE, CueKind.FALL)
    ways = [cue for cue in cues if cue.at not in aligner.used]
    signs = [cue for cue in ways if sentence.text(cue.at).startswith(("posit", "negat", "invers"))]

    def direction(cue: Cue) -> int:
        is_reversed = cue.degree.scale in ("merit", "age", "speed") and any(
            sentence.words(column.text).reverses(cue.degree.scale) and is_about(sentence, cue, column.text)
            for column in claim.left.args[1:]
        )
        return -cue.direction if is_reversed else cue.direction

    for cues in (signs, [cue for cue in ways if cue not in signs]):
        if cues and (math.prod(map(direction, cues)) < 0) != (r.amount < 0):
            aligner.report(ProblemKind.DIRECTION, claim, "the correlation points the other way", cues[-1].words)
    if sentence.strict and [cue.kind for cue in ways] == [CueKind.COMPARATIVE]:
        aligner.report(ProblemKind.DIRECTION, claim, "only one of the two columns is said to go a way", ways[0].words)
    for word, (least, most) in _STRENGTHS.items():
        found = [at for at in sentence.positions(word) if at not in sentence.quoted and at not in sentence.in_column]
        if aligner.mark_used(found) and not least <= abs(r.amount) <= most:
            aligner.report(
                ProblemKind.VALUE, claim, f"{sentence.text(found[0])!r} does not fit an r of {r.amount}", found[:1]
            )
    return said | aligner.mark_used([at for cue in ways for at in cue.words])
