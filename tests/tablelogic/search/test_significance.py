import math
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tablelogic.search import significance
from tablelogic.search.significance import Moments

TRIALS, LEVEL = 500, 0.02
MOST_ALARMS = 20  # twice the nominal rate, which chance exceeds once in 700 runs


def outlier(values):
    offset = significance.log_offset(sorted(values)[len(values) // 2])
    logs = Moments.of([math.log(offset + value) for value in values])
    return significance.outlier_test(max(values), Moments.of(values), logs, offset)


def spike(values):
    return significance.spike_test(values, values.index(max(values)))


def groups(values):
    return significance.welch_test([Moments.of(values[start::3]) for start in range(3)])


def correlation(values):
    return significance.correlation_test(stats.pearsonr(values[::2], values[1::2]).statistic, len(values) // 2)


TESTS = [significance.slope_test, significance.autocorrelation_test, spike, outlier, groups, correlation]
SHAPES = {
    "bell": lambda rng: rng.gauss(10, 1),
    "long tail": lambda rng: rng.lognormvariate(3, 0.8),
    "exponential": lambda rng: rng.expovariate(1),
}


def alarms(p_value):
    rng = Random(0)
    return sum(p_value(rng) < LEVEL for _ in range(TRIALS))


@pytest.mark.parametrize(("r", "count", "tabled"), [(0.6319, 10, 0.05), (0.2565, 100, 0.01)])
def test_a_correlation_has_its_tabled_probability(r, count, tabled):
    assert significance.correlation_test(r, count) == pytest.approx(tabled, rel=0.02)


def test_two_large_groups_get_about_welchs_probability():
    rng = Random(0)
    first, second = [rng.gauss(0, 1) for _ in range(400)], [rng.gauss(0.4, 3) for _ in range(200)]
    expected = stats.ttest_ind(first, second, equal_var=False).pvalue
    assert significance.welch_test([Moments.of(first), Moments.of(second)]) == pytest.approx(expected, rel=0.1)


@given(st.lists(st.integers(0, 9), min_size=3, max_size=30).filter(lambda values: len(set(values)) > 1))
def test_the_rank_correlation_is_spearmans(values):
    expected = stats.spearmanr(range(len(values)), values).statistic
    assert significance.rank_correlation(values) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("test", TESTS)
def test_noise_seldom_raises_an_alarm(test, shape):
    assert alarms(lambda rng: test([SHAPES[shape](rng) for _ in range(60)])) <= MOST_ALARMS


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("scale", [1e-3, 1e6])
def test_no_result_depends_on_the_unit(test, scale):
    rng = Random(0)
    values = [rng.expovariate(0.01) for _ in range(200)]
    assert test([scale * value for value in values]) == pytest.approx(test(values), rel=1e-6)


def test_a_small_group_with_a_wide_spread_is_no_difference():
    def p_value(rng):
        shapes = ((100, 1), (100, 1), (12, 3))
        return significance.welch_test([Moments.of([rng.gauss(0, sd) for _ in range(size)]) for size, sd in shapes])

    assert alarms(p_value) <= MOST_ALARMS


def test_counts_that_fall_at_random_seldom_raise_an_alarm():
    def counts(rng, size, places):
        drawn = rng.choices(range(places), k=size)
        return [drawn.count(place) for place in range(places)]

    def rate(rng):
        hits = [sum(rng.random() < 0.2 for _ in range(size)) for size in (40, 160)]
        return significance.rate_test(hits[0], 40, sum(hits), 200)

    def burst(rng):
        periods = counts(rng, 300, 24)
        return significance.burst_test(periods, periods.index(max(periods)))

    assert alarms(lambda rng: significance.leader_test(max(counts(rng, 120, 6)), 120, 120, 6)) <= MOST_ALARMS
    assert alarms(rate) <= MOST_ALARMS
    assert alarms(burst) <= MOST_ALARMS
    assert alarms(lambda rng: significance.count_slope_test(counts(rng, 200, 12))) <= MOST_ALARMS
    assert (
        alarms(lambda rng: significance.count_slope_test([rng.lognormvariate(4, 0.3) for _ in range(12)]))
        <= MOST_ALARMS
    )
