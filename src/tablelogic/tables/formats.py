"""A file's header and rows, in each format that tables come in."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from tablelogic.errors import InputError
from tablelogic.io import files
from tablelogic.tables.frames import arrow_grid
from tablelogic.tables.layout import SAMPLE_ROWS, Grid, find_grid
from tablelogic.tables.limits import MAX_CELLS, MAX_FILE_BYTES, MAX_ROWS, require_size

FILE_TYPES = {
    "csv": (".csv", ".tsv", ".tab", ".txt", ""),
    "xlsx": (".xlsx", ".xlsm"),
    "parquet": (".parquet", ".pq"),
    "json": (".json",),
    "jsonl": files.JSON_LINES_SUFFIXES,
}
_TYPE_OPTION = "--file-type (file_type= in Python)"
_JSON_START = re.compile(r'\s*(\[\s*[\[{]|\{\s*")')


def read_grid(
    path: Path,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    hidden: str | None = None,
    file_type: str | None = None,
) -> Grid:
    files.require_file(path, MAX_FILE_BYTES)
    suffix, kind = files.suffix_of(path), file_type_of(path, file_type)
    if kind == "xlsx":
        from tablelogic.tables.spreadsheets import read_sheet

        grid = find_grid(read_sheet(files.read_bytes(path, MAX_FILE_BYTES), path, sheet, hidden), path, header_row)
    elif kind == "parquet":
        grid = _read_parquet(files.read_bytes(path, MAX_FILE_BYTES), path)
    elif kind == "csv":
        try:
            text = files.read_text(path, encoding, MAX_FILE_BYTES)
        except InputError as error:
            raise InputError(f"{error} If it is not CSV, pass {_TYPE_OPTION}.") if not suffix else error from None
        if not suffix and not file_type and _JSON_START.match(text):
            raise InputError(f"{path} looks like JSON. Pass json, jsonl or csv as {_TYPE_OPTION}.")
        grid = _read_delimited(text, path, delimiter, header_row)
    elif kind == "json":
        grid = objects_grid(files.parse_json(files.read_text(path, encoding, MAX_FILE_BYTES), path), path)
    else:
        lines = _within_limits(files.json_lines(files.read_lines(path, encoding, MAX_FILE_BYTES), path), 1)
        grid = objects_grid([files.or_raise(value) for _, value in lines], path)
    return replace(grid, path=path)


def file_type_of(path: Path, stated: str | None) -> str:
    suffix = files.suffix_of(path)
    if kind := stated or next((kind for kind, suffixes in FILE_TYPES.items() if suffix in suffixes), None):
        return kind
    raise InputError(
        f"{path}: tables are read from .csv, .tsv, .xlsx, .parquet, .json and .jsonl files. Save it as one or, "
        f"if it is one, pass {_TYPE_OPTION}."
    )


def separator_named(text: str) -> str:
    """By a first line, as Excel has it."""
    return text[4] if text[:4].lower() == "sep=" and text[5:6] == "\n" else ""


def delimiter_of(text: str, delimiter: str | None) -> tuple[str, int]:
    """The stated one or the likeliest, and how many cells it cuts most rows into."""
    delimiter = {"\\t": "\t", "tab": "\t"}.get(delimiter or "", delimiter)
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise InputError(f"the delimiter must be one character, such as ';', or 'tab'; got {delimiter!r}")
    widths = {candidate: _usual_width(text, candidate) for candidate in delimiter or files.DELIMITERS}
    # On a tie the rarer character wins: commas also stand inside numbers and names.
    delimiter = max(reversed(widths), key=lambda candidate: widths[candidate][0])
    if not widths[delimiter][0]:
        delimiter = next(iter(widths))
    return delimiter, widths[delimiter][1]


def _read_delimited(text: str, path: Path, delimiter: str | None, header_row: int | None) -> Grid:
    if named := separator_named(text):
        delimiter, text = delimiter or named, text[5:]
    delimiter, width = delimiter_of(text, delimiter)
    rows = _within_limits(files.delimited_rows(io.StringIO(text), delimiter, path), width)
    if delimiter == "\t" and rows and isinstance(rows[-1][1], InputError):
        # Many programs write tabs without any quoting, so that a quote is part of its cell.
        lines = ((number, line.rstrip("\n")) for number, line in enumerate(io.StringIO(text), 1) if line.strip())
        rows = _within_limits(((number, line.split("\t")) for number, line in lines), width)
    if rows:
        files.or_raise(rows[-1][1])
    return find_grid(rows, path, header_row, delimiter)


def _within_limits(rows: Iterable[tuple[int, Any]], width: int) -> list[tuple[int, Any]]:
    """The rows up to the first that cannot be read."""
    kept = []
    for row in islice(rows, min(MAX_ROWS, MAX_CELLS // width) + 2):  # with the header, and one too many
        kept.append(row)
        if isinstance(row[1], InputError):
            break
    require_size(len(kept) - 1, width)
    return kept


def _usual_width(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows this delimiter cuts into the same number of cells, and that number."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(text[:1_000_000]), delimiter=delimiter, skipinitialspace=True)
        widths.update(map(len, islice(filter(None, reader), SAMPLE_ROWS)))
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    return (widths[width] if width > 1 else 0), width


def _read_parquet(content: bytes, path: Path) -> Grid:
    import pyarrow
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(content))
        require_size(file.metadata.num_rows, len(file.schema_arrow))
        return arrow_grid(file.read())
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a readable Parquet file: {error}") from None


def objects_grid(content: Any, path: Path | str) -> Grid:
    """From lists and dicts, in any of the layouts that JSON tables have."""
    match content:
        case [{"table_header": _, "table_cont": _} as record]:
            return objects_grid(record, path)
        case (
            {"table_header": list(header), "table_cont": list(rows)}
            | {"header": list(header), "rows": list(rows)}
            | {"columns": list(header), "data": list(rows)}
        ) if all(isinstance(row, list) for row in rows):
            return Grid(header, rows, str(content.get("topic") or content.get("caption") or ""))
        case []:
            raise InputError(f"{path} has no rows")
        case [list(header), *rows] if all(isinstance(row, list) for row in rows):
            return Grid(header, rows)
        case list(objects):
            if stray := next((number for number, row in enumerate(objects, 1) if not isinstance(row, dict)), None):
                raise InputError(f'{path}: row {stray} is not an object such as {{"name": "Ada", "score": 3}}')
            names = list(dict.fromkeys(name for row in objects for name in row))
            require_size(len(objects), len(names))
            return Grid(names, [[row.get(name) for name in names] for row in objects])
        case dict(members):
            tables = [
                value for value in members.values() if isinstance(value, list) and value and isinstance(value[0], dict)
            ]
            if len(tables) == 1:
                return objects_grid(tables[0], path)
            if members and all(isinstance(value, dict) for value in members.values()):  # pandas' default layout
                labels = list(dict.fromkeys(label for column in members.values() for label in column))
                if all(label.isdigit() for label in labels):
                    require_size(len(labels), len(members))
                    return Grid(list(members), [[column.get(label) for column in members.values()] for label in labels])
            if all(isinstance(value, list) for value in members.values()) and len(set(map(len, members.values()))) == 1:
                return Grid(list(members), list(zip(*members.values(), strict=True)))
    raise InputError(f"{path} must hold a list of objects, one for each row, or an object of equally long columns")
