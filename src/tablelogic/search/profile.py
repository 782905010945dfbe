"""What can sensibly be said about a column: whether it ranks rows, groups them, or adds up."""

from decimal import ROUND_CEILING, Decimal
from typing import Any

from tablelogic.english.figures import to_digits
from tablelogic.glossary.meanings import Aggregate, Meaning, Role
from tablelogic.language.operators import Relation
from tablelogic.table import Table
from tablelogic.tables.columns import ColumnType

MAX_CELL_CHARACTERS = 80
_MAX_DIGITS = 10
_PLAINER = {(Relation.GREATER, "0"): (Relation.GREATER_EQ, "1"), (Relation.LESS, "1"): (Relation.EQ, "0")}


class Profile:
    def __init__(self, table: Table, name: str, meaning: Meaning | None = None) -> None:
        glossary, self.column = table.glossary, table.column(name)
        self.name, self.meaning = self.column.name, meaning or glossary[name]
        self.stats = self.column.stats
        role, aggregate = Role.IGNORE if self.meaning.is_unread else self.meaning.role, self.meaning.aggregate
        # Dates without years may run over New Year.
        has_years = self.column.type is not ColumnType.DATE or self.column.first.has_year
        self.ranks_rows = role in (Role.MEASURE, Role.TIME) and has_years and self.stats.variety > 1
        self.groups_rows = role in (Role.CATEGORY, Role.FLAG)
        self.is_amount = role is Role.MEASURE and aggregate is not Aggregate.NONE
        self.adds_up = aggregate is Aggregate.SUM or (aggregate is Aggregate.STOCK and not glossary.time)
        self.is_layout = self.name in glossary.key or self.meaning == glossary.time

    def is_related_to(self, other: Meaning) -> bool:
        return other.header in self.meaning.derived_from or self.name in other.derived_from

    def spelling(self, value: Any) -> str:
        return self.stats.spelling(value)

    def limit(self, relation: Relation, low_share: float, high_share: float) -> tuple[Relation, str]:
        """Return a relation and a round value as people put them: "at least one win", not "more than zero"."""
        limit = (relation, self.threshold(low_share, high_share))
        counts_from_none = self.meaning.counted and self.stats.least == 0 and self.stats.is_whole
        return _PLAINER.get(limit, limit) if counts_from_none else limit

    def threshold(self, low_share: float, high_share: float) -> str:
        """Return the roundest value that has between these shares of the column below it."""
        low, high = (self.stats.at(int(share * (self.stats.filled - 1))) for share in (low_share, high_share))
        if self.column.type is ColumnType.NUMBER:
            first = max(abs(low), abs(high)).adjusted() + 1
            for exponent in range(first, max(int(low.as_tuple().exponent) - 1, first - _MAX_DIGITS), -1):
                for step in (Decimal(5).scaleb(exponent), Decimal(1).scaleb(exponent)):
                    if (rounded := (low / step).to_integral_value(ROUND_CEILING) * step) <= high:
                        return self._written(rounded.normalize(), high)
            return self._written(to_digits(high), high)
        return self.spelling(high)

    def _written(self, amount: Decimal, near: Decimal) -> str:
        """Write an amount or, if it has too many digits to be read back, a cell near it."""
        return text if self.column.read(text := self.column.write(amount)) == amount else self.spelling(near)
