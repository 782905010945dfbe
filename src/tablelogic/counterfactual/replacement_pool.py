"""The columns, cells and row nouns of the training tables, from which edits draw their replacements."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import Any

from tablelogic.counterfactual.header_pools import header_types
from tablelogic.glossary.headers import column_words
from tablelogic.search.composer import MAX_CELL_CHARACTERS
from tablelogic.wording.row_nouns import DEFAULT_NOUN, row_nouns
from tablelogic.writing.context import stated_rows, table_of


class ReplacementPool:
    def __init__(self, records: Sequence[Mapping[str, Any]]) -> None:
        self._nouns: dict[Hashable, Counter[str]] = defaultdict(Counter)
        self.with_tables: list[Mapping[str, Any]] = []
        """One record for each table."""
        self.stated_nouns = sorted(set(map(stated_rows, records)) - {""})
        names: dict[Hashable, Counter[str]] = defaultdict(Counter)
        self._cells: dict[Hashable, list[str]] = defaultdict(list)
        for record in records:
            is_new = (key := _table_key(record)) not in self._nouns
            self._nouns[key].update(row_nouns(record["sent"]))
            if is_new:
                for name, kind in header_types(record).items():
                    if len(name) <= MAX_CELL_CHARACTERS:
                        names[_grammar_key(name), kind][name] += 1
                if record.get("table_header") and record.get("table_cont"):
                    self.with_tables.append(record)
                    for name, *cells in zip(record["table_header"], *record["table_cont"], strict=False):
                        for cell in cells:
                            if len(cell) <= MAX_CELL_CHARACTERS:
                                self._cells[name, _cell_pattern(cell)].append(cell)
        # Square roots, so that rare names come up often and common ones still do.
        self._names = {
            key: (list(seen), list(accumulate(map(math.sqrt, seen.values())))) for key, seen in names.items()
        }

    def column_like(self, name: str, record: Mapping[str, Any], rng: Random) -> str | None:
        """Draw another column's name that fits the same place in a sentence."""
        names, weights = self._names.get((_grammar_key(name), header_types(record).get(name.lower())), ([], []))
        return rng.choices(names, cum_weights=weights)[0] if names else None

    def cell_like(self, column: str, cell: str, rng: Random) -> str | None:
        """Draw a cell of the same pattern from any column of this name."""
        return rng.choice(self._cells.get((column, _cell_pattern(cell))) or [None])

    def noun(self, record: Mapping[str, Any]) -> str:
        """Return what a row of the record's table is called."""
        if said := self._nouns.get(_table_key(record)):
            return said.most_common(1)[0][0]
        return ((table := table_of(record)) and table.glossary.rows) or DEFAULT_NOUN


def _table_key(record: Mapping[str, Any]) -> Hashable:
    return record.get("topic"), str(record.get("table_header")), str((record.get("table_cont") or ())[:1])


def _grammar_key(name: str) -> Hashable:
    words = column_words(name)
    counting = words.counted == name, words.counted == f"games {name}"
    return words.sense, counting, bool(words.entity), words.is_plural, bool(words.participle), '"' in words.noun


def _cell_pattern(cell: str) -> str:
    """Return a key that is equal for "12 may 1990" and "3 june 2001", and for all names."""
    return re.sub(r"[^\W\d]+( [^\W\d]+)*", "a", re.sub(r"\d+", "0", cell))
