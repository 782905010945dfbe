"""Conditions that narrow a table's rows. Each can be written as a filter in a form, and as SQL."""

from collections.abc import Iterable
from typing import NamedTuple

from tablelogic.language.forms import WHOLE_TABLE, Node, build, call
from tablelogic.language.operators import Family, Relation

SIGNS = {
    Relation.NOT_EQ: "!=",
    Relation.LESS_EQ: "<=",
    Relation.GREATER_EQ: ">=",
    Relation.EQ: "=",
    Relation.LESS: "<",
    Relation.GREATER: ">",
}


class Condition(NamedTuple):
    """A test of a column against a cell. Without a relation, it keeps the rows in which the column is filled."""

    column: str
    relation: Relation | None = None
    cell: str = ""

    def __str__(self) -> str:
        """Return the condition as `--where` takes it."""
        return f"{self.column}{SIGNS[self.relation]}{self.cell}" if self.relation else self.column

    def applied_to(self, rows: Node) -> Node:
        if self.relation is None:
            return call("filter_filled", rows, self.column)
        return build(Family.FILTER, self.relation, rows=rows, column=self.column, value=self.cell)


def rows_meeting(conditions: Iterable[Condition]) -> Node:
    rows = WHOLE_TABLE
    for condition in conditions:
        rows = condition.applied_to(rows)
    return rows
