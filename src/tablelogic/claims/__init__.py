"""One module for each kind of claim, which recognises, builds, drafts, says and checks it."""

from collections.abc import Iterator
from typing import Protocol, assert_never, runtime_checkable

from tablelogic.claims import aggregate, comparison, conditions, count, extreme, figure, lookup, quantified, unique
from tablelogic.claims.base import Claim, conjuncts
from tablelogic.claims.tools.inspector import Inspector, Positions
from tablelogic.claims.tools.voice import Voice
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family

# The more particular kinds come first.
_KINDS: tuple[type[Claim], ...] = (
    unique.Unique,
    extreme.RankedRow,
    lookup.Lookup,
    quantified.Quantified,
    count.Count,
    comparison.Contrast,
    figure.Figure,
)


class Home(Protocol):
    def check(self, node: Node, inspector: Inspector) -> Positions:
        """The tokens that say the node. Faults go to the inspector."""


@runtime_checkable
class HomeOfValues(Protocol):
    def phrase(self, node: Node, voice: Voice) -> str:
        """A noun phrase for the value."""


def home_of(family: Family) -> Home:
    match family:
        case Family.COUNT:
            return count
        case Family.ONLY:
            return unique
        case Family.HOP:
            return lookup
        case Family.SUM | Family.AVG | Family.MEDIAN:
            return aggregate
        case Family.EXTREME | Family.EXTREME_ROW:
            return extreme
        case Family.FILTER | Family.FILTER_ALL:
            return conditions
        case Family.ALL | Family.MOST:
            return quantified
        case Family.COMPARE | Family.DIFF | Family.AND:
            return comparison
        case _:
            assert_never(family)


def claims_in(root: Node) -> Iterator[Claim]:
    unsaid = list(dict.fromkeys(conjuncts(root)))
    while unsaid:
        head = extreme.plainest(unsaid.pop(0))
        claim = next(filter(None, (kind.recognise(head, unsaid) for kind in _KINDS)), None)
        assert claim, f"no kind of claim recognises {head}"
        unsaid = [part for part in unsaid if part not in claim.parts()]
        yield claim
