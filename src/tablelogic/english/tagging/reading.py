"""A sentence being read against a form: where its values, columns and cue words are, and which are accounted for."""

import itertools
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tablelogic.english.degrees import COMPARATIVES, SUPERLATIVES, Degree
from tablelogic.english.tagging import lexicon
from tablelogic.english.tagging.mentions import Span, column_mentions, value_mentions
from tablelogic.english.tagging.tokens import tokenize
from tablelogic.english.words import CARDINALS, word_set
from tablelogic.language.forms import Node, texts_of
from tablelogic.language.operators import Family, Kind

MEASURE_WORDS = word_set(
    "number amount total count quantity level value recorded overall - percentage sum combined average figure"
)
_PHRASE_ENDS = lexicon.FUNCTION_WORDS | word_set(
    ", ; ( than among amongst had has have during when where which who out across compared"
)
REACH = 6


class Cue(NamedTuple):
    """A superlative or comparative, with the ordinal before it, if any."""

    at: int
    degree: Degree
    rank: int = 1
    words: Span = ()


class Reading:
    def __init__(self, root: Node, sentence: str, caption: str) -> None:
        self.tokens = tokenize(sentence)
        self.used: set[int] = set()
        caption_keys = [token.key for token in tokenize(caption) if token.is_word]
        self.caption_keys = set(caption_keys)
        self.in_caption = self._caption_runs(caption_keys)

        values = sorted(texts_of(root, Kind.VALUE), key=lambda text: (-len(tokenize(text)), text))
        self.mentions: dict[str, list[Span]] = {}
        self.quoted: set[int] = set()
        """Tokens inside a value that is more than a number: "Most Wanted" has no superlative."""
        for value in values:
            self.mentions[value] = self.find(value)
            self.quoted.update(at for span in self.mentions[value] if not self.is_number(span) for at in span)
        self.in_value = {at for spans in self.mentions.values() for span in spans for at in span}

        names = sorted(texts_of(root, Kind.COLUMN))
        self.columns = column_mentions(names, self.tokens)
        self.in_column_name = {at for name in names for span in value_mentions(name, self.tokens, set()) for at in span}
        self._in_longer_name = {at for at in self.in_column_name if {at - 1, at + 1} & self.in_column_name}
        self.ranked = {node.column for node in root.calls(Family.EXTREME, Family.EXTREME_ROW)}
        self.column_keys = {token.key for name in names for token in tokenize(name)}

    def find(self, value: str, approximate: bool = False) -> list[Span]:
        """The value's mentions that are not part of a longer value's."""
        spans = value_mentions(value, self.tokens, self.caption_keys, approximate)
        apart = [span for span in spans if not self.quoted.issuperset(span)]
        return apart if apart or all(map(self.is_number, spans)) else spans

    def text(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def free(self, words: Collection[str]) -> list[int]:
        """Where these words stand outside any value."""
        return [at for at, token in enumerate(self.tokens) if token.text in words and at not in self.quoted]

    def negations(self) -> list[int]:
        found = [at for at in self.free(lexicon.NEGATIONS) if not self._is_innocent_negation(at)]
        found += [at for at in self.free({"yet"}) if self.text(at + 1) == "to"]
        found += [at for at in self.free({"but"}) if self.free({"all", "every"}) and self.text(at + 1) in CARDINALS]
        others = self.free({"other", "apart", "aside", "different"})
        return sorted(found + [at for at in others if self.text(at + 1) in ("than", "from")])

    def superlatives(self) -> Iterator[Cue]:
        for at in self.free(SUPERLATIVES):
            degree, after = SUPERLATIVES[self.text(at)], self.text(at + 1)
            if self.text(at - 1) == "at" and self.text(at) in ("least", "most"):
                continue
            if at in self._in_longer_name and (
                self.text(at - 1) in SUPERLATIVES or self.text(at) in ("top", "final", "max")
            ):
                continue
            if self.text(at) == "final" and not self.phrase_after(at):  # "the final against Leeds"
                continue
            if after in ("recent", "recently"):
                degree = Degree(degree.direction, "time")
            before = at - 1
            while self.text(before) in ("-", "to", "the") and before > at - 3:
                before -= 1
            if before >= 0 and (token := self.tokens[before]).is_ordinal and token.number and before not in self.quoted:
                yield Cue(at, degree, int(token.number), (before, at))
            else:
                yield Cue(at, degree, 1, (at,))
        for cue in self.comparatives():  # "more than any other" is the most
            than = next((at for at in self.free({"than"}) if cue.at < at <= cue.at + REACH), None)
            if than is not None and self.text(than + 1) in ("any", "all", "every", "anyone", "everyone"):
                yield cue
        for at, token in enumerate(self.tokens):  # "the third game" is the third earliest
            ahead = [self.text(after) for after in range(at + 1, at + 4) if self.text(after) not in ("-", "to", "the")]
            if (
                token.is_ordinal
                and token.number
                and at not in self.quoted | self._in_longer_name
                and not SUPERLATIVES.keys() & set(ahead[:1])
            ):
                yield Cue(at, Degree(-1, "time"), int(token.number), (at,))

    def comparatives(self) -> Iterator[Cue]:
        for at in self.free(COMPARATIVES):
            degree = COMPARATIVES[self.text(at)]
            if self.text(at + 1) in ("recent", "recently"):
                degree = Degree(degree.direction, "time")
            yield Cue(at, degree, words=(at,))

    def phrase_after(self, at: int) -> list[int]:
        """The noun phrase that a cue opens: "highest [number of away goals] in the league"."""
        phrase: list[int] = []
        for after in range(at + 1, min(at + REACH + 2, len(self.tokens))):
            text = self.text(after)
            only_measure = all(self.text(word) in MEASURE_WORDS or word in self.in_value for word in phrase)
            if (
                text in _PHRASE_ENDS
                and after not in self.in_column_name
                and not (only_measure and (text in ("of", "the", "a") or (text == "in" and not phrase)))
            ):
                break
            if text not in _PHRASE_ENDS and text not in lexicon.APPROXIMATIONS:
                phrase.append(after)
        return phrase

    def is_number(self, span: Span) -> bool:
        return len(span) == 1 and self.tokens[span[0]].number is not None

    def _is_innocent_negation(self, at: int) -> bool:
        """The "no" of "no 5", and any that belongs to the caption or to a column's name."""
        numbers = self.text(at) == "no" and at + 1 < len(self.tokens) and self.text(at + 1)[0].isdigit()
        return (
            numbers
            or at in self.in_caption
            or at in self.in_column_name
            or (self.text(at + 1) == "only" and bool(self.free({"but"})))
        )

    def _caption_runs(self, caption_keys: list[str]) -> set[int]:
        pairs = set(itertools.pairwise(caption_keys))
        words = [at for at, token in enumerate(self.tokens) if token.is_word]
        neighbours = itertools.pairwise(words)
        return {
            at
            for first, second in neighbours
            if (self.tokens[first].key, self.tokens[second].key) in pairs
            for at in (first, second)
        }
