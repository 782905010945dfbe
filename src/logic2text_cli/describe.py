"""Write true statements about a table."""

import warnings
from argparse import ArgumentParser, Namespace

from logic2text_cli import models
from logic2text_cli import options as shared
from tablelogic import describe
from tablelogic.description import KINDS, Statement


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_table(parser)
    parser.add_argument("-n", type=shared.positive, default=10, help="how many statements (default: 10)")
    parser.add_argument("--caption", default="", help="the page's title")
    parser.add_argument("--about", metavar="COLUMN", help="only statements about this column")
    parser.add_argument("--kinds", metavar="K,…", help=f"only these kinds: {', '.join(KINDS)}")
    models.add_arguments(parser, default=models.RULES)
    parser.add_argument("--format", choices=("text", "jsonl", "html"), default="text")
    shared.add_seed(parser, "varies the statements and their wording")
    shared.add_output(parser)


def run(options: Namespace) -> None:
    table = shared.read_table(options)
    writer = models.load_proposer(options.model, options.exact)
    statements = describe(
        table,
        options.n,
        seed=options.seed,
        about=options.about,
        kinds=options.kinds,
        writer=writer,
        guard=options.guard,
    )
    if len(statements) < options.n:
        warnings.warn(f"The table has only {len(statements)} statement(s) worth making.", stacklevel=1)
    if options.format == "html":
        from tablelogic.description.page import render_page

        shared.write_lines(
            [render_page(table, statements, options.caption or table.caption or options.table.stem)], options.output
        )
    elif options.format == "jsonl":
        shared.write_lines(map(_as_json, statements), options.output)
    else:
        shared.write_lines((statement.text for statement in statements), options.output)


def _as_json(statement: Statement) -> str:
    fields = {name: getattr(statement, name) for name in ("text", "source", "kind")}
    return shared.as_json(
        fields | {"logic_str": str(statement.form), "sql": statement.sql, "evidence": statement.evidence}
    )
