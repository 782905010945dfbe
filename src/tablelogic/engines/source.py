"""Access to the rows that an engine holds. Python fetches a sample of them, and others on demand."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, time
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, NamedTuple

from tablelogic.engines.engine import Engine, Row, both, rows_where
from tablelogic.errors import InputError
from tablelogic.tables.cells import cell_text
from tablelogic.tables.stats import FEW_VALUES, FIRST_ROWS, stride

PROBED_ROWS = 50_000
"""The number of rows that a search for a counterexample reads before it scans the whole table."""
ROWS_CHANGED = "the table's rows changed while it was being read. Read it again, or store a copy of it and read that."
_LAST_ROWS = 25
_PROBED_COLUMNS = 50
_PROBED_TIES = 20
_ANSWERS_KEPT = 1_000
_NAMES = re.compile(r"'[^']*'|\b(r|[cv]\d+)\b")


class Storage(StrEnum):
    """The SQL type to which an engine can cast a column's cells."""

    TEXT = "TEXT"
    INTEGER = "DECIMAL(38, 0)"
    DECIMAL = "DECIMAL(38, 12)"
    DOUBLE = "DOUBLE"
    DATE = "DATE"
    TIMESTAMP = "TIMESTAMP"


_ZONED, _CLOCK = "timestamp with time zone", "time(?!stamp).*"
_NAN = "CAST('NaN' AS DOUBLE)"
_AS_TEXT = "CAST({0} AS TEXT)"
_DAYS_AS_HOURS = "{0} + EXTRACT(DAY FROM {0}) * (INTERVAL '24' HOUR - INTERVAL '1' DAY)"
# For the first pattern that matches an engine's name for a type: the storage, and the SQL that reads a cell.
_STORAGES = {
    r".*\]": (Storage.TEXT, _AS_TEXT),  # an array
    "u?(tiny|small|big|huge)?int(eger)?": (Storage.INTEGER, "{0}"),
    "numeric": (Storage.DECIMAL, "NULLIF({0}, 'NaN')"),
    "decimal.*": (Storage.DECIMAL, "{0}"),
    "double.*": (Storage.DOUBLE, f"NULLIF({{0}}, {_NAN})"),
    # Widened directly, a float32's 0.1 would become 0.100000001490116.
    "float|real": (Storage.DOUBLE, f"NULLIF(CAST(CAST({{0}} AS TEXT) AS DOUBLE), {_NAN})"),
    "date": (Storage.DATE, "{0}"),
    _ZONED: (Storage.TIMESTAMP, "({0} AT TIME ZONE 'UTC')"),
    "timestamp.*": (Storage.TIMESTAMP, "CAST({0} AS TIMESTAMP)"),
    "interval": (Storage.TEXT, _AS_TEXT.format(_DAYS_AS_HOURS)),
    "boolean": (Storage.TEXT, "CASE WHEN {0} THEN 'True' WHEN NOT {0} THEN 'False' END"),
    ".*": (Storage.TEXT, _AS_TEXT),
}
# The values that Python has a type for. A database also has infinite numbers and dates, and years before 1.
_RANGES = {
    "numeric": "-1e308 AND 1e308",
    "date|timestamp[^[]*": "CAST('0001-01-01' AS DATE) AND CAST('9999-12-31 23:59:59.999999' AS TIMESTAMP)",
}


class Field(NamedTuple):
    """A column as the engine stores it. `cell` is the SQL that reads it."""

    type_name: str
    storage: Storage
    cell: str

    def text(self, stored: Any) -> str:
        """Return a fetched cell as text."""
        return cell_text(stored.replace(tzinfo=UTC) if stored and self.type_name == _ZONED else stored)

    @property
    def cell_types(self) -> set[type]:
        """Return the Python types of its cells, where they affect how the cells are parsed."""
        if self.storage in (Storage.DECIMAL, Storage.DOUBLE):
            return {float}
        return {time} if re.fullmatch(_CLOCK, self.type_name) else set()


class ValueCount(NamedTuple):
    value: Any
    rows: int
    first_row: int


class Source:
    """A table in an engine. Queries read it as `t`, with the row number `r`, cells `c0`… and defined values `v0`….

    Only a source that `is_numbered` has the same `r` in every query. A database may return its rows in another order
    each time, so get row numbers from `select` or `row_numbers`, which fetch the cells in the same query.
    """

    def __init__(
        self,
        engine: Engine,
        query: str,
        width: int,
        is_numbered: bool = False,
        fields: Sequence[Field] = (),
        kept: str = "",
    ) -> None:
        """If `is_numbered`, the query's extra last column is `r`. Only rows that meet the condition `kept` count."""
        self.engine, self._query, self._width, self.is_numbered, self._kept = engine, query, width, is_numbered, kept
        names = [f"a{at}" for at in range(width)] + (["n"] if is_numbered else [])
        self._given = f"given_rows({', '.join(names)}) AS ({query}\n)"
        self._values: dict[str, tuple[str, str]] = {}
        self._copy: tuple[str, set[str]] = ("", set())
        self._rows: dict[int, Row] = {}
        self._cells: dict[tuple[int, int], Any] = {}
        self.ask = lru_cache(_ANSWERS_KEPT)(self._ask)
        self.fields = list(fields) or self._fields()

    def only(self, columns: Sequence[int]) -> "Source":
        """Return a source with only these columns."""
        fields = [self.fields[at] for at in columns]
        return Source(self.engine, self._query, self._width, self.is_numbered, fields, self._kept)

    def without(self, condition: str) -> "Source":
        """Return a source without the rows whose cells meet the condition."""
        own = _NAMES.sub(lambda name: self.fields[int(name[1][1:])].cell if name[1] else name[0], condition)
        kept = both(self._kept, f"NOT COALESCE({own}, FALSE)")
        cells = ", ".join(f"a{at}" for at in range(self._width))
        if copy := self.engine.keep(f"WITH t AS (SELECT {cells} FROM given_rows WHERE {kept}) FROM t", self._given):
            return Source(self.engine, copy, self._width, True, self.fields)
        return Source(self.engine, self._query, self._width, False, self.fields, kept)

    def define(self, value: str, join: str = "") -> str:
        """Register an expression over the cells, and return the name by which queries can use it."""
        self._values[name := f"v{len(self._values)}"] = value, join
        return name

    def keep(self, names: Iterable[str]) -> None:
        """Materialize these values, if the engine can write, so that later queries need not compute them."""
        listed = list(dict.fromkeys(["r", *names]))
        if copy := self.engine.keep(self._with_rows(f"SELECT {', '.join(listed)} FROM t", set(listed)), self._given):
            self._copy = copy, set(listed)

    def one(self, *aggregates: str, where: str = "") -> Row:
        """Return these aggregates of the rows that meet the condition."""
        return self.ask(f"SELECT {', '.join(aggregates)} FROM {rows_where(where)}")[0]

    def count(self, where: str = "") -> int:
        """Return the number of rows that meet the condition."""
        return int(self.one("COUNT(*)", where=where)[0])

    def array(self, value: str) -> Any:
        """Return an expression's value in each row, in order, as an Arrow array. The source must be numbered."""
        self.engine.require_few(self.size)
        return self.engine.array(*self._in_full(f"SELECT {value} FROM t ORDER BY r"))

    def counted(self, value: str, where: str, limit: int) -> list[ValueCount]:
        """Count the distinct non-null values in order of appearance. Return up to `limit` + 1 of them."""
        rows = rows_where(where, f"{value} IS NOT NULL")
        query = f"SELECT {value}, COUNT(*), MIN(r) FROM {rows} GROUP BY 1 ORDER BY 3 LIMIT {limit + 1}"
        return list(map(ValueCount._make, self.ask(query)))

    def few_cells(self, index: int) -> list[ValueCount] | None:
        """Count a column's distinct cells. Return None if there are more than `FEW_VALUES`."""
        start = index - index % _PROBED_COLUMNS
        probes = [f"COUNT(DISTINCT c{at})" for at in range(start, min(start + _PROBED_COLUMNS, len(self.fields)))]
        if self.one(*probes, where=f"r < {10 * FEW_VALUES}")[index - start] > FEW_VALUES:
            return None
        return found if len(found := self.counted(f"c{index}", "", FEW_VALUES)) <= FEW_VALUES else None

    @cached_property
    def size(self) -> int:
        return self.count()

    @cached_property
    def sample(self) -> list[int]:
        """Fetch the first rows, the last rows and some evenly spaced ones, and return their numbers."""
        spread = f"r % {stride(self.size)} = 0"
        return self.fetch(f"(r < {FIRST_ROWS} OR r >= {self.size - _LAST_ROWS} OR {spread})")

    @cached_property
    def all_rows(self) -> Sequence[int]:
        """Fetch the whole table in one query, and return its rows' numbers."""
        self.engine.require_few(self.size)
        return self.fetch("") if self.is_numbered else sorted(self.select(""))

    @property
    def row_columns(self) -> list[str]:
        """Return the columns that a query for `row_numbers` must select."""
        return ["r"] if self.is_numbered else ["r", *self._cell_names]

    def row_numbers(self, query: str) -> list[int]:
        """Run a query for `row_columns`, and return numbers under which the cells of just those rows can be read."""
        found = self.ask(query)
        return [row for (row,) in found] if self.is_numbered else self._remember(found)

    def select(self, where: str, limit: int | None = None) -> list[int]:
        """Return the numbers of the first rows that meet the condition."""
        query = f"SELECT {', '.join(self.row_columns)} FROM {rows_where(where)} ORDER BY r"
        return self.row_numbers(query if limit is None else f"{query} LIMIT {limit}")

    def fetch(self, where: str) -> list[int]:
        """Fetch rows by a condition on their position. A number that is already in use keeps its cells."""
        found = self._ask(f"SELECT r, {', '.join(self._cell_names)} FROM {rows_where(where)}")
        for row in found:
            self._rows.setdefault(row[0], row[1:])
        return sorted(row[0] for row in found)

    def load(self, rows: Sequence[int]) -> None:
        """Fetch those of these rows that are not cached, in one query."""
        self.engine.require_few(len(rows))
        _ = self.sample
        if len(rows) == self.size > len(self._rows):
            _ = self.all_rows
        if missing := sorted(row for row in rows if row not in self._rows):
            is_dense = missing[-1] - missing[0] < 2 * len(missing)
            bounds = f"r BETWEEN {missing[0]} AND {missing[-1]}"
            self.fetch(bounds if is_dense else f"{bounds} AND r IN ({_listed(missing)})")
            if any(row not in self._rows for row in missing):
                raise InputError(ROWS_CHANGED)

    def has_fetched(self, row: int) -> bool:
        return row in self._rows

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
        """Return the first row of each distinct `value`, and fetch its cell in the column at `index`."""
        rows = rows_where(where, f"{value} IS NOT NULL")
        if not self.is_numbered:
            listed = ", ".join(self.row_columns)
            places = f"SELECT {listed}, ROW_NUMBER() OVER (PARTITION BY {value} ORDER BY r) AS place FROM {rows}"
            return self.row_numbers(f"SELECT {listed} FROM ({places}) s WHERE place = 1 ORDER BY r LIMIT {limit}")
        rest = f"GROUP BY {value} ORDER BY 1 LIMIT {limit}"
        # Usually few rows match, or the first ones all differ, and the others' values need not be computed.
        head = self.select(where, _PROBED_TIES) if limit < _PROBED_TIES else []
        firsts = self.row_numbers(f"SELECT MIN(r) FROM {rows} AND r IN ({_listed(head)}) {rest}") if head else []
        if not head or (len(head) == _PROBED_TIES and len(firsts) < limit):
            firsts = self.row_numbers(f"SELECT MIN(r) FROM {rows} {rest}")
        if missing := [row for row in firsts if row not in self._rows and (row, index) not in self._cells]:
            found = self.ask(f"SELECT r, c{index} FROM t WHERE r IN ({_listed(missing)})")
            self._cells |= {(row, index): stored for row, stored in found}
        return firsts

    @property
    def _cell_names(self) -> list[str]:
        return [f"c{at}" for at in range(len(self.fields))]

    def _remember(self, found: Sequence[Row]) -> list[int]:
        """Cache a database's rows, and return their numbers, which are their `r` as long as its order stays the same.

        A number never changes its cells. A row that has moved keeps its old number, and a new row whose `r` is taken
        gets a free one.
        """
        _ = self.sample
        in_place = {row[0] for row in found if self._rows.get(row[0]) == row[1:]}
        unclaimed = defaultdict(list)
        for number in sorted(self._rows.keys() - in_place, reverse=True):
            unclaimed[self._rows[number]].append(number)
        free = (number for number in count() if number not in self._rows)
        numbers = []
        for row in found:
            number, cells = row[0], row[1:]
            if number not in in_place:
                if unclaimed.get(cells):
                    number = unclaimed[cells].pop()
                elif number in self._rows:
                    number = next(free)
                self._rows[number] = cells
            numbers.append(number)
        return numbers

    def _fields(self) -> list[Field]:
        function = "PG_TYPEOF" if self.engine.dialect == "postgres" else "TYPEOF"
        kinds = ", ".join(f"CAST({function}(a{at}) AS TEXT)" for at in range(self._width))
        found = self.engine.ask(f"WITH t AS (SELECT * FROM given_rows LIMIT 1) SELECT {kinds} FROM t", self._given)
        fields = []
        for at, name in enumerate(map(str.lower, found[0] if found else [""] * self._width)):
            storage, cell = next(way for pattern, way in _STORAGES.items() if re.fullmatch(pattern, name))
            fields.append(Field(name, storage, cell.format(f"a{at}")))
        for at in self._out_of_range(fields) if self.engine.has_infinities else ():
            fields[at] = Field("text", Storage.TEXT, _AS_TEXT.format(f"a{at}"))  # read as the same CSV file would be
        for at in self._without_nans(fields) if self.is_numbered else ():
            fields[at] = fields[at]._replace(cell=f"a{at}")
        return fields

    def _without_nans(self, fields: Sequence[Field]) -> list[int]:
        """Return the indices of the columns of doubles that have no NaN, and so are quicker to read as they are."""
        # Asked of each cell, DuckDB would answer from Parquet's statistics, which leave NaNs out.
        tests = {at: f"ISNAN(SUM(a{at}))" for at, field in enumerate(fields) if field.type_name == "double"}
        return [at for at, has_nan in self._for_each(tests).items() if not has_nan]

    def _for_each(self, aggregates: Mapping[int, str]) -> dict[int, Any]:
        """Return an aggregate of the stored cells for each of some columns."""
        query = f"WITH t AS (SELECT * FROM given_rows) SELECT {', '.join(aggregates.values())} FROM t"
        return dict(zip(aggregates, self.engine.ask(query, self._given)[0], strict=True)) if aggregates else {}

    def _out_of_range(self, fields: Sequence[Field]) -> list[int]:
        """Return the indices of the columns that hold a value outside `_RANGES`."""
        counts = {
            at: f"COUNT(CASE WHEN {field.cell} NOT BETWEEN {bounds} THEN 1 END)"
            for at, field in enumerate(fields)
            for pattern, bounds in _RANGES.items()
            if re.fullmatch(pattern, field.type_name)
        }
        return [at for at, found in self._for_each(counts).items() if found]

    def _ask(self, query: str) -> list[Row]:
        return self.engine.ask(*self._in_full(query))

    def _in_full(self, query: str) -> tuple[str, str]:
        """Return the query with a definition of `t`, and the definition of the given rows if it needs them."""
        names = set(_NAMES.findall(query)) - {""}
        copy, copied = self._copy
        if copy and names <= copied:
            return f"WITH t AS ({copy}) {query}", ""
        return self._with_rows(query, names), self._given

    def _with_rows(self, query: str, names: set[str]) -> str:
        """Prefix the query with a definition of `t` that has only the named columns."""
        values = {name: self._values[name] for name in sorted(names & self._values.keys())}
        names = names.union(*(_NAMES.findall(" ".join(parts)) for parts in values.values()))
        cells = [f"{field.cell} AS c{at}" for at, field in enumerate(self.fields) if f"c{at}" in names]
        if "r" in names:
            cells.append(f"{'n' if self.is_numbered else self.engine.numbering} AS r")
        given = f"SELECT {', '.join(cells) or '1 AS one'} FROM given_rows"
        if self._kept:
            given += f" WHERE {self._kept}"
        listed = "".join(f", {value} AS {name}" for name, (value, _) in values.items())
        joins = "".join(f" {join}" for _, join in values.values() if join)
        return f"WITH t AS (SELECT cells.*{listed} FROM ({given}) AS cells{joins}) {query}"


def _listed(rows: Iterable[int]) -> str:
    return ", ".join(map(str, rows))


class Lazy(Sequence[Any]):
    """A sequence with one item for each of a source's rows, fetched on first use."""

    def __init__(self, source: Source, item: Callable[[int], Any]) -> None:
        self.source, self._item = source, item

    def __len__(self) -> int:
        return self.source.size

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self._item(index if self.source.has_fetched(index) else range(len(self))[index])
        rows: Sequence[int] = range(len(self))[index]
        if len(rows) == len(self) > FIRST_ROWS:
            rows = self.source.all_rows[:: index.step]
        self.source.load(rows)
        return list(map(self._item, rows))

    def __iter__(self) -> Iterator[Any]:
        if len(self) > self.source.engine.most_rows:  # a loop that stops early still works; the next line refuses
            yield from self[:FIRST_ROWS]
        yield from self[:]
