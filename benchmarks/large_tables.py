"""Time `describe`, `compare` and DuckDB's SUMMARIZE on a million rows, each as a whole process. Use an idle machine.

python benchmarks/large_tables.py [--rows N] [--runs N]

The files take 350 MB of the temporary folder.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

COMMAND = ("-m", "logic2text_cli")
_MOST_TIMES_SUMMARIZE = {"parquet": 2, "csv": 3}
_MOST_MEGABYTES = 1_000
_DUCKDB = "import duckdb, sys; duckdb.execute('SET enable_progress_bar = false').execute(sys.argv[1]).fetchall()"


def orders(rows):
    """Return a query for 20 columns, with a trend, unequal groups, a correlation and empty cells to be found."""

    def draw(salt, size):
        return f"CAST(hash(i * 50 + {salt}) % {size} AS BIGINT)"

    day, region = draw(1, 3650), f"CAST(floor(sqrt({draw(2, 81)})) AS BIGINT)"
    columns = {
        "customer": "'Customer ' || i",
        "order id": "100000 + i",
        "date": f"DATE '2015-01-01' + CAST({day} AS INT)",
        "updated": f"TIMESTAMP '2015-01-01' + to_seconds({draw(3, 300_000_000)})",
        "region": f"'Region ' || {region}",
        "revenue": f"(1000 + 20 * {day} + {draw(4, 100_000)}) / 100",
        "discount": f"CASE WHEN {draw(5, 10)} > 0 THEN {draw(6, 400)} / 10 END",
        "distance": f"({draw(7, 5_000_000)} + 200000 * {region}) / 10000",
        "delay": f"({draw(7, 5_000_000)} + {draw(8, 5_000_000)}) / 100000",
        "late": f"{draw(9, 100)} < 5 + 4 * {region}",
    }
    columns |= {name: draw(salt, 5000) for salt, name in enumerate(("visits", "returns", "points"), 10)}
    columns |= {name: f"{draw(salt, 10**7)} / 10000" for salt, name in enumerate(("weight", "height", "score"), 20)}
    for salt, (name, size) in enumerate({"status": 3, "segment": 27, "product": 81, "city": 243}.items(), 30):
        columns[name] = f"'{name.title()} ' || {draw(salt, size)}"
    listed = ", ".join(f'{expression} AS "{name}"' for name, expression in columns.items())
    return f"SELECT {listed} FROM range({rows}) AS numbers(i)"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s | {self.cpu_seconds:.2f} s | {self.megabytes:,.0f} MB"


def measured(arguments: Sequence, environment: Mapping[str, str] | None = None) -> Cost:
    """Run Python with these arguments, and return what it cost. It may cache bytecode, as an installed package does."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(environment or {})}
    command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)


def quickest(arguments: Sequence, runs: int, environment: Mapping[str, str] | None = None) -> Cost:
    return min(measured(arguments, environment) for _ in range(runs))


def table_commands(whole: Path, halves: Sequence[Path]) -> dict[str, tuple]:
    return {
        "`describe`": (*COMMAND, "describe", whole),
        "`compare`, two periods": (*COMMAND, "compare", whole),
        "`compare`, two halves": (*COMMAND, "compare", *halves),
    }


def verdict(target: str, is_met: bool) -> str:
    return f"{target}: {'met' if is_met else 'missed'}"


def write_files(folder: Path, kind: str, rows: int) -> list[Path]:
    """Write the whole table and its two halves, and return their paths."""
    parts = {"orders": "", "earlier": f"LIMIT {rows // 2}", "later": f"OFFSET {rows // 2}"}
    paths = [folder / f"{name}.{kind}" for name in parts]
    copies = (f"COPY (FROM orders {part}) TO '{path}'" for part, path in zip(parts.values(), paths, strict=True))
    measured(("-c", _DUCKDB, f"CREATE TABLE orders AS {orders(rows)}; {'; '.join(copies)}"))
    return paths


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=2, help="of each command, of which the quickest counts")
    options = parser.parse_args()
    print("| File | Command | Time | CPU time | Peak memory | Times `SUMMARIZE` | Target |\n" + "|---" * 7 + "|")
    for kind, most in _MOST_TIMES_SUMMARIZE.items():
        with TemporaryDirectory() as folder:
            whole, *halves = write_files(Path(folder), kind, options.rows)
            theirs = quickest(("-c", _DUCKDB, f"SUMMARIZE FROM '{whole}'"), options.runs)
            print(f"| {kind} | `SUMMARIZE` | {theirs} | 1.0 | |", flush=True)
            target, limit = f"{most} times", most * theirs.seconds
            for name, arguments in table_commands(whole, halves).items():
                ours = quickest(arguments, options.runs)
                outcome = verdict(f"{target}, 1 GB", ours.seconds <= limit and ours.megabytes < _MOST_MEGABYTES)
                print(f"| {kind} | {name} | {ours} | {ours.seconds / theirs.seconds:.1f} | {outcome} |", flush=True)
                if name == "`describe`":
                    target, limit = name, ours.seconds


if __name__ == "__main__":
    main()
