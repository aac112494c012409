"""Train by the recipe of a `Training` on rows that are given, and keep no record."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from helpers.bias.likelihood import LikelihoodRatio
from helpers.data.rows import cut, in_hash_order
from helpers.errors import InputError
from helpers.runs import fitting
from helpers.runs.inputs import chosen_rows, trimmed
from helpers.runs.specs import LR, Training


@contextmanager
def trained_on(
    spec: Training,
    rows: pd.DataFrame,
    classes: Sequence[str],
    *,
    hide: fitting.Hide | None,
    device: str,
) -> Iterator[Any]:
    """Give a function from texts to chances, whose weights last as long as the `with` block.

    The labels of `rows` are numbers. A tenth of them choose a network's epoch. With `hide`, the
    model is the twin.
    """
    if spec.is_correction:
        raise InputError(f"{spec.mitigation} corrects a model's scores, and so has no twin.")
    rows = in_hash_order(rows)
    if spec.model == LR:
        yield _counted(spec, rows, classes, hide or list)
        return
    rows, tuning = chosen_rows(spec, *(part.reset_index(drop=True) for part in cut(rows, [0.9])))
    machine = fitting.Machine(device)
    with TemporaryDirectory() as folder:
        trained = fitting.train_network(spec, rows, tuning, classes, Path(folder), machine, hide)

        def predict(texts: list[str]) -> pd.DataFrame:
            shown = fitting.in_own_view(spec, texts)
            scores = fitting.score_with_network(spec, trained.folder, shown, machine, hide)
            return fitting.as_chances(scores, classes)

        yield predict


def _counted(spec: Training, rows: pd.DataFrame, classes: Sequence[str], hide: fitting.Hide) -> Any:
    def shown(texts: list[str]) -> list[str]:
        return hide(fitting.in_own_view(spec, texts))

    rows = trimmed(rows, spec.balanced, spec.train_size)
    ratio = LikelihoodRatio(spec.smoothing, stop_words=spec.stop_words)
    ratio.fit(shown(rows["text"].tolist()), rows["label"].tolist())
    return lambda texts: fitting.as_chances(ratio.decision_function(shown(texts)), classes)
