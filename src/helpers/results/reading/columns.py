"""Which column of a table of results is what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from helpers.data.cells import fold, text_column, typed
from helpers.data.files.columns import find_column
from helpers.data.labels import SIDES, label_key
from helpers.errors import InputError
from helpers.wording import listing

Roles = dict[str, list[str]]  # the columns that each role has, and the "other" ones

NONE = "none"  # in place of a column's name
RUN = r"(random[ _-]?)?(seed|run|trial|repeat|prompt)s?([ _-]?(id|no|number))?"
USUAL = {
    "system": r"(system|model|method)( ?(name|id))?",
    "run": RUN,
    "test_set": r"(test ?set|data ?set|benchmark)( ?(name|id))?|task( name)?|subset|corpus|split",
    "group": r"(group|cluster)( ?id)?",
    "gold": r"((gold|true) ?)?(label|class)|gold|target|y true|(ground )?truth|reference",
    "prediction": r"(y |model )?pred(ict(ion|ed))?s?( ?(label|class))?",
    "score": r"score|(is )?(correct|right)|acc(uracy| norm)?|pass(ed|@?1)?|exact match|em|f1|value",
}
# Names for the example, best first. Only the first kind that a table has is looked at.
_COUNTER = r"index|row( ?(id|no|number))?|column 1|unnamed: 0"
TEXT = r"text|question|sentence"
_IDS = (r"(example|item|sample|instance|problem|question)( ?(id|idx|index))|example|item",
        r"(u|uu|gu|q)?id|idx", r"(?!row ).+ (id|idx)|doc", TEXT, _COUNTER)  # fmt: skip
_MARKS = dict.fromkeys(("true", "yes", "correct", "right", "pass", "passed"), "1")
_MARKS |= dict.fromkeys(("false", "no", "incorrect", "wrong", "fail", "failed"), "0")


@dataclass(frozen=True)
class Columns:
    """What the user has said about the columns."""

    systems: tuple[str, ...] = ()
    metric: str | None = None
    system: str | None = None
    example: str | None = None
    run: str | None = None
    test_set: str | None = None
    group: str | None = None
    score: str | None = None
    gold: str | None = None
    prediction: str | None = None


def matching(pattern: str, names: Sequence[str]) -> list[str]:
    """Find names that fit, whatever their case and separators. A repeated one ends in "(2)"."""
    words = (re.sub(r"[_-]", " ", re.sub(r" \(\d+\)$", "", fold(name))) for name in names)
    return [name for name, word in zip(names, words, strict=True) if re.fullmatch(pattern, word)]


def find_roles(sample: pd.DataFrame, asked: Columns) -> Roles:
    """Find the columns that were named for each role, or else those with its usual names."""
    roles = _named_roles(sample, asked)
    taken = {*map(fold, asked.systems), *(fold(name) for names in roles.values() for name in names)}
    free = [name for name in sample if fold(name) not in taken]
    roles = {role: matching(pattern, free) for role, pattern in USUAL.items()} | roles
    free = [name for name in free if not any(name in names for names in roles.values())]
    kinds = _kinds_of_id(sample, roles)
    candidates = [names for names in (matching(kind, free) for kind in kinds) if names]
    roles.setdefault("example", candidates[0] if candidates else [])
    ids = {name for names in candidates for name in names}
    return roles | {"other": [name for name in free if name not in ids]}


def _named_roles(sample: pd.DataFrame, asked: Columns) -> Roles:
    """Find the columns that the user named. A role that they have ruled out gets none."""
    roles: Roles = {}
    for role in (*USUAL, "example"):
        name = getattr(asked, role)
        if name == NONE and name not in sample:
            roles[role] = []
        elif name is not None:
            roles[role] = [find_column(sample, name)]
    if asked.score:
        roles |= {"gold": [], "prediction": []}
    if asked.systems:
        roles |= {"system": [], "score": [], "prediction": []}
    return roles


def _kinds_of_id(sample: pd.DataFrame, roles: Roles) -> Sequence[str]:
    if sample.shape[1] == 1:
        return ()  # a bare list of scores has no id
    if roles["system"] or roles["run"]:
        return [kind for kind in _IDS if kind != _COUNTER]  # here it would only count rows
    return _IDS


def only(roles: Roles, role: str) -> str:
    """Give a role's one column, or ask for it."""
    names = roles[role]
    if len(names) == 1:
        return names[0]
    flag = f"--{role.replace('_', '-')}"
    if names:
        raise InputError(
            f"Several columns could be the {role}. Give {flag} one of: {listing(names)}."
        )
    message = f"No column has a usual name for the {role}. Name it with {flag}."
    if roles["other"]:
        message += f" The columns with no role are: {listing(roles['other'])}."
    raise InputError(message)


def value_column(sample: pd.DataFrame, roles: Roles, asked: Columns) -> str:
    """Choose between a score and a prediction. With a score, `roles` loses its gold column."""
    has_labels = roles["gold"] and roles["prediction"]
    by_labels = asked.metric or asked.prediction or asked.gold not in (None, NONE)
    if by_labels or (roles["prediction"] and not roles["score"]):
        only(roles, "gold")
        return only(roles, "prediction")
    roles["score"] = roles["score"] or [n for n in roles["other"] if is_numeric(sample[n])]
    score = only(roles, "score")
    if has_labels and not as_numbers(sample[score]).dropna().isin([0, 1]).all():
        raise InputError(
            f"{score!r} may be a score, or only the confidence of {roles['prediction'][0]!r}. "
            f"Choose with --score {score} or --gold {roles['gold'][0]}."
        )
    roles["gold"] = []
    return score


def is_numeric(column: pd.Series) -> bool:
    """Say whether most of a column's cells are scores, so that a faulty one hides no system."""
    cells = text_column(column)
    return as_numbers(cells[cells != ""]).notna().mean() > 0.5


def wide_columns(
    sample: pd.DataFrame, roles: Roles, systems: Sequence[str]
) -> dict[str, dict[str, str]]:
    """Find each system's column for each of its runs."""
    names = list(sample) if systems else _likely_systems(sample, roles)
    found: dict[str, dict[str, str]] = {}
    for name in names:
        of_a_run = re.fullmatch(rf"(?P<system>.*?)[ _./-]*{RUN}[ _=-]?(?P<run>\d+)", name, re.I)
        system, run = of_a_run.group("system", "run") if of_a_run else (name, "")
        found.setdefault(system, {})[run] = name
    if not found:
        raise InputError(f"No column holds scores or predictions: {listing(sample.columns)}.")
    if not systems:
        return found
    by_key = {fold(system): runs for system, runs in found.items()}
    chosen = {}
    for system in systems:
        runs = found.get(system) or by_key.get(fold(system))
        chosen[system] = runs or {"": find_column(sample, system)}
    return chosen


def _likely_systems(sample: pd.DataFrame, roles: Roles) -> list[str]:
    """Find the columns with no role that hold gold classes or, if none does, numbers."""
    if roles["gold"]:
        classes = {*label_keys(text_column(sample[only(roles, "gold")])), *SIDES}
        names = [name for name in roles["other"] if _holds_mostly(sample[name], classes)]
        if names:
            return names
    return [name for name in roles["other"] if is_numeric(sample[name])]


def _holds_mostly(column: pd.Series, classes: set[str]) -> bool:
    keys = label_keys(text_column(column)).str.removeprefix("label_")
    return keys[keys != ""].isin(classes).mean() > 0.5


def as_numbers(column: pd.Series) -> pd.Series:
    """Read what cells can be read as scores. The rest become missing."""
    if column.dtype.kind in "biuf":
        return column
    codes, cells = pd.factorize(text_column(column))
    plain = typed(pd.Series([_MARKS.get(fold(cell), cell) for cell in cells], dtype="str"))
    return pd.Series(
        pd.to_numeric(plain, errors="coerce").array[codes], column.index, name=column.name
    )


def label_keys(labels: pd.Series) -> pd.Series:
    """Reduce each label to what all the spellings of its class share."""
    return labels.map({label: label_key(label) for label in labels.unique()}).astype("str")
