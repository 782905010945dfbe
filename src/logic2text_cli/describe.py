"""Write true statements about a table."""

import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence

from logic2text_cli import models
from logic2text_cli import options as shared
from tablelogic import Table, describe
from tablelogic.description import IN_A_SUMMARY, KINDS, Statement
from tablelogic.description.prose import IN_A_PARAGRAPH, as_markdown, as_paragraph


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_table(parser)
    parser.add_argument(
        "-n",
        type=shared.positive,
        help=f"how many statements (default: up to {IN_A_SUMMARY}, or {IN_A_PARAGRAPH} in a paragraph)",
    )
    parser.add_argument("--caption", default="", help="the title of the page or the Markdown")
    parser.add_argument("--about", metavar="COLUMN", help="only statements about this column")
    parser.add_argument("--kinds", metavar="K,…", help=f"only these kinds: {', '.join(KINDS)}")
    models.add_arguments(parser, default=models.RULES)
    parser.add_argument("--format", choices=("text", "paragraph", "markdown", "jsonl", "html"), default="text")
    shared.add_seed(parser, "varies the statements and their wording")
    shared.add_output(parser)


def run(options: Namespace) -> None:
    table = shared.read_table(options)
    writer = None if options.model == models.RULES else models.load_writer(options.model, options.exact)
    statements = describe(
        table,
        options.n,
        seed=options.seed,
        about=options.about,
        kinds=options.kinds,
        writer=writer,
        guard=options.guard,
    )
    if options.format == "paragraph":
        statements = statements[: options.n or IN_A_PARAGRAPH]
    if len(statements) < (options.n or 1):
        found = f"only {len(statements)} statement(s)" if statements else "no statement"
        focus = " of those asked for" if options.about or options.kinds else ""
        warnings.warn(f"The table has {found} worth making{focus}.", stacklevel=1)
    shared.write_lines(_lines(table, statements, options), options.output)


def _lines(table: Table, statements: Sequence[Statement], options: Namespace) -> Iterable[str]:
    title = options.caption or table.caption
    match options.format:
        case "html":
            from tablelogic.description.page import render_page

            return [
                render_page(table, statements, title or getattr(options.table, "stem", options.table_name or "Query"))
            ]
        case "jsonl":
            return map(_as_json, statements)
        case "markdown":
            return as_markdown(statements, title)
        case "paragraph":
            return [as_paragraph(statements)] if statements else []
        case _:
            return (statement.text for statement in statements)


def _as_json(statement: Statement) -> str:
    fields = {name: getattr(statement, name) for name in ("text", "source", "kind")}
    return shared.as_json(
        fields | {"logic_str": str(statement.form), "sql": statement.sql, "evidence": statement.evidence}
    )
