"""Systems' results, from the user's files, as the tidy table that `compare` takes."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from helpers.data.files.table import TABLE_SUFFIXES, naming, open_table
from helpers.data.report import Report
from helpers.disk import files_under
from helpers.errors import InputError
from helpers.results.reading import harness
from helpers.results.reading.columns import Columns
from helpers.results.reading.parts import Part, concatenated
from helpers.results.reading.paths import name_by_path
from helpers.results.reading.tables import read_scores

Source = str | os.PathLike[str]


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
            if harness.is_log(file, table):
                parts.append(logs.read(file, table))
            else:
                parts.append(read_scores(table, asked, report))
    metric = logs.finish()
    name_by_path(files, parts)
    return Results(_stacked(files, parts), metric, list(dict.fromkeys(report.notes)))


def _stacked(files: list[Path], parts: list[Part]) -> pd.DataFrame:
    for file, part in zip(files, parts, strict=True):
        odd = part.keys() ^ parts[0].keys()
        if odd:
            raise InputError(f"Only one of {files[0]} and {file} gives the {min(odd)} of each row.")
    columns = {role: concatenated([part.pop(role) for part in parts]) for role in list(parts[0])}
    for role in ("example", "run"):  # so that the order of the files changes no random draw
        columns[role] = columns[role].reorder_categories(columns[role].categories.sort_values())
    return pd.DataFrame(columns, copy=False)
