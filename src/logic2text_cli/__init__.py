"""The `logic2text` command. Each subcommand imports what it needs when it runs, so `--help` is instant."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib.metadata import version

from logic2text_cli import audit, augment, check, describe, draw, evaluate, execute, generate, glossary, register, sweep
from logic2text_cli.options import BAD_INPUT
from tablelogic import InputError

_COMMANDS = (generate, describe, glossary, evaluate, execute, check, augment, audit, sweep, draw, register)
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="logic2text", description="Sentences that say exactly what a logical form says."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('logic2text')}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in _COMMANDS:
        subparser = subparsers.add_parser(
            command.__name__.rpartition(".")[2], help=command.__doc__, description=command.__doc__
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    options = parser.parse_args(arguments)

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
        try:
            status = options.run(options) or 0
            sys.stdout.flush()
            return status
        except BrokenPipeError:  # the reader, such as `head`, has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        except (InputError, OSError) as error:
            print(f"error: {error}", file=sys.stderr)
            return BAD_INPUT
        except KeyboardInterrupt:
            return _INTERRUPTED
