"""Users' text files, read with errors that name the file, the line and the mend."""

import csv
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tablelogic.errors import InputError

DELIMITERS = (",", "\t", ";", "|")
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")


def require_file(path: Path, max_bytes: int) -> None:
    if not path.exists() or path.is_dir():
        raise InputError(f"{path}: {'this is a folder, not a file' if path.is_dir() else 'no such file'}")
    if (size := path.stat().st_size) > max_bytes:
        raise InputError(f"{path} has {size / 1e6:,.0f} MB, and the limit is {max_bytes / 1e6:,.0f} MB. Split it.")


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, as UTF-8 unless another encoding is named."""
    advice = "Name its encoding, such as --encoding cp1252 or --encoding utf-16 (encoding= in Python)."
    try:
        text = path.read_text(encoding=encoding or "utf-8")
    except UnicodeError as error:
        raise InputError(f"{path} is not {encoding or 'UTF-8'} text ({error}). {advice}") from None
    except LookupError:
        raise InputError(f"{encoding!r} is not a known encoding. Try utf-8, cp1252 or utf-16.") from None
    if "\0" in text:
        raise InputError(f"{path} is not {encoding or 'UTF-8'} text (it has NUL bytes). {advice}")
    return text.removeprefix("\ufeff")


def delimited_rows(text: str, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the line on which it starts."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        advice = 'Close each quote just before the separator, and double a quote inside a cell ("").'
        raise InputError(f"{path}, line {line}: {error}. {advice}") from None


def parse_json(text: str, path: Path, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        advice = " A file with one object a line must be named .jsonl." if error.msg == "Extra data" else ""
        place = f"{path}, line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg}).{advice}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}, line {first_line}: the JSON is nested too deeply or has a vast number") from None


def json_lines(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            yield number, parse_json(line, path, number)
