"""Tests of significance. Each returns a p-value that does not depend on the unit of the values.

NumPy and SciPy are imported where they are used, so that commands which search no table start without them.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple


class Moments(NamedTuple):
    """The count, sum and sum of squares of some values."""

    filled: int
    total: float
    squares: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Moments":
        return cls(len(values), math.fsum(values), math.fsum(value * value for value in values))

    @classmethod
    def pooled(cls, groups: Sequence["Moments"]) -> "Moments":
        return cls(*map(sum, zip(cls(0, 0, 0), *groups, strict=True)))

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

    def plus(self, other: "Moments") -> "Moments":
        return Moments(self.filled + other.filled, self.total + other.total, self.squares + other.squares)

    def less(self, part: "Moments") -> "Moments":
        """Return the moments without those of some of the values."""
        rest = Moments(self.filled - part.filled, self.total - part.total, max(0.0, self.squares - part.squares))
        return rest if rest.filled else Moments(0, 0, 0)

    def without(self, value: float) -> "Moments":
        return Moments(self.filled - 1, self.total - value, self.squares - value * value)


def explained_share(groups: Sequence[Moments]) -> float:
    """Return the share of the variance that the groups explain, adjusted for their number."""
    whole = Moments.pooled(groups)
    within = sum(group.scatter for group in groups) / max(whole.filled - len(groups), 1)
    return max(0.0, 1 - within / whole.variance) if whole.variance else 0.0


def welch_test(groups: Sequence[Moments]) -> float:
    """Test that the groups have one mean, by Welch's analysis of variance, which lets their spreads differ."""
    groups = [group for group in groups if group.filled > 1]
    if (count := len(groups)) < 2 or not (overall := Moments.pooled(groups).variance):
        return 1.0
    # A small group's variance is often far too low by chance, so it is drawn towards that of all groups.
    usual = max(sum(group.scatter for group in groups) / sum(group.filled - 1 for group in groups), 1e-9 * overall)
    weights = [group.filled / max(group.variance, (group.scatter + 4 * usual) / (group.filled + 3)) for group in groups]
    total = sum(weights)
    middle = sum(weight * group.mean for weight, group in zip(weights, groups, strict=True)) / total
    between = sum(weight * (group.mean - middle) ** 2 for weight, group in zip(weights, groups, strict=True))
    doubt = sum((1 - weight / total) ** 2 / (group.filled + 1) for weight, group in zip(weights, groups, strict=True))
    ratio = between / (count - 1) / (1 + 2 * (count - 2) * doubt / (count**2 - 1))
    return _f_test(ratio, count - 1, (count**2 - 1) / (3 * doubt))


def t_test(difference: float, variance: float, freedom: float) -> float:
    """Test that a difference of this variance is zero. Without any variance, every difference is real."""
    return _f_test(difference**2 / variance, 1, freedom) if variance > 0 else float(not difference)


def t_quantile(level: float, freedom: float) -> float:
    """Return the number of standard errors beyond which `t_test` is significant at this level."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - level / 2))


def leader_test(largest: float, total: float, squares: float, groups: int) -> float:
    """Test that rows fall into the groups at random, by the largest group's total."""
    size = total * total / squares  # the effective number of rows, where their amounts are unequal
    hits = largest / total * size
    return groups * _g_test([(hits, size / groups), (size - hits, size - size / groups)]) / 2


def rate_test(hits: float, size: int, all_hits: float, all_size: int) -> float:
    """Test that a group has the same rate as the rest."""
    rate, rows = all_hits / all_size, [(hits, size), (all_hits - hits, all_size - size)]
    return _g_test([cell for yes, n in rows for cell in ((yes, n * rate), (n - yes, n * (1 - rate)))])


def correlation_test(r: float, count: int) -> float:
    """Test that the correlation of `count` pairs is zero."""
    return _f_test((count - 2) * r * r / max(1 - r * r, 1e-300), 1, count - 2) if count > 3 else 1.0


def slope_test(series: Sequence[float]) -> float:
    """Test that a series has no slope. Its ranks must show one too, since one wild point at an end is no trend."""
    r = abs(_correlation(range(len(series)), list(map(math.log, series)) if min(series) > 0 else series))
    return correlation_test(min(r, 1.0, 1.05 * abs(rank_correlation(series))), len(series))


def count_slope_test(counts: Sequence[float]) -> float:
    """Test that counts of events have no slope, taking their variance to be at least Poisson's."""
    if len(counts) < 4 or not (moments := Moments.of(counts)).scatter:
        return 1.0
    share = min(abs(_correlation(range(len(counts)), counts)), 1.05 * abs(rank_correlation(counts))) ** 2
    variance = (1 - share) * moments.scatter / (len(counts) - 2)
    is_poisson = variance < 1.5 * moments.mean
    return _f_test(share * moments.scatter / max(variance, moments.mean), 1, len(counts) - 2 + 30 * is_poisson)


def autocorrelation_test(series: Sequence[float]) -> float:
    """Test that successive points are independent, by their lag-1 rank autocorrelation."""
    ranks = _ranks(series)
    r = _correlation(ranks[1:], ranks[:-1])
    return correlation_test(r, len(series) - 1) if r > 0 else 1.0


def log_offset(typical: float) -> float:
    """Return what to add to values before taking logarithms. It scales with them, so that the unit does not matter."""
    return typical / 50


def outlier_test(high: float, plain: Moments, logs: Moments | None, offset: float) -> float:
    """Test that the largest value belongs with the rest, whether they are bell-shaped or have a long tail.

    `logs` are the moments of log(`offset` + value), where no value is negative.
    """
    tail = _deviation_test(math.log(offset + high), logs) if logs else 0
    return plain.filled * max(_deviation_test(high, plain), tail)


def spike_test(series: Sequence[float], at: int) -> float:
    """Test that a point belongs with the rest of its series or, since a series may drift, with its neighbours."""
    import numpy

    def test(values: Any) -> float:
        overall = _deviation_test(values[at], Moments(len(values), values.sum(), values @ values))
        if not 0 < at < len(values) - 1:
            return overall
        steps = values[1:-1] - (values[:-2] + values[2:]) / 2
        others = steps[abs(numpy.arange(1, len(values) - 1) - at) != 1]  # its neighbours' steps hold it too
        return min(overall, _deviation_test(steps[at - 1], Moments(len(others), others.sum(), others @ others)))

    values = numpy.array(series)
    has_long_tail = values[at] > values.mean() and values.min() >= 0
    tail = test(numpy.log(values + log_offset(values.mean()))) if has_long_tail else 0
    return 2 * len(series) * float(max(test(values), tail))


def burst_test(counts: Sequence[float], at: int) -> float:
    """Test that a period's number of events is usual. A burst may last several periods, so medians are the norm."""
    import numpy
    from scipy.special import stdtr

    roots = 2 * numpy.sqrt(numpy.add(counts, 3 / 8))  # on this scale, Poisson counts have a deviation of 1
    middle = numpy.median(roots)
    spread = max(1.0, 1.4826 * float(numpy.median(abs(roots - middle))))
    return len(counts) * float(stdtr(4 * len(counts), -(roots[at] - middle) / spread))


def rank_correlation(series: Sequence[float]) -> float:
    """Return Spearman's correlation of a series with time."""
    return _correlation(range(len(series)), _ranks(series))


def _ranks(values: Sequence[float]) -> Any:
    # scipy.stats has this and `spearmanr`, but takes longer to import than most tables take to describe.
    import numpy

    _, places, counts = numpy.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts / 2)[places]


def _correlation(first: Sequence[float], second: Sequence[float]) -> float:
    import numpy

    x, y = numpy.asarray(first), numpy.asarray(second)
    return float(numpy.corrcoef(x, y)[0, 1]) if len(x) > 1 and numpy.ptp(x) and numpy.ptp(y) else 0.0


def _deviation_test(value: float, moments: Moments) -> float:
    """Return the one-sided p-value of one value's distance from the others."""
    if (rest := moments.without(value)).filled < 3:
        return 1.0
    distance = (value - rest.mean) ** 2 * rest.filled / moments.filled
    return _f_test(distance / rest.variance, 1, rest.filled - 1) / 2 if rest.variance else float(not distance)


def _g_test(cells: Sequence[tuple[float, float]]) -> float:
    """Return the p-value of the G-test with one degree of freedom, from each cell's observed and expected count."""
    from scipy.special import chdtrc

    g = 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen > 0 and expected > 0)
    return float(chdtrc(1, max(g, 0)))


def _f_test(ratio: float, first: float, second: float) -> float:
    from scipy.special import fdtrc

    return float(fdtrc(first, second, ratio))
