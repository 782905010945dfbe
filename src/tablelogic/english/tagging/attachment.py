"""Which column a superlative, comparative or aggregate is said of."""

from tablelogic.english.tagging.reading import MEASURE_WORDS, Cue, Reading
from tablelogic.english.tagging.tokens import stem
from tablelogic.english.words import word_set
from tablelogic.glossary.headers import ColumnWords, Sense, column_words

_EVENTS = {
    stem(word)
    for word in word_set("start end open close launch commission appoint join retire release build built die born")
}
_DRAFT_WORDS = ("draft", "drafted", "picked", "selected", "chosen")


def is_about(reading: Reading, cue: Cue, column: str) -> bool:
    """Whether a superlative, comparative or aggregate is said of this column and not of another."""
    words = column_words(column)
    own = (reading.columns[column] - reading.quoted or reading.columns[column]) - {cue.at}
    others = set().union(*reading.columns.values()) - own - reading.quoted
    phrase = reading.phrase_after(cue.at)
    if cue.degree.scale == "time":
        return _orders_in_time(reading, cue, words, own, phrase)
    # "The largest city" implies its area, but "the largest budget" does not.
    is_thing = not phrase or phrase[0] in others or column_words(reading.text(phrase[0])).is_category
    if words.is_implied_by(cue.degree.scale) and (is_thing or cue.degree.scale not in ("size", "level")):
        return True
    if cue.degree.scale in ("extent", "speed") and any(
        column_words(name).is_implied_by(cue.degree.scale) for name in reading.columns
    ):
        return cue.at + 1 in own and words.sense in (
            Sense.DURATION,
            Sense.COUNT,
        )  # "the shortest track" is by its length
    if words.is_category:  # "the highest player" may be what the form says, but "the oldest player" is not
        return (
            cue.degree.scale in ("level", "amount", "")
            and cue.at + 1 in own
            and not others & {*phrase}
            and _ends(reading, own, phrase)
        )
    if any(reading.text(at - 1) == "by" or reading.text(at - 2) == "terms" for at in own if cue.at < at):
        return True
    first = next((at for at in phrase if at in own | others and reading.text(at) not in MEASURE_WORDS), None)
    if not own.isdisjoint(phrase):  # of "the highest points margin" and "the highest match points", each has one
        return first not in others or _ends(reading, own, phrase) or first is None
    if any(at in others and reading.text(at) not in MEASURE_WORDS for at in phrase):
        return False
    # With no noun of its own ("the crowd was larger", "scored the most"), a cue takes a column from elsewhere.
    before = max((at for at in own | others if at < cue.at), default=None)
    bare = all(reading.text(at) in MEASURE_WORDS or at in reading.in_value | reading.in_caption for at in phrase)
    return bool(own - reading.in_caption) and (bare or (before in own and cue.at - before <= 3))


def columns_after(reading: Reading, cue: Cue) -> list[str]:
    """The form's columns that a superlative stands directly before, and that the form does not rank."""
    if reading.text(cue.at) == "most" and reading.text(cue.at - 1) != "the":  # "most games" is a majority
        return []
    noun = next((at for at in reading.phrase_after(cue.at) if reading.text(at) not in MEASURE_WORDS), None)
    named = [name for name, spots in reading.columns.items() if noun in spots and not column_words(name).is_category]
    return [] if reading.ranked.intersection(named) else named[:1]


def _ends(reading: Reading, own: set[int], phrase: list[int]) -> bool:
    """Whether the column's name ends the phrase, as "home team" does not end "home team score"."""
    rest = [at for at in phrase if at > max(own & {*phrase}, default=0)]
    return not rest or rest[0] in reading.in_value | reading.in_column_name


def _orders_in_time(reading: Reading, cue: Cue, words: ColumnWords, own: set[int], phrase: list[int]) -> bool:
    """ "Earliest" and "third" need no column's name, but must not stand with the name of another order."""
    named = {reading.text(at) for at in phrase if at not in own and at not in reading.in_caption}
    if words.sense is Sense.DATE:
        # A bare date goes without saying. "Date closed" does not, where the sentence speaks of opening.
        is_specific = not {"date", "year", "season", "years"}.issuperset(words.words)
        other_events = _EVENTS - {stem(word) for word in words.words}
        if is_specific and not own and any(token.key in other_events for token in reading.tokens):
            return False
        return not own.isdisjoint(phrase) or named.isdisjoint(("round", "pick"))
    has_dates = any(column_words(name).sense is Sense.DATE for name in reading.columns)
    if has_dates and (words.sense is Sense.PLAIN or reading.text(cue.at) in ("earliest", "latest")):
        # "The earliest race" is by date; "had the earliest kickoff" is by kickoff.
        return cue.at + 1 in own and reading.text(cue.words[0] - 2) in ("had", "with")
    if words.sense is Sense.PLAIN and not words.is_implied_by(cue.degree.scale):
        # "The first circuit" is by some date. Only "earlier" and its kin can be said of an unknown column itself.
        stands_by = not own.isdisjoint(phrase) or (cue.at - 2 in own and reading.text(cue.at - 1) in ("was", "is"))
        return stands_by and not words.is_category and reading.text(cue.at).startswith(("earl", "late"))
    if not own.isdisjoint(phrase):
        return True
    if words.is_implied_by(cue.degree.scale):
        # "Drafted earlier" says the pick, but "played earlier" could be by date or by week.
        is_suggested = bool(own) or (words.head in ("round", "pick", "overall") and bool(reading.free(_DRAFT_WORDS)))
        return is_suggested and named.isdisjoint(("round", "pick", "week", "date", "year"))
    return bool(own) and (words.sense is Sense.RANK or (not has_dates and not {cue.at - 1, cue.at - 2}.isdisjoint(own)))
