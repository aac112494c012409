"""Choose and run the test that the design of one comparison calls for."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.errors import InputError
from helpers.stats import checks, seeds
from helpers.stats.intervals import MIN_UNITS, Estimate, mean_estimate, warn_if_few, wilson
from helpers.stats.means import T_TEST
from helpers.stats.metrics import evaluate
from helpers.stats.power import roughly_detectable
from helpers.stats.resampling import MAX_RESAMPLES, MIN_PER_CLASS, permutation_test, sampled_share
from helpers.stats.result import Result
from helpers.stats.score_table import Runs
from helpers.stats.signs import mcnemar_of_counts

POWER = 0.8
_RIGHT_OR_WRONG = "each system has one set of answers, which are right or wrong"
_SCORES = "each system has one run, with a score for each example"
_RUNS = "there are several runs, so the luck of the run counts beside that of the examples"
_METRIC = "each system has one set of answers, and the metric is not a mean of scores"


class Tested(NamedTuple):
    """One comparison, with the true difference that it would find four times in five."""

    result: Result
    detectable: float
    why: str


def level(runs: Runs) -> tuple[float, tuple[float, float]]:
    """Give a system's mean score and its 95% interval."""
    if runs.right is not None:
        return runs.right.mean(), wilson(runs.right.mean(), len(runs.right), 0.95)
    found = _estimate(runs.scores, np.zeros_like(runs.scores[:1]), runs.units)
    low, high = np.clip(found.interval(0.95), *runs.bounds).tolist()
    return found.value, (low, high)


def between(first: Runs, second: Runs | float, *, paired_runs: bool, alpha: float) -> Tested:
    """Test a system against another, or against a number. `alpha` is the level for this test."""
    if not isinstance(second, Runs):
        return _of_means(first, first.scores, np.full_like(first.scores[:1], second), alpha)
    first.check_examples(second)
    a, b = first.scores, second.scores
    if paired_runs:
        common, ours, theirs = np.intersect1d(first.runs, second.runs, return_indices=True)
        if not len(common):
            raise InputError(f"{first.name!r} and {second.name!r} have no run in common.")
        return _of_means(first, a[ours] - b[theirs], np.zeros_like(a[:1]), alpha)
    if first.right is not None and second.right is not None:
        wins = int(np.count_nonzero(first.right > second.right))
        losses, n = int(np.count_nonzero(first.right < second.right)), a.shape[1]
        detectable = roughly_detectable(n, wins + losses, alpha, POWER)
        return Tested(mcnemar_of_counts(wins, losses, n), detectable, _RIGHT_OR_WRONG)
    if first.is_fixed and second.is_fixed and first.metric not in (None, "accuracy"):
        return _permuted(first, second, alpha)
    return _of_means(first, a, b, alpha)


def _of_means(design: Runs, a: np.ndarray, b: np.ndarray, alpha: float) -> Tested:
    """Run the t-test, over runs too if there are several."""
    n, most = a.shape[1], max(len(a), len(b))
    units = np.arange(n) if design.units is None else design.units
    estimate = _estimate(a, b, design.units)
    if most == 1:
        warn_if_few(units, a[0] != b[0], "The t-test")
    else:
        fewest = min(len(runs) for runs in (a, b) if len(runs) > 1)
        what = "examples" if design.groups is None else "groups"
        checks.warn_below(seeds.MIN_SEEDS, fewest, "runs of a system", seeds.METHOD)
        checks.warn_below(MIN_UNITS, units.max() + 1, what, seeds.METHOD)
        if isinstance(design.metric, str) and design.metric != "accuracy":
            rarest = pd.Series(design.gold).value_counts().min()
            checks.warn_below(MIN_PER_CLASS, rarest, "examples in each class", seeds.METHOD)
    test, why = (T_TEST, _SCORES) if most == 1 else (seeds.TEST, _RUNS)
    return Tested(
        estimate.result(test, "mean difference", n), estimate.detectable(alpha, POWER), why
    )


def _estimate(a: np.ndarray, b: np.ndarray, units: np.ndarray | None) -> Estimate:
    """Estimate the difference between the means of two tables of runs."""
    wholes = np.arange(a.shape[1]) if units is None else units
    if wholes.max() == 0:
        raise InputError("A comparison needs at least 2 examples, in at least 2 groups.")
    if len(a) == len(b) == 1:
        return mean_estimate(np.subtract(*checks.pair(a[0], b[0])), wholes)
    return seeds.seed_estimate(
        *(runs if units is None else _by_unit(runs, units) for runs in (a, b))
    )


def _by_unit(runs: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Score each unit so that a run keeps its mean, and a large unit has its large influence."""
    means = runs.mean(axis=1, keepdims=True)
    excess = pd.DataFrame((runs - means).T).groupby(units).sum().to_numpy().T
    return means + excess * excess.shape[1] / runs.shape[1]


def _permuted(first: Runs, second: Runs, alpha: float) -> Tested:
    """Run the permutation test, with swaps enough for its least p-value to be well under alpha."""
    estimate = _estimate(first.scores, second.scores, first.units)
    needed = min(math.ceil(5 / alpha), MAX_RESAMPLES)
    if callable(first.metric):
        result = estimate.result("Permutation test", "difference", len(first.gold))
        pvalue = _swapped(first, second, max(needed, 2000))
        result = replace(result, statistic=result.effect, pvalue=pvalue)
    else:
        result = permutation_test(
            first.predictions[0],
            second.predictions[0],
            gold=first.gold,
            metric=first.metric,
            clusters=first.groups,
            n_resamples=max(needed, 10_000),
        )
    return Tested(result, estimate.detectable(alpha, POWER), _METRIC)


def _swapped(first: Runs, second: Runs, resamples: int) -> float:
    """Give the permutation test's p-value for a user's function, by calling it on every swap."""
    a, b, rng = first.predictions[0], second.predictions[0], np.random.default_rng(0)
    wholes = checks.group_codes(first.groups, "group", a)

    def gap(swap: np.ndarray) -> float:
        ours, theirs = np.where(swap, b, a), np.where(swap, a, b)
        return abs(
            evaluate(first.metric, first.gold, ours) - evaluate(first.metric, first.gold, theirs)
        )

    observed = gap(np.zeros(len(a), bool))
    null = [gap(rng.integers(2, size=wholes.max() + 1)[wholes]) for _ in range(resamples)]
    return sampled_share(np.array(null) >= observed * (1 - 1e-9) - checks.ROUNDING)
