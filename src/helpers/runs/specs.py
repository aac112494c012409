"""What a record is a record of.

A key is a hash of a spec's canonical JSON, from which fields at their defaults are left out. So a
field may be added, but no default may ever change.
"""

import hashlib
import inspect
import json
import math
import numbers
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Self

from helpers.bias.cues import Editable, get_cue
from helpers.data.catalogue import CATALOGUE, SPLITS, about
from helpers.data.corpora import check_corpus, load_corpus
from helpers.data.rows import fingerprint
from helpers.disk import consulted, content_hash, exists
from helpers.errors import InputError, unknown
from helpers.runs.mitigations import CORRECTIONS, MITIGATIONS
from helpers.text.stopwords import load_stop_words
from helpers.text.views import VIEWS
from helpers.text.words import UNSPACED, is_french

LR, SMALL = "lr", "small"
PUSH_VIEWS = ("push_up", "push_down")
GRAMMATICAL_VIEWS = ("grammatical_up", "grammatical_down")
PLACEBO, DIAL = "placebo", "dial"
WHOLE = "all"  # every split together
_TOKENS = 2  # the tokeniser's version: in a key only where it makes a difference
_TRANSFORMER_ONLY = (
    "epochs learning_rate batch_size max_length attention_dropout schedule patience tuning_size "
    "curve_points bfloat16 dose"
)


def portable(name: str, value: Any) -> Any:
    """Give a field as keys and manifests hold it: a path, word list or function is hashed."""
    if isinstance(value, Spec):
        return value.canonical()
    if inspect.isfunction(value):
        return f"code:{_hash(_whole_source(value))}"
    if name == "stop_words" and not (isinstance(value, str) and value == "english"):
        words = load_stop_words(value)
        hashed = _hash([words, _TOKENS] if is_french(words) else words)
        return "english" if words == load_stop_words() else f"words:{hashed}"
    if name.endswith("corpus"):
        value = check_corpus(value)
        value = value if value in CATALOGUE else Path(value)
    if name == "model" and value not in (LR, SMALL) and Path(value).is_dir():
        value = Path(value)
    if isinstance(value, os.PathLike):
        hashed = content_hash(consulted(Path(value)))
        return f"file:{_as_read(Path(value), hashed) if name.endswith('corpus') else hashed}"
    return value


def _whole_source(function: Callable[..., Any]) -> str:
    """Return a function's source, having checked that it reads nothing but what was imported."""
    used = inspect.getclosurevars(function)
    for name, value in {**used.globals, **used.nonlocals}.items():
        is_code = inspect.isclass(value) or inspect.isfunction(value)
        if not (inspect.ismodule(value) or (is_code and value.__module__ != function.__module__)):
            raise InputError(
                f"{function.__name__} reads {name}, and its record would not notice a change to "
                f"that. Define {name} inside it."
            )
    return inspect.getsource(function)


@cache
def _as_read(path: Path, content: str) -> str:
    """Add to the hash of a corpus's bytes whatever else decides its splits and its words."""
    try:
        corpus = load_corpus(path)
    except InputError:  # it has no records, and the fault is reported when a run needs its rows
        return content
    splits = list(map(corpus.split, SPLITS))
    texts = (text for rows in splits for text in rows["text"])
    more: list[Any] = list(map(fingerprint, splits)) if corpus.has_copies else []
    if any(not text.isascii() and ("İ" in text or UNSPACED.search(text)) for text in texts):
        more.append(_TOKENS)
    return _hash([content, *more]) if more else content


def _hash(value: Any) -> str:
    text = json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Spec:
    """The part that the three kinds of spec share."""

    kind: ClassVar[str]

    def canonical(self) -> dict[str, Any]:
        """Return the fields that differ from their defaults."""
        values = {field: portable(field.name, getattr(self, field.name)) for field in fields(self)}
        return {field.name: value for field, value in values.items() if value != field.default}

    def complete(self) -> dict[str, Any]:
        """Return every field, for the manifest."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {
            name: value.complete() if isinstance(value, Spec) else portable(name, value)
            for name, value in values.items()
        }

    @property
    def key(self) -> str:
        """The name of this spec's record in any store."""
        return _hash([self.kind, self.canonical()])

    def replace(self, **changes: Any) -> Self:
        """Return a copy with some fields changed."""
        return replace(self, **changes)

    def _set(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)

    def _number(self, name: str, kind: type, low: float, high: float = math.inf) -> None:
        """Check a field, and give it one spelling: 1 and 1.0 must not make two keys."""
        value = getattr(self, name)
        if value is None and self.__dataclass_fields__[name].default is None:
            return
        if not (
            isinstance(value, numbers.Real) and low <= float(value) < high and kind(value) == value
        ):
            what = "a whole number" if kind is int else "a number"
            limit = "up" if high == math.inf else f"to below {high:g}"
            raise InputError(f"{name} must be {what} from {low:g} {limit}, not {value!r}.")
        self._set(name, kind(value))

    def _flag(self, name: str) -> None:
        value = getattr(self, name)
        if value not in (True, False):
            raise InputError(f"{name} must be True or False, not {value!r}.")
        self._set(name, bool(value))

    def _choice(self, name: str, valid: tuple[str, ...]) -> None:
        if getattr(self, name) not in valid:
            raise unknown(name, str(getattr(self, name)), valid)


@dataclass(frozen=True, kw_only=True)
class Training(Spec):
    """A model fitted to one view of a corpus. A transformer's defaults are the paper's recipe.

    Parameters
    ----------
    corpus : str
        A name or path that `load_corpus` takes.
    model : str
        ``"lr"`` (the likelihood ratio), ``"small"`` (a built-in transformer with random
        weights), or an encoder's hub id or folder.
    view, stop_words, seed
        See `helpers.view`. The seed also sets initial weights, batches and dropout.
    balanced : bool
        Cut the training and tuning rows down to equal class sizes.
    train_size, tuning_size : int, optional
        Use a fixed sample of the training rows, or of the rows that choose the epoch.
    smoothing : float
        For ``"lr"`` only.
    pretrained : bool
        False keeps the architecture and vocabulary, and starts from random weights.
    epochs, learning_rate, batch_size, max_length, attention_dropout
        The most passes over the data, AdamW's peak step, rows per step, tokens kept of each
        text, and the dropout on attention weights.
    schedule : str
        ``"constant"``, or ``"linear"``: warm up for a tenth of the steps, then decay to 0.
    patience : int, optional
        Stop after this many epochs without a better one. The best epoch is always the one kept.
    curve_points : int
        Points of the learning curve in each epoch.
    bfloat16 : bool
        Train and score in mixed precision on a CPU too, as CUDA always does. It pays for larger
        models, on a processor with bfloat16 instructions.
    mitigation : str, optional
        ``"hide_cue"`` makes the model's blind twin: it hides the cue in the span of each text that
        the model would read. ``"drop_stop_words"`` deletes it first, so more of a long text fits.
        ``"product_of_experts"`` and ``"reweighting"`` change the loss. ``"subtraction"`` and
        ``"zero_push"`` correct the scores of the unmitigated model, and train nothing more.
    cue : str
        What the push views edit, and what a mitigation works against: ``"stopwords"``,
        ``"length"``, ``"punctuation"``, ``"first_word"``, ``"last_word"``, or a phrase, as in
        ``"phrase:sent from my phone"``.
    dose : float, optional
        Choose the training and tuning rows, balanced and unedited, so that the cue's score agrees
        with this share of their labels. The seed chooses among them.
    positive : list of str
        The name of the positive class, in each file of yours that the model is trained or tested
        on. It matches the classes of two corpora that name them differently, and changes nothing
        that is learnt.
    """

    kind: ClassVar[str] = "training"

    corpus: str
    model: str = LR
    view: str = "standard"
    stop_words: str | tuple[str, ...] = "english"
    seed: int = 0
    balanced: bool = False
    train_size: int | None = None
    smoothing: float = 1.0
    pretrained: bool = True
    epochs: int = 4
    learning_rate: float = 1e-5
    batch_size: int = 8
    max_length: int = 512
    attention_dropout: float = 0.1
    schedule: str = "constant"
    patience: int | None = None
    tuning_size: int | None = None
    curve_points: int = 1
    bfloat16: bool = False
    mitigation: str | None = None
    cue: str = "stopwords"
    dose: float | None = None
    positive: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self._set("corpus", check_corpus(self.corpus))
        if not str(self.model).strip():
            raise InputError("model is empty. Give lr, small, a hub id or a folder.")
        model, folder = os.fspath(self.model), Path(self.model).expanduser()
        local = model not in (LR, SMALL) and exists(folder)
        self._set("model", str(folder.absolute()) if local else model)
        if not (isinstance(self.stop_words, str) and self.stop_words == "english"):
            self._set("stop_words", load_stop_words(self.stop_words))
        names = [self.positive] if isinstance(self.positive, str) else self.positive
        self._set("positive", tuple(sorted(map(str, names))))
        self._choice("view", VIEWS)
        self._choice("schedule", ("constant", "linear"))
        if self.mitigation is not None:
            self._choice("mitigation", (*filter(None, MITIGATIONS), *CORRECTIONS))
            if self.model == LR:
                raise InputError(
                    "The likelihood ratio reads nothing but stop words, so it cannot be mitigated. "
                    "Give a model too: small, a hub id or a folder."
                )
        if self.cue != Training.cue:
            fixed = not isinstance(get_cue(str(self.cue)), Editable)
            if self.is_correction or (fixed and MITIGATIONS[self.mitigation].needs_edits):
                raise InputError(f"{self.mitigation} cannot work against the cue {self.cue!r}.")
        for name in ("epochs", "batch_size", "patience", "tuning_size", "curve_points"):
            self._number(name, int, 1)
        self._number("train_size", int, 2)
        self._number("max_length", int, 3)
        self._number("seed", int, 0, 2**32)
        self._number("smoothing", float, 0)
        self._number("learning_rate", float, 1e-12)
        self._number("attention_dropout", float, 0, 1)
        self._number("dose", float, 0, 1)
        self._flag("balanced")
        self._flag("pretrained")
        self._flag("bfloat16")
        self._set("pretrained", self.pretrained and self.model not in (LR, SMALL))
        for name in _TRANSFORMER_ONLY.split() if self.model == LR else ["smoothing"]:
            self._set(name, self.__dataclass_fields__[name].default)

    def canonical(self) -> dict[str, Any]:
        """Leave out what changes nothing that is learnt."""
        cue_matters = self.mitigation or self.dose is not None
        idle = ["positive"] if cue_matters else ["positive", "cue"]
        return {name: value for name, value in super().canonical().items() if name not in idle}

    @property
    def is_correction(self) -> bool:
        """Whether the mitigation corrects the scores of the unmitigated model."""
        return self.mitigation in CORRECTIONS

    def on(self, corpus: str | None = None, **options: Any) -> "Evaluation":
        """Name an evaluation of this model. By default: its own corpus's test split and view."""
        options.setdefault("view", self.view)
        if corpus is None:
            options.setdefault("balanced", self.balanced)
        return Evaluation(training=self, corpus=corpus or self.corpus, **options)


@dataclass(frozen=True, kw_only=True)
class Evaluation(Spec):
    """A trained model's scores on one view of one split.

    `split` may be ``"all"``, for a corpus that the model was not trained on.
    `view` may also be ``"push_up"``, ``"push_down"``, ``"grammatical_up"``,
    ``"grammatical_down"``, or ``"placebo"``, which scores every text pushed both ways along the
    real direction and 39 random ones, or ``"dial"``, which goes from down to up in steps. `size`
    takes a sample of the split, the same for every model that has the same `sample_seed`.
    """

    kind: ClassVar[str] = "evaluation"

    training: Training
    corpus: str
    split: str = "test"
    view: str = "standard"
    balanced: bool = False
    size: int | None = None
    sample_seed: int = 0

    def __post_init__(self) -> None:
        self._set("corpus", check_corpus(self.corpus))
        self._flag("balanced")
        self._choice("split", (*SPLITS, WHOLE))
        self._choice("view", (*VIEWS, *PUSH_VIEWS, *GRAMMATICAL_VIEWS, PLACEBO, DIAL))
        if self.view not in (*VIEWS, *PUSH_VIEWS) and self.training.cue != Training.cue:
            raise InputError(f"Only stop words have the view {self.view!r}.")
        self._number("size", int, 1)
        self._number("sample_seed", int, 0)

    def canonical(self) -> dict[str, Any]:
        """Also say which splits make the whole, which cue is pushed, and how classes match."""
        fields, parts = super().canonical(), about(self.corpus).distinct_splits
        if self.split == WHOLE and len(parts) < len(SPLITS):
            fields["split"] = "+".join(parts)
        if self.view not in VIEWS and self.training.cue != Training.cue:
            fields["cue"] = self.training.cue
        if self.positive:
            fields["positive"] = self.positive
        return fields

    @property
    def positive(self) -> tuple[str, ...]:
        """The names that match this corpus's classes to the model's, if one corpus is a file."""
        corpora = {self.corpus, self.training.corpus}
        return self.training.positive if len(corpora) > 1 and corpora - CATALOGUE.keys() else ()

    @property
    def redraws(self) -> bool:
        """Whether the view replaces words at random, so that they depend on the seed."""
        return self.view in (*PUSH_VIEWS, PLACEBO)

    def with_seed(self, seed: int) -> Self:
        """Name the same evaluation of the model trained with another seed."""
        return self.replace(training=self.training.replace(seed=seed))


@dataclass(frozen=True, kw_only=True)
class Measurement(Spec):
    """A named, versioned function and its arguments, already made portable."""

    kind: ClassVar[str] = "measurement"

    name: str
    version: int
    arguments: Mapping[str, Any]
