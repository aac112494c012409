"""Turn values into features, and features into a score for each class."""

import warnings

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from helpers.text.tokens import Mask, Numbers

Scores = NDArray[np.float64]

MAX_WEIGHTS = 1_000_000  # features times classes; the rarest features give way
_BINS = 10
_UNSEEN = -30  # the log score of a class that no fitted row has


def one_hot(values: ArrayLike) -> sparse.csr_array:
    """Give each distinct value a feature."""
    codes = pd.factorize(pd.Series(values), use_na_sentinel=False)[0]
    return sparse.csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))


def trend(values: ArrayLike) -> sparse.csr_array:
    """Describe a number by its rank: a slope, and a bump for each tenth."""
    ranks = pd.Series(values).rank()
    rank = ((ranks - 0.5) / max(ranks.count(), 1)).fillna(0.5).to_numpy(float)[:, None]
    bumps = np.maximum(0, 1 - np.abs(_BINS * rank - np.arange(_BINS + 1)))
    return sparse.csr_array(np.hstack([4 * (rank - 0.5), bumps]))


def logistic_scores(features: sparse.csr_array, gold: Numbers, fitted: Mask, k: int) -> Scores:
    """Fit a logistic regression, with balanced classes, on features that two fitted rows have."""
    known = features[fitted]
    rows = np.bincount(known.indices, minlength=features.shape[1])
    common = np.sort(np.argsort(-rows, kind="stable")[: min((rows >= 2).sum(), MAX_WEIGHTS // k)])
    if not len(common) or len(np.unique(gold[fitted])) < 2:
        return np.zeros((len(gold), k))
    known = known[:, common].astype(float)
    model = LogisticRegression(class_weight="balanced", max_iter=200)
    with warnings.catch_warnings():
        # A probe that stops early is weaker, but its held-out score is as honest as ever.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        model.fit(known, gold[fitted])
    weights, scores = np.zeros((features.shape[1], k)), np.full((len(gold), k), float(_UNSEEN))
    sloped = model.classes_[-len(model.coef_) :]  # of two classes, the first is the baseline
    weights[common[:, None], sloped], scores[:, model.classes_] = model.coef_.T, 0
    scores[:, sloped] += model.intercept_
    return (scores + features @ weights).round(9)  # a tie but for the arithmetic becomes a tie
