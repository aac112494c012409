"""The two documented calls. Each turns its keywords into a request, and hands that on."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from helpers.audit.clean import clean
from helpers.audit.examine import examine
from helpers.audit.gate import read_baseline
from helpers.audit.request import CleanRequest, ModelRequest, Request, Source, files_read
from helpers.audit.result import Audit, Cleaned
from helpers.data.sources import Folder
from helpers.disk import check_output, write_atomically
from helpers.models.adapters import ClassNames
from helpers.text.stopwords import StopList

Names = str | Iterable[str]


def audit_data(
    data: Source,
    *,
    test: Source | None = None,
    text: str | None = None,
    label: str | None = None,
    context: Names = (),
    options: str | Sequence[str] | None = None,
    answers: str | None = None,
    group: str | None = None,
    metadata: Names = (),
    word_list: StopList | None = None,
    allow: Names = (),
    stop_words: StopList = "english",
    predictions: Names = (),
    predict: Any = None,
    model: Any = None,
    prompt: str | None = None,
    class_names: ClassNames | None = None,
    model_rows: int = 2000,
    max_tokens: int = 512,
    device: str = "auto",
    by: Names = (),
    rows: str | os.PathLike[str] | None = None,
    baseline: str | os.PathLike[str] | None = None,
    min_effect: float = 0.02,
    alpha: float = 0.05,
    seed: int = 0,
    encoding: str | None = None,
    data_dir: Folder = None,
) -> Audit:
    """Find out whether labels can be guessed from things that should not matter.

    Parameters
    ----------
    data : DataFrame, path or str
        Labelled texts: a table, a file or folder, a corpus's name, or a hub id.
    test : DataFrame, path or str, optional
        The rows to score on. By default a seeded 30% of each class is held out.
    text, label : str, optional
        The columns' names. By default they are guessed, if that is clear.
    context : str or iterable of str
        Columns that each text is read with, such as a premise, a passage or a question.
    options : str or list of str, optional
        For multiple choice: the options' columns, or one column of lists.
    answers : str, optional
        How the label names an option, if that is ambiguous: ``from-0``, ``from-1``, ``letter``,
        ``column`` or ``text``. Or ``first``, if the first option is always right.
    group : str, optional
        A column, such as the author, whose rows stay together and are not independent.
    metadata : str or iterable of str
        Columns to probe as well, each by itself.
    word_list : str, path or iterable of str, optional
        Words and phrases of your own that should not matter, for one more probe.
    allow : str or iterable of str
        Phrases, or markers by their names, that belong to the task. The probes do not see them.
    stop_words : str, path or iterable of str
        See `load_stop_words`.
    predictions : str or iterable of str
        Columns of a model's predictions: in `test`, if that is given.
    predict : callable or estimator, optional
        A model that was not trained on the held-out rows: a scikit-learn estimator, its
        `predict_proba`, or a function from a list of texts to labels or to probabilities.
        Columns that have no names must be in the order of `Audit.classes`.
    model : str, path, pipeline, estimator or Training, optional
        In place of `predict`: anything that it takes, a `transformers` pipeline, or the hub id or
        folder of a sequence classifier or, with `prompt`, of a language model.
    prompt : str, optional
        A question that holds ``{text}``, and may name the context's columns. The answers are the
        classes' names. With `options`, see `load_chooser`.
    class_names : mapping, optional
        What `model` calls some classes, or the words for it to say: ``{0: "bad", 1: "good"}``.
    model_rows, max_tokens : int
        `model` scores at most this many held-out rows, and reads at most this much of each.
    device : str
        For `model`: ``auto``, ``cuda``, ``mps`` or ``cpu``.
    by : str or iterable of str
        Columns by which to break down each model's accuracy.
    rows : path, optional
        Write `Audit.rows` to this CSV file.
    baseline : path, optional
        The JSON report of an earlier audit, to say what has changed since.
    min_effect : float
        The least gain in balanced accuracy over chance that is flagged: 0.02 is two points.
    alpha : float
        The significance level, which probes and phrases together keep to.
    seed : int
        For the split, and for sampled tests.
    encoding : str, optional
        Of the files, if it is not UTF-8, UTF-16, UTF-32 or Windows-1252.
    data_dir : path, optional
        A mirror folder to read instead of the hub.

    Returns
    -------
    Audit

    References
    ----------
    Liusie, Raina, Raina and Gales (2022), for the stop-word probe and the retention plot.

    Examples
    --------
    >>> import pandas as pd
    >>> texts = [f"Order {n} is late{'!' if n % 2 else '.'}" for n in range(200)]
    >>> audit = audit_data(pd.DataFrame({"text": texts, "label": ["calm", "angry"] * 100}))
    >>> "punctuation" in audit.flagged, audit.findings.probes["punctuation"].accuracy
    (True, 1.0)
    """
    request = Request(
        data=data,
        test=test,
        text=text,
        label=label,
        context=context,
        options=options,
        answers=answers,
        group=group,
        metadata=metadata,
        word_list=word_list,
        allow=allow,
        stop_words=stop_words,
        min_effect=min_effect,
        alpha=alpha,
        seed=seed,
        encoding=encoding,
        data_dir=data_dir,
    )
    models = ModelRequest(
        predictions=predictions,
        by=by,
        predict=predict,
        model=model,
        prompt=prompt,
        class_names=class_names,
        model_rows=model_rows,
        max_tokens=max_tokens,
        device=device,
    )
    if rows is not None:
        rows = Path(rows).expanduser()
        check_output(rows, files_read(*request.sources, baseline))
    audit = examine(request, models, None if baseline is None else read_baseline(baseline))
    if rows is not None:
        write_atomically(rows, audit.rows.to_csv().encode())
    return audit


def clean_data(
    data: Source,
    *,
    out: str | os.PathLike[str] | None = None,
    remove: str | Iterable[str] = (),
    remove_pattern: str | Iterable[str] = (),
    overwrite: bool = False,
    test: Source | None = None,
    **options: Any,
) -> Cleaned:
    """Split labelled texts with no copy or group on both sides, and with some phrases removed.

    Parameters
    ----------
    data, test
        As in `audit_data`. With `test`, it is the training rows that give way.
    out : path, optional
        A folder in which to write train, test and test_hard, in the input's own format, and
        left_out.csv.
    remove : str or iterable of str
        Phrases to take out of every text, whatever their capitals and spacing.
    remove_pattern : str or iterable of str
        Regular expressions whose matches to take out. ``^`` and ``$`` are the ends of a line.
    overwrite : bool
        Replace any earlier output in `out`.
    **options
        Those of `audit_data` that are not about models.

    Returns
    -------
    Cleaned

    Examples
    --------
    >>> import pandas as pd
    >>> texts = [f"Order {n} is late{' via app' if n % 2 else ''}" for n in range(200)]
    >>> data = pd.DataFrame({"text": texts, "label": ["web", "app"] * 100})
    >>> cleaned = clean_data(data, remove="via app")
    >>> cleaned.before.flagged[0], cleaned.after.flagged, len(cleaned.test)
    ('markers', (), 60)
    """
    cleaning = CleanRequest(
        out=out, remove=remove, remove_pattern=remove_pattern, overwrite=overwrite
    )
    return clean(Request(data=data, test=test, **options), cleaning)
