"""Decides which column an operator word or a number is said of."""

import math
from collections.abc import Collection, Iterable, Set

from tablelogic import lexicon
from tablelogic.checking.tagging.bounds import Bound
from tablelogic.checking.tagging.cues import REACH, Cue, CueKind
from tablelogic.checking.tagging.sentence import MEASURE_WORDS, TaggedSentence
from tablelogic.checking.tagging.tokens import TokenSpan, stem
from tablelogic.checking.tagging.word_lists import APPROXIMATIONS, CURRENCIES
from tablelogic.english.words import is_plural
from tablelogic.glossary.headers import Sense, column_words
from tablelogic.wording.degrees import DIRECT_COMPARATIVES
from tablelogic.wording.terms import Naming

_EVENT_VERBS = set(map(stem, lexicon.words("checker.event_verbs")))
# Columns that hold a time, though their names do not say "date".
_TIME_HEADERS = lexicon.words("checker.time_headers")
_DRAFT_WORDS = lexicon.words("checker.draft_words")
_CLAUSE_BREAKS = lexicon.words("checker.clause_breaks")
_LEADING_VERBS = lexicon.words("checker.leading_verbs")
_SIGNS = CURRENCIES | lexicon.words("checker.signs")
_FAR = 30
_NEAR_A_LIMIT = 8


def is_about(sentence: TaggedSentence, cue: Cue, column: str) -> bool:
    """Return whether a superlative, a comparative or a statistic is said of this column and not of another."""
    words, scale = sentence.words(column), cue.degree.scale
    own = (sentence.columns[column] - sentence.quoted or sentence.columns[column]) - {cue.at}
    takes_standard = (
        scale != "time" and cue.kind is CueKind.COMPARATIVE and sentence.text(cue.at) in DIRECT_COMPARATIVES
    )
    phrase = [] if takes_standard and cue.at + 1 in sentence.in_value else sentence.phrase_after(cue.at)
    opens_a_scope = sentence.text(cue.at + 1) in ("in", "for", "on") and sentence.text(cue.at - 1) != "the"
    if opens_a_scope and own.isdisjoint(phrase):
        phrase = []  # "highest in class 1", unlike "second in wins"
    own -= _label_positions(sentence, cue, words.sense, own, phrase)
    others = {at for at in phrase if at in sentence.in_column and at not in own}
    if scale == "time":
        return _orders_in_time(sentence, cue, sentence.namings[column], own, phrase)
    if words.sense is Sense.DATE and scale in ("level", "amount", "size") and own.isdisjoint(phrase):
        return not own.isdisjoint(range(cue.at - 3, cue.at))  # "the year was highest", not "by year, sales were"
    is_of_rows = sentence.key(cue.at + 1) in sentence.noun_keys and is_plural(sentence.text(cue.at + 1))
    if scale == "amount" and is_of_rows and own.isdisjoint(phrase) and sentence.strict:  # "the most clubs"
        return False
    # "The largest city" implies its area, but "the largest budget" does not.
    is_thing = not phrase or phrase[0] in others or _is_row_noun(sentence, phrase[0])
    is_thing = is_thing and (bool(own or phrase) or not _has_another_subject(sentence, cue))
    is_generic = words.words in (("amount",), ("value",)) and scale in ("size", "level", "")  # "the largest donation"
    if (is_generic or words.is_implied_by(scale)) and (is_thing or scale not in ("size", "level", "merit")):
        return True
    if scale in ("extent", "speed") and any(one.words.is_implied_by(scale) for one in sentence.namings.values()):
        return cue.at + 1 in own and words.sense in (Sense.DURATION, Sense.COUNT)  # "the shortest track" is by length
    if _is_category(sentence, column):
        # "The highest player" may be what the form says, but "the oldest player" is not.
        is_plain = scale in ("level", "amount", "")
        return is_plain and cue.at + 1 in own and not others and _ends_phrase(sentence, own, phrase)
    if any("by" in sentence.texts(at - 2, at) or sentence.text(at - 2) == "terms" for at in own if cue.at < at):
        return True
    if sentence.text(cue.at) in _LEADING_VERBS and any(_is_ranking_column(sentence, cue, at) for at in own):
        return True
    follows_closely = not own.isdisjoint(range(cue.at, cue.at + REACH))
    if words.words == ("against",) and scale in ("amount", "level") and follows_closely:
        return True  # "more points against England"
    nouns = [at for at in phrase if sentence.text(at) not in MEASURE_WORDS]
    if not own.isdisjoint(phrase):  # of "the highest points margin" and "the highest match points", each has one
        first = next((at for at in nouns if at in own | others), None)
        return first not in others or _ends_phrase(sentence, own, phrase)
    if any(at in others and not _is_row_noun(sentence, at) for at in nouns) or not own - sentence.in_caption:
        return False
    # With no noun of its own ("the crowd was larger", "scored the most"), a cue takes a column from elsewhere.
    is_bare = all(at in sentence.in_value or at in sentence.in_caption or _is_row_noun(sentence, at) for at in nouns)
    before = next((at for at in range(cue.at - 1, cue.at - 4, -1) if at in sentence.in_column), None)
    if not scale:  # a statistic, but not of the year in "an average of 9 per year"
        return any(sentence.text(at - 1) not in ("per", "all", "each") for at in own)
    noun = sentence.text(cue.at + 1)  # "won more games" is by wins, but "finished more laps" is not by finish
    is_counted = scale == "amount" and is_plural(noun) and noun not in ("games", "matches", "times")
    is_by_synonym = before is not None and sentence.key(before) not in sentence.column_stems
    return is_bare or (
        before in own and sentence.text(cue.words[0] - 2) != "had" and not (is_counted and is_by_synonym)
    )


def _label_positions(sentence: TaggedSentence, cue: Cue, sense: Sense, own: Set[int], phrase: list[int]) -> set[int]:
    """Return where the column is named only to label a value: "lowest for the 2010 decade", "after game 63"."""
    if cue.kind is CueKind.COMPARATIVE and sense is Sense.SEQUENCE:
        values = sentence.quoted if cue.degree.scale == "time" else sentence.in_value
        return {at for at in own if at + 1 in values}
    figures = (at for at in phrase if at in sentence.in_value and at not in sentence.in_long_name)
    figure = next((at for at in figures if sentence.number(at) is not None), None)
    if cue.kind is not CueKind.SUPERLATIVE or figure is None or not own.isdisjoint(range(cue.at, figure)):
        return set()
    has_its_noun = not sentence.in_column.isdisjoint(range(cue.at + 1, figure))  # "the most poles brought 44 points"
    return set(range(figure, figure + REACH)) if has_its_noun or sentence.text(cue.at + 1) in ("in", "for") else set()


def _has_another_subject(sentence: TaggedSentence, cue: Cue) -> bool:
    """Return whether a cue's subject is another column: "the population of Leeds is larger" implies no area."""
    nouns = (at - 1 for at in sentence.positions("of") if at < cue.at and at + 1 in sentence.quoted)
    return any(sentence.text(at - 1) == "the" and not _is_row_noun(sentence, at) for at in nouns)


def _is_ranking_column(sentence: TaggedSentence, cue: Cue, at: int) -> bool:
    """Return whether a token is the column in "led the clubs in total wins" or "led the clubs with 9 wins"."""
    is_apart = not 0 < at - cue.at <= 2 * REACH or "," in sentence.texts(cue.at, at)
    words = (one for one in range(at - 1, cue.at, -1) if sentence.text(one) not in MEASURE_WORDS | APPROXIMATIONS)
    opener = next((one for one in words if sentence.number(one) is None), -1)
    return not is_apart and sentence.text(opener) in ("in", "with")


def _is_category(sentence: TaggedSentence, column: str) -> bool:
    is_figure = any(sentence.text(at + 1) in ("figure", "number") for at in sentence.columns[column])
    return sentence.namings[column].is_category and not is_figure


def _is_row_noun(sentence: TaggedSentence, at: int) -> bool:
    key, word = sentence.key(at), sentence.text(at)
    return key in sentence.noun_keys or column_words(key).is_category or column_words(word).is_category


def _ends_phrase(sentence: TaggedSentence, own: Set[int], phrase: list[int]) -> bool:
    """Return whether the column's name ends the phrase, as "home team" does not end "home team score"."""
    rest = [at for at in phrase if at > max(own & {*phrase}, default=0)]
    return not rest or rest[0] in sentence.in_value or rest[0] in sentence.in_column_name


def _orders_in_time(sentence: TaggedSentence, cue: Cue, naming: Naming, own: Set[int], phrase: list[int]) -> bool:
    """Return whether "earliest" or "third" is by this column. It needs no name, but must not have another's."""
    words = naming.words
    named = {sentence.text(at) for at in phrase if at not in own and at not in sentence.in_caption}
    if words.sense is Sense.DATE:
        # A bare date goes without saying. "Date closed" does not, where the sentence speaks of opening.
        is_specific = not {"date", "year", "season", "years"}.issuperset(words.words)
        is_another = any(
            sentence.text(at + 1) == "of" and at + 2 not in sentence.in_caption and sentence.text(at + 2) != "the"
            for at in phrase
            if sentence.text(at) == "date"
        )
        other_events = _EVENT_VERBS - set(map(stem, words.words))
        if is_specific and not own and (is_another or sentence.positions(*other_events)):
            return False
        return not own.isdisjoint(phrase) or named.isdisjoint(("round", "pick"))
    has_dates = any(one.words.sense is Sense.DATE for one in sentence.namings.values())
    if has_dates and (words.sense is Sense.PLAIN or sentence.text(cue.at) in ("earliest", "latest")):
        # "The earliest race" is by date; "had the earliest kickoff" is by kickoff.
        return cue.at + 1 in own and (
            words.sense is Sense.SEQUENCE or sentence.text(cue.words[0] - 2) in ("had", "with")
        )
    if own and not naming.is_measure and not _TIME_HEADERS.isdisjoint(words.words):
        return True
    if words.sense is Sense.PLAIN and not words.is_implied_by(cue.degree.scale):
        # "The first circuit" is by some date. Only "earlier" and its kin can be said of an unknown column itself.
        stands_by = any((at in phrase or 0 < cue.at - at <= REACH) and at not in sentence.in_caption for at in own)
        word, following = sentence.texts(cue.at, cue.at + 2)
        is_of_time = word.startswith(("earl", "late")) or following.startswith("recent")
        return stands_by and not words.is_category and is_of_time and not naming.is_measure
    if not own.isdisjoint(phrase):
        return True
    if words.is_implied_by(cue.degree.scale):
        # "Drafted earlier" says the pick, but "played earlier" could be by date or by week.
        is_suggested = bool(own) or (
            words.head in ("round", "pick", "overall") and bool(sentence.positions(*_DRAFT_WORDS))
        )
        return is_suggested and named.isdisjoint(("round", "pick", "week", "date", "year"))
    return bool(own) and (words.sense is Sense.RANK or (not has_dates and not {cue.at - 1, cue.at - 2}.isdisjoint(own)))


def distance(sentence: TaggedSentence, words: TokenSpan, places: Iterable[int], skipped: Collection[int] = ()) -> float:
    """Return the distance from `words` to the nearest of `places`, not counting `skipped` tokens.

    The edge of a clause or a value on the way counts as several words.
    """

    def to(at: int) -> float:
        between = range(at + 1, words[0]) if at < words[0] else range(words[-1] + 1, at)
        if len(between) > _FAR:
            return 2 * _FAR + len(between)
        steps = [one for one in between if one not in skipped and sentence.text(one) not in _SIGNS]
        breaks = sum(sentence.text(one) in _CLAUSE_BREAKS or one in sentence.in_value for one in steps)
        return 1 + len(steps) + 4 * breaks - 0.5 * (at > words[0])

    return min(map(to, places), default=math.inf)


def is_tied_to(
    sentence: TaggedSentence, span: TokenSpan, bound: Bound | None, column: str, own_numbers: Set[int], rivals: set[int]
) -> bool:
    """Return whether a number is said of the column, and not of the other columns that are named at `rivals`."""

    def is_taken(at: int) -> bool:  # the "wins" of "20 wins" go with no other number
        holder = at - 1
        is_foreign = holder not in own_numbers and holder not in span and holder in sentence.in_value
        return is_foreign and sentence.number(holder) is not None and is_plural(sentence.text(at))

    if not (own := {at for at in sentence.columns[column] if not is_taken(at) and at not in span}):
        return False
    words, after = sorted((*span, *(bound.words if bound else ()))), span[-1] + 1
    if bound and _is_category(sentence, column):
        close = (at for at in own if 0 < span[0] - at < 5)
        return any(sentence.text(at - 1) in ("a", "an") or sentence.text(at + 1) in ("was", "is", "of") for at in close)
    is_counted = (
        is_plural(sentence.text(after)) and sentence.text(after) != "times" and after not in sentence.in_caption
    )
    if bound and is_counted and after not in own and sentence.key(after) not in sentence.column_keys:
        # "More than 30 points" is not about laps, unless it follows "laps of" or "laps was".
        return any(0 < words[0] - at <= 2 for at in own) or after + 1 in own
    # "Above 20 and below 30" share their column, and a name's own length does not count.
    skipped = {at + step for at in own_numbers - {*span} for step in (-1, 0, 1)}
    skipped |= {at + step for at in own for step in range(1, 9) if at + step in sentence.in_long_name}
    near = distance(sentence, (words[0], span[-1]), own, skipped)
    if rivals - own:
        return near <= distance(sentence, (words[0], span[-1]), rivals - own, skipped) + 1
    return not bound or (near <= _NEAR_A_LIMIT and not own <= sentence.in_caption) or near <= 3
