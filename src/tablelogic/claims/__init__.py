"""One module for each kind of claim, which recognises, builds, drafts and says it."""

from collections.abc import Iterator
from typing import Protocol, assert_never, get_args, runtime_checkable

from tablelogic.claims import (
    aggregate,
    breakdown,
    change,
    comparison,
    conditions,
    correlation,
    count,
    extreme,
    figure,
    grouping,
    lookup,
    overview,
    proportion,
    quantified,
    ranking,
    spread,
    trend,
    unique,
)
from tablelogic.claims.base import Claim, conjuncts
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family
from tablelogic.wording.phrase_builder import PhraseBuilder

# The more particular kinds come first. A `match` over this union lets mypy name whatever lacks a new kind.
AnyFinding = (
    change.PeriodChange
    | change.Turnover
    | breakdown.Contribution
    | breakdown.Split
    | breakdown.Breadth
    | overview.Overview
    | grouping.Extremes
    | grouping.Gap
    | proportion.Rate
    | trend.ChangeOverTime
    | trend.Shift
    | trend.ChangeAcross
    | trend.Trend
    | ranking.Ranking
    | spread.Spread
    | spread.Peak
    | spread.Typical
    | correlation.Correlation
)
_FINDINGS: tuple[type[Claim], ...] = get_args(AnyFinding)
_KINDS: tuple[type[Claim], ...] = (
    unique.Unique,
    extreme.RankedRow,
    lookup.Lookup,
    quantified.Quantified,
    count.Count,
    comparison.Contrast,
    figure.Figure,
)


@runtime_checkable
class HomeOfValues(Protocol):
    def phrase(self, node: Node, builder: PhraseBuilder) -> str:
        """Return a noun phrase for the value."""


def home_of(family: Family) -> object:
    """Return the module that holds a family of operators."""
    match family:
        case Family.COUNT | Family.DISTINCT:
            return count
        case Family.ONLY:
            return unique
        case Family.HOP:
            return lookup
        case Family.SUM | Family.AVG | Family.MEDIAN:
            return aggregate
        case Family.EXTREME | Family.EXTREME_ROW:
            return extreme
        case Family.FILTER | Family.FILTER_ALL | Family.FILTER_IN | Family.FILTER_EMPTY | Family.FILTER_FILLED:
            return conditions
        case Family.ALL | Family.MOST:
            return quantified
        case Family.COMPARE | Family.DIFF | Family.AND:
            return comparison
        case Family.TOP:
            return ranking
        case Family.GROUP | Family.PERIOD:
            return grouping
        case Family.SHARE | Family.RATIO | Family.CHANGE:
            return proportion
        case Family.TREND:
            return trend
        case Family.CORRELATION:
            return correlation
        case _:
            assert_never(family)


def claims_in(root: Node, has_table: bool = False) -> Iterator[Claim]:
    """Split a form into its claims. Without a table, a Logic2Text form gets only that dataset's kinds."""
    is_analytic = has_table or any(node.operator.is_analytic for node in root.calls())
    kinds = _FINDINGS + _KINDS if is_analytic else _KINDS
    unsaid = list(dict.fromkeys(conjuncts(root)))
    while unsaid:
        head = extreme.plainest(unsaid.pop(0))
        claim = next(filter(None, (kind.recognise(head, unsaid) for kind in kinds)), None)
        assert claim, f"no kind of claim recognises {head}"
        unsaid = [part for part in unsaid if part not in claim.parts()]
        yield claim
