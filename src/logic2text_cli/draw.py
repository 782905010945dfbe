"""Draw one example's tree, mask and attention as an HTML page."""

from argparse import ArgumentParser, Namespace

from logic2text_cli import models
from logic2text_cli import options as shared
from tablelogic import InputError, parse


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--form", required=True, help="a logical form")
    parser.add_argument("--caption", default="", help="the table's caption")
    parser.add_argument("--model", help="a folder or a Hub id (default: the model in the package)")
    parser.add_argument("--word", help="the word of the model's sentence whose attention shows first")
    shared.add_output(parser)


def run(options: Namespace) -> None:
    form = parse(options.form)
    if options.model == models.RULES:
        raise InputError("the rules have no mask and no attention. Name a trained model, or leave --model out.")

    from logic2text import draw

    shared.write_lines(
        [draw(form, options.caption, model=models.location(options.model), word=options.word)], options.output
    )
