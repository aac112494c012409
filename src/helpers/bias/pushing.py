"""The push: edit a cue up and down in the same texts, and see how far a model's output moves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers import stats
from helpers.bias.cues import Editable, StopWords
from helpers.errors import InputError

PLACEBOS = 39  # so that a push larger than them all has p = 1/40


class Edit(NamedTuple):
    """Some texts, edited one way along one direction. Direction 0 is the real one."""

    direction: int
    up: bool
    texts: list[str]


def edits(
    cue: Editable,
    texts: Sequence[str],
    *,
    grammatical: bool = False,
    placebos: int = 0,
    ways: Sequence[bool] = (True, False),
    seed: int = 0,
) -> Iterator[Edit]:
    """Edit texts up and then down: along the cue's own direction, and along any placebos."""
    directions: list[Any] = [cue]
    if grammatical or placebos:
        if not isinstance(cue, StopWords):
            raise InputError("Only stop words have a grammatical push, and placebos.")
        directions += map(cue.placebo, range(1, placebos + 1))
    for number, one in enumerate(directions):
        for up in ways:
            edited = one.swap(texts, up=up) if grammatical else one.edit(texts, up=up, seed=seed)
            yield Edit(number, up, edited)


def shifts(up: ArrayLike, down: ArrayLike) -> NDArray[np.float64]:
    """Say how far a model's output rises, from each text edited down to the same edited up."""
    return np.asarray(up, float) - np.asarray(down, float)


@dataclass(frozen=True, kw_only=True, repr=False)
class Push(stats.Result):
    """A `Result` whose effect is the mean of `shifts`: how far each text's probability moved."""

    shifts: NDArray[np.float64] = field(compare=False)

    @classmethod
    def between(cls, up: ArrayLike, down: ArrayLike, *, clusters: ArrayLike | None = None) -> Self:
        """Test a model's probabilities on texts edited up against those on the same edited down."""
        tested = vars(stats.paired_t_test(up, down, clusters=clusters))
        only_labels = np.isin(up, [0, 1]).all() and np.isin(down, [0, 1]).all()
        measure = "net share of labels flipped" if only_labels else "shift in probability"
        tested.update(test="Push", measure=measure)
        return cls(**tested, shifts=shifts(up, down))


class Placebos(NamedTuple):
    """A push along the real direction, and those along random ones."""

    real: float
    others: NDArray[np.float64]

    @classmethod
    def among(cls, values: ArrayLike, directions: ArrayLike, up: ArrayLike) -> Self:
        """Find each direction's push, from a model's output on every one of its `edits`."""
        means = (
            pd.Series(np.asarray(values)).groupby([np.asarray(up), np.asarray(directions)]).mean()
        )
        pushes = shifts(means[True], means[False])
        return cls(float(pushes[0]), pushes[1:])

    @property
    def pvalue(self) -> float:
        """The chance that a direction which was nothing special would rank as high."""
        return float(1 + (self.others >= self.real).sum()) / (1 + len(self.others))

    @property
    def largest(self) -> float:
        """The largest placebo in either direction, which the analysis plan asks a push to beat."""
        return float(np.abs(self.others).max())
