"""Chooses the columns that are worth searching for findings, and tells how the rows are laid out."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from tablelogic import lexicon
from tablelogic.english.words import WORD
from tablelogic.glossary.dictionary import is_common_word
from tablelogic.glossary.headers import column_words
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.search.pooling import Pool
from tablelogic.table import Table
from tablelogic.tables.columns import ColumnType
from tablelogic.tables.dates import YEAR
from tablelogic.tables.periods import header_period
from tablelogic.tables.stats import FEW_VALUES
from tablelogic.tables.time_values import Date

MAX_COLUMNS = {Role.MEASURE: 16, Role.CATEGORY: 12, Role.FLAG: 8}
_LARGEST_AMOUNT = 1e100  # its square must be a float
_MAX_COLUMNS_AT_A_GLANCE = 15
_FEW_AMOUNTS = 4
_FEW_LEVELS = 6
_MANY_CODES = 15
_RARE = 0.05
_OUTCOMES, _UNFINISHED = lexicon.words("headers.outcomes"), lexicon.words("headers.unfinished")
# Of how a row was measured, or a side of what another column tells.
_INCIDENTAL = ("sample size", "margin of error", "opening price", "high price", "low price")


class ColumnSelector:
    """The measures, categories and flags of one pool of rows. Those in `about` are always among them."""

    def __init__(self, table: Table, pool: Pool, about: Collection[str] = ()) -> None:
        self.table, self.glossary, self.pool, self._about = table, table.glossary, pool, about
        self.key = [header for header in self.glossary.key if header not in pool.fixed]
        time = self.glossary.time
        if time and self.key == [time.header] and not pool.fixed <= set(self.glossary.key):
            self.key = []  # some of a list of dated events are no series
        self.time = time if time and self.distinct(time) > 1 and time.header not in pool.fixed else None
        self.measures, self.categories, self.flags = map(self._chosen, MAX_COLUMNS)
        self.groupings = [*self.categories, *self.flags]
        self.flags = [*self.flags, *self._categories_as_flags()] if pool.counts_rows else []

    def distinct(self, meaning: Meaning) -> int:
        """Return the number of different values, counted no further than one past `FEW_VALUES`."""
        return self.table.column(meaning.header).stats.variety

    def interest(self, meaning: Meaning) -> float:
        """Return how much more or less a reader is likely to care about this column than about an ordinary one."""
        meaning, earlier = self.glossary[meaning.header], self._of_earlier_periods
        peers = [one for one in self.glossary.columns if one.role is meaning.role and one.header not in earlier]
        place = len(peers) + earlier[meaning.header] if meaning.header in earlier else peers.index(meaning)
        column = self.table.column(meaning.header)
        stats = column.stats
        is_measure, is_category = meaning.role is Role.MEASURE, meaning.role is Role.CATEGORY
        is_last = place == len(peers) - 1 and len(peers) <= _MAX_COLUMNS_AT_A_GLANCE  # as an outcome often is
        rate = stats.count(column.read(meaning.yes)) / stats.size if meaning.role is Role.FLAG else 0
        is_legible = is_measure and meaning.unit not in ("", "%")  # its unit shows what kind of thing it is
        signs = (
            (-0.18 * place / (place + 3), not is_last),
            (-0.25 if is_legible else -0.55, not meaning.is_clear and meaning.role is not Role.LABEL),
            (-0.35, is_measure and "figure" in meaning.name.split() and not meaning.period),
            (-0.03 * max(0, len(meaning.name.split()) - 4) ** 0.75, not meaning.is_question),
            (0.2, meaning.is_question),  # beside which the rest only describes the sample
            (-0.45 * (1 - stats.filled / stats.size), self.distinct(meaning) > 1),
            (0.08, is_measure and (meaning.aggregate is Aggregate.SUM or bool(meaning.unit))),
            (-0.3, is_measure and meaning.aggregate is Aggregate.NONE),
            (-0.15, is_measure and meaning.name == "age" and len(peers) > 1),  # which describes the sample too
            # People sort a table by what matters to them.
            (0.2, is_measure and not self.time and stats.filled > 4 and stats.runs(-1)),
            (0.1, is_category and (meaning.header in self.key or bool(column_words(meaning.name).entity))),
            (-0.35, is_measure and (meaning.name.endswith(_INCIDENTAL) or meaning.header in earlier)),
            (-0.3, meaning.role is Role.FLAG and rate < _RARE),
            (0.4 * rate - 0.1, meaning.role is Role.FLAG and len(peers) > MAX_COLUMNS[Role.FLAG]),  # common tags first
            (-0.35, is_category and meaning.is_clear and self.has_codes(meaning)),
        )
        return sum(weight for weight, holds in signs if holds)

    def is_layout(self, meaning: Meaning) -> bool:
        """Return whether the table has a row for each of its values by design, so that counting them tells nothing."""
        return meaning.header in self.key or (len(self.key) > 1 and not {*meaning.derived_from}.isdisjoint(self.key))

    def may_be_codes(self, measure: Meaning) -> bool:
        """Return whether a measure could be a scale or a code: a few whole numbers, many times over, without a unit."""
        column = self.table.column(measure.header)
        if (
            measure.unit
            or measure.counted
            or measure.aggregate is not Aggregate.MEAN
            or column.type is not ColumnType.NUMBER
        ):
            return False
        stats = column.stats
        is_few = stats.variety <= min(_MANY_CODES, stats.filled / 3) and all(one == int(one) for one in stats.counts)
        is_narrow = stats.least > 10_000 and stats.greatest - stats.least < stats.least / 100  # as serial numbers are
        return is_few or is_narrow

    def is_outcome(self, meaning: Meaning) -> bool:
        """Return whether a category says how each row ended, as a status does."""
        cells = self.table.column(meaning.header).stats.spellings
        is_named = column_words(meaning.name).words in [(word,) for word in _OUTCOMES] or meaning.name.endswith(
            "outcome"
        )
        is_named = is_named or (meaning.name.endswith(" status") and self.time is not None)
        return is_named and len(cells) <= _FEW_LEVELS and all(is_common_word(cell.split()[0]) for cell in cells)

    def unfinished_cells(self, meaning: Meaning) -> list[str]:
        """Return an outcome's cells such as "Open". Recent rows have more of them, only because they are recent."""
        if meaning.role is not Role.CATEGORY or self.is_panel or not self.is_outcome(meaning):
            return []
        cells = self.table.column(meaning.header).stats.spellings
        return [cell for cell in cells if not _UNFINISHED.isdisjoint(WORD.findall(cell.lower()))]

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
        if self.time is None or not self.is_panel:
            return False
        return self.key == [self.time.header] or self.table.column(self.time.header).stats.is_unique

    @cached_property
    def has_finer_times(self) -> bool:
        """Whether its rows are told apart by a month, say, beside the year."""
        keys = map(self.glossary.__getitem__, self.key)
        return self.is_panel and any(key.role in (Role.TIME, Role.MEASURE) and key != self.time for key in keys)

    @property
    def counts_matter(self) -> bool:
        return len(self.measures) < 2

    def are_related(self, first: Meaning, second: Meaning) -> bool:
        """Return whether one column follows from the other, or repeats its values."""
        if first.header in (second.header, *second.derived_from) or second.header in first.derived_from:
            return True
        return self._share_values(first.header, second.header)

    def runs_along(self, measure: Meaning, time: Meaning) -> bool:
        """Return whether the measure's course along this time means anything. A duration's does only by its start."""
        ends = self.table.durations.get(measure.header, ("", ""))
        return time.header == ends[0] if ends[0] and time.header in ends else not self.are_related(measure, time)

    def period_spans(self) -> Iterator[tuple[Meaning, Meaning]]:
        """Yield the first and the last of each run of columns that hold one measure for several periods."""
        return ((run[0], run[-1]) for run in self._period_runs[: MAX_COLUMNS[Role.FLAG]])

    @cached_property
    def _period_runs(self) -> list[list[Meaning]]:
        runs: dict[tuple[str, Any], list[tuple[Any, Meaning]]] = {}
        for one in self.pool.measures.values():
            if one.period and (date := header_period(one.period)) and self._is_usable(one):
                runs.setdefault((one.name.replace(one.period, ""), date.grain), []).append((date, one))
        return [
            [one for _, one in sorted(run, key=lambda pair: pair[0].start)]
            for run in runs.values()
            if len(run) > 1 and (run[0][0].has_year or not _wraps_round(date for date, _ in run))
        ]

    @cached_property
    def _of_earlier_periods(self) -> dict[str, int]:
        """For each such column, how many periods lie between it and the latest, which matters most."""
        return {one.header: gap for run in self._period_runs for gap, one in enumerate(run[-2::-1])}

    def _chosen(self, role: Role) -> list[Meaning]:
        columns = self.pool.measures.values() if role is Role.MEASURE else self.glossary.columns
        usable = [one for one in columns if one.role is role and self._is_usable(one)]
        chosen: list[Meaning] = []
        for one in sorted(usable, key=lambda one: (one.header not in self._about, -self.interest(one))):
            is_echo = not one.is_question and any(self._share_values(one.header, other.header) for other in chosen)
            is_dummy = role is Role.FLAG and any(
                self.glossary[name].role is Role.CATEGORY and self.distinct(self.glossary[name]) <= _FEW_LEVELS
                for name in one.derived_from
            )
            if len(chosen) < MAX_COLUMNS[role] and (one.header in self._about or not (is_echo or is_dummy)):
                chosen.append(one)
        return chosen

    def _categories_as_flags(self) -> Iterator[Meaning]:
        """Yield whether a row has each outcome or, where there is little else to tell, a category's usual value."""
        few = [one for one in self.categories if self.distinct(one) <= _FEW_LEVELS and not self.is_layout(one)]
        outcomes = list(filter(self.is_outcome, few))[:1]
        has_little_else = not outcomes and len(self.measures) + len(self.flags) < _FEW_AMOUNTS
        for category in few[:_FEW_AMOUNTS] if has_little_else else outcomes:
            stats = self.table.column(category.header).stats
            values = stats.commonest(_FEW_LEVELS if outcomes and stats.variety > 2 else 1)
            yield from (replace(category, role=Role.FLAG, yes=stats.spelling(value), totals=()) for value, _ in values)

    def _share_values(self, first: str, second: str) -> bool:
        """Return whether two categories have mostly the same names, as a ticket's category and its team may."""
        columns = [self.table.column(header) for header in (first, second)]
        if not all(self.glossary[one.name].role is Role.CATEGORY and isinstance(one.first, str) for one in columns):
            return False
        mine, theirs = (column.stats.counts.keys() for column in columns)
        return len(shared := mine & theirs) > 2 and 2 * len(shared) >= max(len(mine), len(theirs))

    def has_codes(self, category: Meaning) -> bool:
        """Return whether its cells are numbers or letters that say nothing without a codebook."""
        column = self.table.column(category.header)
        is_short = all(len(cell) < 3 for cell in column.stats.spellings) or not isinstance(column.first, str)
        return (
            is_short
            and not category.is_question
            and not (category.name.endswith(("sex", "gender")) and isinstance(column.first, str))
        )

    def _is_usable(self, meaning: Meaning) -> bool:
        if meaning.is_unread or meaning.header in self.pool.fixed:
            return False
        distinct = self.distinct(meaning)
        if meaning.role is Role.MEASURE:
            if "role" in meaning.guesses and meaning.header not in self._about and self.may_be_codes(meaning):
                return False  # neither its header nor its values show an amount
            stats = self.table.column(meaning.header).stats
            return distinct > 1 and max(-stats.least, stats.greatest) < _LARGEST_AMOUNT
        return distinct > 0 if meaning.role is Role.FLAG else 1 < distinct <= min(FEW_VALUES, len(self.table.rows) - 1)


def _wraps_round(times: Iterable[Any]) -> bool:
    """Return whether times run past the end of their cycle, as July to June do, forwards or backwards."""
    listed = [time for time in dict.fromkeys(times) if time is not None]
    is_in_order = listed == sorted(listed) or (len(listed) > 2 and listed == sorted(listed, reverse=True))
    falls = sum(later < earlier for earlier, later in pairwise([*listed, listed[0]]))
    return not is_in_order and falls in (1, len(listed) - 1)
