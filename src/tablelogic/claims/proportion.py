"""Shares, ratios and relative changes, and rates: "55% of Lark orders were late, against 6% of the others"."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from tablelogic.claims.finding import MANY_EMPTY, Candidate, Finding, Lone, values_in
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.language.forms import Node, call, grouping_of
from tablelogic.language.operators import Family, Relation
from tablelogic.search import significance
from tablelogic.search.aggregates import TableAggregates
from tablelogic.search.robustness import contrast, holds_within_groups
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.predicates import verb_phrase
from tablelogic.wording.terms import UNKNOWN_NOUN

_PHRASES = {
    Family.SHARE: "{} as a percentage of {}",
    Family.RATIO: "the ratio of {} to {}",
    Family.CHANGE: "the relative change from {} to {}",
}
_SMALLEST_GROUP = 5
_SMALLEST_GAP = 0.05
_GAINS = re.compile(r"\b(profit|change|growth|return|margin|gain|delay)")
_FEW_GROUPS = 4
_IMPLIED = 0.95
_BY_DEFINITION = 25  # rows that all pass a test, or none of which does, seldom do so as a matter of fact


@dataclass(frozen=True)
class Rate(Finding):
    """How many of some rows pass a test, perhaps beside the rest."""

    test: Node
    among: Node
    """The rows that it is a share of: those that the test filters, or those of them with a filled cell."""
    needs = ("rate",)

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        for share in values_in([head], Family.SHARE):
            if share.left.family is share.right.family is Family.COUNT and share.left.rows.family is Family.FILTER:
                test, among = share.left.rows, share.right.rows
                if among in (test.rows, call("filter_filled", test.rows, test.column)) and not grouping_of(among):
                    yield cls(test, among)

    def values(self) -> dict[str, Node]:
        part, whole = call("count", self.test), call("count", self.among)
        values = {"rate": call("share", part, whole)}
        if (group := self.test.rows).text == "filter_eq" and group.args:
            others = group.changed(way=Relation.NOT_EQ)
            among = others if self.among == group else self.among.changed(rows=others)
            values["others"] = call("share", call("count", self.test.changed(rows=others)), call("count", among))
        return values | {"part": part, "whole": whole}

    def is_whole(self) -> bool:
        return super().is_whole() and self.has("part") == self.has("whole")

    def topics(self) -> tuple[Node, ...]:
        pair = call("and", *sorted(test.column for test in self.test.calls(Family.FILTER)[:2]))  # either way round
        return (*super().topics(), self.test, *([pair] if self.has("others") else []))

    def say(self, builder: PhraseBuilder) -> str:
        rows, rate = self.test.rows, self.said(builder, "rate")
        if builder.noun != UNKNOWN_NOUN or (rows.args and not builder.is_by_cell(rows)):
            text, rest = f"{rate} of {builder.members(rows)}", "of the others"
        else:
            text, rest = f"{builder.opening(rows) if rows.args else 'overall'}, {rate}", "of the rest"
        text += f" {verb_phrase([builder.condition(self.test)], plural=True)}"
        if self.among != rows and not builder.terms.is_question(self.test.column):
            text += ", where that is recorded"
        if self.has("part"):
            text += f" ({self.said(builder, 'part')} of {self.said(builder, 'whole')})"
        return f"{text}, against {self.said(builder, 'others')} {rest}" if self.has("others") else text


def named_totals(node: Node, builder: PhraseBuilder) -> list[str]:
    """Return "total clicks" and "total visits" if a quotient is of two totals over the same rows, and else nothing."""
    are_totals = node.left.family is node.right.family is Family.SUM and node.left.rows == node.right.rows
    sides = [builder.words(side.rows, side.column) for side in node.args] if builder.has_table and are_totals else []
    return [f"total {(words.counted or words.noun).removeprefix('total ')}" for words in sides]


def phrase(node: Node, builder: PhraseBuilder) -> str:
    if totals := named_totals(node, builder):
        return _PHRASES[node.operator.family].format(*totals) + builder.among(node.left.rows)
    return _PHRASES[node.operator.family].format(builder.value(node.left), builder.value(node.right))


def candidates(aggregates: TableAggregates) -> Iterator[Candidate]:
    for flag in aggregates.flags:
        summary = aggregates.summary(aggregates.whole, flag)
        if 0 < summary.plain.total < summary.plain.filled:
            rate = summary.plain.total / summary.plain.filled
            worth = 0.45 + 0.6 * rate * (1 - rate) + 0.1 * aggregates.counts_matter
            if is_flag := aggregates.glossary[flag.header].role is Role.FLAG:  # of a category, the leader tells it
                yield Candidate("rate", _rate(aggregates, flag, aggregates.whole.rows), ["part whole"], worth, (flag,))
            for by in aggregates.groupings if is_flag else aggregates.categories:
                if aggregates.can_group(aggregates.whole, by, flag) and not (
                    aggregates.is_layout(flag) and aggregates.is_layout(by)
                ):
                    yield from _by_group(aggregates, flag, by)
    for measure in aggregates.measures:
        yield from _against_zero(aggregates, measure)
        if measure.header in aggregates.pool.rates and aggregates.label_in(aggregates.whole) is None:
            yield from _from_counts(aggregates, measure)


def _from_counts(aggregates: TableAggregates, rate: Meaning) -> Iterator[Candidate]:
    """Yield a rate as its own counts give it, overall and for a few groups. The rows' rates may not be averaged."""
    columns, rows = aggregates.pool.rates[rate.header], aggregates.whole.rows
    if len({aggregates.evaluator.stats(rows, name).filled for name in columns}) > 1:
        return
    by = next((one for one in aggregates.categories if aggregates.distinct(one) <= _FEW_GROUPS), None)
    groups = (
        [call("filter_eq", rows, by.header, one.cell) for one in aggregates.groups(aggregates.whole, by)] if by else []
    )
    for scope in groups or [rows]:
        family = (
            Family.SHARE if rate.unit == "%" or aggregates.summary(aggregates.whole, rate).high <= 1 else Family.RATIO
        )
        value = call(family.value, *(call("sum", scope, name) for name in columns))
        yield Candidate("rate", Lone(value), [], 0.9, ())


def _against_zero(aggregates: TableAggregates, measure: Meaning) -> Iterator[Candidate]:
    """Yield how often a profit or a change was above zero, which is the one threshold that nobody chose."""
    summary, rows = aggregates.summary(aggregates.whole, measure), aggregates.whole.rows
    is_parted = summary.high > 0 > summary.low and bool(_GAINS.search(measure.name))
    if (
        is_parted
        and aggregates.pool.counts_rows
        and measure.aggregate is not Aggregate.NONE
        and summary.plain.filled > _BY_DEFINITION
    ):
        among = call("filter_filled", rows, measure.header) if summary.plain.filled < aggregates.size else rows
        finding = Rate(call("filter_greater", rows, measure.header, "0"), among)
        yield Candidate("rate", finding, ["part whole"], 0.45, (measure,))


def _rate(aggregates: TableAggregates, flag: Meaning, rows: Node) -> Rate:
    has_gaps = (
        aggregates.distinct(flag) > 1
        and aggregates.summary(aggregates.whole, flag).plain.filled < aggregates.whole.size
    )
    return Rate(
        call("filter_eq", rows, flag.header, flag.yes), call("filter_filled", rows, flag.header) if has_gaps else rows
    )


def _by_group(aggregates: TableAggregates, flag: Meaning, by: Meaning) -> Iterator[Candidate]:
    groups = {group.cell: group.plain[flag] for group in aggregates.groups(aggregates.whole, by)}
    hits, size = sum(one.total for one in groups.values()), sum(one.filled for one in groups.values())
    sound = {cell: one for cell, one in groups.items() if _SMALLEST_GROUP <= one.filled <= size - _SMALLEST_GROUP}
    if aggregates.glossary[by.header].role is Role.FLAG:  # "of those that were not…, against the others" is a riddle
        read = aggregates.table.column(by.header).read
        sound = {cell: one for cell, one in sound.items() if read(cell) == read(by.yes)}
    # Rows without a group are in neither the group nor the rest, which a reader would not guess.
    if not sound or aggregates.share_empty(aggregates.whole, by) > MANY_EMPTY:
        return
    chances = {cell: significance.rate_test(one.total, one.filled, hits, size) for cell, one in sound.items()}
    # A rate that is higher than the rest's makes the plainer sentence, where it is nearly as surprising.
    surprises = {
        cell: -math.log(chances[cell] + 1e-300) * (1 + (one.mean > hits / size)) for cell, one in sound.items()
    }
    cell = max(sound, key=surprises.__getitem__)
    group, test = sound[cell], aggregates.test("equal rates", chances[cell] * (len(groups) - (len(groups) == 2)))
    others = (hits - group.total) / (size - group.filled)
    if (gap := abs(group.mean - others)) < _SMALLEST_GAP:
        return
    finding = _rate(aggregates, flag, call("filter_eq", aggregates.whole.rows, by.header, cell))
    worth = 0.6 + 0.5 * min(1.0, 2 * gap) * min(1.0, 8 * group.filled / size) - 0.15 * (by.role is Role.FLAG)
    is_flag = aggregates.glossary[flag.header].role is Role.FLAG
    is_outcome = not is_flag and aggregates.is_outcome(aggregates.glossary[flag.header])
    extremes = (not 0 < group.mean < 1) + (not 0 < others < 1)
    if extremes == 2 or (extremes and (group.filled > _BY_DEFINITION or not (is_flag or is_outcome))):
        return
    if by.role is Role.FLAG and not 1 - _IMPLIED < group.mean < _IMPLIED:
        worth -= 0.5  # the one flag is likely a kind of the other, or its opposite
    if is_outcome:
        worth += 0.25 if group.mean > 2 * others else -0.2  # "44% were declined" tells more than "37% were not"
    elif not is_flag:
        worth -= 0.55
    if by.is_question and flag.is_question:
        worth -= 0.6  # two questions overload a sentence
    in_group = aggregates.has_cell(by, cell)
    x, y = contrast(f"NOT {in_group}", in_group), aggregates.amount(flag)
    survives = partial(holds_within_groups, aggregates, aggregates.whole, x, y, (flag, by))
    yield Candidate("rate", finding, ["others"], worth, (flag, by), test, survives)
