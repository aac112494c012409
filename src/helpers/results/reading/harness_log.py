"""One sample log of lm-evaluation-harness, checked against the results file beside it."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.data.cells import is_compound, text_column
from helpers.data.files.columns import find_column
from helpers.data.files.grid import Table
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.results.reading.columns import NONE, Columns
from helpers.results.reading.harness_totals import Totals, agrees
from helpers.results.reading.logs import check_known_direction
from helpers.results.reading.parts import Measure, Part, labels_in, names_in, numbers_in
from helpers.stats.measures import measure_of
from helpers.stats.metrics import OF_A_CORPUS, SACREBLEU, contributions
from helpers.wording import listing

_TIME = r"\d{4}-\d\d-\d\dT[\d.:-]+"
LOG = re.compile(rf"samples_(?P<task>.+)_(?P<time>{_TIME})\.jsonl?(\.gz)?")
TOTALS = re.compile(rf"results_{_TIME}\.json")
LIKELIHOOD = "log-likelihood"
_NOT_METRICS = re.compile(r"(doc|target|arguments)(\..*)?|doc_id|(filtered_)?resps|filter|\w+_hash")
# These hold a gold label and a prediction, from which a task computes one of some metrics.
_OF_PAIRS = {"f1": ("f1", "macro_f1", "weighted_f1", "accuracy"), "mcc": ("mcc",)}


@dataclass(frozen=True)
class Log:
    """One metric of one task, under one filter."""

    file: Path
    task: str
    choice: str  # METRIC, or METRIC,FILTER
    offered: set[str]  # all its metrics and filters
    hashes: pd.Series  # of the documents, by doc_id
    part: Part
    totals: Totals
    measure: Measure | None  # of scores; labels have `metrics` instead
    metrics: tuple[str, ...]  # those that give the harness's own figure from the labels


def is_log(file: Path, table: Table) -> bool:
    """Know a log by its name or, if it was renamed, by its keys."""
    named = LOG.fullmatch(file.name) or "filtered_resps" in table.sample
    return bool(named) and "doc_id" in table.sample


def wanted_names(asked: Columns) -> list[str]:
    """List the metrics and filters that the user named."""
    return [name.strip() for name in (asked.score or asked.metric or "").split(",") if name]


def read_log(file: Path, table: Table, asked: Columns, report: Report) -> Log:
    """Read the metric and the filter that were named, or the only ones."""
    named = LOG.fullmatch(file.name)
    task, time = named.group("task", "time") if named else ("", "")
    group = [] if asked.group in (None, NONE) else [find_column(table.sample, str(asked.group))]
    offered = _metrics(table.sample)
    metric = choice = _choose("metric", offered, asked)
    keys = [name for name in ("doc_id", "doc_hash", "filter") if name in table.sample]
    rows = table.take(list(dict.fromkeys([*keys, *group, metric])))
    if "filter" in rows:
        filters = rows["filter"].unique().tolist()
        chosen = _choose("filter", filters, asked)
        rows, choice = rows[rows["filter"] == chosen], f"{metric},{chosen}"
        offered += filters
    elif rows["doc_id"].duplicated().any():
        raise InputError(
            "This is a log of an old lm-evaluation-harness, with a line for each document and "
            "filter, which does not say which filter is which. Run the task again with a current "
            "version, or keep only one filter's lines."
        )
    part = {"example": names_in(rows["doc_id"])} | _values(rows[metric], report)
    if group:
        part["group"] = names_in(rows[group[0]])
    hashes = pd.Series(rows.get("doc_hash", pd.Series("", rows.index)).array, rows["doc_id"])
    hashes = hashes[(hashes != "") & ~hashes.index.duplicated()]
    totals = Totals.beside(file.parent, time)
    theirs = totals.score(task, choice)
    if theirs is None:
        report.notes.append("No results file beside a log gives its score, to check ours against.")
    measure, metrics = None, _matching_metrics(part, metric, theirs)
    if "score" in part:
        measure = _measure(part["score"], metric, theirs, totals.lower_is_better(task, metric))
        if measure.lower_is_better is None:
            check_known_direction(metric, asked)
    return Log(file, task, choice, set(offered), hashes, part, totals, measure, metrics)


def _metrics(sample: pd.DataFrame) -> list[str]:
    """List a log's metrics. Older logs do not say which keys those are."""
    if "metrics" not in sample:
        return [name for name in sample if not _NOT_METRICS.fullmatch(name)]
    listed = text_column(sample["metrics"].explode()).unique()
    return [name for name in listed if name in sample]


def _choose(kind: str, offered: list[str], asked: Columns) -> str:
    named = wanted_names(asked)
    fitting = [name for name in offered if name in named] or offered
    if not fitting:
        raise InputError("The log holds no metric.")
    if len(fitting) > 1:
        kept = [name for name in named if asked.score and name not in offered]
        raise InputError(
            f"The log has several {kind}s: {listing(offered)}. Name one, as in --score "
            f"{','.join([*kept, offered[0]])}."
        )
    return fitting[0]


def _values(column: pd.Series, report: Report) -> Part:
    if not any(map(is_compound, column)):
        return {"score": numbers_in(column)}
    if re.search(OF_A_CORPUS, str(column.name), re.I):
        raise InputError(f"{column.name!r} holds texts, and no score for each. {SACREBLEU}")
    holds_pairs = all(is_compound(cell) and len(cell) == 2 for cell in column)
    if column.name not in _OF_PAIRS or not holds_pairs:
        raise InputError(f"{column.name!r} is no score for each document. Name another metric.")
    return labels_in(column.str[0], column.str[1], report)


def _measure(scores: np.ndarray, metric: str, theirs: float | None, lower: bool | None) -> Measure:
    """Say what the scores are, once their mean has given the harness's own figure."""
    ours, measure = scores.mean(), Measure(measure_of(metric), lower)
    if metric == "perplexity" and (scores <= 0).all():
        ours, measure = np.exp(-ours), Measure(LIKELIHOOD, lower_is_better=False)
    if theirs is not None and not agrees(ours, theirs):
        raise _not_its_own(metric, f"{ours:.4g}", theirs)
    return measure


def _matching_metrics(part: Part, metric: str, theirs: float | None) -> tuple[str, ...]:
    """Find which kinds of a metric give the harness's own figure, if the log holds labels."""
    if "gold" not in part:
        return ()
    if theirs is None:
        return _OF_PAIRS[metric]
    gold, said = np.asarray(part["gold"]), np.asarray(part["prediction"])
    kinds = [kind for kind in _OF_PAIRS[metric] if kind != "f1" or len(set(gold)) == 2]
    ours = {kind: contributions(said, metric, gold=gold, metric=kind).mean() for kind in kinds}
    if not (matching := tuple(kind for kind in kinds if agrees(ours[kind], theirs))):
        raise _not_its_own(metric, ", ".join(f"{ours[k]:.4g} as {k}" for k in kinds), theirs)
    return matching


def _not_its_own(metric: str, ours: str, theirs: float) -> InputError:
    return InputError(
        f"From this log {metric!r} is {ours}, but the harness's results file says {theirs:.4g}. "
        "The log may be cut short, or the task may sum up its scores in its own way. Run it "
        "again, or name another metric with --score."
    )
