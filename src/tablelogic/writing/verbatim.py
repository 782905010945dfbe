"""The verbatim input: a style, the rows' noun, the caption and the linear form, with every value as it is written.

natural; orders; Spring sale; average weight [kg]; about 50321;
"""

from collections.abc import Mapping
from typing import Any

from tablelogic.english.words import ordinal
from tablelogic.errors import FormError
from tablelogic.glossary.headers import in_running_text
from tablelogic.io.records import form_of
from tablelogic.language.forms import Piece, texts_of, with_leaves
from tablelogic.language.linear import linear_pieces
from tablelogic.language.operators import Kind
from tablelogic.language.type_check import type_check
from tablelogic.writing.context import caption_of, noun_of, stated_units, style_of


def verbatim_pieces(record: Mapping[str, Any]) -> list[Piece]:
    """Return the model's input for a record. An ill-typed form keeps its braces."""
    form = form_of(record)
    fields = (style_of(record), noun_of(record), caption_of(record))
    opening = [piece for field in fields for piece in (Piece(f" {field}"), Piece(";"))]
    try:
        type_check(form.root)
    except FormError:
        return [*opening, *form.pieces()]
    names = {name: in_running_text(name) or name for name in texts_of(form.root, Kind.COLUMN)}
    if len(set(names.values())) < len(names):  # "Rate" and "rate" must stay apart
        names = {}
    units = {names.get(name, name): unit for name, unit in stated_units(record).items()}
    return [*opening, *linear_pieces(with_leaves(form.root, Kind.COLUMN, names), units, ordinal)]
