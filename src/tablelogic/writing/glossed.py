"""The glossed input: the compact one with a style, the rows' noun and units, and with stand-ins for what is long.

natural; orders; spring sale; about average weight [kg]; 21000;
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

from tablelogic.english.words import space_out
from tablelogic.io.records import form_of
from tablelogic.language.compact import glossed_pieces
from tablelogic.language.forms import Form, Piece, with_leaves
from tablelogic.language.operators import Kind
from tablelogic.writing.context import caption_of, noun_of, stated_style, stated_units
from tablelogic.writing.spelling import DATASET, Spelling, guessed_style
from tablelogic.writing.stand_ins import StandIns


class Glossed:
    """Converts one record to the model's input, and the model's output back to the record's spelling.

    If `quoted_by` is a sentence, only what that quotes gets a stand-in.
    """

    def __init__(
        self, record: Mapping[str, Any], can_write: Callable[[str], bool], quoted_by: str | None = None
    ) -> None:
        form, caption = form_of(record), caption_of(record)
        self._style = stated_style(record) or guessed_style(form, caption)  # as stored processors always have
        self._rows, self._units = noun_of(record), stated_units(record)
        terms = [self._rows, *self._units.values()]
        # A flag's "No" would get a stand-in, and the model must know it to write "did not smoke".
        form = Form(with_leaves(form.root, Kind.VALUE, {"No": "no"}), form.asserted)
        self._stand_ins = StandIns(form, " ".join([caption, *terms]), quoted_by)
        self._spelling = Spelling(self._stand_ins.form, caption, can_write, self._style, terms)

    def pieces(self) -> list[Piece]:
        spelling = self._spelling
        units = {
            spelling.names[name]: spelling.shown(unit) for name, unit in self._units.items() if name in spelling.names
        }
        return glossed_pieces(spelling.form, [self._style, spelling.shown(self._rows), spelling.caption], units)

    def shown_sentence(self, sentence: str) -> str:
        return self._spelling.shown_sentence(self._stand_ins.hide(sentence))

    def restore(self, sentence: str) -> str:
        spelt = self._spelling.restore(sentence)
        if self._style == DATASET:
            text = self._stand_ins.reveal(spelt)
            return text if text.islower() else space_out(text)
        return self._stand_ins.reveal(re.sub(r"(?<=\d) %", "%", spelt))
