"""Write true statements about a table."""

import warnings
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from logic2text_cli import models
from logic2text_cli import options as shared
from tablelogic import describe
from tablelogic.description import Statement
from tablelogic.english.words import as_sentence, plural
from tablelogic.glossary.row_names import row_names
from tablelogic.io.records import Record
from tablelogic.writing.guard import Sentence


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_table(parser)
    parser.add_argument("-n", type=shared.positive, default=10, help="how many statements (default: 10)")
    parser.add_argument("--caption", default="", help="the page's title")
    models.add_arguments(parser)
    parser.add_argument("--format", choices=("text", "jsonl", "html"), default="text")
    shared.add_seed(parser, "varies the statements and their wording")
    shared.add_output(parser)


def run(options: Namespace) -> None:
    table = shared.read_table(options)
    statements = describe(table, options.n, seed=options.seed)
    if len(statements) < options.n:
        warnings.warn(f"The table has only {len(statements)} statement(s) worth making.", stacklevel=1)
    sentences = [Sentence(statement.text, models.RULES) for statement in statements]
    if statements and options.model != models.RULES:
        topic = plural(row_names(table).noun)  # a model cannot see the table, so this tells it what the rows are
        records = [Record(topic=topic, logic_str=str(statement.form)) for statement in statements]
        for index, written in enumerate(models.sentence_writer(options)(records)):
            # Where the model fails, the statement's own sentence is better than the guard's: it knows the table.
            if isinstance(written, Sentence) and written.source != models.RULES:
                sentences[index] = written
                statements[index] = replace(
                    statements[index], text=as_sentence(written.text, statements[index].form.root)
                )

    if options.format == "html":
        from tablelogic.description.page import render_page

        shared.write_lines(
            [render_page(table, statements, options.caption or table.caption or options.table.stem)], options.output
        )
    elif options.format == "jsonl":
        shared.write_lines(map(_as_json, statements, sentences), options.output)
    else:
        shared.write_lines((statement.text for statement in statements), options.output)


def _as_json(statement: Statement, sentence: Sentence) -> str:
    fields = {
        "text": statement.text,
        "source": sentence.source,
        "kind": statement.kind,
        "logic_str": str(statement.form),
    }
    return shared.as_json(fields | {"evidence": statement.evidence})
