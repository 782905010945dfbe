"""A sweep's file: which recipes are trained, with which seeds, and what they are scored on."""

import hashlib
import json
import math
from dataclasses import asdict, dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, Self

from logic2text.experiments.sweeps.classification import Classification
from logic2text.experiments.sweeps.generation import Generation
from logic2text.experiments.sweeps.task import Task
from logic2text.training.output_folder import FREE_SETTINGS
from logic2text.training.settings import Settings, normalize_keys, read_settings
from tablelogic import InputError
from tablelogic.errors import did_you_mean
from tablelogic.io import files
from tablelogic.io.records import MAX_FILE_BYTES

SWEEP_VERSION = 1
MAX_RUNS = 10_000
TASKS: dict[str, Task] = {"generation": Generation(), "classification": Classification()}
_KEYS = ("task", "recipe", "settings", "cells", "grid", "seeds", "tests", "metrics", "against", "output_dir")


@dataclass(frozen=True)
class Sweep:
    name: str
    cells: dict[str, list[Settings]]
    """Each cell's runs, one for each seed. A run's folder is named by its settings, so sweeps share equal runs."""
    tests: list[str]
    metrics: list[str]
    folder: Path
    baselines: dict[str, str]
    """For each cell that is compared with another, that one."""

    @classmethod
    def load(cls, path: Path, output_dir: Path | None = None, data_dir: str | None = None) -> Self:
        written = read_settings(path, SWEEP_VERSION)
        if unknown := next((key for key in written if key not in _KEYS), None):
            hint = did_you_mean(unknown, _KEYS) or " A recipe's settings go under 'settings'."
            raise InputError(f"{path}: {unknown!r} is not a part of a sweep.{hint}")
        if not written:
            raise InputError(f"{path} is empty. Give it cells or a grid, as docs/experiments.md shows.")
        folder = output_dir or Path(str(written.get("output_dir") or "outputs/sweeps"))
        if not (task := TASKS.get(str(written.get("task") or "generation").lower())):
            raise InputError(f"{path}: task must be {' or '.join(TASKS)}, not {written['task']!r}")
        kind, titles = task.recipe_class, task.metric_titles
        base = kind.load(path.parent / str(written["recipe"])) if written.get("recipe") else kind()
        shared = normalize_keys(written.get("settings") or {}, f"{path}: settings") | (
            {"data_dir": data_dir} if data_dir else {}
        )
        cells, baselines = {}, {}
        for title, (own, baseline) in _cells(written, path).items():
            if baseline:
                baselines[title] = baseline
            place, settings = f"{path}: {title}", shared | own
            seeds = _as_list(
                settings.pop("seeds", None), _as_list(written.get("seeds"), [settings.get("seed", base.seed)])
            )
            changes = [kind.converted(settings | {"seed": seed}, place) for seed in seeds]
            try:
                recipes = [replace(base, **change) for change in changes]
                cells[title] = [replace(one, output_dir=str(folder / "runs" / _digest(one))) for one in recipes]
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
        metrics = [str(name).lower() for name in _as_list(written.get("metrics"), list(task.default_metrics))]
        if unknown := next((name for name in metrics if name not in titles), None):
            raise InputError(f"{path}: {unknown!r} is not a metric. They are {', '.join(titles)}.")
        tests = list(map(str, _as_list(written.get("tests"), list(task.default_tests))))
        for title, baseline in baselines.items():
            if {run.seed for run in cells[title]}.isdisjoint(run.seed for run in cells[baseline]):
                raise InputError(f"{path}: {title} is compared with {baseline} seed by seed. Give them a common seed.")
        return cls(path.stem, cells, tests, metrics, folder, baselines)

    @property
    def task(self) -> Task:
        return task_of(self.runs[0])

    @property
    def runs(self) -> list[Settings]:
        return list({recipe.output_dir: recipe for recipes in self.cells.values() for recipe in recipes}.values())


def task_of(recipe: Settings) -> Task:
    return next(task for task in TASKS.values() if isinstance(recipe, task.recipe_class))


def _cells(written: dict[str, Any], path: Path) -> dict[str, tuple[dict[str, Any], str | None]]:
    """Return each named cell at each point of the grid: its settings, and the title of its `against` cell."""
    named = written.get("cells") or {"": {}}
    if not isinstance(named, dict):
        raise InputError(f"{path}: cells must hold lines such as 'plain: {{mask: false}}'")
    grid = {
        key: _as_list(values, []) for key, values in normalize_keys(written.get("grid") or {}, f"{path}: grid").items()
    }
    size = len(named) * math.prod(map(len, grid.values())) * len(_as_list(written.get("seeds"), [0]))
    if not 0 < size <= MAX_RUNS:
        raise InputError(f"{path} has {size:,} runs, and a sweep takes from 1 to {MAX_RUNS:,}. Check its grid's lists.")
    against = None if written.get("against") is None else str(written["against"])
    if against is not None and against not in map(str, named):
        raise InputError(f"{path}: against must name one of the cells, not {against!r}")
    cells = {}
    for (name, own), values in product(named.items(), product(*grid.values())):
        point = dict(zip(grid, values, strict=True))
        baseline = None if against in (None, str(name)) else _title(str(against), point)
        cells[_title(str(name), point) or path.stem] = normalize_keys(own or {}, f"{path}: {name}") | point, baseline
    return cells


def _title(name: str, point: dict[str, Any]) -> str:
    return ", ".join(filter(None, [name, *(f"{key} {value}" for key, value in point.items())]))


def _as_list(value: Any, default: list[Any]) -> list[Any]:
    if value is None or value == []:
        return default
    return list({str(item): item for item in value}.values()) if isinstance(value, list) else [value]


def _digest(recipe: Settings) -> str:
    # Defaults are left out, so that a setting added in a later release does not orphan finished runs.
    defaults = asdict(type(recipe)())
    settings = {
        key: value for key, value in asdict(recipe).items() if value != defaults[key] and key not in FREE_SETTINGS
    }
    if not isinstance(task := task_of(recipe), Generation):  # the default task is left out like the other defaults
        settings["task"] = task.outputs_name
    for key, path in task.input_files(recipe).items():
        files.require_file(path, MAX_FILE_BYTES)
        with path.open("rb") as file:
            settings[key] = settings.get(key), hashlib.file_digest(file, "sha256").hexdigest()
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:12]
