"""What the checker returns."""

from dataclasses import dataclass
from enum import StrEnum

from tablelogic.errors import shorten
from tablelogic.language.forms import Node, NodePath


class Fault(StrEnum):
    VALUE = "value"
    FILTER = "filter"
    OPERATOR = "operator"
    DIRECTION = "direction"
    COLUMN = "column"
    SIDES = "sides"
    NEGATION = "negation"
    NUMBER = "number"
    WORD = "word"


@dataclass(frozen=True)
class Problem:
    """A way in which the sentence departs from `node`. `path` has the argument indices from the root to it."""

    kind: Fault
    message: str
    node: Node
    path: NodePath

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}, in {shorten(str(self.node), 120)}"

    def to_dict(self) -> dict[str, object]:
        return {"kind": self.kind.value, "message": self.message, "node": str(self.node), "path": list(self.path)}


@dataclass(frozen=True)
class Verdict:
    problems: tuple[Problem, ...]

    @property
    def ok(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.ok
