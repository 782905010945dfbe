"""Start a web page that describes and compares tables, writes from forms and audits pairs."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from importlib.util import find_spec

from logic2text_cli import models
from logic2text_cli import options as shared
from tablelogic import InputError

_LAST_PORT = 65_535


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--model", default=models.DEFAULT, help=f"{models.MODEL_HELP} (default: {models.DEFAULT})")
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 lets other machines in, with no login (default: 127.0.0.1)"
    )
    parser.add_argument("--port", type=_port, help="(default: the first free one from 7860)")


def run(options: Namespace) -> None:
    if not find_spec("gradio"):
        raise InputError("the page needs Gradio. In the project's folder, run: pip install '.[app]'")

    from logic2text_app.app import serve

    try:
        serve(models.location(options.model), options.host, options.port, rules_only=options.model == models.RULES)
    except OSError as error:  # Gradio's own advice is for programmers
        raise InputError(
            f"cannot listen at {options.host}:{options.port or 7860}. The port may be in use, or the address not this "
            "machine's. Pass another --port or --host."
        ) from error


def _port(text: str) -> int:
    if (port := shared.positive(text)) > _LAST_PORT:
        raise ArgumentTypeError(f"the last port is {_LAST_PORT}")
    return port
