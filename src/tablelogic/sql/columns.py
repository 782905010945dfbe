"""What a column's name stands for in a query: the table's column, its periods, or a grouping's statistic."""

from dataclasses import replace

from sqlglot import exp

from tablelogic.engines import periods
from tablelogic.engines.syntax import column, count_rows, named
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.language.forms import Node
from tablelogic.language.matching import name_key
from tablelogic.language.operators import Family
from tablelogic.sql import statistics
from tablelogic.sql.terms import Accuracy, Term
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.typed_table import column_digits, digits_of, sql_names

AMOUNTS = (ColumnType.NUMBER, ColumnType.DURATION)


class ColumnTerms:
    """Resolves the column names of a form to SQL terms."""

    def __init__(self, evaluator: StrictEvaluator) -> None:
        self._evaluator = evaluator
        self._names = dict(zip(evaluator.table.header, sql_names(evaluator.table.header), strict=True))
        self._terms: dict[tuple[Node, str], Term] = {}

    def term(self, rows: Node, name: str) -> Term:
        """Return the named column as these rows have it."""
        while rows.args and rows.family is not Family.GROUP:
            if rows.family is Family.PERIOD and name_key(name) == name_key(rows.column):
                break
            rows = rows.rows
        if (rows, name) not in self._terms:
            self._terms[rows, name] = self._made_by(rows, name)
        return self._terms[rows, name]

    def statistic(self, grouping: Node) -> Term:
        """Return the aggregate that fills a grouping's second column."""
        typed = self._evaluator.column(grouping, grouping.column)
        if (family := grouping.operator.statistic) is None:
            return Term(count_rows(), typed, digits_of(typed.values))
        cell = self.term(grouping.rows, grouping.column)
        return replace(statistics.aggregate(family, cell, typed.values), column=typed)

    def reference(self, typed: Column) -> exp.Column:
        return column(self._names.get(typed.name, typed.name))

    def aliased(self, cell: Term) -> exp.Expr:
        """Return the term under its column's name, for a SELECT list."""
        return named(cell.expression.copy(), self.reference(cell.column).name)

    def _made_by(self, rows: Node, name: str) -> Term:
        typed = self._evaluator.column(rows, name)
        if rows.family is Family.GROUP:
            source = self.term(rows.rows, name) if name_key(name) == name_key(rows.by) else self.statistic(rows)
            return source.with_expression(self.reference(typed))
        shape = typed.first if typed.type is ColumnType.DATE else None
        if rows.args and shape and (source := self.term(rows.rows, name)).shape:
            return Term(periods.within(source.expression, source.shape, shape), typed, shape=shape)
        digits = column_digits(typed) if typed.type in AMOUNTS else digits_of(())
        accuracy = Accuracy.EXACT if digits.fit_decimal else Accuracy.NEAREST
        return Term(self.reference(typed), typed, digits, accuracy, shape)
