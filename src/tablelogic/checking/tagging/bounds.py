"""Finds the words that make a number a limit: "over 5", "5 or more", "no more than 5"."""

from collections.abc import Set
from dataclasses import replace
from typing import NamedTuple

from tablelogic import lexicon
from tablelogic.checking.tagging import word_lists
from tablelogic.checking.tagging.cues import REACH
from tablelogic.checking.tagging.sentence import TaggedSentence
from tablelogic.checking.tagging.tokens import TokenSpan
from tablelogic.glossary.headers import ColumnWords, Sense
from tablelogic.wording.degrees import COMPARATIVES, DIRECT_COMPARATIVES

_BOUND_FILLERS = lexicon.words("checker.bound_fillers") | word_lists.CURRENCIES | word_lists.APPROXIMATIONS
# Phrases before a number, with their direction. All of them include the number itself.
_INCLUSIVE = {
    tuple(phrase.split()): direction
    for limit, direction in (("lower", 1), ("upper", -1))
    for phrase in lexicon.mapping("checker.inclusive_bounds")[limit].split(", ")
}


class Bound(NamedTuple):
    """How a sentence limits a value: "more than 5" has direction 1 and is not inclusive."""

    direction: int
    inclusive: bool
    words: TokenSpan


def bound_on(sentence: TaggedSentence, span: TokenSpan, column: ColumnWords, used: Set[int]) -> Bound | None:
    """Return the bound that stands before or after a mention. A phrase cannot begin with a `used` token."""
    if sentence.tokens[span[-1]].is_ordinal and column.sense is Sense.PLAIN:  # "5th or worse" is of a place
        column = replace(column, sense=Sense.RANK)
    elif column.sense is Sense.RANK and "number" in sentence.texts(span[0] - 4, span[0]):
        column = replace(column, sense=Sense.PLAIN)  # a higher rank number is a worse rank
    return _bound_after(sentence, span, column) or _bound_before(sentence, span[0], column, used)


def range_end(sentence: TaggedSentence, span: TokenSpan, inclusive: bool) -> Bound | None:
    """Return the bound of either number in "between 5 and 9" or "from 5 to 9", which may or may not include it."""
    text, before = sentence.text, span[0] - 1
    while before > span[0] - 3 and text(before) != "-" and _is_filler(sentence, before):
        before -= 1
    joints = {text(span[-1] + step) for step in (1, 2)}
    if text(before) in ("between", "from") and joints & {"and", "to", "-", "through"}:
        return Bound(1, inclusive, (before,))
    is_joint = text(before) in ("and", "to") or (text(before) == "-" and sentence.number(before - 1) is not None)
    if is_joint and {"between", "from"} & {text(before - back) for back in range(2, 7)}:
        return Bound(-1, inclusive, (before,))
    return None


def _is_filler(sentence: TaggedSentence, at: int) -> bool:
    """Return whether a token may stand between a limit's word and its number, as "the age of" may."""
    word = sentence.text(at)
    is_joint = word == "of" and sentence.text(at - 1) == "age" and sentence.text(at - 2) == "the"
    return is_joint or word in _BOUND_FILLERS or (at in sentence.in_column_name and word not in COMPARATIVES)


def _bound_after(sentence: TaggedSentence, span: TokenSpan, column: ColumnWords) -> Bound | None:
    last = span[-1]
    if (sentence.text(span[0] - 1), sentence.text(last + 1)) == ("from", "on") and last + 2 not in sentence.in_value:
        return Bound(1, True, (last + 1,))
    if sentence.text(last + 1) == "+" and sentence.is_number((last,)) and last not in sentence.quoted:
        return Bound(1, True, (last + 1,))
    for at in range(last + 1, last + 5):
        if sentence.text(at) in ("onward", "onwards"):
            return Bound(1, True, (at,))
        phrase = (sentence.text(at), sentence.text(at + 1))
        if phrase in (("at", "least"), ("at", "most")) and sentence.text(at + 2) in ("", ","):  # "80 seats at least"
            return Bound(_INCLUSIVE[phrase], True, (at, at + 1))
        degree = COMPARATIVES.get(sentence.text(at + 1))
        if degree and (
            sentence.text(at) == "or" or (sentence.text(at) == "and" and not _has_standard(sentence, at + 1))
        ):
            return Bound(degree.direction_on(column), True, (at, at + 1))
        if (
            at >= len(sentence.tokens)
            or at in sentence.in_value
            or sentence.text(at) in (",", "and", "or", "on", "was", "were")
            or phrase in (("in", "or"), ("at", "or"))
        ):
            break
    return None


def _has_standard(sentence: TaggedSentence, at: int) -> bool:
    """Return whether a comparative has a number of its own, as in "and over 5"."""
    return any(after in sentence.in_value or sentence.text(after) == "than" for after in range(at + 1, at + 4))


def _bound_before(sentence: TaggedSentence, first: int, column: ColumnWords, used: Set[int]) -> Bound | None:
    at = first - 1
    while at > first - 5 and _is_filler(sentence, at):
        at -= 1
    if sentence.text(at) == "top" and sentence.text(at - 1) not in ("the", "a", "in", "of"):  # "premiums top 1,000"
        return Bound(1, False, (at,))
    for phrase, direction in _INCLUSIVE.items():
        span = tuple(range(at - len(phrase) + 1, at + 1))
        is_free = sentence.quoted.isdisjoint(span) and used.isdisjoint(span[:-1])
        if is_free and tuple(map(sentence.text, span)) == phrase:
            return Bound(direction, True, span)
    if sentence.text(at) in ("of", "to"):
        at -= 1
    if sentence.text(at) in DIRECT_COMPARATIVES and at not in sentence.quoted:
        return _bound_from(sentence, at, column, ())
    equal = (at - 1, at) if (sentence.text(at - 1), sentence.text(at)) == ("or", "equal") else ()
    at -= len(equal)
    if (sentence.text(at) == "than" and sentence.text(at - 1) != "other") or equal:
        for word in range(at, at - REACH, -1):
            if sentence.text(word) in COMPARATIVES and word not in sentence.quoted:
                return _bound_from(sentence, word, column, equal)
    return None


def _bound_from(sentence: TaggedSentence, at: int, column: ColumnWords, equal: TokenSpan) -> Bound:
    """Return a comparative's bound. `equal` has the words that include the number, as "or equal to" does."""
    if not equal and sentence.text(at - 1) == "or":
        equal = (at - 1,)
    inclusive, degree = bool(equal), COMPARATIVES[sentence.text(at)]
    # Beside a number, "above" and "below" mean the number, even for a rank.
    direction = degree.direction if sentence.text(at) in ("above", "below") else degree.direction_on(column)
    if sentence.text(at - 1) in ("no", "not"):
        return Bound(-direction, not inclusive, (at - 1, at, *equal))
    return Bound(direction, inclusive, tuple(sorted((at, *equal))))
