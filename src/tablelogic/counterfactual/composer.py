"""Random true claims about a table, from the whole grammar. Operators and columns are drawn independently."""

import re
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from random import Random
from typing import Any
from weakref import WeakKeyDictionary

from tablelogic.counterfactual.stock import MAX_CELL_CHARACTERS, table_of
from tablelogic.errors import InputError, TableWarning
from tablelogic.execution.strict import EXACT, StrictEvaluator
from tablelogic.glossary.profile import Profile
from tablelogic.language.forms import WHOLE_TABLE, Form, Node, call
from tablelogic.language.operators import Family, Kind, family_of, operator_of
from tablelogic.tables.columns import ColumnType
from tablelogic.tables.table import Table

_FILTER_COUNTS = (0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 3)
_ORDERINGS = ("greater", "less", "greater", "less", "greater_eq", "less_eq")
_REUSE_SHARE = 0.2
_TRIES = 6
_TABLES_TRIED = 50
_PROFILES: WeakKeyDictionary[Table, list[Profile]] = WeakKeyDictionary()


class _DeadEndError(Exception):
    """The table has nothing that fits what was drawn so far."""


class Composer:
    """Makes one form. A column seldom has two roles in it, and the `excluded` have none."""

    def __init__(self, table: Table, rng: Random, excluded: Iterable[str] = ()) -> None:
        if table not in _PROFILES:
            with warnings.catch_warnings(action="ignore", category=TableWarning):
                _PROFILES[table] = [Profile(table.column(index)) for index in range(len(table.header))]
        self._rng, self._evaluator, self._excluded = rng, StrictEvaluator(table), set(excluded)
        self._used: set[str] = set()
        self._profiles = [profile for profile in _PROFILES[table] if len(profile.counts) > 1 and profile.name]

    def claim(self, kind: str) -> Form | None:
        """A claim of one of `KINDS` that holds under strict semantics, or None if this draw found none."""
        try:
            root = KINDS[kind][0](self)
            return Form(root) if self._evaluator.claim(root) else None
        except (_DeadEndError, InputError):
            return None

    def made_true(self, root: Node) -> Form | None:
        """The claim with the figures and cells that it reports read afresh from the table, if it then holds."""

        def restated(node: Node) -> Node:
            if family_of(node) is Family.AND:
                return Node(node.text, tuple(map(restated, node.args)))
            is_report = node.text in ("eq", "round_eq") and node.args[0].args and not node.args[1].args
            return self._stated(node.args[0], exactly=True) if is_report else node

        try:
            root = restated(root)
            return Form(root) if operator_of(root).result is Kind.CLAIM and self._evaluator.claim(root) else None
        except (_DeadEndError, InputError):
            return None

    def filtered(self, rows: Node) -> Node | None:
        try:
            return self._filter(rows, at_least=2)
        except (_DeadEndError, InputError):
            return None

    def _count(self) -> Node:
        rows = self._scope(at_least=1)
        if not rows.args:
            rows = self._rng.choice([call("filter_all", rows, self._column().name), self._filter(rows, 1), rows])
        return self._stated(call("count", rows))

    def _ranked_row(self) -> Node:
        row = self._extreme_row(self._scope())
        claims = [self._fact(row) for _ in range(self._rng.choice((1, 1, 1, 1, 2)))]
        if self._rng.random() < 0.2:
            claims.insert(0, self._stated(Node(row.text.replace("arg", ""), row.args), exactly=True))
        return _all_of(claims)

    def _ranked_value(self) -> Node:
        row = self._extreme_row(self._scope())
        return self._stated(Node(row.text.replace("arg", ""), row.args))

    def _aggregate(self) -> Node:
        rows = self._scope()
        return self._stated(call(self._rng.choice(("avg", "sum")), rows, self._column("is_amount").name))

    def _majority(self) -> Node:
        rows = self._scope()
        size = len(self._evaluator.rows(rows))
        test = self._filter(rows, at_least=size // 2 + 1, may_keep_all=True)
        quantifier = "all" if len(self._evaluator.rows(test)) == size else "most"
        return Node(test.text.replace("filter", quantifier), test.args)

    def _unique(self) -> Node:
        row = self._filter(self._scope(most_filters=2), at_least=1, at_most=1)
        return _all_of([call("only", row), *(self._fact(row) for _ in range(self._rng.choice((0, 1, 1, 1, 2))))])

    def _lookup(self) -> Node:
        return self._fact(self._filter(self._scope(most_filters=1), at_least=1, at_most=1))

    def _two_rows(self) -> Node:
        column = self._column("ranks_rows" if self._rng.random() < 0.85 else "counts")
        scope, label = self._scope(most_filters=self._rng.random() < 0.15), self._column()
        sides = []
        for _ in range(2):
            is_named = self._rng.random() < 0.85
            row = (
                call("filter_eq", scope, label.name, self._cell(label, scope)) if is_named else self._extreme_row(scope)
            )
            sides.append(call("hop", row, column.name))
        if column.is_amount and self._rng.random() < 0.25 and sides[0] != sides[1]:
            return self._stated(call("diff", *sides), exactly=True)
        claim = self._compared(sides, ordered=column.ranks_rows)
        (stated,) = self._rng.choices([[], sides, sides[:1], sides[1:]], [12, 6, 1, 1])
        return _all_of([claim, *(self._stated(side, exactly=True) for side in stated)])

    def _two_groups(self) -> Node:
        label, operator = self._column("groups_rows"), self._rng.choice(("count", "avg", "sum", "max", "min"))
        column = [] if operator == "count" else [self._column("is_amount").name]
        groups = [call("filter_eq", WHOLE_TABLE, label.name, self._cell(label, WHOLE_TABLE)) for _ in range(2)]
        return self._compared([call(operator, rows, *column) for rows in groups], ordered=True)

    def _two_claims(self) -> Node:
        simple = (self._count, self._ranked_value, self._aggregate, self._majority, self._ranked_row)
        return _all_of([claim() for claim in self._rng.sample(simple, 2)])

    def _compared(self, sides: list[Node], ordered: bool) -> Node:
        left, right = sides
        claims = [call(name, left, right) for name in (("greater", "less", "eq") if ordered else ("eq", "not_eq"))]
        if left != right and (holding := [claim for claim in claims if self._evaluator.claim(claim)]):
            return holding[0]
        raise _DeadEndError

    def _scope(self, at_least: int = 2, most_filters: int = max(_FILTER_COUNTS)) -> Node:
        rows = WHOLE_TABLE
        for left in reversed(range(min(most_filters, self._rng.choice(_FILTER_COUNTS)))):
            rows = self._filter(rows, at_least + left)
        return rows

    def _filter(self, rows: Node, at_least: int, at_most: int | None = None, may_keep_all: bool = False) -> Node:
        at_most = at_most or len(self._evaluator.rows(rows)) - (not may_keep_all)
        relation = self._rng.choice(("eq",) * 6 + ("not_eq",) + _ORDERINGS)
        for _ in range(_TRIES):
            column = self._column("ranks_rows" if relation in _ORDERINGS else "counts")
            value: Node | str = self._cell(column, rows)
            if relation in _ORDERINGS and (chance := self._rng.random()) < 0.5:
                share = 0.8 * self._rng.random()
                is_computed = chance < 0.03 and column.is_amount
                value = (
                    call("avg", WHOLE_TABLE, column.name) if is_computed else column.limit("", share, share + 0.2)[1]
                )
            node = call(f"filter_{relation}", rows, column.name, value)
            if at_least <= len(self._evaluator.rows(node)) <= at_most:
                return node
            self._used.remove(column.name)
        raise _DeadEndError

    def _extreme_row(self, rows: Node) -> Node:
        end, column = self._rng.choice(("max", "min")), self._column("ranks_rows").name
        if (rank := self._rng.choice((1,) * 9 + (2, 2, 3, 4, 5))) == 1:
            return call(f"arg{end}", rows, column)
        return call(f"nth_arg{end}", rows, column, str(rank))

    def _fact(self, row: Node) -> Node:
        return self._stated(call("hop", row, self._column().name))

    def _stated(self, node: Node, exactly: bool = False) -> Node:
        """The value set against a literal: mostly its own, sometimes a bound or another cell."""
        values = self._evaluator.value(node)
        if len(values.options) != 1:
            raise _DeadEndError
        column, (amount,) = values.column, values.options
        if not exactly and self._rng.random() < 0.1:
            if column.type is ColumnType.NUMBER and amount > 2:
                other = (amount * Decimal(self._rng.choice(("0.5", "0.8", "1.2", "1.5")))).to_integral_value()
                return call("greater" if other < amount else "less", node, column.write(other))
            if family_of(node) is Family.HOP:
                return call("not_eq", node, _short(self._rng.choice(column.cells)))
        if values.rows:
            return call("eq", node, _short(next(column.cells[r] for r in values.rows if column.values[r] == amount)))
        shown = amount if amount == int(amount) else EXACT.quantize(amount, Decimal("0.01"))
        is_rough = shown != amount or (family_of(node) in (Family.SUM, Family.AVG) and self._rng.random() < 0.7)
        return call("round_eq" if is_rough else "eq", node, column.write(shown.normalize(EXACT)))

    def _column(self, quality: str = "counts") -> Profile:
        taken = self._excluded if self._rng.random() < _REUSE_SHARE else self._excluded | self._used
        fitting = [profile for profile in self._profiles if profile.name not in taken and getattr(profile, quality)]
        if not fitting:
            raise _DeadEndError
        self._used.add((profile := self._rng.choice(fitting)).name)
        return profile

    def _cell(self, profile: Profile, rows: Node) -> str:
        return _short(profile.column.cells[self._rng.choice(self._evaluator.rows(rows))])


def _short(cell: str) -> str:
    if len(cell) > MAX_CELL_CHARACTERS or not re.search(r"\w", cell):
        raise _DeadEndError
    return cell


def _all_of(claims: list[Node]) -> Node:
    return claims[0] if len(claims) == 1 else call("and", claims[0], _all_of(claims[1:]))


# With their shares of the draws. Those with more ways to vary get more.
KINDS: dict[str, tuple[Callable[[Composer], Node], float]] = {
    "count": (Composer._count, 10),
    "ranked row": (Composer._ranked_row, 30),
    "ranked value": (Composer._ranked_value, 8),
    "aggregate": (Composer._aggregate, 10),
    "majority": (Composer._majority, 10),
    "unique": (Composer._unique, 10),
    "lookup": (Composer._lookup, 4),
    "two rows": (Composer._two_rows, 11),
    "two groups": (Composer._two_groups, 3),
    "two claims": (Composer._two_claims, 4),
}


def compose(records: Sequence[Mapping[str, Any]], rng: Random) -> tuple[Mapping[str, Any], Form] | None:
    """A record, and a new claim about its table. The kind is drawn first, so that hard kinds keep their share."""
    (kind,) = rng.choices(list(KINDS), [share for _, share in KINDS.values()])
    for record in rng.choices(records, k=_TABLES_TRIED if records else 0):
        if (table := table_of(record)) and (form := Composer(table, rng).claim(kind)):
            return record, form
    return None
