import datetime
import gzip
import io
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import datasets
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import LEAGUE
from tablelogic import InputError, Table, describe, execute
from tablelogic.table import as_table
from tablelogic.tables.time_values import Grain

pytestmark = pytest.mark.filterwarnings("error::tablelogic.TableWarning")

ARROW = pa.table(
    {
        "name": ["a", "b", None],
        "share": pa.array([0.1, 1.234, None], pa.float32()),
        "big": [2**63 - 1, None, 1],
        "price": [Decimal("1.234"), Decimal("2.000"), None],
        "day": [datetime.date(2024, 1, 2), None, datetime.date(2024, 3, 4)],
    }
)
ROWS = [
    ("a", "0.1", str(2**63 - 1), "1.234", "2024-01-02"),
    ("b", "1.234", "", "2.000", ""),
    ("", "", "1", "", "2024-03-04"),
]
SOURCES = {
    "arrow": lambda: ARROW,
    "arrow batches": ARROW.to_reader,
    "pandas": lambda: ARROW.to_pandas(integer_object_nulls=True),
    "pandas on arrow": lambda: ARROW.to_pandas(types_mapper=pd.ArrowDtype),
    "polars": lambda: pl.from_arrow(ARROW),
    "lazy polars": lambda: pl.from_arrow(ARROW).lazy(),
    "duckdb": lambda: duckdb.from_arrow(ARROW),
    "datasets": lambda: datasets.Dataset(ARROW),
    "streamed datasets": lambda: datasets.Dataset(ARROW).to_iterable_dataset(),
}


@pytest.mark.parametrize("make", [Table, Table.from_dataframe, as_table])
@pytest.mark.parametrize("source", SOURCES)
def test_every_frame_gives_the_same_table(source, make):
    table = make(SOURCES[source]())
    assert (list(table.header), table.rows) == (ARROW.column_names, ROWS)
    assert execute("count { filter_eq { all_rows ; share ; 0.1 } }", table) == 1
    assert execute("sum { all_rows ; price }", table) == 3.234


def test_paths_lists_and_dicts():
    assert Table(LEAGUE).rows == as_table(str(LEAGUE)).rows == Table.read(LEAGUE).rows
    assert Table({"a": [1, 2]}).rows == Table([{"a": 1}, {"a": 2}]).rows == [("1",), ("2",)]
    with pytest.raises(InputError, match="from this set"):
        Table({1})


@pytest.mark.parametrize("series", [pd.Series([1, 2], name="n"), pl.Series("n", [1, 2])], ids=["pandas", "polars"])
def test_a_series(series):
    assert (Table(series).header, Table(series).rows) == (("n",), [("1",), ("2",)])


@pytest.mark.parametrize(
    ("index", "header", "first"),
    [
        (pd.Index([7, 3]), (), ()),
        (pd.Index([2019, 2021]), ("index",), ("2019",)),
        (pd.Index(["a", "b"]), ("index",), ("a",)),
        (pd.RangeIndex(2019, 2021, name="year"), ("year",), ("2019",)),
        (pd.period_range("2020Q1", periods=2, freq="Q", name="when"), ("when",), ("2020Q1",)),
        (pd.date_range("2020-01-31", periods=2, name="day"), ("day",), ("2020-01-31",)),
        (pd.MultiIndex.from_tuples([("a", 1), ("b", 2)], names=["k", "j"]), ("k", "j"), ("a", "1")),
        (pd.Index([5, 6], name="n"), (), ()),
        (pd.Index([1, 2], name="n"), ("n (index)",), ("1",)),
    ],
)
def test_an_index_is_a_column_unless_it_only_counts_or_repeats_one(tmp_path, index, header, first):
    frame = pd.DataFrame({"n": [5, 6]}, index)
    frame.to_parquet(tmp_path / "a.parquet")
    for table in (Table(frame), Table(tmp_path / "a.parquet")):
        assert (table.header, table.rows[0]) == ((*header, "n"), (*first, "5"))


def test_a_series_keeps_the_numbers_that_label_it():
    assert Table(pd.Series([5, 5, 7]).value_counts()).rows == [("5", "2"), ("7", "1")]


def test_loose_scalars_of_numpy_and_pandas():
    table = Table(["x", "y"], [[np.float32(1.234), pd.NaT], [np.float32("nan"), 1], [pd.NA, 2]])
    assert (table.column("x").values, table.column("y").values) == ([Decimal("1.234"), None, None], [None, 1, 2])


def test_an_sql_interval_is_a_duration():
    assert Table(duckdb.sql("select interval 90 minute as wait")).column("wait").values == [5400]


def test_typed_time_keeps_its_kind():
    frame = pd.DataFrame(
        {
            "week": pd.period_range("2020-01-06", periods=2, freq="W"),
            "at": [datetime.time(10, 30), datetime.time(11)],
            "when": pd.date_range("2024-03-30 09:00", periods=2, tz="Europe/Berlin"),
            "lag": pd.to_timedelta([-90, 3600], "s"),
        }
    )
    table = Table(frame)
    assert [table.column(at).grain for at in range(3)] == [Grain.WEEK, Grain.TIME_OF_DAY, Grain.MOMENT]
    assert table.column("lag").values == [-90, 3600]


def test_a_dataset_shows_its_chosen_rows_and_its_classes_by_name():
    features = datasets.Features({"label": datasets.ClassLabel(names=["bad", "good"])})
    dataset = datasets.Dataset.from_dict({"label": [0, 1, 1]}, features)
    assert Table(dataset.select([2, 0])).rows == [("good",), ("bad",)]
    with pytest.raises(InputError, match="has splits"):
        Table(datasets.DatasetDict(train=dataset))


@settings(max_examples=200, derandomize=True)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_float_loses_only_binary_noise(number):
    (value,) = Table(["x"], [[number]], decimal=",").column("x").values
    assert float(value) == number or (not number.is_integer() and float(value) == float(f"{number:.12g}"))


def test_binary_noise_is_dropped():
    assert Table({"x": [0.1 + 0.2, 0.12345678901234566]}).rows == [("0.3",), ("0.12345678901234566",)]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "jsonl"])
def test_gzip_and_standard_input(tmp_path, monkeypatch, suffix):
    frame, path = pd.DataFrame({"a": ["x", "y"], "b": [1, 2]}), tmp_path / f"a.{suffix}"
    writers = {"csv": frame.to_csv, "xlsx": frame.to_excel, "parquet": frame.to_parquet}
    writers.get(suffix, lambda path, index: frame.to_json(path, orient="records", lines=True))(path, index=False)
    packed = tmp_path / f"a.{suffix}.gz"
    packed.write_bytes(gzip.compress(path.read_bytes()))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert Table(packed).rows == Table.read("-", file_type=suffix).rows == [("x", "1"), ("y", "2")]


@pytest.mark.parametrize("content", [b'[{"a": 1}]', b"PK\x03\x04\x14\x00", b"PAR1\x15\x00"])
def test_a_pipe_that_is_not_csv_asks_for_its_type(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    with pytest.raises(InputError, match="--file-type"):
        Table("-")


def test_threads_share_a_table():
    def work(table):
        return [table.column(at) for at in range(len(table.header))], [each.text for each in describe(table, n=3)]

    alone = work(Table(LEAGUE))[1]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(6) as pool:
            results = list(pool.map(work, [Table(LEAGUE)] * 6))
    finally:
        sys.setswitchinterval(interval)
    assert results == [(results[0][0], alone)] * 6


def test_a_table_can_be_sent_to_another_process():
    table = Table(LEAGUE)
    assert pickle.loads(pickle.dumps(table)).column(3).values == table.column(3).values
