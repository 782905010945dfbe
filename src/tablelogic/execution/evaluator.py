"""The walk over a well-typed tree that both semantics share."""

import operator as python_operators
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from tablelogic.language.forms import Node
from tablelogic.language.operators import OPERATORS, Family, Kind, Operator, Relation
from tablelogic.tables.table import Table

Rows = Sequence[int]

TESTS: dict[Relation | None, Callable[[Any, Any], bool]] = {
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
        result = OPERATORS[root.text].result
        if result is Kind.CLAIM:
            return self.claim(root)
        if result is Kind.ROWS:
            return [self.cells[row] for row in self.rows(root)]
        return self.plain(self.value(root))

    def evidence(self) -> list[tuple[int, int]]:
        return sorted({(row, column) for rows, column in self._used for row in rows})

    def claim(self, node: Node) -> bool:
        operator = OPERATORS[node.text]
        family = operator.family
        if family is Family.COMPARE:
            return self.compare(node, operator, self.value(node.args[0]), self.value(node.args[1]))
        if family is Family.AND:
            first, second = self.claim(node.args[0]), self.claim(node.args[1])  # both, for their evidence and errors
            return first and second
        rows = self.rows(node.args[0])
        if family is Family.ONLY:
            return len(rows) == 1
        column = self._column(node)
        self._used.append((rows, column))
        return self.quantify(node, operator, rows, column)

    def rows(self, node: Node) -> Rows:
        if not node.args:
            return range(len(self.cells))
        operator = OPERATORS[node.text]
        rows, column = self.rows(node.args[0]), self._column(node)
        if operator.family is Family.FILTER:
            rows = self.matching(node, operator.relation, rows, column)
        self._used.append((rows, column))
        return self.extreme_rows(node, operator, rows, column) if operator.family is Family.EXTREME_ROW else rows

    def value(self, node: Node) -> Any:
        if not node.args:
            return node.text
        operator = OPERATORS[node.text]
        family = operator.family
        if family is Family.DIFF:
            return self.difference(node, self.value(node.args[0]), self.value(node.args[1]))
        rows = self.rows(node.args[0])
        if family is Family.COUNT:
            if not node.args[0].args:
                self._used.append((rows, 0))
            return self.number(len(rows))
        column = self._column(node)
        self._used.append((rows, column))
        if family is Family.HOP:
            return self.hop(rows, column)
        if family is Family.EXTREME:
            return self.hop(self.extreme_rows(node, operator, rows, column), column)
        return self.aggregate(node, rows, column, mean=family is Family.AVG)

    def _column(self, node: Node) -> int:
        index = self.table._index_of(node.args[1].text)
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
    def aggregate(self, node: Node, rows: Rows, column: int, mean: bool) -> Any: ...

    @abstractmethod
    def difference(self, node: Node, left: Any, right: Any) -> Any: ...

    @abstractmethod
    def compare(self, node: Node, operator: Operator, left: Any, right: Any) -> bool: ...

    @abstractmethod
    def matching(self, node: Node, relation: Relation | None, rows: Rows, column: int) -> Rows: ...

    @abstractmethod
    def quantify(self, node: Node, operator: Operator, rows: Rows, column: int) -> bool: ...

    @abstractmethod
    def extreme_rows(self, node: Node, operator: Operator, rows: Rows, column: int) -> Rows: ...
