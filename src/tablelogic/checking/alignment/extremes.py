"""Aligns superlatives: the highest value, the row that has it, and the top few rows."""

from collections.abc import Callable

from tablelogic.checking.alignment.aligner import Aligner
from tablelogic.checking.alignment.result import Positions
from tablelogic.checking.tagging.attachment import is_about
from tablelogic.checking.tagging.cues import Cue, CueKind
from tablelogic.checking.verdict import ProblemKind
from tablelogic.language.forms import Node, is_group_size
from tablelogic.language.operators import Family


def align_extreme(node: Node, aligner: Aligner) -> Positions:
    if node.family is Family.EXTREME:  # the top score and the row that has it share one word
        return aligner.visit(node.changed(Family.EXTREME_ROW))
    return aligner.visit(node.rows) | align_superlative(node, node.rank, aligner)


def align_superlative(node: Node, rank: int, aligner: Aligner) -> Positions:
    """Align a node with a superlative of its column, direction and rank, or report which of these is wrong."""
    sentence, words = aligner.sentence, aligner.sentence.words(node.column)
    is_size, is_implied = is_group_size(node.rows, node.column), node in aligner.implied

    def is_of_column(cue: Cue) -> bool:
        if is_implied and cue.rank > 1:  # "and Dallas came second"
            return True
        return cue.degree.scale != "time" if is_size else is_about(sentence, cue, node.column)

    def points_right(cue: Cue) -> bool:
        is_bare_ordinal = is_implied and cue.rank > 1 and len(cue.words) == 1
        return is_bare_ordinal or cue.degree.direction_on(words) == node.direction

    cues = sentence.cues(CueKind.SUPERLATIVE)
    tests: list[tuple[Callable[[Cue], bool], ProblemKind, str]] = [
        (bool, ProblemKind.OPERATOR, "the sentence has no superlative"),
        (is_of_column, ProblemKind.COLUMN, f"no superlative is said of {node.column!r}"),
        (points_right, ProblemKind.DIRECTION, "the superlative points the other way"),
        (lambda cue: cue.rank == rank, ProblemKind.VALUE, f"the superlative's ordinal is not {rank}"),
    ]
    for test, kind, message in tests:
        if not (fitting := list(filter(test, cues))):
            return aligner.match_cue(node, [], message, kind, wrong=cues)
        cues = fitting
    said = aligner.match_cue(node, cues)
    aligner.mark_used([at for cue in cues for at in cue.words if cue.degree.scale != "time"])  # "led, with the most"
    return said


def align_top(node: Node, aligner: Aligner) -> Positions:
    """Align "the top three" with its superlative and its number."""
    sentence = aligner.sentence
    sizes = [at for at in sentence.positions(str(node.rank)) if at not in sentence.in_value or at not in aligner.used]
    cues = [Cue(CueKind.SUPERLATIVE, (at,)) for at in sizes if not sentence.tokens[at].is_ordinal]
    said = aligner.visit(node.rows) | align_superlative(node, 1, aligner)
    if node.rank > 1:
        said |= aligner.match_cue(node, cues, f"the sentence lacks {node.rank}", ProblemKind.VALUE)
    return said
