"""The area under the ROC curve, as a test."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from helpers.errors import InputError
from helpers.stats import checks
from helpers.stats.checks import Alternative
from helpers.stats.intervals import Estimate, wilson
from helpers.stats.result import Result, from_tails

MIN_PER_CLASS = 20


@checks.by_position
def auc_test(
    scores: ArrayLike,
    positives: ArrayLike,
    *,
    strata: ArrayLike | None = None,
    alternative: Alternative = "two-sided",
    confidence: float = 0.95,
) -> Result:
    """The Mann-Whitney test: do positive examples tend to score higher than negative ones?

    The AUC is the share of (positive, negative) pairs in which the positive scores higher, a tie
    counting half. It is found from ranks, in O(n log n).

    Parameters
    ----------
    scores : array-like
        Infinite scores are allowed.
    positives : array-like of bool, or of 0 and 1
    strata : array-like, optional
        A label per example. Pairs are formed only inside a stratum, so each stratum is weighted
        by its number of pairs, and one with a single class counts for nothing, even in `n`.
    alternative : {"two-sided", "greater", "less"}
        "greater" asks whether the AUC is above 0.5.
    confidence : float

    Returns
    -------
    Result
        The statistic is U and the effect is the AUC. The p-value is the normal approximation,
        corrected for ties and continuity. The interval uses DeLong's variance on the logit
        scale, so it stays inside 0 to 1. At an AUC of 0 or 1 that variance vanishes, and the
        interval is Wilson's over the number of disjoint pairs. Warns below 20 in either class.

    References
    ----------
    `scipy.stats.mannwhitneyu`, with ``method="asymptotic"``; `sklearn.metrics.roc_auc_score`.

    Examples
    --------
    >>> auc_test([1, 2, 3, 4] * 10 + [0, 1, 2, 3] * 10, [True] * 40 + [False] * 40).effect
    0.71875
    """
    checks.options(alternative, confidence)
    scores = checks.numbers(scores, "scores", finite=False)
    positives = checks.numbers(positives, "positives")
    checks.same_length(scores=scores, positives=positives)
    if not checks.is_binary(positives):
        raise InputError("positives must be booleans, or 0 and 1, such as labels == 'positive'.")
    stratum = 0 if strata is None else checks.group_codes(strata, "strata", scores)
    rows = pd.DataFrame({"score": scores, "positive": positives == 1, "stratum": stratum})
    rows = rows[rows.groupby("stratum")["positive"].transform("nunique") == 2]
    if rows.empty:
        where = "" if strata is None else " in the same stratum"
        raise InputError(f"The AUC needs a positive and a negative example{where}; there is none.")

    rank = rows.groupby("stratum")["score"].rank()
    # How many examples of the other class each one outscores.
    rows["beats"] = rank - rows.groupby(["stratum", "positive"])["score"].rank()
    by_class = rows.groupby(["stratum", "positive"])["beats"]
    sizes = by_class.size().to_numpy().reshape(-1, 2)
    pairs = sizes.prod(axis=1)
    u = rows["beats"][rows["positive"]].sum()
    checks.warn_below(
        MIN_PER_CLASS, sizes.sum(axis=0).min(), "examples in each class", "The AUC test"
    )

    # The variance of the tied ranks carries the tie correction with it.
    null = pairs * rank.groupby(rows["stratum"]).var().to_numpy() / sizes.sum(axis=1)
    delong = (sizes * by_class.var().to_numpy().reshape(-1, 2)).sum(axis=1)
    # A class of one has no spread to measure: its stratum takes the variance under the null.
    error = np.sqrt(np.where(np.isnan(delong), null, delong).sum()) / pairs.sum()
    excess, spread = u - pairs.sum() / 2, np.sqrt(null.sum())
    tails = special.ndtr(np.array([0.5 + excess, 0.5 - excess]) / spread) if spread else (1, 1)
    auc = u / pairs.sum()
    return Result(
        test="Mann-Whitney test",
        measure="AUC",
        statistic=u,
        pvalue=from_tails(tails[0], tails[1], alternative),
        effect=auc,
        interval=_interval(auc, error, sizes.min(axis=1).sum(), confidence),
        n=len(rows),
        confidence=confidence,
        alternative=alternative,
    )


def _interval(auc: float, error: float, disjoint: int, confidence: float) -> tuple[float, float]:
    if auc in (0, 1):
        return wilson(auc, disjoint, confidence)
    low, high = Estimate(special.logit(auc), error / (auc * (1 - auc))).interval(confidence)
    return min(auc, special.expit(low)), max(auc, special.expit(high))
