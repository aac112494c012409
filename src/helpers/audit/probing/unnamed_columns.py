"""A quick look at the columns that no option names, and at the order of the rows."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers import stats
from helpers.audit.probing.column import Column
from helpers.audit.request import Request
from helpers.audit.sampling.reading import text_columns
from helpers.audit.sampling.sample import Sample
from helpers.bias.cues.features import logistic_scores
from helpers.data.cells import fold, text_column
from helpers.data.files import Labelled
from helpers.data.files.columns import is_prose
from helpers.text.tokens import Mask

MOST_COLUMNS, MOST_ROWS = 100, 10_000  # that are looked at
_LEVEL, _GAIN = 0.001, 0.05  # what such a column must reach
_AUTHOR = re.compile(
    r"author|user|customer|writer|sender|reviewer|speaker|annotator|worker|patient|account"
    r"|screen.?name|handle|e-?mail",
    re.I,
)


@dataclass(frozen=True)
class UnnamedColumn:
    name: str
    score: float | None  # its balanced accuracy, if it clearly gives the label away
    holds_labels: bool
    may_be_a_group: bool


@dataclass(frozen=True)
class Unnamed:
    """What the user may have overlooked."""

    columns: list[UnnamedColumn]
    unread_texts: list[str]
    part_repeats: list[str]  # those of them in which rows with the same text differ
    skipped: list[str]
    row_order_score: float | None


def other_columns(data: Labelled, request: Request, named: Sequence[str]) -> pd.DataFrame:
    """Keep the columns that no option names."""
    assert data.source is not None
    used = [*text_columns(data), *data.contexts, data.label_column, *request.columns, *named]
    if _is_folder(request.data):
        used.append("file")  # a file's name holds its class
    taken = {fold(str(name)) for name in used}
    return data.source[[name for name in data.source if fold(name) not in taken]]


def _is_folder(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and os.path.isdir(source)  # noqa: PTH112


def look_at(others: pd.DataFrame, sample: Sample, request: Request) -> Unnamed:
    rows = sample.some(sample.fitted, MOST_ROWS)
    numbers, names = sample.row_numbers[rows], others.columns[:MOST_COLUMNS]
    prose = [name for name in names if is_prose(text_column(others[name].head(200)).tolist())]
    classes = set(map(fold, sample.classes))

    columns = []
    for name in names:
        column = Column(others[name].loc[numbers])
        values = column.values[column.values != ""].dropna()
        score = _clear_score(column, sample, rows)
        holds_labels = score is not None and set(map(fold, values.astype(str))) <= classes
        is_categories = column.reading == "categories" and name not in prose
        is_group = not request.group and _looks_like_groups(name, values, is_categories)
        columns.append(UnnamedColumn(name, score, holds_labels, may_be_a_group=is_group))

    row_order_score = None
    if not _is_folder(request.data):
        row_order_score = _clear_score(Column(numbers.to_series()), sample, rows)
    unread = [] if sample.context else prose
    return Unnamed(
        columns,
        unread_texts=unread,
        part_repeats=[name for name in unread if _parts_repeats(others[name], sample)],
        skipped=list(others.columns[MOST_COLUMNS:]),
        row_order_score=row_order_score,
    )


def _parts_repeats(column: pd.Series, sample: Sample) -> bool:
    """Say whether most rows that repeat an earlier text have something new in a column."""
    own = ~sample.split.kin.from_test
    cells = text_column(column.loc[sample.row_numbers[own]]).to_numpy()
    rows = pd.DataFrame({"text": sample.split.kin.keys[own], "other": cells})
    return bool(rows.duplicated().sum() < rows.duplicated("text").sum() / 2)


def _clear_score(column: Column, sample: Sample, rows: Mask) -> float | None:
    """Fit a column of some rows on all their folds but one. Give its score there, if clear."""
    gold, tested = sample.gold[rows], sample.folds[rows] == 0
    if len(set(gold[tested])) < 2:
        return None
    features = column.features((), sample.tokens)
    guessed = logistic_scores(features, gold, ~tested, len(sample.classes)).argmax(axis=1)
    if not np.isin(guessed[tested], gold[tested]).any():
        return None
    result = stats.balanced_accuracy_test(
        gold[tested], guessed[tested], n_resamples=2_000, alternative="greater"
    )
    return result.effect if result.pvalue < _LEVEL and result.statistic >= _GAIN else None


def _looks_like_groups(name: str, values: pd.Series, is_categories: bool) -> bool:
    repeats = values.duplicated(keep=False).mean() > 0.2
    are_many = is_categories and values.nunique() >= 20
    are_people = bool(_AUTHOR.search(name)) and values.nunique() >= 5
    return bool(repeats and (are_many or are_people))
