"""Numbers and durations as people write them in cells."""

import math
import re
from collections.abc import Collection, Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tablelogic import lexicon
from tablelogic.lexicon import CURRENCY_SIGNS


class Quantity(NamedTuple):
    """A number with what stood before and after it. Its exponent keeps the digits that were shown."""

    amount: Decimal
    prefix: str = ""
    suffix: str = ""

    @property
    def unit(self) -> str:
        """The normalized unit, which is the same for "$5" and "5 $", and for "1 stroke" and "2 strokes"."""
        return _unit(self.prefix + self.suffix)


@lru_cache(maxsize=1024)
def _unit(written: str) -> str:
    unit = re.sub("^m(?=[A-Z][a-z]?$)", "milli", written.replace(" ", "")).lower()  # mW, MW
    if unit == "dr":  # a debit is a negative credit
        return CREDIT
    return unit.removesuffix("s") if len(unit) > 2 else unit


SCALES = {"thousand": 3, "million": 6, "mn": 6, "billion": 9, "bn": 9, "trillion": 12}
LETTER_SCALES = {"k": 3, "m": 6, "b": 9}
ORDINAL_SUFFIXES = ("st", "nd", "rd", "th")
MAX_NUMBER_LENGTH = 60
CREDIT = "cr"
_CURRENCY_CODES = "|".join(sorted(lexicon.words("units.currency_codes")))
_ERAS = {"BC": "-", "BCE": "-", "AD": "", "CE": ""}
_SECONDS_IN = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}


def _pattern(point: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}'’ ]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(
        rf"(?P<sign>[-+]?) ?(?P<prefix>(?:[A-Za-z]{{0,3}} ?[{CURRENCY_SIGNS}]|(?i:{_CURRENCY_CODES})) ?|)"
        r"(?P<inner_sign>-?)"
        rf"(?=[{point}]?\d)(?P<whole>{grouped}|\d*)(?:[{point}](?P<fraction>\d+))?(?P<exponent>[eE][-+]?\d{{1,3}})?"
        rf"(?: ?(?P<scale>(?i:{'|'.join(SCALES)}))\b)?"
        rf"(?P<suffix> ?(?:[%‰{CURRENCY_SIGNS}]|° ?[CFcf]?|[^\W\d_]{{1,12}}(?: ?/ ?[^\W\d_]{{1,4}})?[²³]?\.?)|)"
    )


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_PLAIN_CHARACTERS = str.maketrans("−–－．，％\u00a0\u202f\u2009", "---.,%   ")
_SIGN_BEFORE_BRACKET = re.compile(rf"^([{CURRENCY_SIGNS}]) *\(")
_ACCOUNTANTS_ZERO = re.compile(rf"^([{CURRENCY_SIGNS}]) *-$")
_TRAILING_MINUS = re.compile(r"^(?![12]\d{3}-)([^-+]*\d)-$")  # but "1990-" is a span of years
_NOT_DIGIT = re.compile(r"\D")
_CLOCK = re.compile(r"(?:(\d{1,9}) ?: ?(?=[0-5]\d ?:))?(\d{1,9}) ?: ?([0-5]\d(?:[.,]\d{1,9})?)")
_SPELT_DURATION = re.compile(
    r"(?:(\d{1,9}) ?d(?:ays?)?,? ?)?(?:(\d{1,9}) ?h(?:ours?|rs?)?,? ?)?(?:(\d{1,9}) ?m(?:in(?:ute)?s?)?,? ?)?"
    r"(?:(\d{1,9}(?:\.\d{1,9})?) ?s(?:ec(?:ond)?s?)?)?",
    re.IGNORECASE,
)


def read_number(text: str, decimal: str = ".", scales: Collection[str] = ("k", "K")) -> Quantity | None:
    """Read the whole text as a number, with `decimal` as its decimal mark, or return None.

    `scales` are the endings that multiply a number. After a currency, K, M and B always do.
    """
    if len(text) > MAX_NUMBER_LENGTH:
        return None
    if (plain := PLAIN_NUMBER.fullmatch(text)) and (decimal == "." or not plain[1]):
        return Quantity(Decimal(text))
    text = text if text.isascii() else text.translate(_PLAIN_CHARACTERS)
    if text.endswith((")", "-")):
        text = _SIGN_BEFORE_BRACKET.sub(r"(\1", _ACCOUNTANTS_ZERO.sub(r"\g<1>0", text))
        text = _TRAILING_MINUS.sub(r"-\1", text)
    in_brackets = text.startswith("(") and text.endswith(")")  # an accountant's minus
    match = _NUMBER[decimal].fullmatch(text[1:-1].strip() if in_brackets else text)
    if not match:
        return None
    prefix, suffix = match["prefix"], match["suffix"]
    scale = SCALES.get((match["scale"] or "").lower(), 0)
    if (letter := suffix.strip()).lower() in LETTER_SCALES and (prefix or suffix in scales):
        scale, suffix = LETTER_SCALES[letter.lower()], ""
    era = _ERAS.get(suffix.strip().upper())
    suffix = suffix if era is None else ""
    sign = "-" if in_brackets or letter.lower() == "dr" or "-" in (match["sign"], match["inner_sign"], era) else ""
    whole = _NOT_DIGIT.sub("", match["whole"]) or "0"
    exponent = int((match["exponent"] or "e0")[1:]) + scale
    amount = Decimal(f"{sign}{whole}.{match['fraction'] or ''}e{exponent}")
    if match["exponent"] and math.isinf(amount):  # no engine could hold it, and it is more likely a hexadecimal code
        return None
    return Quantity(amount, prefix, "th" if suffix.lower() in ORDINAL_SUFFIXES else suffix)


def read_any_number(text: str) -> Quantity | None:
    """Read a number with either decimal mark, the point first."""
    return read_number(text, ".") or read_number(text, ",")


def likeliest_mark(cells: Iterable[str], default: str) -> str:
    """Return the decimal mark that reads most of these cells, or `default` on a tie."""
    marked = [cell for cell in set(cells) if "." in cell or "," in cell]
    return max((default, ".", ","), key=lambda mark: sum(bool(read_number(cell, mark)) for cell in marked))


def read_duration(text: str, hours_first: bool = False) -> Decimal | None:
    """Return the seconds in "1:23.4", "1:02:03" or "2h 30m". Two parts are m:ss, unless `hours_first`."""
    match = _CLOCK.fullmatch(text) or _SPELT_DURATION.fullmatch(text)
    if not match or not any(match.groups()):
        return None
    parts = [Decimal((part or "0").replace(",", ".")) for part in reversed(match.groups())]
    seconds = sum((part * length for part, length in zip(parts, _SECONDS_IN.values(), strict=False)), Decimal(0))
    return 60 * seconds if hours_first and text.count(":") == 1 else seconds


def write_number(amount: Decimal, decimal: str = ".", grouped: bool = False) -> str:
    text = f"{amount:z,f}" if grouped else f"{amount:zf}"
    return text.translate(str.maketrans(".,", ",.")) if decimal == "," else text


def write_duration(seconds: Decimal, with_hours: bool) -> str:
    minutes, rest = divmod(abs(seconds), 60)
    lead = f"{int(minutes) // 60}:{int(minutes) % 60:02}" if with_hours else str(int(minutes))
    return f"{'-' if seconds < 0 else ''}{lead}:{'0' if rest < 10 else ''}{rest:f}"


def spell_duration(seconds: Decimal) -> str:
    """Write a duration such as "1 hour 20 minutes"."""
    words: list[str] = []
    rest = abs(seconds)
    for unit, length in reversed(_SECONDS_IN.items()):
        count, rest = divmod(rest, length) if length > 1 else (rest, rest)
        if count or (length == 1 and not words):
            words.append(f"{count:f} {unit}" if count == 1 else f"{count:f} {unit}s")
    return ("-" if seconds < 0 else "") + " ".join(words)
