"""One generated token sequence, and how sure the model is of it."""

from statistics import fmean
from typing import NamedTuple


class Hypothesis(NamedTuple):
    """Generated tokens up to the end token, with the log-probability of each where the search was asked for them."""

    tokens: list[int]
    log_probabilities: list[float]

    @property
    def confidence(self) -> float:
        """The mean log-probability. A saved processor's `min_confidence` is on this scale."""
        return fmean(self.log_probabilities)
