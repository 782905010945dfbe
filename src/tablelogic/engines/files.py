"""Large CSV and Parquet files, and folders or patterns of files, as a source for the scanner."""

from __future__ import annotations

import glob
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from tablelogic.errors import InputError, warn
from tablelogic.io import files
from tablelogic.tables.formats import file_type_of
from tablelogic.tables.frames import column_needing_pandas, parquet_metadata
from tablelogic.tables.layout import Grid
from tablelogic.tables.limits import MAX_CELLS, MAX_FILE_BYTES
from tablelogic.tables.options import FILE_TYPES, ReadOptions

LARGE_ROWS = 50_000
"""From here on, a file is scanned. A smaller one is quicker to load."""
_LINES_WEIGHED = 1_000
_PACKING_RATIO = 4  # about how many times larger a CSV file is than its .gz
_IN_FOLDERS = (".csv", ".tsv", *FILE_TYPES["parquet"])
_OTHER_TABLES = (".xls", ".ods", ".tab", *FILE_TYPES["xlsx"], *FILE_TYPES["json"], *FILE_TYPES["jsonl"])


def scanned_grid(path: Path, options: ReadOptions) -> Grid | None:
    """Return a grid whose rows stay on disk, or None for what is loaded: a small file, a pipe, a workbook or JSON."""
    paths = _files_at(path, options.file_type)
    if paths == [path] and not (path.is_file() and _is_large(path, options)):
        return None
    kinds = {file_type_of(one, options.file_type) for one in paths}
    if kinds != {"parquet"} and not kinds <= {"csv", "xlsx"}:
        raise InputError(
            f"{path} must hold only CSV files and workbooks, or only Parquet files. Name them by a pattern, such as "
            "'*.csv'."
        )
    for one in paths:
        files.require_file(one)
    from tablelogic.engines.parts import joined_grid  # it loads DuckDB

    return joined_grid(path, paths, options)


def _files_at(path: Path, file_type: str | None) -> list[Path]:
    if path.is_dir():
        found = [
            one
            for one in sorted(path.rglob("*"))
            if one.is_file() and not any(part.startswith((".", "_", "~$")) for part in one.relative_to(path).parts)
        ]
        found = found if file_type else _tables_among(found)
    elif not path.exists() and glob.escape(str(path)) != str(path):
        found = sorted(filter(Path.is_file, map(Path, glob.glob(str(path), recursive=True))))  # noqa: PTH207
    else:
        return [path]
    if not found:
        cause = "this folder has no CSV, xlsx or Parquet files" if path.is_dir() else "no such file"
        raise InputError(f"{path}: {cause}")
    return found


def _tables_among(paths: Sequence[Path]) -> list[Path]:
    """Return a folder's files that are read, and warn of any other that may hold a table."""
    chosen = {one for one in paths if files.suffix_of(one) in _IN_FOLDERS}
    if not any(files.suffix_of(one) in FILE_TYPES["parquet"] for one in chosen):
        # A workbook with a CSV file's name is the same table again.
        exported = {one.with_suffix("") for one in chosen}
        chosen |= {
            one for one in paths if one.suffix.lower() in FILE_TYPES["xlsx"] and one.with_suffix("") not in exported
        }
    if chosen and (others := [one for one in paths if one not in chosen and files.suffix_of(one) in _OTHER_TABLES]):
        warn(f"{others[0]} is not read ({len(others)} in all). If it holds more rows, save it as the others are.")
    return sorted(chosen)


def _is_large(path: Path, options: ReadOptions) -> bool:
    kind, is_packed = file_type_of(path, options.file_type), path.suffix.lower() == ".gz"
    size = path.stat().st_size * (_PACKING_RATIO if is_packed else 1)
    if kind == "parquet" and not is_packed:
        if size > MAX_FILE_BYTES:
            return True
        with suppress(InputError):  # loading it will say what is wrong
            found = parquet_metadata(path)
            is_large = found.num_rows >= LARGE_ROWS or found.num_rows * found.num_columns > MAX_CELLS
            return is_large and column_needing_pandas(found) is None
    if kind != "csv" or size < LARGE_ROWS or not (options.file_type or files.suffix_of(path)):
        return False
    with closing(files.read_lines(path, options.encoding)) as lines:
        first = list(islice(lines, _LINES_WEIGHED))
    return size > MAX_CELLS or size * len(first) >= LARGE_ROWS * sum(map(len, first))
