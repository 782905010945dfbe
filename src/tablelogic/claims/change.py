"""What changed from one period or table to another: "total sales fell from $40,200 in July to $34,200 in August"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from tablelogic.claims.finding import Finding, is_figure, values_in
from tablelogic.claims.metric import Metric
from tablelogic.claims.trend import Movement
from tablelogic.english.words import listed, plural
from tablelogic.language.forms import Node, call, grouping_of
from tablelogic.language.operators import Family, Relation
from tablelogic.tables.dates import DATE_ORDERS, MONTHS, read_date
from tablelogic.tables.numbers import read_number
from tablelogic.wording.phrase_builder import PhraseBuilder

MAX_NAMED_MEMBERS = 5
SOURCE = "table"
"""The name, or its start, of the column that says which of two stacked tables a row is from."""


class Sides(NamedTuple):
    """The earlier and the later rows. Both come from the same rows, by their cell in one column."""

    before: Node
    after: Node

    @classmethod
    def read(cls, before: Node, after: Node) -> Self | None:
        """Return the sides that these rows are, or that they are the same group of."""
        if before.family is after.family is Family.FILTER_IN and before.args[1:] == after.args[1:]:
            return cls.read(before.rows, after.rows)
        if not all(rows.family is Family.FILTER and rows.relation is Relation.EQ for rows in (before, after)):
            return None
        if before.column != after.column or before.value.args or after.value.args or grouping_of(before):
            return None
        if before.value == after.value:
            return cls.read(before.rows, after.rows)
        return cls(before, after) if before.rows == after.rows and _are_in_order(before, after) else None

    def within(self, by: str, cells: Sequence[str]) -> "Sides":
        """Return the rows of each side that have one of these cells."""
        return Sides(*(call("filter_eq" if len(cells) == 1 else "filter_in", side, by, *cells) for side in self))

    def without(self, by: str, cells: Sequence[str]) -> "Sides":
        """Return the rows of each side that have another cell."""
        sides = self
        for cell in cells:
            sides = Sides(*(call("filter_not_eq", side, by, cell) for side in sides))
        return sides

    def groups_in(self, claims: Sequence[Node], other_than: str = "") -> tuple[str, tuple[str, ...]]:
        """Return the first column by whose cells the claims pick rows of a side, and those cells."""
        tests = [
            test
            for claim in claims
            for test in claim.calls(Family.FILTER, Family.FILTER_IN)
            if test.rows in self and test.text != "filter_not_eq" and test.column != other_than
        ]
        cells = [value.text for test in tests if test.column == tests[0].column for value in test.args[2:]]
        return tests[0].column if tests else "", tuple(dict.fromkeys(cells))

    def placed(self, builder: PhraseBuilder) -> tuple[str, str]:
        """Return "in July" and "in August"."""
        first, last = (builder.terms.placed(side.column, side.value.text) for side in self)
        return first, last

    def opening(self, builder: PhraseBuilder) -> str:
        """Return what sets the scene for a statement about both sides, up to its subject."""
        first, last = (place.partition(" ")[2] for place in self.placed(builder))
        return f"{self.setting(builder)}from {first} to {last}, "

    def setting(self, builder: PhraseBuilder) -> str:
        return builder.setting(self.before.rows) + builder.timeline(self.before.column)


@dataclass(frozen=True)
class PeriodChange(Movement):
    """One metric on both sides. It rose or fell, was the same, or moved by less than a margin."""

    metric: Metric
    sides: Sides
    margin: str = "0"
    dates: str = ""
    """A column by whose dates the sides' lengths can be told."""
    needs = ("start", "end")

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        figures = [Metric.read(claim.left) for claim in (head, *rest[:1]) if is_figure(claim)]
        if len(figures) == 2 and figures[0] and figures[1]:
            (metric, before), (_, after) = figures[0], figures[1]
            bounds = [one.right.text for one in rest if one.text == "less" and one.left.family is Family.DIFF]
            dates = [value.column for value in values_in(rest, Family.DISTINCT)]
            if Sides.read(before, after) == (before, after):
                yield cls(metric, Sides(before, after), next(iter(bounds), "0"), next(iter(dates), ""))

    def values(self) -> dict[str, Node]:
        start, end = map(self.metric.of, self.sides)
        values = self.movement(start, end) | {
            "same": call("eq", start, end),
            "small_rise": call("less", call("diff", end, start), self.margin),
            "small_fall": call("less", call("diff", start, end), self.margin),
        }
        for end_name, side in zip(self.needs, self.sides, strict=True) if self.dates else ():
            values[f"days_{end_name}"] = call("count_distinct", call("by_day", side, self.dates), self.dates)
            values[f"dates_{end_name}"] = call("count_distinct", side, self.dates)
        return values

    def is_whole(self) -> bool:
        endings = [name for name in ("rose", "fell", "same", "small_rise", "small_fall") if self.has(name)]
        has_extent = self.has("change") or self.has("times")
        is_steady = endings in (["same"], ["small_rise", "small_fall"]) and not has_extent
        lengths = [name for name in self.figures if name.startswith(("days_", "dates_"))]
        are_paired = lengths in ([], ["days_start", "days_end"], ["dates_start", "dates_end"])
        return self.has(*self.needs) and are_paired and (is_steady or endings in (["rose"], ["fell"]))

    def length(self, end: str) -> str:
        """Return the name of the figure that gives the length of the "start" or "end" side, or "" if none does."""
        return next(filter(self.has, (f"days_{end}", f"dates_{end}")), "")

    def say(self, builder: PhraseBuilder) -> str:
        subject, is_plural = self.metric.named(builder, self.sides.before)
        subject, verb = self.sides.setting(builder) + subject, "were" if is_plural else "was"
        places = zip(self.sides.placed(builder), self.needs, strict=True)
        first, last = (place + self._length_note(builder, end) for place, end in places)
        start, end = self.said(builder, "start"), self.said(builder, "end")
        if self.has("same"):
            return f"{subject} {verb} the same {last} as {first} ({end})"
        if not self.has("small_rise"):
            return f"{subject} {self.moved(builder, first, last)}"
        margin = self.said(builder, "small_rise")
        margin = f"{margin[:-1]} percentage points" if margin.endswith("%") else margin
        return f"{subject} {verb} {start} {first} and {end} {last}, within the usual variation of ±{margin}"

    def _length_note(self, builder: PhraseBuilder, end: str) -> str:
        if not (name := self.length(end)):
            return ""
        count, unit = self.said(builder, name), "day" if name.startswith("days") else "date"
        return f" ({count} {unit if count == '1' else plural(unit)} of data)"


@dataclass(frozen=True)
class Turnover(Finding):
    """Groups that have rows on one side only."""

    sides: Sides
    by: str
    cells: tuple[str, ...]
    needs = ("start", "end")

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        counts = values_in([head, *rest[:1]], Family.DISTINCT)
        if len(counts) == 2 and (sides := Sides.read(counts[0].rows, counts[1].rows)):
            yield cls(sides, counts[0].column, sides.groups_in(rest)[1])

    def values(self) -> dict[str, Node]:
        values = dict(zip(self.needs, (call("count_distinct", side, self.by) for side in self.sides), strict=True))
        for index, cell in enumerate(self.cells):
            before, after = (call("count", rows) for rows in self.sides.within(self.by, [cell]))
            values |= {f"{way}{index}": claim for way, claim in absences(self.sides, self.by, cell).items()}
            values |= {
                f"has_new{index}": call("less", before, after),
                f"has_gone{index}": call("greater", before, after),
            }
        return values

    def is_whole(self) -> bool:
        names = [f"{way}{index}" for way in ("new", "gone") for index in range(len(self.cells))]
        are_paired = all(self.has(name) == self.has(f"has_{name}") for name in names)
        return super().is_whole() and are_paired and any(map(self.has, names))

    def members(self, way: str) -> list[str]:
        """Return the cells of the groups that are "new", or of those that are "gone"."""
        return [cell for index, cell in enumerate(self.cells) if self.has(f"{way}{index}")]

    def say(self, builder: PhraseBuilder) -> str:
        start, end = self.said(builder, "start"), self.said(builder, "end")
        clauses = []
        for way in filter(self.members, ("new", "gone")):
            names = [_set_off(builder.terms.member(self.by, cell)) for cell in self.members(way)]
            if self._names_all:
                clauses.append(f"{listed(names)} {'were' if len(names) > 1 else 'was'} {way}")
            else:
                clauses.append(f"{listed(names)} {'were' if len(names) > 1 else 'was'} among those {way}")
        number = f"stayed at {end}" if start == end else f"went from {start} to {end}"
        opening = f"{self.sides.opening(builder)}the number of {counted_noun(builder, self.by)}"
        return f"{opening} {number}: {', and '.join(clauses)}"

    @property
    def _names_all(self) -> bool:
        """Whether the named groups make up the change in their number, and neither list may have been cut."""
        new, gone = len(self.members("new")), len(self.members("gone"))
        start, end = (read_number(self.cell(name)) for name in self.needs)
        return bool(start and end and end.amount - start.amount == new - gone) and min(new, gone) < MAX_NAMED_MEMBERS


def absences(sides: Sides, by: str, cell: str) -> dict[str, Node]:
    """Return the claims that a group has no earlier rows ("new"), and that it has no later ones ("gone")."""
    before, after = (call("count", rows) for rows in sides.within(by, [cell]))
    # `Finding` takes an equality with a literal for a figure of any value, so none is "fewer than one" here.
    return {
        "new": call("less", before, "1"),
        "gone": call("less", after, "1"),
    }


def counted_noun(builder: PhraseBuilder, by: str) -> str:
    """Return the plural of a category's name, or "values of" it if it has none."""
    noun = builder.terms.words(by).noun
    head, of, rest = noun.partition(" of ")
    last = head.rpartition(" ")[2]
    return plural(head) + of + rest if last.isalpha() and last.islower() and noun[-1] != '"' else f"values of {noun}"


def _set_off(name: str) -> str:
    """Put a name in quotation marks if a list would show it as several."""
    return f'"{name}"' if (", " in name or " and " in name) and '"' not in name else name


def _are_in_order(before: Node, after: Node) -> bool:
    """Return whether two filters could pick an earlier and a later side. Nothing rises from Leeds to York."""
    if before.column.split()[:1] == [SOURCE]:
        return True
    cells = before.value.text, after.value.text
    if (low := read_number(cells[0])) and (high := read_number(cells[1])) and not (low.unit or high.unit):
        return low.amount < high.amount
    for first, last in ([read_date(cell, order) for cell in cells] for order in DATE_ORDERS):
        if first and last and first.has_year and last.has_year:
            return first.start < last.start
    return all(cell.lower() in MONTHS or any(map(str.isdigit, cell)) for cell in cells)
