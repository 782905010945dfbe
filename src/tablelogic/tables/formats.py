"""A file's header and rows, in each format that tables come in."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tablelogic.errors import InputError
from tablelogic.io import files
from tablelogic.tables.delimited import read_delimited
from tablelogic.tables.frames import arrow_grid
from tablelogic.tables.layout import SAMPLE_ROWS, Grid, Layout, find_layout
from tablelogic.tables.limits import MAX_FILE_BYTES, MAX_ROWS, require_size
from tablelogic.tables.options import FILE_TYPES, ReadOptions

_TYPE_OPTION = "--file-type (file_type= in Python)"
_JSON_START = re.compile(r'\s*(\[\s*[\[{]|\{\s*")')


def read_grid(path: Path, options: ReadOptions) -> Grid:
    """Load a file into memory."""
    files.require_file(path, MAX_FILE_BYTES)
    kind = file_type_of(path, options.file_type)
    with closing(files.read_lines(path, options.encoding, MAX_FILE_BYTES)) as lines:
        if kind == "xlsx":
            grid = sheet_layout(path, options).load()
        elif kind == "parquet":
            grid = _read_parquet(files.read_bytes(path, MAX_FILE_BYTES), path)
        elif kind == "csv":
            is_named = options.file_type or files.suffix_of(path)
            grid = read_delimited(lines if is_named else _unless_another_type(lines, path), path, options).load()
        elif kind == "json":
            grid = objects_grid(files.parse_json("".join(lines), path), path)
        else:
            values = islice(files.json_lines(lines, path), MAX_ROWS + 2)
            grid = objects_grid([files.or_raise(value) for _, value in values], path)
    return replace(grid, path=path)


def sheet_layout(path: Path, options: ReadOptions) -> Layout:
    from tablelogic.tables.spreadsheets import read_sheet

    rows = read_sheet(files.read_bytes(path, MAX_FILE_BYTES), path, options.sheet, options.hidden)
    return find_layout(iter(rows), path, options.header_row)


def file_type_of(path: Path, stated: str | None) -> str:
    suffix = files.suffix_of(path)
    if kind := stated or next((kind for kind, suffixes in FILE_TYPES.items() if suffix in suffixes), None):
        return kind
    raise InputError(
        f"{path}: tables are read from .csv, .tsv, .xlsx, .parquet, .json and .jsonl files. Save it as one or, "
        f"if it is one, pass {_TYPE_OPTION}."
    )


def _unless_another_type(lines: Iterator[str], path: Path) -> Iterator[str]:
    """Return the lines of a file without a suffix, unless its first ones show that it is not CSV."""
    try:
        first = list(islice(lines, SAMPLE_ROWS))
    except InputError as error:
        raise InputError(f"{error} If it is not CSV, pass {_TYPE_OPTION}.") from None
    if _JSON_START.match("".join(first)):
        raise InputError(f"{path} looks like JSON. Pass json, jsonl or csv as {_TYPE_OPTION}.")
    return chain(first, lines)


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
    """Make a grid from lists and dicts, in any of the layouts that JSON tables have."""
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
