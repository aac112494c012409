"""Do a list of runs, here or on a Dask cluster, skipping what is done."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import Timeout

from helpers.disk import user_folder, write_atomically
from helpers.errors import InputError
from helpers.runs.records import Record
from helpers.runs.specs import LR, Evaluation, Training
from helpers.runs.store import Store

# Training seeds torch's global generator, so a worker with many threads still takes one run.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Run:
    """A training, and everything to evaluate while its weights are at hand."""

    training: Training
    evaluations: tuple[Evaluation, ...]


@dataclass(frozen=True)
class Outcome:
    """How a run ended: with no error, or with the first one."""

    run: Run
    error: str | None = None
    bad_input: bool = False


def describe(training: Training) -> str:
    """Name a training in one line."""
    parts = [Path(training.corpus).name, training.view, Path(training.model).name]
    if training.model == LR:
        parts.append(f"smoothing {training.smoothing:g}")
    else:
        parts += ["pretrained" if training.pretrained else "random", f"seed {training.seed}"]
        parts.append(f"rate {training.learning_rate:g}, batch {training.batch_size}")
    if training.balanced:
        parts.append("balanced")
    if training.mitigation:
        parts.append(training.mitigation)
    if training.train_size:
        parts.append(f"{training.train_size:,} rows")
    if training.dose is not None:
        parts.append(f"dose {training.dose:g}")
    return ", ".join(parts)


def grid_store(options: dict[str, Any]) -> Store:
    """Open the store for a grid. `recompute` sets the shipped results aside, but still resumes."""
    return Store(**options, resume=True)


def is_done(store: Store, run: Run) -> bool:
    """Say whether everything in a run is recorded."""
    return all(map(store.has, (run.training, *run.evaluations)))


def _failure(run: Run, error: Exception) -> Outcome:
    bad_input = isinstance(error, InputError)
    return Outcome(run, str(error) if bad_input else f"{type(error).__name__}: {error}", bad_input)


def _attempt(store: Store, run: Run) -> tuple[Outcome, list[Record]]:
    """Do as much of a run as can be done: one failure must not end a night's work."""
    try:
        store.train(run.training)
    except Exception as error:
        return _failure(run, error), []
    outcome = Outcome(run)
    records: list[Record] = []
    for evaluation in run.evaluations:
        try:
            records += store.evaluate(evaluation).records
        except Exception as error:
            outcome = outcome if outcome.error else _failure(run, error)
    return outcome, [store.train(run.training), *records]  # an evaluation may have retrained it


def run_here(runs: Sequence[Run], options: dict[str, Any]) -> Iterator[Outcome]:
    """Do the runs in this process. Other processes may share the list: each takes the next free."""
    store, waiting = grid_store(options), list(runs)
    for timeout in (0, -1):
        for run in waiting.copy():
            try:
                with store.shelf.lock(f"run-{run.training.key}").acquire(timeout=timeout):
                    outcome, _ = _attempt(store, run)
            except Timeout:
                continue
            waiting.remove(run)
            yield outcome


def _on_worker(run: Run, options: dict[str, Any]) -> tuple[Outcome, dict[str, bytes]]:
    with _ONE_AT_A_TIME:
        outcome, records = _attempt(grid_store(options | {"progress": False}), run)
    return outcome, {name: data for record in records for name, data in record.files().items()}


def run_on_cluster(runs: Sequence[Run], options: dict[str, Any], address: str) -> Iterator[Outcome]:
    """Do the runs on a Dask cluster, and bring their records back. Weights stay there."""
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: pip install '.[cluster]' in the project."
        ) from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    folder = user_folder()
    with client:
        futures = {
            client.submit(_on_worker, run, options, pure=False, priority=-order): run
            for order, run in enumerate(runs)
        }
        for future in as_completed(futures):
            try:
                outcome, files = future.result()
            except Exception as error:  # such as a run that kills each worker in turn
                outcome, files = _failure(futures[future], error), {}
            for name, content in files.items():
                write_atomically(folder / name, content)
            yield outcome
