"""Alignment of the operators in `claims.grouping`."""

from tablelogic.checking.alignment import aggregate
from tablelogic.checking.inspector import Inspector, Positions
from tablelogic.checking.tagging.cues import Says
from tablelogic.english.words import word_set
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Period
from tablelogic.tables.dates import YEAR
from tablelogic.tables.numbers import read_number

_PERIODS = {period: Says[period.name] for period in Period}

_BEFORE_A_PERIOD = word_set("by any other all")


def check(node: Node, inspector: Inspector) -> Positions:
    """Stated groups show what they are: "in 2019" needs no "by year", nor "Houston" a "by city"."""
    variant = node.operator.variant
    if isinstance(variant, Period):
        reading, cells = inspector.reading, inspector.values_of[node.column]
        own = (variant, Period.MONTH, Period.YEAR) if variant is Period.MONTH_OF_YEAR else (variant,)
        others = reading.cues(*(says for period, says in _PERIODS.items() if period not in own))
        is_by_another = any(reading.text(cue.words[0] - 1) in _BEFORE_A_PERIOD for cue in others)
        if any(YEAR.fullmatch(cell) or not read_number(cell) for cell in cells) and not is_by_another:
            inspector.tacit.add(node)
        return inspector.visit(node.rows) | inspector.require(node, _PERIODS[variant])
    if not inspector.values_of[node.by]:
        inspector.require_column(node, node.by)
    if variant is Family.COUNT:
        return inspector.visit(node.rows)
    if variant is Family.SUM:  # "Houston had the most sales"
        inspector.tacit.add(node)
    return aggregate.check(node, inspector, variant if isinstance(variant, Family) else None)
