"""Are a model's predictions associated with a cue, and which instruments say that it uses one?"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import spearmanr

from helpers import stats
from helpers.bias.effects import COMMON
from helpers.bias.retention import departures


def association(
    feature: ArrayLike, predictions: ArrayLike, labels: ArrayLike
) -> stats.Result | None:
    """Measure the feature's AUC for a model's prediction, among examples of one gold class.

    Within a class, being right cannot raise it. Sharing a cause with the feature still can, so
    compare it with a model that never sees the feature. There is none unless some class has both
    kinds of prediction.
    """
    said, gold = np.asarray(predictions, bool), np.asarray(labels)
    if not np.intersect1d(gold[said], gold[~said]).size:
        return None
    return stats.auc_test(feature, predictions, strata=labels)


def accusations(
    feature: ArrayLike,
    predictions: ArrayLike,
    labels: ArrayLike,
    *,
    push: stats.Result,
    words: pd.DataFrame,
) -> dict[str, bool]:
    """Say which of the book's four instruments find that one model follows the stop words.

    `feature` is their score, and `words` is the model's table of `word_effects`.
    """
    sag = departures(feature, predictions, labels)
    linked, common = association(feature, predictions, labels), words[words["share"] >= COMMON]
    ranked = spearmanr(common["effect"], common["lean"]) if common["effect"].any() else None
    return {
        "departure": stats.paired_t_test(sag, 0 * sag).interval[0] > 0,
        "association": linked is not None and linked.interval[0] > 0.5,
        "push": push.interval[0] > 0,
        "word effects": ranked is not None and ranked.statistic > 0 and ranked.pvalue < 0.05,
    }
