"""Read the answers of a scikit-learn estimator, or of any function of texts."""

import inspect
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.data.examples import Examples
from helpers.data.labels import NUMBER, Numbered, match_classes, read_labels
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.models import class_order
from helpers.wording import listing

Context = Mapping[str, Sequence[str]]  # such as each text's premise, under its column's name

NONE = -1  # the number of a missing prediction
_WANTED = "predict must return a label, or a probability of each class, for each text"
_NAME_THEM = (
    "Return the labels, or a DataFrame with a named column for each class. For a push, you can "
    "also give fit_cue the model's order, as classes=."
)


class FunctionModel:
    """A function, an estimator or one of its methods, as a `Model`.

    Classes are matched by name: that of a label, of a DataFrame's column, or in the estimator's
    `classes_`. Those that have only a place are in the order of `classes`. If that is in doubt, it
    is checked on the `examples`. Any context goes to a function with a parameter named `context`.

    Examples
    --------
    >>> model = FunctionModel(lambda texts: ["SPAM"] * len(texts), ("ham", "spam"))
    >>> model(["Win now"]).to_dict("records")
    [{'ham': 0.0, 'spam': 1.0}]
    """

    def __init__(
        self, source: Any, classes: tuple[str, ...], examples: Examples | None = None
    ) -> None:
        self._call = getattr(source, "predict_proba", None) or getattr(source, "predict", source)
        if not callable(self._call):
            raise InputError("predict must be a function, or a fitted scikit-learn estimator.")
        self._own_classes = getattr(getattr(self._call, "__self__", source), "classes_", None)
        self._classes = classes
        self._examples = examples if class_order.is_ambiguous(classes) else None

    def __call__(self, texts: Sequence[str], context: Context | None = None) -> pd.DataFrame:
        chances, names = self._ask(texts, context)
        return pd.DataFrame(chances, columns=names or self._order)[list(self._classes)]

    @cached_property
    def _order(self) -> list[str]:
        """The class of each column that has no name."""
        if self._examples is None:
            return list(self._classes)
        tried = class_order.texts_to_try(self._examples)
        chances, _ = self._ask(tried.texts, tried.context)
        order = class_order.checked_order(chances, tried.labels, self._classes, advice=_NAME_THEM)
        return list(order)

    def _ask(
        self, texts: Sequence[str], context: Context | None
    ) -> tuple[NDArray[np.float64], list[str] | None]:
        """Return a row of chances for each text, and the class of each column if that is known."""
        if context is not None and "context" in inspect.signature(self._call).parameters:
            answer = self._call(list(texts), context=context_columns(context))
        else:
            answer = self._call(list(texts))
        values = _as_array(answer, len(texts), len(self._classes))
        if values.ndim == 1:
            return self._from_one_column(pd.Series(values, name="predict"))
        is_numeric = values.dtype.kind in "fiub"
        if not (is_numeric and values.min() >= 0 and np.allclose(values.sum(axis=1), 1, atol=0.02)):
            raise InputError(f"{_WANTED}. Its rows do not add up to 1: apply a softmax to logits.")
        if isinstance(answer, pd.DataFrame) and not isinstance(answer.columns, pd.RangeIndex):
            return values.astype(float), self._matched(answer.columns)
        return values.astype(float), self._matched(self._own_classes)

    def _from_one_column(self, values: pd.Series) -> tuple[NDArray[np.float64], list[str] | None]:
        """Read probabilities of the second column, or else labels."""
        if values.isna().any():
            raise InputError(f"{_WANTED}. It returned a missing value.")
        if are_probabilities(values, self._classes):
            return np.column_stack([1 - values, values]).astype(float), None
        certain = np.eye(len(self._classes))
        if self._are_places(values) and (self._examples or self._own_classes is not None):
            return certain[values.to_numpy(int)], None
        numbers = class_numbers(values, self._classes)
        if (numbers == NONE).any():
            raise InputError(f"{_WANTED}. It returned a missing value.")
        return certain[numbers], list(self._classes)

    def _are_places(self, values: pd.Series) -> bool:
        """Say whether some labels count from 0, where the data's classes are words."""
        classes = self._classes
        if isinstance(classes, Numbered) or any(map(NUMBER.fullmatch, classes)):
            return False
        return values.dtype.kind in "iuf" and bool(values.isin(range(len(classes))).all())

    def _matched(self, names: Any) -> list[str] | None:
        """Match a model's names for its columns to the classes, unless they are mere places."""
        counting = list(range(len(self._classes)))
        if names is None or (list(names) == counting and self._are_places(pd.Series(names))):
            return None
        try:
            numbers = class_numbers(pd.Series(names), self._classes).tolist()
        except InputError:
            if list(names) == counting:
                return None
            numbers = []
        if sorted(numbers) != counting:
            raise InputError(
                f"The model's classes are {listing(map(str, names))}, but the data's are "
                f"{listing(self._classes)}. Classes are matched by name, so rename one set."
            )
        return [self._classes[number] for number in numbers]


def _as_array(answer: Any, texts: int, classes: int) -> NDArray[Any]:
    try:
        values = np.asarray(answer)
    except (ValueError, TypeError) as error:
        raise InputError(f"{_WANTED}: {error}") from None
    if values.shape not in [(texts,), (texts, classes)]:
        raise InputError(
            f"{_WANTED}. For {texts:,} texts in {classes} classes, it returned the shape "
            f"{values.shape}."
        )
    return values


def context_columns(context: Context | None) -> dict[str, list[str]]:
    """Give each column of a context as a list."""
    return {} if context is None else {name: list(context[name]) for name in context}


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
