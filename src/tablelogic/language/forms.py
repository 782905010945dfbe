"""The immutable tree of a logical form, and its printer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from tablelogic.errors import FormError, did_you_mean
from tablelogic.language.operators import COUNT_COLUMN, OPERATORS, Family, Kind, Operator, Relation, Way, operator_for

_USUAL_NAMES = {"mean": "avg", "average": "avg", "total": "sum"}
ALL_ROWS = "all_rows"
ASSERTION = "= true"
RANK = re.compile(r"0*([1-9][0-9]{0,8})(?:st|nd|rd|th|\.0)?")

# A backslash needs escaping only where it would read as an escape, so `\u2032` prints as it is.
_NEEDS_ESCAPE = re.compile(r"[{};]|\\(?=[{};\\])")

NodePath = tuple[int, ...]
"""The argument indices that lead from the root to a node."""


class _Argument:
    """A descriptor that returns a node's argument of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, node: Node, owner: type) -> Node:
        return node.field(self._name) if node else self  # type: ignore[return-value]


@dataclass(frozen=True, slots=True)
class Node:
    """An operator with its arguments or, without any, a leaf: `all_rows`, a column or a value.

    Arguments are attributes under their declared names. A missing one raises AttributeError, which `match` skips.
    """

    text: str
    args: tuple[Node, ...] = ()

    @property
    def operator(self) -> Operator:
        try:
            return OPERATORS[self.text]
        except KeyError:
            hint = did_you_mean(_USUAL_NAMES.get(self.text.lower(), self.text), OPERATORS)
            raise FormError(f"{self.text!r} is not an operator.{hint}") from None

    @property
    def family(self) -> Family | None:
        """Return the operator's family, or None for a leaf."""
        return self.operator.family if self.args else None

    @property
    def fields(self) -> dict[str, Node]:
        return dict(zip(self.operator.fields, self.args, strict=False)) if self.args else {}

    def field(self, name: str) -> Node:
        try:
            return self.args[OPERATORS[self.text].fields.index(name)]
        except (LookupError, ValueError):
            raise AttributeError(f"{self} has no {name}") from None

    rows, value, left, right = _Argument(), _Argument(), _Argument(), _Argument()

    @property
    def column(self) -> str:
        return COUNT_COLUMN if self.args and self.operator.variant is Family.COUNT else self.field("column").text

    @property
    def by(self) -> str:
        """Return the column that makes the groups, or that orders a trend."""
        return self.field("by").text

    @property
    def values(self) -> tuple[Node, ...]:
        """Return the values that a filter tests for. Only `filter_in` has several."""
        return self.args[self.operator.fields.index("value") :]

    @property
    def rank(self) -> int:
        """Return the n of `nth_max`, `top` and the like, or 1 if the operator takes none."""
        match = RANK.fullmatch(self.field("rank").text) if "rank" in self.fields else None
        return int(match[1]) if match else 1

    @property
    def relation(self) -> Relation:
        if not self.args or (relation := self.operator.relation) is None:
            raise AttributeError(f"{self} has no relation")
        return relation

    @property
    def direction(self) -> int:
        return self.operator.direction if self.args else 0

    def changed(self, family: Family | None = None, way: Way | None = None, **fields: Node | str) -> Node:
        """Return a copy with another family, relation, direction or arguments."""
        node = build(family or self.operator.family, self.operator.way if way is None else way, **self.fields | fields)
        return Node(node.text, node.args + self.args[len(self.fields) :])

    def walk(self, path: NodePath = ()) -> Iterator[tuple[NodePath, Node]]:
        """Yield every node with its path, parents first and from left to right."""
        yield path, self
        for index, argument in enumerate(self.args):
            yield from argument.walk((*path, index))

    def depth(self) -> int:
        """Return the number of levels in the tree, counting the leaves."""
        return 1 + max(len(path) for path, _ in self.walk())

    def calls(self, *families: Family) -> list[Node]:
        """Return the distinct nodes that have arguments; only those of these families, if any are named."""
        nodes = (node for _, node in self.walk() if node.args and (not families or node.family in families))
        return list(dict.fromkeys(nodes))

    def at(self, path: NodePath) -> Node:
        """Return the node at `path`."""
        return self.args[path[0]].at(path[1:]) if path else self

    def with_node(self, path: NodePath, node: Node) -> Node:
        """Return a copy of the tree with `node` at `path`."""
        if not path:
            return node
        args = list(self.args)
        args[path[0]] = args[path[0]].with_node(path[1:], node)
        return Node(self.text, tuple(args))

    def __str__(self) -> str:
        return str(Form(self, asserted=False))


WHOLE_TABLE = Node(ALL_ROWS)


def rewritten(node: Node, change: Callable[[Node], Node | None]) -> Node:
    """Return the tree with nodes replaced. `change` returns a node's replacement, or None to look inside it."""
    return change(node) or Node(node.text, tuple(rewritten(part, change) for part in node.args))


class Piece(NamedTuple):
    """A span of a printed form. Nodes count from 1; punctuation has node 0, and the root has parent 0."""

    text: str
    node: int = 0
    parent: int = 0


@dataclass(frozen=True, slots=True)
class Form:
    """A parsed logical form. It is immutable, and `str` gives its text with the usual spacing.

    Args:
        root: the outermost operator's node.
        asserted: whether the form closes with `= true`.

    Example:
        >>> print(Form(call("count", "all_rows"), asserted=False))
        count { all_rows }
    """

    root: Node
    asserted: bool = True

    def with_node(self, path: NodePath, node: Node) -> Form:
        return replace(self, root=self.root.with_node(path, node))

    def pieces(self) -> list[Piece]:
        """Split the printed form into pieces that each belong to one node and, like tokens, begin with a space."""
        pieces: list[Piece] = []
        count = _append_pieces(self.root, 0, 1, pieces)
        if self.asserted:
            pieces.append(Piece(ASSERTION, count + 1))
        return [piece._replace(text=f" {piece.text}") for piece in pieces]

    def __str__(self) -> str:
        return "".join(piece.text for piece in self.pieces())[1:]


def _append_pieces(node: Node, parent: int, number: int, pieces: list[Piece]) -> int:
    """Append the pieces of the node with this number, and return the last number that its subtree takes."""
    last = number
    if node.text:
        pieces.append(Piece(escaped(node.text), number, parent))
    for index, argument in enumerate(node.args):
        pieces.append(Piece(";" if index else "{"))
        last = _append_pieces(argument, number, last + 1, pieces)
    if node.args:
        pieces.append(Piece("}"))
    return last


def escaped(text: str) -> str:
    """Escape the braces and semicolons in a column's name or a value."""
    return _NEEDS_ESCAPE.sub(r"\\\g<0>", text)


def leaf(text: str) -> Node:
    """Return the node for a column or a value, with its white space normalized as the parser does."""
    return Node(re.sub(r"[ \t\r\n]+", " ", text).strip())


def call(operator: str, *arguments: Node | str) -> Node:
    """Return an operator's node. Arguments that are strings become leaves."""
    return Node(operator, tuple(leaf(argument) if isinstance(argument, str) else argument for argument in arguments))


def build(family: Family, way: Way = 0, **fields: Node | str) -> Node:
    """Return a call of the family's operator that has these fields and this relation, variant or direction."""
    operator = operator_for(family, way, fields)
    return call(operator.name, *(fields[name] for name in operator.fields))


def extreme_row(rows: Node, column: str, direction: int, rank: int = 1) -> Node:
    """Return a call of `argmax`, `argmin` or, past rank 1, their `nth_` versions."""
    place = {"rank": str(rank)} if rank > 1 else {}
    return build(Family.EXTREME_ROW, direction, rows=rows, column=column, **place)


def leaves_of(root: Node, kind: Kind) -> Iterator[tuple[NodePath, Node]]:
    """Yield the leaves that stand as arguments of this type, with their paths. A column may be named "count"."""
    for path, node in root.walk():
        if node.args:
            kinds = node.operator.parameters_for(len(node.args))
            for index, (argument, expected) in enumerate(zip(node.args, kinds, strict=False)):
                if expected is kind and not argument.args:
                    yield (*path, index), argument


def texts_of(root: Node, kind: Kind) -> list[str]:
    """Return the distinct texts of the leaves of this type, such as the form's columns or values."""
    return list(dict.fromkeys(node.text for _, node in leaves_of(root, kind)))


def with_leaves(root: Node, kind: Kind, texts: Mapping[str, str]) -> Node:
    """Return the tree with the leaves of this type renamed by `texts`."""
    for path, node in list(leaves_of(root, kind)):
        root = root.with_node(path, Node(texts.get(node.text, node.text)))
    return root


def column_of(node: Node) -> str | None:
    """Return the column that an operator works on, or that a value comes from."""
    if node.family in (Family.COMPARE, Family.DIFF):
        return column_of(node.left)
    return node.column if "column" in node.fields and node.family not in (Family.DISTINCT, Family.CORRELATION) else None


def grouping_of(rows: Node) -> Node | None:
    """Return the grouping that these rows come from, or None if they are the table's own."""
    while rows.args and rows.family is not Family.GROUP:
        rows = rows.rows
    return rows if rows.args else None


def source_of(rows: Node) -> Node:
    """Return the table's own rows that any groups or periods were made from."""
    if grouping := grouping_of(rows):
        return source_of(grouping.rows)
    return rows.rows if rows.family is Family.PERIOD else rows


def counts_groups(value: Node) -> bool:
    """Return whether the value comes from the groups' sizes rather than from a column of the table."""
    if value.family in (Family.COMPARE, Family.DIFF):
        return counts_groups(value.left)
    return "column" in value.fields and is_group_size(value.rows, value.column)


def is_group_size(rows: Node, column: str) -> bool:
    """Return whether the name stands for the sizes that `group_count` gives these rows."""
    return column.lower() == COUNT_COLUMN and any(one.operator.variant is Family.COUNT for one in _groupings(rows))


def _groupings(rows: Node) -> Iterator[Node]:
    while grouping := grouping_of(rows):
        yield grouping
        rows = grouping.rows


def compares_values(node: Node) -> bool:
    """Return whether the node compares or subtracts two computed values, rather than one and a literal."""
    return node.family in (Family.COMPARE, Family.DIFF) and all(side.args for side in node.args)


def literal_last(comparison: Node) -> Node:
    """Return the same comparison with its literal side, if it has just one, on the right."""
    if comparison.left.args or not comparison.right.args:
        return comparison
    return comparison.changed(way=comparison.relation.opposite, left=comparison.right, right=comparison.left)
