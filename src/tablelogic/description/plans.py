"""Chooses the true forms most worth saying, varied in kind and column."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tablelogic.errors import FormError
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.language.forms import Form, Node
from tablelogic.language.parser import MAX_CHARACTERS
from tablelogic.language.type_check import type_check
from tablelogic.search.drafter import Draft

_REPEAT_COSTS = {"kind": 0.2, "column": 0.1, "by": 0.13, "scope": 0.2, "plan": 0.2}


@dataclass(frozen=True)
class Plan:
    """One kind of statement about some columns. It is cheap until it is chosen: only then are its drafts made."""

    kind: str
    worth: float
    drafts: Iterator[Draft]
    repeats: tuple[tuple[str, Any], ...]
    """What it has in common with others, each of which costs it some worth once it is said."""
    columns: frozenset[str]

    def cost(self, said: Counter[tuple[str, Any]]) -> float:
        return sum(_REPEAT_COSTS[repeat[0]] * said[repeat] for repeat in self.repeats) - self.worth


def best_forms(plans: Sequence[Plan], evaluator: StrictEvaluator, least: float) -> Iterator[tuple[str, Form]]:
    """Kinds and forms that hold under strict semantics, best first, while they have the `least` worth."""
    said: Counter[tuple[str, Any]] = Counter()
    told: set[Any] = set()
    queue = [(plan.cost(said), index) for index, plan in enumerate(plans)]
    heapq.heapify(queue)
    while queue and -queue[0][0] >= least:
        cost, index = heapq.heappop(queue)
        plan = plans[index]
        if plan.cost(said) <= cost:  # costs only rise, so an entry that is up to date is the best
            fresh = (draft for draft in plan.drafts if told.isdisjoint((draft.root, *draft.topics)))
            if (draft := next((draft for draft in fresh if _holds(draft.root, evaluator)), None)) is None:
                continue
            told.update((draft.root, *draft.topics))
            said.update(plan.repeats)
            yield plan.kind, Form(draft.root)
        heapq.heappush(queue, (plan.cost(said), index))


def _holds(root: Node, evaluator: StrictEvaluator) -> bool:
    try:
        type_check(root, evaluator.table)
        return len(str(Form(root))) <= MAX_CHARACTERS and evaluator.evaluate(root) is True
    except FormError:  # a computed value can be too long to be read back
        return False
