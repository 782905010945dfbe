"""Plans for Logic2Text's kinds of statement, which suit a small table of named rows and are details of any other."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from random import Random

from tablelogic.claims import aggregate, comparison, count, extreme, lookup, quantified, unique
from tablelogic.claims.conditions import filters
from tablelogic.description.plans import Plan
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.language.forms import WHOLE_TABLE, Node, texts_of
from tablelogic.language.operators import Kind
from tablelogic.search.drafter import Draft, Drafter
from tablelogic.search.profile import Profile
from tablelogic.table import Table

Drafts = Callable[[Drafter, Profile, Node], Iterator[Draft]]

# How much each kind tells a reader, before the column and what was already said are weighed.
KINDS: dict[str, tuple[float, Drafts]] = {
    "superlative": (0.6, extreme.drafts),
    "aggregation": (0.5, aggregate.drafts),
    "majority": (0.5, quantified.drafts),
    "unique": (0.5, unique.drafts),
    "count": (0.45, count.drafts),
    "comparative": (0.4, comparison.drafts),
    "ordinal": (0.4, partial(extreme.drafts, ranks=(2, 3))),
}
LOOKUP = "lookup"
_ROLE_COSTS = {Role.MEASURE: 0.0, Role.CATEGORY: 0.0, Role.FLAG: 0.0, Role.TIME: 0.15}
_FILTER_COST = 0.2
_DETAIL_COST = 2
_LAST_RESORT_COST = 10
_SMALL_TABLE = 30
_MAX_COLUMNS = 60
_MAX_SCOPES = 8
_MAX_NAME_CHARACTERS = 200


def _is_an_order(meaning: Meaning) -> bool:
    """Ranks and running totals say no more than the order of the rows does."""
    return meaning.role is Role.MEASURE and meaning.aggregate is Aggregate.NONE and not meaning.lower_is_better


def least_in_a_summary(table: Table) -> float:
    """The worth below which a summary stops. Details are much of what a small table has to tell."""
    return 1 - _LAST_RESORT_COST if len(table.rows) <= _SMALL_TABLE else 0.05


def sample_plans(evaluator: StrictEvaluator, seed: int, about: Meaning | None) -> list[Plan]:
    """Choices depend on values and column names, never on how cells are spelt."""
    table, glossary = evaluator.table, evaluator.table.glossary
    meanings = [
        one
        for one in glossary.columns
        if one.role is not Role.IGNORE and not one.is_unread and len(one.header) <= _MAX_NAME_CHARACTERS
    ]
    if len(meanings) > _MAX_COLUMNS:
        drawn = {*meanings[:12], *Random(seed).sample(meanings[12:], _MAX_COLUMNS - 12), about, glossary.label}
        meanings = [one for one in meanings if one in drawn]
    profiles = [profile for one in meanings if (profile := Profile(table, one.header)).stats.filled]
    drafter = Drafter(evaluator, profiles, seed)
    plans = [
        Plan(kind, -cost, drafts(drafter, profile), (("column", profile.name),), frozenset([profile.name]))
        for kind, cost, drafts in (
            ("unique", _LAST_RESORT_COST, unique.plain_drafts),
            (LOOKUP, 2 * _LAST_RESORT_COST, lookup.drafts),
        )
        for profile in profiles
        if profile.meaning.role is not Role.IDENTIFIER
    ]
    size = count.Count(WHOLE_TABLE, len(table.rows)).build()
    plans += [Plan("count", -3 * _LAST_RESORT_COST, iter([Draft(size)]), (), frozenset())] * (len(table.rows) > 1)
    profiles = [one for one in profiles if one.meaning.role in _ROLE_COSTS and not _is_an_order(one.meaning)]
    suits = glossary.label is not None and len(table.rows) <= _SMALL_TABLE
    by_use = sorted(
        profiles,
        key=lambda one: (_ROLE_COSTS[one.meaning.role] + 0.1 * one.ranks_rows, drafter.dice("scope", one).random()),
    )
    groups = (rows for one in by_use for rows in islice(filters(drafter, one), 2) if len(drafter.rows(rows)) > 2)
    for position, scope in enumerate([drafter.whole, *islice(groups, _MAX_SCOPES)]):
        scoped = set(texts_of(scope, Kind.COLUMN)) if position else set()
        for profile in profiles:
            if profile.name in scoped or any(profile.is_related_to(glossary[name]) for name in scoped):
                continue
            base = _ROLE_COSTS[profile.meaning.role] + _DETAIL_COST * (not suits) + 0.3 * (not profile.meaning.is_clear)
            base += (_FILTER_COST + 0.02 * position) * bool(position)
            for kind, (worth, drafts) in KINDS.items():
                # Outside a small table, a threshold or a pair of rows is an arbitrary choice.
                worth -= _DETAIL_COST * (
                    not suits and profile.ranks_rows and kind not in ("aggregation", "superlative")
                )
                worth -= base + 0.1 * drafter.dice(kind, profile, scope).random()
                repeats = [
                    ("kind", kind),
                    ("column", profile.name),
                    ("plan", (kind, profile.name)),
                    *[("scope", scope)] * bool(position),
                ]
                plans.append(
                    Plan(
                        kind, worth, drafts(drafter, profile, scope), tuple(repeats), frozenset({profile.name, *scoped})
                    )
                )
    return plans
