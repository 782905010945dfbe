"""The one front end for CSV files of every size: it finds the delimiter and the header, and streams the rows."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from tablelogic.errors import InputError, warn
from tablelogic.io import files
from tablelogic.tables.layout import SAMPLE_ROWS, Layout, NumberedRow, find_layout
from tablelogic.tables.options import ReadOptions

_HEAD_LINES = 1_000
_LINES_AHEAD = 20
_DITTO = "\0"  # which no text file has


def read_delimited(lines: Iterator[str], path: Path, options: ReadOptions) -> Layout:
    """Find the table in a CSV file's lines. Only the first of them are read until the layout's rows are."""
    head, stated = list(islice(lines, _HEAD_LINES)), options.delimiter
    if head and (named := re.fullmatch("sep=(.)\n", head[0], re.IGNORECASE)):  # as Excel has it
        stated, head[0] = stated or named[1], "\n"
    delimiter, width = _find_delimiter(head, stated)
    rows = _RowReader(chain(head, lines), path, delimiter, width).rows()
    return find_layout(rows, path, options.header_row, delimiter)


def _find_delimiter(lines: Sequence[str], stated: str | None) -> tuple[str, int]:
    """Return the stated delimiter or the likeliest, and the number of cells into which it cuts most rows."""
    stated = {"\\t": "\t", "tab": "\t"}.get(stated or "", stated)
    if stated is not None and (len(stated) != 1 or stated in '"\r\n'):
        raise InputError(f"the delimiter must be one character, such as ';', or 'tab'; got {stated!r}")
    widths = {candidate: _usual_width(lines, candidate) for candidate in stated or files.DELIMITERS}
    # On a tie the rarer character wins: commas also stand inside numbers and names.
    delimiter = max(reversed(widths), key=lambda candidate: widths[candidate][0])
    if not widths[delimiter][0]:
        delimiter = next(iter(widths))
    return delimiter, widths[delimiter][1]


def _usual_width(lines: Sequence[str], delimiter: str) -> tuple[int, int]:
    """Return how many of the first rows this delimiter cuts into the same number of cells, and that number."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        widths.update(map(len, islice(filter(None, reader), SAMPLE_ROWS)))
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    return (widths[width] if width > 1 else 0), width


class _RowReader:
    """Parses lines as CSV, but does not let a quote that opens no cell swallow the rows below it.

    Such a quote is a ditto mark or, between tabs, part of its cell: many programs write tabs without any quoting.
    """

    def __init__(self, lines: Iterator[str], path: Path, delimiter: str, width: int) -> None:
        self._lines, self._path, self._delimiter, self._width = lines, path, delimiter, width
        self._ahead = deque(islice(lines, _LINES_AHEAD))
        self._lone_quote = re.compile(f'(?<![^{re.escape(delimiter)}])"(?![^{re.escape(delimiter)}\n])')
        self._starts_row = True

    def rows(self) -> Iterator[NumberedRow]:
        """Yield the rows that are not blank, each with its line number."""
        above: list[str] = []
        has_warned = False
        for line, parsed in files.delimited_rows(self._mended_lines(), self._delimiter, self._path):
            self._starts_row, row = True, files.or_raise(parsed)
            if _DITTO in row:
                row = [above[at] if cell == _DITTO and at < len(above) else cell for at, cell in enumerate(row)]
                row = ['"' if cell == _DITTO else cell for cell in row]
                if not has_warned:
                    warn(
                        f"{self._path}, line {line}: here and below, a quotation mark alone is read as the cell above."
                    )
                has_warned = True
            if any(map(str.strip, row)):
                yield line, (above := row)

    def _mended_lines(self) -> Iterator[str]:
        while self._ahead:
            line = self._ahead.popleft()
            self._ahead.extend(islice(self._lines, 1))
            if self._starts_row and '"' in line and (self._delimiter == "\t" or self._lone_quote.search(line)):
                mended = self._whole_row(line)
                if mended not in ("", line) and self._whole_rows_follow():
                    line = mended
            self._starts_row = False
            yield line

    def _whole_row(self, line: str) -> str:
        """Return the line, mended if need be so that it is a row of the usual width by itself, or "" if it is none."""
        if self._delimiter == "\t":
            mended = "\t".join('"' + cell.replace('"', '""') + '"' for cell in line.rstrip("\n").split("\t"))
        else:
            mended = self._lone_quote.sub(_DITTO, line)
        for text in (line, mended):
            with suppress(csv.Error):
                row = next(csv.reader([text], delimiter=self._delimiter, skipinitialspace=True, strict=True))
                if len(row) == self._width and (self._delimiter == "\t" or text.count('"') % 2 == 0):
                    return text
        return ""

    def _whole_rows_follow(self) -> bool:
        """Return whether the lines up to the next quote are rows, and so not the rest of a quoted cell."""
        return all(map(self._whole_row, _up_to_a_quote(filter(str.strip, self._ahead))))


def _up_to_a_quote(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        yield line
        if '"' in line:
            return
