"""Sweeps over models that turn forms into sentences."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

from transformers.trainer_utils import PREFIX_CHECKPOINT_DIR

from logic2text.experiments.sweeps.task import Task
from logic2text.generation.writer import Writer
from logic2text.loading import load_trained
from logic2text.training import Recipe, run
from tablelogic import InputError
from tablelogic.counterfactual.edit_mixture import EditMixture, read_shares
from tablelogic.evaluation import report, scores
from tablelogic.evaluation.scores import Records
from tablelogic.io.corpora import SPLITS, corpus_file, is_split
from tablelogic.io.records import form_of, read_records

EDITED_EXAMPLES = 400


class Generation(Task):
    recipe_class = Recipe
    metric_titles = scores.METRIC_TITLES
    default_metrics = ("blec_star", "blec", "bleu")
    default_tests = ("test", "lcd")
    outputs_name = "sentences"
    counts_of = staticmethod(scores.counts_of)
    metrics_of = staticmethod(scores.metrics_of)
    control_rows = staticmethod(report.control_rows)

    def input_files(self, recipe: Recipe) -> Mapping[str, Path]:
        names = {key: name for key in ("train_file", "validation_file") if (name := getattr(recipe, key))}
        if recipe.natural_share:
            names["natural_share"] = "natural-train"
        return {
            key: corpus_file(*SPLITS[name], recipe.data_dir) if is_split(name) else Path(name)
            for key, name in names.items()
        }

    def load_tests(self, names: Sequence[str], recipes: Sequence[Recipe]) -> dict[str, Records]:
        """Load each test: a split, a file, "edit:TYPE" for the test set under that edit, or "deeper:LEVELS"."""
        edits = {name: next(iter(read_shares(name[5:]))) for name in names if name.lower().startswith("edit:")}
        mixture = edits and EditMixture(recipes[0].read("test"), dict.fromkeys(edits.values(), 1))
        tests: dict[str, Records] = {}
        for name in names:
            if mixture and name in edits:
                rng = Random(name)
                drawn = (mixture.draw(rng, edits[name]) for _ in range(EDITED_EXAMPLES))
                tests[name] = list({record["logic_str"]: record for record in drawn}.values())
            elif name.lower().startswith("deeper:"):
                tests[name] = _deeper(name, recipes[0])
            elif name.lower() in SPLITS:
                tests[name] = recipes[0].read(name.lower())
            elif Path(name).is_file():
                tests[name] = read_records(name)
            else:
                raise InputError(f"the test {name!r} is not a file, edit:TYPE, deeper:N or one of {', '.join(SPLITS)}")
            scores.has_references(tests[name])
        return tests

    def train(self, recipe: Recipe) -> None:
        run.fit(recipe, *run.training_records(recipe))

    def stages(self, recipe: Recipe) -> list[Recipe]:
        steps = range(recipe.checkpoint_steps, recipe.steps, recipe.checkpoint_steps) if recipe.keep_checkpoints else ()
        folders = {step: Path(recipe.output_dir, f"{PREFIX_CHECKPOINT_DIR}-{step}") for step in steps}
        return [*(replace(recipe, steps=step, output_dir=str(folder)) for step, folder in folders.items()), recipe]

    def predictor(self, recipe: Recipe) -> Callable[[Records], list[str]]:
        return Writer(*load_trained(recipe.output_dir), recipe.exact).sentences

    def inputs(self, recipe: Recipe, test: Records) -> list[Any]:
        return [recipe.exact, *((record.get("topic"), record["logic_str"]) for record in test)]

    def training_size(self, recipe: Recipe) -> int:
        return recipe.steps * recipe.batch_size * recipe.gradient_accumulation


def _deeper(name: str, recipe: Recipe) -> Records:
    levels = name.partition(":")[2].strip()
    if not levels.isdecimal():
        raise InputError(f"the test {name!r} must end in a number of levels, as in deeper:4")
    records = chain.from_iterable(run.sets_to_report(recipe).values())
    if deeper := [record for record in records if form_of(record).root.depth() > int(levels)]:
        return deeper
    raise InputError(f"the test {name!r} is empty: no test form has more than {levels} levels")
