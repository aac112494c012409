"""The data that one record is computed from."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import pandas as pd

from helpers.bias.cues import StopWords, get_cue
from helpers.bias.doses import dosed, with_agreement
from helpers.data.catalogue import about
from helpers.data.rows import balance, cut, fingerprint, in_hash_order, sample
from helpers.disk import content_hash
from helpers.runs.corpora import Corpora
from helpers.runs.scores import Scores
from helpers.runs.specs import WHOLE, Evaluation, Training, portable


class Models(Protocol):
    """What a measurement may ask about recorded models."""

    def evaluate(self, spec: Evaluation) -> Scores: ...
    def texts(self, spec: Evaluation) -> list[str]: ...
    def stop_words(self, spec: Training) -> StopWords: ...


class Inputs:
    """Hands out splits and files, and notes the size and fingerprint of each for the manifest.

    `check` is given each split's name and fingerprint, and may refuse it.
    """

    def __init__(
        self,
        corpora: Corpora,
        *,
        check: Callable[[str, str], None] = lambda *_: None,
        models: Models | None = None,
    ) -> None:
        self.corpus, self.mirror = corpora.get, corpora.mirror
        self.seen: dict[str, dict[str, Any]] = {}
        self._check, self._models = check, models

    @property
    def models(self) -> Models:
        """The recorded models."""
        assert self._models is not None, "a measurement is always given them"
        return self._models

    def split(self, corpus: str, split: str) -> pd.DataFrame:
        """Return a whole split."""
        rows = self.corpus(corpus).split(split)
        name = f"{portable('corpus', corpus)}/{split}"
        self.seen[name] = {"rows": len(rows), "fingerprint": fingerprint(rows)}
        self._check(name, self.seen[name]["fingerprint"])
        return rows

    def file(self, name: str, path: Path) -> Path:
        """Note a file that is not a corpus, under a `name` that holds no path, and return it."""
        self.seen[name] = {"bytes": path.stat().st_size, "fingerprint": content_hash(path)}
        return path

    def rows(self, spec: Evaluation) -> pd.DataFrame:
        """Return the rows that an evaluation scores."""
        parts = about(spec.corpus).distinct_splits if spec.split == WHOLE else [spec.split]
        rows = pd.concat([self.split(spec.corpus, part) for part in parts], ignore_index=True)
        return sample(balance(rows) if spec.balanced else rows, spec.size, spec.sample_seed)

    def training_rows(self, spec: Training) -> pd.DataFrame:
        """Return the rows that the likelihood ratio, which tunes nothing, is fitted on."""
        return trimmed(self.split(spec.corpus, "train"), spec.balanced, spec.train_size)

    def training_and_tuning_rows(self, spec: Training) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the rows that a transformer is fitted on, and those that choose its epoch."""
        rows = self.split(spec.corpus, "train")
        if about(spec.corpus).tests_on_validation:
            rows, tuning = map(in_hash_order, cut(rows, [0.9]))
        else:
            tuning = self.split(spec.corpus, "validation")
        if "reserved" in tuning:
            tuning = tuning[~tuning["reserved"]]
        return chosen_rows(spec, rows, tuning)


def chosen_rows(
    spec: Training, rows: pd.DataFrame, tuning: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Cut training and tuning rows down to a spec's sizes, and to its balance or its dose."""
    if spec.dose is not None:
        rows, tuning = with_agreement(get_cue(spec.cue, spec.stop_words), rows, tuning)
        return (
            dosed(rows, spec.dose, spec.train_size, spec.seed),
            dosed(tuning, spec.dose, spec.tuning_size, spec.seed),
        )
    return (
        trimmed(rows, spec.balanced, spec.train_size),
        trimmed(tuning, spec.balanced, spec.tuning_size),
    )


def trimmed(rows: pd.DataFrame, balanced: bool, size: int | None) -> pd.DataFrame:
    """Balance some rows, if asked, and keep a sample of them."""
    return sample(balance(rows) if balanced else rows, size)
