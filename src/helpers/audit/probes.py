"""Does a shortcut exist? A probe is a cue, fitted on some rows and scored on the others."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.feature_extraction.text import TfidfTransformer

from helpers import stats
from helpers.audit.column import Column
from helpers.audit.findings import Gain, Marker, Probe, Retention, Score, Verdict
from helpers.audit.markers import Markers
from helpers.audit.sample import FAMILIES, FOLDS, Picks, Sample, Standard
from helpers.bias.choices import ABSENT
from helpers.bias.cues import Cue, Overlap, Phrases, Scores, Words
from helpers.bias.cues.features import logistic_scores
from helpers.bias.retention import retention_curve
from helpers.text.tokens import Numbers, Tokens

MOST_FITTED = 100_000  # rows for a bag of words, or for one fold of a probe
RETENTION_POINTS = 41
WIDE_INTERVAL = 0.1  # so few rows that even a low score rules nothing out
PHRASE_SHARE = 0.5  # of the yardstick's gain. Words that belong to the task reach less
_SEEN = 0.01  # a probe that tells fewer of the held-out rows from the rest is blind


class BestPhrase(Phrases):
    """The phrase that says most. It has its class as `label` if it may belong to the task."""

    def __init__(self, text: str | None, label: int | None) -> None:
        super().__init__([text] if text else [])
        self.label = label


def _features(sample: Sample, cue: Cue) -> sparse.csr_array:
    parts = sample.parts
    if isinstance(cue, Markers):
        return cue.features(parts.saved(), parts.tokens)
    return cue.features(parts.texts, parts.tokens)


def gain(sample: Sample, cue: Cue) -> float:
    """Fit a cue once, and say how far above chance it scores on the held-out rows."""
    credit = sample.credit(sample.picks(sample.weigh(cue, _features(sample, cue), sample.fitted)))
    return pd.Series(credit).groupby(sample.strata[sample.held]).mean().mean() - sample.chance


def probe(sample: Sample, cue: Cue) -> Scores:
    """Score every row with a fit that saw neither it nor its copies."""
    features = _features(sample, cue)
    scores = sample.weigh(cue, features, sample.fitted)
    for number in range(FOLDS):
        inside = sample.folds == number
        others = sample.some(sample.fitted & ~inside, MOST_FITTED)
        scores[inside] = sample.weigh(cue, features, others)[inside]
    return scores


def bag_of_words(sample: Sample, tokens: Tokens) -> Scores:
    """Score the held-out rows by TF-IDF over all the tokens, which are those of the parts."""
    fitted, k = sample.some(sample.fitted, MOST_FITTED), len(sample.classes)
    if sample.layout:
        return sample.weigh(Words(), Words().features((), tokens), fitted)
    used, scores = fitted | sample.held, np.zeros((len(fitted), k))
    counts = tokens.take(used).counts()
    weighting = TfidfTransformer(sublinear_tf=True).fit(counts[fitted[used]])
    features = sparse.csr_array(weighting.transform(counts, copy=False))
    scores[used] = logistic_scores(features, sample.gold[used], fitted[used], k)
    return scores


def yardstick(sample: Sample, cues: Mapping[str, Cue], probes: Mapping[str, Scores]) -> Scores:
    """Score by all the words or, if there is a context, by those of each part and their overlap."""
    if not sample.context:
        return bag_of_words(sample, sample.parts.tokens)
    return together(sample, [probes[n] for n in cues if isinstance(cues[n], Words | Overlap)])


def together(sample: Sample, probes: Sequence[Scores]) -> Scores:
    """Turn a weighted sum of the probes' scores into probabilities, for equally common classes."""
    rows = sample.some(sample.fitted, 200_000 / len(sample.classes))
    barred = np.where(probes[0] == ABSENT, ABSENT, 0)
    stack, strata = np.stack([s[rows] - barred[rows] for s in probes]), sample.strata[rows]
    wanted = np.eye(len(sample.classes))[sample.gold[rows]] / np.bincount(strata)[strata, None]

    def loss(weights: Scores) -> tuple[float, Scores]:
        logs = log_softmax(np.tensordot(weights, stack, 1) + barred[rows], axis=1)
        errors = np.exp(logs) * wanted.sum(axis=1, keepdims=True) - wanted
        return -(wanted * logs).sum(), np.tensordot(stack, errors, 2)

    weights = minimize(loss, np.zeros(len(stack)), jac=True, bounds=[(0, 5)] * len(stack)).x
    terms = (w * s for w, s in zip(weights.round(6), probes, strict=True))
    return softmax(sum(terms, barred), axis=1)


def margins(scores: Scores, wanted: Numbers | int) -> Scores:
    """Say by how much each row's `wanted` class outscores the best of the others."""
    own = np.arange(scores.shape[1]) == np.reshape(wanted, (-1, 1))
    return np.where(own, scores, 0).sum(axis=1) - np.where(own, -np.inf, scores).max(axis=1)


def against_chance(
    sample: Sample, picks: Picks, standard: Standard, tests: int = 1, side: Any = "greater"
) -> Score:
    """Score guesses for the held-out rows. The p-value can bear a correction for `tests`."""
    if not (sample.layout or picks[:, np.unique(sample.gold[sample.held])].any()):
        # It only ever names a class that is not held out.
        return Score(accuracy=0, balanced_accuracy=0, interval=(0, 0), pvalue=1)
    least = 10_000 if len(sample.classes) <= 20 else 1_000  # large tables are slow to shuffle
    shuffles = min(max(least, math.ceil(5 * tests / standard.alpha)), 1_000_000)
    result = sample.test(picks, side, n_resamples=shuffles, seed=standard.seed)
    return Score(
        accuracy=sample.credit(picks).mean(),
        balanced_accuracy=result.effect,
        interval=result.interval,
        pvalue=result.pvalue,
    )


def judge(
    sample: Sample,
    cues: Mapping[str, Cue],
    probes: Mapping[str, Scores],
    all_words: Scores,
    standard: Standard,
    markers: list[Marker],
) -> tuple[dict[str, Probe], Gain]:
    """Return the probes' figures, largest effect first, and the yardstick's."""
    *gains, whole = _gains(sample, [*probes.values(), all_words], standard)
    measurable = whole.pvalue < standard.alpha and whole.gain > 0
    least, tests, figures = standard.min_effect - 1e-12, FAMILIES * (len(probes) + 1), {}
    for (name, scores), one in zip(probes.items(), gains, strict=True):
        cue, large = cues[name], one.gain >= least
        if isinstance(cue, Markers):  # one that decides a class counts as it would among two
            large = one.gain * len(sample.parts.classes) / 2 >= least
        elif isinstance(cue, BestPhrase) and one.gain < PHRASE_SHARE * whole.gain:
            large = large and _stands_out(sample, scores, all_words, cue.label)
        verdict: Verdict = "shortcut" if large else "small"
        if one.pvalue >= standard.alpha:
            verdict = _why_not(sample, cue, scores, one, standard, tests)
        figures[name] = Probe(
            **dict(one),
            kind="metadata" if isinstance(cue, Column) else "text",
            share_of_gain=one.gain / whole.gain if measurable else None,
            flagged=verdict == "shortcut",
            verdict=verdict,
            same_as=None,
            retention=_retention(sample.parts, sample.by_part(scores)),
        )
        if isinstance(cue, Markers):
            figures[name].items = markers

    def place(name: str) -> tuple[float, ...]:
        ties = (not isinstance(cues[name], kind) for kind in (Markers, BestPhrase))
        return -round(figures[name].gain, 10), *ties

    return {name: figures[name] for name in sorted(figures, key=place)}, whole


def _gains(sample: Sample, probes: Sequence[Scores], standard: Standard) -> list[Gain]:
    tests = FAMILIES * len(probes)
    scores = [against_chance(sample, sample.picks(one), standard, tests) for one in probes]
    corrected = FAMILIES * stats.adjust_pvalues([one.pvalue for one in scores])
    for one, pvalue in zip(scores, corrected, strict=True):
        one.pvalue = min(pvalue, 1)
    return [Gain(**dict(one), gain=one.balanced_accuracy - sample.chance) for one in scores]


def _stands_out(sample: Sample, scores: Scores, all_words: Scores, label: int | None) -> bool:
    """Among many classes a phrase can mark only one, so it is measured on that one too."""
    if label is None:
        return True
    member = sample.gold[sample.held] == label
    own = _lift(margins(scores[sample.held], label) > 0, member)
    return own >= PHRASE_SHARE * _lift(sample.picks(all_words)[:, label], member)


def _why_not(
    sample: Sample, cue: Cue, scores: Scores, found: Gain, standard: Standard, tests: int
) -> Verdict:
    """Give the verdict on a probe that is not significant."""
    (low, high), least = found.interval, standard.min_effect - 1e-12
    if found.gain < -least:
        below = against_chance(sample, sample.picks(scores), standard, tests, "less")
        if below.pvalue * tests < standard.alpha:
            return "inverted"
    searched = isinstance(cue, Markers) or (isinstance(cue, BestPhrase) and cue.label is not None)
    if not searched and _blind(sample.by_part(scores)[sample.parts.held]):
        return "blind"
    return "none" if high - sample.chance < least and high - low <= WIDE_INTERVAL else "unclear"


def _blind(scores: Scores) -> bool:
    return pd.DataFrame(scores[:, :5]).value_counts(normalize=True).max() > 1 - _SEEN


def _lift(marked: Any, member: Any) -> float:
    """Say how much more often a class is marked than the rest."""
    return marked[member].mean() - marked[~member].mean() if member.any() else 0


def _retention(sample: Sample, scores: Scores) -> Retention:
    """Trace the last of two classes. Of more, the one that stood out most in the fitted rows."""
    gold, present = sample.gold[sample.held], np.unique(sample.gold[sample.held])
    shown = present[-1]
    if len(present) > 2:
        guessed, truth = scores[sample.fitted].argmax(axis=1), sample.gold[sample.fitted]
        shown = max(present, key=lambda number: _lift(guessed == number, truth == number))
    curve = retention_curve(margins(scores[sample.held], shown), gold == shown)
    found = np.interp(np.linspace(0, 1, RETENTION_POINTS), curve.retained, curve.found)
    return Retention(
        label=sample.classes[shown],
        rows=curve.n,
        positives=curve.positives,
        auc=curve.auc,
        found=found.tolist(),
    )
