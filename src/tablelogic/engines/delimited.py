"""A CSV file's rows as Parquet, with every cell as text.

DuckDB reads a regular file. Any other goes through the reader of small files, line by line, and gets its messages.
"""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path

from tablelogic.engines.engine import literal
from tablelogic.engines.scanner import ScanError, Scanner, path_literal
from tablelogic.errors import InputError
from tablelogic.io import files
from tablelogic.tables.formats import delimiter_of, separator_named
from tablelogic.tables.layout import (
    SAMPLE_ROWS,
    Grid,
    NumberedRow,
    find_header,
    is_footnote,
    leave_out_footnotes,
    leave_out_units,
    require_even_rows,
)
from tablelogic.tables.limits import require_size

_HEAD_LINES = 1_000
_MOST_FOOTNOTES = 100


def staged(
    scanner: Scanner, path: Path, encoding: str | None, delimiter: str | None, header_row: int | None
) -> tuple[Path, Grid]:
    """The Parquet file, whose columns are `a0` and so on, and a grid of the header alone."""
    with closing(files.read_lines(path, encoding)) as lines:
        first = list(islice(lines, _HEAD_LINES))
        if first and (named := separator_named(first[0])):
            delimiter, first[0] = delimiter or named, "\n"
        delimiter = delimiter_of("".join(first), delimiter)[0]
        rows = _rows(chain(first, lines), delimiter, path, first)
        head = list(islice(rows, SAMPLE_ROWS))
        header, title, body = find_header(head, path, header_row)
        leave_out_units(body, path)
        require_size(0, len(header))
        grid = Grid(header, [], title, delimiter)
        if body and encoding is None:
            with suppress(ScanError):
                copy = _copied(scanner, path, len(header), delimiter, skipped=body[0][0] - 1)
                if _is_regular(scanner, copy, body, header):
                    return copy, grid
                copy.unlink()
        regular = scanner.scratch(".csv")
        with regular.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(_even_rows(header, chain(body, rows), path, delimiter))
    copy = _copied(scanner, regular, len(header), ",", skipped=0)
    regular.unlink()
    return copy, grid


def _rows(lines: Iterator[str], delimiter: str, path: Path, first: Sequence[str]) -> Iterator[NumberedRow]:
    faults = (line for line, row in files.delimited_rows(first, delimiter, path) if isinstance(row, InputError))
    if delimiter == "\t" and next(faults, None):  # as in a small file, the quotes are then part of their cells
        return ((number, line.rstrip("\n").split("\t")) for number, line in enumerate(lines, 1) if line.strip())
    return ((line, files.or_raise(row)) for line, row in files.delimited_rows(lines, delimiter, path))


def _copied(scanner: Scanner, path: Path, width: int, delimiter: str, skipped: int) -> Path:
    columns = ", ".join(f"a{at}: 'TEXT'" for at in range(width))
    packing = "gzip" if path.suffix.lower() == ".gz" else "none"
    options = (
        f"""delim = {literal(delimiter)}, quote = '"', escape = '"', skip = {skipped}, compression = '{packing}'"""
    )
    fixed = "header = false, auto_detect = false, hive_partitioning = false"
    return scanner.copy(f"FROM read_csv({path_literal(path)}, columns = {{{columns}}}, {options}, {fixed})")


def _is_regular(scanner: Scanner, copy: Path, first: Sequence[NumberedRow], header: Sequence[str]) -> bool:
    """Whether DuckDB has read the first rows as Python has, and the last is no footnote."""
    rows = f"read_parquet({path_literal(copy)}, hive_partitioning = false)"
    ((size,),) = scanner.run(f"SELECT COUNT(*) FROM {rows}")
    ends = (scanner.run(f"FROM {rows} WHERE file_row_number {test}") for test in (f"< {len(first)}", f"= {size - 1}"))
    begins, last = ([[(cell or "").strip() for cell in row] for row in found] for found in ends)
    if begins != [[cell.strip() for cell in row] for _, row in first]:
        return False
    return not is_footnote([(1, header), (2, last[0])], len(header))


def _even_rows(header: Sequence[str], rows: Iterator[NumberedRow], path: Path, delimiter: str) -> Iterator[list[str]]:
    width, uneven, waiting = len(header), list[NumberedRow](), deque[NumberedRow]()

    def even(line: int, row: Sequence[str]) -> list[str]:
        if any(map(str.strip, row[width:])):
            require_even_rows(header, [(line, row)], path, delimiter)
        if len(row) < width:
            uneven.append((line, range(len(row))))
        return [*row[:width], *[""] * (width - len(row))]

    for numbered in rows:
        waiting.append(numbered)
        if len(waiting) > _MOST_FOOTNOTES:
            yield even(*waiting.popleft())
    leave_out_footnotes(last := list(waiting), header, path)
    yield from (even(*numbered) for numbered in last)
    require_even_rows(header, uneven, path, delimiter)
