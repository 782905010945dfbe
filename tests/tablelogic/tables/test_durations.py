from datetime import datetime, timedelta
from decimal import Decimal

import pytest
import yaml

from logic2text_cli import main
from support.engines import write_csv
from tablelogic import InputError, Table, TableWarning, execute

START = datetime(2024, 1, 13, 9, 30)
INFERRED = "time from opened to closed (days)"


def tickets(gap=lambda row: timedelta(days=row, hours=6), size=40, names=("opened_at", "closed_at")):
    starts = [START + timedelta(hours=5 * row) for row in range(size)]
    ends = [None if row == 1 else start + gap(row) for row, start in enumerate(starts)]
    return dict(zip(names, (starts, ends), strict=True))


def test_a_start_and_an_end_give_a_column():
    table = Table(tickets())
    assert table.durations == {INFERRED: ("opened_at", "closed_at")}
    assert table.header == ("opened_at", "closed_at", INFERRED)
    assert [row[2] for row in table.rows[:3]] == ["0.25", "", "2.25"]
    assert table.to_arrow()[INFERRED].to_pylist()[:3] == [Decimal("0.25"), None, Decimal("2.25")]
    assert execute(f"max {{ all_rows ; {INFERRED} }}", table) == 39.25
    assert (table.glossary[INFERRED].role, table.glossary[INFERRED].unit) == ("measure", "days")


@pytest.mark.parametrize(("step", "unit", "last"), [(30, "hours", "19.5"), (1, "minutes", "39")])
def test_the_unit_suits_the_gaps(step, unit, last):
    table = Table(tickets(lambda row: timedelta(minutes=step * row)))
    assert table.header[-1].endswith(f"({unit})") and table.rows[-1][-1] == last


@pytest.mark.parametrize(
    "columns",
    [
        tickets(size=29),
        tickets(lambda row: timedelta(days=30 + row % 3)),
        tickets(lambda row: timedelta(days=row - 20)),
        tickets(names=("born", "updated")),
    ],
    ids=["few rows", "one gap", "backwards", "no start and end"],
)
def test_nothing_is_inferred_without_evidence(columns):
    assert Table(columns).durations == {}


def test_ends_that_are_often_too_early_are_pointed_out():
    with pytest.warns(TableWarning, match="in about 15% of rows.*`durations:`"):
        assert Table(tickets(lambda row: timedelta(days=row - 7))).durations == {}


def test_a_records_table_and_an_older_glossarys_gain_no_column():
    columns = tickets()
    assert len(Table(list(columns), zip(*columns.values(), strict=True)).header) == 2
    assert Table(columns, glossary={"durations": {}}).durations == {}
    assert Table(columns, glossary={"format_version": 1}).durations == {}


def test_a_glossary_names_a_duration():
    stated = {
        "durations": {"wait": ["A", "b"], "wait (hours)": ["a", "b"]},
        "columns": {"wait (days)": {"name": "lag"}},
    }
    table = Table(tickets(size=8, names="ab"), glossary=stated)
    assert table.durations == {"wait (days)": ("a", "b"), "wait (hours)": ("a", "b")}
    assert (table.rows[2][2:], table.glossary["wait (days)"].name) == (("2.25", "54"), "lag")


def test_days_zones_and_ends_that_never_come():
    stated = {"durations": {"x (hours)": ["a", "b"]}}
    for start, end, cell in (
        ("2024-01-01 23:00", "2024-01-02", "24"),
        ("2024-01-01T10:00+01:00", "2024-01-01T10:00-05:00", "6"),
        ("2024-01-01", "9999-12-31", ""),
    ):
        assert Table(["a", "b"], [[start, end]], glossary=stated).rows[0][2] == cell


@pytest.mark.parametrize(
    ("ends", "message"),
    [(["a"], "a start and an end"), (["a", "c"], "no column 'c'"), (["a", "n"], "'n' cannot be an end")],
)
def test_a_faulty_duration_gets_a_message(ends, message):
    with pytest.raises(InputError, match=message):
        Table(["a", "n"], [["2024-01-01", 5]], glossary={"durations": {"x": ends}})


def test_the_printed_glossary_has_the_key_and_reads_back(tmp_path):
    path, printed = write_csv(tmp_path / "tickets.csv", tickets()), tmp_path / "glossary.yaml"
    assert main(["glossary", str(path), "-o", str(printed)]) == 0
    assert yaml.safe_load(printed.read_text())["durations"] == {INFERRED: ["opened_at", "closed_at"]}
    assert Table(path, glossary=printed).glossary == Table(path).glossary
