"""Works out again, on new data, the statements that a user kept."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike
from typing import Any, NamedTuple

from tablelogic.description.focus import open_table
from tablelogic.description.statement import Statement
from tablelogic.description.statement_list import Statements
from tablelogic.errors import InputError, collected_warnings, warn
from tablelogic.refreshing.comparisons import ComparisonRenewer
from tablelogic.refreshing.kept import Lapsed, read_kept
from tablelogic.refreshing.points import has_another_point
from tablelogic.refreshing.renewal import Renewer


class Dropped(NamedTuple):
    """A kept statement that no longer holds."""

    text: str
    reason: str


class Refreshed(Statements):
    """The statements that still hold, in their old order. `dropped` lists the others."""

    def __init__(self) -> None:
        super().__init__()
        self.dropped: list[Dropped] = []


def refresh(
    kept: str | PathLike[str] | Iterable[Statement | Mapping[str, Any]], table: Any, later: Any = None, **options: Any
) -> Refreshed:
    """Work out statements again on new data. A statement about the latest period moves on to the new latest one.

    Args:
        kept: a file from `--format jsonl`, or statements from `describe` or `compare`, or their records.
        table: the new data: a `Table`, a path or a data frame.
        later: a second table, if some statements compare two. The others are then about this one.
        options: how to read a table that is not a `Table` yet, such as `glossary=` and `encoding=`.

    Returns:
        The statements that still hold. One whose leader or direction has changed has its old sentence in `previous`.
        Those that no longer hold are in the list's `dropped`. Both cases also give a `TableWarning`.

    Raises:
        InputError: if a kept statement cannot be read, or none fits the table's columns.

    Example:
        >>> from tablelogic import describe
        >>> kept = describe({"Club": ["Leeds", "York", "Hull"], "Wins": [9, 4, 7]}, n=1)
        >>> print(refresh(kept, {"Club": ["Leeds", "York", "Hull"], "Wins": [12, 5, 8]}))
        Leeds had the most wins (12), while York had the fewest (5).
    """
    statements = read_kept(kept)
    tables = [open_table(one, options) for one in (table, later) if one is not None]
    if later is None and any(one.request.has_two_tables for one in statements):
        raise InputError("some of these statements compare two tables. Pass both, the earlier first.")
    if later is not None and not any(one.request.has_two_tables for one in statements):
        raise InputError("none of these statements compares two tables. Pass only the new one.")
    if not tables[-1].rows:
        raise InputError("the new table has no rows.")
    result, misfits = Refreshed(), []
    with collected_warnings() as notes, ExitStack() as stack:
        described, compared = Renewer(tables[-1], statements, stack), ComparisonRenewer(tables)
        for old in statements:
            try:
                new = (compared if old.request.command == "compare" else described).renewed(old)
            except (Lapsed, InputError) as error:
                result.dropped.append(Dropped(old.text, str(error).rstrip(".")))
                misfits += [error] if isinstance(error, InputError) else []
                continue
            result.append(replace(new, previous=old.text) if has_another_point(old, new) else new)
    for note in dict.fromkeys(notes):  # each search and comparison repeats them
        warn(note)
    if len(misfits) == len(statements):
        raise InputError(f"no statement fits this table: {misfits[0]}")
    for statement in (one for one in result if one.previous):
        warn(f'Changed: "{statement.previous}" is now "{statement.text}"')
    for text, reason in result.dropped:
        warn(f'No longer holds, and is left out: "{text}" The reason: {reason}.')
    return result
