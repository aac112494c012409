"""Find and keep records: in the user's folder first, and then in the shipped results."""

import time
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from filelock import FileLock

from helpers.disk import PROJECT, user_folder
from helpers.errors import InputError
from helpers.runs.corpora import Corpora
from helpers.runs.records import (
    Record,
    manifest_path,
    read_record,
    read_records,
    weights_folder,
    write_record,
)
from helpers.runs.specs import LR, Evaluation, Spec, Training

SHIPPED = PROJECT / "results"


class Contents(NamedTuple):
    """What a new record is to hold: its tables, and the fields of its manifest."""

    tables: dict[str, pd.DataFrame]
    details: dict[str, Any]


class Shelf:
    """The records that may be used. It computes nothing.

    Parameters
    ----------
    corpora
        A record is refused if it was made from other rows than these give.
    shipped : bool
        Look in the shipped results too.
    since : float
        Ignore records that were made before this time.
    """

    def __init__(self, corpora: Corpora, *, shipped: bool = True, since: float = 0.0) -> None:
        self.folder = user_folder()
        self._corpora, self._since = corpora, since
        self._folders = [self.folder, SHIPPED] if shipped else [self.folder]
        self._made_here: dict[str, Record] = {}
        self._stopwatch = _Stopwatch()

    def has(self, spec: Spec) -> bool:
        """Say whether a spec is recorded and undamaged."""
        return any(record.files() for record in self._candidates(spec))

    def has_weights(self, spec: Training) -> bool:
        """Say whether a network is trained and at hand. A correction needs only its model's."""
        model = spec.replace(mitigation=None) if spec.is_correction else spec
        return model.model != LR and any(map(weights_folder, self._candidates(model)))

    def recorded_seeds(self, specs: Iterable[Evaluation], seeds: Iterable[int]) -> list[int]:
        """Return those of `seeds` for which every one of `specs` is recorded."""
        specs = list(specs)
        return [seed for seed in seeds if all(self.has(spec.with_seed(seed)) for spec in specs)]

    def recorded(self, kind: str) -> list[Record]:
        """List the records of one kind. The user's hide shipped ones with the same key."""
        by_key: dict[str, Record] = {}
        for folder in reversed(self._folders):
            by_key |= {record.manifest["key"]: record for record in read_records(folder, kind)}
        return list(by_key.values())

    def obtain(
        self,
        spec: Spec,
        make: Callable[[], Contents],
        *,
        with_weights: bool = False,
        clean_up: Callable[[Record], None] | None = None,
    ) -> Record:
        """Find a spec's record, or else make it and keep it. Of two processes, one makes it."""
        if record := self._find(spec, with_weights):
            return record
        with self.lock(spec.key):
            if record := self._find(spec, with_weights):  # another process had it in hand
                return record
            record = write_record(self.folder, spec, *self._stopwatch.timed(make))
            self._made_here[spec.key] = record
            if clean_up:
                clean_up(record)
            return record

    def lock(self, name: str) -> FileLock:
        """Return a lock that every process using this folder shares. A kill releases it."""
        try:
            (self.folder / "locks").mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write to {self.folder}: {error.strerror}.") from error
        return FileLock(self.folder / "locks" / name)

    def check_download(self, name: str, fingerprint: str) -> None:
        """Refuse a split from the hub that is not the one behind the shipped results.

        A mirror needs no such check, as it is compared with each record that is looked up.
        """
        if SHIPPED not in self._folders or self._corpora.mirror:
            return
        if _shipped_fingerprints().get(name, fingerprint) != fingerprint:
            raise other_rows(name)

    def _find(self, spec: Spec, with_weights: bool) -> Record | None:
        differing: list[str] = []
        for record in self._candidates(spec):
            if with_weights and not weights_folder(record):
                continue
            differing = [
                name
                for name, seen in record.manifest["inputs"].items()
                if self._corpora.fingerprint_at_hand(name) not in (None, seen["fingerprint"])
            ]
            if not differing:
                return record
        if differing:
            raise other_rows(differing[0])
        return None

    def _candidates(self, spec: Spec) -> Iterator[Record]:
        key = spec.key
        for folder in self._folders:
            record = read_record(manifest_path(folder, spec.kind, key))
            if record is None or record.superseded or self._is_too_old(record):
                continue
            if folder == self.folder and not record.whole:  # done again; a shipped one is named
                continue
            fresh = self._made_here.get(key)
            yield fresh if fresh and fresh.manifest == record.manifest else record

    def _is_too_old(self, record: Record) -> bool:
        return datetime.fromisoformat(record.manifest["created"]).timestamp() < self._since


class _Stopwatch:
    """Times each record apart from those that it waits on, as an evaluation does on a training."""

    def __init__(self) -> None:
        self._claimed = np.zeros(2)  # by the clock, and on the processor

    def timed(self, make: Callable[[], Contents]) -> Contents:
        """Make a record's contents, and add the time that took to any from before a resume."""
        before = self._unclaimed()
        tables, details = make()
        spent = self._unclaimed() - before
        self._claimed += spent
        for name, seconds in zip(("seconds", "cpu_seconds"), spent, strict=True):
            details[name] = round(details.get(name, 0) + seconds, 2)
        return Contents(tables, details)

    def _unclaimed(self) -> np.ndarray:
        return np.array([time.monotonic(), time.process_time()]) - self._claimed


@cache
def _shipped_fingerprints() -> dict[str, str]:
    inputs = (record.manifest["inputs"] for record in read_records(SHIPPED, "evaluation"))
    return {name: seen["fingerprint"] for one in inputs for name, seen in one.items()}


def other_rows(name: str) -> InputError:
    """Build the error for a split that differs from the one behind a record."""
    if name.startswith("file:"):
        return InputError(
            "A record of your file was made from other rows than it gives now. Set recompute to "
            "true to replace that record, or STOPWORD_BIAS_HOME to a new folder to keep both."
        )
    return InputError(
        f"Your copy of {name} differs from the one that its record was made from. Use the "
        "original data, or set recompute to true to compute from your copy."
    )
