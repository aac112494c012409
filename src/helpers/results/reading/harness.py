"""The sample logs of lm-evaluation-harness."""

import re
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from helpers.data.cells import is_compound, text_column
from helpers.data.files.columns import find_column
from helpers.data.files.grid import Table
from helpers.data.report import Report
from helpers.errors import InputError, unknown
from helpers.results.reading.columns import Columns
from helpers.results.reading.parts import Part, constant, labels_in, names_in, numbers_in
from helpers.wording import listing

_TIME = r"\d{4}-\d\d-\d\dT[\d.:-]+"
LOG = re.compile(rf"samples_(?P<task>.+)_(?P<time>{_TIME})\.jsonl?(\.gz)?")
TOTALS = re.compile(rf"results_{_TIME}\.json")
_NOT_METRICS = re.compile(r"(doc|target|arguments)(\..*)?|doc_id|(filtered_)?resps|filter|\w+_hash")
_OF_PAIRS = ("f1", "mcc")  # these hold a gold label and a prediction


def is_log(file: Path, table: Table) -> bool:
    """Know a log by its name or, if it was renamed, by its keys."""
    named = LOG.fullmatch(file.name) or "filtered_resps" in table.sample
    return bool(named) and "doc_id" in table.sample


class _First(NamedTuple):
    """The first log of a task, with which the others must agree."""

    file: Path
    choice: str  # METRIC, or METRIC,FILTER
    hashes: pd.Series  # of the documents, by doc_id


class Logs:
    """Reads logs in turn, and checks that they are of the same documents and metrics."""

    def __init__(self, asked: Columns, report: Report) -> None:
        self.asked, self.report = asked, report
        wanted = asked.score or asked.metric or ""
        self.named = [name.strip() for name in wanted.split(",") if name]  # metrics and filters
        self.offered: set[str] = set()  # the metrics and filters that the logs hold
        self.of_pairs: set[str | None] = set()  # which of _OF_PAIRS were read; None for a score
        self.first: dict[str, _First] = {}  # by task
        self.seen: set[tuple[Path, str]] = set()  # each log's folder and task

    def read(self, file: Path, table: Table) -> Part:
        """Read one metric under one filter. A log's task is a test set, and its time a run."""
        named = LOG.fullmatch(file.name)
        task, time = named.group("task", "time") if named else ("", "")
        group = [find_column(table.sample, self.asked.group)] if self.asked.group else []
        metric = self._choose("metric", _metrics(table.sample))
        keys = [name for name in ("doc_id", "doc_hash", "filter") if name in table.sample]
        rows, choice = table.take([*keys, *group, metric]), metric
        if "filter" in rows:
            chosen = self._choose("filter", rows["filter"].unique().tolist())
            rows, choice = rows[rows["filter"] == chosen], f"{metric},{chosen}"
        self._check(file, task, choice, rows)
        part = {"example": names_in(rows["doc_id"]), "test_set": constant(task, len(rows))}
        if group:
            part["group"] = names_in(rows[group[0]])
        return part | {"run": constant(time, len(rows))} | self._values(rows[metric])

    def finish(self) -> str | None:
        """Refuse a name that no log had. Give the metric to compute, if the logs hold labels."""
        if not self.first:
            return self.asked.metric  # no file was a log
        odd = set(self.named) - self.offered
        if self.asked.score and odd:
            raise unknown("metric or filter", min(odd), self.offered)
        if len(self.of_pairs) > 1:
            raise InputError("The tasks' metrics are of different kinds. Compare them apart.")
        (of_pairs,) = self.of_pairs
        metric = self.asked.metric
        if of_pairs is None and metric and metric not in self.offered:
            raise InputError(f"{metric} needs labels, which only f1 and mcc hold in logs.")
        choices = dict.fromkeys(first.choice for first in self.first.values())
        self.report.notes.append(f"Read {listing(choices)}.")
        if of_pairs is None:
            return None
        return metric or of_pairs

    def _choose(self, kind: str, offered: list[str]) -> str:
        self.offered.update(offered)
        fitting = [name for name in offered if name in self.named] or offered
        if not fitting:
            raise InputError("The log holds no metric.")
        if len(fitting) > 1:
            kept = [name for name in self.named if self.asked.score and name not in offered]
            raise InputError(
                f"The log has several {kind}s: {listing(offered)}. Name one, as in --score "
                f"{','.join([*kept, offered[0]])}."
            )
        return fitting[0]

    def _check(self, file: Path, task: str, choice: str, rows: pd.DataFrame) -> None:
        hashes = pd.Series(rows.get("doc_hash", pd.Series("", rows.index)).array, rows["doc_id"])
        hashes = hashes[(hashes != "") & ~hashes.index.duplicated()]
        other, its_choice, theirs = self.first.setdefault(task, _First(file, choice, hashes))
        if any(a != b for a, b in zip(choice.split(","), its_choice.split(","), strict=False)):
            raise InputError(f"It holds {choice!r}, but {other} holds {its_choice!r}.")
        ours, theirs = hashes.align(theirs, join="inner")
        odd = ours.index[ours != theirs]
        if len(odd):
            raise InputError(
                f"Its documents are not those of {other}: doc_hash differs for {len(odd):,}, such "
                f"as doc_id {odd[0]}. Run both with one version of the task."
            )
        if (file.parent, task) in self.seen and task:
            self.report.notes.append(
                f"Took the logs of a task in {file.parent.name!r} as its runs."
            )
        self.seen.add((file.parent, task))

    def _values(self, column: pd.Series) -> Part:
        if not any(map(is_compound, column)):
            self.of_pairs.add(None)
            return {"score": numbers_in(column)}
        holds_pairs = all(is_compound(cell) and len(cell) == 2 for cell in column)
        if column.name not in _OF_PAIRS or not holds_pairs:
            raise InputError(f"{column.name!r} is no score for each document. Name another metric.")
        self.of_pairs.add(str(column.name))
        return labels_in(column.str[0], column.str[1], self.report)


def _metrics(sample: pd.DataFrame) -> list[str]:
    """List a log's metrics. Older logs do not say which keys those are."""
    if "metrics" not in sample:
        return [name for name in sample if not _NOT_METRICS.fullmatch(name)]
    listed = text_column(sample["metrics"].explode()).unique()
    return [name for name in listed if name in sample]
