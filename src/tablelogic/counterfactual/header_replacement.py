"""Replace the header words of a form and of its sentence together (Liu et al. 2022, section 4.2)."""

from __future__ import annotations

import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from tablelogic.counterfactual.header_pools import HeaderType, header_types, replaceable_words
from tablelogic.counterfactual.pairs import Span
from tablelogic.english.words import WORD
from tablelogic.io.records import CONTEXT_FIELDS, FIELDS, form_of
from tablelogic.language.forms import Form, Node, leaves_of, texts_of
from tablelogic.language.operators import Kind


@dataclass(frozen=True)
class HeaderReplacement:
    """An eligible record, with the places in its sentence that name its columns."""

    record: Mapping[str, Any]
    form: Form
    word_types: dict[str, HeaderType]
    spans: list[Span]

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> HeaderReplacement | None:
        """Return the record's replacement, or None if its sentence lacks a header word outside values and caption."""
        form, sentence = form_of(record), record["sent"]
        columns = dict.fromkeys(map(str.lower, texts_of(form.root, Kind.COLUMN)))
        quoted = [*texts_of(form.root, Kind.VALUE), record.get("topic") or ""]
        protected = [span for text in quoted for span in _find(text, sentence)]
        types = header_types(record)

        word_types: dict[str, HeaderType] = {}
        spans: set[Span] = set()
        for column in columns:
            whole_names = _find(column, sentence)
            for word in replaceable_words(column):
                found = [span for span in _find(word, sentence) if not _within(span, protected)]
                if not found:
                    return None
                # Where "no of episodes" stands whole, the sentence's other "of"s are left alone.
                spans.update([span for span in found if _within(span, whole_names)] or found)
                word_types.setdefault(word, types.get(column, "string"))
        return cls(record, form, word_types, sorted(spans)) if spans else None

    def draw(self, rng: Random, pools: Mapping[HeaderType, Sequence[str]] | None) -> dict[str, Any]:
        """Draw a counterfactual record, with words from `pools` (Disturb) or else with random strings (Random)."""
        in_use = " ".join([str(self.form), self.record["sent"], *(self.record.get("table_header") or ())])
        taken = set(WORD.findall(in_use.lower()))
        new_words: dict[str, str] = {}
        for word, kind in self.word_types.items():
            new_words[word] = _fresh_word(rng, pools[kind] if pools else (), taken)
            taken.add(new_words[word])

        form, renamed = self.form, {}
        for path, column in leaves_of(form.root, Kind.COLUMN):
            name = " ".join(new_words.get(word.lower(), word) for word in column.text.split())
            renamed[column.text.lower()] = name
            form = form.with_node(path, Node(name))
        sentence = self.record["sent"]
        for start, end in reversed(self.spans):
            sentence = sentence[:start] + new_words[sentence[start:end].lower()] + sentence[end:]

        edited = {name: self.record[name] for name in (*FIELDS, *CONTEXT_FIELDS) if name in self.record}
        if header := edited.get("table_header"):
            edited["table_header"] = [renamed.get(name.lower(), name) for name in header]
        return edited | {"logic_str": str(form), "sent": sentence}


def _fresh_word(rng: Random, pool: Sequence[str], taken: set[str]) -> str:
    """Draw a word that is not taken: from the pool if it has one, else 5 to 10 random letters."""
    # One more than `taken` could hold, so the sample has a fresh word whenever the pool does.
    for word in rng.sample(pool, min(len(pool), len(taken) + 1)):
        if word not in taken:
            return word
    return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(5, 10)))


def _find(phrase: str, sentence: str) -> list[Span]:
    """Find where the phrase's words stand in a row, whatever the case, spacing and punctuation between them."""
    wanted = WORD.findall(phrase.lower())
    words: list[re.Match[str]] = list(WORD.finditer(sentence))
    texts = [word[0].lower() for word in words]
    starts = [index for index in range(len(texts)) if wanted and texts[index : index + len(wanted)] == wanted]
    return [(words[index].start(), words[index + len(wanted) - 1].end()) for index in starts]


def _within(span: Span, others: Sequence[Span]) -> bool:
    return any(start <= span[0] and span[1] <= end for start, end in others)
