"""Gives each cell of a text column the key by which it is compared."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate, combinations, pairwise

from tablelogic import lexicon
from tablelogic.language.matching import text_key
from tablelogic.tables.columns import Column, ColumnType, spaced_key
from tablelogic.tables.conventions import EMPTY_CELLS, Conventions, ReadAs
from tablelogic.tables.stats import FEW_VALUES

WRITTEN_FOR_NOTHING = frozenset({"NA", "NULL", "NaN"})  # by R, SQL and pandas
_CODE = re.compile("[A-Z]{2,5}")


def as_text(name: str, cells: Sequence[str], conventions: Conventions) -> Column:
    """Return the column as text, whose keys ignore case and spacing."""
    empty = EMPTY_CELLS | conventions.missing
    keys = {cell: key for cell in dict.fromkeys(cells) if (key := text_key(cell)) not in empty}
    notes: tuple[str, ...] = ()
    others = keys.keys() - WRITTEN_FOR_NOTHING
    for cell in () if conventions.reading is ReadAs.LITERAL else WRITTEN_FOR_NOTHING & keys.keys():
        if cell == "NA" and _are_codes_or_regions(others):  # then it is Namibia or North America
            continue
        del keys[cell]
        if cell == "NA" and others and not conventions.hints.writes_na:
            notes = ("'NA' is read as no value. If it is a name, give the column read_as: literal in a glossary",)
    spaced = _ambiguous_keys(keys) if len(keys) <= FEW_VALUES and not conventions.unseen_rows else frozenset()
    keys |= {cell: spaced_key(cell) for cell, key in keys.items() if key in spaced}
    return Column(name, cells, ColumnType.TEXT, list(map(keys.get, cells)), notes=notes, ambiguous_keys=spaced)


def _are_codes_or_regions(cells: Collection[str]) -> bool:
    regions = lexicon.words("reading.regions")
    return 2 * sum(bool(_CODE.fullmatch(cell)) or text_key(cell) in regions for cell in cells) >= max(len(cells), 1)


def _ambiguous_keys(keys: Mapping[str, str]) -> frozenset[str]:
    """Return the keys whose cells break into different words, as "Ann Abel" and "Anna Bel" do, but not "AnnAbel"."""
    if len(set(keys.values())) == len(keys):
        return frozenset()
    breaks = defaultdict(set)
    for cell, key in keys.items():
        words = spaced_key(cell).split()
        ends = zip(accumulate(map(len, words)), pairwise(words), strict=False)
        breaks[key].add(frozenset(end for end, (left, right) in ends if (left[-1] + right[0]).isalnum()))
    return frozenset(key for key, found in breaks.items() if any(a - b and b - a for a, b in combinations(found, 2)))
