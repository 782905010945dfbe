"""Exact statistics of decimals."""

from collections import Counter
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from fractions import Fraction
from functools import reduce
from typing import Any, assert_never

from tablelogic.language.operators import Family, Quotient, Statistic

# Wide enough that sums of any cells that can be read are exact, whatever context the caller has set.
EXACT = Context(prec=2100, rounding=ROUND_HALF_UP)
_SPARE_DIGITS = 70  # more than a literal can have
_ROOTS = Context(prec=_SPARE_DIGITS)
_SHOWN = Context(prec=16)
MIN_CORRELATED_ROWS = 3
MIN_TREND_ROWS = 4
TREND_RHO = Decimal("0.7")


class _Recurring(Decimal):
    """A recurring decimal that keeps its exact fraction, so that three thirds add up to one."""

    fraction: Fraction


def _fraction(amount: Decimal) -> Fraction:
    return amount.fraction if isinstance(amount, _Recurring) else Fraction(amount)


def _decimal(fraction: Fraction) -> Decimal:
    numerator, denominator = fraction.as_integer_ratio()
    if pow(10, denominator.bit_length(), denominator) == 0:
        return EXACT.divide(numerator, denominator)
    digits = min(_SPARE_DIGITS + numerator.bit_length() + denominator.bit_length(), EXACT.prec)
    recurring = _Recurring(Context(prec=digits).divide(numerator, denominator))
    recurring.fraction = fraction
    return recurring


def readable(amount: Decimal) -> Decimal:
    """Round a recurring decimal to the digits that a float shows. Return any other amount unchanged."""
    return _SHOWN.plus(amount) if isinstance(amount, _Recurring) else amount


def total(amounts: Sequence[Decimal]) -> Decimal:
    if _Recurring in map(type, amounts):
        return _decimal(sum(map(_fraction, amounts), Fraction()))
    return reduce(EXACT.add, amounts)


def minus(first: Decimal, second: Decimal) -> Decimal:
    if _Recurring in (type(first), type(second)):
        return _decimal(_fraction(first) - _fraction(second))
    return EXACT.subtract(first, second)


def mean(amounts: Sequence[Decimal]) -> Decimal:
    return mean_of(total(amounts), len(amounts))


def mean_of(whole: Decimal, count: int) -> Decimal:
    average = _decimal(_fraction(whole) / count)
    # Decimal division keeps the cells' trailing zeros.
    return average if isinstance(average, _Recurring) else EXACT.divide(whole, count)


def median(amounts: Sequence[Decimal]) -> Decimal:
    return mean(sorted(amounts)[(len(amounts) - 1) // 2 : len(amounts) // 2 + 1])


def statistic(family: Statistic, amounts: Sequence[Decimal]) -> Decimal:
    match family:
        case Family.SUM:
            return total(amounts)
        case Family.AVG:
            return mean(amounts)
        case Family.MEDIAN:
            return median(amounts)
        case _:
            assert_never(family)


def quotient(family: Quotient, first: Decimal, second: Decimal) -> Decimal | None:
    """Return a share, a ratio or a change, or None where it is not defined."""
    left, right = _fraction(first), _fraction(second)
    match family:
        case Family.SHARE:
            return _decimal(100 * left / right) if right > 0 and 0 <= left <= right else None
        case Family.RATIO:
            return _decimal(left / right) if right > 0 and left >= 0 else None
        case Family.CHANGE:
            return _decimal(100 * (right / left - 1)) if left > 0 else None
        case _:
            assert_never(family)


def correlation(xs: Sequence[Decimal], ys: Sequence[Decimal]) -> Decimal | None:
    """Return Pearson's r, or None if there are too few rows or a side is constant."""
    if len(xs) < MIN_CORRELATED_ROWS or min(xs) == max(xs) or min(ys) == max(ys):
        return None
    with localcontext(EXACT):
        covariance, variances = _spreads(xs, ys)
        return _ROOTS.sqrt(_ROOTS.divide(covariance * covariance, variances)).copy_sign(covariance)


def has_trend(times: Sequence[Any], values: Sequence[Any], direction: int) -> bool:
    """Return whether Spearman's rho reaches `TREND_RHO` in this direction, with no time repeated."""
    if not MIN_TREND_ROWS <= len(times) == len(set(times)):
        return False
    covariance, variances = _spreads(_doubled_ranks(times), _doubled_ranks(values))
    return bool(direction * covariance > 0 and covariance**2 >= Fraction(TREND_RHO) ** 2 * variances)


def _spreads(xs: Sequence[Any], ys: Sequence[Any]) -> tuple[Any, Any]:
    """Return the covariance and the product of the variances, scaled so that nothing is divided."""

    def spread(firsts: Sequence[Any], seconds: Sequence[Any]) -> Any:
        return len(firsts) * sum([a * b for a, b in zip(firsts, seconds, strict=True)]) - sum(firsts) * sum(seconds)

    return spread(xs, ys), spread(xs, xs) * spread(ys, ys)


def _doubled_ranks(values: Sequence[Any]) -> list[int]:
    """Return twice each value's rank. Ties share their average rank, which is whole once doubled."""
    ranks, below = {}, 0
    for value, count in sorted(Counter(values).items()):
        ranks[value] = 2 * below + count + 1
        below += count
    return [ranks[value] for value in values]
