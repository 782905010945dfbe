"""Small files that are easy to misread, each standing for its kind."""

import datetime
import warnings
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from tablelogic import FormError, InputError, Table, TableWarning, execute
from tablelogic.tables import layout, limits

FILES = Path(__file__).with_name("files")


def highest(column, shown):
    return f"hop {{ argmax {{ all_rows ; {column} }} ; {shown} }}"


def count(relation, column, value):
    return f"count {{ filter_{relation} {{ all_rows ; {column} ; {value} }} }}"


def of(key, name, column):
    return f"hop {{ filter_eq {{ all_rows ; {key} ; {name} }} ; {column} }}"


def answer(name, form, **options):
    """The answer, and all warnings as one text."""
    with warnings.catch_warnings(record=True, action="always") as told:
        return execute(form, Table.read(FILES / name, **options)), " ".join(str(each.message) for each in told)


def values(*cells, **options):
    return Table(["row", "x"], enumerate(cells), **options).column("x").values


def read(tmp_path, text, name="a.csv", **options):
    (tmp_path / name).write_text(text, "utf-8")
    return Table.read(tmp_path / name, **options)


@pytest.mark.parametrize(
    ("name", "form", "right"),
    [
        ("total_word_in_another_cell.csv", highest(2010, "country"), "China"),
        ("decimal_mark_flipped_by_list_column.csv", "sum { all_rows ; sales }", 7125),
        ("unit_5M_not_scaled.csv", count("greater", "revenue", "1,000,000"), 3),
        ("padding_in_number_format.xlsx", "max { all_rows ; units }", 55),
        ("padding_in_number_format.xlsx", "filter_eq { all_rows ; visits ; 99 }", [("Cy", "33", "99")]),
        ("pandas_index.parquet", highest("sales", "year"), 2023),
        ("tz_daylight_saving_false_statement.csv", count("less", "when", "2024-04-01T09:00:00+02:00"), 1),
        ("tz_daylight_saving_false_statement.csv", count("eq", "when", "2024-04-01T09:00:00+02:00"), 1),
        (
            "tz_two_columns_compared_without_offset.csv",
            f"greater {{ {of('flight', 'A', 'arr')} ; {of('flight', 'A', 'dep')} }}",
            True,
        ),
        (
            "diff_timestamps_calendar_days.csv",
            f"diff {{ {of('job', 'A', 'end')} ; {of('job', 'A', 'start')} }}",
            "20 minutes",
        ),
        ("date_semver_read_as_dates.csv", count("eq", "version", "1.2.10"), 1),
        ("id_version_3.10_equals_3.1.csv", count("eq", "version", "3.1"), 1),
        ("id_zip_leading_zero_lost.csv", of("zip", "02134", "zip"), "02134"),
        ("id_zip_leading_zero_lost.csv", count("eq", "zip", "2134"), 1),
        ("id_phone_numbers_averaged.csv", of("name", "A", "mobile"), "+447700900123"),
        ("duration_hours_worked_as_minutes.csv", count("greater", "hours worked", "7 hours"), 2),
        ("duration_hours_worked_as_minutes.csv", highest("start", "name"), "B"),
        ("period_quarters.csv", highest("quarter", "revenue"), 455),
        ("period_fiscal_years.csv", highest("ref_date", "value"), 48.3),
        ("period_month_names.csv", highest("month", "revenue"), 455),
        ("unit_kelvin_times_1000.csv", "eq { avg { all_rows ; temperature } ; 4050K }", True),
        ("unit_kelvin_times_1000.csv", "avg { all_rows ; temperature }", 4050),
        ("unit_am_as_unit.csv", "max { all_rows ; start }", "11am"),
        ("unit_bc_years.csv", "hop { argmin { all_rows ; founded } ; city }", "Athens"),
        ("refused_excel_accounting_format.csv", "sum { all_rows ; cost }", 1157),
        ("refused_postgres_timestamptz.csv", highest("when", "event"), "B"),
        ("refused_three_digit_exponent.csv", "min { all_rows ; p value }", 1e-120),
        ("refused_tsv_leading_quote.tsv", of("sentiment", "positive", "text"), '"Jaws" was good'),
    ],
)
def test_read_rightly_without_a_word(name, form, right):
    assert answer(name, form) == (right, "")


@pytest.mark.parametrize(
    ("name", "form", "right", "option"),
    [
        ("total_pandas_margins_kept.csv", "count { all_rows }", 3, "--totals keep"),
        ("total_rounded_all_regions_kept.csv", "count { all_rows }", 3, "--totals keep"),
        ("years_across_with_world_row.csv", "avg { all_rows ; 2019 }", 1.925, "World"),
        ("two_row_header_read_as_data.xlsx", highest("Cost 2023", "region"), "South", "--header-row"),
        ("two_row_header_read_as_data.xlsx", "count { all_rows }", 3, "--header-row"),
        ("statistical_flags.tsv", "sum { all_rows ; 2021 }", 25.3, "read as notes"),
        ("hidden_row.xlsx", "max { all_rows ; score }", 99, "row 2 is hidden, but is read. Pass --hidden drop"),
    ],
)
def test_read_rightly_with_a_warning(name, form, right, option):
    result, told = answer(name, form)
    assert result == right
    assert option in told


@pytest.mark.parametrize(
    ("name", "form", "message", "options", "right"),
    [
        (
            "date_yy-mm-dd_read_as_dmy.csv",
            highest("date", "name"),
            "--date-order dmy or ymd",
            {"date_order": "ymd"},
            "C",
        ),
        ("date_born_1940_read_as_2040.csv", highest("born", "name"), "--latest-year", {"latest_year": 2025}, "C"),
        ("date_semver_read_as_dates.csv", highest("version", "package"), "version", {"date_order": "mdy"}, "B"),
    ],
)
def test_refused_with_the_option_that_settles_it(name, form, message, options, right):
    with pytest.raises(FormError, match=message):
        answer(name, form)
    assert answer(name, form, **options) == (right, "")


def test_bare_numbers_take_only_the_unit_that_most_cells_have():
    with pytest.raises(FormError, match="mixes units"):
        answer("unit_bare_numbers_become_months.csv", "max { all_rows ; age }")
    assert values("12 km", "15", "3 km") == [12, 15, 3]
    assert values("$12", "15", "3") == [12, 15, 3]


def test_hidden_rows_and_columns(tmp_path):
    assert answer("hidden_row.xlsx", "max { all_rows ; score }", hidden="drop") == (5, "")
    assert answer("hidden_row.xlsx", "max { all_rows ; score }", hidden="keep") == (99, "")
    workbook = openpyxl.load_workbook(FILES / "hidden_row.xlsx")
    workbook.active.column_dimensions["A"].hidden = True
    workbook.save(tmp_path / "a.xlsx")
    assert Table.read(tmp_path / "a.xlsx", hidden="drop").header == ("score",)


def test_a_spreadsheet_shows_codes_and_clocks_by_their_format(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["a", "b"])
    workbook.active.append([2134, datetime.time(13, 5)])
    workbook.active["A2"].number_format, workbook.active["B2"].number_format = "00000", "h:mm AM/PM"
    workbook.save(tmp_path / "a.xlsx")
    assert Table.read(tmp_path / "a.xlsx").rows == [("02134", "01:05:00 PM")]


def test_a_pivot_loses_both_margins():
    sales = pd.DataFrame({"shop": [*"aabbcc"], "day": [*"xyxyxy"], "sold": [1, 2, 3, 5, 8, 13]})
    pivot = sales.pivot_table("sold", "shop", "day", margins=True)
    with pytest.warns(TableWarning, match="--totals keep"):
        table = Table(pivot)
        assert (table.header, len(table.rows)) == (("shop", "x", "y"), 3)
    assert Table(pivot, totals="keep").header[-1] == "All"


@pytest.mark.parametrize(
    "labels",
    [
        ["None", "Some", "Most", "All"],
        ["Wallabies", "Springboks", "Pumas", "All Blacks"],
        ["hello", "there", "big", "world"],
        ["Alien", "Heat", "Up", "The Total Recall"],
    ],
)
@pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")
def test_a_row_that_only_sounds_like_a_total_stays(labels):
    assert len(Table(["name", "n", "note"], zip(labels, [10, 40, 30, 50], ["a", "b", "c", ""], strict=True)).rows) == 4


@pytest.mark.parametrize(
    "top",
    [
        "Region,Sales,,Cost,\n,2023,2024,2023,2024",
        ",Sales,,Cost,\nRegion,2023,2024,2023,2024",
        ",Sales,Sales,Cost,Cost\n,2023,2024,2023,2024\nRegion,,,,",
    ],
)
def test_a_header_of_two_rows(tmp_path, top):
    with pytest.warns(TableWarning, match="one header"):
        table = read(tmp_path, f"{top}\nNorth,1,2,3,4\nSouth,5,6,7,8")
    assert table.header == ("Region", "Sales 2023", "Sales 2024", "Cost 2023", "Cost 2024")
    assert len(table.rows) == 2


@pytest.mark.parametrize("text", ["a,b,b\nx,NA,NA\nu,1,2\nr,3,4", "a,b,,c\nx,y,z,\nu,v,,w\nr,s,t,"])
def test_a_first_row_of_words_is_no_second_header(tmp_path, text):
    assert len(read(tmp_path, text, number_duplicates=True).rows) == 3


def test_what_programs_write_for_no_value():
    assert values("1", "#NULL!", "#N/A", "#DIV/0!", ":", "..") == [1, *[None] * 5]
    assert values("male", "NaN", "#N/A", "NULL") == ["male", None, None, None]
    assert values("ZA", "NA") == ["za", "na"]


def test_a_flag_is_no_part_of_a_value():
    table = Table(["row", "x", "size"], [["a", "5.6 bp", "3 kg"], ["b", ": p", "4 kg"]], flags=["b", "p"])
    assert table.column("x").values == [table.column("x").read("5.6 bp"), None]
    assert execute("sum { all_rows ; x }", table) == 5.6
    assert table.column("size").sample.unit == "kg"


def test_the_order_of_day_and_month_is_settled_by_the_table():
    table = Table(["start", "end"], [["01/02/2024", "25/02/2024"]])
    assert table.column("start").values[0].month == 2
    firsts = values(*(f"01/{month:02}/{year}" for year in (1980, 1981) for month in range(1, 13)))
    assert [date.month for date in firsts[:3]] == [1, 2, 3]


def test_minutes_and_seconds_are_not_assumed_in_silence():
    with pytest.warns(TableWarning, match="minutes and seconds.*--glossary"):
        assert values("7:30", "8:15") == [450, 495]


def test_line_breaks_in_cells_do_not_count_as_rows(tmp_path, monkeypatch):
    for module in (layout, limits):
        monkeypatch.setattr(module, "MAX_ROWS", 3)
    assert len(read(tmp_path, "a,b\n" + '"x\n\n\ny",1\n' * 3).rows) == 3
    with pytest.raises(InputError, match="too many rows"):
        read(tmp_path, "a,b\n" + "x,1\n" * 9)


def test_a_very_long_cell_is_named_as_the_cause(tmp_path):
    with pytest.raises(InputError, match=r"line 2.*131,072 characters"):
        read(tmp_path, f"a,b\n1,{'x' * 140_000}")


def test_a_date_past_9999(tmp_path):
    parquet.write_table(pa.table({"day": pa.array([3_000_000], pa.date32())}), tmp_path / "a.parquet")
    with pytest.raises(InputError, match=r"'day'.*9999"):
        Table.read(tmp_path / "a.parquet")
