"""Cuts sentences, values and column names into tokens that can be compared across spellings."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import snowballstemmer

from tablelogic.english.words import CARDINALS, ORDINALS, TENS
from tablelogic.lexicon import CURRENCY_SIGNS
from tablelogic.tables.dates import MONTH_NAMES, MONTHS, YEAR
from tablelogic.tables.numbers import LETTER_SCALES, SCALES

_TOKEN = re.compile(
    r"(?P<number>[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)(?P<ordinal>(?:st|nd|rd|th)\b)?"
    rf"|n't|[^\W0-9_]+|[-+#,;()<>%{CURRENCY_SIGNS}]"
)
_NUMBER_WORDS = (
    {word: (number, False) for number, word in enumerate(CARDINALS)}
    | {word: (10 * tens, False) for tens, word in enumerate(TENS, start=2)}
    | {word: (number, True) for number, word in enumerate(ORDINALS)}
    | {f"{word[:-1]}ieth": (10 * tens, True) for tens, word in enumerate(TENS, start=2)}
    | {"once": (1, False), "twice": (2, False), "thrice": (3, False), "dozen": (12, False)}
)
_MULTIPLIERS = {"hundred": 100} | {word: 10**exponent for word, exponent in (SCALES | LETTER_SCALES).items()}
_PLAIN_CHARACTERS = str.maketrans("−–—’", "---'")
_MINUS = re.compile(rf"(?<![\w%)-])-[{CURRENCY_SIGNS}]?$")
# Spellings that are rewritten before the text is cut into tokens.
_REWRITES = (
    (re.compile(r" ?'s\b"), ""),
    (re.compile(r"n't\b"), " n't"),
    (re.compile(r"\bout(scor|sold|sell|earn|weigh|number|poll|spen[dt])(ed|es?|s|)\b"), r"\1\2 more than"),
    (re.compile(r"\ba(?= (million|billion|thousand)\b)"), "one"),
    (re.compile(r"(?<=\w)-?fold\b"), " fold"),
)
_MAX_OCCURRENCES = 100
_SHORTEST_ROOT = 5

TokenSpan = tuple[int, ...]
"""Token positions, in order."""


class Token(NamedTuple):
    text: str
    """In lower case, without accents."""
    key: str
    """Equal for tokens that say the same: a word's stem, a number's digits."""
    number: Decimal | None = None
    is_ordinal: bool = False
    scaled: Decimal | None = None
    """For the 3.2 of "3.2 million", 3200000."""
    has_minus: bool = False
    start: int = 0
    """With `end`, its characters in the original text."""
    end: int = 0

    @property
    def is_word(self) -> bool:
        return self.text[0].isalnum() or self.number is not None


class TokenizedSentence:
    """A sentence's tokens with an index. Asking for a position outside the sentence gives an empty result."""

    def __init__(self, text: str) -> None:
        self.original, self.tokens = text, tokenize(text)
        self.years = frozenset(token.text for token in self.tokens if YEAR.fullmatch(token.text))
        self._index: defaultdict[str, list[int]] = defaultdict(list)
        self._by_root: defaultdict[str, set[str]] = defaultdict(set)
        for at, token in enumerate(self.tokens):
            self._by_root[token.key[:_SHORTEST_ROOT]].add(token.key)
            keys = {token.key, token.text, *([] if token.scaled is None else [number_key(token.scaled)])}
            for key in keys:
                self._index[key].append(at)

    def text(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def texts(self, start: int, stop: int) -> tuple[str, ...]:
        return tuple(map(self.text, range(start, stop)))

    def key(self, at: int) -> str:
        return self.tokens[at].key if 0 <= at < len(self.tokens) else ""

    def number(self, at: int) -> Decimal | None:
        return self.tokens[at].number if 0 <= at < len(self.tokens) else None

    def positions(self, *keys: str) -> list[int]:
        """Return where these words, stems or numbers stand. Only the first occurrences count, to bound the work."""
        return sorted({at for key in keys for at in self._index.get(key, [])[:_MAX_OCCURRENCES]})

    def character_span(self, positions: Collection[int]) -> tuple[int, int] | None:
        """Return the stretch of the original text that covers these tokens, or None if there are none."""
        tokens = [self.tokens[at] for at in positions if 0 <= at < len(self.tokens)]
        return (min(token.start for token in tokens), max(token.end for token in tokens)) if tokens else None

    def derived_from(self, word: Token) -> set[str]:
        """Return the sentence's stems that lengthen a word's, as "transaction" does "trans"."""
        root = word.key if len(word.key) >= _SHORTEST_ROOT else word.text
        found = self._by_root.get(root[:_SHORTEST_ROOT], ()) if len(root) >= _SHORTEST_ROOT and root.isalpha() else ()
        return {other for other in found if other.startswith(root)}


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    if word in MONTHS:
        return MONTH_NAMES[MONTHS[word] - 1]
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def number_key(number: Decimal) -> str:
    text = f"{number:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


@lru_cache(maxsize=4096)
def tokenize(text: str) -> tuple[Token, ...]:
    folded, origins = _normalize(text)
    tokens: list[Token] = []
    for match in _TOKEN.finditer(folded):
        word, start, end = match[0], origins[match.start()][0], origins[match.end() - 1][1]
        if match["number"]:
            number = Decimal(match["number"].replace(",", ""))
            has_minus = bool(_MINUS.search(folded, max(0, match.start() - 2), match.start()))
            tokens.append(Token(word, number_key(number), number, bool(match["ordinal"]), None, has_minus, start, end))
        elif word in _NUMBER_WORDS:
            _add_number_word(tokens, word, start, end)
        else:
            if word in _MULTIPLIERS and tokens and (last := tokens[-1]).number is not None:
                tokens[-1] = last._replace(scaled=last.number * _MULTIPLIERS[word])
            tokens.append(Token(word, stem(word), start=start, end=end))
    return tuple(tokens)


def _normalize(text: str) -> tuple[str, list[tuple[int, int]]]:
    """Return the text in plain lower case, and for each of its characters the span of `text` that it comes from."""
    pieces = list(map(_plain_character, text))
    folded, origins = "".join(pieces), [(at, at + 1) for at, piece in enumerate(pieces) for _ in piece]
    for pattern, replacement in _REWRITES:
        rewritten, end = [], 0
        for match in pattern.finditer(folded):
            origin = origins[match.start()][0], origins[match.end() - 1][1]
            rewritten += origins[end : match.start()] + [origin] * len(match.expand(replacement))
            end = match.end()
        if end:
            folded, origins = pattern.sub(replacement, folded), rewritten + origins[end:]
    return folded, origins


@lru_cache(maxsize=4096)
def _plain_character(character: str) -> str:
    decomposed = unicodedata.normalize("NFKD", character.casefold().translate(_PLAIN_CHARACTERS))
    return "".join(part for part in decomposed if not unicodedata.combining(part))


def words_in(text: str) -> list[Token]:
    return [token for token in tokenize(text) if token.is_word]


def _add_number_word(tokens: list[Token], word: str, start: int, end: int) -> None:
    """Append a number word, joining "twenty - one" and "two hundred and five" into one token."""
    value, is_ordinal = _NUMBER_WORDS[word]
    at = len(tokens) - (bool(tokens) and tokens[-1].text in ("-", "and"))
    before = tokens[at - 1] if at else None
    if before and before.text.split()[-1] in TENS and before.number and 0 < value < 10 and tokens[-1].text != "and":
        word, value, start = f"{before.text} {word}", int(before.number) + value, before.start
        del tokens[at - 1 :]
    elif before and before.text == "hundred" and at > 1 and (hundreds := tokens[at - 2].scaled):
        word, value, start = f"{tokens[at - 2].text} hundred {word}", int(hundreds) + value, tokens[at - 2].start
        del tokens[at - 2 :]
    tokens.append(Token(word, str(value), Decimal(value), is_ordinal, start=start, end=end))
