"""Where a change lies: "Tyne accounted for $5,600 of the $6,000 fall in total sales, and the other stores for $400"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from tablelogic.claims.change import Sides, absences, counted_noun
from tablelogic.claims.finding import Finding
from tablelogic.claims.metric import Metric
from tablelogic.english.words import listed
from tablelogic.language.forms import Node, call, compares_values
from tablelogic.language.operators import Family, Relation
from tablelogic.lexicon import CURRENCY_SIGNS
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

    def is_level(self, prefix: str) -> bool:
        """Return whether a part has the same figure on both sides, which is then said once."""
        start, end = f"{prefix}_start", f"{prefix}_end"
        return self.has(start, end) and self.cell(start) == self.cell(end)

    def course(self, builder: PhraseBuilder, prefix: str) -> str:
        """Return "went from 4 to 5", "stayed at 4" or, for a part that is on one side only, "stood at 4"."""
        start, end = f"{prefix}_start", f"{prefix}_end"
        if self.is_level(prefix):
            return f"stayed at {self.said(builder, end)}"
        if self.has(start, end):
            return f"went {self.from_to(builder, prefix)}"
        return f"stood at {self.said(builder, start if self.has(start) else end)}"

    def subject(self, builder: PhraseBuilder) -> str:
        return self.metric.named(builder, self.sides.before)[0]

    def placed(self, builder: PhraseBuilder, *cells: str) -> str:
        """Return "in Leeds" or "for Tea and Coffee together"."""
        if len(cells) == 1:
            return builder.terms.placed(self.by, cells[0])
        return f"for {self.named(builder, *cells)} together"

    def named(self, builder: PhraseBuilder, *cells: str) -> str:
        """Return "Leeds" or "the Hardware category and the Network category"."""
        places = [builder.terms.placed(self.by, cell).partition(" ") for cell in cells]
        return listed(
            [
                name if preposition in ("in", "at", "for") else builder.terms.member(self.by, cell)
                for cell, (preposition, _, name) in zip(cells, places, strict=True)
            ]
        )

    def others(self, builder: PhraseBuilder) -> str:
        nouns = counted_noun(builder, self.by)
        is_plain = not builder.terms.is_flag(self.by) and not nouns.startswith("values of ")
        return f"the other {nouns}" if is_plain and self.has("several") else "the rest"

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
        if self.is_offset:
            moves = zip(parts, self.cells, notes, strict=True)
            named = listed([f"by {part} {self.placed(builder, cell)}{note}" for part, cell, note in moves])
            net = f"a net {_NOUNS[self.net]} of {total.removeprefix('-')}" if self.net else "no net change"
            return (
                f"{opening}{subject} {VERBS[self.direction]} {named}, but {VERBS[-self.direction]} by {rest[1:]} "
                f"for {others}, leaving {net}"
            )
        names = [self.named(builder, cell) + note for cell, note in zip(self.cells, notes, strict=True)]
        noun = _NOUNS[self.direction]
        is_money = any(sign in total for sign in CURRENCY_SIGNS)
        change = f"the {total} {noun} in {subject}" if is_money else f"the {noun} of {total} in {subject}"
        if is_nonzero(rest):
            names, parts = [*names, others], [*parts, rest]
        elif len(parts) == 1:
            is_exact = self.figures[self.amounts()[-1]].relation is Relation.EQ
            return f"{opening}{names[0]} accounted for {'all' if is_exact else 'virtually all'} of {change}"
        shares = [f"{name} for {part}" for name, part in zip(names[1:], parts[1:], strict=True)]
        return f"{opening}{names[0]} accounted for {parts[0]} of {', '.join([change, *shares[:-1]])}, and {shares[-1]}"

    @property
    def is_offset(self) -> bool:
        """Whether the rest moved the other way."""
        return self.cell(self.amounts()[-1]).startswith("-")

    @property
    def net(self) -> int:
        """The direction in which the whole moved, or 0."""
        if not is_nonzero(total := self.cell("total")):
            return 0
        return -self.direction if total.startswith("-") else self.direction


@dataclass(frozen=True)
class Split(Breakdown):
    """An average or a rate in some groups and in the rest, with those groups' share of the rows.

    The change is one of mix if the whole moved further than either part, which only a shift in shares can bring about.
    """

    needs = ("rest_start", "rest_end")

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
            return self.has("group_start", "group_end") and not (self.has("beyond_group") or self.has("beyond_rest"))
        if not self.has("beyond_rest", "share_start"):
            return False
        are_there = [is_nonzero(self.cell(name)) for name in ("share_start", "share_end")]
        are_said = are_there == [self.has("group_start"), self.has("group_end")]
        return are_said and any(are_there) and self.has("beyond_group") == all(are_there)

    def say(self, builder: PhraseBuilder) -> str:
        subject, is_plural = self.metric.named(builder, self.sides.before)
        place, names = self.placed(builder, *self.cells), self.named(builder, *self.cells)
        opening = self.sides.opening(builder) + builder.heading(self.by, builder.terms.placed(self.by, self.cells[0]))
        moved = f"{opening}{subject} {VERBS[self.direction]}"
        rest = f"{self.course(builder, 'rest')} for {self.others(builder)}"
        things = self.metric.weights_named(builder, self.sides.before)
        shares = f"{names} {self.course(builder, 'share')} of {things}" if self.has("share_start") else ""
        if self.is_mix:
            rest = rest.removeprefix("stayed ") if self.is_level("group") else rest
            within = f"{'they' if is_plural else 'it'} {self.course(builder, 'group')} {place} and {rest}"
            return f"{moved} with a change of mix: {within}, but {shares}"
        text = f"{moved} {self.from_to(builder, 'group')} {place}, and {rest}"
        return f"{text}, while {shares}" if shares else text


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
        groups = "groups" if builder.terms.is_flag(self.by) else counted_noun(builder, self.by)
        change = f"the {_NOUNS[self.direction]} in {self.subject(builder)}"
        return f"{self.sides.opening(builder)}{change} was spread across {groups}: {listed(moves)}"

    def _extent(self, builder: PhraseBuilder, name: str) -> str:
        if not self.has(f"{name}_change"):
            return self.from_to(builder, name)
        return f"{'up' if self.direction > 0 else 'down'} {self.said(builder, f'{name}_change').removeprefix('-')}"


def is_nonzero(figure: str) -> bool:
    """Return whether a written figure is other than zero."""
    return any(digit in figure for digit in "123456789")
