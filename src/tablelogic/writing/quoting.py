"""Finds names that a model has changed. The checker lets a person shorten one, but a model has likely garbled it."""

import re

from tablelogic.checking.tagging.tokens import tokenize
from tablelogic.checking.tagging.word_lists import FUNCTION_WORDS
from tablelogic.glossary.meanings import Meaning, Role
from tablelogic.language.forms import Node, texts_of
from tablelogic.language.operators import Kind
from tablelogic.table import Table
from tablelogic.wording.predicates import is_bare_number
from tablelogic.writing.context import meanings_in

_NAME_FILLERS = FUNCTION_WORDS | {"figure", "figures", "number"}


def misquotes(sentence: str, by_rules: str, root: Node, table: Table) -> bool:
    """Return whether the sentence lacks the name of a cell or a column as the rules' sentence has it."""
    cells = [
        text for text in texts_of(root, Kind.VALUE) if re.search(r"[^\W\d_]{2}", text) and not is_bare_number(text)
    ]
    if any(_has_cell(by_rules, cell) and not _has_cell(sentence, cell) for cell in cells):
        return True
    meanings = meanings_in(root, table).values()
    names = [_stems(meaning.counted or meaning.name) for meaning in meanings if not _has_synonyms(meaning)]
    expected, said = _stems(by_rules), _stems(sentence)
    return any(name in expected and name not in said for name in names)


def _has_cell(sentence: str, cell: str) -> bool:
    """Return whether the cell stands letter for letter, or in the plural, and runs into no other name or number."""
    return bool(re.search(rf"(?<!\w)(?i:{re.escape(cell)})s?(?!\w| [A-Z]| \d+[,;] )", sentence))


def _has_synonyms(meaning: Meaning) -> bool:
    """Return whether other words can say the column, as "older" does an age and "in 2019" a year."""
    return meaning.is_clear and meaning.role in (Role.MEASURE, Role.TIME, Role.FLAG) and " " not in meaning.name


def _stems(text: str) -> str:
    words = [token for token in tokenize(text) if token.text[0].isalnum() and token.text not in _NAME_FILLERS]
    return f" {' '.join(token.key for token in words)} "
