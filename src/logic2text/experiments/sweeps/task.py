"""What a sweep needs to know of the kind of model that it trains."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Protocol

import numpy as np

from logic2text.training.settings import Settings
from tablelogic.evaluation.bootstrap import Scores

Test = Sequence[Any]


class Task(Protocol):
    """A kind of model that sweeps train. `recipe` is of its `recipe_class`, and a test is what `load_tests` gives."""

    recipe_class: ClassVar[type[Settings]]
    metric_titles: ClassVar[Mapping[str, str]]
    default_metrics: ClassVar[Sequence[str]]
    default_tests: ClassVar[Sequence[str]]
    outputs_name: ClassVar[str]

    def input_files(self, recipe: Any) -> Mapping[str, Path]:
        """Return the user's files that the run reads, each under a key of its own."""

    def load_tests(self, names: Sequence[str], recipes: Sequence[Any]) -> dict[str, Test]:
        """Load the test sets, and refuse one that does not suit the runs before anything is trained."""

    def train(self, recipe: Any) -> None:
        """Train, resuming from any checkpoint, and save the model in the recipe's output folder."""

    def stages(self, recipe: Any) -> list[Any]:
        """Return a recipe for each of the run's scored models, with its own length and folder. The run is the last."""
        return [recipe]

    def predictor(self, recipe: Any) -> Callable[[Test], list[str]]: ...

    def inputs(self, recipe: Any, test: Test) -> list[Any]:
        """Return all that the outputs depend on beside the weights, as JSON-ready data."""

    def counts_of(self, test: Test, outputs: Sequence[str], /) -> np.ndarray: ...

    def metrics_of(self, totals: np.ndarray) -> dict[str, float]: ...

    def control_rows(self, test: Test, /) -> dict[str, Scores]: ...

    def training_size(self, recipe: Any) -> int: ...

    def test_size(self, test: Test) -> int:
        return len(test)

    def is_trivial(self, metrics: Mapping[str, float], controls: Mapping[str, Scores], /) -> bool:
        """Return whether a model that learned nothing could score this on a test."""
        return False
