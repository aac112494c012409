"""Fit a scikit-learn estimator, or call a function that makes a model, with a seed."""

import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone

from helpers.errors import InputError


def fit_recipe(recipe: Any, texts: list[str], labels: Sequence[Any], seed: int) -> Any:
    """Return a newly fitted model. The recipe itself is left as it was.

    The seed becomes every `random_state` of an estimator, or a function's argument `seed`.
    """
    if hasattr(recipe, "get_params") and not isinstance(recipe, type):
        model = clone(recipe)
        random = [name for name in model.get_params() if name.split("__")[-1] == "random_state"]
        return model.set_params(**dict.fromkeys(random, seed)).fit(texts, np.asarray(labels))
    if not callable(recipe) or not _takes_texts_and_labels(recipe):
        raise InputError(
            "A recipe is a scikit-learn estimator of texts, a Training, or a function from "
            "(texts, labels) to a model. A model that cannot be trained again has no twin."
        )
    seeded = {"seed": seed} if "seed" in inspect.signature(recipe).parameters else {}
    return recipe(texts, np.asarray(labels), **seeded)


def _takes_texts_and_labels(function: Any) -> bool:
    try:
        inspect.signature(function).bind_partial("texts", "labels")
    except (TypeError, ValueError):
        return False
    return not isinstance(function, type)
