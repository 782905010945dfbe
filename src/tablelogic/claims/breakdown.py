"""Where a change lies: "Tyne accounted for $5,600 of the $6,000 fall in total sales, and the other stores for $400"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from tablelogic.claims.change import Sides, absences, counted_noun
from tablelogic.claims.finding import Finding
from tablelogic.claims.metric import Metric
from tablelogic.english.words import listed
from tablelogic.language.forms import Node, call, compares_values
from tablelogic.language.operators import Family
from tablelogic.wording.phrase_builder import PhraseBuilder

VERBS = {1: "rose", -1: "fell"}
_NOUNS = {1: "rise", -1: "fall"}


@dataclass(frozen=True)
class Breakdown(Finding):
    """A change in a metric, told by some groups of one category. Its first part has the earlier side on the left."""

    metric: Metric
    sides: Sides
    by: str
    cells: tuple[str, ...]
    direction: int
    """1 if what it tells of rose, -1 if that fell."""

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        if not (compares_values(head) and head.direction and rest):
            return
        before, after = Metric.read(head.left), Metric.read(head.right)
        if before and after and (sides := Sides.read(before[1], after[1])):
            figures = (Metric.read(value) for claim in (head, *rest) for value in claim.calls())
            for metric in dict.fromkeys(figure[0] for figure in figures if figure):
                by, cells = sides.groups_in([head, *rest], other_than=metric.column)
                if cells:
                    yield cls(metric, sides, by, cells, -head.direction)

    def moved(self, sides: Sides, metric: Metric | None = None) -> Node:
        """Return the claim that the metric moved in this finding's direction."""
        return call("less" if self.direction > 0 else "greater", *map((metric or self.metric).of, sides))

    def distance(self, sides: Sides) -> Node:
        """Return how far the metric moved in this finding's direction."""
        return call("diff", *[self.metric.of(side) for side in sides][:: -self.direction])

    def ends(self, prefix: str, sides: Sides) -> dict[str, Node]:
        return {f"{prefix}_start": self.metric.of(sides.before), f"{prefix}_end": self.metric.of(sides.after)}

    def from_to(self, builder: PhraseBuilder, prefix: str) -> str:
        return f"from {self.said(builder, f'{prefix}_start')} to {self.said(builder, f'{prefix}_end')}"

    def subject(self, builder: PhraseBuilder) -> str:
        return self.metric.named(builder, self.sides.before)[0]

    def placed(self, builder: PhraseBuilder, *cells: str) -> str:
        """Return "in Leeds" or "for Tea and Coffee together"."""
        places = [builder.terms.placed(self.by, cell) for cell in cells]
        return listed(places) + (" together" if len(cells) > 1 else "")

    def others(self, builder: PhraseBuilder) -> str:
        noun = builder.terms.words(self.by).noun
        is_plain = not builder.terms.is_flag(self.by) and not counted_noun(noun).startswith("values of ")
        return f"the other {counted_noun(noun)}" if is_plain and self.has("several") else "the rest"

    def several(self) -> dict[str, Node]:
        """Return the claim that two or more groups are not named."""
        return {"several": call("greater", call("count_distinct", self.rest.after, self.by), "1")}

    @property
    def rest(self) -> Sides:
        return self.sides.without(self.by, self.cells)


@dataclass(frozen=True)
class Contribution(Breakdown):
    """What some groups added to the change in a total. The rest is the whole less those, so the parts add up."""

    needs = ("total",)

    def values(self) -> dict[str, Node]:
        """A new or gone group has no total on one side, so each state of a group has its own value."""
        values: dict[str, Node] = {}
        for index, cell in enumerate(self.cells):
            group = self.sides.within(self.by, [cell])
            absence, side = ("new", group.after) if self.direction > 0 else ("gone", group.before)
            values |= {f"moved{index}": self.moved(group), f"part{index}": self.distance(group)}
            values[f"entered{index}"] = self.moved(group, Metric(Family.COUNT))
            values[f"absent{index}"] = absences(self.sides, self.by, cell)[absence]
            values[f"whole{index}"] = self.metric.of(side)
        values["total"] = self.distance(self.sides)
        for states in range(2 ** len(self.cells)):
            rest = values["total"]
            for index in range(len(self.cells)):
                rest = call("diff", rest, values[f"{'whole' if states >> index & 1 else 'part'}{index}"])
            values[f"rest{states}"] = rest
        return values | self.several()

    @staticmethod
    def names_for(are_absent: Sequence[bool]) -> list[str]:
        """Return the figures of groups of which these are new or gone. The last is the rest."""
        kinds = (("entered", "absent", "whole") if is_absent else ("moved", "part") for is_absent in are_absent)
        states = sum(is_absent << index for index, is_absent in enumerate(are_absent))
        return [*(f"{name}{index}" for index, names in enumerate(kinds) for name in names), f"rest{states}"]

    @property
    def names(self) -> list[str]:
        return self.names_for([self.has(f"absent{index}") for index in range(len(self.cells))])

    def is_whole(self) -> bool:
        said = {self.figures.get(name) for name in ("total", "several", *self.names)}
        return self.metric.adds_up and self.has("total", *self.names) and said.issuperset(self.parts())

    def amounts(self) -> list[str]:
        """Return the names of the groups' figures, and last that of the rest."""
        return [name for name in self.names if name.startswith(("part", "whole", "rest"))]

    def say(self, builder: PhraseBuilder) -> str:
        *parts, rest = (self.said(builder, name) for name in self.amounts())
        total, subject, others = self.said(builder, "total"), self.subject(builder), self.others(builder)
        absence = f" ({'new' if self.direction > 0 else 'gone'})"
        notes = [absence if self.has(f"absent{index}") else "" for index in range(len(self.cells))]
        opening = self.sides.opening(builder) + builder.heading(self.by, self.placed(builder, self.cells[0]))
        if rest.startswith("-"):
            moves = zip(parts, self.cells, notes, strict=True)
            named = listed([f"by {part} {self.placed(builder, cell)}{note}" for part, cell, note in moves])
            way = -self.direction if total.startswith("-") else self.direction
            net = f"a net {_NOUNS[way]} of {total.removeprefix('-')}" if _is_some(total) else "no net change"
            return (
                f"{opening}{subject} {VERBS[self.direction]} {named}, but {VERBS[-self.direction]} by {rest[1:]} "
                f"for {others}, which made {net}"
            )
        names = [self._named(builder, cell) + note for cell, note in zip(self.cells, notes, strict=True)]
        change = f"the {_NOUNS[self.direction]} of {total} in {subject}"
        if not _is_some(rest) and len(parts) == 1:
            return f"{opening}{names[0]} accounted for all of {change}"
        shares = [f"{name} for {part}" for name, part in zip([*names[1:], others], [*parts[1:], rest], strict=True)]
        return f"{opening}{names[0]} accounted for {parts[0]} of {', '.join([change, *shares[:-1]])}, and {shares[-1]}"

    def _named(self, builder: PhraseBuilder, cell: str) -> str:
        preposition, _, name = builder.terms.placed(self.by, cell).partition(" ")
        return name if preposition in ("in", "at", "for") else builder.terms.member(self.by, cell)


@dataclass(frozen=True)
class Split(Breakdown):
    """An average or a rate in some groups and in the rest, with those groups' share of the rows.

    The change is one of mix if the whole moved further than either part, which only a shift in shares can bring about.
    """

    needs = ("group_end", "rest_start", "rest_end")

    def values(self) -> dict[str, Node]:
        group, whole = self.sides.within(self.by, self.cells), self.distance(self.sides)
        values = {"whole_moved": self.moved(self.sides), "group_moved": self.moved(group)}
        values |= self.ends("group", group) | self.ends("rest", self.rest)
        for end, part, side in zip(("start", "end"), group, self.sides, strict=True):
            values[f"share_{end}"] = call("share", self.metric.weight(part), self.metric.weight(side))
        values["beyond_group"] = call("greater", whole, self.distance(group))
        values["beyond_rest"] = call("greater", whole, self.distance(self.rest))
        return values | self.several()

    @property
    def is_mix(self) -> bool:
        return self.has("whole_moved")

    def is_whole(self) -> bool:
        if self.metric.adds_up or not super().is_whole() or self.has("whole_moved") == self.has("group_moved"):
            return False
        if self.has("share_start") != self.has("share_end"):
            return False
        if not self.is_mix:
            return self.has("group_start") and not self.has("beyond_group") and not self.has("beyond_rest")
        was_there = self.has("share_start") and _is_some(self.cell("share_start"))
        return (
            self.has("beyond_rest", "share_start") and self.has("group_start") == self.has("beyond_group") == was_there
        )

    def say(self, builder: PhraseBuilder) -> str:
        subject, is_plural = self.metric.named(builder, self.sides.before)
        it, place = "they" if is_plural else "it", self.placed(builder, *self.cells)
        opening = self.sides.opening(builder) + builder.heading(self.by, place)
        rest = f"{self.from_to(builder, 'rest')} for {self.others(builder)}"
        if not self.is_mix:
            text = (
                f"{opening}{subject} {VERBS[self.direction]} {self.from_to(builder, 'group')} {place}, and went {rest}"
            )
            return f"{text}, while {self._share(builder, place)}" if self.has("share_start") else text
        if self.has("group_start"):
            within = f"{it} went {self.from_to(builder, 'group')} {place}, and {rest}"
        else:
            within = f"{it} came to {self.said(builder, 'group_end')} {place}, and went {rest}"
        moved = f"{subject} {VERBS[self.direction]} with a change of mix"
        return f"{opening}{moved}: {within}, but {self._share(builder, place)}"

    def _share(self, builder: PhraseBuilder, place: str) -> str:
        start, end = self.said(builder, "share_start"), self.said(builder, "share_end")
        things = self.metric.weights_named(builder, self.sides.before)
        return f"the share of {things} {place} " + (
            f"stayed at {end}" if start == end else f"went from {start} to {end}"
        )


@dataclass(frozen=True)
class Breadth(Breakdown):
    """A change that the whole shares with each of some groups, and with the rest if there is any."""

    needs = ("whole_moved",)

    def parts_named(self) -> dict[str, Sides]:
        groups = {f"group{index}": self.sides.within(self.by, [cell]) for index, cell in enumerate(self.cells)}
        return groups | {"rest": self.rest}

    def values(self) -> dict[str, Node]:
        values = {"whole_moved": self.moved(self.sides)}
        for name, sides in self.parts_named().items():
            values[f"{name}_moved"] = self.moved(sides)
            values |= {f"{name}_change": call("change", *map(self.metric.of, sides))} | self.ends(name, sides)
        return values | self.several()

    def is_whole(self) -> bool:
        told = [name for name in self.parts_named() if name != "rest" or self.has("rest_moved")]
        endings = ("moved", "change") if self.has("group0_change") else ("moved", "start", "end")
        names = {"whole_moved", *(f"{name}_{ending}" for name in told for ending in endings)}
        return len(told) > 1 and names == self.figures.keys() - ({"several"} if "rest" in told else set())

    def say(self, builder: PhraseBuilder) -> str:
        places = [self.placed(builder, cell) for cell in self.cells] + [f"for {self.others(builder)}"]
        moves = [
            f"{self._extent(builder, name)} {place}"
            for name, place in zip(self.parts_named(), places, strict=True)
            if self.has(f"{name}_moved")
        ]
        groups = "groups" if builder.terms.is_flag(self.by) else counted_noun(builder.terms.words(self.by).noun)
        change = f"the {_NOUNS[self.direction]} in {self.subject(builder)}"
        return f"{self.sides.opening(builder)}{change} was spread across {groups}: {listed(moves)}"

    def _extent(self, builder: PhraseBuilder, name: str) -> str:
        if not self.has(f"{name}_change"):
            return self.from_to(builder, name)
        return f"{'up' if self.direction > 0 else 'down'} {self.said(builder, f'{name}_change').removeprefix('-')}"


def _is_some(figure: str) -> bool:
    """Return whether a written figure is other than zero."""
    return any(digit in figure for digit in "123456789")
