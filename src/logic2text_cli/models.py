"""What `--model` names: the rules, or a trained model behind the guard."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from tablelogic import InputError, realize
from tablelogic.io.records import Record, form_of, name_of
from tablelogic.writing.guard import Sentence, guarded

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
    if options.model == RULES:
        return lambda records: [_by_rules(record) for record in records]
    writer = load_writer(options.model, options.exact)

    def encoded(record: Record) -> dict[str, list] | InputError:
        try:
            return writer.processor.encode(record, with_sentence=False)
        except InputError as error:
            return error

    def chosen(record: Record, beams: list[str]) -> Sentence:
        beams = [writer.processor.restore(beam, record) for beam in beams]
        if not options.guard:
            return Sentence(beams[0], "model")
        return guarded(form_of(record), record["topic"], beams)

    def write(records: Sequence[Record]) -> Results:
        features = [encoded(record) for record in records]
        beams = iter(writer.beams_in_order([feature for feature in features if isinstance(feature, dict)]))
        pairs = zip(records, features, strict=True)
        return [
            feature if isinstance(feature, InputError) else chosen(record, next(beams)) for record, feature in pairs
        ]

    return write


def _by_rules(record: Record) -> Sentence | InputError:
    try:
        return Sentence(realize(record["logic_str"], record["topic"]), RULES)
    except InputError as error:
        return InputError(f"{name_of(record)}: {error}")
