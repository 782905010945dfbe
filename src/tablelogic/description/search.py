"""Gathers every kind's leads, keeps those that chance does not explain, and weighs them."""

from collections.abc import Iterator
from contextlib import closing

from tablelogic.claims import aggregate, correlation, grouping, overview, proportion, ranking, spread, trend
from tablelogic.claims.finding import Lead
from tablelogic.claims.tools.drafter import Draft
from tablelogic.claims.tools.survey import Survey
from tablelogic.description.plans import Plan
from tablelogic.errors import FormError
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Meaning, Role
from tablelogic.language.forms import texts_of
from tablelogic.language.operators import Kind
from tablelogic.language.type_check import type_check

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
    with closing(Survey(evaluator, about)) as survey:
        leads = [lead for home in _HOMES for lead in home.leads(survey)] if survey.size > 1 else []
        notable = [lead for lead in leads if lead.worth > 0 and _is_notable(lead, survey)]
        interest = {one: survey.interest(one) for one in {one for lead in notable for one in lead.about}}
    return [_plan(lead, lead.worth + sum(interest[one] for one in lead.about), evaluator) for lead in notable]


def _is_notable(lead: Lead, survey: Survey) -> bool:
    # Such a table is a summary already, and its reader wants its course and its leader. Named rows have their own.
    is_wanted = lead.kind == "trend" or (lead.kind == "leader" and survey.glossary.label is None)
    if survey.size <= _TOO_SMALL_TO_TEST and is_wanted:
        return True
    return lead.chance is None or lead.chance.probability * survey.tried[lead.chance.null] <= _LEVEL


def _plan(lead: Lead, worth: float, evaluator: StrictEvaluator) -> Plan:
    headers = [one.header for one in lead.about]
    repeats: list[tuple[str, object]] = [("kind", lead.kind), ("plan", (lead.kind, *headers[:1]))]
    for one in lead.about:
        if one.role is not Role.LABEL:
            repeats.append(("by" if one.role is Role.CATEGORY else "column", one.header))
    columns = frozenset(name for value in lead.finding.values().values() for name in texts_of(value, Kind.COLUMN))
    return Plan(lead.kind, worth, _drafts(lead, evaluator), tuple(repeats), columns)


def _drafts(lead: Lead, evaluator: StrictEvaluator) -> Iterator[Draft]:
    """Only a lead that is chosen has its figures worked out, exactly and on every row."""
    try:
        for name in lead.finding.needs:
            type_check(lead.finding.values()[name], evaluator.table)
        finding = lead.finding.filled(evaluator, lead.wanted)
    except FormError:  # such as a figure that is too long to be read back
        return
    if finding:
        yield Draft(finding.build(), finding.topics())
