"""The executor, `describe` and `compare` on tables that are loaded. Run it on an idle machine.

python benchmarks/tables.py [--commands] [--baseline SRC]
"""

import argparse
import csv
import datetime
import warnings
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from timeit import repeat

from large_tables import COMMAND, quickest, table_commands, verdict

from tablelogic import FormError, Table, TableWarning, execute, parse
from tablelogic.io.corpora import read_corpus

SMALL_TABLE = Path(__file__).parents[1] / "examples" / "tables" / "league.csv"
ROWS, MOST_SECONDS = 10_000, 2


def answer(form, table, semantics):
    try:
        return execute(form, table, semantics)
    except FormError:
        return "refused"


def loaded(records):
    return [(parse(r["logic_str"]), Table(r["table_header"], r["table_cont"])) for r in records if r.get("table_cont")]


def print_truth():
    print(
        "| Split | Forms | True, benchmark | True, strict | False, strict | Refused, strict |"
        "\n|---|---|---|---|---|---|"
    )
    for name, split in (("logic2text", "train"), ("logic2text", "validation"), ("logic2text", "test"), ("lcd", "test")):
        pairs = loaded(read_corpus(name, split))
        lenient, strict = (Counter(answer(*pair, semantics) for pair in pairs) for semantics in ("benchmark", "strict"))
        shares = [
            f"{count / len(pairs):.1%}" for count in (lenient[True], strict[True], strict[False], strict["refused"])
        ]
        print(f"| {name} {split} | {len(pairs):,} | {' | '.join(shares)} |")


def print_execution_speed():
    import pandas as pd

    records = read_corpus("logic2text", "validation")
    pairs = loaded(records)

    def with_pandas():
        for record in records:
            frame = pd.DataFrame(record["table_cont"], columns=record["table_header"])
            frame[frame.iloc[:, 0].str.contains(record["table_cont"][0][0], regex=False)]

    def microseconds(work):
        return 1e6 * min(repeat(work, number=1, repeat=5)) / len(records)

    baseline = microseconds(with_pandas)
    print(f"\nA DataFrame and one string filter: {baseline:.0f} µs")
    for semantics in ("strict", "benchmark"):
        ours = microseconds(lambda semantics=semantics: [answer(*pair, semantics) for pair in pairs])
        print(f"One form, {semantics}: {ours:.1f} µs, {ours / baseline:.3f} of that")


def write_table(path, rows):
    """20 columns: names, identifiers, dates, money, percentages, durations, counts, measures and categories."""
    rng = Random(0)
    makers = {
        "customer": lambda row: f"Customer {row}",
        "order id": lambda row: 100_000 + row,
        "date": lambda _: datetime.date(2015, 1, 1) + datetime.timedelta(rng.randrange(3650)),
        "revenue": lambda _: f"${rng.uniform(10, 1e6):,.2f}",
        "discount": lambda _: f"{rng.randrange(400) / 10}%",
        "duration": lambda _: f"{rng.randrange(180)}:{rng.randrange(60):02}",
    }
    makers |= {name: lambda _: rng.randrange(5000) for name in ("visits", "returns", "points", "calls")}
    makers |= {
        name: lambda _: f"{rng.gauss(500, 100):.4f}" for name in ("weight", "height", "score", "distance", "speed")
    }
    for size, name in enumerate(("status", "region", "segment", "product", "city"), start=1):
        makers[name] = lambda _, size=size, name=name: f"{name.title()} {rng.randrange(3**size)}"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([makers, *([make(row) for make in makers.values()] for row in range(rows))])


def print_command_speed(baseline, runs=3):
    print("| Rows | Command | Time | CPU time | Peak memory | Target |\n" + "|---" * 6 + "|")
    for rows, name, arguments in (("", "`--help`", ["--help"]), ("A few", "`describe`", ["describe", SMALL_TABLE])):
        ours, outcome = quickest([*COMMAND, *arguments], 2 * runs), ""
        if baseline:
            theirs = quickest([*COMMAND, *arguments], 2 * runs, {"PYTHONPATH": str(baseline)})
            outcome = verdict(f"the baseline's {theirs.seconds:.2f} s", ours.seconds <= theirs.seconds)
        print(f"| {rows} | {name} | {ours} | {outcome} |", flush=True)
    with TemporaryDirectory() as folder:
        whole, *halves = (Path(folder, f"{name}.csv") for name in ("table", "earlier", "later"))
        write_table(whole, ROWS)
        header, *lines = whole.read_text("utf-8").splitlines(keepends=True)
        for path, half in zip(halves, (lines[: ROWS // 2], lines[ROWS // 2 :]), strict=True):
            path.write_text("".join([header, *half]), "utf-8")
        target, limit = f"{MOST_SECONDS} s", MOST_SECONDS
        for name, arguments in table_commands(whole, halves).items():
            ours = quickest(arguments, runs)
            print(f"| {ROWS:,} | {name} | {ours} | {verdict(target, ours.seconds <= limit)} |", flush=True)
            if name == "`describe`":
                target, limit = name, ours.seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--commands", action="store_true", help="time only the commands, which needs no corpus")
    parser.add_argument("--baseline", type=Path, help="the src folder of a version to compare the start-up with")
    options = parser.parse_args()
    warnings.simplefilter("ignore", TableWarning)
    print_command_speed(options.baseline)  # first, since a child's peak memory starts from its parent's
    if not options.commands:
        print_execution_speed()
        print()
        print_truth()
