"""Records (`logic_str`, with `topic`, `sent` and a table where known) from JSON, JSON Lines and CSV files."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, TextIO

from tablelogic.errors import InputError, shorten
from tablelogic.io import files
from tablelogic.language.forms import Form
from tablelogic.language.operators import operator_of
from tablelogic.language.parser import as_form

MAX_FILE_BYTES = 1_000_000_000
FIELDS = ("topic", "logic_str", "sent", "table_header", "table_cont")
_LINES_ABOVE_HEADER = 50


class Record(dict[str, Any]):
    """A record that remembers where it was read, for messages."""

    origin = ""


def name_of(record: Mapping[str, Any], index: int | None = None) -> str:
    """How a message refers to a record."""
    if origin := getattr(record, "origin", ""):
        return origin
    form = shorten(str(record.get("logic_str", "")), 60)
    return f"the record {form!r}" if index is None else f"record {index + 1} ({form!r})"


def form_of(record: Mapping[str, Any], index: int | None = None) -> Form:
    """The record's form, which must use known operators. An error names the record."""
    if "logic_str" not in record:
        raise InputError(f"a record needs a 'logic_str' field, and this one has {list(record)}")
    try:
        form = as_form(record["logic_str"])
        for _, node in form.root.walk():
            if node.args:
                operator_of(node)
    except InputError as error:
        error.args = (f"{name_of(record, index)}: {error}",)
        raise
    return form


def read_records(
    path: str | PathLike[str], require: Sequence[str] = (), encoding: str | None = None, suffix: str | None = None
) -> list[Record]:
    """Read and validate a file's records.

    `require` names the fields that each needs beside `logic_str`; `suffix` stands in for a file name without one.
    """
    files.require_file(Path(path), MAX_FILE_BYTES)
    return [files.or_raise(record) for record in stream_records(Path(path), require, encoding, suffix)]


def stream_records(
    path: Path, require: Sequence[str] = (), encoding: str | None = None, suffix: str | None = None
) -> Iterator[Record | InputError]:
    """Each record, or what is wrong with it. JSON Lines and CSV of any size are read as they are needed."""
    origin = ""
    for origin, fields in read_objects(path, ("logic_str",), encoding, suffix):
        try:
            record = _validated(files.or_raise(fields), origin, ("logic_str", *require))
            form_of(record)
        except InputError as error:
            yield error
        else:
            yield record
    if not origin:
        raise InputError(f"{path} has no records")


def read_objects(
    path: Path, keys: Sequence[str], encoding: str | None, suffix: str | None = None
) -> Iterator[tuple[str, Any]]:
    """Each JSON value or CSV row, or its error, with its place. A CSV header is the row with most of `keys`."""
    suffix = suffix or path.suffix.lower()
    files.require_file(path, MAX_FILE_BYTES if suffix == ".json" else math.inf)
    if suffix not in (".json", ".csv", ".tsv", *files.JSON_LINES_SUFFIXES):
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


def _validated(fields: Any, origin: str, required: Sequence[str]) -> Record:
    if not isinstance(fields, dict):
        raise InputError(f'{origin}: expected an object such as {{"logic_str": "…"}}, not {shorten(repr(fields), 40)}')
    record = Record()
    record.origin = origin
    for written, value in fields.items():
        name = field_name(written) if field_name(written) in (*FIELDS, "text", *required) else written
        if name in record:
            raise InputError(f"{origin}: the field {name!r} stands twice. Rename or remove one.")
        record[name] = value
    for name in dict.fromkeys(("topic", "logic_str", "sent", *required)):
        value = record.get(name)
        if isinstance(value, dict | list):
            raise InputError(f"{origin}: {name!r} must be text, not a {type(value).__name__}")
        text = "" if value is None else str(value).strip()
        if name in required and not text:
            found = "is empty" if name in record else f"is missing; the fields are {list(record)}"
            raise InputError(f"{origin}: {name!r} {found}")
        if text or name == "topic":
            record[name] = text
        else:
            record.pop(name, None)
    _validate_table(record)
    return record


def _validate_table(record: Record) -> None:
    def texts(row: Any, name: str) -> list[str]:
        if not isinstance(row, list):
            shape = "a JSON list of names" if name == "table_header" else "a JSON list of rows, each a list"
            raise InputError(f"{record.origin}: {name!r} must be {shape}")
        return ["" if cell is None else str(cell) for cell in row]

    for name in ("table_header", "table_cont"):
        value = record.get(name)
        if value in (None, ""):
            record.pop(name, None)
            continue
        if isinstance(value, str):  # a CSV cell holds the table as JSON
            value = files.parse_json(value, Path(f"{record.origin}, {name}"))
        nested = name == "table_cont" and isinstance(value, list)
        record[name] = [texts(row, name) for row in value] if nested else texts(value, name)
