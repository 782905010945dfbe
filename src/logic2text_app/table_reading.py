"""Reads a table for the page, with the visitor's answers about its file and their corrections."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import openpyxl

from logic2text_app.file_tab import Job
from logic2text_app.glossary_editor import Refusal, read_corrected
from logic2text_app.questions import ENCODING, Question, options_from
from tablelogic import Table
from tablelogic.tables.limits import require_size

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".json", ".jsonl")
_SHEET = Question("sheet", "Which sheet holds the table?", ("--sheet",))
QUESTIONS = (
    ENCODING,
    _SHEET,
    Question(
        "delimiter",
        "What stands between the cells?",
        ("--delimiter",),
        {",": "A comma", ";": "A semicolon", "tab": "A tab", "|": "A bar"},
    ),
    Question("header_row", "On which line are the columns' names?", ("--header-row",), kind=int),
    Question("hidden", "Should hidden rows and columns count?", ("--hidden",), {"keep": "Yes", "drop": "No"}),
    Question(
        "number_duplicates", "Should a repeated name get a number?", ("--number-duplicates",), {"yes": "Yes"}, bool
    ),
    Question("totals", "Should what is labelled as a total count?", ("--totals",), {"keep": "Yes", "drop": "No"}),
    Question(
        "date_order",
        "What comes first in the dates?",
        ("--date-order",),
        {"dmy": "The day (31/12/24)", "mdy": "The month (12/31/24)", "ymd": "The year (24/12/31)"},
    ),
    Question("latest_year", "What is the last year that two digits can mean?", ("--latest-year",), kind=int),
    Question("decimal", "Which is the decimal mark?", ("--decimal",), {".": "A point (1.5)", ",": "A comma (1,5)"}),
    Question("missing", "Which cells mean “no value”? Put commas between them.", ("--missing",), kind=list),
    Question("flags", "Which letters after a number are only notes? Put commas between them.", ("--flag",), kind=list),
)


def read_table(job: Job, zone: str) -> tuple[Table, list[Refusal]]:
    """Return the table in a drop zone, and the corrections that it refuses. Those just made are forgotten."""
    path, corrections = job.paths[zone], job.inputs.current_corrections

    def read(glossary: dict[str, Any]) -> Table:
        table = Table.read(path, glossary=glossary, **options_from(QUESTIONS, job.answers(zone)))
        require_size(len(table.rows), len(table.header))  # a small Parquet file can hold a billion rows
        for name in table.header:
            table.column(name)  # a column raises its questions when it is first used
        return table

    try:
        with job.asking(zone, QUESTIONS):
            table, refusals = read_corrected(read, corrections, sheet_of(job, zone))
    finally:
        job.questions[zone] = [_with_sheets(path) if one is _SHEET else one for one in job.questions[zone]]
    rejected = {id(refusal.edit) for refusal in refusals if refusal.edit in job.edits}
    corrections[:] = [edit for edit in corrections if id(edit) not in rejected]
    return table, refusals


def sheet_of(job: Job, zone: str) -> str:
    return job.answers(zone).get(_SHEET.option, "")


def _with_sheets(path: Path) -> Question:
    if path.suffix != ".xlsx":
        return _SHEET
    with closing(openpyxl.load_workbook(path, read_only=True)) as workbook:
        return replace(_SHEET, choices={sheet.title: sheet.title for sheet in workbook.worksheets})
