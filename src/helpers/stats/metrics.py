"""Metrics of a whole test set, and each example's share in them."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from helpers.errors import InputError
from helpers.stats import checks

Metric = Literal["accuracy", "balanced_accuracy", "macro_f1", "weighted_f1", "f1", "mcc"]
Function = Callable[[np.ndarray, np.ndarray], float]  # of gold labels and predictions

OF_A_CORPUS = r"bleu|chrf|^ter$"
SACREBLEU = (
    "BLEU, chrF and TER are computed from the texts of a whole corpus, and sacrebleu has its own "
    "paired test for them: sacrebleu REFERENCE -i BASELINE SYSTEM -m bleu chrf --paired-bs"
)


class Formula(NamedTuple):
    """A metric, from per-class counts of hits, gold labels and predictions.

    `of_counts` gets, for each class, how often it was rightly predicted (`hits`), is the `gold`
    label, and was predicted (`said`). The classes lie along the last axis. Doubling every count
    must not change its value. `contributions` passes complex counts, so it may use arithmetic and
    square roots, and no ``abs`` or ``max``. The best score is 1.
    """

    name: str
    of_counts: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
    worst: float = 0


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """Divide, but by 1 in place of 0. So 0 / 0 is 0, as in scikit-learn."""
    return top / np.where(bottom == 0, 1, bottom)


def _mean_ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """Average over the classes that occur, as scikit-learn does."""
    return _ratio(top, bottom).sum(axis=-1) / (bottom != 0).sum(axis=-1)


def _weighted_f1(hits: np.ndarray, gold: np.ndarray, said: np.ndarray) -> np.ndarray:
    return (gold * _ratio(2 * hits, gold + said)).sum(axis=-1) / gold.sum(axis=-1)


def _matthews(hits: np.ndarray, gold: np.ndarray, said: np.ndarray) -> np.ndarray:
    def unlike(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return (a * (b.sum(axis=-1, keepdims=True) - b)).sum(axis=-1)

    covariance = hits.sum(axis=-1) * gold.sum(axis=-1) - (gold * said).sum(axis=-1)
    spread = np.sqrt(unlike(gold, gold) * unlike(said, said))
    # With no spread the covariance is 0 too, but its slope is not, so `_ratio` is not enough.
    return np.where(spread == 0, 0, _ratio(covariance, spread))


METRICS = {
    "accuracy": Formula("accuracy", lambda hits, gold, _: hits.sum(axis=-1) / gold.sum(axis=-1)),
    "balanced_accuracy": Formula(
        "balanced accuracy", lambda hits, gold, _: _mean_ratio(hits, gold)
    ),
    "macro_f1": Formula("macro-F1", lambda hits, gold, said: _mean_ratio(2 * hits, gold + said)),
    "weighted_f1": Formula("weighted F1", _weighted_f1),
    "f1": Formula("F1", lambda hits, gold, said: _ratio(2 * hits, gold + said)[..., 1]),
    "mcc": Formula("Matthews' correlation", _matthews, worst=-1),
}


def check_metric(metric: object) -> None:
    """Refuse a name that is no metric's."""
    if metric is None or callable(metric) or str(metric).startswith("f1:"):
        return
    if re.search(OF_A_CORPUS, str(metric), re.I):
        raise InputError(f"There is no metric {metric!r} here. {SACREBLEU}")
    checks.choice(str(metric), "metric", METRICS)


def class_codes(metric: str, gold: ArrayLike, **predictions: ArrayLike) -> list[np.ndarray]:
    """Number the labels. For binary F1 the greater of the two is 1, and all else is 0."""
    codes = checks.label_codes(gold, **predictions)
    if metric != "f1":
        return codes
    classes, firsts = np.unique(codes[0], return_index=True)
    if len(classes) != 2:
        raise InputError(f"Binary F1 needs two classes in gold, not {len(classes)}.")
    positive = np.asarray(gold)[firsts].argmax()
    return [(labels == positive).astype(int) for labels in codes]


def contributions(labels: ArrayLike, name: str, *, gold: ArrayLike, metric: str) -> np.ndarray:
    """Score each example so that the mean is the metric, and the spread is its influence on it.

    An example adds to two or three counts, and its influence is the sum of their slopes.
    """
    truth, said = class_codes(metric, gold, **{name: labels})
    hit = (truth == said).astype(float)
    if metric == "accuracy":
        return hit
    measure, classes = METRICS[metric].of_counts, max(truth.max(), said.max()) + 1
    tallied = ((truth, hit), (truth, None), (said, None))
    counts = np.array([np.bincount(codes, weights, classes) for codes, weights in tallied])
    slopes, step = np.zeros(counts.shape), 1e-20
    for place in zip(*counts.nonzero(), strict=True):
        nudged = counts.astype(complex)  # an imaginary step gives a slope with no rounding error
        nudged[place] += step * 1j
        slopes[place] = measure(*nudged).imag / step
    influence = hit * slopes[0, truth] + slopes[1, truth] + slopes[2, said]
    return measure(*counts) + len(hit) * influence


def evaluate(function: Function, gold: np.ndarray, said: np.ndarray) -> float:
    """Call a user's metric."""
    if not np.isfinite(value := float(function(gold, said))):
        raise InputError(f"The metric gave {value} on the examples, or on a resample of them.")
    return value


def jackknifed(
    function: Function, gold: np.ndarray, said: np.ndarray, blocks: np.ndarray
) -> np.ndarray:
    """Do as `contributions` does for any function, by leaving out each block of examples."""
    sizes, whole = np.bincount(blocks), evaluate(function, gold, said)
    kept = (blocks != block for block in range(len(sizes)))
    without = np.array([evaluate(function, gold[rows], said[rows]) for rows in kept])
    influence = ((whole - without) * (len(gold) - sizes) / sizes)[blocks]
    return whole + influence - influence.mean()
