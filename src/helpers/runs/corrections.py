"""The mitigations that take something from the logits of an unmitigated model.

They stand on a `Computer`, and ask it only for unmitigated models. `train` and `evaluate` here take
any spec, and pass on those that need no correction.
"""

import hashlib
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.bias import mitigation
from helpers.data.catalogue import about
from helpers.errors import InputError
from helpers.runs.computing import Computer, evaluation_contents
from helpers.runs.keeping import Contents
from helpers.runs.mitigations import Floats
from helpers.runs.records import Record
from helpers.runs.scores import Scores
from helpers.runs.specs import Evaluation, Training

TUNING_SAMPLE = 500  # validation texts on which a push is measured, where texts are long


def train(computer: Computer, spec: Training) -> Record:
    """Return the record of any training. That of a correction holds its settings."""
    if not spec.is_correction:
        return computer.train(spec)
    computer.corpora.open_if_own(spec.corpus)
    return computer.shelf.obtain(spec, lambda: _fit(computer, spec))


def evaluate(computer: Computer, spec: Evaluation) -> Scores:
    """Return the scores of any model, corrected if its mitigation asks for that."""
    if not spec.training.is_correction:
        return computer.evaluate(spec)
    computer.corpora.class_numbers(spec)  # a stored evaluation may have matched them by position
    return Scores.read(computer.shelf.obtain(spec, lambda: _correct(computer, spec)))


def _fit(computer: Computer, spec: Training) -> Contents:
    if not about(spec.corpus).has_validation:
        raise InputError(
            f"{spec.mitigation} is fitted on validation data, and {spec.corpus} has none "
            "besides its test split."
        )
    model = spec.replace(mitigation=None)
    settings, rows = _METHODS[spec.mitigation].fit(computer, model)
    base = computer.train(model).manifest
    written = " ".join(f"{value:.9g}" for value in settings.values())
    return Contents(
        {"main": pd.DataFrame([settings])},
        {
            "inputs": base["inputs"],
            "classes": base["classes"],
            "n": rows,
            "fitted": hashlib.sha256(written.encode()).hexdigest()[:16],
        },
    )


def _correct(computer: Computer, spec: Evaluation) -> Contents:
    record = train(computer, spec.training)
    plain = spec.replace(training=spec.training.replace(mitigation=None))
    before, settings = computer.evaluate(plain), record.table.iloc[0].to_dict()
    after = before.scores - _METHODS[spec.training.mitigation].excess(computer, plain, settings)
    base = before.records[0].manifest
    return evaluation_contents(
        record, after.astype(np.float32), before.gold, inputs=base["inputs"], rows=base["rows"]
    )


class Fitted(NamedTuple):
    """A correction's settings, and the number of rows that chose them."""

    settings: dict[str, float]
    rows: int


class Correction(ABC):
    """Its methods get the specs of the unmitigated model."""

    @abstractmethod
    def fit(self, computer: Computer, model: Training) -> Fitted:
        """Choose the settings, on validation texts."""

    @abstractmethod
    def excess(self, computer: Computer, spec: Evaluation, settings: dict[str, float]) -> Floats:
        """Return what to take from each logit of an evaluation."""


class Subtraction(Correction):
    def fit(self, computer: Computer, model: Training) -> Fitted:
        spec = model.on(split="validation")
        scores, feature = computer.evaluate(spec), self._feature(computer, spec)
        free = _unreserved(scores)
        slope = mitigation.within_class_slope(
            scores.scores[free], feature[free], scores.labels[free]
        )
        return Fitted({"slope": slope}, int(free.sum()))

    def excess(self, computer: Computer, spec: Evaluation, settings: dict[str, float]) -> Floats:
        return settings["slope"] * self._feature(computer, spec)

    def _feature(self, computer: Computer, spec: Evaluation) -> Floats:
        model = spec.training
        seed = model.seed if spec.redraws else 0  # the other views hold the same words at any seed
        ratio = Training(
            corpus=model.corpus, stop_words=model.stop_words, seed=seed, positive=model.positive
        )
        return computer.evaluate(spec.replace(training=ratio)).scores


class ZeroPush(Correction):
    """The push needs no labels, so each domain's own validation texts set its strength."""

    def fit(self, computer: Computer, model: Training) -> Fitted:
        return self._fit_on(computer, model, model.corpus)

    def excess(self, computer: Computer, spec: Evaluation, settings: dict[str, float]) -> Floats:
        if about(spec.corpus).has_validation:
            settings = self._fit_on(computer, spec.training, spec.corpus).settings
        feature = computer.stop_words(spec.training).score(computer.texts(spec))
        return settings["slope"] * (feature - settings["centre"])

    def _fit_on(self, computer: Computer, model: Training, corpus: str) -> Fitted:
        size = TUNING_SAMPLE if about(corpus).long else None
        plain, *pushed = (
            model.on(corpus, split="validation", view=view, size=size)
            for view in ("standard", "push_up", "push_down")
        )
        scores, cue = [computer.evaluate(spec) for spec in pushed], computer.stop_words(model)
        free = _unreserved(scores[0])
        centre = float(cue.score(computer.texts(plain))[free].mean())
        logits = np.array([one.scores[free] for one in scores])
        features = np.array([cue.score(computer.texts(spec))[free] - centre for spec in pushed])
        slope = mitigation.zero_push_slope(logits, features)
        return Fitted({"slope": slope, "centre": centre}, int(free.sum()))


def _unreserved(scores: Scores) -> NDArray[np.bool_]:
    """Which validation rows may be fitted on: some are kept for testing."""
    if scores.scores.ndim > 1:
        raise InputError("Correcting a model's scores needs two classes.")
    return ~np.asarray(scores.gold.get("reserved", np.zeros(scores.n, bool)))


_METHODS: dict[str | None, Correction] = {"subtraction": Subtraction(), "zero_push": ZeroPush()}
