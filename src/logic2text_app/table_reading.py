"""What the page can ask about a table's file."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import openpyxl

from logic2text_app.questions import ENCODING, Question

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".json", ".jsonl")
_SHEET = Question("sheet", "Which sheet holds the table?", ("--sheet",))
# These decide what the columns are, so a new answer outdates the glossary's corrections.
LAYOUT = (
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
)
QUESTIONS = (
    *LAYOUT,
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


def with_choices(question: Question, path: Path) -> Question:
    if question is not _SHEET or path.suffix != ".xlsx":
        return question
    with closing(openpyxl.load_workbook(path, read_only=True)) as workbook:
        return replace(question, choices={sheet.title: sheet.title for sheet in workbook.worksheets})
