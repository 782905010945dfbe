"""A model's wording of a table's statements. It cannot see the table, so it is told the glossary's names."""

from collections.abc import Sequence

from tablelogic.english.words import as_sentence, plural
from tablelogic.glossary.meanings import Meaning, Role
from tablelogic.language.forms import Form
from tablelogic.language.operators import Family
from tablelogic.table import Table
from tablelogic.writing import MODEL, Proposer, Sentence, write
from tablelogic.writing.context import meanings_in
from tablelogic.writing.spelling import NATURAL


def reworded(forms: Sequence[Form], table: Table, writer: Proposer, guard: bool) -> dict[Form, str]:
    """Return the model's sentence for each form on which it succeeds."""
    asked = [form for form in forms if is_for_a_model(form, table)]
    written = write([{"logic_str": str(form), "style": NATURAL} for form in asked], writer, guard, table)
    return {
        form: as_sentence(sentence.text, form.root)
        for form, sentence in zip(asked, written, strict=True)
        if isinstance(sentence, Sentence) and sentence.source == MODEL
    }


def is_for_a_model(form: Form, table: Table) -> bool:
    """Return whether a model can safely word the form. It might take one of Houston's rows for Houston."""
    hops = [hop for hop in form.root.calls(Family.HOP) if not hop.calls(Family.GROUP)]
    if any(table.glossary[hop.column].role in (Role.CATEGORY, Role.TIME, Role.FLAG) for hop in hops):
        return False
    return all(map(_is_told_by_its_name, meanings_in(form.root, table).values()))


def _is_told_by_its_name(meaning: Meaning) -> bool:
    """Return whether the column's name, which is all that a model is given, says what its cells mean."""
    if meaning.is_question:
        return False
    wordings = {f"{verb}{name}" for verb in ("", "were ", "had ") for name in (meaning.name, plural(meaning.name))}
    return meaning.role is not Role.FLAG or meaning.holds in wordings
