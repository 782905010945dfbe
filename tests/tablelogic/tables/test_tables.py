import datetime
import json
from decimal import Decimal

import openpyxl
import pandas as pd
import pytest

from support import LEAGUE
from tablelogic import FormError, InputError, Table, TableWarning, describe, execute

CLEAN = LEAGUE.read_text("utf-8")
pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")


def column(*cells, **options):
    return Table(["name", "x"], [(f"row {index}", cell) for index, cell in enumerate(cells)], **options).column("x")


def written(typed):
    return [typed.write(value) for value in typed.values]


def read(tmp_path, text, name="table.csv", **options):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return Table.read(tmp_path / name, **options)


def statements(table):
    return [statement.text.lower().replace(",", "") for statement in describe(table)]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,200", "950", "n/a", "1,234,567.5"], [1200, 950, None, 1234567.5]),
        (["1.200,5", "3,25", ""], [1200.5, 3.25, None]),
        (["1\u202f200", "1'300", "1,00,000"], [1200, 1300, 100000]),
        (["$5", "-$1.50", "($2)", "$1.2m", "$3 billion"], [5, -1.5, -2, 1200000, 3e9]),
        (["45 %", "−3%", "+ 0.5%"], [45, -3, 0.5]),
        (["1 stroke", "2 strokes"], [1, 2]),
        (["1st", "2nd", "11th"], [1, 2, 11]),
        (["12K", "950"], [12000, 950]),
        (["1e3", ".5"], [1000, 0.5]),
        (["59.5", "1:00.25", "1:02:03", "2h 30m"], [59.5, 60.25, 3723, 9000]),
    ],
)
def test_numbers_and_durations(cells, values):
    assert column(*cells).values == values


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-25",
        "2024/3/25",
        "25/03/2024",
        "3/25/24",
        "25.03.2024",
        "25-Mar-24",
        "March 25 , 2024",
        "Mon, 25th of MARCH 2024",
    ],
)
def test_date_spellings(spelling):
    assert written(column(spelling)) == ["25 March 2024"]


def test_times_of_day_respect_their_zone():
    assert written(column("2024-03-25T23:30:00-02:00", "3/26/2024 1:30 AM")) == ["26 March 2024 at 01:30 UTC"] * 2


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["01/02/2024", "03/04/2024"], "--date-order"),
        (["13/02/2024", "02/13/2024"], "one way"),
        (["5 kg", "300 g"], "mixes units"),
        (["1.2M", "950"], "mixes units"),
        (["5 mW", "2 MW"], "mixes units"),
        (["1:30", "8"], "hours, minutes or seconds"),
        (["12-Mar-55", "20-May-90"], "century"),
        (["(1)", "(2)"], "negative"),
        (["1.5", "2,5"], "decimal mark"),
        (["1", "2", "DNF", "4"], "'DNF' in row 3 is not a number.*--missing"),
    ],
)
def test_an_unclear_column_is_never_guessed(cells, cause):
    table = Table(["x"], [[cell] for cell in cells])
    with pytest.raises(FormError, match=cause):
        execute("max { all_rows ; x }", table)
    with pytest.warns(TableWarning, match=cause):
        describe(table)


def test_options_settle_unclear_columns():
    assert written(column("01/02/2024", date_order="dmy")) == ["1 February 2024"]
    assert written(column("01/02/2024", "01/13/2024"))[0] == "2 January 2024"
    assert column("1.234", decimal=",").values == [1234]
    assert column("1", "dnf", missing=["DNF"]).values == [1, None]


def test_other_columns_settle_the_decimal_mark(tmp_path):
    assert read(tmp_path, "a;b\n1.234;0,5\n2.000;1,5").column("a").values == [1234, 2000]
    assert "--decimal" in read(tmp_path, "a;b\n1.234;x\n2.000;y").column("a").why_text
    with pytest.warns(TableWarning, match="--decimal"):
        assert column("1.234").values == [Decimal("1.234")]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        pd.read_csv(LEAGUE, thousands=",").to_csv(sep=";", index=False),
        "sep=|\n" + pd.read_csv(LEAGUE).to_csv(sep="|", index=False),
        CLEAN.replace("\n", "\n\n,,,,,,,\n"),
        "Final standings,,,,,,,\nPrinted 5 May, 2020\n\n" + CLEAN + "\nSource: the league\n",
        CLEAN + 'Total,,,129,133,276,"75,365",\n',
        CLEAN.upper(),
        CLEAN.replace("Coach\n", "Coach\n,,(year),-,-,-,[people],\n"),
        CLEAN.replace("\n", ",\n"),
    ],
    ids=["bom", "semicolons", "sep", "empty rows", "title", "totals", "capitals", "units", "trailing comma"],
)
def test_a_file_as_people_save_it_gives_the_same_statements(tmp_path, text):
    assert statements(read(tmp_path, text)) == statements(Table.read(LEAGUE))


def test_the_order_of_columns_changes_neither_the_rows_noun_nor_the_correlations():
    frame = pd.read_csv(LEAGUE)
    usual, shuffled = (
        {one.text for one in describe(table, 50, kinds="correlation")}
        for table in (frame, frame.iloc[:, [1, 7, 6, 5, 4, 3, 2, 0]])
    )
    assert usual == shuffled
    assert "Clubs with more points tended to have higher attendance (r = 0.87)." in usual


@pytest.mark.parametrize("suffix", ["tsv", "xlsx", "parquet", "json", "jsonl", "dataframe"])
def test_every_format_gives_the_same_statements(tmp_path, suffix):
    frame, path = pd.read_csv(LEAGUE, thousands=","), tmp_path / f"table.{suffix}"
    {
        "tsv": lambda: frame.to_csv(path, sep="\t", index=False),
        "xlsx": lambda: frame.to_excel(path, index=False, startrow=2, startcol=1),
        "parquet": lambda: frame.to_parquet(path),
        "json": lambda: frame.to_json(path),
        "jsonl": lambda: frame.to_json(path, orient="records", lines=True),
        "dataframe": lambda: None,
    }[suffix]()
    table = Table.from_dataframe(frame.set_index("Club")) if suffix == "dataframe" else Table.read(path)
    assert statements(table) == statements(Table.read(LEAGUE))


def test_spreadsheet_cells_read_as_they_are_shown(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["day", "share", "sum"])
    workbook.active.append([datetime.date(2024, 1, 2), 0.07, "=1+1"])
    workbook.active["B2"].number_format = "0%"
    workbook.save(tmp_path / "a.xlsx")
    with pytest.warns(TableWarning, match="C2"):
        assert Table.read(tmp_path / "a.xlsx").rows == [("2024-01-02", "7%", "")]
    workbook.create_sheet("other").append(["x"])
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="--sheet"):
        Table.read(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("last", "kept"),
    [
        (["Total", "7"], False),
        (["t o t a l", "7"], False),
        (["All", "7"], False),
        (["Total", "5"], True),
        (["Dallas", "7"], True),
    ],
)
def test_only_a_real_total_is_left_out(last, kept):
    assert len(Table(["firm", "sales"], [["Shell", "3"], ["BP", "4"], last]).rows) == 2 + kept


def test_subtotals_are_left_out_and_the_user_is_told():
    rows = [["a", "1"], ["b", "2"], ["Subtotal", "3"], ["c", "4"], ["d", "5"], ["Subtotal", "9"], ["Grand total", "12"]]
    with pytest.warns(TableWarning, match="--totals keep"):
        assert execute("sum { all_rows ; x }", Table(["name", "x"], rows)) == 12
    assert len(Table(["name", "x"], rows, totals="keep").rows) == 7


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "a,b\n", "no rows"),
        ("a.csv", "a,b\n1,2\n3,4\nx,1,200", "line 4 has 3 cells"),
        ("a.csv", 'a,b\n"1,2\n3,4', "line 2"),
        ("a.csv", CLEAN.encode("cp1252"), "--encoding"),
        ("a.csv", CLEAN.encode("utf-16-le"), "--encoding"),
        ("a.csv", ",".join(f"c{at}" for at in range(2_001)) + "\n1", "limit is 2,000"),
        ("a.xlsx", "a,b", "not a readable xlsx"),
        ("a.parquet", "a,b", "not a readable Parquet"),
        ("a.json", json.dumps([{"a": 1}, 2]), "row 2"),
        ("a.xls", "a", "Save it as"),
    ],
    ids=range(11),
)
def test_an_unusable_file_names_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, name)


def test_the_named_options_mend_a_file(tmp_path):
    assert read(tmp_path, CLEAN.encode("cp1252"), encoding="cp1252").rows[0][-1] == "Peña"
    assert read(tmp_path, "a,A\n1,2", number_duplicates=True).header == ("a", "A 2")
    assert read(tmp_path, "x,y\na,b\n1,2", header_row=2).header == ("a", "b")


@pytest.mark.parametrize(
    "footer",
    [
        ["Totale,65,6"],
        ["Total sales in the year that ended in March 2024,65,6"],
        ["Mean,21.7,2", "Max,35,3"],
        [",65,6"],
        ["New York Total,65,", "Grand Total,65,6"],
    ],
)
def test_summary_rows_of_other_wordings(tmp_path, footer):
    assert len(read(tmp_path, "\n".join(["city,sales,shops", "a,10,1", "b,20,2", "c,35,3", *footer])).rows) == 3


def test_a_firm_called_total_may_have_an_empty_cell():
    assert (
        len(Table(["firm", "sales", "seat"], [["Shell", 9, "London"], ["BP", 8, "London"], ["Total", 5, ""]]).rows) == 3
    )


def test_months_and_zones_as_they_are_written():
    assert written(column("Dec-23", "Jan-24")) == ["December 2023", "January 2024"]
    assert written(column("2024-03-01T23:30-05:00")) == ["1 March 2024 at 23:30 UTC-05:00"]


def test_lines_of_details_above_a_narrow_table(tmp_path):
    assert read(tmp_path, "Report:,Sales\nDate:,2024-01-01\n\nName,Qty\nAl,1").header == ("Name", "Qty")


def test_a_second_table_is_pointed_out(tmp_path):
    with pytest.warns(TableWarning, match="line 5 looks like another table"):
        read(tmp_path, "Name,Qty\nAl,1\nBo,5\n\nCity,2024\nX,100")


def test_a_merged_label_belongs_to_each_of_its_rows(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["name", "team"], ["Al", "IT"], ["Bo"], ["Cy", "HR"]):
        workbook.active.append(row)
    workbook.active.merge_cells("B2:B3")
    workbook.save(tmp_path / "a.xlsx")
    assert Table.read(tmp_path / "a.xlsx").column("team").cells == ["IT", "IT", "HR"]


def test_firsts_of_months_with_the_year_first_are_not_taken_for_days_of_one_year():
    assert "--date-order" in column(*(f"14-{month:02}-01" for month in range(1, 13))).why_text


def test_stars_among_numbers_are_empty_cells():
    assert column("4", "*", "**", "7").values == [4, None, None, 7]


def test_a_stacked_tables_header_may_spell_its_later_cells_another_way(tmp_path):
    with pytest.warns(TableWarning, match="repeat the header"):
        assert len(read(tmp_path, "Show,Season,Score 1\nA,1,5\nShow,Season,1\nB,2,7\n").rows) == 2


def test_a_stray_full_stop_that_parts_a_group_is_told():
    table = Table(["vehicle", "km"], [[name, km] for km, name in enumerate(["Van.", *["Van", "Bike"] * 9])])
    with pytest.warns(TableWarning, match=r"both 'Van\.' and 'Van'"):
        describe(table)
