"""The options with which `glossary`, `describe` and `compare` have a chat model draft the glossary."""

import os
import re
from argparse import ArgumentParser, Namespace

from logic2text_cli import options as shared
from logic2text_cli.statements import note
from tablelogic import InputError, Table
from tablelogic.errors import shorten, warn
from tablelogic.glossary.meanings import Role
from tablelogic.language.matching import name_key
from tablelogic.suggestion import with_suggestions
from tablelogic.suggestion.chat import DEFAULT_TIMEOUT, KEY_VARIABLE, ChatModel
from tablelogic.suggestion.prompt import messages_for, summaries_to_send


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("having a chat model draft the glossary (it is sent a summary of the table)")
    group.add_argument("--chat-model", metavar="NAME", help="a model of the Hub's providers, or of --chat-url's server")
    group.add_argument(
        "--chat-url", metavar="URL", help=f"an OpenAI-compatible server; its key, if it needs one, is ${KEY_VARIABLE}"
    )
    group.add_argument("--chat-no-values", action="store_true", help="send only headers, types and counts")
    group.add_argument("--chat-preview", action="store_true", help="print what would be sent, send nothing, and stop")
    group.add_argument(
        "--chat-timeout",
        type=shared.positive,
        metavar="SECONDS",
        help=f"how long to wait for each attempt (default: {DEFAULT_TIMEOUT})",
    )


def preview(table: Table, options: Namespace) -> None:
    """Print the messages that the model would get."""
    messages = messages_for(table, summaries_to_send(table, not options.chat_no_values))
    shared.write_lines(f"[{message['role']}]\n{message['content']}\n" for message in messages)


def drafted(options: Namespace, *tables: Table) -> list[Table]:
    """Return the tables with the glossary that the options' model drafts, or as they are if no model is named."""
    if options.chat_model is None:
        if stray := next((name for name in ("url", "no_values", "timeout") if getattr(options, f"chat_{name}")), None):
            raise InputError(f"--chat-{stray.replace('_', '-')} needs a model. Pass --chat-model NAME too.")
        return list(tables)
    model = ChatModel(options.chat_model, options.chat_url, timeout=options.chat_timeout or DEFAULT_TIMEOUT)
    if model.url:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # or the client would call the Hub as well
    note(f"Asking {model.name} on {model.server} for a glossary.")
    found = with_suggestions(tables, model, not options.chat_no_values, _asked_about(tables[-1], options))
    before, after = tables[-1].glossary, found[-1].glossary
    if hidden := [one.header for one in after.columns if one.role is Role.IGNORE is not before[one.header].role]:
        note(f"The draft ignores {shorten(', '.join(map(repr, hidden)), 400)}.")
    if guessed := [f"{one.unit} for {one.header!r}" for one in after.columns if "unit" in one.guesses]:
        warn(f"The table does not show these units, which are the model's guesses: {shorten(', '.join(guessed), 400)}.")
    return found


def _asked_about(table: Table, options: Namespace) -> list[str]:
    """Return the headers that --about and --where name, which the draft must leave in use."""
    names = getattr(options, "about", None) or []
    names = [*names, *(re.split("[!<>=]", condition)[0] for condition in getattr(options, "where", None) or [])]
    return [header for header in table.header if name_key(header) in map(name_key, names)]
