"""Say what changed between two periods or two tables, and where."""

from argparse import ArgumentParser, Namespace

from logic2text_cli import chat, statements
from logic2text_cli import options as shared
from tablelogic import compare
from tablelogic.comparison.periods import PREVIOUS, UNITS, YEAR_BEFORE
from tablelogic.comparison.stories import STEADY
from tablelogic.description import IN_A_SUMMARY
from tablelogic.errors import warn


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_table(parser)
    shared.add_later_table(parser)
    parser.add_argument(
        "--period",
        help=f"a unit ({', '.join(UNITS)}) for the latest whole one, or a period such as 2024-08 (default: the "
        "table's own periods, or months for a table of days)",
    )
    parser.add_argument("--against", help=f"'{PREVIOUS}' (the default), '{YEAR_BEFORE}' for a year before, or a period")
    parser.add_argument("-n", type=shared.positive, help=f"the most statements to write (default: {IN_A_SUMMARY})")
    statements.add_focus(parser)
    chat.add_arguments(parser)
    statements.add_output(parser)


def run(options: Namespace) -> None:
    tables = [one for one in (shared.read_table(options), shared.read_later_table(options)) if one is not None]
    if options.chat_preview:
        chat.preview(tables[-1], options)
        return
    table, *later = chat.drafted(options, *tables)
    found = compare(
        table,
        later[0] if later else None,
        options.n,
        period=options.period,
        against=options.against,
        about=options.about,
        where=options.where,
    )
    if not found:
        warn(
            "There is no figure that can be compared. Both sides need rows, and a count, an amount or a flag. "
            "Ranks and running totals are left out."
        )
    statements.write(table, found, options)
    if found and all(statement.kind == STEADY for statement in found):
        statements.note("Nothing moved beyond its usual variation.")
