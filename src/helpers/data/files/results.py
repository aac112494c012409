"""Systems' results, from a table of the user's, as the tidy table that `compare` takes."""

import os
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from helpers.data.files.cells import fold, text_column
from helpers.data.files.columns import find_column
from helpers.data.files.labels import canonical, match_classes, read_labels
from helpers.data.files.report import Report, row_listing
from helpers.data.files.table import read_table
from helpers.errors import InputError

FEWEST, MOST = 10, 100_000  # examples
_RUN = r"(random[ _-]?)?(seed|run|trial|repeat|prompt)s?([ _-]?(id|no|number))?"
_EXAMPLE = r"((example|doc|item|question|sample|row|test)[ _-]?)?(id|idx|index)|example|item|doc"


def read_results(
    path: str | os.PathLike[str], systems: Sequence[str], gold: str | None = None
) -> pd.DataFrame:
    """Read a column of scores for each system or, given a column of `gold` labels, of predictions.

    Runs may be stacked, with a column such as ``seed``, or lie side by side, as ``A_seed1``.

    Returns
    -------
    DataFrame
        `system`, `run`, `example` and `score`. With `gold`, also `gold` and `prediction`.
    """
    table = read_table(path)
    keys = _keys(table)
    if not FEWEST <= (count := keys["example"].nunique()) <= MOST:
        raise InputError(f"scores_file needs {FEWEST} to {MOST:,} rows, not {count:,}.")
    if gold is not None:
        truth = _filled(read_labels(table[find_column(table, gold)]), "label")
        keys["gold"], classes = canonical(truth, Report())

    def values(column: pd.Series) -> dict[str, pd.Series]:
        if gold is None:
            wanted = "score (for predicted labels, set gold_column)"
            return {"score": _filled(pd.to_numeric(column, errors="coerce"), wanted).astype(float)}
        said = match_classes(_filled(read_labels(column, classes), "label"), classes, Report())
        return {"prediction": said, "score": (said == keys["gold"]).astype(float)}

    parts = []
    for system in systems:
        columns = _columns(table, system)
        for number, name in enumerate(columns):
            run = keys["run"] * len(columns) + number + 1
            parts.append(keys.assign(system=system, run=run, **values(table[name])))
    return pd.concat(parts, ignore_index=True)


def _columns(table: pd.DataFrame, system: str) -> list[str]:
    """Find a system's column, or else one for each of its runs."""
    of_a_run = re.compile(rf"{re.escape(fold(system))}[ _.-]*{_RUN}[ _=-]?\d+")
    found = [name for name in table if of_a_run.fullmatch(fold(name))]
    return found if found and fold(system) not in map(fold, table) else [find_column(table, system)]


def _keys(table: pd.DataFrame) -> pd.DataFrame:
    """Number each row's run, and name its example: by its id, or else by its place in the run."""

    def named(pattern: str) -> list[pd.Series]:
        return [text_column(table[name]) for name in table if re.fullmatch(pattern, fold(name))]

    # A column with a value for every few rows, as `prompt` may be, describes the examples.
    runs = [column for column in named(_RUN) if column.value_counts().min() >= FEWEST]
    run = table.groupby(runs, sort=False).ngroup() if runs else pd.Series(0, table.index)
    example = min(named(_EXAMPLE), key=pd.Series.nunique, default=None)
    if example is None or (example.is_unique and run.nunique() > 1):  # it only counts the rows
        example = run.groupby(run).cumcount()
    return pd.DataFrame({"run": run, "example": example})


def _filled(column: pd.Series, what: str) -> pd.Series:
    if (gaps := column.isna() | (column == "") | column.isin([np.inf, -np.inf])).any():
        where = row_listing(column.index[gaps])
        raise InputError(f"Column {column.name!r} has no {what} in {where}.")
    return column
