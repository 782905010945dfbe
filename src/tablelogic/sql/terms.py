"""Values in SQL, and how they are compared without losing what strict semantics keeps: ties, spelling and digits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import IntEnum
from typing import Any

from sqlglot import exp

from tablelogic.engines import periods
from tablelogic.engines.syntax import as_decimal, both, cast, comparison, constant, for_all, is_filled, scalar, where
from tablelogic.language.operators import Relation
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.time_values import Date
from tablelogic.tables.typed_table import DECIMAL_DIGITS, Digits, digits_of, spelling_of, spellings

TRUSTED_DIGITS = 13
"""How many of a DOUBLE's 15 or 16 significant digits are still right after some arithmetic."""


class Accuracy(IntEnum):
    EXACT = 0
    NEAREST = 1
    """The DOUBLE nearest to the value, as the AVG of integers is. Equal values are still equal."""
    INEXACT = 2
    """After more arithmetic, equal values may differ in their last digits."""


@dataclass(frozen=True)
class Term:
    """A value as an SQL expression, with what the compiler knows of its type and precision."""

    expression: exp.Expr
    column: Column
    """The column that gives its type and, for a text, its spelling."""
    digits: Digits = Digits(1, 0)  # noqa: RUF009
    accuracy: Accuracy = Accuracy.EXACT
    shape: Date | None = None
    """For a date, an example that has the same parts."""
    ties: exp.Select | None = None
    """The rows to read the expression from, if there are several."""

    @property
    def is_void(self) -> bool:
        """Return whether it is known to have no value, and so has no type that an engine could check."""
        return isinstance(self.expression, exp.Null) or (
            self.column.type is ColumnType.TEXT and self.column.first is None and not self.is_constant
        )

    @property
    def is_constant(self) -> bool:
        return self.ties is None and not self.expression.find(exp.Column, exp.Subquery, exp.Null)

    @property
    def key(self) -> exp.Expr:
        """Return an expression to group or sort by, which is equal wherever the exact values are."""
        if self.accuracy is Accuracy.INEXACT:
            return self.trusted(self.digits.whole).expression
        return self.expression.copy()

    def with_expression(self, expression: exp.Expr, **changes: Any) -> Term:
        return replace(self, expression=expression, **changes)

    def trusted(self, whole: int) -> Term:
        """Cast to a DECIMAL, dropping the digits that cannot be trusted in an amount with `whole` digits."""
        scale = TRUSTED_DIGITS - whole
        if self.accuracy is Accuracy.EXACT or not 0 <= scale < DECIMAL_DIGITS - max(self.digits.whole, 0):
            return self
        digits = Digits(self.digits.whole, scale)
        return self.with_expression(as_decimal(self.expression, scale), digits=digits, accuracy=Accuracy.EXACT)

    def rounded(self, scale: int) -> Term:
        """Round halves away from zero, which a DOUBLE cannot promise: its 1.005 is less than 1.005."""
        if self.is_void or (self.accuracy is Accuracy.EXACT and self.digits.scale <= scale):
            return self
        term = self.trusted(self.digits.whole) if self.digits.whole + scale < TRUSTED_DIGITS else self
        rounded = exp.Round(this=term.expression.copy(), decimals=constant(scale))
        digits = Digits(term.digits.whole + 1, max(scale, 0))
        return term.with_expression(rounded, digits=digits, accuracy=min(term.accuracy, Accuracy.NEAREST))

    def tied_values(self) -> exp.Select:
        """Return a query for its distinct tied values."""
        assert self.ties is not None
        return where(self.ties, is_filled(self.expression)).select(self.expression.copy()).distinct()


def literal_term(value: Any, column: Column, text: str = "") -> Term:
    """Return a parsed literal as a term. A text is spelt as the column spells it, or else as `text` is."""
    if isinstance(value, Decimal):
        digits = digits_of([value])
        return Term(constant(value), column, digits._replace(scale=max(0, -int(value.as_tuple().exponent))))
    if isinstance(value, Date):
        return Term(constant(value), column, shape=value)
    spelling = spelling_of(column, value) if column.type is ColumnType.TEXT else None
    return Term(constant(spelling or text or value), replace(column, type=ColumnType.TEXT, values=()))


def cast_to_common_type(left: Term, right: Term) -> tuple[Term, Term] | None:
    """Return both terms in one type, the left date truncated to the right one's parts. None if one has no value."""
    if left.is_void or right.is_void:
        return None
    if left.column.type is not right.column.type:
        # Two types meet only where a side has no value, or in a literal that the column cannot read: no cell equals it.
        if right.is_constant and right.column.type is ColumnType.TEXT:
            return left.with_expression(cast(left.expression, "TEXT"), accuracy=Accuracy.EXACT), right
        return None
    if left.shape and (shape := right.shape):
        if left.shape.lacks(shape):
            return None
        if left.column.zone is not None and right.column.zone is not None:
            ahead = left.column.zone - right.column.zone
            right = right.with_expression(periods.shifted(right.expression, shape, ahead))
        return left.with_expression(periods.within(left.expression, left.shape, shape), shape=shape), right
    if left.column.type is ColumnType.TEXT:
        return left, _respelt(right, left.column)
    whole, scale = map(max, left.digits, right.digits)
    if max(left.accuracy, right.accuracy) is Accuracy.EXACT and max(whole, 0) + scale >= DECIMAL_DIGITS:
        return as_double(left), as_double(right)
    return left, right


def as_double(term: Term) -> Term:
    return term if term.accuracy else term.with_expression(cast(term.expression, "DOUBLE"), accuracy=Accuracy.NEAREST)


def compare(left: Term, relation: Relation, right: Term) -> exp.Expr:
    """Return the condition that the relation holds for every pair of ties. It is not true if a side has no value."""
    if (pair := cast_to_common_type(left, right)) is None:
        return exp.Null()
    left, right = pair
    if Accuracy.INEXACT in (left.accuracy, right.accuracy):
        whole = max(side.digits.whole for side in pair if side.accuracy)
        left, right = cast_to_common_type(left.trusted(whole), right.trusted(whole)) or pair
    return over_ties(left, _against(left.expression.copy(), relation, right))


def compare_each(cell: Term, relation: Relation, options: Sequence[Any], text: str = "") -> exp.Expr:
    """Return the condition that a cell stands in the relation to each constant. Several allow only `eq` or `not_eq`."""
    distinct = list(dict.fromkeys(options))
    if len(distinct) == 1:
        return compare(cell, relation, literal_term(distinct[0], cell.column, text))
    if not distinct or relation is Relation.EQ:
        return exp.Null()
    return exp.not_(among(cell, [literal_term(option, cell.column) for option in distinct]))


def over_ties(term: Term, condition: exp.Expr) -> exp.Expr:
    """Require the condition of each of the term's tied values."""
    return condition if term.ties is None else scalar(term.ties, for_all(condition))


def among(term: Term, members: Sequence[Term]) -> exp.Expr:
    """Return the condition that the term equals any member. Constants of one type share an IN list."""
    lists: dict[exp.Expr, list[exp.Expr]] = {}
    conditions: list[exp.Expr] = []
    for member in members:
        condition = compare(term, Relation.EQ, member)
        if member.is_constant and isinstance(condition, exp.EQ):
            lists.setdefault(condition.this, []).append(condition.expression)
        else:
            conditions.append(condition)
    conditions[:0] = [exp.In(this=side, expressions=values) for side, values in lists.items()]
    return exp.or_(*conditions, wrap=False)


def _against(value: exp.Expr, relation: Relation, right: Term) -> exp.Expr:
    """Return the condition that the value stands in the relation to each of the right side's tied values."""
    other = right.expression.copy()
    if right.ties is None:
        return comparison(value, relation, other)
    least, most = exp.Min(this=other), exp.Max(this=other.copy())
    if relation is Relation.NOT_EQ:
        return both(exp.not_(value.isin(query=right.tied_values())), exp.Exists(this=right.tied_values()))
    ties = right.ties.having(least.eq(most)) if relation is Relation.EQ else right.ties
    return comparison(value, relation, scalar(ties, most if relation.direction > 0 else least))


def _respelt(term: Term, column: Column) -> Term:
    """Return the term with its texts spelt as another column spells them."""
    if term.is_constant or term.column is column:
        return term
    theirs = spellings(column)
    changes = [
        exp.If(this=constant(text), true=constant(theirs[key]))
        for key, text in spellings(term.column).items()
        if theirs.get(key, text) != text
    ]
    if not changes:
        return term
    respelt = exp.Case(this=term.expression.copy(), ifs=changes, default=term.expression.copy())
    return term.with_expression(respelt, column=column)
