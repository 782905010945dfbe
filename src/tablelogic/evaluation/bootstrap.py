"""Intervals and tests for any metrics that are functions of summed per-example counts."""

from collections.abc import Callable, Sequence

import numpy as np

RESAMPLES = 1000

Metrics = Callable[[np.ndarray], dict[str, float]]
Scores = dict[str, dict[str, float]]


def with_intervals(runs: Sequence[np.ndarray], metrics: Metrics, seed: int = 0) -> Scores:
    """Return each metric's mean over runs on the same examples, with a 95% interval from resampling both."""

    def mean(chosen: Sequence[np.ndarray], rows: np.ndarray | slice) -> dict[str, float]:
        each = [metrics(run[rows].sum(axis=0)) for run in chosen]
        return {name: sum(scores[name] for scores in each) / len(each) for name in each[0]}

    rng, size = np.random.default_rng(seed), len(runs[0])
    samples = [
        mean([runs[index] for index in rng.integers(len(runs), size=len(runs))], rng.integers(size, size=size))
        for _ in range(RESAMPLES)
    ]
    return {name: _summary(value, samples, name) for name, value in mean(runs, slice(None)).items()}


def paired_intervals(first: Sequence[np.ndarray], second: Sequence[np.ndarray], metrics: Metrics) -> Scores:
    """Return the mean difference between paired runs, with an interval. Both sides get the same resamples."""

    def difference(totals: np.ndarray) -> dict[str, float]:
        ours, theirs = map(metrics, np.split(totals, 2))
        return {name: ours[name] - theirs[name] for name in ours}

    return with_intervals([np.hstack(pair) for pair in zip(first, second, strict=True)], difference)


def paired_test(first: np.ndarray, second: np.ndarray, metrics: Metrics, seed: int = 0) -> Scores:
    """Return two systems' difference, with an interval and the `p` of a paired randomisation test."""

    def difference(ours: np.ndarray, theirs: np.ndarray) -> dict[str, float]:
        subtracted = metrics(theirs.sum(axis=0))
        return {name: value - subtracted[name] for name, value in metrics(ours.sum(axis=0)).items()}

    rng, size = np.random.default_rng(seed), len(first)
    samples, by_chance = [], []
    for _ in range(RESAMPLES):
        rows, swapped = rng.integers(size, size=size), rng.random((size, 1)) < 0.5
        samples.append(difference(first[rows], second[rows]))
        by_chance.append(difference(np.where(swapped, second, first), np.where(swapped, first, second)))
    results = {}
    for name, value in difference(first, second).items():
        as_large = sum(abs(sample[name]) >= abs(value) - 1e-9 for sample in by_chance)
        results[name] = _summary(value, samples, name) | {"p": (1 + as_large) / (1 + RESAMPLES)}
    return results


def _summary(value: float, samples: Sequence[dict[str, float]], name: str) -> dict[str, float]:
    low, high = np.percentile([sample[name] for sample in samples], [2.5, 97.5])
    return {"score": float(value), "low": float(low), "high": float(high)}
