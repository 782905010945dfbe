"""The walk over a well-typed tree that both semantics share."""

import operator as python_operators
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, assert_never

from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Kind, Relation
from tablelogic.tables.table import Table

Rows = Sequence[int]

TESTS: dict[Relation, Callable[[Any, Any], bool]] = {
    Relation.EQ: python_operators.eq,
    Relation.NOT_EQ: python_operators.ne,
    Relation.GREATER: python_operators.gt,
    Relation.LESS: python_operators.lt,
    Relation.GREATER_EQ: python_operators.ge,
    Relation.LESS_EQ: python_operators.le,
}


class Evaluator(ABC):
    """Handles rows, logic and evidence. A subclass says what a value is and when cells match."""

    def __init__(self, table: Table, rows: Sequence[Sequence[str]]) -> None:
        self.table = table
        self.cells = rows
        self._used: list[tuple[Rows, int]] = []

    def answer(self, root: Node) -> Any:
        result, kind = self.evaluate(root), root.operator.result
        if kind is Kind.ROWS:
            return [self.cells[row] for row in result]
        return result if kind is Kind.CLAIM else self.plain(result)

    def evidence(self) -> list[tuple[int, int]]:
        return sorted({(row, column) for rows, column in self._used for row in rows})

    def rows(self, node: Node) -> Rows:
        return self.evaluate(node) if node.args else range(len(self.cells))

    def evaluate(self, node: Node) -> Any:
        """A claim's truth, the indices of rows, or a value."""
        match family := node.family:
            case None:
                return node.text
            case Family.AND:
                return False not in [self.evaluate(part) for part in node.args]  # each, for its evidence and errors
            case Family.COMPARE:
                return self.compare(node, self.evaluate(node.left), self.evaluate(node.right))
            case Family.DIFF:
                return self.difference(node, self.evaluate(node.left), self.evaluate(node.right))
            case Family.ONLY:
                return len(self.rows(node.rows)) == 1
            case Family.COUNT:
                return self.number(len(self.rows(node.rows) if node.rows.args else self._use(self.rows(node.rows), 0)))
            case Family.FILTER:
                column = self._column(node)
                return self._use(self.matching(node, node.relation, self.rows(node.rows), column), column)
            case Family.FILTER_ALL:
                return self._cells(node)[0]
            case Family.ALL | Family.MOST:
                return self.quantify(node, *self._cells(node))
            case Family.HOP:
                return self.hop(*self._cells(node))
            case Family.EXTREME_ROW:
                return self.extreme_rows(node, *self._cells(node))
            case Family.EXTREME:
                return self.hop(self.extreme_rows(node, *self._cells(node)), self._column(node))
            case Family.SUM | Family.AVG | Family.MEDIAN:
                return self.aggregate(node, *self._cells(node))
            case _:
                assert_never(family)

    def _cells(self, node: Node) -> tuple[Rows, int]:
        column = self._column(node)
        return self._use(self.rows(node.rows), column), column

    def _use(self, rows: Rows, column: int) -> Rows:
        self._used.append((rows, column))
        return rows

    def _column(self, node: Node) -> int:
        index = self.table._index_of(node.column)
        assert index is not None, "the type check comes first"
        return index

    @abstractmethod
    def number(self, count: int) -> Any: ...

    @abstractmethod
    def plain(self, value: Any) -> Any:
        """A value as `execute` returns it."""

    @abstractmethod
    def hop(self, rows: Rows, column: int) -> Any: ...

    @abstractmethod
    def aggregate(self, node: Node, rows: Rows, column: int) -> Any: ...

    @abstractmethod
    def difference(self, node: Node, left: Any, right: Any) -> Any: ...

    @abstractmethod
    def compare(self, node: Node, left: Any, right: Any) -> bool: ...

    @abstractmethod
    def matching(self, node: Node, relation: Relation, rows: Rows, column: int) -> Rows: ...

    @abstractmethod
    def quantify(self, node: Node, rows: Rows, column: int) -> bool: ...

    @abstractmethod
    def extreme_rows(self, node: Node, rows: Rows, column: int) -> Rows: ...
