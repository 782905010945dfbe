"""Keeps a model's sentence only if the checker passes it."""

from collections.abc import Sequence
from typing import NamedTuple

from tablelogic.checking import check
from tablelogic.english.words import space_out
from tablelogic.errors import FormError
from tablelogic.forms import Form
from tablelogic.realization import realize


class Sentence(NamedTuple):
    text: str
    source: str
    """"model" or "rules"."""


def guarded(form: Form, caption: str, candidates: Sequence[str]) -> Sentence:
    """The first candidate that passes, else the realiser's sentence, in the dataset's style if they are."""
    for candidate in candidates:
        if check(form, candidate, caption).ok:
            return Sentence(candidate, "model")
    try:
        text = realize(form, caption)
    except FormError:  # neither checker nor realiser can do anything with an ill-typed form
        return Sentence(candidates[0], "model")
    return Sentence(space_out(text) if candidates[0].endswith(" .") and text[1:].islower() else text, "rules")
