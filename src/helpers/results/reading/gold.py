"""Gold labels in a file of their own."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from helpers.data.cells import fold, text_column
from helpers.data.files.grid import Table, from_frame
from helpers.data.files.table import TABLE_SUFFIXES, naming
from helpers.errors import InputError
from helpers.results.reading.columns import COUNTER, Columns, Roles, find_roles
from helpers.results.reading.formats import open_results
from helpers.results.reading.parts import names_in
from helpers.stats.column_names import matching
from helpers.wording import listing


def gold_file(name: str | None) -> Path | None:
    """Read --gold as a path, if it is one."""
    if not name:
        return None
    path = Path(name).expanduser() if name.startswith("~/") else Path(name)
    return path if path.is_file() or TABLE_SUFFIXES & set(path.suffixes) else None


class Gold:
    """Adds each example's true label to tables of predictions."""

    def __init__(self, file: Path, asked: Columns) -> None:
        self.file, self.asked = file, replace(asked, gold=None)
        with naming(file):
            table = open_results(file)
            self.rows = table.take(list(table.sample))
            self.roles = find_roles(table.sample, Columns(example=asked.example))
            self.label = _label_column(self.roles, table.sample)

    def added_to(self, table: Table) -> tuple[Table, Columns]:
        """Give a table with the labels in a new column, and the options by which to read it."""
        rows, roles = table.take(list(table.sample)), find_roles(table.sample, self.asked)
        name = f"{self.label} in {self.file.name}"
        labelled = rows.assign(**{name: self._labels(rows, roles)})
        asked = replace(self.asked, gold=name)
        if not (asked.systems or roles["prediction"]):  # a submission names them as the gold does
            said = [own for own in rows if fold(own) == fold(self.label)] or roles["gold"]
            said = list(rows) if rows.shape[1] == 1 else said
            asked = replace(asked, prediction=said[0] if len(said) == 1 else None)
        return from_frame(labelled), asked

    def _labels(self, rows: pd.DataFrame, roles: Roles) -> pd.Series:
        ours, theirs = roles["example"], self.roles["example"]
        if not (ours and theirs):
            shared = [name for name in self.rows if name in rows and name != self.label]
            ours = theirs = shared
        if not ours:
            return self._by_position(rows)
        if roles["test_set"] and self.roles["test_set"]:
            ours, theirs = [*roles["test_set"], *ours], [*self.roles["test_set"], *theirs]
        known = pd.Index(names_in(*(self.rows[name] for name in theirs)).astype(str))
        wanted = pd.Index(names_in(*(rows[name] for name in ours)).astype(str))
        pairs = pd.DataFrame({"id": known, "label": text_column(self.rows[self.label]).array})
        labels = pairs.drop_duplicates().set_index("id")["label"]
        if labels.index.has_duplicates:
            twice = labels.index[labels.index.duplicated()]
            raise InputError(f"{self.file} has more than one label for {listing(twice, 3)}.")
        if len(lacking := wanted.difference(known)):
            raise InputError(f"{self.file} has no label for the {ours[-1]} {listing(lacking, 3)}.")
        return labels[wanted].set_axis(rows.index)

    def _by_position(self, rows: pd.DataFrame) -> pd.Series:
        if len(rows) != len(self.rows):
            raise InputError(
                f"It has {len(rows):,} rows and {self.file} has {len(self.rows):,}, and they share "
                "no column that names the examples. Give both one, and name it with --example."
            )
        return self.rows[self.label].set_axis(rows.index)


def _label_column(roles: Roles, sample: pd.DataFrame) -> str:
    """Take the column with a usual name, or else the only one that does not name the examples."""
    others = [name for name in roles["other"] if not matching(COUNTER, [name])]
    names = list(sample) if sample.shape[1] == 1 else roles["gold"] or others + roles["prediction"]
    if len(names) != 1:
        raise InputError(
            f"Cannot tell which of {listing(sample.columns)} holds the gold labels. Call it "
            "'label', and no other."
        )
    return names[0]
