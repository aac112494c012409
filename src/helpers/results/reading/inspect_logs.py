"""The JSON logs of Inspect. A model is a system, a task is a test set, and an epoch is a run."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from helpers.data import limits
from helpers.data.files.table import naming
from helpers.data.report import Report
from helpers.errors import InputError, unknown
from helpers.results.reading import logs
from helpers.results.reading.columns import NONE, Columns, as_numbers
from helpers.results.reading.parts import Measure, Reading, constant, names_in, within
from helpers.stats.measures import measure_of
from helpers.wording import listing

_GRADES = {"C": 1, "P": 0.5, "I": 0, "N": 0}  # correct, partly correct, incorrect, no answer


class _Log(NamedTuple):
    model: str
    task: str
    settings: logs.Settings  # of the model
    task_settings: logs.Settings
    measure: Measure
    rows: pd.DataFrame  # id, epoch, score, and perhaps group


def read_inspect(files: Sequence[Path], asked: Columns, report: Report) -> list[Reading]:
    """Read one scorer's values from each log."""
    logs.refuse_options(asked, "Inspect's logs")
    if asked.metric:
        raise InputError("--metric needs labels, and Inspect's logs hold scores. Use --score.")
    found = []
    for file in files:
        with naming(file):
            found.append(_read(file, asked, report))
    of_model = logs.variants([log.model for log in found], [log.settings for log in found])
    of_task = logs.variants([log.task for log in found], [log.task_settings for log in found])
    systems = [
        f"{log.model} ({', '.join(filter(None, both))})" if any(both) else log.model
        for log, *both in zip(found, of_model, of_task, strict=True)
    ]
    runs = logs.run_numbers([(name, log.task) for name, log in zip(systems, found, strict=True)])
    return [_reading(*one, asked) for one in zip(found, systems, runs, strict=True)]


def _reading(log: _Log, system: str, run: str, asked: Columns) -> Reading:
    rows, is_pooled = log.rows, asked.test_set == NONE
    part = {
        "system": constant(system, len(rows)),
        "test_set": constant("" if is_pooled else log.task, len(rows)),
        "run": within(run, names_in(rows["epoch"])),
        "example": within(log.task if is_pooled else "", names_in(rows["id"])),
        "score": rows["score"].to_numpy(float),
    }
    if "group" in rows:
        part["group"] = names_in(rows["group"].rename(asked.group))
    return Reading(part, log.measure)


def _read(file: Path, asked: Columns, report: Report) -> _Log:
    try:
        log = json.loads(limits.read_bytes(file))
    except ValueError as error:
        raise InputError(f"This log of Inspect's is truncated or damaged: {error}.") from None
    if log["status"] != "success":
        raise InputError(f"This run did not finish: its status is {log['status']!r}. Leave it out.")
    samples, about = log.get("samples"), log["eval"]
    if not samples:
        raise InputError("This log holds no samples. Run Inspect without --no-log-samples.")
    values = pd.DataFrame(map(_values, samples), dtype=object)
    scorer = _scorer(list(values), asked.score)
    report.notes.append(f"Read the scorer {scorer!r}, with each epoch as a run.")
    rows = pd.DataFrame(samples, columns=["id", "epoch"])
    rows["score"] = as_numbers(values[scorer].map(lambda value: _GRADES.get(str(value), value)))
    if len(lacking := rows["id"][rows["score"].isna()]):
        raise InputError(f"{scorer!r} gave no score to the samples {listing(lacking, 5)}.")
    if asked.group not in (None, NONE):
        rows["group"] = [(sample.get("metadata") or {}).get(asked.group) for sample in samples]
    measure = Measure("accuracy")
    if not values[scorer].isin(list(_GRADES)).all():
        logs.check_known_direction(scorer, asked)
        measure = Measure(measure_of(scorer))
    settings = (about.get("model_args") or {}) | (about.get("model_generate_config") or {})
    task_settings = {"solver": about.get("solver")} | (about.get("task_args") or {})
    return _Log(about["model"], about["task"], settings, task_settings, measure, rows)


def _values(sample: dict[str, Any]) -> dict[str, Any]:
    """Give a sample's value by each scorer, or by each key of a scorer that gives several."""
    values: dict[str, Any] = {}
    for scorer, score in (sample.get("scores") or {}).items():
        if isinstance(score["value"], dict):
            values |= {f"{scorer}.{key}": value for key, value in score["value"].items()}
        else:
            values[scorer] = score["value"]
    return values


def _scorer(offered: list[str], wanted: str | None) -> str:
    if not offered:
        raise InputError("This log holds no scores. Score it first, with: inspect score")
    fitting = [name for name in offered if name in wanted.split(",")] if wanted else offered
    if not fitting:
        raise unknown("scorer", str(wanted), offered)
    if len(fitting) > 1:
        raise InputError(f"The log has several scorers. Give --score one of: {listing(offered)}.")
    return fitting[0]
