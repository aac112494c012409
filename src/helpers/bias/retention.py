"""Retention curves: how the positives pile up as examples are taken in order of a score."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers.errors import InputError
from helpers.stats import checks

Floats = NDArray[np.float64]
_BAND_POINTS = 200


@dataclass(frozen=True, eq=False, repr=False)
class RetentionCurve:
    """A retention curve.

    Attributes
    ----------
    retained : ndarray
        The fraction of examples kept, lowest scores first: 0, 1/n, ..., 1.
    found : ndarray
        The fraction of all positives that are among them.
    n, positives : int
        How many examples there are, and how many are positive.
    """

    retained: Floats
    found: Floats
    n: int
    positives: int

    def __repr__(self) -> str:
        return f"RetentionCurve(n={self.n}, positives={self.positives}, area={self.area:.4f})"

    @property
    def no_bias(self) -> Floats:
        """What `found` is, on average, for a score that is unrelated to the labels."""
        return self.retained

    @property
    def full_bias(self) -> Floats:
        """What `found` is when every positive outscores every negative."""
        return np.maximum(np.arange(self.n + 1) - (self.n - self.positives), 0) / self.positives

    @property
    def area(self) -> float:
        """The area between the no-bias line and the curve: above 0 when positives score high."""
        return float(np.trapezoid(self.no_bias - self.found, self.retained))

    @property
    def auc(self) -> float:
        """The chance that a positive outscores a negative: the area, freed of class balance."""
        return 0.5 + self.area / (1 - self.positives / self.n)

    def chance_band(self, confidence: float = 0.95) -> tuple[Floats, Floats]:
        """Bound `found`, at each point by itself, for a random order of the examples.

        The number of positives among k random examples is hypergeometric. Its quantiles are
        exact at up to 200 values of k, and joined by straight lines.
        """
        from scipy.stats import hypergeom

        if not 0 < confidence < 1:
            raise InputError(f"confidence must lie between 0 and 1, not {confidence!r}.")
        kept = np.unique(np.linspace(0, self.n, _BAND_POINTS + 1).round().astype(int))
        counts = hypergeom(self.n, self.positives, kept[1:-1, None])
        # SciPy's own quantiles sum the whole support. Eight standard deviations, which are
        # at most 2√n, hold all the mass.
        reach = int(2 * self.n**0.5) + 2
        means = kept[1:-1, None] * self.positives // self.n
        values = means + np.arange(-reach, reach + 1)
        cumulative = np.exp(counts.logpmf(values)).cumsum(axis=1)

        def quantile(level: float) -> Floats:
            inner = values[np.arange(len(values)), (cumulative >= level).argmax(axis=1)]
            return np.interp(self.retained, kept / self.n, [0, *inner / self.positives, 1])

        return quantile((1 - confidence) / 2), quantile((1 + confidence) / 2)


@checks.by_position
def retention_curve(scores: ArrayLike, positives: ArrayLike) -> RetentionCurve:
    """Compute the retention curve of a score.

    Examples with equal scores share their positives evenly, so row order is irrelevant.

    Parameters
    ----------
    scores : array-like of float
        One per example. Infinite scores are allowed.
    positives : array-like of bool, or of 0 and 1
        Gold labels, or a model's predictions.

    References
    ----------
    Liusie, Raina, Raina and Gales (2022), section 2.2.

    Examples
    --------
    >>> curve = retention_curve([-2.0, 0.5, 0.5, 3.0], [0, 1, 0, 1])
    >>> curve.found.tolist(), curve.auc
    ([0.0, 0.0, 0.25, 0.5, 1.0], 0.875)
    """
    try:
        values, flags = np.asarray(scores, dtype=float), np.asarray(positives, dtype=float)
    except (TypeError, ValueError):
        raise InputError("scores must be numbers, and positives true or false (1 or 0).") from None
    if values.ndim != 1 or values.shape != flags.shape:
        raise InputError(
            "scores and positives must be flat and of one length, but their shapes are "
            f"{values.shape} and {flags.shape}."
        )
    if np.isnan(values).any():
        raise InputError("A score is NaN.")
    if not np.isin(flags, (0, 1)).all():
        raise InputError("positives must be true or false (1 or 0).")
    n, total = len(flags), int(flags.sum())
    if not 0 < total < n:
        raise InputError("A retention curve needs at least one positive and one negative.")

    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    kept = np.arange(n + 1)
    found = np.interp(kept, [0, *sizes.cumsum()], [0, *np.bincount(group, flags).cumsum()])
    return RetentionCurve(kept / n, found / total, n, total)


def departures(scores: ArrayLike, predictions: ArrayLike, labels: ArrayLike) -> Floats:
    """Share out, among the examples, how far the predictions' AUC exceeds the true labels'.

    That excess is the paper's sign of bias. It is the mean of these terms, so `stats.seed_test` can
    test it, given a row of `predictions` for each seed. One constant answer has an AUC of a half.

    Examples
    --------
    >>> float(departures([1, 2, 3, 4], [0, 0, 1, 1], [0, 1, 0, 1]).mean())
    0.25
    """
    from scipy.stats import rankdata

    ranks = rankdata(scores)
    ranks = (ranks - ranks.mean()) / len(ranks)

    def terms(flags: ArrayLike) -> Floats:
        centred = np.asarray(flags, float) - np.mean(np.asarray(flags), axis=-1, keepdims=True)
        variance = np.square(centred).mean(axis=-1, keepdims=True)
        return ranks * centred / np.where(variance > 0, variance, 1)

    return terms(predictions) - terms(labels)
