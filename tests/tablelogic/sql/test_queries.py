import subprocess
import sys
from datetime import date, datetime, time
from decimal import Decimal

import duckdb
import pytest
import sqlglot

from support import LEAGUE
from tablelogic import InputError, Table, execute, to_sql
from tablelogic.language.forms import Form, call
from tablelogic.sql import DIALECTS
from tablelogic.sql.connection import connect

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")


def fetched(form, table):
    with connect(table) as database:
        return database.execute(to_sql(form, table)).fetchall()


def test_a_plain_form_gives_a_plain_query():
    table = Table(["City", "Sales"], [["Leeds", 1], ["LEEDS", 2]])
    query = to_sql("sum { filter_eq { all_rows ; city ; leeds } ; sales }", table)
    assert query == """SELECT SUM("Sales") FROM "t" WHERE "City" = 'Leeds'"""


def test_a_repeated_subtree_is_written_once():
    groups = "group_sum { filter_greater { all_rows ; wins ; 1 } ; region ; wins }"
    query = to_sql(f"greater {{ max {{ {groups} ; wins }} ; min {{ {groups} ; wins }} }}", LEAGUE)
    assert query.startswith('WITH "sum_wins_by_region" AS')
    assert query.count("GROUP BY") == 1


@pytest.mark.parametrize(
    ("cells", "form", "holds"),
    [
        ("1.00 1.01", "round_eq { avg { all_rows ; x } ; 1.01 }", True),
        ("-1.00 -1.01", "round_eq { avg { all_rows ; x } ; -1.01 }", True),
        ("0.0000020 0.0000022 0.0000004 0.0000008 0.0000014", "greater { avg { all_rows ; x } ; 0.00000136 }", False),
        ("1.5 1.6", "eq { median { all_rows ; x } ; 1.55 }", True),
        ("1 1 2", "eq { diff { avg { all_rows ; x } ; 1 } ; ratio { 1 ; 3 } }", True),
        ("1435000", "round_eq { sum { all_rows ; x } ; 1.44 million }", True),
        ("9007199254740993 1", "eq { sum { all_rows ; x } ; 9007199254740994 }", True),
        ("9007199254740993 1", "eq { max { all_rows ; x } ; 9007199254740992 }", False),
        ("0.12345678901234567891 2", "all_less { all_rows ; x ; 1e30 }", True),
        ("1e300 1e-300 5", "eq { nth_max { all_rows ; x ; 2 } ; 5 }", True),
        ("1e300 3e300", "round_eq { avg { all_rows ; x } ; 2e300 }", True),
        ("1e-300 3e-300", "greater { ratio { max { all_rows ; x } ; min { all_rows ; x } } ; 2.9 }", True),
        ("1", "eq { diff { 2000000000 ; -2000000000 } ; 4000000000 }", True),
        ("2 3 1 4 5", "trend_up { all_rows ; n ; x }", True),
        ("3 3 3 3", "trend_up { all_rows ; n ; x }", False),
        ("0 0", "not_eq { share { 0 ; sum { all_rows ; x } } ; 1 }", False),
    ],
)
def test_arithmetic_at_its_edges(cells, form, holds):
    table = Table(["n", "x"], enumerate(cells.split()))
    assert fetched(form, table) == [(holds,)]
    assert execute(form, table) is holds


@pytest.mark.parametrize(
    "text", ["'; DROP TABLE t; --", '"', "a\0b", "\\'", "\x1b[2J", "__SQLGLOT__LB__", "?", "\ud800"]
)
def test_names_and_values_stay_text(text):
    table = Table([text, "n"], [[text, 1], ["other", 2], [text, 4]])
    groups = call("filter_eq", call("group_sum", "all_rows", text, "n"), text, text)
    assert fetched(Form(call("hop", groups, "n")), table) == [(5,)]


def test_two_columns_may_spell_one_text_differently():
    table = Table(["home", "away"], [["Leeds", "York"], ["Hull", "LEEDS"]])
    assert fetched(
        "count { filter_eq { all_rows ; away ; hop { filter_eq { all_rows ; away ; york } ; home } } }", table
    ) == [(1,)]


@pytest.mark.parametrize(
    "wrap",
    [
        "argmax {{ filter_filled {{ {} ; x }} ; x }}",
        "filter_eq {{ all_rows ; x ; hop {{ {} ; x }} }}",
        "filter_not_eq {{ all_rows ; x ; hop {{ {} ; x }} }}",
        "group_avg {{ group_sum {{ {} ; x ; y }} ; y ; x }}",
    ],
)
def test_the_deepest_forms_give_queries_of_a_fitting_size(wrap):
    table, form = Table(["x", "y"], [[1, 2], [1, 3], [2, 5], [2, 6]]), "all_rows"
    for _ in range(30):
        form = wrap.format(form)
    assert len(to_sql(form, table)) < 100_000


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_dialect_reads_its_own_queries(dialect):
    table = Table(["a`b", "day", "x"], [["it's\\", "2020-01-02", "1.5"], ["b", "2021-03-04", "2"]])
    rows = "group_avg { by_month { filter_eq { all_rows ; a`b ; it's\\ } ; day } ; day ; x }"
    query = sqlglot.parse_one(to_sql(f"trend_up {{ {rows} ; day ; x }}", table, dialect), dialect)
    assert "it's\\" in [node.name for node in query.find_all(sqlglot.exp.Literal, sqlglot.exp.RawString)]
    assert "a`b" in [node.name for node in query.find_all(sqlglot.exp.Column)]


@pytest.mark.parametrize(
    ("form", "refusing"),
    [
        ("count { filter_eq { all_rows ; at ; 10:30 } }", {"spark"}),
        ("count { filter_greater { all_rows ; opens ; 10:30 } }", {"spark"}),
        ("diff { max { all_rows ; at } ; min { all_rows ; at } }", {"bigquery", "snowflake", "spark"}),
        ("count { filter_eq { all_rows ; at ; January 2 10:30 } }", {"bigquery", "snowflake", "spark"}),
        ("max { group_median { all_rows ; at ; x } ; x }", {"bigquery"}),
        ("count { filter_eq { all_rows ; at ; January 2020 } }", set()),
    ],
)
def test_what_a_dialect_cannot_say_is_refused(form, refusing):
    table = Table(["at", "opens", "x"], [["2020-01-02 10:30", "9:30 am", 1], ["2021-03-04 11:00", "1:00 pm", 2]])
    for dialect in DIALECTS:
        if dialect in refusing:
            with pytest.raises(InputError, match=f"cannot be written for {dialect}: it needs"):
                to_sql(form, table, dialect)
        else:
            assert sqlglot.parse_one(to_sql(form, table, dialect), dialect).find(sqlglot.exp.Table)


def test_bigquery_rounds_what_a_cast_would_round_elsewhere():
    query = to_sql("eq { avg { all_rows ; x } ; 0.15 }", {"x": [0.1, 0.2]}, "bigquery")
    assert "ROUND(CAST((SELECT AVG(`x`) FROM `t`) AS BIGNUMERIC), 13) = " in query


def test_an_unknown_dialect_is_refused():
    with pytest.raises(InputError, match="'postgres'"):
        to_sql("count { all_rows }", LEAGUE, "postgresql")


def test_the_typed_table():
    header = ["", "Price", "Sold", "Lap time", "Month", "At", "Opens"]
    rows = [["New York", "$1,200.50", "3", "1:02.5", "March 2020", "2020-03-04 05:06", "9:30 am"], ["NEW  york"]]
    table = Table(header, rows)
    assert table.to_arrow().column_names == ["column 1", *header[1:]]
    assert [list(row.values()) for row in table.to_arrow().to_pylist()] == [
        ["New York", Decimal("1200.5"), 3, Decimal("62.5"), date(2020, 3, 1), datetime(2020, 3, 4, 5, 6), time(9, 30)],
        ["New York", *[None] * 6],
    ]
    assert table.to_arrow(["sold"]).to_pydict() == {"Sold": [3, None]}


def test_a_table_without_rows():
    assert fetched("eq { count { all_rows } ; 0 }", Table(["x"], [])) == [(True,)]


def test_the_database_reads_no_file():
    with connect(Table(LEAGUE)) as database, pytest.raises(duckdb.PermissionException):
        database.execute("SELECT * FROM read_csv(?)", [str(LEAGUE)])


def test_libraries_load_only_when_they_are_used():
    program = (
        "import sys, tablelogic; from tablelogic.sql.connection import connect; table = tablelogic.Table(sys.argv[1]);"
        "tablelogic.execute('count { all_rows }', table);"
        "assert not {'duckdb', 'sqlglot', 'pyarrow'} & set(sys.modules);"
        "connect(table).execute(tablelogic.to_sql('count { all_rows }', table)); assert 'pandas' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, LEAGUE], check=True)
