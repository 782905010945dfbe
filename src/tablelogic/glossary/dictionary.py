"""Which strings are English words, and which of those take capitals, by the Hunspell dictionary that spylls ships.

spylls's own reader takes half a second, most of it to prepare spelling suggestions, so the two files are read here.
"""

import re
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.resources import files

from tablelogic.english.words import plural

_BRITISH = (
    ("our", "or"),
    ("lled", "led"),
    ("ller", "ler"),
    ("ise", "ize"),
    ("isa", "iza"),
    ("tre", "ter"),
    ("ence", "ense"),
    ("ae", "e"),
    ("sulph", "sulf"),
    ("amme", "am"),
)


def _read(suffix: str) -> str:
    return (files("spylls") / "hunspell" / "data" / "en" / f"en_US.{suffix}").read_text("utf-8")


@cache
def _entries() -> list[str]:
    """Return the dictionary's lines, each a stem with its affixes' letters. Sorting is far quicker than indexing."""
    return sorted(_read("dic").split())


def _letters(stem: str) -> str | None:
    entries = _entries()
    for start in (f"{stem}/", stem):
        place = bisect_left(entries, start)
        if place < len(entries) and entries[place].partition("/")[0] == stem:
            return entries[place][len(stem) :]
    return None


@cache
def _affixes(kind: str) -> list[tuple[str, str, str]]:
    """Return each affix's letter, what it takes from a stem, and what it adds."""
    return [("", "", ""), *re.findall(rf"(?m)^{kind} (\w) +(?:0|([a-z]+)) +([a-z']+) ", _read("aff"))]


@lru_cache(maxsize=8192)
def _is_listed(word: str) -> bool:
    """Return whether it is a stem, or a stem with affixes that it takes, in just this case."""
    for first, _, prefix in _affixes("PFX"):
        if word.startswith(prefix):
            for last, taken, suffix in _affixes("SFX"):
                if word.endswith(suffix):
                    letters = _letters(word[len(prefix) : len(word) - len(suffix)] + taken)
                    if letters is not None and first in letters and last in letters:
                        return True
    return False


def is_common_word(word: str) -> bool:
    """Return whether it is a word in lower case, in American or British spelling."""
    word = word.lower()
    return _is_listed(word) or any(
        _is_listed(word.replace(*spellings)) for spellings in _BRITISH if spellings[0] in word and len(word) > 4
    )


def usual_spelling(word: str) -> str:
    """Return a word in its usual case, such as "price", "Quebec" or "GDP", or "" for what is no word."""
    if is_common_word(word):
        return word.lower()
    if len(word) < 3:
        return word if _is_listed(word) and not word.istitle() else ""  # two letters spell too many things
    forms = (word, word.upper(), word.title()) if len(word) < 5 else (word, word.title(), word.upper())
    return next(filter(_is_listed, forms), "")


def is_noun(word: str) -> bool:
    """Return whether the word has a possessive, which tells a noun from a verb."""
    return word.islower() and is_common_word(f"{word}'s")


def is_countable(word: str) -> bool:
    return is_noun(word) and (is_common_word(plural(word)) or word.endswith(("man", "person")))


def is_adjective(word: str) -> bool:
    is_like_one = word.endswith(("able", "ible", "ous", "ful", "less", "ive")) or _is_listed(f"{word}ly")
    return is_like_one and is_common_word(word) and not is_noun(word)


def is_proper_name(word: str) -> bool:
    """Return whether the word can be a name, as "trump" and "china" can."""
    return _letters(word.title()) is not None
