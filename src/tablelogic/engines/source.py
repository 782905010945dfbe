"""The rows that an engine has, of which Python sees a sample and those that it asks for."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, time
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from tablelogic.engines.engine import Engine, Row, both, rows_where
from tablelogic.errors import InputError
from tablelogic.tables.cells import cell_text
from tablelogic.tables.stats import FEW_VALUES, FIRST_ROWS, stride

PROBED_ROWS = 50_000
"""A search for a counterexample looks at so many before it looks at all."""
_LAST_ROWS = 25
_PROBED_COLUMNS = 50
_ANSWERS_KEPT = 1_000
_NAMES = re.compile(r"'[^']*'|\b(r|[cv]\d+)\b")


class Storage(StrEnum):
    """How an engine holds a column's cells: an SQL type to which they can be cast."""

    TEXT = "TEXT"
    INTEGER = "DECIMAL(38, 0)"
    DECIMAL = "DECIMAL(38, 12)"
    DOUBLE = "DOUBLE"
    DATE = "DATE"
    TIMESTAMP = "TIMESTAMP"


_ZONED, _CLOCK = "timestamp with time zone", "time(?!stamp).*"
_NAN = "CAST('NaN' AS DOUBLE)"
# By the engines' names for their types. Widened directly, a float32's 0.1 would become 0.100000001490116.
_STORAGES = {
    "u?(tiny|small|big|huge)?int(eger)?": (Storage.INTEGER, "{0}"),
    "numeric": (Storage.DECIMAL, "NULLIF({0}, 'NaN')"),
    "decimal.*": (Storage.DECIMAL, "{0}"),
    "double.*": (Storage.DOUBLE, f"NULLIF({{0}}, {_NAN})"),
    "float|real": (Storage.DOUBLE, f"NULLIF(CAST(CAST({{0}} AS TEXT) AS DOUBLE), {_NAN})"),
    "date": (Storage.DATE, "{0}"),
    _ZONED: (Storage.TIMESTAMP, "({0} AT TIME ZONE 'UTC')"),
    "timestamp.*": (Storage.TIMESTAMP, "CAST({0} AS TIMESTAMP)"),
    "boolean": (Storage.TEXT, "CASE WHEN {0} THEN 'True' WHEN NOT {0} THEN 'False' END"),
    ".*": (Storage.TEXT, "CAST({0} AS TEXT)"),
}


class Field(NamedTuple):
    type_name: str
    storage: Storage
    cell: str

    def text(self, stored: Any) -> str:
        return cell_text(stored.replace(tzinfo=UTC) if stored and self.type_name == _ZONED else stored)

    @property
    def cell_types(self) -> set[type]:
        """As far as they bear on how its cells are read."""
        if self.storage in (Storage.DECIMAL, Storage.DOUBLE):
            return {float}
        return {time} if re.fullmatch(_CLOCK, self.type_name) else set()


class ValueCount(NamedTuple):
    value: Any
    rows: int
    first_row: int


class Source:
    """Its queries read `t`, in which `r` counts rows from 0, `c3` is a cell as it is stored, and `v3` a value."""

    def __init__(
        self,
        engine: Engine,
        query: str,
        width: int,
        is_numbered: bool = False,
        fields: Sequence[Field] = (),
        kept: str = "",
    ) -> None:
        """If it `is_numbered`, the query has one more column, which is `r`. `kept` is a condition on the cells."""
        self.engine, self._query, self._width, self._is_numbered, self._kept = engine, query, width, is_numbered, kept
        names = [f"a{at}" for at in range(width)] + ["n"] * is_numbered
        self._given = f"given_rows({', '.join(names)}) AS ({query}\n)"
        self._values: dict[str, tuple[str, str]] = {}
        self._copy: tuple[str, set[str]] = ("", set())
        self._rows: dict[int, Row] = {}
        self._cells: dict[tuple[int, int], Any] = {}
        self.ask = lru_cache(_ANSWERS_KEPT)(self._ask)
        self.fields = list(fields) or self._fields()

    def only(self, columns: Sequence[int]) -> "Source":
        fields = [self.fields[at] for at in columns]
        return Source(self.engine, self._query, self._width, self._is_numbered, fields, self._kept)

    def without(self, condition: str) -> "Source":
        """Less the rows in whose cells the condition holds."""
        own = _NAMES.sub(lambda name: self.fields[int(name[1][1:])].cell if name[1] else name[0], condition)
        kept = both(self._kept, f"NOT COALESCE({own}, FALSE)")
        cells = ", ".join(f"a{at}" for at in range(self._width))
        if copy := self.engine.keep(f"WITH t AS (SELECT {cells} FROM given_rows WHERE {kept}) FROM t", self._given):
            return Source(self.engine, copy, self._width, True, self.fields)
        return Source(self.engine, self._query, self._width, False, self.fields, kept)

    def define(self, value: str, join: str = "") -> str:
        """A name for an expression over the cells."""
        self._values[name := f"v{len(self._values)}"] = value, join
        return name

    def keep(self, names: Iterable[str]) -> None:
        """Works these values out once, if the engine has somewhere to put them."""
        listed = list(dict.fromkeys(["r", *names]))
        if copy := self.engine.keep(self._with_rows(f"SELECT {', '.join(listed)} FROM t", set(listed)), self._given):
            self._copy = copy, set(listed)

    def one(self, *aggregates: str, where: str = "") -> Row:
        return self.ask(f"SELECT {', '.join(aggregates)} FROM {rows_where(where)}")[0]

    def counted(self, value: str, where: str, limit: int) -> list[ValueCount]:
        """The filled values that occur first, and one more than the limit if there are more."""
        rows = rows_where(where, f"{value} IS NOT NULL")
        query = f"SELECT {value}, COUNT(*), MIN(r) FROM {rows} GROUP BY 1 ORDER BY 3 LIMIT {limit + 1}"
        return list(map(ValueCount._make, self.ask(query)))

    def few_cells(self, index: int) -> list[ValueCount] | None:
        """All of a column's distinct cells, unless they are many."""
        start = index - index % _PROBED_COLUMNS
        probes = [f"COUNT(DISTINCT c{at})" for at in range(start, min(start + _PROBED_COLUMNS, len(self.fields)))]
        if self.one(*probes, where=f"r < {10 * FEW_VALUES}")[index - start] > FEW_VALUES:
            return None
        return found if len(found := self.counted(f"c{index}", "", FEW_VALUES)) <= FEW_VALUES else None

    @cached_property
    def size(self) -> int:
        return int(self.one("COUNT(*)")[0])

    @cached_property
    def sample(self) -> list[int]:
        """The first rows, the last, and some that are evenly spaced."""
        spread = f"r % {stride(self.size)} = 0"
        return self.fetch(f"(r < {FIRST_ROWS} OR r >= {self.size - _LAST_ROWS} OR {spread})")

    def fetch(self, where: str) -> list[int]:
        cells = ", ".join(f"c{at}" for at in range(len(self.fields)))
        found = {row[0]: row[1:] for row in self._ask(f"SELECT r, {cells} FROM {rows_where(where)}")}
        self._rows |= found
        return sorted(found)

    def load(self, rows: Sequence[int]) -> None:
        self.engine.require_few(len(rows))
        _ = self.sample
        if missing := sorted(row for row in rows if row not in self._rows):
            is_dense = missing[-1] - missing[0] < 2 * len(missing)
            bounds = f"r BETWEEN {missing[0]} AND {missing[-1]}"
            self.fetch(bounds if is_dense else f"{bounds} AND r IN ({', '.join(map(str, missing))})")
            if any(row not in self._rows for row in missing):
                raise InputError("the table has lost rows while it was being read. Read it again.")

    def stored_row(self, row: int) -> Row:
        if row not in self._rows:
            self.load([row])
        return self._rows[row]

    def row(self, row: int) -> tuple[str, ...]:
        return tuple(map(Field.text, self.fields, self.stored_row(row)))

    def cell(self, row: int, index: int) -> str:
        stored = self._cells[row, index] if (row, index) in self._cells else self.stored_row(row)[index]
        return self.fields[index].text(stored)

    def firsts(self, index: int, value: str, where: str, limit: int) -> list[int]:
        """The first row of each of a column's values, whose cell is then at hand."""
        rows, cell = rows_where(where, f"{value} IS NOT NULL"), f"c{index}"
        if not self._is_numbered:  # a database may number its rows otherwise the next time
            found = self.ask(f"SELECT MIN(r), {cell} FROM {rows} GROUP BY 2 ORDER BY 1 LIMIT {limit}")
        elif found := self.ask(f"SELECT MIN(r) FROM {rows} GROUP BY {value} ORDER BY 1 LIMIT {limit}"):
            listed = ", ".join(str(row) for (row,) in found)
            found = self.ask(f"SELECT r, {cell} FROM t WHERE r IN ({listed}) ORDER BY r")
        self._cells |= {(row, index): stored for row, stored in found}
        return [row for row, _ in found]

    def _fields(self) -> list[Field]:
        function = "PG_TYPEOF" if self.engine.dialect == "postgres" else "TYPEOF"
        kinds = ", ".join(f"CAST({function}(a{at}) AS TEXT)" for at in range(self._width))
        found = self.engine.ask(f"WITH t AS (SELECT * FROM given_rows LIMIT 1) SELECT {kinds} FROM t", self._given)
        fields = []
        for at, name in enumerate(map(str.lower, found[0] if found else [""] * self._width)):
            storage, cell = next(way for pattern, way in _STORAGES.items() if re.fullmatch(pattern, name))
            fields.append(Field(name, storage, cell.format(f"a{at}")))
        return fields

    def _ask(self, query: str) -> list[Row]:
        names = set(_NAMES.findall(query)) - {""}
        copy, copied = self._copy
        if copy and names <= copied:
            return self.engine.ask(f"WITH t AS ({copy}) {query}")
        return self.engine.ask(self._with_rows(query, names), self._given)

    def _with_rows(self, query: str, names: set[str]) -> str:
        """`t` gets only the columns that the query names."""
        values = {name: self._values[name] for name in sorted(names & self._values.keys())}
        names = names.union(*(_NAMES.findall(" ".join(parts)) for parts in values.values()))
        cells = [f"{field.cell} AS c{at}" for at, field in enumerate(self.fields) if f"c{at}" in names]
        cells += [f"{'n' if self._is_numbered else self.engine.numbering} AS r"] * ("r" in names)
        given = f"SELECT {', '.join(cells) or '1 AS one'} FROM given_rows{f' WHERE {self._kept}' * bool(self._kept)}"
        listed = "".join(f", {value} AS {name}" for name, (value, _) in values.items())
        joins = "".join(f" {join}" for _, join in values.values() if join)
        return f"WITH t AS (SELECT cells.*{listed} FROM ({given}) AS cells{joins}) {query}"


class Lazy(Sequence[Any]):
    """One item for each of a source's rows, fetched when it is used."""

    def __init__(self, source: Source, item: Callable[[int], Any]) -> None:
        self.source, self._item = source, item

    def __len__(self) -> int:
        return self.source.size

    def __getitem__(self, index: Any) -> Any:
        rows = range(len(self))[index]
        if not isinstance(index, slice):
            return self._item(rows)
        self.source.load(rows)
        return list(map(self._item, rows))

    def __iter__(self) -> Iterator[Any]:
        yield from self[:FIRST_ROWS]
        yield from self[FIRST_ROWS:]
