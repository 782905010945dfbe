"""The walk over a well-typed tree that both semantics share."""

import operator as python_operators
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from tablelogic.language.forms import Node, grouping_of
from tablelogic.language.operators import Family, Kind, Relation
from tablelogic.language.type_check import error_at
from tablelogic.table import Table

Rows = Sequence[int]
C = TypeVar("C")

_FILTERS = (Family.FILTER, Family.FILTER_IN, Family.FILTER_EMPTY, Family.FILTER_FILLED)
TESTS: dict[Relation, Callable[[Any, Any], bool]] = {
    Relation.EQ: python_operators.eq,
    Relation.NOT_EQ: python_operators.ne,
    Relation.GREATER: python_operators.gt,
    Relation.LESS: python_operators.lt,
    Relation.GREATER_EQ: python_operators.ge,
    Relation.LESS_EQ: python_operators.le,
}


class Evaluator(ABC, Generic[C]):
    """Handles rows, logic and evidence, and evaluates each subtree once. A subclass says what a value is."""

    def __init__(self, table: Table, rows: Sequence[Sequence[str]]) -> None:
        self.table = table
        self.cells = rows
        self._results: dict[Node, Any] = {}

    def answer(self, root: Node) -> Any:
        result, kind = self.evaluate(root), root.operator.result
        if kind is Kind.ROWS:
            return self.listed(root)
        return result if kind is Kind.CLAIM else self.plain(result)

    def evidence(self, root: Node, among: set[int] | None = None) -> list[tuple[int, int]]:
        """The table's cells that the answer rests on; only in the rows `among`, if those are given."""
        uses = [
            (node.rows, self.rows(node if node.family in _FILTERS else node.rows), name)
            for node in root.calls()
            for name in self._read_by(node)
        ]
        if root.operator.result is Kind.ROWS and (grouping := grouping_of(root)):
            uses.append((root, self.rows(root), grouping.column))
        cells = [(rows, self.table._position(name)) for use in uses for rows, name in self.sources(*use)]
        return sorted({(row, column) for rows, column in cells for row in self.shown(rows, among)})

    def shown(self, rows: Rows, among: set[int] | None) -> Rows:
        """Those of these rows that are given as evidence."""
        return rows if among is None else sorted(among.intersection(rows))

    def rows(self, node: Node) -> Rows:
        return self.evaluate(node) if node.args else range(len(self.cells))

    def evaluate(self, node: Node) -> Any:
        """A claim's truth, the indices of rows, or a value. The result is kept, so do not change it."""
        if not node.args:
            return node.text
        result = self._results.get(node)
        if result is None:
            result = self._results[node] = self.compute(node)
        return result

    def compute(self, node: Node) -> Any:
        match node.family:
            case Family.AND:
                return False not in [self.evaluate(part) for part in node.args]  # each, for its errors
            case Family.COMPARE:
                return self.compare(node, self.evaluate(node.left), self.evaluate(node.right))
            case Family.DIFF:
                return self.difference(node, self.evaluate(node.left), self.evaluate(node.right))
            case Family.ONLY:
                return len(self.rows(node.rows)) == 1
            case Family.COUNT:
                return self.number(len(self.rows(node.rows)))
            case Family.FILTER:
                return self.matching(node, node.relation, *self._cells(node))
            case Family.FILTER_ALL:
                return self.rows(node.rows)
            case Family.ALL | Family.MOST:
                return self.quantify(node, *self._cells(node))
            case Family.HOP:
                return self.hop(*self._cells(node))
            case Family.EXTREME_ROW:
                return self.extreme_rows(node, *self._cells(node))
            case Family.EXTREME:
                rows, column = self._cells(node)
                return self.hop(self.extreme_rows(node, rows, column), column)
            case Family.SUM | Family.AVG:
                return self.aggregate(node, *self._cells(node))
            case _:
                raise error_at(node, f"{node.text} is not one of Logic2Text's operators. Use strict semantics.")

    def listed(self, node: Node) -> list[Sequence[str]]:
        """Rows as `execute` returns them."""
        return [self.cells[row] for row in self.rows(node)]

    def sources(self, node: Node, rows: Rows, name: str) -> Iterator[tuple[Rows, str]]:
        """The table's rows and columns behind one column of some of the node's rows."""
        yield rows, name

    def _cells(self, node: Node) -> tuple[Rows, C]:
        return self.rows(node.rows), self.column(node.rows, node.column)

    def _read_by(self, node: Node) -> list[str]:
        """The columns that are the node's evidence. A grouping has none until its groups are used."""
        if node.family in (Family.COUNT, Family.ONLY):
            if grouping := grouping_of(node.rows):
                return [grouping.by]
            return [self.table.header[0]] if node.family is Family.COUNT and not node.rows.args else []
        kinds = zip(node.args, node.operator.parameters, strict=False)
        return [name.text for name, kind in kinds if kind is Kind.COLUMN and node.family is not Family.GROUP]

    @abstractmethod
    def column(self, rows: Node, name: str) -> C:
        """The named column, as these rows have it."""

    @abstractmethod
    def number(self, count: int) -> Any: ...

    @abstractmethod
    def plain(self, value: Any) -> Any:
        """A value as `execute` returns it."""

    @abstractmethod
    def hop(self, rows: Rows, column: C) -> Any: ...

    @abstractmethod
    def aggregate(self, node: Node, rows: Rows, column: C) -> Any: ...

    @abstractmethod
    def difference(self, node: Node, left: Any, right: Any) -> Any: ...

    @abstractmethod
    def compare(self, node: Node, left: Any, right: Any) -> bool: ...

    @abstractmethod
    def matching(self, node: Node, relation: Relation, rows: Rows, column: C) -> Rows: ...

    @abstractmethod
    def quantify(self, node: Node, rows: Rows, column: C) -> bool: ...

    @abstractmethod
    def extreme_rows(self, node: Node, rows: Rows, column: C) -> Rows: ...
