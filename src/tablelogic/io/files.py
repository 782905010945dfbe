"""Users' text files, read with errors that name the file, the line and the mend."""

import codecs
import csv
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO, TypeVar

from tablelogic.errors import InputError

T = TypeVar("T")

_SAMPLE_CHARACTERS = 1_000_000
DELIMITERS = (",", "\t", ";", "|")
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")


def require_file(path: Path, max_bytes: float) -> None:
    if not path.exists() or path.is_dir():
        raise InputError(f"{path}: {'this is a folder, not a file' if path.is_dir() else 'no such file'}")
    if (size := path.stat().st_size) > max_bytes:
        raise InputError(f"{path} has {size / 1e6:,.0f} MB, and the limit is {max_bytes / 1e6:,.0f} MB. Split it.")


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    """The file as UTF-8, unless another encoding is named."""
    try:
        is_utf_8 = codecs.lookup(encoding or "utf-8").name == "utf-8"
        file = path.open(encoding="utf-8-sig" if is_utf_8 else encoding)
    except LookupError:
        raise InputError(f"{encoding!r} is not a known encoding. Try utf-8, cp1252 or utf-16.") from None
    with file:
        try:
            if "\0" in file.read(_SAMPLE_CHARACTERS):
                raise UnicodeError("it has NUL bytes")
            file.seek(0)
            yield file
        except UnicodeError as error:
            raise InputError(
                f"{path} is not {encoding or 'UTF-8'} text ({getattr(error, 'reason', error)}). Name its encoding, "
                "such as --encoding cp1252 or --encoding utf-16 (encoding= in Python)."
            ) from None


def read_text(path: Path, encoding: str | None = None) -> str:
    with open_text(path, encoding) as file:
        return file.read().removeprefix("\ufeff")


def delimited_rows(lines: Iterable[str], delimiter: str, path: Path) -> Iterator[tuple[int, list[str] | InputError]]:
    """Each row that is not blank, or why it cannot be read, with the line on which it starts."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            if any(map(str.strip, row := next(reader))):
                yield line, row
        except StopIteration:
            return
        except csv.Error as error:
            place = f"line {line}" if reader.line_num == line else f"line {line} to {reader.line_num}"
            advice = 'Close each quote just before the separator, and double a quote inside a cell ("").'
            yield line, InputError(f"{path}, {place}: {error}. {advice}")


def json_lines(lines: Iterable[str], path: Path) -> Iterator[tuple[int, Any]]:
    """Each line's value, or why it cannot be read."""
    for number, line in enumerate(lines, start=1):
        if line.strip():
            try:
                yield number, parse_json(line.rstrip(), path, number)
            except InputError as error:
                yield number, error


def or_raise(value: T | InputError) -> T:
    if isinstance(value, InputError):
        raise value
    return value


def parse_json(text: str, path: Path, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        advice = " A file with one object a line must be named .jsonl." if error.msg == "Extra data" else ""
        place = f"{path}, line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg}).{advice}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}, line {first_line}: the JSON is nested too deeply or has a vast number") from None
