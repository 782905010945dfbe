"""The rows of an xlsx sheet, as its user sees them."""

import datetime
import io
import re
import zipfile
from contextlib import closing
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any
from xml.parsers import expat

import openpyxl
from openpyxl.utils import get_column_letter, range_boundaries

from tablelogic.errors import InputError, warn
from tablelogic.lexicon import CURRENCY_SIGNS
from tablelogic.tables.cells import cell_text
from tablelogic.tables.layout import NumberedRow, is_filled
from tablelogic.tables.limits import MAX_COLUMNS, MAX_FILE_BYTES, require_size

_MAX_UNPACKED_BYTES = 5 * MAX_FILE_BYTES
_PADDING = re.compile(r'("[^"]*"|\\.)|[_*].')  # _x leaves room for an x, and *x fills the cell with them
_LITERAL = re.compile(r'"[^"]*"|\\.')


def read_sheet(content: bytes, path: Path, sheet: str | None, hidden: str | None) -> list[NumberedRow]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise InputError(f"{path} unpacks to more than the limit of {_MAX_UNPACKED_BYTES / 1e6:,.0f} MB")
        with closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as workbook:
            worksheet = _choose_sheet(workbook, path, sheet)
            rows, markup = dict(_rows(worksheet)), _Markup.of(worksheet)
    except InputError:
        raise
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, expat.ExpatError) as error:
        raise InputError(f"{path} is not a readable xlsx workbook ({error}). Save it again as .xlsx or .csv.") from None
    if markup.uncomputed:
        warn(
            f"{path}, cell {markup.uncomputed}: its formula has no stored value, so it is read as empty. "
            "Open and save the workbook in a spreadsheet program to compute it."
        )
    _fill_merged_cells(rows, markup.merged)
    if hidden is None:
        _warn_of_hidden_cells(rows, markup, path)
    return _visible(rows, markup) if hidden == "drop" else list(rows.items())


@dataclass
class _Markup:
    """What openpyxl shows only of a workbook that it holds whole."""

    hidden_lines: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[Any] = field(default_factory=list)
    uncomputed: str = ""
    """The first cell with a formula but no value."""
    _line: int = 0
    _cell: dict[str, str] = field(default_factory=dict)
    _tag: str = ""
    _awaits_value: bool = False

    @classmethod
    def of(cls, worksheet: Any) -> "_Markup":
        markup, parser = cls(), expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = markup._start, markup._text
        with worksheet._get_source() as source:
            parser.ParseFile(source)
        markup._start("c", {})
        return markup

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._tag = tag = tag.rpartition(":")[2]
        is_hidden = attributes.get("hidden") in ("1", "true")
        if tag == "c":
            if self._awaits_value and not self.uncomputed:
                self.uncomputed = self._cell.get("r", "?")
            self._cell, self._awaits_value = attributes, False
        elif tag == "f":
            self._awaits_value = self._cell.get("t") != "str"  # a formula may give an empty text
        elif tag == "row":
            self._line = int(attributes.get("r", self._line + 1))
            self.hidden_lines.update([self._line] * is_hidden)
        elif tag == "col" and is_hidden:
            self.hidden_columns.update(range(int(attributes["min"]) - 1, min(int(attributes["max"]), MAX_COLUMNS)))
        elif tag == "mergeCell":
            self.merged.append(range_boundaries(attributes["ref"]))

    def _text(self, text: str) -> None:
        if self._tag == "v" and text.strip():
            self._awaits_value = False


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
    if isinstance(cell.value, datetime.time):  # only its format tells a time of day from a lap's time
        return f"{cell.value:%I:%M:%S %p}" if "AM/PM" in cell.number_format.upper() else str(cell.value)
    if type(cell.value) not in (int, float):
        return cell.value
    style = _PADDING.sub(r"\1", cell.number_format)
    if "%" in _LITERAL.sub("", style):
        return f"{Decimal(cell_text(cell.value)).scaleb(2):f}%"
    if currency := re.search(rf"(?!(?<=\[)\$)[{CURRENCY_SIGNS}]", style):
        return f"{'-' if cell.value < 0 else ''}{currency[0]}{cell_text(abs(cell.value))}"
    if re.fullmatch("0{3,}", style) and type(cell.value) is int:  # a postcode, or another code of fixed length
        return f"{cell.value:0{len(style)}}"
    return cell.value


def _fill_merged_cells(rows: dict[int, Any], merged: list[Any]) -> None:
    """A label that is merged down several rows belongs to each. A number would be counted several times."""
    last_line = max(rows, default=0)
    for column, top, _, bottom in merged:
        label = rows.get(top, [])[column - 1 : column]
        if label and not isinstance(label[0], int | float):
            for row in filter(None, map(rows.get, range(top + 1, min(bottom, last_line) + 1))):
                row.extend([None] * (column - len(row)))
                row[column - 1] = label[0]


def _warn_of_hidden_cells(rows: dict[int, Any], markup: _Markup, path: Path) -> None:
    width = max(map(len, rows.values()), default=0)
    places = [f"row {line}" for line in sorted(markup.hidden_lines & rows.keys())]
    places += [f"column {get_column_letter(at + 1)}" for at in sorted(markup.hidden_columns) if at < width]
    if places:
        more = f" (as are {len(places) - 1:,} more rows or columns)" if len(places) > 1 else ""
        warn(
            f"{path}: {places[0]} is hidden{more}, but is read. Pass --hidden drop to leave out what is hidden, or "
            "--hidden keep (hidden= in Python)."
        )


def _visible(rows: dict[int, Any], markup: _Markup) -> list[NumberedRow]:
    shown = (
        (line, [cell for at, cell in enumerate(row) if at not in markup.hidden_columns])
        for line, row in rows.items()
        if line not in markup.hidden_lines
    )
    return [(line, row) for line, row in shown if any(map(is_filled, row))]
