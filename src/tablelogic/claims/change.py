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
from tablelogic.wording.phrase_builder import PhraseBuilder

MAX_NAMED_MEMBERS = 5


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
        return cls(before, after) if before.rows == after.rows else None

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
    needs = ("start", "end")

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        figures = [Metric.read(claim.left) for claim in (head, *rest[:1]) if is_figure(claim)]
        if len(figures) == 2 and figures[0] and figures[1]:
            (metric, before), (_, after) = figures[0], figures[1]
            bounds = [one.right.text for one in rest if one.text == "less" and one.left.family is Family.DIFF]
            if Sides.read(before, after) == (before, after):
                yield cls(metric, Sides(before, after), *bounds[:1])

    def values(self) -> dict[str, Node]:
        start, end = map(self.metric.of, self.sides)
        return self.movement(start, end) | {
            "same": call("eq", start, end),
            "small_rise": call("less", call("diff", end, start), self.margin),
            "small_fall": call("less", call("diff", start, end), self.margin),
        }

    def is_whole(self) -> bool:
        endings = [name for name in ("rose", "fell", "same", "small_rise", "small_fall") if self.has(name)]
        has_extent = self.has("change") or self.has("times")
        is_steady = endings in (["same"], ["small_rise", "small_fall"]) and not has_extent
        return self.has(*self.needs) and (is_steady or endings in (["rose"], ["fell"]))

    def say(self, builder: PhraseBuilder) -> str:
        subject, is_plural = self.metric.named(builder, self.sides.before)
        subject, (first, last) = self.sides.setting(builder) + subject, self.sides.placed(builder)
        start, end = self.said(builder, "start"), self.said(builder, "end")
        if self.has("same"):
            return f"{subject} {'were' if is_plural else 'was'} the same {last} as {first} ({end})"
        if not self.has("small_rise"):
            return f"{subject} {self.moved(builder, first, last)}"
        margin = self.said(builder, "small_rise")
        margin = f"{margin[:-1]} percentage points" if margin.endswith("%") else margin
        return f"{subject} went from {start} {first} to {end} {last}, within the usual variation of ±{margin}"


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
        noun, start, end = builder.terms.words(self.by).noun, self.said(builder, "start"), self.said(builder, "end")
        clauses = []
        for way in ("new", "gone"):
            if names := [builder.terms.member(self.by, cell) for cell in self.members(way)]:
                among = "among those " if len(names) == MAX_NAMED_MEMBERS else ""
                clauses.append(f"{listed(names)} {'were' if len(names) > 1 else 'was'} {among}{way}")
        number = f"stayed at {end}" if start == end else f"went from {start} to {end}"
        return f"{self.sides.opening(builder)}the number of {counted_noun(noun)} {number}: {', and '.join(clauses)}"


def absences(sides: Sides, by: str, cell: str) -> dict[str, Node]:
    """Return the claims that a group has no earlier rows ("new"), and that it has no later ones ("gone")."""
    before, after = (call("count", rows) for rows in sides.within(by, [cell]))
    # `Finding` takes an equality with a literal for a figure of any value, so none is "fewer than one" here.
    return {
        "new": call("less", before, "1"),
        "gone": call("less", after, "1"),
    }


def counted_noun(noun: str) -> str:
    """Return the plural of a category's name. A header in quotation marks has none."""
    return f"values of {noun}" if noun.endswith(('"', ")")) else plural(noun)
