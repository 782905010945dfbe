"""The type of an edit (Joshi and He 2022, table 1), from a word diff and short word lists.

The paper used a parser. Here closed classes and the ending "-ing" stand in for parts of speech.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pairaudit.diff import differences, words_of
from tablelogic import lexicon
from tablelogic.english.words import CARDINALS, PREPOSITIONS, TENS

TYPES = ("negation", "quantifier", "lexical", "insert", "delete", "resemantic")
OTHER = "other"

_PLAIN_NEGATIONS = frozenset(["not", "never", "no longer"])
NEGATING_MODIFIERS = _PLAIN_NEGATIONS | lexicon.words("pairs.weak_negations")
_UNMARKED = {f"{verb}nt": (verb, "not") for verb in lexicon.words("pairs.contracted_verbs")}
NEGATIVE_WORDS = lexicon.words("pairs.negative_words") | {"no one"}
_INDEFINITES = lexicon.words("pairs.indefinites")
_AGREEING = lexicon.words("pairs.agreeing_words")
_NUMERALS = frozenset([*CARDINALS, *TENS]) | lexicon.words("pairs.large_numerals")
QUANTIFIERS = lexicon.words("pairs.quantifiers")
_CLASSES = {
    "determiner": lexicon.words("pairs.determiners") | QUANTIFIERS,
    "preposition": PREPOSITIONS | lexicon.words("pairs.more_prepositions"),
    "pronoun": lexicon.words("pairs.pronouns"),
    "auxiliary": lexicon.words("pairs.auxiliaries"),
    "conjunction": lexicon.words("pairs.conjunctions"),
}
_CLASS_OF = {word: name for name, words in _CLASSES.items() for word in words}
_NOUNS_IN_ING = lexicon.words("pairs.nouns_in_ing")
_MAX_PHRASES = 4
_MAX_WORDS_REWRITTEN = 12


class Change(NamedTuple):
    """A stretch of one of the seed's texts, and what stands for it in the revision. Offsets count characters."""

    text: int
    before: str
    after: str
    seed_span: tuple[int, int]
    revision_span: tuple[int, int]


class Perturbation(NamedTuple):
    type: str
    changes: list[Change]


def perturbation(seed: str | Sequence[str], revision: str | Sequence[str], frozen: bool = False) -> Perturbation:
    """Classify the edit between a seed's text or texts and a revision's. Letter case and punctuation do not count.

    A sweep's digest stands for the pairs that its sets select, so those are typed by the `frozen` rules, which must
    never change. They do not know "hardly" or "didnt".
    """
    spelt, negations = (list, _PLAIN_NEGATIONS) if frozen else (expand_contractions, NEGATING_MODIFIERS)
    changes, steps = [], []
    sides = ([side] if isinstance(side, str) else side for side in (seed, revision))
    for number, (old, new) in enumerate(zip(*sides, strict=True)):
        if old == new:
            continue
        before, after = words_of(old), words_of(new)
        for start, end, new_start, new_end in differences(before.words, after.words):
            steps.append((spelt(before.words[start:end]), spelt(after.words[new_start:new_end])))
            here, there = before.span(start, end), after.span(new_start, new_end)
            changes.append(Change(number, old[slice(*here)], new[slice(*there)], here, there))
    return Perturbation(_type_of(steps, negations), changes)


def expand_contractions(words: Sequence[str]) -> list[str]:
    """Expand contractions that lack their apostrophe, so that "didnt" gives the two words of "didn't"."""
    return [part for word in words for part in _UNMARKED.get(word, (word,))]


def _type_of(steps: Sequence[tuple[list[str], list[str]]], negations: frozenset[str]) -> str:
    removed = [word for old, _ in steps for word in old]
    added = [word for _, new in steps for word in new]
    if sorted(removed) == sorted(added):  # no word changed, or only their order
        return OTHER
    is_local = len(steps) <= _MAX_PHRASES and min(len(removed), len(added)) <= _MAX_WORDS_REWRITTEN

    def on_one_side(is_sought: Callable[[str], bool]) -> bool:
        return is_local and any(map(is_sought, removed)) != any(map(is_sought, added))

    def alone(words: frozenset[str]) -> bool:
        """Return whether only these words changed, apart from an article, a verb's number or a plural."""
        skipped = words | _AGREEING
        before, after = ([word.rstrip("s") for word in side if word not in skipped] for side in (removed, added))
        return before == after and not words.isdisjoint(removed + added)

    denies_a_noun = on_one_side(NEGATIVE_WORDS.__contains__) and alone(NEGATIVE_WORDS | _INDEFINITES)
    if on_one_side(negations.__contains__) or denies_a_noun:
        return "negation"
    if on_one_side(_is_numeral) or alone(QUANTIFIERS.union(filter(_is_numeral, removed + added))):
        return "quantifier"
    if not removed or not added:
        return "insert" if added else "delete"
    if all(list(map(class_of, old)) == list(map(class_of, new)) for old, new in steps):
        return "lexical"
    return "resemantic" if is_local else OTHER


def _is_numeral(word: str) -> bool:
    return word in _NUMERALS or word.replace(",", "").replace(".", "").isdigit()


def class_of(word: str) -> str:
    if _is_numeral(word):
        return "numeral"
    return _CLASS_OF.get(word) or ("participle" if word.endswith("ing") and word not in _NOUNS_IN_ING else "open")
