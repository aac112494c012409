"""An input as it reads once the removals are made."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from helpers.audit.cleaning.removing import Remover
from helpers.data.files import Choices, Labelled, find_column
from helpers.data.files.choices import join_options, option_cells
from helpers.data.files.labelled import read_contexts
from helpers.data.files.nested import read_texts
from helpers.data.files.writing import Changes, Original, with_changes
from helpers.data.report import Report


@dataclass(frozen=True, eq=False)
class Mended:
    """One input: as it now reads, as it was saved, and what changed between."""

    name: str  # "data" or "test"
    data: Labelled
    original: Original
    changes: Changes
    emptied: list[int]  # rows that have lost their text, and are not in `data`


def mend(name: str, data: Labelled, original: Original, remover: Remover) -> Mended:
    """Make the removals, and read the rows again."""
    assert data.source is not None
    changes = remover.changes(data, original.cells, name)
    touched = {column for cells in changes.values() for column in cells}
    source = with_changes(data.source.astype(dict.fromkeys(touched, object)), changes)
    if isinstance(data, Choices):
        options = _options_in(source, data)
        right = _right_options(options, data)
        if data.answers == "text":
            changes = _with_new_answers(changes, right, data)
            source = with_changes(source, changes)
        texts = join_options(options)
        # A wrong option that was only the phrase can go, so long as there is still a choice.
        kept = (right != "") & ((options != "").sum(axis=1) > 1)
        data = replace(data, options=options[kept])
    else:
        texts = read_texts(source[data.text_column], Report())
        kept = texts != ""
        source[data.label_column] = data.rows["label"]

    source = source[kept]
    columns = {context: find_column(source, context) for context in data.contexts}
    contexts = read_contexts(source, columns, Report())
    data = replace(data, rows=data.rows.assign(text=texts)[kept], source=source, contexts=contexts)
    return Mended(name, data, original, changes, emptied=list(kept.index[~kept]))


def _options_in(source: pd.DataFrame, data: Choices) -> pd.DataFrame:
    options = option_cells(source[list(data.option_columns)], Report())
    return options.reindex(columns=data.options.columns, fill_value="")


def _right_options(options: pd.DataFrame, data: Choices) -> pd.Series:
    places = options.columns.get_indexer(data.rows["label"])
    return pd.Series(options.to_numpy()[np.arange(len(options)), places], options.index)


def _with_new_answers(changes: Changes, right: pd.Series, data: Choices) -> Changes:
    """An answer that is its option's text must follow that option."""
    moved = right[right != _right_options(data.options, data)]
    answers = {row: {**changes[row], data.label_column: text} for row, text in moved.items()}
    return {**changes, **answers}
