"""Dates in their usual spellings. Unlike a general date parser, this never fills in or guesses a part."""

import re
from datetime import datetime, timedelta

from tablelogic.tables.time_values import NO_YEAR, Date, Grain

MONTH_NAMES = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
MONTHS = {name[:length]: number for number, name in enumerate(MONTH_NAMES, 1) for length in (3, None)} | {"sept": 9}
DATE_ORDERS = ("dmy", "mdy")
YEAR = re.compile(r"(?:1[6-9]|20)\d\d")
"""A number that may be a year although nothing says that it is."""
YEAR_FIRST = "ymd"
POSIX_LATEST_YEAR = 2068
MAX_DATE_LENGTH = 60
UNIX_EPOCH = datetime(1970, 1, 1)

_WEEKDAY = re.compile(r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b[., ]*")
_CLOCK = (
    r"(?P<hour>\d\d?)"
    r"(?: ?(?::|\.(?=\d\d ?[ap])) ?(?P<minute>[0-5]\d)(?: ?: ?(?P<second>[0-5]\d(?:\.\d+)?))?|(?= ?[ap]))"
    r" ?(?:(?P<half>[ap])\.?m\.?)?"
    r"(?P<zone> ?(?:z|utc|gmt)| ?(?:utc|gmt)?(?P<sign>[-+])(?P<ahead>[01]\d|(?<=[ct].)\d)(?::?(?P<part>[0-5]\d))?)?$"
)
_TIME_OF_DAY = re.compile(_CLOCK)
_TIME = re.compile(rf"(?:(?<=\d)t|,? (?:at )?){_CLOCK}")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?P<time>[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?")
_NUMERIC = re.compile(r"(\d{1,4}) ?([-/.]) ?(\d\d?) ?\2 ?(\d{1,4})\.?")
_YEAR_MONTH = re.compile(r"(\d{4})(?:[-/]| ?m)(\d\d)")
_MONTH_YEAR = re.compile(r"(\d\d?) ?/ ?(\d{4})")
_PART = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d_]+)|[^\s,./-]")

_DIGITS = re.compile(
    r"(?P<day>(19|20)\d{6})(\.0)?|(?P<serial>[1-6]\d{4})(\.\d+)?|"
    r"(?P<milliseconds>[1-3]\d{12})(\.0)?|([1-3]\d|[3-9])\d{8}(\.\d+)?"
)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)

_Parts = tuple[int | None, int, int | None]


def read_date(text: str, order: str, latest_year: int = POSIX_LATEST_YEAR) -> Date | None:
    """Read the whole text as a month, a day or a moment, on its own clock, or return None.

    `order` settles dates such as 01/02/2024, and `latest_year` the century of two digits.
    """
    if len(text) > MAX_DATE_LENGTH:
        return None
    try:
        if iso := _ISO.fullmatch(text):  # the usual case, kept quick
            return Date(datetime.fromisoformat(text), Grain.MOMENT if iso["time"] else Grain.DAY)
        text = _WEEKDAY.sub("", text.lower())
        time = _TIME.search(text) if ":" in text or text.endswith(("m", "m.")) else None
        if not (parts := _read_parts(text[: time.start()] if time else text, order, latest_year)):
            return None
        year, month, day = parts
        start = datetime(NO_YEAR if year is None else year, month, 1 if day is None else day)
        if not time:
            return Date(start, Grain.DAY if day else Grain.MONTH, year is not None)
        return Date(_at_time(start, time), Grain.MOMENT, year is not None) if day else None
    except ValueError:
        return None


def read_any_date(text: str, latest_year: int = POSIX_LATEST_YEAR) -> Date | None:
    """Read a date with the day first or, failing that, the month."""
    return read_date(text, "dmy", latest_year) or read_date(text, "mdy", latest_year)


def digits_as_iso(text: str) -> str | None:
    """Rewrite a date that is only digits: 20240131, Unix time in seconds or milliseconds, or a spreadsheet's day."""
    if not (match := _DIGITS.fullmatch(text)):
        return None
    number = float(text)
    if match["day"]:
        return f"{text[:4]}-{text[4:6]}-{text[6:8]}"
    if match["serial"]:
        return str(_SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400)))
    return f"{UNIX_EPOCH + timedelta(milliseconds=number if match['milliseconds'] else 1000 * number)}Z"


def read_time_of_day(text: str) -> Date | None:
    """Read a time such as 11am, 1:30 PM or 14:30. Only its column can tell whether the last is a duration instead."""
    time = _TIME_OF_DAY.fullmatch(text.lower()) if len(text) <= MAX_DATE_LENGTH else None
    try:
        return Date(_at_time(datetime(NO_YEAR, 1, 1), time), Grain.TIME_OF_DAY, has_year=False) if time else None
    except ValueError:
        return None


def zone_of(text: str) -> timedelta | None:
    """Return how far the time that ends this text is ahead of UTC, if it says so."""
    if ":" not in text or _ISO.fullmatch(text):
        return None
    time = _TIME_OF_DAY.fullmatch(text.lower()) or _TIME.search(text.lower())
    if not time or not time["zone"]:
        return None
    ahead = timedelta(hours=int(time["ahead"] or 0), minutes=int(time["part"] or 0))
    return -ahead if time["sign"] == "-" else ahead


def weekday_named(text: str) -> str:
    """Return "Thursday" for "thur", and "" for what is no day of the week."""
    days = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
    return next(day for day in days if day[:3] == text[:3].title()) if _WEEKDAY.fullmatch(text.lower()) else ""


def full_year(digits: str, latest_year: int = POSIX_LATEST_YEAR) -> int:
    """Return the year, where two digits mean one of the hundred years that end with `latest_year`."""
    return int(digits) if len(digits) == 4 else latest_year - (latest_year - int(digits)) % 100


def _read_parts(text: str, order: str, latest_year: int) -> _Parts | None:
    if match := _NUMERIC.fullmatch(text):
        first, _, middle, last = match.groups()
        if len(first) == 4 or order == YEAR_FIRST:
            year, month, day = first, middle, last
        else:
            year, month, day = (last, middle, first) if order == "dmy" else (last, first, middle)
        return (full_year(year, latest_year), int(month), int(day)) if len(year) in (2, 4) else None
    if match := _YEAR_MONTH.fullmatch(text):
        return int(match[1]), int(match[2]), None
    if match := _MONTH_YEAR.fullmatch(text):
        return int(match[2]), int(match[1]), None
    parts = [part for part in _PART.findall(text) if part[1] != "of"]
    months = [MONTHS[word] for _, word in parts if word in MONTHS]
    numbers = [number for number, _ in parts if number]
    if len(months) != 1 or len(numbers) != len(parts) - 1:
        return None
    match [len(number) for number in numbers]:
        case [4]:
            return int(numbers[0]), months[0], None
        case [2] if re.fullmatch(r"[a-z]+ ?['’]\d\d|[a-z]+-\d\d", text):  # as spreadsheets write a month: Nov-23
            return full_year(numbers[0], latest_year), months[0], None
        case [1 | 2]:
            return None, months[0], int(numbers[0])
        case [4, 1 | 2]:
            return int(numbers[0]), months[0], int(numbers[1])
        case [1 | 2, 4]:
            return int(numbers[1]), months[0], int(numbers[0])
        case [1 | 2, 2] if not re.search(r"\d ?[-/] ?\d", text):  # "May 11 - 13" is a span of days
            return full_year(numbers[1], latest_year), months[0], int(numbers[0])
    return None


def _at_time(day: datetime, time: re.Match[str]) -> datetime:
    hour = int(time["hour"])
    if time["half"]:
        hour = hour % 12 + 12 * (time["half"] == "p") if hour <= 12 or time["half"] == "p" else 24
    second, _, fraction = (time["second"] or "0").partition(".")
    microsecond = int(fraction[:6].ljust(6, "0"))
    return datetime(day.year, day.month, day.day, hour, int(time["minute"] or 0), int(second), microsecond)
