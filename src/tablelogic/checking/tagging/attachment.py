"""Which column an operator word or a number is said of."""

import math
from collections.abc import Collection, Iterable

from tablelogic.checking.tagging.bounds import Bound
from tablelogic.checking.tagging.cues import REACH, Cue, Says
from tablelogic.checking.tagging.lexicon import APPROXIMATIONS, CURRENCIES
from tablelogic.checking.tagging.reading import MEASURE_WORDS, Reading
from tablelogic.checking.tagging.tokens import Span, stem
from tablelogic.english.words import is_plural, word_set
from tablelogic.glossary.headers import Sense, column_words
from tablelogic.wording.degrees import DIRECT_COMPARATIVES
from tablelogic.wording.terms import Naming

_EVENTS = {
    stem(word)
    for word in word_set("start end open close launch commission appoint join retire release build built die born")
}
# Columns that hold a time, though their names do not say "date".
_TIMELY = word_set("laid took debut premiere election elected first since broadcast release discontinued withdrawal")
_DRAFT_WORDS = ("draft", "drafted", "picked", "selected", "chosen")
_CLAUSE_BREAKS = word_set(", ; and with had among whose when where which that while against")
_LEADING = word_set("led leads tops topped")
_SIGNS = CURRENCIES | word_set("( ) -")
_FAR = 30
_NEAR_A_LIMIT = 8


def is_about(reading: Reading, cue: Cue, column: str) -> bool:
    """Whether a superlative, comparative or statistic is said of this column and not of another."""
    words, scale = reading.words(column), cue.degree.scale
    own = (reading.columns[column] - reading.quoted or reading.columns[column]) - {cue.at}
    takes_standard = scale != "time" and cue.says is Says.COMPARATIVE and reading.text(cue.at) in DIRECT_COMPARATIVES
    phrase = [] if takes_standard and cue.at + 1 in reading.in_value else reading.phrase_after(cue.at)
    if reading.text(cue.at + 1) in ("in", "for", "on") and reading.text(cue.at - 1) != "the" and own.isdisjoint(phrase):
        phrase = []  # "highest in class 1", unlike "second in wins"
    own -= _labels(reading, cue, words.sense, own, phrase)
    others = {at for at in phrase if at in reading.in_column and at not in own}
    if scale == "time":
        return _orders_in_time(reading, cue, reading.namings[column], own, phrase)
    if words.sense is Sense.DATE and scale in ("level", "amount", "size") and own.isdisjoint(phrase):
        return not own.isdisjoint(range(cue.at - 3, cue.at))  # "the year was highest", not "by year, sales were"
    is_of_rows = reading.key(cue.at + 1) in reading.noun_keys and is_plural(reading.text(cue.at + 1))
    if scale == "amount" and is_of_rows and own.isdisjoint(phrase) and reading.strict:  # "the most clubs"
        return False
    # "The largest city" implies its area, but "the largest budget" does not.
    is_thing = not phrase or phrase[0] in others or _is_row_noun(reading, phrase[0])
    is_thing = is_thing and (bool(own or phrase) or not _has_another_subject(reading, cue))
    is_generic = words.words in (("amount",), ("value",)) and scale in ("size", "level", "")  # "the largest donation"
    if (is_generic or words.is_implied_by(scale)) and (is_thing or scale not in ("size", "level", "merit")):
        return True
    if scale in ("extent", "speed") and any(one.words.is_implied_by(scale) for one in reading.namings.values()):
        return cue.at + 1 in own and words.sense in (Sense.DURATION, Sense.COUNT)  # "the shortest track" is by length
    if _is_category(reading, column):
        # "The highest player" may be what the form says, but "the oldest player" is not.
        return scale in ("level", "amount", "") and cue.at + 1 in own and not others and _ends(reading, own, phrase)
    if any(
        "by" in (reading.text(at - 1), reading.text(at - 2)) or reading.text(at - 2) == "terms"
        for at in own
        if cue.at < at
    ):
        return True
    if reading.text(cue.at) in _LEADING and any(_is_field(reading, cue, at) for at in own):
        return True
    if (
        words.words == ("against",)
        and scale in ("amount", "level")
        and not own.isdisjoint(range(cue.at, cue.at + REACH))
    ):
        return True  # "more points against England"
    nouns = [at for at in phrase if reading.text(at) not in MEASURE_WORDS]
    if not own.isdisjoint(phrase):  # of "the highest points margin" and "the highest match points", each has one
        return next((at for at in nouns if at in own | others), None) not in others or _ends(reading, own, phrase)
    if any(at in others and not _is_row_noun(reading, at) for at in nouns) or not own - reading.in_caption:
        return False
    # With no noun of its own ("the crowd was larger", "scored the most"), a cue takes a column from elsewhere.
    is_bare = all(at in reading.in_value or at in reading.in_caption or _is_row_noun(reading, at) for at in nouns)
    before = next((at for at in range(cue.at - 1, cue.at - 4, -1) if at in reading.in_column), None)
    if not scale:  # a statistic, but not of the year in "an average of 9 per year"
        return any(reading.text(at - 1) not in ("per", "all", "each") for at in own)
    noun = reading.text(cue.at + 1)  # "won more games" is by wins, but "finished more laps" is not by finish
    is_counted = scale == "amount" and is_plural(noun) and noun not in ("games", "matches", "times")
    is_by_synonym = before is not None and reading.key(before) not in reading.column_words
    return is_bare or (before in own and reading.text(cue.words[0] - 2) != "had" and not (is_counted and is_by_synonym))


def _labels(reading: Reading, cue: Cue, sense: Sense, own: set[int], phrase: list[int]) -> set[int]:
    """Where the column is named for a value's sake: "lowest for the 2010 decade", "more points after game 63"."""
    if cue.says is Says.COMPARATIVE and sense is Sense.SEQUENCE:
        values = reading.quoted if cue.degree.scale == "time" else reading.in_value
        return {at for at in own if at + 1 in values}
    figures = (at for at in phrase if at in reading.in_value and at not in reading.in_long_name)
    figure = next((at for at in figures if reading.number(at) is not None), None)
    if cue.says is not Says.SUPERLATIVE or figure is None or not own.isdisjoint(range(cue.at, figure)):
        return set()
    has_its_noun = not reading.in_column.isdisjoint(range(cue.at + 1, figure))  # "the most poles brought 44 points"
    return set(range(figure, figure + REACH)) if has_its_noun or reading.text(cue.at + 1) in ("in", "for") else set()


def _has_another_subject(reading: Reading, cue: Cue) -> bool:
    """ "The population of Leeds is larger" does not imply an area."""
    nouns = (at - 1 for at in reading.where("of") if at < cue.at and at + 1 in reading.quoted)
    return any(reading.text(at - 1) == "the" and not _is_row_noun(reading, at) for at in nouns)


def _is_field(reading: Reading, cue: Cue, at: int) -> bool:
    """The column of "led the clubs in total wins" or "led the clubs with 9 wins"."""
    is_apart = not 0 < at - cue.at <= 2 * REACH or "," in map(reading.text, range(cue.at, at))
    words = (one for one in range(at - 1, cue.at, -1) if reading.text(one) not in MEASURE_WORDS | APPROXIMATIONS)
    return not is_apart and reading.text(next((one for one in words if reading.number(one) is None), -1)) in (
        "in",
        "with",
    )


def _is_category(reading: Reading, column: str) -> bool:
    is_figure = any(reading.text(at + 1) in ("figure", "number") for at in reading.columns[column])
    return reading.namings[column].is_category and not is_figure


def _is_row_noun(reading: Reading, at: int) -> bool:
    return (
        reading.key(at) in reading.noun_keys
        or column_words(reading.key(at)).is_category
        or (column_words(reading.text(at)).is_category)
    )


def _ends(reading: Reading, own: set[int], phrase: list[int]) -> bool:
    """Whether the column's name ends the phrase, as "home team" does not end "home team score"."""
    rest = [at for at in phrase if at > max(own & {*phrase}, default=0)]
    return not rest or rest[0] in reading.in_value or rest[0] in reading.in_column_name


def _orders_in_time(reading: Reading, cue: Cue, naming: Naming, own: set[int], phrase: list[int]) -> bool:
    """ "Earliest" and "third" need no column's name, but must not stand with the name of another order."""
    words = naming.words
    named = {reading.text(at) for at in phrase if at not in own and at not in reading.in_caption}
    if words.sense is Sense.DATE:
        # A bare date goes without saying. "Date closed" does not, where the sentence speaks of opening.
        is_specific = not {"date", "year", "season", "years"}.issuperset(words.words)
        is_another = any(
            reading.text(at + 1) == "of" and at + 2 not in reading.in_caption and reading.text(at + 2) != "the"
            for at in phrase
            if reading.text(at) == "date"
        )
        if is_specific and not own and (is_another or reading.where(*_EVENTS - {stem(word) for word in words.words})):
            return False
        return not own.isdisjoint(phrase) or named.isdisjoint(("round", "pick"))
    has_dates = any(one.words.sense is Sense.DATE for one in reading.namings.values())
    if has_dates and (words.sense is Sense.PLAIN or reading.text(cue.at) in ("earliest", "latest")):
        # "The earliest race" is by date; "had the earliest kickoff" is by kickoff.
        return cue.at + 1 in own and (
            words.sense is Sense.SEQUENCE or reading.text(cue.words[0] - 2) in ("had", "with")
        )
    if own and not naming.is_measure and not _TIMELY.isdisjoint(words.words):
        return True
    if words.sense is Sense.PLAIN and not words.is_implied_by(cue.degree.scale):
        # "The first circuit" is by some date. Only "earlier" and its kin can be said of an unknown column itself.
        stands_by = any((at in phrase or 0 < cue.at - at <= REACH) and at not in reading.in_caption for at in own)
        is_of_time = reading.text(cue.at).startswith(("earl", "late")) or reading.text(cue.at + 1).startswith("recent")
        return stands_by and not words.is_category and is_of_time and not naming.is_measure
    if not own.isdisjoint(phrase):
        return True
    if words.is_implied_by(cue.degree.scale):
        # "Drafted earlier" says the pick, but "played earlier" could be by date or by week.
        is_suggested = bool(own) or (words.head in ("round", "pick", "overall") and bool(reading.where(*_DRAFT_WORDS)))
        return is_suggested and named.isdisjoint(("round", "pick", "week", "date", "year"))
    return bool(own) and (words.sense is Sense.RANK or (not has_dates and not {cue.at - 1, cue.at - 2}.isdisjoint(own)))


def distance(reading: Reading, words: Span, places: Iterable[int], passing: Collection[int] = ()) -> float:
    """From some words to the nearest of the places. A clause's edge or a value on the way counts for several words."""

    def to(at: int) -> float:
        between = range(at + 1, words[0]) if at < words[0] else range(words[-1] + 1, at)
        if len(between) > _FAR:
            return 2 * _FAR + len(between)
        steps = [one for one in between if one not in passing and reading.text(one) not in _SIGNS]
        breaks = sum(reading.text(one) in _CLAUSE_BREAKS or one in reading.in_value for one in steps)
        return 1 + len(steps) + 4 * breaks - 0.5 * (at > words[0])

    return min(map(to, places), default=math.inf)


def is_tied_to(
    reading: Reading, span: Span, bound: Bound | None, column: str, fellows: set[int], rivals: set[int]
) -> bool:
    """Whether a number is said of the column. `fellows` are its other numbers, and `rivals` other columns."""

    def is_taken(at: int) -> bool:  # the "wins" of "20 wins" go with no other number
        holder = at - 1
        is_foreign = holder not in fellows and holder not in span and holder in reading.in_value
        return is_foreign and reading.number(holder) is not None and is_plural(reading.text(at))

    if not (own := {at for at in reading.columns[column] if not is_taken(at) and at not in span}):
        return False
    words, after = sorted((*span, *(bound.words if bound else ()))), span[-1] + 1
    if bound and _is_category(reading, column):
        return any(
            0 < span[0] - at < 5
            and (reading.text(at - 1) in ("a", "an") or reading.text(at + 1) in ("was", "is", "of"))
            for at in own
        )
    is_counted = is_plural(reading.text(after)) and reading.text(after) != "times" and after not in reading.in_caption
    if bound and is_counted and after not in own and reading.key(after) not in reading.column_keys:
        # "More than 30 points" is not about laps, unless it follows "laps of" or "laps was".
        return any(0 < words[0] - at <= 2 for at in own) or after + 1 in own
    # "Above 20 and below 30" share their column, and a name's own length does not count.
    passing = {at + step for at in fellows.difference(span) for step in (-1, 0, 1)}
    passing |= {at + step for at in own for step in range(1, 9) if at + step in reading.in_long_name}
    near = distance(reading, (words[0], span[-1]), own, passing)
    if rivals - own:
        return near <= distance(reading, (words[0], span[-1]), rivals - own, passing) + 1
    return not bound or (near <= _NEAR_A_LIMIT and not own <= reading.in_caption) or near <= 3
