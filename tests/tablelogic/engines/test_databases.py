import json
import re
import sqlite3
from collections import Counter
from threading import Thread
from urllib.parse import urlsplit

import duckdb
import pyarrow
import pytest
import sqlglot
from hypothesis import given, settings
from hypothesis import strategies as st

from logic2text_cli import main
from support.engines import POSTGRES
from tablelogic import InputError, Table, TableWarning, describe, execute
from tablelogic.description import KINDS
from tablelogic.description.page import render_page
from tablelogic.engines.engine import Engine, duckdb_rows
from tablelogic.engines.source import Lazy

SALES = (
    "SELECT 'Customer ' || i AS customer, DATE '2020-01-01' + CAST(i % 900 AS INT) AS day, "
    "'Area ' || i * i % 7 AS region, "
    "i * 7919 % 10007 + i % 900 AS sales FROM generate_series(1, {}) AS numbers(i)"
)
PASSWORD = "p@ss/w:rd#42"
WALK = Lazy.__iter__  # which these tests otherwise forbid


class Spy:
    """A driver that the product does not know."""

    def __init__(self, connection):
        self.connection, self.queries, self.rows = connection, [], []

    def cursor(self):
        return self

    def execute(self, query):
        self.queries.append(query)
        self.description = self.connection.execute(query).description

    def fetchall(self):
        self.rows += (rows := self.connection.fetchall())
        return rows

    def close(self):
        pass


def test_few_selects_are_sent_and_few_rows_come_back():
    (connection := duckdb.connect()).execute(f"CREATE TABLE sales AS {SALES.format(60_000)}")
    assert len(describe(Table.from_sql(spy := Spy(connection), "sales"))) > 3
    assert len(spy.queries) < 120
    assert all(duckdb.extract_statements(query)[0].type.name == "SELECT" for query in spy.queries)
    assert sum(any(str(cell).startswith("Customer") for cell in row) for row in spy.rows) < 700


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM sales",
        "SELECT 1; DROP TABLE sales",
        "WITH gone AS (DELETE FROM sales RETURNING *) SELECT * FROM gone",
        "SELECT * INTO copy FROM sales",
        "SELECT 1) AS a; DROP TABLE sales; --",
    ],
)
def test_only_one_select_is_taken(query):
    with pytest.raises(InputError, match=r"must be one SELECT|cannot be read"):
        Table.from_sql(spy := Spy(duckdb.connect()), query)
    assert spy.queries == ["SELECT version()"]


@pytest.mark.parametrize("engine", ["duckdb", "sqlite", POSTGRES])
def test_names_and_queries_as_people_write_them(engine, request):
    openers = {"duckdb": duckdb.connect, "sqlite": lambda: sqlite3.connect(":memory:")}
    connection = openers.get(engine, lambda: request.getfixturevalue("postgres"))()
    for name in ('"Sales"', '"it\'s; ""odd"""', "t"):
        connection.execute(f"CREATE TEMP TABLE {name} AS SELECT 1 AS r, 2 AS c0 UNION ALL SELECT 3, 4")
    queries = ["select * from t; -- all", "WITH x AS (SELECT * FROM t) SELECT * FROM x -- all"]
    for name in ("Sales", '"Sales"', 'it\'s; "odd"', "T", *queries):
        assert execute("sum { all_rows ; r }", Table.from_sql(connection, name)) == 4, name
    assert describe(Table.from_sql(connection, "SELECT * FROM t WHERE r < 0")) == []
    with pytest.raises(InputError, match=r"the database answered: .*nowhere"):
        Table.from_sql(connection, "nowhere")


@pytest.fixture(params=["duckdb", POSTGRES])
def database(request):
    return duckdb.connect() if request.param == "duckdb" else request.getfixturevalue("postgres")


def as_texts(rows):
    return Counter(tuple(map(str, row)) for row in rows)


@pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")
def test_no_result_rests_on_the_order_of_rows(database, monkeypatch):
    database.execute(f"CREATE TEMP TABLE sales AS {SALES.format(1_500)} UNION ALL {SALES.format(40)}")
    database.execute("CREATE TEMP VIEW shuffled AS SELECT * FROM sales ORDER BY random()")
    rows = database.execute("SELECT * FROM sales").fetchall()
    table, small = Table.from_sql(database, "shuffled"), Table(["customer", "day", "region", "sales"], rows)
    for form in (
        "filter_less { all_rows ; sales ; 2000 }",
        "top { all_rows ; sales ; 3 }",
        "by_month { filter_eq { all_rows ; region ; Area 0 } ; day }",
    ):
        assert (found := execute(form, table)) and as_texts(found) == as_texts(execute(form, small)), form
    for form in ("hop { argmax { all_rows ; sales } ; customer }", "max { all_rows ; day }"):
        assert execute(form, table) == execute(form, small)
    tied = "hop { filter_less { all_rows ; sales ; 2000 } ; customer }"
    assert sorted(execute(tied, table)) == sorted(execute(tied, small))
    _, cells = execute("filter_eq { all_rows ; region ; Area 2 }", table, return_evidence=True)
    assert {table.rows[row][column] for row, column in cells} == {"Area 2"}
    statements = describe(table, 8, kinds=KINDS)
    assert len(statements) == 8 and all(execute(statement.form, small) for statement in statements)
    assert "Customer 1500<" in render_page(table, statements, "Sales", all_columns=True)
    monkeypatch.setattr(Lazy, "__iter__", WALK)
    assert as_texts(map(dict.values, table.to_arrow().to_pylist())) == as_texts(table.rows[:]) == as_texts(rows)


@pytest.mark.parametrize("order", ["random()", "shop"])
def test_a_grand_total_is_left_out_wherever_it_stands(database, order):
    shops = "SELECT CASE WHEN i % 2 = 0 THEN 'Shop ' ELSE 'Unit ' END || i AS shop, i * 7919 % 1009 AS sales"
    database.execute(f"CREATE TEMP TABLE shops AS {shops} FROM generate_series(1, 2000) AS numbers(i)")
    database.execute("INSERT INTO shops VALUES ('Total Energies', 90000)")
    ((total,),) = database.execute("SELECT SUM(sales) FROM shops").fetchall()
    database.execute(f"INSERT INTO shops VALUES ('Total', {total})")
    query = f"SELECT * FROM shops ORDER BY {order}"
    rows = database.execute(query).fetchall()
    for opened in (lambda: Table.from_sql(database, query), lambda: Table(["shop", "sales"], rows)):
        with pytest.warns(TableWarning, match="Left out as a total: the row 'Total, "):
            assert execute("sum { all_rows ; sales }", opened()) == total


def test_a_signal_that_comes_as_a_query_starts_stops_it(monkeypatch):
    start, started = Thread.start, []

    def start_and_be_interrupted(thread):
        thread.daemon = True  # or a failure would never end
        start(thread)
        started.append(thread)
        thread.join(0.2)
        raise KeyboardInterrupt

    monkeypatch.setattr(Thread, "start", start_and_be_interrupted)
    connection = duckdb.connect()
    with pytest.raises(KeyboardInterrupt):
        duckdb_rows(connection, "SELECT SUM(HASH(range)) FROM range(1000000000000)")
    started[0].join(10)
    is_running = started[0].is_alive()
    connection.interrupt()
    assert not is_running


@settings(deadline=None, max_examples=15)
@given(st.randoms(use_true_random=True), st.integers(1, 900), st.lists(st.integers(0, 699), max_size=3))
def test_rows_stay_whole_however_each_query_orders_them(rng, kinds, peeked):
    """With repeated rows, and with rows read by position in between."""
    rows = [(rng.randrange(kinds), rng.randrange(3)) for _ in range(700)]
    (connection := duckdb.connect()).from_arrow(pyarrow.table(list(zip(*rows, strict=True)), ["x", "y"])).create("kept")
    table = Table.from_sql(connection, "SELECT * FROM kept ORDER BY random()")
    for row in peeked:
        assert table.rows[row] in as_texts(rows)
        found = execute(f"filter_greater_eq {{ all_rows ; y ; {row % 3} }}", table)
        assert as_texts(found) == as_texts(one for one in rows if one[1] >= row % 3)
    assert as_texts(table.rows[:]) == as_texts(rows)


@pytest.mark.postgres
def test_a_parallel_plan_lists_the_right_rows(postgres):
    postgres.execute("CREATE TABLE many AS SELECT i AS id, i * 7 % 100003 AS sales FROM generate_series(1, 500000) i")
    try:
        postgres.execute("ANALYZE many; SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0")
        query = "SELECT * FROM many WHERE id % 3 > 0"
        assert "Gather" in postgres.execute(f"EXPLAIN {query}").fetchone()[0]
        expected = postgres.execute(f"{query} AND sales = 60007").fetchall()
        found = execute("filter_eq { all_rows ; sales ; 60007 }", Table.from_sql(postgres, query))
        assert expected and as_texts(found) == as_texts(expected)
    finally:
        postgres.execute("DROP TABLE many")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM sales WHERE random() < 0.5",
        "SELECT customer, sales + round(1000 * random()) AS sales FROM sales",
        "SELECT * FROM sales ORDER BY random() LIMIT 700",
    ],
)
def test_a_query_whose_rows_vary_is_fetched_once(database, query, monkeypatch):
    database.execute(f"CREATE TEMP TABLE sales AS {SALES.format(1_500)}")
    database.execute(f"CREATE TEMP VIEW drawn AS {query}")
    for name in (query, "drawn"):
        table = Table.from_sql(database, name)
        amounts = [int(row[-1]) for row in table.rows]
        assert execute("sum { all_rows ; sales }", table) == sum(amounts)
        assert int(execute("argmax { all_rows ; sales }", table)[0][-1]) == max(amounts)
    monkeypatch.setattr(Engine, "most_rows", 100)
    with pytest.raises(InputError, match=r"other rows each time it runs.*Store its result as a table"):
        Table.from_sql(database, query)


def test_a_query_with_a_limit_keeps_its_types(database):
    cells = (
        "TIME '14:30:00' AS opens, CAST(1.234 AS DOUBLE PRECISION) AS x, TIMESTAMPTZ '2020-01-02 03:04:05+02' AS due"
    )
    whole, limited = (Table.from_sql(database, f"SELECT {cells}{limit}") for limit in ("", " LIMIT 5"))
    assert whole.rows[0] == limited.rows[0]
    assert [whole.column(name).first for name in whole.header] == [limited.column(name).first for name in whole.header]


def test_rows_that_change_give_a_message(database):
    database.execute(f"CREATE TEMP TABLE sales AS {SALES.format(1_500)}")
    table = Table.from_sql(database, "sales")
    assert execute("count { filter_less { all_rows ; sales ; 2000 } }", table) > 0
    database.execute("DELETE FROM sales WHERE sales < 1000")
    with pytest.raises(InputError, match="rows changed while it was being read"):
        execute("filter_less { all_rows ; sales ; 2000 }", table)


class Pooled:
    """What SQLAlchemy's `raw_connection()` gives: a proxy of another class around the driver's connection."""

    def __init__(self, connection):
        self.driver_connection, self.cursor = connection, connection.cursor


class OwnConnection(sqlite3.Connection):
    pass


@pytest.mark.parametrize("wrap", [lambda connection: connection, Pooled])
def test_sqlite_connections_as_people_set_them_up(wrap):
    connection = sqlite3.connect(":memory:", factory=OwnConnection)
    connection.row_factory = lambda cursor, row: {
        one[0]: cell for one, cell in zip(cursor.description, row, strict=True)
    }
    connection.execute("CREATE TABLE sales AS SELECT 'Leeds' AS city, 2 AS sales UNION ALL SELECT 'York', 3")
    assert Table.from_sql(wrap(connection), "sales").rows == [("Leeds", "2"), ("York", "3")]
    assert connection.execute("SELECT 1 AS one").fetchone() == {"one": 1}


def test_an_unknown_driver_that_returns_dicts_is_refused():
    spy = Spy(duckdb.connect())
    spy.fetchall = lambda: [{"version": "v1"}]
    with pytest.raises(InputError, match="returns its rows as dicts"):
        Table.from_sql(spy, "sales")


AWKWARD = {
    "array": "ARRAY[CAST(i AS DOUBLE PRECISION), 0.5]",
    "times": "ARRAY[TIMESTAMP '2020-01-01 10:00:00']",
    "ends": "CASE WHEN i = 777 THEN DATE 'infinity' ELSE DATE '2020-01-01' + CAST(i AS INT) END",
    "began": "CASE WHEN i = 777 THEN TIMESTAMP '-infinity' ELSE TIMESTAMP '2020-01-01' + i * INTERVAL '7 hours' END",
    "tiny": "CASE WHEN i = 777 THEN CAST('1e-200' AS DOUBLE PRECISION) ELSE i % 1201 / CAST(7 AS DOUBLE PRECISION) END",
    "huge": "CASE WHEN i = 777 THEN CAST('1e200' AS DOUBLE PRECISION) ELSE i % 1201 / CAST(7 AS DOUBLE PRECISION) END",
    "wait": "i % 3 * INTERVAL '1 day' + i % 50 * INTERVAL '1 minute'",
}


@pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")
@pytest.mark.parametrize("size", [800, 1_500])  # few distinct cells, and many
def test_awkward_types_do_not_stop_the_table(database, size):
    columns = dict(AWKWARD)
    if not isinstance(database, duckdb.DuckDBPyConnection):
        columns["cap"] = "CASE WHEN i = 777 THEN NUMERIC 'Infinity' ELSE i * 1.5 END"
    listed = "".join(f', {expression} AS "{name}"' for name, expression in columns.items())
    database.execute(f"CREATE TEMP TABLE awkward AS {SALES.format(size).replace(' FROM', f'{listed} FROM')}")
    table = Table.from_sql(database, "awkward")
    assert len(describe(table, 12, kinds=KINDS)) == 12
    assert execute("eq { min { filter_greater { all_rows ; tiny ; 0 } ; tiny } ; 1e-200 }", table)
    assert execute("max { all_rows ; wait }", table) == "48:49:00"
    assert table.column("ends").cells[776] == "infinity"


@pytest.mark.postgres
def test_a_schema_and_a_name_in_mixed_case(postgres):
    postgres.execute('CREATE SCHEMA s; CREATE TABLE s."Orders" AS SELECT 1 AS n; CREATE TABLE s.items AS SELECT 2 AS n')
    try:
        for name, total in {"s.Orders": 1, 's."Orders"': 1, "s.Items": 2, "s.items": 2}.items():
            assert execute("sum { all_rows ; n }", Table.from_sql(postgres, name)) == total
    finally:
        postgres.execute("DROP SCHEMA s CASCADE")


def test_spark_is_sent_only_what_it_has(held_by, monkeypatch):
    """Without Spark: the queries that an engine gets for these forms, as they are translated for it."""
    moments = [f"2020-01-{1 + row % 28:02} {row % 24:02}:30:00" for row in range(1_100)]
    table, sent = held_by("duckdb", {"at": moments, "n": list(range(1_100))}), []
    ask = Engine.ask
    monkeypatch.setattr(Engine, "ask", lambda self, query, given="": sent.append(query) or ask(self, query, given))
    assert execute("count { filter_eq { all_rows ; at ; 10:30 } }", table) == 46
    assert execute("max { group_median { by_day { all_rows ; at } ; at ; n } ; n }", table) == 559
    for query in sent:
        (written,) = sqlglot.transpile(query, "duckdb", "spark", unsupported_level=sqlglot.ErrorLevel.RAISE)
        assert not re.search(r"AS TIME\)|EPOCH", query + written)
    assert any("10:30" in query for query in sent)


def run(capsys, *arguments):
    try:
        status = main(list(arguments))
    except SystemExit as stop:
        status = stop.code
    return status, *capsys.readouterr()


def test_commands_take_a_url(tmp_path, capsys):
    with duckdb.connect(path := tmp_path / "shop.duckdb") as connection:
        connection.execute(f"CREATE TABLE orders AS {SALES.format(300)}")
    status, out, _ = run(capsys, "describe", f"duckdb:///{path}", "--table", "orders", "--format", "jsonl", "-n", "1")
    assert status == 0 and "300" in json.loads(out)["text"] and json.loads(out)["evidence"]
    assert (
        run(capsys, "execute", f"duckdb:///{path}", "count { all_rows }", "--query", "FROM orders LIMIT 7")[1] == "7\n"
    )
    assert "either --table NAME or --query" in run(capsys, "glossary", f"duckdb:///{path}")[2]
    assert "are for a database" in run(capsys, "glossary", str(path), "--table", "orders")[2]


@pytest.fixture
def guest(postgres, postgres_url):
    """The URL of a user who may read `open` but not `closed`, with a place for the password."""
    postgres.execute(f"CREATE ROLE guest LOGIN PASSWORD '{PASSWORD}'")
    for name in ("open", "closed"):
        postgres.execute(f"CREATE TABLE {name} AS {SALES.format(40)}")
    postgres.execute("GRANT SELECT ON open TO guest")
    yield f"postgresql://guest:{{}}@{urlsplit(postgres_url).netloc.rpartition('@')[2]}{urlsplit(postgres_url).path}"
    postgres.execute("DROP TABLE open, closed; DROP ROLE guest")


@pytest.mark.postgres
def test_no_output_shows_a_password(guest, capsys):
    right, wrong = guest.format(PASSWORD), guest.format(f"{PASSWORD}3")
    for arguments, expected in [
        ([right, "--table", "public.open", "--format", "html", "-n", "2"], "The table covers 40"),
        ([guest.replace(":{}", "") + "?password=p%40ss%2Fw%3Ard%2342", "--table", "open", "-n", "1"], "covers 40"),
        ([wrong, "--table", "open"], "cannot connect to the database: .*password authentication failed"),
        ([right, "--table", "closed"], "the database refuses: permission denied for table closed"),
        ([f"{right}?nonsense=1", "--table", "open"], "the URL cannot be read"),
        ([right.replace("postgresql", "oracle"), "--table", "open"], "cannot be opened"),
        ([right, right], "unrecognized arguments"),
    ]:
        _, out, error = run(capsys, "describe", *arguments)
        assert re.search(expected, out + error) and "rd#42" not in out + error and "rd%2342" not in out + error
    with pytest.raises(InputError, match=r"^this is a URL, not a path[^@]*$"):
        Table(right)


@pytest.mark.postgres
def test_a_lost_connection(postgres, postgres_url):
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True, row_factory=psycopg.rows.dict_row) as connection:
        table = Table.from_sql(connection, SALES.format(40))
        postgres.execute(f"SELECT pg_terminate_backend({connection.info.backend_pid}, 5000)")
        for _ in range(2):
            with pytest.raises(InputError, match="the connection to the database is lost"):
                describe(table)
