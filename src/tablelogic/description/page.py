"""One self-contained HTML page on which choosing a sentence highlights its cells."""

from collections import Counter
from collections.abc import Sequence

from tablelogic.description import Statement
from tablelogic.pages import render
from tablelogic.tables.columns import ColumnType
from tablelogic.tables.table import Table

MAX_CELLS_SHOWN = 40_000
_FEW_CELLS = 25


def render_page(table: Table, statements: Sequence[Statement], title: str) -> str:
    """A long table shows its first rows, and the later ones that a statement singles out."""
    width = len(table.header)
    first_rows = min(len(table.rows), MAX_CELLS_SHOWN // width)
    shown = set(range(first_rows))
    if first_rows < len(table.rows):
        for statement in statements:
            evidence = statement.evidence
            per_column = Counter(column for _, column in evidence)
            shown.update(row for row, column in evidence if per_column[column] <= _FEW_CELLS)
    position = {row: index for index, row in enumerate(sorted(shown))}
    cells = [
        [position[row] * width + column for row, column in statement.evidence if row in position]
        for statement in statements
    ]
    return render(
        "statements",
        title,
        statements=zip(statements, cells, strict=True),
        header=table.header,
        is_numeric=[table.column(index).type in (ColumnType.NUMBER, ColumnType.DURATION) for index in range(width)],
        rows=[(row + 1, table.rows[row]) for row in position],
        row_count=len(table.rows),
    )
