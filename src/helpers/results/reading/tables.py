"""Read one table of results, which may be long, wide, or one system's."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.data.cells import fold, text_column
from helpers.data.files.grid import Table
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.results.reading.columns import (
    NONE,
    TEXT,
    Columns,
    Roles,
    find_roles,
    is_numeric,
    label_keys,
    matching,
    only,
    value_column,
    wide_columns,
)
from helpers.results.reading.parts import (
    Part,
    concatenated,
    constant,
    labels_in,
    names_in,
    numbers_in,
    within,
)
from helpers.wording import listing

_TOTALS = ("total", "totals", "sum", "mean", "average", "avg", "overall", "all", "accuracy")
_KEYS = ("system", "test_set", "group", "run")
_FEWEST = 10  # examples that share a prompt or a task, for it to be a run or a test set


def read_scores(table: Table, asked: Columns, report: Report) -> Part:
    """Read a long table, a wide one, or one system's."""
    roles = find_roles(table.sample, asked)
    if asked.systems or not (roles["system"] or roles["score"] or roles["prediction"]):
        return _read_wide(table, roles, asked, report)
    name = value_column(table.sample, roles, asked)
    frame, keys = _keyed(table, roles, [name], asked, report)
    gold = frame[only(roles, "gold")] if roles["gold"] else None
    report.notes.append(f"Read {name!r} as {_held(gold)}.")
    return keys | _values(frame[name], gold, keys.get("system"), report)


def _read_wide(table: Table, roles: Roles, asked: Columns, report: Report) -> Part:
    systems = wide_columns(table.sample, roles, asked.systems)
    names = [name for runs in systems.values() for name in runs.values()]
    frame, keys = _keyed(table, roles, names, asked, report)
    gold = frame[only(roles, "gold")] if roles["gold"] or asked.metric else None
    if gold is not None and not asked.gold:
        _check_predictions(gold, frame[names])
    report.notes.append(f"Read {listing(names, 6)} as {_held(gold)}.")
    stacked, parts = keys.get("run", constant("", len(frame))), []
    for system, runs in systems.items():
        for run, name in runs.items():
            own = {"system": constant(system, len(frame)), "run": within(run, stacked)}
            parts.append(keys | own | _values(frame[name], gold, None, report))
    whole = {role: concatenated([part[role] for part in parts]) for role in parts[0]}
    if not asked.systems and (len(names) == 1 or list(systems) == [""]):
        del whole["system"]  # it is one system's file, which its path names
    return whole


def _held(gold: pd.Series | None) -> str:
    return "scores" if gold is None else f"predictions of {gold.name!r}"


def _check_predictions(gold: pd.Series, columns: pd.DataFrame) -> None:
    """Refuse to guess that numbers beside gold labels are predictions, if they do not act so."""
    truth, beyond_chance = label_keys(text_column(gold)), []
    for _, column in columns.items():
        said = label_keys(text_column(column))
        chance = said.value_counts(normalize=True).mul(truth.value_counts(normalize=True)).sum()
        beyond_chance.append(not is_numeric(column) or (said == truth).mean() > chance + 0.05)
    if not any(beyond_chance):
        raise InputError(
            f"Cannot tell whether {listing(columns.columns, 3)} hold predictions of {gold.name!r}, "
            f"or scores. Choose with --gold {gold.name} or --gold {NONE}."
        )


def _keyed(
    table: Table, roles: Roles, values: list[str], asked: Columns, report: Report
) -> tuple[pd.DataFrame, Part]:
    """Take the columns in use, and read each row's system, test set, group, run and example."""
    used = [name for role in (*_KEYS, "example", "gold") for name in roles[role]]
    frame = table.take(list(dict.fromkeys([*used, *values])))
    keys = _keys(frame, roles, asked, report)
    return frame, keys | {"example": _examples(frame, roles["example"], keys, report)}


def _keys(frame: pd.DataFrame, roles: Roles, asked: Columns, report: Report) -> Part:
    keys: Part = {}
    for role in _KEYS:
        outer = [keys[key] for key in ("system", "test_set") if key in keys]
        names = roles[role]
        if not getattr(asked, role):
            names = [name for name in names if _divides(frame, name, outer)]
        if not names:
            continue
        keys[role] = names_in(*(frame[name] for name in names))
        if names != [role]:
            report.notes.append(f"Took the {role.replace('_', ' ')} from {listing(names)}.")
    return keys


def _examples(frame: pd.DataFrame, names: list[str], keys: Part, report: Report) -> pd.Categorical:
    """Name each row's example by its cells in the columns `names`, or else by its position."""
    ids = [frame[name] for name in names]
    if any(fold(str(column.iloc[-1])).rstrip(":") in _TOTALS for column in ids):
        raise InputError(f"Row {frame.index[-1]} sums up the others, and is no example. Remove it.")
    by = listing(names) or "position, as no column names them"
    report.notes.append(f"Matched the examples by {by}.")
    has_no_id = matching(TEXT, names) == names  # a text is none, as two examples may share it
    if has_no_id:
        alike = [keys[role] for role in ("system", "test_set", "run") if role in keys] + ids
        place = frame.groupby(alike or np.zeros(len(frame)), observed=True).cumcount() + 1
        ids.append("number " + place.astype("str"))
    return names_in(*ids)


def _divides(frame: pd.DataFrame, name: str, outer: list[Any]) -> bool:
    """Pass over an empty column, and a prompt or task that is an example's own."""
    if matching("prompts?( id)?|task( name)?", [name]):
        return frame.groupby([*outer, name], observed=True).size().median() >= _FEWEST
    return bool((frame[name].notna() & (frame[name].astype("str") != "")).any())


def _values(column: pd.Series, gold: pd.Series | None, systems: Any, report: Report) -> Part:
    if gold is None:
        return {"score": numbers_in(column)}
    return labels_in(gold, column, report, systems)
