"""Groups and periods, and how they differ: "average mass was highest for Gentoo (5,076 g) and lowest for Adelie"."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from tablelogic.claims.finding import Candidate, Finding, caveats, empty_cells, values_in
from tablelogic.glossary.meanings import Meaning, Role
from tablelogic.language.forms import Node, build, call, extreme_row
from tablelogic.language.matching import text_key
from tablelogic.language.operators import Family, Period
from tablelogic.search import significance
from tablelogic.search.aggregates import GroupSummary, RowSubset, TableAggregates
from tablelogic.search.robustness import contrast, holds_within_groups
from tablelogic.wording.degrees import superlative
from tablelogic.wording.phrase_builder import PhraseBuilder

_UNEVEN = 3
_SMALLEST_GROUP = 4
_SEASONAL = 0.3  # of the variance
_SMALLEST_GAP = 0.2  # in standard deviations


@dataclass(frozen=True)
class Extremes(Finding):
    """The groups at both ends."""

    groups: Node
    needs = ("high", "high_name", "low", "low_name")

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        return (cls(top.rows) for top in values_in([head], Family.EXTREME) if top.rows.family is Family.GROUP)

    def values(self) -> dict[str, Node]:
        values: dict[str, Node] = {}
        for end, direction in (("high", 1), ("low", -1)):
            row = extreme_row(self.groups, self.groups.column, direction)
            values |= {end: row.changed(Family.EXTREME), f"{end}_name": call("hop", row, self.groups.by)}
        return values | ({} if "column" not in self.groups.fields else empty_cells(self.groups, self.groups.column))

    def say(self, builder: PhraseBuilder) -> str:
        groups, words = self.groups, builder.words(self.groups, self.groups.column)
        heading, high, low = builder.contrast(groups.by, self.cell("high_name"), self.cell("low_name"))
        most, least = (superlative(words, direction, of_noun=True) for direction in (1, -1))
        return (
            f"{builder.setting(groups)}{heading}{builder.subject(words)} "
            f"{'were' if words.is_plural else 'was'} {most} {high} ({self.said(builder, 'high')}) and {least} {low} "
            f"({self.said(builder, 'low')}){self.caveat(builder)}"
        )


@dataclass(frozen=True)
class Gap(Finding):
    """One group against another."""

    first: Node
    """A statistic of the rows that have one cell."""
    second: Node
    needs = ("first", "second")

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        for first in values_in([head], Family.AVG, Family.MEDIAN, Family.SUM):
            for second in values_in(rest[:1], first.operator.family):
                tests = first.rows, second.rows
                are_by_cell = all(test.args and test.text == "filter_eq" and not test.value.args for test in tests)
                if are_by_cell and first != second == first.changed(rows=first.rows.changed(value=second.rows.value)):
                    yield cls(first, second)

    def values(self) -> dict[str, Node]:
        return {"first": self.first, "second": self.second} | empty_cells(self.first.rows.rows, self.first.column)

    def say(self, builder: PhraseBuilder) -> str:
        test, words = self.first.rows, builder.summed(self.first.operator.family, self.first.rows, self.first.column)
        heading, first, second = builder.contrast(test.column, test.value.text, self.second.rows.value.text)
        return (
            f"{builder.setting(test.rows)}{heading}{builder.subject(words)} {'were' if words.is_plural else 'was'} "
            f"{self.said(builder, 'first')} {first}, against {self.said(builder, 'second')} {second}"
            f"{self.caveat(builder)}"
        )


def candidates(aggregates: TableAggregates) -> Iterator[Candidate]:
    for measure in aggregates.measures:
        part = aggregates.rows_for(measure)
        if aggregates.statistic(measure, part) is None:
            continue
        for by in aggregates.groupings:
            # Where each group has the same rows, their totals tell what their averages would.
            is_told = aggregates.is_layout(by) and aggregates.statistic(measure, part) is Family.SUM
            if aggregates.can_group(part, by, measure) and not is_told:
                yield from _of_means(aggregates, part, by, measure, aggregates.groups(part, by), part.rows)
        if aggregates.months and aggregates.time and measure.header not in aggregates.table.durations:
            period, groups = aggregates.months
            sizes = [group.size for group in groups]
            if period is Period.MONTH_OF_YEAR and max(sizes) > _UNEVEN * min(sizes):
                continue  # the months are then of different years, and a trend would pass for a season
            months = build(Family.PERIOD, period, rows=aggregates.whole.rows, column=aggregates.time.header)
            for candidate in _of_means(aggregates, aggregates.whole, aggregates.time, measure, groups, months):
                yield candidate._replace(worth=candidate.worth - 0.25 * (period is Period.MONTH))


def _of_means(
    aggregates: TableAggregates,
    part: RowSubset,
    by: Meaning,
    measure: Meaning,
    groups: Sequence[GroupSummary],
    rows: Node,
) -> Iterator[Candidate]:
    name, spread = measure.header, math.sqrt(aggregates.summary(part, measure).plain.variance)
    ranked = sorted(
        (group for group in groups if group.plain[measure].filled), key=lambda group: -group.plain[measure].mean
    )
    # An average of two or three rows is an anecdote, and in a large table one of ten is.
    enough = max(_SMALLEST_GROUP, min(30, 0.01 * sum(group.size for group in groups)))
    sound = [group for group in ranked if group.plain[measure].filled >= enough]
    # That the winners' votes were high where they won goes without saying.
    if len(sound) < 2 or not spread or text_key(name) in map(text_key, (sound[0].cell, sound[-1].cell)):
        return
    high, low = sound[0].plain[measure], sound[-1].plain[measure]
    clipped = [group.clipped[measure] for group in sound]
    test = aggregates.test("equal means", significance.welch_test(clipped))
    if (gap := (high.mean - low.mean) / spread) < _SMALLEST_GAP:
        return
    explained = significance.explained_share(clipped)
    if aggregates.may_be_codes(measure) and not (high.scatter or low.scatter):
        return  # each group has its own code
    if by.role is Role.TIME and aggregates.is_series and explained < _SEASONAL:
        return  # a series wanders, and some months of a few years lie higher by chance
    finding: Finding
    if len(ranked) > 2 and (sound[0], sound[-1]) == (ranked[0], ranked[-1]):
        finding = Extremes(call("group_avg", rows, by.header, name))
    elif by.role is not Role.TIME:
        first, second = (
            call("avg", call("filter_eq", rows, by.header, end.cell), name) for end in (sound[0], sound[-1])
        )
        finding = Gap(first, second)
    else:
        return
    worth = (
        0.5 + 0.55 * math.sqrt(explained) + 0.1 * min(1.0, gap) - 0.35 * (len(ranked) > 3 and isinstance(finding, Gap))
    )
    wanted = caveats(aggregates, part, measure)
    survives = None if by.role is Role.TIME else partial(_survives, aggregates, part, by, measure, sound[0], sound[-1])
    yield Candidate("difference", finding, wanted, worth, (measure, by), test, survives)


def _survives(aggregates: TableAggregates, part: RowSubset, by: Meaning, measure: Meaning, *ends: GroupSummary) -> bool:
    x = contrast(*(aggregates.has_cell(by, end.cell) for end in ends))
    return holds_within_groups(aggregates, part, x, aggregates.centred(measure), (by, measure))
