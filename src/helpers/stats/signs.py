"""Tests that only count wins, losses and ties."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special
from scipy.stats import binom

from helpers.errors import InputError
from helpers.stats import checks
from helpers.stats.checks import Alternative
from helpers.stats.intervals import net_wins_interval
from helpers.stats.result import Result, from_tails


@checks.by_position
def sign_test(
    a: ArrayLike,
    b: ArrayLike,
    *,
    ties: Literal["drop", "split"] = "drop",
    alternative: Alternative = "two-sided",
    confidence: float = 0.95,
) -> Result:
    """The exact sign test: is each system equally likely to be the better one on an example?

    Parameters
    ----------
    a, b, alternative, confidence
        As in `paired_t_test`.
    ties : {"drop", "split"}
        Leave ties out, or give each system half of them (rounded up), which costs power.

    Returns
    -------
    Result
        The statistic is the number of a's wins, with its half of any split ties. The effect is
        the share of examples that a wins minus the share that b wins: for right/wrong scores,
        the difference in accuracy.

    References
    ----------
    Emerson, L101 Machine Learning for Language Processing, lecture 8; `scipy.stats.binomtest`.

    Examples
    --------
    >>> a, b = [1] * 9 + [0] + [1] * 20, [0] * 9 + [1] + [1] * 20
    >>> round(sign_test(a, b).pvalue, 3), round(sign_test(a, b, ties="split").pvalue, 3)
    (0.021, 0.2)
    """
    checks.options(alternative, confidence)
    checks.choice(ties, "treatment of ties", ("drop", "split"))
    wins, losses, n = _count(*checks.pair(a, b))
    half = (n - wins - losses + 1) // 2 if ties == "split" else 0
    return Result(
        test=f"Sign test, ties {'split' if ties == 'split' else 'dropped'}",
        measure="net share of wins",
        statistic=wins + half,
        pvalue=_coin(wins + half, losses + half, alternative) if wins or losses else 1,
        **_net_wins(wins, losses, n, alternative, confidence),
    )


@checks.by_position
def trinomial_test(
    a: ArrayLike, b: ArrayLike, *, alternative: Alternative = "two-sided", confidence: float = 0.95
) -> Result:
    """The sign test with a tie as a third outcome.

    Under the null hypothesis wins and losses are equally likely, and ties are as likely as they
    were in the sample. That estimate makes the test approximate: it warns below 10 examples.

    Parameters
    ----------
    a, b, alternative, confidence
        As in `paired_t_test`.

    Returns
    -------
    Result
        The statistic is wins minus losses; the effect is that of `sign_test`.

    References
    ----------
    Emerson, L101 Machine Learning for Language Processing, lecture 8.

    Examples
    --------
    >>> a, b = [1] * 9 + [0] + [1] * 20, [0] * 9 + [1] + [1] * 20
    >>> round(trinomial_test(a, b).pvalue, 3)
    0.017
    """
    checks.options(alternative, confidence)
    wins, losses, n = _count(*checks.pair(a, b))
    checks.warn_below(10, n, "examples", "The trinomial test")
    lead, decided = wins - losses, np.arange(n + 1)
    weights = binom.pmf(decided, n, (wins + losses) / n)
    decided, weights = decided[weights > 0], weights[weights > 0]
    # By symmetry, a lead of at least x in m decided examples is at most (m - x) / 2 losses.
    less, greater = (weights @ binom.cdf((decided - x) // 2, decided, 0.5) for x in (-lead, lead))
    return Result(
        test="Trinomial test",
        measure="net share of wins",
        statistic=lead,
        pvalue=from_tails(less, greater, alternative),
        **_net_wins(wins, losses, n, alternative, confidence),
    )


@checks.by_position
def mcnemar_test(
    a: ArrayLike, b: ArrayLike, *, alternative: Alternative = "two-sided", confidence: float = 0.95
) -> Result:
    """McNemar's exact test: are two classifiers equally accurate?

    Parameters
    ----------
    a, b : array-like of bool, or of 0 and 1
        Whether each system is right on each example.
    alternative, confidence
        As in `paired_t_test`.

    Returns
    -------
    Result
        The statistic counts the examples that only a gets right. The effect is a's accuracy
        minus b's; its interval is Student's, after adding one win and one loss.

    References
    ----------
    `statsmodels.stats.contingency_tables.mcnemar`, with ``exact=True``.

    Examples
    --------
    >>> mcnemar_test([1] * 9 + [0] + [1] * 20, [0] * 9 + [1] + [1] * 20)
    McNemar's test: accuracy difference 0.267 (95% interval 0.048 to 0.452), p = 0.021, n = 30.
    """
    checks.options(alternative, confidence)
    a, b = checks.pair(a, b)
    if not checks.is_binary(a, b):
        raise InputError(
            "McNemar's test needs right/wrong scores (booleans, or 0 and 1), such as "
            "predictions == gold. For other scores use sign_test or permutation_test."
        )
    return mcnemar_of_counts(*_count(a, b), alternative, confidence)


@checks.by_position
def majority_test(
    gold: ArrayLike,
    predictions: ArrayLike,
    *,
    majority: Any = None,
    alternative: Alternative = "two-sided",
    confidence: float = 0.95,
) -> Result:
    """McNemar's exact test of a classifier against always giving the most common answer.

    Parameters
    ----------
    gold, predictions : array-like
        Labels of any type.
    majority : label, optional
        The baseline's answer, best taken from the training data. By default it is the most
        common label in `gold`. That hindsight flatters the baseline when classes are nearly
        equal in size: "greater" stays valid, but a finding of "worse" does not.
    alternative, confidence
        As in `paired_t_test`; "greater" asks whether the classifier beats the baseline.

    Returns
    -------
    Result
        The effect is the classifier's accuracy minus the baseline's.

    References
    ----------
    `statsmodels.stats.contingency_tables.mcnemar`, with ``exact=True``.

    Examples
    --------
    >>> result = majority_test(["yes"] * 62 + ["no"] * 38, ["no"] * 4 + ["yes"] * 91 + ["no"] * 5)
    >>> result.effect, result.pvalue
    (0.01, 1.0)
    """
    checks.options(alternative, confidence)
    truth, predicted = checks.label_codes(gold, predictions=predictions)
    if majority is None:
        baseline = truth == np.bincount(truth).argmax()
    else:
        baseline = pd.Series(checks.column(gold, "gold"), dtype=object).eq(majority).to_numpy()
        if not baseline.any():
            raise InputError(f"The majority label {majority!r} does not occur in gold.")
    result = mcnemar_of_counts(*_count(predicted == truth, baseline), alternative, confidence)
    return replace(result, test="Test against the majority baseline")


def mcnemar_of_counts(
    wins: int, losses: int, n: int, alternative: Alternative = "two-sided", confidence: float = 0.95
) -> Result:
    """McNemar's test, from the examples that only a, and only b, gets right."""
    return Result(
        test="McNemar's test",
        measure="accuracy difference",
        statistic=wins,
        pvalue=_coin(wins, losses, alternative),
        **_net_wins(wins, losses, n, alternative, confidence),
    )


def _count(a: np.ndarray, b: np.ndarray) -> tuple[int, int, int]:
    return int((a > b).sum()), int((a < b).sum()), len(a)


def _coin(wins: int, losses: int, alternative: Alternative) -> float:
    # The binomial's two tails. binom.cdf gives the same, after checks that take far longer.
    less = special.betainc(losses, wins + 1, 0.5) if losses else 1
    greater = special.betainc(wins, losses + 1, 0.5) if wins else 1
    return from_tails(less, greater, alternative)


def _net_wins(wins: int, losses: int, n: int, alternative: str, confidence: float) -> dict:
    """The fields that all these results share."""
    return {
        "effect": (wins - losses) / n,
        "interval": net_wins_interval(wins, losses, n, confidence),
        "n": n,
        "confidence": confidence,
        "alternative": alternative,
    }
