"""The figures around one claim, taken from the evaluator that proves it and written as its sentence writes them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal

from tablelogic.claims.base import Claim, states
from tablelogic.claims.finding import is_figure
from tablelogic.description.charts import shapes
from tablelogic.description.charts.shapes import Chart, ChartedValue, ChartItem
from tablelogic.english.figures import rounded, to_digits, written
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Role
from tablelogic.language.forms import Node, call, grouping_of, is_group_size, source_of
from tablelogic.language.operators import Family
from tablelogic.realization import Realizer
from tablelogic.search.stating import time_text
from tablelogic.tables.columns import ColumnType
from tablelogic.tables.periods import write_date
from tablelogic.tables.time_values import Date, Grain

MOST_BARS = 8
_SHORTEST_LINE, _LONGEST_LINE = 4, 50_000
_MOST_PERIODS = 60
_MOST_MARKS = 4
_STATISTICS = {Family.MEDIAN: "median", Family.AVG: "average"}


class Drawing:
    """Each way of drawing gives None where the column holds no amounts, or too few to compare."""

    def __init__(self, claim: Claim, evaluator: StrictEvaluator) -> None:
        self.evaluator, self.glossary = evaluator, evaluator.table.glossary
        self.builder = Realizer(claim.build(), evaluator.table, seed=None)
        self._figures = [part for part in claim.parts() if is_figure(part)]

    def compared(
        self, rows: Node, label: str, column: str, direction: int = 1, marked: Node | None = None
    ) -> Chart | None:
        """Draw a line if the rows are times, and else bars for the leading, named and `marked` rows."""
        if marked is None and self.is_series(rows, label):
            return self.over_time(rows, label, column)
        if not self.holds_amounts(rows, column) or (size := self.evaluator.stats(rows, column).filled) < 2:
            return None
        values, leading = (
            self.evaluator.column(rows, column).values,
            self.evaluator.leading(rows, column, direction, MOST_BARS),
        )
        named = self._named(rows) if marked is None else set(self.evaluator.rows(marked))
        filled = [row for row in self.evaluator.shown(self.evaluator.rows(rows), named) if values[row] is not None]
        ranked = sorted(dict.fromkeys([*leading, *filled]), key=values.__getitem__, reverse=direction > 0)
        shown = set(sorted(ranked, key=lambda row: row not in named)[:MOST_BARS])
        items = [self._item(rows, label, column, row, row in named) for row in ranked if row in shown]
        title = self.title(rows, column, f" by {self._noun_of_bars(rows, label)}")
        gaps = "" if shown.issuperset(ranked[:MOST_BARS]) else "; some that lie between them are not"
        return shapes.bars(title, items, f"{len(shown)} of {size:,} are shown{gaps}." if len(shown) < size else "")

    def is_series(self, rows: Node, column: str) -> bool:
        times = self.evaluator.column(rows, column)
        if self.glossary[column].role is not Role.TIME or times.type is ColumnType.TEXT:
            return False
        stats = self.evaluator.stats(rows, column)
        return _SHORTEST_LINE <= stats.filled <= _LONGEST_LINE and stats.distinct == stats.filled

    def in_periods(self, rows: Node, column: str) -> Node:
        """Return the rows with their dates cut to the finest period that leaves few enough to follow."""
        periods, first = rows, self.evaluator.column(rows, column).first
        for grain in (Grain.DAY, Grain.MONTH, Grain.YEAR):
            if isinstance(first, Date) and first.has(grain) and self._variety(periods, column) > _MOST_PERIODS:
                coarser = call(f"by_{grain}", rows, column)
                periods = coarser if self._variety(coarser, column) >= 2 * _SHORTEST_LINE else periods
        return periods

    def over_time(self, rows: Node, time: str, column: str, levels: Sequence[ChartItem] = ()) -> Chart | None:
        times, values = (self.evaluator.column(rows, name).values for name in (time, column))
        ordered = sorted((row for row in self._filled(rows, column) if times[row] is not None), key=times.__getitem__)
        if len(ordered) < 2:
            return None
        named = set(sorted(self._named(rows).intersection(ordered))[:_MOST_MARKS])
        kept = named.union(ordered[index] for index in shapes.thinned([values[row] for row in ordered]))
        items = [
            self._item(rows, time, column, row, row in named)._replace(time=as_amount(times[row]))
            for row in ordered
            if row in kept
        ]
        if _are_moments_days_apart(times[ordered[0]], times[ordered[-1]]):  # the hour would not fit on the axis
            days = (write_date(times[row].cut(Grain.DAY)) for row in ordered if row in kept)
            items = [item._replace(label=day) for item, day in zip(items, days, strict=True)]
        levels = levels or [mark for mark in self._marks(column) if mark.label in _STATISTICS.values()][:1]
        title = self.title(rows, column, f" by {self.builder.words(rows, time).noun}")
        return shapes.line(title, self.quantity(rows, column), items, levels)

    def distributed(self, rows: Node, column: str, marks: Sequence[ChartItem] = ()) -> Chart | None:
        if not self.holds_amounts(rows, column) or (amounts := self.evaluator.stats(rows, column)).filled < 2:
            return None
        quantity = self.quantity(rows, column)._replace(name=self.title(rows, column))
        return shapes.histogram(quantity, self.builder.nouns(rows=rows), amounts, marks or self._marks(column))

    def scattered(self, rows: Node, across: str, up: str, r: str) -> Chart:
        xs, ys = (self.evaluator.column(rows, name).values for name in (across, up))
        full = call("filter_filled", call("filter_filled", rows, across), up)
        all_stats = [self.evaluator.stats(full, name) for name in (across, up)]
        pairs = [(xs[row], ys[row]) for row in self.evaluator.spaced(full, shapes.MOST_POINTS)]
        x, y = (self.quantity(rows, name) for name in (across, up))
        return shapes.scatter(
            x, y, self.builder.nouns(rows=rows) + self.builder.among(source_of(rows)), all_stats, pairs, r
        )

    def item(self, label: str, value: Node) -> ChartItem | None:
        """Return a value as a labelled bar or point, or None unless it is a single amount."""
        options = self.evaluator.evaluate(value).options
        if len(options) != 1 or not isinstance(options[0], Decimal):
            return None
        said = next((self.builder.figure(part) for part in self._figures if part.left == value), "")
        return ChartItem(label, options[0], said or self._written(value.rows, value.column, options[0]))

    def label(self, column: str, cell: str) -> str:
        """Return a cell as a bar's label. A flag's 1 or 0 is given in words."""
        meaning, typed = self.glossary[column], self.evaluator.table.column(column)
        if meaning.role is not Role.FLAG:
            return cell
        return meaning.holds if typed.read(cell) == typed.read(meaning.yes) else meaning.fails

    def quantity(self, rows: Node, column: str) -> ChartedValue:
        typed, name = self.evaluator.column(rows, column), self.builder.words(rows, column).noun
        unit = self._unit(rows, column)
        return ChartedValue(
            f"{name} ({unit})" if unit else name, typed.write if typed.type is ColumnType.DURATION else None
        )

    def title(self, rows: Node, column: str, by: str = "") -> str:
        return self.quantity(rows, column).name + by + self.builder.among(source_of(rows))

    def holds_amounts(self, rows: Node, column: str) -> bool:
        is_measure = is_group_size(rows, column) or self.glossary[column].role is Role.MEASURE
        return is_measure and self.evaluator.column(rows, column).type in (ColumnType.NUMBER, ColumnType.DURATION)

    def _noun_of_bars(self, rows: Node, label: str) -> str:
        """Where each bar is a row, return the rows' noun, as the sentences do. Else return the label's name."""
        is_row = not grouping_of(rows) and self.glossary[label] == self.glossary.label
        return (is_row and self.glossary.rows) or self.builder.words(rows, label).noun

    def _named(self, rows: Node) -> set[int]:
        """Return those of these rows, or groups, whose cells the sentence gives."""
        cells = [part.left for part in self._figures if states(part, Family.HOP, Family.EXTREME)]
        alike = [cell for cell in cells if grouping_of(cell.rows) == grouping_of(rows)]
        return {row for cell in alike for row in self.evaluator.evaluate(cell).rows}

    def _variety(self, rows: Node, column: str) -> int:
        return self.evaluator.stats(rows, column).variety

    def _filled(self, rows: Node, column: str) -> list[int]:
        values, found = self.evaluator.column(rows, column).values, self.evaluator.rows(rows)
        found = found if grouping_of(rows) else self.evaluator.fetched(found)
        return [row for row in found if values[row] is not None] * self.holds_amounts(rows, column)

    def _item(self, rows: Node, label: str, column: str, row: int, is_marked: bool) -> ChartItem:
        labels, amount = self.evaluator.column(rows, label), self.evaluator.column(rows, column).values[row]
        name = labels.values[row]
        text = next((mark.text for mark in self._marks(column) if is_marked and mark.amount == amount), "")
        return ChartItem(
            time_text(labels, name) if isinstance(name, Date) else self.label(label, labels.cells[row]),
            amount,
            text or self._written(rows, column, amount),
            is_marked,
        )

    def _marks(self, column: str) -> list[ChartItem]:
        """Return the figures of this column that the sentence gives."""
        families = (Family.HOP, Family.EXTREME, *_STATISTICS)
        values = [part.left for part in self._figures if states(part, *families) and part.left.column == column]
        return list(filter(None, (self.item(_called(value), value) for value in values)))

    def _unit(self, rows: Node, column: str) -> str:
        return "" if is_group_size(rows, column) else self.glossary[column].unit

    def _written(self, rows: Node, column: str, amount: Decimal) -> str:
        typed, unit = self.evaluator.column(rows, column), self._unit(rows, column)
        if typed.type is ColumnType.DURATION:
            return typed.write(amount if amount == round(amount, 3) else to_digits(amount))
        return written(rounded(amount, unit), unit)


def as_amount(time: Date | Decimal) -> Decimal:
    return Decimal((time.start - datetime.min) // timedelta(microseconds=1)) if isinstance(time, Date) else time


def _are_moments_days_apart(first: Date | Decimal, last: Date) -> bool:
    return isinstance(first, Date) and first.grain is Grain.MOMENT and (last.start - first.start).days > 1


def _called(value: Node) -> str:
    if value.family is Family.EXTREME and value.rank == 1:
        return "highest" if value.direction > 0 else "lowest"
    return _STATISTICS.get(value.operator.family, "")
