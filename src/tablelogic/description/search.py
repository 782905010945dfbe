"""Gathers every kind's leads, keeps those that chance does not explain, and weighs them."""

from collections.abc import Iterator
from contextlib import closing

from tablelogic.claims import aggregate, correlation, grouping, overview, proportion, ranking, spread, trend
from tablelogic.claims.finding import Candidate
from tablelogic.description.plans import Plan
from tablelogic.errors import FormError
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Meaning, Role
from tablelogic.language.forms import texts_of
from tablelogic.language.operators import Kind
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
_LEVEL = 0.004
_TOO_SMALL_TO_TEST = 12
_HOMES = (overview, trend, spread, ranking, grouping, proportion, correlation, aggregate)


def finding_plans(evaluator: StrictEvaluator, about: Meaning | None) -> list[Plan]:
    with closing(TableAggregates(evaluator, about)) as aggregates:
        candidates = (
            [candidate for home in _HOMES for candidate in home.candidates(aggregates)] if aggregates.size > 1 else []
        )
        notable = [candidate for candidate in candidates if candidate.worth > 0 and _is_notable(candidate, aggregates)]
        interest = {one: aggregates.interest(one) for one in {one for candidate in notable for one in candidate.about}}
    return [
        _plan(candidate, candidate.worth + sum(interest[one] for one in candidate.about), evaluator)
        for candidate in notable
    ]


def _is_notable(candidate: Candidate, aggregates: TableAggregates) -> bool:
    # Such a table is a summary already, and its reader wants its course and its leader. Named rows have their own.
    is_wanted = candidate.kind == "trend" or (candidate.kind == "leader" and aggregates.glossary.label is None)
    if aggregates.size <= _TOO_SMALL_TO_TEST and is_wanted:
        return True
    return candidate.chance is None or candidate.chance.probability * aggregates.tried[candidate.chance.null] <= _LEVEL


def _plan(candidate: Candidate, worth: float, evaluator: StrictEvaluator) -> Plan:
    headers = [one.header for one in candidate.about]
    repeats: list[tuple[str, object]] = [("kind", candidate.kind), ("plan", (candidate.kind, *headers[:1]))]
    for one in candidate.about:
        if one.role is not Role.LABEL:
            repeats.append(("by" if one.role is Role.CATEGORY else "column", one.header))
    columns = frozenset(name for value in candidate.finding.values().values() for name in texts_of(value, Kind.COLUMN))
    return Plan(candidate.kind, worth, _drafts(candidate, evaluator), tuple(repeats), columns)


def _drafts(candidate: Candidate, evaluator: StrictEvaluator) -> Iterator[Draft]:
    """Only a lead that is chosen has its figures worked out, exactly and on every row."""
    try:
        for name in candidate.finding.needs:
            type_check(candidate.finding.values()[name], evaluator.table)
        finding = candidate.finding.filled(evaluator, candidate.wanted)
    except FormError:  # such as a figure that is too long to be read back
        return
    if finding:
        yield Draft(finding.build(), finding.topics())
