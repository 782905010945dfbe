"""The statistics of execution/arithmetic.py as SQL terms, each with its accuracy."""

from collections.abc import Iterable
from decimal import Decimal
from typing import assert_never

from sqlglot import exp

from tablelogic.engines import periods
from tablelogic.engines.syntax import as_decimal, both, constant, count_rows, is_filled, scalar, where
from tablelogic.execution.values import NUMBERS, Values
from tablelogic.language.operators import Family, Quotient, Relation, Statistic
from tablelogic.sql.terms import TRUSTED_DIGITS, Accuracy, Term, as_double, compare, literal_term
from tablelogic.tables.typed_table import Digits, digits_of

_PERCENT_DIGITS = 3


def aggregate(family: Statistic, cell: Term, results: Iterable[Decimal | None]) -> Term:
    """Return a sum, an average or a median. The evaluator's `results` show how many digits it needs."""
    if cell.is_void:
        return cell.with_expression(exp.Max(this=cell.expression.copy()))
    amount, whole, scale = cell.expression.copy(), digits_of(results).whole, cell.digits.scale
    is_exact = cell.accuracy is Accuracy.EXACT
    found: exp.Expr
    match family:
        case Family.SUM:
            found, accuracy = exp.Sum(this=amount), Accuracy.EXACT
        case Family.AVG:
            # DuckDB divides twice to average a DECIMAL, and may miss the nearest DOUBLE.
            found, accuracy = exp.Avg(this=amount), Accuracy.INEXACT if scale else Accuracy.NEAREST
        case Family.MEDIAN:
            # DuckDB cuts the median of a DECIMAL down to the column's own digits.
            found, accuracy = exp.Median(this=as_double(cell).expression.copy() if scale else amount), Accuracy.EXACT
            if is_exact := is_exact and cell.digits.whole + scale <= TRUSTED_DIGITS:
                scale += 1
                found = as_decimal(found, scale)
        case _:
            assert_never(family)
    if is_exact:
        return Term(found, cell.column, Digits(whole, scale), accuracy)
    return Term(found, cell.column, Digits(max(whole, cell.digits.whole), scale), Accuracy.INEXACT)


def difference(left: Term, right: Term, values: Values) -> Term:
    digits = digits_of(values.options)
    if left.shape:
        return Term(periods.minus(left.expression, right.expression, left.shape.grain), values.column, digits)
    digits = Digits(*map(max, digits._replace(scale=0), left.digits, right.digits))
    accuracy = Accuracy.INEXACT if left.accuracy or right.accuracy else Accuracy.EXACT
    return Term(left.expression - right.expression, values.column, digits, accuracy)


def quotient(family: Quotient, left: Term, right: Term, values: Values) -> tuple[Term, exp.Expr]:
    """Return a share, a ratio or a change, and the condition under which it is defined."""
    whole, zero = digits_of(values.options).whole, literal_term(Decimal(0), left.column)
    conditions = [compare(right, Relation.GREATER, zero), compare(left, Relation.GREATER_EQ, zero)]
    match family:
        case Family.RATIO:
            expression = _divided(left, right)
        case Family.SHARE:
            expression = _percent(left, right)
            conditions.append(compare(left, Relation.LESS_EQ, right))
        case Family.CHANGE:
            expression = exp.Sub(this=_percent(right, left), expression=constant(100))
            conditions, whole = [compare(left, Relation.GREATER, zero)], max(whole, _PERCENT_DIGITS)
        case _:
            assert_never(family)
    return Term(expression, values.column, Digits(whole, 0), Accuracy.INEXACT), both(*conditions)


def correlation(rows: exp.Select, first: Term, second: Term, min_rows: int, are_filled: bool = False) -> Term:
    """Return Pearson's r, which is NULL with too few rows or a constant side."""
    if first.is_void or second.is_void:
        return Term(exp.Null(), NUMBERS)
    if not are_filled:
        rows = where(rows, is_filled(first.expression), is_filled(second.expression))
    vary = [exp.Min(this=side.key) < exp.Max(this=side.key) for side in (first, second)]
    rows = rows.having(count_rows() >= min_rows, *vary)
    r = exp.Corr(this=first.expression.copy(), expression=second.expression.copy())
    return Term(scalar(rows, r), NUMBERS, Digits(2, 0), Accuracy.INEXACT)  # CORR loses a digit more than a division


def _percent(part: Term, whole: Term) -> exp.Expr:
    return exp.Mul(this=_divided(part, whole), expression=constant(100))


def _divided(numerator: Term, denominator: Term) -> exp.Expr:
    # PostgreSQL divides constants before it looks at WHERE.
    return numerator.expression / exp.Nullif(this=denominator.expression.copy(), expression=constant(0))
