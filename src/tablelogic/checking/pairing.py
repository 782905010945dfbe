"""Each figure goes with its own subject: "Leeds had 9 and York 4", "the median was 4, against an average of 7"."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations

from tablelogic.checking.inspector import Inspector, own_column
from tablelogic.checking.verdict import Fault
from tablelogic.claims.finding import subject_of
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family


def check_pairing(inspector: Inspector) -> None:
    """Of two subjects, the words that tell them apart and their figures of each sort must come in one order."""
    figures: defaultdict[Node, dict[object, Node]] = defaultdict(dict)
    for claim in inspector.figure_at:
        if claim.family is Family.COMPARE and claim.left.args:
            figures[subject_of(claim)][own_column(claim) or claim.left.family] = claim
    _require_places_by_their_ends(inspector, figures)
    for (subject, mine), (other, theirs) in combinations(figures.items(), 2):
        pairs = [
            (mine[sort], theirs[sort]) for sort in mine if sort in theirs and mine[sort].right != theirs[sort].right
        ]
        spans = [(inspector.figure_at[first], inspector.figure_at[second]) for first, second in pairs]
        orders = {first < second for first, second in spans if first != second}
        if orders and (order := _order_of(inspector, subject, other)) is not None:
            orders.add(order)
        if len(orders) > 1:
            first, second = pairs[0]
            inspector.report(
                Fault.SIDES, first, f"{first.right.text!r} and {second.right.text!r} are not paired rightly"
            )


def _require_places_by_their_ends(inspector: Inspector, figures: Mapping[Node, Mapping[object, Node]]) -> None:
    """No median stands between an extreme and its row's name: "44, with a median of 28 for York"."""
    spans = inspector.figure_at
    middles = [
        spans[claim] for subject in figures if subject.family is Family.MEDIAN for claim in figures[subject].values()
    ]
    for row, claims in figures.items():
        if row.family is Family.EXTREME_ROW and (extreme := claims.get(row.column)):
            for claim in claims.values():
                first, last = sorted((spans[claim], spans[extreme]))
                if any(first < middle < last for middle in middles):
                    inspector.report(Fault.SIDES, claim, f"{claim.right.text!r} is said with the median")


def _order_of(inspector: Inspector, subject: Node, other: Node) -> bool | None:
    mine, theirs = inspector.visit(subject), inspector.visit(other)
    if mine - theirs and theirs - mine:
        return min(mine - theirs) < min(theirs - mine)
    # A group goes before "the others", whose words include the group's own.
    return None
