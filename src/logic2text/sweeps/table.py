"""A finished sweep's means and intervals, as JSON and as Markdown."""

import math
import warnings
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from tqdm.auto import tqdm

from logic2text.sweeps.plan import TASKS, Sweep
from logic2text.sweeps.runs import outputs_of
from logic2text.sweeps.task import Test
from logic2text.training.settings import Settings
from tablelogic.evaluation.bootstrap import RESAMPLES, with_intervals
from tablelogic.evaluation.report import score_cell
from tablelogic.io.markdown import markdown_table

RESULTS_VERSION = 1
_TITLES = {name: title for task in TASKS.values() for name, title in task.metric_titles.items()}


def build_results(sweep: Sweep, tests: Mapping[str, Test]) -> dict[str, Any]:
    cells, task, metrics_of = [], sweep.task, sweep.task.metrics_of
    controls = {name: task.control_rows(test) for name, test in tests.items()}
    for title, recipes in tqdm(sweep.cells.items(), "Scoring cells", delay=2, disable=None):
        counts = {
            name: [task.counts_of(test, outputs_of(run, test)) for run in recipes] for name, test in tests.items()
        }
        runs: list[dict[str, Any]] = [
            {"recipe": _as_json(run), "scores": {name: metrics_of(counts[name][at].sum(axis=0)) for name in tests}}
            for at, run in enumerate(recipes)
        ]
        for recipe, run in zip(recipes, runs, strict=True):
            if all(task.is_trivial(run["scores"][name], controls[name]) for name in tests):
                warnings.warn(
                    f"{title}, seed {recipe.seed}, beats the control on no test, and counts in its row's mean. "
                    "Try a lower learning rate, or more epochs or examples.",
                    stacklevel=2,
                )
        scores = {name: with_intervals(counts[name], metrics_of) for name in tests}
        cells.append({"name": title, "examples": task.training_size(recipes[0]), "scores": scores, "runs": runs})
    return {
        "format_version": RESULTS_VERSION,
        "tests": {name: {"examples": task.test_size(test), "controls": controls[name]} for name, test in tests.items()},
        "metrics": sweep.metrics,
        "cells": cells,
    }


def format_results(results: Mapping[str, Any]) -> str:
    tests = results["tests"]
    columns = [(name, metric) for name in tests for metric in results["metrics"]]

    def figures(scores: Mapping[str, Any]) -> list[str]:
        return [score_cell(scores[name][key]) if key in scores[name] else "" for name, key in columns]

    rows = [["", "Examples", "Seeds", *(f"{name} {_TITLES[metric]}" for name, metric in columns)]]
    for cell in results["cells"]:
        rows.append([cell["name"], f"{cell['examples']:,}", str(len(cell["runs"])), *figures(cell["scores"])])
    for control in dict.fromkeys(control for test in tests.values() for control in test["controls"]):
        rows.append(
            [control, "", "", *figures({name: test["controls"].get(control, {}) for name, test in tests.items()})]
        )
    note = f"Means over seeds. In brackets: 95% intervals from {RESAMPLES:,} resamples of examples and seeds."
    return f"{markdown_table(rows)}\n\n{note}"


def _as_json(recipe: Settings) -> dict[str, Any]:
    return {name: "inf" if value == math.inf else value for name, value in asdict(recipe).items()}
