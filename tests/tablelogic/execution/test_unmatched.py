import warnings

import pytest

from tablelogic import Table, TableWarning, execute

TIPS = Table(
    ["Day", "Bill", "Date"], [["Sat", "$10", "2020-03-01"], ["Thursday", "$25", "2020-07-04"], ["Tue", "", ""]]
)


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("filter_eq { all_rows ; day ; Saturday }", "No cell of the column 'Day' is 'Saturday'. The nearest is 'Sat'."),
        ("filter_not_eq { all_rows ; day ; Tuesday }", "The nearest is 'Tue'"),
        ("filter_in { all_rows ; day ; sat ; Thrusday }", "'Thrusday'. The nearest is 'Thursday'"),
        ("filter_eq { all_rows ; day ; 9 }", "It has cells such as 'Sat', 'Thursday', 'Tue'"),
        ("filter_eq { all_rows ; bill ; 24 }", "The nearest is '$25'"),
        ("filter_eq { by_month { all_rows ; date } ; date ; June 2020 }", "The nearest is 'July 2020'"),
    ],
)
def test_a_value_that_is_in_no_cell_gets_one_warning(test, message):
    with pytest.warns(TableWarning) as caught:
        execute(f"eq {{ count {{ {test} }} ; count {{ {test} }} }}", TIPS)
    assert [message in str(warning.message) for warning in caught] == [True]


@pytest.mark.parametrize(
    "rows",
    [
        "filter_eq { filter_eq { all_rows ; day ; SAT } ; bill ; 25 }",
        "filter_greater { all_rows ; bill ; 99 }",
        "filter_eq { all_rows ; date ; 2020 }",
    ],
)
def test_other_filters_get_none(rows):
    with warnings.catch_warnings(record=True, action="always") as caught:
        execute(rows, TIPS)
    assert not caught
