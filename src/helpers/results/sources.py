"""Systems' results, from the user's files, as the tidy table that `compare` takes."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from helpers.data.files.table import TABLE_SUFFIXES, naming, open_table
from helpers.data.report import Report
from helpers.disk import files_under
from helpers.errors import InputError
from helpers.results import harness
from helpers.results.roles import RUN, Columns
from helpers.results.scores import Part, constant, joined_up, read_scores, within

Source = str | os.PathLike[str]
_RUN_IN_PATH = re.compile(rf"[ _.-]*(?<![a-z]){RUN}[ _=-]?\d++(?![a-z])", re.I)


class Results(NamedTuple):
    """A table for `compare`, the metric that harness logs call for, and what was guessed."""

    table: pd.DataFrame
    metric: str | None
    notes: list[str]


def result_files(sources: Iterable[Source]) -> list[Path]:
    """List the files to read. A folder gives its harness logs or, if it has none, its tables."""
    files = []
    for source in sources:
        path = Path(os.path.expanduser(source))  # noqa: PTH111, as Path's raises on ~$a.xlsx
        if not path.is_dir():
            files.append(path)
            continue
        logs = sorted(file for file in path.rglob("samples_*") if harness.LOG.fullmatch(file.name))
        tables = [file for file in files_under(path) if TABLE_SUFFIXES & set(file.suffixes)]
        tables = [file for file in tables if not harness.TOTALS.fullmatch(file.name)]
        if not (logs or tables):
            raise InputError(
                f"{source}: The folder holds no table of results. (lm-evaluation-harness writes "
                "one only with --log_samples.)"
            )
        files += logs or tables
    return files


def read_results(
    *sources: Source, systems: Sequence[str] = (), metric: str | None = None, **columns: str | None
) -> Results:
    r"""Read long tables, wide ones, a file for each system or run, or lm-evaluation-harness logs.

    Parameters
    ----------
    *sources : str or path
        Files or folders.
    systems : list of str, optional
        The columns of a wide table. ``A`` also stands for ``A_seed1``, ``A_seed2`` and so on.
    metric : str, optional
        The metric that will be computed, which calls for predictions and not scores.
    **columns
        The `system`, `example`, `run`, `test_set`, `group`, `score`, `gold` or `prediction`, where
        its name is not a usual one, or "none".

    Examples
    --------
    >>> path = getfixture("tmp_path") / "results.csv"
    >>> _ = path.write_text("id,new,old\nq1,1,0\nq2,1,1\n")
    >>> read_results(path).table["system"].tolist()
    ['new', 'new', 'old', 'old']
    """
    files, report = result_files(sources), Report()
    asked = Columns(tuple(systems), metric, **columns)
    logs, parts = harness.Logs(asked, report), []
    for file in files:
        with naming(file):
            table = open_table(file, None, Report())
            is_log = harness.is_log(file, table)
            parts.append(logs.read(file, table) if is_log else read_scores(table, asked, report))
    metric = logs.finish()
    _name_by_path(files, parts)
    return Results(_stacked(files, parts), metric, list(dict.fromkeys(report.notes)))


def _name_by_path(files: list[Path], parts: list[Part]) -> None:
    """Take from a file's path what its columns do not say: its system, run or test set."""
    steps = [_steps(file) for file in files]
    runs = [" ".join(m[0].strip(" _.-") for m in _RUN_IN_PATH.finditer("/".join(s))) for s in steps]
    steps = [[_RUN_IN_PATH.sub("", step).strip(" _.-") for step in s] for s in steps]
    names = _distinct(steps)
    held = {frozenset(part["system"].categories) for part in parts if "system" in part}
    same_systems = len(held) == 1 and all("system" in part for part in parts)
    for part, name, run in zip(parts, names, runs, strict=True):
        rows = len(part["example"])
        if "system" not in part:
            part["system"] = constant(name, rows)
        elif same_systems and len(set(names)) > 1 and "test_set" not in part:
            part["test_set"] = constant(name, rows)
        part["run"] = within(run if len(set(runs)) > 1 else "", part.get("run", constant("", rows)))
        part.setdefault("test_set", constant("", rows))


def _steps(file: Path) -> list[str]:
    """Split a path, less its ending. A harness log is known by its folder."""
    *folders, name = Path(os.path.abspath(file)).parts  # noqa: PTH100, as resolve follows links
    return (
        folders if harness.LOG.fullmatch(name) else [*folders, Path(name.removesuffix(".gz")).stem]
    )


def _distinct(paths: list[list[str]]) -> list[str]:
    """Name each path by the steps that not all of them share, or else by its last."""
    paths = [list(filter(None, steps)) for steps in paths]
    start = _shared(paths)
    end = _shared([steps[start:][::-1] for steps in paths])
    return ["/".join(steps[start : len(steps) - end]) or steps[-1] for steps in paths]


def _shared(paths: list[list[str]]) -> int:
    """Count the steps with which all the paths begin."""
    return len(list(takewhile(lambda steps: len(set(steps)) == 1, zip(*paths, strict=False))))


def _stacked(files: list[Path], parts: list[Part]) -> pd.DataFrame:
    for file, part in zip(files, parts, strict=True):
        if odd := sorted(part.keys() ^ parts[0].keys()):
            raise InputError(f"Only one of {files[0]} and {file} gives the {odd[0]} of each row.")
    columns = {role: joined_up([part.pop(role) for part in parts]) for role in list(parts[0])}
    for role in ("example", "run"):  # so that the order of the files changes no random draw
        columns[role] = columns[role].reorder_categories(columns[role].categories.sort_values())
    return pd.DataFrame(columns, copy=False)
