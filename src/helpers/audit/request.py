"""What an audit is asked to do, checked before any work is done."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard

import pandas as pd

from helpers.data.catalogue import about
from helpers.data.cells import fold
from helpers.data.sources import Folder
from helpers.disk import exists, files_under
from helpers.errors import InputError
from helpers.models.adapters import ClassNames, is_pretrained
from helpers.parameters import Count, Device, Fraction, Level, Seed, convert
from helpers.text.stopwords import StopList, load_stop_words

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame

# Probes and phrases share the significance level equally, so that together they keep to it.
FAMILIES = 2
_FEWEST_SCORED = 30


@dataclass(frozen=True)
class Standard:
    """What a finding must reach to be flagged, and the seed of anything random."""

    alpha: float
    min_effect: float
    seed: int

    def is_met(self, pvalue: float, effect: float) -> bool:
        """Say whether an effect is significant, and large enough in either direction."""
        return bool(pvalue < self.alpha and abs(effect) >= self.min_effect)


@dataclass(kw_only=True, eq=False)
class Request:
    """The options about the data, which `audit` and `clean` share. See `audit_data`."""

    data: Source
    test: Source | None = None
    text: str | None = None
    label: str | None = None
    context: Iterable[str] = ()
    options: str | Sequence[str] | None = None
    answers: str | None = None
    encoding: str | None = None
    group: str | None = None
    metadata: Iterable[str] = ()
    word_list: StopList | None = None
    allow: Iterable[str] = ()
    alpha: float = 0.05
    min_effect: float = 0.02
    seed: int = 0
    stop_words: StopList = "english"
    data_dir: Folder = None

    def __post_init__(self) -> None:
        self.alpha = convert("alpha", self.alpha, Level)
        self.min_effect = convert("min_effect", self.min_effect, Fraction)
        self.seed = convert("seed", self.seed, Seed)
        self.context = names(self.context)
        self.metadata = names(self.metadata)
        self.allow = names(self.allow)
        self.word_list = _rereadable(self.word_list)
        self.stop_words = _rereadable(self.stop_words)
        if self.stop_words == "english" and isinstance(self.data, str) and not exists(self.data):
            self.stop_words = about(self.data).language
        label = fold(str(self.label or "label"))
        if same := [name for name in self.columns if fold(str(name)) == label]:
            raise InputError(f"The label column {same[0]!r} cannot also be a group or metadata.")

    @property
    def standard(self) -> Standard:
        return Standard(self.alpha, self.min_effect, self.seed)

    @property
    def columns(self) -> list[str]:
        """The further columns that both the data and any test data must have."""
        return list(self.metadata) if self.group is None else [self.group, *self.metadata]

    @cached_property
    def stop_list(self) -> Sequence[str]:
        return load_stop_words(self.stop_words, encoding=self.encoding)

    @property
    def sources(self) -> tuple[object, ...]:
        """The options that may name files, which no output may replace."""
        return self.data, self.test, self.word_list, self.stop_words


@dataclass(kw_only=True, eq=False)
class ModelRequest:
    """The options about models: their columns, and one that can be asked. See `audit_data`."""

    predictions: Iterable[str] = ()
    by: Iterable[str] = ()
    predict: Any = None
    model: Any = None
    prompt: str | None = None
    class_names: ClassNames | None = None
    model_rows: int = 2000
    max_tokens: int = 512
    device: str = "auto"

    def __post_init__(self) -> None:
        self.predictions = names(self.predictions)
        self.by = names(self.by)
        self._check_combination()
        self.model_rows = convert("model_rows", self.model_rows, Count)
        self.max_tokens = convert("max_tokens", self.max_tokens, Count)
        self.device = convert("device", self.device, Device)
        if self.model_rows < _FEWEST_SCORED:
            raise InputError(
                f"model_rows must be at least {_FEWEST_SCORED}, not {self.model_rows}."
            )

    def _check_combination(self) -> None:
        if self.by and not self.predictions and self.model is None and self.predict is None:
            raise InputError("Accuracy by group needs a model: name a column of predictions too.")
        if self.predict is not None and "predict" in self.predictions:
            raise InputError("With predict, no predictions column may be named 'predict'.")
        if self.model is not None and self.predict is not None:
            raise InputError("Give model or predict, not both.")
        if is_pretrained(self.predict):
            raise InputError("predict must be a function. Pass a hub id or a pipeline as model.")
        if self.model is None and (self.prompt is not None or self.class_names):
            raise InputError("A prompt or class names need a model: give its hub id or folder too.")

    @property
    def columns(self) -> list[str]:
        """The further columns that the scored rows must have."""
        return [*self.predictions, *self.by]


@dataclass(kw_only=True, eq=False)
class CleanRequest:
    """The options that only `clean` has. See `clean_data`."""

    out: str | os.PathLike[str] | None = None
    remove: Iterable[str] = ()
    remove_pattern: Iterable[str] = ()
    overwrite: bool = False

    def __post_init__(self) -> None:
        self.remove = names(self.remove)
        self.remove_pattern = names(self.remove_pattern)


def _rereadable(words: Any) -> Any:
    """Keep the words of an iterable, which may be one that can be read only once."""
    if isinstance(words, Iterable) and not isinstance(words, str):
        return list(words)
    return words


def names(given: str | Iterable[str]) -> list[str]:
    """List one column's name or several, each once."""
    return [given] if isinstance(given, str) else list(dict.fromkeys(given))


def is_path(source: object) -> TypeGuard[str | os.PathLike[str]]:
    """Say whether a source names a file or a folder."""
    return isinstance(source, str | os.PathLike) and exists(os.path.expanduser(source))  # noqa: PTH111


def files_read(*sources: object) -> Iterator[Path]:
    """List the files behind some options, so that no output replaces one."""
    for source in filter(is_path, sources):
        yield from files_under(Path(source).expanduser())
