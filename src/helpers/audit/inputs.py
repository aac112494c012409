"""Read what an audit is given: a table, a file, a corpus's name or a hub id."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard

import pandas as pd

from helpers.data.catalogue import CATALOGUE, about, refuse_hidden_labels
from helpers.data.cells import cell_text
from helpers.data.corpora import load_corpus
from helpers.data.files import Choices, Labelled, read_choices, read_labelled
from helpers.data.files.binary import class_names
from helpers.data.files.labelled import CLASS_NAMES, numbered
from helpers.data.files.table import open_original
from helpers.data.files.writing import Original, json_lines
from helpers.data.labels import Numbered
from helpers.data.sources import Folder, mirror_folder, read_split
from helpers.data.tasks import as_questions
from helpers.disk import consulted, exists, files_under
from helpers.errors import InputError
from helpers.text.stopwords import StopList, read_list_file
from helpers.text.words import tokenise

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame

_HUB_ID = re.compile(r"((\w[\w.-]*)/\w[\w.-]*)(?::([\w.-]+))?", re.ASCII)
_LIKE_A_PATH = re.compile(r"[^,]*\.[a-z]{2,4}|[^,\s]*[/\\][^,\s]*")
_FILE_ENDING = re.compile(r"\.(csv|tsv|txt|json|jsonl|ndjson|parquet|xlsx?|gz|zip)$", re.I)


def read(source: Source, like: Labelled | None, data_dir: Folder, **how: Any) -> Labelled:
    """Read labelled rows. Of a corpus or hub id, take the test split if there is a `like`."""
    if not isinstance(source, str | os.PathLike | pd.DataFrame):
        raise InputError(f"Pass a DataFrame, a path or a hub id, not a {type(source).__name__}.")
    if how["label"] is None and "label" in how["keep"]:  # a kept column is not guessed
        how["label"] = "label"
    split = "train" if like is None else "test"
    if isinstance(source, str) and source in CATALOGUE and not exists(source):
        split = split if split in about(source).splits else "test"
        fetched, how = _corpus(source, split, data_dir, how)
    elif (fetched := _fetch(source, split, data_dir) if isinstance(source, str) else None) is None:
        return _read(source, like, **how)
    try:
        found = _read(fetched, like, **how)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    return replace(found, notes=(f"Read the {split} split of {source}.", *found.notes))


def _read(
    source: Source,
    like: Any,
    *,
    text: str | None,
    context: list[str],
    options: str | Sequence[str] | None,
    answers: str | None,
    **how: Any,
) -> Labelled:
    if like is not None:
        context, options = context or list(like.contexts), options or option_columns(like)
    if options is not None:  # beside options, a text can only be their question
        context = names([*context, *filter(None, [text])])
        return read_choices(
            source, options=options, context=context, answers=answers, like=like, **how
        )
    if answers is not None:
        raise InputError("--answers says how a label names an option, so it needs --options.")
    return read_labelled(source, text=text, context=context, like=like, all_columns=True, **how)


def is_path(source: object) -> TypeGuard[str | os.PathLike[str]]:
    """Say whether a source names a file or a folder."""
    return isinstance(source, str | os.PathLike) and exists(os.path.expanduser(source))  # noqa: PTH111


def original(source: Source, data: Labelled, encoding: str | None) -> Original:
    """Give a way to write rows of `data`: a file's own format, or else JSON Lines."""
    if is_path(source):
        return open_original(source, encoding)
    if isinstance(source, pd.DataFrame):
        cells = numbered(source)
        if any(source.index.names) or not pd.api.types.is_integer_dtype(source.index):
            ids = source.index.to_frame().set_axis(cells.index)  # they are not row numbers
            ids.columns = [name or "index" for name in source.index.names]
            cells = numbered(
                pd.concat([ids.drop(columns=cells.columns, errors="ignore"), cells], axis=1)
            )
        return json_lines.from_frame(cells)
    assert data.source is not None
    named = {data.label_column: data.rows["label"]} if isinstance(data.classes, Numbered) else {}
    return json_lines.from_frame(data.source.assign(**named))


def option_columns(data: Labelled) -> tuple[str, ...] | None:
    """Name the columns of options, if the rows are questions."""
    return data.option_columns if isinstance(data, Choices) else None


def language(source: Source) -> str:
    """Name the stop words of a corpus. Those of anything else are English."""
    return about(source).language if isinstance(source, str) and not exists(source) else "english"


def _corpus(
    name: str, split: str, data_dir: Folder, how: dict[str, Any]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Return a split of a named corpus, and the options with which to read it."""
    corpus, entry = load_corpus(name, data_dir=data_dir), about(name)
    rows = corpus.split(split).drop(columns=["group", "marked"], errors="ignore")
    how = how | {"context": how["context"] or list(entry.contexts)}
    if entry.choices:
        return as_questions(rows), how | {"options": "options", "answers": "from-0"}
    return rows.assign(label=rows["label"].map(dict(enumerate(corpus.classes)))), how


def _fetch(name: str, split: str, data_dir: Folder) -> pd.DataFrame | None:
    """Return a split of a hub id, or None for what looks like a path."""
    if exists(name):
        return None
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


def read_word_list(source: StopList, encoding: str | None) -> list[str]:
    """Read the user's own words and phrases: those given, or a file's. Commas part them."""
    if isinstance(source, str | os.PathLike):
        path, given = Path(os.path.expanduser(source)), os.fspath(source)  # noqa: PTH111
        if exists(path) and path.is_file():
            given = read_list_file(consulted(path), encoding)
        elif isinstance(source, os.PathLike) or _LIKE_A_PATH.fullmatch(given):
            raise InputError(f"There is no word list {given!r}. If it is a phrase, add a comma.")
        source = re.split("[,\n，、]", given)
    if not (entries := [entry.strip() for entry in map(str, source) if tokenise(entry)]):
        raise InputError("The word list holds no words.")
    return entries


def files_read(*sources: object) -> Iterator[Path]:
    """List the files behind some options, so that no output replaces one."""
    for source in filter(is_path, sources):
        yield from files_under(Path(source).expanduser())


def names(given: str | Iterable[str]) -> list[str]:
    """List one column's name or several, each once."""
    return [given] if isinstance(given, str) else list(dict.fromkeys(given))
