"""Train a sweep's runs and keep their outputs. A kill loses nothing but the steps since a checkpoint."""

import hashlib
import json
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import torch
from filelock import FileLock

from logic2text.experiments.sweeps.plan import task_of
from logic2text.experiments.sweeps.task import Test
from logic2text.training.output_folder import cached_json, train_once
from logic2text.training.settings import Settings


def outputs_of(recipe: Settings, test: Test) -> list[str]:
    return json.loads(_outputs_file(recipe, test).read_text(encoding="utf-8"))


def is_finished(recipe: Settings, tests: Mapping[str, Test]) -> bool:
    stages = task_of(recipe).stages(recipe)
    return all(_outputs_file(stage, test).exists() for stage in stages for test in tests.values())


def finish_all(recipes: Sequence[Settings], tests: Mapping[str, Test], jobs: int) -> None:
    if jobs == 1 or not recipes:
        for number, recipe in enumerate(recipes, start=1):
            print(f"Run {number} of {len(recipes)}: {recipe.output_dir}", file=sys.stderr)
            _finish(recipe, tests)
        return
    threads = max(1, torch.get_num_threads() // jobs)
    with ProcessPoolExecutor(jobs, get_context("spawn"), torch.set_num_threads, (threads,)) as pool:
        for number, _ in enumerate(pool.map(_finish, recipes, [tests] * len(recipes)), start=1):
            print(f"Finished {number} of {len(recipes)} runs", file=sys.stderr)


def _finish(recipe: Settings, tests: Mapping[str, Test]) -> None:
    folder, task = Path(recipe.output_dir), task_of(recipe)
    folder.mkdir(parents=True, exist_ok=True)
    # Another sweep, or a worker that outlived a killed one, may be at the same run.
    with FileLock(folder / "run.lock"), redirect_stdout(sys.stderr):
        stages = task.stages(recipe)
        train_once(recipe, partial(task.train, recipe), kept=[stage.output_dir for stage in stages])
        for stage in stages:
            predict = task.predictor(stage)
            for test in tests.values():
                cached_json(_outputs_file(stage, test), partial(predict, test))


def _outputs_file(recipe: Settings, test: Test) -> Path:
    """Return the file of a run's outputs, which is named by its inputs so that a changed test set is run again."""
    task = task_of(recipe)
    digest = hashlib.sha256(json.dumps(task.inputs(recipe, test)).encode()).hexdigest()[:12]
    return Path(recipe.output_dir, f"{task.outputs_name}-{digest}.json")
