"""A finished sweep's means and intervals, as JSON and as Markdown."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from tqdm.auto import tqdm

from logic2text.experiments.sweeps.plan import TASKS, Sweep
from logic2text.experiments.sweeps.runs import outputs_of
from logic2text.experiments.sweeps.task import Test
from logic2text.training.settings import Settings
from tablelogic.evaluation.bootstrap import RESAMPLES, paired_intervals, with_intervals
from tablelogic.evaluation.report import difference_cell, score_cell
from tablelogic.io.markdown import markdown_table

RESULTS_VERSION = 1
_TITLES = {name: title for task in TASKS.values() for name, title in task.metric_titles.items()}


def build_results(sweep: Sweep, tests: Mapping[str, Test]) -> dict[str, Any]:
    """Score a finished sweep, as JSON-ready data. A cell has an entry for each stage at which it is scored."""
    cells, task, metrics_of = [], sweep.task, sweep.task.metrics_of
    controls = {name: task.control_rows(test) for name, test in tests.items()}
    recipes = {run.output_dir: run for recipe in sweep.runs for run in task.stages(recipe)}
    counts = {
        folder: {name: task.counts_of(test, outputs_of(run, test)) for name, test in tests.items()}
        for folder, run in tqdm(recipes.items(), "Scoring runs", delay=2, disable=None)
    }

    def counted(runs: Sequence[Settings], name: str) -> list[np.ndarray]:
        return [counts[run.output_dir][name] for run in runs]

    for title, stage in tqdm(_stages(sweep), "Resampling", delay=2, disable=None):
        runs: list[dict[str, Any]] = [
            {
                "recipe": _as_json(run),
                "scores": {name: metrics_of(its.sum(axis=0)) for name, its in counts[run.output_dir].items()},
            }
            for run in stage
        ]
        for recipe, run in zip(stage, runs, strict=True):
            if all(task.is_trivial(run["scores"][name], controls[name]) for name in tests):
                warnings.warn(
                    f"{title}, seed {recipe.seed}, beats the control on no test, and counts in its row's mean. "
                    "Try a lower learning rate, or more epochs or examples.",
                    stacklevel=2,
                )
        scores = {name: with_intervals(counted(stage, name), metrics_of) for name in tests}
        cell = {"name": title, "examples": task.training_size(stage[0]), "scores": scores, "runs": runs}
        if pairs := _with_baseline(sweep, title, stage):
            ours, theirs = zip(*pairs, strict=True)
            gains = {name: paired_intervals(counted(ours, name), counted(theirs, name), metrics_of) for name in tests}
            cell["difference"] = {"against": sweep.baselines[title], "seeds": len(pairs), "scores": gains}
        cells.append(cell)
    return {
        "format_version": RESULTS_VERSION,
        "tests": {name: {"examples": task.test_size(test), "controls": controls[name]} for name, test in tests.items()},
        "metrics": sweep.metrics,
        "cells": cells,
    }


def _stages(sweep: Sweep) -> list[tuple[str, Sequence[Settings]]]:
    """Return each cell's title with its seeds' recipes, at each stage."""
    cells = sweep.cells.items()
    return [(title, stage) for title, runs in cells for stage in zip(*map(sweep.task.stages, runs), strict=True)]


def _with_baseline(sweep: Sweep, title: str, stage: Sequence[Settings]) -> list[tuple[Settings, Settings]]:
    """Pair each run with the baseline's of its seed: finished with finished, and checkpoints at equal length."""
    if title not in sweep.baselines:
        return []
    theirs, size = sweep.cells[sweep.baselines[title]], sweep.task.training_size
    if stage[0] not in sweep.cells[title]:
        theirs = [one for run in theirs for one in sweep.task.stages(run) if size(one) == size(stage[0])]
    return [(ours, other) for ours in stage for other in theirs if ours.seed == other.seed]


def format_results(results: Mapping[str, Any]) -> str:
    tests = results["tests"]
    columns = [(name, metric) for name in tests for metric in results["metrics"]]

    def figures(scores: Mapping[str, Any], shown: Callable[[Any], str] = score_cell) -> list[str]:
        return [shown(scores[name][key]) if key in scores[name] else "" for name, key in columns]

    rows = [["", "Examples", "Seeds", *(f"{name} {_TITLES[metric]}" for name, metric in columns)]]
    for cell in results["cells"]:
        rows.append([cell["name"], f"{cell['examples']:,}", str(len(cell["runs"])), *figures(cell["scores"])])
    for control in dict.fromkeys(control for test in tests.values() for control in test["controls"]):
        rows.append(
            [control, "", "", *figures({name: test["controls"].get(control, {}) for name, test in tests.items()})]
        )
    note = f"Means over seeds. In brackets: 95% intervals from {RESAMPLES:,} resamples of examples and seeds."
    if compared := [(cell, cell["difference"]) for cell in results["cells"] if "difference" in cell]:
        note += " A difference is paired: both cells get the same examples and seeds."
    for cell, gain in compared:
        title = f"{cell['name']} less {gain['against']}"
        rows.append([title, f"{cell['examples']:,}", str(gain["seeds"]), *figures(gain["scores"], difference_cell)])
    return f"{markdown_table(rows)}\n\n{note}"


def _as_json(recipe: Settings) -> dict[str, Any]:
    return {name: "inf" if value == math.inf else value for name, value in asdict(recipe).items()}
