"""Which of a table's columns are worth searching for findings, and how the table is laid out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from tablelogic.glossary.headers import column_words
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.table import Table
from tablelogic.tables.dates import YEAR
from tablelogic.tables.periods import header_period
from tablelogic.tables.stats import FEW_VALUES
from tablelogic.tables.time_values import Date

MAX_COLUMNS = {Role.MEASURE: 16, Role.CATEGORY: 12, Role.FLAG: 8}
_LARGEST_AMOUNT = 1e100  # its square must be a float
_MAX_COLUMNS_AT_A_GLANCE = 15
_FEW_AMOUNTS = 4
_FEW_LEVELS = 6
_RARE = 0.05
# Of how a row was measured, or a side of what another column tells.
_INCIDENTAL = ("sample size", "margin of error", "opening price", "high price", "low price")


class ColumnSelector:
    def __init__(self, table: Table, about: Meaning | None = None) -> None:
        self.table, self.glossary, self._about = table, table.glossary, about
        self.time = self.glossary.time if self.glossary.time and self.distinct(self.glossary.time) > 1 else None
        self.measures, self.categories, self.flags = map(self._chosen, MAX_COLUMNS)
        self.groupings = [*self.categories, *self.flags]
        if len(self.measures) + len(self.flags) < _FEW_AMOUNTS:
            few = [one for one in self.categories if self.distinct(one) <= _FEW_LEVELS and not self.is_layout(one)]
            self.flags += map(self._as_flag, few[:_FEW_AMOUNTS])

    def distinct(self, meaning: Meaning) -> int:
        """Counted no further than one past `FEW_VALUES`."""
        return self.table.column(meaning.header).stats.variety

    def interest(self, meaning: Meaning) -> float:
        """How much more or less than about any column a reader is likely to care about this one."""
        meaning = self.glossary[meaning.header]
        earlier = self._of_earlier_periods
        peers = [one for one in self.glossary.columns if one.role is meaning.role and one.header not in earlier]
        place = len(peers) + earlier[meaning.header] if meaning.header in earlier else peers.index(meaning)
        column = self.table.column(meaning.header)
        stats = column.stats
        is_measure, is_category = meaning.role is Role.MEASURE, meaning.role is Role.CATEGORY
        is_last = place == len(peers) - 1 and len(peers) <= _MAX_COLUMNS_AT_A_GLANCE  # as an outcome often is
        rate = self._rate(meaning) if meaning.role is Role.FLAG else 0
        signs = (
            (-0.18 * place / (place + 3), not is_last),
            (-0.45, not meaning.is_clear),
            (-0.03 * max(0, len(meaning.name.split()) - 4) ** 0.75, not meaning.is_question),
            (0.2, meaning.is_question),  # beside which the rest only describes the sample
            (-0.45 * (1 - stats.filled / stats.size), self.distinct(meaning) > 1),
            (0.08, is_measure and (meaning.aggregate is Aggregate.SUM or bool(meaning.unit))),
            (-0.3, is_measure and meaning.aggregate is Aggregate.NONE),
            # People sort a table by what matters to them.
            (0.2, is_measure and not self.time and stats.filled > 4 and stats.runs(-1)),
            (0.1, is_category and (meaning.header in self.glossary.key or bool(column_words(meaning.name).entity))),
            (-0.35, is_measure and (meaning.name.endswith(_INCIDENTAL) or meaning.header in earlier)),
            (-0.3, meaning.role is Role.FLAG and rate < _RARE),
            (0.4 * rate - 0.1, meaning.role is Role.FLAG and len(peers) > MAX_COLUMNS[Role.FLAG]),  # common tags first
            (-0.3, is_category and self.distinct(meaning) > 8 and not isinstance(column.first, str)),
        )
        return sum(weight for weight, holds in signs if holds)

    def is_layout(self, meaning: Meaning) -> bool:
        """Whether the table has a row for each of its values by design, so that counting them tells nothing."""
        key = self.glossary.key
        return meaning.header in key or not {*meaning.derived_from}.isdisjoint(key if len(key) > 1 else ())

    @cached_property
    def is_panel(self) -> bool:
        return self.time is not None and self.is_layout(self.time)

    @cached_property
    def has_years(self) -> bool:
        first = self.table.column(self.time.header).first if self.time else 0
        return first.has_year if isinstance(first, Date) else bool(YEAR.fullmatch(str(int(first))))

    @cached_property
    def wraps_round(self) -> bool:
        """Whether its times lack a year, and run over New Year or midnight, so that their order is not the clock's."""
        if self.time is None or self.has_years:
            return False
        return _wraps_round(self.table.column(self.time.header).stats.counts)

    @cached_property
    def is_series(self) -> bool:
        """Whether it has one row for each time."""
        return self.time is not None and self.is_panel and self.table.column(self.time.header).stats.is_unique

    @cached_property
    def has_finer_times(self) -> bool:
        """Whether its rows are told apart by a month, say, beside the year."""
        keys = map(self.glossary.__getitem__, self.glossary.key)
        return self.is_panel and any(key.role in (Role.TIME, Role.MEASURE) and key != self.time for key in keys)

    @property
    def counts_matter(self) -> bool:
        return len(self.measures) < 2

    def are_related(self, first: Meaning, second: Meaning) -> bool:
        return first.header in (second.header, *second.derived_from) or second.header in first.derived_from

    def period_spans(self) -> Iterator[tuple[Meaning, Meaning]]:
        """The first and the last of each run of columns that hold one measure for several periods."""
        return ((run[0], run[-1]) for run in self._period_runs[: MAX_COLUMNS[Role.FLAG]])

    @cached_property
    def _period_runs(self) -> list[list[Meaning]]:
        runs: dict[tuple[str, Any], list[tuple[Any, Meaning]]] = {}
        for one in self.glossary.columns:
            if one.period and one.role is Role.MEASURE and (date := header_period(one.period)) and self._is_usable(one):
                runs.setdefault((one.name.replace(one.period, ""), date.grain), []).append((date, one))
        return [
            [one for _, one in sorted(run, key=lambda pair: pair[0].start)]
            for run in runs.values()
            if len(run) > 1 and (run[0][0].has_year or not _wraps_round(date for date, _ in run))
        ]

    def _chosen(self, role: Role) -> list[Meaning]:
        """The columns most worth searching. One that the user asks about is among them."""
        usable = [one for one in self.glossary.columns if one.role is role and self._is_usable(one)]
        ranked = sorted(usable, key=lambda one: (one != self._about, -self.interest(one)))
        return ranked[: MAX_COLUMNS[role]]

    @cached_property
    def _of_earlier_periods(self) -> dict[str, int]:
        """For each, how many periods lie between it and the latest, which matters most."""
        return {one.header: gap for run in self._period_runs for gap, one in enumerate(run[-2::-1])}

    def _rate(self, flag: Meaning) -> float:
        column = self.table.column(flag.header)
        return column.stats.count(column.read(flag.yes)) / column.stats.size

    def _as_flag(self, category: Meaning) -> Meaning:
        """Whether a row has its most common value. Where there is little else, such rates are the story."""
        stats = self.table.column(category.header).stats
        ((common, _),) = stats.commonest(1)
        return replace(category, role=Role.FLAG, yes=stats.spelling(common), totals=())

    def _is_usable(self, meaning: Meaning) -> bool:
        if meaning.is_unread:
            return False
        distinct = self.distinct(meaning)
        if meaning.role is Role.MEASURE:
            stats = self.table.column(meaning.header).stats
            return distinct > 1 and max(-stats.least, stats.greatest) < _LARGEST_AMOUNT
        return distinct > 0 if meaning.role is Role.FLAG else 1 < distinct <= min(FEW_VALUES, len(self.table.rows) - 1)


def _wraps_round(times: Iterable[Any]) -> bool:
    """As July to June do, forwards or backwards."""
    listed = [time for time in dict.fromkeys(times) if time is not None]
    is_in_order = listed == sorted(listed) or (len(listed) > 2 and listed == sorted(listed, reverse=True))
    falls = sum(later < earlier for earlier, later in pairwise([*listed, listed[0]]))
    return not is_in_order and falls in (1, len(listed) - 1)
