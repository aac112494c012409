"""The one way in to records. keeping.py finds them, computing.py makes those that are missing,
and tabulating.py lays them out.
"""

import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from itertools import product
from typing import Any, Self, TypeVar

import pandas as pd

from helpers.bias.cues import Editable
from helpers.bias.likelihood import LikelihoodRatio
from helpers.data.corpora import Corpus
from helpers.data.sources import Folder
from helpers.disk import SINCE_VARIABLE
from helpers.errors import InputError
from helpers.runs import corrections, fitting
from helpers.runs.computing import Computer
from helpers.runs.corpora import Corpora
from helpers.runs.keeping import Shelf
from helpers.runs.measures import Measure, applied
from helpers.runs.records import Record
from helpers.runs.scores import Scores
from helpers.runs.specs import LR, Evaluation, Spec, Training
from helpers.runs.tables import ALL_SEEDS, Recipe
from helpers.runs.tabulating import Tabulator

T = TypeVar("T")


class Store:
    """Find or compute records.

    Parameters
    ----------
    data_dir : path, optional
        A mirror folder. See `load_corpus`.
    recompute : bool
        Ignore every record made before this store was, or in a build before the build began.
    resume : bool
        With `recompute`, set only the shipped results aside, and keep your own records.
    train_study : bool
        Let `results` train every seed that is not recorded. Without it, `recompute` leaves the
        transformers of `results` alone, since they take hours.
    device : str
        ``auto``, ``cuda``, ``mps`` or ``cpu``.
    progress : bool
        Show progress bars on standard error.
    copies : mapping, optional
        For a hub id, a folder that holds a copy of that model, to load in its place.

    Examples
    --------
    >>> scores = Store().evaluate(Training(corpus="sst", smoothing=0).on())
    >>> scores.n, round(scores.accuracy, 3)
    (1821, 0.624)
    """

    def __init__(
        self,
        *,
        data_dir: Folder = None,
        recompute: bool = False,
        resume: bool = False,
        train_study: bool = False,
        device: str = "auto",
        progress: bool = True,
        copies: Mapping[str, str] | None = None,
    ) -> None:
        self.corpora, self.train_study = Corpora(data_dir), train_study
        self.shelf = self._everything = Shelf(self.corpora)
        if recompute:
            since = 0.0 if resume else float(os.environ.get(SINCE_VARIABLE) or time.time())
            self.shelf = Shelf(self.corpora, shipped=False, since=since)
        self.folder = self.shelf.folder
        self._machine = fitting.Machine(device, progress, dict(copies or {}))
        self._computer = Computer(self.shelf, self.corpora, self._machine)
        # What takes hours is recomputed only with train_study.
        self._slow_computer = Computer(
            self.shelf if train_study else self._everything, self.corpora, self._machine
        )

    def without_recompute(self, *, train_study: bool) -> Self:
        """Return a store that uses every record. It shares this one's corpora and `left_out`."""
        other = copy(self)
        other.shelf, other.train_study = self._everything, train_study
        other._computer = other._slow_computer = Computer(other.shelf, self.corpora, self._machine)
        return other

    def results(
        self,
        systems: Iterable[Recipe],
        source: str | Sequence[str],
        domains: Sequence[str] | None = None,
        views: Sequence[str] = ("standard",),
        *,
        seeds: Sequence[int] = ALL_SEEDS,
        trained_on: str = "standard",
        required: bool = True,
    ) -> pd.DataFrame:
        """Return a tidy table, with a row for each system, source, domain, view and seed.

        A system's seeds are those of `seeds` for which all its rows from a source are recorded,
        and those that you have trained. If there are none, the first is trained. With
        `train_study` all are. With ``required=False`` only recorded seeds count, so that a system
        may be left out.

        Parameters
        ----------
        systems : iterable of System
            Those of `helpers.study`, or your own: ``System(name, fields_of_a_training)``.
        source : str or list of str
            The corpus to train on, or several, one at a time.
        domains : list of str, optional
            The corpora to test on. By default, the source.
        views : list of str
            Any that `Evaluation` takes, and the pairs ``"push"`` and ``"grammatical"``.
        trained_on : str
            The view to train on.

        Returns
        -------
        DataFrame
            Its measures are `n`, `accuracy`, `auc` and `positive` (the share predicted so) or, for
            a pair of views, `push`. The column `scores` holds the values for each text.

        Examples
        --------
        >>> from helpers.study import RIT_TINY
        >>> results = Store().results([RIT_TINY], "imdb", ["rt"], ["push"], seeds=[1, 2])
        >>> results[["system", "domain", "seed", "n"]].to_numpy().tolist()
        [['RIT-tiny', 'rt', 1, 1066], ['RIT-tiny', 'rt', 2, 1066]]
        """
        tabulator = Tabulator(
            counts=self._computer,
            networks=self._slow_computer,
            everything=self._everything,
            train_study=self.train_study,
            domains=domains,
            views=views,
            seeds=seeds,
            trained_on=trained_on,
            required=required,
        )
        sources = [source] if isinstance(source, str | os.PathLike) else source
        return tabulator.table(list(systems), sources)

    def train(self, spec: Training) -> Record:
        """Return a training's record. Its table is the learning curve, or the word counts."""
        return corrections.train(self._computer, spec)

    def evaluate(self, spec: Evaluation, *, seeds: Iterable[int] | None = None) -> Scores:
        """Return a model's scores, or with `seeds` those of the ensemble of these seeds."""
        if seeds is None:
            return corrections.evaluate(self._computer, spec)
        return Scores.ensemble([self.evaluate(spec.with_seed(s)) for s in dict.fromkeys(seeds)])

    def model(self, spec: Training) -> Callable[[Sequence[str]], pd.DataFrame]:
        """Return a trained model, as a function from texts to a column for each class's chance."""
        if spec.is_correction:
            raise InputError(f"{spec.mitigation} corrects a model's scores, so use evaluate.")
        return self._computer.model(spec)

    def measure(self, measure: Measure, **arguments: Any) -> Record:
        """Return the record of a measurement. Its table is the result."""
        computer = self._slow_computer if measure.slow else self._computer
        return computer.measure(measure, arguments)

    def apply(
        self, function: Callable[..., pd.DataFrame], corpus: str, test_on: str | None = None
    ) -> Record:
        """Return the record of ``function(train, test)``, which gives a table with no text.

        The function's source is in the record's key, so an edit computes it again. `test_on` names
        another corpus to take the test rows from.
        """
        other = test_on or corpus
        return self.measure(applied, function=function, corpus=corpus, other_corpus=other)

    def search(
        self, spec: Training, *, learning_rates: Sequence[float], batch_sizes: Sequence[int]
    ) -> tuple[Training, pd.DataFrame]:
        """Try each learning rate and batch size. Return the best on validation, and the table."""
        if spec.model == LR or spec.is_correction:
            raise InputError("Only a network has a learning rate and a batch size to search for.")
        grid = product(learning_rates or [spec.learning_rate], batch_sizes or [spec.batch_size])
        specs = [spec.replace(learning_rate=rate, batch_size=size) for rate, size in grid]
        curves = [self.train(one).table for one in specs]
        table = pd.DataFrame(
            {
                "learning_rate": [one.learning_rate for one in specs],
                "batch_size": [one.batch_size for one in specs],
                "validation_accuracy": [c["validation_accuracy"][c["kept"]].item() for c in curves],
            }
        )
        return specs[table["validation_accuracy"].argmax()], table

    def likelihood_ratio(self, spec: Training) -> LikelihoodRatio:
        """Return a recorded likelihood ratio as a fitted classifier."""
        return fitting.likelihood_ratio(self.train(spec))

    def cue(self, spec: Training) -> Editable:
        """Return a model's cue, fitted on its corpus. That of the stop words is recorded."""
        return self._computer.cue(spec)

    def texts(self, spec: Evaluation) -> list[str]:
        """Return the texts of an evaluation, as its model is given them. It needs the corpus."""
        return self._computer.texts(spec)

    def has(self, spec: Spec) -> bool:
        """Say whether a spec is recorded and undamaged, without computing anything."""
        return self.shelf.has(spec)

    def recorded(self, kind: str) -> list[Record]:
        """List the records of one kind. The user's hide shipped ones with the same key."""
        return self.shelf.recorded(kind)

    def corpus(self, name: str) -> Corpus:
        """Return a corpus. It is read once, or again if it is a file that has changed."""
        return self.corpora.get(name)

    def each(self, function: Callable[[str], T], corpora: Iterable[str]) -> dict[str, T]:
        """Call a function on each corpus that can be had. If none can, say why the first cannot."""
        return self.corpora.each(function, corpora)

    @property
    def left_out(self) -> dict[str, str]:
        """Each corpus that `each` or `results` passed over, and why."""
        return self.corpora.left_out
