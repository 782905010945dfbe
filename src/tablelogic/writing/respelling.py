"""Rewrites the names and figures that a model has copied from its input as the table's glossary writes them."""

import re
from collections.abc import Iterator

from tablelogic.checking.alignment.result import literal_column
from tablelogic.checking.tagging.word_lists import FUNCTION_WORDS
from tablelogic.glossary.meanings import Role
from tablelogic.language.forms import Node, leaves_of
from tablelogic.language.operators import Family, Kind
from tablelogic.table import Table
from tablelogic.wording.predicates import is_bare_number
from tablelogic.wording.terms import GlossaryTerms
from tablelogic.writing.context import meanings_in
from tablelogic.writing.spelling import spaced_freely

# Anywhere else, the sentence may have given the figure a unit in its own words.
_OPENS_A_FIGURE = re.compile(r"(^|[ (])$")
_ENDS_A_FIGURE = re.compile(r"[,;:.)]|$| (and|to|in|for|on|at|from|against)\b")


class Respelling:
    """Writes "$1,302" for "1302", "28 June 2002" for "2002-06-28", and "Nova Scotia share" for "nova Scotia share"."""

    def __init__(self, root: Node, caption: str, table: Table) -> None:
        self._meanings, self._terms = meanings_in(root, table), GlossaryTerms(table)
        names = {name for meaning in self._meanings.values() for name in (meaning.name, meaning.counted)}
        self._capitalised = {name for name in names if not name.islower() and name.lower() not in FUNCTION_WORDS}
        found: dict[str, set[str]] = {}
        for copied, written in (*self._spellings(root), *((text, text) for text in (*names, caption))):
            # What is right already is matched too, so that no part of it is taken for a figure.
            for spelling in {copied, written}:
                found.setdefault(spelling.lower(), set()).add(written)
        self._spelt = sorted(found.items(), key=lambda pair: -len(pair[0]))
        self._pattern = re.compile("|".join(f"({spaced_freely(text)})" for text, _ in self._spelt), re.IGNORECASE)

    def __call__(self, sentence: str) -> str:
        return self._pattern.sub(self._written, sentence)

    def _spellings(self, root: Node) -> Iterator[tuple[str, str]]:
        values = dict(leaves_of(root, Kind.VALUE))
        for path, node in root.walk():
            if path in values:
                written = self._literal(root.at(path[:-1]), node.text)
                yield from ((copied, written) for copied in (node.text, self._terms.number(node.text)))
            elif is_bare_number(node.text):  # the 3 of "the top 3"
                yield node.text, node.text

    def _literal(self, claim: Node, text: str) -> str:
        column = literal_column(claim)
        is_gap = any(part.family is Family.DIFF for part in claim.args)  # between percentages, it is in points
        if column is None or is_gap or column not in self._meanings:
            return self._terms.number(text)
        is_code = is_bare_number(text) and self._meanings[column].role is not Role.MEASURE
        return text if is_code else self._terms.literal(column, text)

    def _written(self, match: re.Match[str]) -> str:
        copied, (written, *others) = self._spelt[(match.lastindex or 1) - 1]
        if others or (written.lower() == copied and written not in self._capitalised):
            return match[0]
        before, after = match.string[: match.start()], match.string[match.end() :]
        adds_a_unit = written.lower() != copied and self._terms.number(copied) in written.lower()
        if adds_a_unit and not (_OPENS_A_FIGURE.search(before) and _ENDS_A_FIGURE.match(after)):
            return self._terms.number(match[0])
        return written
