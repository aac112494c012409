"""Multiple choice. A question is its options as rows, and a cue picks the one that scores best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.preprocessing import normalize

from helpers import stats
from helpers.bias.cues import Cue, Length, Overlap, Scores, Words
from helpers.bias.cues.features import one_hot, trend
from helpers.stats.checks import Alternative
from helpers.stats.intervals import Estimate, mean_estimate
from helpers.text.tokens import Mask, Numbers, Tokens

ABSENT = -1e9  # the score of a place at which a question has no option


@dataclass(frozen=True, eq=False)
class Layout:
    """Which places each question fills. Its options are the rows of one table, in that order."""

    filled: Mask

    @property
    def question(self) -> Numbers:
        """Each option's question."""
        return np.nonzero(self.filled)[0]

    @property
    def place(self) -> Numbers:
        """Each option's place in its question."""
        return np.nonzero(self.filled)[1]

    @property
    def sizes(self) -> Numbers:
        """How many options each question has."""
        return self.filled.sum(axis=1)

    def spread(self, values: ArrayLike, absent: float = ABSENT) -> Scores:
        """Lay a value for each option out with a row for each question."""
        table = np.full(self.filled.shape, absent, float)
        table[self.filled] = values
        return table

    def weigh(self, cue: Cue, features: sparse.csr_array, right: Mask, fitted: Mask) -> Scores:
        """Fit a cue to tell right options from wrong in some questions, and score all of them."""
        question = self.question
        if not cue.needs_raw_counts:
            # What all the options of a question have in common cannot tell them apart.
            member = one_hot(question)
            means = sparse.diags_array(1 / self.sizes) @ (member.T @ features)
            features = sparse.csr_array(features - member @ means)
        wrong, correct = cue.weigh(features, right.astype(int), fitted[question], 2).T
        return self.spread((correct - wrong).round(7))


class Position(Cue):
    """An option's place, among questions of its size."""

    needs_option_order = True

    def __init__(self, layout: Layout) -> None:
        self.slots = layout.place + layout.filled.shape[1] * layout.sizes[layout.question]

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        return one_hot(self.slots)


class Longest(Length):
    """The number of words, and whether an option is its question's longest or shortest."""

    def __init__(self, layout: Layout) -> None:
        self.question = layout.question

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        lengths = pd.Series(tokens.lengths).groupby(self.question)
        ends = [one_hot(lengths.transform(end) == tokens.lengths) for end in ("max", "min")]
        return sparse.hstack([super().features(texts, tokens), *ends], format="csr")


class OddOneOut(Cue):
    """How like the other options of its question an option is, by the words that they share."""

    def __init__(self, layout: Layout) -> None:
        self.question, self.others = layout.question, layout.sizes[layout.question] - 1

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        words, member = normalize(tokens.counts().sign().astype(float)), one_hot(self.question)
        cosines = (words * (member @ (member.T @ words) - words)).sum(axis=1)
        likeness = pd.Series(cosines / np.maximum(self.others, 1)).round(9)
        ends = (likeness.groupby(self.question).transform(end) for end in ("min", "max"))
        return sparse.hstack([trend(likeness), *(one_hot(likeness == e) for e in ends)], "csr")


def example_cues(context: Tokens | None, layout: Layout | None) -> dict[str, Cue]:
    """Return, by name, the cues that an example has if it is a pair or a question."""
    if layout:
        cues = {"length": Longest(layout), "options_alone": Words(), "position": Position(layout)}
        return cues | ({"overlap": Overlap(context, layout.question)} if context else {})
    if context:
        return {"text_alone": Words(), "context_alone": Words(context), "overlap": Overlap(context)}
    return {}


def picks(scores: ArrayLike) -> Scores:
    """Give each question's vote to its best option. Options that tie share it.

    >>> picks([[2, 0, 1], [1, 1, 0]]).tolist()
    [[1.0, 0.0, 0.0], [0.5, 0.5, 0.0]]
    """
    best = np.asarray(scores) == np.max(np.asarray(scores), axis=1, keepdims=True)
    return best / best.sum(axis=1, keepdims=True)


def choice_test(
    shares: Scores,
    answers: ArrayLike,
    sizes: ArrayLike,
    *,
    clusters: ArrayLike | None = None,
    alternative: Alternative = "two-sided",
) -> stats.Result:
    """Test the accuracy of some `picks` against chance, which is the mean of 1 / `sizes`.

    The effect is the accuracy, and the statistic its excess over chance. The p-value takes the
    larger of two errors: the one seen among the clusters, and the one that random answers would
    give. Either alone is too small for a cue that decides only a few questions. The interval is
    that of the excess, with one more hit and one more miss.
    """
    n = len(shares)
    credit, chance = shares[np.arange(n), np.asarray(answers)], 1 / np.broadcast_to(sizes, n)
    units = np.arange(n) if clusters is None else pd.factorize(np.asarray(clusters))[0]
    excess, accuracy, level = credit - chance, credit.mean(), chance.mean()
    by_luck = (np.square(shares).sum(axis=1) * chance - chance**2).sum()
    error = np.sqrt(max(by_luck, np.square(np.bincount(units, excess)).sum(), 1e-9)) / n
    padded = np.append(excess, [1 - level, -level]), np.append(units, units.max() + np.r_[1, 2])
    low, high = level + np.array(mean_estimate(*padded).interval(0.95))
    return stats.Result(
        test=f"Test against chance ({level:.3g})",
        measure="accuracy",
        statistic=round(accuracy - level, 12),
        pvalue=Estimate(accuracy - level, error).pvalue(alternative),
        effect=accuracy,
        interval=(max(0, min(low, accuracy)), min(1, max(high, accuracy))),
        n=n,
        confidence=0.95,
        alternative=alternative,
    )


def cue_words(holds: sparse.csr_array, question: Numbers, right: Mask) -> pd.DataFrame:
    """Measure each column of `holds`, which says what options hold a word.

    A word applies to a question if just one option holds it. Its `coverage` is the share of the
    questions to which it applies, and its `productivity` the share of those in which that option is
    right (Niven and Kao 2019).

    >>> holds, right = sparse.csr_array([[1], [0], [1], [1]]), np.array([True, False] * 2)
    >>> cue_words(holds, np.array([0, 0, 1, 1]), right).to_dict("records")
    [{'questions': 1, 'coverage': 0.5, 'productivity': 1.0}]
    """
    member, holds = one_hot(question).T, holds.sign()
    applies = (member @ holds) == 1
    hits = (applies * (member @ (sparse.diags_array(right.astype(float)) @ holds))).sum(axis=0)
    questions = pd.Series(applies.sum(axis=0), name="questions")
    return questions.to_frame().assign(
        coverage=questions / member.shape[0], productivity=hits / questions
    )
