"""Which variety of English a tweet's words align with. That describes language, and not a writer.

The model is that of Blodgett, Green and O'Connor (2016), who vouch for its first and last topics.
"""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

TOPICS = ("African-American", "Hispanic", "Asian", "White")
UNKNOWN = "unknown"
_TOKEN = re.compile(r"#?\w+(?:'\w+)*|[.!?]+|[^\w\s]")
_PASSES = 5
_PRIOR = 1.0  # each topic's count before any word is seen
_LEAST_KNOWN = 0.2  # of a tweet's tokens


class DialectModel:
    """A topic model, from each word's count in each of `TOPICS`.

    Examples
    --------
    >>> model = DialectModel(["finna", "awesome"], np.array([[90, 5, 5, 5], [5, 5, 5, 90]]))
    >>> model.topic("Finna go"), model.topic("zzz")
    ('African-American', 'unknown')
    """

    def __init__(self, words: list[str], counts: NDArray[np.float64]) -> None:
        self._row_of = {word: row for row, word in enumerate(words)}
        self._chances = (counts + 1) / counts.sum(axis=0)

    @classmethod
    def read(cls, vocabulary: Path, counts: Path) -> Self:
        """Read the published files. A word is the last field of its line."""
        lines = vocabulary.read_bytes().decode().removesuffix("\n").split("\n")
        return cls([line.rpartition("\t")[2] for line in lines], np.loadtxt(counts))

    def shares(self, words: list[str]) -> NDArray[np.float64]:
        """Infer each topic's share of some known words, by collapsed variational Bayes."""
        alone = self._chances[[self._row_of[word] for word in words]]
        alone /= alone.sum(axis=1, keepdims=True)
        beliefs = alone.copy()  # for each word, how likely each topic is to have made it
        for _ in range(_PASSES - 1):
            for place in range(len(words)):
                others = beliefs.sum(axis=0) - beliefs[place]
                belief = alone[place] * (others + _PRIOR)
                beliefs[place] = belief / belief.sum()
        return beliefs.mean(axis=0)

    def topic(self, text: str, *, ignoring: Collection[str] = ()) -> str:
        """Name the topic with the largest share of a text, unless too few words are known."""
        tokens = [token for token in _TOKEN.findall(text.lower()) if token not in ignoring]
        known = [token for token in tokens if token in self._row_of]
        if not known or len(known) < _LEAST_KNOWN * len(tokens):
            return UNKNOWN
        return TOPICS[self.shares(known).argmax()]
