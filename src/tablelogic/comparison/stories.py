"""Chooses what to say of the changes: each metric that moved, then where it moved, and last those that held steady."""

from collections.abc import Collection, Sequence
from decimal import ROUND_UP, Context, Decimal
from typing import NamedTuple

from tablelogic.claims.change import MAX_NAMED_MEMBERS, PeriodChange, Sides, Turnover
from tablelogic.claims.finding import Finding
from tablelogic.claims.trend import extent_of
from tablelogic.comparison.causes import BROAD, GROUP, MIX, causes_of, is_reversed_within_groups
from tablelogic.comparison.changes import Change, Series
from tablelogic.comparison.measuring import changes_in
from tablelogic.comparison.periods import Periods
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
_ROWS_OF_A_MEMBER = 8  # a smaller group of events may be absent by chance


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
    rows, sides = changes[0], (periods.before, periods.after)
    teller = _Teller(
        aggregates, Sides(*(call("filter_eq", aggregates.whole.rows, periods.column, one) for one in sides))
    )
    if not aggregates.pool.counts_rows or not rows.is_sample:
        changes = changes[1:]
    summed = {one.meaning for one in changes if one.metric.family is Family.SUM}
    # Where the members are set, the average of what adds up tells nothing that its total does not.
    changes = [one for one in changes if rows.is_sample or one.metric.adds_up or one.meaning not in summed]
    changes = _focused(changes, about)
    stories = [teller.story(one, changes, one.meaning in summed and not one.metric.adds_up) for one in changes]
    stories.sort(key=lambda story: -story.worth)
    steady = [story for story in stories if story.worth < 0]
    left_out = [] if in_full else steady[_MAX_STEADY:] + [story for story in steady if story.worth < -15]
    categories = [by for by in rows.groups if by.role is Role.CATEGORY and (not about or by.header in about)]
    stories += [teller.turnover(rows, by) for by in categories if aggregates.pool.counts_rows]
    return [story for story in stories if story.statements and story not in left_out]


def _focused(changes: Sequence[Change], about: Collection[str]) -> list[Change]:
    """Keep the metrics that the user names, if any, and break them down by the categories that they name, if any."""
    named = [one for one in changes if one.meaning and one.meaning.header in about]
    for change in (kept := named or list(changes)):
        if any(by.header in about for by in change.groups):
            for by in [by for by in change.groups if by.header not in about]:
                del change.groups[by]
    return kept


def _growth(change: Change) -> float:
    """Return the size of a change, relative to its figures."""
    start, end = map(change.value, change.whole.pair)
    return abs(end - start) / ((abs(start) + abs(end)) or 1)


class _Teller:
    def __init__(self, aggregates: TableAggregates, sides: Sides) -> None:
        self._aggregates, self._sides = aggregates, sides

    def story(self, change: Change, changes: Sequence[Change], is_secondary: bool) -> Story:
        """Tell a metric's change and its cause. A steady one has a worth below zero."""
        step = change.step(change.whole.pair)
        if step is None:
            return Story([], 0)
        p_value, level = change.noise.p_value(step), _LEVEL / len(changes)
        has_moved = bool(step.size) and p_value <= level
        groups = sum(len(cells) for one in ([change] if has_moved else changes) for cells in one.groups.values())
        group_level = (_LEVEL_OF_A_CAUSE if has_moved else _LEVEL_WITHOUT_A_CHANGE) / max(groups, 1)
        causes = causes_of(change, self._sides, group_level, has_moved)
        cause = next(filter(None, (self._told(one.kind, one.finding, one.wanted) for one in causes)), None)
        if has_moved and is_reversed_within_groups(change) and (cause is None or cause.kind != MIX):
            return Story([], 0)  # the mix made it, and no few groups can show that
        headline = self._moved(change) if has_moved else self._steady(change, change.noise.margin(step, level))
        worth = 1 + (self._aggregates.interest(change.meaning) if change.meaning else -0.15) - 0.25 * is_secondary
        if cause and cause.kind == MIX and _growth(changes[0]) < _growth(change) / 2:
            worth += 0.4  # it explains the total's change too
        # A story with a place is worth more than one without, and more still if the whole moved.
        worth += 0.5 * (cause is not None) + 0.3 * has_moved if cause or has_moved else -10 - 10 * is_secondary
        return Story([one for one in (headline, cause) if one], worth)

    def turnover(self, rows: Change, by: Meaning) -> Story:
        """Name the largest groups that are new or gone."""
        groups = rows.groups[by]
        is_set = not rows.is_sample or rows.is_exact
        sizes = [min(side.filled for side in one.pair) for one in groups.values()]
        has_rare_groups = any(0 < size < _ROWS_OF_A_MEMBER / 2 for size in sizes)

        def is_notable(group: Series, side: int) -> bool:
            size = group.pair[side].filled
            is_beyond_chance = is_set or size >= _ROWS_OF_A_MEMBER + len(groups).bit_length() * has_rare_groups
            return size > 0 and not group.pair[1 - side].filled and (is_beyond_chance or not has_rare_groups)

        named = []
        for way, side in (("new", 1), ("gone", 0)):
            cells = [cell for cell, group in groups.items() if is_notable(group, side)]
            cells.sort(key=lambda cell: -groups[cell].pair[side].filled)
            named += [(way, cell) for cell in cells[:MAX_NAMED_MEMBERS]]
        if not named or not any(sizes):  # a category with nothing in common is a period of its own
            return Story([], 0)
        finding = Turnover(self._sides, by.header, tuple(cell for _, cell in named))
        told = self._told(TURNOVER, finding, [f"{way}{at} has_{way}{at}" for at, (way, _) in enumerate(named)])
        return Story([told] if told else [], 1.2 + self._aggregates.interest(by))

    def _moved(self, change: Change) -> Told | None:
        start, end = map(change.value, change.whole.pair)
        is_rate = change.metric.family is Family.SHARE or bool(change.meaning and is_on_a_scale(change.meaning))
        return self._told(CHANGE, PeriodChange(change.metric, self._sides), extent_of(start, end, is_rate))

    def _steady(self, change: Change, margin: float) -> Told | None:
        if same := self._told(STEADY, PeriodChange(change.metric, self._sides), ["same"]):
            return same
        is_share = change.metric.family is Family.SHARE
        amount = Context(2, ROUND_UP).create_decimal(repr(100 * margin if is_share else margin))
        if is_share:
            text = f"{amount:f}%"
        elif change.metric.family in (Family.SUM, Family.AVG):
            text = self._aggregates.table.column(change.metric.column).write(Decimal(f"{amount:f}"))
        else:
            text = f"{amount if change.metric.divisor else amount.to_integral(ROUND_UP):f}"
        return self._told(STEADY, PeriodChange(change.metric, self._sides, text), ["small_rise small_fall"])

    def _told(self, kind: str, finding: Finding, wanted: Sequence[str]) -> Told | None:
        """Work out a finding's figures exactly. Return it only if it holds."""
        evaluator = self._aggregates.evaluator
        try:
            filled = finding.filled(evaluator, wanted)
        except FormError:  # such as a figure that is too long to be read back
            return None
        return Told(kind, Form(filled.build())) if filled and holds(filled.build(), evaluator) else None
