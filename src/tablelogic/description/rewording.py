"""A model's wording of a table's statements. It cannot see the table, so it is told the glossary's names."""

from collections.abc import Sequence

from tablelogic.english.row_nouns import DEFAULT_NOUN
from tablelogic.english.words import as_sentence, plural
from tablelogic.glossary.meanings import Role
from tablelogic.language.forms import Form, texts_of, with_leaves
from tablelogic.language.operators import Family, Kind
from tablelogic.tables.table import Table
from tablelogic.writing import Proposer, write
from tablelogic.writing.guard import MODEL, Sentence


def reworded(forms: Sequence[Form], table: Table, writer: Proposer, guard: bool) -> dict[Form, str]:
    """Only where the model succeeds. Elsewhere a statement's own sentence beats the guard's, as it knows the table."""
    spoken = {form: _spoken(form, table) for form in forms if not _could_mistake_a_row_for_its_group(form, table)}
    topic = plural(table.glossary.rows or DEFAULT_NOUN)
    written = write([{"topic": topic, "logic_str": str(form)} for form in spoken.values()], writer, guard)
    return {
        form: as_sentence(sentence.text, form.root)
        for form, sentence in zip(spoken, written, strict=True)
        if isinstance(sentence, Sentence) and sentence.source == MODEL
    }


def _spoken(form: Form, table: Table) -> Form:
    headers = [name for name in texts_of(form.root, Kind.COLUMN) if table._index_of(name) is not None]
    names = {header: table.glossary[header].counted or table.glossary[header].name for header in headers}
    are_distinct = len(set(names.values())) == len(names)
    return Form(with_leaves(form.root, Kind.COLUMN, names)) if are_distinct else form


def _could_mistake_a_row_for_its_group(form: Form, table: Table) -> bool:
    """A model says "Houston was the city with…" of one of Houston's rows."""
    hops = [hop for hop in form.root.calls(Family.HOP) if not hop.calls(Family.GROUP)]
    return any(table.glossary[hop.column].role in (Role.CATEGORY, Role.TIME, Role.FLAG) for hop in hops)
