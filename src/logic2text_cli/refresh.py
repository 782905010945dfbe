"""Work out kept statements again on new data."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from logic2text_cli import options as shared
from logic2text_cli import statements
from tablelogic import refresh


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("kept", type=Path, help="the lines that you kept from `--format jsonl`")
    shared.add_table(parser)
    shared.add_later_table(parser)
    statements.add_output(parser)


def run(options: Namespace) -> None:
    table = shared.read_table(options)
    statements.write(table, refresh(options.kept, table, shared.read_later_table(options)), options)
