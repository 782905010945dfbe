"""Finds cues: the words that signal an operator, whichever node they may turn out to belong to."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from enum import StrEnum, auto
from typing import NamedTuple

from tablelogic import lexicon
from tablelogic.checking.tagging.tokens import TokenizedSentence, TokenSpan
from tablelogic.checking.tagging.word_lists import AUXILIARIES, CURRENCIES
from tablelogic.english.words import PREPOSITIONS, is_plural
from tablelogic.language.operators import Period
from tablelogic.wording.degrees import COMPARATIVES, SUPERLATIVES, Degree

REACH = 6


class CueKind(StrEnum):
    """What an operator word signals. The phrases of each kind are in the lexicon, under `checker.cues`."""

    SUPERLATIVE = auto()
    COMPARATIVE = auto()
    NEGATION = auto()
    ALL = auto()
    MOST = auto()
    ONLY = auto()
    TOTAL = auto()
    AVERAGE = auto()
    MEDIAN = auto()
    DISTINCT = auto()
    EMPTY = auto()
    FILLED = auto()
    SAME = auto()
    DIFFERENT = auto()
    DIFFERENCE = auto()
    SHARE = auto()
    RATIO = auto()
    CHANGE = auto()
    RISE = auto()
    FALL = auto()
    TREND = auto()
    CORRELATION = auto()
    RANGE = auto()
    NEXT = auto()
    OTHERS = auto()
    YEAR = auto()
    QUARTER = auto()
    MONTH = auto()
    DAY = auto()
    MONTH_OF_YEAR = auto()
    ALTERNATIVE = auto()
    HEDGE = auto()
    IGNORED = auto()


PERIOD_CUES = {period: CueKind[period.name] for period in Period}


class Cue(NamedTuple):
    """An operator word or phrase. A superlative or a comparative has a `degree`, and "second highest" a `rank`."""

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
    for kind, listed in lexicon.mapping("checker.cues").items():
        for phrase in listed.split(", "):
            phrases[tuple(phrase.split())].append(CueKind(kind))
    return dict(phrases)


_PHRASES = _phrases()
_LONGEST = max(map(len, _PHRASES))
_OPENERS = {phrase[0] for phrase in _PHRASES}
_PLACING_VERBS = lexicon.words("checker.placing_verbs")
_AFTER_AN_ORDINAL = SUPERLATIVES.keys() - {"final"}
_EVERYONE = lexicon.words("checker.everyone")
# These are superlatives only as nouns: "a high of 30".
_SUPERLATIVE_NOUNS = {"high": Degree(1, "level"), "low": Degree(-1, "level")}


def cues_in(sentence: TokenizedSentence, opaque: Collection[int]) -> list[Cue]:
    """Return the sentence's cues. `opaque` tokens belong to a name: "Most Wanted" has no superlative."""
    plain = ["" if at in opaque else token.text for at, token in enumerate(sentence.tokens)]
    degrees = (cue for at, word in enumerate(plain) if word for cue in _degree_cues(sentence, at, opaque))
    return [*_phrase_cues(sentence, plain), *degrees]


def _phrase_cues(sentence: TokenizedSentence, plain: list[str]) -> Iterator[Cue]:
    end = 0
    for at in (at for at, word in enumerate(plain) if word in _OPENERS):
        is_before_number = sentence.number(at + 1 + (sentence.text(at + 1) in CURRENCIES)) is not None
        options = [tuple(plain[at : at + length]) for length in range(_LONGEST, 0, -1)]
        if is_before_number:
            options.insert(-1, (plain[at], "#"))
        if plain[at] == "at" and _is_majority(sentence, at + 1):
            continue
        if at >= end and (phrase := next((option for option in options if option in _PHRASES), None)):
            end = at + len(phrase) - phrase.count("#")
            yield from (Cue(kind, tuple(range(at, end))) for kind in _PHRASES[phrase])


def _is_majority(sentence: TokenizedSentence, at: int) -> bool:
    """Tell the majority in "at most games" from the limit in "at most 5 games"."""
    following = sentence.text(at + 1)
    return sentence.text(at) == "most" and (following == "of" or is_plural(following))


def _degree_cues(sentence: TokenizedSentence, at: int, opaque: Collection[int]) -> Iterator[Cue]:
    text, token = sentence.text, sentence.tokens[at]
    is_end = token.text in _SUPERLATIVE_NOUNS and (
        text(at + 1) in ("of", "in", "at", "was", "as") or text(at - 1) == "its"
    )
    degree = _SUPERLATIVE_NOUNS[token.text] if is_end else SUPERLATIVES.get(token.text)
    if token.text == "final" and (not text(at + 1).isalpha() or text(at + 1) in PREPOSITIONS | AUXILIARIES):
        return  # "the final against Leeds"
    if token.text == "most" and text(at - 1) in ("with", "and", ",") and text(at + 1) in AUXILIARIES | {"at", "of"}:
        return  # "with most at 5"
    if degree and (text(at - 1) != "at" or token.text not in ("least", "most")):
        yield from _superlative(sentence, at, _in_context(degree, *sentence.texts(at + 1, at + 4)), opaque)
    if degree := COMPARATIVES.get(token.text):
        yield (cue := Cue(CueKind.COMPARATIVE, (at,), _in_context(degree, *map(text, (at + 1, at + 2, at - 2)))))
        yield from _comparative_as_superlative(sentence, cue)
    elif token.number and text(at - 1) in ("number", "no", "#") and text(at - 2) in _PLACING_VERBS:
        yield Cue(CueKind.SUPERLATIVE, (at,), Degree(1, "level"), int(token.number))
    elif token.is_ordinal and token.number and text(_neighbour(sentence, at, 1)) not in _AFTER_AN_ORDINAL:
        # "Ranks third in sales" counts from the top, and "the third game" from the start.
        is_place = text(at - 1) in _PLACING_VERBS or text(at + 1) in ("in", "for", "on", "among", "by")
        for degree in [Degree(-1, "time"), Degree(1, "level")][: 1 + is_place]:
            yield Cue(CueKind.SUPERLATIVE, (at,), degree, int(token.number))


def _in_context(degree: Degree, *following: str) -> Degree:
    if degree.scale == "level" and not {"numbered", "number", "figure"}.isdisjoint(following):  # even of a rank
        return Degree(degree.direction, "amount")
    return Degree(degree.direction, "time") if following[0] in ("recent", "recently") else degree


def _neighbour(sentence: TokenizedSentence, at: int, step: int) -> int:
    """Return the position of the nearest word on one side, across the joints of "second-to-last"."""
    others = (at + step, at + 2 * step)
    return next((other for other in others if sentence.text(other) not in ("-", "to", "the")), at + 3 * step)


def _superlative(sentence: TokenizedSentence, at: int, degree: Degree, opaque: Collection[int]) -> Iterator[Cue]:
    before, text = _neighbour(sentence, at, -1), sentence.text
    if (rank := sentence.number(before)) and sentence.tokens[before].is_ordinal and before not in opaque:
        yield Cue(CueKind.SUPERLATIVE, (before, at), degree, int(rank))
    elif text(before) == "next":
        yield Cue(CueKind.SUPERLATIVE, (before, at), degree, 2)
    elif text(at - 1) == "the" and (text(at - 3), text(at - 2)) == ("one", "of"):
        yield Cue(CueKind.HEDGE, (at - 3, at - 2, at - 1, at))
    else:
        yield Cue(CueKind.SUPERLATIVE, (at,), degree)


def _comparative_as_superlative(sentence: TokenizedSentence, cue: Cue) -> Iterator[Cue]:
    """Yield a superlative for "more than any other" and "nobody had more than"."""
    text = sentence.text
    than = next((at for at in range(cue.at + 1, cue.at + 2 * REACH) if text(at) == "than"), None)
    if than is not None and text(than + 1 + (text(than + 1) in PREPOSITIONS)) in _EVERYONE:
        yield Cue(CueKind.SUPERLATIVE, cue.words, cue.degree)
    elif than is not None and sentence.number(than + 1) is None:
        for at in range(cue.at - 2, cue.at - 2 * REACH, -1):
            if text(at) in ("no", "nobody", "none"):
                yield Cue(CueKind.SUPERLATIVE, (at, cue.at), cue.degree)
