import os
import shutil
import sqlite3

import duckdb
import pyarrow
import pytest
from pyarrow import parquet

from support.engines import write_csv
from tablelogic import Table
from tablelogic.engines.source import Lazy

_POSTGRES_TYPES = {"string": "text", "double": "float8", "float": "real", "int64": "bigint", "bool": "boolean"}
_POSTGRES_TYPES |= {"date32[day]": "date", "timestamp[us]": "timestamp", "timestamp[us, tz=UTC]": "timestamptz"}


@pytest.fixture(autouse=True)
def no_walks(monkeypatch):
    """Whatever walks over an engine's column would fetch a table of any size."""
    monkeypatch.setattr(Lazy, "__iter__", lambda _: pytest.fail("every row was fetched"))


@pytest.fixture(scope="session")
def postgres_url():
    if not (url := os.environ.get("LOGIC2TEXT_POSTGRES")):
        pytest.skip("needs a PostgreSQL server of its own: run `make postgres-check`")
    return url


@pytest.fixture
def postgres(postgres_url):
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as connection:
        yield connection


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    if not os.environ.get("LOGIC2TEXT_SPARK") or not shutil.which("java"):
        pytest.skip("needs Java and pyspark, and some minutes: run `make spark-check`")
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {"driver.host": "127.0.0.1", "ui.enabled": "false", "sql.shuffle.partitions": "1"}
    settings |= {"sql.warehouse.dir": str(tmp_path_factory.mktemp("spark")), "ui.showConsoleProgress": "false"}
    settings |= {"sql.session.timeZone": "UTC", "sql.codegen.wholeStage": "false", "sql.adaptive.enabled": "false"}
    session = SparkSession.builder.master("local[1]").config(map={f"spark.{k}": v for k, v in settings.items()})
    with session.getOrCreate() as session:
        yield session


@pytest.fixture
def held_by(request, tmp_path_factory):
    """Puts some columns into the named engine, and opens them there as the table `orders`."""

    def opened(engine, columns, **options):
        (folder := tmp_path_factory.mktemp(engine) / "orders").mkdir()
        if engine == "csv":  # a folder is scanned whatever its size
            write_csv(folder / "all.csv", columns)
            return Table.read(folder, **options)
        typed = pyarrow.table(columns)
        for number, start in enumerate(range(0, len(typed), size := -(-len(typed) // 2))):
            parquet.write_table(typed[start : start + size], folder / f"{number}.parquet")
        if engine == "parquet":
            return Table.read(folder, **options)
        if engine == "duckdb":
            (connection := duckdb.connect()).from_arrow(typed).create("orders")
        elif engine == "spark":
            connection = request.getfixturevalue("spark")
            parquet.write_table(typed, whole := folder.with_suffix(".parquet"))
            connection.read.parquet(str(whole)).createOrReplaceTempView("orders")
        else:
            connection = sqlite3.connect(":memory:") if engine == "sqlite" else request.getfixturevalue("postgres")
            _fill(connection, typed)
        return Table.from_sql(connection, "orders", **options)

    return opened


def _fill(connection, typed):
    kinds = [_POSTGRES_TYPES.get(str(field.type), "numeric") for field in typed.schema]
    names = ['"' + name.replace('"', '""') + '"' for name in typed.column_names]
    connection.execute("DROP TABLE IF EXISTS orders")
    connection.execute(f"CREATE TEMP TABLE orders ({', '.join(map(' '.join, zip(names, kinds, strict=True)))})")
    rows = list(zip(*(column.to_pylist() for column in typed.columns), strict=True))
    if isinstance(connection, sqlite3.Connection):
        plain = [[cell if isinstance(cell, str | float | None) else str(cell) for cell in row] for row in rows]
        connection.executemany(f"INSERT INTO orders VALUES ({', '.join('?' * len(names))})", plain)
        return
    with connection.cursor().copy("COPY orders FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
