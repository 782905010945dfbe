"""A sentence in which the values, columns and operator words of a form are tagged."""

import itertools
from collections.abc import Collection, Iterable, Mapping
from types import MappingProxyType

from tablelogic import lexicon
from tablelogic.checking.tagging import word_lists
from tablelogic.checking.tagging.column_names import column_mentions, full_names
from tablelogic.checking.tagging.cues import REACH, Cue, CueKind, cues_in
from tablelogic.checking.tagging.mentions import shortened_mentions, value_mentions
from tablelogic.checking.tagging.tokens import Token, TokenizedSentence, TokenSpan, tokenize, words_in
from tablelogic.english.words import is_plural
from tablelogic.glossary.headers import NO_COLUMN, ColumnWords
from tablelogic.wording.degrees import SUPERLATIVES
from tablelogic.wording.terms import Naming

MEASURE_WORDS = lexicon.words("checker.measure_words")
_PHRASE_ENDS = word_lists.FUNCTION_WORDS | word_lists.AUXILIARIES | lexicon.words("checker.phrase_ends")
_BEFORE_A_FIGURE = word_lists.APPROXIMATIONS | word_lists.CURRENCIES | {"-"}
_MAX_CUES = 200
_STATISTICS = (CueKind.TOTAL, CueKind.AVERAGE, CueKind.MEDIAN)


class TaggedSentence(TokenizedSentence):
    """A sentence with its tags, which do not change once it is made.

    `values` has the spellings of each literal, and `nouns` what rows are called. If `strict`, a shortened name is no
    mention. Attributes that start with `in_` are sets of token positions, and those that end in `_keys` are sets of
    token keys.
    """

    def __init__(
        self,
        text: str,
        values: Mapping[str, Collection[str]],
        namings: Mapping[str, Naming],
        caption: str,
        nouns: str,
        strict: bool,
    ) -> None:
        super().__init__(text)
        self.strict = strict
        self.namings = MappingProxyType({name: one._replace(names=tuple(one.names)) for name, one in namings.items()})
        self.caption_keys, self.noun_keys = _keys(words_in(caption)), _keys(words_in(nouns))
        self.in_caption = self._caption_positions(caption)

        self.columns = MappingProxyType(column_mentions(namings, self))
        """For each column, the tokens that name it, if only in part or by a synonym."""
        names = [span for naming in namings.values() for span in full_names(naming, self)]
        self.in_column_name = _positions(names)
        """The tokens of column names that stand word for word."""
        self.in_long_name = _positions(span for span in names if len(span) > 1)
        name_words = [token for one in namings.values() for token in tokenize(" ".join(one.names))]
        self.column_keys = _keys(name_words)
        self.column_stems = self.column_keys.union(*map(self.derived_from, name_words))
        """The column names' keys, with the longer stems that the sentence derives from them."""
        self.unit_keys = _keys(token for one in namings.values() for token in tokenize(one.unit))

        self.value_keys = _keys(token for value in values if len(words := tokenize(value)) > 1 for token in words)
        self.quoted: frozenset[int] = frozenset()
        """The tokens inside a value that is more than a number."""
        mentions: dict[str, tuple[TokenSpan, ...]] = {}
        for value in sorted(values, key=lambda text: (-len(tokenize(text)), text)):  # a longer value hides its parts
            mentions[value] = tuple(sorted({span for spelling in values[value] for span in self.find(spelling)}))
            self.quoted |= _positions(span for span in mentions[value] if not self.is_number(span))
        self.mentions = MappingProxyType(mentions)
        self.in_value = _positions(span for spans in mentions.values() for span in spans)
        self.in_column = _positions(self.columns.values()) - self.quoted
        self.has_plural = any(is_plural(token.text) for token in self.tokens)

        self.all_cues = tuple(
            cue
            for cue in cues_in(self, self.quoted)
            if cue.kind in _STATISTICS or not self.in_long_name.issuperset(cue.words)
        )
        self._cues: dict[CueKind, list[Cue]] = {}
        for cue in self.all_cues:
            self._cues.setdefault(cue.kind, []).append(cue)

    def find(self, value: str) -> list[TokenSpan]:
        """Return the value's mentions that are not part of a longer value or name."""
        spans = value_mentions(value, self, self.caption_keys)
        if not spans and not self.strict:
            spans = [
                span for span in shortened_mentions(value, self, self.caption_keys) if self.quoted.isdisjoint(span)
            ]
        words = [token.text for token in words_in(value)]
        if verbatim := [span for span in spans if list(map(self.text, span)) == words]:
            # "Severity" has the stem of "Severe", but names its column.
            spans = [span for span in spans if span in verbatim or not self.in_column_name.issuperset(span)]
        apart = [span for span in spans if not (self.quoted.issuperset(span) or self.in_long_name.issuperset(span))]
        return apart or [span for span in spans if not self.is_number(span)]

    def cues(self, *kinds: CueKind) -> list[Cue]:
        """Return the cues of these kinds, in the sentence's order."""
        return sorted((cue for kind in kinds for cue in self._cues.get(kind, [])[:_MAX_CUES]), key=lambda cue: cue.at)

    def free_cues(self, *kinds: CueKind) -> list[Cue]:
        """Return the cues of these kinds that belong to neither the caption nor a column's name."""
        return [cue for cue in self.cues(*kinds) if not self.is_in_caption_or_header(cue.at)]

    def is_in_caption_or_header(self, at: int) -> bool:
        return at in self.in_caption or at in self.in_column_name

    def is_numbering(self, at: int) -> bool:
        """Return whether a token is the "no" of "no 5"."""
        return self.text(at) == "no" and self.text(at + 1)[:1].isdigit()

    def words(self, column: str | None) -> ColumnWords:
        return NO_COLUMN if column is None else self.namings[column].words

    def phrase_after(self, at: int) -> list[int]:
        """Return the noun phrase that a cue opens: "highest [number of away goals] in the league"."""
        phrase: list[int] = []
        at += 2 * (self.text(at + 1) == "and" and self.text(at + 2) in SUPERLATIVES)  # "highest and lowest"
        for after in range(at + 1, min(at + REACH + 2, len(self.tokens))):
            text = self.text(after)
            only_measure = all(self.text(word) in MEASURE_WORDS or word in self.in_value for word in phrase)
            is_field = not phrase or (
                text == "for" and self.text(after - 1) in ("figure", "figures", "share", "shares")
            )
            goes_on = only_measure and (text in ("of", "the", "a") or (text in ("in", "for", "on") and is_field))
            goes_on = goes_on or (text in ("in", "the") and [*map(self.text, phrase)] == ["score"])  # "score in the …"
            is_figure = self.text(after - 1) == "of" and (text in word_lists.CURRENCIES or after in self.in_value)
            is_end = text in _PHRASE_ENDS and after not in self.in_column_name and not goes_on
            if is_end or (is_figure and not phrase):
                break
            if text not in _PHRASE_ENDS and text not in word_lists.APPROXIMATIONS:
                phrase.append(after)
        return phrase

    def main_verb_after(self, at: int) -> int | None:
        """Return the auxiliary that ends a subject which opens here, if the clause plainly has one."""
        relatives = 0
        for after in range(at + 1, min(at + 4 * REACH, len(self.tokens))):
            word = "" if after in self.quoted or after in self.in_long_name else self.text(after)
            is_in_which = (self.text(after - 1), word) == ("in", "which")
            if is_in_which or word in (",", ";", "and", "when", "where", "while", "whose"):
                break
            relatives += word in ("that", "who", "which")
            if word in word_lists.AUXILIARIES:
                if not relatives or self.text(after - 1) not in ("that", "who", "which"):
                    return None if relatives else after
                relatives -= 1
        return None

    def word_before_figure(self, at: int) -> str:
        """Return the word before a figure, skipping its sign and words such as "about"."""
        words = map(self.text, range(at - 1, at - 4, -1))
        return next((word for word in words if word not in _BEFORE_A_FIGURE), "")

    def is_number(self, span: TokenSpan) -> bool:
        return len(span) == 1 and self.number(span[0]) is not None

    def _caption_positions(self, caption: str) -> frozenset[int]:
        pairs = set(itertools.pairwise(token.key for token in words_in(caption)))
        words = [at for at, token in enumerate(self.tokens) if token.is_word]
        return _positions(pair for pair in itertools.pairwise(words) if tuple(map(self.key, pair)) in pairs)


def _keys(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset(token.key for token in tokens)


def _positions(spans: Iterable[Iterable[int]]) -> frozenset[int]:
    return frozenset(at for span in spans for at in span)
