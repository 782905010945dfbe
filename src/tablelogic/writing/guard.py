"""Tests a model's sentence against its form."""

from tablelogic.checking import verdict_on
from tablelogic.language.forms import Form
from tablelogic.realization import realize
from tablelogic.table import Table
from tablelogic.wording.terms import Terms
from tablelogic.writing.quoting import misquotes


def passes_guard(form: Form, sentence: str, caption: str, source: Terms | Table) -> bool:
    """Return whether the checker passes the sentence.

    For a user's table the guard is closed: no word may come from outside the form, the glossary, the caption and
    the checker's own list, and the names that the rules quote must stand whole.
    """
    table = source if isinstance(source, Table) else None
    if table is not None and misquotes(sentence, realize(form, caption, table=table), form.root, table):
        return False
    return verdict_on(form, sentence, caption, source, strict=table is not None).ok
