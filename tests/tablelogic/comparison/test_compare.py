import json
import re
import warnings
from contextlib import closing
from datetime import date, datetime, timedelta
from decimal import Decimal
from random import Random

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logic2text_cli import main
from support import DELIVERIES
from tablelogic import InputError, Table, TableWarning, check, compare, execute, realize
from tablelogic.claims import claims_in
from tablelogic.claims.breakdown import Contribution
from tablelogic.comparison.causes import mix_and_rate
from tablelogic.description.charts import chart_of
from tablelogic.execution.strict import StrictEvaluator
from tablelogic.language.forms import Form
from tablelogic.search.significance import Moments
from tablelogic.sql.connection import connect

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")
USUAL = {"Tyne": 9_000, "Wear": 12_000, "Tees": 8_200, "Ouse": 11_000}


def months(*figures, measure="Sales"):
    """A panel with one row for each store and month, the last of which is August 2024."""
    first = 9 - len(figures)
    rows = [[f"2024-{first + at:02}", *one] for at, month in enumerate(figures) for one in month.items()]
    return Table(["Month", "Store", measure], rows)


def orders(*mixes, start=date(2024, 7, 1)):
    """A log with each month's (channel, number of orders, usual amount), spread over all its days."""
    rows = []
    for index, mix in enumerate(mixes):
        first = start.replace(month=start.month + index)
        length = (first.replace(month=first.month + 1) - first).days
        for channel, count, amount in mix:
            rows += [[first + timedelta(at % length), channel, amount + (-3, 3, -1, 1)[at % 4]] for at in range(count)]
    return Table(["Date", "Channel", "Amount"], sorted(rows), glossary={"rows": "order"})


def daily(first, last, is_kept=lambda day: True):
    days = (first + timedelta(step) for step in range((last - first).days + 1))
    rng = Random(0)
    return Table(["Date", "Sales"], [[day, rng.randrange(90, 110)] for day in days if is_kept(day)])


def verified(statements):
    """Return the sentences, once each has been seen to hold, in SQL too, to have a chart, and to pass the checker."""
    for one in statements:
        assert execute(str(one.form), one.table) is True
        assert realize(str(one.form), table=one.table) == one.text
        assert len(list(claims_in(one.form.root, has_table=True))) == 1
        assert check(one.form, one.text, table=one.table).problems == (), one.text
        assert chart_of(one.form.root, StrictEvaluator(one.table)).alternative
        with closing(connect(one.table)) as database:
            assert database.execute(one.sql).fetchall() == [(True,)]
    return [one.text for one in statements]


def test_one_group_accounts_for_a_fall():
    later = USUAL | {"Tyne": 3_400, "Wear": 11_700, "Tees": 8_100}
    assert verified(compare(months(USUAL, later))) == [
        "Total sales fell from 40,200 in July 2024 to 34,200 in August 2024, down 15%.",
        "From July 2024 to August 2024, Tyne accounted for 5,600 of the fall of 6,000 in total sales, and the other "
        "stores for 400.",
    ]


def test_a_fall_that_others_offset_gives_the_net():
    assert verified(compare(months(USUAL, USUAL | {"Tyne": 3_400, "Wear": 12_600})))[1].endswith(
        "total sales fell by 5,600 at Tyne, but rose by 600 for the other stores, leaving a net fall of 5,000."
    )


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ((1_235_700, 900_000), (169_428, 871_030), "$1.07 million of the $1.10 million fall in total sales, and"),
        ((100.4, 200.2), (300.8, 210.6), "$200.40 of the $210.80 rise in total sales, and the other stores for $10.40"),
        ((9_000_000, 500), (1_000_000, 400), "Tyne accounted for virtually all of the $8.00 million fall"),
        ((31_330_000, 31_330_000), (31_360_000, 31_330_000), "rose from $62.66 million in July 2024 to $62.69 million"),
    ],
)
def test_rounded_figures_add_up_and_show_the_change(before, after, expected):
    sides = ({"Tyne": tyne, "Wear": wear, "Tees": 50} for tyne, wear in (before, after))
    assert expected in " ".join(verified(compare(months(*sides, measure="Sales ($)"))))


def test_groups_that_are_no_periods_do_not_rise_or_fall():
    table = months(USUAL, USUAL | {"Tyne": 9_500})
    for column, cells, figures in (("Store", ("Tyne", "Wear"), "<"), ("Month", ("2024-08", "2024-07"), ">")):
        first, second = (f"sum {{ filter_eq {{ all_rows ; {column} ; {cell} }} ; Sales }}" for cell in cells)
        order = f"{'less' if figures == '<' else 'greater'} {{ {first} ; {second} }}"
        form = f"and {{ eq {{ {first} ; 1 }} ; and {{ eq {{ {second} ; 2 }} ; {order} }} }}"
        assert not re.search("rose|fell", realize(form, table=table))


def test_a_change_in_every_group_is_spread():
    later = {store: sales * 1.2 for store, sales in USUAL.items()}
    assert (
        "the rise in total sales was spread across stores: up 20% at Wear" in verified(compare(months(USUAL, later)))[1]
    )


def test_mix_is_told_from_rate():
    july = [("Web", 40, 20), ("Shop", 160, 100)]
    assert verified(compare(orders(july, [("Web", 160, 20), ("Shop", 40, 100)])))[:2] == [
        "The average amount per order fell from 84 in July 2024 to 36 in August 2024, down 57%.",
        "From July 2024 to August 2024, by channel, the average amount per order fell with a change of mix: it "
        "stayed at 20 for Web and at 100 for the rest, but Web went from 20% to 80% of orders.",
    ]
    statements = compare(orders(july, [("Web", 40, 20), ("Shop", 160, 60)]), about="Amount")
    assert "mix" not in {one.kind for one in statements}
    assert any(
        re.search("fell from 100 to 60 for Shop, and stayed at 20 for the rest", text) for text in verified(statements)
    )


def test_a_rate_has_its_group():
    def month(number, late):
        return [
            [date(2024, number, 1 + at % 31), name, at < count] for name, count in late.items() for at in range(100)
        ]

    rows = month(7, {"Lark": 10, "Wren": 10, "Heron": 9}) + month(8, {"Lark": 60, "Wren": 11, "Heron": 9})
    texts = verified(compare(Table(["Date", "Carrier", "Late"], rows, glossary={"rows": "order"})))
    assert texts[0] == "The share of orders that were late rose from 9.7% in July 2024 to 27% in August 2024."
    assert "rose from 10% to 60% for Lark" in texts[1]


def test_a_rate_comes_from_its_counts():
    rng, rows = Random(0), []
    for month, factor in (("2024-07", 1), ("2024-08", 2)):
        for page in "ABCDEFGHIJKL":
            clicks, visits = factor * rng.randrange(20, 60), rng.randrange(900, 3000)
            rows.append([month, f"Page {page}", visits, clicks, round(100 * clicks / visits, 2)])
    statements = compare(Table(["Month", "Page", "Visits", "Clicks", "Click rate (%)"], rows))
    assert any(text.startswith("The ratio of clicks to visits rose") for text in verified(statements))
    assert not any("Click rate" in str(one.form) for one in statements)


def test_new_and_gone_groups_are_named():
    later = {"Tyne": 9_000, "Wear": 12_000, "Tees": 8_200, "Aire": 25_000, "Avon": 300}
    texts = verified(compare(months(USUAL, later)))
    assert "Aire (new)" in texts[1]
    assert texts[2].endswith("the number of stores went from 4 to 5: Aire and Avon were new, and Ouse was gone.")


def test_a_list_of_new_groups_says_whether_it_is_complete():
    for count, ending in ((5, "were new."), (8, "were among those new.")):
        later = USUAL | {f"Shop {letter}": 100 + at for at, letter in enumerate("BCDEFGHI"[:count])}
        assert any(text.endswith(f" {ending}") for text in verified(compare(months(USUAL, later))))


def test_a_rare_kind_of_event_is_not_gone_by_chance():
    usual = [("Web", 150, 50), ("Shop", 150, 50)]
    for count, is_told in ((4, False), (40, True)):
        assert ("Phone was gone" in str(compare(orders([*usual, ("Phone", count, 50)], usual)))) == is_told


def test_an_outcome_does_not_account_for_a_total():
    rows = [
        [date(2024, month, 1 + at % 31), "Tyne" if at % 2 else "Wear", at % 10 < late, size + at % 7]
        for month, late, size in ((7, 2, 50), (8, 8, 90))
        for at in range(200)
    ]
    texts = verified(compare(Table(["Date", "Store", "Late", "Sales"], rows)))
    assert not any("late" in text and re.search("total sales|the number of", text) for text in texts)


def test_a_shorter_month_is_said_to_be_shorter():
    days = [date(2023, 1, 1) + timedelta(step) for step in range(59)]
    texts = verified(compare(Table(["Date", "Sales"], [[day, 100 + day.day % 3] for day in days])))
    assert re.match(r"Total sales fell .* January 2023 \(31 days of data\) .* \(28 days of data\)", texts[0])
    assert "average sales per day" in texts[1] and "the same" in texts[1]


def test_two_tables_of_unequal_length_are_said_to_be():
    statements = compare(daily(date(2024, 7, 1), date(2024, 7, 31)), daily(date(2024, 8, 1), date(2024, 8, 12)))
    assert re.search(r"Total sales .* \(31 days of data\) .* \(12 days of data\)", verified(statements)[0])


def test_one_earlier_shock_does_not_make_the_next_usual():
    rng = Random(0)
    history = [{store: sales + rng.randrange(-99, 99) for store, sales in USUAL.items()} for _ in range(6)]
    texts = verified(compare(months(*history, USUAL | {"Tyne": 19_000}, USUAL)))
    assert texts[0].startswith("Total sales fell") and "Tyne accounted for all" in texts[1]


@pytest.mark.parametrize(
    ("table", "where"),
    [
        (daily(date(2024, 3, 1), date(2024, 8, 31), lambda day: not date(2024, 8, 9) < day < date(2024, 8, 31)), None),
        (daily(date(2024, 3, 1), date(2024, 8, 31)), "Date<2024-08-15"),
        (months(USUAL, USUAL | {"Tyne": 1}, {"Tyne": 9_000}), None),
    ],
    ids=["a stray last row", "a condition on the date", "few members yet"],
)
def test_a_period_that_is_hollow_or_cut_is_not_compared(table, where):
    with pytest.warns(TableWarning, match="August 2024"):
        assert re.search("in June 2024 .* in July 2024", verified(compare(table, where=where))[0])


def test_it_says_so_when_nothing_moved_beyond_the_usual(capsys):
    rng = Random(0)
    table = months(*({store: sales + rng.randrange(-900, 900) for store, sales in USUAL.items()} for _ in range(8)))
    (text,) = verified(compare(table))
    assert re.fullmatch(r"Total sales were .* August 2024, within the usual variation of ±[\d,]+\.", text)
    assert verified(compare(months(USUAL, USUAL))) == [
        "Total sales were the same in August 2024 as in July 2024 (40,200)."
    ]
    assert main(["compare", str(DELIVERIES)]) == 0
    assert "Nothing moved beyond its usual variation" in capsys.readouterr().err


def test_a_broken_period_is_never_compared():
    table = daily(date(2024, 5, 20), date(2024, 9, 12))
    with pytest.warns(TableWarning, match="only part of September 2024, so August 2024 is compared"):
        assert re.search("in July 2024 .* in August 2024", verified(compare(table))[0])
    for options in ({"period": "2024-09"}, {"period": "June 2024"}, {"against": "2024-05"}):
        with pytest.raises(InputError, match="covers only part of"):
            compare(table, **options)
    assert "August" not in str(compare(daily(date(2024, 5, 1), date(2024, 8, 29))))


def test_a_month_that_ends_at_a_weekend_is_whole_for_a_table_of_working_days():
    assert "June 2024" in str(compare(daily(date(2024, 4, 1), date(2024, 6, 28), lambda day: day.weekday() < 5)))
    assert "June 2024" not in str(compare(daily(date(2024, 4, 1), date(2024, 6, 26), lambda day: day.weekday() < 5)))


def test_a_day_that_was_exported_in_its_morning_is_broken():
    moments = [datetime(2024, 3, 1) + timedelta(hours=hour) for hour in range(24 * 6 + 9)]
    table = Table(["Time", "Sales"], [[moment, 50 + at % 7] for at, moment in enumerate(moments)])
    assert re.search("5 March 2024.* 6 March 2024|6 March 2024.* 5 March 2024", str(compare(table, period="day")))


def test_a_year_that_lacks_months_is_broken():
    rows = [[year, month, 100 + month + year % 5] for year in (2021, 2022, 2023) for month in range(1, 13)][:-4]
    assert re.search("in 2021 .* in 2022", verified(compare(Table(["Year", "Month", "Sales"], rows)))[0])


@pytest.mark.parametrize(
    ("options", "before", "after"),
    [
        ({"against": "year"}, "August 2023", "August 2024"),
        ({"period": "Quarter"}, "Q1 2024", "Q2 2024"),
        ({"period": "week"}, "2024-W33", "2024-W34"),
        ({"period": "2023-03", "against": "Feb 2024"}, "March 2023", "February 2024"),
        ({"period": "2024-02"}, "January 2024", "February 2024"),
    ],
)
def test_the_user_chooses_the_periods(options, before, after):
    table = daily(date(2023, 1, 1), date(2024, 8, 31))
    before, after = (table.column("Date").write(table.column("Date").read(one)) for one in (before, after))
    assert re.search(f"{before} .* {after}", verified(compare(table, **options))[0])


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ({"Store": ["Tyne", "Wear"], "Sales": [4, 9]}, {}, "no column with two or more dates"),
        (months(USUAL, USUAL), {"period": "week"}, "do not fall into weeks"),
        (months(USUAL, USUAL), {"period": "mnth"}, "Did you mean 'month'"),
        (months(USUAL, USUAL), {"against": "year"}, "no rows in August 2023"),
        (months(USUAL, USUAL), {"period": "2024-08", "against": "2024-08"}, "both periods are"),
        (months(USUAL), {}, "two or more dates"),
        (months(USUAL), {"later": months(USUAL), "period": "month"}, "periods of one table"),
        (months(USUAL, USUAL), {"against": "month"}, "Pass --period month"),
        (months(USUAL, USUAL), {"period": 2023}, "no rows in 2023"),
        (months(USUAL, {"Tyne": 9_000}), {}, "August 2024 may be unfinished"),
        (months(USUAL), {"later": Table(["Month", "Store", "Sales"], [])}, "the later table has no rows"),
        ({"a": [1, 5]}, {"later": {"b": [1, 5]}}, "no column in common"),
    ],
)
def test_what_cannot_be_compared_gets_a_message(table, options, message):
    with pytest.raises(InputError, match=message):
        compare(table, **options)


def test_currencies_are_compared_apart():
    rows = [
        [f"2024-0{month}-{day:02}", code, size * month + day % 3]
        for month in (7, 8)
        for day in range(1, 32)
        for code, size in (("USD", 10), ("JPY", 1_500))
    ]
    statements = compare(Table(["Date", "Currency", "Sales"], rows))
    assert verified(statements) and all(re.search("USD|JPY", one.text) for one in statements)


def test_where_narrows_both_sides_and_is_said():
    (text,) = verified(compare(months(USUAL, USUAL | {"Wear": 6_000}), where="store=wear"))
    assert "Wear" in text and "from 12,000 in July 2024 to 6,000" in text


def test_a_column_that_is_not_filled_in_yet_is_not_compared():
    with pytest.warns(TableWarning, match="100% of its cells are filled in July 2024, and 50% in August"):
        assert compare(months(USUAL, USUAL | {"Tyne": None, "Wear": None})) == []


def test_a_stray_cell_that_keeps_a_column_out_is_named():
    with pytest.warns(TableWarning, match="'Sales' of the table is read as text.*about 9000"):
        assert compare(months(USUAL, USUAL | {"Tyne": "about 9000"})) == []


def test_two_files_are_each_read_in_their_own_way(tmp_path, capsys):
    warnings.simplefilter("always")
    (july := tmp_path / "july.csv").write_text("Store,Sales,Fee ($),Old\nTyne,900.5,1,7\nWear,500,2,9\nTees,400,4,8\n")
    (august := tmp_path / "august.csv").write_text("SALES;store;Fee ($)\n600,5;Tyne;x\n490;Wear;y\n400;Tees;z\n")
    assert (
        main(["compare", str(july), str(august), "--format", "jsonl", "--typed-table", str(tmp_path / "t.parquet")])
        == 0
    )
    out, err = capsys.readouterr()
    records = list(map(json.loads, out.splitlines()))
    assert records[0]["text"] == "Total sales fell from 1,801 in july.csv to 1,491 in august.csv, down 17%."
    assert "Tyne accounted for 300 of the fall of 310" in records[1]["text"]
    assert "Only the earlier table has 'Old'" in err and "'Fee ($)' is left out" in err
    with duckdb.connect() as database:
        database.read_parquet(str(tmp_path / "t.parquet")).create_view("t")
        assert all(database.execute(record["sql"]).fetchall() == [(True,)] for record in records)


def test_tables_in_different_units_are_not_compared():
    dollars, euros = ({"Store": ["Tyne", "Wear"], "Sales": [f"{sign}40", f"{sign}90"]} for sign in "$€")
    with pytest.warns(TableWarning, match=r"its unit is \$ in the earlier table, and € in the later"):
        assert compare(dollars, euros) == []


def test_two_exports_of_one_register_differ_exactly():
    rng = Random(0)
    rows = [[f"INV-{1000 + at}", rng.choice(["Tyne", "Wear"]), rng.randrange(50, 900)] for at in range(110)]
    texts = verified(compare(*(Table(["Invoice ID", "Store", "Sales"], part) for part in (rows[:100], rows))))
    assert "The number of invoices rose from 100 in the earlier table to 110 in the later table, up 10%." in texts
    assert any(text.startswith("Total sales rose") for text in texts)


@pytest.mark.parametrize("format", ["text", "paragraph", "markdown", "html"])
def test_every_format(format, capsys):
    assert main(["compare", str(DELIVERIES), "--period", "year", "--format", format]) == 0
    assert "Total revenue rose from" in capsys.readouterr().out


def test_a_database_gives_the_same_statements(tmp_path, capsys):
    expected = verified(compare(DELIVERIES, period="year"))
    with duckdb.connect(tmp_path / "d.duckdb") as database:
        database.read_csv(str(DELIVERIES), all_varchar=True).create("d")
        assert verified(compare(Table.from_sql(database, "d"), period="year")) == expected
        for name, sales in (("july", 900), ("august", 600)):
            rows = f"VALUES ('Tyne', {sales}), ('Wear', 500), ('Tees', 400)"
            database.execute(f"CREATE TABLE {name} AS FROM ({rows}) s(store, sales)")
    assert main(["compare", f"duckdb:///{tmp_path / 'd.duckdb'}", "--table", "july", "--later-table", "august"]) == 0
    assert "Tyne accounted for all of the fall of 300" in capsys.readouterr().out


amounts = st.integers(-200, 5_000).map(lambda cents: Decimal(cents) / 4)
figures = st.dictionaries(st.sampled_from([*USUAL, "Aire", ""]), amounts, min_size=2)


@settings(max_examples=30, deadline=None)
@given(figures, figures)
def test_contributions_add_up_and_the_sql_agrees(before, after):
    glossary = {"columns": {"Store": {"role": "category"}, "Sales": {"role": "measure", "aggregate": "sum"}}}
    tables = (Table(["Store", "Sales"], one.items(), totals="keep", glossary=glossary) for one in (before, after))
    verified(statements := compare(*tables))
    for statement in statements:
        if isinstance(claim := next(claims_in(statement.form.root, has_table=True)), Contribution):
            parts = [
                execute(Form(claim.figures[name].left, asserted=False), statement.table) for name in claim.amounts()
            ]
            shown = [statement.table.column("Sales").read(claim.cell(name)) for name in ("total", *claim.amounts())]
            assert shown[0] == sum(shown[1:])
            assert claim.direction * sum(parts) == sum(after.values()) - sum(before.values())
            assert claim.direction * parts[0] == after.get(claim.cells[0], 0) - before.get(claim.cells[0], 0)


@given(st.lists(st.tuples(*[st.lists(st.integers(-50, 50), max_size=6)] * 2), min_size=1, max_size=5))
def test_mix_and_rate_add_up_to_the_change_in_the_average(groups):
    groups.append(([1], [2]))
    before, after = (Moments.of([value for group in groups for value in group[side]]).mean for side in (0, 1))
    parts = mix_and_rate([(Moments.of(first), Moments.of(second)) for first, second in groups])
    assert sum(parts) == pytest.approx(after - before, abs=1e-9)


def test_a_steady_rise_is_a_change_though_it_is_the_usual_one():
    growing = [{store: round(sales * 1.05**month) for store, sales in USUAL.items()} for month in range(8)]
    assert compare(months(*growing))[0].text.startswith("Total sales rose from")


def test_a_member_that_comes_and_goes_is_neither_new_nor_gone():
    figures = [USUAL | {"Fair": 500} if month % 2 else USUAL for month in range(8)]
    for table in (months(*figures), months(*figures[:-1])):
        assert "turnover" not in [one.kind for one in compare(table)]
    assert "turnover" in [one.kind for one in compare(months(*[USUAL | {"Fair": 500}] * 6, USUAL))]


def test_a_status_is_not_compared_while_the_latest_rows_are_still_open():
    days = [date(2024, 7, 1) + timedelta(step) for step in range(62) for _ in range(3)]
    rows = [[day, "Open" if day > date(2024, 8, 10) else "Paid", 90 + at % 21] for at, day in enumerate(days)]
    with pytest.warns(TableWarning, match="68% of rows from August 2024 are still 'Open'"):
        text = str(compare(Table(["Date", "Status", "Amount"], rows)))
    assert "amount" in text and not re.search("(?i)paid|open", text)


def test_counts_with_a_suppressed_cell_are_not_taken_for_groups():
    rng = Random(0)
    keys = [(year, f"School {name}") for year in range(2016, 2024) for name in ("Ash", "Elm", "Oak", "Yew", "Fir")]
    rows = [[*key, rng.randint(400, 500), rng.choice(["<5", "<5", "6", "9", "13", "16"])] for key in keys]
    with pytest.warns(TableWarning, match="'Exclusions' of the table is read as text"):
        assert "exclusions" not in str(compare(Table(["Year", "School", "Pupils", "Exclusions"], rows)))
