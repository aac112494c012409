"""Balanced accuracy against chance."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.stats import fisher_exact, random_table

from helpers.errors import InputError
from helpers.stats import checks
from helpers.stats.checks import Alternative
from helpers.stats.intervals import MIN_UNITS, Estimate, mean_estimate
from helpers.stats.resampling import generator, sampled_share
from helpers.stats.result import Result, from_tails
from helpers.stats.tallies import CELLS

MAX_CLASSES = 200


@checks.by_position
def balanced_accuracy_test(
    gold: ArrayLike,
    predictions: ArrayLike,
    *,
    clusters: ArrayLike | None = None,
    n_resamples: int = 10_000,
    seed: int = 0,
    alternative: Alternative = "two-sided",
    confidence: float = 0.95,
) -> Result:
    """Test balanced accuracy (the mean recall of gold's k classes) against chance, 1/k.

    The null hypothesis is that the predictions are independent of the gold labels. The test
    compares them with their own shuffles, so it is valid however small or unbalanced the sample.
    With two classes it is Fisher's exact test. With more, shuffled confusion matrices are drawn,
    and the two-sided p-value is twice the smaller tail.

    Parameters
    ----------
    gold, predictions : array-like
        Labels of any type, from held-out rows, in 2 to 200 classes. Predictions of a class that
        gold lacks are errors, in the shuffles too, which lowers chance below 1/k.
    clusters : array-like, optional
        A label per example. The counts are divided by the design effect, so that five copies of
        a row weigh as one. That is approximate, and warns below 30 clusters.
    n_resamples, seed : int
        For more than two classes. No p-value is below ``1 / (n_resamples + 1)``.
    alternative : {"two-sided", "greater", "less"}
        "greater" asks whether the predictions beat chance.
    confidence : float

    Returns
    -------
    Result
        The effect is the balanced accuracy itself, and the statistic is its excess over chance.
        The interval is the normal one after sharing two hits and two misses among the classes.

    References
    ----------
    `scipy.stats.fisher_exact`; `sklearn.metrics.balanced_accuracy_score`.

    Examples
    --------
    Always giving the common answer is 90% accurate here, and no better than chance:

    >>> result = balanced_accuracy_test(["ham"] * 90 + ["spam"] * 10, ["ham"] * 100)
    >>> result.effect, result.pvalue
    (0.5, 1.0)
    """
    checks.options(alternative, confidence)
    resamples, rng = generator(n_resamples, seed)
    gold, predicted = checks.label_codes(gold, predictions=predictions)
    k = gold.max() + 1
    if not 2 <= k <= MAX_CLASSES:
        raise InputError(f"Balanced accuracy needs 2 to {MAX_CLASSES} classes; gold has {k:,}.")
    predicted = np.minimum(predicted, k)  # one last column for every label that gold lacks
    cells = np.bincount(gold * (k + 1) + predicted, minlength=k * (k + 1))
    table = cells.reshape(k, k + 1).astype(float)
    effect, chance = float(_score(table)), (predicted < k).mean() / k
    if clusters is not None:
        units = checks.group_codes(clusters, "clusters", gold)
        if units.max() == 0:
            raise InputError("The test of balanced accuracy needs at least 2 clusters.")
        checks.warn_below(MIN_UNITS, units.max() + 1, "clusters", "The test of balanced accuracy")
        table = table / _design_effect(gold, predicted, units)

    sizes = table.sum(axis=1) + 4 / k
    recalls = (table.diagonal() + 2 / k) / sizes
    error = np.sqrt((recalls * (1 - recalls) / sizes).sum()) / k
    low, high = Estimate(recalls.mean(), error).interval(confidence)
    return Result(
        test=f"Test against chance ({chance:.3g})",
        measure="balanced accuracy",
        statistic=effect - chance,
        pvalue=_pvalue(np.rint(table).astype(int), alternative, resamples, rng),
        effect=effect,
        interval=(max(0, min(low, effect)), min(1, max(high, effect))),
        n=len(gold),
        confidence=confidence,
        alternative=alternative,
    )


def _score(tables: np.ndarray) -> np.ndarray:
    hits = tables.diagonal(axis1=-2, axis2=-1)
    return (hits / np.maximum(tables.sum(axis=-1), 1)).mean(axis=-1)


def _pvalue(
    table: np.ndarray, alternative: Alternative, resamples: int, rng: np.random.Generator
) -> float:
    """The chance that a shuffle is as extreme as `table`."""
    rows, columns = table.sum(axis=1), table.sum(axis=0)
    if min(np.count_nonzero(rows), np.count_nonzero(columns)) < 2:
        return 1
    if len(rows) == 2 and not columns[2]:
        return fisher_exact(table[:, :2], alternative).pvalue
    step = CELLS // table.size
    sizes = [min(step, resamples - first) for first in range(0, resamples, step)]
    # SciPy can return negative counts when a margin is 0, so it gets only the occupied cells.
    shuffles = random_table(rows[rows > 0], columns[columns > 0], seed=rng)
    occupied = np.outer(rows, columns) > 0

    def scores(size: int) -> np.ndarray:
        tables = np.zeros((size, *table.shape))
        tables[:, occupied] = shuffles.rvs(size).reshape(size, -1)
        return _score(tables)

    excess = np.concatenate([scores(size) for size in sizes]) - _score(table)
    return from_tails(sampled_share(excess <= 1e-12), sampled_share(excess >= -1e-12), alternative)


def _design_effect(gold: np.ndarray, predicted: np.ndarray, units: np.ndarray) -> float:
    """How many times larger clustering makes the variance of balanced accuracy; at least 1.

    It is the larger of two estimates. The direct one misses a rare class whose few clusters
    happen to agree; the other pools all classes, as the null hypothesis allows.
    """
    n, class_sizes, sizes = len(gold), np.bincount(gold), np.bincount(units)
    if sizes.max() == 1:
        return 1
    hit = predicted == gold
    residuals = (hit - (np.bincount(gold, hit) / class_sizes)[gold]) / class_sizes[gold]
    apart, together = (mean_estimate(residuals, groups).error for groups in (np.arange(n), units))
    direct = (together / apart) ** 2 if apart else 1

    def squares(labels: np.ndarray, weights: np.ndarray) -> float:
        return np.square(sparse.csr_array((weights, (units, labels))).data).sum()

    # How much more often two rows get one prediction when they share a cluster (a kappa) ...
    agreement = (squares(predicted, np.ones(n)) - n) / (sizes @ (sizes - 1))
    by_luck = np.square(np.bincount(predicted) / n).sum()
    kappa = (agreement - by_luck) / (1 - by_luck) if by_luck < 1 else 0
    # ... and the design effect if they always did.
    k = len(class_sizes)
    clustered = squares(gold, 1 / class_sizes[gold]) + k * (sizes @ sizes) / n**2
    clustered -= 2 / n * (sizes[units] / class_sizes[gold]).sum()
    worst = clustered / ((1 / class_sizes).sum() - k / n)
    return max(1, direct, 1 + kappa * (worst - 1))
