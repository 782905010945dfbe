"""Large CSV and Parquet files, and folders or patterns of them, as a source."""

from __future__ import annotations

import glob
import json
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import accumulate, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote

from tablelogic.engines.body import EngineBody
from tablelogic.engines.engine import literal
from tablelogic.engines.source import Source
from tablelogic.errors import InputError, shorten
from tablelogic.io import files
from tablelogic.tables.formats import file_type_of
from tablelogic.tables.frames import ROW_NUMBERS
from tablelogic.tables.layout import Grid, is_filled
from tablelogic.tables.limits import MAX_CELLS, MAX_FILE_BYTES, require_size

if TYPE_CHECKING:
    from tablelogic.engines.scanner import Scanner

LARGE_ROWS = 50_000
"""From here on, a file is scanned. A smaller one is quicker to load."""
_LINES_WEIGHED = 1_000
_PACKED = 4  # about how many times larger a CSV file is than its .gz
_IN_FOLDERS = (".csv", ".tsv", ".parquet", ".pq")
_OWN_COLUMNS = ("file_row_number", "file_index")
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


class _Part(NamedTuple):
    """A Parquet file, and each column's name in the header and in the file."""

    file: Path
    size: int
    columns: Sequence[tuple[str, str]]
    title: str = ""
    delimiter: str = ""


def scanned_grid(
    path: Path,
    encoding: str | None = None,
    delimiter: str | None = None,
    header_row: int | None = None,
    file_type: str | None = None,
) -> Grid | None:
    """None for what is to be loaded instead: a small file, a pipe, a workbook or JSON."""
    paths = _files_at(path, file_type)
    if paths == [path] and not (path.is_file() and _is_large(path, encoding, file_type)):
        return None
    from tablelogic.engines.delimited import staged
    from tablelogic.engines.scanner import Scanner

    kinds = {file_type_of(one, file_type) for one in paths}
    if kinds not in ({"csv"}, {"parquet"}):
        raise InputError(f"{path} must hold only CSV or only Parquet files. Name them by a pattern, such as '*.csv'.")
    for one in paths:
        files.require_file(one)
    scanner, parts = Scanner(path, paths), []
    with scanner.working():
        for one in paths:
            if kinds == {"csv"}:
                file, head = staged(scanner, one, encoding, delimiter, header_row)
                columns = [(name, f"a{at}") for at, name in enumerate(head.header)]
                parts.append(_Part(file, _metadata(file).num_rows, columns, head.title, head.delimiter))
            else:
                parts.append(_parquet_part(scanner, one))
        header, source = _joined(scanner, paths, parts)
        # A separator at the end of each line makes a column with no name and no cells.
        used = [at for at, name in enumerate(header) if is_filled(name) or _has_cells(source, at)]
    body = EngineBody(source.only(used))
    return Grid([header[at] for at in used], body, parts[0].title, parts[0].delimiter, path)


def _files_at(path: Path, file_type: str | None) -> list[Path]:
    if path.is_dir():
        found = [
            one
            for one in path.rglob("*")
            if (file_type or files.suffix_of(one) in _IN_FOLDERS)
            and not any(part.startswith((".", "_")) for part in one.relative_to(path).parts)
        ]
    elif not path.exists() and glob.escape(str(path)) != str(path):
        found = list(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    else:
        return [path]
    if not (found := sorted(filter(Path.is_file, found))):
        raise InputError(f"{path}: {'this folder has no CSV or Parquet files' if path.is_dir() else 'no such file'}")
    return found


def _is_large(path: Path, encoding: str | None, file_type: str | None) -> bool:
    kind = file_type_of(path, file_type)
    size = path.stat().st_size * (_PACKED if path.suffix.lower() == ".gz" else 1)
    if kind == "parquet" and path.suffix.lower() != ".gz":
        if size > MAX_FILE_BYTES:
            return True
        with suppress(InputError):  # loading it will say what is wrong
            found = _metadata(path)
            is_large = found.num_rows >= LARGE_ROWS or found.num_rows * found.num_columns > MAX_CELLS
            return is_large and not _needs_pandas(found)
    if kind != "csv" or size < LARGE_ROWS or not (file_type or files.suffix_of(path)):
        return False
    with closing(files.read_lines(path, encoding)) as lines:
        first = list(islice(lines, _LINES_WEIGHED))
    return size > MAX_CELLS or size * len(first) >= LARGE_ROWS * sum(map(len, first))


def _metadata(path: Path) -> Any:
    import pyarrow
    from pyarrow import parquet

    try:
        return parquet.read_metadata(path)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a readable Parquet file: {error}") from None


def _needs_pandas(metadata: Any) -> str | None:
    """A column of periods or durations, which Parquet has as bare integers."""
    for field in metadata.schema.to_arrow_schema():
        if "duration" in str(field.type) or "pandas." in f"{field.type} {field.metadata}":
            return str(field.name)
    return None


def _parquet_part(scanner: Scanner, path: Path) -> _Part:
    from tablelogic.engines.scanner import path_literal

    metadata = _metadata(path)
    if (name := _needs_pandas(metadata)) is not None:
        raise InputError(f"{path}: the column {name!r} holds periods or durations. Save them as dates or seconds.")
    schema = metadata.schema.to_arrow_schema()
    indexes = json.loads((metadata.metadata or {}).get(b"pandas", "{}")).get("index_columns", [])
    found = scanner.run(f"DESCRIBE FROM read_parquet({path_literal(path)}, hive_partitioning = false)")
    columns = [
        ("index" if ROW_NUMBERS.fullmatch(field.name) else field.name, stored)
        for field, (stored, *_) in sorted(zip(schema, found, strict=True), key=lambda one: one[0].name not in indexes)
        if not (ROW_NUMBERS.fullmatch(field.name) and "int" in str(field.type))
    ]
    if any(stored.lower() in _OWN_COLUMNS for _, stored in columns):  # they would hide DuckDB's
        listed = ", ".join(f"{_quoted(stored)} AS a{at}" for at, (_, stored) in enumerate(columns))
        path = scanner.copy(f"SELECT {listed} FROM read_parquet({path_literal(path)}, hive_partitioning = false)")
        columns = [(name, f"a{at}") for at, (name, _) in enumerate(columns)]
    return _Part(path, metadata.num_rows, columns)


def _joined(scanner: Scanner, paths: Sequence[Path], parts: Sequence[_Part]) -> tuple[list[str], Source]:
    from tablelogic.engines.scanner import path_literal

    header = [name for name, _ in parts[0].columns]
    for path, part in zip(paths, parts, strict=True):
        if sorted(part.columns) != sorted(parts[0].columns):
            names = (shorten(", ".join(name for name, _ in one.columns), 200) for one in (part, parts[0]))
            raise InputError(f"{path} has the columns {next(names)}, but {paths[0]} has {next(names)}.")
    listed = [_quoted(stored) for _, stored in parts[0].columns]
    partitions = [dict(folder.split("=", 1) for folder in path.parent.parts if "=" in folder) for path in paths]
    for name in partitions[0]:  # such as year=2024/
        cells = [unquote(one.get(name, "")).replace(_NO_PARTITION, "") for one in partitions]
        if len(set(cells)) > 1 and name not in header:
            header.append(name)
            listed.append(_of_each_file(list(map(literal, cells))))
    require_size(0, len(header))
    starts = [str(start) for start in accumulate((part.size for part in parts[:-1]), initial=0)]
    number = "file_row_number" + f" + {_of_each_file(starts)}" * (len(parts) > 1)
    options = f"hive_partitioning = false, union_by_name = {len(parts) > 1}"
    rows = f"read_parquet([{', '.join(path_literal(part.file) for part in parts)}], {options})"
    return header, Source(scanner, f"SELECT {', '.join(listed)}, {number} FROM {rows}", len(header), is_numbered=True)


def _has_cells(source: Source, index: int) -> bool:
    return bool(source.one("COUNT(*)", where=f"TRIM(CAST(c{index} AS TEXT)) <> ''")[0])


def _of_each_file(values: Sequence[str]) -> str:
    return f"[{', '.join(values)}][CAST(file_index AS BIGINT) + 1]"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
