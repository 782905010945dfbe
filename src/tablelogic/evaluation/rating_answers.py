"""The answers on filled sheets, however their raters saved them."""

import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tablelogic.errors import InputError, shorten
from tablelogic.evaluation.rating_sheets import ANSWER, ID, SENTENCE, Key
from tablelogic.io import files
from tablelogic.io.objects import field_name, read_objects
from tablelogic.tables.limits import MAX_FILE_BYTES
from tablelogic.tables.options import FILE_TYPES
from tablelogic.tables.spreadsheets import read_sheet

Answers = dict[str, bool]
"""One rater's, by id."""

_VERDICTS = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "correct"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0", "incorrect"), False),
}
_DECIMAL_ZEROS = re.compile(r"[.,]0*$")
_FAULTS_SHOWN = 20


def read_answers(
    paths: Sequence[Path], key: Key, partial: bool = False, encoding: str | None = None, sheet: str | None = None
) -> dict[str, Answers]:
    """Return each file's answers, or report all faults at once. With `partial`, a missing answer is only a warning."""
    raters: dict[str, Answers] = {}
    faults: list[str] = []
    gaps: list[str] = []
    if len({files.identity(path, sys.stdin) or path for path in paths}) < len(paths):
        raise InputError("one sheet is named twice, and would count as two raters. Name each once.")
    for path in paths:
        raters[str(path)] = _answers_in(path, _rows(path, encoding, sheet), key, faults, gaps)
    if faults:
        raise InputError(_listed("row(s) cannot be used", faults))
    if empty := [name for name, answers in raters.items() if not answers]:
        raise InputError(f"{empty[0]} has no answers. Write yes or no in its column {ANSWER!r}, and save it.")
    if gaps and not partial:
        raise InputError(_listed("answer(s) are missing. Fill them in, or pass --partial to score the rest", gaps))
    if gaps:
        warnings.warn(_listed("answer(s) are missing, and are left out", gaps), stacklevel=1)
    return raters


def _answers_in(
    path: Path, rows: Iterator[tuple[str, dict[str, str]]], key: Key, faults: list[str], gaps: list[str]
) -> Answers:
    answers: Answers = {}
    places: dict[str, str] = {}
    sentences = {_letters(item.sentence) for item in key.items.values()}
    for origin, row in rows:
        name, written = row[ID].lower(), row[ANSWER]
        verdict = _VERDICTS.get(_DECIMAL_ZEROS.sub("", written.lower()))
        if name not in key.items:
            if written or name:
                cause = "Restore it, or give the key that was exported with this sheet."
                faults.append(f"{origin}: the id {shorten(row[ID], 30)!r} is not in the key. {cause}")
            continue
        shown = _letters(row.get(SENTENCE, ""))
        if shown and shown != _letters(key.items[name].sentence):
            if shown in sentences:
                faults.append(f"{origin}: {name} stands beside another row's sentence. Sort all columns together.")
            else:
                warnings.warn(f"{origin}: the sentence was changed. Its answer counts for the original.", stacklevel=1)
        if verdict is None and written:
            faults.append(f"{origin}: the answer {shorten(written, 30)!r} is neither yes nor no")
        elif verdict is not None and answers.setdefault(name, verdict) != verdict:
            faults.append(f"{origin}: {name} has the opposite answer on an earlier row. Keep one.")
        places.setdefault(name, origin)
    for name in key.items:
        if name not in answers:
            gaps.append(f"{places[name]}: no answer for {name}" if name in places else f"{path} has no row {name}")
    return answers


def _rows(path: Path, encoding: str | None, sheet: str | None) -> Iterator[tuple[str, dict[str, str]]]:
    if (suffix := files.suffix_of(path)) in FILE_TYPES["xlsx"]:
        rows = _workbook_rows(path, sheet)
    elif suffix in FILE_TYPES["csv"]:
        rows = read_objects(path, (ID, ANSWER, SENTENCE), encoding, ".csv")
    else:
        raise InputError(f"{path}: a filled sheet is read from .xlsx, .csv or .tsv. Save it as one of those.")
    for origin, cells in rows:
        row = {field_name(name): cell.strip() for name, cell in files.or_raise(cells).items()}
        if missing := [name for name in (ID, ANSWER) if name not in row]:
            raise InputError(f"{path} has no column {missing[0]!r}. Restore its header.")
        yield origin, row


def _workbook_rows(path: Path, sheet: str | None) -> Iterator[tuple[str, Any]]:
    """Yield a workbook's rows, those that a filter hides included."""
    header: list[str] = []
    for line, values in read_sheet(files.read_bytes(path, MAX_FILE_BYTES), path, sheet, hidden="keep"):
        cells = ["" if value is None else str(value) for value in values]
        names = list(map(field_name, cells))
        if ID in names and (not header or ANSWER in names):
            if names.count(ANSWER) > 1:
                raise InputError(f"{path}, row {line}: the column {ANSWER!r} stands twice. Give each rater a file.")
            header = names
        elif header:
            yield f"{path}, row {line}", dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
    if not header:
        raise InputError(f"{path} has no column {ID!r}. Restore its header.")


def _letters(text: str) -> str:
    """Reduce a text to its ASCII letters, which survive any encoding and any spelling of numbers."""
    return re.sub("[^a-z]", "", text.lower())


def _listed(title: str, lines: Sequence[str]) -> str:
    rest = [f"and {len(lines) - _FAULTS_SHOWN:,} more"] if len(lines) > _FAULTS_SHOWN else []
    return "\n  ".join([f"{len(lines):,} {title}:", *lines[:_FAULTS_SHOWN], *rest])
