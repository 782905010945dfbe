"""The immutable tree of a logical form, and its printer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

ALL_ROWS = "all_rows"
ASSERTION = "= true"

# A backslash needs escaping only where it would read as an escape, so `\u2032` prints as it is.
_NEEDS_ESCAPE = re.compile(r"[{};]|\\(?=[{};\\])")

NodePath = tuple[int, ...]
"""The argument indices that lead from the root to a node."""


@dataclass(frozen=True, slots=True)
class Node:
    """An operator with its arguments or, without any, a leaf: `all_rows`, a column or a value."""

    text: str
    args: tuple[Node, ...] = ()

    def walk(self, path: NodePath = ()) -> Iterator[tuple[NodePath, Node]]:
        """Every node with its path, in the order of printing."""
        yield path, self
        for index, argument in enumerate(self.args):
            yield from argument.walk((*path, index))

    def at(self, path: NodePath) -> Node:
        return self.args[path[0]].at(path[1:]) if path else self

    def with_node(self, path: NodePath, node: Node) -> Node:
        """A new tree that has `node` at `path`."""
        if not path:
            return node
        args = list(self.args)
        args[path[0]] = args[path[0]].with_node(path[1:], node)
        return Node(self.text, tuple(args))

    def __str__(self) -> str:
        return str(Form(self, asserted=False))


WHOLE_TABLE = Node(ALL_ROWS)


def rewritten(node: Node, change: Callable[[Node], Node | None]) -> Node:
    """`change` gives a node's replacement, or None to look inside it. All copies of a subtree change alike."""
    return change(node) or Node(node.text, tuple(rewritten(part, change) for part in node.args))


class Piece(NamedTuple):
    """A stretch of a printed form. Nodes count from 1; punctuation has node 0, and the root has parent 0."""

    text: str
    node: int = 0
    parent: int = 0


@dataclass(frozen=True, slots=True)
class Form:
    """A parsed logical form. `asserted` says whether it closes with `= true`."""

    root: Node
    asserted: bool = True

    def with_node(self, path: NodePath, node: Node) -> Form:
        return replace(self, root=self.root.with_node(path, node))

    def pieces(self) -> list[Piece]:
        """The printed form, cut so that each piece belongs to one node. Each begins with a space, as tokens do."""
        pieces: list[Piece] = []
        count = 0

        def emit(node: Node, parent: int) -> None:
            nonlocal count
            count += 1
            number = count
            if node.text:
                pieces.append(Piece(escaped(node.text), number, parent))
            for index, argument in enumerate(node.args):
                pieces.append(Piece(";" if index else "{"))
                emit(argument, number)
            if node.args:
                pieces.append(Piece("}"))

        emit(self.root, 0)
        if self.asserted:
            pieces.append(Piece(ASSERTION, count + 1))
        return [piece._replace(text=f" {piece.text}") for piece in pieces]

    def __str__(self) -> str:
        return "".join(piece.text for piece in self.pieces())[1:]


def escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(r"\\\g<0>", text)


def leaf(text: str) -> Node:
    """A column or value, spaced as the parser would read it back."""
    return Node(re.sub(r"[ \t\r\n]+", " ", text).strip())


def call(operator: str, *arguments: Node | str) -> Node:
    return Node(operator, tuple(leaf(argument) if isinstance(argument, str) else argument for argument in arguments))
