"""One self-contained HTML page: each statement with its chart and its SQL, beside the cells that it rests on."""

from collections.abc import Iterator, Sequence

from tablelogic.description.charts import chart_of
from tablelogic.description.statement import Statement
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.language.forms import Node, texts_of
from tablelogic.language.operators import Family, Kind
from tablelogic.pages import render
from tablelogic.sql import HOW_TO_RUN, query_of
from tablelogic.table import Table
from tablelogic.tables.columns import ColumnType

MAX_CELLS_SHOWN = 40_000
_FEW_ROWS = 25


def render_page(table: Table, statements: Sequence[Statement], title: str, all_columns: bool = False) -> str:
    """Return the page. It holds only the columns that the statements read, unless `all_columns` is set.

    A long table shows its first rows, and some of the later ones that each statement singles out.
    """
    evaluator = StrictEvaluator(table)
    roots = [statement.form.root for statement in statements]
    read = {table._index_of(name) for root in roots for name in texts_of(root, Kind.COLUMN)}
    columns = [index for index in range(len(table.header)) if all_columns or index in read]
    shown = set(range(min(len(table.rows), MAX_CELLS_SHOWN // len(columns)) if columns else 0))
    if columns and len(shown) < len(table.rows):
        for root in roots:
            shown.update(row for rows in _named_rows(root, evaluator) for row in rows[:_FEW_ROWS])
    row_places = {row: index for index, row in enumerate(evaluator.fetched(sorted(shown)))}
    column_places = {column: index for index, column in enumerate(columns)}
    findings = [
        {
            "statement": statement,
            "chart": chart_of(root, evaluator),
            "sql": query_of(root, evaluator),
            "cells": [
                row_places[row] * len(columns) + column_places[column]
                for row, column in evaluator.evidence(root, shown)
                if column in column_places
            ],
            "rows": dict.fromkeys(
                row_places[row] for rows in _named_rows(root, evaluator) for row in evaluator.shown(rows, shown)
            ),
        }
        for statement, root in zip(statements, roots, strict=True)
    ]
    return render(
        "statements",
        title,
        findings=findings,
        header=[table.header[index] for index in columns],
        styles=[_column_style(table, index) for index in columns],
        rows=[(row + 1, [table.rows[row][index] for index in columns]) for row in row_places],
        row_count=len(table.rows),
        how_to_run=HOW_TO_RUN,
    )


def render_for_notebook(statements: Sequence[Statement]) -> str:
    """Return the sentences and their charts as a fragment of HTML, which needs no script."""
    evaluators = {id(statement.table): StrictEvaluator(statement.table) for statement in statements}
    findings = [(one.text, chart_of(one.form.root, evaluators[id(one.table)])) for one in statements]
    return render("notebook", "", findings=findings)


def _column_style(table: Table, index: int) -> str:
    if table.glossary.label and table.glossary.label.header == table.header[index]:
        return "name"
    return "number" if table.column(index).type in (ColumnType.NUMBER, ColumnType.DURATION) else ""


def _named_rows(root: Node, evaluator: StrictEvaluator) -> Iterator[Sequence[int]]:
    """Yield the rows behind each cell or group that the form gives, or else those that pass its first filter."""
    values = root.calls(Family.HOP, Family.EXTREME)
    for value in values:
        yield next(evaluator.sources(value.rows, evaluator.evaluate(value).rows, value.column))[0]
    for test in [] if values else root.calls(Family.FILTER)[:1]:
        yield next(evaluator.sources(test.rows, evaluator.rows(test), test.column))[0]
