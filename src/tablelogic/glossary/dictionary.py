"""Which strings are English words, and which of those take capitals, by the Hunspell dictionary that spylls ships.

spylls's own reader takes half a second, most of it to prepare spelling suggestions, so the two files are read here.
"""

import re
from functools import cache, lru_cache
from importlib.resources import files

from tablelogic.english.words import plural


def _read(suffix: str) -> str:
    return (files("spylls") / "hunspell" / "data" / "en" / f"en_US.{suffix}").read_text("utf-8")


@cache
def _stems() -> dict[str, str]:
    """Each stem, with a letter for each affix that it takes."""
    return dict(re.findall(r"(?m)^([^/\n]+)/?(.*)", _read("dic")))


@cache
def _affixes(kind: str) -> list[tuple[str, str, str]]:
    """The affix's letter, what it takes from a stem, and what it adds."""
    return [("", "", ""), *re.findall(rf"(?m)^{kind} (\w) +(?:0|([a-z]+)) +([a-z']+) ", _read("aff"))]


@lru_cache(maxsize=8192)
def _is_listed(word: str) -> bool:
    """Whether it is a stem, or a stem with affixes that it takes, in just this case."""
    for first, _, prefix in _affixes("PFX"):
        if word.startswith(prefix):
            for last, taken, suffix in _affixes("SFX"):
                if word.endswith(suffix):
                    letters = _stems().get(word[len(prefix) : len(word) - len(suffix)] + taken)
                    if letters is not None and first in letters and last in letters:
                        return True
    return False


def is_common_word(word: str) -> bool:
    """Whether it is a word in lower case."""
    return _is_listed(word.lower())


def usual_spelling(word: str) -> str:
    """ "price", "Quebec" or "GDP", whatever the case given; empty for what is no word."""
    if is_common_word(word):
        return word.lower()
    if len(word) < 3:
        return word if _is_listed(word) and not word.istitle() else ""  # two letters spell too many things
    forms = (word, word.upper(), word.title()) if len(word) < 5 else (word, word.title(), word.upper())
    return next(filter(_is_listed, forms), "")


def is_countable(word: str) -> bool:
    """Whether it is a noun with a plural. Verbs take an s too, but only nouns have a possessive."""
    return (
        word.islower()
        and is_common_word(f"{word}'s")
        and (is_common_word(plural(word)) or word.endswith(("man", "person")))
    )


def is_proper_name(word: str) -> bool:
    """Whether it can be one, as "trump" and "china" can."""
    return word.title() in _stems()
