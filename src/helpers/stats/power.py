"""Planning a comparison of two accuracies, and what passing a test is worth."""

import math
from bisect import bisect_left
from functools import lru_cache
from numbers import Real
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from scipy.optimize import brentq
from scipy.stats import binom

from helpers.errors import InputError
from helpers.stats import checks
from helpers.stats.checks import Alternative

MAX_SIZE = 10**7


def paired_power(
    n: int,
    difference: float,
    *,
    disagreement: float,
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> float:
    """The exact chance that `mcnemar_test` rejects, given a true difference in accuracy.

    Parameters
    ----------
    n : int
        The number of test examples, at most 10 million.
    difference : float
        a's accuracy minus b's: 0.02 is 2 points.
    disagreement : float
        The share of examples on which exactly one system is right.
    alpha : float
        The significance level.
    alternative : {"two-sided", "greater", "less"}

    References
    ----------
    Emerson, L101 Machine Learning for Language Processing, lecture 8, for the definition.

    Examples
    --------
    >>> round(paired_power(1066, 0.02, disagreement=0.1), 2)
    0.51
    """
    n = checks.whole(n, "n", most=MAX_SIZE)
    _check_design(difference, disagreement, alpha, alternative)
    fewest = binom.ppf(1e-12, n, disagreement)
    decided = np.arange(fewest, binom.isf(1e-12, n, disagreement) + 1)
    level = alpha / 2 if alternative == "two-sided" else alpha
    # The most examples that the loser may win while the test still rejects.
    allowed = binom.ppf(level, decided, 0.5)
    allowed = np.where(binom.cdf(allowed, decided, 0.5) > level, allowed - 1, allowed)
    signs = {"two-sided": (1, -1), "greater": (1,), "less": (-1,)}[alternative]
    rejects = sum(
        binom.cdf(allowed, decided, (1 - sign * difference / disagreement) / 2) for sign in signs
    )
    return min(1.0, float(binom.pmf(decided, n, disagreement) @ rejects))


def detectable_difference(
    n: int,
    *,
    disagreement: float,
    power: float = 0.8,
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> float:
    """The smallest difference in accuracy that `mcnemar_test` finds with the given power.

    Parameters
    ----------
    n, disagreement, alpha, alternative
        As in `paired_power`. With "less" the answer is negative.
    power : float

    Returns
    -------
    float
        Infinite if winning every disagreement would still not be enough.

    References
    ----------
    `paired_power`, which this inverts.

    Examples
    --------
    >>> round(detectable_difference(1066, disagreement=0.1), 3)
    0.028
    """
    _check_design(0, disagreement, alpha, alternative)
    _check_power(power, alpha)
    design: dict[str, Any] = {"alpha": alpha, "alternative": alternative}
    sign = -1 if alternative == "less" else 1

    def surplus(size: float) -> float:
        return paired_power(n, sign * size, disagreement=disagreement, **design) - power

    return sign * (brentq(surplus, 0, disagreement) if surplus(disagreement) >= 0 else np.inf)


@lru_cache(maxsize=4096)
def roughly_detectable(n: int, disagreements: int, alpha: float, power: float) -> float:
    """A quick `detectable_difference`, which takes the lead to be normally distributed.

    Where winning every disagreement would not be enough, it is the smallest lead that passes if
    the loser wins none. It is NaN only if winning every example would not be enough.
    """
    fewest = math.floor(math.log2(2 / alpha)) + 1
    if fewest > n:
        return np.nan
    sweep, share = special.betaincinv(fewest, n - fewest + 1, power), disagreements / n
    if sweep >= share or disagreements < fewest:
        return float(sweep)
    critical = (
        share - 2 * special.bdtrik(alpha / 2, disagreements, 0.5) / n
    )  # the least lead that passes
    weight = special.ndtri(power) ** 2 / n  # solve (d - critical)² = weight × (share - d²)
    root = math.sqrt(max(0, weight * (share * (1 + weight) - critical**2)))
    return float(min(share, (critical + root) / (1 + weight)))


def required_size(
    difference: float,
    *,
    disagreement: float,
    power: float = 0.8,
    alpha: float = 0.05,
    alternative: Alternative = "two-sided",
) -> int:
    """How many test examples `mcnemar_test` needs to find a difference with the given power.

    Parameters
    ----------
    difference, disagreement, alpha, alternative
        As in `paired_power`.
    power : float

    Returns
    -------
    int
        A size that reaches `power` while one example fewer does not. An exact test's power can
        dip as the size grows, so with very high disagreement a slightly smaller one may also do.

    References
    ----------
    `paired_power`, which this inverts.

    Examples
    --------
    >>> round(required_size(0.02, disagreement=0.1), -2)
    2000
    """
    _check_design(difference, disagreement, alpha, alternative)
    _check_power(power, alpha)
    design: dict[str, Any] = {"alpha": alpha, "alternative": alternative}
    if difference == 0 or alternative == ("less" if difference > 0 else "greater"):
        raise InputError(
            f"No test set makes a {alternative!r} test find a difference of {difference}."
        )

    def enough(n: int) -> bool:
        return paired_power(n, difference, disagreement=disagreement, **design) >= power

    for digits in range(1, 8):
        if enough(10**digits):
            return 1 + bisect_left(range(1, 10**digits), True, key=enough)
    raise InputError(f"A difference of {difference} needs more than {MAX_SIZE:,} examples.")


def chance_better(base_rate: ArrayLike, *, power: ArrayLike = 0.8, alpha: ArrayLike = 0.05) -> Any:
    """The chance that a system really is better, given that it passed the test.

    Parameters
    ----------
    base_rate : float or array-like
        The share of the systems tried that really are better.
    power, alpha : float or array-like
        The chance of passing for a system that is better, and for one that is not.

    Returns
    -------
    float or numpy.ndarray

    References
    ----------
    Emerson, L101 Machine Learning for Language Processing, lecture 8.

    Examples
    --------
    >>> chance_better([0.1, 0.04, 0]).round(2).tolist()
    [0.64, 0.4, 0.0]
    """
    given = {"base_rate": base_rate, "power": power, "alpha": alpha}
    shares = []
    for name, value in given.items():
        share = checks.numbers(np.ravel(value), name).reshape(np.shape(value))
        if ((share < 0) | (share > 1)).any():
            raise InputError(f"{name} must lie between 0 and 1.")
        shares.append(share)
    try:
        rate, found, level = np.broadcast_arrays(*shares)
    except ValueError:
        raise InputError("base_rate, power and alpha have shapes that do not match.") from None
    passes = rate * found + (1 - rate) * level
    if (passes == 0).any():
        raise InputError("No system ever passes with these values, so the chance is undefined.")
    chance = rate * found / passes
    return chance if chance.ndim else float(chance)


def _check_design(difference: Any, disagreement: Any, alpha: float, alternative: str) -> None:
    checks.fraction(alpha, "alpha")
    checks.choice(alternative, "alternative", get_args(Alternative))
    if not (isinstance(disagreement, Real) and 0 < float(disagreement) <= 1):
        raise InputError(f"disagreement must be above 0 and at most 1, not {disagreement}.")
    if not (isinstance(difference, Real) and abs(float(difference)) <= float(disagreement)):
        raise InputError(
            f"difference must be a share no larger than the disagreement, {disagreement}, "
            f"not {difference}. Write 2 points as 0.02."
        )


def _check_power(power: float, alpha: float) -> None:
    checks.fraction(power, "power")
    if power <= alpha:
        raise InputError(f"power ({power}) must be above alpha ({alpha}).")
