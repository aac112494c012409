"""Apply removals to the texts of a table, and keep an account of what they did."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.audit import inputs
from helpers.audit.removal import Removal, is_new_formula
from helpers.audit.sample import progress
from helpers.data.files import Choices, Labelled, find_column
from helpers.data.files.choices import join_options, option_cells
from helpers.data.files.labelled import read_contexts
from helpers.data.files.nested import edited, read_texts
from helpers.data.files.writing import Changes, with_changes
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.wording import listing

EMPTIED = "nothing was left of its text"
_AROUND = 40  # characters on each side of a change, in an example

Row = tuple[str, int]  # "data" or "test", and a number


@dataclass
class Mender:
    """Some removals, with the rows that each has changed so far, and its first change."""

    removals: list[Removal]
    changed: dict[Removal, set[Row]] = field(default_factory=dict)
    examples: dict[Removal, tuple[str, str]] = field(default_factory=dict)
    guarded: set[Row] = field(default_factory=set)

    def changes(self, data: Labelled, cells: pd.DataFrame, source: str) -> Changes:
        """Find the new value of each of the saved `cells` that a removal touches."""
        changes: dict[int, dict[str, Any]] = {}
        own = inputs.option_columns(data) or (data.text_column,)
        contexts = [find_column(cells, name) for name in data.contexts]
        for column in (*own, *contexts) if self.removals else ():
            is_list = isinstance(data, Choices) and own == (column,)
            for number, cell in progress(cells[column].loc[data.rows.index].items(), "Removing"):
                row = source, number
                new = edited(cell, lambda text, row=row: self._mend(text, row), is_list=is_list)  # type: ignore[misc]
                if new is not cell:
                    changes.setdefault(number, {})[column] = new
        return changes

    def _mend(self, text: str, row: Row) -> str:
        new = text
        for removal in self.removals:
            if (after := removal.apply(new)) != new:
                self.changed.setdefault(removal, set()).add(row)
                self.examples.setdefault(removal, (new, after))
            new = after
        if is_new_formula(text, new):
            self.guarded.add(row)
            return f"'{new}"
        return new

    def account(self) -> Iterable[str]:
        """Say how many rows each removal changed, and show one. Refuse a pattern that did none."""
        for removal in self.removals:
            name, rows = listing([removal.name]), self.changed.get(removal, set())
            if not rows and not removal.is_phrase:
                raise InputError(f"The pattern {name} matches nothing in the texts.")
            yield f"Rows from which {name} was removed: {len(rows):,}."
            if rows:
                before, after = _excerpts(*self.examples[removal])
                yield from (f"before: {before!r}", f"after:  {after!r}")
        if self.guarded:
            yield (
                "Rows whose text would now begin like a spreadsheet formula, and has an apostrophe "
                f"put before it: {len(self.guarded):,}."
            )


def _excerpts(before: str, after: str) -> tuple[str, str]:
    """Cut two texts down to where they first differ."""
    start = max(len(os.path.commonprefix([before, after])) - _AROUND, 0)  # noqa: RUF071
    gone = min(len(before) - len(after), 2 * _AROUND)

    def excerpt(text: str, end: int) -> str:
        return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))

    return excerpt(before, start + 2 * _AROUND + gone), excerpt(after, start + 2 * _AROUND)


def all_texts(data: Labelled) -> list[str]:
    """List every text, option and context."""
    own = data.options if isinstance(data, Choices) else data.rows[["text"]]
    return [text for table in (own, data.contexts) for name in table for text in table[name]]


def reread(data: Labelled, changes: Changes) -> tuple[Labelled, Changes]:
    """Read the rows as they now are, less any that has lost its text.

    An answer that is its option's text must follow that option, so the changes may grow.
    """
    assert data.source is not None
    touched = {name for cells in changes.values() for name in cells}
    source = with_changes(data.source.astype(dict.fromkeys(touched, object)), changes)
    report = Report()
    if isinstance(data, Choices):
        options = option_cells(source[list(data.option_columns)], report)
        options = options.reindex(columns=data.options.columns, fill_value="")
        places = options.columns.get_indexer(data.rows["label"])
        right, was = (t.to_numpy()[np.arange(len(t)), places] for t in (options, data.options))
        if data.answers == "text":
            answers = pd.Series(right, source.index)[right != was]
            changes = {**changes} | {
                n: {**changes[n], data.label_column: text} for n, text in answers.items()
            }
            source = with_changes(source, changes)
        # A wrong option that was only the phrase can go, so long as there is still a choice.
        texts, kept = join_options(options), (right != "") & ((options != "").sum(axis=1) > 1)
        data = replace(data, options=options[kept])
    else:
        texts = read_texts(source[data.text_column], report)
        kept = texts != ""
        source[data.label_column] = data.rows["label"]
    source = source[kept]
    columns = {name: find_column(source, name) for name in data.contexts}
    return replace(
        data,
        rows=data.rows.assign(text=texts)[kept],
        source=source,
        contexts=read_contexts(source, columns, report),
        dropped=data.dropped | {EMPTIED: tuple(kept.index[~kept])},
    ), changes
