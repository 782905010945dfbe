"""Every declared operator goes through every part. A new one needs an example here, worked out by hand."""

import duckdb
import pytest

from tablelogic import Form, FormError, Table, check, execute, parse, realize, to_sql
from tablelogic.claims import claims_in
from tablelogic.claims.base import conjuncts
from tablelogic.claims.kinds import logic_kind
from tablelogic.language.compact import ANALYTIC_WORDS, OPERATOR_WORDS, compact_pieces
from tablelogic.language.forms import Node, rewritten
from tablelogic.language.linear import linear_pieces
from tablelogic.language.operators import OPERATORS, Kind
from tablelogic.language.type_check import type_check
from tablelogic.sql.connection import connect

TABLE = Table(
    ["club", "wins", "losses", "conceded", "region", "coach", "date"],
    [
        ["Leeds", 30, 0, 20, "North", "Ann", "2020-01-05 10:00"],
        ["York", 14, 16, 41, "North", "", "2020-01-05 12:30"],
        ["Hull", 12, 18, 55, "North", "", "2020-01-09 10:00"],
        ["Bath", 11, 19, 60, "North", "Bo", "2020-02-01 10:00"],
        ["Ely", 13, 17, 48, "South", "", "2020-06-01 10:00"],
        ["Rye", 22, 8, 33, "South", "", "2021-01-07 10:00"],
    ],
)
LEEDS, YORK = (f"hop {{ filter_eq {{ all_rows ; club ; {club} }} ; wins }}" for club in ("Leeds", "York"))

# For each operator, a true claim.
CLAIMS = {
    "count": "eq { count { all_rows } ; 6 }",
    "only": "only { filter_eq { all_rows ; wins ; 14 } }",
    "hop": f"eq {{ {LEEDS} ; 30 }}",
    "sum": "eq { sum { all_rows ; wins } ; 102 }",
    "avg": "eq { avg { all_rows ; wins } ; 17 }",
    "median": "eq { median { all_rows ; wins } ; 13.5 }",
    "filter_all": "eq { count { filter_all { all_rows ; club } } ; 6 }",
    "diff": f"eq {{ diff {{ {LEEDS} ; {YORK} }} ; 16 }}",
    "and": f"and {{ eq {{ {LEEDS} ; 30 }} ; eq {{ {YORK} ; 14 }} }}",
    "max": "eq { max { all_rows ; wins } ; 30 }",
    "min": "eq { min { all_rows ; wins } ; 11 }",
    "nth_max": "eq { nth_max { all_rows ; wins ; 2 } ; 22 }",
    "nth_min": "eq { nth_min { all_rows ; wins ; 2 } ; 12 }",
    "argmax": "eq { hop { argmax { all_rows ; wins } ; club } ; Leeds }",
    "argmin": "eq { hop { argmin { all_rows ; wins } ; club } ; Bath }",
    "nth_argmax": "eq { hop { nth_argmax { all_rows ; wins ; 3 } ; club } ; York }",
    "nth_argmin": "eq { hop { nth_argmin { all_rows ; wins ; 3 } ; club } ; Ely }",
    "eq": f"eq {{ {YORK} ; 14 }}",
    "not_eq": f"not_eq {{ {LEEDS} ; {YORK} }}",
    "round_eq": "round_eq { avg { filter_less { all_rows ; wins ; 14 } ; wins } ; 12 }",
    "greater": f"greater {{ {LEEDS} ; {YORK} }}",
    "less": f"less {{ {YORK} ; {LEEDS} }}",
    "filter_eq": "eq { count { filter_eq { all_rows ; wins ; 13 } } ; 1 }",
    "filter_not_eq": "eq { count { filter_not_eq { all_rows ; wins ; 13 } } ; 5 }",
    "filter_greater": "eq { count { filter_greater { all_rows ; wins ; 13 } } ; 3 }",
    "filter_less": "eq { count { filter_less { all_rows ; wins ; 13 } } ; 2 }",
    "filter_greater_eq": "eq { count { filter_greater_eq { all_rows ; wins ; 13 } } ; 4 }",
    "filter_less_eq": "eq { count { filter_less_eq { all_rows ; wins ; 13 } } ; 3 }",
    "all_eq": "all_eq { filter_eq { all_rows ; club ; Ely } ; wins ; 13 }",
    "all_not_eq": "all_not_eq { all_rows ; wins ; 15 }",
    "all_greater": "all_greater { all_rows ; wins ; 10 }",
    "all_less": "all_less { all_rows ; wins ; 31 }",
    "all_greater_eq": "all_greater_eq { all_rows ; wins ; 11 }",
    "all_less_eq": "all_less_eq { all_rows ; wins ; 30 }",
    "most_eq": "most_eq { filter_eq { all_rows ; club ; Ely } ; wins ; 13 }",
    "most_not_eq": "most_not_eq { all_rows ; wins ; 13 }",
    "most_greater": "most_greater { all_rows ; wins ; 12 }",
    "most_less": "most_less { all_rows ; wins ; 22 }",
    "most_greater_eq": "most_greater_eq { all_rows ; wins ; 13 }",
    "most_less_eq": "most_less_eq { all_rows ; wins ; 14 }",
    "count_distinct": "eq { count_distinct { all_rows ; region } ; 2 }",
    "filter_in": "eq { sum { filter_in { all_rows ; club ; Leeds ; York } ; wins } ; 44 }",
    "filter_empty": "eq { count { filter_empty { all_rows ; coach } } ; 4 }",
    "filter_filled": "eq { count { filter_filled { all_rows ; coach } } ; 2 }",
    "top": "eq { sum { top { all_rows ; wins ; 3 } ; wins } ; 66 }",
    "bottom": "eq { sum { bottom { all_rows ; wins ; 3 } ; wins } ; 36 }",
    "share": f"round_eq {{ share {{ {YORK} ; {LEEDS} }} ; 47% }}",
    "ratio": f"round_eq {{ ratio {{ {LEEDS} ; {YORK} }} ; 2.1 }}",
    "change": f"round_eq {{ change {{ {LEEDS} ; {YORK} }} ; -53% }}",
    "correlation": "eq { correlation { all_rows ; wins ; losses } ; -1 }",
    "trend_up": "trend_up { all_rows ; losses ; conceded }",
    "trend_down": "trend_down { all_rows ; losses ; wins }",
    "group_count": "eq { hop { argmax { group_count { all_rows ; region } ; count } ; region } ; North }",
    "group_sum": "eq { max { group_sum { all_rows ; region ; wins } ; wins } ; 67 }",
    "group_avg": "eq { max { group_avg { all_rows ; region ; wins } ; wins } ; 17.5 }",
    "group_median": "eq { min { group_median { all_rows ; region ; wins } ; wins } ; 13 }",
    "by_year": "eq { count { group_count { by_year { all_rows ; date } ; date } } ; 2 }",
    "by_quarter": "eq { count { group_count { by_quarter { all_rows ; date } ; date } } ; 3 }",
    "by_month": "eq { count { group_count { by_month { all_rows ; date } ; date } } ; 4 }",
    "by_day": "eq { count { group_count { by_day { all_rows ; date } ; date } } ; 5 }",
    "by_month_of_year": "eq { count { group_count { by_month_of_year { all_rows ; date } ; date } } ; 3 }",
}
DECLARED = {operator.name: operator for operator in OPERATORS.values()}


@pytest.mark.parametrize("name", DECLARED)
def test_every_part_knows_the_operator(name):
    form = parse(CLAIMS[name])
    assert name in [node.text for node in form.root.calls()]
    assert type_check(form.root, TABLE) is Kind.CLAIM
    assert execute(form, TABLE) is True
    if DECLARED[name].is_analytic:
        assert name in ANALYTIC_WORDS
        with pytest.raises(FormError, match="not one of Logic2Text's operators"):
            execute(form, TABLE, "benchmark")
    else:
        assert execute(form, TABLE, "benchmark") is True
    assert {part for claim in claims_in(form.root) for part in conjuncts(claim.build())} == {*conjuncts(form.root)}
    assert check(form, realize(form)).problems == ()
    assert f" {OPERATOR_WORDS[name]}" in [piece.text.removesuffix(" 2") for piece in compact_pieces(form, "")]
    assert linear_pieces(form.root, {}, str)
    assert logic_kind(form)


@pytest.fixture(scope="module")
def database():
    with connect(TABLE) as connection:
        yield connection


@pytest.fixture(scope="module")
def in_an_engine():
    with duckdb.connect() as connection:
        connection.from_arrow(TABLE.to_arrow()).create("clubs")
        yield Table.from_sql(connection, "clubs")


@pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")
@pytest.mark.parametrize("name", DECLARED)
def test_sql_and_an_engine_agree_with_the_evaluator(name, database, in_an_engine):
    """On the true claim, and on those that a similar operator makes of it, which are mostly false."""
    for form in (parse(CLAIMS[name]), *(rival for _, rival in rivals_of(name))):
        try:
            holds, cells = execute(form, TABLE, return_evidence=True)
        except FormError:
            assert form != parse(CLAIMS[name])
            continue
        assert database.execute(to_sql(form, TABLE)).fetchall() == [(holds,)], form
        assert execute(form, in_an_engine, return_evidence=True) == (holds, cells), form


def in_place_of(node, name):
    """`filter_in` has two members, since with one it is `filter_eq`."""
    arguments = node.args[: len(DECLARED[name].fields)]
    return Node(name, (*arguments, Node("30")) if name == "filter_in" else arguments)


def rivals_of(name):
    """Yield each operator that takes the same arguments, and the named one's claim with it in that place."""
    root, own = parse(CLAIMS[name]).root, DECLARED[name]
    for other in DECLARED.values():
        if other is not own and (other.fields, other.result) == (own.fields, own.result):
            swaps = {node: in_place_of(node, other.name) for node in root.calls() if node.text == name}
            yield other, Form(rewritten(root, swaps.get))


@pytest.mark.parametrize("name", DECLARED)
def test_no_operator_passes_for_another(name):
    """`hop` and `filter_all` have no word of their own to miss."""
    form = parse(CLAIMS[name])
    for other, rival in rivals_of(name):
        assert realize(rival) != realize(form)
        assert compact_pieces(rival, "") != compact_pieces(form, "")
        if other.name not in ("hop", "filter_all") and {name, other.name} != {"eq", "round_eq"}:
            assert not check(rival, realize(form)).ok, rival
