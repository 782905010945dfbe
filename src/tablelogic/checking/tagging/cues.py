"""Operator words: what each says, whichever claim it may turn out to belong to."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from enum import Enum
from typing import NamedTuple

from tablelogic.checking.tagging.tokens import TokenizedSentence, TokenSpan
from tablelogic.checking.tagging.word_lists import AUXILIARIES, CURRENCIES
from tablelogic.english.words import PREPOSITIONS, is_plural, word_set
from tablelogic.wording.degrees import COMPARATIVES, SUPERLATIVES, Degree

REACH = 6


class CueKind(Enum):
    """The phrases that say each thing. At any word the longest phrase wins. "#" is any number, and is only context."""

    SUPERLATIVE = "superlative"
    COMPARATIVE = "comparative"
    NEGATION = (
        "not, n't, no, never, none, neither, nor, without, non, except, excluding, besides, outside, unlike, cannot, "
        "fail, fails, failed, nobody, nothing, no one, yet to, all but, but #, other than, apart from, aside from, "
        "different from, leaving out, left out, leaving aside, setting aside, aside, excepted, ignoring, barring, false"
    )
    ALL = (
        "all, every, each, always, whenever, wherever, everything, nothing, both, everyone, entirely, exclusively, "
        "consistently, none, never, no, nobody, in all of, in all the"
    )
    MOST = (
        "most, majority, mostly, mainly, usually, predominantly, primarily, more than half, over half, "
        "more often than not, almost all, nearly all, almost every, nearly every"
    )
    ONLY = "only, sole, solely, lone, unique, single, alone, no other"
    TOTAL = (
        "total, totals, totaled, totalled, totaling, totalling, sum, sums, summed, combined, combine, altogether, "
        "together, cumulative, aggregate, in all, all told, between them, add up to, adds up to, added up to, "
        "collectively, career, accumulated, amassed"
    )
    AVERAGE = "average, averages, averaged, averaging, avg, mean"
    MEDIAN = "median"
    DISTINCT = "distinct, different, unique, separate"
    EMPTY = "no, none, missing, empty, blank, without, lack, lacks, lacked, lacking, unknown, unrecorded, not, nothing"
    FILLED = "recorded, known, available, given, listed, filled, reported, stated, answered, gave"
    SAME = (
        "same, equal, equally, identical, both, each, tied, shared, share, as many, as much, as often, level with, "
        "matched, matches, equals, equalled, equaled"
    )
    DIFFERENT = "different, differ, differed, differs, unequal, different from, unlike"
    DIFFERENCE = (
        "minus, difference, gap, apart, differ by, differs by, differed by, differ in, differs in, differed in, "
        "separate, separates, separated, spread"
    )
    SHARE = "%, percent, per cent, percentage, share, proportion"
    RATIO = "ratio, times, fold, factor, twice, double, doubled, doubling, triple, tripled, tripling, quadrupled"
    CHANGE = "change, changed"
    RISE = (
        "rose, rise, rises, risen, rising, grew, grow, grows, grown, growing, growth, increase, increased, increases, "
        "increasing, climbed, climbs, climbing, jumped, upward, upwards, up #, up about, up by, up from, went up, "
        "gone up, goes up, go up, trended up, positive, positively"
    )
    FALL = (
        "fell, fall, falls, fallen, falling, drop, dropped, drops, dropping, decline, declined, declines, declining, "
        "decrease, decreased, decreases, decreasing, shrank, shrunk, slipped, downward, downwards, down #, "
        "down about, down by, down from, went down, gone down, goes down, go down, trended down, negative, "
        "negatively, inverse, inversely"
    )
    TREND = "trend, trends, trended, trending, tend, tends, tended, generally, trended up, trended down"
    CORRELATION = "correlation, correlated, correlates, correlate, r"
    RANGE = (
        "range, ranged, ranges, ranging, from, between, span, spans, spanned, spanning, varied, varies, vary, to, "
        "through"
    )
    NEXT = "followed by, ahead of, then, next, runner up, runners up, runner - up, behind, trailed by"
    OTHERS = (
        "others, other, rest, elsewhere, otherwise, remaining, else, from then on, since then, since, thereafter, "
        "afterwards, afterward, after that, from that point"
    )
    YEAR = "year, years, yearly, annual, annually"
    QUARTER = "quarter, quarters, quarterly"
    MONTH = "month, months, monthly"
    DAY = "day, days, daily"
    MONTH_OF_YEAR = "month of the year, months of the year, month of the years, calendar month, calendar months"
    ALTERNATIVE = "or"
    HEDGE = "almost, nearly, perhaps, probably, possibly, might, allegedly"
    NOTHING = (
        "not only, at least, at most, the most, almost #, nearly #, only #, or #, or about, upwards of, most recent, "
        "most recently, negative #, minus #, drop goals, first down, made up, make up, makes up, making up, "
        "counting only, came up, come up, comes up, shows up, show up, turns up, turn up"
    )


class Cue(NamedTuple):
    kind: CueKind
    words: TokenSpan
    degree: Degree = Degree(0, "")
    rank: int = 1

    @property
    def at(self) -> int:
        return self.words[-1]

    @property
    def direction(self) -> int:
        return {CueKind.RISE: 1, CueKind.FALL: -1}.get(self.kind, self.degree.direction)


def _phrases() -> dict[tuple[str, ...], list[CueKind]]:
    phrases = defaultdict(list)
    for kind in list(CueKind)[2:]:
        for phrase in kind.value.split(", "):
            phrases[tuple(phrase.split())].append(kind)
    return dict(phrases)


_PHRASES = _phrases()
_LONGEST = max(map(len, _PHRASES))
_OPENERS = {phrase[0] for phrase in _PHRASES}
_PLACING = word_set("ranks ranked rank ranking comes came placed finished stands stood sits")
_RANKED = SUPERLATIVES.keys() - {"final"}
_EVERYONE = word_set("any all every anyone everyone anywhere")
# These are superlatives only as nouns: "a high of 30".
_ENDS = {"high": Degree(1, "level"), "low": Degree(-1, "level")}


def cues_in(sentence: TokenizedSentence, opaque: Collection[int]) -> list[Cue]:
    """`opaque` tokens belong to a name: "Most Wanted" has no superlative."""
    plain = ["" if at in opaque else token.text for at, token in enumerate(sentence.tokens)]
    degrees = (cue for at, word in enumerate(plain) if word for cue in _degrees(sentence, at, opaque))
    return [*_by_phrase(sentence, plain), *degrees]


def _by_phrase(sentence: TokenizedSentence, plain: list[str]) -> Iterator[Cue]:
    end = 0
    for at in (at for at, word in enumerate(plain) if word in _OPENERS):
        is_before_number = sentence.number(at + 1 + (sentence.text(at + 1) in CURRENCIES)) is not None
        options = [tuple(plain[at : at + length]) for length in range(_LONGEST, 0, -1)]
        options[-1:-1] = [(plain[at], "#")] * is_before_number
        if plain[at] == "at" and _is_majority(sentence, at + 1):
            continue
        if at >= end and (phrase := next((option for option in options if option in _PHRASES), None)):
            end = at + len(phrase) - phrase.count("#")
            yield from (Cue(kind, tuple(range(at, end))) for kind in _PHRASES[phrase])


def _is_majority(sentence: TokenizedSentence, at: int) -> bool:
    """ "At most games", unlike "at most 5 games"."""
    following = sentence.text(at + 1)
    return sentence.text(at) == "most" and (following == "of" or is_plural(following))


def _degrees(sentence: TokenizedSentence, at: int, opaque: Collection[int]) -> Iterator[Cue]:
    text, token = sentence.text, sentence.tokens[at]
    is_end = token.text in _ENDS and (text(at + 1) in ("of", "in", "at", "was", "as") or text(at - 1) == "its")
    degree = _ENDS[token.text] if is_end else SUPERLATIVES.get(token.text)
    if token.text == "final" and (not text(at + 1).isalpha() or text(at + 1) in PREPOSITIONS | AUXILIARIES):
        return  # "the final against Leeds"
    if token.text == "most" and text(at - 1) in ("with", "and", ",") and text(at + 1) in AUXILIARIES | {"at", "of"}:
        return  # "with most at 5"
    if degree and (text(at - 1) != "at" or token.text not in ("least", "most")):
        yield from _superlative(sentence, at, _in_context(degree, *map(text, range(at + 1, at + 4))), opaque)
    if degree := COMPARATIVES.get(token.text):
        yield (cue := Cue(CueKind.COMPARATIVE, (at,), _in_context(degree, *map(text, (at + 1, at + 2, at - 2)))))
        yield from _unbeaten(sentence, cue)
    elif token.number and text(at - 1) in ("number", "no", "#") and text(at - 2) in _PLACING:
        yield Cue(CueKind.SUPERLATIVE, (at,), Degree(1, "level"), int(token.number))
    elif token.is_ordinal and token.number and text(_skipping(sentence, at, 1)) not in _RANKED:
        # "Ranks third in sales" counts from the top, and "the third game" from the start.
        is_place = text(at - 1) in _PLACING or text(at + 1) in ("in", "for", "on", "among", "by")
        for degree in [Degree(-1, "time"), Degree(1, "level")][: 1 + is_place]:
            yield Cue(CueKind.SUPERLATIVE, (at,), degree, int(token.number))


def _in_context(degree: Degree, *following: str) -> Degree:
    if degree.scale == "level" and not {"numbered", "number", "figure"}.isdisjoint(following):  # even of a rank
        return Degree(degree.direction, "amount")
    return Degree(degree.direction, "time") if following[0] in ("recent", "recently") else degree


def _skipping(sentence: TokenizedSentence, at: int, step: int) -> int:
    """The nearest word on one side, across the joints of "second-to-last"."""
    others = (at + step, at + 2 * step)
    return next((other for other in others if sentence.text(other) not in ("-", "to", "the")), at + 3 * step)


def _superlative(sentence: TokenizedSentence, at: int, degree: Degree, opaque: Collection[int]) -> Iterator[Cue]:
    before, text = _skipping(sentence, at, -1), sentence.text
    if (rank := sentence.number(before)) and sentence.tokens[before].is_ordinal and before not in opaque:
        yield Cue(CueKind.SUPERLATIVE, (before, at), degree, int(rank))
    elif text(before) == "next":
        yield Cue(CueKind.SUPERLATIVE, (before, at), degree, 2)
    elif text(at - 1) == "the" and (text(at - 3), text(at - 2)) == ("one", "of"):
        yield Cue(CueKind.HEDGE, (at - 3, at - 2, at - 1, at))
    else:
        yield Cue(CueKind.SUPERLATIVE, (at,), degree)


def _unbeaten(sentence: TokenizedSentence, cue: Cue) -> Iterator[Cue]:
    """ "More than any other" and "nobody had more than" both say the most."""
    text = sentence.text
    than = next((at for at in range(cue.at + 1, cue.at + 2 * REACH) if text(at) == "than"), None)
    if than is not None and text(than + 1 + (text(than + 1) in PREPOSITIONS)) in _EVERYONE:
        yield Cue(CueKind.SUPERLATIVE, cue.words, cue.degree)
    elif than is not None and sentence.number(than + 1) is None:
        for at in range(cue.at - 2, cue.at - 2 * REACH, -1):
            if text(at) in ("no", "nobody", "none"):
                yield Cue(CueKind.SUPERLATIVE, (at, cue.at), cue.degree)
