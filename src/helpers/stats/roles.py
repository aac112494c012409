"""Find which column of a DataFrame of scores is what, or ask."""

from collections.abc import Mapping, Sequence

import pandas as pd

from helpers.errors import InputError, unknown
from helpers.stats import checks
from helpers.stats.column_names import USUAL, divides, usual_roles
from helpers.stats.metrics import Function, check_metric
from helpers.wording import listing

ROLES = ("example", *USUAL)
KEYS = ("system", "test_set", "group", "run")  # these and the example may span several columns

Named = Mapping[str, str | list[str] | None]  # what the caller has said, by role


def by_role(
    scores: pd.DataFrame, systems: Sequence[str], named: Named, metric: str | Function | None
) -> tuple[dict[str, pd.Series], str | Function | None]:
    """Give each role's column, of a long table, and the metric if scores are to be computed."""
    check_metric(metric)
    roles = _roles(scores, systems, named)
    if systems:
        are_labels = _are_predictions(scores, systems, roles, named, metric)
        scores, roles = _stacked(scores, systems, roles, "prediction" if are_labels else "score")
    if metric is None and roles["gold"]:
        metric = _default_metric(scores, roles, named)
    needed = ["system", "example", *(["gold", "prediction"] if metric else ["score"])]
    if lacking := [role for role in needed if not roles[role]]:
        raise InputError(
            f"The table has no column {lacking[0]!r}. Name it, with {lacking[0]}=. The columns "
            f"are: {listing(scores.columns)}."
        )
    used = [role for role in (*needed, *KEYS, "deterministic") if roles[role]]
    return {role: _column(scores, role, roles[role]) for role in used}, metric


def _roles(scores: pd.DataFrame, systems: Sequence[str], named: Named) -> dict[str, list[str]]:
    """Take the columns that were named, or else one called as its role is, or else usual ones."""
    given: dict[str, list[str]] = {}
    for role, name in named.items():
        checks.choice(role, "option", ROLES)
        given[role] = [] if name is None else name if isinstance(name, list) else [name]
    taken = [*systems, *(name for names in given.values() for name in names)]
    if lacking := [name for name in taken if name not in scores]:
        raise unknown("column", str(lacking[0]), map(str, scores))
    free = [name for name in scores if name not in taken]
    settled = {role: [role] for role in ROLES if role in free} | given
    roles = usual_roles(free) | settled
    for role in KEYS:
        if role not in settled:
            outer = [name for key in ("system", "test_set") if key != role for name in roles[key]]
            roles[role] = [name for name in roles[role] if divides(scores, name, outer)]
    return roles


def _are_predictions(
    scores: pd.DataFrame,
    systems: Sequence[str],
    roles: Mapping[str, list[str]],
    named: Named,
    metric: object,
) -> bool:
    """Say whether a wide table's cells are labels. Ones and zeros may be either."""
    if not roles["gold"]:
        return False
    if metric or named.get("gold") or roles["gold"] == ["gold"]:
        return True
    gold, cells = roles["gold"][0], scores[list(systems)]
    if cells.isin([0, 1]).all(axis=None):
        raise InputError(
            f"Cannot tell whether {listing(systems, 3)} hold predictions of {gold!r}, or right and "
            f"wrong. Choose with gold={gold!r} or gold=None."
        )
    return bool(cells.isin(scores[gold].unique()).to_numpy().mean() > 0.5)


def _stacked(
    scores: pd.DataFrame, systems: Sequence[str], roles: dict[str, list[str]], value: str
) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """Stack a column for each system. The index names the examples, unless a column does."""
    kept = ["example", "run", "test_set", "group", *(["gold"] if value == "prediction" else [])]
    keys = pd.DataFrame({role: _column(scores, role, roles[role]) for role in kept if roles[role]})
    keys = keys.reindex(scores.index) if keys.empty else keys
    if "example" not in keys:
        keys = keys.assign(example=scores.index)
    long = pd.concat(keys.assign(system=name, **{value: scores[name]}) for name in systems)
    return long, {role: [role] if role in long else [] for role in ROLES}


def _default_metric(
    scores: pd.DataFrame, roles: Mapping[str, list[str]], named: Named
) -> str | None:
    """Choose between the accuracy of predictions and a score, in a table with gold labels."""
    if named.get("gold") or not roles["score"]:
        return "accuracy"
    is_plain = named.get("score") or roles["gold"] == ["gold"] or roles["score"] != ["score"]
    if not (is_plain or scores["score"].isin([0, 1]).all()):
        raise InputError(
            "'score' may be a score, or only a classifier's confidence. Choose with score='score' "
            f"or gold={roles['gold'][0]!r}."
        )
    return None


def _column(scores: pd.DataFrame, role: str, names: list[str]) -> pd.Series:
    """Take a role's column, or join its several."""
    if len(names) > 1 and role not in (*KEYS, "example"):
        raise InputError(f"Several columns could be the {role}. Give {role}= one of: {names}.")
    if role == "deterministic":
        return scores[names[0]].isin([True])  # it is missing where two tables were joined
    for name in names:
        gaps = scores[name].isna()
        if gaps.any():
            row = scores.index[gaps].tolist()[0]
            raise InputError(f"The column {name!r} has a missing value in row {row!r}.")
    joined = scores[names[0]]
    for name in names[1:]:
        joined = joined.astype("str") + " / " + scores[name].astype("str").array
    return joined
