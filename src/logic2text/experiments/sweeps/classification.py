"""Sweeps over sequence classifiers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from logic2text.experiments.classification import run
from logic2text.experiments.classification.classifier import Classifier
from logic2text.experiments.classification.recipe import ClassifierRecipe
from logic2text.experiments.sweeps.task import Task
from logic2text.training.run import uses_bf16
from pairaudit import scores
from pairaudit.examples import Cluster, examples_of
from tablelogic import InputError
from tablelogic.evaluation.bootstrap import Scores, with_intervals

Clusters = Sequence[Cluster]
_CONTROL = "commonest label"


class Classification(Task):
    recipe_class = ClassifierRecipe
    metric_titles = scores.METRIC_TITLES
    default_metrics = ("accuracy",)
    default_tests = ("snli:test", "mnli")
    outputs_name = "labels"
    counts_of = staticmethod(scores.counts_of)
    metrics_of = staticmethod(scores.metrics_of)

    def input_files(self, recipe: ClassifierRecipe) -> Mapping[str, Path]:
        return {name.source: Path(name.source) for name in recipe.set_names if name.is_file}

    def load_tests(self, names: Sequence[str], recipes: Sequence[ClassifierRecipe]) -> dict[str, Clusters]:
        tests: dict[str, Clusters] = {name: recipes[0].read(name) for name in names}
        relatives = {name: examples_of(recipes[0].with_relatives(name)) for name in names}
        for recipe in dict.fromkeys(
            replace(one, seed=one.seed if one.resample else 0, output_dir="") for one in recipes
        ):
            examples, _ = recipe.examples()
            trained_on, labels = {one.key for one in examples}, sorted({one.label for one in examples})
            for name, test in tests.items():
                scores.require_known_labels(examples_of(test), labels)
                if leak := next((example for example in relatives[name] if example.key in trained_on), None):
                    raise InputError(
                        f"{leak.origin} is in a training set, and it or a relative is in the test {name}. "
                        "To split one file with each seed beside its revisions, name FILE:train and FILE:test."
                    )
        return tests

    def train(self, recipe: ClassifierRecipe) -> None:
        run.fit(recipe, *recipe.examples())

    def predictor(self, recipe: ClassifierRecipe) -> Callable[[Clusters], list[str]]:
        classifier = Classifier.load(recipe.output_dir, recipe.max_length, uses_bf16(recipe))
        return lambda test: classifier.labels(self.inputs(recipe, test))

    def inputs(self, recipe: ClassifierRecipe, test: Clusters) -> list[Any]:
        return [example.texts for example in examples_of(test)]

    def control_rows(self, test: Clusters) -> dict[str, Scores]:
        counts = scores.counts_of(test, scores.commonest_label(test))
        return {_CONTROL: with_intervals([counts], scores.metrics_of)}

    def is_trivial(self, metrics: Mapping[str, float], controls: Mapping[str, Scores]) -> bool:
        return metrics["accuracy"] <= controls[_CONTROL]["accuracy"]["high"]

    def training_size(self, recipe: ClassifierRecipe) -> int:
        return recipe.size or len(recipe.examples()[0])

    def test_size(self, test: Clusters) -> int:
        return len(examples_of(test))
