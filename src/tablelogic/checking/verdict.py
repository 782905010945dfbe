"""What the checker returns."""

from dataclasses import dataclass, field
from enum import StrEnum

from tablelogic.errors import shorten
from tablelogic.language.forms import Node, NodePath


class ProblemKind(StrEnum):
    """The kinds of problem, which docs/checker.md explains."""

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
    """One way in which a sentence departs from its form.

    Args:
        kind: What sort of error it is.
        message: The error, in words.
        node: The part of the form that the sentence gets wrong.
        path: The argument indices that lead from the form's root to `node`.
        span: The start and end of the wrong word or figure, as indices of the sentence's characters. It is None where
            no word is to blame, as when something is missing.

    Example:
        >>> from tablelogic import check
        >>> sentence = "The lowest score was 44."
        >>> problem = check("eq { max { all_rows ; score } ; 44 }", sentence).problems[0]
        >>> problem.kind.value, sentence[slice(*problem.span)]
        ('direction', 'lowest')
    """

    kind: ProblemKind
    message: str
    node: Node
    path: NodePath
    span: tuple[int, int] | None = field(default=None, compare=False)  # an error that is repeated is one problem

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}, in {shorten(str(self.node), 120)}"

    def to_dict(self) -> dict[str, object]:
        """Return the problem as JSON-ready data."""
        place = {"node": str(self.node), "path": list(self.path), "span": self.span and list(self.span)}
        return {"kind": self.kind.value, "message": self.message, **place}


@dataclass(frozen=True)
class Verdict:
    """The result of `check`, which is true if the sentence has no problems.

    Args:
        problems: The ways in which the sentence departs from its form.

    Example:
        >>> from tablelogic import check
        >>> verdict = check("eq { count { all_rows } ; 6 }", "There were six clubs.")
        >>> verdict.ok, verdict.problems
        (True, ())
    """

    problems: tuple[Problem, ...]

    @property
    def ok(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.ok
