"""Join the logs of lm-evaluation-harness: which are one system, and which are one test set."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from helpers.data.files.table import naming
from helpers.data.report import Report
from helpers.errors import InputError, unknown
from helpers.results.reading import logs
from helpers.results.reading.columns import NONE, Columns
from helpers.results.reading.harness_log import LIKELIHOOD, Log, wanted_names
from helpers.results.reading.harness_totals import agrees
from helpers.results.reading.parts import Reading, constant, within
from helpers.wording import listing

WHAT = "lm-evaluation-harness's logs"


def join_logs(
    found: Sequence[Log], asked: Columns, report: Report
) -> tuple[list[Reading], str | None]:
    """Give each log its part of the table, and give the metric if the logs hold labels."""
    _check_names(found, asked)
    firsts: dict[str, Log] = {}
    for log in found:
        with naming(log.file):
            _check_same_task(log, firsts.setdefault(log.task, log))
    report.notes.append(f"Read {listing(dict.fromkeys(log.choice for log in found))}.")
    if any(log.measure and log.measure.name == LIKELIHOOD for log in found):
        report.notes.append(
            "Under 'perplexity', a log holds each document's log-likelihood. The figures are means "
            "of those, so higher is better, and the perplexity is e to the minus that mean."
        )
    variants, test_sets = _variants(found), _test_sets(found, asked, report)
    places = [(log.file.parent, log.task) for log in found]
    runs = logs.run_numbers(list(zip(places, variants, strict=True)))
    readings = []
    for log, variant, run in zip(found, variants, runs, strict=True):
        if run != "1" and log.task:
            report.notes.append(f"Took the logs of a task in {log.file.parent.name!r} as its runs.")
        test_set, rows = test_sets.get(log.task, log.task), len(log.part["example"])
        part = log.part | {"test_set": constant(test_set, rows)}
        part["run"] = constant(run if log.task else "", rows)
        if test_set != log.task:
            part["example"] = within(log.task, part["example"])
        readings.append(Reading(part, log.measure, variant))
    return readings, _metric(found, asked)


def _check_names(found: Sequence[Log], asked: Columns) -> None:
    offered = {name for log in found for name in log.offered}
    if asked.score and (odd := set(wanted_names(asked)) - offered):
        raise unknown("metric or filter", min(odd), offered)


def _check_same_task(log: Log, first: Log) -> None:
    if any(a != b for a, b in zip(log.choice.split(","), first.choice.split(","), strict=False)):
        raise InputError(f"It holds {log.choice!r}, but {first.file} holds {first.choice!r}.")
    ours, theirs = log.hashes.align(first.hashes, join="inner")
    if len(odd := ours.index[ours != theirs]):
        raise InputError(
            f"Its documents are not those of {first.file}: doc_hash differs for {len(odd):,}, such "
            f"as doc_id {odd[0]}. Run both with one version of the task."
        )


def _metric(found: Sequence[Log], asked: Columns) -> str | None:
    """Choose the metric of the labels that gives the harness's own figure in every log."""
    if len({bool(log.metrics) for log in found}) > 1:
        raise InputError("The tasks' metrics are of different kinds. Compare them apart.")
    if not found[0].metrics:
        if asked.metric and not all(log.choice.split(",")[0] == asked.metric for log in found):
            raise InputError(f"{asked.metric} needs labels, which only f1 and mcc hold in logs.")
        return None
    shared = [kind for kind in found[0].metrics if all(kind in log.metrics for log in found)]
    is_checked = any(log.totals.score(log.task, log.choice) is not None for log in found)
    if asked.metric and (asked.score or asked.metric != "f1" or not is_checked):
        return asked.metric  # but a bare --metric f1 only chose the logs' key
    if not shared:
        raise InputError("The tasks' metrics are of different kinds. Compare them apart.")
    if len(shared) > 1 and not is_checked:
        raise InputError(
            "Each task chooses its kind of F1, and no results file beside the logs says which. "
            "Put it there, or add --metric f1, macro_f1 or weighted_f1."
        )
    return shared[0]


def _variants(found: Sequence[Log]) -> list[str]:
    """Name what sets each log apart from others in its folder, and its shots if those vary."""
    settings = [log.totals.settings for log in found]
    of_model = logs.variants([log.file.parent for log in found], settings)
    shots = [log.totals.shots(log.task) for log in found]
    by_task = defaultdict(set)
    for log, own in zip(found, shots, strict=True):
        by_task[log.task].add(own)
    names = []
    for log, name, own in zip(found, of_model, shots, strict=True):
        differs = own is not None and by_task[log.task] - {own, None}
        names.append(f"{name}, {own}-shot".removeprefix(", ") if differs else name)
    return names


def _test_sets(found: Sequence[Log], asked: Columns, report: Report) -> dict[str, str]:
    """Give each task the widest group whose score is the mean over all its documents."""
    if asked.test_set == NONE:
        return {log.task: "" for log in found}
    if asked.test_set == logs.BY_TASK:
        return {}
    by_run = defaultdict(list)
    for log in found:
        by_run[log.file.parent, log.totals.name].append(log)
    groups = {
        name: tasks for run in by_run.values() for name, tasks in run[0].totals.groups.items()
    }
    test_sets: dict[str, str] = {}
    for name in sorted(groups, key=lambda name: -len(groups[name])):
        tasks = groups[name]
        checks = {_is_pooled(name, tasks, run) for run in by_run.values()} - {None}
        if not checks or tasks & test_sets.keys():
            continue
        if all(checks):
            test_sets |= dict.fromkeys(tasks, name)
            note = f"Joined the {len(tasks)} tasks of {name!r}. --test-set task keeps them apart."
        else:
            note = (
                f"Kept the tasks of {name!r} apart, as its score in the results file is not the "
                "mean over these documents. --test-set none joins them all the same."
            )
        report.notes.append(note)
    return test_sets


def _is_pooled(group: str, tasks: set[str], run: Sequence[Log]) -> bool | None:
    """Say whether one run's logs add up to its score for a group, or None if it has no score."""
    members = [log for log in run if log.task in tasks]
    theirs = members[0].totals.score(group, members[0].choice) if members else None
    if theirs is None:
        return None
    if {log.task for log in members} != tasks or any(log.metrics for log in members):
        return False
    return agrees(np.concatenate([log.part["score"] for log in members]).mean(), theirs)
