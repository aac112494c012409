"""Are a model's predictions associated with a cue? Whether it uses one is the push's question."""

import numpy as np
from numpy.typing import ArrayLike

from helpers import stats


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
