"""Put an evaluation's rows in its view: edited up or down, along placebos, or on a dial."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from helpers.bias.cues import Editable, StopWords
from helpers.bias.pushing import PLACEBOS, edits
from helpers.runs.specs import DIAL, GRAMMATICAL_VIEWS, PLACEBO, PUSH_VIEWS, Evaluation
from helpers.text.views import redraw_stop_words, view

_DIAL_STEPS, _DIAL_DRAWS = np.linspace(0, 1, 9), 40
COPIES = {PLACEBO: 2 * (1 + PLACEBOS), DIAL: len(_DIAL_STEPS) * _DIAL_DRAWS}  # of each text


def in_view(spec: Evaluation, rows: pd.DataFrame, cue: Callable[[], Editable]) -> pd.DataFrame:
    """Return the rows that a model is shown. `cue` gives its fitted cue, if the view needs that."""
    texts, model = rows["text"].tolist(), spec.training
    if spec.view in PUSH_VIEWS + GRAMMATICAL_VIEWS:
        grammatical, ways = spec.view in GRAMMATICAL_VIEWS, [spec.view.endswith("_up")]
        (edit,) = edits(cue(), texts, grammatical=grammatical, ways=ways, seed=model.seed)
        return rows.assign(text=edit.texts)
    if spec.view == PLACEBO:
        every = edits(cue(), texts, placebos=PLACEBOS, seed=model.seed)
        copies = (rows.assign(text=one.texts, direction=one.direction, up=one.up) for one in every)
        return pd.concat(copies, ignore_index=True)
    if spec.view == DIAL:
        return _on_the_dial(rows, cue())
    return rows.assign(text=view(texts, spec.view, stop_words=model.stop_words, seed=model.seed))


def _on_the_dial(rows: pd.DataFrame, cue: Editable) -> pd.DataFrame:
    """Redraw each text many times, from blends of the two pools that go from down to up."""
    assert isinstance(cue, StopWords), "an Evaluation refuses any other"
    up, down = (cue.pools[side] / cue.pools[side].sum() for side in ("up", "down"))
    copies = []
    for step in _DIAL_STEPS:
        pool = (step * up + (1 - step) * down).to_dict()
        for draw in range(_DIAL_DRAWS):
            texts = redraw_stop_words(rows["text"].tolist(), pool, seed=draw)
            copies.append(rows.assign(text=texts, dose=step, draw=draw).reset_index(names="row"))
    return pd.concat(copies, ignore_index=True)
