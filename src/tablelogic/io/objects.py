"""Objects with named fields, from JSON, JSON Lines and CSV files."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from tablelogic.errors import InputError
from tablelogic.io import files

MAX_FILE_BYTES = 1_000_000_000
SUFFIXES = (".json", ".csv", ".tsv", *files.JSON_LINES_SUFFIXES)
_LINES_ABOVE_HEADER = 50


def read_objects(
    path: Path, keys: Sequence[str], encoding: str | None, suffix: str | None = None
) -> Iterator[tuple[str, Any]]:
    """Each JSON value or CSV row, or its error, with its place. A CSV header is the row with most of `keys`."""
    suffix = suffix or path.suffix.lower()
    files.require_file(path, MAX_FILE_BYTES if suffix == ".json" else math.inf)
    if suffix not in SUFFIXES:
        raise InputError(f"{path}: records are read from files named .json, .jsonl, .csv or .tsv")
    with files.open_text(path, encoding) as file:
        if suffix == ".json":
            content = files.parse_json(file.read(), path)
            for number, value in enumerate(content if isinstance(content, list) else [content], start=1):
                yield f"{path}, record {number}", value
        elif suffix in files.JSON_LINES_SUFFIXES:
            for line, value in files.json_lines(file, path):
                yield f"{path}, line {line}", value
        else:
            yield from _delimited_objects(file, path, keys)


def field_name(written: str) -> str:
    return re.sub(r"[\s-]+", "_", written.strip().lower())


def _delimited_objects(file: TextIO, path: Path, keys: Sequence[str]) -> Iterator[tuple[str, Any]]:
    top = list(islice(file, _LINES_ABOVE_HEADER))
    delimiter, header_line, header = _find_header(top, path, keys)
    names = [field_name(name) for name in header if name.strip()]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{path}, line {header_line}: the column {repeated[0]!r} stands twice. Rename or remove one.")
    for line, row in files.delimited_rows(chain(top, file), delimiter, path):
        if line <= header_line:
            continue
        origin = f"{path}, line {line}"
        if isinstance(row, InputError):
            yield origin, row
        elif any(cell.strip() for cell in row[len(header) :]):
            advice = f"Put a cell that contains {delimiter!r} in double quotes."
            yield origin, InputError(f"{origin} has {len(row)} cells, and the header has {len(header)}. {advice}")
        else:
            yield origin, {name: cell for name, cell in zip(header, row, strict=False) if name.strip()}


def _find_header(lines: list[str], path: Path, keys: Sequence[str]) -> tuple[str, int, list[str]]:
    # Forms are full of semicolons and sentences of commas, so only the header can tell the separator.
    candidates = [
        (-matches, line, rank, row)
        for rank, delimiter in enumerate(files.DELIMITERS)
        for line, row in files.delimited_rows(lines, delimiter, path)
        if isinstance(row, list) and (matches := len(set(map(field_name, row)).intersection(keys)))
    ]
    if candidates:
        _, line, rank, row = min(candidates)
        return files.DELIMITERS[rank], line, row
    raise InputError(f"{path}: no header row has a column named {' or '.join(map(repr, keys[:3]))}. Add or rename it.")
