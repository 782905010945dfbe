"""The problems found so far in one sentence."""

from collections.abc import Collection

from tablelogic.checking.reading import Reading
from tablelogic.checking.verdict import Fault, Problem
from tablelogic.language.forms import Node

Positions = frozenset[int]


class Findings:
    def __init__(self, root: Node, reading: Reading) -> None:
        self.problems: list[Problem] = []
        self._root, self._reading = root, reading

    def _report(self, kind: Fault, node: Node, message: str) -> Positions:
        """Returns the tokens that say the node: none."""
        path = next(path for path, other in self._root.walk() if other == node)
        self.problems.append(Problem(kind, message, node, path))
        return frozenset()

    def _use(self, positions: Collection[int]) -> Positions:
        """Marks tokens as accounted for by the form."""
        self._reading.used.update(positions)
        return frozenset(positions)
