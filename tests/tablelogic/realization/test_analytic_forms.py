"""Forms that a user writes, and that no finding has."""

import pytest

from tablelogic import Table, check, realize

ORDERS = Table(
    ["Date", "Region", "Sales", "Late"],
    [[f"2024-0{1 + at % 5}-15", ("North", "South")[at % 2], 10 + at, ("yes", "no", "no")[at % 3]] for at in range(30)],
    glossary={"rows": "order", "columns": {"Late": {"holds": "were late", "fails": "came on time"}}},
)
TOTALS, AVERAGES = (f"group_{name} {{ all_rows ; region ; sales }}" for name in ("sum", "avg"))
NORTH = f"hop {{ filter_eq {{ {TOTALS} ; region ; North }} ; sales }}"
TOP = "top { all_rows ; sales ; 10 }"
MONTHS = "group_sum { by_month { all_rows ; date } ; date ; sales }"
SEASONS = "group_count { by_month_of_year { all_rows ; date } ; date }"


@pytest.mark.parametrize(
    ("form", "words"),
    [
        (f"greater {{ {NORTH} ; hop {{ filter_eq {{ {AVERAGES} ; region ; South }} ; sales }} }}", "average sales"),
        (f"greater {{ {NORTH} ; {NORTH.replace('North', 'South')} }}", "North had higher total sales than South."),
        (f"eq {{ count {{ filter_eq {{ {TOP} ; region ; North }} }} ; 5 }}", "Five of the ten orders"),
        (f"eq {{ count {{ filter_eq {{ {TOP} ; region ; West }} }} ; 0 }}", "None of the ten orders"),
        (f"most_greater {{ {TOP} ; sales ; 20 }}", "most of the ten orders"),
        (f"eq {{ sum {{ {TOTALS} ; sales }} ; 735 }}", "combined total sales"),
        ("eq { count_distinct { by_month { all_rows ; date } ; date } ; 5 }", "taking the date as its month"),
        (f"eq {{ hop {{ argmax {{ {SEASONS} ; count }} ; date }} ; May }}", "among calendar months"),
        (f"trend_up {{ {MONTHS} ; date ; sales }}", "Total sales trended upward over the months."),
        ("eq { count { filter_eq { all_rows ; late ; no } } ; 20 }", "20 orders came on time."),
    ],
)
def test_each_part_is_said_in_english(form, words):
    sentence = realize(form, table=ORDERS)
    assert words in sentence
    assert check(form, sentence, table=ORDERS).ok
