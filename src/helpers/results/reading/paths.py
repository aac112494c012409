"""What a file's path says that its columns do not: its system, its run or its test set."""

import os
import re
from itertools import takewhile
from pathlib import Path

from helpers.results.reading.harness_log import LOG
from helpers.results.reading.parts import Part, Reading, constant, count_rows, within
from helpers.stats.column_names import RUN

_RUN_IN_PATH = re.compile(rf"[ _.-]*(?<![a-z]){RUN}[ _=-]?\d++(?![a-z])", re.I)
_SEPARATORS = " _.-"


def name_by_path(files: list[Path], readings: list[Reading]) -> None:
    """Give each file's part the system, the run and the test set that it lacks."""
    parts = [reading.part for reading in readings]
    paths = [_steps(file) for file in files]
    runs = [_run(steps) for steps in paths]
    names = _distinct([_without_run(steps) for steps in paths])
    runs_differ = len(set(runs)) > 1
    are_test_sets = _hold_the_same_systems(parts) and len(set(names)) > 1
    for reading, name, run in zip(readings, names, runs, strict=True):
        part, rows = reading.part, count_rows(reading.part)
        system = f"{name} ({reading.variant})" if reading.variant else name
        part.setdefault("system", constant(system, rows))
        own_runs = part.get("run", constant("", rows))
        part["run"] = within(run if runs_differ else "", own_runs)
        part.setdefault("test_set", constant(name if are_test_sets else "", rows))


def _hold_the_same_systems(parts: list[Part]) -> bool:
    if not all("system" in part for part in parts):
        return False
    return len({frozenset(part["system"].categories) for part in parts}) == 1


def _steps(file: Path) -> list[str]:
    """Split a path, less its ending. A harness log is known by its folder."""
    *folders, name = Path(os.path.abspath(file)).parts  # noqa: PTH100, as resolve follows links
    if LOG.fullmatch(name):
        return folders
    return [*folders, Path(name.removesuffix(".gz")).stem]


def _run(steps: list[str]) -> str:
    """Find what names a run, such as "seed1", anywhere in a path."""
    matches = _RUN_IN_PATH.finditer("/".join(steps))
    return " ".join(match[0].strip(_SEPARATORS) for match in matches)


def _without_run(steps: list[str]) -> list[str]:
    shortened = (_RUN_IN_PATH.sub("", step).strip(_SEPARATORS) for step in steps)
    return [step for step in shortened if step]


def _distinct(paths: list[list[str]]) -> list[str]:
    """Name each path by the steps that not all of them share, or else by its last."""
    start = _shared(paths)
    end = _shared([steps[start:][::-1] for steps in paths])
    return ["/".join(steps[start : len(steps) - end]) or steps[-1] for steps in paths]


def _shared(paths: list[list[str]]) -> int:
    """Count the steps with which all the paths begin."""
    return len(list(takewhile(lambda steps: len(set(steps)) == 1, zip(*paths, strict=False))))
