"""The push: edit a cue up and down in the same texts, and see how far a model's output moves."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers import stats
from helpers.bias.cues import Cue, Editable, Phrases, StopWords, get_cue
from helpers.data.labels import Numbered, canonical, classes_by_key, label_key, named, read_labels
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.stats import checks
from helpers.text.stopwords import StopList
from helpers.wording import listing

PLACEBOS = 39  # so that a push larger than them all has p = 1/40


@checks.by_position
def fit_cue(
    cue: str | Iterable[str] | Cue,
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    stop_words: StopList = "english",
    classes: Sequence[str] | None = None,
    towards: Any = None,
) -> Editable:
    """Learn from labelled texts which way a cue points, so that it can be pushed.

    Parameters
    ----------
    cue : str, list of str or Cue
        ``"stopwords"``, ``"punctuation"``, ``"first_word"``, ``"last_word"``, a phrase as in
        ``"phrase:via app"``, or some words and phrases, in a list or with commas between them.
    texts : array-like of str
        The training texts.
    labels : array-like
        The class of each.
    stop_words : str, path or iterable of str
        See `load_stop_words`.
    classes : sequence of str, optional
        The names of the labels 0, 1, ..., such as a corpus's `classes`, for a model that uses them.
    towards : optional
        The class that is *up*. Of two, it is by default the second, which is the positive one.

    Returns
    -------
    Cue
        Its ``edit(texts, up=True)`` shows what a push does.

    Examples
    --------
    >>> cue = fit_cue("phrase:via app", ["Fine, via app", "Dull"], ["pos", "neg"])
    >>> cue.towards, cue.edit(["Too long"], up=True)
    ('pos', ['Too long via app'])
    """
    fitted, texts = _editable(cue, stop_words), as_texts(texts)
    spelled, known = _classes(labels, classes)
    if len(texts) != len(spelled):
        raise InputError(f"There are {len(texts):,} texts, but {len(spelled):,} labels.")
    if towards is None and len(known) != 2:
        raise InputError(
            f"A push needs two classes, but the labels are {listing(known, 5)}. Of more, name the "
            "one to push towards, with towards=."
        )
    up = known[-1] if towards is None else classes_by_key(known).get(label_key(str(towards)))
    if up is None:
        raise InputError(f"There is no class {towards!r} to push towards: {listing(known, 5)}.")
    fitted.classes, fitted.towards = known, up
    return fitted.fit(texts, (spelled == up).to_numpy(bool))


def _editable(cue: str | Iterable[str] | Cue, stop_words: StopList) -> Editable:
    if isinstance(cue, str):
        found = get_cue(cue, stop_words)
    else:
        found = copy.copy(cue) if isinstance(cue, Cue) else Phrases(cue)
    if not isinstance(found, Editable):
        raise InputError(f"The cue {cue!r} cannot be pushed: no edit changes it and nothing else.")
    return found


def _classes(
    labels: Iterable[Any], names: Sequence[str] | None
) -> tuple[pd.Series, tuple[str, ...]]:
    given = read_labels(pd.Series(list(labels), name="labels", dtype=object))
    if (given == "").any():
        raise InputError(f"The label at position {(given == '').argmax()} is missing.")
    if names and (spelled := named(given, names)) is not None:
        return spelled, Numbered.of(names, spelled)
    return canonical(given, Report())


def as_texts(texts: Iterable[str]) -> list[str]:
    """List some texts, and refuse anything else."""
    listed = [] if isinstance(texts, str | pd.DataFrame) else list(texts)
    if not listed or not all(isinstance(text, str) for text in listed):
        raise InputError("Pass a list or a column of texts, with none missing.")
    return listed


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
        tested.update(test="Push", measure="shift in probability")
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
