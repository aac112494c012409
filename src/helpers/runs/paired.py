"""Two systems' results on the same examples, from a table of the user's."""

import os
import re

import numpy as np
import pandas as pd

from helpers.data.files import find_column, read_table
from helpers.data.files.cells import fold, text_column
from helpers.data.files.labels import canonical, match_classes, read_labels
from helpers.data.files.report import Report, listing, row_listing
from helpers.errors import InputError
from helpers.stats.checks import pair

_RUN = r"(random[ _-]?)?(seed|run|trial|repeat|prompt)s?([ _-]?(id|no|number))?"
_EXAMPLE = r"((example|doc|item|question|sample|row|test)[ _-]?)?(id|idx|index)|example|item|doc"


def read_paired(
    path: str | os.PathLike[str], a: str, b: str, gold: str | None = None
) -> tuple[np.ndarray | None, list[np.ndarray]]:
    """Read two systems' scores or, given a column of `gold` labels, their predicted labels.

    Returns the gold labels, if any, and an array for each system with a row for each run. Runs
    may be stacked, with a column such as ``seed``, or lie side by side, as ``A_seed1``.
    """
    table = read_table(path)
    rows = _rows_by_run(table)
    if not 10 <= rows.shape[1] <= 100_000:
        raise InputError(f"scores_file needs 10 to 100,000 rows, not {rows.shape[1]:,}.")
    systems = [[table[name] for name in _columns(table, system)] for system in (a, b)]

    def runs(columns: list[pd.Series]) -> np.ndarray:
        return np.vstack([column.to_numpy()[rows] for column in columns])

    if gold is None:
        wanted = "score (for predicted labels, set gold_column)"
        first, second = (
            runs([_filled(pd.to_numeric(one, errors="coerce"), wanted) for one in columns])
            for columns in systems
        )
        if first.shape == second.shape:  # scores that differ only by rounding are ties
            return None, [one.reshape(first.shape) for one in pair(first.ravel(), second.ravel())]
        return None, [first.astype(float), second.astype(float)]
    truth, classes = canonical(
        _filled(read_labels(table[find_column(table, gold)]), "label"), Report()
    )
    if ((truths := runs([truth])) != truths[0]).any():
        raise InputError(f"An example has different labels in {gold!r} from one run to the next.")

    def answers(column: pd.Series) -> pd.Series:
        return match_classes(_filled(read_labels(column, classes), "label"), classes, Report())

    return truths[0], [runs(list(map(answers, columns))) for columns in systems]


def _columns(table: pd.DataFrame, system: str) -> list[str]:
    """Find a system's column, or else one for each of its runs."""
    of_a_run = re.compile(rf"{re.escape(fold(system))}[ _.-]*{_RUN}[ _=-]?\d+")
    found = [name for name in table if of_a_run.fullmatch(fold(name))]
    return found if found and fold(system) not in map(fold, table) else [find_column(table, system)]


def _rows_by_run(table: pd.DataFrame) -> np.ndarray:
    """Give the positions of the rows: a row of them for each run, in one order of examples."""
    cells = {name: text_column(table[name]) for name in table if _is_key(name)}
    ids = [cells[name] for name in cells if re.fullmatch(_EXAMPLE, fold(name))]
    runs = [cells[name] for name in cells if re.fullmatch(_RUN, fold(name))]
    runs = [one for one in runs if one.value_counts().min() >= 10]  # or it describes an example
    run = table.groupby(runs, sort=False).ngroup() if runs else pd.Series(0, table.index)
    # A column that only counts the rows says nothing of the examples.
    example = min(ids, key=pd.Series.nunique, default=None)
    if example is None or (example.is_unique and run.nunique() > 1):
        example = run.groupby(run).cumcount()
    keys = pd.DataFrame({"run": run, "example": pd.factorize(example)[0]})
    if (twice := keys.duplicated()).any():
        raise InputError(
            f"The example {listing(example[twice][:1])} is repeated in "
            f"{row_listing(table.index[twice])}, and would count twice. If those are other runs, "
            "number them in a column 'seed'."
        )
    rows = keys.assign(at=range(len(keys))).pivot(index="run", columns="example", values="at")
    if rows.isna().any(axis=None):
        raise InputError(f"The runs in {runs[0].name!r} do not all have the same examples.")
    return rows.to_numpy()


def _is_key(name: str) -> bool:
    return bool(re.fullmatch(f"{_RUN}|{_EXAMPLE}", fold(name)))


def _filled(column: pd.Series, what: str) -> pd.Series:
    if (gaps := column.isna() | (column == "") | column.isin([np.inf, -np.inf])).any():
        where = row_listing(column.index[gaps])
        raise InputError(f"Column {column.name!r} has no {what} in {where}.")
    return column
