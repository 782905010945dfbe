"""Options that several commands share, and their output."""

import json
from argparse import Action, ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tablelogic import Table
from tablelogic.io.objects import field_name
from tablelogic.io.outputs import opened
from tablelogic.tables.formats import FILE_TYPES
from tablelogic.tables.table import DATE_ORDER_CHOICES, HIDDEN_CHOICES, TOTALS_CHOICES

BAD_INPUT = 2
_TABLE_OPTIONS = (
    "encoding",
    "delimiter",
    "file_type",
    "sheet",
    "hidden",
    "header_row",
    "date_order",
    "latest_year",
    "decimal",
    "missing",
    "flags",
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


class Output(Action):
    """For every option that names a file to write, so that `main` can keep it apart from the inputs."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, value: Any, flag: str | None = None) -> None:
        setattr(namespace, self.dest, Path(value))
        namespace.outputs = getattr(namespace, "outputs", {}) | {self.option_strings[-1]: Path(value)}


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", action=Output, help="write to this file instead of standard output (-)")


class _Field(Action):
    def __call__(self, parser: ArgumentParser, namespace: Namespace, value: Any, flag: str | None = None) -> None:
        name, _, source = value.partition("=")
        if not source.strip():
            raise ArgumentError(self, f"expected our name and then yours, as in logic_str=form, not {value!r}")
        name = field_name(name)
        namespace.fields = namespace.fields | {name: [*namespace.fields.get(name, ()), source]}


def add_record_options(parser: ArgumentParser) -> None:
    meaning = "what your file calls logic_str, topic, rows, sent, text, table_header or table_cont; repeatable"
    parser.add_argument("--field", dest="fields", action=_Field, default={}, metavar="OURS=YOURS", help=meaning)
    add_encoding(parser)


def add_table(parser: ArgumentParser) -> None:
    parser.add_argument("table", type=Path, help="a CSV, TSV, xlsx, Parquet, JSON or JSON Lines file, or -")
    add_encoding(add_table_options(parser))


def add_table_options(parser: ArgumentParser) -> Any:
    """All but --encoding, which a command with records has already. Returns their group."""
    group = parser.add_argument_group("reading the table (a message says when one is needed)")
    group.add_argument("--file-type", choices=FILE_TYPES, type=str.lower, help="where no suffix shows it")
    group.add_argument("--delimiter", help="the character between cells, or 'tab'")
    group.add_argument("--sheet", help="the workbook's sheet")
    group.add_argument("--hidden", choices=HIDDEN_CHOICES, help="what to do with its hidden rows and columns")
    group.add_argument("--header-row", type=positive, metavar="LINE", help="the header's line, counted from 1")
    group.add_argument("--date-order", choices=DATE_ORDER_CHOICES, type=str.lower, help="how to read 01/02/24")
    group.add_argument("--latest-year", type=positive, metavar="YEAR", help="the last year that two digits can mean")
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    group.add_argument(
        "--missing", action="append", default=[], metavar="TEXT", help="a cell that means no value; repeatable"
    )
    group.add_argument(
        "--flag",
        dest="flags",
        action="append",
        default=[],
        metavar="TEXT",
        help="a note after numbers, as p in '5.6 p'; repeatable",
    )
    group.add_argument(
        "--totals", choices=TOTALS_CHOICES, default="auto", help="what to do with rows labelled as totals"
    )
    group.add_argument("--number-duplicates", action="store_true", help="call a repeated header 'Name 2'")
    group.add_argument("--glossary", type=Path, metavar="FILE", help="what the columns mean; see `logic2text glossary`")
    return group


def read_table(options: Namespace) -> Table:
    return Table.read(options.table, **{name: getattr(options, name) for name in _TABLE_OPTIONS})


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def write_lines(lines: Iterable[str], path: Path | None = None) -> None:
    with opened(path) as stream:
        stream.writelines(f"{line}\n" for line in lines)
