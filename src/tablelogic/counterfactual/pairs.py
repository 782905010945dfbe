"""A form with its sentence, and the places in the sentence that say its columns and values."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tablelogic.checking import verdict_on
from tablelogic.english.words import CARDINALS, WORD, with_article
from tablelogic.io.records import CONTEXT_FIELDS, FIELDS
from tablelogic.language.forms import Form, Node, rewritten, texts_of, with_leaves
from tablelogic.language.operators import Kind
from tablelogic.writing.context import stated_terms
from tablelogic.writing.spelling import spaced_freely

Span = tuple[int, int]


@dataclass(frozen=True)
class Pair:
    """A form with its sentence and caption. Each edit returns a new pair."""

    form: Form
    sentence: str
    caption: str
    source: Mapping[str, Any]
    """The record that it comes from, with the table."""

    def as_record(self) -> dict[str, Any]:
        record = {name: self.source[name] for name in (*FIELDS, *CONTEXT_FIELDS) if name in self.source}
        return record | {"topic": self.caption, "logic_str": str(self.form), "sent": self.sentence}

    def is_faithful(self) -> bool:
        return verdict_on(self.form, self.sentence, self.caption, stated_terms(self.source)).ok

    def texts(self, kind: Kind) -> list[str]:
        return texts_of(self.form.root, kind)

    def nodes(self, wanted: Callable[[Node], Any]) -> list[Node]:
        return list(filter(wanted, self.form.root.calls()))

    def value_spans(self, value: str) -> list[Span]:
        """Find a value in the sentence, outside longer values. A small number may stand as a word."""
        word = CARDINALS[int(value)] if re.fullmatch("[0-9]|1[0-9]", value) else ""
        longer = [span for other in self.texts(Kind.VALUE) if len(other) > len(value) for span in self._find(other)]
        return _outside(self._find(value) + self._find(word), longer)

    def column_spans(self, column: str) -> list[Span]:
        """Find a column's name in the sentence, outside values, the caption and longer names."""
        longer = [other for other in self.texts(Kind.COLUMN) if len(other) > len(column)]
        return _outside(self._find(column), self._quoted() + [span for other in longer for span in self._find(other)])

    def free_matches(self, pattern: str) -> Iterator[re.Match[str]]:
        """Yield a pattern's matches, as whole words, that do not begin inside a value or the caption."""
        quoted = self._quoted()
        for match in re.finditer(rf"(?<![\w-])(?:{pattern})(?![\w-])", self.sentence, re.IGNORECASE):
            if not any(start <= match.start() < end for start, end in quoted):
                yield match

    def echoes_caption(self, text: str) -> bool:
        """Return whether all the text's words are in the caption, so that an edit cannot tell which to change."""
        return set(WORD.findall(text.lower())) <= set(WORD.findall(self.caption.lower()))

    def with_nodes(self, change: Callable[[Node], Node | None]) -> Pair:
        return replace(self, form=replace(self.form, root=rewritten(self.form.root, change)))

    def with_leaves(self, kind: Kind, texts: Mapping[str, str]) -> Pair:
        return replace(self, form=replace(self.form, root=with_leaves(self.form.root, kind, texts)))

    def with_text(self, changes: Mapping[Span, str]) -> Pair:
        """Replace stretches of the sentence, and correct "a" or "an" before each."""
        sentence = self.sentence
        for (start, end), text in sorted(changes.items(), reverse=True):
            if text and (article := re.search(r"(?<!\S)an? $", sentence[:start])):
                mended = with_article(text).partition(" ")[0]
                start, text = article.start(), f"{mended} {text}"
            sentence = sentence[:start] + text + sentence[end:]
        sentence = " ".join(sentence.split())
        return replace(self, sentence=sentence[:1].upper() + sentence[1:] if self.sentence[0].isupper() else sentence)

    def _find(self, text: str) -> list[Span]:
        return [match.span() for match in re.finditer(spaced_freely(text), self.sentence, re.IGNORECASE)]

    def _quoted(self) -> list[Span]:
        return [span for text in (*self.texts(Kind.VALUE), self.caption) for span in self._find(text)]


def _outside(spans: Sequence[Span], others: Sequence[Span]) -> list[Span]:
    return [span for span in spans if not any(start < span[1] and span[0] < end for start, end in others)]
