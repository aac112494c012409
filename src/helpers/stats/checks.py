"""Turn what callers pass into clean arrays, or say what is wrong with it."""

import inspect
import warnings
from collections.abc import Callable, Collection
from functools import wraps
from numbers import Real
from pathlib import Path
from typing import Any, Literal, ParamSpec, TypeVar, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.errors import InputError, unknown

Alternative = Literal["two-sided", "greater", "less"]
P = ParamSpec("P")
T = TypeVar("T")

ROUNDING = 1e-12  # a relative difference that arithmetic in double precision can leave
SINGLE_ROUNDING = 2 * float(np.finfo(np.float32).eps)


class SmallSampleWarning(UserWarning):
    """An approximate test or interval was given less data than it needs to hold its level."""


def warn_below(minimum: int, found: int, what: str, method: str) -> bool:
    """Warn, at the caller's own line, if `found` is under `minimum`; return whether it was."""
    if found >= minimum:
        return False
    message = f"{method} is approximate and needs at least {minimum} {what}; it has {found}."
    warnings.warn(message, SmallSampleWarning, stacklevel=_frames_in_room())
    return True


def _frames_in_room() -> int:
    frame, depth = inspect.currentframe(), 0
    while frame and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        frame, depth = frame.f_back, depth + 1
    return depth


def by_position(function: Callable[P, T]) -> Callable[P, T]:
    """Make a function that pairs its arguments by position check them with `same_index`."""

    @wraps(function)
    def checked(*args: P.args, **keywords: P.kwargs) -> T:
        same_index(*args, *keywords.values())
        return function(*args, **keywords)

    return checked


def same_index(*values: object) -> None:
    """Refuse pandas objects whose indexes pair the examples otherwise than their positions do."""
    parts = (p for one in values for p in (one.values() if isinstance(one, dict) else [one]))
    indexes = [part.index for part in parts if isinstance(part, pd.Series | pd.DataFrame)]
    if any(len(one) == len(indexes[0]) and not one.equals(indexes[0]) for one in indexes):
        raise InputError(
            "Two Series have different indexes, but examples are paired by position. To pair them "
            "by index, pass b.loc[a.index]. If they are in one order already, pass b.to_numpy()."
        )


def column(values: ArrayLike, name: str) -> np.ndarray:
    """One value per example, none missing."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must hold one value per example; it is ragged.") from None
    if array.ndim != 1:
        raise InputError(f"{name} must hold one value per example; its shape is {array.shape}.")
    if not array.size:
        raise InputError(f"{name} is empty.")
    if array.dtype.kind == "U":  # NumPy turns a NaN among strings into the string "nan"
        array = np.asarray(values, dtype=object)
    missing = pd.isna(array)
    if missing.any():
        raise InputError(
            f"{name} has missing values (NaN): {missing.sum()} of {array.size}, "
            f"the first at position {missing.argmax()}."
        )
    return array


def numbers(values: ArrayLike, name: str, *, finite: bool = True) -> np.ndarray:
    array = column(values, name)
    try:
        array = array.astype(float, copy=False)
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold numbers or booleans.") from None
    if np.isnan(array).any():
        raise InputError(f"{name} has missing values (NaN).")
    if finite and np.isinf(array).any():
        raise InputError(f"{name} has infinite values.")
    return array


def same_length(**arrays: np.ndarray) -> None:
    if len({len(array) for array in arrays.values()}) > 1:
        sizes = ", ".join(f"{name} has {len(array):,}" for name, array in arrays.items())
        raise InputError(f"Lengths differ: {sizes}. Each needs one value per example.")


def pair(a: ArrayLike, b: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Two systems' scores, made equal wherever they differ only by rounding."""
    a, b = column(a, "a"), column(b, "b")
    tolerance = SINGLE_ROUNDING if np.float32 in (a.dtype, b.dtype) else ROUNDING
    a, b = numbers(a, "a"), numbers(b, "b")
    same_length(a=a, b=b)
    sizes = np.maximum(np.abs(a), np.abs(b))
    # Zero has no size of its own, so 0.1 + 0.2 - 0.3 is judged beside the other scores.
    sizes[(a == 0) | (b == 0)] = sizes.mean()
    return a, np.where(np.abs(a - b) <= tolerance * sizes, a, b)


def is_binary(*arrays: np.ndarray) -> bool:
    return all(((array == 0) | (array == 1)).all() for array in arrays)


def group_codes(groups: ArrayLike | None, name: str, examples: np.ndarray) -> np.ndarray:
    """Number the groups from 0. With no groups, each example is its own."""
    if groups is None:
        return np.arange(len(examples))
    groups = column(groups, name)
    same_length(**{name: groups, "the data": examples})
    return pd.factorize(groups)[0]


def label_codes(gold: ArrayLike, **predictions: ArrayLike) -> list[np.ndarray]:
    """Number the labels of gold and then of each prediction; gold's classes come first."""
    arrays = {name: column(labels, name) for name, labels in {"gold": gold, **predictions}.items()}
    same_length(**arrays)
    together = np.concatenate([array.astype(object) for array in arrays.values()])
    codes = np.split(pd.factorize(together)[0], len(arrays))
    for name, predicted in zip(predictions, codes[1:], strict=True):
        if predicted.min() > codes[0].max():
            ours, theirs = (arrays[key][:1].tolist()[0] for key in (name, "gold"))
            raise InputError(f"{name} and gold share no label: {ours!r} against {theirs!r}.")
    return codes


def choice(value: str, what: str, valid: Collection[str]) -> None:
    if not isinstance(value, str) or value not in valid:
        raise unknown(what, str(value), valid)


def fraction(value: Any, name: str) -> None:
    if not (isinstance(value, Real) and 0 < float(value) < 1):
        raise InputError(f"{name} must be above 0 and below 1, not {value}.")


def whole(value: Any, name: str, *, least: int = 1, most: int | None = None) -> int:
    if not (isinstance(value, Real) and float(value).is_integer() and float(value) >= least):
        raise InputError(f"{name} must be a whole number, at least {least}, not {value}.")
    if most is not None and float(value) > most:
        raise InputError(f"{name} must be at most {most:,}, not {value:,}.")
    return int(float(value))


def options(alternative: str, confidence: float) -> None:
    choice(alternative, "alternative", get_args(Alternative))
    fraction(confidence, "confidence")
