"""The chart that shows a statement, chosen by the kind of its claim."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any

from tablelogic.claims import claims_in
from tablelogic.claims.base import Claim
from tablelogic.claims.breakdown import Breadth, Contribution, Split
from tablelogic.claims.change import PeriodChange, Turnover
from tablelogic.claims.comparison import Contrast
from tablelogic.claims.correlation import Correlation
from tablelogic.claims.count import Count
from tablelogic.claims.extreme import RankedRow
from tablelogic.claims.figure import Figure
from tablelogic.claims.grouping import Extremes, Gap
from tablelogic.claims.lookup import Lookup
from tablelogic.claims.overview import Overview
from tablelogic.claims.proportion import Rate
from tablelogic.claims.quantified import Quantified
from tablelogic.claims.ranking import Ranking
from tablelogic.claims.spread import Peak, Spread, Typical
from tablelogic.claims.trend import ChangeAcross, ChangeOverTime, Shift, Trend
from tablelogic.claims.unique import Unique
from tablelogic.description.charts import comparisons, shapes
from tablelogic.description.charts.drawing import Drawing, as_amount
from tablelogic.description.charts.shapes import Chart, ChartItem
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.language.forms import WHOLE_TABLE, Node, call, grouping_of
from tablelogic.language.operators import COUNT_COLUMN, Family
from tablelogic.tables.periods import header_period
from tablelogic.wording.predicates import verb_phrase
from tablelogic.wording.row_phrases import STATISTICS


def chart_of(root: Node, evaluator: StrictEvaluator) -> Chart | None:
    """Return the chart for the first claim of a true form that has something to show, or None."""
    charts = (CHARTS[type(claim)](claim, Drawing(claim, evaluator)) for claim in claims_in(root, has_table=True))
    return next(filter(None, charts), None)


def _overview(claim: Overview, drawing: Drawing) -> Chart | None:
    """Draw the number of rows for each time or group, unless all have as many."""
    for by in (name for name in (claim.time, claim.by) if name is not None):
        stats = drawing.evaluator.stats(WHOLE_TABLE, by)
        if stats.commonest(1)[0][1] * stats.distinct > stats.filled:
            return drawing.compared(call("group_count", drawing.in_periods(WHOLE_TABLE, by), by), by, COUNT_COLUMN)
    return None


def _shift(claim: Shift, drawing: Drawing) -> Chart | None:
    middle = drawing.builder.terms.literal(claim.time, claim.middle)
    cut, values = drawing.evaluator.column(claim.rows, claim.time).read(claim.middle), claim.values()
    before, after = (
        drawing.item(f"average before {middle}", values["start"]),
        drawing.item("from then on", values["end"]),
    )
    assert before and after
    averages = call("group_avg", drawing.in_periods(claim.rows, claim.time), claim.time, claim.column)
    return drawing.over_time(averages, claim.time, claim.column, [before, after._replace(time=as_amount(cut))])


def _side_by_side(drawing: Drawing, values: Iterable[Node], labels: Iterable[str], title: str) -> Chart | None:
    items = [drawing.item(label, value) for label, value in zip(labels, values, strict=True)]
    return shapes.bars(title, list(filter(None, items))) if all(items) else None


def _gap(claim: Gap, drawing: Drawing) -> Chart | None:
    sides, test, builder = (claim.first, claim.second), claim.first.rows, drawing.builder
    name = builder.summed(claim.first.operator.family, test, claim.first.column).noun
    title = f"{name} by {builder.column(test).noun}{builder.among(test.rows)}"
    return _side_by_side(drawing, sides, (drawing.label(test.column, side.rows.value.text) for side in sides), title)


def _contrast(claim: Contrast, drawing: Drawing) -> Chart | None:
    sides = (claim.claim.left if claim.claim.left.family is Family.DIFF else claim.claim).args
    if not drawing.holds_amounts(sides[0].rows, sides[0].column):
        return None
    title = drawing.quantity(sides[0].rows, sides[0].column).name
    return _side_by_side(drawing, sides, (drawing.builder.one(side.rows) for side in sides), title)


def _rate(claim: Rate, drawing: Drawing) -> Chart:
    labels = {"rate": drawing.builder.members(claim.test.rows), "others": "the others"}
    items = [drawing.item(label, claim.values()[name]) for name, label in labels.items() if claim.has(name)]
    note = "Empty cells are left out." if claim.among != claim.test.rows else ""
    return _shares(drawing, claim.test, list(filter(None, items)), 100, note)


def _shares(drawing: Drawing, test: Node, items: list[ChartItem], whole: int, note: str = "") -> Chart:
    title = f"share that {verb_phrase([drawing.builder.condition(test)], plural=True)}"
    return shapes.bars(title, items, note, Decimal(whole))


def _change_across(claim: ChangeAcross, drawing: Drawing) -> Chart | None:
    """Draw a line through every column of the same series if they are periods, and else two bars."""
    split, ends = drawing.builder.terms.split_period, (claim.start, claim.end)
    stem, rows = split(claim.start.column)[0], claim.start.rows
    items = [
        item._replace(time=as_amount(time), is_marked=one.header in (end.column for end in ends))
        for one in drawing.glossary.columns
        if (time := header_period(one.period)) and split(one.header)[0] == stem
        if drawing.holds_amounts(rows, one.header)
        if (item := drawing.item(one.period, claim.start.changed(column=one.header)))
    ]
    if claim.start.family is Family.HOP:
        title = f"{stem or 'figures'} for {drawing.builder.one(rows)}"
    else:
        title = f"{STATISTICS[claim.start.operator.family]} {stem or 'figures'}{drawing.builder.among(rows)}"
    if len(items) > 2 and sum(item.is_marked for item in items) == 2:
        return shapes.line(title, drawing.quantity(rows, claim.start.column), sorted(items, key=lambda item: item.time))
    return _side_by_side(drawing, ends, (end.column for end in ends), title)


def _ranking(claim: Ranking, drawing: Drawing) -> Chart | None:
    if claim.has("times") and not grouping_of(claim.rows):
        return drawing.distributed(claim.rows, claim.column)
    return drawing.compared(claim.rows, claim.label, claim.column, claim.direction)


def _ranked_row(claim: RankedRow, drawing: Drawing) -> Chart | None:
    row = claim.row
    label = next((fact.left.column for fact in claim.facts if fact.left.column != row.column), None)
    return None if label is None else drawing.compared(row.rows, label, row.column, row.direction)


def _extent(drawing: Drawing, rows: Node, column: str, places: Iterable[str | None]) -> Chart | None:
    time = next((place for place in places if place is not None and drawing.is_series(rows, place)), None)
    return drawing.distributed(rows, column) if time is None else drawing.over_time(rows, time, column)


def _passing(drawing: Drawing, test: Node) -> Chart | None:
    """Draw the rows that a filter chooses from: amounts with its threshold, each cell's count, or its share."""
    if test.family is not Family.FILTER or test.value.args or grouping_of(test):
        return None
    if drawing.holds_amounts(test.rows, test.column):
        threshold = drawing.evaluator.column(test.rows, test.column).read(test.value.text)
        marks = [] if threshold is None else [ChartItem("", threshold, drawing.builder.literal(test, test.value.text))]
        return drawing.distributed(test.rows, test.column, marks)
    groups = call("group_count", test.rows, test.column)
    if not test.direction and drawing.evaluator.stats(test.rows, test.column).variety > 1:
        return drawing.compared(groups, test.column, COUNT_COLUMN, marked=test.changed(rows=groups))
    part, whole = (len(drawing.evaluator.rows(rows)) for rows in (test, test.rows))
    return _shares(
        drawing, test, [ChartItem(drawing.builder.members(test.rows), Decimal(part), f"{part:,} of {whole:,}")], whole
    )


def _figure(claim: Figure, drawing: Drawing) -> Chart | None:
    value, label = claim.left, drawing.glossary.label
    if value.family in (Family.AVG, Family.MEDIAN, Family.EXTREME):
        return drawing.distributed(value.rows, value.column)
    if value.family is Family.SUM and label and not grouping_of(value.rows):
        return drawing.compared(value.rows, label.header, value.column)
    return None


CHARTS: dict[type[Claim], Callable[[Any, Drawing], Chart | None]] = {
    PeriodChange: comparisons.period_change,
    Turnover: comparisons.turnover,
    Contribution: comparisons.contribution,
    Split: comparisons.split,
    Breadth: comparisons.breadth,
    Overview: _overview,
    Extremes: lambda claim, drawing: drawing.compared(claim.groups, claim.groups.by, claim.groups.column),
    Gap: _gap,
    Rate: _rate,
    ChangeOverTime: lambda claim, drawing: drawing.over_time(claim.rows, claim.time, claim.column),
    Shift: _shift,
    ChangeAcross: _change_across,
    Trend: lambda claim, drawing: drawing.over_time(claim.claim.rows, claim.claim.by, claim.claim.column),
    Ranking: _ranking,
    Spread: lambda claim, drawing: _extent(drawing, claim.rows, claim.column, [claim.place]),
    Peak: lambda claim, drawing: _extent(drawing, claim.rows, claim.column, claim.places),
    Typical: lambda claim, drawing: drawing.distributed(claim.rows, claim.column),
    Correlation: lambda claim, drawing: drawing.scattered(
        claim.value.rows, claim.value.column, claim.value.field("other").text, claim.said(drawing.builder, "r")
    ),
    Unique: lambda claim, drawing: _passing(drawing, claim.row),
    RankedRow: _ranked_row,
    Lookup: lambda claim, drawing: None,  # its cells say it all
    Quantified: lambda claim, drawing: _passing(drawing, claim.test),
    Count: lambda claim, drawing: _passing(drawing, claim.rows),
    Contrast: _contrast,
    Figure: _figure,
}
"""Every kind of claim has its entry, with no default, so that a new one cannot go without a chart unnoticed."""
