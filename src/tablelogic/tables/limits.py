"""How large a table may be that is loaded. One that an engine holds has only the limit on columns."""

from tablelogic.errors import InputError

MAX_FILE_BYTES = 200_000_000
MAX_ROWS = 1_100_000  # a little more than a spreadsheet holds
MAX_COLUMNS = 2_000
MAX_CELLS = 25_000_000


def require_size(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"the table has too many {what}: the limit is {limit:,}. Keep the part that you need.")
