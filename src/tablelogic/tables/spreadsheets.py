"""The rows of an xlsx sheet, as its user sees them."""

import re
import zipfile
from contextlib import closing
from pathlib import Path
from typing import Any

import openpyxl

from tablelogic.errors import InputError, tell
from tablelogic.tables.cells import cell_text
from tablelogic.tables.layout import NumberedRow, is_filled
from tablelogic.tables.limits import MAX_FILE_BYTES, require_size

_MAX_BYTES_WITH_MERGES = 5_000_000  # openpyxl shows merged cells only of a workbook that it holds whole
_MAX_UNPACKED_BYTES = 5 * MAX_FILE_BYTES


def read_sheet(path: Path, sheet: str | None) -> list[NumberedRow]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise InputError(f"{path} unpacks to more than the limit of {_MAX_UNPACKED_BYTES / 1e6:,.0f} MB")
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as workbook:
            worksheet = _choose_sheet(workbook, path, sheet)
            rows = _rows(worksheet)
        if not rows or any(None in row or len(row) < len(rows[0][1]) for _, row in rows) or rows[-1][0] > len(rows):
            _tell_of_uncomputed_formulas(path, worksheet.title, dict(rows))
            if path.stat().st_size <= _MAX_BYTES_WITH_MERGES:
                _fill_merged_cells(path, worksheet.title, dict(rows))
    except InputError:
        raise
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"{path} is not a readable xlsx workbook ({error}). Save it again as .xlsx or .csv.") from None
    return rows


def _choose_sheet(workbook: Any, path: Path, name: str | None) -> Any:
    titles = ", ".join(repr(worksheet.title) for worksheet in workbook.worksheets)
    if name is not None:
        for worksheet in workbook.worksheets:
            if worksheet.title.casefold() == name.casefold():
                return worksheet
        raise InputError(f"{path} has no sheet {name!r}; it has {titles}")
    used = [
        worksheet
        for worksheet in workbook.worksheets
        if worksheet.sheet_state == "visible" and any(any(map(is_filled, row)) for row in worksheet.values)
    ]
    if len(used) > 1:
        raise InputError(f"{path} has several sheets ({titles}). Name one with --sheet (sheet= in Python).")
    return (used or workbook.worksheets)[0]


def _rows(worksheet: Any) -> list[NumberedRow]:
    worksheet.reset_dimensions()  # some programs write a size that is far too large, or too small
    rows: list[NumberedRow] = []
    for line, cells in enumerate(worksheet.iter_rows(), start=1):
        row = [_shown(cell) for cell in cells]
        while row and not is_filled(row[-1]):
            row.pop()
        if row:
            rows.append((line, row))
            require_size(len(rows), len(row))
    return rows


def _shown(cell: Any) -> Any:
    """A number keeps the percent or currency sign that its format shows."""
    if type(cell.value) not in (int, float):
        return cell.value
    style = cell.number_format
    if "%" in re.sub(r'"[^"]*"|\\.', "", style):
        return f"{cell_text(cell.value * 100.0)}%"
    if currency := re.search(r"[€£¥₹]|(?<!\[)\$", style):
        return f"{'-' if cell.value < 0 else ''}{currency[0]}{cell_text(abs(cell.value))}"
    return cell.value


def _fill_merged_cells(path: Path, title: str, rows: dict[int, Any]) -> None:
    """A label that is merged down several rows belongs to each. A number would be counted several times."""
    for merged in openpyxl.load_workbook(path)[title].merged_cells.ranges:
        column = merged.min_col - 1
        label = rows.get(merged.min_row, [])[column : column + 1]
        if label and not isinstance(label[0], int | float):
            for row in filter(None, map(rows.get, range(merged.min_row + 1, merged.max_row + 1))):
                row.extend([None] * (column + 1 - len(row)))
                row[column] = label[0]


def _tell_of_uncomputed_formulas(path: Path, title: str, rows: dict[int, Any]) -> None:
    """A formula that no spreadsheet program has computed reads as an empty cell."""
    with closing(openpyxl.load_workbook(path, read_only=True)) as workbook:
        for cells in workbook[title].iter_rows():
            for cell in cells:
                if cell.data_type == "f" and not any(
                    map(is_filled, rows.get(cell.row, [])[cell.column - 1 : cell.column])
                ):
                    tell(
                        f"{path}, cell {cell.coordinate}: its formula has no stored value, so it is read as empty. "
                        "Open and save the workbook in a spreadsheet program to compute it."
                    )
                    return
