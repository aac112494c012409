"""One interface for any model: a function from texts to a named column of chances for each class.

Only `load_model` imports torch, and only for a model that needs it.
"""

import inspect
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.data.labels import Numbered, classes_by_key, label_key, match_classes, read_labels
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.wording import listing

Context = Mapping[str, Sequence[str]]  # such as each text's premise, under its column's name
ClassNames = Mapping[Any, str | Sequence[str]]  # what a model calls each of the data's classes

NONE = -1  # the number of a missing prediction
_WANTED = "predict must return a label, or a probability of each class, for each text"


class Model(Protocol):
    """A function from texts, and any context, to a column of chances for each class."""

    def __call__(self, texts: Sequence[str], context: Context | None = None) -> pd.DataFrame: ...


def load_model(
    source: Any,
    classes: Sequence[str],
    *,
    prompt: str | None = None,
    class_names: ClassNames | None = None,
    text_name: str = "text",
    notes: list[str] | None = None,
    **options: Any,
) -> Model:
    """Make a model of a hub id, a folder, a pipeline, a scikit-learn estimator or a function.

    Parameters
    ----------
    source, classes
    prompt : str, optional
        For a language model. It may name ``{text}``, which is also called `text_name`, and any
        column of the context.
    class_names : mapping, optional
        For any class, a classifier's name for it, or the word for a language model to say.
        The chances of several are added, and a name that no class claims is left out.
    notes : list, optional
        Gets a sentence on how the model is read.
    **options
        See `Pretrained`.
    """
    known = classes if isinstance(classes, tuple) else tuple(classes)
    names = _class_names(class_names or {}, known)
    if not is_pretrained(source):
        if prompt is not None or class_names:
            raise InputError("A prompt or class names need a hub id, a folder or a pipeline.")
        return _from_function(source, known)
    from helpers.models.pretrained import Classifier
    from helpers.models.prompting import LanguageModel

    kind = Classifier if prompt is None else LanguageModel
    loaded: Any = source if isinstance(source, kind) else kind(source, **options)
    loaded.has_read = False
    if prompt is None:
        names = _match_names(loaded.classes, known, names)
    names = {name: names.get(name, [name]) for name in known}
    claimed = list(chain(*names.values()))
    if len(set(claimed)) < len(claimed) or sum(map(bool, names.values())) < 2:
        raise InputError("Give at least two classes a name, and no name to two classes.")
    if notes is not None:
        read = [f"{listing(group) or 'nothing'} as {name!r}" for name, group in names.items()]
        listed = "; ".join(read[:5]) + "; and so on" * (len(read) > 5)
        how, limit = "class" if prompt is None else "answer", loaded.max_tokens
        notes.append(f"Read the model's {how} {listed}. It reads at most {limit} tokens of a row.")
    return Scorer(loaded, names, prompt, text_name)


@dataclass
class Scorer:
    """A downloaded model, as a `Model`. `names` are its words for each of the data's classes.

    With a prompt, the first call sets `answer_share`: the probability that all the answers hold
    together, before they are rescaled to add up to 1, as a mean over that call's texts.
    """

    loaded: Any
    names: dict[str, list[str]]
    prompt: str | None
    text_name: str
    answer_share: float | None = None

    def __call__(self, texts: Sequence[str], context: Context | None = None) -> pd.DataFrame:
        if self.prompt is None:
            own = self.loaded(list(texts), _columns(context))
        else:
            fields = {"text": list(texts), self.text_name: list(texts), **_columns(context)}
            logs = self.loaded.choose(self.prompt, fields, list(chain(*self.names.values())))
            own = np.exp(logs.sub(logs.max(axis=1), axis=0))
            if self.answer_share is None:
                self.answer_share = float(np.exp(logs).sum(axis=1).mean())
        chances = pd.DataFrame({name: own[words].sum(axis=1) for name, words in self.names.items()})
        return chances.div(chances.sum(axis=1), axis=0)


def is_pretrained(source: Any) -> bool:
    """Say whether a source is a hub id, a folder, a pipeline, or a network already loaded."""
    is_pipeline = all(hasattr(source, part) for part in ("model", "tokenizer", "task"))
    return is_pipeline or hasattr(source, "network") or isinstance(source, str | os.PathLike)


def _columns(context: Context | None) -> dict[str, list[str]]:
    return {} if context is None else {name: list(context[name]) for name in context}


def _class_names(given: ClassNames, classes: tuple[str, ...]) -> dict[str, list[str]]:
    known, names = classes_by_key(classes), dict[str, list[str]]()
    for name, words in given.items():
        if (key := label_key(str(name))) not in known:
            raise InputError(f"There is no class {name!r} to name: they are {listing(classes)}.")
        listed = [words] if isinstance(words, str) else words
        names.setdefault(known[key], []).extend(filter(None, map(str.strip, listed)))
    return names


def _match_names(
    own: list[str], classes: tuple[str, ...], given: dict[str, list[str]]
) -> dict[str, list[str]]:
    """Find a classifier's own names for each class. LABEL_0 can only be a class numbered 0."""
    spelled = {label_key(name): name for name in own}
    wanted = {name: list(map(label_key, given.get(name, [name]))) for name in classes}
    if all(key in spelled for keys in wanted.values() for key in keys):
        if given or len(own) == len(classes):
            return {name: [spelled[key] for key in keys] for name, keys in wanted.items()}
    elif not given:
        unnamed = all(re.fullmatch(r"label_\d+", key) for key in spelled)
        if not unnamed or isinstance(classes, Numbered) or all(name.isdigit() for name in classes):
            with suppress(InputError):
                numbers = class_numbers(pd.Series(own), classes)
                if sorted(numbers) == list(range(len(classes))):
                    return {classes[n]: [name] for n, name in zip(numbers, own, strict=True)}
    raise InputError(
        f"The model's classes are {listing(own)}, but the data's are {listing(classes)}. Say what "
        "the model calls each of yours, with --class-name YOURS=ITS or, in Python, "
        "class_names={YOURS: ITS}. A class may have several names, or none (YOURS=), and the "
        "model's other classes are left out."
    )


def _from_function(predict: Any, known: tuple[str, ...]) -> Model:
    """Make a model of a function, a scikit-learn estimator, or one of the estimator's methods.

    Classes are matched by name: that of a label, of a DataFrame's column, or in the estimator's
    `classes_`. Only columns that have no names are taken to be in the order of `classes`.
    Any context goes to a function that has a parameter named `context`.

    Examples
    --------
    >>> model = load_model(lambda texts: ["SPAM"] * len(texts), ["ham", "spam"])
    >>> model(["Win now"]).to_dict("records")
    [{'ham': 0.0, 'spam': 1.0}]
    """
    call = getattr(predict, "predict_proba", None) or getattr(predict, "predict", predict)
    if not callable(call):
        raise InputError("predict must be a function, or a fitted scikit-learn estimator.")
    names = getattr(getattr(call, "__self__", predict), "classes_", None)

    def model(texts: Sequence[str], context: Context | None = None) -> pd.DataFrame:
        wanted = context is not None and "context" in inspect.signature(call).parameters
        answer = call(list(texts), context=_columns(context)) if wanted else call(list(texts))
        try:
            values = np.asarray(answer)
        except (ValueError, TypeError) as error:
            raise InputError(f"{_WANTED}: {error}") from None
        if values.shape not in [(len(texts),), (len(texts), len(known))]:
            raise InputError(
                f"{_WANTED}. For {len(texts):,} texts in {len(known)} classes, it returned the "
                f"shape {values.shape}."
            )
        if values.ndim == 1:
            return pd.DataFrame(_from_labels(pd.Series(values, name="predict"), known), None, known)
        numeric = values.dtype.kind in "fiub"
        if not (numeric and values.min() >= 0 and np.allclose(values.sum(axis=1), 1, atol=0.02)):
            raise InputError(f"{_WANTED}. Its rows do not add up to 1: apply a softmax to logits.")
        named = isinstance(answer, pd.DataFrame) and not isinstance(answer.columns, pd.RangeIndex)
        order = _order(answer.columns if named else names, known)
        return pd.DataFrame(values[:, order].astype(float), None, known)

    return model


def _order(names: Any, classes: tuple[str, ...]) -> NDArray[np.int64]:
    """Find the column of each class."""
    if names is None:
        return np.arange(len(classes))
    try:
        numbers = class_numbers(pd.Series(names), classes)
    except InputError:
        if list(names) == list(range(len(classes))):  # it was fitted on the classes' numbers
            return np.arange(len(classes))
        numbers = np.array([NONE])
    if sorted(numbers) != list(range(len(classes))):
        raise InputError(
            f"The model's classes are {listing(map(str, names))}, but the data's are "
            f"{listing(classes)}. Classes are matched by name, so rename one set."
        )
    return np.argsort(numbers)


def _from_labels(values: pd.Series, classes: tuple[str, ...]) -> NDArray[np.float64]:
    numbers = class_numbers(values, classes)
    if (numbers == NONE).any():
        raise InputError(f"{_WANTED}. It returned a missing value.")
    if are_probabilities(values, classes):
        return np.column_stack([1 - values, values]).astype(float)
    return np.eye(len(classes))[numbers]


def are_probabilities(values: pd.Series, classes: tuple[str, ...]) -> bool:
    """Say whether predictions are probabilities of the second of two classes."""
    if len(classes) != 2 or not pd.api.types.is_float_dtype(values):
        return False
    known = values.dropna()
    fractions = known[known % 1 != 0]
    return bool(known.between(0, 1).all() and not fractions.astype(str).isin(classes).all())


def class_numbers(values: pd.Series, classes: tuple[str, ...]) -> NDArray[np.int64]:
    """Number predicted classes, or the classes that probabilities favour."""
    if are_probabilities(values, classes):
        return np.where(values.isna(), NONE, values.fillna(0) > 0.5)
    labels = match_classes(read_labels(values, classes), classes, Report())
    return pd.Index(list(classes)).get_indexer(labels)
