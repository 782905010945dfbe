"""Aligns totals, averages and medians, and the groups and periods that they are taken over."""

from tablelogic import lexicon
from tablelogic.checking.alignment.aligner import Aligner
from tablelogic.checking.alignment.result import Positions
from tablelogic.checking.tagging.attachment import is_about
from tablelogic.checking.tagging.cues import PERIOD_CUES, CueKind
from tablelogic.checking.verdict import ProblemKind
from tablelogic.language.forms import Node, counts_groups, grouping_of
from tablelogic.language.operators import Family, Period
from tablelogic.tables.dates import YEAR
from tablelogic.tables.numbers import read_number

_BEFORE_A_PERIOD = lexicon.words("checker.before_a_period")
_CUES = {Family.AVG: CueKind.AVERAGE, Family.SUM: CueKind.TOTAL, Family.MEDIAN: CueKind.MEDIAN}


def align_statistic(node: Node, aligner: Aligner, statistic: Family | None = None) -> Positions:
    """Align a total, an average or a median. For a grouping, `statistic` says which it is."""
    statistic = statistic or node.operator.family
    said, sentence = aligner.visit(node.rows), aligner.sentence
    if counts_groups(node) and statistic is Family.SUM:  # which is just the number of rows
        return said
    cues = sentence.cues(_CUES[statistic])
    if statistic is Family.SUM:  # "the average total" is an average
        others = {cue.at + 1 for cue in sentence.cues(CueKind.AVERAGE, CueKind.MEDIAN) if cue.at not in aligner.used}
        cues = [cue for cue in cues if cue.at not in others]
    if not cues:
        return said | aligner.match_cue(node, [], f"nothing says '{statistic}'", wrong=sentence.cues(*_CUES.values()))
    is_evident = counts_groups(node) or (grouping_of(node.rows) and sentence.columns[node.column])  # "the median year"
    fitting = [cue for cue in cues if is_evident or is_about(sentence, cue, node.column)]
    said |= aligner.match_cue(
        node, fitting, f"the {statistic} is not said of {node.column!r}", ProblemKind.COLUMN, cues
    )
    aligner.repeatable_cues.add(_CUES[statistic])
    aligner.mark_used(sentence.positions("each") if statistic is not Family.SUM else ())
    return said


def align_grouping(node: Node, aligner: Aligner) -> Positions:
    """Align a grouping. A named group implies it: "in 2019" needs no "by year", nor "Houston" a "by city"."""
    variant = node.operator.variant
    if isinstance(variant, Period):
        sentence, cells = aligner.sentence, aligner.literals[node.column]
        own = (variant, Period.MONTH, Period.YEAR) if variant is Period.MONTH_OF_YEAR else (variant,)
        others = sentence.cues(*(kind for period, kind in PERIOD_CUES.items() if period not in own))
        is_by_another = any(sentence.text(cue.words[0] - 1) in _BEFORE_A_PERIOD for cue in others)
        if any(YEAR.fullmatch(cell) or not read_number(cell) for cell in cells) and not is_by_another:
            aligner.implied.add(node)
        return aligner.visit(node.rows) | aligner.require_cue(node, PERIOD_CUES[variant])
    if not aligner.literals[node.by]:
        aligner.require_column(node, node.by)
    if variant is Family.COUNT:
        return aligner.visit(node.rows)
    if variant is Family.SUM:  # "Houston had the most sales"
        aligner.implied.add(node)
    return align_statistic(node, aligner, variant if isinstance(variant, Family) else None)
