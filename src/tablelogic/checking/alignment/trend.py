"""Alignment of the operators in `claims.trend`."""

from tablelogic.checking.inspector import Inspector, Positions
from tablelogic.checking.tagging.attachment import is_about
from tablelogic.checking.tagging.cues import Says
from tablelogic.language.forms import Node

WAYS = {1: Says.RISE, -1: Says.FALL}


def check(node: Node, inspector: Inspector) -> Positions:
    inspector.require_column(node, node.column)
    if not inspector.values_of[node.by]:
        inspector.require_column(node, node.by)
    inspector.repeatable.add(Says.TREND)
    said, reading = inspector.visit(node.rows), inspector.reading
    comparatives = reading.spare(Says.COMPARATIVE)
    later = [cue for cue in comparatives if reading.text(cue.at) == "later"]  # "the later, the lower"
    inspector.use([cue.at for cue in later])
    ways = [
        cue
        for cue in comparatives
        if later and cue not in later and cue.direction == node.direction and is_about(reading, cue, node.column)
    ]
    inspector.repeatable.add(WAYS[node.direction])
    return said | inspector.take(node, reading.cues(WAYS[node.direction]) or ways)
