"""What every cue can do, and what one that can be edited does besides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from helpers.bias.cues.features import Scores, logistic_scores
from helpers.errors import InputError
from helpers.text.tokens import Mask, Numbers, Tokens

PLACEHOLDER = "_"  # a twin reads this in a word's place: one word, and one token of most models


class Cue(ABC):
    """What a cue must do to be probed, to score rows, and to change a model's loss."""

    @abstractmethod
    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        """Describe each text by this cue alone, without looking at any label."""

    def weigh(self, features: sparse.csr_array, gold: Numbers, fitted: Mask, k: int) -> Scores:
        """Fit on some rows, and give every row a log score for each of `k` classes."""
        return logistic_scores(features, gold, fitted, k)

    def places(self, tokens: Tokens) -> Mask:
        """Mark the tokens that a control must not see, if it is to be blind to this cue."""
        return np.zeros(len(tokens.ids), bool)


class Editable(Cue):
    """A cue that can also be pushed, and taken out of a text. `fit_cue` names its classes."""

    classes: tuple[str, ...] = ()
    towards: str = ""  # the class that is up

    @abstractmethod
    def fit(self, texts: Sequence[str], labels: ArrayLike) -> Self:
        """Learn which way is up: towards the second of two classes."""

    @abstractmethod
    def edit(self, texts: Sequence[str], *, up: bool, seed: int = 0) -> list[str]:
        """Move the cue up or down in each text, and change nothing else."""

    @abstractmethod
    def remove(self, texts: Sequence[str]) -> list[str]:
        """Return the texts without the cue."""

    def hide(self, texts: Sequence[str]) -> list[str]:
        """Return what a blind twin reads, which is the same for a text and for any edit of it.

        A cue whose edit exchanges one word for another leaves a placeholder, so that the other
        words stay where they were. One whose edit adds and deletes can leave nothing, since a
        placeholder would show where it had been.
        """
        return self.remove(texts)


def second_class(labels: ArrayLike) -> Mask:
    """Mark the labels that are the second of two."""
    classes, numbers = np.unique(np.asarray(labels), return_inverse=True)
    if len(classes) != 2:
        raise InputError(f"The push needs two classes, but there are {len(classes)}.")
    return numbers == 1


def class_shares(labels: ArrayLike) -> Scores:
    """Give each text its share of its class: above zero in the second, and below in the first."""
    ups = second_class(labels)
    return np.where(ups, 1 / ups.sum(), -1 / (~ups).sum())
