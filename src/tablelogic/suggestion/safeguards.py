"""Holds a drafted glossary against the table's values, and against the rules that keep unlike rows apart."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from tablelogic.execution.strict import StrictEvaluator
from tablelogic.glossary.amounts import aggregate_of, is_running_total
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.language.forms import call
from tablelogic.language.operators import Relation
from tablelogic.search.conditions import Condition, rows_meeting
from tablelogic.search.pooling import PoolingEvidence
from tablelogic.table import Table

_ADDING = (Aggregate.SUM, Aggregate.STOCK)
_LEAD = "1.5"  # times the largest part, which a total of several parts mostly passes


class PoolingRules:
    """What the search refuses to pool in one table, as sentences that can be compared and shown."""

    def __init__(self, table: Table, copies: int = 1) -> None:
        self._columns, self._glossary = PoolingEvidence(table, copies), table.glossary
        self._of_measure: dict[Meaning, list[str]] = {}

    @cached_property
    def of_table(self) -> list[str]:
        glossary = self._glossary
        rules = [
            f"the rows whose {meaning.header!r} is {cell!r} sum up other rows"
            for meaning in self._columns.having(Role.CATEGORY, Role.LABEL, limit=None)
            for cell in meaning.totals
        ]
        if self._has_duplicates:
            rules.append("many rows stand twice")
        if glossary.time and glossary.time.header in glossary.key:
            others = [repr(header) for header in glossary.key if header != glossary.time.header]
            rules.append(f"there is one row for each {' and '.join([repr(glossary.time.header), *others])}")
        return rules

    def of_measure(self, measure: Meaning) -> list[str]:
        if measure not in self._of_measure:
            self._of_measure[measure] = list(self._find(measure))
        return self._of_measure[measure]

    def separators(self, measure: Meaning) -> list[str]:
        return self._columns.separators(measure)

    @cached_property
    def _has_duplicates(self) -> bool:
        return self._columns.has_duplicates()

    @cached_property
    def _rates(self) -> dict[str, tuple[str, str]]:
        return self._columns.rates()

    def _find(self, measure: Meaning) -> Iterator[str]:
        name = repr(measure.header)
        if (usable := self._columns.usable(measure, self._has_duplicates)) is None:
            yield f"{name} repeats one figure on several rows"
        elif usable.aggregate is not measure.aggregate:
            yield f"{name} would be counted more than once in a total"
        for header in self.separators(measure):
            yield f"{name} cannot be combined across the groups of {header!r}"
        for condition in self._columns.without_void_rows(measure):
            yield f"{name} must not count the rows whose {condition.column!r} is {condition.cell!r}"
        if parts := self._rates.get(measure.header):
            yield f"{name} is {parts[0]!r} divided by {parts[1]!r}, and cannot be averaged"


class Safeguards:
    """Compares glossaries with the one that the table has without a draft."""

    def __init__(self, table: Table, copies: int = 1) -> None:
        self._table, self._before = table, table.glossary
        self._rules, self._copies = PoolingRules(table, copies), copies

    def contradiction(self, header: str, key: str, value: Any) -> str:
        """Return why the values contradict one key of a column, or ""."""
        before, column = self._before[header], Evidence(self._table.column(header))
        if key == "role" and value is Role.MEASURE and before.role in (Role.TIME, Role.IDENTIFIER):
            return "" if "role" in before.guesses else f"its values show that it has the role {before.role}"
        if key == "role" and value is Role.FLAG and column.stats.variety > 2:
            return "it has more than two values"
        if key == "unit" and before.unit:
            return f"the table gives the unit {before.unit!r}"
        if key == "unit" and value.lower().startswith(("%", "percent", "per cent")) and column.is_within(-1, 1):
            return "its values are fractions"
        if key in ("unit", "counted") and (separators := self._rules.separators(self._as_measure(header))):
            return f"what it measures differs with {separators[0]!r}"
        if key == "counted" and (before.unit or not column.is_whole or column.least < 0):
            return "its values are not plain counts"
        if key == "totals" and (stray := [cell for cell in value if not self._may_be_a_total(header, cell, value)]):
            return f"the rows of {stray[0]!r} are not much the largest in any measure"
        return ""

    def loosened(self, drafted: Table) -> str:
        """Return a rule that holds without the draft and would not hold with it, or ""."""
        after, rules = drafted.glossary, PoolingRules(drafted, self._copies)
        lost = [rule for rule in self._rules.of_table if rule not in rules.of_table]
        if self._before.time and not after.time and any(one.aggregate is Aggregate.STOCK for one in after.columns):
            lost.append(f"a stock does not add up along {self._before.time.header!r}")
        for measure in (one for one in after.columns if one.role is Role.MEASURE and not one.is_unread):
            if measure.header not in self._table.header:  # a stack of two tables lacks such a column
                lost.append(f"{measure.header!r} does not mean the same in both tables")
            else:
                # Some rules apply only to sums or counts, so the old glossary is asked about those too.
                plain = replace(self._as_measure(measure.header), aggregate=measure.aggregate)
                needed = [
                    *self._rules.of_measure(plain),
                    *self._rules.of_measure(replace(plain, counted=measure.counted)),
                ]
                lost += [rule for rule in needed if rule not in rules.of_measure(measure)]
                lost += filter(None, [self._wrong_aggregate(measure)])
        return lost[0] if lost else ""

    def shared_name(self, drafted: Table) -> str:
        """Return a name that the draft gives to two columns, which would make a sentence ambiguous, or ""."""
        before, after = (
            Counter(
                name
                for one in glossary.columns
                if one.role in (Role.MEASURE, Role.CATEGORY, Role.TIME)
                for name in {one.name.casefold(), one.counted.casefold()} - {""}
            )
            for glossary in (self._before, drafted.glossary)
        )
        return next((name for name, count in after.items() if count > max(1, before[name])), "")

    def _as_measure(self, header: str) -> Meaning:
        before = self._before[header]
        return before if before.role is Role.MEASURE else Meaning(header, Role.MEASURE, before.name)

    def _wrong_aggregate(self, measure: Meaning) -> str:
        before, column = self._before[measure.header], Evidence(self._table.column(measure.header))
        name = repr(measure.header)
        if before.role is Role.MEASURE and measure.aggregate is before.aggregate:
            return ""
        if before.role is Role.MEASURE and before.aggregate is Aggregate.NONE:
            return f"{name} is a rank or a running total"
        if before.aggregate is Aggregate.STOCK and measure.aggregate is Aggregate.SUM:
            return f"{name} does not add up over time"
        if measure.aggregate not in _ADDING:
            return ""
        is_rate = aggregate_of(column, "", False, True) == (Aggregate.MEAN, False) and column.is_number
        if is_rate or any(sign in measure.unit for sign in ("%", "°", "/", "per ")):
            return f"{name} is a rate or a level, which does not add up"
        is_summed_over_time = measure.aggregate is Aggregate.SUM
        return f"{name} is a running total" if is_summed_over_time and self._only_rises(column) else ""

    def _only_rises(self, column: Evidence) -> bool:
        if (time := self._before.time) is None:
            return False
        if time.header in self._before.key:
            groups = [header for header in self._before.key if header != time.header]
        else:
            categories = [one.header for one in self._before.columns if one.role is Role.CATEGORY]
            groups = sorted(categories, key=lambda header: self._table.column(header).stats.variety)[-1:]
        time_column, *group_columns = (Evidence(self._table.column(header)) for header in (time.header, *groups))
        return is_running_total(column, time_column, group_columns)

    def _may_be_a_total(self, header: str, cell: str, totals: Sequence[str]) -> bool:
        """Return whether, in some measure, the cell's largest figure is well above those of the rows that remain."""
        if cell in self._before[header].totals:
            return True
        evaluator = StrictEvaluator(self._table)
        own = rows_meeting([Condition(header, Relation.EQ, cell)])
        rest = rows_meeting(Condition(header, Relation.NOT_EQ, one) for one in totals)
        return any(
            evaluator.evaluate(call("greater", call("ratio", call("max", own, name), call("max", rest, name)), _LEAD))
            for name in (one.header for one in self._before.columns if one.role is Role.MEASURE and not one.is_unread)
        )
