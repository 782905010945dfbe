"""How often our perturbation types are the authors', and how the audit's time grows.

python benchmarks/pairs.py agreement
python benchmarks/pairs.py growth
"""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from pairaudit.audit import typed_pairs
from pairaudit.perturbations import TYPES
from pairaudit.sets import SetName
from pairaudit.sources import TYPED_FILES
from tablelogic.io.markdown import markdown_table


def agreement():
    rows = [["Pairs", "All", *TYPES]]
    for source, parts in TYPED_FILES.items():
        for part, kinds in parts.items():
            hits = {
                kind: [pair.edit.type == kind for pair in typed_pairs(SetName(source, part, kind).load())]
                for kind in kinds
            }
            every = [hit for some in hits.values() for hit in some]
            figures = [f"{100 * sum(some) / len(some):.1f}" if some else "" for some in (every, *map(hits.get, TYPES))]
            rows.append([f"{source}:{part} ({len(every):,})", *figures])
    return rows


def growth():
    """The whole command, on SNLI's pairs over and over. A new word in each makes the vocabulary grow too."""
    pairs = [(seed, revision) for seed, revisions in SetName("snli").load() for revision in revisions]
    rows = [["Pairs", "Seconds", "Microseconds a pair"]]
    for size in (10_000, 30_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            with Path(folder, "pairs.csv").open("w", newline="", encoding="utf-8") as file:
                writer = csv.writer(file)
                writer.writerow(["premise", "hypothesis", "label", "pair_id"])
                for number, pair in enumerate(islice(cycle(pairs), size)):
                    writer.writerows([f"w{number} {one.texts[0]}", one.texts[1], one.label, number] for one in pair)
            start = time.perf_counter()
            command = [sys.executable, "-m", "logic2text_cli", "audit", "pairs", file.name]
            subprocess.run(command, check=True, capture_output=True)
            seconds = time.perf_counter() - start
        rows.append([f"{size:,}", f"{seconds:.1f}", f"{1e6 * seconds / size:.0f}"])
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=("agreement", "growth"))
    print(markdown_table({"agreement": agreement, "growth": growth}[parser.parse_args().measure]()))
