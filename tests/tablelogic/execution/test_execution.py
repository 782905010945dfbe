import pytest

from tablelogic import FormError, Table, execute

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")

GAMES = Table(
    ["Team", "Score", "Crowd", "Date", "Time"],
    [
        ["North Dallas", "10", "1,200", "5 March 2020", "1:23.4"],
        ["Leeds", "10", "", "12 March 2020", "59.1"],
        ["York", "7", "800", "2 April 2021", "2:00"],
        ["Dallas", "4", "1,005", "1 May 2021", "1:30"],
    ],
)


@pytest.mark.parametrize(
    ("form", "strict", "benchmark"),
    [
        ("count { all_rows }", 4, 3),  # "Dallas" contains "all"
        ("count { filter_eq { all_rows ; team ; NORTH  dallas } }", 1, 1),
        ("count { filter_eq { all_rows ; team ; north } }", 0, 1),
        ("most_eq { all_rows ; score ; 10 }", False, True),
        ("most_eq { all_rows ; score ; 7 }", False, True),
        ("round_eq { avg { all_rows ; score } ; 7.8 }", True, True),
        ("round_eq { avg { all_rows ; score } ; 8.5 }", False, True),
        ("round_eq { avg { all_rows ; crowd } ; 1002 }", True, True),
        ("eq { hop { argmax { all_rows ; score } ; team } ; north dallas }", False, True),
        ("hop { argmax { all_rows ; score } ; team }", ["North Dallas", "Leeds"], "North Dallas"),
        ("hop { nth_argmax { all_rows ; score ; 3 } ; team }", "York", "York"),
        ("hop { argmin { all_rows ; crowd } ; team }", "York", "York"),
        ("hop { filter_eq { all_rows ; team ; hull } ; score }", None, None),
        ("all_eq { filter_eq { all_rows ; team ; hull } ; score ; 1 }", False, True),
        ("diff { nth_min { all_rows ; date ; 2 } ; min { all_rows ; date } }", "7 days", "7 days"),
        ("count { filter_greater { all_rows ; date ; 2020 } }", 2, 3),
        ("count { filter_eq { all_rows ; date ; march 2020 } }", 2, 2),
        ("sum { all_rows ; time }", "5:52.5", pytest.approx(382.5)),
        ("count { filter_greater { all_rows ; score ; avg { all_rows ; score } } }", 2, 2),
        ("eq { count { filter_less { all_rows ; score ; 11 } } ; 43 }", False, False),
    ],
)
def test_both_semantics_by_hand(form, strict, benchmark):
    assert execute(form, GAMES) == strict
    assert execute(form, GAMES, "benchmark") == benchmark


def test_decimal_arithmetic_is_exact():
    assert execute("eq { sum { all_rows ; x } ; 0.3 }", Table(["x"], [[0.1], [0.2]])) is True


def test_evidence():
    form = "eq { hop { argmax { filter_less { all_rows ; score ; 10 } ; crowd } ; team } ; dallas }"
    assert execute(form, GAMES, return_evidence=True) == (True, [(2, 1), (2, 2), (3, 0), (3, 1), (3, 2)])


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ("eq { max { all_rows ; scor } ; 1 }", r"in max \{ all_rows ; scor \}.*Did you mean 'Score'"),
        ("argmx { all_rows ; score }", "Did you mean 'argmax'"),
        ("count { all_rows ; team }", r"count takes \{ rows \}"),
        ("count { max { all_rows ; score } }", "needs rows"),
        ("and { only { all_rows } ; true }", "needs a claim"),
        ("nth_max { all_rows ; score ; 0 }", "whole number from 1"),
        ("sum { all_rows ; team }", "'Team' is text"),
        ("avg { all_rows ; date }", "holds dates"),
        ("filter_less { all_rows ; score ; many }", "'many' is not a number"),
        ("filter_less { all_rows ; date ; 01/02/2021 }", "YYYY-MM-DD"),
        ("less { max { all_rows ; score } ; max { all_rows ; date } }", "cannot be compared"),
    ],
)
def test_type_errors_name_the_node(form, message):
    with pytest.raises(FormError, match=message):
        execute(form, GAMES)


@pytest.mark.parametrize("split", ["validation", "test"])
def test_dataset_forms_hold_under_benchmark_semantics(corpus, split):
    answers = [execute(r["logic_str"], Table(r["table_header"], r["table_cont"]), "benchmark") for r in corpus[split]]
    assert answers.count(True) / len(answers) >= 0.995
