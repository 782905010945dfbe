"""The header words of a training set, grouped by what their columns hold (Liu et al. 2022, appendix B)."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from tablelogic.english.words import WORD
from tablelogic.io.records import form_of
from tablelogic.language.forms import leaves_of
from tablelogic.language.operators import Kind
from tablelogic.lexicon import CURRENCY_SIGNS
from tablelogic.tables.dates import YEAR

HeaderType = Literal["string", "number", "time"]


# Looser than a Table's column types on purpose: for wording, "13.7 ( 85 )" is a score like any number.
_TIME = re.compile(
    r"\b(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?"
    r"|dec(ember)?)\b\W*\d|\d\W*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    rf"|^{YEAR.pattern}\b(?![.,]\d)|^\d+ ?: ?\d\d\b|^\d\d? ?/ ?\d\d? ?/ ?\d\d",
    re.IGNORECASE,
)
_NUMBER = re.compile(rf"[-+−{CURRENCY_SIGNS} ]*\.?\d")


def replaceable_words(header: str) -> list[str]:
    """Return a header's alphanumeric words that are not plain numbers, in lower case."""
    return [word for word in header.lower().split() if word.isalnum() and not word.isdigit()]


def header_types(record: Mapping[str, Any]) -> dict[str, HeaderType]:
    """Return the type of each of the record's headers. Without a table, its form's columns count as strings."""
    header, rows = record.get("table_header"), record.get("table_cont")
    if not header or not rows:
        return {node.text.lower(): "string" for _, node in leaves_of(form_of(record).root, Kind.COLUMN)}
    return {name.lower(): _type_of(cells) for name, *cells in zip(header, *rows, strict=False)}


def header_pools(records: Iterable[Mapping[str, Any]]) -> dict[HeaderType, list[str]]:
    """Return the replaceable header words of all records, by the type of their columns."""
    pools: dict[HeaderType, set[str]] = {"string": set(), "number": set(), "time": set()}
    for record in records:
        for header, kind in header_types(record).items():
            pools[kind].update(replaceable_words(header))
    return {kind: sorted(words) for kind, words in pools.items()}


def _type_of(cells: list[str]) -> HeaderType:
    filled = [cell for cell in cells if WORD.search(cell)]
    if 2 * sum(bool(_TIME.search(cell)) for cell in filled) > len(filled):
        return "time"
    return "number" if 2 * sum(bool(_NUMBER.match(cell)) for cell in filled) > len(filled) else "string"
