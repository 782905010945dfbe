"""Errors about what a user gave us. Each message says where the fault is and how to mend it."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches

_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)


class InputError(ValueError):
    """A file, record, form or setting cannot be used as it is."""


class FormError(InputError):
    """A logical form is malformed or ill-typed. `position` counts characters from 0, where one is known."""

    def __init__(self, cause: str, position: int | None = None, text: str = "") -> None:
        self.cause = cause
        self.position = position
        message = cause
        if position is not None:
            start = max(0, position - 40)
            excerpt = text[start : position + 40].replace("\n", " ")
            message = f"{cause} (position {position})\n  {excerpt}\n  {' ' * (position - start)}^"
        super().__init__(message)


class TableWarning(UserWarning):
    """Something in a table was left out or read in one of several possible ways."""


def warn(message: str) -> None:
    if (notes := _notes.get()) is None:
        warnings.warn(message, TableWarning, stacklevel=3)
    else:
        notes.append(message)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """What this thread would `warn`. A server cannot use `catch_warnings`, which all threads share."""
    token = _notes.set(notes := list[str]())
    try:
        yield notes
    finally:
        _notes.reset(token)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the nearest choice, to append to a message; empty if none is near."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.5)
    return f" Did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""


def shorten(text: str, width: int = 80) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
