"""Intervals and tests for plain counts, where a bootstrap would fail on small ones."""

import math
from collections.abc import Iterable

_Z = 1.96

Score = dict[str, float]


def share(count: float, total: int) -> Score:
    """Return a proportion in percent, with Wilson's 95% interval."""
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    score = 100 * count / total
    return {"score": score, "low": min(score, 100 * (middle - reach)), "high": max(score, 100 * (middle + reach))}


def difference(first: Score, second: Score) -> Score:
    """Return the first proportion less the second, with Newcombe's interval."""
    score = first["score"] - second["score"]
    below = math.hypot(first["score"] - first["low"], second["high"] - second["score"])
    above = math.hypot(first["high"] - first["score"], second["score"] - second["low"])
    return {"score": score, "low": score - below, "high": score + above}


def g_statistic(cells: Iterable[tuple[float, float]]) -> float:
    """Return the G statistic of cells, each given as its observed and its expected count."""
    return 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen)


def p_value(statistic: float) -> float:
    """Return the p-value of a G statistic with one degree of freedom."""
    return math.erfc(math.sqrt(max(statistic, 0) / 2))
