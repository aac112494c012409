"""What every cue can do, and what one that can be edited does besides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from helpers.bias.cues.features import Scores, logistic_scores
from helpers.bias.cues.probed import Probeable
from helpers.bias.cues.texts import Texts
from helpers.data.examples import Examples, label_list
from helpers.data.labels import match_classes
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.text.tokens import Mask, Numbers, Tokens

PLACEHOLDER = "_"  # a twin reads this in a word's place: one word, and one token of most models


class Cue(Probeable, ABC):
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

    def taken_from(self, texts: Texts) -> Texts:
        """Take the cue away, so that the audit can see what the other probes have left."""
        return texts.hiding(self.places(texts.tokens))

    def leaning(self, texts: Sequence[str], ups: Mask) -> Scores:
        """Say how far each text leans up, having learnt from the first few, which `ups` labels."""
        gold = np.zeros(len(texts), np.int64)
        gold[: len(ups)] = ups
        features = self.features(texts, Tokens.of(texts))
        down, up = self.weigh(features, gold, np.arange(len(texts)) < len(ups), 2).T
        return up - down


class Editable(Cue):
    """A cue that can also be pushed, and taken out of a text. `fit_cue` names its classes."""

    can_be_taken_away = True

    classes: tuple[str, ...] = ()
    towards: str = ""  # the class that is up
    examples: Examples | None = None  # what it was fitted on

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

    def score(self, texts: Sequence[str]) -> Scores:
        """Say how far the fitted cue alone points up in each text."""
        known, ups = self._fitted_on()
        return self.leaning([*known, *texts], ups)[len(known) :]

    def agrees(self, texts: Iterable[str], labels: Iterable[Any]) -> Mask:
        """Mark the texts that the cue helps: those whose score is on the side of their label.

        The scores are cut so that as many training texts point up as have that label. With two
        classes of one size, the cut is at their median.
        """
        known, ups = self._fitted_on()
        scores = self.score([*known, *texts])
        points_up = scores[len(known) :] > cut_point(scores[: len(known)], below=1 - ups.mean())
        return points_up == (np.array(self.classes_of(labels)) == self.towards)

    def classes_of(self, labels: Iterable[Any]) -> list[str]:
        """Spell some labels as the classes that the cue was fitted on."""
        return match_classes(label_list(labels), self.classes, Report()).tolist()

    def _fitted_on(self) -> tuple[Sequence[str], Mask]:
        if self.examples is None:
            raise InputError("Fit the cue first: helpers.fit_cue(cue, texts, labels).")
        return self.examples.texts, np.array(self.examples.labels) == self.towards


def cut_point(scores: ArrayLike, below: float) -> float:
    """Find the score that has about a given share at or below it. Tied scores stay together.

    >>> cut_point([1, 2, 3, 4], below=0.5), cut_point([0, 1, 1, 1], below=0.5)
    (2.0, 0.0)
    """
    values = pd.Series(scores)
    lower = values[values.rank() <= (len(values) + 1) * below]
    return float(lower.max() if len(lower) else values.min())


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
