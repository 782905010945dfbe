"""What execution/arithmetic.py does in Python, in SQL, with how accurate each result is."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from sqlglot import exp

from tablelogic.engines import periods
from tablelogic.engines.syntax import as_decimal, both, constant, count_rows, is_filled, scalar, where
from tablelogic.execution.values import NUMBERS, Values
from tablelogic.language.operators import Family, Relation
from tablelogic.sql.terms import TRUSTED_DIGITS, Accuracy, Term, as_double, literal_term, test
from tablelogic.tables.typed_table import Digits, digits_of

_PERCENT_DIGITS = 3


def of(statistic: Any, cell: Term, results: Iterable[Decimal | None]) -> Term:
    """A sum, an average or a median. `results` are what it comes to, for their size."""
    if cell.is_void:
        return cell.having(exp.Max(this=cell.expression.copy()))
    amount, whole, scale = cell.expression.copy(), digits_of(results).whole, cell.digits.scale
    aggregate: exp.Expr
    if statistic is Family.MEDIAN:
        # DuckDB cuts the median of a DECIMAL down to the column's own digits.
        aggregate = exp.Median(this=as_double(cell).expression.copy() if scale else amount)
        if cell.accuracy is Accuracy.EXACT and cell.digits.whole + scale <= TRUSTED_DIGITS:
            return Term(as_decimal(aggregate, scale + 1), cell.column, Digits(whole, scale + 1))
    else:
        aggregate = exp.Sum(this=amount) if statistic is Family.SUM else exp.Avg(this=amount)
        if cell.accuracy is Accuracy.EXACT:
            # DuckDB divides twice to average a DECIMAL, and may miss the nearest DOUBLE.
            accuracy = Accuracy.EXACT if statistic is Family.SUM else Accuracy.WORN if scale else Accuracy.NEAREST
            return Term(aggregate, cell.column, Digits(whole, scale), accuracy)
    return Term(aggregate, cell.column, Digits(max(whole, cell.digits.whole), scale), Accuracy.WORN)


def difference(left: Term, right: Term, values: Values) -> Term:
    digits = digits_of(values.options)
    if left.shape:
        return Term(periods.minus(left.expression, right.expression, left.shape.grain), values.column, digits)
    digits = Digits(*map(max, digits._replace(scale=0), left.digits, right.digits))
    accuracy = Accuracy.WORN if left.accuracy or right.accuracy else Accuracy.EXACT
    return Term(left.expression - right.expression, values.column, digits, accuracy)


def quotient(family: Family, left: Term, right: Term, values: Values) -> tuple[Term, exp.Expr]:
    """A share, a ratio or a change, and the condition under which there is one."""
    whole, zero = digits_of(values.options).whole, literal_term(Decimal(0), left.column)
    if family is Family.CHANGE:
        expression: exp.Expr = exp.Sub(this=_percent(right, left), expression=constant(100))
        conditions, whole = [test(left, Relation.GREATER, zero)], max(whole, _PERCENT_DIGITS)
    else:
        expression = _percent(left, right) if family is Family.SHARE else _divided(left, right)
        conditions = [test(right, Relation.GREATER, zero), test(left, Relation.GREATER_EQ, zero)]
        if family is Family.SHARE:
            conditions.append(test(left, Relation.LESS_EQ, right))
    return Term(expression, values.column, Digits(whole, 0), Accuracy.WORN), both(*conditions)


def correlation(rows: exp.Select, first: Term, second: Term, min_rows: int, are_filled: bool = False) -> Term:
    if first.is_void or second.is_void:
        return Term(exp.Null(), NUMBERS)
    if not are_filled:
        rows = where(rows, is_filled(first.expression), is_filled(second.expression))
    vary = [exp.Min(this=side.key) < exp.Max(this=side.key) for side in (first, second)]
    rows = rows.having(count_rows() >= min_rows, *vary)
    r = exp.Corr(this=first.expression.copy(), expression=second.expression.copy())
    return Term(scalar(rows, r), NUMBERS, Digits(2, 0), Accuracy.WORN)  # CORR loses a digit more than a division


def rank(key: exp.Expr) -> exp.Expr:
    """Twice the rank, with ties sharing their average, but for a constant that no correlation sees."""
    place = exp.Window(
        this=exp.Rank(), order=exp.Order(expressions=[exp.Ordered(this=key.copy(), nulls_first=False)]), over="OVER"
    )
    ties = exp.Window(this=count_rows(), partition_by=[key.copy()], over="OVER")
    return exp.Add(this=exp.Mul(this=constant(2), expression=place), expression=ties)


def _percent(part: Term, whole: Term) -> exp.Expr:
    return exp.Mul(this=_divided(part, whole), expression=constant(100))


def _divided(numerator: Term, denominator: Term) -> exp.Expr:
    # PostgreSQL divides constants before it looks at WHERE.
    return numerator.expression / exp.Nullif(this=denominator.expression.copy(), expression=constant(0))
