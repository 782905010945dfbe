"""Options that several commands share, and their output."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, TextIO

from tablelogic import Table
from tablelogic.tables.table import DATE_ORDER_CHOICES, TOTALS_CHOICES

BAD_INPUT = 2
_TABLE_OPTIONS = (
    "encoding",
    "delimiter",
    "sheet",
    "header_row",
    "date_order",
    "latest_year",
    "decimal",
    "missing",
    "totals",
    "number_duplicates",
    "glossary",
)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)


def add_seed(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument(
        "--seed", type=lambda text: 0 if text == "0" else positive(text), default=0, help=f"{meaning} (default: 0)"
    )


def add_encoding(parser: Any) -> None:
    parser.add_argument("--encoding", help="of the input file, if not UTF-8: cp1252, utf-16, …")


def add_data_dir(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir", help="a local copy of the public data (default: $LOGIC2TEXT_DATA_DIR, else download)"
    )


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, help="write to this file instead of standard output")


def add_table(parser: ArgumentParser) -> None:
    parser.add_argument("table", type=Path, help="a CSV, TSV, xlsx, Parquet, JSON or JSON Lines file")
    group = parser.add_argument_group("reading the table (a message says when one is needed)")
    add_encoding(group)
    group.add_argument("--delimiter", help="the character between cells, or 'tab'")
    group.add_argument("--sheet", help="the workbook's sheet")
    group.add_argument("--header-row", type=positive, metavar="LINE", help="the header's line, counted from 1")
    group.add_argument("--date-order", choices=DATE_ORDER_CHOICES, type=str.lower, help="how to read 01/02/24")
    group.add_argument("--latest-year", type=positive, metavar="YEAR", help="the last year that two digits can mean")
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    group.add_argument(
        "--missing", action="append", default=[], metavar="TEXT", help="a cell that means no value; repeatable"
    )
    group.add_argument(
        "--totals", choices=TOTALS_CHOICES, default="auto", help="what to do with rows labelled as totals"
    )
    group.add_argument("--number-duplicates", action="store_true", help="call a repeated header 'Name 2'")
    group.add_argument("--glossary", type=Path, metavar="FILE", help="what the columns mean; see `logic2text glossary`")


def read_table(options: Namespace) -> Table:
    return Table.read(options.table, **{name: getattr(options, name) for name in _TABLE_OPTIONS})


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def opened(path: Path | None) -> AbstractContextManager[TextIO]:
    return path.open("w", encoding="utf-8", errors="replace") if path else nullcontext(sys.stdout)


def write_whole(lines: str, stream: TextIO) -> None:
    """One write and a flush, so that an interrupted run leaves no half line in a buffer."""
    stream.write(lines)
    stream.flush()


def write_lines(lines: Iterable[str], path: Path | None = None) -> None:
    with opened(path) as stream:
        stream.writelines(f"{line}\n" for line in lines)
