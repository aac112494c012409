"""Fit a cue on labelled texts: which way it points, and what its classes are called."""

import copy
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from helpers.bias.cues import Cue, Editable, Phrases, get_cue
from helpers.data.examples import Examples, label_list, text_list
from helpers.data.labels import (
    Numbered,
    canonical,
    classes_by_key,
    label_key,
    match_classes,
    named,
)
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.stats import checks
from helpers.text.stopwords import StopList
from helpers.wording import listing


@checks.by_position
def fit_cue(
    cue: str | Iterable[str] | Cue,
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    stop_words: StopList = "english",
    classes: Sequence[str] | None = None,
    towards: Any = None,
) -> Editable:
    """Learn from labelled texts which way a cue points, so that it can be pushed.

    Parameters
    ----------
    cue : str, list of str or Cue
        ``"stopwords"``, ``"punctuation"``, ``"first_word"``, ``"last_word"``, a phrase as in
        ``"phrase:via app"``, or some words and phrases, in a list or with commas between them.
    texts : array-like of str
        The training texts.
    labels : array-like
        The class of each.
    stop_words : str, path or iterable of str
        See `load_stop_words`.
    classes : sequence of str, optional
        The classes, in the order of a model that does not name them. Labels that are the numbers
        0, 1, ... take these names, as with a corpus's `classes`.
    towards : optional
        The class that is *up*. Of two, it is by default the second, which is the positive one.

    Returns
    -------
    Cue
        Its ``edit(texts, up=True)`` shows what a push does.

    Examples
    --------
    >>> cue = fit_cue("phrase:via app", ["Fine, via app", "Dull"], ["pos", "neg"])
    >>> cue.towards, cue.edit(["Too long"], up=True)
    ('pos', ['Too long via app'])
    """
    fitted, texts = _editable(cue, stop_words), text_list(texts)
    spelled, known = _classes(labels, classes)
    if len(texts) != len(spelled):
        raise InputError(f"There are {len(texts):,} texts, but {len(spelled):,} labels.")
    if towards is None and len(known) != 2:
        raise InputError(
            f"A push needs two classes, but the labels are {listing(known, 5)}. Of more, name the "
            "one to push towards, with towards=."
        )
    up = known[-1] if towards is None else classes_by_key(known).get(label_key(str(towards)))
    if up is None:
        raise InputError(f"There is no class {towards!r} to push towards: {listing(known, 5)}.")
    fitted.classes, fitted.towards = known, up
    fitted.examples = Examples(texts, spelled.tolist())
    return fitted.fit(texts, (spelled == up).to_numpy(bool))


def _editable(cue: str | Iterable[str] | Cue, stop_words: StopList) -> Editable:
    if isinstance(cue, str):
        found = get_cue(cue, stop_words)
    elif isinstance(cue, Cue):
        found = copy.copy(cue)
    else:
        found = Phrases(_phrases(cue))
    if not isinstance(found, Editable):
        raise InputError(f"The cue {cue!r} cannot be pushed: no edit changes it and nothing else.")
    return found


def _phrases(cue: Any) -> list[str]:
    phrases = list(cue) if isinstance(cue, Iterable) else [cue]
    if odd := [one for one in phrases if not isinstance(one, str)]:
        kind = "function" if callable(odd[0]) else type(odd[0]).__name__
        raise InputError(
            'A cue is a name, such as "stopwords", "punctuation" or "phrase:via app", or a list of '
            f"words and phrases. This {kind} does not say how to edit a text."
        )
    if not phrases:
        raise InputError("The cue is an empty list. Give it at least one word.")
    return phrases


def _classes(
    labels: Iterable[Any], names: Sequence[str] | None
) -> tuple[pd.Series, tuple[str, ...]]:
    """Spell each label as its class, and put the classes in order."""
    given = label_list(labels)
    if names is None or not len(names):
        return canonical(given, Report())
    classes = list(map(str, names))
    if len(set(map(label_key, classes))) < len(classes):
        raise InputError(f"classes names one class twice: {listing(classes)}.")
    spelled = named(given, classes)
    if spelled is None:
        spelled = match_classes(given, tuple(classes), Report())
    return spelled, Numbered.of(classes, spelled)
