"""Computed columns that hold the time between a start and an end column."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from tablelogic import lexicon
from tablelogic.errors import InputError, warn
from tablelogic.language.matching import name_key
from tablelogic.tables.cells import cell_text
from tablelogic.tables.columns import Column
from tablelogic.tables.stats import FIRST_ROWS, stride
from tablelogic.tables.time_values import Date, Grain

MIN_ROWS = 30
NEVER = datetime(9999, 1, 1)
"""Databases write an end that has not come as a date from here on."""
_MOST_INFERRED = 2
_MIN_GAPS = 10
_BACKWARD_SHARE = 0.15
_OF_ANY_TIME = ("at", "on", "date", "time", "datetime", "timestamp")
_SECONDS_IN = {"days": 86_400, "hours": 3_600, "minutes": 60}
_STATED_UNIT = re.compile(rf"\(({'|'.join(_SECONDS_IN)})\)$", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_]+")


class Duration(NamedTuple):
    """The time from one date column to another, rounded to hundredths of a unit."""

    start: Column
    end: Column
    unit_seconds: int = 1

    @property
    def in_whole_days(self) -> bool:
        """Whether either column lacks the time of day, so that only the days count."""
        return Grain.DAY in (self.start.grain, self.end.grain)

    @property
    def zone_seconds(self) -> int:
        """How far the end's clock is ahead of the start's."""
        if self.start.zone is None or self.end.zone is None or self.in_whole_days:
            return 0
        return (self.end.zone - self.start.zone) // timedelta(seconds=1)

    def seconds(self, start: Date | None, end: Date | None) -> int | None:
        if start is None or end is None or end.start >= NEVER:
            return None
        if self.in_whole_days:
            return int(end.cut(Grain.DAY).minus(start.cut(Grain.DAY))) * _SECONDS_IN["days"]
        gap = end.start.replace(microsecond=0) - start.start.replace(microsecond=0)
        return gap // timedelta(seconds=1) - self.zone_seconds

    def cell(self, start: Date | None, end: Date | None) -> str:
        if (seconds := self.seconds(start, end)) is None:
            return ""
        return cell_text((100 * seconds + self.unit_seconds // 2) // self.unit_seconds / 100)


def stated_duration(name: str, start: Column, end: Column) -> tuple[str, Duration]:
    """Return the header and the definition of a duration. Unless its name ends in a unit, one is chosen and added."""
    for column in (start, end):
        if not column.has_days:
            cause = column.why_text or "it must hold dates with a day and a year"
            raise InputError(f"{column.name!r} cannot be an end of the duration {name!r}: {cause}.")
    if stated := _STATED_UNIT.search(name):
        return name, Duration(start, end, _SECONDS_IN[stated[1].lower()])
    duration = Duration(start, end)
    usual = median([abs(gap) for gap in _sampled_gaps(duration) if gap] or [0])
    unit = next((unit for unit, seconds in _SECONDS_IN.items() if usual >= 2 * seconds), "minutes")
    unit = "days" if duration.in_whole_days else unit
    return f"{name} ({unit})", duration._replace(unit_seconds=_SECONDS_IN[unit])


def unit_seconds(header: str) -> int:
    """Return the length of the unit in which the duration column of this header is given."""
    return _SECONDS_IN[_STATED_UNIT.findall(header)[0].lower()]


def infer_durations(header: Sequence[str], column: Callable[[str], Column]) -> dict[str, Duration]:
    """Return the durations of the named pairs whose end is nearly never before the start, and whose gap varies."""
    found: dict[str, Duration] = {}
    for names in dict.fromkeys(named_pairs(header)):
        start, end = map(column, names)
        if not (start.has_days and end.has_days) or any(one.end is end for one in found.values()):
            continue
        gaps = _sampled_gaps(Duration(start, end))
        backward = sum(gap < 0 for gap in gaps)
        if len(gaps) < _MIN_GAPS or not _varies(gaps) or 4 * backward > len(gaps):
            continue
        name = "time from {} to {}".format(*map(_event_of, names))
        name, duration = stated_duration(name, start, end)
        if backward > _BACKWARD_SHARE * len(gaps):
            warn(
                f"{end.name!r} is before {start.name!r} in about {backward / len(gaps):.0%} of rows, so the time "
                "between them is not worked out. To have it, name both under `durations:` in a glossary."
            )
        elif name_key(name) not in map(name_key, header):
            found[name] = duration
        if len(found) == _MOST_INFERRED:
            break
    return found


def _event_of(header: str) -> str:
    """Return "opened" for "opened_at", and "start" for "Start date"."""
    return " ".join(word for word in header_words(header) if word not in _OF_ANY_TIME)


def header_words(name: str) -> list[str]:
    """Split a header into lower-case words, also at underscores and capitals."""
    return [word.lower() for word in _WORD.findall(name)]


def named_pairs(header: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield the pairs of headers that plainly name a start and an end, such as "opened_at" and "closed_at"."""
    words = {name: header_words(name) for name in header}
    # "check-in" and "drop off" are one word.
    words = {name: [*own, *map("".join, pairwise(own))] for name, own in words.items()}
    for first, lasts in lexicon.mapping("reading.starts_and_ends").items():
        starts = [name for name in header if _has_form_of(first, words[name])]
        for last in lasts.split() if starts else ():
            ends = [name for name in header if name not in starts and _has_form_of(last, words[name])]
            pairs = [(start, end) for start in starts for end in ends]
            # "actual start" goes with "actual end" before it goes with "planned end".
            yield from sorted(pairs, key=lambda pair: len({*header_words(pair[0])} ^ {*header_words(pair[1])}))


def _has_form_of(verb: str, words: Sequence[str]) -> bool:
    stem = verb.removesuffix("e")
    return any(re.fullmatch(f"{stem}{stem[-1]}?(e|e?s|ed|ing|ion|y)?", word) for word in words)


def _sampled_gaps(duration: Duration) -> list[int]:
    """Return the gaps in seconds, from the rows that an engine samples too, so that files of any size agree."""
    size = len(duration.start.values)
    rows = sorted({*range(min(size, FIRST_ROWS)), *range(0, size, stride(size))})
    gaps = (duration.seconds(duration.start.values[row], duration.end.values[row]) for row in rows)
    return [gap for gap in gaps if gap is not None]


def _varies(gaps: Sequence[int]) -> bool:
    """Return whether the gaps differ by more than the few days by which months or years do."""
    return max(gaps) - min(gaps) > 0.15 * abs(median(gaps)) and len(set(gaps)) > 2
