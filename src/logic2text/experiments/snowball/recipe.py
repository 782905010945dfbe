"""A SNOWBALL run's settings, and the recipes of its parts."""

from dataclasses import dataclass, fields
from pathlib import Path

from logic2text.experiments.classification.recipe import ClassifierRecipe
from logic2text.experiments.snowball.perturbations import PERTURBATIONS
from logic2text.processing import RERANKER_FOLDER
from logic2text.training.recipe import Recipe
from logic2text.training.settings import setting
from tablelogic import InputError


@dataclass(frozen=True, kw_only=True)
class SnowballRecipe(Recipe):
    """SNOWBALL's settings. Those of `Recipe` apply to the generator, and `edits` perturb the forms."""

    evaluator_backbone: str = setting("facebook/bart-base", "any checkpoint for AutoModelForSequenceClassification")
    evaluator_examples: int = setting(0, "the most pairs that the evaluator learns from in a round; 0 for all", 0)
    evaluator_epochs: int = setting(1, "the evaluator's passes in a round", 1)
    evaluator_learning_rate: float = setting(2e-5, "the evaluator's peak learning rate", 0)
    rounds: int = setting(5, "rounds, the first among them", 1)
    later_steps: int = setting(0, "the generator's steps in each round after the first; 0 for as many as in it", 0)
    perturbed: int = setting(0, "forms that a round perturbs; 0 for all that allow an edit", 0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.ratio or self.lora_rank or self.adapter:
            raise InputError(
                "SNOWBALL makes its own data and trains whole models. Set ratio to 0, with no lora_rank or adapter, "
                "or start from --recipe examples/snowball/cpu.yaml."
            )
        if others := [name for name in self.edits or () if name not in PERTURBATIONS]:
            raise InputError(f"the edit {others[0]!r} does not perturb a form. These do: {', '.join(PERTURBATIONS)}")

    def folder(self, number: int) -> Path:
        """Return a round's folder. Rounds count from 1."""
        return Path(self.output_dir, f"round-{number}")

    def generator(self, number: int) -> Recipe:
        settings = {each.name: getattr(self, each.name) for each in fields(Recipe) if each.name != "edits"}
        settings |= {"output_dir": str(self.folder(number) / "generator"), "seed": self.seed + number - 1}
        if number > 1:
            settings |= {"backbone": self.generator(number - 1).output_dir, "steps": self.later_steps or self.steps}
        return Recipe(**settings)

    def evaluator(self, number: int) -> ClassifierRecipe:
        return ClassifierRecipe(
            backbone=self.evaluator(number - 1).output_dir if number > 1 else self.evaluator_backbone,
            output_dir=str(self.folder(number) / RERANKER_FOLDER),
            seed=self.seed + number - 1,
            train=("snowball",),  # a name for the saved recipe: the run hands over the examples
            size=self.evaluator_examples,
            epochs=self.evaluator_epochs,
            learning_rate=self.evaluator_learning_rate,
            dropout=bool(self.dropout),
            **{name: getattr(self, name) for name in ("batch_size", "freeze_embeddings", "bf16")},
        )
