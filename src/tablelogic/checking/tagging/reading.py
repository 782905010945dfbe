"""A tagged sentence: where its values, columns and operator words are, and which of them are accounted for."""

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence

from tablelogic.checking.tagging import lexicon
from tablelogic.checking.tagging.column_names import column_mentions, full_names
from tablelogic.checking.tagging.cues import REACH, Cue, Says, cues_in
from tablelogic.checking.tagging.mentions import shortened_mentions, value_mentions
from tablelogic.checking.tagging.tokens import Span, Tokens, tokenize, words_in
from tablelogic.english.words import is_plural, word_set
from tablelogic.glossary.headers import NO_COLUMN, ColumnWords
from tablelogic.wording.degrees import SUPERLATIVES
from tablelogic.wording.terms import Naming

MEASURE_WORDS = word_set(
    "number amount total count quantity level value recorded overall - percentage sum combined average figure median "
    "mean single share shares figures numbers values"
)
_PHRASE_ENDS = (
    lexicon.FUNCTION_WORDS
    | lexicon.AUXILIARIES
    | word_set(", ; ( than among amongst during when where which who out across compared any all every")
)
_BEFORE_A_FIGURE = lexicon.APPROXIMATIONS | lexicon.CURRENCIES | {"-"}
_MOST_CUES = 200
_STATISTICS = (Says.TOTAL, Says.AVERAGE, Says.MEDIAN)


class Reading(Tokens):
    """`values` has each literal's spellings, and `nouns` what rows are called. If `strict`, no name is shortened."""

    def __init__(
        self,
        sentence: str,
        values: Mapping[str, Sequence[str]],
        namings: Mapping[str, Naming],
        caption: str,
        nouns: str,
        strict: bool,
    ) -> None:
        super().__init__(sentence)
        self.namings, self.strict = namings, strict
        self.used: set[int] = set()
        self.caption_keys = {token.key for token in words_in(caption)}
        self.noun_keys = {token.key for token in words_in(nouns)}
        self.in_caption = self._caption_runs(caption)

        self.columns = column_mentions(namings, self)
        names = [span for naming in namings.values() for span in full_names(naming, self)]
        self.in_column_name = {at for span in names for at in span}
        self.in_long_name = {at for span in names if len(span) > 1 for at in span}
        name_words = [token for one in namings.values() for token in tokenize(" ".join(one.names))]
        self.column_keys = {token.key for token in name_words}
        self.column_words = self.column_keys.union(*map(self.derived_from, name_words))
        """With the stems that the sentence derives from them."""
        self.unit_keys = {token.key for one in namings.values() for token in tokenize(one.unit)}

        self.value_keys = {token.key for value in values if len(words := tokenize(value)) > 1 for token in words}
        self.mentions: dict[str, list[Span]] = {}
        self.quoted: set[int] = set()
        """Tokens inside a value that is more than a number."""
        for value in sorted(values, key=lambda text: (-len(tokenize(text)), text)):
            self.mentions[value] = sorted({span for spelling in values[value] for span in self.find(spelling)})
            self.quoted.update(at for span in self.mentions[value] if not self.is_number(span) for at in span)
        self.in_value = {at for spans in self.mentions.values() for span in spans for at in span}
        self.in_column = set().union(*self.columns.values()) - self.quoted

        self.has_plural = any(is_plural(token.text) for token in self.tokens)

        self.all_cues = [
            cue
            for cue in cues_in(self, self.quoted)
            if cue.says in _STATISTICS or not self.in_long_name.issuperset(cue.words)
        ]
        self._cues: defaultdict[Says, list[Cue]] = defaultdict(list)
        for cue in self.all_cues:
            self._cues[cue.says].append(cue)

    def find(self, value: str) -> list[Span]:
        """The value's mentions that are not part of a longer value or name."""
        spans = value_mentions(value, self, self.caption_keys)
        if not spans and not self.strict:
            spans = [
                span for span in shortened_mentions(value, self, self.caption_keys) if self.quoted.isdisjoint(span)
            ]
        apart = [span for span in spans if not (self.quoted.issuperset(span) or self.in_long_name.issuperset(span))]
        return apart or [span for span in spans if not self.is_number(span)]

    def cues(self, *kinds: Says) -> list[Cue]:
        """In the sentence's order."""
        return sorted((cue for says in kinds for cue in self._cues[says][:_MOST_CUES]), key=lambda cue: cue.at)

    def spare(self, *kinds: Says) -> list[Cue]:
        return [cue for cue in self.cues(*kinds) if cue.at not in self.used]

    def negations(self) -> list[Cue]:
        """Those that are spare, and belong to neither the caption nor a column's name."""
        return [
            cue for cue in self.spare(Says.NEGATION) if not self.is_borrowed(cue.at) and not self.is_numbering(cue.at)
        ]

    def is_borrowed(self, at: int) -> bool:
        return at in self.in_caption or at in self.in_column_name

    def is_numbering(self, at: int) -> bool:
        """The "no" of "no 5"."""
        return self.text(at) == "no" and self.text(at + 1)[:1].isdigit()

    def words(self, column: str | None) -> ColumnWords:
        return NO_COLUMN if column is None else self.namings[column].words

    def phrase_after(self, at: int) -> list[int]:
        """The noun phrase that a cue opens: "highest [number of away goals] in the league"."""
        phrase: list[int] = []
        at += 2 * (self.text(at + 1) == "and" and self.text(at + 2) in SUPERLATIVES)  # "highest and lowest"
        for after in range(at + 1, min(at + REACH + 2, len(self.tokens))):
            text = self.text(after)
            only_measure = all(self.text(word) in MEASURE_WORDS or word in self.in_value for word in phrase)
            is_field = not phrase or (
                text == "for" and self.text(after - 1) in ("figure", "figures", "share", "shares")
            )
            goes_on = only_measure and (text in ("of", "the", "a") or (text in ("in", "for", "on") and is_field))
            goes_on = goes_on or (text in ("in", "the") and [*map(self.text, phrase)] == ["score"])  # "in the slalom"
            is_figure = self.text(after - 1) == "of" and (text in lexicon.CURRENCIES or after in self.in_value)
            if (text in _PHRASE_ENDS and after not in self.in_column_name and not goes_on) or (
                is_figure and not phrase
            ):
                break
            if text not in _PHRASE_ENDS and text not in lexicon.APPROXIMATIONS:
                phrase.append(after)
        return phrase

    def main_verb_after(self, at: int) -> int | None:
        """The auxiliary that ends a subject which opens here, if the clause plainly has one."""
        relatives = 0
        for after in range(at + 1, min(at + 4 * REACH, len(self.tokens))):
            word = "" if after in self.quoted or after in self.in_long_name else self.text(after)
            if word in (",", ";", "and", "when", "where", "while", "whose") or (word, self.text(after - 1)) == (
                "which",
                "in",
            ):
                break
            relatives += word in ("that", "who", "which")
            if word in lexicon.AUXILIARIES:
                if not relatives or self.text(after - 1) not in ("that", "who", "which"):
                    return None if relatives else after
                relatives -= 1
        return None

    def lead_in(self, at: int) -> str:
        """The word before a figure, across its sign and an "about"."""
        words = map(self.text, range(at - 1, at - 4, -1))
        return next((word for word in words if word not in _BEFORE_A_FIGURE), "")

    def is_number(self, span: Span) -> bool:
        return len(span) == 1 and self.number(span[0]) is not None

    def _caption_runs(self, caption: str) -> set[int]:
        pairs = set(itertools.pairwise(token.key for token in words_in(caption)))
        words = [at for at, token in enumerate(self.tokens) if token.is_word]
        return {at for pair in itertools.pairwise(words) if tuple(map(self.key, pair)) in pairs for at in pair}
