"""Infers how to say that rows have a flag, or are of a category."""

import re
from collections.abc import Sequence

from tablelogic import lexicon
from tablelogic.english.words import PREPOSITIONS, is_plural, plural, with_article, word_set
from tablelogic.glossary.dictionary import is_adjective, is_common_word, is_countable
from tablelogic.glossary.evidence import Evidence
from tablelogic.glossary.names import AGE_BAND
from tablelogic.tables.dates import weekday_named

_DEEDS = lexicon.mapping("headers.deeds")
_PEOPLE, _STATES = lexicon.words("headers.people"), lexicon.words("headers.states")
_PLACES, _DIVISIONS = lexicon.words("headers.places"), lexicon.words("headers.divisions")
_VENUES = lexicon.words("headers.venues")
_PLAIN_YES = word_set("yes y true t x on ✓ ✔ checked ja oui si")


def flag_phrases(column: Evidence, name: str, yes: str) -> tuple[str, str] | None:
    """Return what rows did or were where the flag holds, and where it does not. None if the header does not show."""
    is_plain = column.is_number or yes.lower() in _PLAIN_YES
    if name.startswith("answer to "):
        question = name.removeprefix("answer to ")
        if is_plain and column.distinct > 1:
            return f"answered yes to {question}", f"answered no to {question}"
        option = question if is_plain else f'"{yes}"'
        return f"chose {option}", f"did not choose {option}"
    words = name.split() if is_plain else yes.lower().split()  # "smoker" and "non-smoker" say it themselves
    first, last = words[0], words[-1]
    if first in ("has", "had") and len(words) > 1:
        thing = " ".join(words[1:])
        thing = with_article(thing) if is_countable(last) and not is_plural(last) else thing
        return f"had {thing}", f"did not have {thing}"
    if first in _DEEDS:
        thing = " ".join(["the", last] if len(words) == 2 and is_countable(last) else words[1:])
        return f"{first} {thing}".strip(), f"did not {_DEEDS[first]} {thing}".strip()
    says_is = is_plain and column.phrase.words[:1] in (("is",), ("was",)) and '"' not in name
    if _is_state(words) or says_is:
        is_noun = last in _PEOPLE or (not _is_state(words) and is_countable(last))
        state = plural(" ".join(words)) if is_noun else " ".join(words)
        return f"were {state}", f"were not {state}"
    return None


def literal_flag_phrases(column: Evidence, yes: str) -> tuple[str, str]:
    """Return phrases that say only what the cells hold, for a header that is no plain state or deed."""
    header = column.header.rstrip("?")
    if column.is_number and not all(map(is_common_word, column.phrase.words or [header])):
        return f'had a 1 for "{header}"', f'had {"a 0" if 0 in column.counts else "nothing"} for "{header}"'
    mark = f'"{header}"' if column.is_number or yes.lower() in _PLAIN_YES else f'"{yes}" for "{header}"'
    return f"were marked {mark}", f"were not marked {mark}"


def category_phrase(column: Evidence, name: str) -> str:
    """Return a template such as "in {}" that can follow the rows' noun, or "" where none is sure to fit."""
    head = name.lower().split()[-1]
    if column.share(weekday_named) == 1:
        return "on {}"
    if column.phrase.question or not column.filled:
        return ""
    if column.is_number or column.share(lambda cell: len(cell) < 3 or cell.isdigit()) > 0.8:
        preposition = "in" if head in _DIVISIONS else "at" if head in _VENUES else ""
        return f"{preposition} {name} {{}}" if preposition and column.column.sample is None else ""
    if name == "age group" and column.share(AGE_BAND.fullmatch) == 1:
        return "aged {}"
    if " " in name:
        return ""
    if head in _DIVISIONS:
        return "in {}" if column.share(lambda cell: head in cell.lower()) > 0.5 else f"in the {{}} {name}"
    # A ticket's state is "open", and a game's venue "home".
    are_names = column.share(lambda cell: is_common_word(cell.split()[-1])) <= 0.5
    if are_names and head in _PLACES | _VENUES:
        return "in {}" if head in _PLACES else "at {}"
    return ""


def _is_state(words: Sequence[str]) -> bool:
    """Return whether the words can follow "were": "late", "cancelled", "on time", "smoker"."""
    first, last = words[0], words[-1]
    if first in PREPOSITIONS:  # but "OverTime" is one word
        return len(words) > 1 and not is_common_word("".join(words))
    is_participle = bool(re.fullmatch(r"[a-z]{2,}[^e]ed", first))
    is_quality = len(words) == 1 and (first in _STATES or is_participle or is_adjective(first))
    return (last in _PEOPLE and len(words) < 3) or is_quality or (is_participle and words[1] in PREPOSITIONS)
