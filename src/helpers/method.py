"""Ask of any model whether it uses a cue, and whether that does harm."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logit

from helpers.bias.cues import Editable, StopWords
from helpers.bias.effects import regress_on_words
from helpers.bias.harm import Harm, check_hiding
from helpers.bias.pushing import PLACEBOS, Push, edits
from helpers.data.examples import Examples, text_list
from helpers.data.sources import Folder
from helpers.errors import InputError
from helpers.models.adapters import Model, load_model
from helpers.runs import Store, Training
from helpers.stats import checks
from helpers.twins import Twins
from helpers.wording import listing

_SUREST = 1e-12  # a probability nearer to 0 or 1 than this has no usable log-odds


def as_function(
    model: Any,
    classes: Sequence[str],
    *,
    data_dir: Folder = None,
    device: str = "auto",
    **options: Any,
) -> Model:
    """Make a `Training`, or anything that `load_model` takes, a function of texts."""
    if isinstance(model, Training):
        model = Store(data_dir=data_dir, device=device).model(model)
    return load_model(model, classes, device=device, **options)


def push(
    model: Any,
    texts: Iterable[str],
    cue: Editable,
    *,
    grammatical: bool = False,
    clusters: ArrayLike | None = None,
    seed: int = 0,
    **options: Any,
) -> Push:
    """Does a model use a cue? Edit it up and down in the same texts, and compare the outputs.

    A model that cannot see the cue has a push of exactly 0.

    Parameters
    ----------
    model
        A scikit-learn estimator of texts, a function from texts to labels or probabilities, a
        `Training`, a `transformers` pipeline, or a hub id or folder. Classes are matched by name.
        If it names none and their order is in doubt, that is checked on the cue's training texts.
    texts : array-like of str
        They need no labels.
    cue : Cue
        From `fit_cue`.
    grammatical : bool
        For stop words: make only the swaps that keep a text's grammar and its verdict.
    clusters : array-like, optional
        A label shared by texts that are not independent.
    seed : int
        For an edit that draws at random.
    **options
        `prompt`, `class_names`, `max_tokens`, `device` and `data_dir`, as in `audit_data`.

    Returns
    -------
    Result
        Its effect is the mean rise in the probability of the class ``cue.towards``, with a paired
        t-test over the texts. For a model that gives only labels, it is the net share of those
        that flip. It also has `shifts`, the rise for each text.

    Examples
    --------
    >>> import helpers
    >>> from sklearn.feature_extraction.text import TfidfVectorizer
    >>> from sklearn.linear_model import LogisticRegression
    >>> from sklearn.pipeline import make_pipeline
    >>> lines = helpers.load_corpus("starter-rt")
    >>> train, test = lines.train, lines.test
    >>> model = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(train.text, train.label)
    >>> cue = helpers.fit_cue("stopwords", train.text, train.label)
    >>> moved = helpers.push(model, test.text, cue)
    >>> moved.interval[0] > 0, moved.shifts.shape
    (True, (1706,))

    That model reads no punctuation:

    >>> marks = helpers.fit_cue("punctuation", train.text, train.label)
    >>> helpers.push(model, test.text, marks).effect
    0.0
    """
    _check_fitted(cue)
    checks.same_index(texts, clusters)
    copies = list(edits(cue, text_list(texts), grammatical=grammatical, seed=seed))
    chances = as_function(model, cue.classes, examples=cue.examples, **options)
    up, down = (chances(copy.texts)[cue.towards].to_numpy() for copy in copies)
    return Push.between(up, down, clusters=clusters)


def word_effects(
    model: Any, texts: Iterable[str], cue: Editable, *, seed: int = 0, **options: Any
) -> pd.DataFrame:
    """Which stop words move a model? Redraw them at random, and regress its log-odds on them.

    The draws are random, so the effects are causal. Each text is scored 80 times: a few hundred
    short texts are enough, or a few dozen long ones.

    Parameters
    ----------
    model, texts, seed, **options
        As for `push`. A model that gives only labels has effects on no meaningful scale.
    cue : Cue
        From ``fit_cue("stopwords", ...)``, whose `stop_words` may be any list of words.

    Returns
    -------
    DataFrame
        A row for each word that was drawn, commonest first. `effect` is the rise in the log-odds
        of ``cue.towards`` when the word takes the place of an average one. `lean` is its log
        likelihood ratio in the cue's training texts, and `share` its part of all the draws.

    Examples
    --------
    >>> import helpers
    >>> from scipy.special import expit
    >>> lines = helpers.load_corpus("starter-rt").train
    >>> cue = helpers.fit_cue("stopwords", lines.text, lines.label)
    >>> def fond_of_and(texts):
    ...     return expit([helpers.tokenise(text).count("and") / 2 for text in texts])
    >>> words = helpers.word_effects(fond_of_and, lines.text[:100], cue)
    >>> float(round(words.effect["and"] - words.effect["the"], 6))
    0.5
    """
    _check_fitted(cue)
    if not isinstance(cue, StopWords):
        raise InputError(
            "Word effects need words that can be redrawn. For a list of your own, use "
            'helpers.fit_cue("stopwords", texts, labels, stop_words=WORDS).'
        )
    texts = text_list(texts)
    copies = [t for edit in edits(cue, texts, placebos=PLACEBOS, seed=seed) for t in edit.texts]
    chances = as_function(model, cue.classes, examples=cue.examples, **options)(copies)[cue.towards]
    return regress_on_words(cue, copies, logit(chances.clip(_SUREST, 1 - _SUREST)), len(texts))


def harm(
    recipe: Any,
    train: pd.DataFrame,
    test: pd.DataFrame,
    cue: Editable,
    *,
    seeds: Iterable[int] = (1, 2, 3),
    device: str = "auto",
) -> Harm:
    """Does a cue do harm? Train a model and its blind twin, and compare their accuracy.

    The twin learns from ``cue.hide(train.text)``, and is tested on ``cue.hide(test.text)``. A model
    that no edit of the cue can move is already blind. It is its own twin, with a harm of exactly 0.

    Parameters
    ----------
    recipe
        A scikit-learn estimator of texts, which is cloned; a function from ``(texts, labels)`` to
        a model that `push` takes; or a `Training`. That is trained on `train` in place of its own
        corpus, with a tenth set aside to choose the epoch, and is not recorded.
    train, test : DataFrame
        Each has the columns `text` and `label`.
    cue : Cue
        From `fit_cue`. Its score parts the test texts into those that it helps and misleads.
    seeds : iterable of int
        A model and a twin are trained with each. It becomes every `random_state` of an estimator,
        or a function's argument `seed`. One is enough for a recipe that has no luck in it.
    device : str
        For a `Training`, as in `Store`.

    Returns
    -------
    Harm
        Its `overall`, `misleads` and `helps` are the twin's accuracy less the model's, tested
        over texts and seeds by `compare`. It also has `dose` and `rows`.

    Examples
    --------
    Sign nine in ten of the training lines as their label says, and the test lines at random:

    >>> import helpers
    >>> import numpy as np
    >>> from sklearn.feature_extraction.text import TfidfVectorizer
    >>> from sklearn.linear_model import LogisticRegression
    >>> from sklearn.pipeline import make_pipeline
    >>> def signed(rows, strength):
    ...     agrees = np.random.default_rng(0).random(len(rows)) < strength
    ...     ending = np.where(rows.label == agrees, " cheers", " regards")
    ...     return rows.assign(text=rows.text + ending)
    >>> lines = helpers.load_corpus("starter-rt")
    >>> train, test = signed(lines.train, 0.9), signed(lines.test, 0.5)
    >>> cue = helpers.fit_cue(["cheers", "regards"], train.text, train.label)
    >>> recipe = make_pipeline(TfidfVectorizer(), LogisticRegression())
    >>> found = helpers.harm(recipe, train, test, cue, seeds=[1])
    >>> round(found.dose, 1), found.misleads.effect > 0.5, found.helps.effect < 0
    (0.9, True, True)
    """
    _check_fitted(cue)
    known, asked = _examples(train, "train", cue), _examples(test, "test", cue)
    check_hiding(cue, asked.texts)
    twins = Twins(recipe, known, train["label"].tolist(), cue, device)
    agrees = cue.agrees(asked.texts, asked.labels)
    runs = []
    for seed in _seeds(seeds):
        model, twin = twins.answers(asked.texts, seed)
        run = {"run": seed, "example": range(len(test)), "agrees": agrees}
        runs.append(
            pd.DataFrame(run).assign(model=model == asked.labels, twin=twin == asked.labels)
        )
    dose = cue.agrees(known.texts, known.labels).mean()
    return Harm(pd.concat(runs, ignore_index=True), float(dose))


def _examples(rows: pd.DataFrame, name: str, cue: Editable) -> Examples:
    if not isinstance(rows, pd.DataFrame):
        raise InputError(f"{name} must be a DataFrame, not a {type(rows).__name__}.")
    if not {"text", "label"} <= set(rows.columns):
        raise InputError(
            f"{name} needs the columns 'text' and 'label', but has {listing(rows.columns)}. "
            "Rename yours, with .rename(columns=...)."
        )
    return Examples(text_list(rows["text"]), cue.classes_of(rows["label"]))


def _seeds(seeds: Iterable[int]) -> list[int]:
    listed = list(dict.fromkeys(seeds)) if isinstance(seeds, Iterable) else []
    if not listed or not all(isinstance(seed, Integral) and seed >= 0 for seed in listed):
        raise InputError(
            f"seeds must be a list of whole numbers, such as [1, 2, 3], not {seeds!r}."
        )
    return listed


def _check_fitted(cue: Editable) -> None:
    if not isinstance(cue, Editable) or not cue.classes:
        raise InputError("Fit the cue first: helpers.fit_cue(cue, texts, labels).")
