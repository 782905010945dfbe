"""Wherever a table is held, it gives what it gives from a small file."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import cache, partial
from random import Random

import pyarrow
import pytest

from support.engines import POSTGRES, SPARK, orders, told, write_csv
from support.random_forms import RandomForms, random_table
from tablelogic import Form, FormError, InputError, Table, describe, execute, parse
from tablelogic.comparison.stacking import stacked
from tablelogic.description.page import render_page
from tablelogic.engines.source import Lazy
from tablelogic.execution.row_sets import EVIDENCE_ROWS
from tablelogic.language.matching import text_key
from tablelogic.language.operators import Kind

pytestmark = pytest.mark.filterwarnings("ignore::tablelogic.TableWarning")

ENGINES = ("csv", "parquet", "duckdb", POSTGRES, SPARK)
SIZE = 1_500  # so that columns have more distinct values than are ever fetched
ORDERS = orders(SIZE)
WALK = Lazy.__iter__  # which these tests otherwise forbid


@pytest.fixture(scope="module")
def from_a_small_file(tmp_path_factory):
    path = write_csv(tmp_path_factory.mktemp("small") / "orders.csv", ORDERS)
    return cache(lambda n: told(partial(Table.read, path), n))


@pytest.mark.parametrize("engine", [*ENGINES, "sqlite"])
def test_the_same_statements(engine, held_by, from_a_small_file):
    expected = from_a_small_file(n := 60 if engine == "parquet" else 20)
    assert told(partial(held_by, engine, ORDERS), n) == expected
    said = " ".join(text for text, _ in expected[2])
    assert len(expected[2]) == n and "O'Neil; Sons" in said and 'The "Lark"' in said


def comparable(answer):
    if isinstance(answer, list | tuple):
        return sorted(map(comparable, answer), key=str)
    if isinstance(answer, str):
        return text_key(answer.rstrip("0").rstrip(".") if "." in answer else answer)
    return round(answer, 9) if isinstance(answer, float) else answer


def outcome(root, table):
    try:
        return comparable(execute(Form(root), table))
    except FormError as error:
        return str(error)


@pytest.mark.parametrize("engine", ["parquet", POSTGRES, SPARK])
def test_random_forms_have_the_same_answers(engine, held_by):
    answers = []
    for seed in {"parquet": range(8), "postgres": range(8, 12), "spark": range(12, 14)}[engine]:
        drawn = random_table(rng := Random(seed))
        columns = {f"c{at}": [row[at].replace("\0", "") for row in drawn.rows] for at in range(len(drawn.header))}
        small, held = Table(columns, totals="keep"), held_by(engine, columns, totals="keep")
        forms = RandomForms(small, rng)
        for root in map(forms.node, [Kind.CLAIM] * 6 + [Kind.VALUE] * 8 + [Kind.ROWS] * 2):
            answers.append(outcome(root, small))
            assert outcome(root, held) == answers[-1], (seed, str(root))
    assert True in answers and False in answers


def moment(row):
    return datetime(2020, 2, 20) + timedelta(seconds=7_919 * row)


WRITTEN = {
    "money": lambda row: f"${row * 1013.5:,.2f}" if row % 97 else f"(${row})",
    "commas": lambda row: f"{row * 7},{row % 9} %",
    "codes": lambda row: f"{1000 + row}" if row < SIZE - 40 else f"0{row}",
    "late fraction": lambda row: f"{row}" if row != 777 else "0.000125",
    "late giant": lambda row: f"{row}.5" if row != 777 else "12345678901234567890.25",
    "settled late": lambda row: f"{1 + row // 100}.{row % 1000:03}" if row != 777 else "1.5",
    "stray": lambda row: f"{row}.25" if row not in (778, SIZE - 1) else f"DNF{row}",
    "recurring word": lambda row: f"{row}.25" if row % 200 != 178 else "DNF",
    "padded sentinel": lambda row: f"{row}.5" if row % 300 else "-999.00",
    "nines": lambda row: f"{row}.5" if row != 777 else "-99999",
    "debits": lambda row: f"{row}.50 {'DR' if row % 3 else 'CR'}",
    "flagged": lambda row: f"{row}.5 p" if row == 777 else f"{row}.5",
    "escaped": lambda row: f"O&#39;Neil {row // 2}" if row % 2 else f"O'Neil {row // 2}",
    "date": lambda row: f"{moment(row * 20):%Y%m%d}",
    "gaps": lambda row: ["n/a", "", "NULL", "?", f"{row}"][min(row % 40, 4)],
    "empty at first": lambda row: "" if row < 400 or row % 13 == 0 else f"{row}",
    "iso": lambda row: f"{moment(row):%Y-%m-%dT%H:%M:%S}Z",
    "no such day": lambda row: f"{moment(row * 20):%Y-%m-%d}" if row != 777 else "2021-02-29",
    "american": lambda row: f"{moment(row):%m/%d/%Y %I:%M:%S %p}",
    "laps": lambda row: f"{row // 60}:{row % 60:02}.5",
    "names": lambda row: ["Strauß", "STRAUSS", "É é", "-"][row % 4] + f" {row // 2}" * (row % 4 < 3),
}
STORED = {
    "noise": lambda row: row / 10 + 0.2 if row % 50 else float("nan"),
    "one third": lambda row: row / 4 if row != 777 else 1 / 3,
    "infinite": lambda row: row / 4 if row != 777 else float("inf"),
    "decimals": lambda row: Decimal(row) if row != 777 else Decimal("0.001"),
    "dep_time": lambda row: row % 1440 // 60 * 100 + row % 60,
    "zoned": lambda row: moment(row).replace(tzinfo=UTC),
    "midnights": lambda row: datetime(2020, 1, 1) + timedelta(row),
    "one noon": lambda row: datetime(2020, 1, 1) + timedelta(row + (row == 777) / 2),
    "created": lambda row: 1_700_000_000 + 7_919 * row,
    "sentinel": lambda row: row if row != 777 else -999,
}


@pytest.mark.parametrize("engine", ["parquet", POSTGRES, SPARK])
def test_a_type_is_confirmed_on_every_row(engine, held_by):
    columns = {name: [make(row) for row in range(SIZE)] for name, make in (WRITTEN | STORED).items()}
    if engine == "spark":  # whose times are on the session's clock
        del columns["zoned"]
    columns["narrow"] = pyarrow.array([row / 10 for row in range(SIZE)], pyarrow.float32())
    small, held = Table(pyarrow.table(columns), missing=["-999"]), held_by(engine, columns, missing=["-999"])
    for name in columns:
        ours, theirs = (
            (
                one.type,
                one.why_text,
                one.doubt,
                one.notes,
                one.zone,
                one.stats.filled,
                one.stats.distinct,
                one.values[777],
            )
            for one in (held.column(name), small.column(name))
        )
        assert ours == theirs, name
        for form in (f"{operator} {{ all_rows ; {name} }}" for operator in ("sum", "max")):
            root = parse(form).root
            assert outcome(root, held) == outcome(root, small), form
    assert "'DNF778' in row 779" in held.column("stray").notes[0]
    assert "'DNF' in row 179 is not a number" in held.column("recurring word").why_text


@pytest.mark.parametrize("engine", ["csv", "parquet"])
def test_the_engine_gives_the_same_typed_table(engine, held_by):
    """Without a walk over the rows, which these tests forbid."""
    more = {
        "few": lambda row: [" North", "north", "O&#39;Neil", "", "South\xa0"][row % 5],
        "one each": lambda row: f"Name {row}",
        "tiny": lambda row: (row + 1) / 7e6,
        "huge": lambda row: row * 1e40 / 7,
        "zip": lambda row: 10_000 + row % 1_200,
        "clock": lambda row: f"{moment(row):%I:%M %p}",
        "empty": lambda row: "",
    }
    columns = {name: [make(row) for row in range(SIZE)] for name, make in (WRITTEN | STORED | more).items()}
    options = {"missing": ["-999"], "glossary": {"columns": {"zip": {"read_as": "text"}}}}
    held = held_by(engine, columns, **options)
    small = Table(held.header, held.rows[:], **options)
    for name in columns:
        assert held.to_arrow([name]).equals(small.to_arrow([name])), name


@pytest.mark.parametrize("engines", [("parquet", "csv"), ("duckdb", None)])
def test_two_tables_are_stacked_alike(engines, held_by, monkeypatch):
    monkeypatch.setattr(Lazy, "__iter__", WALK)  # a database's rows are fetched
    makers = {name: WRITTEN[name] for name in ("money", "late fraction", "iso", "laps", "names", "gaps")}
    makers |= {"shop": lambda row: f"Shop {row % 7}", "dep_time": STORED["dep_time"]}
    halves = [{name: list(map(make, rows)) for name, make in makers.items()} for rows in (range(700), range(700, 2000))]
    small = stacked(*map(Table, halves))[0]
    held = stacked(
        *(held_by(engine, half) if engine else Table(half) for engine, half in zip(engines, halves, strict=True))
    )[0]
    for name in makers:
        assert held.column(name).values[:] == small.column(name).values, name
    assert small.column("late fraction").values[777] == Decimal("0.000125")


@pytest.mark.parametrize("engine", ENGINES)
def test_the_same_durations_and_totals(engine, held_by, tmp_path):
    rows = range(SIZE)
    columns = {
        "shop": [*(f"shop {row % 9}" for row in rows[1:]), "Total"],
        "items": [*rows[1:], sum(rows)],
        "opened": [moment(row) if row % 50 else None for row in rows],
        "closed": [f"{moment(row + row % 97):%Y-%m-%d %H:%M:%S}" if row % 70 else "" for row in rows],
        "start": [f"{moment(row):%d %b %Y}" for row in rows],
        "end": [moment(row * 2).date() if row % 9 else date(9999, 12, 31) for row in rows],
    }
    small, held = Table(write_csv(tmp_path / "orders.csv", columns)), held_by(engine, columns)
    assert (held.durations, len(held.durations), len(held.rows)) == (small.durations, 2, SIZE - 1)
    if engine in ("csv", "duckdb"):
        assert told(lambda: held)[2] == told(lambda: small)[2]
    for name in held.durations:
        assert held.column(name).values[:] == small.column(name).values
        for form in (f"{operator} {{ all_rows ; {name} }}" for operator in ("sum", "max")):
            assert execute(form, held) == execute(form, small)


def test_evidence_and_pages_show_a_bounded_part(held_by, tmp_path):
    held, small = held_by("parquet", ORDERS), Table(write_csv(tmp_path / "orders.csv", ORDERS))
    pages = []
    for table in (held, small):
        pages.append(render_page(table, statements := describe(table, 14), "Orders"))
    charts = [[part.partition("</figure>")[0] for part in page.split("<figure")[1:]] for page in pages]
    assert charts[0] == charts[1] and len(charts[0]) > 8
    for statement in statements:
        cells = execute(statement.form, held, return_evidence=True)[1]
        assert cells and set(cells) <= set(statement.evidence) and len(cells) <= 12 * EVIDENCE_ROWS


def test_more_odd_cells_than_may_be_fetched(held_by):
    columns = {"street": [f"Straße {row}" for row in range(SIZE)], "lap": list(map(WRITTEN["laps"], range(SIZE)))}
    table = held_by("duckdb", columns)
    table._body.source.engine.most_cells = 1_200
    assert execute("hop { filter_eq { all_rows ; street ; straße 777 } ; lap }", table) == "12:57.5"
    with pytest.raises(FormError, match=r"over 1,200 different cells, such as '0:00\.5'"):
        execute("max { all_rows ; lap }", table)


def test_more_rows_than_may_be_fetched_are_refused(held_by):
    table = held_by("duckdb", {"size": list(range(200)), "kind": ["a", "b"] * 100})
    table._body.source.engine.most_rows = 150
    assert len(execute("filter_eq { all_rows ; kind ; a }", table)) == 100
    with pytest.raises(InputError, match="over 150 rows"):
        execute("filter_all { all_rows ; kind }", table)
