"""The type of each edited span. A long text is edited in many places, so no one type fits its pair."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pairaudit.diff import DiffRange, Words, differences, fine_differences, words_of
from pairaudit.perturbations import (
    NEGATING_MODIFIERS,
    NEGATIVE_WORDS,
    OTHER,
    QUANTIFIERS,
    Change,
    class_of,
    expand_contractions,
)
from tablelogic import lexicon

_NEGATIONS = NEGATING_MODIFIERS | NEGATIVE_WORDS | lexicon.words("pairs.span_negations")
_AMOUNTS = QUANTIFIERS | {"any"}
_ARTICLES = lexicon.words("pairs.articles")
_MAX_WORDS = 8  # the paper's types are of "short phrases"
_TAG = re.compile(r"</?[a-z][a-z\d]*(?: ?/| \w+=[^<>]{0,500})?>", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\b[A-Z])[.!?][\"')]*(?:\s|[A-Z])")


class Span(NamedTuple):
    type: str
    change: Change
    negations: int
    """How many more the revision's side has than the seed's."""


def typed_spans(seed: Sequence[str], revision: Sequence[str]) -> list[Span]:
    """Classify each edited span of a pair. Letter case, punctuation and HTML tags do not count."""
    spans = []
    for number, texts in enumerate(zip(seed, revision, strict=True)):
        if texts[0] == texts[1]:
            continue
        old, new = (words_of(_TAG.sub(lambda tag: " " * len(tag[0]), text)) for text in texts)
        stretches = _phrases(fine_differences(old.words, new.words, differences(old.words, new.words)), old, new)
        steps = [(expand_contractions(old.words[a:b]), expand_contractions(new.words[c:d])) for a, b, c, d in stretches]
        cut = {tuple(removed) for removed, added in steps if not added}
        moved = cut & {tuple(added) for removed, added in steps if not removed}
        for (a, b, c, d), (removed, added) in zip(stretches, steps, strict=True):
            if removed == added:  # "didnt" for "didn't"
                continue
            here, there = old.span(a, b), new.span(c, d)
            is_phrase = not (_SENTENCE_END.search(old.text, *here) or _SENTENCE_END.search(new.text, *there))
            words = tuple(removed + added)
            is_moved = len(words) > 1 and words in moved  # a lone "not" may well go here and come there
            change = Change(number, texts[0][slice(*here)], texts[1][slice(*there)], here, there)
            kind = _type_of(removed, added) if is_phrase and not is_moved else OTHER
            spans.append(Span(kind, change, _negations(added) - _negations(removed)))
    return spans


def _phrases(stretches: Sequence[DiffRange], old: Words, new: Words) -> list[DiffRange]:
    """Join edits with only a function word between them, or a rewritten clause would pass for several small edits."""
    joined: list[DiffRange] = []
    for stretch in stretches:
        if joined and _is_one_phrase(joined[-1], stretch, old, new):
            joined[-1] = joined[-1]._replace(end=stretch.end, new_end=stretch.new_end)
        else:
            joined.append(stretch)
    return joined


def _is_one_phrase(first: DiffRange, second: DiffRange, old: Words, new: Words) -> bool:
    if second.start - first.end != 1 or class_of(old.words[first.end]) in ("open", "participle", "numeral"):
        return False
    are_swaps = all(end - start == new_end - new_start for start, end, new_start, new_end in (first, second))
    return not are_swaps and not any(
        _SENTENCE_END.search(side.text, *side.span(max(at - 1, 0), min(at + 2, len(side.words))))
        for side, at in ((old, first.end), (new, first.new_end))
    )


def _type_of(removed: list[str], added: list[str]) -> str:
    if max(len(removed), len(added)) > _MAX_WORDS or sorted(removed) == sorted(added):
        return OTHER
    if _negations(removed) != _negations(added):
        return "negation"
    gone, come = Counter(removed) - Counter(added), Counter(added) - Counter(removed)
    if _changes_an_amount(gone.keys() - _ARTICLES, come.keys() - _ARTICLES):
        return "quantifier"
    if not gone or not come:
        return "insert" if come else "delete"
    return "lexical" if list(map(_kind_of, removed)) == list(map(_kind_of, added)) else "resemantic"


def _negations(words: list[str]) -> int:
    return sum(word in _NEGATIONS for word in words)


def _changes_an_amount(gone: set[str], come: set[str]) -> bool:
    """Return whether an amount changed. "one" and "most" have other uses, so they count only against another."""
    numerals = {word for word in gone | come if class_of(word) == "numeral"}
    plain = (gone | come) - {"one", "most"}
    return bool(numerals & plain) or ((gone | come) <= _AMOUNTS | numerals and bool(plain or (gone and come)))


def _kind_of(word: str) -> str:
    """Return a word's class, with "-ing" words as open: alone, "boring" may as well be an adjective."""
    return "open" if (kind := class_of(word)) == "participle" else kind
