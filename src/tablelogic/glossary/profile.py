"""What can sensibly be said about a column: whether it ranks rows, groups them, or adds up."""

from collections import Counter
from decimal import ROUND_CEILING, Decimal
from functools import cached_property
from typing import Any

from tablelogic.english.words import word_set
from tablelogic.glossary.headers import Sense, words_of
from tablelogic.glossary.meanings import Aggregate, Glossary, Meaning, Role
from tablelogic.language.operators import Relation
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.dates import YEAR
from tablelogic.tables.time_values import UNKNOWN

MAX_CELL_CHARACTERS = 80

_LONGEST_PLAIN_AMOUNT = 14
_VALUES_SORTED = 2_000

_PLAINER = {(Relation.GREATER, "0"): (Relation.GREATER_EQ, "1"), (Relation.LESS, "1"): (Relation.EQ, "0")}
_NOT_AMOUNTS = word_set(
    "latitude longitude lat lon lng frequency channel version floor room car model series chapter page"
)


class Profile:
    def __init__(self, column: Column) -> None:
        self.column = column
        self.name = column.name
        self.words = words_of(column)
        self.counts: Counter[Any] = Counter(column.values)
        self.counts.pop(None, None)

    @cached_property
    def present(self) -> list[Any]:
        return [value for value in self.column.values if value is not None]

    @cached_property
    def ordered(self) -> list[Any]:
        """Enough of the values, sorted, to place a threshold."""
        return sorted(self.present[:: 1 + len(self.present) // _VALUES_SORTED])

    @cached_property
    def is_label(self) -> bool:
        """Whether its numbers name things, as identifiers and row numbers do."""
        if self.column.type is not ColumnType.NUMBER or self.words.sense in (Sense.RANK, Sense.DATE, Sense.COUNT):
            return False
        if self.words.sense is Sense.IDENTIFIER or any(
            cell[:1] == "0" and cell.isdigit() and len(cell) > 2 for cell in self.column.cells
        ):
            return True
        if all(len(cell) > _LONGEST_PLAIN_AMOUNT and cell.isdigit() for cell in self.column.cells):
            return True
        values = self.present
        return (
            len(values) > 3
            and len(values) == len(self.column.cells)
            and all(value == values[0] + row for row, value in enumerate(values))
            and not self.is_years
        )

    @cached_property
    def is_years(self) -> bool:
        is_number = self.column.type is ColumnType.NUMBER and self.column.sample is None
        is_grouped = any("," in cell for cell in self.column.cells)
        return is_number and not is_grouped and all(YEAR.fullmatch(f"{value.normalize():f}") for value in self.counts)

    @cached_property
    def ranks_rows(self) -> bool:
        if self.column.type is ColumnType.TEXT or len(self.counts) < 2 or self.is_label or self.words.is_category:
            return False
        if self.column.type is ColumnType.DATE and self.ordered[0].year == UNKNOWN:
            # Without years, only a list in calendar order shows that it does not run over New Year.
            return self.present == sorted(self.present)
        return True

    @cached_property
    def is_amount(self) -> bool:
        """Whether an average or a difference means anything."""
        is_ordinal = self.column.sample is not None and self.column.sample.suffix == "th"
        is_measured = self.words.sense in (Sense.PLAIN, Sense.COUNT, Sense.DURATION) and _NOT_AMOUNTS.isdisjoint(
            self.words.words
        )
        return self.ranks_rows and is_measured and not is_ordinal and not self.is_years

    @cached_property
    def groups_rows(self) -> bool:
        """Whether rows share its values, as they do a country."""
        filled = self.counts.total()
        if self.column.type is ColumnType.TEXT:
            return len(self.counts) < filled
        return not self.is_label and len(self.counts) <= min(filled / 2, 30)

    def spelling(self, value: Any) -> str:
        """The value as its first cell has it."""
        return self.column.cells[self.column.values.index(value)]

    def limit(self, relation: Relation, low_share: float, high_share: float) -> tuple[Relation, str]:
        """A relation and a round value, put as people put them: "at least one win", not "more than zero"."""
        limit = (relation, self.threshold(low_share, high_share))
        if (
            self.words.sense is Sense.COUNT
            and limit[1] in ("0", "1")
            and min(self.counts) == 0
            and all(value == int(value) for value in self.counts)
        ):
            return _PLAINER.get(limit, limit)
        return limit

    def threshold(self, low_share: float, high_share: float) -> str:
        """The roundest value that has between these shares of the column below it."""
        low, high = (self.ordered[int(share * (len(self.ordered) - 1))] for share in (low_share, high_share))
        if self.column.type is ColumnType.NUMBER:
            for exponent in range(max(abs(low), abs(high)).adjusted() + 1, int(low.as_tuple().exponent) - 1, -1):
                for step in (Decimal(5).scaleb(exponent), Decimal(1).scaleb(exponent)):
                    if (rounded := (low / step).to_integral_value(ROUND_CEILING) * step) <= high:
                        return self.column.write(rounded.normalize())
        return self.spelling(high)


class KnownProfile(Profile):
    """As the glossary has it. `Profile`'s own guesses serve training data alone, whose draws must not move."""

    def __init__(self, column: Column, meaning: Meaning, glossary: Glossary) -> None:
        super().__init__(column)
        self.meaning = meaning
        self.is_layout = meaning.header in glossary.key or meaning == glossary.time
        self.is_amount = meaning.role is Role.MEASURE and meaning.aggregate is not Aggregate.NONE
        self.adds_up = meaning.aggregate is Aggregate.SUM or (
            meaning.aggregate is Aggregate.STOCK and not glossary.time
        )
        self.groups_rows = meaning.role in (Role.CATEGORY, Role.FLAG)
        has_order = meaning.role is Role.MEASURE or (meaning.role is Role.TIME and self._has_years)
        self.ranks_rows = has_order and len(self.counts) > 1

    @property
    def _has_years(self) -> bool:
        """Times without them may run over New Year."""
        return self.column.type is not ColumnType.DATE or all(date.has_year for date in self.counts)

    def is_related_to(self, other: Meaning) -> bool:
        return other.header in self.meaning.derived_from or self.name in other.derived_from
