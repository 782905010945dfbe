"""Print what a table's rows and columns are taken to mean, as YAML to edit and pass to --glossary."""

from argparse import ArgumentParser, Namespace

from logic2text_cli import chat
from logic2text_cli import options as shared
from tablelogic.errors import warn


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_table(parser)
    chat.add_arguments(parser)
    shared.add_output(parser)


def run(options: Namespace) -> None:
    table = shared.read_table(options)
    if options.chat_preview:
        chat.preview(table, options)
        return
    (table,) = chat.drafted(options, table)
    for column in map(table.column, table.header):
        if table.glossary[column.name].is_unread:
            warn(f"Column {column.name!r} is read as text, so findings leave it out: {column.why_text}.")
    shared.write_lines([table._glossary_yaml()], options.output)
