"""Logs of events, with a start, an end and a status."""

import re
from datetime import datetime, timedelta
from random import Random

import pytest

from support import DELIVERIES
from tablelogic import InputError, Table, TableWarning, compare, describe, execute

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")
START, EXPORTED = datetime(2023, 1, 1), datetime(2024, 1, 1)
TEAMS = ["Billing", "Network", "Hardware", "Mobile"]


def tickets(days_open=lambda row, rng: rng.expovariate(1 / 40), more=(), keeps_open=True, size=1200):
    """A year of tickets in order. Those that had not closed when it ended have no end, or are left out."""
    rng = Random(0)
    rows = [(START + timedelta(rng.uniform(0, 365)), rng.choice(TEAMS)) for _ in range(size)]
    rows = [(*row, row[0] + timedelta(days_open(row, rng))) for row in sorted([*rows, *more])]
    rows = [(opened, team, closed if closed < EXPORTED else None) for opened, team, closed in rows]
    rows = [{"opened_at": one[0], "team": one[1], "closed_at": one[2]} for one in rows if one[2] or keeps_open]
    return Table(rows)


@pytest.mark.parametrize("keeps_open", [True, False])
def test_unfinished_rows_fake_no_trend_and_no_change(keeps_open):
    table = tickets(keeps_open=keeps_open)
    assert not re.search(
        "time from opened to closed (fell|trended|peaked|was)", str(describe(table, kinds="trend,peak,difference"))
    )
    with pytest.warns(TableWarning, match="may not have finished"):
        assert "time from" not in str(compare(table))


def test_a_duration_that_grows_is_a_trend():
    table = tickets(lambda row, rng: row[0].month * rng.uniform(0.5, 1.5))
    assert "the average time from opened to closed rose" in str(describe(table, 3))


def test_a_slow_group_is_found():
    table = tickets(lambda row, rng: rng.uniform(1, 5) * (3 if row[1] == "Hardware" else 1))
    assert "was highest for Hardware" in str(describe(table, 3))


def test_a_burst_is_placed_in_its_group():
    burst = [(datetime(2023, 8, 1) + timedelta(hours=7 * at + 0.01), "Mobile") for at in range(100)]
    assert re.search(r"rows for Mobile peaked at \d+ in August 2023", str(describe(tickets(more=burst, size=500), 3)))


def test_a_growing_number_of_rows_is_found_in_its_group():
    rng = Random(1)
    more = [(START + timedelta(365 * rng.random() ** 0.5), "Network") for _ in range(400)]
    assert re.search("number of rows for Network (rose|trended upward)", str(describe(tickets(more=more, size=400), 4)))


def test_a_status_is_an_outcome_and_the_most_common_is_said_twice_at_most():
    rng, rows = Random(0), []
    for _ in range(600):
        kind = rng.choices(["Travel", "Meals", "Assets", "Services"], [2, 5, 2, 1])[0]
        status = (
            "Declined" if rng.random() < (0.45 if kind == "Travel" else 0.05) else rng.choice(["Processed", "Pending"])
        )
        rows.append([kind, kind, status, *(rng.choices(["Ames", "Bray", "Cole"], [6, 1, 1])[0] + end for end in "xyz")])
    table = Table(["Category", "Budget", "Status", "Owner", "Vendor", "Site"], rows, glossary={"rows": "expense"})
    text = str(describe(table))
    assert re.search(r"4\d% of (Travel )?expenses.* were declined, against [\d.]+%", text)
    assert "budget" not in text.lower() and len(re.findall("most common|had the most", text)) <= 2


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ("depot=quayside", "Quayside"),
        ("Depot != Quayside", "Quayside"),
        (["Distance (km)>5", "depot=Millfield"], "5 km"),
    ],
)
def test_each_sentence_says_which_rows_were_kept(where, said):
    statements = describe(DELIVERIES, where=where)
    assert statements and all(said in one.text and execute(one.form, one.table) for one in statements)


@pytest.mark.parametrize(
    ("where", "message"),
    [("depot", "not a condition"), ("depo=x", "Did you mean"), ("depot>B", "no order"), ("depot=Mars", "no row meets")],
)
def test_a_bad_condition_gets_a_message(where, message):
    with pytest.raises(InputError, match=message):
        describe(DELIVERIES, where=where)


def test_several_columns_can_be_the_subject():
    forms = [str(one.form).lower() for one in describe(DELIVERIES, about=["late", "distance"])]
    assert all("late" in form or "distance" in form for form in forms)
    assert any("late" in form for form in forms) and any("distance" in form for form in forms)
