"""Users' files, pipes and standard input, read with errors that name the file, the line and the mend."""

import codecs
import csv
import gzip
import io
import json
import math
import os
import re
import stat
import sys
import zlib
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any, TypeVar

from tablelogic.errors import InputError

T = TypeVar("T")

STANDARD_STREAM = Path("-")
DELIMITERS = (",", "\t", ";", "|")
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
MAX_LINE_CHARACTERS = 1_000_000_000
_CHUNK_BYTES = 1 << 20
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")  # "surrogateescape" keeps an undecodable byte as one of the latter

Identity = tuple[int, int]
_outputs: ContextVar[Mapping[Identity, str] | None] = ContextVar("outputs", default=None)


def identity(path: Path, standard: IO[str]) -> Identity | None:
    """Return a regular file's device and inode, or None for anything else. `-` means the stream `standard`."""
    try:
        status = os.fstat(standard.fileno()) if path == STANDARD_STREAM else path.stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


@contextmanager
def never_reading(outputs: Mapping[Identity, str]) -> Iterator[None]:
    """Refuse as input, under any name, the files that a command is about to write."""
    token = _outputs.set(outputs)
    try:
        yield
    finally:
        _outputs.reset(token)


def require_file(path: Path, max_bytes: float = math.inf) -> None:
    """Check that a file, a pipe or `-` can be read, is within the limit, and is not one of the outputs."""
    if (found := identity(path, sys.stdin)) and (output := (_outputs.get() or {}).get(found)):
        raise InputError(f"{output} would overwrite the input {path}. Write to another file.")
    if path != STANDARD_STREAM:
        if not path.exists() or path.is_dir():
            raise InputError(f"{path}: {'this is a folder, not a file' if path.is_dir() else 'no such file'}")
        _require_size(path, path.stat().st_size, max_bytes)


def _require_size(path: Path, size: int, max_bytes: float) -> None:
    if size > max_bytes:
        raise InputError(f"{path} holds more than the limit of {max_bytes / 1e6:,.0f} MB. Split it.")


def suffix_of(path: Path) -> str:
    """Return the suffix in lower case, ignoring `.gz`. It is empty for `-` and most pipes."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: Path, max_bytes: float = math.inf) -> Iterator[Any]:
    """Open a file, a pipe or `-` for binary reading, and unpack it if it is named `.gz`."""
    require_file(path, max_bytes)
    with ExitStack() as stack:
        file: Any = sys.stdin.buffer if path == STANDARD_STREAM else stack.enter_context(path.open("rb"))
        try:
            yield stack.enter_context(gzip.open(file)) if path.suffix.lower() == ".gz" else file
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise InputError(f"{path} is not a whole gzip file ({error}). Pack or download it again.") from None


def read_bytes(path: Path, max_bytes: float = math.inf) -> bytes:
    """Return the whole content. The limit applies to it once it is unpacked."""
    content = io.BytesIO()
    with open_bytes(path, max_bytes) as file:
        while content.write(file.read(_CHUNK_BYTES)):
            _require_size(path, content.tell(), max_bytes)
    return content.getvalue()


def read_text(path: Path, encoding: str | None = None, max_bytes: float = math.inf) -> str:
    return "".join(read_lines(path, encoding, max_bytes))


def read_lines(path: Path, encoding: str | None = None, max_bytes: float = math.inf) -> Generator[str, None, None]:
    """Yield the lines of text, in UTF-8 or the named encoding, as they are needed."""
    try:
        "".encode(codecs.lookup(encoding or "utf-8").name)
    except LookupError:
        raise InputError(f"{encoding!r} is not a known encoding. Try utf-8, cp1252 or utf-16.") from None
    number, size = 1, 0
    with open_bytes(path, max_bytes) as file:
        text = io.TextIOWrapper(file, encoding or "utf-8", "surrogateescape")
        try:
            while line := text.readline(int(min(max_bytes, MAX_LINE_CHARACTERS)) + 1):
                _require_size(path, size := size + len(line), max_bytes)
                _require_size(path, len(line), MAX_LINE_CHARACTERS)
                if bad := _NOT_TEXT.search(line):
                    raise UnicodeError(f"it has the byte 0x{ord(bad[0]) & 0xFF:02x}")
                yield line.removeprefix("\ufeff")  # also where files were joined
                number += 1
        except UnicodeError as error:
            others = [name for name in ("cp1252", "latin-1", "utf-16") if name != (encoding or "").lower()]
            raise InputError(
                f"{path}, line {number}: not {encoding or 'UTF-8'} text ({getattr(error, 'reason', error)}). Name the "
                f"file's encoding, such as --encoding {', '.join(others[:-1])} or {others[-1]} (encoding= in Python)."
            ) from None
        finally:
            if not text.closed:
                text.detach()  # or it would close standard input


def delimited_rows(lines: Iterable[str], delimiter: str, path: Path) -> Iterator[tuple[int, list[str] | InputError]]:
    """Yield each CSV row, or why it cannot be read, with the line on which it starts."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            place = f"line {line}" if reader.line_num == line else f"line {line} to {reader.line_num}"
            advice = 'Close each quote just before the separator, and double a quote inside a cell ("").'
            if "field limit" in str(error) and reader.line_num == line:
                advice = f"A cell may have {csv.field_size_limit():,} characters. Shorten it, or use JSON Lines."
            yield line, InputError(f"{path}, {place}: {error}. {advice}")


def json_lines(lines: Iterable[str], path: Path) -> Iterator[tuple[int, Any]]:
    """Yield each line's number and JSON value, or why it cannot be read."""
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
