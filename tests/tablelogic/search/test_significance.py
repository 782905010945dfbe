from random import Random

import pytest

from tablelogic.search import significance
from tablelogic.search.significance import Moments


@pytest.mark.parametrize(("r", "count", "tabled"), [(0.6319, 10, 0.05), (0.2565, 100, 0.01), (0.9999, 3, 0.009)])
def test_a_correlation_has_its_tabled_probability(r, count, tabled):
    assert significance.of_correlation(r, count) == pytest.approx(tabled, rel=0.02)


def test_means_have_the_probability_of_a_worked_example():
    # F = 3 on 2 and 6 degrees of freedom, whose tail is (1 + 2F/6) ** -3.
    assert significance.of_means([Moments.of(group) for group in ([1, 2, 3], [2, 3, 4], [3, 4, 5])]) == pytest.approx(
        1 / 8, rel=1e-4
    )


@pytest.mark.parametrize("shape", ["gauss", "lognormvariate"])
def test_noise_is_seldom_surprising(shape):
    draw, alarms = getattr(Random(0), shape), [0, 0, 0]
    for _ in range(400):
        series = [draw(3, 0.8) for _ in range(60)]
        chances = (
            significance.of_slope(series),
            significance.of_memory(series),
            significance.of_spike(series, series.index(max(series))),
        )
        alarms = [count + (chance < 0.02) for count, chance in zip(alarms, chances, strict=True)]
    assert max(alarms) <= 16
