"""Finds where a change lies: in a few groups, in the mix of groups, or in all of them."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from tablelogic.claims.breakdown import Breadth, Breakdown, Contribution, Split
from tablelogic.claims.change import Sides
from tablelogic.comparison.changes import MetricChange, Pair
from tablelogic.glossary.meanings import Meaning, Role
from tablelogic.search.series import is_on_a_scale
from tablelogic.search.significance import Moments

GROUP, MIX, BROAD = "contribution", "mix", "broad"
_SHARES = "share_start share_end"
_MAX_NAMED = 3
_MAX_LISTED = 4
_MOST = 0.5
_ENOUGH = 0.75  # of a change, after which no further group is named
_SMALLEST_PART = 0.15
_NOTABLE_SHIFT = 0.1  # in a group's share of the rows
_AS_FAST = 0.5  # the rest moves at most this fast, for its size, beside a group that is singled out


class Cause(NamedTuple):
    kind: str
    finding: Breakdown
    wanted: Sequence[str]
    strength: float
    """Causes of one kind are ranked by it."""


def causes_of(change: MetricChange, sides: Sides, level: float, has_moved: bool) -> list[Cause]:
    """Return the ways to explain the change, the best first. A group must be significant at the `level`."""
    found = [_Groups(change, sides, by, level, has_moved) for by in change.groups]
    kinds = [[cause for groups in found for cause in groups.singled_out()]]
    if has_moved:
        kinds.insert(0, [cause for groups in found for cause in groups.mixes()])
        kinds.append([cause for groups in found for cause in groups.breadth()])
    return [cause for causes in kinds for cause in sorted(causes, key=lambda cause: -cause.strength)]


def is_reversed_within_groups(change: MetricChange) -> bool:
    """Return whether an average moved one way while, at a constant mix of some category, it moved the other."""
    step = change.step(change.whole.pair)
    if change.metric.adds_up or step is None:
        return False
    parts = (mix_and_rate([group.pair for group in groups.values()]) for groups in change.groups.values())
    return any(rate * step.size < 0 for _, rate in parts)


def mix_and_rate(groups: Sequence[Pair]) -> tuple[float, float]:
    """Split the change in the groups' joint average into two parts that add up to it.

    The first comes from their shares of the rows, the second from their own averages. A group that one side lacks
    belongs to the first.
    """
    sizes = [sum(pair[side].filled for pair in groups) or 1 for side in (0, 1)]
    mix = rate = 0.0
    for before, after in (pair for pair in groups if pair[0].filled or pair[1].filled):
        start, end = (before if before.filled else after).mean, (after if after.filled else before).mean
        was, now = before.filled / sizes[0], after.filled / sizes[1]
        mix, rate = mix + (now - was) * (start + end) / 2, rate + (end - start) * (was + now) / 2
    return mix, rate


class _Groups:
    """One change, as the groups of one category show it."""

    def __init__(self, change: MetricChange, sides: Sides, by: Meaning, level: float, has_moved: bool) -> None:
        self._change, self._sides, self._by, self._level, self._has_moved = change, sides, by, level, has_moved
        groups = change.groups[by]
        self._pairs = {cell: one.pair for cell, one in groups.items() if one.pair[0].filled or one.pair[1].filled}
        self._total = change.ends[1] - change.ends[0]
        self._direction = 1 if self._total > 0 else -1

    def singled_out(self) -> Iterator[Cause]:
        """Yield the few groups that moved unusually, and much more than the rest."""
        change = self._change
        if len(self._pairs) < 2:
            return
        # Each takes a pass over every group's history, and is seldom needed.
        own_noise = cache(lambda: change.noise_of(self._by, lambda group, _: change.step(group)))
        noise = cache(lambda: change.noise_of(self._by, change.excess))
        surprises = {}
        for cell, pair in self._pairs.items():
            own, excess = change.step(pair), change.excess(pair, self._rest([cell]))
            if own and excess and own.size * excess.size > 0 and not (self._has_moved and own.size * self._total < 0):
                # The whole's change is evidence already. Without one, the group's own must be unusual too.
                has_moved = self._has_moved or own_noise().p_value(own) <= self._level
                is_unusual = has_moved and noise().p_value(excess) <= self._level
                if is_unusual or (self._has_moved and self._is_absent(pair) and self._part([cell]) > _MOST):
                    surprises[cell] = abs(own.size) / math.sqrt(own.variance or 1)
        if not surprises:
            return
        ranked = sorted(surprises, key=lambda cell: -abs(self._moved([cell])))
        direction = 1 if self._moved(ranked[:1]) > 0 else -1
        cells = ranked[:1]
        for cell in ranked[1:_MAX_NAMED] if self._has_moved else ():
            if (
                self._part(cells) < _ENOUGH
                and self._part([cell]) > _SMALLEST_PART
                and len(cells) + 1 < len(self._pairs)
            ):
                cells.append(cell)
        if self._has_moved and (self._part(cells) < 2 * _SMALLEST_PART or self._is_matched_by_the_rest(cells)):
            return
        subject = (change.metric, self._sides, self._by.header, tuple(cells), direction)
        strength = surprises[cells[0]] * min(1.0, self._part(cells) if self._has_moved else 1) / len(cells)
        if change.metric.adds_up:
            names = Contribution.names_for([self._is_absent(self._pairs[cell]) for cell in cells])
            yield Cause(GROUP, Contribution(*subject), [" ".join(names), "several"], strength)
        else:
            before, after = (a.filled / b.filled for a, b in zip(self._joint(cells), change.whole.pair, strict=True))
            shares = [_SHARES] if abs(after - before) >= _NOTABLE_SHIFT else []
            yield Cause(GROUP, Split(*subject), ["group_moved group_start group_end", "several", *shares], strength)

    def mixes(self) -> Iterator[Cause]:
        """Yield the groups whose share of the rows made most of the change in an average."""
        if self._change.metric.adds_up or mix_and_rate(list(self._pairs.values()))[0] / self._total <= _MOST:
            return
        before, after = self._change.whole.pair
        growths = {cell: b.filled / after.filled - a.filled / before.filled for cell, (a, b) in self._pairs.items()}
        parts = {cell: self._mix([cell]) for cell in self._pairs}
        for way in (1, -1):
            ranked = sorted((cell for cell in parts if way * growths[cell] > 0), key=lambda cell: -parts[cell])
            for count in range(1, min(len(ranked), _MAX_NAMED, len(self._pairs) - 1) + 1):
                cells = ranked[:count]
                if (part := self._mix(cells)) > _MOST:
                    finding = Split(self._change.metric, self._sides, self._by.header, tuple(cells), self._direction)
                    wanted = [
                        f"whole_moved beyond_rest {_SHARES}",
                        "group_start",
                        "group_end",
                        "beyond_group",
                        "several",
                    ]
                    shift = abs(sum(growths[cell] for cell in cells)) / count
                    yield Cause(MIX, finding, wanted, min(part, 1.0) - 0.15 * count + shift + 0.02 * way)

    def breadth(self) -> Iterator[Cause]:
        """Yield the largest groups and the rest, if each moved as the whole did and none made most of the change."""
        ranked = sorted(self._pairs, key=lambda cell: -self._size(self._pairs[cell][0]))
        cells = ranked if len(ranked) <= _MAX_LISTED else ranked[: _MAX_LISTED - 1]
        pairs = [self._pairs[cell] for cell in cells] + ([self._rest(cells)] if cells != ranked else [])
        speeds = list(map(self._speed, pairs))
        if len(pairs) < 2 or min(speeds) <= 0 or any(map(self._is_absent, pairs)):
            return
        finding = Breadth(self._change.metric, self._sides, self._by.header, tuple(cells), self._direction)
        meaning = self._change.meaning
        is_relative = all(side.total > 0 for pair in pairs for side in pair) and not self._change.metric.cell
        is_relative = is_relative and not (meaning and is_on_a_scale(meaning))
        endings = ("moved", "change") if is_relative else ("moved", "start", "end")
        names = list(finding.parts_named())[: len(pairs)]
        wanted = [" ".join(f"{name}_{ending}" for name in names for ending in endings)]
        # That it holds in each of several named groups tells more than that it holds on both sides of a flag.
        strength = min(speeds) / max(speeds) + len(pairs) - 2 * (self._by.role is Role.FLAG)
        yield Cause(BROAD, finding, wanted + (["several"] if "rest" in names else []), strength)

    def _joint(self, cells: Sequence[str]) -> Pair:
        before, after = zip(*(self._pairs[cell] for cell in cells), strict=True)
        return Moments.pooled(before), Moments.pooled(after)

    def _rest(self, cells: Sequence[str]) -> Pair:
        before, after = map(Moments.less, self._change.whole.pair, self._joint(cells))
        return before, after

    def _moved(self, cells: Sequence[str]) -> float:
        """Return what these groups' own movement adds to the whole's change."""
        pair = self._joint(cells)
        if (step := self._change.step(pair)) is None:
            return 0
        weight = sum(part.filled / side.filled for part, side in zip(pair, self._change.whole.pair, strict=True)) / 2
        return step.size if self._change.metric.adds_up else step.size * weight

    def _part(self, cells: Sequence[str]) -> float:
        return self._moved(cells) / self._total if self._total else 0

    def _mix(self, cells: Sequence[str]) -> float:
        return mix_and_rate([self._joint(cells), self._rest(cells)])[0] / self._total

    def _size(self, rows: Moments) -> float:
        return abs(rows.total) if self._change.metric.adds_up else rows.filled

    def _speed(self, pair: Pair) -> float:
        """Return how fast these rows moved in the whole's direction: a total for its size, an average as it is."""
        if (step := self._change.step(pair)) is None:
            return 0
        size = (abs(pair[0].total) + abs(pair[1].total)) if self._change.metric.adds_up else 1
        return self._direction * step.size / (size or 1)

    def _is_matched_by_the_rest(self, cells: Sequence[str]) -> bool:
        return self._speed(self._rest(cells)) > _AS_FAST * self._speed(self._joint(cells))

    @staticmethod
    def _is_absent(pair: Pair) -> bool:
        return not (pair[0].filled and pair[1].filled)
