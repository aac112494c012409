"""Apply removals to the cells of a table, and keep an account of what they did."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd
from tqdm import tqdm

from helpers.audit.markers.removal import Removal, is_empty
from helpers.audit.sampling.reading import option_columns, text_columns
from helpers.data.files import Choices, Labelled, find_column
from helpers.data.files.nested import edited
from helpers.data.files.writing import Changes
from helpers.errors import InputError
from helpers.wording import listing

FORMULA_STARTS = ("=", "+", "-", "@")

Row = tuple[str, int]  # "data" or "test", and a number


@dataclass(eq=False)
class Outcome:
    """What one removal has done so far."""

    removal: Removal
    rows: set[Row] = field(default_factory=set)
    left_in: set[Row] = field(default_factory=set)  # rows that hold it even so
    example: tuple[str, str] | None = None  # the first text that it changed, before and after


class Remover:
    """Makes some removals, in order, in one table after another."""

    def __init__(self, removals: Sequence[Removal]) -> None:
        self.outcomes = [Outcome(removal) for removal in removals]
        self.guarded: set[Row] = set()  # rows that would now begin like a formula
        self.emptied: set[Row] = set()  # rows with a text or an option of which nothing is left

    def changes(self, data: Labelled, cells: pd.DataFrame, source: str) -> Changes:
        """Find the new value of each of the saved `cells` that a removal touches."""
        changes: dict[int, dict[str, Any]] = {}
        if not self.outcomes:
            return changes
        contexts = [find_column(cells, name) for name in data.contexts]
        for column in (*text_columns(data), *contexts):
            is_list = option_columns(data) == (column,)
            saved = cells[column].loc[data.rows.index].items()
            for number, cell in tqdm(saved, "Removing", disable=None, leave=False):
                new = edited(cell, partial(self._remove, row=(source, number)), is_list=is_list)
                if new is not cell:
                    changes.setdefault(number, {})[column] = new
        return changes

    def _remove(self, text: str, row: Row) -> str:
        new = text
        for outcome in self.outcomes:
            before, new = new, outcome.removal.apply(new)
            if new != before:
                outcome.rows.add(row)
                outcome.example = outcome.example or (before, new)
        if new == text:
            return text
        if is_empty(new):
            self.emptied.add(row)
            return ""
        for outcome in self.outcomes:
            if outcome.removal.search(new):
                outcome.left_in.add(row)
        if is_new_formula(text, new):
            self.guarded.add(row)
            return f"'{new}"
        return new

    @property
    def removed(self) -> list[str]:
        """The names of the removals that did something, and left nothing to match."""
        return [one.removal.name for one in self.outcomes if one.rows and not one.left_in]

    def check_patterns(self) -> None:
        """Refuse a pattern that has changed nothing."""
        for outcome in self.outcomes:
            if not outcome.rows and not outcome.removal.is_phrase:
                name = listing([outcome.removal.name])
                raise InputError(f"The pattern {name} matches nothing in the texts.")


def phrase_removals(phrases: Sequence[str], tables: Sequence[Labelled]) -> list[Removal]:
    """Find how the texts spell some phrases. The longest goes first, since it may hold another."""
    if not phrases:
        return []
    texts = [text for data in tables for text in _all_texts(data)]
    return [Removal.of_phrase(one, texts) for one in sorted(phrases, key=len, reverse=True)]


def _all_texts(data: Labelled) -> list[str]:
    """List every text, option and context."""
    own = data.options if isinstance(data, Choices) else data.rows[["text"]]
    return [text for table in (own, data.contexts) for name in table for text in table[name]]


def is_new_formula(before: str, after: str) -> bool:
    """Say whether an edit has uncovered a sign that makes a spreadsheet run the text."""
    starts = ((before[:1], after[:1]), (before.lstrip()[:1], after.lstrip()[:1]))
    return any(now in FORMULA_STARTS and now != was for was, now in starts)
