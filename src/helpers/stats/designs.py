"""Choose and run the test that the design of one comparison calls for."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.errors import InputError
from helpers.stats import checks, many_pairs, seeds
from helpers.stats.intervals import MIN_UNITS, Estimate, mean_estimate, warn_if_few, wilson
from helpers.stats.means import T_TEST
from helpers.stats.metrics import class_codes, evaluate
from helpers.stats.power import roughly_detectable
from helpers.stats.resampling import MAX_RESAMPLES, MIN_PER_CLASS, permutation_test
from helpers.stats.result import Result
from helpers.stats.score_table import Runs
from helpers.stats.signs import mcnemar_of_counts
from helpers.stats.tallies import Tally, tally_metric

POWER = 0.8
_LEAST_SWAPS, _ENOUGH_EXTREME = 2000, 20  # for a user's function
_RIGHT_OR_WRONG = "each system has one set of answers, which are right or wrong"
_SCORES = "each system has one run, with a score for each example"
_RUNS = "there are several runs, so the luck of the run counts beside that of the examples"
_METRIC = "each system has one set of answers, and the metric is not a mean of scores"
_MANY = f"{_METRIC}. Far from the level, p is read off the normal curve that the swaps follow"
BORROWED = (
    "one system has several runs. The other has too few to show its own luck, and is taken to vary "
    "at least as much"
)


class Tested(NamedTuple):
    """One comparison, with the true difference that it would find four times in five."""

    result: Result
    detectable: float
    why: str
    closer: Callable[[], float] | None = None  # if its p-value is rough, this gives a better one


def level(runs: Runs) -> tuple[float, tuple[float, float]]:
    """Give a system's mean score and its 95% interval."""
    if runs.right is not None:
        return runs.right.mean(), wilson(runs.right.mean(), len(runs.right), 0.95)
    found = _estimate(runs.scores, np.zeros_like(runs.scores[:1]), runs.units)
    if found.value in (0, 1) and runs.bounds == (0, 1):  # no spread, and yet no certainty
        return found.value, wilson(found.value, _count_units(runs), 0.95)
    low, high = np.clip(found.interval(0.95), *runs.bounds).tolist()
    return found.value, (low, high)


def between(
    first: Runs, second: Runs | float, *, paired_runs: bool, alpha: float, family: int
) -> Tested:
    """Test a system against another, or against a number, as one of a `family` of comparisons."""
    strictest = alpha / family  # the level to which Holm's method holds its first test
    if not isinstance(second, Runs):
        return _of_means(first, first.scores, np.full_like(first.scores[:1], second), strictest)
    first.check_examples(second)
    if paired_runs:
        tested = _run_by_run(first, second, strictest)
    elif first.right is not None and second.right is not None:
        tested = _right_or_wrong(first.right, second.right, strictest)
    elif first.is_fixed and second.is_fixed and first.metric not in (None, "accuracy"):
        tested = _permuted(first, second, strictest, is_one_of_many=family > many_pairs.MANY)
    else:
        a, b = first.scores, second.scores
        borrows = first.has_luck and second.has_luck and seeds.must_borrow(a, b)
        tested = _of_means(first, a, b, strictest, borrows=borrows)
    return tested._replace(result=_never_certain(tested.result, first))


def _run_by_run(first: Runs, second: Runs, alpha: float) -> Tested:
    common, ours, theirs = np.intersect1d(first.runs, second.runs, return_indices=True)
    if not len(common):
        raise InputError(f"{first.name!r} and {second.name!r} have no run in common.")
    differences = first.scores[ours] - second.scores[theirs]
    return _of_means(first, differences, np.zeros_like(differences[:1]), alpha)


def _right_or_wrong(a: np.ndarray, b: np.ndarray, alpha: float) -> Tested:
    wins, losses, n = int(np.count_nonzero(a > b)), int(np.count_nonzero(a < b)), len(a)
    detectable = roughly_detectable(n, wins + losses, alpha, POWER)
    return Tested(mcnemar_of_counts(wins, losses, n), detectable, _RIGHT_OR_WRONG)


def _never_certain(result: Result, design: Runs) -> Result:
    """Mend a result with no spread: units that all agree do not show that the next one would."""
    low, high = result.interval
    if high - low > checks.ROUNDING:
        return result
    units = _count_units(design)
    if abs(result.effect) > checks.ROUNDING:
        return replace(result, pvalue=max(result.pvalue, 0.5 ** (units - 1)))  # the sign test's
    unseen = 1 - 0.05 ** (1 / units)  # so large a share of units could differ, and not be met
    reach = unseen * (1 if design.bounds[1] == 1 else np.ptp(design.scores) or 1)
    return replace(result, interval=(-reach, reach))


def _count_units(runs: Runs) -> int:
    return runs.scores.shape[1] if runs.groups is None else int(runs.groups.max()) + 1


def _of_means(
    design: Runs, a: np.ndarray, b: np.ndarray, alpha: float, *, borrows: bool = False
) -> Tested:
    """Run the t-test, over runs too if there are several."""
    n, most = a.shape[1], max(len(a), len(b))
    units = np.arange(n) if design.units is None else design.units
    estimate = _estimate(a, b, design.units, borrows=borrows)
    if most == 1:
        warn_if_few(units, a[0] != b[0], "The t-test")
        test, why = T_TEST, _SCORES
    else:
        fewest = min(len(runs) for runs in (a, b) if len(runs) > 1)
        what = "examples" if design.groups is None else "groups"
        checks.warn_below(seeds.MIN_SEEDS, fewest, "runs of a system", seeds.METHOD)
        checks.warn_below(MIN_UNITS, units.max() + 1, what, seeds.METHOD)
        _warn_of_rare_classes(design, seeds.METHOD)
        test, why = seeds.TEST, BORROWED if borrows else _RUNS
    return Tested(
        estimate.result(test, "mean difference", n), estimate.detectable(alpha, POWER), why
    )


def _warn_of_rare_classes(design: Runs, method: str) -> None:
    if isinstance(design.metric, str) and design.metric != "accuracy":
        checks.warn_below(MIN_PER_CLASS, design.rarest, "examples in each class", method)


def _estimate(
    a: np.ndarray, b: np.ndarray, units: np.ndarray | None, *, borrows: bool = False
) -> Estimate:
    """Estimate the difference between the means of two tables of runs."""
    wholes = np.arange(a.shape[1]) if units is None else units
    if wholes.max() == 0:
        raise InputError("A comparison needs at least 2 examples, in at least 2 groups.")
    if len(a) == len(b) == 1:
        return mean_estimate(np.subtract(*checks.pair(a[0], b[0])), wholes)
    if units is not None:
        a, b = _by_unit(a, units), _by_unit(b, units)
    return seeds.seed_estimate(a, b, borrows=borrows)


def _by_unit(runs: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Score each unit so that a run keeps its mean, and a large unit has its large influence."""
    means = runs.mean(axis=1, keepdims=True)
    excess = pd.DataFrame((runs - means).T).groupby(units).sum().to_numpy().T
    return means + excess * excess.shape[1] / runs.shape[1]


def _permuted(first: Runs, second: Runs, alpha: float, *, is_one_of_many: bool) -> Tested:
    """Run the permutation test, with swaps enough for its least p-value to be well under alpha."""
    estimate = _estimate(first.scores, second.scores, first.units)
    result = estimate.result("Permutation test", f"{first.measure} difference", len(first.gold))
    result, detectable = replace(result, statistic=result.effect), estimate.detectable(alpha, POWER)
    needed = min(math.ceil(5 / alpha), MAX_RESAMPLES)
    if callable(first.metric):
        return Tested(replace(result, pvalue=_swapped(first, second, needed)), detectable, _METRIC)
    if is_one_of_many:
        _warn_of_rare_classes(first, "The permutation test's interval (not its p-value)")
        result = replace(result, pvalue=many_pairs.rough_pvalue(_tally(first, second)))
        return Tested(
            result, detectable, _MANY, lambda: many_pairs.swapped_pvalue(_tally(first, second))
        )
    result = permutation_test(
        first.predictions[0],
        second.predictions[0],
        gold=first.gold,
        metric=first.metric,
        clusters=first.groups,
        n_resamples=max(needed, 10_000),
    )
    return Tested(result, detectable, _METRIC)


def _tally(first: Runs, second: Runs) -> Tally:
    said = {"a": first.predictions[0], "b": second.predictions[0]}
    gold, a, b = class_codes(first.metric, first.gold, **said)
    return tally_metric(first.metric, gold, a, b, checks.group_codes(first.groups, "group", a))


def _swapped(first: Runs, second: Runs, most: int) -> float:
    """Give the permutation test's p-value for a user's function, by calling it on every swap."""
    a, b, rng = first.predictions[0], second.predictions[0], np.random.default_rng(0)
    wholes = checks.group_codes(first.groups, "group", a)

    def gap(swap: np.ndarray) -> float:
        ours, theirs = np.where(swap, b, a), np.where(swap, a, b)
        return abs(
            evaluate(first.metric, first.gold, ours) - evaluate(first.metric, first.gold, theirs)
        )

    reach = gap(np.zeros(len(a), bool)) * (1 - 1e-9) - checks.ROUNDING
    extreme = draws = 0
    # Once enough swaps are as extreme as the data, more would not change the verdict.
    while draws < _LEAST_SWAPS or (draws < most and extreme < _ENOUGH_EXTREME):
        extreme += gap(rng.integers(2, size=wholes.max() + 1)[wholes]) >= reach
        draws += 1
    return (extreme + 1) / (draws + 1)
