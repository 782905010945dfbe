"""A file's header and rows, in each format that tables come in."""

import csv
import io
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from tablelogic.errors import InputError
from tablelogic.io import files
from tablelogic.tables.layout import SAMPLE_ROWS, Grid, find_grid
from tablelogic.tables.limits import MAX_FILE_BYTES, require_size

_DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", "")


def read_grid(
    path: Path, encoding: str | None, delimiter: str | None, sheet: str | None, header_row: int | None
) -> Grid:
    files.require_file(path, MAX_FILE_BYTES)
    suffix = path.suffix.lower()
    if suffix in _DELIMITED_SUFFIXES:
        return _read_delimited(files.read_text(path, encoding), path, delimiter, header_row)
    if suffix in (".xlsx", ".xlsm"):
        from tablelogic.tables.spreadsheets import read_sheet

        return find_grid(read_sheet(path, sheet), path, header_row)
    if suffix in (".parquet", ".pq"):
        return _read_parquet(path)
    if suffix == ".json":
        return _from_json(files.parse_json(files.read_text(path, encoding), path), path)
    if suffix in files.JSON_LINES_SUFFIXES:
        text = files.read_text(path, encoding)
        require_size(text.count("\n"), 1)
        return _from_json([files.or_raise(value) for _, value in files.json_lines(io.StringIO(text), path)], path)
    raise InputError(
        f"{path}: tables are read from .csv, .tsv, .xlsx, .parquet, .json and .jsonl files. Save it as one."
    )


def _read_delimited(text: str, path: Path, delimiter: str | None, header_row: int | None) -> Grid:
    if text[:4].lower() == "sep=" and text[5:6] == "\n":  # Excel's way to name the separator
        delimiter, text = delimiter or text[4], text[5:]
    delimiter = {"\\t": "\t", "tab": "\t"}.get(delimiter or "", delimiter)
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise InputError(f"the delimiter must be one character, such as ';', or 'tab'; got {delimiter!r}")
    widths = {candidate: _usual_width(text, candidate) for candidate in delimiter or files.DELIMITERS}
    # On a tie the rarer character wins: commas also stand inside numbers and names.
    delimiter = max(reversed(widths), key=lambda candidate: widths[candidate][0])
    if not widths[delimiter][0]:
        delimiter = next(iter(widths))
    require_size(text.count("\n"), widths[delimiter][1])
    rows = [(line, files.or_raise(row)) for line, row in files.delimited_rows(io.StringIO(text), delimiter, path)]
    return find_grid([*rows], path, header_row, delimiter)


def _usual_width(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows this delimiter cuts into the same number of cells, and that number."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(text[:1_000_000]), delimiter=delimiter, skipinitialspace=True)
        widths.update(map(len, islice(filter(None, reader), SAMPLE_ROWS)))
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    return (widths[width] if width > 1 else 0), width


def _read_parquet(path: Path) -> Grid:
    import pyarrow
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(path)
        require_size(file.metadata.num_rows, len(file.schema_arrow))
        content = file.read()
    except pyarrow.ArrowException as error:
        raise InputError(f"{path} is not a readable Parquet file: {error}") from None
    names, columns = [], []
    for name, column in zip(content.column_names, content.columns, strict=True):
        if pyarrow.types.is_float32(column.type):  # widened directly, 0.1 would become 0.100000001490116
            column = column.cast(pyarrow.string()).cast(pyarrow.float64())
        if not (name.startswith("__index_level_") and pyarrow.types.is_integer(column.type)):  # pandas' row numbers
            names.append(name)
            columns.append(column.to_pylist())
    return Grid(names, list(zip(*columns, strict=True)))


def _from_json(content: Any, path: Path) -> Grid:
    match content:
        case [{"table_header": _, "table_cont": _} as record]:
            return _from_json(record, path)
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
                return _from_json(tables[0], path)
            if members and all(isinstance(value, dict) for value in members.values()):  # pandas' default layout
                labels = list(dict.fromkeys(label for column in members.values() for label in column))
                if all(label.isdigit() for label in labels):
                    require_size(len(labels), len(members))
                    return Grid(list(members), [[column.get(label) for column in members.values()] for label in labels])
            if all(isinstance(value, list) for value in members.values()) and len(set(map(len, members.values()))) == 1:
                return Grid(list(members), list(zip(*members.values(), strict=True)))
    raise InputError(f"{path} must hold a list of objects, one for each row, or an object of equally long columns")
