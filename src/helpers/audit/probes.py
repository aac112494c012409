"""Does a shortcut exist? A probe is a cue, fitted on some rows and scored on the others."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.feature_extraction.text import TfidfTransformer

from helpers import stats
from helpers.audit.phrases import FAMILIES
from helpers.audit.sample import FOLDS, Picks, Sample, Standard
from helpers.bias.choices import ABSENT
from helpers.bias.cues import Cue, Overlap, Phrases, Scores, Words, logistic_scores, one_hot, trend
from helpers.bias.retention import retention_curve
from helpers.data.files.cells import fold, text_column, typed
from helpers.text.tokens import Numbers, Tokens

MOST_FITTED = 100_000  # rows for a bag of words, or for one fold of a probe
RETENTION_POINTS = 41
WIDE_INTERVAL = 0.1  # so few rows that even a low score rules nothing out
PHRASE_SHARE = 0.5  # of the yardstick's gain. Words that belong to the task reach less
_SEEN = 0.01  # a probe that tells fewer of the held-out rows from the rest is blind
_AGREED = 0.6  # the kappa at which two probes make the same guesses
_DATE = r".{0,30}\d[-/. ,]\W?(\d|[^\W\d]{3,9}\W{1,2}\d).{0,40}|[^\W\d]{3,9}\W{1,2}\d{4}"
_DAY_AND_MONTH = re.compile(r"^(\d\d?)([-/.])(\d\d?)\2\d{2,4}\b")
# A time zone's initials and ordinal endings, which pandas does not read
_UNREAD = re.compile(r"(?:(?<=:\d\d)|(?<=[AP]M)) [A-Z]{1,4}T\b|(?<=\d)(st|nd|rd|th)\b")


class Column(Cue):
    """A column beside the texts: its value, and its rank if it holds numbers or dates."""

    def __init__(self, column: pd.Series) -> None:
        cells = text_column(column).reset_index(drop=True)
        values, self.doubt = typed(cells), ""
        self.values = values if pd.api.types.is_numeric_dtype(values) else cells.map(fold)
        self.reading, self.order = "numbers", pd.to_numeric(values, errors="coerce")
        most = 0.9 * values.count()  # a stray "unknown" does not undo the order
        if not self.order.count() > most:
            self.reading, self.order = "dates", self._dates(cells, most)
        if not self.order.count() > most:
            self.reading, self.doubt = "categories", ""

    def _dates(self, cells: pd.Series, most: float) -> pd.Series:
        codes, distinct = pd.factorize(cells)
        plain = [
            re.sub("[年月]", "-", _UNREAD.sub("", cell)).replace("日", " ") for cell in distinct
        ]
        spelt = pd.Series([cell if re.fullmatch(_DATE, cell) else None for cell in plain])
        if spelt.notna().to_numpy()[codes].sum() <= most:
            return pd.Series(dtype=float)
        found = list(filter(None, map(_DAY_AND_MONTH.match, plain)))
        day_first, month_first = (any(int(one[at]) > 12 for one in found) for at in (1, 3))

        def read(day_first: bool) -> pd.Series:
            options: dict[str, Any] = {"format": "mixed", "errors": "coerce", "utc": True}
            return pd.to_datetime(spelt, dayfirst=day_first, **options).take(codes)

        if found and day_first == month_first:
            day_first = found[0][2] == "."  # as in 1.3.2021, which no one writes month first
            if not day_first and not read(True).rank().equals(read(False).rank()):
                self.doubt = "could be day-first or month-first. Write them as 2021-03-01"
        return read(day_first)

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        ranked = [] if self.reading == "categories" else [trend(self.order)]
        return sparse.hstack([one_hot(self.values), *ranked], format="csr")


def probe(sample: Sample, cue: Cue) -> Scores:
    """Score every row with a fit that saw neither it nor its copies."""
    features = cue.features(sample.parts.texts, sample.parts.tokens)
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
) -> dict[str, Any]:
    """Score guesses for the held-out rows. The p-value can bear a correction for `tests`."""
    if not (sample.layout or picks[:, np.unique(sample.gold[sample.held])].any()):
        # It only ever names a class that is not held out.
        return {"accuracy": 0.0, "balanced_accuracy": 0.0, "interval": (0.0, 0.0), "pvalue": 1.0}
    least = 10_000 if len(sample.classes) <= 20 else 1_000  # large tables are slow to shuffle
    shuffles = min(max(least, math.ceil(5 * tests / standard.alpha)), 1_000_000)
    result = sample.test(picks, side, n_resamples=shuffles, seed=standard.seed)
    return {
        "accuracy": sample.credit(picks).mean(),
        "balanced_accuracy": result.effect,
        "interval": result.interval,
        "pvalue": result.pvalue,
    }


def judge(
    sample: Sample,
    probes: Mapping[str, Scores],
    all_words: Scores,
    phrase: tuple[str, int | None],
    standard: Standard,
) -> tuple[dict[str, dict[str, Any]], dict[str, Any]]:
    """Return the probes' figures, largest effect first, and the yardstick's.

    `phrase` gives the name of the phrase probe and, if it may belong to the task, its class.
    """
    guesses = [sample.picks(scores) for scores in [*probes.values(), all_words]]
    tests, gold = FAMILIES * len(guesses), sample.gold[sample.held]
    figures = [against_chance(sample, one, standard, tests) for one in guesses]
    corrected = FAMILIES * stats.adjust_pvalues([one["pvalue"] for one in figures])
    for one, pvalue in zip(figures, corrected, strict=True):
        one |= {"pvalue": min(pvalue, 1.0), "gain": one["balanced_accuracy"] - sample.chance}
    whole, least = figures.pop(), standard.min_effect - 1e-12
    measurable = whole["pvalue"] < standard.alpha and whole["gain"] > 0

    for (name, scores), one, guessed in zip(probes.items(), figures, guesses, strict=False):
        (low, high), large = one["interval"], one["gain"] >= least
        label = phrase[1] if name == phrase[0] else None
        if label is not None and one["gain"] < PHRASE_SHARE * whole["gain"]:
            # Among many classes a phrase can mark only one, so it is measured on that one too.
            marked = margins(scores[sample.held], label) > 0
            own, every = (_lift(m, gold == label) for m in (marked, guesses[-1][:, label]))
            large = large and own >= PHRASE_SHARE * every
        if one["pvalue"] < standard.alpha:
            verdict = "shortcut" if large else "small"
        elif one["gain"] < -least and (
            against_chance(sample, guessed, standard, tests, "less")["pvalue"] * tests
            < standard.alpha
        ):
            verdict = "inverted"
        elif label is None and _blind(sample.by_part(scores)[sample.parts.held]):
            verdict = "blind"
        else:
            ruled_out = high - sample.chance < least and high - low <= WIDE_INTERVAL
            verdict = "none" if ruled_out else "unclear"
        one |= {
            "share_of_gain": one["gain"] / whole["gain"] if measurable else None,
            "flagged": verdict == "shortcut",
            "verdict": verdict,
            "same_as": None,
            "retention": _retention(sample.parts, sample.by_part(scores)),
        }
    named = zip(probes, figures, strict=True)
    return dict(sorted(named, key=lambda one: (-one[1]["gain"], one[0] != phrase[0]))), whole


def _blind(scores: Scores) -> bool:
    return pd.DataFrame(scores[:, :5]).value_counts(normalize=True).max() > 1 - _SEEN


def _lift(marked: Any, member: Any) -> float:
    """Say how much more often a class is marked than the rest."""
    return marked[member].mean() - marked[~member].mean() if member.any() else 0


def find_echoes(
    sample: Sample,
    cues: Mapping[str, Cue],
    probes: Mapping[str, Scores],
    figures: Mapping[str, dict[str, Any]],
) -> None:
    """Fill in `same_as` for each flagged probe that only sees what another does.

    Either the two make the same guesses, or it loses half its gain without a flagged phrase.
    """
    texts, tokens, strata = sample.parts.texts, sample.parts.tokens, sample.strata[sample.held]

    def echoes(name: str, leader: str) -> bool:
        a, b = sample.picks(probes[name]), sample.picks(probes[leader])
        luck = a.mean(axis=0) @ b.mean(axis=0)
        if (a * b).sum(axis=1).mean() - luck >= _AGREED * (1 - luck):
            return True
        if not isinstance(cues[leader], Phrases):
            return False
        features = cues[name].features(texts, tokens.without(cues[leader].places(tokens)))
        guessed = sample.picks(sample.weigh(cues[name], features, sample.fitted))
        left = pd.Series(sample.credit(guessed)).groupby(strata).mean().mean() - sample.chance
        return left < figures[name]["gain"] / 2

    leaders: list[str] = []
    flagged = [name for name in figures if figures[name]["flagged"]]
    for name in sorted(flagged, key=lambda name: not isinstance(cues[name], Phrases)):
        figures[name]["same_as"] = next((one for one in leaders if echoes(name, one)), None)
        leaders += [] if figures[name]["same_as"] else [name]


def _retention(sample: Sample, scores: Scores) -> dict[str, Any]:
    """Trace the last of two classes. Of more, the one that stood out most in the fitted rows."""
    gold, present = sample.gold[sample.held], np.unique(sample.gold[sample.held])
    shown = present[-1]
    if len(present) > 2:
        guessed, truth = scores[sample.fitted].argmax(axis=1), sample.gold[sample.fitted]
        shown = max(present, key=lambda number: _lift(guessed == number, truth == number))
    curve = retention_curve(margins(scores[sample.held], shown), gold == shown)
    return {
        "label": sample.classes[shown],
        "rows": curve.n,
        "positives": curve.positives,
        "auc": curve.auc,
        "found": np.interp(np.linspace(0, 1, RETENTION_POINTS), curve.retained, curve.found),
    }
