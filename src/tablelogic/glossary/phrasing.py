"""Splits a header into the words that a person would say: "avg_delay_mins" is "average delay", in minutes."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tablelogic import lexicon
from tablelogic.english.words import PREPOSITIONS, close_up, is_plural, word_set
from tablelogic.glossary.dictionary import is_common_word, is_proper_name, usual_spelling
from tablelogic.glossary.headers import ColumnWords, column_words
from tablelogic.glossary.units import bracketed_unit, split_unit, unit_spelling
from tablelogic.lexicon import CURRENCY_SIGNS
from tablelogic.tables.dates import YEAR

_LONGEST_HEADER = 300
_ABBREVIATIONS = lexicon.mapping("headers.abbreviations")
ACRONYMS = lexicon.words("headers.acronyms")
_THREE_LETTER_WORDS = lexicon.words("headers.short_words") | PREPOSITIONS
_SHORT_WORDS = PREPOSITIONS | word_set("a an or no is be do go up us my it if so we")
_ACRONYM = re.compile("[A-Z]{3,5}")
_TOKEN = re.compile(
    rf"(?:[<>] ?)?\d+(?:[.,]\d+)+%?|[<>]?[^\W_]+(?:['’&–-][^\W_]+)*(?:(?<=\d)[%+])?|[%#{CURRENCY_SIGNS}&/+]"
)
_CAMEL_HUMP = re.compile(
    r"(?<=[a-z]{2})(?=[A-Z])|(?<=[a-z])(?<!Mc|De|Di|La|Le)(?=[A-Z][a-z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
)
_DIGIT_EDGE = re.compile(r"(?<=[A-Za-z]{2})(?=\d)|(?<=\d)(?=[A-Za-z]{3})")
_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]*)[)\]]")
_QUESTION = re.compile(
    r"(?i)\byour?\b|^(how|what|which|why|when|where|who|i|my) |^(do|does|did|is|are|should|would) .*\?"
)
YEARS = re.compile(r"(1[89]|20)\d\d(–\d\d(\d\d)?)?")


@dataclass(frozen=True)
class Phrase:
    spoken: tuple[str, ...]
    """The words, with the capitals that they keep in a sentence."""
    unit: str = ""
    remark: str = ""
    """What stood in brackets, if not a unit."""
    is_clear: bool = True
    question: str = ""
    """The header of a survey's column."""
    scope: str = ""
    """What stood before a colon: "buses" in "Buses: ridership"."""

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(word.lower() for word in self.spoken)

    @cached_property
    def grammar(self) -> ColumnWords:
        return column_words(" ".join(self.words))

    @cached_property
    def head(self) -> str:
        """The noun that the header is about."""
        return "" if self.question or not self.grammar.words else self.grammar.head

    def has(self, words: frozenset[str]) -> bool:
        return not self.question and not words.isdisjoint(self.words)


@lru_cache(maxsize=4096)
def phrase_of(header: str, is_numeric: bool = False) -> Phrase:
    """Parse a header. A unit is looked for only if the column `is_numeric`."""
    text = close_up(re.sub(r" ?\( ?s ?\)", "", header[:_LONGEST_HEADER]))
    if asked := re.fullmatch(r"(?i)what(?: is|'s) your ([\w ]+)\??", text):
        text = asked[1]
    elif _QUESTION.search(text) and len(text.split()) > 3:
        return Phrase(tuple(_TOKEN.findall(text)), question=text)
    brackets = {inner.strip(): bracketed_unit(inner) if is_numeric else "" for inner in _BRACKETS.findall(text)}
    unit = next(filter(None, brackets.values()), "")
    remarks = [inner for inner, unit in brackets.items() if (not unit or "% of" in inner) and not YEAR.fullmatch(inner)]
    bare = _BRACKETS.sub(lambda found: f" {found[1]} " if YEAR.fullmatch(found[1].strip()) else " ", text).strip()
    if not bare:
        bare, remarks = text, []
    scope = ""
    if scoped := re.fullmatch(r"([^:]+): (\D.*)", bare):
        scope, bare = scoped.groups()
        if is_plural(scope.lower()) and all(map(is_common_word, scope.split())):
            scope = scope.lower()
    remark = ", ".join(filter(None, (" ".join(_spoken(_tokens(inner), inner)) for inner in remarks)))
    tokens = _tokens(bare)
    if is_numeric and not unit:
        tokens, unit = split_unit(_expanded(tokens[:-1]) + tokens[-1:])
    spoken = _spoken(tokens, bare)
    has_a_word = any(len(word) > 1 and word[0].isalpha() for word in spoken)
    is_prose = " " in bare and not bare.isupper()  # in which a word in capitals is an acronym, as in "NHS staff"
    is_clear = all(_is_clear(word) or (is_prose and _ACRONYM.fullmatch(word)) for word in spoken)
    return Phrase(spoken, unit, remark, has_a_word and is_clear, scope=scope)


def _spoken(tokens: list[str], text: str) -> tuple[str, ...]:
    # Capitals mean something only where most words go without.
    in_sentence_case = " " in text and any(word.islower() and len(word) > 3 for word in tokens)
    is_shouted = text.isupper() and any(len(word) > 3 and is_common_word(word) for word in tokens)
    written = _expanded(tokens)
    words = [_cased(word, in_sentence_case and index > 0, is_shouted) for index, word in enumerate(written)]
    if len(words) > 1 and words[0] == "A" and tokens[1].islower():
        words[0] = "a"
    if (
        len(words) == 2
        and any(map(str.istitle, words))
        and all(word.istitle() and is_proper_name(word) for word in written)
    ):
        return tuple(written)  # "Nova Scotia"
    return tuple(words)


def _tokens(text: str) -> list[str]:
    text = re.sub(r"(?<=\d)(?: - |[-_])(?=\d)", "–", text)
    text = re.sub(r"(?<=[A-Za-z]) - (?=up\b)", "-", text)
    if " " not in text and (text.count("-") > 1 or not re.search(r"(?i)\b(non|co|sub|pre|e)-|-(up|in|off)\b", text)):
        text = text.replace("-", " ")
    text = re.sub(r"\b(?:[A-Za-z]\.){2,}", lambda dotted: dotted[0].replace(".", "").upper(), text)
    tokens = []
    for token in _TOKEN.findall(text):
        if (
            unit_spelling(token)
            or token.lower() in ACRONYMS
            or (not token.islower() and usual_spelling(token) == token)
        ):
            tokens.append(token)
        else:
            for part in _DIGIT_EDGE.sub(" ", _CAMEL_HUMP.sub(" ", token)).split():
                tokens += _unglued(part)
    return tokens


def _unglued(token: str) -> list[str]:
    """Split two words that are run together, as in "lotsize"."""
    word = token.lower()
    if not 5 < len(word) < 25 or not word.isalpha() or word in _ABBREVIATIONS or usual_spelling(word):
        return [token]

    def weight(part: str) -> int:
        if part in _ABBREVIATIONS or part == "id":
            return 4
        return len(part) if len(part) > 2 and part.islower() and _is_clear(part) and is_common_word(part) else 0

    cut = max(range(2, len(word) - 1), key=lambda cut: min(weight(word[:cut]), weight(word[cut:])))
    lighter, heavier = sorted((weight(word[:cut]), weight(word[cut:])))
    is_surname = word[cut:] in ("man", "son", "ton")
    return [word[:cut], word[cut:]] if lighter > 2 and heavier > 3 and not is_surname else [token]


def _expanded(tokens: list[str]) -> list[str]:
    """Spell out abbreviations. One in capitals among lower-case words may be an acronym, and stays."""
    in_capitals = all(token.isupper() or not token.isalpha() for token in tokens)
    words: list[str] = []
    for token in tokens:
        is_acronym = token.isupper() and not in_capitals
        words += [token] if is_acronym else _ABBREVIATIONS.get(token.lower(), token).split()
    return words


def _cased(word: str, capital_is_meant: bool, is_shouted: bool) -> str:
    """Return the word as it is spelt inside a sentence."""
    if "-" in word:
        return "-".join(_cased(part, capital_is_meant, is_shouted) for part in word.split("-"))
    lower = word.lower()
    if lower in ACRONYMS or lower == "us":
        return word.upper()
    if unit_spelling(word) and not word.istitle():  # "Mg" is magnesium
        return unit_spelling(word)
    if lower == "capita" or (len(word) > 1 and lower in _SHORT_WORDS | _THREE_LETTER_WORDS):
        return lower
    if len(word) < 4 or (word.isupper() and not is_shouted and not is_common_word(word)):
        return word
    if capital_is_meant and word.istitle() and is_proper_name(word):
        return word
    stem, apostrophe, rest = word.partition("'")
    return (usual_spelling(stem) or stem) + apostrophe + rest


def _is_clear(word: str) -> bool:
    """Return whether a reader would know the word without a codebook."""
    lower = word.lower()
    if "-" in word:
        return any(map(_is_clear, word.split("-")))
    if lower in ACRONYMS or word in ("pH", "US", "capita") or unit_spelling(word) == word:
        return True
    if not word.isalpha():
        return not re.fullmatch(r"[A-Za-z]+\d\w*", word) or bool(re.match("[QH]", word))
    if len(word) < 4:
        return lower in _SHORT_WORDS | _THREE_LETTER_WORDS
    return is_common_word(word) or (len(word) > 4 and bool(usual_spelling(word)))
