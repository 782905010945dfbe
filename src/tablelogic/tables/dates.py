"""Dates in their usual spellings. Unlike a general date parser, this never fills in or guesses a part."""

import datetime
import re
from typing import NamedTuple

MONTH_NAMES = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
MONTHS = {name[:length]: number for number, name in enumerate(MONTH_NAMES, 1) for length in (3, None)} | {"sept": 9}
DATE_ORDERS = ("dmy", "mdy")
YEAR = re.compile(r"(?:1[6-9]|20)\d\d")
"""A number that may be a year although nothing says that it is."""
UNKNOWN = -1
_LEAP_YEAR = 2000

_WEEKDAY = re.compile(r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b[., ]*")
_TIME = re.compile(
    r"(?:(?<=\d)t|,? (?:at )?)(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)?"
    r"(?: ?(?:z|utc|([-+])(\d\d):?(\d\d)))?$"
)
_NUMERIC = re.compile(r"(\d{1,4}) ?([-/.]) ?(\d\d?) ?\2 ?(\d{1,4})\.?")
_YEAR_MONTH = re.compile(r"(\d{4})-(\d\d)")
_MONTH_YEAR = re.compile(r"(\d\d?) ?/ ?(\d{4})")
_PART = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d_]+)|[^\s,./-]")


class Date(NamedTuple):
    """The parts that were written. Dates with the same parts sort as tuples."""

    year: int = UNKNOWN
    month: int = UNKNOWN
    day: int = UNKNOWN
    second: float = UNKNOWN

    def within(self, other: "Date") -> "Date":
        """This date, cut down to the parts that `other` has."""
        return Date(*(UNKNOWN if theirs == UNKNOWN else mine for mine, theirs in zip(self, other, strict=True)))  # type: ignore[arg-type]

    def day_number(self) -> int:
        return datetime.date(
            _LEAP_YEAR if self.year == UNKNOWN else self.year, max(self.month, 1), max(self.day, 1)
        ).toordinal()


def read_date(text: str, order: str, to_utc: bool = False) -> Date | None:
    """The whole text as a date; None if it is anything else. `order` settles dates such as 01/02/2024."""
    if len(text) > 60:
        return None
    text = _WEEKDAY.sub("", text.lower())
    time = _TIME.search(text) if ":" in text else None
    date = _read_day(text[: time.start()] if time else text, order)
    try:
        if date is None or 0 in date[:3] or not date.day_number():
            return None
        return _at_time(date, time, to_utc) if time else date
    except (ValueError, OverflowError):
        return None


def zone_of(text: str) -> str:
    time = _TIME.search(text.lower()) if ":" in text else None
    return "".join(part or "" for part in time.groups()[4:]) if time else ""


def _read_day(text: str, order: str) -> Date | None:
    if match := _NUMERIC.fullmatch(text):
        first, _, middle, last = match.groups()
        if len(first) == 4:
            return Date(int(first), int(middle), int(last))
        day, month = (first, middle) if order == "dmy" else (middle, first)
        return Date(_year(last), int(month), int(day)) if len(last) in (2, 4) else None
    if match := _YEAR_MONTH.fullmatch(text):
        return Date(int(match[1]), int(match[2]))
    if match := _MONTH_YEAR.fullmatch(text):
        return Date(int(match[2]), int(match[1]))
    parts = [part for part in _PART.findall(text) if part[1] != "of"]
    months = [MONTHS[word] for _, word in parts if word in MONTHS]
    numbers = [number for number, _ in parts if number]
    if len(months) != 1 or len(numbers) != len(parts) - 1:
        return None
    match [len(number) for number in numbers]:
        case [4]:
            return Date(int(numbers[0]), months[0])
        case [2] if re.fullmatch(r"[a-z]+ ?['’]\d\d|[a-z]+-\d\d", text):  # as spreadsheets write a month: Nov-23
            return Date(_year(numbers[0]), months[0])
        case [1 | 2]:
            return Date(month=months[0], day=int(numbers[0]))
        case [4, 1 | 2]:
            return Date(int(numbers[0]), months[0], int(numbers[1]))
        case [1 | 2, 4]:
            return Date(int(numbers[1]), months[0], int(numbers[0]))
        case [1 | 2, 2] if not re.search(r"\d ?[-/] ?\d", text):  # "May 11 - 13" is a span of days
            return Date(_year(numbers[1]), months[0], int(numbers[0]))
    return None


def _year(digits: str) -> int:
    """Two digits mean 1969 to 2068, as in POSIX."""
    year = int(digits)
    return year if len(digits) == 4 else year + (1900 if year >= 69 else 2000)


def _at_time(date: Date, time: re.Match[str], to_utc: bool) -> Date | None:
    hours, minutes, seconds, half, sign, zone_hours, zone_minutes = time.groups()
    hour = int(hours) % 12 + 12 * (half == "p") if half else int(hours)
    if hour > 23 or date.day == UNKNOWN:
        return None
    offset = int(f"{sign}1") * (3600 * int(zone_hours) + 60 * int(zone_minutes)) if sign and to_utc else 0
    days, second = divmod(3600 * hour + 60 * int(minutes) + float(seconds or 0) - offset, 86400)
    moved = datetime.date.fromordinal(date.day_number() + int(days))
    return Date(UNKNOWN if date.year == UNKNOWN else moved.year, moved.month, moved.day, second)
