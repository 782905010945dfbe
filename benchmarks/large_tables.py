"""Time `describe` and DuckDB's SUMMARIZE on large files, each as a process of its own. Use an idle machine.

python benchmarks/large_tables.py FOLDER [--write-only]

The files are written to the folder once, and take 1 GB.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

CASES = (("parquet", 1_000_000), ("parquet", 10_000_000), ("csv", 1_000_000))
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


def measured(*arguments):
    """Run Python with these arguments, and return its seconds, its seconds of CPU and its peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {arguments}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write-only", action="store_true")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    paths = {(kind, rows): options.folder / f"orders{rows}.{kind}" for kind, rows in CASES}
    for (_, rows), path in paths.items():
        if not path.exists():
            partial = path.with_stem("partial")
            measured("-c", _DUCKDB, f"COPY ({orders(rows)}) TO '{partial}'")
            partial.rename(path)
    if options.write_only:
        return
    print("| File | Rows | `SUMMARIZE` | `describe` | Ratio | Ratio of CPU time | Peak memory |\n" + "|---" * 7 + "|")
    seconds = []
    for (kind, rows), path in paths.items():
        theirs, their_cpu, _ = measured("-c", _DUCKDB, f"SUMMARIZE FROM '{path}'")
        ours, cpu, memory = measured("-m", "logic2text_cli", "describe", path, "--model", "rules")
        figures = f"{theirs:.1f} s | {ours:.1f} s | {ours / theirs:.1f} | {cpu / their_cpu:.1f} | {memory:,.0f} MB"
        print(f"| {kind} | {rows:,} | {figures} |", flush=True)
        seconds.append(ours)
    print(f"\nTen times the rows take {seconds[1] / seconds[0]:.1f} times as long.")


if __name__ == "__main__":
    main()
