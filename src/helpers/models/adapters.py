"""One interface for any model: a function from texts to a named column of chances for each class.

Only `load_model` imports torch, and only for a model that needs it.
"""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any, Protocol

import numpy as np
import pandas as pd

from helpers.data.examples import Examples
from helpers.data.labels import Numbered, classes_by_key, label_key
from helpers.errors import InputError
from helpers.models.functions import Context, FunctionModel, class_numbers, context_columns
from helpers.wording import listing

ClassNames = Mapping[Any, str | Sequence[str]]  # what a model calls each of the data's classes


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
    examples: Examples | None = None,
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
    examples : Examples, optional
        Labelled texts, on which to check the order of a function's classes if it names none.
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
        return FunctionModel(source, known, examples)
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
        listed = "; ".join(read if len(read) <= 5 else [*read[:5], "and so on"])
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
            own = self.loaded(list(texts), context_columns(context))
        else:
            fields = {"text": list(texts), self.text_name: list(texts), **context_columns(context)}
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
