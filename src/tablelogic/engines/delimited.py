"""Copies a CSV file's or a sheet's rows to Parquet, with every cell as text.

The front end in `tables.delimited` decides what the rows are. DuckDB's quicker parser stands in for it only where the
file has nothing that the two could read differently.
"""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tablelogic.engines.engine import literal
from tablelogic.engines.scanner import ScanError, Scanner, parquet_rows, path_literal
from tablelogic.errors import InputError
from tablelogic.io import files
from tablelogic.tables.cells import cell_text
from tablelogic.tables.layout import Layout, may_be_footnote
from tablelogic.tables.limits import require_size

_CHUNK_BYTES = 1 << 22
_BYTE_ORDER_MARK = "\ufeff".encode()


def copy_as_parquet(scanner: Scanner, path: Path, layout: Layout, is_utf8_text: bool) -> Path:
    """Return a Parquet file of the layout's rows, whose columns are `a0`, `a1` and so on."""
    require_size(0, width := len(layout.header))
    if is_utf8_text and layout.first_rows and _is_plain(path, layout.delimiter, skipped := layout.first_rows[0][0] - 1):
        with suppress(ScanError):  # such as uneven rows, for which the front end has the message
            copy = _parsed(scanner, path, width, layout.delimiter, skipped)
            if _has_the_same_ends(scanner, copy, layout):
                return copy
            copy.unlink()
    plain = scanner.scratch(".csv")
    with plain.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")  # as within cells, or DuckDB would take the wrong one
        writer.writerows(layout.rows if layout.delimiter else _sheet_rows(layout, path))
    copy = _parsed(scanner, plain, width, ",", skipped=0)
    plain.unlink()
    return copy


def _sheet_rows(layout: Layout, path: Path) -> Iterator[list[str]]:
    for row in layout.rows:
        if (lacking := len(layout.header) - len(row)) < 0:
            raise InputError(f"{path} has cells to the right of its last column's name. Name or remove them.")
        yield [*map(cell_text, row), *[""] * lacking]


def _is_plain(path: Path, delimiter: str, skipped: int) -> bool:
    """Return whether the lines below the header are free of blank rows, NULs, byte order marks and stray quotes."""
    mark = delimiter.encode()
    blank_row = re.compile(rb"\n[%b \t\r]*\n[%b\s]*[^%b\s]" % ((re.escape(mark),) * 3))
    stray_quotes = [before + b'"' + after for before in (mark, b"\n") for after in (mark, b"\r", b"\n")]
    stray_quotes = [b'"'] if delimiter == "\t" else [*stray_quotes, mark + b' "', b'" ' + mark]
    with files.open_bytes(path) as file:
        if any(b"\r" in line.rstrip() for line in islice(file, max(skipped, 1))):  # which alone ends its lines
            return False
        end = b"\n"
        while chunk := file.read(_CHUNK_BYTES) + file.readline():
            chunk = end + chunk
            if b"\0" in chunk or (not chunk.isascii() and _BYTE_ORDER_MARK in chunk) or blank_row.search(chunk):
                return False
            if b'"' in chunk and any(stray in chunk for stray in stray_quotes):
                return False
            end = chunk[len(chunk.rstrip(mark + b" \t\r\n")) :]
    return True


def _parsed(scanner: Scanner, path: Path, width: int, delimiter: str, skipped: int) -> Path:
    columns = ", ".join(f"a{at}: 'TEXT'" for at in range(width))
    packing = "gzip" if path.suffix.lower() == ".gz" else "none"
    options = f"delim = {literal(delimiter)}, skip = {skipped}, compression = '{packing}'"
    fixed = """quote = '"', escape = '"', header = false, auto_detect = false, hive_partitioning = false"""
    return scanner.copy(f"FROM read_csv({path_literal(path)}, columns = {{{columns}}}, {options}, {fixed})")


def _has_the_same_ends(scanner: Scanner, copy: Path, layout: Layout) -> bool:
    """Return whether the copy begins with the front end's first rows, and ends with a row that it would keep."""
    rows, first = parquet_rows(copy), layout.first_rows
    ((size,),) = scanner.run(f"SELECT COUNT(*) FROM {rows}")
    ends = (scanner.run(f"FROM {rows} WHERE file_row_number {test}") for test in (f"< {len(first)}", f"= {size - 1}"))
    begins, last = ([[(cell or "").strip() for cell in row] for row in found] for found in ends)
    is_same = begins == [[cell.strip() for cell in row] for _, row in first]
    return is_same and any(last[0]) and not may_be_footnote(last[0], layout.header)
