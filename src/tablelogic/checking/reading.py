"""A sentence being read against a form: where its values, columns and cue words are, and which are accounted for."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from tablelogic.checking import lexicon
from tablelogic.checking.lexicon import Degree
from tablelogic.checking.mentions import Span, column_mentions, value_mentions
from tablelogic.checking.tokens import tokenize
from tablelogic.english.columns import ColumnWords, Role, column_words
from tablelogic.english.words import word_set
from tablelogic.forms import Node
from tablelogic.operators import Kind, leaves_of

_FILLERS = word_set("the a an of to year years age date day round week than usd us + - (")
_MEASURE_WORDS = word_set("number amount total count quantity level value recorded overall - percentage sum combined average figure")
_PHRASE_ENDS = lexicon.FUNCTION_WORDS | word_set(", ; ( than among amongst had has have during when where which who out across compared")
_REACH = 6
# Phrases before a number, with their direction. All of them include the number itself.
_INCLUSIVE = {
    ("at", "least"): 1,
    ("minimum", "of"): 1,
    ("since",): 1,
    ("starting", "from"): 1,
    ("at", "most"): -1,
    ("maximum", "of"): -1,
    ("up", "to"): -1,
    ("until",): -1,
    ("through",): -1,
    ("within",): -1,
    ("top",): -1,
    ("first",): -1,
}


class Bound(NamedTuple):
    """How a sentence limits a value: "more than 5" has direction 1 and is not inclusive."""

    direction: int
    inclusive: bool
    words: Span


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

        values = sorted({node.text for _, node in leaves_of(root, Kind.VALUE)}, key=lambda text: (-len(tokenize(text)), text))
        self.mentions: dict[str, list[Span]] = {}
        self.quoted: set[int] = set()
        """Tokens inside a value that is more than a number: "Most Wanted" has no superlative."""
        for value in values:
            self.mentions[value] = self.find(value)
            self.quoted.update(at for span in self.mentions[value] if not self._is_number(span) for at in span)
        self.in_value = {at for spans in self.mentions.values() for span in spans for at in span}

        names = sorted({node.text for _, node in leaves_of(root, Kind.COLUMN)})
        self.columns = column_mentions(names, self.tokens)
        self.in_column_name = {at for name in names for span in value_mentions(name, self.tokens, set()) for at in span}
        self._in_longer_name = {at for at in self.in_column_name if {at - 1, at + 1} & self.in_column_name}
        self.column_keys = {token.key for name in names for token in tokenize(name)}

    def find(self, value: str, approximate: bool = False) -> list[Span]:
        """The value's mentions that are not part of a longer value's."""
        spans = value_mentions(value, self.tokens, self.caption_keys, approximate)
        apart = [span for span in spans if not self.quoted.issuperset(span)]
        return apart if apart or all(map(self._is_number, spans)) else spans

    def text(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def free(self, words: Collection[str]) -> list[int]:
        """Where these words stand outside any value."""
        return [at for at, token in enumerate(self.tokens) if token.text in words and at not in self.quoted]

    def negations(self) -> list[int]:
        found = [at for at in self.free(lexicon.NEGATIONS) if not self._is_innocent_negation(at)]
        return sorted(found + [at for at in self.free({"other", "apart", "aside", "different"}) if self.text(at + 1) in ("than", "from")])

    def superlatives(self) -> Iterator[Cue]:
        for at in self.free(lexicon.SUPERLATIVES):
            degree, after = lexicon.SUPERLATIVES[self.text(at)], self.text(at + 1)
            if self.text(at - 1) == "at" and self.text(at) in ("least", "most"):
                continue
            if at in self._in_longer_name and (self.text(at - 1) in lexicon.SUPERLATIVES or self.text(at) in ("top", "final", "max")):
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
        for at, token in enumerate(self.tokens):  # "the third game" is the third earliest
            ahead = [self.text(after) for after in range(at + 1, at + 4) if self.text(after) not in ("-", "to", "the")]
            if token.is_ordinal and token.number and at not in self.quoted | self._in_longer_name and not lexicon.SUPERLATIVES.keys() & set(ahead[:1]):
                yield Cue(at, Degree(-1, "time"), int(token.number), (at,))

    def comparatives(self) -> Iterator[Cue]:
        for at in self.free(lexicon.COMPARATIVES):
            degree = lexicon.COMPARATIVES[self.text(at)]
            if self.text(at + 1) in ("recent", "recently"):
                degree = Degree(degree.direction, "time")
            yield Cue(at, degree, words=(at,))

    def bound_on(self, span: Span, column: ColumnWords) -> Bound | None:
        """The comparison that governs a value's mention, before it ("over 5") or after it ("5 or more")."""
        return self._bound_after(span[-1], column) or self._bound_before(span[0], column)

    def is_about(self, cue: Cue, column: str) -> bool:
        """Whether a superlative, comparative or aggregate is said of this column and not of another."""
        words = column_words(column)
        own = (self.columns[column] - self.quoted or self.columns[column]) - {cue.at}
        others = set().union(*self.columns.values()) - own - self.quoted
        phrase = self._phrase_after(cue.at)
        if cue.degree.scale == "time":
            return self._orders_in_time(cue, words, own, phrase)
        # "The largest city" implies its area, but "the largest budget" does not.
        is_thing = not phrase or phrase[0] in others or column_words(self.text(phrase[0])).is_category
        if lexicon.implies(cue.degree, words) and (is_thing or cue.degree.scale not in ("size", "level")):
            return True
        if cue.degree.scale in ("extent", "speed") and any(lexicon.implies(cue.degree, column_words(name)) for name in self.columns):
            return cue.at + 1 in own and words.role in (Role.DURATION, Role.COUNT)  # "the shortest track" is by its length
        if words.is_category:  # "the highest player" may be what the form says, but "the oldest player" is not
            return cue.degree.scale in ("level", "amount", "") and cue.at + 1 in own and not others & {*phrase} and self._ends(own, phrase)
        if any(self.text(at - 1) == "by" or self.text(at - 2) == "terms" for at in own if cue.at < at):
            return True
        first = next((at for at in phrase if at in own | others and self.text(at) not in _MEASURE_WORDS), None)
        if not own.isdisjoint(phrase):  # of "the highest points margin" and "the highest match points", each has one
            return first not in others or self._ends(own, phrase) or first is None
        if any(at in others and self.text(at) not in _MEASURE_WORDS for at in phrase):
            return False
        # With no noun of its own ("the crowd was larger", "scored the most"), a cue takes a column from elsewhere.
        before = max((at for at in own | others if at < cue.at), default=None)
        bare = all(self.text(at) in _MEASURE_WORDS or at in self.in_value | self.in_caption for at in phrase)
        return bool(own - self.in_caption) and (bare or (before in own and cue.at - before <= 3))

    def _ends(self, own: set[int], phrase: list[int]) -> bool:
        """Whether the column's name ends the phrase, as "home team" does not end "home team score"."""
        rest = [at for at in phrase if at > max(own & {*phrase}, default=0)]
        return not rest or rest[0] in self.in_value | self.in_column_name

    def _orders_in_time(self, cue: Cue, words: ColumnWords, own: set[int], phrase: list[int]) -> bool:
        """ "Earliest" and "third" need no column's name, but must not stand with the name of another order."""
        named = {self.text(at) for at in phrase if at not in own and at not in self.in_caption}
        if words.role is Role.DATE:
            return not own.isdisjoint(phrase) or named.isdisjoint(("round", "pick"))
        has_dates = any(column_words(name).role is Role.DATE for name in self.columns)
        if has_dates and (words.role is Role.PLAIN or self.text(cue.at) in ("earliest", "latest")):
            # "The earliest race" is by date; "had the earliest kickoff" is by kickoff.
            return cue.at + 1 in own and self.text(cue.words[0] - 2) in ("had", "with")
        if not own.isdisjoint(phrase):
            return not words.is_category
        if lexicon.implies(cue.degree, words):
            return named.isdisjoint(("round", "pick", "week", "date", "year"))
        return bool(own) and (words.role is Role.RANK or (not has_dates and not {cue.at - 1, cue.at - 2}.isdisjoint(own)))

    def _phrase_after(self, at: int) -> list[int]:
        """The noun phrase that a cue opens: "highest [number of away goals] in the league"."""
        phrase: list[int] = []
        for after in range(at + 1, min(at + _REACH + 2, len(self.tokens))):
            text = self.text(after)
            only_measure = all(self.text(word) in _MEASURE_WORDS or word in self.in_value for word in phrase)
            if text in _PHRASE_ENDS and after not in self.in_column_name and not (only_measure and (text in ("of", "the", "a") or (text == "in" and not phrase))):
                break
            if text not in _PHRASE_ENDS and text not in lexicon.APPROXIMATIONS:
                phrase.append(after)
        return phrase

    def _bound_after(self, last: int, column: ColumnWords) -> Bound | None:
        if self.text(last + 1) == "+" and self._is_number((last,)) and last not in self.quoted:
            return Bound(1, True, (last + 1,))
        for at in range(last + 1, last + 5):
            if self.text(at) in ("onward", "onwards"):
                return Bound(1, True, (at,))
            degree = lexicon.COMPARATIVES.get(self.text(at + 1))
            if degree and (self.text(at) == "or" or (self.text(at) == "and" and not self._has_standard(at + 1))):
                return Bound(lexicon.direction_on(degree, column), True, (at, at + 1))
            if at >= len(self.tokens) or at in self.in_value or self.text(at) in (",", "and", "or"):
                break
        return None

    def _has_standard(self, at: int) -> bool:
        """Whether a comparative has its own number, as in "and over 5"."""
        return any(after in self.in_value or self.text(after) == "than" for after in range(at + 1, at + 4))

    def _bound_before(self, first: int, column: ColumnWords) -> Bound | None:
        at = first - 1
        while at >= 0 and at > first - 5 and (self.text(at) in _FILLERS - {"than", "of", "to"} or self.text(at) in lexicon.APPROXIMATIONS):
            at -= 1
        for phrase, direction in _INCLUSIVE.items():
            span = tuple(range(at - len(phrase) + 1, at + 1))
            if tuple(map(self.text, span)) == phrase and self.quoted.isdisjoint(span):
                return Bound(direction, True, span)
        if self.text(at) in ("of", "to"):
            at -= 1
        if self.text(at) in lexicon.COMPARATIVES and at not in self.quoted and self.text(at) in lexicon.DIRECT_COMPARATIVES:
            return self._bound_from(at, column, inclusive=self.text(at - 1) == "or")
        inclusive = self.text(at) == "equal" and self.text(at - 1) == "or"
        at -= 2 * inclusive
        if self.text(at) == "than" or inclusive:
            for word in range(at, at - _REACH, -1):
                if self.text(word) in lexicon.COMPARATIVES and word not in self.quoted:
                    return self._bound_from(word, column, inclusive or self.text(word - 1) == "or")
        return None

    def _bound_from(self, at: int, column: ColumnWords, inclusive: bool) -> Bound:
        degree = lexicon.COMPARATIVES[self.text(at)]
        # Beside a number, "above" and "below" mean the number, even for a rank.
        direction = degree.direction if self.text(at) in ("above", "below") else lexicon.direction_on(degree, column)
        if self.text(at - 1) in ("no", "not"):
            return Bound(-direction, not inclusive, (at - 1, at))
        return Bound(direction, inclusive, (at,))

    def _is_number(self, span: Span) -> bool:
        return len(span) == 1 and self.tokens[span[0]].number is not None

    def _is_innocent_negation(self, at: int) -> bool:
        """The "no" of "no 5", and any that belongs to the caption or to a column's name."""
        numbers = self.text(at) == "no" and at + 1 < len(self.tokens) and self.text(at + 1)[0].isdigit()
        return numbers or at in self.in_caption or at in self.in_column_name or (self.text(at + 1) == "only" and bool(self.free({"but"})))

    def _caption_runs(self, caption_keys: list[str]) -> set[int]:
        pairs = set(zip(caption_keys, caption_keys[1:], strict=False))
        words = [at for at, token in enumerate(self.tokens) if token.is_word]
        neighbours = zip(words, words[1:], strict=False)
        return {at for first, second in neighbours if (self.tokens[first].key, self.tokens[second].key) in pairs for at in (first, second)}
