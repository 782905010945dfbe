"""Rounds and writes numbers as an editor would."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import count

from tablelogic.lexicon import CURRENCY_SIGNS
from tablelogic.tables.numbers import SCALES

_WIDE = Context(prec=2_000, rounding=ROUND_HALF_UP)
_SCALE_WORDS = {exponent: word for word, exponent in SCALES.items() if word.endswith("illion")}
_CURRENCY = re.compile(rf"[A-Z]{{0,2}}[{CURRENCY_SIGNS}]")
_DIGITS = 3


def to_digits(amount: Decimal, digits: int = _DIGITS, keeps_whole_part: bool = True) -> Decimal:
    """Round to a number of significant digits. With `keeps_whole_part`, only decimals are dropped."""
    exponent = Context(digits, ROUND_HALF_UP).plus(amount).adjusted() + 1 - digits  # 9.996 is 10.0
    return _WIDE.quantize(amount, Decimal(1).scaleb(min(exponent, 0) if keeps_whole_part else exponent))


def rounded(amount: Decimal, unit: str = "", is_cell: bool = False) -> Decimal:
    """Round to about three digits: 0.437, 13.3, 21933, 1.44E+6.

    A cell that is hardly longer stays as it is, and a small amount of money keeps its cents.
    """
    short = amount.normalize(_WIDE)
    if _takes_scale(amount, unit):
        return short if len(short.as_tuple().digits) <= _DIGITS else to_digits(amount, keeps_whole_part=False)
    if amount == int(amount):
        return Decimal(int(amount))
    if _CURRENCY.fullmatch(unit) and 1 <= abs(amount) < (1000 if is_cell else 100):
        return _WIDE.quantize(amount, Decimal("0.01"))
    max_digits = _DIGITS
    if is_cell:
        max_digits += (abs(amount) >= 1 and unit != "%") + (abs(amount) >= 100)
    return short if len(short.as_tuple().digits) <= max_digits and abs(amount) < 1000 else to_digits(amount)


def rounded_percentage(amount: Decimal) -> Decimal:
    """Round a percentage to a whole number, unless that would hide a small share or turn 99.7 into 100."""
    if amount != int(amount) and abs(amount) < 10:
        return to_digits(amount, 2)
    shown = (_WIDE.quantize(amount, Decimal(1).scaleb(-places)) for places in count())
    return next(figure for figure in shown if abs(figure) != 100 or abs(amount) >= 100)


def with_scale(amount: Decimal, unit: str = "") -> str:
    """Return "1.44 million" for an amount that is large and round enough, and an empty string otherwise."""
    if not _takes_scale(amount, unit) or len(amount.normalize(_WIDE).as_tuple().digits) > _DIGITS + 1:
        return ""
    exponent = max(exponent for exponent in _SCALE_WORDS if exponent <= amount.adjusted())
    is_rounded = int(amount.as_tuple().exponent) > 0
    return f"{_WIDE.scaleb(amount if is_rounded else amount.normalize(_WIDE), -exponent):,f} {_SCALE_WORDS[exponent]}"


def written(amount: Decimal, unit: str = "") -> str:
    """Write an amount with separators and its unit: "$1.44 million", "55.9 mm", "24%"."""
    size = amount.copy_abs()
    symbol, _, rest = unit.partition(" ") if _CURRENCY.fullmatch(unit.partition(" ")[0]) else ("", "", unit)
    if symbol and not rest and size.as_tuple().exponent == -1:
        size = _WIDE.quantize(size, Decimal("0.01"))
    if size == 1 and rest in ("minutes", "seconds", "hours", "days", "weeks", "months", "years", "miles"):
        rest = rest.removesuffix("s")
    gap = "" if not rest or rest[0] in "%‰°" else " "
    return f"{'-' if amount < 0 else ''}{symbol}{with_scale(size, unit) or f'{size:,f}'}{gap}{rest}"


def _takes_scale(amount: Decimal, unit: str) -> bool:
    return amount.adjusted() >= min(_SCALE_WORDS) and bool(amount) and SCALES.keys().isdisjoint(unit.split())
