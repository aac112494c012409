"""Train a model and its blind twin, by any kind of recipe."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.bias.cues import Editable
from helpers.data.examples import Examples
from helpers.models.adapters import load_model
from helpers.models.recipes import fit_recipe
from helpers.runs import Training
from helpers.runs.unrecorded import trained_on

_FIRST_FEW = 50  # texts: on these, most models already show that they see the cue


@dataclass(frozen=True)
class Twins:
    """A recipe, its training texts, and the cue that the twin must not see."""

    recipe: Any
    train: Examples
    labels: Sequence[Any]  # as the user wrote them, which is how a recipe expects them
    cue: Editable
    device: str

    def answers(self, texts: Sequence[str], seed: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """Train both with one seed, and give each one's class for each text."""
        with self._trained(seed, blind=False) as model:
            said = self._classes(model, texts, self.train)
            if self._is_blind(model, texts):
                return said, said
        with self._trained(seed, blind=True) as twin:
            if isinstance(self.recipe, Training):  # it hides the cue itself, after its cut
                return said, self._classes(twin, texts, self.train)
            return said, self._classes(twin, self.cue.hide(texts), self._hidden)

    @cached_property
    def _hidden(self) -> Examples:
        return self.train._replace(texts=self.cue.hide(self.train.texts))

    @contextmanager
    def _trained(self, seed: int, *, blind: bool) -> Iterator[Any]:
        if not isinstance(self.recipe, Training):
            texts = self._hidden.texts if blind else self.train.texts
            yield fit_recipe(self.recipe, list(texts), self.labels, seed)
            return
        numbers = pd.Index(list(self.cue.classes)).get_indexer(list(self.train.labels))
        rows = pd.DataFrame({"text": self.train.texts, "label": numbers})
        spec, hide = self.recipe.replace(seed=seed), self.cue.hide if blind else None
        with trained_on(spec, rows, self.cue.classes, hide=hide, device=self.device) as model:
            yield model

    def _classes(self, model: Any, texts: Sequence[str], learnt: Examples) -> NDArray[Any]:
        """Take an estimator's own answers, since its threshold need not be one half."""
        decide = model.predict if hasattr(model, "get_params") else model
        chances = load_model(decide, self.cue.classes, examples=learnt)(texts)
        return chances.idxmax(axis=1).to_numpy()

    def _is_blind(self, model: Any, texts: Sequence[str]) -> bool:
        """Say whether a model's output is exactly the same however the cue is edited."""
        output = getattr(model, "decision_function", None)
        if output is None:
            output = load_model(model, self.cue.classes, examples=self.train)
        for some in (list(texts[:_FIRST_FEW]), list(texts)):
            before = output(some)
            for up in (True, False):
                if not np.array_equal(before, output(self.cue.edit(some, up=up))):
                    return False
        return True
