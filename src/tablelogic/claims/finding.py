"""What the claims that an analyst makes share: several figures about one subject, said in one clause."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple, Self

from tablelogic.claims.base import Claim
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Meaning
from tablelogic.language.forms import Node, call, source_of
from tablelogic.language.operators import Family, Kind, Relation
from tablelogic.search.aggregates import Chance, Slice, TableAggregates
from tablelogic.search.stating import stated
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.terms import UNKNOWN_NOUN

MANY_EMPTY = 0.15


@dataclass(frozen=True)
class Finding(Claim):
    """Its fields are its subject. `values` names all that could be said of that, and `figures` holds what is."""

    figures: Mapping[str, Node] = field(default_factory=dict, kw_only=True)
    needs: ClassVar[tuple[str, ...]]
    tells: ClassVar[tuple[str, ...]] = ()
    """The other figures that would be no news afterwards."""

    @classmethod
    @abstractmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        """The findings that could open with this conjunct, without their figures."""

    @abstractmethod
    def values(self) -> dict[str, Node]:
        """In the order of saying. A claim stands for itself."""

    @classmethod
    def recognise(cls, head: Node, rest: Sequence[Node]) -> Self | None:
        parts = {part.left if is_figure(part) else part: part for part in reversed([head, *rest])}
        for subject in cls.subjects(head, rest):
            finding = replace(subject, figures={name: parts[v] for name, v in subject.values().items() if v in parts})
            if head in finding.parts() and finding.is_whole():
                return finding
        return None

    def is_whole(self) -> bool:
        """Whether `say` would say each of its figures, and lack none."""
        return self.has(*self.needs)

    def has(self, *names: str) -> bool:
        return all(name in self.figures for name in names)

    def parts(self) -> list[Node]:
        return list(dict.fromkeys(self.figures.values()))

    def filled(self, evaluator: StrictEvaluator, wanted: Sequence[str]) -> Self | None:
        """With the figures that it needs, and each wanted set of others ("second second_name") that the table has."""
        values, found = self.values(), dict[str, Node]()
        for names in map(str.split, [" ".join(self.needs), *wanted]):
            figures = {name: _figure(values[name], evaluator) for name in names}
            if all(figures.values()):
                found |= {name: figure for name, figure in figures.items() if figure}
        finding = replace(self, figures={name: found[name] for name in values if name in found})
        return finding if finding.is_whole() else None

    def topics(self) -> tuple[Node, ...]:
        """The values that it tells, which no other statement should tell again."""
        figures = [figure for name, figure in self.figures.items() if name in self.needs or name in self.tells]
        return tuple(figure.left for figure in figures if is_figure(figure))

    def said(self, builder: PhraseBuilder, name: str) -> str:
        return builder.figure(self.figures[name])

    def cell(self, name: str) -> str:
        return self.figures[name].right.text

    def caveat(self, builder: PhraseBuilder) -> str:
        if not self.has("empty"):
            return ""
        rows, count = self.figures["empty"].left.rows, self.said(builder, "empty")
        noun = "" if builder.noun == UNKNOWN_NOUN else f" {builder.nouns(count != '1')}"
        lack = "answer" if builder.terms.is_question(rows.column) else builder.terms.words(rows.column).noun
        return f", leaving out {count}{noun} with no {lack}"


@dataclass(frozen=True)
class Lone(Finding):
    """A single figure that the search finds worth stating. Read back, it is a plain count or aggregate."""

    value: Node
    needs = ("value",)

    @classmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        return iter(())

    def values(self) -> dict[str, Node]:
        return {"value": self.value}

    def say(self, builder: PhraseBuilder) -> str:
        return f"{builder.value(self.value)} was {self.said(builder, 'value')}"


class Candidate(NamedTuple):
    """A finding that the search's aggregates suggest, before its figures are worked out."""

    kind: str
    finding: Finding
    wanted: Sequence[str]
    worth: float
    about: tuple[Meaning, ...]
    """The measure first."""
    chance: Chance | None = None
    """For a finding that is notable only if chance does not explain it."""


def is_figure(claim: Node) -> bool:
    is_equality = claim.family is Family.COMPARE and claim.relation in (Relation.EQ, Relation.ROUND_EQ)
    return is_equality and bool(claim.left.args) and not claim.right.args


def values_in(claims: Sequence[Node], *families: Family) -> list[Node]:
    """The values of these families that the claims state."""
    return [claim.left for claim in claims if is_figure(claim) and claim.left.family in families]


def subject_of(claim: Node) -> Node:
    """The row that a stated cell or extreme belongs to; else the value itself."""
    if claim.left.family is Family.EXTREME:
        return claim.left.changed(Family.EXTREME_ROW)
    return claim.left.rows if claim.left.family is Family.HOP else claim.left


def empty_cells(rows: Node, column: str) -> dict[str, Node]:
    return {"empty": call("count", call("filter_empty", source_of(rows), column))}


def caveats(aggregates: TableAggregates, part: Slice, meaning: Meaning) -> list[str]:
    return ["empty"] * (aggregates.share_empty(part, meaning) > MANY_EMPTY)


def _figure(node: Node, evaluator: StrictEvaluator) -> Node | None:
    if node.operator.result is Kind.CLAIM:
        return node if evaluator.evaluate(node) else None
    return stated(node, evaluator)
