"""Load a corpus: a named one, or a file or folder of the user's."""

import os
import warnings
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import pandas as pd

from helpers.data.catalogue import CATALOGUE, SPLITS, Entry
from helpers.data.rows import balance, in_hash_order, turns
from helpers.data.sources import Folder, mirror_folder
from helpers.disk import consulted, content_hash, exists, short_names
from helpers.errors import InputError, unknown


class Corpus:
    """A corpus in splits. Each is read on first use, as a DataFrame with `text` and `label`.

    Attributes
    ----------
    name : str
    classes : tuple of str
        What the labels 0, 1, ... stand for.
    has_copies : bool
        Whether it is a file in which different rows had to be kept on one side of the split.
    """

    def __init__(
        self, name: str, entry: Entry, mirror: Path | None, balanced: frozenset[str]
    ) -> None:
        self.name, self.classes, self.has_copies = name, entry.classes, entry.has_copies
        self._entry, self._mirror, self._balanced = entry, mirror, balanced
        self._rows: dict[str, pd.DataFrame] = {}

    def __repr__(self) -> str:
        return f"Corpus({self.name!r}, classes={self.classes})"

    def split(self, name: str) -> pd.DataFrame:
        """Return the split called `name`."""
        if name not in self._entry.splits:
            raise unknown(f"split of {self.name}", name, self._entry.splits)
        if name not in self._rows:
            rows = self._entry.read(name, self._mirror).astype({"text": "str", "label": "int64"})
            if not rows["label"].between(0, len(self.classes) - 1).all():
                raise InputError(
                    f"The {name} split of {self.name} has labels outside 0 to "
                    f"{len(self.classes) - 1}."
                )
            rows = in_hash_order(rows)
            self._rows[name] = balance(rows) if name in self._balanced else rows
        return self._rows[name].copy()

    @property
    def train(self) -> pd.DataFrame:
        """The rows to fit on."""
        return self.split("train")

    @property
    def validation(self) -> pd.DataFrame:
        """The rows to choose settings on."""
        return self.split("validation")

    @property
    def test(self) -> pd.DataFrame:
        """The rows to report on."""
        return self.split("test")


def load_corpus(
    name: str | os.PathLike[str],
    *,
    data_dir: Folder = None,
    balanced: bool | Iterable[str] = False,
    keep: Iterable[str] = (),
) -> Corpus:
    """Load a corpus with the paper's splits.

    Parameters
    ----------
    name : str or path
        ``imdb``, ``rt``, ``twitter``, ``sst``, ``yelp`` or ``boolq``; ``starter`` or
        ``starter-rt``, which need no network; one of the others that the manual
        lists; or a file or folder of your own, which is split 70/10/20
        within each class, with copies and near-copies on one side.
    data_dir : path, optional
        A mirror folder to read instead of the hub. The default is ``STOPWORD_BIAS_DATA``.
    balanced : bool or iterable of str
        Cut every split, or the named ones, down to equal class sizes.
    keep : iterable of str
        Further columns to read from a file of your own. A named corpus has all of its own.

    Examples
    --------
    >>> corpus = load_corpus("starter-rt")
    >>> len(corpus.train), list(corpus.train.columns)
    (5971, ['text', 'label'])
    """
    name = check_corpus(name)
    if isinstance(balanced, bool):
        balanced = SPLITS if balanced else ()
    chosen = frozenset([balanced] if isinstance(balanced, str) else balanced)
    if wrong := chosen.difference(SPLITS):
        raise unknown("split", min(wrong), SPLITS)
    if name in CATALOGUE:
        corpus = Corpus(name, CATALOGUE[name], mirror_folder(data_dir), chosen)
    else:
        path, kept = consulted(Path(name)), (keep,) if isinstance(keep, str) else tuple(keep)
        corpus = Corpus(path.name, _own_entry(path, content_hash(path), kept), None, chosen)
    corpus.split(corpus._entry.splits[-1])  # so that a missing source is reported here
    return corpus


def corpus_label(name: str) -> str:
    """Name a corpus for a reader: a path is cut down to its last part."""
    return Path(name).name


def corpus_labels(names: Iterable[str]) -> dict[str, str]:
    """Name several corpora for a reader, with enough of their paths to tell them apart."""
    full = {name: check_corpus(name) for name in names}
    short = short_names(full.values())
    return {name: short[path] for name, path in full.items()}


def check_corpus(name: str | os.PathLike[str]) -> str:
    """Return a corpus's name in the catalogue, or its absolute path. Refuse anything else."""
    if isinstance(name, str) and name.lower() in CATALOGUE:
        return name.lower()
    path = Path(name).expanduser()
    if os.fspath(name) and exists(path):
        return str(path.absolute())
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"There is no file or folder {os.fspath(name)!r}.")
    raise unknown("corpus", os.fspath(name), CATALOGUE)


@lru_cache(maxsize=4)
def _own_entry(path: Path, _version: str, keep: tuple[str, ...]) -> Entry:
    from helpers.data.files import read_labelled
    from helpers.data.files.table import naming
    from helpers.data.split import THREE_WAYS, split

    data = read_labelled(path, keep=keep)
    rows = data.rows.assign(label=pd.Index(data.classes).get_indexer(data.rows["label"]))
    with naming(path):
        found = split(data, THREE_WAYS, order=turns(rows))
    for warning in found.warnings:
        warnings.warn(f"{path.name}: {warning}", stacklevel=3)
    rows = rows.loc[found.kin.rows.index]
    has_copies = len(set(found.copies)) < len(rows.drop_duplicates(["text", "label"]))
    return Entry(lambda side, _: rows[found.sides == side], data.classes, has_copies=has_copies)
