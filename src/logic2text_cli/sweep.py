"""Train a grid of recipes and seeds, and write one table. Run it again to go on after a stop."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from logic2text_cli import options as shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sweep", type=Path, help="a YAML file, such as those in examples/sweeps")
    parser.add_argument("--jobs", type=shared.positive, default=1, help="runs side by side (default: 1)")
    parser.add_argument("--output-dir", type=Path, help="for the runs and the table (default: outputs/sweeps)")
    parser.add_argument("--dry-run", action="store_true", help="list the runs, and which are finished")
    shared.add_data_dir(parser)


def run(options: Namespace) -> None:
    from logic2text.experiments.sweeps import runs
    from logic2text.experiments.sweeps.plan import Sweep
    from logic2text.experiments.sweeps.table import build_results, format_results

    sweep = Sweep.load(options.sweep, options.output_dir, options.data_dir)
    tests = sweep.task.load_tests(sweep.tests, sweep.runs)
    unfinished = [recipe for recipe in sweep.runs if not runs.is_finished(recipe, tests)]
    print(f"{len(sweep.runs) - len(unfinished)} of {len(sweep.runs)} runs are finished.", file=sys.stderr)
    if options.dry_run:
        shared.write_lines(
            f"{title}\tseed {recipe.seed}\t{recipe.output_dir}\t{'to do' if recipe in unfinished else 'finished'}"
            for title, recipes in sweep.cells.items()
            for recipe in recipes
        )
        return
    runs.finish_all(unfinished, tests, options.jobs)
    results = build_results(sweep, tests)
    shared.write_lines([json.dumps(results, indent=2)], sweep.folder / f"{sweep.name}.json")
    for path in (sweep.folder / f"{sweep.name}.md", None):
        shared.write_lines([format_results(results)], path)
