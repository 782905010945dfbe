"""How likely chance alone is to give what a table shows. Each `of_` function is a p-value under one null.

numpy is imported where it is used, so that commands that search no table start without it.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple


class Moments(NamedTuple):
    filled: int
    total: float
    squares: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Moments":
        return cls(len(values), math.fsum(values), math.fsum(value * value for value in values))

    @property
    def mean(self) -> float:
        return self.total / self.filled

    @property
    def scatter(self) -> float:
        """The sum of squares about the mean."""
        return max(0.0, self.squares - self.total * self.mean) if self.filled else 0.0

    @property
    def variance(self) -> float:
        return self.scatter / max(self.filled - 1, 1)

    def without(self, value: float) -> "Moments":
        return Moments(self.filled - 1, self.total - value, self.squares - value * value)


def explained_share(groups: Sequence[Moments]) -> float:
    """Of the variance, by the groups; less what so many groups would explain by chance."""
    whole = _pooled(groups)
    within = sum(group.scatter for group in groups) / max(whole.filled - len(groups), 1)
    return max(0.0, 1 - within / whole.variance) if whole.variance else 0.0


def of_means(groups: Sequence[Moments]) -> float:
    """The analysis of variance."""
    groups = [group for group in groups if group.filled]
    whole, within = _pooled(groups), sum(group.scatter for group in groups)
    return _of_variance_ratio(whole.scatter - within, len(groups) - 1, within, whole.filled - len(groups))


def of_leader(largest: float, total: float, squares: float, groups: int) -> float:
    """That the largest of the groups' totals is so large, if each row had been put in a group at random."""
    size = total * total / squares  # the rows that count, where amounts are unequal
    return groups * of_rates_against(largest / total * size, size, 1 / groups) / 2


def of_rates_against(hits: float, size: float, rate: float) -> float:
    return _of_deviance([(hits, size * rate), (size - hits, size * (1 - rate))])


def of_rates(hits: float, size: int, all_hits: float, all_size: int) -> float:
    """That a group's rate is so far from that of the rest."""
    rate, rows = all_hits / all_size, [(hits, size), (all_hits - hits, all_size - size)]
    return _of_deviance([cell for yes, n in rows for cell in ((yes, n * rate), (n - yes, n * (1 - rate)))])


def of_correlation(r: float, count: int) -> float:
    return _of_variance_ratio(r * r, 1, 1 - r * r, count - 2)


def of_slope(series: Sequence[float]) -> float:
    """On the logarithms where there are any, and nearly as much on the ranks: one wild point at an end is no trend."""
    r = abs(_correlation(range(len(series)), list(map(math.log, series)) if min(series) > 0 else series))
    return of_correlation(min(r, 1.0, 1.05 * abs(rank_correlation(series))), len(series))


def of_memory(series: Sequence[float]) -> float:
    """That each point is so like the one before it, if they were independent."""
    ranks = _ranks(series)
    r = _correlation(ranks[1:], ranks[:-1])
    return of_correlation(r, len(series) - 1) if r > 0 else 1.0


def of_largest(high: float, plain: Moments, logs: Moments | None) -> float:
    """That the largest value stands so far from the rest, whether they are bell-shaped or have a long tail."""
    chances = [_of_outsider(high, plain)]
    if logs:
        chances.append(_of_outsider(math.log1p(high), logs))
    return plain.filled * max(chances)


def of_spike(series: Sequence[float], at: int) -> float:
    """As `of_largest`, for either end. In a series that drifts, a point is also held against its neighbours."""
    import numpy

    def chance(values: Any) -> float:
        overall = _of_outsider(values[at], Moments(len(values), values.sum(), values @ values))
        if not 0 < at < len(values) - 1:
            return overall
        steps = values[1:-1] - (values[:-2] + values[2:]) / 2
        others = steps[abs(numpy.arange(1, len(values) - 1) - at) != 1]  # its neighbours' steps hold it too
        return min(overall, _of_outsider(steps[at - 1], Moments(len(others), others.sum(), others @ others)))

    values = numpy.array(series)
    has_long_tail = values[at] > values.mean() and values.min() >= 0
    return 2 * len(series) * float(max(chance(values), chance(numpy.log1p(values)) if has_long_tail else 0))


def rank_correlation(series: Sequence[float]) -> float:
    """Spearman's, with time."""
    return _correlation(range(len(series)), _ranks(series))


def _ranks(values: Sequence[float]) -> Any:
    import numpy

    _, places, counts = numpy.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts / 2)[places]


def _correlation(first: Sequence[float], second: Sequence[float]) -> float:
    import numpy

    x, y = (numpy.subtract(values, numpy.mean(values)) for values in (first, second))
    size = math.sqrt(x @ x) * math.sqrt(y @ y)
    return float(x @ y / size) if size else 0.0


def _pooled(groups: Sequence[Moments]) -> Moments:
    return Moments(*map(sum, zip(Moments(0, 0, 0), *groups, strict=True)))


def _of_outsider(value: float, moments: Moments) -> float:
    rest = moments.without(value)
    if rest.filled < 2:
        return 1.0
    return (
        _of_variance_ratio((value - rest.mean) ** 2 * rest.filled / moments.filled, 1, rest.scatter, rest.filled - 1)
        / 2
    )


def _of_deviance(cells: Sequence[tuple[float, float]]) -> float:
    """The G-test with one degree of freedom, on each cell's observed and expected count."""
    g = 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen > 0 and expected > 0)
    return math.erfc(math.sqrt(max(g, 0) / 2))


def _of_variance_ratio(between: float, first: int, within: float, second: int) -> float:
    """The F test, by the beta function's continued fraction. `first` and `second` are the degrees of freedom."""
    if first < 1 or second < 1 or between <= 0:
        return 1.0
    if (x := max(within, 0) / (max(within, 0) + between)) == 0:
        return 0.0 if second > 1 else 1.0
    a, b = second / 2, first / 2
    return _beta_share(x, a, b) if x < (a + 1) / (a + b + 2) else 1 - _beta_share(1 - x, b, a)


def _beta_share(x: float, a: float, b: float) -> float:
    if x <= 0:
        return 0.0
    numerator, denominator = 1.0, 1 / (1 - (a + b) * x / (a + 1))  # Lentz's method
    total = denominator
    for step in range(1, 100_000):
        even = step * (b - step) * x / ((a + 2 * step - 1) * (a + 2 * step))
        odd = -(a + step) * (a + b + step) * x / ((a + 2 * step) * (a + 2 * step + 1))
        for term in (even, odd):
            numerator, denominator = (1 + term / numerator) or 1e-300, 1 / ((1 + term * denominator) or 1e-300)
            total *= numerator * denominator
        if abs(numerator * denominator - 1) < 1e-9:
            break
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return total * math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / a
