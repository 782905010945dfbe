"""Objects with named fields, from JSON, JSON Lines and CSV files."""

import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from tablelogic.errors import InputError
from tablelogic.io import files

MAX_FILE_BYTES = 1_000_000_000
SUFFIXES = (".json", ".csv", ".tsv", *files.JSON_LINES_SUFFIXES)
_LINES_ABOVE_HEADER = 50
_OPENS_JSON = re.compile(r'\s*(\[\s*(["{\]]|$)|\{\s*$)')
_OPENS_JSON_LINES = re.compile(r'\s*\{\s*"')


class NonRecord(NamedTuple):
    """An empty CSV row or a repeated header, between rows that hold objects."""

    reason: str


def read_objects(
    path: Path, keys: Sequence[str], encoding: str | None, suffix: str | None = None
) -> Iterator[tuple[str, Any]]:
    """Yield each JSON value or CSV row, or its error, with its place. A CSV header is the row with most of `keys`."""
    rows = read_rows(path, keys, encoding, suffix, MAX_FILE_BYTES)
    return ((origin, value) for origin, value in rows if not isinstance(value, NonRecord))


def read_rows(
    path: Path,
    keys: Sequence[str],
    encoding: str | None,
    suffix: str | None = None,
    max_bytes: float = math.inf,
    plain_text: bool = False,
) -> Iterator[tuple[str, Any]]:
    """Yield what `read_objects` does, and the gaps. With `plain_text`, a file of any other type gives its lines."""
    suffix = suffix or files.suffix_of(path)
    lines = files.read_lines(path, encoding, MAX_FILE_BYTES if suffix == ".json" else max_bytes)
    top = list(islice(lines, _LINES_ABOVE_HEADER))
    first = next(filter(str.strip, top), "")
    if suffix in files.JSON_LINES_SUFFIXES and _OPENS_JSON.match(first):
        raise InputError(f"{path} does not hold one object a line. If it is one JSON document, name it .json.")
    if suffix not in SUFFIXES:  # a pipe has no name to tell its format by
        if suffix and path.is_file() and not plain_text:
            raise InputError(f"{path}: records are read from files named .json, .jsonl, .csv or .tsv")
        suffix = ".json" if _OPENS_JSON.match(first) else ".jsonl" if _OPENS_JSON_LINES.match(first) else ""
    if suffix == ".json":
        content = files.parse_json("".join(chain(top, lines)), path)
        for number, value in enumerate(content if isinstance(content, list) else [content], start=1):
            yield f"{path}, record {number}", value
    elif suffix in files.JSON_LINES_SUFFIXES:
        for line, value in files.json_lines(chain(top, lines), path):
            yield f"{path}, line {line}", value
    elif plain_text and not suffix:
        for line, text in enumerate(io.StringIO("".join(chain(top, lines)).rstrip()), start=1):
            yield f"{path}, line {line}", text
    elif first:
        yield from _delimited_objects(top, lines, path, keys)


def field_name(written: str) -> str:
    return re.sub(r"[\s-]+", "_", written.strip().lower())


def _delimited_objects(
    top: list[str], rest: Iterable[str], path: Path, keys: Sequence[str]
) -> Iterator[tuple[str, Any]]:
    delimiter, header_line, header = _find_header(top, path, keys)
    names = [field_name(name) for name in header if name.strip()]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{path}, line {header_line}: the column {repeated[0]!r} stands twice. Rename or remove one.")
    gaps = []  # held back, since those after the last row are no rows
    for line, row in files.delimited_rows(chain(top, rest), delimiter, path):
        # A spreadsheet saves an empty row with its separators, so a bare line is a row only in a single column.
        if line <= header_line or (row in ([], [""]) and len(header) > 1):
            continue
        origin = f"{path}, line {line}"
        if isinstance(row, list) and (gap := _as_non_record(row, names)):
            gaps.append((origin, gap))
            continue
        yield from gaps
        gaps.clear()
        if isinstance(row, InputError):
            yield origin, row
        elif any(cell.strip() for cell in row[len(header) :]):
            advice = f"Put a cell that contains {delimiter!r} in double quotes."
            yield origin, InputError(f"{origin} has {len(row)} cells, and the header has {len(header)}. {advice}")
        else:
            yield origin, {name: cell for name, cell in zip_longest(header, row, fillvalue="") if name.strip()}


def _as_non_record(row: Sequence[str], names: list[str]) -> NonRecord | None:
    if not (filled := [cell for cell in row if cell.strip()]):
        return NonRecord("is empty")
    is_header = len(filled) == len(names) and list(map(field_name, filled)) == names
    return NonRecord("repeats the header") if is_header else None


def _find_header(lines: list[str], path: Path, keys: Sequence[str]) -> tuple[str, int, list[str]]:
    # Forms are full of semicolons and sentences of commas, so only the header can tell the separator.
    candidates = [
        (-matches, line, rank, row)
        for rank, delimiter in enumerate(files.DELIMITERS)
        for line, row in files.delimited_rows(lines, delimiter, path)
        if isinstance(row, list)
        and any(map(str.strip, row))
        and (matches := len(set(map(field_name, row)).intersection(keys)))
    ]
    if candidates:
        _, line, rank, row = min(candidates)
        return files.DELIMITERS[rank], line, row
    named = " or ".join(map(repr, keys[:3]))
    raise InputError(
        f"{path}: no header row has a column named {named}. Add it, or name yours with a flag (see --help)."
    )
