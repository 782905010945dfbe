"""The declaration of every operator: its arguments, its result and its direction."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, partial
from typing import Literal


class Kind(StrEnum):
    """The type of an argument or a result."""

    ROWS = "rows"
    COLUMN = "column"
    VALUE = "value"
    RANK = "rank"
    CLAIM = "claim"


class Relation(StrEnum):
    """How a cell or a value is tested against another value."""

    EQ = "eq"
    NOT_EQ = "not_eq"
    GREATER = "greater"
    LESS = "less"
    GREATER_EQ = "greater_eq"
    LESS_EQ = "less_eq"
    ROUND_EQ = "round_eq"

    @property
    def direction(self) -> int:
        """Return 1 for the "greater" relations, -1 for the "less" ones, and 0 for the rest."""
        return 1 if self.startswith("greater") else -1 if self.startswith("less") else 0

    @property
    def opposite(self) -> "Relation":
        """Return the relation that holds with the sides exchanged."""
        pairs = ((Relation.GREATER, Relation.LESS), (Relation.GREATER_EQ, Relation.LESS_EQ))
        return next((pair[pair[0] is self] for pair in pairs if self in pair), self)


class Family(StrEnum):
    """Operators of one family differ only in their relation, direction or rank."""

    COUNT = "count"
    ONLY = "only"
    HOP = "hop"
    SUM = "sum"
    AVG = "avg"
    MEDIAN = "median"
    EXTREME = "extreme"
    EXTREME_ROW = "extreme_row"
    FILTER = "filter"
    FILTER_ALL = "filter_all"
    ALL = "all"
    MOST = "most"
    COMPARE = "compare"
    DIFF = "diff"
    AND = "and"
    DISTINCT = "count_distinct"
    FILTER_IN = "filter_in"
    FILTER_EMPTY = "filter_empty"
    FILTER_FILLED = "filter_filled"
    TOP = "top"
    GROUP = "group"
    PERIOD = "period"
    SHARE = "share"
    RATIO = "ratio"
    CHANGE = "change"
    TREND = "trend"
    CORRELATION = "correlation"


class Period(StrEnum):
    """The unit that dates are truncated to."""

    YEAR = "year"
    QUARTER = "quarter"
    MONTH = "month"
    DAY = "day"
    MONTH_OF_YEAR = "month_of_year"


Statistic = Literal[Family.SUM, Family.AVG, Family.MEDIAN]
Quotient = Literal[Family.SHARE, Family.RATIO, Family.CHANGE]
Way = Relation | Family | Period | int
"""What distinguishes a family's members: a relation, a grouping's statistic, a period, or a direction."""
COUNT_COLUMN = "count"
"""The column in which `group_count` gives each group's size."""


_FIELDS = {
    "rows": Kind.ROWS,
    **dict.fromkeys(("column", "by", "other"), Kind.COLUMN),
    "rank": Kind.RANK,
    **dict.fromkeys(("value", "left", "right"), Kind.VALUE),
    **dict.fromkeys(("first", "second"), Kind.CLAIM),
}


@dataclass(frozen=True)
class Operator:
    name: str
    family: Family
    fields: tuple[str, ...]
    """The names of its arguments, which `Node.field` takes."""
    result: Kind
    relation: Relation | None = None
    direction: int = 0
    """1 towards larger values, -1 towards smaller ones, 0 for neither."""
    is_analytic: bool = False
    """Whether Logic2Text lacks it, in which case benchmark semantics does too."""
    variant: Statistic | Literal[Family.COUNT] | Period | None = None
    """What a grouping computes, or the period that dates are truncated to."""

    @property
    def statistic(self) -> Statistic | None:
        """Return the statistic that a grouping computes from a column, or None if it counts rows."""
        return None if self.variant is Family.COUNT or isinstance(self.variant, Period) else self.variant

    @property
    def period(self) -> Period:
        assert isinstance(self.variant, Period)
        return self.variant

    @property
    def way(self) -> Way:
        return self.relation or self.variant or self.direction

    def parameters_for(self, arguments: int) -> tuple[Kind, ...]:
        """Return the arguments' types in a call with this many. Only `filter_in` takes a variable number."""
        surplus = arguments - len(self.fields) if self.family is Family.FILTER_IN else 0
        return self.parameters + self.parameters[-1:] * surplus

    @cached_property
    def parameters(self) -> tuple[Kind, ...]:
        return tuple(_FIELDS[field] for field in self.fields)

    @property
    def opposite(self) -> "Operator":
        """Return the operator of the opposite direction, or itself if it has none."""
        way = self.relation.opposite if self.relation else -self.direction or self.way
        return operator_for(self.family, way, self.fields)


def _declare() -> Iterator[Operator]:
    column, pair = ("rows", "column"), ("left", "right")
    yield Operator("count", Family.COUNT, ("rows",), Kind.VALUE)
    yield Operator("only", Family.ONLY, ("rows",), Kind.CLAIM)
    yield Operator("hop", Family.HOP, column, Kind.VALUE)
    yield Operator("sum", Family.SUM, column, Kind.VALUE)
    yield Operator("avg", Family.AVG, column, Kind.VALUE)
    yield Operator("filter_all", Family.FILTER_ALL, column, Kind.ROWS)
    yield Operator("diff", Family.DIFF, pair, Kind.VALUE)
    yield Operator("and", Family.AND, ("first", "second"), Kind.CLAIM)
    for end, direction in (("max", 1), ("min", -1)):
        for prefix, fields in (("", column), ("nth_", (*column, "rank"))):
            yield Operator(f"{prefix}{end}", Family.EXTREME, fields, Kind.VALUE, direction=direction)
            yield Operator(f"{prefix}arg{end}", Family.EXTREME_ROW, fields, Kind.ROWS, direction=direction)
    for relation in Relation:
        if relation not in (Relation.GREATER_EQ, Relation.LESS_EQ):
            yield Operator(relation.value, Family.COMPARE, pair, Kind.CLAIM, relation, relation.direction)
        if relation is not Relation.ROUND_EQ:
            for family, result in ((Family.FILTER, Kind.ROWS), (Family.ALL, Kind.CLAIM), (Family.MOST, Kind.CLAIM)):
                name = f"{family}_{relation}"
                yield Operator(name, family, (*column, "value"), result, relation, relation.direction)


def _declare_analytic() -> Iterator[Operator]:
    column, series = ("rows", "column"), ("rows", "by", "column")
    declare = partial(Operator, is_analytic=True)
    for family, fields, result in (
        (Family.MEDIAN, column, Kind.VALUE),
        (Family.DISTINCT, column, Kind.VALUE),
        (Family.FILTER_IN, (*column, "value"), Kind.ROWS),
        (Family.FILTER_EMPTY, column, Kind.ROWS),
        (Family.FILTER_FILLED, column, Kind.ROWS),
        *((family, ("left", "right"), Kind.VALUE) for family in (Family.SHARE, Family.RATIO, Family.CHANGE)),
        (Family.CORRELATION, (*column, "other"), Kind.VALUE),
    ):
        yield declare(family.value, family, fields, result)
    for direction, end, trend in ((1, "top", "trend_up"), (-1, "bottom", "trend_down")):
        yield declare(end, Family.TOP, (*column, "rank"), Kind.ROWS, direction=direction)
        yield declare(trend, Family.TREND, series, Kind.CLAIM, direction=direction)
    yield declare("group_count", Family.GROUP, ("rows", "by"), Kind.ROWS, variant=Family.COUNT)
    for statistic in (Family.SUM, Family.AVG, Family.MEDIAN):
        yield declare(f"group_{statistic}", Family.GROUP, series, Kind.ROWS, variant=statistic)
    for period in Period:
        yield declare(f"by_{period}", Family.PERIOD, column, Kind.ROWS, variant=period)


OPERATORS = {operator.name: operator for operator in (*_declare(), *_declare_analytic())}

# Upstream's typed trees have text and number variants, which mean the same here.
OPERATORS |= {"str_hop": OPERATORS["hop"], "num_hop": OPERATORS["hop"]}
OPERATORS |= {"str_eq": OPERATORS["eq"], "not_str_eq": OPERATORS["not_eq"]}
OPERATORS |= {
    f"{family}_str_{relation}": OPERATORS[f"{family}_{relation}"]
    for family in (Family.FILTER, Family.ALL, Family.MOST)
    for relation in (Relation.EQ, Relation.NOT_EQ)
}


_BY_TRAITS = {(one.family, one.way, frozenset(one.fields)): one for one in OPERATORS.values()}


def operator_for(family: Family, way: Way, fields: Iterable[str]) -> Operator:
    """Return the family's operator that has these fields and this relation, variant or direction."""
    return _BY_TRAITS[family, way, frozenset(fields)]
