"""Number words, plurals, articles and spacing."""

import re
from collections.abc import Sequence

from tablelogic.language.forms import Node
from tablelogic.language.operators import Kind, leaves_of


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
PREPOSITIONS = word_set("of in on at for to by from with against per as after before over under between until since")

_IRREGULAR_PLURALS = {
    "person": "people",
    "child": "children",
    "series": "series",
    "species": "species",
    "aircraft": "aircraft",
}
_NOT_PLURAL = word_set(
    "series species news pos res gas lens as is was has its vs yes alias bias atlas canvas mars os ms"
)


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
    if last in _IRREGULAR_PLURALS:
        last = _IRREGULAR_PLURALS[last]
    elif re.search("[^aeiou]y$", last):
        last = last[:-1] + "ies"
    elif not is_plural(last):
        last += "es" if last.endswith(("s", "x", "z", "ch", "sh")) else "s"
    return " ".join([*before, last])


def singular(phrase: str) -> str:
    """The phrase with its first plural made singular: "goals against" gives "goal against"."""
    words = phrase.split()
    for index, word in enumerate(words):
        if is_plural(word) and word.isalpha():
            irregular = {many: one for one, many in _IRREGULAR_PLURALS.items()}
            words[index] = irregular.get(word) or re.sub(
                r"(?<=\w\w)ies$|(?<=ss|ch|sh)es$|s$", lambda end: "y" * (end[0] == "ies"), word
            )
            break
    return " ".join(words)


def with_article(phrase: str) -> str:
    word = phrase.lstrip('"').split(" ")[0]
    spelt_out = word.isupper() or not re.search("[aeiouy0-9]", word.lower())
    sound = (
        "[aefhilmnorsx]"
        if spelt_out
        else r"[aeio](?<!^e(?=u))(?!ne\b)|u(?!n[ia]|s[ae]|s$|k$|t[ie])|ho(ur|no)|8|1[18](?!\d)"
    )
    return f"{'an' if re.match(sound, word.lower()) else 'a'} {phrase}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(items) if len(items) < 3 else f"{', '.join(items[:-1])} and {items[-1]}"


def close_up(text: str) -> str:
    """Without the dataset's spaces around punctuation: "smith ( usa ) 's" gives "smith (usa)'s"."""
    return re.sub(r"(?<=[(\[]) +| +(?=[,;:!?)\]]|\.(?!\w)|'s\b|n't\b)|(?<=\d) +(?=%)", "", text)


def as_sentence(text: str, root: Node) -> str:
    """Closed up, with a capital and a full stop. "eBay" keeps its spelling, unless the whole form is in lower case."""
    text = close_up(text)
    values = [node.text for _, node in leaves_of(root, Kind.VALUE)]
    if str(root).islower() or not any(value and text.startswith(f"{value} ") for value in values):
        text = text[:1].upper() + text[1:]
    return text if text.endswith((".", "!", "?")) else f"{text}."


def set_apart(text: str) -> str:
    """With the dataset's spaces around punctuation: the reverse of `close_up`."""
    return " ".join(re.sub(r"[();!?%]|[,:](?!\d)|'s\b|n't\b", r" \g<0> ", text).split())


def space_out(sentence: str) -> str:
    """In the dataset's style, which BLEU is computed on: lower case, with punctuation set apart."""
    return set_apart(re.sub(r"\.$", " .", sentence.lower()))
