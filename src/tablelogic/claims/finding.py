"""What the claims that an analyst makes share: several figures about one subject, said in one clause."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple, Self

from tablelogic.checking.inspector import Inspector
from tablelogic.checking.tagging.cues import Says
from tablelogic.checking.tagging.tokens import Span
from tablelogic.checking.verdict import Fault
from tablelogic.claims.base import Claim
from tablelogic.english.words import word_set
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.meanings import Meaning
from tablelogic.language.forms import Node, call, extreme_row, source_of
from tablelogic.language.operators import Family, Kind, Relation
from tablelogic.search.aggregates import Chance, Slice, TableAggregates
from tablelogic.search.stating import stated
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.terms import UNKNOWN_NOUN

MANY_EMPTY = 0.15
_OUT_OF = word_set("of among in across")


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

    def check(self, inspector: Inspector) -> None:
        """Its figures are checked one by one. What is left to it is which words go without saying, and the order."""
        values = self.values()
        inspector.tacit.update(self.tacit(inspector))
        for part in self.parts():
            inspector.visit(part)
        if self.has("empty"):  # "leaving out"
            inspector.use(
                [
                    at
                    for cue in inspector.reading.negations()[:1]
                    for at in cue.words
                    if inspector.reading.text(at) != "not"
                ]
            )
        for name in filter(self.has, ("median", "average", "empty")):
            inspector.require_beside(
                self.figures[name], values[name].rows if name == "empty" else values[name], self.parts()
            )

    def tacit(self, inspector: Inspector) -> Iterable[Node]:
        """The nodes that the finding's wording implies."""
        return ()

    def require_order(self, inspector: Inspector, *names: str) -> None:
        """Where no operator word tells these figures apart, their order does."""
        claims = [self.figures[name] for name in filter(self.has, names)]
        if not all(subject_of(claim) in inspector.word_at for claim in claims):
            inspector.require_order(claims)

    def require_range(self, inspector: Inspector, low: str, high: str) -> None:
        """ "From 13 to 54", with no other amount between its ends."""
        self.require_order(inspector, low, high)
        ends = [inspector.figure_at.get(self.figures[name]) for name in (low, high) if self.has(name)]
        is_bare = bool(ends) and subject_of(self.figures[low]) not in inspector.word_at
        if is_bare and ends[0] and ends[1] and self._amounts_between(inspector, ends[0], ends[1]):
            inspector.report(Fault.SIDES, self.figures[low], "another figure stands between the range's ends")
        if is_bare and ends[0] and ends[1] and inspector.reading.lead_in(ends[1][0]) == "from":
            inspector.report(Fault.SIDES, self.figures[high], "the range is said to start at its end")

    def _amounts_between(self, inspector: Inspector, first: Span, last: Span) -> bool:
        amounts = [one for one in self.parts() if is_figure(one) and one.left.family is not Family.HOP]
        texts = [inspector.reading.key(span[0]) for span in (first, last)]
        spans = [inspector.figure_at.get(one, first) for one in amounts]
        return any(first < span < last and inspector.reading.key(span[0]) not in texts for span in spans)

    def require_whole(self, inspector: Inspector, part: str, whole: str) -> None:
        """The second figure is what the first is out of: "180 of 1,027"."""
        first, second = (inspector.figure_at.get(self.figures[name]) for name in (part, whole))
        if not first or not second or self.cell(part) == self.cell(whole):
            return
        is_base = not _OUT_OF.isdisjoint(map(inspector.reading.text, (second[0] - 1, second[0] - 2)))
        is_anothers = inspector.reading.number(second[0] - 2) is not None and first[-1] != second[0] - 2
        is_anothers = is_anothers or (second[-1] + 2 == first[0] and inspector.reading.text(first[0] - 1) == "of")
        if not is_base or is_anothers or self._amounts_between(inspector, first if first < second else (0,), second):
            message = f"nothing says that {self.cell(part)!r} is out of {self.cell(whole)!r}"
            inspector.report(Fault.SIDES, self.figures[whole], message)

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


def ends_of_range(inspector: Inspector, rows: Node, column: str) -> list[Node]:
    """The lowest and the highest row, if the sentence says a range, which needs no superlatives."""
    ends = [extreme_row(rows, column, direction) for direction in (-1, 1)]
    return ends if inspector.reading.cues(Says.RANGE) else []


def empty_cells(rows: Node, column: str) -> dict[str, Node]:
    return {"empty": call("count", call("filter_empty", source_of(rows), column))}


def caveats(aggregates: TableAggregates, part: Slice, meaning: Meaning) -> list[str]:
    return ["empty"] * (aggregates.share_empty(part, meaning) > MANY_EMPTY)


def _figure(node: Node, evaluator: StrictEvaluator) -> Node | None:
    if node.operator.result is Kind.CLAIM:
        return node if evaluator.evaluate(node) else None
    return stated(node, evaluator)
