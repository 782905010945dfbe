from statistics import correlation

import pytest

from tablelogic import FormError, Table, execute, parse
from tablelogic.execution.strict import StrictEvaluator

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")

SALES = Table(
    ["City", "Day", "Sales", "Staff", "Wait"],
    [
        ["Leeds", "2020-01-05", "$100", "1", "1:00"],
        ["York", "2020-02-10", "$300", "2", "2:30"],
        ["LEEDS", "2020-11-30", "$200", "3", "2:00"],
        ["Hull", "2021-01-01", "", "4", ""],
        ["", "2021-02-03", "$400", "4", "0:10"],
        ["leeds", "2022-01-09", "$1,000", "9", "0:30"],
    ],
)
BY_CITY = "group_sum { all_rows ; city ; sales }"


@pytest.mark.parametrize(
    ("form", "answer"),
    [
        (BY_CITY, [("Leeds", "$1,300"), ("York", "$300"), ("Hull", "")]),
        ("group_count { by_year { all_rows ; day } ; day }", [("2020", "3"), ("2021", "2"), ("2022", "1")]),
        ("hop { argmax { group_count { by_month_of_year { all_rows ; day } ; day } ; count } ; day }", "January"),
        ("hop { argmax { group_avg { by_quarter { all_rows ; day } ; day ; staff } ; staff } ; day }", "Q1 2022"),
        ("hop { filter_eq { group_median { all_rows ; city ; wait } ; city ; leeds } ; wait }", "1:00"),
        ("max { group_sum { by_year { group_count { all_rows ; day } ; day } ; day ; count } ; count }", 3),
        ("count { filter_eq { group_count { filter_eq { all_rows ; city ; x } ; day } ; day ; 2020 } }", 0),
        ("count_distinct { all_rows ; city }", 3),
        ("count { filter_in { all_rows ; city ; york ; Hull ; Ely } }", 2),
        ("count { filter_in { all_rows ; day ; 2022 ; february } }", 3),
        ("hop { filter_empty { all_rows ; sales } ; city }", "Hull"),
        ("count { filter_filled { all_rows ; city } }", 5),
        ("sum { top { all_rows ; staff ; 3 } ; staff }", 17),
        ("top { all_rows ; staff ; 2 }", []),
        ("bottom { all_rows ; sales ; 6 }", []),
        ("count { bottom { all_rows ; sales ; 5 } }", 5),
        ("median { all_rows ; staff }", 3.5),
        (f"eq {{ share {{ max {{ {BY_CITY} ; sales }} ; sum {{ all_rows ; sales }} }} ; 65% }}", True),
        ("round_eq { share { 1 ; 8 } ; 13 }", True),
        ("round_eq { sum { all_rows ; sales } ; $0.002 million }", True),
        ("share { 3 ; 2 }", None),
        ("share { 0 ; 0 }", None),
        ("share { hop { all_rows ; staff } ; 8 }", None),
        ("ratio { hop { all_rows ; staff } ; 2 }", [0.5, 1, 1.5, 2, 4.5]),
        ("ratio { -1 ; 2 }", None),
        ("ratio { max { all_rows ; wait } ; min { all_rows ; wait } }", 15),
        ("change { 4 ; -1 }", -125),
        ("change { 0 ; 1 }", None),
        ("eq { diff { ratio { 4 ; 3 } ; 1 } ; ratio { 1 ; 3 } }", True),
        ("correlation { all_rows ; sales ; staff }", pytest.approx(correlation([1, 3, 2, 4, 10], [1, 2, 3, 4, 9]))),
        ("eq { correlation { all_rows ; staff ; staff } ; 1 }", True),
        ("correlation { filter_less { all_rows ; staff ; 3 } ; sales ; staff }", None),
        ("trend_up { all_rows ; day ; sales }", True),
        ("trend_down { all_rows ; day ; sales }", False),
        ("trend_up { by_year { all_rows ; day } ; day ; sales }", False),
    ],
)
def test_by_hand(form, answer):
    assert execute(form, SALES) == answer


@pytest.mark.parametrize(
    ("values", "holds"),
    [([2, 3, 1, 4, 5], True), ([3, 2, 1, 4, 5], False), ([1, 2, 3], False), ([1, 1, 1, 2], True), ([1] * 4, False)],
)
def test_a_trend_begins_at_a_rho_of_exactly_0_7(values, holds):
    table = Table(["x", "up", "down"], [(x, value, -value) for x, value in enumerate(values)])
    assert execute("trend_up { all_rows ; x ; up }", table) is holds
    assert execute("trend_down { all_rows ; x ; down }", table) is holds


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        (f"max {{ {BY_CITY} ; staff }}", "no column 'staff', only 'city' and 'sales'"),
        ("group_sum { all_rows ; Sales ; sales }", "two columns called 'Sales'"),
        ("by_day { by_month { all_rows ; day } ; day }", "have no day"),
        ("by_year { all_rows ; staff }", "needs dates"),
        ("group_avg { all_rows ; staff ; city }", "'City' is text"),
        ("ratio { max { all_rows ; day } ; min { all_rows ; day } }", "cannot be divided"),
        ("eq { share { 1 ; 2 } ; $50 }", "not a number in %"),
    ],
)
def test_refusals(form, cause):
    with pytest.raises(FormError, match=cause):
        execute(form, SALES)


def test_benchmark_semantics_has_no_analytic_operators():
    with pytest.raises(FormError, match="group_sum is not one of Logic2Text's"):
        execute(f"count {{ {BY_CITY} }}", SALES, "benchmark")


def test_a_group_rests_on_its_own_rows():
    form = f"hop {{ filter_eq {{ {BY_CITY} ; city ; leeds }} ; sales }}"
    assert execute(form, SALES, return_evidence=True) == (1300, [(row, c) for row in (0, 2, 5) for c in (0, 2)])


def test_an_evaluator_keeps_its_results_and_gives_each_form_its_own_evidence():
    evaluator, root = StrictEvaluator(SALES), parse(f"max {{ {BY_CITY} ; sales }}").root
    values = evaluator.evaluate(root)
    assert evaluator.evaluate(parse(str(root)).root) is values
    assert [values.column.read(text) for text in values.texts()] == values.options == [1300]
    assert evaluator.evidence(parse("filter_empty { all_rows ; city }").root) == [(4, 0)]


def test_two_named_rows_add_up():
    projects = {"Project": ["Alder", "Birch", "Cedar", "Dogwood"], "Stars": [36542, 4512, 3934, 120]}
    assert execute("sum { filter_in { all_rows ; project ; Birch ; Cedar } ; stars }", projects) == 8446


def test_a_groups_recurring_average_is_shown_to_a_floats_digits():
    assert list(execute("group_avg { all_rows ; city ; sales }", SALES)[0]) == ["Leeds", "$433.3333333333333"]
