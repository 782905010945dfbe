"""Joins one or more files into one source. Each is Parquet already, or is copied as such."""

import json
import re
from collections.abc import Sequence
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import pyarrow

from tablelogic.engines.body import EngineBody
from tablelogic.engines.delimited import copy_as_parquet
from tablelogic.engines.engine import literal
from tablelogic.engines.scanner import Scanner, parquet_rows, path_literal
from tablelogic.engines.source import Source
from tablelogic.errors import InputError, shorten
from tablelogic.io import files
from tablelogic.tables.body import MemoryBody
from tablelogic.tables.cells import cell_text
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.conventions import Conventions
from tablelogic.tables.delimited import read_delimited
from tablelogic.tables.formats import file_type_of, sheet_layout
from tablelogic.tables.frames import ROW_NUMBERS, column_needing_pandas, parquet_metadata
from tablelogic.tables.hints import TableHints
from tablelogic.tables.layout import Grid
from tablelogic.tables.limits import require_size
from tablelogic.tables.options import ReadOptions

_DUCKDB_COLUMNS = ("file_row_number", "file_index")
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


class _StoredColumn(NamedTuple):
    name: str
    stored_name: str
    type: Any = pyarrow.string()


class _Part(NamedTuple):
    path: Path
    parquet: Path
    fields: Sequence[_StoredColumn]
    title: str = ""
    delimiter: str = ""
    first_rows: Sequence[Sequence[Any]] = ()


def joined_grid(place: Path, paths: Sequence[Path], options: ReadOptions) -> Grid:
    """Return the rows of these files, which lie at `place`, as one grid."""
    scanner = Scanner(place, paths)
    with scanner.working():
        parts = [_part(scanner, path, options) for path in paths]
        header, source = _joined(scanner, parts)
        # A separator at the end of each line makes a column with no name and no cells.
        used = [at for at, name in enumerate(header) if name.strip() or _has_cells(source, at)]
        body = EngineBody(source.only(used))
    disputed = {} if options.decimal else _disputed_numbers(parts)
    disputed = {used.index(at): cause for at, cause in disputed.items()}
    return Grid([header[at] for at in used], body, parts[0].title, parts[0].delimiter, place, disputed=disputed)


def _part(scanner: Scanner, path: Path, options: ReadOptions) -> _Part:
    if (kind := file_type_of(path, options.file_type)) == "parquet":
        return _parquet_part(scanner, path)
    with closing(files.read_lines(path, options.encoding)) as lines:
        layout = read_delimited(lines, path, options) if kind == "csv" else sheet_layout(path, options)
        copy = copy_as_parquet(scanner, path, layout, is_utf8_text=kind == "csv" and options.encoding is None)
    fields = [_StoredColumn(cell_text(name), f"a{at}") for at, name in enumerate(layout.header)]
    first_rows = [row[: len(fields)] for _, row in layout.first_rows]
    return _Part(path, copy, fields, layout.title, layout.delimiter, first_rows)


def _parquet_part(scanner: Scanner, path: Path) -> _Part:
    metadata = parquet_metadata(path)
    if (name := column_needing_pandas(metadata)) is not None:
        raise InputError(f"{path}: the column {name!r} holds periods or durations. Save them as dates or seconds.")
    indexes = json.loads((metadata.metadata or {}).get(b"pandas", "{}")).get("index_columns", [])
    rows = parquet_rows(path)
    found = zip(metadata.schema.to_arrow_schema(), scanner.run(f"DESCRIBE FROM {rows}"), strict=True)
    fields = [
        _StoredColumn("index" if ROW_NUMBERS.fullmatch(field.name) else field.name, stored, field.type)
        for field, (stored, *_) in sorted(found, key=lambda one: one[0].name not in indexes)
        if not (ROW_NUMBERS.fullmatch(field.name) and "int" in str(field.type))
    ]
    if not any(field.stored_name.lower() in _DUCKDB_COLUMNS for field in fields):
        return _Part(path, path, fields)
    listed = ", ".join(f"{_quoted(field.stored_name)} AS a{at}" for at, field in enumerate(fields))
    renamed = [field._replace(stored_name=f"a{at}") for at, field in enumerate(fields)]
    return _Part(path, scanner.copy(f"SELECT {listed} FROM {rows}"), renamed)


def _joined(scanner: Scanner, parts: Sequence[_Part]) -> tuple[list[str], Source]:
    first, header = parts[0], [field.name for field in parts[0].fields]
    for part in parts:
        if {field[:2] for field in part.fields} != {field[:2] for field in first.fields}:
            names = (shorten(", ".join(field.name for field in one.fields), 200) for one in (part, first))
            raise InputError(f"{part.path} has the columns {next(names)}, but {first.path} has {next(names)}.")
    options = f"hive_partitioning = false, union_by_name = {len(parts) > 1}"
    rows = f"read_parquet([{', '.join(path_literal(part.parquet) for part in parts)}], {options})"
    listed = [_as_loaded(scanner, field, rows) for field in first.fields]
    partitions = [dict(folder.split("=", 1) for folder in one.path.parent.parts if "=" in folder) for one in parts]
    for name in partitions[0]:  # such as year=2024/
        cells = [unquote(one.get(name, "")).replace(_NO_PARTITION, "") for one in partitions]
        if len(set(cells)) > 1 and name not in header:
            header.append(name)
            listed.append(_for_each_file(list(map(literal, cells))))
    require_size(0, len(header))
    number = "file_row_number"
    if len(parts) > 1:
        starts = accumulate((parquet_metadata(part.parquet).num_rows for part in parts[:-1]), initial=0)
        number += f" + {_for_each_file(list(map(str, starts)))}"
    return header, Source(scanner, f"SELECT {', '.join(listed)}, {number} FROM {rows}", len(header), is_numbered=True)


def _as_loaded(scanner: Scanner, field: _StoredColumn, rows: str) -> str:
    """Return an expression for a column's cells as a small file gives them: lists as JSON, times on their own clock."""
    cell = _quoted(field.stored_name)
    if pyarrow.types.is_nested(field.type):
        return f"CAST(TO_JSON({cell}) AS TEXT)"
    if (zone := getattr(field.type, "tz", None)) in (None, "UTC"):
        return cell
    utc = f"({cell} AT TIME ZONE 'UTC')"
    is_fixed = re.fullmatch(r"[-+]\d\d:\d\d", zone)
    local = f"({utc} + INTERVAL {literal(zone.lstrip('+'))})" if is_fixed else f"({cell} AT TIME ZONE {literal(zone)})"
    ((least, greatest, are_days),) = scanner.run(
        f"SELECT MIN(ahead), MAX(ahead), BOOL_AND(wall = CAST(wall AS DATE)) FROM "
        f"(SELECT {local} AS wall, DATE_DIFF('minute', {utc}, wall) AS ahead FROM {rows})"
    )
    if are_days:
        return local
    if least is None or least != greatest:  # times with several offsets are told in UTC
        return cell
    return f"CAST({local} AS TEXT) || '{'-' if least < 0 else '+'}{abs(least) // 60:02}:{abs(least) % 60:02}'"


def _disputed_numbers(parts: Sequence[_Part]) -> dict[int, str]:
    """Return the columns in which one file's numbers would be read otherwise because another has other delimiters."""
    if len({part.delimiter for part in parts}) < 2:
        return {}
    together = _columns([row for part in parts for row in part.first_rows], parts[0])
    disputed = {}
    for part in parts:
        for at, (alone, joined) in enumerate(zip(_columns(part.first_rows, part), together, strict=True)):
            values = dict(zip(joined.cells, joined.values, strict=True))
            misread = (cell for cell, value in zip(alone.cells, alone.values, strict=True) if value != values[cell])
            is_unclear = alone.type is ColumnType.NUMBER or "--decimal" in alone.why_text
            if joined.type is ColumnType.NUMBER and is_unclear and (cell := next(misread, None)):
                disputed[at] = (
                    f"{cell!r} in {part.path.name} may have another decimal mark than the other files. Save them all "
                    "one way, or name the mark with --decimal (decimal= in Python)"
                )
    return disputed


def _columns(rows: Sequence[Sequence[Any]], part: _Part) -> list[Column]:
    body = MemoryBody.from_rows(rows, len(part.fields))
    conventions = Conventions(delimiter=part.delimiter, hints=TableHints(body))
    return [body.column(at, "", conventions) for at in range(len(part.fields))]


def _has_cells(source: Source, index: int) -> bool:
    return source.count(f"TRIM(CAST(c{index} AS TEXT)) <> ''") > 0


def _for_each_file(values: Sequence[str]) -> str:
    return f"[{', '.join(values)}][CAST(file_index AS BIGINT) + 1]"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
