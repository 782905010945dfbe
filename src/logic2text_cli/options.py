"""Options that several commands share, and their output."""

import json
from argparse import Action, ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tablelogic import InputError, Table
from tablelogic.engines.urls import is_url, url_grid
from tablelogic.io.objects import field_name
from tablelogic.io.outputs import opened
from tablelogic.tables.options import CHOICES, FILE_OPTIONS, OPTION_NAMES

BAD_INPUT = 2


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
    """Stores an option that names a file to write, and records it so that `main` can keep it apart from the inputs."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, value: Any, flag: str | None = None) -> None:
        setattr(namespace, self.dest, Path(value))
        namespace.outputs = getattr(namespace, "outputs", {}) | {self.option_strings[-1]: Path(value)}


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", action=Output, help="write to this file instead of standard output (-)")


def add_typed_table(parser: ArgumentParser) -> None:
    meaning = "also save the typed table t, which the SQL reads, as Parquet"
    parser.add_argument("--typed-table", action=Output, type=_parquet_path, metavar="FILE", help=meaning)


def _parquet_path(text: str) -> str:
    if Path(text).suffix.lower() != ".parquet":
        raise ArgumentTypeError("it writes Parquet, which keeps the types. End the file's name in .parquet.")
    return text


def save_typed_table(table: Table, path: Path) -> None:
    from pyarrow import parquet

    typed = table.to_arrow()
    with opened(path) as stream:
        parquet.write_table(typed, stream.buffer)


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


def path_or_url(text: str) -> Path | str:
    return text if is_url(text) else Path(text)


def add_table(parser: ArgumentParser) -> None:
    meaning = "a CSV, TSV, xlsx, Parquet, JSON or JSON Lines file, -, a folder or pattern of files, or a database's URL"
    parser.add_argument("table", type=path_or_url, help=meaning)
    parser.add_argument("--table", dest="table_name", metavar="NAME", help="the database's table or view")
    add_encoding(add_table_options(parser))


def add_later_table(parser: ArgumentParser) -> None:
    parser.add_argument("later", nargs="?", type=path_or_url, help="a later table, which is read with the same options")
    parser.add_argument("--later-table", metavar="NAME", help="a later table or view of the same database")


def add_table_options(parser: ArgumentParser) -> Any:
    """Add the reading options and return their group. --encoding is left out: a command with records has it."""
    group = parser.add_argument_group("reading the table (a message says when one is needed)")
    group.add_argument("--query", metavar="SQL", help="the SELECT that gives the table, if a URL names a database")
    group.add_argument("--file-type", choices=CHOICES["file_type"], type=str.lower, help="where no suffix shows it")
    group.add_argument("--delimiter", help="the character between cells, or 'tab'")
    group.add_argument("--sheet", help="the workbook's sheet")
    group.add_argument("--hidden", choices=CHOICES["hidden"], help="what to do with its hidden rows and columns")
    group.add_argument("--header-row", type=positive, metavar="LINE", help="the header's line, counted from 1")
    group.add_argument("--date-order", choices=CHOICES["date_order"], type=str.lower, help="how to read 01/02/24")
    group.add_argument("--latest-year", type=positive, metavar="YEAR", help="the last year that two digits can mean")
    group.add_argument("--decimal", choices=CHOICES["decimal"], metavar="MARK", help="the decimal mark: . or ,")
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
    group.add_argument("--totals", choices=CHOICES["totals"], help="what to do with rows labelled as totals")
    group.add_argument("--number-duplicates", action="store_true", help="call a repeated header 'Name 2' quietly")
    group.add_argument(
        "--glossary",
        type=Path,
        metavar="FILE",
        help="what the columns mean, and any of these options; see `logic2text glossary`",
    )
    return group


def read_table(options: Namespace) -> Table:
    """Open the file or database that the command line names."""
    of_table = {name: getattr(options, name) for name in (*OPTION_NAMES, "glossary")}
    of_file = {name: of_table.pop(name) for name in FILE_OPTIONS}
    name = getattr(options, "table_name", None)
    if isinstance(options.table, Path):
        if name is not None or options.query is not None:
            raise InputError("--table NAME and --query are for a database. Name it by a URL, such as duckdb:///FILE.")
        return Table.read(options.table, **of_file, **of_table)
    if stray := next((option for option, value in of_file.items() if value and option != "encoding"), None):
        raise InputError(f"--{stray.replace('_', '-')} is for files, not for a database. Leave it out.")
    return Table(options.connections.enter_context(url_grid(options.table, name, options.query)), **of_table)


def read_later_table(options: Namespace) -> Table | None:
    if options.later is None and options.later_table is None:
        return None
    changes = {"table": options.later or options.table}
    if options.later_table:
        changes |= {"table_name": options.later_table, "query": None}
    return read_table(Namespace(**vars(options) | changes))


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def write_lines(lines: Iterable[str], path: Path | None = None) -> None:
    with opened(path) as stream:
        stream.writelines(f"{line}\n" for line in lines)
