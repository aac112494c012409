"""The scores or predictions that one table of results holds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from helpers.data.cells import fold, text_column
from helpers.data.files.grid import Table
from helpers.data.labels import SIDES, canonical, label_key, match_classes, read_labels
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.results.roles import (
    NONE,
    TEXT,
    Columns,
    Roles,
    as_numbers,
    find_roles,
    is_numeric,
    label_keys,
    matching,
    only,
    value_column,
    wide_columns,
)
from helpers.wording import listing, row_listing

Part = dict[str, Any]  # by role, an array with a value for each row. All but scores are Categorical

_TOTALS = ("total", "totals", "sum", "mean", "average", "avg", "overall", "all", "accuracy")
_KEYS = ("system", "test_set", "group", "run")
_FEWEST = 10  # examples that share a prompt or a task, for it to be a run or a test set


def constant(value: str, rows: int) -> pd.Categorical:
    """Repeat one name."""
    return pd.Categorical.from_codes(np.zeros(rows, np.int8), pd.Index([value], dtype="str"))


def names_in(*columns: pd.Series) -> pd.Categorical:
    """Name each row by its cells in some columns, none of which may be empty."""
    cells = [_filled(text_column(column), "value") for column in columns]
    return pd.Categorical(cells[0].str.cat(cells[1:], sep=" / ") if cells[1:] else cells[0])


def numbers_in(column: pd.Series) -> np.ndarray:
    """Read scores, which may be words such as "correct" and "wrong"."""
    numbers = as_numbers(column)
    hint = " (for predicted labels, name the column of gold ones)" * bool(numbers.isna().all())
    return _filled(numbers, f"score{hint}").to_numpy(float)


def labels_in(gold: pd.Series, said: pd.Series, report: Report, systems: Any = None) -> Part:
    """Read gold labels and predictions, which each of `systems` may spell in its own way."""
    truth, classes = canonical(_filled(read_labels(gold), "label"), Report())
    said = _filled(read_labels(said, classes), "label")
    parts = [(None, said)] if systems is None else said.groupby(systems, observed=True)
    matched = pd.concat(_matched(own, classes, report) for _, own in parts).loc[said.index]
    order = pd.Index(list(map(label_key, classes)), dtype="str")
    return {"gold": pd.Categorical(label_keys(truth), order), "prediction": pd.Categorical(matched)}


def _matched(said: pd.Series, classes: tuple[str, ...], report: Report) -> pd.Series:
    known = list(map(label_key, classes))
    keys = label_keys(said)
    respelt = keys.isin(SIDES.keys() - {"-1"}) & (len(known) == 2)  # -1 may mean no answer
    strange = ~(keys.isin(known) | respelt | keys.str.fullmatch(r"label_\d+"))
    strange &= strange.mean() < 0.5  # more would be classes under other names, which are refused
    if strange.any():
        report.notes.append(
            f"Counted as wrong what is no gold class in {said.name!r}: "
            f"{listing(keys[strange].unique(), 3)}."
        )
    keys[~strange] = label_keys(match_classes(said[~strange], classes, report))
    return keys


def _filled(column: pd.Series, what: str) -> pd.Series:
    if (gaps := column.isna() | column.isin(["", np.inf, -np.inf])).any():
        where = row_listing(column.index[gaps])
        raise InputError(f"Column {column.name!r} has no {what} in {where}.")
    return column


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
    joined = {role: joined_up([part[role] for part in parts]) for role in parts[0]}
    if not asked.systems and (len(names) == 1 or list(systems) == [""]):
        del joined["system"]  # it is one system's file, which its path names
    return joined


def _held(gold: pd.Series | None) -> str:
    return "scores" if gold is None else f"predictions of {gold.name!r}"


def within(outer: str, runs: pd.Categorical) -> pd.Categorical:
    """Start the names of some runs with that of the column or file that holds them."""
    return runs.rename_categories(lambda run: f"{outer} {run}".strip())


def joined_up(pieces: Sequence[Any]) -> Any:
    """Join arrays of scores, or of names."""
    return (
        np.concatenate(pieces) if isinstance(pieces[0], np.ndarray) else union_categoricals(pieces)
    )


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
    keys: Part = {}
    for role in _KEYS:
        outer = [keys[key] for key in ("system", "test_set") if key in keys]
        if names := [n for n in roles[role] if getattr(asked, role) or _divides(frame, n, outer)]:
            keys[role] = names_in(*(frame[name] for name in names))
            if names != [role]:
                report.notes.append(f"Took the {role.replace('_', ' ')} from {listing(names)}.")
    ids = [frame[name] for name in roles["example"]]
    if any(fold(str(column.iloc[-1])).rstrip(":") in _TOTALS for column in ids):
        raise InputError(f"Row {frame.index[-1]} sums up the others, and is no example. Remove it.")
    by = listing(roles["example"]) or "position, as no column names them"
    report.notes.append(f"Matched the examples by {by}.")
    if len(matching(TEXT, roles["example"])) == len(ids):  # two examples may share a text
        alike = [keys[role] for role in ("system", "test_set", "run") if role in keys] + ids
        place = frame.groupby(alike or np.zeros(len(frame)), observed=True).cumcount() + 1
        ids.append("number " + place.astype("str"))
    return frame, keys | {"example": names_in(*ids)}


def _divides(frame: pd.DataFrame, name: str, outer: list[Any]) -> bool:
    """Pass over an empty column, and a prompt or task that is an example's own."""
    if matching("prompts?( id)?|task( name)?", [name]):
        return frame.groupby([*outer, name], observed=True).size().median() >= _FEWEST
    return bool((frame[name].notna() & (frame[name].astype("str") != "")).any())


def _values(column: pd.Series, gold: pd.Series | None, systems: Any, report: Report) -> Part:
    return (
        {"score": numbers_in(column)} if gold is None else labels_in(gold, column, report, systems)
    )
