"""What a table and each of its columns mean."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property

from tablelogic.errors import did_you_mean
from tablelogic.language.matching import name_key


class Role(StrEnum):
    """A time or a measure can be ordered, unless it `is_unread`."""

    LABEL = auto()  # the name of a row
    CATEGORY = auto()  # a value that rows share
    FLAG = auto()  # yes or no
    TIME = auto()
    MEASURE = auto()
    IDENTIFIER = auto()
    TEXT = auto()
    IGNORE = auto()


class Aggregate(StrEnum):
    SUM = auto()
    STOCK = auto()  # adds across groups but not across time, as a headcount does
    MEAN = auto()
    NONE = auto()  # may be ranked but not averaged; also all that is no measure


@dataclass(frozen=True)
class Meaning:
    header: str
    role: Role
    name: str
    """Fits "the average ___" or "by ___"."""
    unit: str = ""
    aggregate: Aggregate = Aggregate.NONE
    counted: str = ""
    """For a count of things, fits "9 ___" and "the most ___"."""
    lower_is_better: bool = False
    yes: str = ""
    """The cell of a flag that means yes. Where the column has no other value, an empty cell means no."""
    holds: str = ""
    """For a flag, what rows did or were where it holds: "survived", "were late"."""
    fails: str = ""
    """And where it does not: "did not survive"."""
    phrase: str = ""
    """For a category, what can follow the rows' noun or "were", with {} for the value: "in the {} region"."""
    totals: tuple[str, ...] = ()
    """The cells of a category or label that stand for all the others, such as "All"."""
    period: str = ""
    """For a measure whose header is a year, quarter or month."""
    read_as: str = ""
    """How the cells are read, where they do not show it themselves: one of `ReadAs`'s values."""
    derived_from: tuple[str, ...] = ()
    """The columns of which this is a copy, total, rank, code or coarser version."""
    is_clear: bool = True
    """False where the name is still cryptic."""
    is_unread: bool = False
    """True for a measure or time that is still text, for the cause in its column's `why_text`. Say nothing of it."""
    guesses: frozenset[str] = field(default=frozenset(), compare=False)
    """The fields that rest on little evidence."""

    @property
    def is_question(self) -> bool:
        """Whether its header is a survey's question."""
        return self.name.startswith("answer to ")


@dataclass(frozen=True)
class Glossary:
    columns: tuple[Meaning, ...]
    rows: str = ""
    """What one row is, in the singular; empty where that is unknown."""
    key: tuple[str, ...] = ()
    """The headers that tell rows apart."""
    label: Meaning | None = None
    """The column that names rows."""
    time: Meaning | None = None
    """The column along which the table runs in time."""
    guesses: frozenset[str] = field(default=frozenset(), compare=False)

    def __getitem__(self, header: str) -> Meaning:
        """Return a column's meaning, by its header in any case or spacing."""
        if (meaning := self._by_header.get(name_key(header))) is None:
            raise KeyError(f"No column {header!r}.{did_you_mean(header, (each.header for each in self.columns))}")
        return meaning

    @cached_property
    def _by_header(self) -> dict[str, Meaning]:
        return {name_key(meaning.header): meaning for meaning in self.columns}
