"""Run a logical form on a table, or write it as SQL."""

from argparse import ArgumentParser, Namespace
from typing import Any

from logic2text_cli import options as shared
from logic2text_cli.statements import note
from tablelogic import InputError, execute, parse, to_sql
from tablelogic.execution import SEMANTICS
from tablelogic.sql import DIALECTS, HOW_TO_RUN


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
    shared.add_typed_table(parser)


def run(options: Namespace) -> None:
    if options.dialect and not options.sql:
        raise InputError("--dialect is the dialect of the query. Pass --sql too.")
    if options.semantics != "strict" and (options.sql or options.typed_table):
        raise InputError("--sql and --typed-table follow strict semantics. Leave out --semantics.")
    form, table = parse(options.form), shared.read_table(options)
    result: Any
    if options.sql:
        result = to_sql(form, table, options.dialect or DIALECTS[0])
    else:
        result = execute(form, table, options.semantics, return_evidence=options.evidence)
    if options.evidence:
        result = dict(zip(("answer", "evidence"), result, strict=True))
    if options.typed_table:
        shared.save_typed_table(table, options.typed_table)
    elif options.sql:
        note(HOW_TO_RUN)
    shared.write_lines([result if isinstance(result, str) else shared.as_json(result)])
