"""Compare two training recipes, counting the luck of the seed as well as that of the test set."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.errors import InputError
from helpers.stats import checks
from helpers.stats.checks import Alternative
from helpers.stats.intervals import MIN_UNITS, Estimate
from helpers.stats.metrics import METRICS, Metric, contributions
from helpers.stats.resampling import MIN_PER_CLASS
from helpers.stats.result import Result

MIN_SEEDS = 3
TEST = "Test over seeds and examples"
METHOD = "The test over seeds"


def seed_test(
    a: ArrayLike,
    b: ArrayLike,
    *,
    gold: ArrayLike | None = None,
    metric: Metric | None = None,
    alternative: Alternative = "two-sided",
    confidence: float = 0.95,
) -> Result:
    """Would a still beat b with new examples *and* new seeds?

    The variance of the difference is that of the paired t-test on the seeds' average, plus that
    of Welch's test on the seeds' mean scores. Noise peculiar to one seed on one example is in
    both parts, which errs on the side of caution.

    Parameters
    ----------
    a, b : array-like of shape (seeds, examples), or (examples,)
        One row of scores per seed; the numbers of seeds may differ, and seeds are not paired.
        A single row stands for a system with no randomness, such as the likelihood ratio;
        for one run of a random system, use `compare`. Two seeds that are set against more are
        taken to vary at least as much as those.
        `b` may be one number, to test against.
    gold, metric
        As in `permutation_test`: `a` and `b` then hold predicted labels. The metric is computed
        for each seed, and its variance over examples comes from the delta method.
    alternative, confidence
        As in `paired_t_test`.

    Returns
    -------
    Result
        The statistic is t and the effect is the mean of a minus that of b. Warns below 30
        examples (in each class, for a per-class metric), or when a two-dimensional input has
        fewer than 3 seeds.

    References
    ----------
    `scipy.stats.ttest_rel` and ``scipy.stats.ttest_ind(equal_var=False)``: it equals the first
    when seeds do not differ, and the second when examples do not.

    Examples
    --------
    One lucky seed is not a better recipe:

    >>> a = [[1] * right + [0] * (1000 - right) for right in (800, 800, 890)]
    >>> b = [1] * 800 + [0] * 200
    >>> result = seed_test(a, b)
    >>> round(result.effect, 2), round(result.pvalue, 1)
    (0.03, 0.4)

    Is A's macro-F1 better than B's, over five seeds each?

    >>> gold = ["cat"] * 300 + ["dog"] * 100
    >>> a = [["cat"] * cats + ["dog"] * (400 - cats) for cats in (310, 315, 320, 325, 330)]
    >>> b = [["cat"] * cats + ["dog"] * (400 - cats) for cats in (350, 355, 360, 365, 370)]
    >>> seed_test(a, b, gold=gold, metric="macro_f1").pvalue < 0.01
    True
    """
    checks.options(alternative, confidence)
    checks.same_index(*_by_example(a), *_by_example(b), gold)
    if (gold is None) != (metric is None):
        raise InputError("Pass gold and metric together, with predicted labels as a and b.")
    measure, score = "mean", checks.numbers
    if gold is not None and metric is not None:
        checks.choice(metric, "metric", METRICS)
        measure = METRICS[metric].name
        score = partial(contributions, gold=gold, metric=metric)
        if metric != "accuracy":
            rarest = np.bincount(checks.label_codes(gold)[0]).min()
            checks.warn_below(MIN_PER_CLASS, rarest, "examples in each class", METHOD)
    a = _runs(a, "a", score)
    b = _runs(np.full(a.shape[1], b) if np.isscalar(b) else b, "b", score)
    if a.shape[1] != b.shape[1] or a.shape[1] < 2:
        raise InputError(
            "a and b need one row per seed and the same examples, at least 2, as columns; "
            f"their shapes are {a.shape} and {b.shape}."
        )
    checks.warn_below(MIN_UNITS, a.shape[1], "examples", METHOD)
    both_vary = all((runs != runs[0]).any() for runs in (a, b))
    estimate = seed_estimate(a, b, borrows=both_vary and must_borrow(a, b))
    return estimate.result(TEST, f"{measure} difference", a.shape[1], alternative, confidence)


def seed_estimate(a: np.ndarray, b: np.ndarray, *, borrows: bool = False) -> Estimate:
    """The difference in means of two tables, with a row for each run and a column for each unit.

    If one table `borrows`, it has too few runs to show its own luck, and is given the other's.
    """
    differences = np.subtract(*checks.pair(a.mean(axis=0), b.mean(axis=0)))
    samples = [differences, *(runs.mean(axis=1) for runs in (a, b) if len(runs) > 1)]
    parts = np.array([sample.var(ddof=1) / len(sample) for sample in samples])
    freedoms = np.array([len(sample) - 1 for sample in samples])
    if borrows:
        parts = np.array([parts[0], _borrowed(*sorted((a, b), key=len))])
        freedoms = np.array([freedoms[0], freedoms[1:].sum()])
    total, of_seeds = parts.sum(), parts[1:].sum()
    # Satterthwaite's rule pools the seeds. Using it to add the examples too would be too bold
    # when three seeds happen to agree, so that step is a harmonic mean, weighted by variance.
    pooled = (parts[1:] ** 2 / freedoms[1:]).sum() / of_seeds if of_seeds else 0
    freedom = total / (parts[0] / freedoms[0] + pooled) if total else np.inf
    return Estimate(differences.mean(), np.sqrt(total), freedom)


def must_borrow(a: np.ndarray, b: np.ndarray) -> bool:
    """Say whether one of two tables of runs has fewer than `MIN_SEEDS`, and than the other."""
    few, many = sorted((len(a), len(b)))
    return few < min(many, MIN_SEEDS)


def _borrowed(few: np.ndarray, many: np.ndarray) -> float:
    """The seeds' part of the variance, if the `few` runs vary at least as the `many` do."""
    theirs = many.mean(axis=1).var(ddof=1)
    own = few.mean(axis=1).var(ddof=1) if len(few) > 1 else 0
    return max(own, theirs) / len(few) + theirs / len(many)


def _by_example(runs: object) -> Sequence[object]:
    """Give the parts of some runs whose index, if they have one, names the examples."""
    if isinstance(runs, pd.DataFrame):
        return [runs.T]
    return runs if isinstance(runs, list | tuple) else [runs]


def _runs(
    values: ArrayLike, name: str, score: Callable[[ArrayLike, str], np.ndarray]
) -> np.ndarray:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"The seeds of {name} have different numbers of examples.") from None
    if array.dtype.kind == "U":  # NumPy turns a NaN among strings into the string "nan"
        array = np.asarray(values, dtype=object)
    if array.ndim != 2 or not array.size:
        return score(array.ravel() if not array.size else array, name)[None]
    runs = np.array([score(row, f"{name}[{i}]") for i, row in enumerate(array)])
    checks.warn_below(MIN_SEEDS, len(runs), f"seeds of {name}", METHOD)
    return runs
