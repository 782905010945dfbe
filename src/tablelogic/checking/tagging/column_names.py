"""Finds where a sentence names a column."""

from collections.abc import Mapping

from tablelogic import lexicon
from tablelogic.checking.tagging.mentions import runs, with_sign
from tablelogic.checking.tagging.tokens import Token, TokenizedSentence, TokenSpan, tokenize, words_in
from tablelogic.checking.tagging.word_lists import FUNCTION_WORDS, contrasts_of, synonyms_of, units_of
from tablelogic.glossary.headers import column_words
from tablelogic.wording.terms import Naming

_HOME_AND_AWAY = {"home", "away"}
_NEAR = 3
# Words of a column's name that a writer may leave out, if the name has others.
_OPTIONAL_HEADER_WORDS = lexicon.words("checker.optional_header_words")


def column_mentions(columns: Mapping[str, Naming], sentence: TokenizedSentence) -> dict[str, frozenset[int]]:
    """Return the tokens that name each column. A word that two columns share goes to the better match."""
    strengths: dict[str, dict[int, float]] = {column: {} for column in columns}
    best: dict[int, float] = {}
    for column, naming in columns.items():
        for name in {part for whole in naming.names for part in (whole, *_alternatives(whole))}:
            found = _match_strengths(name, sentence) or _by_unit(f"{name} ({naming.unit})", sentence)
            for at, strength in found.items():
                strengths[column][at] = max(strength, strengths[column].get(at, 0))
                best[at] = max(strength, best.get(at, 0))
    return {column: frozenset(at for at in own if own[at] == best[at]) for column, own in strengths.items()}


def full_names(naming: Naming, sentence: TokenizedSentence) -> list[TokenSpan]:
    """Find where a name stands word for word. Its numbers, negations and superlatives then claim nothing."""
    return [span for name in naming.names for span in with_sign(name, runs(words_in(name), sentence), sentence)]


def _alternatives(name: str) -> list[str]:
    return [part for part in name.split("/") if len(part.strip()) > 3 and part.count("(") == part.count(")")]


def _content_words(text: str) -> list[Token]:
    return [token for token in tokenize(text) if token.is_word or token.text == "%"]


def _match_strengths(name: str, sentence: TokenizedSentence) -> dict[int, float]:
    """Score each token that names the column, or none if the sentence has too little of the name."""
    words = column_words(name)
    every = _content_words(f"{name} {words.counted or words.noun}")
    bare = _content_words(" ".join(words.words)) or every
    content = [token for token in bare if token.text not in FUNCTION_WORDS - {"against"}] or bare
    required = [token for token in content if token.text not in _OPTIONAL_HEADER_WORDS]
    essential = {token.key for token in required or content}
    own = {token.key for token in every}
    telling, rivals = contrasts_of(own)
    # "Director" says "directed by", and "number" says "no".
    nouns = {token.key for token in tokenize(words.noun)} if " " not in words.noun and len(essential) == 1 else set()
    spots = {key: sentence.positions(key, *synonyms_of(key) - rivals, *nouns) for key in essential}
    for token in required:
        spots[token.key] = spots[token.key] or sentence.positions(f"{token.text}s", *sentence.derived_from(token))
    lacks_number = any(not sentence.positions(token.key) for token in content if token.text[0].isdigit())
    is_rival_said = (
        own & _HOME_AND_AWAY and sentence.positions(*_HOME_AND_AWAY) and not sentence.positions(*own & _HOME_AND_AWAY)
    )
    if 3 * sum(map(bool, spots.values())) < 2 * len(essential) or lacks_number or is_rival_said:
        return {}

    strengths: dict[int, float] = {}
    for at in {at for found in spots.values() for at in found if not _is_filler(sentence, at)}:
        near = set(map(sentence.key, range(at - _NEAR, at + _NEAR + 1)))
        if (len(own) == 1 and sentence.key(at) in own) or not near & rivals or near & telling:
            adjacent = _count_adjacent(sentence, at, own)
            strengths[at] = adjacent + (sentence.key(at) in essential) + adjacent / len(own) / 2
    return strengths


def _by_unit(name: str, sentence: TokenizedSentence) -> dict[int, float]:
    """Score the units that imply a column: "covers 14 km²" names "area (km²)"."""
    units = units_of(token.text for token in tokenize(name.partition("(")[2]) if len(token.text) > 1)
    return {at: 0.5 for unit in units for at in sentence.positions(*unit) if sentence.number(at - 1) is not None}


def _is_filler(sentence: TokenizedSentence, at: int) -> bool:
    """Return whether a word only looks like a name: "recorded" names no record, nor "number of" a number."""
    before, word, after = map(sentence.text, (at - 1, at, at + 1))
    return word == "recorded" or ((word, after) == ("number", "of") and before != "a")


def _count_adjacent(sentence: TokenizedSentence, at: int, keys: set[str]) -> int:
    """Count the keys that stand in a run around a position, with only brackets and hyphens between."""
    found = {sentence.key(at)}
    for step in (-1, 1):
        for other in range(at + step, at + step * min(2 * len(keys), 30), step):
            if sentence.key(other) in keys:
                found.add(sentence.key(other))
            elif sentence.text(other) not in ("(", "-"):
                break
    return len(found)
