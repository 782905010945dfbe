"""Tables whose figures mislead if their rows are pooled, or their headers are guessed at."""

import json
import re
from datetime import date, timedelta
from random import Random

import duckdb
import pytest
from markdown_it import MarkdownIt

from logic2text_cli import main
from support import ROOT
from tablelogic import Table, TableWarning, check, compare, describe
from tablelogic.description import KINDS
from tablelogic.search.pooling import PoolingEvidence

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")
FAULTS = ROOT / "tests" / "faults"


def path(name):
    return FAULTS / "exports" / name if name.endswith(".csv") else FAULTS / name / "t.csv"


def told(source, **options):
    statements = describe(path(source) if isinstance(source, str) else source, 40, **options)
    for one in statements:
        assert check(one.form, one.text, table=one.table).problems == (), one.text
    return str(statements)


@pytest.mark.parametrize(
    ("name", "measure", "separator", "expected"),
    [
        ("currency-column-ignored", "Sales", "Currency", "JPY were 213,750"),
        ("unit-column-ignored", "Quantity", "Unit", "unit g was 558"),
        ("long-format-mixed", "Value", "", "Revenue rose from 50,001"),
        ("mixed-currency-nothing-said.csv", "Amount", "Currency", "usd was 2,344"),
        ("bank-debit-and-credit-added.csv", "Amount", "Debit/Credit", "D was 6,287"),
    ],
)
def test_unlike_figures_are_told_group_by_group(name, measure, separator, expected):
    assert expected in told(name)
    forms = [str(one.form).lower() for one in describe(path(name), 100, kinds=KINDS)]
    using = [form for form in forms if f"; {measure.lower()} " in form]
    assert using and all(f"filter_eq {{ all_rows ; {separator.lower()}" in form for form in using)


def test_changes_that_are_kept_among_the_rows_are_told_apart():
    assert "average figure for peas for Spring was 6,736" in told("percent-change-row-averaged-in.csv", totals="keep")


def test_units_are_seen_whatever_their_column_is_called():
    rows = [[code, size * (7 + index)] for index in range(12) for code, size in (("USD", 9), ("JPY", 11), ("EUR", 8))]
    forms = [str(one.form) for one in describe(Table(["zz", "sales"], rows), kinds="aggregation")]
    assert forms and all("filter_eq { all_rows ; zz" in form for form in forms)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("owid-continent-ranked-as-country.csv", "France had the highest", "(Asia|Europe) had"),
        ("order-total-repeated-on-each-line.csv", "3,912", "11,146"),
        ("shopify-order-export.csv", "101 rows", "4 line items|of the total"),
        ("headcount-summed-when-a-year-stands-twice.csv", "ranged from", "[Tt]otal"),
        ("duplicate-rows", "average amount was 99.4", "17,891|rose|fell"),
        ("average-of-rates", "Email.* 1.3%", "35.8"),
        ("trend-from-new-members", "highest for Alder", "fell|downward"),
        ("peak-from-new-members", "Birch rose", "peaked|fell|downward"),
        ("simpson-correlation", "By species", "r = 0"),
        ("simpson-rate", "Severe", r"hospital was \w+, [\d.]+% were readmitted"),
        ("simpson-average", "By level", "salary was [^.]* (in|for) (the )?Sales"),
        ("Checking Account Statements.csv", "60 rows", "statements"),
        ("class-code-averaged.csv", "total cost", "(average|total) (supply )?class"),
    ],
)
def test_what_would_mislead_is_not_said(name, right, wrong):
    text = told(name)
    assert re.search(right, text)
    assert not re.search(wrong, text)


@pytest.mark.parametrize("file", sorted(FAULTS.glob("*/t.*")), ids=lambda file: file.parent.name)
def test_every_faulty_table_is_described_or_refused_with_a_message(file):
    assert main(["describe", str(file)]) in (0, 2)


def test_names_that_differ_only_in_spacing_are_two_groups():
    assert "Tom Hill" in told("names-merged-by-spacing").splitlines()[0]  # merged, Ann Abel would lead


def test_duplicate_rows_are_named():
    with pytest.warns(TableWarning, match=r"60 row\(s\) repeat an earlier one, 'Order ID' included"):
        describe(path("duplicate-rows"))


def test_a_figure_that_each_year_repeats_is_not_added_up():
    sales = {"Ely": 105, "Bath": 205, "York": 75, "Hull": 905}
    table = Table(
        ["city", "year", "sales"], [[city, year, sales[city]] for city in sales for year in range(2000, 2015)]
    )
    assert not any("sum" in str(one.form) for one in describe(table, 50, kinds=KINDS))


def test_a_total_that_grows_only_with_its_rows_is_no_trend():
    rng = Random(0)
    rows = [[year, rng.randrange(50, 150)] for year in range(1990, 2010) for _ in range(1 + 5 * (year - 1990))]
    assert not re.search("(revenue|Revenue)[^.]* (rose|upward)", told(Table(["year", "revenue"], rows)))


def test_a_trend_names_its_dates_where_there_are_several():
    days = [date(2020, 1, 1) + timedelta(2 * step) for step in range(550)]
    rows = [[day + timedelta(700 + step % 90), day, 900 - step + step % 7] for step, day in enumerate(days)]
    trends = told(Table(["warranty end", "purchase date", "cost"], rows), kinds="trend").splitlines()
    assert trends and all(re.match("By (warranty end|purchase date), ", trend) for trend in trends)


@pytest.mark.parametrize("header", ["rownames", "tickets", "sales"])
def test_row_numbers_get_no_arithmetic_under_any_header(header):
    rng = Random(0)
    table = Table([header, "height"], [[number, rng.randrange(150, 190)] for number in range(1, 122)])
    assert not any(header in str(one.form) for one in describe(table, 40))


@pytest.mark.parametrize(
    ("header", "cells", "wrong"),
    [
        ("Tattoos yes/no", ["yes", "no", "no"], "number"),
        ("no children", ["yes", "no", "no"], "number"),
        ("city-mpg", [21, 29, 17, 33, 24], "cities"),
        ("start", [1820, 1905, 1874, 1999, 1950], r"1,\d\d\d"),
        ("receipts", [18_200, 51_040, 33_000, 9_700], "number of receipts"),
        ("state", ["Open", "Closed", "New", "Resolved"], "4 states"),
        ("manufacturer", ["Ford", "Fiat", "Audi"], "60 manufacturers"),
    ],
)
def test_a_header_is_not_made_to_say_more(header, cells, wrong):
    rng = Random(0)
    table = Table([header, "weight"], [[rng.choice(cells), rng.randrange(900) / 4] for _ in range(60)])
    text = str(describe(table, 20, kinds=KINDS, about=header))
    assert text and not re.search(wrong, text)


def test_a_name_that_begins_with_all_is_no_total():
    table = Table(["song", "plays"], [["Lithium", 410], ["All Apologies", 930], ["Polly", 220], ["Sliver", 150]])
    assert told(table).startswith("All Apologies had the most plays")


def test_every_query_is_true_on_the_saved_typed_table(tmp_path, capsys):
    arguments = ["describe", str(path("sql-false-on-own-file")), "--format", "jsonl"]
    typed = tmp_path / "t.parquet"
    assert main([*arguments, "--typed-table", str(typed)]) == 0
    queries = [json.loads(line)["sql"] for line in capsys.readouterr().out.splitlines()]
    with duckdb.connect() as database:
        database.read_parquet(str(typed)).create_view("t")
        assert queries and all(database.execute(query).fetchall() == [(True,)] for query in queries)
    assert main(arguments) == 0
    assert "--typed-table t.parquet" in capsys.readouterr().err


def test_the_page_holds_only_the_columns_that_it_speaks_of(capsys):
    folder = FAULTS / "html-holds-ignored-column"
    arguments = [
        "describe",
        str(folder / "t.csv"),
        "--glossary",
        str(folder / "g.yaml"),
        "--format",
        "html",
        "--kinds",
        "count,unique",
    ]
    assert main(arguments) == 0
    page = capsys.readouterr().out
    assert "Team" in page and "--typed-table" in page and "example.com" not in page
    assert main([*arguments, "--all-columns"]) == 0
    assert "p0@example.com" in capsys.readouterr().out


def test_underscores_and_control_codes_stay_text(capsys):
    assert main(["describe", str(path("markdown-double-underscore")), "--format", "markdown"]) == 0
    assert "__init__" in MarkdownIt().render(capsys.readouterr().out)
    assert main(["describe", str(path("control-codes-reach-terminal"))]) == 0
    assert "\x1b" not in (out := "".join(capsys.readouterr())) and "\\x1b" in out


def test_a_note_says_which_glossary_keys_would_say_more(capsys):
    assert main(["describe", str(path("headcount-summed-when-a-year-stands-twice.csv"))]) == 0
    assert "what a row is (rows:), and what 'unemployed' means (name:)" in capsys.readouterr().err


def test_scattered_codes_are_not_averaged():
    rng = Random(0)
    codes = {"search": [200, 200, 404], "login": [200, 401, 403, 500]}
    rows = [[page, rng.choice(codes[page]), rng.randint(20, 400)] for page in [*codes] * 100]
    table = Table(["Endpoint", "Response", "Latency (ms)"], rows)
    assert table.glossary["Response"].role == "category"
    assert not re.search(r"average (figure for )?response", told(table))


def test_a_few_whole_numbers_under_an_unknown_header_are_no_amount_unless_asked_for():
    rng = Random(0)
    rows = [[site, rng.randint(1, 6) + 6 * (site == "Dale"), rng.gauss(50, 5)] for site in ["Dale", "Moor"] * 60]
    table = Table(["Site", "sptp", "Height"], rows)
    assert "sptp" not in told(table)
    assert 'average "sptp"' in told(table, about="sptp")


@pytest.mark.parametrize("name", [lambda firm: f"Firm {firm}x", lambda firm: 1000 + firm], ids=["names", "numbers"])
def test_a_panel_whose_members_all_change_has_no_trend_and_no_ranking_across_eras(name):
    rng = Random(0)
    years = [(firm, year) for firm in range(30) for year in range(2000 + firm // 2, 2005 + firm // 2)]
    rows = [[name(firm), year, round(10 + 3 * firm + rng.gauss(0, 1), 1)] for firm, year in years]
    assert not re.search("rose|upward|average price was highest", told(Table(["Firm ID", "Year", "Price"], rows)))


@pytest.mark.parametrize(("usual", "slip"), [("2:{:02}:30", "2:11"), ("{:02}:30", "29:11:00")])
def test_a_time_with_a_part_too_few_or_too_many_is_left_out_with_a_warning(usual, slip):
    cells = [usual.format(20 + index) for index in range(20)]
    with pytest.warns(TableWarning, match=f"'{slip}' in row 21"):
        column = Table({"Time": [*cells, slip]}).column("Time")
    assert column.values[-1] is None and None not in column.values[:-1]


def test_a_long_call_among_short_ones_is_kept():
    column = Table({"Duration": [*(f"{minutes}:30" for minutes in range(1, 21)), "1:05:00"]}).column("Duration")
    assert column.values[-1] == 3900


def days(count):
    return [date(2023, 1, 1) + timedelta(days=index) for index in range(count)]


def test_a_season_does_not_lead_by_having_more_of_the_days():
    rng = Random(0)
    seasons = ["winter"] * 40 + ["spring"] * 45 + ["summer"] * 5
    rides = [rng.randint(70, 130) * {"winter": 5, "spring": 1, "summer": 8}[season] for season in seasons]
    text = told(Table({"Date": days(90), "Season": seasons, "Rides": rides}))
    assert "most rides was winter" not in text and "for summer" in text


def test_a_level_of_exactly_zero_is_no_trough():
    rng = Random(0)
    humidity = [round(rng.gauss(60, 2), 1) for _ in range(100)]

    def with_low(value):
        return told(Table({"Date": days(100), "Humidity": [*humidity[:50], value, *humidity[51:]]}))

    assert "hit a low" in with_low(5) and "hit a low" not in with_low(0)


def test_hours_and_minutes_in_two_columns_are_not_ranked_apart():
    rows = [
        [f"Film {letter}x", 1 + index % 3, (index * 17) % 60, 40 * index] for index, letter in enumerate("ABCDEFGHIJ")
    ]
    text = told(Table(["Movie", "length_hrs", "length_min", "Budget"], rows))
    assert "budget" in text and "length" not in text


def test_an_age_band_in_a_header_is_not_an_age():
    table = Table({"Town": ["Ely", "Rye", "Diss"], "Age 18 to 24": [1800, 420, 950]})
    assert table.glossary["Age 18 to 24"].name == '"Age 18 to 24"'


@pytest.mark.parametrize(
    ("values", "code", "is_code"),
    [(range(7_000, 9_000, 100), -9, True), (range(-20, 20, 2), -127, True), (range(1, 21), -1, False)],
)
def test_a_recurring_code_for_no_value_is_not_an_amount(values, code, is_code):
    column = Table({"Reading": [*values, code, code, code]}).column("Reading")
    assert column.values[-1] == (None if is_code else code)


def test_a_step_is_dated_where_it_happened():
    rng = Random(0)
    readings = [round(rng.gauss(300 if index >= 90 else 200, 25)) for index in range(120)]
    readings[0], readings[-1] = 240, 260  # so that the ends do not tell the story
    assert "before 1 April 2023" in told(Table({"Date": days(120), "Pressure": readings}))


def test_a_trial_with_few_visits_has_its_course_told():
    rng = Random(0)
    visits = [(subject, week) for subject in range(60) for week in (0, 4, 8, 12)]
    rows = [[f"P{subject:03}", week, round(rng.gauss(150 - week, 6))] for subject, week in visits]
    assert re.search(
        r"fell from 1\d\d in week 0 to 1\d\d in week 12", told(Table(["subject_id", "week", "pressure"], rows))
    )


def test_a_race_is_told_from_its_winner():
    rows = [[f"Runner {letter}x", f"1:{30 + 2 * place}:00"] for place, letter in enumerate("ABCDEFGHIJ")]
    assert "Runner Ax had the shortest time" in describe(Table(["Name", "Time"], rows), 1)[0].text


def test_a_total_on_the_first_line_of_each_order_is_not_credited_to_that_line():
    rng = Random(0)
    lines = [(order, line) for order in range(100) for line in range(2)]
    rows = [
        [f"#{1000 + order}", rng.choice(["Tee", "Cap"]), "" if line else rng.randint(9, 99)] for order, line in lines
    ]
    with pytest.warns(TableWarning, match="'Total' is given once for each 'Order ID'"):
        assert "total" not in told(Table(["Order ID", "Product", "Total"], rows))


def test_a_cost_per_click_is_worked_out_from_its_totals():
    rng = Random(0)
    figures = [(rng.randint(5, 500), rng.randint(1_000, 90_000) / 100) for _ in range(60)]
    rows = [[day, clicks, cost, round(cost / clicks, 2)] for day, (clicks, cost) in zip(days(60), figures, strict=True)]
    text = told(Table(["Date", "Clicks", "Cost", "Cost per click"], rows))
    assert "ratio of total cost to total clicks" in text and "average cost per click" not in text


def test_a_difference_is_not_taken_for_a_rate():
    rng = Random(0)
    shares = [(rng.randint(33, 46), rng.randint(25, 32)) for _ in range(60)]
    rows = [[f"{left}%", f"{right}%", left - right] for left, right in shares]
    rates = PoolingEvidence(Table(["Lab", "Con", "Lead"], rows), 1).rates()
    assert rates == {}


def test_recent_rows_that_are_still_active_make_no_trend_of_cancellations():
    rng = Random(0)
    starts = [day for day in days(730) for _ in range(2)]
    rows = [[day, "canceled" if rng.random() > at / len(starts) else "active"] for at, day in enumerate(starts)]
    assert not re.search("fell|downward", told(Table(["Created", "Status"], rows)))


ACCOUNTS = {"Sales": 1000, "Fees": 300, "Total income": 1300, "Materials": 400, "Gross profit": 900, "Rent": 100}
ACCOUNTS |= {"Wages": 500, "Total expenses": 600, "Net income": 300}


@pytest.mark.parametrize("heading", ["Account", "Line", "Item"])
@pytest.mark.parametrize("growth", [{"Amount": 1}, {"2023": 1, "2024": 2, "Total": 3}])
def test_the_lines_of_a_statement_are_not_pooled(heading, growth):
    amounts = {name: [amount * factor for amount in ACCOUNTS.values()] for name, factor in growth.items()}
    text = told({heading: list(ACCOUNTS)} | amounts)
    assert not re.search("average|median|highest|across all|total amount", text)
    assert ("Net income rose from 300 in 2023 to 600 in 2024" in text) == ("2024" in growth)


def test_one_firm_named_like_a_result_makes_no_statement_of_a_list():
    firms = {"Firm": ["Total Energies", "Acme", "Birch", "Cole", "Dunn"], "Revenue": [90, 40, 30, 20, 10]}
    assert "Total Energies had the highest revenue" in told(firms)


def budget(plan="Budget"):
    rows = [(month, team, size) for month in range(1, 13) for team, size in (("Legal", 100), ("Sales", 900))]
    return {
        "Month": [f"2024-{month:02}" for month, _, _ in rows],
        "Team": [team for _, team, _ in rows],
        plan: [size for *_, size in rows],
        "Spend": [size + month % 3 if month < 10 else 0 for month, _, size in rows],
    }


def test_zeros_for_months_to_come_are_not_figures():
    with pytest.warns(TableWarning, match="'Spend' has only zeros after September 2024"):
        statements = describe(budget(), 40, about="Spend")
    assert statements
    assert all("September 2024 or earlier" in one.text for one in statements)
    assert "September 2024" in str(compare(budget(), about="Spend"))
    assert "October 2024" in str(compare(budget(), period="2024-10", about="Spend"))
    assert "December 2024 or earlier" in told(budget(), where="Month<=December 2024")


def test_without_a_plan_a_fall_to_zero_is_real():
    assert "or earlier" not in told(budget("Visitors"))


def test_a_fall_to_zero_is_real_in_a_measure_that_was_not_planned():
    months = range(1, 10)
    table = {"Month": [f"2024-0{month}" for month in months], "Target": [1000] * 9}
    table |= {"Sales": [900 + 37 * month for month in months], "Complaints": [9 - month for month in months]}
    assert "or earlier" not in told(table)
    assert "September 2024" in str(compare(table))


def orders(header="Status", void="Cancelled", other="Delivered", amount=900):
    """West leads in revenue only by its cancelled orders."""
    rows = [("West", 40 + at, other) for at in range(20)] + [("East", 200 + at, other) for at in range(20)]
    rows += [("West", amount, void)] * 10
    Random(0).shuffle(rows)
    return Table(["Order ID", "Region", "Revenue", header], [[1000 + at, *row] for at, row in enumerate(rows)])


@pytest.mark.parametrize(
    "marks",
    [
        ("Status", "Cancelled", "Delivered"),
        ("financial_status", "REFUNDED", "PAID"),
        ("Invoice state", "void", "paid"),
        ("is_canceled", 1, 0),
        ("Order cancelled", "yes", "no"),
    ],
)
def test_cancelled_orders_are_in_no_total(marks):
    text = told(orders(*marks))
    assert "5,180" in text
    assert not re.search("14,180|9,990|West had the highest", text)


def test_cancelled_orders_are_still_counted_and_can_be_asked_for():
    text = told(orders())
    assert "The total revenue for orders that were not cancelled was 5,180." in text
    assert "of 50 orders" in text
    assert "9,000" in told(orders(), where="Status=Cancelled")
    assert "revenue" not in told(orders(), about="Status")


@pytest.mark.parametrize("marks", [{"amount": 0}, {"header": "Can be cancelled", "void": "yes", "other": "no"}])
def test_no_rows_are_left_out_that_swell_no_total(marks):
    assert "The total revenue across all orders" in told(orders(**marks))


@pytest.mark.parametrize("marks", [("Status", "Cancelled", ""), ("Cancelled", "yes", "")])
def test_rows_with_a_blank_status_are_not_left_out_with_the_cancelled(marks):
    with pytest.warns(TableWarning, match="Totals count the rows whose .* fill its blanks"):
        assert "The total revenue across all orders was 14,180." in told(orders(*marks))


def test_whoever_chooses_rows_by_status_is_not_told_that_the_cancelled_count():
    with pytest.warns(TableWarning, match="'Total' is given once") as warned:
        assert "was 91" in told("shopify-order-export.csv", where="Financial Status=paid")
    assert not [one for one in warned if "Totals count the rows" in str(one.message)]


def test_a_comparison_leaves_out_cancelled_orders():
    earlier, later = orders(amount=100), orders(amount=5000)
    text = str(compare(earlier, later, about="Revenue"))
    assert "5,180" in text
    assert "55,180" not in text


def test_two_void_statuses_share_a_clause():
    table = orders()
    rows = [*table.rows, *([2000 + at, "East", 500, "Refunded"] for at in range(5))]
    assert "orders that were neither cancelled nor refunded was 5,180" in told(Table(table.header, rows))
