"""Chooses the true forms that are most worth saying, varied in kind and column."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tablelogic.errors import FormError
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.language.forms import Form, Node
from tablelogic.language.parser import MAX_CHARACTERS
from tablelogic.language.type_check import type_check
from tablelogic.search.drafter import Draft

Trait = tuple[str, Any]
"""Something that statements can have in common, such as ("kind", "trend") or ("column", "Sales")."""

_REPEAT_COSTS = {"kind": 0.16, "column": 0.1, "by": 0.13, "scope": 0.2, "plan": 0.2, "summary": 0.4, "most common": 0.1}
_MAX_REPEATS = {"most common": 2}


@dataclass(frozen=True)
class Plan:
    """One kind of statement about some columns. Its drafts are made only if it is chosen."""

    kind: str
    worth: float
    drafts: Iterator[Draft]
    traits: tuple[Trait, ...]
    columns: frozenset[str]

    def worth_after(self, said: Counter[Trait]) -> float:
        """Return its worth, less a cost for each trait that it shares with a statement already made."""
        if any(said[trait] >= _MAX_REPEATS.get(trait[0], math.inf) for trait in self.traits):
            return -math.inf
        return self.worth - sum(_REPEAT_COSTS[trait[0]] * said[trait] for trait in self.traits)


class Choice(NamedTuple):
    kind: str
    form: Form
    worth: float


def best_forms(plans: Sequence[Plan], evaluator: StrictEvaluator) -> Iterator[Choice]:
    """Yield forms that hold under strict semantics, best first."""
    said: Counter[Trait] = Counter()
    told: set[Any] = set()
    queue = [(-plan.worth, index) for index, plan in enumerate(plans)]
    heapq.heapify(queue)
    while queue and queue[0][0] < math.inf:
        cost, index = heapq.heappop(queue)
        plan = plans[index]
        if (worth := plan.worth_after(said)) >= -cost:  # worth only falls, so an entry that is up to date is the best
            fresh = (draft for draft in plan.drafts if told.isdisjoint((draft.root, *draft.topics)))
            if (draft := next((draft for draft in fresh if holds(draft.root, evaluator)), None)) is None:
                continue
            told.update((draft.root, *draft.topics))
            said.update(plan.traits)
            yield Choice(plan.kind, Form(draft.root), worth)
        heapq.heappush(queue, (-plan.worth_after(said), index))


def holds(root: Node, evaluator: StrictEvaluator) -> bool:
    """Return whether a claim is well typed, true, and short enough to be parsed again."""
    try:
        type_check(root, evaluator.table)
        return len(str(Form(root))) <= MAX_CHARACTERS and evaluator.evaluate(root) is True
    except FormError:  # a computed value can be too long to be read back
        return False
