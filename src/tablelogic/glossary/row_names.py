"""Which column names a table's rows, and what a row is called."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from tablelogic.english.words import PREPOSITIONS, singular, word_set
from tablelogic.glossary.headers import Sense, column_words, words_of
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.table import Table

DEFAULT_NOUN = "entry"
_NEARLY_ALL = 0.8
_COLUMNS_SEARCHED = 12
# These can name rows, but beside another name they describe it: a club has a coach and a city.
_ATTRIBUTES = word_set(
    "coach manager director author writer owner stadium city town country nation region state county"
)
_NUMBERING = ("id", "no", "number", "num", "#", "code")
_EVENTS = word_set("game match episode race event tournament competition fight season election track performance")
_BEFORE_A_ROW_NOUN = re.compile(
    r"\b(?:only|every|(?:the|most|all|two|three|four|five|\d\d?)(?= \w+s\b)|the(?= \w+ (?:with|that|against)))"
    r" (?=([a-z]+))"
)


@dataclass(frozen=True)
class RowNames:
    noun: str = DEFAULT_NOUN
    key: Column | None = None
    """A column that tells rows apart."""
    key_is_name: bool = False
    """Whether its cells can be a sentence's subject, as "Leeds" can and "12 May" cannot."""
    title: str = ""
    """What goes before such a cell: "order " for an order's number."""


_KNOWN: WeakKeyDictionary[Table, RowNames] = WeakKeyDictionary()


def row_names(table: Table) -> RowNames:
    if table not in _KNOWN:
        _KNOWN[table] = _find(table)
    return _KNOWN[table]


def row_nouns(sentence: str) -> list[str]:
    """What the sentence calls rows, in the singular."""
    words = map(singular, _BEFORE_A_ROW_NOUN.findall(sentence.lower()))
    return [word for word in words if word in _EVENTS or column_words(word).entity]


def _find(table: Table) -> RowNames:
    columns = [table.column(index) for index in range(min(len(table.header), _COLUMNS_SEARCHED))]
    unique = [column for column in columns if len({*column.values} - {None}) == len(table.rows)]
    texts = [column for column in unique if column.type is ColumnType.TEXT and not column.why_text]
    heads = [name[0] for column in columns if (name := words_of(column).words) and len(name) < 3]
    is_fixture_list = "opponent" in heads or {"home", "away"} <= {*heads} or {"home", "visitor"} <= {*heads}
    if not is_fixture_list:
        # Two people may share a name, and the rest are still called by theirs.
        texts_or_nearly = texts + [
            column
            for column in columns
            if column.type is ColumnType.TEXT and len({*column.values} - {None}) >= _NEARLY_ALL * len(table.rows)
        ]
        for column in sorted(texts_or_nearly, key=lambda column: words_of(column).head in _ATTRIBUTES):
            if (words := words_of(column)).names_rows:
                return RowNames(words.entity or ("episode" if "episode" in heads else DEFAULT_NOUN), column, True)

    labels = [*filter(_numbers_rows, unique), *(column for column in unique if words_of(column).sense is Sense.DATE)]
    first_text = [column for column in texts if column is columns[0]]
    key = next(iter(first_text + labels + texts), None)
    noun = "game" if is_fixture_list else DEFAULT_NOUN
    if key is None:
        return RowNames(noun)
    words = words_of(key)
    if _numbers_rows(key):
        thing = " ".join(word for word in words.words if word not in _NUMBERING)
        if not thing or not PREPOSITIONS.isdisjoint(words.words):
            return RowNames(noun, key)
        return RowNames(noun if is_fixture_list else thing, key, True, f"{thing} ")
    if first_text and not is_fixture_list and words.words == (words.noun,) and words.sense is Sense.PLAIN:
        return RowNames(noun if words.is_plural else words.noun, key, True)
    return RowNames(noun, key)


def _numbers_rows(column: Column) -> bool:
    words = words_of(column)
    return bool(words.words) and (
        words.sense is Sense.SEQUENCE or (words.words[-1] in _NUMBERING and not words.counted)
    )
