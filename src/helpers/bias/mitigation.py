"""Ways to keep a model from leaning on stop words, or on any other cue."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from helpers.bias.cues import Cue, StopWords
from helpers.errors import InputError
from helpers.stats import checks
from helpers.text.stopwords import StopList
from helpers.text.tokens import Tokens

_FOLDS = 5
_STEEPEST = 100


def shortcut_log_probabilities(
    rows: pd.DataFrame, stop_words: StopList = "english", *, cue: Cue | None = None
) -> NDArray[np.float64]:
    """Give each training row calibrated class log-probabilities from its stop words, or a `cue`.

    Each row is scored by a classifier fitted on the other folds, so its own label does not
    leak in. Naive Bayes is overconfident, so a logistic regression rescales the scores.
    """
    cue, texts = cue or StopWords(stop_words), rows["text"].tolist()
    classes, labels = np.unique(rows["label"].to_numpy(), return_inverse=True)
    seen = cue.features(texts, Tokens.of(texts, getattr(cue, "words", ())))
    scores = np.zeros((len(labels), len(classes)))
    for _, fold in StratifiedKFold(_FOLDS).split(texts, labels):
        fitted = ~np.isin(np.arange(len(labels)), fold)
        scores[fold] = cue.weigh(seen, labels, fitted, len(classes))[fold]
    features = np.diff(scores) if len(classes) == 2 else scores - scores.mean(axis=1, keepdims=True)
    return LogisticRegression(max_iter=1000).fit(features, labels).predict_log_proba(features)


def example_weights(
    log_probabilities: NDArray[np.float64], labels: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Weight each row by the chance that the shortcut gets it wrong, with a mean weight of 1.

    For two classes and a calibrated shortcut, the weighted labels are independent of its score.
    """
    weights = -np.expm1(log_probabilities[np.arange(len(labels)), labels])
    return weights / weights.mean()


@checks.by_position
def within_class_slope(logits: ArrayLike, feature: ArrayLike, labels: ArrayLike) -> float:
    """Find how far a model's logit moves with a feature, among examples of one class.

    Subtracting ``slope * feature`` from any model's logits removes that contribution. Fit the
    slope on validation data. Across classes it would also count the model's being right.

    Examples
    --------
    >>> within_class_slope([-3.0, -2.0, 4.0, 5.0], [0.0, 2.0, 1.0, 3.0], [0, 0, 1, 1])
    0.5
    """
    columns = [np.asarray(logits, float), np.asarray(feature, float), np.asarray(labels)]
    if any(column.shape != (columns[2].size,) for column in columns):
        raise InputError("logits, feature and labels must be flat and of one length.")
    values = pd.DataFrame({"logit": columns[0], "feature": columns[1]})
    if not np.isfinite(values).all(axis=None):
        raise InputError("The logits and the feature must be finite. Use smoothing above 0.")
    centred = values - values.groupby(columns[2]).transform("mean")
    spread = centred["feature"] @ centred["feature"]
    if not spread > 0:
        raise InputError("The feature does not vary within any class, so it has no slope.")
    return float(centred["logit"] @ centred["feature"] / spread)


def zero_push_slope(logits: ArrayLike, features: ArrayLike) -> float:
    """Find the multiple of a feature whose subtraction from a model's logits leaves no push.

    Both arguments have two rows: the texts edited up, and the same texts edited down.

    Examples
    --------
    >>> round(zero_push_slope([[1.0, 4.0], [-1.0, 3.0]], [[2.0, 1.0], [-2.0, -1.0]]), 6)
    0.5
    """
    scores, feature = np.asarray(logits, float), np.asarray(features, float)
    if scores.shape != feature.shape or scores.ndim != 2 or len(scores) != 2:
        raise InputError("logits and features each need two rows of one length: up, and down.")

    def push(slope: float) -> float:
        up, down = expit(scores - slope * feature)
        return float(np.mean(up - down))

    if push(0) == 0:
        return 0.0
    if not push(-_STEEPEST) > 0 > push(_STEEPEST):
        raise InputError("The edits hardly move the feature, so no slope can cancel the push.")
    return float(brentq(push, -_STEEPEST, _STEEPEST))
