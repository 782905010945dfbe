"""A blind sheet on which people judge systems' sentences (Liu et al. 2022), and the key that says whose they are."""

import hashlib
import io
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import openpyxl
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.datavalidation import DataValidation

from tablelogic.errors import InputError
from tablelogic.io import files
from tablelogic.io.objects import MAX_FILE_BYTES
from tablelogic.io.records import Record, name_of

KEY_VERSION = 1
ID, SENTENCE, ANSWER = "id", "sentence", "correct"
_WIDTHS = {ID: 14, "caption": 28, "form": 70, SENTENCE: 60, ANSWER: 10, "comment": 30}
_QUESTION = f"Does the sentence say just what the form says? Answer yes or no under '{ANSWER}'. Style does not count."
_MAX_CELL_CHARACTERS = 32_767  # Excel's
_UNPRINTABLE = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")


class Item(NamedTuple):
    """A row of the sheet. Systems that wrote the same sentence share one, and so get the same verdict."""

    test_set: str
    record: int
    """Counted from 1."""
    systems: list[str]
    caption: str
    form: str
    sentence: str


class Key(NamedTuple):
    systems: list[str]
    test_sets: list[str]
    seed: int
    items: dict[str, Item]
    """By id, in the sheet's order."""


def draw_key(
    test_sets: Mapping[str, Sequence[Record]], systems: Mapping[str, Mapping[str, Sequence[str]]], size: int, seed: int
) -> Key:
    """Draw the same `size` records of each set for every system. They depend on the seed alone."""
    items = []
    for name, records in test_sets.items():
        for index in Random(f"{seed} {name}").sample(range(len(records)), min(size, len(records))):
            record, writers = records[index], dict[str, list[str]]()
            for system, sentences in systems.items():
                writers.setdefault(_cell(sentences[name][index], record) or "(no sentence)", []).append(system)
            caption, form = _cell(record.get("topic", ""), record), _cell(record["logic_str"], record)
            items += [Item(name, index + 1, its, caption, form, sentence) for sentence, its in writers.items()]
    Random(seed).shuffle(items)
    # The mark ties a sheet to its key, and the letters keep a spreadsheet from reading an id as a number or a date.
    mark = hashlib.sha256(json.dumps(items).encode()).hexdigest()[:5]
    by_id = {f"r{number:04}-{mark}": item for number, item in enumerate(items, start=1)}
    return Key(list(systems), list(test_sets), seed, by_id)


def _cell(text: str, record: Record) -> str:
    if len(text := " ".join(_UNPRINTABLE.sub(" ", text).split())) > _MAX_CELL_CHARACTERS:
        limit = f"a spreadsheet's cell holds {_MAX_CELL_CHARACTERS:,}"
        raise InputError(f"{name_of(record)}: its form, caption or sentence has {len(text):,} characters, and {limit}")
    return text


def workbook_of(key: Key) -> bytes:
    """Return the rating sheet as xlsx, since CSV cannot mark a cell as text."""
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.append([_QUESTION])
    sheet.append(list(_WIDTHS))
    letters = {cell.value: cell.column_letter for cell in sheet[2]}
    for cell in sheet[2]:
        cell.font, sheet.column_dimensions[cell.column_letter].width = Font(bold=True), _WIDTHS[cell.value]
    wrapped = Alignment(wrap_text=True, vertical="top")
    for line, (name, item) in enumerate(key.items.items(), start=3):
        for column, text in enumerate((name, item.caption, item.form, item.sentence), start=1):
            cell = sheet.cell(line, column, text)
            cell.data_type, cell.number_format, cell.quotePrefix, cell.alignment = "s", "@", True, wrapped
    choices = DataValidation("list", formula1='"yes,no"', allow_blank=True)
    choices.add(f"{letters[ANSWER]}3:{letters[ANSWER]}{sheet.max_row}")
    sheet.add_data_validation(choices)
    sheet.freeze_panes, sheet.auto_filter.ref = "A3", f"A2:{max(letters.values())}{sheet.max_row}"
    workbook.save(content := io.BytesIO())
    return content.getvalue()


def key_as_json(key: Key) -> str:
    items = {name: item._asdict() for name, item in key.items.items()}
    return json.dumps({"format_version": KEY_VERSION, **key._asdict(), "items": items}, indent=2, ensure_ascii=False)


def read_key(path: Path) -> Key:
    mend = InputError(f"{path} is not a whole key. Give --key the JSON file that `ratings export --key` wrote.")
    if files.suffix_of(path) in (".xlsx", ".csv"):
        raise mend
    stored: Any = files.parse_json(files.read_text(path, max_bytes=MAX_FILE_BYTES), path)
    try:
        if (version := stored["format_version"]) != KEY_VERSION:
            raise InputError(f"{path} has format_version {version}, and this release reads {KEY_VERSION}. Upgrade.")
        items = {name: Item(**item) for name, item in stored["items"].items()}
        key = Key(stored["systems"], stored["test_sets"], stored["seed"], items)
        if all(item.test_set in key.test_sets and {*item.systems} <= {*key.systems} for item in items.values()):
            return key
    except (KeyError, TypeError, AttributeError):
        pass
    raise mend
