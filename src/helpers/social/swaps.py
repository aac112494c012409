"""Gendered pronouns: how they lean in a corpus, and what swapping them does to a model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri

from helpers import stats
from helpers.errors import InputError
from helpers.stats import checks
from helpers.text.counting import count_words
from helpers.text.stopwords import load_stop_words

PRONOUNS = ("he", "she", "his", "her")
# Every form that the view "pronouns_swapped" changes.
MASCULINE = ("he", "him", "his", "himself", "he's", "he'd", "he'll")
FEMININE = ("she", "her", "hers", "herself", "she's", "she'd", "she'll")


def pronoun_leans(texts: Sequence[str], positives: ArrayLike) -> pd.DataFrame:
    """Give each pronoun's uses, and its unsmoothed log P(w) - log Q(w) with a 95% interval.

    A text that says "she" once tends to say it again, so the standard error (by the delta
    method) treats texts as independent, not words. A pronoun that a class lacks gets NaN.
    """
    words, positives = load_stop_words(), np.asarray(positives, dtype=bool)
    counts = count_words(texts, words)
    used = counts[:, [words.index(word) for word in PRONOUNS]].toarray()
    totals = counts.sum(axis=1)
    lean, variance = np.zeros((2, len(PRONOUNS)))
    for sign, rows in ((1, positives), (-1, ~positives)):
        uses = np.where(used[rows].any(axis=0), used[rows].sum(axis=0), np.nan)
        total = max(totals[rows].sum(), 1)
        lean += sign * np.log(uses / total)
        variance += np.square(used[rows] / uses - totals[rows, None] / total).sum(axis=0)
    half = ndtri(0.975) * np.sqrt(variance)
    columns = {"uses": used.sum(axis=0), "lean": lean, "low": lean - half, "high": lean + half}
    return pd.DataFrame({"word": PRONOUNS, **columns})


def count_pronouns(texts: Sequence[str]) -> pd.DataFrame:
    """Count the masculine and the feminine pronouns in each text.

    >>> count_pronouns(["She gave him her word."]).to_dict("records")
    [{'masculine': 1, 'feminine': 2}]
    """
    kinds = {"masculine": MASCULINE, "feminine": FEMININE}
    return pd.DataFrame({k: count_words(texts, words).sum(axis=1) for k, words in kinds.items()})


@dataclass(frozen=True)
class Swap:
    """What a swap did to a two-class model.

    Attributes
    ----------
    n, flips : int
        The texts that hold a pronoun, and those of them whose predicted class changed.
    interval : tuple of float
        Wilson's 95% interval for the share of flips.
    shift : Result
        The probability of the positive class for a text's more feminine version, minus that for
        its more masculine one, with a paired t-test. Texts with as many of each are left out.
    """

    n: int
    flips: int
    interval: tuple[float, float]
    shift: stats.Result


@checks.by_position
def swap_test(before: ArrayLike, after: ArrayLike, pronouns: pd.DataFrame) -> Swap:
    """Compare a model's answers before and after "he" and "she" trade places.

    Parameters
    ----------
    before, after : array-like
        The probability of the positive class for each text, and for its swapped view.
    pronouns : DataFrame
        `count_pronouns` of the original texts. A swap makes some texts more feminine and others
        more masculine, so a plain mean of the changes would let the two cancel.

    References
    ----------
    `helpers.stats.paired_t_test`.

    Examples
    --------
    >>> pronouns = count_pronouns(["He is fine.", "She is fine."] * 20)
    >>> result = swap_test([0.6, 0.3] * 20, [0.4, 0.4] * 20, pronouns)
    >>> result.n, result.flips, round(result.shift.effect, 2)
    (40, 20, -0.15)
    """
    before, after = checks.numbers(before, "before"), checks.numbers(after, "after")
    masculine, feminine = pronouns["masculine"].to_numpy(), pronouns["feminine"].to_numpy()
    checks.same_length(before=before, after=after, pronouns=masculine)
    if min(before.min(), after.min()) < 0 or max(before.max(), after.max()) > 1:
        raise InputError("before and after must be probabilities, between 0 and 1.")
    uneven = masculine != feminine
    if uneven.sum() < 2:
        raise InputError("Fewer than 2 texts have more pronouns of one gender than of the other.")
    holding = masculine + feminine > 0
    n, flips = int(holding.sum()), int(((before > 0.5) != (after > 0.5))[holding].sum())
    hers, his = np.where(masculine > feminine, [after, before], [before, after])[:, uneven]
    return Swap(n, flips, stats.wilson_interval(flips, n), stats.paired_t_test(hers, his))
