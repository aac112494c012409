"""Intervals for proportions, and estimates that have a standard error."""

from typing import NamedTuple

import numpy as np
from scipy import special

from helpers.errors import InputError
from helpers.stats import checks
from helpers.stats.result import Result, from_tails

MIN_UNITS = 30
MIN_DIFFERING = 10


def wilson_interval(successes: int, n: int, *, confidence: float = 0.95) -> tuple[float, float]:
    """Wilson's score interval for a proportion, such as an accuracy.

    Parameters
    ----------
    successes, n : int
        How many of how many. Warns when `n` is below 10.
    confidence : float

    References
    ----------
    `scipy.stats.binomtest`, whose ``proportion_ci(method="wilson")`` gives the same limits.

    Examples
    --------
    >>> [round(limit, 3) for limit in wilson_interval(81, 100)]
    [0.722, 0.875]
    """
    n, successes = checks.whole(n, "n"), checks.whole(successes, "successes", least=0)
    if successes > n:
        raise InputError(f"successes ({successes:,}) cannot exceed n ({n:,}).")
    checks.fraction(confidence, "confidence")
    checks.warn_below(10, n, "examples", "The Wilson interval")
    return wilson(successes / n, n, confidence)


def wilson(share: float, n: float, confidence: float) -> tuple[float, float]:
    weight = special.ndtri((1 + confidence) / 2) ** 2 / n
    half = np.sqrt(weight * share * (1 - share) + weight**2 / 4)
    low, high = (share + weight / 2 + np.array([-half, half])) / (1 + weight)
    low = 0.0 if share == 0 else float(low)
    high = 1.0 if share == 1 else float(high)
    return low, high


class Estimate(NamedTuple):
    """A value whose error, in units of `error`, follows Student's t (normal by default)."""

    value: float
    error: float
    freedom: float = np.inf

    def statistic(self, null: float = 0) -> float:
        gap = self.value - null
        if self.error:
            return gap / self.error
        return np.copysign(np.inf, gap) if gap else 0.0

    def pvalue(self, alternative: checks.Alternative, null: float = 0) -> float:
        if self.error == 0 and self.value == null:
            return 1.0
        t = self.statistic(null)
        less, greater = special.stdtr(self.freedom, [t, -t])
        return from_tails(less, greater, alternative)

    def interval(self, confidence: float) -> tuple[float, float]:
        half = special.stdtrit(self.freedom, (1 + confidence) / 2) * self.error
        return self.value - half, self.value + half

    def detectable(self, alpha: float, power: float) -> float:
        """The true value that a two-sided test finds with this power; NaN if nothing varies."""
        return special.stdtrit(self.freedom, [1 - alpha / 2, power]).sum() * self.error or np.nan

    def result(
        self,
        test: str,
        measure: str,
        n: int,
        alternative: checks.Alternative = "two-sided",
        confidence: float = 0.95,
    ) -> Result:
        """Test the value against zero."""
        return Result(
            test=test,
            measure=measure,
            statistic=self.statistic(),
            pvalue=self.pvalue(alternative),
            effect=self.value,
            interval=self.interval(confidence),
            n=n,
            confidence=confidence,
            alternative=alternative,
        )


def mean_estimate(differences: np.ndarray, units: np.ndarray) -> Estimate:
    """The mean over examples, with an error that treats only the units as independent."""
    count, mean = units.max() + 1, differences.mean()
    if abs(mean) <= checks.ROUNDING * np.abs(differences).mean():
        mean = 0.0  # differences that cancel within each unit leave no spread to set this against
    if count < 2:
        return Estimate(mean, np.inf)
    residuals = np.bincount(units, differences - mean)
    variance = np.square(residuals).sum() * count / (count - 1)
    return Estimate(mean, np.sqrt(variance) / len(differences), count - 1)


def net_wins_estimate(wins: int, losses: int, n: int) -> Estimate:
    """(wins - losses) / n after adding one win and one loss, which keeps small counts honest."""
    won, lost = (wins + 1) / (n + 2), (losses + 1) / (n + 2)
    return Estimate(won - lost, np.sqrt((won + lost - (won - lost) ** 2) / (n + 2)), n)


def net_wins_interval(wins: int, losses: int, n: int, confidence: float) -> tuple[float, float]:
    low, high = net_wins_estimate(wins, losses, n).interval(confidence)
    observed = (wins - losses) / n
    return max(-1.0, min(low, observed)), min(1.0, max(high, observed))


def warn_if_few(
    units: np.ndarray, differing: np.ndarray, method: str, minimum: int = MIN_UNITS
) -> None:
    """Warn on too few independent units, or too few on which the systems differ at all."""
    count = units.max() + 1
    what = "examples" if count == len(units) else "clusters"
    if not checks.warn_below(minimum, count, what, method) and differing.any():
        found = int(np.count_nonzero(np.bincount(units[differing])))
        checks.warn_below(MIN_DIFFERING, found, f"{what} on which a and b differ", method)
