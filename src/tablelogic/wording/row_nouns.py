"""Finds the nouns that a sentence uses for rows."""

import re

from tablelogic import lexicon
from tablelogic.english.words import singular
from tablelogic.glossary.headers import column_words

DEFAULT_NOUN = "entry"
"""Where there is no table, and neither caption nor form tells. The default model was trained with it."""
_EVENT_NOUNS = lexicon.words("english.event_nouns")
_BEFORE_A_ROW_NOUN = re.compile(
    r"\b(?:only|every|(?:the|most|all|two|three|four|five|\d\d?)(?= \w+s\b)|the(?= \w+ (?:with|that|against)))"
    r" (?=([a-z]+))"
)


def row_nouns(sentence: str) -> list[str]:
    """Return what the sentence calls rows, in the singular."""
    words = map(singular, _BEFORE_A_ROW_NOUN.findall(sentence.lower()))
    return [word for word in words if word in _EVENT_NOUNS or column_words(word).entity]
