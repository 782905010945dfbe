"""Aligns a sentence's tags with a form's nodes, and collects what does not fit."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from tablelogic.checking.tagging.attachment import distance
from tablelogic.checking.tagging.cues import Cue, Says
from tablelogic.checking.tagging.reading import Reading
from tablelogic.checking.tagging.tokens import Span
from tablelogic.checking.verdict import Fault, Problem
from tablelogic.english.words import plural
from tablelogic.glossary.headers import Sense, column_words
from tablelogic.language.forms import Node, column_of, counts_groups, leaves_of, literal_last, texts_of
from tablelogic.language.operators import Family, Kind
from tablelogic.tables.numbers import read_number
from tablelogic.wording.terms import UNKNOWN_NOUN, Naming, Terms

Positions = frozenset[int]
NOWHERE: Positions = frozenset()


class Inspector(ABC):
    def __init__(self, root: Node, sentence: str, caption: str, terms: Terms, strict: bool) -> None:
        self.root, self.terms = root, terms
        self.paths = {node: path for path, node in reversed(list(root.walk()))}
        self.values_of: defaultdict[str | None, set[str]] = defaultdict(set)
        """The literals that stand beside each column."""
        spellings: defaultdict[str, list[str]] = defaultdict(list)
        for path, value in leaves_of(root, Kind.VALUE):
            column = own_column(root.at(path[:-1]))
            self.values_of[column].add(value.text)
            spellings[value.text] += [value.text, *([] if column is None else [terms.literal(column, value.text)])]
        sizes = {node.column for node in root.calls() if "column" in node.fields and counts_groups(node)}
        namings = {
            column: Naming(column_words(column), ()) if column in sizes else terms.naming(column)
            for column in texts_of(root, Kind.COLUMN)
        }
        nouns = f"{terms.noun} {plural(terms.noun)}" if terms.noun else ""
        nouns += f" {caption}" * (" " not in caption and terms.noun in ("", UNKNOWN_NOUN))
        self.reading = Reading(
            sentence, {text: [*{*all_}] for text, all_ in spellings.items()}, namings, caption, nouns, strict
        )
        self.numeric = {node.column for node in root.calls() if _takes_numbers(node)}
        """The columns that a number could be said of."""
        self.amounts = {node.column for node in root.calls() if _is_statistic(node)}
        """Those of them that a name or a date could not be said of."""
        self.problems: list[Problem] = []
        self.said_at: dict[Node, Positions] = {}
        self.tacit: set[Node] = set()
        """Nodes that a finding's wording implies, so that they need no word of their own."""
        self.same_as: dict[Node, Node] = {}
        """Filters whose test is said by another's words."""
        self.repeatable: set[Says] = set()
        """What the form says, and a sentence may say more than once."""
        self.figure_at: dict[Node, Span] = {}
        """Where each node's literal is said."""
        self.word_at: dict[Node, Span] = {}
        """Where each node's operator is said."""
        self.claimed: dict[Span, str | None] = {}
        """The column that each mention was taken for."""

    @abstractmethod
    def visit(self, node: Node) -> Positions:
        """The tokens that say this node."""

    @abstractmethod
    def figure(self, claim: Node) -> Positions:
        """The tokens that say the literal of a comparison which has one."""

    def report(self, kind: Fault, node: Node, message: str) -> Positions:
        """Returns the tokens that say the node: none."""
        node = node if node in self.paths else next((one for one in self.paths if one.args == node.args), self.root)
        if (problem := Problem(kind, message, node, self.paths[node])) not in self.problems:
            self.problems.append(problem)
        return NOWHERE

    def use(self, positions: Collection[int]) -> Positions:
        """Marks tokens as accounted for by the form."""
        self.reading.used.update(positions)
        return frozenset(positions)

    def take(self, node: Node, cues: Sequence[Cue], missing: str = "", kind: Fault = Fault.OPERATOR) -> Positions:
        """Aligns the node with one of the cues, if possible one that nothing else accounts for."""
        if not cues:
            return (
                NOWHERE if node in self.tacit else self.report(kind, node, missing or f"nothing says '{node.family}'")
            )
        cue = min(cues, key=lambda cue: (cue.at in self.reading.used, self.reading.is_borrowed(cue.at)))
        self.word_at[node] = cue.words
        return self.use(cue.words)

    def require(self, node: Node, *kinds: Says) -> Positions:
        self.repeatable.update(kinds)
        return self.take(node, self.reading.cues(*kinds))

    def require_column(self, node: Node, column: str | None) -> None:
        """A date goes without saying, and "heavier" says a weight."""
        reading = self.reading
        if column is None or reading.columns[column] or not reading.namings[column].names:
            return
        scales = {cue.degree.scale for cue in reading.cues(Says.COMPARATIVE, Says.SUPERLATIVE)} - {"level", "size"}
        if reading.words(column).sense is not Sense.DATE and not any(map(reading.words(column).is_implied_by, scales)):
            self.report(Fault.COLUMN, node, f"nothing names {column!r}")

    def sides(self, pair: Node) -> tuple[Positions, int | None, int | None]:
        """The tokens of both sides, and where each begins to differ from the other."""
        first, second = self.visit(pair.left), self.visit(pair.right)
        return first | second, min(first - second, default=None), min(second - first, default=None)

    def require_order(self, claims: Sequence[Node]) -> None:
        """The literals come in this order."""
        for claim, later in pairwise(claim for claim in claims if claim in self.figure_at):
            if self.figure_at[claim] > self.figure_at[later] and claim.right != later.right:
                self.report(Fault.SIDES, claim, f"{claim.right.text!r} and {later.right.text!r} are exchanged")

    def require_beside(self, claim: Node, node: Node, others: Collection[Node]) -> None:
        """No other claim's literal is nearer to the word for the node."""
        if claim in self.figure_at and (word := self.word_at.get(node)):
            rivals = [self.figure_at[one] for one in others if one in self.figure_at and one.right != claim.right]
            numbers = [span[0] for span in rivals if self.reading.number(span[0]) is not None]
            passing = self.reading.in_long_name | self.reading.quoted
            if distance(self.reading, word, self.figure_at[claim], passing) > distance(self.reading, word, numbers):
                self.report(Fault.SIDES, claim, f"{claim.right.text!r} has changed places with another figure")


def own_column(node: Node) -> str | None:
    """The table's column that a test's or a comparison's literal belongs to."""
    node = literal_last(node) if node.family is Family.COMPARE else node
    return None if counts_groups(node) else column_of(node)


def _is_statistic(node: Node) -> bool:
    return not {node.family, node.operator.variant}.isdisjoint((Family.SUM, Family.AVG, Family.MEDIAN))


def _takes_numbers(node: Node) -> bool:
    if "value" in node.fields:
        return bool(node.direction) or read_number(node.value.text) is not None
    return "column" in node.fields and node.family is not Family.FILTER_ALL
