"""Fit the model that a spec names, and score texts with it."""

import hashlib
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.bias.cues import Editable, StopWords, get_cue
from helpers.bias.likelihood import LikelihoodRatio, decide
from helpers.bias.pushing import PLACEBOS, edits
from helpers.data.rows import fingerprint
from helpers.disk import content_hash
from helpers.errors import InputError
from helpers.runs.inputs import Inputs
from helpers.runs.mitigations import MITIGATIONS
from helpers.runs.records import Record, keep_weights, weights_folder
from helpers.runs.specs import (
    DIAL,
    GRAMMATICAL_VIEWS,
    LR,
    PLACEBO,
    PUSH_VIEWS,
    Evaluation,
    Training,
)
from helpers.text.views import redraw_stop_words, view

Outcome = tuple[dict[str, pd.DataFrame], dict[str, Any]]  # tables, and fields of the manifest
_DOSES, _DRAWS = np.linspace(0, 1, 9), 40  # of the dial


def _shown(spec: Training, texts: list[str]) -> list[str]:
    return view(texts, spec.view, stop_words=spec.stop_words, seed=spec.seed)


def _admitted(spec: Training, texts: list[str]) -> list[str]:
    return MITIGATIONS[spec.mitigation].admit(get_cue(spec.cue, spec.stop_words), texts)


def _classes(spec: Training, inputs: Inputs, rows: pd.DataFrame) -> list[str]:
    classes = inputs.corpus(spec.corpus).classes
    if absent := set(range(len(classes))) - set(rows["label"]):
        raise InputError(
            f"The {len(rows)} training rows hold no {classes[min(absent)]!r}. Raise train_size."
        )
    return list(classes)


def fit_likelihood_ratio(spec: Training, inputs: Inputs) -> Outcome:
    """Count stop words by class. The counts are the whole model."""
    rows = inputs.training_rows(spec)
    classes = _classes(spec, inputs, rows)
    model = LikelihoodRatio(spec.smoothing, stop_words=spec.stop_words)
    model.fit(_shown(spec, rows["text"].tolist()), rows["label"].tolist())
    counts = {f"count_{label}": column for label, column in enumerate(model.counts_)}
    return {"main": pd.DataFrame({"word": model.words_, **counts})}, {
        "classes": classes,
        "n": len(rows),
        "fitted": hashlib.sha256(model.counts_.astype("<i8").tobytes()).hexdigest()[:16],
    }


def likelihood_ratio(record: Record) -> LikelihoodRatio:
    """Rebuild the classifier that a training record holds."""
    counts = record.table.set_index("word")
    counts.columns = pd.RangeIndex(counts.shape[1])
    return LikelihoodRatio.from_counts(counts, record.manifest["spec"]["smoothing"])


def fit_transformer(
    spec: Training, inputs: Inputs, folder: Path, *, model: str, device: str, progress: bool
) -> Outcome:
    """Train, or resume training, and leave the best weights in the store at `folder`.

    `model` is where to load the spec's model from.
    """
    from helpers.models import devices, training

    device = devices.choose_device(device)
    rows, tuning = (
        part.assign(text=_admitted(spec, _shown(spec, part["text"].tolist())))
        for part in inputs.training_and_tuning_rows(spec)
    )
    classes = _classes(spec, inputs, rows)
    recipe = {field.name: getattr(spec, field.name) for field in fields(training.Recipe)}
    mitigation, cue = MITIGATIONS[spec.mitigation], get_cue(spec.cue, spec.stop_words)
    trained = training.train(
        replace(training.Recipe(**recipe), model=model),
        rows,
        tuning,
        # Named by its data too, so that a run never resumes on other rows.
        folder / "checkpoints" / spec.key / fingerprint(pd.concat([rows, tuning])),
        classes=len(classes),
        device=device,
        progress=progress,
        hide=mitigation.after_the_cut(cue),
        **mitigation.loss(cue, rows),
    )
    fitted = content_hash(trained.folder)
    keep_weights(folder, spec.key, fitted, trained.folder)
    return {"main": trained.curve}, {
        "classes": classes,
        "n": len(rows),
        "tuning_n": len(tuning),
        "fitted": fitted,
        "hardware": devices.describe(device, spec.bfloat16),
        "seconds": trained.earlier_seconds,
        "cpu_seconds": trained.earlier_cpu_seconds,
    }


def shown_rows(spec: Evaluation, rows: pd.DataFrame, cue: Callable[[], Editable]) -> pd.DataFrame:
    """Put an evaluation's rows in its view. `cue` gives the cue, fitted on the model's corpus."""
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
        fitted = cue()
        assert isinstance(fitted, StopWords), "an Evaluation refuses any other"
        pools = fitted.pools
        up, down = (pools[side] / pools[side].sum() for side in ("up", "down"))
        blends = {dose: (dose * up + (1 - dose) * down).to_dict() for dose in _DOSES}
        steps = (
            rows.assign(text=redraw_stop_words(texts, pool, seed=draw), dose=dose, draw=draw)
            for dose, pool in blends.items()
            for draw in range(_DRAWS)
        )
        return pd.concat(step.reset_index(names="row") for step in steps).reset_index(drop=True)
    return rows.assign(text=view(texts, spec.view, stop_words=model.stop_words, seed=model.seed))


def score(
    spec: Training, record: Record, texts: list[str], *, device: str, progress: bool
) -> tuple[NDArray[np.float32], dict[str, Any]]:
    """Score texts with a trained model. Also say what hardware did it."""
    if spec.model == LR:
        return likelihood_ratio(record).decision_function(texts).astype(np.float32), {}
    from helpers.models import devices, prediction

    folder, device = weights_folder(record), devices.choose_device(device)
    assert folder is not None, "the store trains again when weights are missing"
    scores = prediction.score(
        folder,
        _admitted(spec, texts),
        hide=MITIGATIONS[spec.mitigation].after_the_cut(get_cue(spec.cue, spec.stop_words)),
        device=device,
        progress=progress,
        bfloat16=spec.bfloat16,
    )
    return scores, devices.describe(device, spec.bfloat16)


def evaluation_outcome(
    training: Record, scores: NDArray[np.float32], gold: pd.DataFrame, rows: str
) -> Outcome:
    """Lay out an evaluation's record. `rows` is the fingerprint of the rows that were scored."""
    columns = ["score"] if scores.ndim == 1 else [f"score_{i}" for i in range(scores.shape[1])]
    return {"main": pd.DataFrame(scores, columns=columns), "gold": gold}, {
        "training": training.manifest["key"],
        "fitted": training.manifest["fitted"],
        "rows": rows,
        "n": len(gold),
        "accuracy": float((decide(scores) == gold["label"]).mean()),
    }
