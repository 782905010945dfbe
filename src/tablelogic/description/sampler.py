"""Chooses the true forms most worth saying, varied in kind and column."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from random import Random
from typing import Any

from tablelogic.claims import aggregate, comparison, count, extreme, lookup, quantified, unique
from tablelogic.claims.conditions import filters
from tablelogic.claims.tools.drafter import Draft, Drafter
from tablelogic.errors import FormError, tell
from tablelogic.execution import execute
from tablelogic.glossary.headers import Sense
from tablelogic.glossary.profile import Profile
from tablelogic.language.forms import WHOLE_TABLE, Form, Node, texts_of
from tablelogic.language.operators import Kind
from tablelogic.tables.table import Table

# How much each kind tells a reader, before the column and what was already said are weighed.
KINDS: dict[str, tuple[float, Callable[[Drafter, Profile, Node], Iterator[Draft]]]] = {
    "superlative": (1.0, extreme.drafts),
    "aggregation": (0.85, aggregate.drafts),
    "majority": (0.8, quantified.drafts),
    "count": (0.75, count.drafts),
    "unique": (0.75, unique.drafts),
    "comparative": (0.65, comparison.drafts),
    "ordinal": (0.6, partial(extreme.drafts, ranks=(2, 3))),
}
_SENSE_COSTS = {Sense.DATE: 0.15, Sense.RANK: 0.2, Sense.SEQUENCE: 0.9, Sense.IDENTIFIER: 0.9}
_FILTER_COST = 0.3
_LAST_RESORT_COST = 10
_REPEAT_COSTS = {"kind": 0.5, "column": 0.3, "scope": 0.3, "unfiltered": 0.05, "plan": 0.5}
_MAX_COLUMNS = 60
_MAX_SCOPES = 8
_MAX_NAME_CHARACTERS = 200


@dataclass(frozen=True)
class _Plan:
    """One kind of statement about one column, over some rows."""

    kind: str
    worth: float
    drafts: Iterator[Draft]
    repeats: tuple[tuple[str, Any], ...]

    def cost(self, said: Counter[tuple[str, Any]]) -> float:
        return sum(_REPEAT_COSTS[repeat[0]] * said[repeat] for repeat in self.repeats) - self.worth


def sample_forms(table: Table, seed: int = 0) -> Iterator[tuple[str, Form]]:
    """Kinds and forms that hold under strict semantics, best first, until the table has no more.

    Plans are cheap and only the chosen ones touch the rows, so time grows with the table, not with its pairs of
    columns. Choices depend on values and column names, never on how cells are spelt.
    """
    plans = _plans(table, seed)
    said: Counter[tuple[str, Any]] = Counter()
    told: set[Any] = set()
    queue = [(plan.cost(said), index) for index, plan in enumerate(plans)]
    heapq.heapify(queue)
    while queue:
        cost, index = heapq.heappop(queue)
        plan = plans[index]
        if plan.cost(said) <= cost:  # costs only rise, so an entry that is up to date is the best
            draft = next(
                (draft for draft in plan.drafts if told.isdisjoint(draft.topics) and _holds(draft.root, table)), None
            )
            if draft is None:
                continue
            told.update(draft.topics)
            said.update(plan.repeats)
            yield plan.kind, Form(draft.root)
        heapq.heappush(queue, (plan.cost(said), index))
    if len(table.rows) > 1:
        yield "count", Form(count.Count(WHOLE_TABLE, len(table.rows)).build())


def _holds(root: Node, table: Table) -> bool:
    try:
        return execute(Form(root), table) is True
    except FormError:  # a computed value can be too long to be read back
        return False


def _plans(table: Table, seed: int) -> list[_Plan]:
    indices = [index for index, name in enumerate(table.header) if len(name) <= _MAX_NAME_CHARACTERS]
    if len(indices) > _MAX_COLUMNS:
        tell(f"Statements are drawn from {_MAX_COLUMNS} of the {len(indices)} columns. Another seed draws from others.")
        indices = indices[:12] + sorted(Random(seed).sample(indices[12:], _MAX_COLUMNS - 12))
    profiles = [Profile(table.column(index)) for index in indices]
    for profile in profiles:
        if profile.column.why_text:
            tell(
                f"Column {profile.name!r} is read as text, so it is not ranked or added up: {profile.column.why_text}."
            )
    profiles = [profile for profile in profiles if profile.counts]
    drafter = Drafter(table, profiles, seed)
    plans = [
        _Plan(kind, -cost - bool(profile.column.why_text), drafts(drafter, profile), (("column", profile.name),))
        for kind, cost, drafts in (
            ("unique", _LAST_RESORT_COST, unique.plain_drafts),
            ("lookup", 2 * _LAST_RESORT_COST, lookup.drafts),
        )
        for profile in profiles
    ]
    # Two spellings of one date or amount would count as different texts.
    profiles = [profile for profile in profiles if not profile.column.why_text]
    by_use = sorted(
        profiles,
        key=lambda p: (_SENSE_COSTS.get(p.words.sense, 0) + 0.1 * p.ranks_rows, drafter.dice("scope", p).random()),
    )
    groups = (
        rows for profile in by_use for rows in islice(filters(drafter, profile), 2) if len(drafter.rows(rows)) > 2
    )
    for position, scope in enumerate([WHOLE_TABLE, *islice(groups, _MAX_SCOPES)]):
        filtered = scope != WHOLE_TABLE
        for profile in profiles:
            if profile.name not in texts_of(scope, Kind.COLUMN):
                for kind, (worth, draft) in KINDS.items():
                    cost = (
                        _SENSE_COSTS.get(profile.words.sense, 0)
                        + filtered * (_FILTER_COST + 0.02 * position)
                        + 0.1 * drafter.dice(kind, profile, scope).random()
                    )
                    where = ("scope", scope) if filtered else ("unfiltered", None)
                    repeats = (("kind", kind), ("column", profile.name), where, ("plan", (kind, profile.name)))
                    plans.append(_Plan(kind, worth - cost, draft(drafter, profile, scope), repeats))
    return plans
