"""What a sweep needs to know of the kind of model that it trains."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from logic2text.training.settings import Settings
from tablelogic.evaluation.bootstrap import Scores

Test = Sequence[Any]


class Task(ABC):
    """`recipe` is of the task's own `recipe_class`, and a test is whatever its `load_tests` gives."""

    recipe_class: ClassVar[type[Settings]]
    metric_titles: ClassVar[Mapping[str, str]]
    default_metrics: ClassVar[Sequence[str]]
    default_tests: ClassVar[Sequence[str]]
    outputs_name: ClassVar[str]

    @abstractmethod
    def input_files(self, recipe: Any) -> Mapping[str, Path]:
        """The user's files that the run reads, each under a key of its own."""

    @abstractmethod
    def load_tests(self, names: Sequence[str], recipes: Sequence[Any]) -> dict[str, Test]:
        """Refuses, before anything is trained, a test that does not suit the runs."""

    @abstractmethod
    def train(self, recipe: Any) -> None:
        """Resumes from any checkpoint, and leaves the model in the recipe's output folder."""

    @abstractmethod
    def predictor(self, recipe: Any) -> Callable[[Test], list[str]]: ...

    @abstractmethod
    def inputs(self, recipe: Any, test: Test) -> list[Any]:
        """All that the outputs depend on beside the weights, JSON-ready."""

    @abstractmethod
    def counts_of(self, test: Test, outputs: Sequence[str], /) -> np.ndarray: ...

    @abstractmethod
    def metrics_of(self, totals: np.ndarray) -> dict[str, float]: ...

    @abstractmethod
    def control_rows(self, test: Test, /) -> dict[str, Scores]: ...

    @abstractmethod
    def training_size(self, recipe: Any) -> int: ...

    def test_size(self, test: Test) -> int:
        return len(test)

    def is_trivial(self, metrics: Mapping[str, float], controls: Mapping[str, Scores], /) -> bool:
        """Whether a model that learned nothing could score this on a test."""
        return False
