"""Which column names a table's rows, and what a row is called."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from tablelogic.english.columns import Role, words_of
from tablelogic.tables.columns import Column, ColumnType
from tablelogic.tables.table import Table

DEFAULT_NOUN = "entry"
_COLUMNS_SEARCHED = 12
_EVENTS = ("game", "match", "race", "episode", "season", "tournament", "event", "order", "invoice", "transaction", "stage")


@dataclass(frozen=True)
class RowNames:
    noun: str = DEFAULT_NOUN
    key: Column | None = None
    """A column that tells every row from every other."""
    key_is_name: bool = False
    """Whether its cells can be a sentence's subject, as "Leeds" can and "12 May" cannot."""


_KNOWN: WeakKeyDictionary[Table, RowNames] = WeakKeyDictionary()


def row_names(table: Table) -> RowNames:
    if table not in _KNOWN:
        _KNOWN[table] = _find(table)
    return _KNOWN[table]


def _find(table: Table) -> RowNames:
    columns = [table.column(index) for index in range(min(len(table.header), _COLUMNS_SEARCHED))]
    unique = [column for column in columns if len({*column.values} - {None}) == len(table.rows)]
    texts = [column for column in unique if column.type is ColumnType.TEXT and not column.why_text]
    heads = [words[0] for column in columns if (words := words_of(column).words) and len(words) < 3]
    is_fixture_list = "opponent" in heads or {"home", "away"} <= {*heads} or {"home", "visitor"} <= {*heads}
    if not is_fixture_list:
        for column in texts:
            if (words := words_of(column)).names_rows:
                return RowNames(words.entity or ("episode" if "episode" in heads else DEFAULT_NOUN), column, True)

    labels = [column for column in unique if words_of(column).role in (Role.DATE, Role.SEQUENCE, Role.IDENTIFIER)]
    first_text = [column for column in texts if column is columns[0]]
    key = next(iter(first_text + labels + texts), None)
    if is_fixture_list:
        return RowNames("game", key)
    if key is None:
        return RowNames()
    name = words_of(key).words
    if first_text and len(name) < 2 and words_of(key).role is Role.PLAIN and not words_of(key).noun.startswith('"'):
        return RowNames(name[0] if name and name[0] != "id" and not words_of(key).is_plural else DEFAULT_NOUN, key, name != ("id",))
    return RowNames(next((word for word in name[:1] if word in _EVENTS and len(name) > 1), DEFAULT_NOUN), key)
