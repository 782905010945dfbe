import json
import warnings
from datetime import date, timedelta
from pathlib import Path
from random import Random

import pytest

from logic2text_cli import main
from support import DELIVERIES, LEAGUE
from tablelogic import InputError, Table, TableWarning, compare, describe, execute, refresh
from tablelogic.description import KINDS

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")


def wins(*figures):
    return {"Club": ["Leeds", "York", "Hull"], "Wins": list(figures)}


def sales(slope, days=400):
    rng = Random(0)
    rows = [[date(2022, 1, 1) + timedelta(day), round(900 + slope * day + rng.gauss(0, 20))] for day in range(days)]
    return Table(["Date", "Sales"], rows)


def panel(*months):
    rows = [
        [f"2024-0{at}", *one]
        for at, month in enumerate(months, 1)
        for one in zip(("Tyne", "Wear", "Tees"), month, strict=True)
    ]
    return Table(["Month", "Store", "Sales"], rows)


@pytest.mark.parametrize("path", [DELIVERIES, LEAGUE], ids=lambda path: path.stem)
def test_on_the_same_data_nothing_changes(path):
    kept = describe(table := Table.read(path), 40, kinds=KINDS)[::-1]
    again = refresh([json.loads(json.dumps(one.as_record())) for one in kept], table)
    assert [one.form for one in again] == [one.form for one in kept]
    assert not again.dropped and not any(one.previous for one in again)


def test_new_figures_are_not_flagged_but_a_new_leader_is():
    kept = describe(wins(9, 4, 7), 1)
    (same,) = refresh(kept, wins(12, 5, 8))
    assert (same.text, same.previous) == ("Leeds had the most wins (12), while York had the fewest (5).", "")
    with pytest.warns(TableWarning, match='Changed: "Leeds had the most wins .* is now "Hull had'):
        (changed,) = refresh(kept, wins(9, 4, 11))
    assert changed.previous == changed.as_record()["previous"] == kept[0].text


def test_a_tie_is_reported_and_not_printed():
    with pytest.warns(TableWarning, match="No longer holds"):
        result = refresh(kept := describe(wins(9, 4, 7), 1), wins(9, 4, 9))
    assert result == [] and result.dropped[0].text == kept[0].text


def test_a_trend_runs_on_turns_or_ends():
    kept = describe(sales(1), kinds="trend")
    (longer,), (turned,) = refresh(kept, sales(1, 500)), refresh(kept, sales(-1))
    assert "January 2023" in kept[0].text and "April 2023" in longer.text and not longer.previous
    assert " fell " in turned.text and turned.previous
    assert len(refresh(kept, sales(0)).dropped) == 1


def test_a_statement_about_the_latest_year_moves_on():
    def table(last):
        sizes = {"Leeds": 800, "York": 200, "Hull": 260}
        rows = [[city, year, size + year % 50] for city, size in sizes.items() for year in range(2015, last + 1)]
        return Table(["City", "Year", "Population"], rows)

    kept = describe(table(2022), 1, kinds="superlative")
    (new,) = refresh(kept, table(2023))
    assert kept[0].text.startswith("In 2022, Leeds") and new.text.startswith("In 2023, Leeds") and not new.previous


def test_a_comparison_of_two_rows_turns_round():
    leeds, york = (f"hop {{ filter_eq {{ all_rows ; Club ; {club} }} ; Wins }}" for club in ("Leeds", "York"))
    form = f"greater {{ {leeds} ; {york} }}"
    (new,) = refresh([{"logic_str": form}], table := Table(wins(3, 8, 5)))
    assert "fewer wins" in new.text and new.previous and execute(new.form, table)


def test_where_is_kept():
    kept = describe(DELIVERIES, where="depot=Quayside")
    assert kept and [one.form for one in refresh(kept, DELIVERIES)] == [one.form for one in kept]


def test_a_total_is_dropped_once_the_data_mixes_currencies():
    rng = Random(0)
    rows = [[code, size * rng.randrange(50, 90)] for code, size in (("USD", 1), ("JPY", 150)) for _ in range(15)]
    kept = describe(Table(["Currency", "Sales"], rows[:15]), 1, kinds="aggregation")
    assert "must not be pooled" in refresh(kept, Table(["Currency", "Sales"], rows)).dropped[0].reason


def test_a_comparison_moves_on_to_the_latest_period():
    history = [(900, 500, 400), (600, 490, 400)]
    kept = [one.as_record() for one in compare(panel(*history))]
    change, cause = refresh(kept, panel(*history, (600, 800, 410)))
    assert change.text.startswith("Total sales rose from 1,490 in February 2024 to 1,810 in March 2024")
    assert "Wear accounted for 310" in cause.text and change.previous and cause.previous
    assert len(refresh(kept, panel(*history, history[-1])).dropped) == 1


def test_a_comparison_about_some_columns_stays_about_them():
    kept = compare(DELIVERIES, period="year", about=["revenue", "vehicle type"])
    again = refresh(kept, DELIVERIES)
    assert len(kept) > 1 and [one.form for one in again] == [one.form for one in kept]
    assert not any(one.previous for one in again)


def test_a_comparison_survives_capitals_but_not_a_missing_column():
    kept = compare(table := panel((900, 500, 400), (600, 490, 400)))
    assert str(refresh(kept, Table(["MONTH", "STORE", "SALES"], table.rows))) == str(kept)
    (dropped,) = refresh(kept, Table(["Month", "Shop", "Sales"], table.rows)).dropped
    assert dropped.reason.startswith("the table has no column 'Store'")


def test_one_statement_or_record_needs_no_list():
    (kept,) = describe(wins(9, 4, 7), 1)
    assert str(refresh(kept, wins(9, 4, 7))) == str(refresh(kept.as_record(), wins(9, 4, 7))) == kept.text


def test_a_comparison_of_two_tables_needs_two():
    kept = compare(wins(9, 4, 7), wins(20, 4, 7), about="Wins")
    assert "from 31 in the earlier table to 50" in refresh(kept, wins(20, 4, 7), wins(39, 4, 7))[0].text
    with pytest.raises(InputError, match="Pass both"):
        refresh(kept, wins(20, 4, 7))


def test_the_command_reads_what_describe_writes(tmp_path, capsys):
    warnings.simplefilter("always")
    assert main(["describe", str(LEAGUE), "-n", "3", "--format", "jsonl", "-o", str(kept := tmp_path / "k.jsonl")]) == 0
    (table := tmp_path / "new.csv").write_text(LEAGUE.read_text("utf-8").replace("Harbour Town", "Port Vale"), "utf-8")
    capsys.readouterr()
    assert main(["refresh", str(kept), str(table), "--format", "markdown"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("- Port Vale had the most wins (21)") and "warning: Changed:" in err


def test_a_version_that_became_a_float_is_read():
    record = describe(wins(9, 4, 7), 1)[0].as_record()
    assert refresh([record | {"format_version": 2.0}], wins(9, 4, 7))[0].text == record["text"]


def test_statements_of_format_version_1_are_read():
    path = Path(__file__).with_name("league-version-1.jsonl")
    records = list(map(json.loads, path.read_text("utf-8").splitlines()))
    result = refresh(path, LEAGUE)
    assert "format_version" not in records[0]
    assert [str(one.form) for one in result] == [record["logic_str"] for record in records]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": "Leeds won."}, "statement 1: it has no logic_str"),
        ({"logic_str": "count { all_rows }"}, "claims nothing"),
        ({"logic_str": "only { all_rows }", "format_version": 9}, "Upgrade"),
        ({"logic_str": "only { all_rows }", "request": {"where": 5}}, "has been edited"),
        ({"logic_str": "eq { max { all_rows ; Goals } ; 4 }"}, "no statement fits this table.*'Goals'"),
    ],
)
def test_a_bad_statement_gets_a_message(record, message):
    with pytest.raises(InputError, match=message):
        refresh([record], wins(9, 4, 7))


def test_generate_refuses_a_form_that_is_false_on_its_table(capsys):
    form = "eq { max { all_rows ; Wins } ; 20 }"
    assert main(["generate", "--model", "rules", "--table", str(LEAGUE), "--form", form]) == 2
    out, err = capsys.readouterr()
    assert not out and "false on this table" in err and "refresh" in err
