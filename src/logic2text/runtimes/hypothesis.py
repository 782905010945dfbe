"""One generated token sequence, and how sure the model is of it."""

from collections.abc import Callable
from statistics import fmean
from typing import NamedTuple

POOLINGS: dict[str, Callable[[list[float]], float]] = {"mean": fmean, "sum": sum, "min": min}


class Hypothesis(NamedTuple):
    """Generated tokens up to the end token, with the log-probability of each where the search was asked for them."""

    tokens: list[int]
    log_probabilities: list[float]

    def confidence(self, pooling: str) -> float:
        """Return the tokens' log-probabilities as one number, by one of `POOLINGS`."""
        return POOLINGS[pooling](self.log_probabilities)
