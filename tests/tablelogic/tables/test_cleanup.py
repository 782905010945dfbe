"""Rows that are worked out from others are left out, and rows that only look like them stay."""

from random import Random

import duckdb
import pytest

from tablelogic import Table, execute

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")


def labels(text, **options):
    header, *rows = (line.split(",") for line in text.split("|"))
    return " ".join(row[0] for row in Table(header, rows, **options).rows)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (
            "k,n|a,1|b,2|X total,3|c,4|d,5|Y total,9|Both total,12|e,6|f,7|Z total,13|Rest total,13|Total,25",
            "a b c d e f",
        ),
        ("k,n|Total,12|a,1|b,2|X total,3|c,4|d,5|Y total,9", "a b c d"),
        ("k,n|X total,3|a,1|b,2|Y total,9|c,4|d,5|Grand total,12", "a b c d"),
        ("k,n,rate|a,10,0.2|b,30,0.4|X total,40,0.35|c,5,0.1|d,6,0.3|Y total,11,0.2", "a b c d"),
        ("k,n|a,120|b,340|Total Energies,460|c,150|d,210", "a b Total Energies c d"),
        ("k,n|a,1|b,2|X total,3|c,4|Total Tools,20|d,5|Y total,29", "a b c Total Tools d"),
        ("k,j,n|a,x,1|b,y,1|c,,2|d,x,5|e,,3|f,y,4|g,,9", "a b c d e f g"),
        ("year,a,b|2022,200,50|2023,230,45|Growth,15%,-10%", "2022 2023"),
        ("year,a,b|2022,200,50|2023,230,45|Change,30,-5", "2022 2023"),
        ("k,a,b,c,d|old,200,50,80,10|new,230,44,100,17|Veränderung,15,-12,25,70", "old new"),
        ("k,a,b|Revenue,200,50|Cost,120,45|Profit,80,5", "Revenue Cost Profit"),
        ("k,a,b|Jobs,200,50|Health,230,45|Climate change,30,70", "Jobs Health Climate change"),
    ],
)
def test_the_numbers_decide(text, kept):
    assert labels(text) == kept
    assert len(labels(text, totals="keep").split()) >= text.count("|")


@pytest.mark.parametrize("position", [0, 3])
def test_a_song_that_begins_with_all_stays(position):
    rows = [["Lithium", 100], ["Polly", 200], ["Dumb", 300]]
    rows.insert(position, ["All Apologies", 601])
    assert len(Table(["song", "plays"], rows).rows) == 4


def test_a_databases_rollup_in_any_order():
    query = "SELECT 'r' || range % 3 AS a, 'p' || range % 4 AS b, SUM(range) AS n FROM range(99) GROUP BY ROLLUP (a, b)"
    rows = sorted(duckdb.sql(query).fetchall(), key=str)
    Random(0).shuffle(rows)
    assert execute("sum { all_rows ; n }", Table(["a", "b", "n"], rows)) == sum(range(99))


def test_missing_labels_in_ordinary_data_cost_no_row():
    for rng in map(Random, range(200)):
        rows = [[f"id{at}", rng.choice(["a", "b", "c", ""]), rng.randint(1, 9)] for at in range(rng.randint(5, 60))]
        assert len(Table(["id", "kind", "n"], rows).rows) == len(rows)
