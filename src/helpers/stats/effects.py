"""How large a difference is, on several scales."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.stats import checks


@checks.by_position
def effect_sizes(a: ArrayLike, b: ArrayLike) -> pd.Series:
    """Describe the size of the difference between two systems' scores on the same examples.

    Parameters
    ----------
    a, b : array-like
        As in `paired_t_test`.

    Returns
    -------
    pandas.Series
        ``difference`` is the mean of a minus b; ``cohens_d`` is that over the standard deviation
        of the differences; ``win_rate`` is the share of examples that a wins, a tie counting half.
        Right/wrong scores add ``odds_ratio`` (a's wins over b's), ``error_reduction`` (the share
        by which a's error rate is below b's) and ``cohens_h`` (the difference on the arcsine
        scale). A ratio is infinite when only its denominator is 0.

    References
    ----------
    `statsmodels.stats.proportion.proportion_effectsize`, for Cohen's h.

    Examples
    --------
    >>> sizes = effect_sizes([1] * 90 + [0] * 10, [0] * 15 + [1] * 80 + [0] * 5)
    >>> sizes[["difference", "odds_ratio", "error_reduction"]].round(2).to_dict()
    {'difference': 0.1, 'odds_ratio': 3.0, 'error_reduction': 0.5}
    """
    a, b = checks.pair(a, b)
    difference, wins, losses = (a - b).mean(), (a > b).mean(), (a < b).mean()
    spread = (a - b).std(ddof=1) if len(a) > 1 else np.nan
    with np.errstate(divide="ignore"):
        sizes = {
            "difference": difference,
            "cohens_d": difference / spread if difference else 0,
            "win_rate": (1 + wins - losses) / 2,
        }
        if checks.is_binary(a, b):
            sizes["odds_ratio"] = wins / losses if difference else 1
            sizes["error_reduction"] = difference / (1 - b.mean()) if difference else 0
            sizes["cohens_h"] = 2 * (np.arcsin(a.mean() ** 0.5) - np.arcsin(b.mean() ** 0.5))
    return pd.Series(sizes, dtype=float, name="effect size")
