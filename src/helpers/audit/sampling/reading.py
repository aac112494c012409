"""Read what an audit is given: a table, a file, a corpus's name or a hub id."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import pandas as pd

from helpers.audit.request import Request, Source, names
from helpers.data.catalogue import CATALOGUE, about, refuse_hidden_labels
from helpers.data.cells import cell_text
from helpers.data.corpora import load_corpus
from helpers.data.files import Choices, Labelled, read_choices, read_labelled
from helpers.data.files.binary import class_names
from helpers.data.files.labelled import CLASS_NAMES
from helpers.data.sources import Folder, mirror_folder, read_split
from helpers.data.tasks import as_questions
from helpers.disk import exists
from helpers.errors import InputError

_HUB_ID = re.compile(r"((\w[\w.-]*)/\w[\w.-]*)(?::([\w.-]+))?", re.ASCII)
_FILE_ENDING = re.compile(r"\.(csv|tsv|txt|json|jsonl|ndjson|parquet|xlsx?|gz|zip)$", re.I)


@dataclass(frozen=True, eq=False)
class Input:
    """The data or the test data, as it was named and as it was read."""

    source: Source
    data: Labelled
    split_name: str | None = None  # of a corpus or a hub id

    def without_cells(self) -> Self:
        """Let go of the source's own cells, which may be large."""
        return replace(self, data=replace(self.data, source=None))

    def without_texts(self) -> Self:
        """Let go of the texts, once a sample has its own copy."""
        rows = self.data.rows.drop(columns="text")
        return replace(self, data=replace(self.data, rows=rows))


def read_inputs(request: Request, scored: Sequence[str] = ()) -> list[Input]:
    """Read the data, and then any test data. The last of them has the columns `scored` too."""
    if request.test is None:
        return [_read_input(request.data, request, [*request.columns, *scored], like=None)]
    first = _read_input(request.data, request, request.columns, like=None)
    return [first, _read_input(request.test, request, [*request.columns, *scored], like=first.data)]


def _read_input(source: Source, request: Request, keep: list[str], like: Labelled | None) -> Input:
    """Read labelled rows. Of a corpus or hub id, take the test split if there is a `like`."""
    if not isinstance(source, str | os.PathLike | pd.DataFrame):
        raise InputError(f"Pass a DataFrame, a path or a hub id, not a {type(source).__name__}.")
    if not isinstance(source, str) or exists(source):
        return Input(source, _read_table(source, request, keep, like))

    split = "train" if like is None else "test"
    if source in CATALOGUE:
        if split not in about(source).splits:
            split = "test"
        rows, request = _from_corpus(source, split, request)
    elif (rows := _from_hub(source, split, request.data_dir)) is None:
        return Input(source, _read_table(source, request, keep, like))
    try:
        return Input(source, _read_table(rows, request, keep, like), split)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _read_table(
    source: Source, request: Request, keep: list[str], like: Labelled | None
) -> Labelled:
    label, context, options = request.label, list(request.context), request.options
    if label is None and "label" in keep:  # a kept column is not guessed
        label = "label"
    if like is not None:
        context = context or list(like.contexts)
        options = options or option_columns(like)
    if options is not None:
        if request.text:  # beside options, a text can only be their question
            context = names([*context, request.text])
        return read_choices(
            source,
            options=options,
            context=context,
            label=label,
            answers=request.answers,
            keep=keep,
            like=like if isinstance(like, Choices) else None,
            encoding=request.encoding,
        )
    if request.answers is not None:
        raise InputError("--answers says how a label names an option, so it needs --options.")
    return read_labelled(
        source,
        text=request.text,
        context=context,
        label=label,
        keep=keep,
        like=like,
        encoding=request.encoding,
        all_columns=True,
    )


def option_columns(data: Labelled) -> tuple[str, ...] | None:
    """Name the columns of options, if the rows are questions."""
    return data.option_columns if isinstance(data, Choices) else None


def text_columns(data: Labelled) -> tuple[str, ...]:
    """Name the source's columns that the cues read: the text's, or the options'."""
    return option_columns(data) or (data.text_column,)


def _from_corpus(name: str, split: str, request: Request) -> tuple[pd.DataFrame, Request]:
    """Return a split of a named corpus, and the request with which to read it."""
    corpus, entry = load_corpus(name, data_dir=request.data_dir), about(name)
    rows = corpus.split(split).drop(columns=["group", "marked"], errors="ignore")
    request = replace(request, context=request.context or entry.contexts)
    if entry.choices:
        return as_questions(rows), replace(request, options="options", answers="from-0")
    return rows.assign(label=rows["label"].map(dict(enumerate(corpus.classes)))), request


def _from_hub(name: str, split: str, data_dir: Folder) -> pd.DataFrame | None:
    """Return a split of a hub id, or None for what looks like a path."""
    match = _HUB_ID.fullmatch(name)
    if not match or _FILE_ENDING.search(name) or exists(match[2]):
        return None
    table = read_split(match[1], match[3], split, mirror_folder(data_dir))
    rows = table.to_pandas(integer_object_nulls=True)
    rows.attrs[CLASS_NAMES] = class_names(table.schema)
    # The hub numbers classes from 0, and gives -1 to a row whose label is withheld.
    if "label" in rows and pd.api.types.is_integer_dtype(labels := rows["label"]):
        if (labels == -1).all():
            refuse_hidden_labels(labels, f"The {split} split of {name}")
        if (labels == 0).any():
            rows = rows.assign(label=labels.astype("Int64").mask(labels == -1))
    return rows


def source_name(source: Source | None) -> str | None:
    """Name a source for a report, without the folders above it."""
    if source is None or isinstance(source, pd.DataFrame):
        return None
    is_hub_id = isinstance(source, str) and not exists(source) and _HUB_ID.fullmatch(source)
    return cell_text(source if is_hub_id else Path(source).absolute().name)
