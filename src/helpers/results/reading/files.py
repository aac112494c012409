"""Systems' results, from the user's files, as the tidy table that `compare` takes."""

import glob
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.data.files.table import TABLE_SUFFIXES, naming
from helpers.data.report import Report
from helpers.disk import files_under
from helpers.errors import InputError
from helpers.results.reading import harness
from helpers.results.reading.columns import Columns
from helpers.results.reading.direction import settle_measure
from helpers.results.reading.formats import is_inspect_log, open_results
from helpers.results.reading.gold import Gold, gold_file
from helpers.results.reading.harness_log import LOG, TOTALS, is_log, read_log
from helpers.results.reading.inspect_logs import read_inspect
from helpers.results.reading.logs import refuse_options
from helpers.results.reading.pairing import CLUE, pair_rows
from helpers.results.reading.parts import Measure, Part, Reading, concatenated, count_rows
from helpers.results.reading.paths import name_by_path
from helpers.results.reading.tables import read_scores
from helpers.stats.metrics import check_metric
from helpers.wording import listing

Source = str | os.PathLike[str]

_NO_SAMPLES = "lm-evaluation-harness writes each example's result only with --log_samples."


class Results(NamedTuple):
    """A table for `compare`, the options that it calls for, and how it was read."""

    table: pd.DataFrame
    metric: str | None
    notes: list[str]
    measure: Measure | None


def result_files(sources: Iterable[Source]) -> list[Path]:
    """List the files to read. A folder gives its logs or, if it has none, its tables."""
    files = []
    for path in (path for source in sources for path in _expanded(source)):
        files += _in_folder(path) if path.is_dir() else [path]
    if all(TOTALS.fullmatch(file.name) for file in files):
        raise InputError(f"There are only totals to read. {_NO_SAMPLES}")
    return [file for file in files if not TOTALS.fullmatch(file.name)]


def _expanded(source: Source) -> list[Path]:
    """Expand a wildcard that the shell has left, as those of Windows do."""
    name = os.path.expanduser(source)  # noqa: PTH111, as Path's raises on ~$a.xlsx
    matches = [] if os.path.lexists(name) else glob.glob(name, recursive=True)  # noqa: PTH207
    return list(map(Path, sorted(matches) or [name]))


def _in_folder(folder: Path) -> list[Path]:
    found = files_under(folder)
    logs = sorted(file for file in folder.rglob("samples_*") if LOG.fullmatch(file.name))
    tables = [file for file in found if TABLE_SUFFIXES & set(file.suffixes)]
    tables = [file for file in tables if not TOTALS.fullmatch(file.name)]
    unreadable = [file for file in found if file.suffix == ".eval"]  # the error says what to do
    files = logs or list(filter(is_inspect_log, tables)) or tables or unreadable
    if not files:
        raise InputError(f"{folder}: The folder holds no table of results. {_NO_SAMPLES}")
    return files


def read_results(
    *sources: Source,
    systems: Sequence[str] = (),
    metric: str | None = None,
    lower_is_better: bool | None = None,
    **columns: str | None,
) -> Results:
    r"""Read long tables, wide ones, a file for each system or run, or the logs of a harness.

    Parameters
    ----------
    *sources : str or path
        Files or folders.
    systems : list of str, optional
        The columns of a wide table. ``A`` also stands for ``A_seed1``, ``A_seed2`` and so on.
    metric : str, optional
        The metric that will be computed, which calls for predictions and not scores.
    lower_is_better : bool, optional
        The direction, where the scores' name and the harness do not give it.
    **columns
        The `system`, `example`, `run`, `test_set`, `group`, `score`, `gold` or `prediction`, where
        its name is not a usual one, or "none". `gold` may be a file.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "results.csv"
    >>> _ = path.write_text("id,new,old\nq1,1,0\nq2,1,1\n")
    >>> read_results(path).table["system"].tolist()
    ['new', 'new', 'old', 'old']
    """
    check_metric(metric)
    asked, report = Columns(tuple(systems), metric, lower_is_better, **columns), Report()
    files = result_files(sources)
    if gold := gold_file(asked.gold):
        files = [file for file in files if file.resolve() != gold.resolve()]
    if not files:
        raise InputError("There is no file of predictions, besides that of the gold labels.")
    readings, metric = _read_each(files, asked, report)
    name_by_path(files, readings)
    _refuse_measures_as_systems(files, readings)
    measure = settle_measure(readings, lower_is_better)
    table = _stacked(files, [reading.part for reading in readings], report)
    return Results(table, metric, list(dict.fromkeys(report.notes)), measure)


def _read_each(
    files: list[Path], asked: Columns, report: Report
) -> tuple[list[Reading], str | None]:
    """Read the files, which are all logs of one kind or all tables. Give the metric too."""
    if all(file.is_file() and is_inspect_log(file) for file in files):
        return read_inspect(files, asked, report), None
    labels = gold_file(asked.gold)
    gold = Gold(labels, asked) if labels else None
    logs, readings = [], []
    for file in files:
        with naming(file):
            if is_inspect_log(file):
                raise InputError("Inspect's logs cannot be compared with files of another kind.")
            table = open_results(file)
            if is_log(file, table):
                refuse_options(asked, harness.WHAT)
                logs.append(read_log(file, table, asked, report))
            else:
                labelled, options = gold.added_to(table) if gold else (table, asked)
                readings.append(read_scores(labelled, options, report))
    if logs and readings:
        raise InputError(f"{logs[0].file} is a harness's log, but not all the files are.")
    return harness.join_logs(logs, asked, report) if logs else (readings, asked.metric)


def _refuse_measures_as_systems(files: list[Path], readings: list[Reading]) -> None:
    """Wide files of the same examples may each be a system's, with a column for each measure."""
    first, *others = (reading.part for reading in readings)
    if not (others and all(reading.is_guessed_wide for reading in readings)):
        return

    def names(part: Part, role: str) -> object:
        return set(part[role].categories) if role in part else count_rows(part)

    for file, part in zip(files[1:], others, strict=True):
        if all(names(part, role) == names(first, role) for role in ("system", "run", "example")):
            raise InputError(
                f"{files[0]} and {file} have the same examples, and the same columns: "
                f"{listing(first['system'].categories)}. If each file is a system, name its "
                "--score COL. If each is a test set, name the --systems A,B."
            )


def _stacked(files: list[Path], parts: list[Part], report: Report) -> pd.DataFrame:
    if any("deterministic" in part for part in parts):
        for part in parts:
            part.setdefault("deterministic", np.zeros(count_rows(part), bool))
    for file, part in zip(files, parts, strict=True):
        odd = [role for role in part.keys() ^ parts[0].keys() if not role.startswith(CLUE)]
        if odd:
            raise InputError(f"Only one of {files[0]} and {file} gives the {min(odd)} of each row.")
    shared = [role for role in parts[0] if all(role in part for part in parts)]
    columns = {role: concatenated([part.pop(role) for part in parts]) for role in shared}
    if "example" not in columns:
        columns["example"] = pair_rows(pd.DataFrame(columns, copy=False), report)
    for role in ("example", "run"):  # so that the order of the files changes no random draw
        columns[role] = columns[role].reorder_categories(columns[role].categories.sort_values())
    kept = {role: column for role, column in columns.items() if not role.startswith(CLUE)}
    return pd.DataFrame(kept, copy=False)
