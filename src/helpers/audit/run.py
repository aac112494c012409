"""The whole audit, in one call."""

import os
import warnings
from collections.abc import Container, Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial, reduce
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from helpers import stats
from helpers.audit import cautions, inputs, probes, steps, use
from helpers.audit import predictions as predicted
from helpers.audit.draw import draw
from helpers.audit.inputs import Source
from helpers.audit.phrases import find_phrases, measure_in_options
from helpers.audit.removal import spellings
from helpers.audit.result import Audit, extremes, outline, row_table
from helpers.audit.sample import Sample, Standard, progress
from helpers.bias.choices import example_cues
from helpers.bias.cues import Cue, Phrases, Scores, standard_cues
from helpers.data.files import Labelled
from helpers.data.files.cells import fold
from helpers.data.files.report import listing
from helpers.data.sources import Folder
from helpers.disk import check_output, write_atomically
from helpers.errors import InputError
from helpers.models.adapters import ClassNames
from helpers.parameters import Fraction, Level, Seed, convert
from helpers.text.stopwords import StopList, load_stop_words
from helpers.text.tokens import Tokens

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
        Phrases that belong to the task. The probes do not see their words.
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
    >>> audit.flagged, audit.to_dict()["probes"]["punctuation"]["accuracy"]
    (('punctuation',), 1.0)
    """
    standard = Standard(
        convert("alpha", alpha, Level),
        convert("min_effect", min_effect, Fraction),
        convert("seed", seed, Seed),
    )
    metadata, columns, by, allow = map(inputs.names, (metadata, predictions, by, allow))
    subject = use.Subject(
        predict, model, prompt, class_names, model_rows, max_tokens, device, data_dir
    )
    if by and not columns and not subject:
        raise InputError("Accuracy by group needs a model: name a column of predictions too.")
    if predict is not None and "predict" in columns:
        raise InputError("With predict, no predictions column may be named 'predict'.")
    if rows is not None:
        rows = Path(rows).expanduser()
        check_output(rows, inputs.files_read(data, test, word_list, stop_words))
    how: dict[str, Any] = {
        "text": text,
        "label": label,
        "context": inputs.names(context),
        "options": options,
    }
    how |= {"answers": answers, "encoding": encoding}
    if isinstance(stop_words, str) and stop_words == "english":
        stop_words = inputs.language(data)
    stop_list, allowed = load_stop_words(stop_words, encoding=encoding), Phrases(allow)
    own = [] if word_list is None else inputs.read_word_list(word_list, encoding)
    everywhere = metadata if group is None else [group, *metadata]
    if same := [name for name in everywhere if fold(str(name)) == fold(str(label or "label"))]:
        raise InputError(f"The label column {same[0]!r} cannot also be a group or metadata.")

    with progress(None, "Reading", total=5) as bar, warnings.catch_warnings(record=True) as caught:

        def step(doing: str) -> None:
            pa.default_memory_pool().release_unused()  # it would keep earlier copies of the texts
            bar.update()
            bar.set_description(doing)

        warnings.simplefilter("always", stats.SmallSampleWarning)
        named = [*everywhere, *columns, *by]
        train = inputs.read(data, None, data_dir, keep=named if test is None else everywhere, **how)
        train, others = replace(train, source=None), _unnamed(train, named)
        held = None if test is None else inputs.read(test, train, data_dir, keep=named, **how)
        of_model: list[str] = []
        live = subject.load(train, of_model) if subject else None
        step("Finding copies")
        sample = draw(train, held, group, stop_list, standard.seed)
        train = replace(train, rows=train.rows.drop(columns="text"))  # the sample has them
        # These come first because they are quick, and may find fault with the input.
        models, notes = predicted.read_columns(sample, held or train, columns, answers)
        if live:
            asked = subject.to_ask(sample, of_model)
            called = _free("predict" if model is None else "model", models, " (scored)")
            models[called] = use.predict_held_out(live, asked, standard.seed)
        groups = predicted.by_group(sample, models, by, standard)

        step("Finding phrases")
        seen = sample.without(allowed) if allow else sample
        words, best = find_phrases(seen.parts, standard)
        if sample.layout:
            measure_in_options(words, seen.parts, sample.layout.question)
        cues, phrase, remarks = _cues(sample, seen, own, metadata, best and best[0])
        step("Probing")
        scores = {name: probes.probe(seen, cue) for name, cue in cues.items()}
        whole = probes.yardstick(sample, cues, scores)
        # No phrase has a right to mark an option, whatever the question.
        marks = None if sample.layout else best and best[1]
        figures, yardstick = probes.judge(sample, scores, whole, (phrase, marks), standard)
        probes.find_echoes(seen, cues, scores, figures)
        for name, one in figures.items():
            one["kind"] = "metadata" if isinstance(cues[name], probes.Column) else "text"
        figures[phrase]["text"] = best and best[0]

        step("Scoring rows and models")
        # A phrase that is not flagged may well belong to the task.
        suspects = {n: scores[n] for n in figures if n != phrase or figures[n]["flagged"]}
        joint = probes.together(sample, list(suspects.values()))
        table = row_table(sample, joint)
        report = outline(data, test, train, held, sample) | {
            "settings": {"group": group, "stop_words": len(stop_list), **asdict(standard)}
            | {"allow": allow, "prompt": prompt}
            | {"model": inputs.source_name(model) if isinstance(model, str | Path) else None},
            "probes": figures,
            "yardstick": yardstick,
            "words": words,
            "duplicates": sample.duplicates,
            "hard": extremes(sample, table, best[0] if best and phrase in suspects else None),
            "models": predicted.describe(sample, models, table["hard"].to_numpy()),
            "association": {},
            "comparisons": predicted.compare(sample, models, standard),
            "by_group": groups,
            "use": live and use.intervene(live, asked, models[called], cues, figures, standard),
        }
        if models:
            tokens = seen.parts.tokens
            hidden = reduce(np.logical_or, (cues[name].places(tokens) for name in suspects))
            control = probes.bag_of_words(sample, tokens.without(hidden)).argmax(axis=1)
            report["association"] = predicted.associate(sample, models, suspects, control, standard)
        is_folder = isinstance(data, str | os.PathLike) and os.path.isdir(data)  # noqa: PTH112
        others = others.drop(columns=["file"] * is_folder)
        unasked = list(
            cautions.about_columns(sample, others, grouped=bool(group), ordered=not is_folder)
        )
    report["notes"] = [
        *_of_reading(train, held, warned=False),
        *remarks["notes"],
        *notes,
        *of_model,
    ]
    report["warnings"] = [
        *_of_reading(train, held, warned=True),
        *sample.warnings,
        *cautions.about_words(sample.tokens, stop_list),
        *remarks["warnings"],
        *cautions.about_figures(report),
        *cautions.about_models(sample, models),
        *(warning for warning, _ in unasked),
        *cautions.about_samples(caught),
    ]

    typed = {"data": data, "test": test, **how, "group": group, "metadata": metadata}
    typed |= {"word_list": inputs.as_option(word_list, own), "allow": allow, **asdict(standard)}
    typed |= {"stop_words": inputs.as_option(stop_words, stop_list), "data_dir": data_dir}
    extras = [option for _, option in unasked if option]
    removals = spellings(best[0], sample.parts.texts) if best and phrase in suspects else []
    plan = partial(steps.plan, report, typed, columns, extras, removals=removals)
    audit = Audit(report | {"next": plan(portable=True)})
    audit.options, audit.steps, audit.removals = typed, plan(portable=False), removals
    audit.rows = table.sort_values(["source", "row"]).drop(columns=["source"] * (held is None))
    audit.rows["copy_group"] = pd.factorize(audit.rows["copy_group"])[0] + 1
    audit.leads = _leads(sample, scores | {"(together)": joint})
    if rows is not None:
        write_atomically(rows, audit.rows.to_csv().encode())
    return audit


def _of_reading(train: Labelled, held: Labelled | None, *, warned: bool) -> list[str]:
    parts = [("", train), *([("Test data: ", held)] if held else [])]
    return [lead + n for lead, data in parts for n in data.notes if (n in data.warnings) == warned]


def _leads(sample: Sample, probes: dict[str, Scores]) -> pd.DataFrame:
    leads = {name: sample.credit(sample.picks(s)) - sample.chances for name, s in probes.items()}
    return pd.DataFrame(leads, [sample.rows.index[sample.held], sample.strata[sample.held]])


def _unnamed(data: Labelled, named: Sequence[str]) -> pd.DataFrame:
    assert data.source is not None
    texts = inputs.option_columns(data) or [data.text_column]
    used = {fold(str(name)) for name in (*texts, *data.contexts, data.label_column, *named)}
    return data.source[[name for name in data.source if fold(name) not in used]]


def _free(name: str, taken: Container[str], ending: str) -> str:
    return _free(name + ending, taken, ending) if name in taken else name


def _cues(
    sample: Sample, seen: Sample, own: list[str], metadata: list[str], best: str | None
) -> tuple[dict[str, Cue], str, dict[str, list[str]]]:
    """Return the cues by name, the name of the phrase's, and remarks on how they were read."""
    cues = standard_cues(sample.tokens.stop_words) | example_cues(seen.context, seen.layout)
    remarks: dict[str, list[str]] = {"notes": [], "warnings": []}
    if own:
        cues["word_list"] = Phrases(_held_entries(sample.parts.tokens, own, remarks["warnings"]))
    for name in metadata:
        column = cues[_free(name, cues, " (column)")] = probes.Column(sample.rows[name])
        remarks["notes"].append(f"Probed the column {name!r} as {column.reading}.")
        if column.doubt:
            raise InputError(f"The dates in {name!r} {column.doubt}.")
    phrase = _free("phrase", cues, " (text)")
    cues[phrase] = Phrases([best] if best else [])
    return cues, phrase, remarks


def _held_entries(tokens: Tokens, entries: list[str], warned: list[str]) -> list[str]:
    """An entry of several words that no text holds is more likely a line of separate words."""
    absent = [e for e in entries if len(e.split()) > 1 and not len(tokens.find(tokens.split(e)))]
    if absent:
        warned.append(f"No text holds {listing(absent, 3)} as a phrase, so each word counts alone.")
    entries = [*entries, *(word for e in absent for word in e.split() if tokens.split(word))]
    if not Phrases(entries).places(tokens).any():
        warned.append("No text holds any word of your word list.")
    return entries
