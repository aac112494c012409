"""The mitigations that take something from the logits of an unmitigated model."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from helpers.bias import mitigation
from helpers.data.catalogue import about
from helpers.errors import InputError
from helpers.runs.inputs import Lookup
from helpers.runs.mitigations import Floats
from helpers.runs.scores import Scores
from helpers.runs.specs import Evaluation, Training

TUNING_SAMPLE = 500  # validation texts on which a push is measured, where texts are long


class Correction(ABC):
    """Its methods get the specs of the unmitigated model."""

    @abstractmethod
    def fit(self, store: Lookup, model: Training) -> tuple[dict[str, float], int]:
        """Return the correction's settings, and the number of rows that chose them."""

    @abstractmethod
    def excess(self, store: Lookup, spec: Evaluation, settings: dict[str, float]) -> Floats:
        """Return what to take from each logit of an evaluation."""


class Subtraction(Correction):
    def fit(self, store: Lookup, model: Training) -> tuple[dict[str, float], int]:
        spec = model.on(split="validation")
        scores, feature = store.evaluate(spec), self._feature(store, spec)
        free = _unreserved(scores)
        slope = mitigation.within_class_slope(
            scores.scores[free], feature[free], scores.labels[free]
        )
        return {"slope": slope}, int(free.sum())

    def excess(self, store: Lookup, spec: Evaluation, settings: dict[str, float]) -> Floats:
        return settings["slope"] * self._feature(store, spec)

    def _feature(self, store: Lookup, spec: Evaluation) -> Floats:
        model = spec.training
        seed = model.seed if spec.redraws else 0  # the other views hold the same words at any seed
        ratio = type(model)(corpus=model.corpus, stop_words=model.stop_words, seed=seed)
        return store.evaluate(spec.replace(training=ratio)).scores


class ZeroPush(Correction):
    """The push needs no labels, so each domain's own validation texts set its strength."""

    def fit(self, store: Lookup, model: Training) -> tuple[dict[str, float], int]:
        return self._fit_on(store, model, model.corpus)

    def excess(self, store: Lookup, spec: Evaluation, settings: dict[str, float]) -> Floats:
        if about(spec.corpus).has_validation:
            settings, _ = self._fit_on(store, spec.training, spec.corpus)
        feature = store.cue(spec.training).score(store.texts(spec))
        return settings["slope"] * (feature - settings["centre"])

    def _fit_on(self, store: Lookup, model: Training, corpus: str) -> tuple[dict[str, float], int]:
        size = TUNING_SAMPLE if about(corpus).long else None
        plain, *pushed = (
            model.on(corpus, split="validation", view=view, size=size)
            for view in ("standard", "push_up", "push_down")
        )
        scores, cue = [store.evaluate(spec) for spec in pushed], store.cue(model)
        free = _unreserved(scores[0])
        centre = float(cue.score(store.texts(plain))[free].mean())
        logits = np.array([one.scores[free] for one in scores])
        features = np.array([cue.score(store.texts(spec))[free] - centre for spec in pushed])
        slope = mitigation.zero_push_slope(logits, features)
        return {"slope": slope, "centre": centre}, int(free.sum())


def _unreserved(scores: Scores) -> NDArray[np.bool_]:
    """Which validation rows may be fitted on: some are kept for testing."""
    if scores.scores.ndim > 1:
        raise InputError("Correcting a model's scores needs two classes.")
    return ~np.asarray(scores.gold.get("reserved", np.zeros(scores.n, bool)))


METHODS: dict[str | None, Correction] = {"subtraction": Subtraction(), "zero_push": ZeroPush()}
