"""The options and output formats of the commands that write statements about a table."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence

from logic2text_cli import options as shared
from tablelogic import InputError, Table
from tablelogic.description.prose import as_markdown, as_paragraph
from tablelogic.description.statement import Statement
from tablelogic.sql import HOW_TO_RUN

FORMATS = ("text", "paragraph", "markdown", "jsonl", "html")


def add_focus(parser: ArgumentParser) -> None:
    parser.add_argument("--about", action="append", metavar="COLUMN", help="only statements about it; repeatable")
    parser.add_argument(
        "--where",
        action="append",
        metavar="COLUMN=VALUE",
        help="only the rows that meet this condition, which may use !=, <, <=, > or >= too; repeatable",
    )


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, type=str.lower, default=FORMATS[0])
    parser.add_argument("--caption", default="", help="the title of the page or the Markdown")
    parser.add_argument(
        "--all-columns", action="store_true", help="put every column in the page, not only those that it speaks of"
    )
    shared.add_output(parser)
    shared.add_typed_table(parser)


def write(table: Table, statements: Sequence[Statement], options: Namespace) -> None:
    """Write the statements in the format that the options ask for, and save the typed table if they ask for that."""
    tables = {id(statement.table): statement.table for statement in statements}
    if len(tables) > 1 and (options.typed_table or options.format == "html"):
        raise InputError("a page or a typed table is of one table, and these statements are of two. Keep them apart.")
    table = next(iter(tables.values()), table)
    shared.write_lines(_lines(table, statements, options), options.output)
    if options.typed_table:
        shared.save_typed_table(table, options.typed_table)
    elif options.format == "jsonl" and statements:
        note(HOW_TO_RUN)


def note(text: str) -> None:
    print(f"note: {text}", file=sys.stderr)


def _lines(table: Table, statements: Sequence[Statement], options: Namespace) -> Iterable[str]:
    title = options.caption or table.caption
    match options.format:
        case "html":
            from tablelogic.description.page import render_page

            name = getattr(options.table, "stem", options.table_name or "Query")
            return [render_page(table, statements, title or name, options.all_columns)]
        case "jsonl":
            return (shared.as_json(statement.as_record()) for statement in statements)
        case "markdown":
            return as_markdown(statements, title)
        case "paragraph":
            return [as_paragraph(statements)] if statements else []
        case _:
            return (statement.text for statement in statements)
