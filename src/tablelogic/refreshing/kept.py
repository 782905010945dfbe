"""Reads the statements that a user kept, in any version of their format."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from tablelogic.description import MAX_STATEMENTS
from tablelogic.description.statement import FORMAT_VERSION, Statement, StatementRequest
from tablelogic.errors import InputError
from tablelogic.io.records import Skipped, stream_records
from tablelogic.language.forms import Node
from tablelogic.language.operators import Kind
from tablelogic.language.parser import parse
from tablelogic.language.type_check import type_check


class Kept(NamedTuple):
    text: str
    root: Node
    kind: str
    request: StatementRequest


class Lapsed(Exception):
    """A kept statement does not hold on the new data. The message says why."""


def read_kept(source: Any) -> list[Kept]:
    """Read a file of statements, or one or more statements or records."""
    if is_file := isinstance(source, str | PathLike):
        records: Iterable[Any] = stream_records(Path(source))
    else:
        records = source if isinstance(source, Iterable) and not isinstance(source, Mapping) else [source]
    kept: list[Kept] = []
    for number, record in enumerate(records, start=1):
        if isinstance(record, InputError):
            raise record
        if len(kept) == MAX_STATEMENTS:
            raise InputError(f"there are over {MAX_STATEMENTS:,} statements to refresh. Keep fewer.")
        try:
            kept += [] if isinstance(record, Skipped) else [_kept(record)]
        except InputError as error:
            raise InputError(f"{f'{source}, ' if is_file else ''}statement {number}: {error}") from None
    if not kept:
        raise InputError("there is no statement to refresh. Save some with `describe --format jsonl`.")
    return kept


def _kept(record: Any) -> Kept:
    if isinstance(record, Statement):
        return Kept(record.text, record.form.root, record.kind, record.request)
    if not isinstance(record, Mapping) or not isinstance(record.get("logic_str"), str):
        raise InputError("it has no logic_str. Keep whole lines of `--format jsonl`.")
    # Version 1 names no version and no request.
    version = str(record.get("format_version", 1)).removesuffix(".0")  # as pandas writes it back
    if version not in map(str, range(1, FORMAT_VERSION + 1)):
        raise InputError(f"it has format_version {version}, and this release reads up to {FORMAT_VERSION}. Upgrade.")
    if type_check(root := parse(record["logic_str"]).root) is not Kind.CLAIM:
        raise InputError("its form claims nothing. Set it against a value, as in eq { count { all_rows } ; 5 }.")
    text = str(record.get("text") or record["logic_str"])
    return Kept(text, root, str(record.get("kind") or ""), StatementRequest.from_record(record.get("request") or {}))
