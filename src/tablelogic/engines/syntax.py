"""Builders of sqlglot expressions, shared by the SQL compiler and the evaluator's SQL back end."""

import re
from decimal import Decimal
from functools import reduce
from typing import assert_never

from sqlglot import exp

from tablelogic.language.operators import Relation
from tablelogic.tables.time_values import Date, Grain
from tablelogic.tables.typed_table import DECIMAL_DIGITS, encodable

_CONTROL = re.compile(r"([\x00-\x1f\x7f-\x9f])")


def name(text: str) -> exp.Identifier:
    """Return a quoted identifier."""
    return exp.Identifier(this=text, quoted=True)


def column(text: str) -> exp.Column:
    return exp.Column(this=name(text))


def named(expression: exp.Expr, alias: str) -> exp.Expr:
    """Give the expression an alias, unless it is a column of that name."""
    return expression if expression == column(alias) else exp.Alias(this=expression, alias=name(alias))


def select_from(table: str) -> exp.Select:
    return exp.Select().from_(exp.Table(this=name(table)))


def constant(value: Decimal | int | Date | str) -> exp.Expr:
    """Return a value as a quoted literal of its SQL type."""
    if isinstance(value, str):
        # Control characters cannot be pasted, and a NUL ends a query.
        parts = [part for part in _CONTROL.split(encodable(value)) if part] or [""]
        pieces: list[exp.Expr] = [
            exp.Chr(expressions=[constant(ord(part))]) if _CONTROL.match(part) else exp.Literal.string(part)
            for part in parts
        ]
        return exp.Concat(expressions=pieces, coalesce=True) if len(pieces) > 1 else pieces[0]
    if not isinstance(value, Date):
        digits = exp.Literal(this=f"{Decimal(value).copy_abs():f}", is_string=False)
        return exp.Neg(this=digits) if value < 0 else digits
    if value.grain is Grain.MOMENT:
        return cast(exp.Literal.string(value.start.isoformat(" ")), "TIMESTAMP")
    if value.grain is Grain.TIME_OF_DAY:
        return cast(exp.Literal.string(value.start.time().isoformat()), "TIME")
    return cast(exp.Literal.string(value.start.date().isoformat()), "DATE")


def cast(expression: exp.Expr, kind: str) -> exp.Expr:
    return exp.Cast(this=expression.copy(), to=exp.DataType.build(kind))


def as_decimal(expression: exp.Expr, scale: int) -> exp.Expr:
    return cast(expression, f"DECIMAL({DECIMAL_DIGITS}, {scale})")


def is_filled(expression: exp.Expr) -> exp.Expr:
    return exp.Is(this=expression.copy(), expression=exp.Null(), negate=True)


def is_empty(expression: exp.Expr) -> exp.Expr:
    return expression.is_(exp.Null())


def comparison(left: exp.Expr, relation: Relation, right: exp.Expr) -> exp.Expr:
    """Return the condition that the relation holds. For `round_eq`, the caller has rounded the sides."""
    match relation:
        case Relation.EQ | Relation.ROUND_EQ:
            return exp.EQ(this=left, expression=right)
        case Relation.NOT_EQ:
            return exp.NEQ(this=left, expression=right)
        case Relation.GREATER:
            return exp.GT(this=left, expression=right)
        case Relation.LESS:
            return exp.LT(this=left, expression=right)
        case Relation.GREATER_EQ:
            return exp.GTE(this=left, expression=right)
        case Relation.LESS_EQ:
            return exp.LTE(this=left, expression=right)
        case _:
            assert_never(relation)


def ordered(key: exp.Expr, direction: int = -1) -> exp.Expr:
    """Return a term of ORDER BY: descending if `direction` is 1, and with NULLs last."""
    return exp.Ordered(this=key.copy(), desc=direction > 0 or None, nulls_first=False)


def window(function: exp.Expr, partition: exp.Expr | None = None, order: exp.Expr | None = None) -> exp.Expr:
    return exp.Window(
        this=function,
        partition_by=[partition.copy()] if partition else None,
        order=exp.Order(expressions=[ordered(order)]) if order else None,
        over="OVER",
    )


def rank(key: exp.Expr) -> exp.Expr:
    """Return twice the key's rank, with ties sharing their average, plus a constant that no correlation sees."""
    doubled = exp.Mul(this=constant(2), expression=window(exp.Rank(), order=key))
    return exp.Add(this=doubled, expression=window(count_rows(), partition=key))


def count_rows() -> exp.Expr:
    return exp.Count(this=exp.Star())


def count_distinct(expression: exp.Expr) -> exp.Expr:
    return exp.Count(this=exp.Distinct(expressions=[expression.copy()]))


def for_all(condition: exp.Expr) -> exp.Expr:
    """Return the aggregate that is true if every row meets the condition, and NULL if no row has a value to test."""
    condition = condition.copy()
    condition.type = exp.DataType.build("BOOLEAN")  # or sqlglot casts it
    return exp.LogicalAnd(this=condition)


def both(*conditions: exp.Expr) -> exp.Expr:
    """Join conditions with AND, without the parentheses that `exp.and_` nests."""
    parts = [exp.Paren(this=part) if isinstance(part, exp.Or) else part for part in conditions]
    return reduce(lambda first, second: exp.And(this=first, expression=second), parts)


def where(rows: exp.Select, *conditions: exp.Expr) -> exp.Select:
    """Return a copy of the query with further conditions."""
    rows = rows.copy()
    earlier = [clause.this] if (clause := rows.args.get("where")) else []
    rows.set("where", exp.Where(this=both(*earlier, *(condition.copy() for condition in conditions))))
    return rows


def scalar(rows: exp.Select, expression: exp.Expr) -> exp.Subquery:
    """Return a subquery that selects one expression from the rows."""
    return rows.select(expression.copy()).subquery(copy=False)
