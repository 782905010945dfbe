"""A metric's change, overall and in each group, and the statistics that tell how unusual it is."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from tablelogic.claims.metric import Metric
from tablelogic.glossary.meanings import Meaning
from tablelogic.language.operators import Family
from tablelogic.search import significance
from tablelogic.search.significance import Moments

Pair = tuple[Moments, Moments]
"""The same rows' values on the earlier and the later side."""

_SHORTEST_HISTORY = 3
_STEPS_OF_A_TREND = 6
_FEWEST_MEMBERS = 5
_USUAL_MEMBERS, _THEIR_VARIANCE = 0.8, 0.44  # the middle 80% of a normal variable have 44% of its variance
_MAX_FREEDOM = 40
_SHOCK = 12  # times the median squared step


class Step(NamedTuple):
    """A change, and the variance that it would have if rows were drawn at random."""

    size: float
    variance: float


class Noise(NamedTuple):
    """How much changes usually vary, as a multiple of their `Step.variance`, and the degrees of freedom of that."""

    dispersion: float
    freedom: float

    def p_value(self, step: Step) -> float:
        return significance.t_test(step.size, self.dispersion * step.variance, self.freedom)

    def margin(self, step: Step, level: float) -> float:
        """Return the largest change that would not be significant at this level."""
        return significance.t_quantile(level, self.freedom) * math.sqrt(self.dispersion * step.variance)


class PeriodMoments(NamedTuple):
    """Some rows' values in each of the periods."""

    pair: Pair
    history: Sequence[Moments]

    def less(self, part: "PeriodMoments") -> "PeriodMoments":
        history = list(map(Moments.less, self.history, part.history))
        return PeriodMoments((self.pair[0].less(part.pair[0]), self.pair[1].less(part.pair[1])), history)


@dataclass(frozen=True)
class MetricChange:
    """One metric on both sides: of all the rows, and of the groups of each category."""

    metric: Metric
    meaning: Meaning | None
    whole: PeriodMoments
    groups: dict[Meaning, dict[str, PeriodMoments]]
    is_sample: bool
    """Whether the rows are events, which come by chance, and not the same members each time."""
    is_exact: bool
    """Whether both sides list the same things, so that no difference is chance."""

    def value(self, rows: Moments) -> float:
        return rows.total if self.metric.adds_up else rows.mean

    @property
    def ends(self) -> tuple[float, float]:
        """The whole's figure on each side."""
        return self.value(self.whole.pair[0]), self.value(self.whole.pair[1])

    @property
    def continues_a_trend(self) -> bool:
        """Whether it has moved the same way period after period, which its usual variation would hide."""
        steps = [self.step(pair) for pair in (*pairwise(self.whole.history), self.whole.pair)][-_STEPS_OF_A_TREND:]
        sizes = [step.size for step in steps if step]
        return len(sizes) == _STEPS_OF_A_TREND and (min(sizes) > 0 or max(sizes) < 0)

    def step(self, pair: Pair) -> Step | None:
        """Return the change from one side to the other. None for an average that one side lacks."""
        before, after = pair
        if self.metric.adds_up:
            # A member's variance is that of its smaller side, or a large change would hide itself.
            squares = [side.squares for side in pair if side.squares] or [0]
            return Step(after.total - before.total, sum(squares) if self.is_sample else len(squares) * min(squares))
        if not before.filled or not after.filled:
            return None
        if not self.is_sample and self.metric.family is Family.AVG:  # a member varies in proportion to its size
            return Step(after.mean - before.mean, sum(side.squares / side.filled**2 for side in pair))
        # A few rows may be alike by chance, so their variance is drawn towards that of all rows.
        both = before.plus(after)
        variance = (both.scatter + 2 * self._row_variance) / (both.filled + 1)
        return Step(after.mean - before.mean, variance * (1 / before.filled + 1 / after.filled))

    def excess(self, group: Pair, rest: Pair) -> Step | None:
        """Return how much further a group moved than it would have in step with the rest."""
        own, other = self.step(group), self.step(rest)
        if own is None or other is None:
            return None
        if not self.metric.adds_up:
            scale = group[0].mean / rest[0].mean if min(group[0].mean, rest[0].mean) > 0 else 1.0
            # A rise by the same amount is as broad as one by the same factor.
            steps = (Step(own.size - by * other.size, own.variance + by**2 * other.variance) for by in (1, scale))
            return min(steps, key=lambda step: abs(step.size))
        if min(group[0].total, group[1].total, rest[0].total, rest[1].total) < 0 or not rest[0].total:
            return own
        growth, weight = rest[1].total / rest[0].total, group[0].total / rest[0].total
        variance = sum(by**2 * (b.squares + growth**2 * a.squares) for by, (a, b) in ((1, group), (weight, rest)))
        return Step(group[1].total - growth * group[0].total, variance)

    @cached_property
    def _row_variance(self) -> float:
        return Moments.pooled(self.whole.pair).variance

    @cached_property
    def noise(self) -> Noise:
        """The usual variation of the whole."""
        return self._fitted(list(map(self.step, pairwise(self.whole.history))))

    def noise_of(self, by: Meaning, measured: Callable[[Pair, Pair], Step | None]) -> Noise:
        """Return the usual variation of what is `measured` from a group and the rest."""
        steps = [
            measured(*pairs)
            for group in self.groups[by].values()
            for pairs in zip(pairwise(group.history), pairwise(self.whole.less(group).history), strict=True)
        ]
        return self._fitted(steps)

    def _fitted(self, steps: Sequence[Step | None]) -> Noise:
        ratios = [step.size**2 / step.variance for step in steps if step and step.variance]
        if len(self.whole.history) <= _SHORTEST_HISTORY or len(ratios) < _SHORTEST_HISTORY:
            return self._noise_without_history
        # One earlier shock must not make every later one look usual.
        limit = _SHOCK * max(median(ratios), 1 if self.is_sample else 0) or math.inf
        ratios = [min(ratio, limit) for ratio in ratios]
        if not self.is_sample:
            return Noise(sum(ratios) / len(ratios), min(len(ratios), _MAX_FREEDOM))
        return Noise((sum(ratios) + 2) / (len(ratios) + 2), min(len(ratios) + 8, _MAX_FREEDOM))

    @cached_property
    def _noise_without_history(self) -> Noise:
        """Estimate it from how rows vary within their groups or, with one row for each, from how members differ."""
        groupings = [[one.pair for one in groups.values()] for groups in self.groups.values()] or [[self.whole.pair]]
        finest = max(groupings, key=len)
        are_counts_set = all(before.filled == after.filled for before, after in finest) and len(finest) > 2
        if self.is_exact:
            return Noise(0, 1)
        if self.is_sample and not (are_counts_set and self.metric.family is Family.SUM):
            return Noise(1, max(1, Moments.pooled(self.whole.pair).filled - 2))
        if any(side.filled > 1 for pair in finest for side in pair):
            sides = [[side for pair in pairs for side in pair] for pairs in groupings]
            scatter = min(sum(side.variance * side.filled for side in listed) for listed in sides)
            return Noise(scatter / (Moments.pooled(self.whole.pair).squares or 1), _MAX_FREEDOM)
        steps = [step for pair in finest if all(side.filled for side in pair) and (step := self.step(pair))]
        if len(moves := [step.size / math.sqrt(step.variance) for step in steps if step.variance]) < _FEWEST_MEMBERS:
            return Noise(0, 1)
        # The members that moved most may be the story, so they are left out, and the others' variance is scaled up.
        middle = median(moves)
        usual = sorted((move - middle) ** 2 for move in moves)[: int(_USUAL_MEMBERS * len(moves))]
        return Noise(sum(usual) / (len(usual) - 1) / _THEIR_VARIANCE, len(moves))
