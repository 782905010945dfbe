"""Finds the header among a sheet's or file's first rows. It may lie below a title, and take several rows."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tablelogic.errors import InputError, shorten, warn
from tablelogic.lexicon import CURRENCY_SIGNS
from tablelogic.tables.cells import cell_text
from tablelogic.tables.conventions import filled_cells
from tablelogic.tables.dates import YEAR, read_any_date
from tablelogic.tables.numbers import read_any_number, read_number

NumberedRow = tuple[int, Sequence[Any]]
"""A row that is not blank, with the number of the line on which it starts."""
Texts = Sequence[Sequence[str]]

_MOST_EXTRA_ROWS = 3
_UNIT = re.compile(rf"[(\[][^\d()\[\]][^()\[\]]{{0,15}}[)\]]|[-%{CURRENCY_SIGNS}]")
_SURVEY_HEADS = frozenset({"Response", "Open-Ended Response"})  # under each question in SurveyMonkey's exports


def find_header(
    rows: list[NumberedRow], path: Path, header_row: int | None
) -> tuple[Sequence[Any], str, list[NumberedRow]]:
    """Return the header, the title above it, and the rows below. With `header_row`, the header is that line alone."""
    if not rows:
        raise InputError(f"{path} is empty: it has no header and no rows")
    width = max(len(row) for _, row in rows)
    texts = [[cell_text(cell) for cell in row] + [""] * (width - len(row)) for _, row in rows]
    if header_row is None:
        start, end, header = _guess_header(rows, texts, path)
    elif header_row in (lines := [line for line, _ in rows]):
        start = lines.index(header_row)
        end, header = start + 1, rows[start][1]
    else:
        raise InputError(f"{path}: --header-row is {header_row}, but that line is empty or past the end")
    if end + 1 < len(rows) and _is_units(texts[end]):
        warn(f"{path}, line {rows[end][0]}: left out as a row of units: {shorten(row_text(texts[end]), 50)!r}")
        end += 1
    for line, row in rows[end : end + _count_descriptions(texts[end:])] if header_row is None else ():
        warn(
            f"{path}, line {line}: left out as a further header row: {shorten(row_text(row), 50)!r}. "
            f"If it is data, pass --header-row {rows[start][0]}."
        )
        end += 1
    return header, row_text(rows[0][1]).lstrip("# ") if start else "", rows[end:]


def is_filled(cell: Any) -> bool:
    return cell is not None and (not isinstance(cell, str) or bool(cell.strip()))


def filled_positions(row: Sequence[Any]) -> list[int]:
    return [index for index, cell in enumerate(row) if is_filled(cell)]


def row_text(row: Sequence[Any]) -> str:
    return ", ".join(str(cell).strip() for cell in row if is_filled(cell))


def is_data(cell: Any) -> bool:
    """Return whether a cell is a date or a number. A year may as well be a column's name."""
    text = str(cell).strip()
    if YEAR.fullmatch(text):
        return False
    return bool(read_any_date(text) or (read_any_number(text) and not text[-1].isalpha()))


def _guess_header(rows: list[NumberedRow], texts: Texts, path: Path) -> tuple[int, int, Sequence[Any]]:
    """Return the position of the header's first row, that of the row after its last, and its names."""
    found = _first_full_row(texts)
    start, end = _two_rows(texts, found) or (found, found + 1)
    while start and end - start > 1 and texts[start - 1][0] == texts[start][0] != "":  # a name that is merged down
        start -= 1
    while end - start <= _MOST_EXTRA_ROWS and _continues_header(texts, start, end):
        end += 1
    line, header = rows[start]
    if end - start > 1:
        header = _joined(texts[start:end])
        if end + 1 < len(texts) and filled_positions(texts[end]) == [0] and not header[0]:  # pandas' index's name
            header, end = [texts[end][0], *header[1:]], end + 1
        header = header[: max(len(row) for _, row in rows[start:end])]
        warn(
            f"{path}: lines {line} to {rows[end - 1][0]} are read as one header, with names such as "
            f"{shorten(header[-1], 50)!r}. If they are not, pass --header-row."
        )
    elif value := _stray_value(texts[start], texts[end] if end < len(texts) else ()):
        warn(f"{path}, line {line} is read as the header, but {value!r} looks like data. If it is, add a header.")
    if start:
        title = shorten(row_text(rows[0][1]), 50)
        warn(f"{path}: line {line} is read as the header, below {title!r}. If it is not, pass --header-row.")
    return start, end, header


def _first_full_row(texts: Texts) -> int:
    """Return the position of the first row that reaches the table's last column, which titles and notes do not."""
    filled = [filled_positions(row) or [0] for row in texts]
    ends = Counter(columns[-1] for columns in filled)
    usual_end = max(ends, key=lambda end: (ends[end], end))
    for position, columns in enumerate(filled):
        is_full = columns[-1] >= usual_end or (len(columns) > 2 and 2 * len(columns) > usual_end + 1)
        is_detail = [texts[position][at].endswith(":") for at in columns] == [True, False]  # such as "Report:,Sales"
        if is_full and not (is_detail and position + 1 < len(texts)):
            return position
    return 0


def _stray_value(header: Sequence[str], below: Sequence[str]) -> str:
    """Return a cell that suggests that the header is a row. Names such as 1, 2, 3 or a run of dates are a series."""
    values = list(filter(is_data, header))
    words, words_below = (sum(bool(cell) and not is_data(cell) for cell in row) for row in (header, below))
    is_series = len(values) >= (3 if all(map(str.isdigit, values)) else 6)
    return values[0] if values and words == words_below and not is_series else ""


def _two_rows(texts: Texts, found: int) -> tuple[int, int] | None:
    """Return where a header of two rows starts and ends, such as "Sales" over 2023 and 2024."""
    for start in range(max(found - 1, 0), min(found + 1, len(texts) - 2)):
        upper, lower, below = texts[start : start + 3]
        is_survey = start == found and not {*lower} & {*below} & _SURVEY_HEADS
        if is_survey and sum(cell in _SURVEY_HEADS for cell in lower) > 1:
            return start, start + 2
        groups = _spread(upper)
        spanned = [at for at in range(1, len(upper)) if lower[at] and groups[at] and groups[at] == groups[at - 1]]
        if not spanned or any(map(is_data, lower)) or not filled_cells(lower[at] for at in spanned):
            continue
        if start < found:  # a line above a header that is whole in itself is a title
            has_repeats = len(set(filter(None, lower))) < len(filled_positions(lower))
            is_header = has_repeats and len(set(filter(None, upper))) > 1
        else:
            is_header = lower[0] in ("", upper[0]) or not any(below[1:]) or any(is_data(below[at]) for at in spanned)
        if is_header:
            return start, start + 2
    return None


def _continues_header(texts: Texts, start: int, end: int) -> bool:
    """Return whether the row at `end` has no label of its own, and otherwise only words above numbers."""
    if end + 1 >= len(texts) or (row := texts[end]) == texts[start] or _is_units(row):
        return False
    words = [at for at in filled_positions(row) if at]
    has_no_label = row[0] in ("", texts[start][0])
    return has_no_label and bool(words) and all(_heads_data(row[at], at, texts[end + 1 :]) for at in words)


def _count_descriptions(texts: Texts) -> int:
    """Count the first rows that have different words above every column of numbers or dates, as surveys export."""
    below = texts[_MOST_EXTRA_ROWS:]
    if len(below) < 3 or any(map(is_data, texts[0])):
        return 0
    typed = [at for at in range(len(texts[0])) if _holds_data(at, below)]
    count = 0
    for row in texts[:_MOST_EXTRA_ROWS]:
        if len({row[at] for at in typed}) < 2 or not all(_heads_data(row[at], at, below) for at in typed):
            break
        count += 1
    return count


def _holds_data(column: int, rows: Texts) -> bool:
    cells = filled_cells(row[column] for row in rows)
    return bool(cells) and 2 * sum(map(is_data, cells)) > len(cells)


def _heads_data(cell: str, column: int, below: Texts) -> bool:
    is_word = bool(filled_cells([cell])) and not is_data(cell) and not read_number(cell)
    return is_word and _holds_data(column, below) and all(row[column] != cell for row in below)


def _is_units(row: Sequence[str]) -> bool:
    return any(row) and all(map(_UNIT.fullmatch, filter(None, row)))


def _spread(row: Sequence[str]) -> list[str]:
    """Repeat each cell over the empty ones to its right."""
    last = ""
    return [last := cell or last for cell in row]


def _joined(levels: Texts) -> list[str]:
    """Join the rows of a header from top to bottom, as in "Sales 2023". A label reaches over the labels below it."""
    groups, names = [_spread(levels[0]), *([row[0], *_spread(row[1:])] for row in levels[1:])], []
    for at, cells in enumerate(zip(*levels, strict=True)):
        depth = max((level for level, cell in enumerate(cells) if cell), default=0)
        parts = [groups[level][at] for level in range(depth)] + list(cells[depth:])
        if len(levels) > 2 and depth and not cells[-1] and depth == len(levels) - 2:  # as does a unit below them
            parts[-1] = groups[-1][at]
        if cells[-1] in _SURVEY_HEADS:
            parts = [cells[0]]
        names.append(" ".join(dict.fromkeys(filter(None, parts))))
    return names
