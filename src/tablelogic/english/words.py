"""Number words, plurals, articles and spacing."""

import re
from collections.abc import Sequence

import inflect

from tablelogic import lexicon
from tablelogic.language.forms import Node, texts_of
from tablelogic.language.operators import Kind


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


WORD = re.compile(r"[^\W_]+")
CARDINALS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
ORDINALS = (
    "zeroth", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth",
    "nineteenth", "twentieth",
)  # fmt: skip
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
PREPOSITIONS = lexicon.words("english.prepositions")

_INFLECT = inflect.engine()
_NOT_PLURAL = lexicon.words("english.not_plural")


def cardinal(number: int) -> str:
    return CARDINALS[number] if number <= 10 else str(number)


def ordinal(number: int) -> str:
    if number <= 10:
        return ORDINALS[number]
    suffix = "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def is_plural(word: str) -> bool:
    word = word.lower()
    regular = len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is", "'s", "ics"))
    return word in ("people", "children", "td's") or (regular and word.isalpha() and word not in _NOT_PLURAL)


def plural(noun: str) -> str:
    *before, last = noun.split()
    if len(last) > 1 and last.isalpha() and last.isupper() and before == [] and not last.endswith("S"):
        return f"{last}s"  # an acronym
    return " ".join([*before, last if is_plural(last) else _INFLECT.plural_noun(last)])


def singular(phrase: str) -> str:
    """Make the phrase's first plural singular: "goals against" gives "goal against"."""
    words = phrase.split()
    if first := next((word for word in words if is_plural(word) and word.isalpha()), None):
        words[words.index(first)] = str(_INFLECT.singular_noun(first) or first)
    return " ".join(words)


def with_article(phrase: str) -> str:
    word = phrase.lstrip('"').split(" ")[0]
    if digits := re.match(r"[0-9]{1,3}", word):
        word = str(_INFLECT.number_to_words(digits[0]))
    elif not re.search("[aeiouy]", word.lower()):  # "mph" is spelt out
        word = word[:1]
    return f"{_INFLECT.a(word or 'x').split()[0]} {phrase}"


def listed(items: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(items) if len(items) < 3 else f"{', '.join(items[:-1])} {joint} {items[-1]}"


def close_up(text: str) -> str:
    """Remove the dataset's spaces around punctuation: "smith ( usa ) 's" gives "smith (usa)'s"."""
    return re.sub(r"(?<=[(\[]) +| +(?=[,;:!?)\]]|\.(?!\w)|'s\b|n't\b)|(?<=\d) +(?=%)", "", text)


# A terminal would obey these, and the last ones reverse the text that follows.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202d\u202e]")


def as_sentence(text: str, root: Node) -> str:
    """Close up a text, and give it a capital and a full stop. A value, or a word such as "pH", keeps its spelling."""
    text = close_up(_CONTROL.sub(lambda code: repr(code[0])[1:-1], text))
    values = texts_of(root, Kind.VALUE)
    is_spelt = re.match("[a-z][A-Z]", text) or any(value and text.startswith(f"{value} ") for value in values)
    if str(root).islower() or not is_spelt:
        text = text[:1].upper() + text[1:]
    return text if text.endswith((".", "!", "?")) else f"{text}."


def set_apart(text: str) -> str:
    """Add the dataset's spaces around punctuation. This is the reverse of `close_up`."""
    return " ".join(re.sub(r"[();!?%]|[,:](?!\d)|'s\b|n't\b", r" \g<0> ", text).split())


def space_out(sentence: str) -> str:
    """Put a sentence in the dataset's style, which BLEU is computed on: lower case, with punctuation set apart."""
    return set_apart(re.sub(r"\.$", " .", sentence.lower()))
