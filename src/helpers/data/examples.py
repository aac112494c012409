"""Texts and labels that a caller hands over in memory."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from helpers.data.labels import read_labels
from helpers.errors import InputError


class Examples(NamedTuple):
    """Labelled texts. Each label is the name of a class, and `context` has a list for a column."""

    texts: Sequence[str]
    labels: Sequence[str]
    context: Mapping[str, Sequence[str]] | None = None

    def take(self, rows: Iterable[int]) -> "Examples":
        """Keep some of the rows."""
        rows = list(rows)

        def taken(column: Sequence[str]) -> list[str]:
            return [column[row] for row in rows]

        context = {name: taken(column) for name, column in (self.context or {}).items()}
        return Examples(taken(self.texts), taken(self.labels), context or None)


def text_list(texts: Iterable[str]) -> list[str]:
    """List some texts, and refuse anything else."""
    listed = [] if isinstance(texts, str | pd.DataFrame) else list(texts)
    if not listed or not all(isinstance(text, str) for text in listed):
        raise InputError("Pass a list or a column of texts, with none missing.")
    return listed


def label_list(labels: Iterable[Any]) -> pd.Series:
    """Spell some labels as text, and refuse any that is missing."""
    given = read_labels(pd.Series(list(labels), name="labels", dtype=object))
    if (given == "").any():
        raise InputError(f"The label at position {(given == '').argmax()} is missing.")
    return given
