"""Labelled texts from a file or a DataFrame, with an account of what was guessed and dropped."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import pandas as pd

from helpers.data import limits
from helpers.data.cells import fold, is_compound, text_column
from helpers.data.files.columns import column_names, find_column, guess_column
from helpers.data.files.grid import Table, from_frame
from helpers.data.files.nested import read_texts
from helpers.data.files.table import naming, open_table, typed_column
from helpers.data.labels import (
    NUMBER,
    WITHHELD,
    Numbered,
    canonical,
    check_classes,
    label_cells,
    label_key,
    match_classes,
    named,
    read_labels,
)
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.wording import listing

CLASS_NAMES = "class_names"  # in a DataFrame's attrs: by column, the name of each class's number


@dataclass(frozen=True, eq=False)
class Labelled:
    """Texts with their labels, as `read_labelled` returns them.

    Attributes
    ----------
    rows : pandas.DataFrame
        The columns `text` and `label`, both of strings, then those asked for with `keep`.
        The index is each row's number in the source.
    classes : tuple of str
        The labels, in an order that depends on neither row order nor letter case. Of two
        classes, the positive one comes last. Classes that the source numbers keep its order.
    text_column, label_column : str
        What the source calls those columns.
    notes : tuple of str
        A sentence for each guess.
    dropped : dict
        For each reason, the numbers of the rows that were left out.
    source : pandas.DataFrame or None
        With `all_columns`: the same rows, with the source's own columns and cells.
    contexts : pandas.DataFrame
        The columns asked for with `context`, as strings.
    warnings : tuple of str
        Those of the notes that call for care.
    """

    rows: pd.DataFrame = field(repr=False)
    classes: tuple[str, ...]
    text_column: str
    label_column: str
    notes: tuple[str, ...]
    dropped: dict[str, tuple[int, ...]]
    source: pd.DataFrame | None = field(default=None, repr=False)
    contexts: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    warnings: tuple[str, ...] = field(default=(), kw_only=True)


def read_labelled(
    source: str | os.PathLike[str] | pd.DataFrame,
    *,
    text: str | None = None,
    label: str | None = None,
    keep: Iterable[str] = (),
    context: Iterable[str] = (),
    like: Labelled | None = None,
    encoding: str | None = None,
    all_columns: bool = False,
) -> Labelled:
    """Read texts and their labels.

    Parameters
    ----------
    source : str, path or pandas.DataFrame
        Anything that `read_table` reads, or a table. A table's rows are numbered by its index
        if that holds distinct integers, and otherwise by position, from 0.
    text, label : str, optional
        The columns' names, in any letter case. By default they are guessed, if that is clear.
    keep : iterable of str
        Further columns to return, each under the name given here. They are never guessed to be
        the text or the label.
    context : iterable of str
        Columns that each text is read with, such as a premise.
    like : Labelled, optional
        The training data, when `source` is its test data: gives the columns and the classes.
    encoding : str, optional
        As in `read_table`.
    all_columns : bool
        Also return every column, as `Labelled.source`. A wide file then takes far more memory.

    Raises
    ------
    InputError
        If the source cannot be read, the columns are unclear, or the labels are not classes.

    Examples
    --------
    >>> frame = pd.DataFrame({"Review": ["Fine", "Dull", "", "Fun", "Bad"], "Y": [1, 0, 1, 1.0, 0]})
    >>> data = read_labelled(frame)
    >>> data.text_column, data.classes, data.dropped
    ('Review', ('0', '1'), {'no text': (2,)})
    """
    report = Report()
    is_frame = isinstance(source, pd.DataFrame)
    with opened(source, encoding, report) as table:
        wanted = [keep] if isinstance(keep, str) else keep
        kept = {name: find_column(table.sample, name) for name in wanted}
        contexts = find_contexts(table.sample, context, filter(None, [text, label]))
        rest = table.sample.drop(columns=list(contexts.values()))
        text, label = _choose(rest, {"text": text, "label": label}, kept, like, report)
        needed = {text, label, "answer", *kept.values(), *contexts.values()}
        frame = table.take([name for name in table.sample if all_columns or name in needed])
        names = table.class_names.get(label)
        del table  # it holds another copy of the texts
        frame = _accepted(frame.rename_axis("row"), label, report)
        labels, names = _labels(frame[label], names, like)
        rows = pd.DataFrame({"text": read_texts(frame[text], report), "label": labels})
        rows = _complete(rows, text, label, report)
        rows["label"], classes = _classes(rows["label"].rename(label), names, like, report)
        frame = frame[frame.index.isin(rows.index)]
        for name, column in kept.items():
            if name not in rows:
                rows[name] = keep_column(frame[column], report, typed=is_frame)
        beside = read_contexts(frame, contexts, report)
    notes = tuple(dict.fromkeys(report.notes))
    dropped = {reason: tuple(numbers) for reason, numbers in report.dropped.items()}
    whole = frame if all_columns else None
    warnings = tuple(report.warnings)
    return Labelled(rows, classes, text, label, notes, dropped, whole, beside, warnings=warnings)


def _labels(
    column: pd.Series, names: Sequence[str] | None, like: Labelled | None
) -> tuple[pd.Series, Sequence[str] | None]:
    """Read the labels, under any `names` that the source has for them. Return those if used."""
    if like is not None:
        refuse_hidden(label_cells(column), str(column.name))
    labels = read_labels(column, like.classes if like else ())
    stays_numbered = like is not None and all(map(NUMBER.fullmatch, like.classes))
    if names and not stays_numbered:
        spelled = named(labels, names)
        if spelled is not None:
            return spelled, names
    return labels, None


def _classes(
    labels: pd.Series, names: Sequence[str] | None, like: Labelled | None, report: Report
) -> tuple[pd.Series, tuple[str, ...]]:
    if like is not None:
        labels, classes = match_classes(labels, like.classes, report), like.classes
    elif names:
        limits.check_classes(labels.nunique(), str(labels.name))
        classes = Numbered.of(names, labels)
        report.notes.append(
            f"Read the labels 0, 1, … as their source names them: {listing(names, 5)}."
        )
    else:
        labels, classes = canonical(labels, report)
    check_classes(labels, least=limits.MIN_CLASS_ROWS if like is None else 1)
    return labels, classes


def keep_column(column: pd.Series, report: Report, *, typed: bool = False) -> pd.Series:
    """Read a column that is neither text nor label. `typed` says that it has its type already."""
    if column.dtype == object and any(map(is_compound, column)):
        report.notes.append(f"Each list or object in {column.name!r} counts as one value.")
    return column if typed else typed_column(column)


def read_contexts(frame: pd.DataFrame, columns: dict[str, str], report: Report) -> pd.DataFrame:
    """Read the columns that each text is read with, under the names that they were asked by."""
    return pd.DataFrame(
        {name: read_texts(frame[at], report, whole_chat=True) for name, at in columns.items()}
    )


@contextmanager
def opened(
    source: str | os.PathLike[str] | pd.DataFrame, encoding: str | None, report: Report
) -> Iterator[Table]:
    """Open a file or a DataFrame. Any complaint about a file then starts with its name."""
    if isinstance(source, pd.DataFrame):
        yield from_frame(numbered(source))._replace(class_names=source.attrs.get(CLASS_NAMES, {}))
    else:
        with naming(source):
            yield open_table(source, encoding, report)


def find_contexts(frame: pd.DataFrame, names: Iterable[str], used: Iterable[str]) -> dict[str, str]:
    """Find the columns of a context, which must be none of those `used` in another way."""
    found = {name: find_column(frame, name) for name in names}
    others = {fold(str(name)) for name in used}
    if twice := [column for column in found.values() if fold(column) in others]:
        raise InputError(f"The column {twice[0]!r} cannot be the context and something else too.")
    return found


def numbered(frame: pd.DataFrame) -> pd.DataFrame:
    """Give a DataFrame the row numbers and the column names that reports use."""
    limits.check_shape(*frame.shape)
    if frame.empty:
        raise InputError("There are no rows of data.")
    if not (pd.api.types.is_integer_dtype(frame.index) and frame.index.is_unique):
        frame = frame.reset_index(drop=True)
    return frame.set_axis(column_names(frame.columns), axis="columns")


def _accepted(frame: pd.DataFrame, label: str, report: Report) -> pd.DataFrame:
    """Leave out the rows that an annotator passed over or turned down in Prodigy."""
    if "answer" not in frame:
        return frame
    answers = text_column(frame["answer"])
    if not set(answers) - {""} or not set(answers) <= {"accept", "reject", "ignore", ""}:
        return frame
    if label == "answer":
        report.drop("its answer is 'ignore'", frame.index[answers == "ignore"])
        return frame[answers != "ignore"]
    if text_column(frame[label]).nunique() == 1:
        raise InputError(f"Every row has the same {label!r}. Name 'answer' as the label column.")
    report.drop("its answer is not 'accept'", frame.index[answers != "accept"])
    return frame[answers == "accept"]


def refuse_hidden(labels: pd.Series, column: str) -> None:
    """Refuse labels that are all one placeholder."""
    found = labels.unique().tolist()
    keys = set(map(label_key, found)) - {""}
    if len(keys) < 2 and keys <= WITHHELD:
        raise InputError(
            f"The test labels are hidden: {column!r} holds only {listing(found)}, so nothing can "
            "be scored. Use a split that has labels, or give no test data."
        )


def _complete(rows: pd.DataFrame, text: str, label: str, report: Report) -> pd.DataFrame:
    no_text, no_label = rows["text"] == "", rows["label"] == ""
    for column, missing in ((text, no_text), (label, no_label)):
        if missing.all():
            raise InputError(f"The column {column!r} is empty.")
    if (no_text | no_label).all():
        raise InputError("No row has both a text and a label.")
    report.drop("no text", rows.index[no_text])
    report.drop("no label", rows.index[no_label & ~no_text])
    return rows[~(no_text | no_label)]


def _choose(
    frame: pd.DataFrame,
    asked: dict[str, str | None],
    kept: dict[str, str],
    like: Labelled | None,
    report: Report,
) -> tuple[str, str]:
    """Settle the text and label columns: as asked, else as in the training data, else by guess."""
    if like is not None:
        present = set(map(fold, frame.columns))
        for role, name in (("text", like.text_column), ("label", like.label_column)):
            if asked[role] is None and fold(name) in present:
                asked[role] = name
    chosen = {role: find_column(frame, name) for role, name in asked.items() if name is not None}
    for role in asked:
        if role not in chosen:
            chosen[role] = guess_column(frame, role, {*chosen.values(), *kept.values()}, report)
        if kept.get(role, chosen[role]) != chosen[role]:
            raise InputError(
                f"The column {kept[role]!r} cannot be used beside the {role} column "
                f"{chosen[role]!r}, which takes its name. Rename it."
            )
    if chosen["text"] == chosen["label"]:
        raise InputError(f"The column {chosen['text']!r} cannot be both the text and the label.")
    return chosen["text"], chosen["label"]
