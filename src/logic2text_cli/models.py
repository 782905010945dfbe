"""What `--model` names: the rules, or a trained model behind the guard."""

from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING

from tablelogic.writing import RULES, Proposer, Rules

if TYPE_CHECKING:
    from logic2text.generation.writer import Writer

DEFAULT = "default"
MODEL_HELP = f"a folder, a Hub id, {DEFAULT!r} for the model in the package, or {RULES!r} for no model"


def add_exact(parser: ArgumentParser) -> None:
    parser.add_argument("--exact", action="store_true", help="use stock `generate` instead of the fast path")


def add_arguments(parser: ArgumentParser, default: str = DEFAULT) -> None:
    parser.add_argument("--model", default=default, help=f"{MODEL_HELP} (default: {default})")
    parser.add_argument(
        "--no-guard", dest="guard", action="store_false", help="keep the model's sentence even if it is doubtful"
    )
    add_exact(parser)


def location(model: str | None) -> str | None:
    """Return the folder or Hub id that `--model` names, or None for the default. A folder called "default" counts."""
    return None if model == DEFAULT and not Path(model).is_dir() else model


def load_writer(model: str | None, exact: bool) -> "Writer":
    from logic2text.generation.writer import Writer
    from logic2text.loading import DEFAULT_MODEL, load_trained

    return Writer(*load_trained(DEFAULT_MODEL if location(model) is None else str(model)), exact)


def load_proposer(model: str, exact: bool) -> Proposer:
    return Rules() if model == RULES else load_writer(model, exact)
