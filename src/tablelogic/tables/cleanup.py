"""The one policy for leaving out rows and columns that hold no data, whatever holds the table."""

from collections.abc import Collection

from tablelogic.errors import shorten, warn
from tablelogic.tables.body import Body, Row
from tablelogic.tables.changes import find_changes
from tablelogic.tables.conventions import EMPTY_CELLS
from tablelogic.tables.totals import find_totals, margin_columns

_KEEP_OPTION = "pass --totals keep (totals= in Python)"
_HEADER_CELLS = 2  # stacked tables repeat the header, and may spell its later cells another way


def without_margins(header: Row, body: Body) -> tuple[Row, Body]:
    """Leave out a pivot table's columns of totals."""
    if not (margins := margin_columns(header, body.rows)):
        return header, body
    warn(f"Left out as a total: the column {header[margins[0]]!r}. To keep it, {_KEEP_OPTION}.")
    kept = [index for index in range(len(header)) if index not in margins]
    return tuple(header[index] for index in kept), body.select(kept)


def clean_rows(header: Row, body: Body, totals: str | None, decimal: str) -> Body:
    """Leave out empty rows, repeated headers, and rows that are worked out from others.

    `decimal` is the mark to assume where a column's numbers could have either.
    """
    with body.working():
        body = body.without_matches(dict.fromkeys(range(len(header)), EMPTY_CELLS))
        if len(header) > 1:
            size = len(body.rows)
            body = body.without_matches({at: {name} for at, name in enumerate(header[:_HEADER_CELLS])})
            if len(body.rows) < size:
                warn("Rows that repeat the header are left out.")
        if totals != "keep":
            body = _without(body, find_changes(body, decimal), "a change between other rows")
            body = _without(body, find_totals(header, body, decimal, trust_labels=totals == "drop"), "a total")
    return body


def _without(body: Body, positions: Collection[int], kind: str) -> Body:
    if not positions:
        return body
    rest = body.without_rows(positions)
    others = len(body.rows) - len(rest.rows) - 1
    shown = shorten(", ".join(filter(None, body.rows[min(positions)])), 50)
    more = f" and {others:,} more" if others else ""
    warn(f"Left out as {kind}: the row {shown!r}{more}. To keep it, {_KEEP_OPTION}.")
    return rest
