"""Random parts of a true claim about a table. Operators and columns are drawn independently."""

import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from random import Random
from weakref import WeakKeyDictionary

from tablelogic.errors import InputError, TableWarning
from tablelogic.execution.arithmetic import EXACT
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.language.forms import WHOLE_TABLE, Form, Node, build, call, extreme_row
from tablelogic.language.operators import Family, Kind, Relation
from tablelogic.search.profile import Profile
from tablelogic.table import Table
from tablelogic.tables.columns import ColumnType

MAX_CELL_CHARACTERS = 40
_FILTER_COUNTS = (0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 3)
_ORDERINGS = (Relation.GREATER, Relation.LESS) * 2 + (Relation.GREATER_EQ, Relation.LESS_EQ)
_REUSE_SHARE = 0.2
_TRIES = 6
_PROFILES: WeakKeyDictionary[Table, list[Profile]] = WeakKeyDictionary()


class DeadEndError(Exception):
    """The table has nothing that fits what was drawn so far."""


class Composer:
    """Makes one form. A column seldom has two roles in it, and the `excluded` have none."""

    def __init__(self, table: Table, rng: Random, excluded: Iterable[str] = ()) -> None:
        if table not in _PROFILES:
            with warnings.catch_warnings(action="ignore", category=TableWarning):
                _PROFILES[table] = [Profile(table, name) for name in table.header]
        self.rng, self.evaluator, self._excluded = rng, StrictEvaluator(table), set(excluded)
        self._used: set[str] = set()
        self._profiles = [profile for profile in _PROFILES[table] if profile.stats.variety > 1 and profile.name]

    def claim(self, draw: Callable[["Composer"], Node]) -> Form | None:
        """Draw a claim, and return it if it holds under strict semantics. Otherwise return None."""
        try:
            root = draw(self)
            return Form(root) if root.operator.result is Kind.CLAIM and self.evaluator.evaluate(root) else None
        except (DeadEndError, InputError):
            return None

    def restated(self, node: Node) -> Node:
        """Return the claim with the figures and cells that it reports read afresh from the table."""
        if node.family is Family.AND:
            return Node(node.text, tuple(map(self.restated, node.args)))
        is_report = node.text in ("eq", "round_eq") and node.left.args and not node.right.args
        return self.stated(node.left, exactly=True) if is_report else node

    def filtered(self, rows: Node) -> Node | None:
        try:
            return self.filter(rows, at_least=2)
        except (DeadEndError, InputError):
            return None

    def scope(self, at_least: int = 2, most_filters: int = max(_FILTER_COUNTS)) -> Node:
        rows = WHOLE_TABLE
        for left in reversed(range(min(most_filters, self.rng.choice(_FILTER_COUNTS)))):
            rows = self.filter(rows, at_least + left)
        return rows

    def filter(self, rows: Node, at_least: int, at_most: int | None = None, may_keep_all: bool = False) -> Node:
        at_most = at_most or len(self.evaluator.rows(rows)) - (not may_keep_all)
        relation = self.rng.choice((Relation.EQ,) * 6 + (Relation.NOT_EQ,) + _ORDERINGS)
        for _ in range(_TRIES):
            column = self.column("ranks_rows" if relation in _ORDERINGS else "stats")
            value: Node | str = self._cell(column, rows)
            if relation in _ORDERINGS and (chance := self.rng.random()) < 0.5:
                share = 0.8 * self.rng.random()
                is_computed = chance < 0.03 and column.is_amount
                value = call("avg", WHOLE_TABLE, column.name) if is_computed else column.threshold(share, share + 0.2)
            node = build(Family.FILTER, relation, rows=rows, column=column.name, value=value)
            if at_least <= len(self.evaluator.rows(node)) <= at_most:
                return node
            self._used.remove(column.name)
        raise DeadEndError

    def extreme_row(self, rows: Node) -> Node:
        direction, column = self.rng.choice((1, -1)), self.column("ranks_rows").name
        return extreme_row(rows, column, direction, self.rng.choice((1,) * 9 + (2, 2, 3, 4, 5)))

    def named(self, label: Profile, rows: Node) -> Node:
        return call("filter_eq", rows, label.name, self._cell(label, rows))

    def fact(self, row: Node) -> Node:
        return self.stated(call("hop", row, self.column().name))

    def facts(self, row: Node, counts: Sequence[int]) -> tuple[Node, ...]:
        return tuple(self.fact(row) for _ in range(self.rng.choice(counts)))

    def stated(self, node: Node, exactly: bool = False) -> Node:
        """Set the value against a literal: mostly its own, and sometimes a bound or another cell."""
        values = self.evaluator.evaluate(node)
        if len(values.options) != 1:
            raise DeadEndError
        column, (amount,) = values.column, values.options
        if not exactly and self.rng.random() < 0.1:
            if column.type is ColumnType.NUMBER and amount > 2:
                other = (amount * Decimal(self.rng.choice(("0.5", "0.8", "1.2", "1.5")))).to_integral_value()
                return call("greater" if other < amount else "less", node, column.write(other))
            if node.family is Family.HOP:
                return call("not_eq", node, _short(self.rng.choice(column.cells)))
        if values.rows:
            return call("eq", node, _short(next(column.cells[r] for r in values.rows if column.values[r] == amount)))
        shown = amount if amount == int(amount) else EXACT.quantize(amount, Decimal("0.01"))
        is_rough = shown != amount or (node.family in (Family.SUM, Family.AVG) and self.rng.random() < 0.7)
        return call("round_eq" if is_rough else "eq", node, column.write(shown.normalize(EXACT)))

    def column(self, quality: str = "stats") -> Profile:
        taken = self._excluded if self.rng.random() < _REUSE_SHARE else self._excluded | self._used
        fitting = [profile for profile in self._profiles if profile.name not in taken and getattr(profile, quality)]
        if not fitting:
            raise DeadEndError
        self._used.add((profile := self.rng.choice(fitting)).name)
        return profile

    def _cell(self, profile: Profile, rows: Node) -> str:
        return _short(profile.column.cells[self.rng.choice(self.evaluator.rows(rows))])


def _short(cell: str) -> str:
    if len(cell) > MAX_CELL_CHARACTERS or not re.search(r"\w", cell):
        raise DeadEndError
    return cell
