"""Tests on the mean of paired differences."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from helpers.errors import InputError
from helpers.stats import checks
from helpers.stats.checks import Alternative
from helpers.stats.intervals import (
    MIN_DIFFERING,
    MIN_UNITS,
    Estimate,
    mean_estimate,
    net_wins_estimate,
    net_wins_interval,
    warn_if_few,
)
from helpers.stats.result import Result

T_TEST = "Paired t-test"


@checks.by_position
def paired_t_test(
    a: ArrayLike,
    b: ArrayLike,
    *,
    clusters: ArrayLike | None = None,
    alternative: Alternative = "two-sided",
    confidence: float = 0.95,
) -> Result:
    """Student's paired t-test: do two systems have the same mean score?

    Parameters
    ----------
    a, b : array-like
        Each system's score on the same examples, in the same order.
    clusters : array-like, optional
        A label per example. Only clusters are then taken to be independent: the standard error
        is cluster-robust, on one degree of freedom fewer than there are clusters.
    alternative : {"two-sided", "greater", "less"}
        "greater" asks whether a scores higher than b.
    confidence : float

    Returns
    -------
    Result
        The statistic is t and the effect is the mean of a minus b. Warns below 30 examples (or
        clusters), or when the systems differ on fewer than 10.

    References
    ----------
    Emerson, L101 Machine Learning for Language Processing, lecture 8; `scipy.stats.ttest_rel`.

    Examples
    --------
    >>> paired_t_test([0.9, 0.6, 0.7] * 10, [0.7, 0.7, 0.6] * 10)
    Paired t-test: mean difference 0.067 (95% interval 0.019 to 0.114), p = 0.0074, n = 30.
    """
    checks.options(alternative, confidence)
    a, b = checks.pair(a, b)
    estimate = _t_estimate(a, b, clusters, "The t-test")
    return estimate.result(T_TEST, "mean difference", len(a), alternative, confidence)


@checks.by_position
def equivalence_test(
    a: ArrayLike,
    b: ArrayLike,
    *,
    margin: float,
    clusters: ArrayLike | None = None,
    confidence: float = 0.90,
) -> Result:
    """Two one-sided tests: is the difference between two systems smaller than `margin`?

    The null hypothesis is a difference of at least `margin`, either way, so a *small* p-value
    is evidence of equivalence. It is below 0.05 when the 90% interval lies inside the margin.

    Parameters
    ----------
    a, b, clusters, confidence
        As in `paired_t_test`. Right/wrong scores without clusters use the adjusted standard
        error of `mcnemar_test`'s interval, so that a few examples in full agreement prove nothing.
    margin : float
        The smallest difference that matters, in the scores' units: 0.02 is 2 points of accuracy.

    Returns
    -------
    Result
        The statistic and p-value are those of the weaker of the two tests.

    References
    ----------
    `statsmodels.stats.weightstats.ttost_paired`.

    Examples
    --------
    >>> a, b = [1, 0] * 20 + [1] * 960, [0, 1] * 20 + [1] * 960
    >>> equivalence_test(a, b, margin=0.02).pvalue < 0.05
    True
    """
    checks.fraction(confidence, "confidence")
    if not (isinstance(margin, Real) and 0 < margin < np.inf):
        raise InputError(f"margin must be a number above 0, not {margin}.")
    a, b = checks.pair(a, b)
    if clusters is None and checks.is_binary(a, b):
        checks.warn_below(MIN_UNITS, len(a), "examples", "The equivalence test")
        counts = int((a > b).sum()), int((a < b).sum()), len(a)
        estimate, interval = net_wins_estimate(*counts), net_wins_interval(*counts, confidence)
    else:
        estimate = _t_estimate(a, b, clusters, "The equivalence test")
        interval = estimate.interval(confidence)
        if (a == b).all():  # no spread to measure, so any margin would pass
            what = "examples on which a and b differ"
            checks.warn_below(MIN_DIFFERING, 0, what, "The equivalence test")
    return Result(
        test=f"Test of equivalence within ±{margin:g}",
        measure="mean difference",
        statistic=estimate.statistic(np.copysign(margin, estimate.value)),
        pvalue=max(estimate.pvalue("greater", -margin), estimate.pvalue("less", margin)),
        effect=(a - b).mean(),
        interval=interval,
        n=len(a),
        confidence=confidence,
        alternative="equivalent",
    )


def _t_estimate(a: np.ndarray, b: np.ndarray, clusters: ArrayLike | None, method: str) -> Estimate:
    units = checks.group_codes(clusters, "clusters", a)
    if units.max() == 0:
        raise InputError(f"{method} needs at least 2 {'examples' if len(a) < 2 else 'clusters'}.")
    warn_if_few(units, a != b, method)
    return mean_estimate(a - b, units)
