"""One self-contained HTML page: each statement with its chart and its SQL, beside the cells that it rests on."""

from collections.abc import Iterator, Sequence

from tablelogic.description import Statement
from tablelogic.description.charts import chart_of
from tablelogic.execution.delegated import evaluator_for
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.language.forms import Node
from tablelogic.language.operators import Family
from tablelogic.pages import render
from tablelogic.sql import query_of
from tablelogic.table import Table
from tablelogic.tables.columns import ColumnType

MAX_CELLS_SHOWN = 40_000
_FEW_ROWS = 25


def render_page(table: Table, statements: Sequence[Statement], title: str) -> str:
    """A long table shows its first rows, and some of the later ones that each statement singles out."""
    evaluator, width = evaluator_for(table), len(table.header)
    roots = [statement.form.root for statement in statements]
    shown = set(range(min(len(table.rows), MAX_CELLS_SHOWN // width)))
    if len(shown) < len(table.rows):
        for root in roots:
            shown.update(row for rows in _named_rows(root, evaluator) for row in rows[:_FEW_ROWS])
    position = {row: index for index, row in enumerate(evaluator.fetched(sorted(shown)))}
    findings = [
        {
            "statement": statement,
            "chart": chart_of(root, evaluator),
            "sql": query_of(root, evaluator),
            "cells": [position[row] * width + column for row, column in evaluator.evidence(root, shown)],
            "rows": dict.fromkeys(
                position[row] for rows in _named_rows(root, evaluator) for row in evaluator.shown(rows, shown)
            ),
        }
        for statement, root in zip(statements, roots, strict=True)
    ]
    return render(
        "statements",
        title,
        findings=findings,
        header=table.header,
        is_numeric=[table.column(index).type in (ColumnType.NUMBER, ColumnType.DURATION) for index in range(width)],
        rows=[(row + 1, table.rows[row]) for row in position],
        row_count=len(table.rows),
    )


def _named_rows(root: Node, evaluator: StrictEvaluator) -> Iterator[Sequence[int]]:
    """The table's rows behind each cell or group that the form gives, or else those that pass its first filter."""
    values = root.calls(Family.HOP, Family.EXTREME)
    for value in values:
        yield next(evaluator.sources(value.rows, evaluator.evaluate(value).rows, value.column))[0]
    for test in [] if values else root.calls(Family.FILTER)[:1]:
        yield next(evaluator.sources(test.rows, evaluator.rows(test), test.column))[0]
