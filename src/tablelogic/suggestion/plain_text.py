"""Checks that a drafted name or phrase is a few plain words, which bring no figure or markup into a sentence."""

import re
import unicodedata

from tablelogic import lexicon
from tablelogic.english.words import CARDINALS, ORDINALS, PREPOSITIONS, TENS, singular
from tablelogic.glossary.phrasing import phrase_of
from tablelogic.glossary.units import scale_of

WORDED_KEYS = ("rows", "name", "unit", "counted", "holds", "fails", "phrase")

_MAX_WORDS = {"rows": 4, "unit": 5}
_MOST_WORDS = 12
_MAX_CHARACTERS = 90
_SIGNS = " -–'’,/&%°()." + lexicon.CURRENCY_SIGNS
_POWER = re.compile(r"(?<=m)[²³]|(?<=ft)[²³]|(?<=\bCO)[2₂]\b")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_LETTERS = re.compile(r"[^\W\d_]+")
_LINK_OR_STOP = re.compile(r"(?<!\d)\.|\.(?!\d)|//|--|^[-,/]")
_INITIALS = re.compile(r"\b(?:[A-Z]\.){2,}")
_DIGITS_OF = {word: str(number) for words in (CARDINALS, ORDINALS) for number, word in enumerate(words)}
_NUMBER_WORDS = {*CARDINALS, *ORDINALS, *TENS} - lexicon.words("suggestion.not_figures")
_NUMBER_WORDS |= lexicon.words("suggestion.figures")


def fault_in(key: str, text: str, header: str) -> str:
    """Return why the text cannot stand in a sentence, or "". It may repeat the header's own numbers."""
    text = _INITIALS.sub("US", _POWER.sub("", text.replace("{}", "x") if key == "phrase" else text))
    if len(text) > _MAX_CHARACTERS or len(text.split()) > _MAX_WORDS.get(key, _MOST_WORDS):
        return "it is too long"
    if _LINK_OR_STOP.search(text) or not all(map(_is_plain, text)) or text.count("(") != text.count(")"):
        return "it has markup or signs that a name does not need"
    if key == "rows" and not PREPOSITIONS.isdisjoint(text.lower().split()):
        return "its plural would fall on the wrong word"
    shown = _shown_by(header)
    figures = [number.replace(",", "") for number in _NUMBER.findall(text)]
    figures += [word for word in map(_stem, _LETTERS.findall(text)) if word in _NUMBER_WORDS]
    if key == "unit":
        figures += [scale_of(word.lower()) for word in _LETTERS.findall(text) if _is_scale(word, text)]
    if stray := next((one for one in figures if one not in shown and _DIGITS_OF.get(one) not in shown), None):
        return f"it has a figure, {stray!r}, that the header does not show"
    return ""


def is_shown(text: str, header: str) -> bool:
    """Return whether the header has every word of the text."""
    words = {_stem(word) for word in _LETTERS.findall(text)}
    return bool(words) and words <= _shown_by(header)


def shares_a_word(text: str, other: str) -> bool:
    words = {_stem(word) for word in _LETTERS.findall(text)} - PREPOSITIONS
    return not words.isdisjoint(_shown_by(other))


def _shown_by(header: str) -> set[str]:
    words = {_stem(word) for word in _LETTERS.findall(f"{header} {' '.join(phrase_of(header).words)}")}
    numbers = {number.replace(",", "") for number in _NUMBER.findall(header)} | set(re.findall(r"\d+", header))
    numbers |= {f"{thousands}000" for thousands in re.findall(r"(?i)(\d+)k\b", header)}
    return words | numbers | set(filter(None, map(scale_of, words)))


def _stem(word: str) -> str:
    return singular(unicodedata.normalize("NFKC", word).lower())


def _is_scale(word: str, unit: str) -> bool:
    """Return whether the word multiplies the figure. By itself, "m" is a metre and "K" a kelvin."""
    is_money = any(sign in unit for sign in lexicon.CURRENCY_SIGNS) or bool(re.search("[A-Z]{3}", unit))
    return bool(scale_of(word.lower())) and (word not in ("m", "K") or is_money)


def _is_plain(character: str) -> bool:
    return character in _SIGNS or character.isdecimal() or (character.isalpha() and not character.isnumeric())
