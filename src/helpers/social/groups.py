"""Does a model serve every group equally well?"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from helpers.errors import InputError
from helpers.stats import adjust_pvalues, checks
from helpers.stats.intervals import wilson
from helpers.stats.multiple import Correction
from helpers.stats.resampling import generator, sampled_share
from helpers.stats.result import from_tails
from helpers.stats.tallies import CELLS

MAX_GROUPS = 100  # over all columns
MISSING = "(missing)"
REST = "the rest"


@dataclass(frozen=True)
class GroupPerformance:
    """Accuracy by group, and the gaps between groups.

    Attributes
    ----------
    table : pandas.DataFrame
        A row per group: by, group, n, clusters, accuracy, low, high.
    gaps : pandas.DataFrame
        A row per test: by, group, against, gap, low, high, pvalue, adjusted. The gap is the
        accuracy of `group` minus that of `against`. Intervals are not adjusted.
    """

    table: pd.DataFrame
    gaps: pd.DataFrame


@checks.by_position
def performance_by_group(
    correct: ArrayLike,
    groups: ArrayLike | pd.DataFrame | Mapping[str, ArrayLike],
    *,
    clusters: ArrayLike | None = None,
    correction: Correction = "holm",
    n_resamples: int = 10_000,
    seed: int = 0,
    confidence: float = 0.95,
) -> GroupPerformance:
    """Measure accuracy in each group, and test each group against the rest.

    A column with two groups gives one test. The test deals the group labels out again among
    whole clusters, and compares gaps in units of their standard error, so that it does not
    mistake a group that merely varies more for one that fares worse. It is two-sided.

    Parameters
    ----------
    correct : array-like of bool
        Whether each prediction is right.
    groups : array-like, DataFrame or mapping of name to array-like
        Each example's group, in one column or several: at most 100 groups in all. Groups are
        named as text, without surrounding spaces. Empty cells form the group "(missing)".
    clusters : array-like, optional
        A label shared by examples that are not independent, such as one author's. Each cluster
        must lie within one group.
    correction : {"bonferroni", "holm", "benjamini-hochberg"}
        The tests of all columns are one family.
    n_resamples, seed : int
    confidence : float
        A group's interval is Wilson's, at the number of independent examples that its clusters
        are worth. A gap's interval combines the two sides' distances to their limits. Where
        that and the test disagree about zero, its nearer limit is taken from the test's p-value.

    References
    ----------
    Hovy and Søgaard (2015), for the design; `scipy.stats.permutation_test`.

    Examples
    --------
    >>> correct = [True] * 90 + [False] * 10 + [True] * 70 + [False] * 30
    >>> result = performance_by_group(correct, ["news"] * 100 + ["tweets"] * 100)
    >>> result.gaps[["group", "against", "gap", "low", "high"]].round(2)
      group against  gap   low  high
    0  news  tweets  0.2  0.09  0.31
    """
    right = checks.numbers(correct, "correct")
    if not checks.is_binary(right):
        raise InputError("correct must hold booleans, or 0 and 1: is each prediction right?")
    checks.choice(correction, "correction", get_args(Correction))
    checks.fraction(confidence, "confidence")
    resamples, rng = generator(n_resamples, seed)
    units = checks.group_codes(clusters, "clusters", right)
    hits, sizes = np.bincount(units, right), np.bincount(units)

    rows, gaps = [], []
    for by, names, member in list(_columns(groups, units)):
        for code, name in enumerate(names):
            inside = member == code
            ours = _accuracy(hits[inside], sizes[inside], confidence)
            rows.append((by, name, sizes[inside].sum(), inside.sum(), *ours))
            if len(names) > 2 or code == 0:
                theirs = _accuracy(hits[~inside], sizes[~inside], confidence)
                pvalue = _permute(hits, sizes, inside, resamples, rng)
                against = REST if len(names) > 2 else names[1]
                gap = _as_tested(*_gap(ours, theirs), pvalue, confidence)
                gaps.append((by, name, against, *gap, pvalue))
    tests = pd.DataFrame(gaps, columns=["by", "group", "against", "gap", "low", "high", "pvalue"])
    return GroupPerformance(
        pd.DataFrame(rows, columns=["by", "group", "n", "clusters", "accuracy", "low", "high"]),
        tests.assign(adjusted=adjust_pvalues(tests["pvalue"], method=correction)),
    )


def _columns(groups: Any, units: np.ndarray) -> Iterator[tuple[str, list[str], np.ndarray]]:
    """Yield each column's name, the names of its groups, and each cluster's group."""
    if not isinstance(groups, pd.DataFrame | Mapping):
        groups = {getattr(groups, "name", None) or "group": groups}
    if not list(groups):
        raise InputError("groups has no columns.")
    total = 0
    for by, values in groups.items():
        cells = np.asarray(values, dtype=object)
        if cells.ndim != 1:
            raise InputError(f"{by!r} must hold one value per example; its shape is {cells.shape}.")
        checks.same_length(**{repr(by): cells, "correct": units})
        text = pd.Series(cells).convert_dtypes().astype("string").str.strip().fillna("")
        codes, names = pd.factorize(text.replace("", MISSING), sort=True)
        if len(names) < 2:
            raise InputError(f"{by!r} holds one group only, {names[0]!r}: a gap needs two.")
        total += len(names)
        if total > MAX_GROUPS:
            raise InputError(
                f"{by!r} has {len(names):,} different values, and at most {MAX_GROUPS} groups "
                "can be compared in all. Merge them into fewer, such as age bands."
            )
        member = np.zeros(units.max() + 1, dtype=int)
        member[units] = codes
        split = member[units] != codes
        if split.any():
            one, other = names[codes[split][0]], names[member[units][split][0]]
            raise InputError(
                f"A cluster has examples in both {one!r} and {other!r} of {by!r}. "
                "Each cluster must lie within one group."
            )
        yield str(by), list(names), member


def _accuracy(hits: np.ndarray, sizes: np.ndarray, confidence: float) -> tuple[float, float, float]:
    n, count = sizes.sum(), len(sizes)
    share, worth = hits.sum() / n, float(count)
    if 1 < count < n and 0 < share < 1:
        variance = np.square(hits - share * sizes).sum() * count / (count - 1) / n**2
        # The variance is itself estimated from the clusters, which costs more when they are few.
        level = (1 + confidence) / 2
        doubt = (special.stdtrit(count - 1, level) / special.ndtri(level)) ** 2
        worth = max(count, share * (1 - share) / max(variance, share * (1 - share) / n) / doubt)
    return share, *wilson(share, worth, confidence)


def _gap(ours: tuple[float, ...], theirs: tuple[float, ...]) -> tuple[float, float, float]:
    (a, a_low, a_high), (b, b_low, b_high) = ours, theirs
    return a - b, a - b - np.hypot(a - a_low, b_high - b), a - b + np.hypot(a_high - a, b - b_low)


def _as_tested(
    gap: float, low: float, high: float, pvalue: float, confidence: float
) -> tuple[float, float, float]:
    """Make an interval leave out zero just when the test rejects it.

    The test is exact and the interval is not, so the test decides. The limit is then that of a
    normal estimate with this gap and this p-value.
    """
    if (pvalue < 1 - confidence) == (low > 0 or high < 0):
        return gap, low, high
    seen, needed = special.ndtri([1 - pvalue / 2, (1 + confidence) / 2])
    limit = float(np.clip(gap * (1 - needed / max(seen, 1e-9)), -1, 1))
    return (gap, limit, high) if gap > 0 else (gap, low, limit)


def _permute(
    hits: np.ndarray,
    sizes: np.ndarray,
    inside: np.ndarray,
    resamples: int,
    rng: np.random.Generator,
) -> float:
    """Clusters with equal hits and size are interchangeable, so draw how many of each kind."""
    kinds, kind_of, counts = np.unique(hits + 1j * sizes, return_inverse=True, return_counts=True)
    h, n = kinds.real, kinds.imag
    moments = np.column_stack([h, n, h * h, h * n, n * n])

    def side(chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        right, size, hh, hn, nn = (chosen @ moments).T
        share = right / size
        return share, np.maximum(hh - 2 * share * hn + share**2 * nn, 0) / size**2

    def statistic(chosen: np.ndarray) -> np.ndarray:
        (a, a_variance), (b, b_variance) = side(chosen), side(counts - chosen)
        return (a - b) / np.sqrt(a_variance + b_variance + 1e-12)

    observed = statistic(np.bincount(kind_of[inside], minlength=len(kinds)))
    step = max(1, CELLS // len(kinds))
    draws = (
        rng.multivariate_hypergeometric(counts, inside.sum(), min(step, resamples - first))
        for first in range(0, resamples, step)
    )
    null = np.concatenate([statistic(chosen) for chosen in draws])
    noise = 1e-9 * (1 + abs(observed))
    less, greater = sampled_share(null <= observed + noise), sampled_share(null >= observed - noise)
    return from_tails(less, greater, "two-sided")
