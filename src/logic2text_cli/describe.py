"""Write true statements about a table."""

from argparse import ArgumentParser, Namespace

from logic2text_cli import chat, models, statements
from logic2text_cli import options as shared
from tablelogic import describe
from tablelogic.description import IN_A_SUMMARY, KINDS
from tablelogic.description.advice import glossary_advice
from tablelogic.description.prose import IN_A_PARAGRAPH
from tablelogic.errors import warn


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_table(parser)
    parser.add_argument(
        "-n",
        type=shared.positive,
        help=f"the most statements to write (default: {IN_A_SUMMARY}, or {IN_A_PARAGRAPH} in a paragraph)",
    )
    statements.add_focus(parser)
    parser.add_argument("--kinds", metavar="K,…", help=f"only these kinds: {', '.join(KINDS)}")
    models.add_arguments(parser, default=models.RULES)
    shared.add_seed(parser, "varies the wording, and the details that --kinds asks for")
    chat.add_arguments(parser)
    statements.add_output(parser)


def run(options: Namespace) -> None:
    table = shared.read_table(options)
    if options.chat_preview:
        chat.preview(table, options)
        return
    (table,) = chat.drafted(options, table)
    found = describe(
        table,
        options.n or (IN_A_PARAGRAPH if options.format == "paragraph" else None),
        seed=options.seed,
        about=options.about,
        kinds=options.kinds,
        where=options.where,
        writer=None if options.model == models.RULES else models.load_writer(options.model, options.exact),
        guard=options.guard,
    )
    if not found and (options.about or options.kinds):
        warn("The table has no statement worth making of those asked for.")
    elif not found:
        warn("The table has no finding to tell. For plain details, pass --kinds, such as --kinds count,unique,lookup.")
    statements.write(table, found, options)
    if options.glossary is None and options.chat_model is None and (advice := glossary_advice(table, found)):
        statements.note(advice)
