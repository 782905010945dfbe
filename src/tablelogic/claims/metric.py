"""One figure that can be worked out for any rows, and so compared between two periods or two groups."""

from dataclasses import dataclass
from typing import Self

from tablelogic.language.forms import Node, build, call, grouping_of
from tablelogic.language.operators import Family
from tablelogic.wording.phrase_builder import PhraseBuilder
from tablelogic.wording.predicates import verb_phrase


@dataclass(frozen=True)
class Metric:
    """A number of rows, a total, an average, the share of rows that have a cell, or a quotient of two totals."""

    family: Family
    column: str = ""
    cell: str = ""
    """For a share of rows, the cell that they have in the column."""
    skips_empty: bool = False
    """Whether that share is of the rows in which the column is filled."""
    divisor: str = ""
    """For a quotient of two totals, the column of the second."""

    @classmethod
    def read(cls, value: Node) -> tuple[Self, Node] | None:
        """Return the metric that a value works out, and its rows. None if it is no metric."""
        if value.family in (Family.COUNT, Family.SUM, Family.AVG):
            metric, rows = cls(value.operator.family, "" if value.family is Family.COUNT else value.column), value.rows
        elif value.family not in (Family.SHARE, Family.RATIO) or value.left.family is not value.right.family:
            return None
        elif value.left.family is Family.SUM:
            metric, rows = cls(value.operator.family, value.left.column, divisor=value.right.column), value.left.rows
        elif value.left.family is Family.COUNT and (test := value.left.rows).family is Family.FILTER:
            metric, rows = cls(Family.SHARE, test.column, test.value.text, value.right.rows != test.rows), test.rows
        else:
            return None
        return (metric, rows) if metric.of(rows) == value and not grouping_of(rows) else None

    @property
    def adds_up(self) -> bool:
        """Whether the figures of groups add up to that of all their rows."""
        return self.family in (Family.COUNT, Family.SUM)

    def of(self, rows: Node) -> Node:
        if self.family is Family.COUNT:
            return call("count", rows)
        if self.divisor:
            return call(self.family.value, call("sum", rows, self.column), self.weight(rows))
        if self.family is Family.SHARE:
            return call("share", call("count", self.test(rows)), self.weight(rows))
        return build(self.family, rows=rows, column=self.column)

    def test(self, rows: Node) -> Node:
        return call("filter_eq", rows, self.column, self.cell)

    def weight(self, rows: Node) -> Node:
        """Return how much these rows weigh in an average or a rate of more rows."""
        if self.divisor:
            return call("sum", rows, self.divisor)
        return call("count", call("filter_filled", rows, self.column) if self.skips_empty else rows)

    def named(self, builder: PhraseBuilder, rows: Node) -> tuple[str, bool]:
        """Return a subject such as "total sales" or "the average price", and whether it is plural."""
        if self.divisor:
            part, whole = (_things(builder, rows, name) for name in (self.column, self.divisor))
            return f"the ratio of {part} to {whole}", False
        if self.family is Family.SHARE:
            predicate = verb_phrase([builder.condition(self.test(rows))], plural=True)
            among = " (where that is recorded)" if self.skips_empty else ""
            return f"the share of {builder.nouns()} that {predicate}{among}", False
        words = builder.summed(self.family, rows, self.column)
        return builder.subject(words), words.is_plural

    def weights_named(self, builder: PhraseBuilder, rows: Node) -> str:
        return _things(builder, rows, self.divisor) if self.divisor else builder.nouns()


def _things(builder: PhraseBuilder, rows: Node, column: str) -> str:
    words = builder.words(rows, column)
    return words.counted or words.noun
