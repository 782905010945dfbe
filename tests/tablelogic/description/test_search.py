"""Each kind of finding on a table whose figures can be worked out by hand."""

import re
from datetime import date, timedelta
from math import cos
from random import Random

import pytest

from support import ROOT
from tablelogic import Table, describe, execute, realize

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")
FAULTS = ROOT / "tests/tablelogic/tables/files"


def texts(table, **options):
    return [statement.text for statement in describe(table, **options)]


def days(count, start=date(2021, 1, 1)):
    return [start + timedelta(day) for day in range(count)]


def test_the_group_that_grows_is_the_story():
    rows = [
        [year, source, amount + year % 3]
        for step, year in enumerate(range(2001, 2018))
        for source, amount in (("Coal", 30_000), ("Nuclear", 4_000), ("Renewables", 1_400 + 1_280 * step))
    ]
    table = Table(
        ["year", "source", "net_generation"], rows, glossary={"columns": {"net_generation": {"aggregate": "sum"}}}
    )
    assert texts(table, kinds="overview") == ["The table covers the period from 2001 to 2017, in 51 rows."]
    assert any(
        "Renewables rose from 1,400 in 2001 to 21,881 in 2017, a 16-fold increase." in one for one in texts(table, n=4)
    )


def test_a_broken_last_year_is_not_a_fall():
    rows = [[day, 100 + index // 10] for index, day in enumerate(days(3 * 365 + 40))]
    (trend,) = texts(Table(["date", "sales"], rows), kinds="trend")
    first, last = (sum(amount for day, amount in rows if day.year == year) for year in (2021, 2023))
    assert trend == f"Total sales rose from {first:,} in 2021 to {last:,} in 2023, up 62%."


def test_a_spike_has_its_date_its_unit_and_what_is_usual():
    rng = Random(0)
    rows = [[day, 55.9 if day == date(2021, 3, 15) else rng.choice([2, 3, 3, 4])] for day in days(120)]
    assert texts(Table(["date", "precipitation_mm"], rows))[1] == (
        "Precipitation peaked at 55.9 mm on 15 March 2021, against a median of 3 mm."
    )


def test_groups_are_compared_on_all_their_rows_and_empty_cells_are_told():
    masses = {"Adelie": 3_700, "Gentoo": 5_076, "Chinstrap": 3_800}
    rows = [[name, mass + step] for name, mass in masses.items() for step in (-90, -30, -10, 0, 10, 30, 90)]
    table = Table(["species", "body_mass_g"], rows + [["Adelie", None]] * 6, glossary={"rows": "penguin"})
    assert texts(table, kinds="difference") == [
        "By species, the average body mass was highest for Gentoo (5,076 g) and lowest for Adelie (3,700 g), "
        "leaving out 6 penguins with no recorded body mass."
    ]


def test_a_rate_is_set_against_the_rest():
    late = {"Lark": 22, "Heron": 2, "Wren": 3}
    rows = [[carrier, index < count] for carrier, count in late.items() for index in range(40)]
    table = Table(["carrier", "late"], rows, glossary={"rows": "order", "columns": {"carrier": {"phrase": ""}}})
    assert texts(table, kinds="rate") == [
        "55% of Lark orders were late, against 6.3% of the others.",
        "23% of orders were late (27 of 120).",
    ]


def test_a_leader_has_its_share_and_totals_among_the_groups_are_left_out():
    sales = {"Houston": 60_000, "Dallas": 20_000, "Austin": 10_000, "All": 90_000}
    rows = [[year, city, amount + 7 * (year % 2)] for year in range(2000, 2020) for city, amount in sales.items()]
    table = Table(["year", "city", "sales"], rows, totals="keep", glossary={"columns": {"city": {"totals": ["All"]}}})
    assert texts(table, kinds="leader") == [
        'Leaving out the totals for "All", Houston had the highest total sales, at 1.20 million, or 67% of the total, '
        "followed by Dallas (400,070)."
    ]


def test_a_correlation_is_told_but_not_one_that_a_single_row_makes():
    rng = Random(0)
    rows = [[power, round(50 - power / 5 + rng.gauss(0, 4), 1)] for power in rng.sample(range(50, 200), 60)]
    (text,) = texts(Table(["horsepower", "mileage"], rows, glossary={"rows": "car"}), kinds="correlation")
    assert text.startswith("Cars with higher horsepower tended to have lower mileage (r = -0.")
    rows = [[rng.random(), rng.random()] for _ in range(40)] + [[9, 8]]
    assert texts(Table(["width", "height"], rows), kinds="correlation") == []


def test_years_across_the_top_are_a_series_for_each_row():
    table = Table(["country", "2000", "2010", "2020"], [["Chad", 8, 12, 17], ["Peru", 26, 29, 33], ["Latvia", 4, 3, 2]])
    assert "The figure for Chad rose from 8 in 2000 to 17 in 2020, up 113%." in texts(table, kinds="trend")
    assert "The figure for Latvia fell from 4 in 2000 to 2 in 2020, down 50%." in texts(table, kinds="trend")


def test_a_full_panels_equal_counts_go_unsaid():
    rows = [
        [year, city, (year * 7 + len(city) * 13) % 50]
        for year in range(2000, 2012)
        for city in ("Ely", "Bath", "Leeds")
    ]
    table = Table(["year", "city", "visitors"], rows)
    assert table.glossary.key == ("year", "city")
    assert all("visitors" in text for text in texts(table, n=50)[1:])


class GroupMinded:
    """A model that takes a row for its group, whenever it is asked about one."""

    def propose(self, records, confident_only):
        self.asked = [record["logic_str"] for record in records]
        return [["Houston was the city with the second highest sales (850)."] for _ in records]


def test_a_row_is_never_worded_as_its_group():
    table, model = Table.read(FAULTS / "row_taken_for_its_group.csv"), GroupMinded()
    assert not any("Houston was the city" in text for text in texts(table, n=50, writer=model))
    assert model.asked and not any("group_" in form or "median" in form for form in model.asked)
    form = "eq { hop { nth_argmax { all_rows ; sales ; 2 } ; city } ; Houston }"
    assert execute(form, table) is True
    assert realize(form, table=table) == "The row with the second highest sales was in Houston."


def test_a_months_name_is_not_its_number():
    table = Table(["month", "sales"], [["January", 3], ["February", 4], ["March", 9]])
    assert "number" not in realize("eq { hop { argmax { all_rows ; sales } ; month } ; March }", table=table)


def test_rows_are_called_in_english():
    assert any(
        "chairmen" in text
        for text in texts(FAULTS / "plural_chairman.csv", glossary={"rows": "chairman"}, kinds="count")
    )


def test_columns_that_could_not_be_read_get_a_warning_and_no_statement():
    table = Table(["club", "wins", "losses"], [["Leeds", 9, 1], ["York", "DNF", 2], ["Hull", 7, 5], ["Ely", 7, 8]])
    with pytest.warns(UserWarning, match="'wins' is read as text"):
        assert not any("wins" in text for text in texts(table, n=50))


def test_periods_are_said_without_their_columns_name():
    table = Table(["quarter", "sales"], [["Q1 2020", 3], ["Q2 2020", 4], ["Q3 2020", 9]])
    assert realize("eq { hop { argmax { all_rows ; sales } ; quarter } ; Q3 2020 }", table=table) == (
        "Q3 2020 had the highest sales."
    )
    assert realize("eq { sum { filter_less { all_rows ; quarter ; Q3 2020 } ; sales } ; 7 }", table=table) == (
        "The total sales for quarters before Q3 2020 were 7."
    )


def test_amounts_of_any_size_get_statements():
    table = Table(
        ["name", "mass"], [[name, f"{size}e98"] for size, name in enumerate(["Ada", "Bo", "Cy", "Di", "Ed"], 1)]
    )
    assert all(execute(statement.form, table) for statement in describe(table, 30))


def test_one_years_seasons_are_no_trend():
    start = date(2014, 7, 1)
    rows = [[day, round(55 + 25 * cos((at - 20) / 58), 1)] for at, day in enumerate(days(365, start))]
    table = Table(["date", "temperature"], rows)
    assert texts(table, kinds="trend") == []
    assert "highest in July 2014" in texts(table, kinds="difference")[0]


def test_a_trend_is_about_its_time_too():
    table = Table(["date", "sales"], [[day, 100 + 3 * index] for index, day in enumerate(days(400))])
    assert texts(table, about="date", kinds="trend") == texts(table, kinds="trend") != []


def test_a_few_periods_are_told_without_a_test():
    table = Table(["Quarter", "Revenue"], [["Q1 2024", 120], ["Q2 2024", 150], ["Q3 2024", 141], ["Q4 2024", 190]])
    assert texts(table, n=1) == ["The revenue rose from 120 in Q1 2024 to 190 in Q4 2024, up 58%."]


def test_a_headcount_adds_up_across_places_but_not_across_months():
    rows = [
        [year, month, city, 10 * (year - 2014) + month % 2]
        for year in range(2015, 2024)
        for month in range(1, 13)
        for city in ("Ely", "Bath")
    ]
    table = Table(["year", "month", "city", "staff"], rows, glossary={"columns": {"staff": {"aggregate": "stock"}}})
    statements = describe(table, 30)
    assert "trend" in {statement.kind for statement in statements}
    assert not any("sum" in str(statement.form) for statement in statements)


FISCAL_YEAR = ["Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Jan", "Feb", "Mar", "Apr", "May", "Jun"]


@pytest.mark.parametrize("months", [FISCAL_YEAR, FISCAL_YEAR[::-1], FISCAL_YEAR[3:8], ["Dec", "Jan"]])
def test_months_that_run_over_new_year_are_not_put_in_the_calendars_order(months):
    sales = [100 + 20 * FISCAL_YEAR.index(month) for month in months]
    down = Table(["Month", "Sales"], list(zip(months, sales, strict=True)))
    across = Table(["Product", *months], [["Tea", *sales], ["Coffee", *(2 * one for one in sales)]])
    assert texts(down, kinds="trend") == texts(across, kinds="trend") == []


def test_a_winter_and_the_next_years_summer_are_no_trend():
    def weather(warming):
        rows = [[day, round(55 - 25 * cos(at / 58.1) + warming * at, 1)] for at, day in enumerate(days(540))]
        return Table(["date", "temperature"], rows)

    assert texts(weather(0), kinds="trend") == []
    assert "January 2021" in texts(weather(0.2), kinds="trend")[0]


def test_a_member_that_joins_a_panel_late_makes_no_trend_and_no_other_leader():
    sizes = {"France": 900, "Italy": 600, "Spain": 200, "Malta": 10}
    rows = [
        [country, year, size + year % 2]
        for country, size in sizes.items()
        for year in range(2000, 2024)
        if country != "France" or year > 2011
    ]
    for aggregate in ("sum", "mean"):
        glossary = {"columns": {"exports": {"aggregate": aggregate}}}
        assert texts(Table(["country", "year", "exports"], rows, glossary=glossary), kinds=["trend", "leader"]) == []


@pytest.mark.parametrize("aggregate", ["sum", "mean"])
def test_a_few_fuller_years_are_not_told_as_the_trend(aggregate):
    fuller = range(1959, 1967)
    rows = [
        [team, year, 5_000 - 70 * (year - 1933)]
        for year in range(1933, 2000)
        for team in ("Reds", "Blues", "Greens", "Whites")[: 4 if year in fuller else 3]
    ]
    table = Table(["team", "year", "gate"], rows, glossary={"columns": {"gate": {"aggregate": aggregate}}})
    overall = [text for text in texts(table, kinds="trend") if not re.search("Reds|Blues|Greens|Whites", text)]
    assert all("in 1933 to" in text and "in 1999" in text for text in overall)
    assert overall or aggregate == "sum"


def test_a_total_is_not_said_of_all_rows_where_many_are_empty():
    table = Table(["country", "sales"], [["Aruba", 101], ["China", ""], ["Peru", 30], ["Chad", 13]])
    assert "The total sales for countries with recorded sales were 144." in texts(table, kinds="aggregation")


def test_a_threshold_is_not_a_cell_with_all_its_digits():
    table = Table(["region", "revenue"], [["North", 4070 / 7], ["South", 2200 / 7], ["West", 1100 / 7]])
    assert not any("142857" in text for text in texts(table, n=30))


def test_details_come_only_through_kinds():
    rng = Random(0)
    table = Table(["city", "rainfall_mm"], [[f"Town {index}", rng.randrange(200, 900)] for index in range(40)])
    assert describe(table, 50) == describe(table)
    assert not {"count", "majority", "comparative"} & {one.kind for one in describe(table)}
    assert len(describe(table, 5, kinds="count, comparative")) == 5


def test_zero_is_the_one_threshold_that_is_a_finding():
    rows = [[f"Shop {index}", profit] for index, profit in enumerate(range(-95, 305, 10))]
    assert texts(Table(["shop", "profit"], rows), kinds="rate") == [
        "75% of shops had a profit of more than 0 (30 of 40)."
    ]


def test_a_total_does_not_name_the_rows_twice():
    rows = [[f"A-{1000 + index}", 10 * index] for index in range(1, 41)]
    assert "The combined invoice total was 8,200." in texts(Table(["invoice_id", "invoice total"], rows))


def test_a_column_and_its_copy_give_a_sentence_once():
    rows = [[f"Club {index}", index * 3, index * 3] for index in range(1, 9)]
    glossary = {"columns": {name: {"name": "rating"} for name in ("rating", "copy")}}
    said = texts(Table(["club", "rating", "copy"], rows, glossary=glossary), n=40)
    assert len(set(said)) == len(said)


def test_two_flags_are_compared_among_the_rows_where_the_one_holds():
    rows = [[index < 20, index % 4 > 0 if index >= 20 else index == 0] for index in range(200)]
    forms = [str(one.form) for one in describe(Table(["smoker", "runner"], rows), kinds="rate")]
    assert any("filter_not_eq" in form for form in forms) and not any("False" in form for form in forms)


def test_the_latest_period_is_told_before_earlier_ones():
    rng = Random(0)
    rows = [[f"Town {index}", *rng.sample(range(100, 9000), 3)] for index in range(40)]
    said = texts(Table(["town", "votes 2019", "votes 2021", "votes 2023"], rows))
    assert all("2023" in text for text in said[1:3])
    assert any(re.search(r"votes for Town \d+ rose from [\d,]+ in 2019 to [\d,]+ in 2023", text) for text in said)


def test_averages_are_not_averaged_in_a_summary():
    rng = Random(0)
    rows = [[f"Town {index}", rng.randrange(100, 900) / 4] for index in range(40)]
    assert texts(Table(["town", "rent"], rows), kinds="aggregation")[0] in texts(Table(["town", "rent"], rows))
    assert not any("mean" in text for text in texts(Table(["town", "average rent"], rows)))


def test_an_average_of_nameless_rows_needs_no_noun():
    table = Table(["site", "year", "yield"], [[site, year, 4.5] for site in "ABC" for year in (2022, 2023)])
    said = realize("eq { avg { filter_eq { all_rows ; year ; 2023 } ; yield } ; 4.5 }", table=table)
    assert said == "The average yield in 2023 was 4.5."
