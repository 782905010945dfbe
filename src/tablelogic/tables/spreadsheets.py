"""The rows of an xlsx sheet, as its user sees them."""

import datetime
import io
import re
import zipfile
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from numbers import Number
from pathlib import Path
from typing import Any
from xml.parsers import expat

import openpyxl
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.utils.escape import unescape

from tablelogic.errors import InputError, warn
from tablelogic.tables.cells import cell_text
from tablelogic.tables.header_rows import NumberedRow, is_filled
from tablelogic.tables.limits import MAX_COLUMNS, MAX_FILE_BYTES, require_size
from tablelogic.tables.numbers import read_number
from tablelogic.tables.periods import write_date
from tablelogic.tables.time_values import Date, Grain

_MAX_UNPACKED_BYTES = 5 * MAX_FILE_BYTES
# A number format's parts: quoted or escaped text, a currency, other brackets, padding (_x and *x), or one character.
_FORMAT_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^-\]]*)[^\]]*\]|\[[^\]]*\]|'
    r"[_*].|(?P<code>General|.)"
)
_STRICT = b"purl.oclc.org/ooxml"
_RECALCULATES = re.compile(rb'fullCalcOnLoad="(1|true)"')


@dataclass(frozen=True)
class _FormattedNumber(Number):
    """A number with the unit that its format shows. Unlike a text's, its decimal mark is known."""

    text: str

    def __str__(self) -> str:
        return self.text

    def __hash__(self) -> int:
        return hash(self.text)


def read_sheet(content: bytes, path: Path, sheet: str | None, hidden: str | None) -> list[NumberedRow]:
    """Return the rows of a workbook's sheet that are not blank."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise InputError(f"{path} unpacks to more than the limit of {_MAX_UNPACKED_BYTES / 1e6:,.0f} MB")
            settings = b"".join(archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
        if _STRICT in settings:
            raise InputError(f"{path} is saved as Strict Open XML. Save it again as an Excel Workbook (.xlsx) or .csv.")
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
    if _RECALCULATES.search(settings):
        _empty_placeholders(rows, markup, path)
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
    formulas: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    """The lines that have a formula, by the position of its column."""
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
            if "r" in self._cell:
                self.formulas[range_boundaries(self._cell["r"])[0] - 1].append(self._line)
        elif tag == "row":
            self._line = int(attributes.get("r", self._line + 1))
            if is_hidden:
                self.hidden_lines.add(self._line)
        elif tag == "col" and is_hidden:
            self.hidden_columns.update(range(int(attributes["min"]) - 1, min(int(attributes["max"]), MAX_COLUMNS)))
        elif tag == "mergeCell":
            self.merged.append(range_boundaries(attributes["ref"]))

    def _text(self, text: str) -> None:
        if self._tag == "v" and text.strip():
            self._awaits_value = False


def _choose_sheet(workbook: Any, path: Path, name: str | None) -> Any:
    for worksheet in workbook.worksheets:
        worksheet.reset_dimensions()  # some programs write a size that is far too large, or too small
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
    """Return a cell's value with what its format adds to its meaning: a unit, a month, a clock or leading zeros."""
    value = cell.value
    if isinstance(value, str):
        return unescape(value).replace("\r\n", "\n") if "_x" in value else value
    if isinstance(value, datetime.time):  # only its format tells a time of day from a lap's time
        return f"{value:%I:%M:%S %p}" if "AM/PM" in cell.number_format.upper() else str(value)
    if isinstance(value, datetime.datetime) and {*_format_parts(cell.number_format)[1].lower()} & {*"dhmsy"} == {*"my"}:
        return write_date(Date(value, Grain.MONTH))
    if type(value) not in (int, float):
        return value
    prefix, codes, suffix = _format_parts(cell.number_format)
    if "%" in codes:
        return _FormattedNumber(f"{Decimal(cell_text(value)).scaleb(2):f}%")
    if codes.endswith(","):  # the format divides by thousands, which its suffix names, but the value is whole
        suffix = ""
    if prefix or suffix:
        return _FormattedNumber(f"{'-' if value < 0 else ''}{prefix}{cell_text(abs(value))}{suffix}")
    if re.fullmatch("0{3,}", codes) and type(value) is int:  # a postcode, or another code of fixed length
        return f"{value:0{len(codes)}}"
    return value


@lru_cache
def _format_parts(number_format: str) -> tuple[str, str, str]:
    """Split a format for positive values into the text before the digits, its codes, and the text after them."""
    prefix = codes = suffix = ""
    for part in _FORMAT_PART.finditer(number_format):
        if (code := part["code"] or "") == ";":
            break
        text = part[part.lastgroup] if part.lastgroup else ""
        if code.isascii() and code.strip(" $()"):
            codes, suffix = codes + code, ""
        elif codes:
            suffix += text
        else:
            prefix += text
    prefix, suffix = prefix.lstrip(" (+"), suffix.rstrip(" )")
    # Text that a number cannot carry, such as "Week " or "approx.", is only decoration.
    is_unit = read_number(f"{prefix}1{suffix}") or re.fullmatch(r"[A-Z]{3} ?|[^\W\d]{1,3}\.? ?", prefix)
    return (prefix, codes, suffix) if is_unit else ("", codes, "")


def _empty_placeholders(rows: dict[int, Any], markup: _Markup, path: Path) -> None:
    """Empty the columns whose formulas all hold 0, which some libraries write for a spreadsheet program to replace."""
    for column, lines in markup.formulas.items():
        filled = [rows[line] for line in lines if any(map(is_filled, rows.get(line, [])[column : column + 1]))]
        if filled and all((number := read_number(cell_text(row[column]))) and not number.amount for row in filled):
            for row in filled:
                row[column] = None
            warn(
                f"{path}, column {get_column_letter(column + 1)}: its formulas were never computed and hold 0, so "
                "they are read as empty. Open and save the workbook in a spreadsheet program to compute them."
            )
    for line in [line for line, row in rows.items() if not any(map(is_filled, row))]:
        del rows[line]


def _fill_merged_cells(rows: dict[int, Any], merged: list[Any]) -> None:
    """Copy a label that is merged down several rows into each. A number is not copied, or it would count twice."""
    last_line = max(rows, default=0)
    for column, top, _, bottom in merged:
        label = rows.get(top, [])[column - 1 : column]
        if label and not isinstance(label[0], Number):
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
