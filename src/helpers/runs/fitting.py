"""Fit the model that a `Training` names, and score texts with it."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import softmax

from helpers.bias.cues import get_cue
from helpers.bias.likelihood import LikelihoodRatio
from helpers.data.rows import fingerprint
from helpers.disk import content_hash
from helpers.errors import InputError
from helpers.runs.inputs import Inputs
from helpers.runs.keeping import Contents
from helpers.runs.mitigations import MITIGATIONS
from helpers.runs.records import Record, keep_weights, weights_folder
from helpers.runs.specs import LR, Training
from helpers.text.views import view

if TYPE_CHECKING:  # torch is slow to import, and most pages train nothing
    from helpers.models.training import Trained

Hide = Callable[[Sequence[str]], list[str]]


@dataclass(frozen=True)
class Machine:
    """How networks are run here. `Store` describes the fields."""

    device: str = "auto"
    progress: bool = True
    copies: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.device not in ("auto", "cpu"):
            from helpers.models.devices import choose_device

            choose_device(self.device)  # refuse one that cannot be used, before any work

    def describe(self, spec: Training) -> dict[str, Any]:
        """Say what a model is computed on, for a manifest."""
        if spec.model == LR:
            return {}
        from helpers.models import devices

        return devices.describe(devices.choose_device(self.device), spec.bfloat16)


def fit_likelihood_ratio(spec: Training, inputs: Inputs) -> Contents:
    """Count stop words by class. The counts are the whole model."""
    rows = inputs.training_rows(spec)
    classes = _checked_classes(inputs.corpus(spec.corpus).classes, rows)
    model = LikelihoodRatio(spec.smoothing, stop_words=spec.stop_words)
    model.fit(in_own_view(spec, rows["text"].tolist()), rows["label"].tolist())
    counts = {f"count_{label}": column for label, column in enumerate(model.counts_)}
    return Contents(
        {"main": pd.DataFrame({"word": model.words_, **counts})},
        {
            "inputs": inputs.seen,
            "classes": classes,
            "n": len(rows),
            "fitted": hashlib.sha256(model.counts_.astype("<i8").tobytes()).hexdigest()[:16],
        },
    )


def likelihood_ratio(record: Record) -> LikelihoodRatio:
    """Rebuild the classifier that a training record holds."""
    counts = record.table.set_index("word")
    counts.columns = pd.RangeIndex(counts.shape[1])
    return LikelihoodRatio.from_counts(counts, record.manifest["spec"]["smoothing"])


def fit_transformer(spec: Training, inputs: Inputs, folder: Path, machine: Machine) -> Contents:
    """Train, or resume training, and leave the best weights in the store at `folder`."""
    rows, tuning = inputs.training_and_tuning_rows(spec)
    classes = inputs.corpus(spec.corpus).classes
    trained = train_network(spec, rows, tuning, classes, folder / "checkpoints" / spec.key, machine)
    fitted = content_hash(trained.folder)
    keep_weights(folder, spec.key, fitted, trained.folder)
    return Contents(
        {"main": trained.curve},
        {
            "inputs": inputs.seen,
            "classes": list(classes),
            "n": len(rows),
            "tuning_n": len(tuning),
            "fitted": fitted,
            "hardware": machine.describe(spec),
            "seconds": trained.earlier_seconds,
            "cpu_seconds": trained.earlier_cpu_seconds,
        },
    )


def train_network(
    spec: Training,
    rows: pd.DataFrame,
    tuning: pd.DataFrame,
    classes: Sequence[str],
    checkpoints: Path,
    machine: Machine,
    hide: Hide | None = None,
) -> "Trained":
    """Train on some rows, by a spec's recipe. With `hide`, train that model's twin."""
    from helpers.models import training

    rows, tuning = (
        part.assign(text=_admitted(spec, in_own_view(spec, part["text"].tolist())))
        for part in (rows, tuning)
    )
    settings = {field.name: getattr(spec, field.name) for field in fields(training.Recipe)}
    source = machine.copies.get(spec.model, spec.model)
    return training.train(
        replace(training.Recipe(**settings), model=source),
        rows,
        tuning,
        # Named by its data too, so that a run never resumes on other rows.
        checkpoints / fingerprint(pd.concat([rows, tuning])),
        classes=len(_checked_classes(classes, rows)),
        hide=hide or _own_hiding(spec),
        device=machine.device,
        progress=machine.progress,
        **MITIGATIONS[spec.mitigation].loss(get_cue(spec.cue, spec.stop_words), rows),
    )


def score(
    spec: Training, record: Record, texts: list[str], machine: Machine
) -> NDArray[np.float32]:
    """Score texts with a recorded model."""
    if spec.model == LR:
        return likelihood_ratio(record).decision_function(texts).astype(np.float32)
    weights = weights_folder(record)
    assert weights is not None, "a model is trained again when its weights are missing"
    return score_with_network(spec, weights, texts, machine)


def score_with_network(
    spec: Training, weights: Path, texts: list[str], machine: Machine, hide: Hide | None = None
) -> NDArray[np.float32]:
    """Score texts with what `train_network` made."""
    from helpers.models import prediction

    return prediction.score(
        weights,
        _admitted(spec, texts),
        hide=hide or _own_hiding(spec),
        device=machine.device,
        progress=machine.progress,
        bfloat16=spec.bfloat16,
    )


def as_chances(scores: NDArray[np.floating], classes: Sequence[str]) -> pd.DataFrame:
    """Turn log-odds, or a log score for each class, into a column of chances for each class."""
    logits = np.column_stack([np.zeros(len(scores)), scores]) if scores.ndim == 1 else scores
    return pd.DataFrame(softmax(np.nan_to_num(logits), axis=1), columns=list(classes))


def in_own_view(spec: Training, texts: list[str]) -> list[str]:
    """Put texts in the view that a model is trained on."""
    return view(texts, spec.view, stop_words=spec.stop_words, seed=spec.seed)


def _admitted(spec: Training, texts: list[str]) -> list[str]:
    return MITIGATIONS[spec.mitigation].admit(get_cue(spec.cue, spec.stop_words), texts)


def _own_hiding(spec: Training) -> Hide | None:
    return MITIGATIONS[spec.mitigation].after_the_cut(get_cue(spec.cue, spec.stop_words))


def _checked_classes(classes: Sequence[str], rows: pd.DataFrame) -> list[str]:
    if absent := set(range(len(classes))) - set(rows["label"]):
        raise InputError(
            f"The {len(rows)} training rows hold no {classes[min(absent)]!r}. Raise train_size."
        )
    return list(classes)
