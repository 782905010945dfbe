"""The base class of the strict and the benchmark evaluator."""

import operator as python_operators
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, assert_never

from tablelogic.language.forms import Node, grouping_of
from tablelogic.language.operators import Family, Kind, Relation
from tablelogic.table import Table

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
    """Evaluates each subtree of a well-typed form once, and finds the cells that an answer rests on."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._results: dict[Node, Any] = {}

    def answer(self, root: Node) -> Any:
        """Return the form's result in the shape that `execute` gives it."""
        result, kind = self.evaluate(root), root.operator.result
        if kind is Kind.ROWS:
            return self.listed(root)
        return result if kind is Kind.CLAIM else self.plain(result)

    def evaluate(self, node: Node) -> Any:
        """Return a claim's truth, the indices of rows, or a value. The result is cached, so do not change it."""
        if not node.args:
            return node.text
        result = self._results.get(node)
        if result is None:
            result = self._results[node] = self.compute(node)
        return result

    def evidence(self, root: Node, among: set[int] | None = None) -> list[tuple[int, int]]:
        """Return the (row, column) of each cell that the answer rests on; only in the rows `among`, if given."""
        uses = [(node.rows, rows, name) for node in root.calls() for rows, name in self._cells_read(node)]
        if root.operator.result is Kind.ROWS and (grouping := grouping_of(root)):
            uses.append((root, self.rows(root), grouping.column))
        cells = [(rows, self.table._position(name)) for use in uses for rows, name in self.sources(*use)]
        return sorted({(row, column) for rows, column in cells for row in self.shown(rows, among)})

    def shown(self, rows: Rows, among: set[int] | None) -> Rows:
        """Return those of these rows that are given as evidence."""
        return rows if among is None else sorted(among.intersection(rows))

    def sources(self, node: Node, rows: Any, name: str) -> Iterator[tuple[Rows, str]]:
        """Yield the table's rows and columns that one column of these rows of the node was made from."""
        yield rows, name

    def _cells_read(self, node: Node) -> list[tuple[Rows, str]]:
        """Return the rows and the column names that are one node's own evidence."""
        match family := node.operator.family:
            case Family.AND | Family.COMPARE | Family.DIFF | Family.SHARE | Family.RATIO | Family.CHANGE:
                return []
            case Family.GROUP:  # its cells are evidence once another node uses the groups
                return []
            case Family.COUNT | Family.ONLY:
                if grouping := grouping_of(node.rows):
                    return [(self.rows(node.rows), grouping.by)]
                counts_all = family is Family.COUNT and not node.rows.args
                return [(self.rows(node.rows), self.table.header[0])] if counts_all else []
            case Family.FILTER | Family.FILTER_IN | Family.FILTER_EMPTY | Family.FILTER_FILLED:
                return [(self.rows(node), node.column)]
            case (
                Family.FILTER_ALL | Family.PERIOD | Family.TOP | Family.EXTREME_ROW | Family.EXTREME | Family.HOP
                | Family.ALL | Family.MOST | Family.SUM | Family.AVG | Family.MEDIAN | Family.DISTINCT
                | Family.CORRELATION | Family.TREND
            ):  # fmt: skip
                kinds = zip(node.args, node.operator.parameters, strict=True)
                return [(self.rows(node.rows), name.text) for name, kind in kinds if kind is Kind.COLUMN]
            case _:
                assert_never(family)

    @abstractmethod
    def compute(self, node: Node) -> Any:
        """Apply the node's operator to its arguments."""

    @abstractmethod
    def rows(self, node: Node) -> Rows:
        """Evaluate a node whose result is rows, or the leaf `all_rows`."""

    @abstractmethod
    def listed(self, node: Node) -> list[Sequence[str]]:
        """Return a node's rows as `execute` gives them."""

    @abstractmethod
    def plain(self, value: Any) -> Any:
        """Return a value as `execute` gives it."""
