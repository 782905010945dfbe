"""Chooses what to say of the changes: each metric that moved, then where it moved, and last those that held steady."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import ROUND_UP, Context, Decimal
from typing import NamedTuple

from tablelogic.claims.change import MAX_NAMED_MEMBERS, PeriodChange, Sides, Turnover
from tablelogic.claims.finding import Finding
from tablelogic.claims.trend import extent_of
from tablelogic.comparison.causes import BROAD, GROUP, MIX, causes_of, is_reversed_within_groups
from tablelogic.comparison.changes import MetricChange, PeriodMoments
from tablelogic.comparison.measuring import changes_in
from tablelogic.comparison.periods import Periods
from tablelogic.comparison.rounding import clearly_rounded
from tablelogic.description.plans import holds
from tablelogic.errors import FormError
from tablelogic.glossary.meanings import Meaning, Role
from tablelogic.language.forms import Form, call
from tablelogic.language.operators import Family
from tablelogic.search.aggregates import TableAggregates
from tablelogic.search.series import is_on_a_scale

CHANGE, STEADY, TURNOVER = "change", "steady", "turnover"
KINDS = (CHANGE, GROUP, MIX, BROAD, TURNOVER, STEADY)

# The chance that noise moves any metric, and that it singles out any group of a steady one.
_LEVEL, _LEVEL_WITHOUT_A_CHANGE = 0.015, 0.01
_LEVEL_OF_A_CAUSE = 0.1  # for all groups together, once the whole has moved
_MAX_STEADY = 3
_LEVEL_OF_USUAL = 0.05  # of periods, in which a metric moves further than its usual variation
_FREEDOM_OF_USUAL = 3  # with less, the usual variation is unknown
_UNEVEN = 0.15  # lengths that differ by this much are told even if the total held steady


class Told(NamedTuple):
    kind: str
    form: Form


class Story(NamedTuple):
    """What is said of one metric or category."""

    statements: Sequence[Told]
    worth: float


def stories_of(aggregates: TableAggregates, periods: Periods, about: Collection[str], in_full: bool) -> list[Story]:
    """Return the stories of one pool of rows. Unless they are wanted `in_full`, few steady metrics are among them."""
    if not (changes := changes_in(aggregates, periods)):
        return []
    rows, teller = changes[0], _Teller(aggregates, periods)
    if not aggregates.pool.counts_rows or not rows.is_sample:
        changes = changes[1:]
    summed = {one.meaning for one in changes if one.metric.family is Family.SUM and not teller.follows_length(one)}
    # Where the members are set, the average of what adds up tells nothing that its total does not.
    changes = [one for one in changes if rows.is_sample or one.metric.adds_up or one.meaning not in summed]
    # The levels count all metrics and groups, so that naming a column changes no verdict on it.
    levels = _Levels(_LEVEL / max(len(changes), 1), _LEVEL_WITHOUT_A_CHANGE / max(sum(map(_group_count, changes)), 1))
    named = [one for one in changes if one.meaning and one.meaning.header in about]
    stories = [
        teller.story(_focused(one, about, aggregates), levels, one.meaning in summed and not one.metric.adds_up, rows)
        for one in named or changes
    ]
    stories.sort(key=lambda story: -story.worth)
    steady = [story for story in stories if story.worth < 0]
    left_out = [] if in_full else steady[_MAX_STEADY:] + [story for story in steady if story.worth < -15]
    categories = [by for by in rows.groups if by.role is Role.CATEGORY and not aggregates.unfinished_cells(by)]
    categories = [by for by in categories if not about or by.header in about]
    stories += [teller.turnover(rows, by) for by in categories if aggregates.pool.counts_rows]
    return [story for story in stories if story.statements and story not in left_out]


class _Levels(NamedTuple):
    """The significance levels for one metric, and for one group of a metric that has not moved."""

    metric: float
    group: float


def _group_count(change: MetricChange) -> int:
    return sum(map(len, change.groups.values()))


def _focused(change: MetricChange, about: Collection[str], aggregates: TableAggregates) -> MetricChange:
    """Keep the categories that the user names, if any. Otherwise no flag or outcome breaks a total down."""
    categories = [by for by in change.groups if by.header in about] or [
        by
        for by in change.groups
        if not (change.metric.adds_up and (by.role is Role.FLAG or aggregates.is_outcome(by)))
    ]
    return replace(change, groups={by: change.groups[by] for by in categories})


def _growth(change: MetricChange) -> float:
    """Return the size of a change, relative to its figures."""
    start, end = change.ends
    return abs(end - start) / ((abs(start) + abs(end)) or 1)


class _Teller:
    def __init__(self, aggregates: TableAggregates, periods: Periods) -> None:
        self._aggregates, self._periods = aggregates, periods
        cells = (periods.before, periods.after)
        self._sides = Sides(*(call("filter_eq", aggregates.whole.rows, periods.column, cell) for cell in cells))

    def follows_length(self, change: MetricChange, share: float = 0.5) -> bool:
        """Return whether the sides' unequal lengths alone would move a total by this share of its change."""
        start, end = change.ends
        return change.metric.adds_up and abs(start * (self._periods.stretch - 1)) > share * abs(end - start)

    def story(self, change: MetricChange, levels: _Levels, is_secondary: bool, rows: MetricChange) -> Story:
        """Tell a metric's change and its cause. One that may be chance has a worth below zero."""
        step = change.step(change.whole.pair)
        if step is None or (change.metric.cell and change.ends == (0, 0)):
            return Story([], 0)
        p_value = change.noise.p_value(step) if step.size else 1
        is_trend, is_own = change.continues_a_trend, not self.follows_length(change)
        is_usual = p_value > _LEVEL_OF_USUAL and not is_trend
        is_sudden = is_own and p_value <= levels.metric
        has_moved = is_sudden or (is_own and is_trend)
        level = _LEVEL_OF_A_CAUSE / max(_group_count(change), 1) if is_sudden else levels.group
        # Of many metrics, one is often unusual by chance. Only a group that stands out bears such a change out.
        causes = causes_of(change, self._sides, level, is_own and not is_usual)
        causes = [one for one in causes if has_moved or one.kind == GROUP]
        cause = next(filter(None, (self._told(one.kind, one.finding, one.wanted) for one in causes)), None)
        if not is_usual and is_reversed_within_groups(change) and (cause is None or cause.kind != MIX):
            return Story([], 0)  # the mix made it, and no few groups can show that
        is_steady = not step.size or (is_usual and change.noise.freedom >= _FREEDOM_OF_USUAL)
        headline = self._steady(change, change.noise.margin(step, _LEVEL_OF_USUAL)) if is_steady else None
        worth = 1 + (self._aggregates.interest(change.meaning) if change.meaning else -0.15) - 0.25 * is_secondary
        if cause and cause.kind == MIX and _growth(rows) < _growth(change) / 2:
            worth += 0.4  # it explains the total's change too
        if cause or has_moved:  # a story with a place is worth more than one without
            worth += 0.5 * (cause is not None) + 0.3 * has_moved
        else:
            worth -= 10 * (1 + is_secondary) if is_usual else 5 + 15 * is_secondary
        return Story([one for one in (headline or self._moved(change), cause) if one], worth)

    def turnover(self, rows: MetricChange, by: Meaning) -> Story:
        """Name the largest groups that are new or gone. A rare kind of event may be absent by chance, and is not."""
        groups, (before, after) = rows.groups[by], (side.filled for side in rows.whole.pair)
        earlier = max(before, sum(period.filled for period in rows.whole.history))
        chances = (before / (before + after), after / (earlier + after))  # that one row falls on that side
        has_one_row_each = all(side.filled <= 1 for group in groups.values() for side in group.pair)
        lists_members = has_one_row_each or self._aggregates.is_layout(by)

        def is_notable(group: PeriodMoments, side: int) -> bool:
            size = group.pair[side].filled
            if not size or group.pair[1 - side].filled:
                return False
            present = [period.filled > 0 for period in group.history]
            is_back = side == 1 and any(present)
            if rows.is_exact or (not rows.is_sample and lists_members):
                return not is_back and (side == 1 or present == sorted(present))  # and not one that comes and goes
            return not is_back and chances[side] ** size * len(groups) <= _LEVEL_WITHOUT_A_CHANGE

        named = []
        for way, side in (("new", 1), ("gone", 0)):
            cells = [cell for cell, group in groups.items() if is_notable(group, side)]
            cells.sort(key=lambda cell: -groups[cell].pair[side].filled)
            named += [(way, cell) for cell in cells[:MAX_NAMED_MEMBERS]]
        # A category with nothing in common is a period of its own.
        if not named or not any(all(side.filled for side in one.pair) for one in groups.values()):
            return Story([], 0)
        finding = Turnover(self._sides, by.header, tuple(cell for _, cell in named))
        told = self._told(TURNOVER, finding, [f"{way}{at} has_{way}{at}" for at, (way, _) in enumerate(named)])
        return Story([told] if told else [], 1.2 + self._aggregates.interest(by))

    def _moved(self, change: MetricChange) -> Told | None:
        is_rate = change.metric.family is Family.SHARE or bool(change.meaning and is_on_a_scale(change.meaning))
        return self._headline(CHANGE, change, extent_of(*change.ends, is_rate), self.follows_length(change, 1 / 3))

    def _steady(self, change: MetricChange, margin: float) -> Told | None:
        is_uneven = change.metric.adds_up and abs(self._periods.stretch - 1) > _UNEVEN
        if same := self._headline(STEADY, change, ["same"], is_uneven):
            return same
        is_share = change.metric.family is Family.SHARE
        amount = Context(2, ROUND_UP).create_decimal(repr(100 * margin if is_share else margin))
        if is_share:
            text = f"{amount:f}%"
        elif change.metric.family in (Family.SUM, Family.AVG):
            text = self._aggregates.table.column(change.metric.column).write(Decimal(f"{amount:f}"))
        else:
            text = f"{amount if change.metric.divisor else amount.to_integral(ROUND_UP):f}"
        return self._headline(STEADY, change, ["small_rise small_fall"], is_uneven, text)

    def _headline(
        self, kind: str, change: MetricChange, wanted: Sequence[str], has_lengths: bool, margin: str = "0"
    ) -> Told | None:
        finding, unit = PeriodChange(change.metric, self._sides, margin), self._periods.counted_in
        if has_lengths:
            finding, wanted = replace(finding, dates=self._periods.dates), [*wanted, f"{unit}_start {unit}_end"]
        return self._told(kind, finding, wanted)

    def _told(self, kind: str, finding: Finding, wanted: Sequence[str]) -> Told | None:
        """Work out a finding's figures exactly. Return it only if it holds."""
        evaluator = self._aggregates.evaluator
        try:
            filled = finding.filled(evaluator, wanted)
            filled = filled and clearly_rounded(filled, evaluator)
        except FormError:  # such as a figure that is too long to be read back
            return None
        return Told(kind, Form(filled.build())) if filled and holds(filled.build(), evaluator) else None
