"""The sample logs of lm-evaluation-harness."""

import re
from pathlib import Path

import pandas as pd

from helpers.data.cells import is_compound, text_column
from helpers.data.files.columns import find_column
from helpers.data.files.grid import Table
from helpers.data.report import Report
from helpers.errors import InputError, unknown
from helpers.results.roles import Columns
from helpers.results.scores import Part, constant, labels_in, names_in, numbers_in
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


class Logs:
    """Reads logs in turn, and checks that they are of the same documents and metrics."""

    def __init__(self, asked: Columns, report: Report) -> None:
        self.asked, self.report = asked, report
        self.named = [
            name.strip() for name in str(asked.score or asked.metric or "").split(",") if name
        ]
        self.offered: set[str] = set()
        self.of_pairs: set[str | None] = set()
        self.first: dict[str, tuple[Path, str, pd.Series]] = {}  # by task: file, choice, hashes
        self.seen: set[tuple[Path, str]] = set()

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
        if self.first and self.asked.score and (odd := set(self.named) - self.offered):
            raise unknown("metric or filter", min(odd), self.offered)
        if len(self.of_pairs) > 1:
            raise InputError("The tasks' metrics are of different kinds. Compare them apart.")
        if self.of_pairs == {None} and self.asked.metric and self.asked.metric not in self.offered:
            raise InputError(
                f"{self.asked.metric} needs labels, which only f1 and mcc hold in logs."
            )
        if self.first:
            self.report.notes.append(f"Read {listing({one[1]: 0 for one in self.first.values()})}.")
            return (kind := self.of_pairs.pop()) and (self.asked.metric or kind)
        return self.asked.metric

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
        other, its_choice, theirs = self.first.setdefault(task, (file, choice, hashes))
        if any(a != b for a, b in zip(choice.split(","), its_choice.split(","), strict=False)):
            raise InputError(f"It holds {choice!r}, but {other} holds {its_choice!r}.")
        ours, theirs = hashes.align(theirs, join="inner")
        if len(odd := ours.index[ours != theirs]):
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
        if column.name not in _OF_PAIRS or {len(v) if is_compound(v) else 0 for v in column} != {2}:
            raise InputError(f"{column.name!r} is no score for each document. Name another metric.")
        self.of_pairs.add(str(column.name))
        return labels_in(column.str[0], column.str[1], self.report)


def _metrics(sample: pd.DataFrame) -> list[str]:
    """List a log's metrics. Older logs do not say which keys those are."""
    if "metrics" not in sample:
        return [name for name in sample if not _NOT_METRICS.fullmatch(name)]
    listed = text_column(sample["metrics"].explode()).unique()
    return [name for name in listed if name in sample]
