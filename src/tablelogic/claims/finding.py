"""The base of findings: claims that give several figures about one subject, in one clause."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple, Self

from tablelogic.claims.base import Claim
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Meaning
from tablelogic.language.forms import Node, call, source_of
from tablelogic.language.operators import Family, Kind, Relation
from tablelogic.search.aggregates import RowSubset, TableAggregates, TestResult
from tablelogic.search.stating import stated
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.terms import UNKNOWN_NOUN

MANY_EMPTY = 0.15


@dataclass(frozen=True)
class Finding(Claim):
    """A subclass's fields are its subject. `values` names what could be said, and `figures` holds what is said."""

    figures: Mapping[str, Node] = field(default_factory=dict, kw_only=True)
    needs: ClassVar[tuple[str, ...]]
    """The figures without which it cannot be said."""
    tells: ClassVar[tuple[str, ...]] = ()
    """Further figures that no later statement should repeat."""

    @classmethod
    @abstractmethod
    def subjects(cls, head: Node, rest: Sequence[Node]) -> Iterator[Self]:
        """Yield the findings, without figures, that could start with the conjunct `head`."""

    @abstractmethod
    def values(self) -> dict[str, Node]:
        """Return each figure's value or claim by name, in the order in which they are said."""

    @classmethod
    def recognise(cls, head: Node, rest: Sequence[Node]) -> Self | None:
        parts = {part.left if is_figure(part) else part: part for part in reversed([head, *rest])}
        for subject in cls.subjects(head, rest):
            finding = replace(subject, figures={name: parts[v] for name, v in subject.values().items() if v in parts})
            if head in finding.parts() and finding.is_whole():
                return finding
        return None

    def is_whole(self) -> bool:
        """Return whether `say` would say each of its figures, and lack none."""
        return self.has(*self.needs)

    def has(self, *names: str) -> bool:
        return all(name in self.figures for name in names)

    def parts(self) -> list[Node]:
        return list(dict.fromkeys(self.figures.values()))

    def filled(self, evaluator: StrictEvaluator, wanted: Sequence[str]) -> Self | None:
        """Return it with its figures computed, or None. Each of `wanted` names figures that are kept together."""
        values, found = self.values(), dict[str, Node]()
        for names in map(str.split, [" ".join(self.needs), *wanted]):
            figures = {name: _figure(values[name], evaluator) for name in names}
            if all(figures.values()):
                found |= {name: figure for name, figure in figures.items() if figure}
        finding = replace(self, figures={name: found[name] for name in values if name in found})
        return finding if finding.is_whole() else None

    def topics(self) -> tuple[Node, ...]:
        """Return the values that it tells, which no other statement should tell again."""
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
        # Not "with no income", which a reader would take for an income of zero.
        lack = f"recorded {builder.terms.words(rows.column).noun}"
        return f", leaving out {count}{noun} with no {'answer' if builder.terms.is_question(rows.column) else lack}"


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
    test: TestResult | None = None
    """For a finding that is notable only if chance does not explain it."""
    survives_groups: Callable[[], bool] | None = None
    """For a finding that the make-up of the rows could fake. It is called only if the candidate is chosen."""


def is_figure(claim: Node) -> bool:
    is_equality = claim.family is Family.COMPARE and claim.relation in (Relation.EQ, Relation.ROUND_EQ)
    return is_equality and bool(claim.left.args) and not claim.right.args


def values_in(claims: Sequence[Node], *families: Family) -> list[Node]:
    """Return the values of these families that the claims state."""
    return [claim.left for claim in claims if is_figure(claim) and claim.left.family in families]


def subject_of(claim: Node) -> Node:
    """Return the row that a stated cell or extreme belongs to, or else the value itself."""
    if claim.left.family is Family.EXTREME:
        return claim.left.changed(Family.EXTREME_ROW)
    return claim.left.rows if claim.left.family is Family.HOP else claim.left


def empty_cells(rows: Node, column: str) -> dict[str, Node]:
    return {"empty": call("count", call("filter_empty", source_of(rows), column))}


def caveats(aggregates: TableAggregates, part: RowSubset, meaning: Meaning) -> list[str]:
    return ["empty"] if aggregates.share_empty(part, meaning) > MANY_EMPTY else []


def _figure(node: Node, evaluator: StrictEvaluator) -> Node | None:
    if node.operator.result is Kind.CLAIM:
        return node if evaluator.evaluate(node) else None
    return stated(node, evaluator)
