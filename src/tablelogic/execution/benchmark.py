"""Benchmark semantics: as lenient as the executor that validated Logic2Text. Not for reports on real tables."""

import datetime
import math
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import Any, assert_never
from weakref import WeakKeyDictionary

from tablelogic.execution.evaluator import TESTS, Evaluator, Rows
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family, Relation
from tablelogic.language.type_check import error_at
from tablelogic.table import Table
from tablelogic.tables.dates import MONTHS

Value = str | float | None

_ROUNDING_TOLERANCE = 0.15
_MAX_READINGS = 256
_FILLED_YEAR = 2260
_SUMMARY_WORDS = ("all", "total", "sum")
_NUMBER = re.compile(r"[-+]? ?\d*(?: ?[:,.] ?\d+)+\b|[-+]? ?\d+\b|\d+(?= ?(?:st|nd|rd|th))")
_RESULT = re.compile(r"= (\d+)")
_MONTH = re.compile(rf"\b({'|'.join(MONTHS)})\b")
_YEAR = re.compile(r"\b\d{4}\b")
_DAY = re.compile(r"\b\d\d?\b")
_EQUALITIES = (Relation.EQ, Relation.NOT_EQ)


@lru_cache(maxsize=4096)
def _first_number(text: str) -> float | None:
    if not (match := _NUMBER.search(text[:200])):
        return None
    whole, _, fraction = re.sub("[ ,:]", "", match[0]).partition(".")
    return float(f"{whole}.{fraction.replace('.', '')}0")


def _loose_number(text: str) -> float | None:
    return float(match[1]) if (match := _RESULT.search(text)) else _first_number(text)


@lru_cache(maxsize=4096)
def _loose_date(text: str) -> float:
    """Return a date's ordinal, with a missing year, month or day filled in."""
    year, month, day = _YEAR.search(text), _MONTH.search(text), _DAY.search(text)
    first = datetime.date(int(year[0]) or 1 if year else _FILLED_YEAR, MONTHS[month[1]] if month else 1, 1)
    return first.toordinal() + (int(day[0]) - 1 if day else 0)


class _LooseColumn:
    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = [cell.lower() for cell in cells]

    @cached_property
    def unspaced(self) -> list[str]:
        return [cell.replace(" ", "") for cell in self.cells]

    @cached_property
    def has_dates(self) -> bool:
        return any(map(_MONTH.search, self.cells))

    @cached_property
    def numbers(self) -> list[float | None]:
        results = [_RESULT.search(cell) for cell in self.cells]
        if any(results):
            return [float(match[1]) if match else None for match in results]
        return [_first_number(cell) for cell in self.cells]

    @cached_property
    def keys(self) -> Sequence[float | None]:
        return [_loose_date(cell) if cell else None for cell in self.cells] if self.has_dates else self.numbers


class _LooseTable:
    def __init__(self, table: Table) -> None:
        rows = list(table._body.given)
        label = rows[-1][0].lower() if rows else ""
        is_summary = any(word in label or " ".join(word) in label for word in _SUMMARY_WORDS)
        self.rows = rows[:-1] if is_summary else rows
        self.columns = [_LooseColumn([row[index] for row in self.rows]) for index in range(len(table.header))]


_LOOSE_TABLES: WeakKeyDictionary[Table, _LooseTable] = WeakKeyDictionary()


def run_benchmark(root: Node, table: Table) -> tuple[Any, Evaluator]:
    """Return the answer and its evaluator. A claim holds if it does with each equality read as text or as numbers."""
    loose = _LOOSE_TABLES.get(table) or _LOOSE_TABLES.setdefault(table, _LooseTable(table))
    as_text = BenchmarkEvaluator(table, loose, frozenset())
    answer = as_text.answer(root)
    if answer is not False:
        return answer, as_text
    tests = root.calls(Family.FILTER, Family.ALL, Family.MOST)
    equalities = [node for node in tests if node.relation in _EQUALITIES]
    for choice in islice(product((True, False), repeat=len(equalities)), _MAX_READINGS):
        if any(choice):
            numeric = frozenset(node for node, chosen in zip(equalities, choice, strict=True) if chosen)
            evaluator = BenchmarkEvaluator(table, loose, numeric)
            if evaluator.answer(root):
                return True, evaluator
    return False, as_text


class BenchmarkEvaluator(Evaluator):
    """Evaluates under benchmark semantics. A value is a cell's or a literal's text, a computed number, or None."""

    def __init__(self, table: Table, loose: _LooseTable, numeric_equalities: frozenset[Node]) -> None:
        super().__init__(table)
        self._cells, self._columns = loose.rows, loose.columns
        self._numeric = numeric_equalities

    def evidence(self, root: Node, among: set[int] | None = None) -> list[tuple[int, int]]:
        _ = self.table.rows
        positions = {given: position for position, given in enumerate(self.table._body.kept)}
        cells = [(positions[row], column) for row, column in super().evidence(root) if row in positions]
        return [cell for cell in cells if among is None or cell[0] in among]

    def rows(self, node: Node) -> Rows:
        return self.evaluate(node) if node.args else range(len(self._cells))

    def listed(self, node: Node) -> list[Sequence[str]]:
        return [self._cells[row] for row in self.rows(node)]

    def plain(self, value: Value) -> Value:
        return value

    def compute(self, node: Node) -> Any:
        match family := node.operator.family:
            case Family.AND:
                return False not in [self.evaluate(part) for part in node.args]  # each, for its errors
            case Family.COMPARE:
                return self.compare(node, self.evaluate(node.left), self.evaluate(node.right))
            case Family.DIFF:
                return self.difference(self.evaluate(node.left), self.evaluate(node.right))
            case Family.ONLY:
                return len(self.rows(node.rows)) == 1
            case Family.COUNT:
                return len(self.rows(node.rows))
            case Family.FILTER:
                return self.matching(node, node.relation, *self._rows_and_column(node))
            case Family.FILTER_ALL:
                return self.rows(node.rows)
            case Family.ALL | Family.MOST:
                return self.quantify(node, *self._rows_and_column(node))
            case Family.HOP:
                return self.hop(*self._rows_and_column(node))
            case Family.EXTREME_ROW:
                return self.extreme_rows(node, *self._rows_and_column(node))
            case Family.EXTREME:
                rows, column = self._rows_and_column(node)
                return self.hop(self.extreme_rows(node, rows, column), column)
            case Family.SUM | Family.AVG:
                return self.aggregate(node, *self._rows_and_column(node))
            case (
                Family.MEDIAN | Family.DISTINCT | Family.FILTER_IN | Family.FILTER_EMPTY | Family.FILTER_FILLED
                | Family.TOP | Family.GROUP | Family.PERIOD | Family.SHARE | Family.RATIO | Family.CHANGE
                | Family.TREND | Family.CORRELATION
            ):  # fmt: skip
                raise error_at(node, f"{node.text} is not one of Logic2Text's operators. Use strict semantics.")
            case _:
                assert_never(family)

    def _rows_and_column(self, node: Node) -> tuple[Rows, int]:
        return self.rows(node.rows), self.table._position(node.column)

    def hop(self, rows: Rows, column: int) -> Value:
        return self._cells[rows[0]][column] if rows else None

    def aggregate(self, node: Node, rows: Rows, column: int) -> Value:
        numbers = self._columns[column].numbers
        present = [number for row in rows if (number := numbers[row]) is not None]
        return sum(present) / (len(present) if node.family is Family.AVG else 1) if present else None

    def extreme_rows(self, node: Node, rows: Rows, column: int) -> Rows:
        keys: Any = self._columns[column].keys
        filled = [row for row in rows if keys[row] is not None]
        ranked = sorted(filled, key=keys.__getitem__, reverse=node.direction > 0)
        return ranked[node.rank - 1 :][:1]

    def matching(self, node: Node, relation: Relation, rows: Rows, column: int) -> Rows:
        loose, wanted = self._columns[column], self.evaluate(node.value)
        if wanted is None:
            return []
        text = wanted.lower() if isinstance(wanted, str) else f"{wanted:.15g}"
        if relation in _EQUALITIES and not (self._numeric and node in self._numeric):
            text, cells, expected = text.replace(" ", ""), loose.unspaced, relation is Relation.EQ
            return [row for row in rows if (text in cells[row]) is expected]
        target = _loose_date(text) if loose.has_dates else _loose_number(text)
        keys, test = loose.keys, TESTS[relation]
        return [] if target is None else [row for row in rows if keys[row] is not None and test(keys[row], target)]

    def quantify(self, node: Node, rows: Rows, column: int) -> bool:
        if node.relation is Relation.NOT_EQ:
            equal = len(self.matching(node, Relation.EQ, rows, column))
            return equal == 0 if node.family is Family.ALL else equal < len(rows) // 3
        matches = len(self.matching(node, node.relation, rows, column))
        return matches == len(rows) if node.family is Family.ALL else matches >= len(rows) // 3

    def compare(self, node: Node, left: Value, right: Value) -> bool:
        if left is None or right is None:
            return False
        relation = node.relation
        if relation in _EQUALITIES and isinstance(left, str) and isinstance(right, str):
            first, second = left.lower(), right.lower()
            if (first in second or second in first) is (relation is Relation.EQ):
                return True
        if (pair := _as_numbers(left, right)) is None:
            return False
        if relation is Relation.ROUND_EQ:
            return math.isclose(*pair[:2], rel_tol=_ROUNDING_TOLERANCE)
        if relation in _EQUALITIES:
            return math.isclose(*pair[:2]) is (relation is Relation.EQ)
        return TESTS[relation](*pair[:2])

    def difference(self, left: Value, right: Value) -> Value:
        if left is None or right is None or (pair := _as_numbers(left, right)) is None:
            return None
        first, second, are_dates = pair
        return f"{first - second:.0f} days" if are_dates else first - second


def _as_numbers(left: str | float, right: str | float) -> tuple[float, float, bool] | None:
    """Return both values as numbers, and whether those count days."""
    if isinstance(left, str) and _MONTH.search(left.lower()):
        return _loose_date(left.lower()), _loose_date(str(right).lower()), True
    first = _loose_number(left) if isinstance(left, str) else left
    second = _loose_number(right) if isinstance(right, str) else right
    return None if first is None or second is None else (first, second, False)
