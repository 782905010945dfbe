"""Finds the table among a sheet's or file's rows: below any title, and above any footnote or second table."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from tablelogic.errors import InputError, shorten, warn
from tablelogic.tables.body import Body
from tablelogic.tables.conventions import filled_cells
from tablelogic.tables.header_rows import NumberedRow, filled_positions, find_header, is_data, is_filled, row_text
from tablelogic.tables.limits import MAX_CELLS, MAX_ROWS, require_size
from tablelogic.tables.numbers import read_number
from tablelogic.tables.totals import is_total_label

SAMPLE_ROWS = 100
_MOST_NOTES = 100
_FOOTNOTE = re.compile(
    r"\*|```|# |(sources?|notes?|generated|exported|printed|last updated|end of)\b|\(?\d+ rows", re.I
)


@dataclass
class Grid:
    """A header and rows as a reader gives them, before any row is left out."""

    header: Sequence[Any]
    rows: Sequence[Iterable[Any]] | Body
    title: str = ""
    delimiter: str = ""
    path: Path | None = None
    name: str = ""
    """The name of a database's table."""
    disputed: Mapping[int, str] = field(default_factory=dict)
    """The columns whose decimal mark a folder's files disagree on, each with the message to give."""


class Layout(NamedTuple):
    """Where a file's table lies."""

    header: Sequence[Any]
    title: str
    delimiter: str
    first_rows: Sequence[NumberedRow]
    """The first rows below the header, as they stand."""
    rows: Iterator[Sequence[Any]]
    """All of the table's rows. They are read, and give their warnings, only when this is used."""

    def load(self) -> Grid:
        """Read the rows into memory, without the columns that have neither a name nor a cell."""
        rows = list(islice(self.rows, min(MAX_ROWS, MAX_CELLS // len(self.header)) + 1))
        require_size(len(rows), len(self.header))
        width = max(map(len, (self.header, *rows)))
        header = [*self.header, *[""] * (width - len(self.header))]
        used = [at for at in range(width) if any(at < len(row) and is_filled(row[at]) for row in chain([header], rows))]
        if len(used) < width:
            rows = [[row[at] for at in used if at < len(row)] for row in rows]
        return Grid([header[at] for at in used], rows, self.title, self.delimiter)


def find_layout(rows: Iterator[NumberedRow], path: Path, header_row: int | None, delimiter: str = "") -> Layout:
    """Find the table among the rows that are not blank. Only a CSV file, which has a `delimiter`, must be even."""
    header, title, first = find_header(list(islice(rows, (header_row or 0) + SAMPLE_ROWS)), path, header_row)
    body = _without_footnotes(_first_table(chain(first, rows), header, path), header, path)
    cells = _even_rows(body, header, path, delimiter) if delimiter else (row for _, row in body)
    return Layout(header, title, delimiter, first, cells)


def may_be_footnote(row: Sequence[Any], header: Sequence[Any]) -> bool:
    """Return whether a last row is a note by its first word and its lack of other cells."""
    columns = len(filled_positions(header))
    is_short = len(filled_positions(row)) == 1 or len(row) < columns
    return columns > 1 and is_short and bool(_FOOTNOTE.match(str(row[0]).strip()))


def _first_table(rows: Iterator[NumberedRow], header: Sequence[Any], path: Path) -> Iterator[NumberedRow]:
    """Stop where a blank line, perhaps a title, and another header follow the rows."""
    last_line, gaps = 0, 0
    above: Sequence[Any] = ()
    while numbered := next(rows, None):
        block = [numbered]
        if above and (skipped := numbered[0] - last_line - 1) and skipped != row_text(above).count("\n"):
            while len(filled_positions(block[-1][1])) == 1 and len(block) < _MOST_NOTES and (more := next(rows, None)):
                block.append(more)
            line, row = block[-1]
            is_wider_or_narrower = filled_positions(row)[-1] != filled_positions(header)[-1]
            if _is_another_header(row, above, header):
                # Among rows that blank lines often part, or where it has years, it may be a row after all.
                if (not gaps or is_wider_or_narrower) and not any(read_number(str(cell)) for cell in row):
                    warn(
                        f"{path}, line {line} begins another table, which is left out. "
                        f"To read it, pass --header-row {line}."
                    )
                    return
                warn(f"{path}, line {line} looks like another table's header, but is read as a row. Split the file.")
            gaps += 1
        yield from block
        last_line, above = block[-1]


def _is_another_header(row: Sequence[Any], above: Sequence[Any], header: Sequence[Any]) -> bool:
    filled = filled_positions(row)
    names = [str(row[at]).strip() for at in filled]
    return (
        len(filled) == filled[-1] - filled[0] + 1 > 1
        and names == filled_cells(names)
        and not any(map(is_data, names))
        and any(is_data(above[at]) for at in filled if at < len(above))
        and names[:2] != [str(header[at]).strip() for at in filled_positions(header)[:2]]
        and not names[0].endswith(":")
    )


def _without_footnotes(rows: Iterator[NumberedRow], header: Sequence[Any], path: Path) -> Iterator[NumberedRow]:
    last = deque(islice(rows, _MOST_NOTES))
    for numbered in rows:
        last.append(numbered)
        yield last.popleft()
    while len(last) > 1 and (may_be_footnote(last[-1][1], header) or _is_set_apart(last, header)):
        line, row = last.pop()
        warn(f"{path}, line {line}: left out as a footnote: {shorten(row_text(row), 50)!r}")
    yield from last


def _is_set_apart(rows: Sequence[NumberedRow], header: Sequence[Any]) -> bool:
    """Return whether the last row is a sentence by itself, below a blank line that other rows do not have."""
    line, row = rows[-1]
    is_sentence = filled_positions(row) == [0] and len(str(row[0]).split()) > 3 and len(filled_positions(header)) > 1
    return is_sentence and len(rows) > 2 and rows[-3][0] + 1 == rows[-2][0] < line - 1


def _even_rows(
    rows: Iterable[NumberedRow], header: Sequence[Any], path: Path, delimiter: str
) -> Iterator[Sequence[str]]:
    """Yield each row with as many cells as the header has."""
    width, named = len(header), filled_positions(header)[-1] + 1
    short_lines = []
    for line, row in rows:
        if len(row) != width:
            extra = list(filter(is_filled, row[width:]))
            if len(extra) == 1 and not is_filled(row[0]) and is_total_label(extra[0]):  # as Google Analytics has it
                row = [extra.pop(), *row[1:]]
            if extra:
                raise InputError(
                    f"{path}, line {line} has {len(row)} cells, and the header has {width}. Put a cell that "
                    f"contains {delimiter!r} in double quotes, or pass --delimiter or --header-row."
                )
            if len(row) < named:
                short_lines.append(line)
            row = [*row[:width], *[""] * (width - len(row))]
        yield row
    if short_lines:
        warn(
            f"{path}, line {short_lines[0]} ({len(short_lines)} in all) has fewer cells than the header. "
            "Its last ones are read as empty."
        )
