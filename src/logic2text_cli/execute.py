"""Run a logical form on a table, or write it as SQL."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from logic2text_cli import options as shared
from tablelogic import InputError, Table, execute, parse, to_sql
from tablelogic.execution import SEMANTICS
from tablelogic.io.outputs import opened
from tablelogic.sql import DIALECTS


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_table(parser)
    parser.add_argument("form", help="a logical form")
    parser.add_argument(
        "--semantics", choices=SEMANTICS, default="strict", help="'benchmark' is as lenient as Logic2Text"
    )
    shown = parser.add_mutually_exclusive_group()
    shown.add_argument("--evidence", action="store_true", help="print JSON with the cells that the answer rests on")
    shown.add_argument(
        "--sql", action="store_true", help="print the query that gives the answer from the typed table t"
    )
    parser.add_argument("--dialect", choices=DIALECTS, type=str.lower, help=f"of --sql (default: {DIALECTS[0]})")
    parser.add_argument("--typed-table", action=shared.Output, metavar="FILE", help="also save that table, as Parquet")


def run(options: Namespace) -> None:
    if options.dialect and not options.sql:
        raise InputError("--dialect is the dialect of the query. Pass --sql too.")
    if options.semantics != "strict" and (options.sql or options.typed_table):
        raise InputError("--sql and --typed-table follow strict semantics. Leave out --semantics.")
    if options.typed_table and options.typed_table.suffix.lower() != ".parquet":
        raise InputError("--typed-table writes Parquet, which keeps the types. End the file's name in .parquet.")
    form, table = parse(options.form), shared.read_table(options)
    result: Any
    if options.sql:
        result = to_sql(form, table, options.dialect or DIALECTS[0])
    else:
        result = execute(form, table, options.semantics, return_evidence=options.evidence)
    if options.evidence:
        result = dict(zip(("answer", "evidence"), result, strict=True))
    if options.typed_table:
        _save(table, options.typed_table)
    shared.write_lines([result if isinstance(result, str) else shared.as_json(result)])


def _save(table: Table, path: Path) -> None:
    from pyarrow import parquet

    typed = table.to_arrow()
    with opened(path) as stream:
        parquet.write_table(typed, stream.buffer)
