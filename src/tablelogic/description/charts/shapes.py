"""Figures laid out as bars, a line, a histogram or a scatter. Places are percentages, to fit any width."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar, NamedTuple

from tablelogic.description.charts.axes import Axis, Tick, axis_over
from tablelogic.tables.stats import ColumnStats

MOST_POINTS = 400
_FEW_POINTS = 30
_BINS_TO_A_TICK = 5
_PERCENT_FOR_A_LETTER = 3.2  # of a plot on a phone
_MARGIN = 5
_ZERO = Decimal(0)


class ChartedValue(NamedTuple):
    """What an axis measures. `write_duration` is given if its amounts are seconds."""

    name: str
    write_duration: Callable[[Decimal], str] | None = None


class ChartItem(NamedTuple):
    """A figure with its words. On a line, it stands at a `time`."""

    label: str
    amount: Decimal
    text: str
    is_marked: bool = True
    time: Decimal = _ZERO


class ChartSpan(NamedTuple):
    """A bar or a level: where it lies along its axis and, in a plot, how high it reaches."""

    start: float
    length: float
    height: float = 0


class Callout(NamedTuple):
    """Words above the plot, with a line down to a point or, without a `y`, to the axis."""

    text: str
    x: float
    y: float | None = None
    row: int = 1


@dataclass(frozen=True)
class Bars:
    shape: ClassVar[str] = "bars"
    title: str
    alternative: str
    note: str
    bars: Sequence[tuple[ChartItem, ChartSpan]]
    has_track: bool


@dataclass(frozen=True)
class Plot:
    """Heights count from the bottom."""

    shape: str
    title: str
    alternative: str
    note: str
    x_ticks: Sequence[Tick]
    y_ticks: Sequence[Tick] = ()
    path: Sequence[tuple[float, float]] = ()
    dots: Sequence[tuple[float, float]] = ()
    columns: Sequence[ChartSpan] = ()
    callouts: Sequence[Callout] = ()
    levels: Sequence[ChartSpan] = ()


Chart = Bars | Plot


def bars(title: str, items: Sequence[ChartItem], note: str = "", whole: Decimal | None = None) -> Bars:
    """Lay out bars that start at zero. With a `whole`, each is drawn as a part of that."""
    amounts = [_ZERO, whole or _ZERO, *(item.amount for item in items)]
    axis = Axis(min(amounts), max(amounts))
    ends = [sorted((axis.place(0), axis.place(item.amount))) for item in items]
    laid_out = [(item, ChartSpan(start, round(end - start, 2))) for item, (start, end) in zip(items, ends, strict=True)]
    return Bars(title, _alternative("Bar chart", title, items), note, laid_out, whole is not None)


def thinned(amounts: Sequence[Decimal]) -> list[int]:
    """Return the indices that keep a line's outline: its ends, and the lowest and highest of each stretch."""
    if len(amounts) <= MOST_POINTS:
        return list(range(len(amounts)))
    size = -(-2 * len(amounts) // MOST_POINTS)
    stretches = [range(start, min(start + size, len(amounts))) for start in range(0, len(amounts), size)]
    return sorted(
        {0, len(amounts) - 1, *(end(one, key=amounts.__getitem__) for one in stretches for end in (min, max))}
    )


def line(title: str, quantity: ChartedValue, items: Sequence[ChartItem], levels: Sequence[ChartItem] = ()) -> Plot:
    """Lay out a line chart. Items and levels are in order of time, and a level holds until the next.

    The axis holds zero, unless that would flatten the line.
    """
    first, last, amounts = items[0], items[-1], [item.amount for item in (*items, *levels)]
    is_far_from_zero = 3 * (max(amounts) - min(amounts)) < max(map(abs, amounts))
    x = Axis(first.time, last.time, [(end.time, end.label) for end in (first, last)])
    y = axis_over(amounts if is_far_from_zero else [_ZERO, *amounts], quantity.write_duration)
    notes = [f"Dashed: {_listed(levels)}."] if levels else []
    if not y.low <= 0 <= y.high:
        notes.append("The axis does not start at zero.")
    path = [(x.place(item.time), y.place(item.amount)) for item in items]
    callouts = [
        Callout(item.text if item in (first, last) else _dated(item, point[0]), *point)
        for item, point in zip(items, path, strict=True)
        if item.is_marked
    ]
    edges = [0, *(min(max(x.place(level.time), 0), 100) for level in levels[1:]), 100]
    extremes = [end(items, key=lambda item: item.amount) for end in (min, max)]
    told = [item for item in items if item.is_marked or item in (first, last, *extremes)]
    return Plot(
        "line",
        title,
        _alternative("Line chart", title, told),
        " ".join(notes),
        x.ticks,
        y.ticks,
        path=path,
        dots=path if len(path) <= _FEW_POINTS else (),
        callouts=_stacked(callouts),
        levels=[
            ChartSpan(start, end - start, y.place(level.amount))
            for level, start, end in zip(levels, edges, edges[1:], strict=False)
        ],
    )


def histogram(quantity: ChartedValue, nouns: str, amounts: ColumnStats, marks: Sequence[ChartItem]) -> Plot:
    """Lay out a histogram or, for a handful of rows, a strip of dots."""
    counts, title = amounts.counts, quantity.name
    x = axis_over([*counts, amounts.least, amounts.greatest, *(mark.amount for mark in marks)], quantity.write_duration)
    callouts = _stacked([Callout(f"{mark.label} {mark.text}".strip(), x.place(mark.amount)) for mark in marks])
    alternative = _alternative(f"Distribution of {amounts.filled:,} {nouns}", title, marks)
    if amounts.filled == amounts.variety <= _FEW_POINTS:
        dots = [(x.place(amount), 50.0) for amount in counts]
        return Plot("strip", title, alternative, "", x.ticks, dots=dots, callouts=callouts)
    if amounts.variety <= _FEW_POINTS:
        width, heights = 1.6, {x.place(amount) - 0.8: count for amount, count in counts.items()}
    else:
        bins = _BINS_TO_A_TICK * (len(x.labels) - 1)
        in_bins = amounts.binned(x.low, x.high, bins)
        width, heights = 100 / bins, {100 * index / bins: count for index, count in in_bins.items()}
    y = axis_over([_ZERO, Decimal(max(heights.values()))])
    columns = [ChartSpan(round(start, 2), round(width, 2), y.place(count)) for start, count in sorted(heights.items())]
    note = f"Bars count {nouns}."
    return Plot("histogram", title, alternative, note, x.ticks, y.ticks, columns=columns, callouts=callouts)


def scatter(
    across: ChartedValue,
    up: ChartedValue,
    nouns: str,
    all_stats: Sequence[ColumnStats],
    pairs: Sequence[Sequence[Decimal]],
    r: str,
) -> Plot:
    """Lay out a scatter plot. Its axes cover all values, though the `pairs` that are drawn may be a sample."""
    x, y = (
        axis_over([stats.least, stats.greatest, *(pair[side] for pair in pairs)], one.write_duration)
        for side, (one, stats) in enumerate(zip((across, up), all_stats, strict=True))
    )
    count, size = len(pairs), all_stats[0].filled
    dots = [(x.place(a), y.place(b)) for a, b in pairs]
    title, total = f"{up.name} against {across.name}", f"{size:,} {nouns}"
    drawn = f", of which {count} are drawn" if count < size else ""
    note = f"Across: {across.name}. r = {r} over {total}{drawn}."
    return Plot("scatter", title, f"Scatter plot: {title}, for {total}; r = {r}.", note, x.ticks, y.ticks, dots=dots)


def _dated(item: ChartItem, x: float) -> str:
    """Return a point's figure, with its time if there is room between the point and the farther edge."""
    text = f"{item.text} ({item.label})"
    return text if _PERCENT_FOR_A_LETTER * len(text) <= max(x, 100 - x) + _MARGIN else item.text


def _stacked(callouts: Sequence[Callout]) -> list[Callout]:
    """Assign callouts to rows, the outermost at the top, so that no line crosses their words."""
    stacked: list[Callout] = []
    row, free = 1, (-1.0, 101.0)
    for callout in sorted(dict.fromkeys(callouts), key=lambda callout: -abs(callout.x - 50)):
        width, runs_right = _PERCENT_FOR_A_LETTER * (len(callout.text) + 2), callout.x <= 50
        start, end = (callout.x, callout.x + width) if runs_right else (callout.x - width, callout.x)
        if stacked and not free[0] < start < end < free[1]:
            row, free = row + 1, (-1.0, 101.0)
        free = (end, free[1]) if runs_right else (free[0], start)
        stacked.append(callout._replace(row=row))
    return stacked


def _alternative(shape: str, title: str, items: Sequence[ChartItem]) -> str:
    return f"{shape}: {title}. {_listed(items)}".strip()


def _listed(items: Sequence[ChartItem]) -> str:
    return "; ".join(f"{item.label} ({item.text})" if item.label else item.text for item in items)
