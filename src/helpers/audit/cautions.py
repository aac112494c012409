"""Reasons to read an audit's figures with care."""

import os
import re
import shlex
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from helpers import stats
from helpers.audit import inputs
from helpers.audit.column import Column
from helpers.audit.findings import Findings
from helpers.audit.probes import WIDE_INTERVAL
from helpers.audit.request import Request
from helpers.audit.sample import Sample
from helpers.bias.cues.features import logistic_scores
from helpers.data.cells import fold, text_column
from helpers.data.files import Labelled
from helpers.data.files.columns import is_prose
from helpers.models.functions import NONE
from helpers.text.tokens import Numbers, Tokens
from helpers.wording import listing

FEW_STOP_WORDS = 0.1  # English prose has four or five times this share
MOST_COLUMNS, MOST_ROWS = 100, 10_000  # that are looked at unasked
_LEVEL, _GAIN = 0.001, 0.05  # what such a column must reach
_AUTHOR = re.compile(
    r"author|user|customer|writer|sender|reviewer|speaker|annotator|worker|patient|account"
    r"|screen.?name|handle|e-?mail",
    re.I,
)


def about_words(tokens: Tokens) -> Iterator[str]:
    """Warn of a stop-word list that the texts hardly use."""
    share = tokens.vocabulary.isin(tokens.stop_words)[tokens.ids].sum() / max(
        tokens.lengths.sum(), 1
    )
    if share < FEW_STOP_WORDS:
        yield (
            f"Only {share:.1%} of the words are on the stop-word list, so that probe has almost "
            "nothing to see. If the texts are in another language, give its stop words."
        )


def about_figures(findings: Findings) -> Iterator[str]:
    """Warn of too few rows, of classes that go untested, and of a push that is missing."""
    widest = max(probe.interval[1] - probe.interval[0] for probe in findings.probes.values())
    if widest > WIDE_INTERVAL:
        yield (
            f"There are too few rows to tell much: with {findings.held_out_rows:,} held out, the "
            f"intervals are up to {100 * widest:.0f} points wide. A probe that is not flagged may "
            "still be a shortcut."
        )
    tested = round(1 / findings.chance)
    if tested < len(findings.classes) and not findings.of_questions:
        yield f"The test data has only {tested} of the classes, and the probes choose among those."
    if findings.use and not findings.use.push:
        yield "The push was not measured for stop words: it needs two classes, and some to redraw."


def about_models(sample: Sample, models: Mapping[str, Numbers]) -> Iterator[str]:
    """Warn of predictions that are all alike, or whose classes look mixed up."""
    for name, predicted in models.items():
        given = predicted != NONE
        if sample.layout:
            if (predicted == sample.gold)[given].mean() < 0.8 * sample.chance:
                yield f"The model {name!r} does worse than chance. Are its answers read rightly?"
            continue
        recalls = pd.crosstab(sample.gold[given], predicted[given], normalize="index")
        score = recalls.stack()[lambda cells: [a == b for a, b in cells.index]].sum() / len(recalls)
        best = recalls.to_numpy()[linear_sum_assignment(recalls, maximize=True)].sum()
        if recalls.shape[1] == 1:
            yield (
                f"The model {name!r} predicts every row as one class, "
                f"{sample.classes[recalls.columns[0]]!r}. If it gives numbers, they may be its "
                "confidence in whichever class it chose, and not the probability of "
                f"{sample.classes[-1]!r}: give its predicted labels instead."
            )
        elif score < 0.8 / len(sample.classes):
            yield f"The model {name!r} does worse than chance. Are its classes in another order?"
        elif best / len(recalls) > score + 0.2:
            yield f"The model {name!r} would do far better with its classes in another order."


def unnamed_columns(data: Labelled, request: Request, named: Sequence[str]) -> pd.DataFrame:
    """Keep the columns that no option names. Those of a folder include its files' names."""
    assert data.source is not None
    texts = inputs.option_columns(data) or [data.text_column]
    used = [*texts, *data.contexts, data.label_column, *request.columns, *named]
    taken = {fold(str(name)) for name in used + ["file"] * _is_folder(request.data)}
    return data.source[[name for name in data.source if fold(name) not in taken]]


def _is_folder(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and os.path.isdir(source)  # noqa: PTH112


def about_columns(
    sample: Sample, others: pd.DataFrame, request: Request
) -> Iterator[tuple[str, dict[str, str]]]:
    """Look at the columns that were not named, and at row order. Give each warning's option."""
    rows = sample.some(sample.fitted, MOST_ROWS)
    gold, fitted, numbers = sample.gold[rows], sample.folds[rows] > 0, sample.rows.index[rows]

    def gives_away(column: Column) -> str | None:
        if len(set(gold[~fitted])) < 2:
            return None
        features = column.features((), sample.tokens)
        guessed = logistic_scores(features, gold, fitted, len(sample.classes)).argmax(axis=1)
        if not np.isin(guessed[~fitted], gold[~fitted]).any():
            return None
        result = stats.balanced_accuracy_test(
            gold[~fitted], guessed[~fitted], n_resamples=2_000, alternative="greater"
        )
        clear = result.pvalue < _LEVEL and result.statistic >= _GAIN
        return f"balanced accuracy {result.effect:.0%}" if clear else None

    looked_at = others.columns[:MOST_COLUMNS]
    texts = [name for name in looked_at if is_prose(text_column(others[name].head(200)).tolist())]
    for name in looked_at:
        column, quoted = Column(others[name].loc[numbers]), shlex.quote(name)
        values, score = column.values[column.values != ""].dropna(), gives_away(column)
        repeats = values.duplicated(keep=False).mean() > 0.2
        if score:
            are_labels = set(map(fold, values.astype(str))) <= set(map(fold, sample.classes))
            yield (
                f"The column {name!r} gives the label away ({score}). Probe it with --metadata "
                f"{quoted}"
                + f", or if a model made it, use --predictions {quoted}" * are_labels
                + ".",
                {"metadata": name},
            )
        many = column.reading == "categories" and values.nunique() >= 20 and name not in texts
        if (
            repeats
            and not request.group
            and (many or (_AUTHOR.search(name) and values.nunique() >= 5))
        ):
            yield (
                f"The column {name!r} looks like an author or a source, whose rows are not "
                f"independent. If so, keep them together with --group {quoted}.",
                {"group": name},
            )
    if texts and not sample.context:
        yield (
            f"There is more text in {listing(texts, 5)}, which no probe has read. If a model reads "
            "it too, name it with --context or, if the label chooses among texts, with --options.",
            {},
        )
    if skipped := list(others.columns[MOST_COLUMNS:]):
        yield f"These columns were not looked at: {listing(skipped, 3)}.", {}
    if not _is_folder(request.data) and (score := gives_away(Column(numbers.to_series()))):
        yield (
            f"The label follows the row order ({score}). A sorted file does no harm if it is "
            "shuffled before training. If the classes were collected at different times, probe "
            "the date or the source with --metadata.",
            {},
        )


@contextmanager
def small_samples() -> Iterator[list[str]]:
    """Gather each test's first complaint of a small sample, and pass any other warning on."""
    gathered: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", stats.SmallSampleWarning)
        yield gathered
    complaints: dict[str, str] = {}
    for one in caught:
        if issubclass(one.category, stats.SmallSampleWarning):
            complaints.setdefault(str(one.message).split(";")[0], str(one.message))
        else:
            warnings.warn_explicit(one.message, one.category, one.filename, one.lineno)
    gathered += complaints.values()
