"""The mitigations that change a training. A new one is a class and a line of `MITIGATIONS`."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.bias import mitigation
from helpers.bias.cues import Cue, Editable

Floats = NDArray[np.float64]


class Mitigation:
    """A change to what a model is given, or to its loss. As it stands, it changes nothing."""

    needs_edits = False  # whether it works only against a cue that can be edited

    def admit(self, cue: Cue, texts: list[str]) -> list[str]:
        """Filter every input, in training and after."""
        return texts

    def after_the_cut(self, cue: Cue) -> Callable[[Sequence[str]], list[str]] | None:
        """Return a filter for every input, once that is cut to the span which the model reads."""
        return None

    def loss(self, cue: Cue, rows: pd.DataFrame) -> dict[str, Floats]:
        """Give each training row `weights` for its loss, or `offsets` for its logits."""
        return {}


class Hiding(Mitigation):
    """Makes a model's blind twin."""

    needs_edits = True

    def after_the_cut(self, cue: Cue) -> Callable[[Sequence[str]], list[str]]:
        assert isinstance(cue, Editable), "a Training refuses any other"
        return cue.hide


class Dropping(Mitigation):
    """A cure, and no twin: with the cue gone, more of a long text fits."""

    needs_edits = True

    def admit(self, cue: Cue, texts: list[str]) -> list[str]:
        assert isinstance(cue, Editable), "a Training refuses any other"
        return cue.remove(texts)


class ProductOfExperts(Mitigation):
    def loss(self, cue: Cue, rows: pd.DataFrame) -> dict[str, Floats]:
        return {"offsets": mitigation.shortcut_log_probabilities(rows, cue=cue)}


class Reweighting(Mitigation):
    def loss(self, cue: Cue, rows: pd.DataFrame) -> dict[str, Floats]:
        shortcut = mitigation.shortcut_log_probabilities(rows, cue=cue)
        return {"weights": mitigation.example_weights(shortcut, rows["label"].to_numpy())}


MITIGATIONS: dict[str | None, Mitigation] = {
    None: Mitigation(),
    "product_of_experts": ProductOfExperts(),
    "reweighting": Reweighting(),
    "drop_stop_words": Dropping(),
    "hide_cue": Hiding(),
}
CORRECTIONS = ("subtraction", "zero_push")  # these train nothing: see corrections.py
