"""Compute a record that the shelf lacks: a training, an evaluation or a measurement."""

import inspect
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.bias.cue_fitting import fit_cue
from helpers.bias.cues import Editable, StopWords
from helpers.bias.likelihood import decide
from helpers.data.labels import Numbered
from helpers.data.rows import fingerprint
from helpers.runs import fitting
from helpers.runs.corpora import Corpora
from helpers.runs.fitting import Machine
from helpers.runs.inputs import Inputs
from helpers.runs.keeping import Contents, Shelf, other_rows
from helpers.runs.measures import Measure, push_pools
from helpers.runs.records import Record, weights_folder
from helpers.runs.scores import Scores
from helpers.runs.specs import LR, Evaluation, Measurement, Training, portable
from helpers.runs.views import in_view


@dataclass(frozen=True)
class Computer:
    """Returns each record from its shelf, or computes it. corrections.py builds on these."""

    shelf: Shelf
    corpora: Corpora
    machine: Machine

    def train(self, spec: Training, *, usable: bool = False) -> Record:
        """Return a training's record. A `usable` one has its weights, which shipped ones lack."""
        self.corpora.open_if_own(spec.corpus)
        return self.shelf.obtain(
            spec,
            lambda: self._fit(spec),
            with_weights=usable and spec.model != LR,
            clean_up=_delete_working_files,
        )

    def evaluate(self, spec: Evaluation) -> Scores:
        """Return a model's scores on one view of one split."""
        self.corpora.class_numbers(spec)  # a stored evaluation may have matched them by position
        return Scores.read(self.shelf.obtain(spec, lambda: self._score(spec)))

    def measure(self, measure: Measure, arguments: Mapping[str, Any]) -> Record:
        """Return the record of a measurement."""
        parameters = inspect.signature(measure.function).parameters
        for name, value in arguments.items():
            if name.endswith("corpus"):
                self.corpora.open_if_own(value)
        given = {name: portable(name, value) for name, value in arguments.items()}
        spec = Measurement(
            name=measure.function.__name__,
            version=measure.version,
            arguments={k: value for k, value in given.items() if value != parameters[k].default},
        )

        def make() -> Contents:
            inputs = self._inputs()
            table = measure.function(inputs, **arguments)
            return Contents({"main": table}, {"inputs": inputs.seen})

        return self.shelf.obtain(spec, make)

    def cue(self, spec: Training) -> Editable:
        """Return a model's cue, fitted on its corpus. That of the stop words is recorded."""
        if spec.cue != Training.cue:
            corpus = self.corpora.get(spec.corpus)
            rows = corpus.train
            return fit_cue(spec.cue, rows["text"], rows["label"], classes=corpus.classes)
        return self.stop_words(spec)

    def stop_words(self, spec: Training) -> StopWords:
        """Return a model's stop words, as a cue that is fitted on its corpus."""
        options: dict[str, Any] = {"corpus": spec.corpus, "stop_words": spec.stop_words}
        pools = self.measure(push_pools, options).table.set_index("word")
        counts = self.train(Training(**options))
        cue = StopWords.from_tables(fitting.likelihood_ratio(counts), pools)
        names = counts.manifest["classes"]
        cue.classes, cue.towards = Numbered.of(names, names), names[-1]
        return cue

    def texts(self, spec: Evaluation) -> list[str]:
        """Return the texts of an evaluation, as its model is given them. It needs the corpus."""
        return self._in_view(spec, Inputs(self.corpora).rows(spec))["text"].tolist()

    def model(self, spec: Training) -> Callable[[Sequence[str]], pd.DataFrame]:
        """Return a trained model, as a function from texts to a column for each class's chance."""
        record = self.train(spec, usable=True)

        def predict(texts: Sequence[str]) -> pd.DataFrame:
            scores = fitting.score(spec, record, list(texts), self.machine)
            return fitting.as_chances(scores, record.manifest["classes"])

        return predict

    def _inputs(self) -> Inputs:
        return Inputs(self.corpora, check=self.shelf.check_download, models=self)

    def _in_view(self, spec: Evaluation, rows: pd.DataFrame) -> pd.DataFrame:
        return in_view(spec, rows, lambda: self.cue(spec.training))

    def _fit(self, spec: Training) -> Contents:
        inputs = self._inputs()
        if spec.model == LR:
            return fitting.fit_likelihood_ratio(spec, inputs)
        return fitting.fit_transformer(spec, inputs, self.shelf.folder, self.machine)

    def _score(self, spec: Evaluation) -> Contents:
        inputs = self._inputs()
        rows = inputs.rows(spec)  # fail before training, not after
        training = self.train(spec.training, usable=True)
        for name, seen in training.manifest["inputs"].items():
            if inputs.seen.setdefault(name, seen) != seen:
                raise other_rows(name)
        shown = self._in_view(spec, rows)
        scores = fitting.score(spec.training, training, shown["text"].tolist(), self.machine)
        gold = shown.select_dtypes(["number", "bool"])  # a record holds no running text
        gold["label"] = np.take(self.corpora.class_numbers(spec), gold["label"])
        return evaluation_contents(
            training,
            scores,
            gold,
            inputs=inputs.seen,
            rows=fingerprint(rows),
            hardware=self.machine.describe(spec.training),
        )


def evaluation_contents(
    training: Record, scores: NDArray[np.float32], gold: pd.DataFrame, **details: Any
) -> Contents:
    """Lay out an evaluation's record, with some more fields for its manifest."""
    columns = ["score"] if scores.ndim == 1 else [f"score_{i}" for i in range(scores.shape[1])]
    return Contents(
        {"main": pd.DataFrame(scores, columns=columns), "gold": gold},
        {
            **details,
            "training": training.manifest["key"],
            "fitted": training.manifest["fitted"],
            "n": len(gold),
            "accuracy": float((decide(scores) == gold["label"]).mean()),
        },
    )


def _delete_working_files(training: Record) -> None:
    """Delete a finished training's checkpoints, and the weights of any that it replaces."""
    key = training.manifest["key"]
    older = set((training.folder / "weights" / key).glob("*")) - {weights_folder(training)}
    for folder in (training.folder / "checkpoints" / key, *older):
        shutil.rmtree(folder, ignore_errors=True)
