"""What every kind of claim can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Self

from tablelogic.language.forms import Node, call, literal_last
from tablelogic.language.operators import Family
from tablelogic.wording.phrase_builder import PhraseBuilder


class Claim(ABC):
    """One clause's worth of a form."""

    @classmethod
    @abstractmethod
    def recognise(cls, head: Node, rest: Sequence[Node]) -> Self | None:
        """Return the claim that the conjunct `head` makes with any of the `rest`, or None if it is not of this kind."""

    @abstractmethod
    def parts(self) -> list[Node]:
        """Return its conjuncts."""

    @abstractmethod
    def say(self, builder: PhraseBuilder) -> str: ...

    def paraphrase(self, builder: PhraseBuilder) -> str | None:
        """Return a wording that people prefer to the plain one and that names each column, or None."""
        return None

    def build(self) -> Node:
        return all_of(self.parts())


def all_of(claims: Sequence[Node]) -> Node:
    return claims[0] if len(claims) == 1 else call("and", claims[0], all_of(claims[1:]))


def conjuncts(claim: Node) -> Iterator[Node]:
    if claim.family is Family.AND:
        for part in claim.args:
            yield from conjuncts(part)
    else:
        yield literal_last(claim) if claim.family is Family.COMPARE else claim


def states(claim: Node, *families: Family) -> bool:
    """Return whether the claim sets a value of one of these families against a literal."""
    return claim.family is Family.COMPARE and claim.left.family in families and not claim.right.args
