"""Alignment of the operators in `claims.extreme`."""

from collections.abc import Callable

from tablelogic.checking.inspector import Inspector, Positions
from tablelogic.checking.tagging.attachment import is_about
from tablelogic.checking.tagging.cues import Cue, Says
from tablelogic.checking.verdict import Fault
from tablelogic.language.forms import Node, is_group_size
from tablelogic.language.operators import Family


def check(node: Node, inspector: Inspector) -> Positions:
    if node.family is Family.EXTREME:  # the top score and the row that has it share one word
        return inspector.visit(node.changed(Family.EXTREME_ROW))
    return inspector.visit(node.rows) | check_superlative(node, node.rank, inspector)


def check_superlative(node: Node, rank: int, inspector: Inspector) -> Positions:
    reading, words = inspector.reading, inspector.reading.words(node.column)
    is_size, is_tacit = is_group_size(node.rows, node.column), node in inspector.tacit

    def is_of_column(cue: Cue) -> bool:
        if is_tacit and cue.rank > 1:  # "and Dallas came second"
            return True
        return cue.degree.scale != "time" if is_size else is_about(reading, cue, node.column)

    def points_right(cue: Cue) -> bool:
        is_bare_ordinal = is_tacit and cue.rank > 1 and len(cue.words) == 1
        return is_bare_ordinal or cue.degree.direction_on(words) == node.direction

    cues = reading.cues(Says.SUPERLATIVE)
    tests: list[tuple[Callable[[Cue], bool], Fault, str]] = [
        (bool, Fault.OPERATOR, "the sentence has no superlative"),
        (is_of_column, Fault.COLUMN, f"no superlative is said of {node.column!r}"),
        (points_right, Fault.DIRECTION, "the superlative points the other way"),
        (lambda cue: cue.rank == rank, Fault.VALUE, f"the superlative's ordinal is not {rank}"),
    ]
    for test, kind, message in tests:
        if not (cues := list(filter(test, cues))):
            return inspector.take(node, [], message, kind)
    said = inspector.take(node, cues)
    inspector.use([at for cue in cues for at in cue.words if cue.degree.scale != "time"])  # "led, with the most"
    return said
