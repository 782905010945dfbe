"""The linear Gaussian model of the paper's section 2: closed forms, and a simulation to hold them against.

The label y is ±1, and each feature is drawn from N(y·mean, deviation²). An edit flips the label and moves the edited
features by -2y·mean. At test time the spurious features are N(0, 1). docs/reproduction.md derives it.
"""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

Edits = Literal["none", "full", "incomplete"]


@dataclass(frozen=True)
class LinearModel:
    """The means of three groups of features. Incomplete edits touch the first robust group alone."""

    first_robust: tuple[float, ...]
    second_robust: tuple[float, ...]
    spurious: tuple[float, ...]
    robust_deviation: float = 1
    spurious_deviation: float = 1

    @classmethod
    def of_proposition_1(cls, edited_share: float) -> Self:
        """Build the model with unit norms and deviations, and this share of the robust signal in the first group."""
        return cls((edited_share**0.5,), ((1 - edited_share) ** 0.5,), (1,))

    def weights(self, edits: Edits) -> np.ndarray:
        """Return the least-squares weights on infinite data. Robust features that no edit touches get none."""
        mean = self._mean if edits == "none" else self._mean * self._edited(edits)
        scaled = mean / self._deviation**2
        return scaled / (1 + mean @ scaled)

    def error(self, edits: Edits) -> float:
        """Return the expected squared distance from the robust model's output, at test time."""
        gap, is_robust = self.weights("full") - self.weights(edits), self._edited("full")
        deviation = np.where(is_robust, self.robust_deviation, 1)
        return float(np.sum((gap * deviation) ** 2) + (gap @ (self._mean * is_robust)) ** 2)

    def simulate(self, edits: Edits, size: int = 200_000, seed: int = 0) -> tuple[np.ndarray, float]:
        """Estimate the weights and the error from samples. The robust model is fitted to the robust features."""
        rng, is_robust = np.random.default_rng(seed), self._edited("full")

        def draw() -> tuple[np.ndarray, np.ndarray]:
            labels = rng.choice([-1.0, 1.0], size)
            return np.outer(labels, self._mean) + rng.normal(0, self._deviation, (size, len(self._mean))), labels

        features, labels = draw()
        robust = np.linalg.lstsq(features * is_robust, labels)[0]
        if edits != "none":
            revised = features - 2 * np.outer(labels, self._mean * self._edited(edits))
            features, labels = np.vstack([features, revised]), np.concatenate([labels, -labels])
        weights = np.linalg.lstsq(features, labels)[0]
        test = np.where(is_robust, draw()[0], rng.normal(size=(size, len(self._mean))))
        return weights, float(np.mean((test @ (robust - weights)) ** 2))

    @property
    def _mean(self) -> np.ndarray:
        return np.array([*self.first_robust, *self.second_robust, *self.spurious], dtype=float)

    @property
    def _deviation(self) -> np.ndarray:
        return np.where(self._edited("full"), self.robust_deviation, self.spurious_deviation)

    def _edited(self, edits: Edits) -> np.ndarray:
        count = len(self.first_robust) + (len(self.second_robust) if edits == "full" else 0)
        return np.arange(len(self._mean)) < count
