"""Decides which rows may be pooled, and how. Every kind of statement takes its rows and measures from here.

Rows are pooled only if they have one unit, one variable and one level of aggregation, and hold each thing once.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import compress, permutations
from statistics import fmean, median
from typing import Any

from tablelogic import lexicon
from tablelogic.english.words import WORD
from tablelogic.errors import warn
from tablelogic.glossary.amounts import is_generic, names_variables
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.glossary.names import names_a_quantity
from tablelogic.glossary.units import bracketed_unit, is_money
from tablelogic.language.forms import Node
from tablelogic.language.operators import Relation
from tablelogic.search.conditions import Condition, rows_meeting
from tablelogic.search.void_rows import void_conditions
from tablelogic.sql.connection import queries_of
from tablelogic.table import Table
from tablelogic.tables.columns import Column
from tablelogic.tables.stats import FIRST_ROWS, stride

MAX_GROUPS_TOLD_APART = 6
_MAX_COLUMNS = 40
_MAX_UNITS = 300
_MAX_NAMED_TOTALS = 3
_ORDERS_OF_MAGNITUDE = 100
_MANY_DUPLICATES = 0.02
_MUCH_VOID = 0.02  # of a total; less is not worth a clause in every sentence
_FIRST_LINES = 0.9  # of all rows, at most, where only the first line of each order has its total
_LINES_FOR_A_RESULT = 25  # a financial statement has a total or the like at least this often
_DIRECTIONS = [set(pair.split("/")) for pair in lexicon.words("units.directions")]


@dataclass(frozen=True)
class Pool:
    """Some rows of a table, and what may be worked out over them."""

    conditions: tuple[Condition, ...]
    measures: Mapping[str, Meaning]
    """By header, each with the aggregate that is safe in these rows."""
    rates: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """The numerator and denominator of each measure that is a ratio of two counts. It must not be averaged."""
    counts_rows: bool = True
    """Whether to speak of the numbers of rows, categories and flags, and not only of the measures."""
    has_duplicates: bool = False
    where: tuple[Condition, ...] = ()
    """Those of the conditions that the user asked for."""

    @property
    def rows(self) -> Node:
        return rows_meeting(self.conditions)

    def rows_with(self, column: str, cell: str) -> Node:
        """Return the rows that have this cell, without the conditions which that makes needless."""
        kept = [one for one in self.conditions if one.column != column or one.relation is not Relation.NOT_EQ]
        return rows_meeting([*kept, Condition(column, Relation.EQ, cell)])

    @property
    def fixed(self) -> set[str]:
        """The columns that have one value in these rows."""
        return {condition.column for condition in self.conditions if condition.relation is Relation.EQ}


def pools_of(table: Table, where: Sequence[Condition] = (), copies: int = 1) -> list[Pool]:
    """Return the pool of all the rows that pass `where`, then one for each group in which a measure must stay.

    Warns of duplicate rows and repeated figures, which it keeps out of totals. A measure that cancelled rows would
    swell gets pools without them. A table that stacks several `copies` of another has each thing that often by design.
    """
    columns, fixed = PoolingEvidence(table, copies), {one.column for one in where if one.relation is Relation.EQ}
    conditions = (*(one for one in columns.without_totals() if one.column not in fixed), *where)
    has_duplicates = columns.has_duplicates()
    asked = {one.column for one in where}
    by_scope: dict[tuple[tuple[str, ...], tuple[Condition, ...]], dict[str, Meaning]] = {((), ()): {}}
    usable = (columns.usable(one, has_duplicates) for one in columns.having(Role.MEASURE, limit=None))
    for measure in filter(None, usable):
        separators = tuple(name for name in columns.separators(measure) if name not in fixed)
        void = tuple(columns.without_void_rows(measure, asked))
        by_scope.setdefault((separators, void), {})[measure.header] = measure
    whole = Pool(conditions, by_scope.pop(((), ())), columns.rates(), not has_duplicates, has_duplicates, tuple(where))
    pools = [whole]
    for (separators, void), measures in by_scope.items():
        kept = tuple(condition for condition in conditions if condition.column not in separators or condition in where)
        for group in columns.largest_groups(separators) if separators else [[]]:
            pools.append(replace(whole, conditions=(*kept, *group, *void), measures=measures, counts_rows=False))
    return pools


def sample_of(column: Column) -> list[Any]:
    """Return the values of some rows, which are the same for every column and every way of storing the table."""
    step = stride(len(column.values))
    return [*column.values[:FIRST_ROWS], *column.values[::step][math.ceil(FIRST_ROWS / step) :]]


class PoolingEvidence:
    """A table's columns, with a sample of their rows."""

    def __init__(self, table: Table, copies: int) -> None:
        self._table, self._glossary, self._copies = table, table.glossary, copies
        self._evidence = {one.header: Evidence(table.column(one.header)) for one in self._glossary.columns}
        self._samples: dict[str, list[Any]] = {}
        # A column of units separates rows whatever role it has been given.
        texts = [one for one in self._glossary.columns if self[one].is_text and self[one].stats.variety > 1]
        self._categories = [one for one in texts if self[one].stats.variety <= _MAX_UNITS][:_MAX_COLUMNS]
        self._accounts = {one.header for one in self._categories if _lists_accounts(self[one])}
        self._void = list(void_conditions(table))

    def __getitem__(self, meaning: Meaning) -> Evidence:
        return self._evidence[meaning.header]

    def having(self, *roles: Role, limit: int | None = _MAX_COLUMNS) -> list[Meaning]:
        return [one for one in self._glossary.columns if one.role in roles and not one.is_unread][:limit]

    def sample(self, header: str) -> list[Any]:
        if header not in self._samples:
            self._samples[header] = sample_of(self._table.column(header))
        return self._samples[header]

    def without_totals(self) -> Iterator[Condition]:
        """Yield the conditions that leave out rows which sum up other rows."""
        for meaning in self.having(Role.CATEGORY, Role.LABEL, limit=None):
            totals = list(meaning.totals)
            if len(totals) > _MAX_NAMED_TOTALS and (code := self._column_empty_for(meaning, totals)):
                yield Condition(code)
                coded = {
                    key for key, value in zip(self.sample(meaning.header), self.sample(code), strict=True) if value
                }
                totals = [cell for cell in totals if self[meaning].column.read(cell) in coded]
            yield from (Condition(meaning.header, Relation.NOT_EQ, cell) for cell in totals)

    def has_duplicates(self) -> bool:
        """Return whether many rows stand twice, with a number that should be their own."""
        columns = list(self._evidence.values())
        numbers = [self[one] for one in self.having(Role.IDENTIFIER)]
        if not numbers or any(column.is_unique for column in [*numbers, *columns]):
            return False
        if not (numbers := [column for column in numbers if column.distinct >= column.size / 2]):
            return False
        with closing(queries_of(self._table, self._table.header)) as queries:
            groups = f"SELECT COUNT(*) AS n FROM t GROUP BY {', '.join(map(queries.value, self._table.header))}"
            repeats = int(queries.ask(f"SELECT SUM(n - 1) FROM ({groups}) s")[0][0])
        are_many = repeats > _MANY_DUPLICATES * numbers[0].size
        if repeats:
            result = "so no count, total or trend is told" if are_many else "and are counted"
            warn(f"{repeats:,} row(s) repeat an earlier one, {numbers[0].header!r} included, {result}. Remove them.")
        return are_many

    def usable(self, measure: Meaning, has_duplicates: bool) -> Meaning | None:
        """Return the measure with the aggregate that is safe for it, or None if it may not be used."""
        if not has_duplicates:
            return self._counted_once(measure)
        # Duplicates repeat every figure, so only an identifier with rows of its own beyond those owns one.
        return _averaged(measure) if self._counted_once(measure, copies=2 * self._copies) else None

    def _counted_once(self, measure: Meaning, copies: int = 0) -> Meaning | None:
        """Return the measure as it may be used if several rows repeat one figure. None if it may not be used."""
        if self[measure].stats.variety <= 2:
            return measure
        for owner in self.having(Role.IDENTIFIER):
            is_own = owner.header not in self._glossary.key and self[owner].distinct > self[owner].size / 20
            if is_own and self[measure].filled == self[owner].distinct < _FIRST_LINES * self[owner].filled:
                warn(f"Column {measure.header!r} is given once for each {owner.header!r}, so it is left out.")
                return None
            is_on_each = self._repeats(owner, copies or self._copies) and self[owner].filled == self[measure].filled
            if is_own and is_on_each and self[owner].determines(self[measure]):
                warn(f"Column {measure.header!r} repeats on each row of one {owner.header!r}, so it is left out.")
                return None
        # A day's visitors may stand on each of its rows. A product's price recurs too, but each sale is another.
        # A member's figure may be the same in two periods by chance, but hardly in more.
        members = [one for one in self.having(Role.CATEGORY) if one.header in self._glossary.key]
        others = [one for one in self.having(Role.CATEGORY) if measure.counted and one not in members]
        owners = [one for one in self.having(Role.TIME) + others if self._repeats(one, self._copies)]
        owners += [one for one in members if self._repeats(one, 2)]
        is_summed = measure.aggregate in (Aggregate.SUM, Aggregate.STOCK)
        return (
            _averaged(measure) if is_summed and any(self[one].determines(self[measure]) for one in owners) else measure
        )

    def _repeats(self, meaning: Meaning, times: int) -> bool:
        return self[meaning].filled > times * self[meaning].distinct

    def separators(self, measure: Meaning) -> list[str]:
        """Return the categories across whose groups the measure cannot be compared or combined."""
        found = [
            one for one in self._categories if self._gives_units(one, measure) or self._gives_variables(one, measure)
        ]
        found = found or [one for one in self._categories if self._differ_in_magnitude(one, measure)][:1]
        for one in reversed(found):  # an indicator fixes its unit
            if any(other != one and self[other].stats.determines(self[one].stats) for other in found):
                found.remove(one)
        return [one.header for one in found]

    def without_void_rows(self, measure: Meaning, asked: Collection[str] = ()) -> list[Condition]:
        """Return the conditions that leave out cancelled rows and the like, if those swell the measure's total.

        `asked` are the columns by which the user has chosen rows, and that choice stands.
        """
        conditions = [one for one in self._void if one.column not in asked]
        if measure.aggregate is not Aggregate.SUM or not conditions:
            return []
        amounts = [abs(float(one or 0)) for one in self.sample(measure.header)]

        def share_with(cells: Iterable[tuple[str, Any]]) -> float:
            marks = [[one == value for one in self.sample(header)] for header, value in cells]
            return sum(compress(amounts, map(any, zip(*marks, strict=True)))) / (sum(amounts) or 1)

        void = [(one.column, self._table.column(one.column).read(one.cell)) for one in conditions]
        if not _MUCH_VOID < share_with(void) < 1:
            return []
        for one in conditions:
            if share_with([(one.column, None)]) > _MUCH_VOID:  # the condition would leave these out too
                warn(f"Totals count the rows whose {one.column!r} is {one.cell!r}. To leave them out, fill its blanks.")
                return []
        return conditions

    def largest_groups(self, headers: Sequence[str]) -> list[list[Condition]]:
        sizes = Counter(values for values in zip(*map(self.sample, headers), strict=True) if None not in values)
        groups = {
            values: [
                Condition(name, Relation.EQ, self._evidence[name].spelling(one))
                for name, one in zip(headers, values, strict=True)
            ]
            for values, _ in sizes.most_common(_MAX_UNITS)
        }
        # Of a financial statement's lines, which are all as large, the results matter most.
        ranked = sorted(groups, key=lambda values: (-sizes[values], not _is_a_result(groups[values][0].cell)))
        return [groups[values] for values in ranked[:MAX_GROUPS_TOLD_APART]]

    def rates(self) -> dict[str, tuple[str, str]]:
        """Return the measures that are one column's counts or totals divided by another's, with those two."""
        found = {}
        for measure in self.having(Role.MEASURE):
            totals = [
                name
                for name in measure.derived_from
                if self._evidence[name].is_whole or self._glossary[name].aggregate is Aggregate.SUM
            ]
            for part, whole in permutations(totals, 2) if not self[measure].is_whole or measure.unit == "%" else ():
                rows = zip(*map(self.sample, (measure.header, part, whole)), strict=True)
                ratios = [float(rate * b / a) for rate, a, b in rows if rate and a and b]
                fits = (sum(math.isclose(one, scale, rel_tol=0.05) for one in ratios) for scale in (1, 100))
                if 2 * max(fits) > len(ratios):
                    found[measure.header] = part, whole
        return found

    def _gives_units(self, category: Meaning, measure: Meaning) -> bool:
        column, words = self[category], self[category].phrase.words
        if self[measure].phrase.unit or self[measure].column.sample:
            return False
        if set(column.counts) in _DIRECTIONS:
            return measure.aggregate is Aggregate.SUM and not measure.counted and self[measure].least >= 0
        # "salary_currency" is that of "salary", and of no other column.
        is_anothers = any(len(words) > 1 and other.phrase.words == words[:-1] for other in self._evidence.values())
        if is_anothers and words[:-1] != self[measure].phrase.words:
            return False
        if column.share(lambda cell: is_money(bracketed_unit(cell))) > 0.5 or "currency" in words:
            return not measure.counted
        are_sizes = set(column.counts) <= {"xs", "s", "m", "l", "xl", "f"}  # or sexes
        return column.share(bracketed_unit) > 0.5 and not are_sizes and column.stats.variety <= _MAX_COLUMNS

    def _gives_variables(self, category: Meaning, measure: Meaning) -> bool:
        """Return whether the table is in long format, with the category saying what each figure is."""
        column, phrase = self[category], self[measure].phrase
        if category.header in self._accounts:
            return True
        is_of_periods = any(self._glossary[name].period for name in (measure.header, *measure.derived_from))
        if not (is_generic(phrase) or phrase.words in (("result",), ()) or is_of_periods):
            return False
        return names_variables(column.phrase) or (phrase.head != "amount" and column.share(_names_a_variable) > 0.5)

    def _differ_in_magnitude(self, category: Meaning, measure: Meaning) -> bool:
        """Return whether its groups lie orders of magnitude apart, each with little spread of its own.

        Countries and firms do that as a matter of course, and are compared all the same.
        """
        column = self[category]
        is_named = not is_generic(self[measure].phrase) and (
            column.phrase.grammar.entity or measure.counted or measure.unit
        )
        is_grouping = category.role is Role.CATEGORY or category.is_unread
        is_share = self[measure].is_within(0, 1) or measure.unit == "%"  # which may be tiny in one group
        if is_named or is_share or not is_grouping or column.stats.variety > _MAX_COLUMNS:
            return False
        groups = self._log_magnitudes(category.header, measure.header)
        middles = [fmean(logs) for logs in groups.values() if len(logs) > 2]
        if len(middles) < 2 or max(middles) - min(middles) < math.log(_ORDERS_OF_MAGNITUDE):
            return False
        return _scatter(groups.values()) < 0.15 * _scatter([[one for logs in groups.values() for one in logs]])

    def _log_magnitudes(self, by: str, measure: str) -> dict[Any, list[float]]:
        groups = defaultdict(list)
        for key, value in zip(self.sample(by), self.sample(measure), strict=True):
            if key is not None and value and 0 < abs(float(value)) < math.inf:
                groups[key].append(math.log(abs(float(value))))
        return groups

    def _column_empty_for(self, entity: Meaning, totals: Sequence[str]) -> str:
        """Return a column of codes that most of these totals lack, by which a sentence can leave them all out."""
        keys = set(map(self[entity].column.read, totals))
        for header, codes in self._evidence.items():
            if (
                codes.is_text
                and codes.size / 2 < codes.filled < codes.size
                and self[entity].stats.determines(codes.stats)
            ):
                pairs = zip(self.sample(entity.header), self.sample(header), strict=True)
                if median([code is None for key, code in pairs if key in keys] or [0]):
                    return header
        return ""


def _lists_accounts(column: Evidence) -> bool:
    """Return whether its cells are a financial statement's lines, some of which are worked out from the others."""
    return sum(map(_is_a_result, column.stats.spellings)) >= max(2, column.stats.variety / _LINES_FOR_A_RESULT)


def _is_a_result(cell: str) -> bool:
    """Return whether a cell names a line such as "Net income" or "Total expenses"."""
    first, _, rest = cell.lower().partition(" ")
    return first in ("total", "net", "gross", "operating") and _names_a_variable(rest)


def _names_a_variable(cell: str) -> bool:
    return any(map(names_a_quantity, WORD.findall(cell.lower())))


def _averaged(measure: Meaning) -> Meaning:
    return measure if measure.aggregate is Aggregate.NONE else replace(measure, aggregate=Aggregate.MEAN)


def _scatter(groups: Collection[Sequence[float]]) -> float:
    """Return the sum of squares about each group's mean."""
    return sum(math.fsum(value * value for value in group) - len(group) * fmean(group) ** 2 for group in groups)
