"""The `logic2text` command. Only the subcommand that runs is imported, so that it starts quickly."""

import argparse
import atexit
import gc
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from logic2text_cli.options import BAD_INPUT
from tablelogic import InputError
from tablelogic.engines.databases import redact
from tablelogic.engines.urls import passwords_in
from tablelogic.io.files import STANDARD_STREAM, require_file
from tablelogic.io.outputs import opened, protecting_inputs

_COMMANDS = (
    "describe", "compare", "refresh", "glossary", "serve", "mcp", "execute", "generate",
    "check", "evaluate", "ratings", "register", "augment", "sweep", "draw", "audit",
)  # fmt: skip
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_INTERRUPTED = 130
_BROKEN_PIPE = 141
_MODEL_FILES = ("*.safetensors", "*config.json", "tokenizer*")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, by default that of `sys.argv`, and return its exit status."""
    # Modules and cells last until the end, and Python's search for cycles among them would take a fifth of the time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    passwords = [one for text in arguments or sys.argv[1:] if "://" in text for one in passwords_in(text)]

    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:  # which may repeat an argument
            super().error(redact(passwords, message))

    parser = Parser(prog="logic2text", description="Sentences that say exactly what a logical form says.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('logic2text')}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in _COMMANDS:
        _add_command(subparsers, name, sys.argv[1:] if arguments is None else arguments)
    options = parser.parse_args(arguments)

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    with _exiting_on_signals(), warnings.catch_warnings(), ExitStack() as options.connections:
        warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
        named = {f"{flag} {path}": path for flag, path in getattr(options, "outputs", {}).items()}
        status = _BROKEN_PIPE if named else 0  # stands if a closed pipe ends the run, perhaps with a file unwritten
        try:
            with protecting_inputs(named | {"standard output": STANDARD_STREAM}), opened(None):
                _protect_model(options)
                status = options.run(options) or 0
            return status
        except (InputError, OSError) as error:
            print(f"error: {redact(passwords, str(error))}", file=sys.stderr)
            return BAD_INPUT
        except KeyboardInterrupt:
            return _INTERRUPTED


def _add_command(subparsers: Any, name: str, arguments: Sequence[str]) -> None:
    """Add a subcommand. Unless the arguments name it, its docstring is read without importing it."""
    if name not in arguments:
        source = Path(__file__).with_name(f"{name}.py").read_text("utf-8")
        subparsers.add_parser(name, help=source.split('"""')[1])
        return
    command = import_module(f"{__name__}.{name}")
    subparser = subparsers.add_parser(name, help=command.__doc__, description=command.__doc__)
    command.add_arguments(subparser)
    subparser.set_defaults(run=command.run)


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into an ordinary exit, which removes temporary files. `nohup` keeps its effect."""

    def leave(number: int, _: object) -> NoReturn:
        for one in handled:
            signal.signal(one, signal.SIG_IGN)  # a closing terminal may send a second, which must not stop the clean-up
        raise SystemExit(128 + number)

    is_main = threading.current_thread() is threading.main_thread()
    named = [one for one in signal.Signals if is_main and one.name in ("SIGTERM", "SIGHUP")]
    handled = [one for one in named if signal.getsignal(one) == signal.SIG_DFL]
    for one in handled:
        signal.signal(one, leave)
    try:
        yield
    finally:
        for one in handled:
            if signal.getsignal(one) is leave:
                signal.signal(one, signal.SIG_DFL)


def _protect_model(options: argparse.Namespace) -> None:
    """Refuse to overwrite a model's files, which are inputs too, though other libraries read them."""
    for folder in filter(None, (getattr(options, name, None) for name in ("model", "against"))):
        for pattern in _MODEL_FILES:
            for file in filter(os.path.isfile, Path(folder).glob(pattern)):
                require_file(file)
