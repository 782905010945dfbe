"""Files as banks, surveys, statistical offices and spreadsheets export them."""

import datetime
import re
import warnings
import zipfile
from decimal import Decimal

import openpyxl
import pandas as pd
import polars as pl
import pytest

from support import ROOT
from tablelogic import FormError, InputError, Table, TableWarning, execute
from tablelogic.tables.time_values import Grain

FAULTS = ROOT / "tests" / "faults"
ROWS = "count { all_rows }"
pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")


def total(column):
    return f"sum {{ all_rows ; {column} }}"


def span(column):
    return f"diff {{ max {{ all_rows ; {column} }} ; min {{ all_rows ; {column} }} }}"


def answer(path, form, **options):
    """Return the answer, and all warnings as one text."""
    with warnings.catch_warnings(record=True, action="always") as told:
        return execute(form, Table.read(path, **options)), " ".join(str(each.message) for each in told)


def column(cells, name="x", **options):
    return Table(["row", name], enumerate(cells), **options).column(name)


def read(tmp_path, text, **options):
    (tmp_path / "a.csv").write_text(text, "utf-8")
    return Table.read(tmp_path / "a.csv", **options)


@pytest.mark.parametrize("is_scanned", [False, True], ids=["loaded", "scanned"])
@pytest.mark.parametrize(
    ("name", "form", "right", "warning"),
    [
        ("subtotal-label-repeats/t.csv", total("Sales"), 1908, "and 3 more"),
        ("subtotal-above-its-rows/t.csv", total("Sales"), 1210, "and 2 more"),
        ("subtotal-of-one-row/t.csv", total("Sales"), 900, "and 3 more"),
        ("rollup-blank-labels/t.csv", total("Sales"), 1210, "and 3 more"),
        ("firm-called-total-dropped/t.csv", total("Revenue"), 1720, ""),
        ("large-firm-dropped-after-20-subtotals/t.csv", total("Sales"), 638, "and 20 more"),
        ("exports/percent-change-row-averaged-in.csv", "min { all_rows ; Rye }", 3209, "a change between other rows"),
        ("sentinel-999/t.csv", "less { 0 ; min { all_rows ; Temperature } }", True, "-999 is read as no value"),
        ("missing-option-ignored/t.csv", "min { all_rows ; Temperature }", 15, "-999 is read as no value"),
        ("exports/bank-minus-after-amount.csv", total("Amount"), -5045.63, ""),
        ("exports/bank-cr-dr-suffix.csv", total("Amount"), -5045.63, ""),
        ("exports/date-as-yyyymmdd.csv", span("Date"), "89 days", ""),
        ("exports/date-as-unix-time.csv", "count { filter_eq { all_rows ; created ; January 2024 } }", 31, ""),
        ("tsv-decimal-comma/t.tsv", "max { all_rows ; Gewicht (kg) }", 12500, "thousands separator.*--decimal"),
        ("exports/qualtrics-three-row-header.csv", ROWS, 60, "line 2: left out.*line 3: left out"),
        ("exports/jira-repeated-header.csv", ROWS, 70, "'Labels 2'"),
        ("exports/ga4-grand-total-extra-cell.csv", total("Sessions"), 19563, "Grand total"),
        ("exports/ga-second-table-below-first.csv", ROWS, 6, "--header-row 15"),
        ("exports/eurostat-flag-after-number.tsv", "max { all_rows ; 2023 }", 14.4, r"\(b, e, p, u\)"),
        ("ditto-marks-swallow-rows/t.csv", total("Sales"), 1260, "line 3.*the cell above"),
        ("ditto-marks-swallow-rows/t.csv", "sum { filter_eq { all_rows ; Item ; Pen } ; Sales }", 1000, "above"),
        ("names-merged-by-spacing/t.csv", "sum { filter_eq { all_rows ; Seller ; anna  bel } ; Sales }", 404, ""),
        ("region-NA-dropped/t.csv", "hop { argmax { all_rows ; Sales } ; Region }", "NA", ""),
        ("region-NA-dropped/t.csv", "count { filter_eq { all_rows ; Region ; NA } }", 12, ""),
        ("large-bom-header-repeat/t.csv", total("Sales"), 304, "repeat the header"),
    ],
)
def test_the_right_answer_at_any_size(name, form, right, warning, is_scanned):
    result, told = answer(FAULTS / (f"{name[:-1]}[{name[-1]}]" if is_scanned else name), form)
    assert result == right
    assert re.search(warning, told) if warning else not told


def test_names_that_break_into_other_words_are_four_sellers():
    groups = execute("group_count { all_rows ; Seller }", FAULTS / "names-merged-by-spacing/t.csv")
    assert [name for name, _ in groups] == ["Ann Abel", "Anna Bel", "Tom Hill", "Sam Cole"]
    assert column(["New York", "NEWYORK", "new  york"]).stats.distinct == 1


def test_a_stated_missing_number_matches_by_value():
    result, told = answer(FAULTS / "missing-option-ignored/t.csv", "avg { all_rows ; Temperature }", missing=["-999"])
    assert (round(result, 1), told) == (15.4, "")


@pytest.mark.parametrize(
    ("cells", "filled"),
    [
        ([*range(20, 80), 999, 999], 60),
        ([*range(2000, 9000, 100), *[-99] * 3], 70),
        ([*range(20, 80), 999], 61),
        ([*range(100, 1000, 100), 999, 999], 11),
        ([*range(-900, 900, 100), -999], 19),
        ([f"${price}" for price in (*range(20, 80), 999, 999)], 62),
    ],
)
def test_nines_are_no_value_only_far_from_the_rest(cells, filled):
    assert column(cells).stats.filled == filled
    assert column(cells, glossary={"columns": {"x": {"read_as": "number"}}}).stats.filled == len(cells)


@pytest.mark.parametrize("odd", ["12..5", "see note", "12 kg", "1e400"])
def test_one_odd_cell_is_left_out_and_named(odd):
    cells = [*range(1000), odd, *range(1000, 2229)]
    with pytest.warns(TableWarning, match=f"{re.escape(repr(odd))} in row 1001"):
        assert column(cells).stats.total == sum(range(2229))


@pytest.mark.parametrize("others", [["absent"] * 6, [">100"], ["1.2M"]])
def test_a_recurring_word_or_a_bound_is_no_slip(others):
    assert column([*range(2229), *others]).type == "text"


def test_an_odd_cell_among_dates():
    assert column([*(f"2024-01-{day:02}" for day in range(1, 29)), "2024-02-30"]).stats.filled == 28


def test_signs_after_amounts():
    assert column(["1.200,50-", "3,25"]).values == [Decimal("-1200.5"), Decimal("3.25")]
    assert column(["5.00 CR", "7.00", "9.00"]).type == "text"  # on a card's statement, CR is the negative
    assert column(["1990-", "1985-"]).type == "text"


def test_a_list_of_choices_is_no_decimal():
    table = Table(FAULTS / "exports/multi-select-read-as-decimal.csv")
    with pytest.raises(FormError, match="list of choices"):
        execute("avg { all_rows ; Q3 select all that apply }", table)
    assert column(["1,5", "2", "3,5"]).type == column(["1,2", "2", "3,1"]).type == "number"


@pytest.mark.parametrize(
    ("name", "cells", "first"),
    [
        ("created_at", [1704067200123, 1704153600000], "1 January 2024 at 00:00:00.123 UTC"),
        ("Order Date", [45292, 45300], "1 January 2024"),
        ("opened_at", [45039.1805555556, 45283.0722222222], "23 April 2023 at 04:20"),
        ("revenue per day", [45292, 45300], "45292"),
        ("x", [f"2024{month:02}15" for month in range(1, 13)], "15 January 2024"),
        ("population", [1411750000, 1428627663], "1411750000"),
        ("sales to date", [45292, 45300], "45292"),
        ("invoice", range(20240101, 20240125), "20240101"),
    ],
)
def test_digits_are_dates_only_with_evidence(name, cells, first):
    typed = column(cells, name)
    assert typed.write(typed.first) == first
    assert typed.read(typed.cells[0]) == typed.first


def test_na_among_other_words_is_never_dropped_in_silence():
    with pytest.warns(TableWarning, match="read_as: literal"):
        assert column(["Ayr", "NA"]).values == ["ayr", None]
    assert column(["Ayr", "NA"], glossary={"columns": {"x": {"read_as": "literal"}}}).values == ["ayr", "na"]
    with warnings.catch_warnings(action="error"):
        assert Table(["town", "size"], [["Ayr", "NA"], ["NA", "3"]]).column("town").values == ["ayr", None]


def test_html_escapes_are_read_as_their_characters():
    table = Table(["name"], [["O&#39;Neil &amp; Sons"], ["R&D; &copy"]])
    assert table.rows == [("O'Neil & Sons",), ("R&D; &copy",)]
    assert execute("only { filter_eq { all_rows ; name ; O'Neil & Sons } }", table)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('id,note\n1,"\nHello, world\nbye"\n2,x\n', [("1", "Hello, world\nbye"), ("2", "x")]),
        ('a,b,c\nx,",",1\ny,"""",2\n', [("x", ",", "1"), ("y", '"', "2")]),
        ('a,b\nx,Pen\ny,"\nz,Ink\n', [("x", "Pen"), ("y", "Pen"), ("z", "Ink")]),
    ],
)
def test_only_a_quote_that_opens_no_cell_is_a_ditto_mark(tmp_path, text, rows):
    assert read(tmp_path, text).rows == rows


def test_a_second_table_can_be_chosen():
    table = Table.read(FAULTS / "exports/ga-second-table-below-first.csv", header_row=15)
    assert (table.header, len(table.rows)) == (("Day Index", "Sessions"), 14)


@pytest.mark.parametrize(
    "text",
    [
        "name,town,age\n" + "Al,Hull,3\n" * 6 + "\nCy,York,\nDi,Bude,5\n",
        "name,a,b\nAl,absent,absent\n" + "Bo,1,2\n" * 7,
        "name,a,b\n" + "Bo,1,2\n\n" * 6 + "Al,ill,away\n\nCy,3,4\n",
    ],
)
def test_a_row_of_words_among_numbers_is_no_header(tmp_path, text):
    assert len(read(tmp_path, text).rows) == 8


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("merged-unit-row-read-as-data", ("Mode", "East district Men percent", "East district Women percent")),
        (
            "number-and-percent-header-refused",
            ("District", "Home language Welsh number", "Home language English number"),
        ),
    ],
)
def test_a_header_of_three_rows(name, header):
    table = Table(FAULTS / f"exports/{name}.xlsx")
    assert (table.header[:3], len(table.rows)) == (header, 5)
    assert table.header[-1].endswith("percent")


def test_a_header_that_is_formatted_as_a_month_is_one():
    assert Table(FAULTS / "exports/month-header-worded-as-day.xlsx").header[1] == "January 2024"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("xlsx-currency-formats-mixed", ["USD 1000", "SEK 12000", "CHF 900", "HUF 300000"]),
        ("xlsx-unit-formats-mixed", ["2 kg", "500 g", "3 kg", "750 g"]),
        ("xlsx-reais-told-as-dollars", ["R$ 1000", "R$ 12000", "R$ 900", "R$ 300000"]),
    ],
)
def test_a_formats_unit_is_read_as_in_a_csv_file(name, cells):
    found, as_text = Table(FAULTS / name / "t.xlsx").column(1), column(cells)
    assert (found.cells, found.type, found.values) == (cells, as_text.type, as_text.values)


def workbook(tmp_path, rows, number_format="General", replacing=()):
    """Save these rows, with a format for the last column and with replacements in the XML."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
        book.active.cell(book.active.max_row, len(row)).number_format = number_format
    book.save(tmp_path / "plain.xlsx")
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as edited:
        for name in plain.namelist():
            text = plain.read(name).decode()
            for pattern, new in replacing:
                text = re.sub(pattern, new, text)
            edited.writestr(name, text)
    return tmp_path / "a.xlsx"


@pytest.mark.parametrize(
    ("number_format", "cell"),
    [
        ('_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$1.234"),
        ('#,##0.00\\ "€"', "1.234 €"),
        ('#,##0.0,"K"', "1.234"),
        ("[Red][>1]0.0", "1.234"),
        ('"Week "0', "1.234"),
    ],
)
def test_number_formats(tmp_path, number_format, cell):
    found = Table(workbook(tmp_path, [["x"], [1.234]], number_format)).column("x")
    assert (found.cells, found.values, found.doubt) == ([cell], [Decimal("1.234")], "")


def test_formulas_that_were_never_computed_are_not_zeros(tmp_path):
    rows, zeros = [["n", "twice"], [1, "=A2*2"], [2, "=A3*2"]], (r"</f><v ?(/>|></v>)", "</f><v>0</v>")
    with pytest.warns(TableWarning, match="column B: its formulas were never computed"):
        assert Table(workbook(tmp_path, rows, replacing=[zeros])).column("twice").values == [None, None]
    computed = workbook(tmp_path, rows, replacing=[zeros, ('fullCalcOnLoad="1"', "")])
    assert Table(computed).column("twice").values == [0, 0]


def test_a_sheet_is_chosen_by_its_cells_and_not_its_stated_size(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("data")
    sheet["B3"], sheet["B4"] = "x", 5
    book.save(tmp_path / "two.xlsx")
    with zipfile.ZipFile(tmp_path / "two.xlsx") as plain, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as edited:
        for name in plain.namelist():
            edited.writestr(name, plain.read(name).replace(b'ref="B3:B4"', b'ref="A1"'))
    assert Table(tmp_path / "a.xlsx").rows == [("5",)]


def test_strict_workbooks_line_breaks_and_long_durations(tmp_path):
    strict = ("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml")
    with pytest.raises(InputError, match="Strict Open XML"):
        Table(workbook(tmp_path, [["x"], [1]], replacing=[strict]))
    rows = [["note", "x"], ["a_x000D_\nb", datetime.timedelta(hours=30)]]
    assert Table(workbook(tmp_path, rows, "[h]:mm:ss")).rows == [("a\nb", "30:00:00")]


def test_sparse_and_wide_columns_of_frames():
    sparse = pd.DataFrame({"k": [1, 2], "x": pd.arrays.SparseArray([0.1, None], dtype="Sparse[float32]")})
    assert Table(sparse).column("x").values == [Decimal("0.1"), None]
    assert Table(pl.DataFrame({"x": pl.Series([2**100], dtype=pl.Int128)})).column("x").values == [2**100]


def test_a_folder_reads_its_workbooks_too(tmp_path):
    assert answer(FAULTS / "folder-skips-xlsx/t", total("Sales")) == (3600, "")
    (tmp_path / "a.csv").write_text("x\n1\n")
    (tmp_path / "b.jsonl").write_text('{"x": 2}\n')
    assert "b.jsonl is not read" in answer(tmp_path, total("x"))[1]


def test_no_file_of_a_folder_is_read_by_anothers_decimal_mark():
    for path in ("t", "t/b.csv"):
        with pytest.raises(FormError, match=r"'1,250'.*--decimal"):
            answer(FAULTS / "folder-mixed-decimal-marks" / path, total("Sales"))


@pytest.mark.parametrize("size", [49_000, 51_000])
def test_times_keep_their_zone_at_any_size(size):
    times = Table(FAULTS / f"large-parquet-moves-to-utc/t{size}.parquet").column("Time")
    assert (times.grain, times.write(times.stats.least)) == (Grain.MOMENT, "1 January 2024 at 07:00 UTC+09:00")
