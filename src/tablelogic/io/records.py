"""Records (`logic_str`, with `topic`, `sent` and a table where known) from JSON, JSON Lines and CSV files."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from tablelogic.errors import InputError, shorten
from tablelogic.io import files
from tablelogic.io.objects import MAX_FILE_BYTES, field_name, read_objects
from tablelogic.language.forms import Form
from tablelogic.language.parser import as_form

FIELDS = ("topic", "logic_str", "sent", "table_header", "table_cont")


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
        for node in form.root.calls():
            _ = node.operator  # raises for an unknown one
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
