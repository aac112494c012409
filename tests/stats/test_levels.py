"""Levels, coverage and power, with the limits that docs/statistics.md states.

Counts are enumerated, which leaves no sampling error. The rest is simulated from one seed, and
may pass its limit by two standard errors.
"""

from functools import cache, partial

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binom, multinomial, norm

from helpers import stats

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::helpers.stats.SmallSampleWarning"),
]
EXACT, APPROXIMATE = 0.05, 0.075


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def outcomes(wins, losses, ties):
    return np.repeat([[1, 0, 1], [0, 1, 1]], [wins, losses, ties], axis=1)


@cache
def samples(n):
    return np.array([(w, s, n - w - s) for w in range(n + 1) for s in range(n + 1 - w)])


def chances(n, win, loss):
    return multinomial.pmf(samples(n), n, [win, loss, max(0, 1 - win - loss)])


def rejections(test, n):
    return np.array([test(*outcomes(*counts)).pvalue <= 0.05 for counts in samples(n)])


def misses(results, truth):
    return [not r.interval[0] <= truth <= r.interval[1] for r in results]


def at_most(events, limit):
    assert np.mean(events) <= limit + 2 * np.sqrt(limit * (1 - limit) / len(events))


def holds(draw, limit=APPROXIMATE, truth=0, trials=1000):
    results = [draw() for _ in range(trials)]
    at_most([r.pvalue <= 0.05 for r in results], limit)
    at_most(misses(results, truth), APPROXIMATE)


@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
@pytest.mark.parametrize(
    ("test", "sizes", "limit"),
    [
        (stats.mcnemar_test, [6, 30], EXACT),
        (partial(stats.sign_test, ties="split"), [6, 30], EXACT),
        (stats.permutation_test, [6, 13], EXACT),
        (stats.trinomial_test, [10, 30], APPROXIMATE),
        (stats.paired_t_test, [30], APPROXIMATE),
    ],
)
def test_level_on_right_wrong_scores(test, sizes, limit, alternative):
    for n in sizes:
        rejected = rejections(partial(test, alternative=alternative), n)
        assert 0 < max(chances(n, p, p) @ rejected for p in np.linspace(0.02, 0.48, 24)) <= limit


@pytest.mark.parametrize("margin", [0.1, 0.2])
def test_level_of_equivalence_at_the_margin(margin):
    rejected = rejections(partial(stats.equivalence_test, margin=margin), 30)
    worst = max(chances(30, p + margin, p) @ rejected for p in np.linspace(0, 0.39, 14))
    assert 0 < worst <= APPROXIMATE


@pytest.mark.parametrize("n", [1, 2, 3, 5, 10, 20, 40])
def test_coverage_of_an_accuracy_difference(n):
    low, high = np.transpose([stats.mcnemar_test(*outcomes(*c)).interval for c in samples(n)])
    grid = [(w, s) for w in np.arange(0.01, 1, 0.04) for s in np.arange(0.005, min(w, 1 - w), 0.04)]
    assert min(chances(n, w, s) @ ((low <= w - s) & (w - s <= high)) for w, s in grid) >= 0.925


@pytest.mark.parametrize("n", [10, 17, 30, 200])
def test_coverage_of_wilson(n):
    low, high = np.transpose([stats.wilson_interval(k, n) for k in range(n + 1)])
    p = np.linspace(1 / n, 1 - 1 / n, 200)[:, None]
    assert (binom.pmf(np.arange(n + 1), n, p) * ((low <= p) & (p <= high))).sum(1).min() >= 0.91


@pytest.mark.parametrize("sizes", [(2, 18), (5, 45), (10, 10)])
def test_balanced_accuracy_with_two_classes(sizes):
    (m, n), gold = sizes, np.repeat([0, 1], sizes)
    hits = np.array([(i, j) for i in range(m + 1) for j in range(n + 1)])
    said = [np.repeat([0, 1, 1, 0], [i, m - i, j, n - j]) for i, j in hits]
    results = [stats.balanced_accuracy_test(gold, s, alternative="greater") for s in said]
    rejected, grid = [r.pvalue <= 0.05 for r in results], np.linspace(0.05, 0.95, 10)
    for p in grid:
        assert binom.pmf(hits, sizes, [p, 1 - p]).prod(1) @ rejected <= EXACT
        for q in grid:
            assert binom.pmf(hits, sizes, [p, q]).prod(1) @ misses(results, (p + q) / 2) <= 0.09


@pytest.mark.parametrize("sizes", [(10,) * 5, (54, 3, 3)])
def test_balanced_accuracy_with_more_classes(rng, sizes):
    gold = np.repeat(range(len(sizes)), sizes)
    test = partial(stats.balanced_accuracy_test, gold, alternative="greater", n_resamples=99)
    holds(
        lambda: test(rng.choice(gold, len(gold)), seed=rng.integers(10**9)), EXACT, 1 / len(sizes)
    )


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.9])
def test_balanced_accuracy_with_clusters(rng, rate):
    def draw():
        unit = np.repeat(range(30), rng.integers(1, 9, 30))
        said = (rng.random(30) < rate)[unit] ^ (rng.random(len(unit)) < 0.1)
        return stats.balanced_accuracy_test(unit < 3, said, clusters=unit, alternative="greater")

    holds(draw, truth=0.5, trials=500)


def test_t_on_skewed_differences(rng):
    holds(lambda: stats.paired_t_test(rng.exponential(size=30), np.ones(30)), trials=2000)


def test_sampled_permutation_test(rng):
    test = partial(stats.permutation_test, n_resamples=99)
    holds(lambda: test(*rng.exponential(size=(2, 30)), seed=rng.integers(10**9)), EXACT)


@pytest.mark.parametrize(
    ("test", "count", "limit"),
    [
        (stats.paired_t_test, 30, APPROXIMATE),
        (partial(stats.permutation_test, n_resamples=199), 30, EXACT),
        (partial(stats.paired_bootstrap, n_resamples=499), 100, APPROXIMATE),
    ],
)
def test_clusters(rng, test, count, limit):
    def draw():
        unit = np.repeat(range(count), rng.integers(1, 9, count))
        return test(rng.normal(size=count)[unit], rng.normal(size=len(unit)), clusters=unit)

    holds(draw, limit)


@pytest.mark.parametrize("kind", ["real", "right/wrong", "macro_f1"])
def test_bootstrap(rng, kind):
    gold, test = np.arange(100) < 30, partial(stats.paired_bootstrap, n_resamples=499)
    draws = {
        "real": lambda: test(*rng.normal(size=(2, 100))),
        "right/wrong": lambda: test(*rng.random((2, 100)) < 0.9),
        "macro_f1": lambda: test(*gold ^ (rng.random((2, 100)) < 0.15), gold=gold, metric=kind),
    }
    holds(draws[kind], trials=500)


@pytest.mark.parametrize("spreads", [(0, 0), (0.5, 0.5), (0.5, 0), (1, 0)])
def test_three_seeds(rng, spreads):
    def runs(spread):
        return (
            rng.normal(size=(3, 100)) + rng.normal(size=100) / 2 + spread * rng.normal(size=(3, 1))
        )

    holds(lambda: stats.seed_test(*map(runs, spreads)), trials=2000)


def test_auc_with_ties_and_strata(rng):
    strata, positive = np.arange(60) % 2, np.arange(60) < 20
    test = partial(stats.auc_test, positives=positive, strata=strata)
    holds(lambda: test(rng.integers(4, size=60) + strata), truth=0.5, trials=400)


def test_coverage_of_a_high_auc_with_a_rare_class(rng):
    positive = np.arange(200) < 20
    results = [stats.auc_test(rng.normal(1.8 * positive), positive) for _ in range(400)]
    at_most(misses(results, norm.cdf(1.8 / 2**0.5)), 0.09)


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_power_by_enumeration(alternative):
    rejected = rejections(partial(stats.mcnemar_test, alternative=alternative), 20)
    predicted = stats.paired_power(20, 0.3, disagreement=0.5, alternative=alternative)
    assert predicted == approx(chances(20, 0.4, 0.1) @ rejected)


def test_predicted_power_matches_simulated_power(rng):
    n = stats.required_size(0.03, disagreement=0.15)
    power = partial(stats.paired_power, difference=0.03, disagreement=0.15)
    assert power(n - 1) < 0.8 <= power(n)
    assert stats.detectable_difference(n, disagreement=0.15) == approx(0.03, abs=1e-4)
    draws = rng.multinomial(n, [0.09, 0.06, 0.85], 2000)
    passed = [stats.mcnemar_test(*outcomes(*counts)).pvalue <= 0.05 for counts in draws]
    assert np.mean(passed) == approx(power(n), abs=0.025)


def test_some_test_sets_can_detect_nothing():
    assert stats.detectable_difference(20, disagreement=0.1) == np.inf
