"""Records (`logic_str`, with `topic`, `sent` and a table where known) from JSON, JSON Lines and CSV files."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from tablelogic.errors import InputError, did_you_mean, shorten
from tablelogic.io import files
from tablelogic.io.objects import MAX_FILE_BYTES, NonRecord, field_name, read_rows
from tablelogic.language.forms import Form
from tablelogic.language.parser import as_form

FIELDS = ("topic", "logic_str", "sent", "table_header", "table_cont")
CONTEXT_FIELDS = ("rows", "units", "style")

FieldNames = Mapping[str, str | Sequence[str]]
"""What a file calls some of our fields. Only `sent` may have several names, for several references."""


class Record(dict[str, Any]):
    """A record that remembers where it was read, for messages."""

    origin = ""
    other_references: Sequence[str] = ()


class Skipped(NamedTuple):
    """An empty row or a repeated header between records."""

    message: str


class NotGenerated(InputError):
    """A line of `generate`'s output that stands for a record which got no sentence."""


def name_of(record: Mapping[str, Any], index: int | None = None) -> str:
    """Return the words by which a message refers to a record."""
    if origin := getattr(record, "origin", ""):
        return origin
    form = shorten(str(record.get("logic_str", "")), 60)
    return f"the record {form!r}" if index is None else f"record {index + 1} ({form!r})"


def form_of(record: Mapping[str, Any], index: int | None = None) -> Form:
    """Parse the record's form, which must use known operators. An error names the record."""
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


def references_of(record: Mapping[str, Any]) -> list[str]:
    return [record["sent"], *getattr(record, "other_references", ())] if record.get("sent") else []


def read_records(
    path: str | PathLike[str],
    require: Sequence[str] = (),
    encoding: str | None = None,
    suffix: str | None = None,
    fields: FieldNames | None = None,
) -> list[Record]:
    """Read and validate the records of a JSON, JSON Lines, CSV or TSV file.

    Args:
        path: The file, a pipe or `-`.
        require: The fields that each record needs beside `logic_str`.
        encoding: The text's encoding, if it is not UTF-8.
        suffix: The file's type, such as ".jsonl", where its name does not show it.
        fields: What the file calls some of the fields, as in `{"logic_str": "form"}`.

    Returns:
        The records, as dicts.

    Example:
        >>> records = read_records("examples/sample/test.jsonl", require=["sent"])
        >>> {"topic", "logic_str", "sent"} <= records[0].keys()
        True
    """
    found = stream_records(Path(path), require, encoding, suffix, fields, MAX_FILE_BYTES)
    records = [files.or_raise(record) for record in found if not isinstance(record, Skipped)]
    if "sent" in require:
        require_single_references(records)
    return records


def require_single_references(records: Sequence[Record]) -> None:
    if several := next((record for record in records if record.other_references), None):
        raise InputError(
            f"{several.origin}: 'sent' holds several sentences, which only scoring can use. Make a record of each."
        )


def stream_records(
    path: Path,
    require: Sequence[str] = (),
    encoding: str | None = None,
    suffix: str | None = None,
    fields: FieldNames | None = None,
    max_bytes: float = math.inf,
) -> Iterator[Record | Skipped | InputError]:
    """Yield each record, or what is wrong with it. JSON Lines and CSV of any size are read as they are needed."""
    origin, names = "", source_names(fields)
    rows = read_rows(path, names.get("logic_str", ["logic_str"]), encoding, suffix, max_bytes)
    is_first = True
    for origin, value in rows:
        if isinstance(value, NonRecord):
            yield Skipped(f"{origin} {value.reason}")
        elif isinstance(value, dict) and (unwritten := _unwritten(value, origin)):
            yield unwritten
        else:
            if is_first and isinstance(value, dict):
                require_sources(value, names, origin)
                is_first = False
            try:
                record = _validated(files.or_raise(value), origin, ("logic_str", *require), names)
                form_of(record)
            except InputError as error:
                yield error
            else:
                yield record
    if not origin:
        raise InputError(f"{path} has no records")


def source_names(fields: FieldNames | None) -> dict[str, list[str]]:
    names = {}
    for name, given in (fields or {}).items():
        names[name] = list(map(field_name, [given] if isinstance(given, str) else given))
        if name not in (*FIELDS, *CONTEXT_FIELDS, "text"):
            known = ", ".join((*FIELDS, *CONTEXT_FIELDS))
            raise InputError(f"{name!r} is not one of a record's fields, which are {known} and text")
        if len(names[name]) != 1 and name != "sent":
            raise InputError(f"name one source for the field {name!r}. Only 'sent' may have several.")
    return names


def require_sources(first: Mapping[str, Any], names: Mapping[str, Sequence[str]], origin: str) -> None:
    """Check that the first record has every mapped field, or a misspelt optional one would pass in silence."""
    present = list(map(field_name, first))
    for source in chain(*names.values()):
        if source not in present:
            hint = did_you_mean(source, first) or f" The fields are {', '.join(first)}."
            raise InputError(f"{origin}: there is no field {source!r}.{hint}")


def _unwritten(value: Mapping[str, Any], origin: str) -> Skipped | InputError | None:
    """Recognise the lines that `generate` writes in the place of a sentence."""
    if value.keys() == {"text", "skipped"}:
        return Skipped(str(value["skipped"]))
    if value.keys() == {"text", "error"}:
        return NotGenerated(f"{origin}: no sentence was generated ({value['error']})")
    return None


def _renamed(given: Mapping[str, Any], origin: str, names: Mapping[str, Sequence[str]]) -> Record:
    record, sources = Record(), set(chain(*names.values()))
    record.origin = origin
    known = (*FIELDS, *CONTEXT_FIELDS, "text", *sources)
    for written, value in given.items():
        name = field_name(written) if field_name(written) in known else written
        if name in record:
            raise InputError(f"{origin}: the field {name!r} stands twice. Rename or remove one.")
        record[name] = value
    taken = {source: record.pop(source, None) for source in sources}
    for name, its_sources in names.items():
        record[name] = [taken[source] for source in its_sources] if len(its_sources) > 1 else taken[its_sources[0]]
    return record


def _validated(given: Any, origin: str, required: Sequence[str], names: Mapping[str, Sequence[str]]) -> Record:
    def text_of(value: Any, name: str) -> str:
        if isinstance(value, dict | list):
            raise InputError(f"{origin}: {name!r} must be text, not a {type(value).__name__}")
        return "" if value is None else str(value).strip()

    if not isinstance(given, dict):
        raise InputError(f'{origin}: expected an object such as {{"logic_str": "…"}}, not {shorten(repr(given), 40)}')
    record = _renamed(given, origin, names)
    if isinstance(record.get("sent"), list):
        references = [text for value in record["sent"] if (text := text_of(value, "sent"))]
        record["sent"], *record.other_references = references or [""]
    for name in dict.fromkeys(("topic", "logic_str", "sent", *required)):
        text = text_of(record.get(name), name)
        if name in required and not text:
            advice = f"the fields are {list(record)}. Name yours with --field {name}=NAME."
            raise InputError(f"{origin}: {name!r} {'is empty' if name in record else f'is missing; {advice}'}")
        if text or name == "topic":
            record[name] = text
        else:
            record.pop(name, None)
    _validate_table(record)
    if isinstance(units := record.get("units"), str) and units.startswith("{"):  # a CSV cell holds them as JSON
        record["units"] = files.parse_json(units, Path(f"{origin}, units"))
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
