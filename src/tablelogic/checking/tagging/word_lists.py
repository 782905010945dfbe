"""The word lists that several parts of the checker share: function words, synonyms and units."""

from collections.abc import Iterable
from functools import lru_cache

from tablelogic import lexicon
from tablelogic.checking.tagging.tokens import stem
from tablelogic.english.words import PREPOSITIONS, word_set
from tablelogic.lexicon import CURRENCY_SIGNS

FUNCTION_WORDS = PREPOSITIONS | lexicon.words("checker.function_words")
APPROXIMATIONS = lexicon.words("checker.approximations")
CURRENCIES = frozenset(CURRENCY_SIGNS)
AUXILIARIES = lexicon.words("checker.auxiliaries")

# Cells that say that there is nothing, which any negation can say.
BLANKS = lexicon.words("checker.blanks")

VALUE_SYNONYMS = {cell: phrases.split(", ") for cell, phrases in lexicon.mapping("checker.value_synonyms").items()}
_SYNONYM_GROUPS = [
    frozenset(map(stem, [word, *others.split()])) for word, others in lexicon.mapping("checker.column_synonyms").items()
]
_CONTRASTS = [
    [set(map(stem, member.split("/"))) for member in members.split()]
    for members in lexicon.mapping("checker.column_contrasts").values()
]
_UNITS = [
    word_set(spellings)
    for spellings in (
        *map(" ".join, lexicon.mapping("units.currencies").items()),
        *lexicon.mapping("checker.units").values(),
    )
]


def units_of(words: Iterable[str]) -> set[frozenset[str]]:
    """Return the units that any of these words may mean, each as the set of its spellings."""
    return {unit for word in words for unit in _UNITS if word in unit}


@lru_cache(maxsize=4096)
def synonyms_of(key: str) -> frozenset[str]:
    """Return the stems that may stand for this stem in a column's name."""
    return frozenset(synonym for group in _SYNONYM_GROUPS if key in group for synonym in group)


def contrasts_of(keys: set[str]) -> tuple[set[str], set[str]]:
    """Return the words that tell a column from its siblings, and those that would name a sibling."""
    telling: set[str] = set()
    rivals: set[str] = set()
    for members in _CONTRASTS:
        if any(keys & member for member in members):
            for member in members:
                (telling if keys & member else rivals).update(member)
    return telling, rivals - {"for", "total"}  # these two are too common to rule anything out
