"""Read one table of results, which may be long, wide, or one system's."""

from typing import Any

import pandas as pd

from helpers.data.cells import fold, text_column
from helpers.data.files.grid import Table
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.results.reading import wide
from helpers.results.reading.columns import (
    NONE,
    Columns,
    Roles,
    find_roles,
    is_right_or_wrong,
    only,
    value_column,
)
from helpers.results.reading.pairing import CLUE
from helpers.results.reading.parts import (
    Measure,
    Part,
    Reading,
    concatenated,
    constant,
    labels_in,
    names_in,
    numbers_in,
    within,
)
from helpers.stats.column_names import TEXT, divides, matching
from helpers.stats.measures import measure_of, measure_of_columns
from helpers.stats.roles import KEYS
from helpers.wording import listing

_TOTALS = ("total", "totals", "sum", "mean", "average", "avg", "overall", "all", "accuracy")


def read_scores(table: Table, asked: Columns, report: Report) -> Reading:
    """Read a long table, a wide one, or one system's."""
    roles = find_roles(table.sample, asked)
    if asked.systems or not (roles["system"] or roles["score"] or roles["prediction"]):
        systems = wide.find_systems(table.sample, roles, asked.systems)
        if asked.systems or sum(map(len, systems.values())) > 1:
            return _read_wide(table, systems, roles, asked, report)
        if asked.gold not in (None, NONE):  # the one column that holds gold classes
            roles["prediction"] = [name for runs in systems.values() for name in runs.values()]
    name = value_column(table.sample, roles, asked)
    frame, keys = _keyed(table, roles, [name], asked, report)
    gold = frame[only(roles, "gold")] if roles["gold"] else None
    report.notes.append(f"Read {name!r} as {_held(gold)}.")
    part = keys | _values(frame[name], gold, keys.get("system"), report)
    if gold is not None:
        return Reading(part)
    return Reading(part, Measure(measure_of(name if table.sample.shape[1] > 1 else "score")))


def _read_wide(
    table: Table, systems: wide.Systems, roles: Roles, asked: Columns, report: Report
) -> Reading:
    names = [name for runs in systems.values() for name in runs.values()]
    are_labels = wide.holds_labels(table.sample, names, roles, asked)
    frame, keys = _keyed(table, roles, names, asked, report)
    if not asked.systems:
        wide.check_alike(table.sample[names], are_scores=not are_labels)
    gold = frame[only(roles, "gold")] if are_labels else None
    report.notes.append(f"Read {listing(names, 6)} as {_held(gold)}.")
    stacked, parts = keys.get("run", constant("", len(frame))), []
    for system, runs in systems.items():
        for run, name in runs.items():
            own = {"system": constant(system, len(frame)), "run": within(run, stacked)}
            parts.append(keys | own | _values(frame[name], gold, None, report))
    whole = {role: concatenated([part[role] for part in parts]) for role in parts[0]}
    if not asked.systems and list(systems) == [""]:
        del whole["system"]  # it is one system's file, which its path names
    if are_labels:
        return Reading(whole)
    are_marks = all(is_right_or_wrong(table.sample[name]) for name in names)
    measure = measure_of_columns(names, are_marks=are_marks, may_ask=asked.lower_is_better is None)
    return Reading(whole, Measure(measure), is_guessed_wide="system" in whole and not asked.systems)


def _held(gold: pd.Series | None) -> str:
    return "scores" if gold is None else f"predictions of {gold.name!r}"


def _keyed(
    table: Table, roles: Roles, values: list[str], asked: Columns, report: Report
) -> tuple[pd.DataFrame, Part]:
    """Take the columns in use, and read each row's system, test set, group, run and example."""
    used = [name for role in (*KEYS, "example", "gold", "deterministic") for name in roles[role]]
    frame = table.take(list(dict.fromkeys([*used, *values])))
    keys, spare = _keys(frame, roles, asked, report), [n for n in table.sample if n not in values]
    if roles["example"]:
        keys["example"] = _examples(frame, roles["example"], keys, report)
        _refuse_repeats(table, keys, roles["example"], [n for n in spare if n not in used])
    elif spare and not asked.example:
        clues = table.take(spare)
        keys |= {CLUE + fold(name): pd.Categorical(text_column(clues[name])) for name in spare}
    for name in roles["deterministic"]:
        keys["deterministic"] = text_column(frame[name]).str.lower().isin(["true", "1"]).to_numpy()
    return frame, keys


def _keys(frame: pd.DataFrame, roles: Roles, asked: Columns, report: Report) -> Part:
    keys: Part = {}
    for role in KEYS:
        outer = [keys[key] for key in ("system", "test_set") if key in keys]
        names = roles[role]
        if not getattr(asked, role):
            names = [name for name in names if divides(frame, name, outer)]
        if not names:
            continue
        keys[role] = names_in(*(frame[name] for name in names))
        if names != [role]:
            report.notes.append(f"Took the {role.replace('_', ' ')} from {listing(names)}.")
    return keys


def _examples(frame: pd.DataFrame, names: list[str], keys: Part, report: Report) -> pd.Categorical:
    """Name each row's example by its cells in the columns `names`."""
    ids = [frame[name] for name in names]
    if any(fold(str(column.iloc[-1])).rstrip(":") in _TOTALS for column in ids):
        raise InputError(f"Row {frame.index[-1]} sums up the others, and is no example. Remove it.")
    report.notes.append(f"Matched the examples by {listing(names)}.")
    if matching(TEXT, names) == names:  # a text is no id, as two examples may share it
        alike = [keys[role] for role in ("system", "test_set", "run") if role in keys] + ids
        place = frame.groupby(alike, observed=True).cumcount() + 1
        ids.append("number " + place.astype("str"))
    return names_in(*ids)


def _refuse_repeats(table: Table, keys: Part, ids: list[str], spare: list[str]) -> None:
    """If an example recurs, and a spare column tells its rows apart, say how to use that."""
    roles = [role for role in ("system", "test_set", "run", "example") if role in keys]
    rows = pd.DataFrame({role: keys[role].codes for role in roles})
    if not spare or not rows.duplicated().any():
        return
    cells = {name: text_column(column) for name, column in table.take(spare).items()}
    for name in sorted(cells, key=lambda name: cells[name].nunique()):
        if not rows.assign(apart=cells[name].to_numpy()).duplicated().any():
            example, both = keys["example"][rows.duplicated().argmax()], ",".join([*ids, str(name)])
            raise InputError(
                f"The example {example!r} is there more than once, in rows that differ in "
                f"{name!r}. If those are parts of one example, add --example {both} --group "
                f"{ids[0]}. Or give {name} to --run, --system or --test-set."
            )


def _values(column: pd.Series, gold: pd.Series | None, systems: Any, report: Report) -> Part:
    if gold is None:
        return {"score": numbers_in(column)}
    return labels_in(gold, column, report, systems)
