"""Who leads, and by how much: "Houston had the highest total sales, at 1.05 million, or 24% of the total"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from tablelogic.claims.finding import MANY_EMPTY, Candidate, Finding, caveats, empty_cells, values_in
from tablelogic.claims.proportion import Rate
from tablelogic.english.words import listed, singular
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.language.forms import Node, build, call, counts_groups, extreme_row, grouping_of, source_of
from tablelogic.language.operators import COUNT_COLUMN, Family
from tablelogic.search import significance
from tablelogic.search.aggregates import RowSubset, TableAggregates
from tablelogic.wording.degrees import superlative
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.terms import SEX_COLUMNS, UNKNOWN_NOUN

PLACES = {"first": 1, "second": 2, "third": 3}
_RUNNERS_UP = ["second_name second", "second_name second third_name third"]
_MANY_GROUPS = 8
_SMALL_SHARE, _LARGE_SHARE = 0.05, 0.25
_OWN_MERIT = 1.1
_CLEAR_LEAD = 1.15
_LOPSIDED = 25


@dataclass(frozen=True)
class Ranking(Finding):
    rows: Node
    label: str
    column: str
    direction: int = 1
    needs = ("first_name", "first")
    tells = ("second", "third", "last")

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        for name in values_in([head], Family.HOP):
            if (row := name.rows).family is Family.EXTREME_ROW and row.column != name.column:
                yield cls(row.rows, name.column, row.column, row.direction)

    def values(self) -> dict[str, Node]:
        rows = {place: extreme_row(self.rows, self.column, self.direction, rank) for place, rank in PLACES.items()}
        values: dict[str, Node] = {}
        for place, row in (rows | {"last": extreme_row(self.rows, self.column, -self.direction)}).items():
            values |= {f"{place}_name": call("hop", row, self.label), place: row.changed(Family.EXTREME)}
        total = call("sum", self.rows, self.column)
        top_three = total.changed(rows=build(Family.TOP, self.direction, rows=self.rows, column=self.column, rank="3"))
        values |= {"share": call("share", values["first"], total), "joint_share": call("share", top_three, total)}
        values["times"] = call("ratio", values["first"], call("median", self.rows, self.column))
        if counts_groups(total):
            return values | {"total": total} | empty_cells(self.rows, self.label)
        return values | empty_cells(self.rows, self.column)

    def is_whole(self) -> bool:
        pairs = all(self.has(place) == self.has(f"{place}_name") for place in ("second", "third", "last"))
        ladder = [self.has(name) for name in ("joint_share", "third", "second", "first")]
        is_plain = len(self.figures) == 2 and not grouping_of(self.rows)  # which is Logic2Text's superlative
        return super().is_whole() and pairs and ladder == sorted(ladder) and not is_plain

    def filled(self, evaluator: StrictEvaluator, wanted: Sequence[str]) -> Self | None:
        """Work out the figures, but refuse a ranking with two namesakes, which would read as a mistake."""
        if (finding := super().filled(evaluator, wanted)) is None:
            return None
        names = [finding.cell(name) for name in finding.figures if name.endswith("_name")]
        return finding if len(set(names)) == len(names) else None

    def topics(self) -> tuple[Node, ...]:
        if not counts_groups(self.figures["first"].left):
            return super().topics()
        cells = [self.cell(f"{place}_name") for place in PLACES if self.has(place)]
        return (*super().topics(), *(call("filter_eq", source_of(self.rows), self.label, cell) for cell in cells))

    def say(self, builder: PhraseBuilder) -> str:
        scope, lead, value = builder.setting(self.rows), self._lead(builder), self.said(builder, "first")
        if self.has("total", "share") and builder.noun == UNKNOWN_NOUN:
            text = f"{lead}, at {self.said(builder, 'share')} ({value} of {self.said(builder, 'total')})"
        elif self.has("total"):
            nouns = "" if f" {builder.nouns()} " in f"{lead} " else f" {builder.nouns()}"
            share = f" ({self.said(builder, 'share')})" if self.has("share") else ""
            text = f"{lead}, with {value} of {self.said(builder, 'total')}{nouns}{share}"
        elif self.has("share"):
            text = f"{lead}, at {value}, or {self.said(builder, 'share')} of the total"
        else:
            text = f"{lead}, at {value}" if self.has("times") or lead.endswith(")") else f"{lead} ({value})"
        if self.has("times"):
            text += f", {self.said(builder, 'times')} times the median"
        if places := [place for place in ("second", "third") if self.has(place)]:
            text += f", followed by {listed([self._placed(builder, place) for place in places])}"
        if self.has("joint_share"):
            text += f"; together they made up {self.said(builder, 'joint_share')} of the total"
        if self.has("last"):
            word = superlative(builder.words(self.rows, self.column), -self.direction)
            text += f", while {self._name(builder, 'last')} had the {word} ({self.said(builder, 'last')})"
        return scope + text + self.caveat(builder)

    def _lead(self, builder: PhraseBuilder) -> str:
        words, noun = builder.words(self.rows, self.column), builder.words(self.rows, self.label).noun
        noun = singular(noun) if builder.words(self.rows, self.label).is_plural and " " not in noun else noun
        top = f"the {superlative(words, self.direction)} {words.counted or words.noun}"
        cell = self.cell("first_name")
        is_nameless = counts_groups(self.figures["first"].left) and builder.noun == UNKNOWN_NOUN
        if not grouping_of(self.rows) or (builder.terms.is_proper(self.label, cell) and not is_nameless):
            return f"{self._name(builder, 'first')} had {top}"
        name = builder.terms.quoted(self.label, cell)
        if is_nameless or (counts_groups(self.figures["first"].left) and not builder.terms.words(self.label).entity):
            return f"the {'most' if self.direction > 0 else 'least'} common {noun} was {name}"
        return f"the {noun} with {top} was {name}"

    def _name(self, builder: PhraseBuilder, place: str) -> str:
        cell = self.cell(f"{place}_name")
        if grouping_of(self.rows) or builder.names_rows(self.rows, self.label):
            return builder.terms.row_name(self.label, cell) or builder.terms.member(self.label, cell)
        return f"one {builder.noun} {builder.terms.placed(self.label, cell)}"  # which is not its group

    def _placed(self, builder: PhraseBuilder, place: str) -> str:
        name = builder.terms.quoted(self.label, self.cell(f"{place}_name"))
        name = name if grouping_of(self.rows) else self._name(builder, place)
        return f"{name} ({self.said(builder, place)})"


def candidates(aggregates: TableAggregates) -> Iterator[Candidate]:
    for measure in aggregates.measures:
        if (
            label := aggregates.label_in(part := aggregates.rows_for(measure))
        ) and measure.aggregate is not Aggregate.NONE:
            yield from _of_rows(aggregates, part, label, measure)
    for by in aggregates.categories:
        if aggregates.pool.counts_rows:
            yield from _of_counts(aggregates, by)
        for measure in aggregates.measures:
            part = aggregates.rows_for(measure)
            if aggregates.statistic(measure, part) is Family.SUM and aggregates.can_group(part, by, measure):
                yield from _of_totals(aggregates, part, by, measure)


def _of_rows(aggregates: TableAggregates, part: RowSubset, label: Meaning, measure: Meaning) -> Iterator[Candidate]:
    summary, about = aggregates.summary(part, measure), (measure, label)
    if summary.plain.filled < 2 or summary.low == summary.high:
        return
    finding = Ranking(part.rows, label.header, measure.header, -1 if measure.lower_is_better else 1)
    adds_up = aggregates.statistic(measure, part) is Family.SUM and summary.low >= 0
    share = summary.high / (summary.plain.total or 1) if adds_up else 0
    test = aggregates.test("no outlier", summary.outlier_p_value)
    if summary.median > 0 and summary.low >= 0 and summary.high > 1.3 * summary.median and finding.direction > 0:
        is_lopsided = summary.high > _LOPSIDED * summary.median  # the median is then no yardstick
        yield Candidate("outlier", finding, ["times"], 0.95 - 0.3 * is_lopsided, about, test)
    is_long = summary.plain.filled >= _MANY_GROUPS
    if adds_up and is_long and sum(summary.top) > max(_LARGE_SHARE, 6 / summary.plain.filled) * summary.plain.total:
        yield Candidate("concentration", finding, [f"{_RUNNERS_UP[1]} joint_share"], 0.85 + share / 4, about)
    if is_long:
        # A list that is sorted upwards, as a race's is, starts with what matters.
        if not aggregates.time and aggregates.table.column(measure.header).stats.runs(1):
            finding = replace(finding, direction=-1)
        yield Candidate("superlative", finding, _RUNNERS_UP, 0.85, about)
        yield Candidate("superlative", replace(finding, direction=-finding.direction), _RUNNERS_UP, 0.65, about)
    yield Candidate("superlative", finding, ["last_name last"], 0.8, about)
    if not is_long:  # where the lowest is shared
        yield Candidate("superlative", finding, _RUNNERS_UP[:1], 0.7, about)


def _of_counts(aggregates: TableAggregates, by: Meaning) -> Iterator[Candidate]:
    sizes = sorted((group.size for group in aggregates.groups(aggregates.whole, by)), reverse=True)
    # Where each subject has several rows, counting those would pass for counting subjects. Codes say nothing.
    if any(aggregates.glossary[name].role is Role.IDENTIFIER for name in by.derived_from) or aggregates.has_codes(by):
        return
    if len(sizes) > 1 and sizes[0] > 2 and by.header.lower() != COUNT_COLUMN and not aggregates.is_layout(by):
        finding = Ranking(call("group_count", aggregates.whole.rows, by.header), by.header, COUNT_COLUMN)
        share = sizes[0] / sum(sizes)
        runners_up = _RUNNERS_UP[: (len(sizes) > 2) + (share < _LARGE_SHARE and len(sizes) > 4)]
        wanted = ["total share", *runners_up, *caveats(aggregates, aggregates.whole, by)]
        worth = (
            0.45 + 0.3 * min(1.0, share * len(sizes) - 1, 5 * share) * (share < 0.85) + 0.15 * aggregates.counts_matter
        )
        worth -= 0.3 * (sizes[0] < _CLEAR_LEAD * sizes[1])
        if share < _SMALL_SHARE and not aggregates.glossary.rows:
            return  # the most common name among nameless rows
        worth -= 0.4 * (share < _SMALL_SHARE)
        test = aggregates.test("equal groups", significance.leader_test(sizes[0], sum(sizes), sum(sizes), len(sizes)))
        if len(sizes) == 2 and by.name.endswith(SEX_COLUMNS) and sum(sizes) == aggregates.size:  # "59% were male"
            largest = max(aggregates.groups(aggregates.whole, by), key=lambda group: group.size)
            rate = Rate(call("filter_eq", aggregates.whole.rows, by.header, largest.cell), aggregates.whole.rows)
            yield Candidate("rate", rate, ["part whole"], worth, (by,), test)
            return
        yield Candidate("leader", finding, wanted, worth, (by,), test)
        if (
            not aggregates.measures and not aggregates.flags
        ):  # counts are all that there is to tell, whether or not they differ by chance
            yield Candidate("count", finding, wanted, worth - 0.3, (by,))


def _of_totals(aggregates: TableAggregates, part: RowSubset, by: Meaning, measure: Meaning) -> Iterator[Candidate]:
    groups = [group for group in aggregates.groups(part, by) if group.plain[measure].filled]
    totals = sorted((group.plain[measure].total for group in groups), reverse=True)
    squares = sum(group.plain[measure].squares for group in groups)
    if len(totals) < 2 or aggregates.summary(part, measure).low < 0 or not squares or not totals[1]:
        return
    if aggregates.share_empty(part, by) > MANY_EMPTY:
        return  # the groups' total would pass for the table's
    share, probability = totals[0] / sum(totals), significance.leader_test(totals[0], sum(totals), squares, len(totals))
    if aggregates.is_layout(by):  # its groups' sizes are no matter of chance
        probability = significance.welch_test([group.clipped[measure] for group in groups])
    largest = max(groups, key=lambda group: group.plain[measure].total)
    is_outdone = any(group.plain[measure].mean > largest.plain[measure].mean for group in groups)
    has_its_times = aggregates.is_series or (
        aggregates.is_panel and aggregates.is_layout(by) and len(aggregates.key) == 2
    )
    if has_its_times and is_outdone:
        return  # it leads only because the table has more of its times
    finding = Ranking(call("group_sum", part.rows, by.header, measure.header), by.header, measure.header)
    kind, wanted = "leader", ["share", *_RUNNERS_UP[: len(totals) > 2]]
    if len(totals) >= _MANY_GROUPS and share < _LARGE_SHARE < sum(totals[:3]) / sum(totals):
        kind, wanted = "concentration", [f"{_RUNNERS_UP[1]} joint_share"]
    worth = 0.6 + 0.45 * min(1.0, share * len(totals) - 1, 6 * share)
    # Where it leads by its number of rows alone, the counts tell it more plainly.
    if not aggregates.is_layout(by) and share < _OWN_MERIT * largest.size / part.size:
        worth -= 0.3
    yield Candidate(kind, finding, wanted, worth, (measure, by), aggregates.test("equal groups", probability))
