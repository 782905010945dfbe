"""Pieces of sqlglot's trees. Every name and value of a user's enters a query through this module, quoted."""

import re
from decimal import Decimal
from functools import reduce

from sqlglot import ErrorLevel, exp
from sqlglot.errors import UnsupportedError
from sqlglot.generator import Generator

from tablelogic.errors import InputError
from tablelogic.tables.time_values import Date, Grain
from tablelogic.tables.typed_table import DECIMAL_DIGITS, encodable

_SHORT = 110
_CONTROL = re.compile(r"([\x00-\x1f\x7f-\x9f])")


def written(query: exp.Select, dialect: str) -> str:
    """Indented, but with each short subquery on one line."""

    def write(node: exp.Expr, pretty: bool = False) -> str:
        return node.sql(dialect, pretty=pretty, max_text_width=_SHORT, unsupported_level=ErrorLevel.RAISE)

    def joined(node: exp.Expr) -> exp.Expr:
        is_short = isinstance(node, exp.Subquery | exp.Filter) and len(text := write(node)) <= _SHORT
        return exp.Var(this=text) if is_short else node

    try:
        line = write(query)
        if len(line) <= _SHORT or Generator.SENTINEL_LINE_BREAK in line:  # indenting would replace it, even in quotes
            return line
        return write(query.transform(joined), pretty=True)
    except UnsupportedError as error:
        raise InputError(f"this form cannot be written for {dialect}: {error}") from None


def name(text: str) -> exp.Identifier:
    return exp.Identifier(this=text, quoted=True)


def column(text: str) -> exp.Column:
    return exp.Column(this=name(text))


def named(expression: exp.Expr, alias: str) -> exp.Expr:
    return expression if expression == column(alias) else exp.Alias(this=expression, alias=name(alias))


def select_from(table: str) -> exp.Select:
    return exp.Select().from_(exp.Table(this=name(table)))


def constant(value: Decimal | int | Date | str) -> exp.Expr:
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


def count_rows() -> exp.Expr:
    return exp.Count(this=exp.Star())


def count_distinct(expression: exp.Expr) -> exp.Expr:
    return exp.Count(this=exp.Distinct(expressions=[expression.copy()]))


def for_all(condition: exp.Expr) -> exp.Expr:
    """NULL where no row has a value to test."""
    condition = condition.copy()
    condition.type = exp.DataType.build("BOOLEAN")  # or sqlglot casts it
    return exp.LogicalAnd(this=condition)


def both(*conditions: exp.Expr) -> exp.Expr:
    """One flat chain, without the brackets that `exp.and_` nests."""
    parts = [exp.Paren(this=part) if isinstance(part, exp.Or) else part for part in conditions]
    return reduce(lambda first, second: exp.And(this=first, expression=second), parts)


def where(rows: exp.Select, *conditions: exp.Expr) -> exp.Select:
    rows = rows.copy()
    earlier = [clause.this] if (clause := rows.args.get("where")) else []
    rows.set("where", exp.Where(this=both(*earlier, *(condition.copy() for condition in conditions))))
    return rows


def scalar(rows: exp.Select, expression: exp.Expr) -> exp.Subquery:
    return rows.select(expression.copy()).subquery(copy=False)
