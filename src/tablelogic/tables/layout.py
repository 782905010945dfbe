"""Finds the table among a sheet's or file's rows: below any title, above any footnote."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from tablelogic.errors import InputError, shorten, warn
from tablelogic.lexicon import CURRENCY_SIGNS
from tablelogic.tables.body import Body
from tablelogic.tables.cells import cell_text
from tablelogic.tables.conventions import filled_cells
from tablelogic.tables.dates import YEAR, read_date
from tablelogic.tables.numbers import read_number

NumberedRow = tuple[int, Sequence[Any]]

SAMPLE_ROWS = 100
_UNIT = re.compile(rf"[(\[][^\d()\[\]][^()\[\]]{{0,15}}[)\]]|[-%{CURRENCY_SIGNS}]")
_SURVEY_HEADS = frozenset({"Response", "Open-Ended Response"})  # under each question in SurveyMonkey's exports
_FOOTNOTE = re.compile(
    r"\*|```|# |(sources?|notes?|generated|exported|printed|last updated|end of)\b|\(?\d+ rows", re.I
)


@dataclass
class Grid:
    header: Sequence[Any]
    rows: Sequence[Iterable[Any]] | Body
    title: str = ""
    delimiter: str = ""
    path: Path | None = None
    name: str = ""
    """Of a database's table."""


def is_filled(cell: Any) -> bool:
    return cell is not None and (not isinstance(cell, str) or bool(cell.strip()))


def find_grid(rows: list[NumberedRow], path: Path, header_row: int | None, delimiter: str = "") -> Grid:
    """`rows` are the rows that are not blank, each with its line number."""
    header, title, body = find_header(rows, path, header_row)
    leave_out_footnotes(body, header, path)
    leave_out_units(body, path)
    _warn_of_second_table(body, path)
    if delimiter:
        require_even_rows(header, body, path, delimiter)

    width = max(len(header), max((len(row) for _, row in body), default=0))
    header = [*header, *[""] * (width - len(header))]
    used = [
        at
        for at in range(width)
        if is_filled(header[at]) or any(at < len(row) and is_filled(row[at]) for _, row in body)
    ]
    cells = [row if len(used) == width else [row[at] for at in used if at < len(row)] for _, row in body]
    return Grid([header[at] for at in used], cells, title, delimiter)


def find_header(
    rows: list[NumberedRow], path: Path, header_row: int | None
) -> tuple[Sequence[Any], str, list[NumberedRow]]:
    """The header, the title above it, and the rows below."""
    if not rows:
        raise InputError(f"{path} is empty: it has no header and no rows")
    start = _header_position(rows, path, header_row)
    header_line, header = rows[start]
    end = start + 1
    if header_row is None and (stacked := _stacked_header(rows, start)):
        start, end, header = stacked
        header_line = rows[start][0]
        warn(
            f"{path}: lines {header_line} to {rows[end - 1][0]} are read as one header, with names such as "
            f"{shorten(header[-1], 50)!r}. If they are not, pass --header-row."
        )
    above = [_as_text(row) for _, row in rows[:start]]
    if above and header_row is None:
        warn(
            f"{path}: line {header_line} is read as the header, below {shorten(above[0], 50)!r}. "
            "If it is not, pass --header-row."
        )
    return header, above[0].lstrip("# ") if above else "", rows[end:]


def leave_out_footnotes(body: list[NumberedRow], header: Sequence[Any], path: Path) -> None:
    while len(body) > 1 and is_footnote(body, len(_filled(header))):
        line, row = body.pop()
        warn(f"{path}, line {line}: left out as a footnote: {shorten(_as_text(row), 50)!r}")


def leave_out_units(body: list[NumberedRow], path: Path) -> None:
    if len(body) > 1 and all(_UNIT.fullmatch(str(body[0][1][at]).strip()) for at in _filled(body[0][1])):
        line, row = body.pop(0)
        warn(f"{path}, line {line}: left out as a row of units: {shorten(_as_text(row), 50)!r}")


def _filled(row: Sequence[Any]) -> list[int]:
    return [index for index, cell in enumerate(row) if is_filled(cell)]


def _as_text(row: Sequence[Any]) -> str:
    return ", ".join(str(row[index]).strip() for index in _filled(row))


def _header_position(rows: list[NumberedRow], path: Path, header_row: int | None) -> int:
    if header_row is not None:
        position = next((position for position, (line, _) in enumerate(rows) if line == header_row), None)
        if position is None:
            raise InputError(f"{path}: --header-row is {header_row}, but that line is empty or past the end")
        return position
    filled = [_filled(row) for _, row in rows[:SAMPLE_ROWS]]
    ends = Counter(columns[-1] for columns in filled)
    usual_end = max(ends, key=lambda end: (ends[end], end))
    # A title or a note stops short of the table's last column. A header may have gaps, but reaches it.
    candidates = (
        position
        for position, columns in enumerate(filled)
        if (columns[-1] >= usual_end or (len(columns) > 2 and 2 * len(columns) > usual_end + 1))
        and not (position + 1 < len(filled) and _is_caption_line(rows[position][1], columns))
    )
    position = next(candidates, 0)
    line, header = rows[position]
    if values := [cell for cell in header if _is_data(cell)]:
        words = [cell for cell in header if is_filled(cell) and not _is_data(cell)]
        below = [
            cell
            for _, row in rows[position + 1 : position + 2]
            for cell in row
            if is_filled(cell) and not _is_data(cell)
        ]
        # Headers such as 1, 2, 3 or a run of dates are labels of a series.
        if len(words) == len(below) and len(values) < 3 + 3 * any(not str(v).strip().isdigit() for v in values):
            warn(
                f"{path}, line {line} is read as the header, but {str(values[0])!r} looks like data. "
                "If it is, add a header."
            )
    return position


def _stacked_header(rows: list[NumberedRow], found: int) -> tuple[int, int, list[str]] | None:
    """Where a header of two rows starts and ends, and its names: "Sales" over 2023 and 2024 gives "Sales 2023"."""
    for start in range(max(found - 1, 0), min(found + 1, len(rows) - 2)):
        width = max(len(row) for _, row in rows[start : start + 3])
        upper, lower, below = (
            [cell_text(cell) for cell in row] + [""] * (width - len(row)) for _, row in rows[start : start + 3]
        )
        groups = upper[:1]
        for cell in upper[1:]:
            groups.append(cell or groups[-1])
        spanned = [at for at in range(1, width) if lower[at] and groups[at] and groups[at] == groups[at - 1]]
        is_survey = start == found and not {*lower} & {*below} & _SURVEY_HEADS
        if is_survey and sum(cell in _SURVEY_HEADS for cell in lower) > 1:
            lower = ["" if cell in _SURVEY_HEADS else cell for cell in lower]
            return start, start + 2, _joined(groups, upper, lower)
        if not spanned or any(map(_is_data, lower)) or not filled_cells(lower[at] for at in spanned):
            continue
        if start < found:  # a line above a header that is whole in itself is a title
            is_header = len(set(filter(None, lower))) < len(_filled(lower)) and len(set(filter(None, upper))) > 1
        else:
            is_header = lower[0] in ("", upper[0]) or not any(below[1:]) or any(_is_data(below[at]) for at in spanned)
        if is_header:
            names = _joined(groups, upper, lower)
            if start + 3 < len(rows) and below[0] and not any(below[1:]):  # pandas puts the index's name here
                return start, start + 3, [below[0], *names[1:]]
            return start, start + 2, names
    return None


def _joined(groups: list[str], upper: list[str], lower: list[str]) -> list[str]:
    return [
        f"{group} {cell}".strip() if cell and cell != top else top
        for group, top, cell in zip(groups, upper, lower, strict=True)
    ]


def _is_caption_line(row: Sequence[Any], columns: list[int]) -> bool:
    """Such as "Report:,Sales"."""
    return len(columns) == 2 and str(row[columns[0]]).endswith(":") and not str(row[columns[1]]).endswith(":")


def _warn_of_second_table(body: list[NumberedRow], path: Path) -> None:
    for (line_before, before), (line, row) in pairwise(body):
        if (
            line > line_before + 1
            and any(map(_is_data, before))
            and all(map(is_filled, row))
            and not any(map(_is_data, row))
        ):
            warn(f"{path}, line {line} looks like another table's header, but is read as a row. Split the file.")
            return


def _is_data(cell: Any) -> bool:
    text = str(cell).strip()
    if YEAR.fullmatch(text):
        return False
    return bool(read_date(text, "dmy") or read_date(text, "mdy") or (read_number(text) and text[-1].isdigit()))


def is_footnote(body: list[NumberedRow], columns: int) -> bool:
    (line_before, _), (line, row) = body[-2:]
    if columns < 2 or not is_filled(row[0]):
        return False
    alone = len(_filled(row)) == 1
    if _FOOTNOTE.match(str(row[0]).strip()):
        return alone or len(row) < columns
    set_apart = line > line_before + 1 and len(body) > 2 and body[-3][0] == line_before - 1
    return alone and set_apart and len(str(row[0]).split()) > 3


def require_even_rows(header: Sequence[Any], body: list[NumberedRow], path: Path, delimiter: str) -> None:
    uneven = [(line, row) for line, row in body if len(row) != len(header)]
    for line, row in uneven:
        if any(map(is_filled, row[len(header) :])):
            raise InputError(
                f"{path}, line {line} has {len(row)} cells, and the header has {len(header)}. Put a cell that "
                f"contains {delimiter!r} in double quotes, or pass --delimiter or --header-row."
            )
    named = _filled(header)[-1] + 1
    if short := [line for line, row in uneven if len(row) < named]:
        warn(
            f"{path}, line {short[0]} ({len(short)} in all) has fewer cells than the header. "
            "Its last ones are read as empty."
        )
