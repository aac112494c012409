"""The corpora that a store reads, each of them once."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import TypeVar

import pandas as pd

from helpers.data.catalogue import CATALOGUE
from helpers.data.corpora import Corpus, check_corpus, corpus_label, load_corpus
from helpers.data.labels import SIDES, label_key, match_classes
from helpers.data.report import Report
from helpers.data.rows import fingerprint
from helpers.data.sources import Folder, mirror_folder
from helpers.errors import InputError, Unavailable
from helpers.runs.specs import Evaluation, portable

T = TypeVar("T")


class Corpora:
    """Reads corpora from a mirror folder, or else from where they are published."""

    def __init__(self, data_dir: Folder = None) -> None:
        self.mirror = mirror_folder(data_dir)
        if self.mirror and not self.mirror.is_dir():
            raise InputError(f"The mirror folder {self.mirror} does not exist.")
        self.left_out: dict[str, str] = {}  # each corpus that `each` passed over, and why
        self.fingerprint_at_hand = cache(self._fingerprint_at_hand)
        self._read: dict[str, Corpus] = {}

    def get(self, name: str) -> Corpus:
        """Return a corpus. It is read once, or again if it is a file that has changed."""
        identity = portable("corpus", name)
        if identity not in self._read:
            self._read[identity] = load_corpus(name, data_dir=self.mirror)
        return self._read[identity]

    def open_if_own(self, name: str) -> None:
        """Read a corpus of the user's, so that its records are checked against its present rows."""
        if check_corpus(name) not in CATALOGUE:
            self.get(name)

    def each(self, function: Callable[[str], T], names: Iterable[str]) -> dict[str, T]:
        """Call a function on each corpus that can be had. If none can, say why the first cannot."""
        found, errors = {}, []
        for name in names:
            try:
                found[name] = function(name)
            except Unavailable as error:
                self.left_out.setdefault(corpus_label(name), str(error))
                errors.append(error)
        if errors and not found:
            raise errors[0]
        return found

    def class_numbers(self, spec: Evaluation) -> list[int]:
        """Match the classes of an evaluation's corpus to the numbers of its model's.

        They are matched by which is positive, if the evaluation says that, and otherwise by name.
        """
        known, classes = self.classes(spec.training.corpus), self.classes(spec.corpus)
        ours, theirs = (_positive_class(names, spec.positive) for names in (known, classes))
        if spec.positive and ours is not None and theirs is not None:
            return [0, 1] if ours == theirs else [1, 0]
        if classes != known:
            try:
                classes = tuple(match_classes(pd.Series(classes), known, Report()))
            except InputError:
                raise Unavailable(
                    f"The model knows the classes {', '.join(known)}, but "
                    f"{corpus_label(spec.corpus)} has {', '.join(classes)}. Classes are matched by "
                    "name, so rename the labels of one file."
                ) from None
        return [known.index(name) for name in classes]

    def classes(self, name: str) -> tuple[str, ...]:
        """Name a corpus's classes, with no download."""
        return CATALOGUE[name].classes if name in CATALOGUE else self.get(name).classes

    def _fingerprint_at_hand(self, name: str) -> str | None:
        """Fingerprint a split, such as "imdb/test", if that needs no download."""
        corpus, _, split = name.rpartition("/")
        if corpus.startswith("file:") and corpus in self._read:
            return fingerprint(self._read[corpus].split(split))
        if self.mirror and corpus in CATALOGUE and not corpus.startswith("starter"):
            with suppress(InputError):  # a mirror need not hold every corpus
                return fingerprint(self.get(corpus).split(split))
        return None


def _positive_class(classes: Sequence[str], named: Sequence[str]) -> int | None:
    """Find the one of two classes that is `named`, or else that is a word such as yes or true."""
    keys, wanted = list(map(label_key, classes)), set(map(label_key, named))
    found = [key for key in keys if key in wanted] or [key for key in keys if SIDES.get(key) == 1]
    return keys.index(found[0]) if len(keys) == 2 and len(found) == 1 else None
