"""Test the probes' guesses against chance, and give each probe its verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from helpers import stats
from helpers.audit.findings import Verdict
from helpers.audit.probing.fitting import margins
from helpers.audit.request import FAMILIES, Standard
from helpers.audit.sampling.sample import Picks, Sample
from helpers.bias.cues import Cue, Scores
from helpers.text.tokens import Mask

WIDE_INTERVAL = 0.1  # so few rows that even a low score rules nothing out
PHRASE_SHARE = 0.5  # of the yardstick's gain. Words that belong to the task reach less
_SEEN = 0.01  # a probe that tells fewer of the held-out rows from the rest is blind


@dataclass(frozen=True)
class Tested:
    """How some guesses for the held-out rows did."""

    accuracy: float
    balanced_accuracy: float
    interval: tuple[float, float]
    pvalue: float


def against_chance(
    sample: Sample, picks: Picks, standard: Standard, tests: int = 1, side: Any = "greater"
) -> Tested:
    """Score guesses for the held-out rows. The p-value can bear a correction for `tests`."""
    if not sample.can_test(picks):
        return Tested(accuracy=0, balanced_accuracy=0, interval=(0, 0), pvalue=1)
    least = 10_000 if len(sample.classes) <= 20 else 1_000  # large tables are slow to shuffle
    shuffles = min(max(least, math.ceil(5 * tests / standard.alpha)), 1_000_000)
    result = sample.test(picks, side, n_resamples=shuffles, seed=standard.seed)
    return Tested(sample.credit(picks).mean(), result.effect, result.interval, result.pvalue)


def as_a_family(sample: Sample, family: Sequence[Scores], standard: Standard) -> list[Tested]:
    """Test the scores of the probes and of the yardstick, and correct their p-values together."""
    tests = FAMILIES * len(family)
    found = [against_chance(sample, sample.picks(scores), standard, tests) for scores in family]
    corrected = FAMILIES * stats.adjust_pvalues([one.pvalue for one in found])
    return [
        replace(one, pvalue=min(pvalue, 1)) for one, pvalue in zip(found, corrected, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class Judge:
    """What every probe of an audit is measured against."""

    sample: Sample
    standard: Standard
    family_size: int
    all_words: Scores
    yardstick: Tested

    @property
    def _least(self) -> float:
        return self.standard.min_effect - 1e-12  # an exact tie is enough

    def gain(self, tested: Tested) -> float:
        return tested.balanced_accuracy - self.sample.chance

    def share_of_gain(self, tested: Tested) -> float | None:
        """Give a gain as a share of the yardstick's, if that has any."""
        whole = self.gain(self.yardstick)
        if self.yardstick.pvalue < self.standard.alpha and whole > 0:
            return self.gain(tested) / whole
        return None

    def verdict(self, cue: Cue, scores: Scores, tested: Tested) -> Verdict:
        gain = self.gain(tested)
        if tested.pvalue < self.standard.alpha:
            return "shortcut" if self._is_large(cue, scores, gain) else "small"
        if gain < -self._least and self._is_below_chance(scores):
            return "inverted"
        if cue.can_be_blind and self._scores_all_alike(scores):
            return "blind"
        low, high = tested.interval
        if high - self.sample.chance < self._least and high - low <= WIDE_INTERVAL:
            return "none"
        return "unclear"

    def _is_large(self, cue: Cue, scores: Scores, gain: float) -> bool:
        if cue.effect(gain, len(self.sample.parts.classes)) < self._least:
            return False
        if cue.task_class is None or gain >= PHRASE_SHARE * self.gain(self.yardstick):
            return True
        return self._stands_out(scores, cue.task_class)

    def _stands_out(self, scores: Scores, label: int) -> bool:
        """Among many classes a phrase can mark only one, so it is measured on that one too."""
        sample = self.sample
        member = sample.gold[sample.held] == label
        own = lift(margins(scores[sample.held], label) > 0, member)
        return own >= PHRASE_SHARE * lift(sample.picks(self.all_words)[:, label], member)

    def _is_below_chance(self, scores: Scores) -> bool:
        tests = FAMILIES * self.family_size
        below = against_chance(self.sample, self.sample.picks(scores), self.standard, tests, "less")
        return below.pvalue * tests < self.standard.alpha

    def _scores_all_alike(self, scores: Scores) -> bool:
        held = self.sample.by_part(scores)[self.sample.parts.held]
        return pd.DataFrame(held[:, :5]).value_counts(normalize=True).max() > 1 - _SEEN


def lift(marked: Mask, member: Mask) -> float:
    """Say how much more often a class is marked than the rest."""
    return marked[member].mean() - marked[~member].mean() if member.any() else 0
