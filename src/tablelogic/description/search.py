"""Gathers every kind's candidates, keeps those that chance does not explain, and weighs them."""

from collections.abc import Iterator

from tablelogic.claims import aggregate, correlation, grouping, overview, proportion, ranking, spread, trend
from tablelogic.claims.finding import Candidate
from tablelogic.description.plans import Plan, Trait
from tablelogic.errors import FormError
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Role
from tablelogic.language.forms import texts_of
from tablelogic.language.operators import Kind, Relation
from tablelogic.language.type_check import type_check
from tablelogic.search.aggregates import TableAggregates
from tablelogic.search.drafter import Draft

KINDS = (
    "overview",
    "trend",
    "peak",
    "leader",
    "difference",
    "rate",
    "concentration",
    "outlier",
    "correlation",
    "spread",
)
# The chance that noise passes any test of one null. There are ten nulls, so under 5% of noise tables get a finding.
SIGNIFICANCE_LEVEL = 0.004
_TOO_SMALL_TO_TEST = 12
_SOURCES = (overview, trend, spread, ranking, grouping, proportion, correlation, aggregate)


def finding_plans(aggregates: TableAggregates) -> list[Plan]:
    """Return a plan for each notable finding. Their drafts need `aggregates` to stay open."""
    notable = [candidate for candidate in candidates_in(aggregates) if is_notable(candidate, aggregates)]
    interest = {one: aggregates.interest(one) for one in {one for candidate in notable for one in candidate.about}}
    return [_plan(one, one.worth + sum(map(interest.__getitem__, one.about)), aggregates) for one in notable]


def candidates_in(aggregates: TableAggregates) -> list[Candidate]:
    if aggregates.size > 1:
        return [one for source in _SOURCES for one in source.candidates(aggregates)]
    return list(trend.across_columns(aggregates)) if aggregates.size else []


def is_notable(candidate: Candidate, aggregates: TableAggregates) -> bool:
    """Return whether it is large enough to tell, and chance does not explain it. Ask once all tests are made."""
    if candidate.worth <= 0:
        return False
    # A very short series is a summary already, and its reader wants its course. Named rows have their own leader.
    wanted = {"trend": aggregates.is_panel, "leader": aggregates.glossary.label is None}
    is_wanted = wanted.get(candidate.kind, False)
    if candidate.test is None or (aggregates.size <= _TOO_SMALL_TO_TEST and is_wanted):
        return True
    return candidate.test.p_value * aggregates.tests_made[candidate.test.null] <= SIGNIFICANCE_LEVEL


def _plan(candidate: Candidate, worth: float, aggregates: TableAggregates) -> Plan:
    # Groups that cannot be pooled take turns, and do not count as repeats of each other.
    pool, about = aggregates.whole.rows, candidate.about
    subject = [one.header for one in about[:1]]
    traits: list[Trait] = [("kind", (pool, candidate.kind)), ("plan", (pool, candidate.kind, *subject))]
    traits += [
        ("by" if one.role is Role.CATEGORY else "column", (pool, one.header))
        for one in about
        if one.role is not Role.LABEL
    ]
    if not aggregates.pool.counts_rows and aggregates.pool.fixed:
        traits.append(("scope", pool))
    if candidate.kind in ("spread", "outlier", "superlative", "concentration") or (
        candidate.kind == "aggregation" and worth < 0.5
    ):
        traits.append(("summary", (pool, *subject)))
    if candidate.kind in ("leader", "count") and about[0].role is Role.CATEGORY and not about[0].is_question:
        # How large a group is still matters once another finding has named it.
        traits = [*(trait for trait in traits if trait[0] != "by"), ("most common", None)]
    columns = frozenset(name for value in candidate.finding.values().values() for name in texts_of(value, Kind.COLUMN))
    # A column that only leaves some rows out is not what the finding is about.
    leaving_out = {one.column for one in aggregates.pool.conditions if one.relation is Relation.NOT_EQ}
    columns -= leaving_out - {one.header for one in about}
    return Plan(candidate.kind, worth, drafts_of(candidate, aggregates.evaluator), tuple(traits), columns)


def drafts_of(candidate: Candidate, evaluator: StrictEvaluator) -> Iterator[Draft]:
    """Test the candidate within groups, and work out its figures exactly."""
    if candidate.survives_groups and not candidate.survives_groups():
        return
    try:
        for name in candidate.finding.needs:
            type_check(candidate.finding.values()[name], evaluator.table)
        finding = candidate.finding.filled(evaluator, candidate.wanted)
    except FormError:  # such as a figure that is too long to be read back
        return
    if finding:
        yield Draft(finding.build(), finding.topics())
