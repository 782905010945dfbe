"""How far a measure ranges, and where it peaks: "precipitation peaked at 55.9 mm on 15 March 2015"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean, median
from typing import Self

from tablelogic.claims.finding import Candidate, Finding, caveats, empty_cells, values_in
from tablelogic.glossary.headers import column_words
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.language.forms import Node, call, extreme_row, grouping_of
from tablelogic.language.operators import Family
from tablelogic.search import significance
from tablelogic.search.aggregates import TableAggregates
from tablelogic.search.robustness import contrast, holds_within_groups
from tablelogic.search.series import Series, all_series, is_on_a_scale
from tablelogic.wording.degrees import superlative
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.terms import UNKNOWN_NOUN

_FEW_VALUES = 5
_MANY_VALUES = 20
_SMALLEST_BURST = 0.015  # of all rows
_SKEWED = 1.4
_STEADY = 0.7
_FEW_MEMBERS = 0.035


@dataclass(frozen=True)
class Spread(Finding):
    rows: Node
    column: str
    place: str | None = None
    """The column that says where each end lies."""
    needs = ("low", "high")
    tells = ("median",)

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        place = next((hop.column for hop in values_in(rest, Family.HOP)), None)
        return (cls(low.rows, low.column, place) for low in values_in([head], Family.EXTREME) if low.direction < 0)

    def values(self) -> dict[str, Node]:
        values = {}
        for end, direction in (("low", -1), ("high", 1)):
            values[end] = (row := extreme_row(self.rows, self.column, direction)).changed(Family.EXTREME)
            if self.place is not None:
                values[f"{end}_place"] = call("hop", row, self.place)
        values["median"] = call("median", self.rows, self.column)
        return values if grouping_of(self.rows) else values | empty_cells(self.rows, self.column)

    def say(self, builder: PhraseBuilder) -> str:
        places = {end: self.cell(f"{end}_place") for end in ("low", "high") if self.has(f"{end}_place")}

        def end(name: str) -> str:
            figure, place = self.said(builder, name), str(self.place)
            if name not in places:
                return figure
            if not builder.names_rows(self.rows, place):
                return f"{figure} (one {builder.noun_of(self.rows)} {builder.terms.placed(place, places[name])})"
            if len(places) == 2 and builder.is_series(self.rows, place):
                return f"{figure} {builder.terms.placed(place, places[name])}"
            return f"{figure} ({builder.terms.member(place, places[name])})"

        middle = f", with a median of {self.said(builder, 'median')}" if self.has("median") else ""
        subject = builder.series(self.rows, self.column)
        return f"{subject} ranged from {end('low')} to {end('high')}{middle}{self.caveat(builder)}"


@dataclass(frozen=True)
class Peak(Finding):
    """The extreme of a series, or the one row that stands out where rows have no names."""

    rows: Node
    column: str
    places: tuple[str, ...]
    direction: int = 1
    needs = ("peak",)

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        for peak in values_in([head], Family.EXTREME):
            places = [hop.column for hop in values_in(rest, Family.HOP) if hop.rows == peak.changed(Family.EXTREME_ROW)]
            yield cls(peak.rows, peak.column, tuple(places), peak.direction)

    def values(self) -> dict[str, Node]:
        row = extreme_row(self.rows, self.column, self.direction)
        values = {"peak": row.changed(Family.EXTREME)}
        values |= {f"place{index}": call("hop", row, place) for index, place in enumerate(self.places)}
        return values | {"median": call("median", self.rows, self.column)}

    def is_whole(self) -> bool:
        return self.has("peak", "median")

    def say(self, builder: PhraseBuilder) -> str:
        cells = {place: self.cell(name) for at, place in enumerate(self.places) if self.has(name := f"place{at}")}
        where = "".join(f" {builder.terms.placed(place, cell)}" for place, cell in cells.items())
        peak, middle = self.said(builder, "peak"), self.said(builder, "median")
        words = builder.words(self.rows, self.column)
        # A rank's peak would be its smallest number.
        if len(cells) == 1 and builder.is_series(self.rows, *cells) and not words.reverses("level"):
            verb = "peaked at" if self.direction > 0 else "hit a low of"
            subject = builder.timeline(*cells) + builder.series(self.rows, self.column)
            return f"{subject} {verb} {peak}{where}, against a median of {middle}"
        top, noun = superlative(words, self.direction, of_noun=True), builder.noun_of(self.rows)
        if noun != UNKNOWN_NOUN:
            top = f"the {top} {words.noun} for a single {noun}"
        else:  # beside a group's name, "single" keeps the row from passing for its group
            names_group = not all(builder.is_time(self.rows, place) for place in cells)
            top = f"the {top} {'single' if names_group else 'recorded'} {words.noun}"
        top += f" {'were' if words.is_plural else 'was'} {peak}{where and ','}{where}"
        return f"{builder.setting(self.rows)}{top}, against a median of {middle}"


@dataclass(frozen=True)
class Typical(Finding):
    """The median beside the average, from which a long tail sets it apart."""

    rows: Node
    column: str
    needs = ("median", "average")

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        return (cls(middle.rows, middle.column) for middle in values_in([head], Family.MEDIAN))

    def values(self) -> dict[str, Node]:
        values = {"median": call("median", self.rows, self.column), "average": call("avg", self.rows, self.column)}
        return values if grouping_of(self.rows) else values | empty_cells(self.rows, self.column)

    def say(self, builder: PhraseBuilder) -> str:
        words = builder.summed(Family.MEDIAN, self.rows, self.column)
        return (
            f"{builder.setting(self.rows)}the {words.noun} {'were' if words.is_plural else 'was'} "
            f"{self.said(builder, 'median')}, against an average of {self.said(builder, 'average')}"
            f"{self.caveat(builder)}"
        )


def candidates(aggregates: TableAggregates) -> Iterator[Candidate]:
    for series in all_series(aggregates):
        yield from _of_series(aggregates, series)
    for measure in aggregates.measures:
        part = aggregates.rows_for(measure)
        summary, label = aggregates.summary(part, measure), aggregates.label_in(part)
        is_amount = measure.aggregate is not Aggregate.NONE and not aggregates.may_be_codes(measure)
        if aggregates.distinct(measure) < _FEW_VALUES or not summary.plain.filled or not is_amount:
            continue
        place = label or (aggregates.time if aggregates.is_series else None)
        wanted = [*(["low_place", "high_place"] if place else []), "median", *caveats(aggregates, part, measure)]
        # A range that starts at nothing, or fills its scale, tells little.
        worth = 0.55 - 0.15 * (summary.low == 0) - 0.3 * (summary.low == 0 and summary.high in (1, 100))
        yield Candidate(
            "spread", Spread(part.rows, measure.header, place.header if place else None), wanted, worth, (measure,)
        )
        is_skewed = summary.plain.mean > _SKEWED * summary.median > 0 and summary.plain.filled > _MANY_VALUES
        may_average = aggregates.statistic(measure, part) is not None
        if (
            is_skewed and may_average and (place or not aggregates.is_panel)
        ):  # in a panel it only shows that the groups differ
            yield Candidate(
                "spread", Typical(part.rows, measure.header), caveats(aggregates, part, measure), 0.62, (measure,)
            )
        if not place:
            finding = Peak(part.rows, measure.header, tuple(one.header for one in _places(aggregates)))
            wanted = [*(f"place{at}" for at in range(len(finding.places))), "median"]
            test = aggregates.test("no outlier", summary.outlier_p_value)
            yield Candidate("outlier", finding, wanted, 0.9, (measure,), test)


def _places(aggregates: TableAggregates) -> list[Meaning]:
    """Return the columns that tell a reader which row it was."""
    keys = map(aggregates.glossary.__getitem__, aggregates.key)
    keyed = [
        one
        for one in keys
        if one.role is not Role.TIME and (one.role is not Role.IDENTIFIER or aggregates.glossary.rows)
    ]
    things = [one for one in aggregates.categories if column_words(one.name).entity]
    return [*(keyed or things[:1])[:2], *filter(None, [aggregates.time])]


def _of_series(aggregates: TableAggregates, series: Series) -> Iterator[Candidate]:
    for direction in series.peaks if len(series.fine.values) > _FEW_VALUES else ():
        values = [direction * value for value in series.fine.values]
        at, middle, edge = values.index(top := max(values)), median(values), max(1, len(values) // 10)
        if at == 0 and series.measure is None:
            continue  # a log's first period often gathers all that came before
        if series.measure is None and top < _SMALLEST_BURST * series.scope.size:
            continue
        if top == 0 and series.measure and series.measure.aggregate is Aggregate.MEAN:
            continue  # a level that drops to exactly nothing has more likely gone unmeasured
        finding = Peak(series.fine.rows, series.column, (series.time.header,), direction)
        p_value = significance.spike_test(series.fine.values, at)
        if series.measure is None and significance.rank_correlation(values) < _STEADY:
            p_value = min(p_value, significance.burst_test(values, at))
        spike = aggregates.test(series.null("no spike"), p_value)
        survives = partial(_peak_survives, aggregates, series, at)
        height = 1.0 if series.measure and is_on_a_scale(series.measure) else 2 * (top - middle) / (abs(middle) or 1e-9)
        worth = (0.8 if direction > 0 else 0.55) + 0.3 * min(1.0, height) + series.bonus
        # One more step of a steady rise is no peak.
        comes_down = top - max(fmean(values[:edge]), fmean(values[-edge:])) > 0.4 * (top - min(values))
        if comes_down or abs(significance.rank_correlation(values)) < _STEADY:
            yield Candidate("peak", finding, ["place0 median"], worth, series.about, spike, survives)
        if comes_down:
            hill = aggregates.test("no memory", significance.autocorrelation_test(values))
            yield Candidate("peak", finding, ["place0 median"], worth - 0.25, series.about, hill, survives)


def _peak_survives(aggregates: TableAggregates, series: Series, at: int) -> bool:
    """Return whether a peak stands above earlier and later times within the main groups too."""
    sizes = series.fine.sizes
    if aggregates.is_panel and abs(sizes[at] - fmean(sizes)) > _FEW_MEMBERS * fmean(sizes):
        return False
    if series.measure is None or series.fine.statistic is not Family.AVG or (aggregates.is_series and not series.by):
        return True
    (start, end), y = series.fine.bounds[at], aggregates.centred(series.measure)
    sides = [(None, start), *([] if end is None else [(end, None)])]
    contrasts = (contrast(series.between(aggregates, *side), series.between(aggregates, start, end)) for side in sides)
    return all(holds_within_groups(aggregates, series.scope, x, y, series.columns) for x in contrasts)
