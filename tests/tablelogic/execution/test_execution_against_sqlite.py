"""Strict semantics, written a second time as SQL, on random tables with ties and empty cells."""

import sqlite3
from collections import Counter
from contextlib import closing

from hypothesis import given, settings
from hypothesis import strategies as st

from support.strategies import typed_nodes
from tablelogic import Form, Table, execute, parse
from tablelogic.language.operators import Kind

SIGNS = {"eq": "=", "not_eq": "<>", "greater": ">", "less": "<", "greater_eq": ">=", "less_eq": "<="}

numbers = st.integers(-2, 4)
rows = st.lists(st.tuples(st.none() | numbers, st.none() | numbers), max_size=7)
claims = typed_nodes(Kind.CLAIM, st.sampled_from("ab"), numbers.map(str))


def for_every(values, test):
    """The test holds of each of the values, called `v`, and there is one."""
    return f"(SELECT coalesce(min({test}), 0) FROM ({values}))"


def sql(node):
    """Rows select `a` and `b`, a value selects all that it may be as `v`, and a claim is an expression."""
    name, args = node.text, node.args
    if not args:
        return "SELECT a, b FROM t" if name == "all_rows" else f"SELECT {name} AS v"
    first, column = sql(args[0]), args[-1 if len(args) == 1 else 1].text
    cells = f"SELECT {column} AS v FROM ({first}) WHERE {column} IS NOT NULL"
    family, _, relation = name.partition("_")
    if name == "and":
        return f"({first} AND {sql(args[1])})"
    if name in ("count", "only"):
        return f"SELECT count(*) AS v FROM ({first})" if name == "count" else f"((SELECT count(*) FROM ({first})) = 1)"
    if name in ("hop", "filter_all"):
        return cells if name == "hop" else first
    if name in ("sum", "avg"):
        return f"SELECT v FROM (SELECT {name}(v) AS v FROM ({cells})) WHERE v IS NOT NULL"
    if name == "median":
        size = f"(SELECT count(*) FROM ({cells}))"
        middle = f"{cells} ORDER BY v LIMIT 2 - {size} % 2 OFFSET ({size} - 1) / 2"
        return f"SELECT v FROM (SELECT avg(v) AS v FROM ({middle})) WHERE v IS NOT NULL"
    if name.endswith(("max", "min")):
        offset = int(args[2].text) - 1 if len(args) == 3 else 0
        extreme = f"SELECT v FROM ({cells} ORDER BY v {'DESC' if 'max' in name else 'ASC'} LIMIT 1 OFFSET {offset})"
        return f"SELECT a, b FROM ({first}) WHERE {column} IN ({extreme})" if "arg" in name else extreme
    if family in ("filter", "all", "most"):
        passes = for_every(sql(args[2]), f"r.{column} {SIGNS[relation]} v")
        if family == "filter":
            return f"SELECT a, b FROM ({first}) AS r WHERE {passes}"
        verdict = "min(ok)" if family == "all" else "2 * sum(ok) > count(*)"
        filled = f"SELECT {passes} AS ok FROM ({first}) AS r WHERE r.{column} IS NOT NULL"
        return f"(SELECT coalesce({verdict}, 0) FROM ({filled}))"
    pairs = f"FROM ({first}) AS l, ({sql(args[1])}) AS r"
    if name == "diff":
        return f"SELECT round(l.v - r.v, 9) AS v {pairs}"
    has_literal = not args[0].args or not args[1].args
    digits = 0 if name == "round_eq" and has_literal else 6
    return for_every(f"SELECT round(l.v, {digits}) {SIGNS.get(name, '=')} round(r.v, {digits}) AS v {pairs}", "v")


def test_numeric_claims_agree():
    answers = Counter()

    @settings(max_examples=1000)
    @given(rows, claims)
    def agree(cells, claim):
        cells = [*cells, (1, 2)]  # a column with no number at all would be text
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute("CREATE TABLE t (a, b)")
            database.executemany("INSERT INTO t VALUES (?, ?)", cells)
            (expected,) = database.execute(f"SELECT {sql(claim)}").fetchone()
        table = Table(["name", "a", "b"], [("row", *row) for row in cells])
        assert execute(Form(claim), table) is bool(expected)
        answers[bool(expected)] += 1

    agree()
    assert min(answers[True], answers[False]) > 150


words = st.sampled_from(["New York", "new  york", "York", "YORK", "Leeds"])
days = st.dates().filter(lambda day: day.year >= 1000)


@given(st.lists(st.tuples(words, days), min_size=1, max_size=6), words, days, st.sampled_from(sorted(SIGNS)))
def test_texts_and_dates_agree(cells, word, day, relation):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE t (city, day)")
        database.executemany("INSERT INTO t VALUES (?, ?)", [(city, when.isoformat()) for city, when in cells])
        same_city = "lower(replace(city, ' ', '')) = lower(replace(?, ' ', ''))"
        query = f"SELECT count(*) FROM t WHERE {same_city} AND day {SIGNS[relation]} ?"
        (expected,) = database.execute(query, (word, day.isoformat())).fetchone()
    table = Table(["city", "day"], [(city, f"{when:%B %d, %Y}") for city, when in cells])
    form = parse(f"count {{ filter_{relation} {{ filter_eq {{ all_rows ; city ; {word} }} ; day ; {day} }} }}")
    assert execute(form, table) == expected
