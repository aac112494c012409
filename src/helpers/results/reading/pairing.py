"""Pair rows that have no id: by a column that all share, or by position if none contradicts it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from helpers.data.report import Report
from helpers.errors import InputError
from helpers.results.reading.columns import COUNTER, NONE, is_numeric
from helpers.stats.column_names import matching
from helpers.wording import listing

CLUE = "clue:"  # starts the name of a column that may say which example a row is
_NEARLY_ALL = 0.9

Blocks = Sequence[np.ndarray]  # the rows of each run of each system, on one test set


def pair_rows(table: pd.DataFrame, report: Report) -> pd.Categorical:
    """Name each row's example, in a table of all the files."""
    clues = {name.removeprefix(CLUE): table[name] for name in table if name.startswith(CLUE)}
    runs = table.groupby(["test_set", "system", "run"], observed=True, sort=False).indices
    by_test_set: dict[str, list[np.ndarray]] = {}
    for (test_set, *_), rows in runs.items():
        by_test_set.setdefault(test_set, []).append(rows)
    examples = np.empty(len(table), object)
    for blocks in by_test_set.values():
        key = _key(clues, blocks)
        for rows in blocks:
            examples[rows] = _numbered(clues[key].iloc[rows]) if key else _places(len(rows))
        if key is None or is_numeric(clues[key].iloc[blocks[0]]):  # it may only count the rows
            _refuse_contradiction(clues, [rows[examples[rows].argsort()] for rows in blocks])
        by = repr(key) if key else "position, which no column contradicts"
        report.notes.append(f"Matched the examples by {by}.")
    return pd.Categorical(pd.array(examples, "str"))


def _places(rows: int) -> list[str]:
    return [f"number {place}" for place in range(1, rows + 1)]


def _numbered(values: pd.Series) -> np.ndarray:
    """Tell apart the few examples that share a value, by their order."""
    turn = values.groupby(values, observed=True).cumcount()
    text = values.astype("str")
    return text.mask(turn > 0, text + " / number " + (turn + 1).astype("str")).to_numpy()


def _key(clues: dict[str, pd.Series], blocks: Blocks) -> str | None:
    """Find a column that tells the examples apart, and that all the runs share. Texts are best."""
    merits = {}
    for name, column in clues.items():
        codes = column.cat.codes.to_numpy()
        values = [np.unique(codes[rows]) for rows in blocks]
        if any(
            len(own) < _NEARLY_ALL * len(rows) for own, rows in zip(values, blocks, strict=True)
        ):
            continue
        shared = min(np.isin(own, values[0]).mean() for own in values)
        is_text = not is_numeric(column.iloc[blocks[0]])
        # Where nearly all are shared, `compare` will name an example that one system lacks.
        if shared == 1 or (is_text and shared > 0.5 and _is_out_of_step(codes, blocks, shared)):
            merits[name] = (is_text, shared, not matching(COUNTER, [name]))
    return max(merits, key=merits.__getitem__, default=None)


def _is_out_of_step(codes: np.ndarray, blocks: Blocks, shared: float) -> bool:
    """Say whether shared values stand in other places. Systems' answers are shared, but in step."""
    length = min(map(len, blocks))
    in_step = min((codes[rows[:length]] == codes[blocks[0][:length]]).mean() for rows in blocks)
    return in_step < _NEARLY_ALL * shared


def _refuse_contradiction(clues: dict[str, pd.Series], paired: Blocks) -> None:
    """Refuse a column that holds the same values in two runs, but for other examples."""
    odd = []
    for name, column in clues.items():
        first, *others = (column.cat.codes.to_numpy()[rows] for rows in paired)
        same_values = all(np.array_equal(np.sort(own), np.sort(first)) for own in others)
        in_order = all(np.array_equal(own, first) for own in others)
        if same_values and not in_order and not matching(COUNTER, [name]):
            odd.append(name)
    if odd:
        raise InputError(
            f"No column names the examples, and the systems' rows are not in one order, going by "
            f"{listing(odd)}. Name the examples with --example COL or --example COL,COL. The "
            f"columns are: {listing(clues)}. If the order is right, add --example {NONE}."
        )
