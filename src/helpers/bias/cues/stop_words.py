"""The paper's cue: which stop words a text uses."""

import copy
from collections.abc import Sequence
from functools import cache
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from helpers.bias.cues.base import PLACEHOLDER, Editable
from helpers.bias.cues.features import Scores
from helpers.bias.likelihood import LikelihoodRatio
from helpers.errors import InputError
from helpers.text.counting import count_words
from helpers.text.stopwords import StopList, is_negation, load_stop_words
from helpers.text.tokens import Mask, Numbers, Tokens
from helpers.text.views import redraw_stop_words, swap_stop_words, uniform, view
from helpers.text.words import (
    lower,
    part_elisions,
    split_at_words,
    uncontracted,
)


class StopWords(Editable):
    """How often a text uses each stop word. Negations carry meaning, so no edit touches them.

    Attributes
    ----------
    weights : Series
        Each word's log likelihood ratio.
    pools : DataFrame
        Each word's count in the fifth of the training texts that score highest (`up`) and
        lowest (`down`).

    Examples
    --------
    >>> cue = StopWords().fit(["it was dull", "it is fine"], [0, 1])
    >>> cue.swap(["The end was not a surprise."], up=True)
    ['The end is not a surprise.']
    """

    needs_raw_counts = True  # for the likelihood ratio

    weights: pd.Series
    pools: pd.DataFrame

    def __init__(self, stop_words: StopList = "english") -> None:
        self.words = load_stop_words(stop_words)

    @classmethod
    def from_tables(cls, ratio: LikelihoodRatio, pools: pd.DataFrame) -> Self:
        """Rebuild a fitted cue from its likelihood ratio and its pools."""
        cue = cls(ratio.words_)
        cue.weights, cue.pools = _weights(ratio), pools
        return cue

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        return tokens.counts(self.words)

    def weigh(self, features: sparse.csr_array, gold: Numbers, fitted: Mask, k: int) -> Scores:
        """Score with the paper's likelihood ratio."""
        members = sparse.csr_array(
            (fitted.astype(float), (gold, np.arange(len(gold)))), (k, len(gold))
        )
        totals = pd.DataFrame((members @ features).toarray().T, index=list(self.words))
        return features @ LikelihoodRatio.from_counts(totals, smoothing=1).log_probabilities_.T

    def places(self, tokens: Tokens) -> Mask:
        return tokens.vocabulary.isin(self.words)[tokens.ids]

    def leaning(self, texts: Sequence[str], ups: Mask) -> Scores:
        """Leave out the negations, as `score` does."""
        return StopWords(self.words).fit(texts[: len(ups)], ups).score(texts)

    def classifier(self) -> LikelihoodRatio:
        """Return an unfitted scikit-learn classifier of texts that sees this cue alone."""
        return LikelihoodRatio(stop_words=self.words)

    def fit(self, texts: Sequence[str], labels: ArrayLike) -> Self:
        ratio = self.classifier().fit(texts, np.asarray(labels))
        self.weights = _weights(ratio)
        scores, counts = ratio.decision_function(texts), count_words(texts, self.words)
        low, high = np.quantile(scores, [0.2, 0.8])
        self.pools = pd.DataFrame(
            {"up": counts[scores >= high].sum(axis=0), "down": counts[scores <= low].sum(axis=0)},
            index=self.weights.index,
        )
        return self

    def score(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """Add up the weights of the words that an edit can move."""
        weights = self.weights.mask(self.weights.index.map(is_negation), 0)
        return count_words(texts, self.words) @ weights.to_numpy()

    def edit(self, texts: Sequence[str], *, up: bool, seed: int = 0) -> list[str]:
        """Redraw every stop word from one of the pools. The result is not grammatical."""
        return redraw_stop_words(texts, self.pools["up" if up else "down"].to_dict(), seed=seed)

    def swap(self, texts: Sequence[str], *, up: bool) -> list[str]:
        """Make only those swaps, such as "is" for "was", that keep grammar and verdict."""
        return swap_stop_words(texts, (self.weights if up else -self.weights).to_dict())

    def remove(self, texts: Sequence[str]) -> list[str]:
        return view(texts, "content", stop_words=self.words)

    def hide(self, texts: Sequence[str]) -> list[str]:
        """Put a placeholder for each stop word, and for each contraction of one. Negations stay.

        >>> StopWords().hide(["I'm sure that it wasn't the dog's."])
        ["_ sure _ _ wasn't _ dog's."]
        """
        hidden = frozenset(word for word in self.words if not is_negation(word))

        @cache
        def shown(word: str) -> str:
            is_hidden = lower(word) in hidden or uncontracted(lower(word)) in hidden
            return PLACEHOLDER if is_hidden else word

        def hide_in(text: str) -> str:
            pieces = split_at_words(text)
            pieces[1::2] = map(shown, pieces[1::2])
            return "".join(pieces)

        return [hide_in(text) for text in part_elisions(texts, hidden)]

    def placebo(self, number: int) -> Self:
        """Point the edit in a random direction: a coin exchanges each word's two shares, or not.

        Every word moves as far as before, so the edit is as large, and as unnatural.
        """
        shares = self.pools[~self.pools.index.map(is_negation).to_numpy(bool)]
        shares = shares / shares.sum()
        heads = uniform("placebo", number, len(shares)) < 0.5
        shares.loc[heads] = shares.loc[heads].to_numpy()[:, ::-1]
        cue = copy.copy(self)
        cue.pools = shares
        return cue


def _weights(ratio: LikelihoodRatio) -> pd.Series:
    if len(ratio.classes_) != 2:
        raise InputError(f"The push needs two classes, but there are {len(ratio.classes_)}.")
    negative, positive = ratio.log_probabilities_
    return pd.Series(positive - negative, pd.Index(ratio.words_, name="word"))
