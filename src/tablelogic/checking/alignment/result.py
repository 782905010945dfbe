"""The input and the result of alignment, both immutable."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

from tablelogic.checking.tagging.cues import CueKind
from tablelogic.checking.tagging.sentence import TaggedSentence
from tablelogic.checking.tagging.tokens import TokenSpan
from tablelogic.checking.verdict import Problem, ProblemKind
from tablelogic.claims.finding import is_figure
from tablelogic.language.forms import Node, NodePath, column_of, counts_groups, literal_last
from tablelogic.language.operators import Family
from tablelogic.table import Table
from tablelogic.wording.terms import Terms

Positions = frozenset[int]
NO_TOKENS: Positions = frozenset()
MAX_REPORTED = 20  # problems of one sort, which bounds the output for a long sentence


@dataclass(frozen=True)
class FormAndSentence:
    """An indexed form beside its tagged sentence."""

    root: Node
    sentence: TaggedSentence
    terms: Terms
    table: Table | None
    has_caption: bool
    paths: Mapping[Node, NodePath]
    """The first place of each node in the form."""
    literals: Mapping[str | None, frozenset[str]]
    """The literals that stand beside each column, and under None those that have no column, such as counts."""
    numeric_columns: frozenset[str]
    """The columns that a number could be said of."""

    def problem(self, kind: ProblemKind, node: Node, message: str, at: Collection[int] = ()) -> Problem:
        """Make a problem with a node. `at` has the positions of the tokens that are to blame, if any are."""
        if node not in self.paths:  # such as the `argmax` that stands for a `max`
            node = next((one for one in self.paths if one.args == node.args), self.root)
        return Problem(kind, message, node, self.paths[node], self.sentence.character_span(at))


@dataclass(frozen=True)
class Alignment(FormAndSentence):
    """Which tokens of the sentence say which nodes of the form."""

    has_findings: bool
    used: Positions
    """The tokens that the form accounts for."""
    node_tokens: Mapping[Node, Positions]
    """The tokens that say each node, with its arguments."""
    literal_spans: Mapping[Node, TokenSpan]
    """Where each node's literal is said."""
    operator_spans: Mapping[Node, TokenSpan]
    """Where each node's operator is said."""
    mention_columns: Mapping[TokenSpan, str | None]
    """The column that each mention of a literal was taken for."""
    repeatable_cues: frozenset[CueKind]
    """The kinds of operator word that the form has, and that a sentence may say more than once."""
    mismatches: tuple[Problem, ...]
    """The nodes that no tokens say rightly."""

    def figure_spans(self, family: Family | None = None) -> dict[Node, TokenSpan]:
        """Return where each figure is said; only those of this family's values, if one is named."""
        spans = self.literal_spans.items()
        return {claim: span for claim, span in spans if is_figure(claim) and family in (None, claim.left.family)}

    def flag_columns(self) -> list[str]:
        """Return the form's yes-or-no columns."""
        return [name for name, naming in self.sentence.namings.items() if naming.names and self.terms.is_flag(name)]

    def stray_words(self, kind: ProblemKind, positions: Iterable[int], complaint: str) -> Iterator[Problem]:
        """Yield a problem for each distinct word at these positions. The `complaint` follows the quoted word."""
        found: dict[str, int] = {}
        for at in positions:
            found.setdefault(self.sentence.text(at), at)
        for word, at in list(found.items())[:MAX_REPORTED]:
            yield self.problem(kind, self.root, f"{word!r} {complaint}", (at,))


def literal_column(node: Node) -> str | None:
    """Return the table's column that the literal of a test or a comparison belongs to."""
    node = literal_last(node) if node.family is Family.COMPARE else node
    return None if counts_groups(node) else column_of(node)
