"""The working state of one alignment, with the steps that all operators share."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType

from tablelogic.checking.alignment.result import NO_TOKENS, Alignment, FormAndSentence, Positions
from tablelogic.checking.tagging.cues import Cue, CueKind
from tablelogic.checking.tagging.tokens import TokenSpan
from tablelogic.checking.verdict import Problem, ProblemKind
from tablelogic.glossary.headers import Sense
from tablelogic.language.forms import Node


@dataclass(frozen=True)
class Aligner(FormAndSentence):
    """Builds an `Alignment`, which explains most of its fields. It never leaves this package.

    A token can say only one thing, so each node takes its tokens from those that earlier nodes have left.
    """

    align_node: Callable[[Node, "Aligner"], Positions]
    implied: set[Node] = field(default_factory=set)
    """Nodes that the wording implies, so that they need no operator word of their own."""
    implied_filters: set[Node] = field(default_factory=set)
    """Filters whose test is said by another node's words."""
    used: set[int] = field(default_factory=set)
    node_tokens: dict[Node, Positions] = field(default_factory=dict)
    literal_spans: dict[Node, TokenSpan] = field(default_factory=dict)
    operator_spans: dict[Node, TokenSpan] = field(default_factory=dict)
    mention_columns: dict[TokenSpan, str | None] = field(default_factory=dict)
    repeatable_cues: set[CueKind] = field(default_factory=set)
    mismatches: list[Problem] = field(default_factory=list)

    def result(self, has_findings: bool) -> Alignment:
        return Alignment(
            **{name: getattr(self, name) for name in FormAndSentence.__annotations__},
            has_findings=has_findings,
            used=frozenset(self.used),
            node_tokens=MappingProxyType(self.node_tokens),
            literal_spans=MappingProxyType(self.literal_spans),
            operator_spans=MappingProxyType(self.operator_spans),
            mention_columns=MappingProxyType(self.mention_columns),
            repeatable_cues=frozenset(self.repeatable_cues),
            mismatches=tuple(self.mismatches),
        )

    def visit(self, node: Node) -> Positions:
        """Align a node and return the tokens that say it. A repeated subtree needs saying only once."""
        if node.args and node not in self.node_tokens:
            self.node_tokens[node] = self.align_node(node, self)
        return self.node_tokens.get(node, NO_TOKENS)

    def visit_sides(self, pair: Node) -> tuple[Positions, int | None, int | None]:
        """Align both sides, and return their tokens and the first token that belongs to each side alone."""
        first, second = self.visit(pair.left), self.visit(pair.right)
        return first | second, min(first - second, default=None), min(second - first, default=None)

    def report(self, kind: ProblemKind, node: Node, message: str, at: Collection[int] = ()) -> Positions:
        """Record a mismatch, and return no tokens, so that a caller can give up on the node in one statement."""
        self.mismatches.append(self.problem(kind, node, message, at))
        return NO_TOKENS

    def mark_used(self, positions: Collection[int]) -> Positions:
        """Mark tokens as accounted for by the form, and return them."""
        self.used.update(positions)
        return frozenset(positions)

    def unused_cues(self, *kinds: CueKind) -> list[Cue]:
        return [cue for cue in self.sentence.cues(*kinds) if cue.at not in self.used]

    def negations(self) -> list[Cue]:
        """Return the unused negations that belong to neither the caption nor a column's name."""
        cues = self.sentence.free_cues(CueKind.NEGATION)
        return [cue for cue in cues if cue.at not in self.used and not self.sentence.is_numbering(cue.at)]

    def match_cue(
        self,
        node: Node,
        cues: Sequence[Cue],
        missing: str = "",
        kind: ProblemKind = ProblemKind.OPERATOR,
        wrong: Sequence[Cue] = (),
    ) -> Positions:
        """Align a node's operator with one of `cues`, if possible an unused one.

        Without any, report the message `missing`, and blame one of the `wrong` cues if that is unused.
        """
        if cues:
            cue = min(cues, key=lambda cue: (cue.at in self.used, self.sentence.is_in_caption_or_header(cue.at)))
            self.operator_spans[node] = cue.words
            return self.mark_used(cue.words)
        if node in self.implied:
            return NO_TOKENS
        return self.report(kind, node, missing or f"nothing says '{node.family}'", self.first_unused(wrong))

    def first_unused(self, cues: Sequence[Cue]) -> TokenSpan:
        """Return the words of the first cue that belongs to no other node, nor to the caption or a column's name."""
        free = (cue for cue in cues if cue.at not in self.used and not self.sentence.is_in_caption_or_header(cue.at))
        return next((cue.words for cue in free), ())

    def require_cue(self, node: Node, kind: CueKind) -> Positions:
        """Align a node's operator with a word of this kind, which the sentence may then repeat."""
        self.repeatable_cues.add(kind)
        return self.match_cue(node, self.sentence.cues(kind))

    def require_column(self, node: Node, column: str | None) -> None:
        """Report a column that nothing names. A date goes without saying, and "heavier" names a weight."""
        sentence = self.sentence
        if column is None or sentence.columns[column] or not sentence.namings[column].names:
            return
        scales = {cue.degree.scale for cue in sentence.cues(CueKind.COMPARATIVE, CueKind.SUPERLATIVE)}
        words = sentence.words(column)
        if words.sense is not Sense.DATE and not any(map(words.is_implied_by, scales - {"level", "size"})):
            self.report(ProblemKind.COLUMN, node, f"nothing names {column!r}")
