"""`seed_test` on a metric: against scikit-learn, and its level and coverage by simulation."""

from functools import partial

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score

from helpers import InputError, stats

SCORERS = {
    "accuracy": accuracy_score,
    "balanced_accuracy": balanced_accuracy_score,
    "macro_f1": partial(f1_score, average="macro"),
}


def experiment(rng, skills, n=400, seeds=5, spread=0.3):
    """Three uneven classes; texts that are hard for every run; and seeds that differ in skill."""
    gold, ease = rng.choice(3, n, p=[0.6, 0.25, 0.15]), rng.normal(size=n)

    def runs(skill):
        right = (
            skill + spread * rng.normal(size=(seeds, 1)) + ease + rng.normal(size=(seeds, n)) > 0
        )
        return np.where(right, gold, rng.integers(3, size=(seeds, n)))

    return gold, *map(runs, skills)


@pytest.mark.parametrize("metric", SCORERS)
def test_the_effect_is_the_difference_in_the_mean_metric(metric):
    names = np.array(["cat", "dog", "eel"])
    gold, a, b = (names[x] for x in experiment(np.random.default_rng(0), [1, 0.5]))
    first, second = (np.mean([SCORERS[metric](gold, run) for run in runs]) for runs in (a, b))
    assert stats.seed_test(a, b, gold=gold, metric=metric).effect == pytest.approx(first - second)


@pytest.mark.parametrize("metric", ["balanced_accuracy", "macro_f1"])
def test_without_seeds_the_interval_is_the_bootstraps(metric):
    gold, (a,), (b,) = experiment(np.random.default_rng(0), [1, 0.5], n=3000, seeds=1)
    ours, theirs = (
        t(a, b, gold=gold, metric=metric) for t in (stats.seed_test, stats.paired_bootstrap)
    )
    assert ours.interval == pytest.approx(theirs.interval, abs=0.0015)


@pytest.mark.parametrize(("skills", "spread"), [((1, 1), 0), ((1, 1), 0.3), ((1, 0.5), 0.3)])
def test_level_and_coverage_of_macro_f1(skills, spread):
    rng, trials = np.random.default_rng(0), 500
    gold, a, b = experiment(rng, skills, n=2000, seeds=400, spread=spread)
    test = partial(stats.seed_test, metric="macro_f1")
    truth = 0 if skills[0] == skills[1] else test(a, b, gold=gold).effect
    missed = 0
    for _ in range(trials):
        gold, a, b = experiment(rng, skills, spread=spread)
        low, high = test(a, b, gold=gold).interval
        missed += not low <= truth <= high
    assert missed / trials <= 0.075


def test_rounding_is_no_difference():
    assert stats.seed_test([[0.1 + 0.2] * 40] * 3, [[0.3] * 40] * 3).pvalue == 1


def test_gold_and_metric_go_together_and_a_number_may_be_tested_against():
    with pytest.raises(InputError, match="gold and metric together"):
        stats.seed_test([[0, 1]] * 3, [0, 1], metric="accuracy")
    values = np.random.default_rng(0).normal(size=(3, 50))
    assert stats.seed_test(values, 0.5) == stats.seed_test(values, np.full(50, 0.5))
