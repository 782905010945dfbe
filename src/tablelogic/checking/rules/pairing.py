"""The rule that each figure stands with its own subject: "Leeds had 9 and York 4"."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

from tablelogic.checking.alignment.result import Alignment, literal_column
from tablelogic.checking.verdict import Problem, ProblemKind
from tablelogic.claims.finding import subject_of
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family


def mispaired_figures(alignment: Alignment) -> Iterator[Problem]:
    """Yield figures that stand with the wrong subject.

    For any two subjects, the words that tell them apart and their figures of each sort must come in the same order.
    """
    figures: defaultdict[Node, dict[object, Node]] = defaultdict(dict)
    for claim in alignment.literal_spans:
        if claim.family is Family.COMPARE and claim.left.args:
            figures[subject_of(claim)][literal_column(claim) or claim.left.family] = claim
    yield from _labels_said_with_the_median(alignment, figures)
    for (subject, mine), (other, theirs) in combinations(figures.items(), 2):
        pairs = [
            (mine[sort], theirs[sort]) for sort in mine if sort in theirs and mine[sort].right != theirs[sort].right
        ]
        spans = [(alignment.literal_spans[first], alignment.literal_spans[second]) for first, second in pairs]
        orders = {first < second for first, second in spans if first != second}
        if orders and (order := _comes_first(alignment, subject, other)) is not None:
            orders.add(order)
        if len(orders) > 1:
            first, second = pairs[0]
            message = f"{first.right.text!r} and {second.right.text!r} are not paired rightly"
            yield alignment.problem(ProblemKind.SIDES, first, message, spans[0][0])


def _labels_said_with_the_median(
    alignment: Alignment, figures: Mapping[Node, Mapping[object, Node]]
) -> Iterator[Problem]:
    """Yield row labels that a median parts from their extreme, as in "44, with a median of 28 for York"."""
    spans = alignment.literal_spans
    middles = [
        spans[claim] for subject in figures if subject.family is Family.MEDIAN for claim in figures[subject].values()
    ]
    for row, claims in figures.items():
        if row.family is Family.EXTREME_ROW and (extreme := claims.get(row.column)):
            for claim in claims.values():
                first, last = sorted((spans[claim], spans[extreme]))
                if any(first < middle < last for middle in middles):
                    message = f"{claim.right.text!r} is said with the median"
                    yield alignment.problem(ProblemKind.SIDES, claim, message, spans[claim])


def _comes_first(alignment: Alignment, subject: Node, other: Node) -> bool | None:
    """Return whether `subject` is said before `other`, or None if one of them has no words of its own."""
    mine, theirs = _tokens_of(alignment, subject), _tokens_of(alignment, other)
    return min(mine - theirs) < min(theirs - mine) if mine - theirs and theirs - mine else None


def _tokens_of(alignment: Alignment, node: Node) -> frozenset[int]:
    """Return the tokens that say a node. A difference said as "3 more than" has only those of its two sides."""
    if node in alignment.node_tokens:
        return alignment.node_tokens[node]
    return frozenset(at for side in node.args for at in alignment.node_tokens.get(side, ()))
