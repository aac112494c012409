"""Read a tidy table of scores as each system's runs, and refuse what would be counted wrongly."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from helpers.errors import InputError, unknown
from helpers.stats import checks
from helpers.stats.resampling import Metric
from helpers.stats.seeds import contributions
from helpers.stats.tallies import METRICS

ROLES = ("system", "example", "score", "run", "test_set", "group", "gold", "prediction")


@dataclass(frozen=True, eq=False)
class Runs:
    """One system on one test set. A table has a row for each run and a column for each example.

    Under a `metric`, each example's score is its share of that metric.
    """

    name: Hashable
    scores: pd.DataFrame
    groups: np.ndarray | None
    metric: Metric | None
    gold: np.ndarray | None = None
    predictions: Any = None

    def in_order_of(self, other: "Runs") -> Self:
        """Match the examples to another system's, by their names."""
        examples = other.scores.columns
        if len(odd := examples.symmetric_difference(self.scores.columns, sort=False)):
            raise InputError(
                f"{other.name!r} and {self.name!r} were not scored on the same examples: "
                f"{len(odd):,} belong to only one, such as {odd.tolist()[0]!r}."
            )
        predictions = None if self.predictions is None else self.predictions[examples]
        return replace(self, scores=self.scores[examples], predictions=predictions)


def read_runs(
    scores: pd.DataFrame, columns: Mapping[str, str | None], metric: Metric | None
) -> dict[Hashable, dict[Hashable, Runs]]:
    """Return each test set's systems, in the order in which they first appear."""
    table, metric = _by_role(scores, columns, metric)
    found: dict[Hashable, dict[Hashable, Runs]] = {}
    for test_set, rows in table.groupby("test_set", sort=False):
        for role in {"gold", "group"} & set(rows):
            if (rows.groupby("example")[role].nunique() > 1).any():
                raise InputError(f"An example has more than one {role}. Is it in two test sets?")
        systems = rows.groupby("system", sort=False)
        found[test_set] = {name: _runs(name, own, metric) for name, own in systems}
    return found


def _by_role(
    scores: pd.DataFrame, columns: Mapping[str, str | None], metric: Metric | None
) -> tuple[pd.DataFrame, Metric | None]:
    """Name each column by its role, and settle whether scores are given or computed."""
    if not isinstance(scores, pd.DataFrame):
        raise InputError(f"scores must be a DataFrame, not a {type(scores).__name__}.")
    for role, name in columns.items():
        checks.choice(role, "option", ROLES)
        if name is not None and name not in scores:
            raise unknown("column", str(name), map(str, scores))
    names = {role: role for role in ROLES if role in scores} | dict(columns)
    given = {role: name for role, name in names.items() if name is not None}
    if metric is None and "gold" in given and ("score" not in given or columns.get("gold")):
        metric = "accuracy"
    if metric is not None:
        checks.choice(metric, "metric", METRICS)
    needed = ["system", "example", *(["gold", "prediction"] if metric else ["score"])]
    if lacking := [role for role in needed if role not in given]:
        raise InputError(f"The table has no column {lacking[0]!r}. Name it, with {lacking[0]}=.")
    used = [role for role in given if role in (*needed, "run", "test_set", "group")]
    table = pd.DataFrame({role: scores[given[role]].to_numpy() for role in used})
    if gaps := [role for role in used if table[role].isna().any()]:
        row = scores.index[table[gaps[0]].isna()].tolist()[0]
        raise InputError(f"The column {given[gaps[0]]!r} has a missing value in row {row!r}.")
    return table.assign(**{role: "" for role in ("run", "test_set") if role not in used}), metric


def _runs(name: Hashable, rows: pd.DataFrame, metric: Metric | None) -> Runs:
    if (twice := rows.duplicated(["run", "example"])).any():
        raise InputError(
            f"{name!r} has the example {rows['example'][twice].tolist()[0]!r} more than once, and "
            "it would count twice. Tell its rows apart by a column 'run', or 'test_set'."
        )
    wide = rows.pivot(index="run", columns="example", values="prediction" if metric else "score")
    if wide.isna().any(axis=None):
        raise InputError(f"The runs of {name!r} do not all have the same examples.")
    examples = rows.drop_duplicates("example").set_index("example").loc[wide.columns]
    groups = examples["group"].to_numpy() if "group" in rows else None
    if metric is None:
        values = [checks.numbers(run, "score") for run in wide.to_numpy()]
        return Runs(name, pd.DataFrame(np.array(values), wide.index, wide.columns), groups, None)
    gold = examples["gold"].to_numpy()
    shares = [contributions(run, str(name), gold=gold, metric=metric) for run in wide.to_numpy()]
    table = pd.DataFrame(np.array(shares), wide.index, wide.columns)
    return Runs(name, table, groups, metric, gold, wide)
