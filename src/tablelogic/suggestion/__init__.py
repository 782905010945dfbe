"""Has a chat model draft a table's glossary. The reply is data: only the entries that pass every check are used."""

from collections.abc import Collection, Sequence
from typing import Any

from tablelogic.description.focus import open_table
from tablelogic.errors import warn
from tablelogic.glossary.overrides import FORMAT_VERSION
from tablelogic.suggestion.chat import DEFAULT_TIMEOUT, ChatModel
from tablelogic.suggestion.prompt import messages_for, summaries_to_send
from tablelogic.suggestion.review import marked, review, with_entries
from tablelogic.table import Table

_TOKENS_AT_LEAST = 500
_TOKENS_PER_COLUMN = 100
_MAX_WARNINGS = 20


class SuggestedGlossary(dict[str, Any]):
    """A mapping for any `glossary=` option. It prints as a whole glossary file, with its guesses marked.

    Attributes:
        table: The table with this glossary.
    """

    def __init__(self, table: Table) -> None:
        stated = table._stated
        super().__init__(
            format_version=FORMAT_VERSION,
            read=table._options.given(),
            durations=table.durations,
            **stated.table,
            columns=stated.columns,
        )
        self.table = table

    def __str__(self) -> str:
        return self.table._glossary_yaml()


def suggest_glossary(
    table: Any,
    model: str,
    url: str | None = None,
    *,
    token: str | None = None,
    send_values: bool = True,
    timeout: float = DEFAULT_TIMEOUT,
    **options: Any,
) -> SuggestedGlossary:
    """Ask a chat model what a table's rows and columns mean.

    The model gets the headers, the types, summary figures and a few values of each column. An entry of its reply that
    fails a check is dropped with a `TableWarning`, and the user's own glossary outranks the rest.

    Args:
        table: A `Table`, a path or a data frame.
        model: The model's name on the Hub, or on the server at `url`.
        url: The address of an OpenAI-compatible server. Without one, the Hub's Inference Providers are asked.
        token: The key. By default, the Hub token for the Hub, and `$LOGIC2TEXT_CHAT_KEY` for a `url`.
        send_values: If False, no cell and no figure but the counts of rows is sent.
        timeout: The seconds to wait for each of up to three attempts.
        **options: How to read a table that is not a `Table` yet, such as `glossary=` and `encoding=`.

    Returns:
        A mapping to pass as `glossary=`. Its `str` is a glossary file, and its `table` is the table that has it.

    Raises:
        InputError: If the server cannot be reached, refuses, or gives no glossary.

    Example:
        >>> from tablelogic import describe
        >>> glossary = suggest_glossary("cars.csv", "qwen3:32b", "http://localhost:11434/v1")  # doctest: +SKIP
        >>> print(describe("cars.csv", glossary=glossary))  # doctest: +SKIP
    """
    chat = ChatModel(model, url, token, timeout)
    return SuggestedGlossary(with_suggestions([open_table(table, options)], chat, send_values)[0])


def with_suggestions(
    tables: Sequence[Table], chat: ChatModel, send_values: bool = True, needed: Collection[str] = ()
) -> list[Table]:
    """Return a table, or an earlier and a later one, with one drafted glossary. The model is told of the last."""
    summaries = summaries_to_send(tables[-1], send_values)
    reply = chat.ask(messages_for(tables[-1], summaries), _TOKENS_AT_LEAST + _TOKENS_PER_COLUMN * len(summaries))
    kept, dropped = review(reply, summaries, tables, needed)
    for one in dropped[:_MAX_WARNINGS]:
        warn(f"Dropped from the draft, {one}")
    if len(dropped) > _MAX_WARNINGS:
        warn(f"{len(dropped) - _MAX_WARNINGS:,} more entries were dropped from the draft.")
    if not kept:
        warn(f"The draft by {chat.name} adds nothing to the glossary.")
    drafted = [with_entries(table, kept) for table in tables]
    for table, original in zip(drafted, tables, strict=True):
        # A column that is read as before has given its warnings.
        table._columns = {at: one for at, one in original._columns.items() if table._settled(at)[0] is one}
        table.glossary = marked(table, kept)
    return drafted
