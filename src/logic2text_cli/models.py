"""What `--model` names: the rules, or a trained model behind the guard."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from tablelogic import InputError
from tablelogic.io.records import Record
from tablelogic.writing import Rules, Sentence, write

if TYPE_CHECKING:
    from logic2text.generation.writer import Writer

RULES = "rules"
MODEL_HELP = "a folder, a Hub id, or 'rules' for no model (default: the model in the package)"

Results = list[Sentence | InputError]


def add_exact(parser: ArgumentParser) -> None:
    parser.add_argument("--exact", action="store_true", help="use stock `generate` instead of the fast path")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--model", help=MODEL_HELP)
    parser.add_argument(
        "--no-guard", dest="guard", action="store_false", help="keep sentences that the checker rejects"
    )
    add_exact(parser)


def load_writer(model: str | None, exact: bool) -> "Writer":
    from logic2text.generation.writer import Writer
    from logic2text.loading import DEFAULT_MODEL, load_trained

    return Writer(*load_trained(DEFAULT_MODEL if model is None else model), exact)


def sentence_writer(options: Namespace) -> Callable[[Sequence[Record]], Results]:
    """A function from records to a sentence, or an error, for each."""
    proposer = Rules() if options.model == RULES else load_writer(options.model, options.exact)
    return lambda records: write(records, proposer, options.guard)
