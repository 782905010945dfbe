"""Keeps a model's sentence only if the checker passes it."""

import re
import warnings
from collections.abc import Sequence
from typing import NamedTuple

from tablelogic.checking import verdict_on
from tablelogic.claims.tools.terms import Terms
from tablelogic.english.row_nouns import row_nouns
from tablelogic.english.words import WORD, singular, space_out
from tablelogic.errors import FormError, shorten
from tablelogic.language.forms import Form
from tablelogic.realization import realize
from tablelogic.tables.table import Table
from tablelogic.writing.quoting import misquotes

MODEL, RULES = "model", "rules"
_SPARE_REPEATS = 2


class Sentence(NamedTuple):
    text: str
    source: str


def guarded(form: Form, caption: str, candidates: Sequence[str], source: Terms | Table | None = None) -> Sentence:
    """The first candidate that passes every test here, else the realiser's sentence in the candidates' style.

    For a user's table the guard is closed: no word may come from outside the form, the glossary, the caption and
    the checker's own list, and the names that the rules quote must stand whole.
    """
    table = source if isinstance(source, Table) else None
    try:
        by_rules = realize(form, caption, table=table)
    except FormError as error:  # neither checker nor realiser can do anything with an ill-typed form
        warnings.warn(f"the sentence for {shorten(str(form))} cannot be checked: {error.cause}", stacklevel=2)
        return Sentence(candidates[0], MODEL)
    for candidate in candidates:
        if _repeats(candidate) > _repeats(by_rules) + _SPARE_REPEATS or _stutters(candidate) - _stutters(by_rules):
            continue
        if _renames_rows(form, caption, candidate):
            continue
        if table is not None and misquotes(candidate, by_rules, form.root, table):
            continue
        if verdict_on(form, candidate, caption, Terms() if source is None else source, strict=table is not None):
            return Sentence(candidate, MODEL)
    is_like_the_data = candidates[0].endswith(" .") and f"{caption} {form}".islower()
    return Sentence(space_out(by_rules) if is_like_the_data else by_rules, RULES)


def _renames_rows(form: Form, caption: str, sentence: str) -> bool:
    """Where the caption is just the rows' noun, "clubs" must not become "matches"."""
    if " " in caption or not row_nouns(f"the {caption}"):
        return False
    known = set(map(singular, WORD.findall(f"{caption} {form}".lower())))
    return not known.issuperset(row_nouns(sentence))


def _repeats(sentence: str) -> int:
    """Runs of three words that were said before. The checker does not mind a clause that is said twice."""
    words = WORD.findall(sentence.lower())
    runs = list(zip(words, words[1:], words[2:], strict=False))
    return len(runs) - len(set(runs))


def _stutters(sentence: str) -> set[str]:
    """Words that stand twice in a row."""
    return set(re.findall(r"\b([^\W\d_]+) \1\b", sentence.lower()))
