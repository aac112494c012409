"""One file's part of the table, and how its columns' cells become names, scores and labels."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from helpers.data.cells import text_column
from helpers.data.labels import SIDES, canonical, label_key, match_classes, read_labels
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.results.reading.columns import as_numbers, label_keys
from helpers.wording import listing, row_listing

Part = dict[str, Any]  # by role, an array with a value for each row. All but scores are Categorical


class Measure(NamedTuple):
    """What some scores are called, and their direction if a harness gives it."""

    name: str
    lower_is_better: bool | None = None


class Reading(NamedTuple):
    """What one file holds."""

    part: Part
    measure: Measure | None = None  # predictions have none
    variant: str = ""  # what sets its system apart from others of the same path
    is_guessed_wide: bool = False  # its columns were taken for systems, though nobody said so


def constant(value: str, rows: int) -> pd.Categorical:
    """Repeat one name."""
    return pd.Categorical.from_codes(np.zeros(rows, np.int8), pd.Index([value], dtype="str"))


def names_in(*columns: pd.Series) -> pd.Categorical:
    """Name each row by its cells in some columns, none of which may be empty."""
    first, *others = (_filled(text_column(column), "value") for column in columns)
    return pd.Categorical(first.str.cat(others, sep=" / ") if others else first)


def numbers_in(column: pd.Series) -> np.ndarray:
    """Read scores, which may be words such as "correct" and "wrong"."""
    numbers = as_numbers(column)
    what = "score"
    if numbers.isna().all():
        what += " (for predicted labels, name the column of gold ones)"
    return _filled(numbers, what).to_numpy(float)


def labels_in(gold: pd.Series, said: pd.Series, report: Report, systems: Any = None) -> Part:
    """Read gold labels and predictions, which each of `systems` may spell in its own way."""
    truth, classes = canonical(_filled(read_labels(gold), "label"), Report())
    said = _filled(read_labels(said, classes), "label")
    parts = [(None, said)] if systems is None else said.groupby(systems, observed=True)
    matched = pd.concat(_matched(own, classes, report) for _, own in parts).loc[said.index]
    order = pd.Index(list(map(label_key, classes)), dtype="str")
    return {"gold": pd.Categorical(label_keys(truth), order), "prediction": pd.Categorical(matched)}


def _matched(said: pd.Series, classes: tuple[str, ...], report: Report) -> pd.Series:
    """Spell one system's predictions as the gold classes. A stray one stays, and so is wrong."""
    known = list(map(label_key, classes))
    keys = label_keys(said)
    respelt = keys.isin(SIDES.keys() - {"-1"}) & (len(known) == 2)  # -1 may mean no answer
    strange = ~(keys.isin(known) | respelt | keys.str.fullmatch(r"label_\d+"))
    if strange.mean() >= 0.5:  # so many are classes under other names, which are refused below
        strange[:] = False
    if strange.any():
        report.notes.append(
            f"Counted as wrong what is no gold class in {said.name!r}: "
            f"{listing(keys[strange].unique(), 3)}."
        )
    keys[~strange] = label_keys(match_classes(said[~strange], classes, report))
    return keys


def _filled(column: pd.Series, what: str) -> pd.Series:
    gaps = column.isna() | column.isin(["", np.inf, -np.inf])
    if gaps.any():
        where = row_listing(column.index[gaps])
        raise InputError(f"Column {column.name!r} has no {what} in {where}.")
    return column


def count_rows(part: Part) -> int:
    """Count the rows of a file's part."""
    return len(next(iter(part.values())))


def within(outer: str, names: pd.Categorical) -> pd.Categorical:
    """Start some names with that of the column, the file or the task that holds them."""
    return names.rename_categories(lambda name: f"{outer} {name}".strip())


def concatenated(pieces: Sequence[Any]) -> Any:
    """Put arrays of scores, or of names, end to end."""
    if isinstance(pieces[0], np.ndarray):
        return np.concatenate(pieces)
    return union_categoricals(pieces)
