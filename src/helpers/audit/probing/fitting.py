"""Fit cues on the fitted rows, and give every row a score for each class."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from helpers.audit.sampling.sample import FOLDS, Sample
from helpers.bias.choices import ABSENT
from helpers.bias.cues import Cue, Scores
from helpers.text.tokens import Numbers, Tokens

MOST_FITTED = 100_000  # rows for a bag of words, or for one fold of a probe


def _features(sample: Sample, cue: Cue) -> sparse.csr_array:
    texts = sample.parts.texts
    return cue.features(cue.read(texts), texts.tokens)


def quick_gain(sample: Sample, cue: Cue) -> float:
    """Fit a cue once, and say how far above chance it scores on the held-out rows."""
    scores = sample.weigh(cue, _features(sample, cue), sample.fitted)
    credit = pd.Series(sample.credit(sample.picks(scores)))
    return credit.groupby(sample.strata[sample.held]).mean().mean() - sample.chance


def out_of_fold(sample: Sample, cue: Cue) -> Scores:
    """Score every row with a fit that saw neither it nor its copies."""
    features = _features(sample, cue)
    scores = sample.weigh(cue, features, sample.fitted)
    for number in range(FOLDS):
        inside = sample.folds == number
        others = sample.some(sample.fitted & ~inside, MOST_FITTED)
        scores[inside] = sample.weigh(cue, features, others)[inside]
    return scores


def bag_of_words(sample: Sample, tokens: Tokens) -> Scores:
    """Score the held-out rows by TF-IDF over some tokens, which are those of the parts."""
    return sample.weigh_words(tokens, sample.some(sample.fitted, MOST_FITTED))


def yardstick(sample: Sample, cues: Mapping[str, Cue], scores: Mapping[str, Scores]) -> Scores:
    """Score by all the words or, if there is a context, by those of each part and their overlap."""
    if not sample.context:
        return bag_of_words(sample, sample.parts.tokens)
    return together(sample, [scores[name] for name, cue in cues.items() if cue.reads_content])


def together(sample: Sample, probes: Sequence[Scores]) -> Scores:
    """Turn a weighted sum of the probes' scores into probabilities, for equally common classes."""
    rows = sample.some(sample.fitted, 200_000 / len(sample.classes))
    barred = np.where(probes[0] == ABSENT, ABSENT, 0)  # places at which there is no option
    stack = np.stack([scores[rows] - barred[rows] for scores in probes])
    strata = sample.strata[rows]
    wanted = np.eye(len(sample.classes))[sample.gold[rows]] / np.bincount(strata)[strata, None]

    def loss_and_gradient(weights: Scores) -> tuple[float, Scores]:
        logs = log_softmax(np.tensordot(weights, stack, 1) + barred[rows], axis=1)
        errors = np.exp(logs) * wanted.sum(axis=1, keepdims=True) - wanted
        return -(wanted * logs).sum(), np.tensordot(stack, errors, 2)

    bounds = [(0, 5)] * len(stack)
    weights = minimize(loss_and_gradient, np.zeros(len(stack)), jac=True, bounds=bounds).x
    terms = (weight * scores for weight, scores in zip(weights.round(6), probes, strict=True))
    return softmax(sum(terms, barred), axis=1)


def margins(scores: Scores, wanted: Numbers | int) -> Scores:
    """Say by how much each row's `wanted` class outscores the best of the others."""
    own = np.arange(scores.shape[1]) == np.reshape(wanted, (-1, 1))
    return np.where(own, scores, 0).sum(axis=1) - np.where(own, -np.inf, scores).max(axis=1)
