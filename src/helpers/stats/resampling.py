"""The paired permutation test and the paired bootstrap."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.errors import InputError
from helpers.stats import checks
from helpers.stats.checks import Alternative
from helpers.stats.intervals import mean_estimate, net_wins_interval, warn_if_few
from helpers.stats.metrics import METRICS, Metric, class_codes
from helpers.stats.result import Result, from_tails
from helpers.stats.tallies import Tally, tally_mean, tally_metric

MIN_BOOTSTRAP_UNITS = 100
MIN_PER_CLASS = 30
MAX_RESAMPLES = 10**7


class _Paired(NamedTuple):
    """Two systems' outputs on the same examples, ready to be resampled."""

    a: np.ndarray
    b: np.ndarray
    gold: np.ndarray | None
    units: np.ndarray
    tally: Tally
    measure: str


@checks.by_position
def permutation_test(
    a: ArrayLike,
    b: ArrayLike,
    *,
    gold: ArrayLike | None = None,
    metric: Metric | None = None,
    clusters: ArrayLike | None = None,
    n_resamples: int = 10_000,
    seed: int = 0,
    alternative: Alternative = "two-sided",
    confidence: float = 0.95,
) -> Result:
    """The paired permutation test: would swapping the systems' outputs at random change anything?

    Parameters
    ----------
    a, b : array-like
        Each system's score on the same examples or, with `metric`, its predicted labels.
    gold : array-like, optional
        The true labels, which `metric` needs.
    metric : {"accuracy", "balanced_accuracy", "macro_f1", "weighted_f1", "f1", "mcc"}, optional
        Compare this rather than the mean score. "f1" is that of the greater of two labels.
    clusters : array-like, optional
        A label per example; a cluster is swapped whole.
    n_resamples : int
        If there are no more possible swaps than this, all are tried. Otherwise the observed
        arrangement counts as one more draw, so the p-value is never 0.
    seed : int
    alternative, confidence
        As in `paired_t_test`.

    Returns
    -------
    Result
        The statistic and the effect are both a minus b. The p-value is valid at any size. The
        interval is that of `mcnemar_test` for right/wrong scores without clusters, of
        `paired_t_test` for other scores and of `paired_bootstrap` for a metric; it warns likewise.

    References
    ----------
    `scipy.stats.permutation_test`, with ``permutation_type="samples"``.

    Examples
    --------
    >>> permutation_test([1] * 9 + [0] + [1] * 20, [0] * 9 + [1] + [1] * 20)
    Permutation test: mean difference 0.267 (95% interval 0.048 to 0.452), p = 0.021, n = 30.
    """
    checks.options(alternative, confidence)
    resamples, rng = generator(n_resamples, seed)
    data = _paired(a, b, gold, metric, clusters)
    observed, noise = data.tally.observed, data.tally.noise
    null, exact = data.tally.permute(resamples, rng)
    sign = -1 if alternative == "less" else 1
    if alternative == "two-sided":
        extreme = np.abs(null) >= abs(observed) - noise
    else:
        extreme = sign * null >= sign * observed - noise
    method = "The permutation test's interval (not its p-value)"
    if metric:
        interval = _percentiles(_bootstrap(data, resamples, rng, method), confidence)
    elif clusters is None and checks.is_binary(data.a, data.b):
        wins, losses = int((data.a > data.b).sum()), int((data.a < data.b).sum())
        interval = net_wins_interval(wins, losses, len(data.a), confidence)
    else:
        warn_if_few(data.units, data.a != data.b, method)
        interval = mean_estimate(data.a - data.b, data.units).interval(confidence)
    return Result(
        test="Permutation test",
        measure=data.measure,
        statistic=observed,
        pvalue=extreme.mean() if exact else sampled_share(extreme),
        effect=observed,
        interval=interval,
        n=len(data.a),
        confidence=confidence,
        alternative=alternative,
    )


@checks.by_position
def paired_bootstrap(
    a: ArrayLike,
    b: ArrayLike,
    *,
    gold: ArrayLike | None = None,
    metric: Metric | None = None,
    clusters: ArrayLike | None = None,
    n_resamples: int = 10_000,
    seed: int = 0,
    alternative: Alternative = "two-sided",
    confidence: float = 0.95,
) -> Result:
    """The paired bootstrap: how much would the difference vary over test sets like this one?

    Both systems are scored on each resample of the examples, or of whole clusters.

    Parameters
    ----------
    a, b, gold, metric, clusters, n_resamples, seed, alternative, confidence
        As in `permutation_test`.

    Returns
    -------
    Result
        The statistic and the effect are both a minus b, with a percentile interval. The p-value
        is the share of resamples in which the difference vanishes or reverses, counting one
        more so that it is never 0, and doubled if two-sided. Warns below 100 examples (or
        clusters), 10 on which the systems differ or, for a per-class metric, 30 in each class.

    References
    ----------
    `scipy.stats.bootstrap`, with ``paired=True, method="percentile"``.

    Examples
    --------
    >>> gold = ["cat"] * 150 + ["dog"] * 50
    >>> a, b = ["cat"] * 160 + ["dog"] * 40, ["cat"] * 190 + ["dog"] * 10
    >>> result = paired_bootstrap(a, b, gold=gold, metric="macro_f1")
    >>> round(result.effect, 3), result.pvalue < 0.001
    (0.32, True)
    """
    checks.options(alternative, confidence)
    resamples, rng = generator(n_resamples, seed)
    data = _paired(a, b, gold, metric, clusters)
    if data.units.max() == 0:
        raise InputError("The bootstrap needs at least 2 examples, in at least 2 clusters.")
    draws, noise = _bootstrap(data, resamples, rng, "The bootstrap"), data.tally.noise
    less, greater = sampled_share(draws >= -noise), sampled_share(draws <= noise)
    return Result(
        test="Paired bootstrap",
        measure=data.measure,
        statistic=data.tally.observed,
        pvalue=from_tails(less, greater, alternative),
        effect=data.tally.observed,
        interval=_percentiles(draws, confidence),
        n=len(data.a),
        confidence=confidence,
        alternative=alternative,
    )


def generator(n_resamples: int, seed: int) -> tuple[int, np.random.Generator]:
    resamples = checks.whole(n_resamples, "n_resamples", most=MAX_RESAMPLES)
    return resamples, np.random.default_rng(checks.whole(seed, "seed", least=0))


def sampled_share(extreme: np.ndarray) -> float:
    """A Monte Carlo p-value, in which the data count as one draw."""
    return (extreme.sum() + 1) / (len(extreme) + 1)


def _paired(
    a: ArrayLike,
    b: ArrayLike,
    gold: ArrayLike | None,
    metric: str | None,
    clusters: ArrayLike | None,
) -> _Paired:
    if gold is None and metric is None:
        a, b = checks.pair(a, b)
        units = checks.group_codes(clusters, "clusters", a)
        return _Paired(a, b, None, units, tally_mean(a - b, units), "mean difference")
    if gold is None or metric is None:
        raise InputError("Pass gold and metric together, with predicted labels as a and b.")
    checks.choice(metric, "metric", METRICS)
    gold, a, b = class_codes(metric, gold, a=a, b=b)
    units = checks.group_codes(clusters, "clusters", a)
    tally = tally_metric(metric, gold, a, b, units)
    classes = None if metric == "accuracy" else gold
    return _Paired(a, b, classes, units, tally, f"{METRICS[metric].name} difference")


def _bootstrap(data: _Paired, resamples: int, rng: np.random.Generator, method: str) -> np.ndarray:
    rarest = MIN_PER_CLASS
    if data.gold is not None:
        rarest = pd.Series(data.units).groupby(data.gold).nunique().min()
    if not checks.warn_below(MIN_PER_CLASS, rarest, "examples or clusters in each class", method):
        warn_if_few(data.units, data.a != data.b, method, MIN_BOOTSTRAP_UNITS)
    return data.tally.bootstrap(resamples, rng)


def _percentiles(draws: np.ndarray, confidence: float) -> tuple[float, float]:
    low, high = np.quantile(draws, [(1 - confidence) / 2, (1 + confidence) / 2])
    return low, high
