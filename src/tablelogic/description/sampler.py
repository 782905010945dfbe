"""Plans for details: Logic2Text's kinds of statement, which are made only when they are asked for."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import islice
from random import Random

from tablelogic.claims import aggregate, comparison, count, extreme, lookup, quantified, unique
from tablelogic.claims.conditions import filters
from tablelogic.description.plans import Plan, Trait
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.language.forms import Node, texts_of
from tablelogic.language.operators import Kind
from tablelogic.search.drafter import Draft, Drafter
from tablelogic.search.pooling import Pool
from tablelogic.search.profile import Profile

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
    """Return whether it is a running total or the like, which says no more than the order of the rows."""
    return meaning.role is Role.MEASURE and meaning.aggregate is Aggregate.NONE and not meaning.lower_is_better


def sample_plans(evaluator: StrictEvaluator, pool: Pool, seed: int, about: Collection[str]) -> list[Plan]:
    """Return plans for details of these rows. They depend on values and names, never on how cells are spelt."""
    table, glossary = evaluator.table, evaluator.table.glossary
    usable = (pool.measures.get(one.header) if one.role is Role.MEASURE else one for one in glossary.columns)
    meanings = [
        one
        for one in usable
        if one and one.role is not Role.IGNORE and not one.is_unread and len(one.header) <= _MAX_NAME_CHARACTERS
        if one.header not in pool.fixed and (pool.counts_rows or one.role in (Role.MEASURE, Role.LABEL))
    ]
    if len(meanings) > _MAX_COLUMNS:
        drawn = {*meanings[:12], *Random(seed).sample(meanings[12:], _MAX_COLUMNS - 12), glossary.label}
        meanings = [one for one in meanings if one in drawn or one.header in about]
    profiles = [profile for one in meanings if (profile := Profile(table, one.header, one)).stats.filled]
    for profile in profiles:
        profile.is_amount &= profile.name not in pool.rates
    drafter = Drafter(evaluator, pool.rows, profiles, seed)
    plans = [
        Plan(kind, -cost, drafts(drafter, profile), (("column", profile.name),), frozenset([profile.name]))
        for kind, cost, drafts in (
            ("unique", _LAST_RESORT_COST, unique.plain_drafts),
            (LOOKUP, 2 * _LAST_RESORT_COST, lookup.drafts),
        )
        for profile in profiles
        if profile.meaning.role is not Role.IDENTIFIER
    ]
    if pool.counts_rows and (size := len(drafter.rows(drafter.whole))) > 1:
        claim = count.Count(drafter.whole, size).build()
        plans.append(Plan("count", -3 * _LAST_RESORT_COST, iter([Draft(claim)]), (), frozenset()))
    profiles = [one for one in profiles if one.meaning.role in _ROLE_COSTS and not _is_an_order(one.meaning)]
    suits = glossary.label is not None and len(table.rows) <= _SMALL_TABLE
    by_use = sorted(
        profiles,
        key=lambda one: (_ROLE_COSTS[one.meaning.role] + 0.1 * one.ranks_rows, drafter.rng_for("scope", one).random()),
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
                worth -= base + 0.1 * drafter.rng_for(kind, profile, scope).random()
                traits: list[Trait] = [("kind", kind), ("column", profile.name), ("plan", (kind, profile.name))]
                traits += [("scope", scope)] if position else []
                columns = frozenset({profile.name, *scoped})
                plans.append(Plan(kind, worth, drafts(drafter, profile, scope), tuple(traits), columns))
    return plans
