"""Alignment of the operators in `claims.aggregate`."""

from tablelogic.checking.inspector import Inspector, Positions
from tablelogic.checking.tagging.attachment import is_about
from tablelogic.checking.tagging.cues import Says
from tablelogic.checking.verdict import Fault
from tablelogic.language.forms import Node, counts_groups, grouping_of
from tablelogic.language.operators import Family

_CUES = {Family.AVG: Says.AVERAGE, Family.SUM: Says.TOTAL, Family.MEDIAN: Says.MEDIAN}


def check(node: Node, inspector: Inspector, statistic: Family | None = None) -> Positions:
    """`statistic` is given for a grouping."""
    statistic = statistic or node.operator.family
    said, reading = inspector.visit(node.rows), inspector.reading
    if counts_groups(node) and statistic is Family.SUM:  # which is just the number of rows
        return said
    cues = reading.cues(_CUES[statistic])
    if statistic is Family.SUM:  # "the average total" is an average
        others = {cue.at + 1 for cue in reading.cues(Says.AVERAGE, Says.MEDIAN) if cue.at not in reading.used}
        cues = [cue for cue in cues if cue.at not in others]
    if not cues:
        return said | inspector.take(node, [], f"nothing says '{statistic}'")
    is_evident = counts_groups(node) or (grouping_of(node.rows) and reading.columns[node.column])  # "the median year"
    cues = [cue for cue in cues if is_evident or is_about(reading, cue, node.column)]
    said |= inspector.take(node, cues, f"the {statistic} is not said of {node.column!r}", Fault.COLUMN)
    inspector.repeatable.add(_CUES[statistic])
    inspector.use(reading.where("each") if statistic is not Family.SUM else ())
    return said
