"""Which column of a table of results is what."""

from dataclasses import dataclass

import pandas as pd

from helpers.data.cells import fold, text_column, typed
from helpers.data.files.columns import find_column
from helpers.data.labels import label_key
from helpers.errors import InputError
from helpers.stats.column_names import IDS, USUAL, matching, usual_roles
from helpers.wording import listing

Roles = dict[str, list[str]]  # the columns that each role has, and the "other" ones

NONE = "none"  # in place of a column's name
COUNTER = r"index|row( ?(id|no|number))?|column 1|unnamed: 0"
_VERDICTS = dict.fromkeys(("correct", "right", "pass", "passed"), "1")
_VERDICTS |= dict.fromkeys(("incorrect", "wrong", "fail", "failed"), "0")
_MARKS = _VERDICTS | {"true": "1", "yes": "1", "false": "0", "no": "0"}
_MOST_CLASSES = 20  # a column of "gold" with more may hold reference texts


@dataclass(frozen=True)
class Columns:
    """What the user has said about the columns."""

    systems: tuple[str, ...] = ()
    metric: str | None = None
    lower_is_better: bool | None = None
    system: str | None = None
    example: str | None = None
    run: str | None = None
    test_set: str | None = None
    group: str | None = None
    score: str | None = None
    gold: str | None = None
    prediction: str | None = None


def flag(role: str) -> str:
    """Give the option that names a role's column."""
    return f"--{role.replace('_', '-')}"


def find_roles(sample: pd.DataFrame, asked: Columns) -> Roles:
    """Find the columns that were named for each role, or else those with its usual names."""
    named = _named_roles(sample, asked)
    taken = {*map(fold, asked.systems), *(fold(name) for names in named.values() for name in names)}
    free = [name for name in sample if fold(name) not in taken]
    usual = usual_roles(free)
    used = {name for names in usual.values() for name in names}  # one that is left out is no system
    ids = {name for kind in IDS for name in matching(kind, free)}
    return usual | named | {"other": [name for name in free if name not in used | ids]}


def _named_roles(sample: pd.DataFrame, asked: Columns) -> Roles:
    """Find the columns that the user named. A role that they have ruled out gets none."""
    roles: Roles = {}
    for role in (*USUAL, "example"):
        name = getattr(asked, role, None)
        if name == NONE and name not in sample:
            roles[role] = []
        elif name is not None:
            parts = name.split(",") if role == "example" and name not in sample else [name]
            roles[role] = [find_column(sample, part) for part in parts]
    if asked.score:
        roles |= {"gold": [], "prediction": []}
    if asked.systems:
        roles |= {"system": [], "score": [], "prediction": []}
    return roles


def only(roles: Roles, role: str) -> str:
    """Give a role's one column, or ask for it."""
    names = roles[role]
    if len(names) == 1:
        return names[0]
    if names:
        raise InputError(
            f"Several columns could be the {role}. Give {flag(role)} one of: {listing(names)}."
        )
    message = f"No column has a usual name for the {role}. Name it with {flag(role)}."
    if role == "gold":
        message += " That may also be a file of gold labels."
    if roles["other"]:
        message += f" The columns with no role are: {listing(roles['other'])}."
    raise InputError(message)


def value_column(sample: pd.DataFrame, roles: Roles, asked: Columns) -> str:
    """Choose between a score and a prediction. With a score, `roles` loses its gold column."""
    by_labels = asked.metric or asked.prediction or asked.gold not in (None, NONE)
    if by_labels or (roles["prediction"] and not roles["score"]):
        only(roles, "gold")
        return only(roles, "prediction")
    roles["score"] = roles["score"] or _evident_scores(sample, roles, asked)
    if not roles["score"]:
        raise _no_score(sample, roles)
    score = only(roles, "score")
    if roles["gold"] and _may_be_a_confidence(sample, roles, score):
        raise InputError(
            f"{score!r} may be a score, or only the confidence of a prediction. Choose with "
            f"--score {score}, or with --gold {roles['gold'][0]} and the --prediction."
        )
    roles["gold"] = []
    return score


def _evident_scores(sample: pd.DataFrame, roles: Roles, asked: Columns) -> list[str]:
    """Find columns whose cells say "correct" or "fail", or a bare list whose direction is given."""
    if sample.shape[1] == 1 and asked.lower_is_better is not None:
        return list(sample)
    words = {name: set(map(fold, text_column(sample[name]))) - {""} for name in roles["other"]}
    return [name for name, cells in words.items() if cells and cells <= _VERDICTS.keys()]


def _may_be_a_confidence(sample: pd.DataFrame, roles: Roles, score: str) -> bool:
    if is_right_or_wrong(sample[score]):
        return False
    has_classes = text_column(sample[roles["gold"][0]]).nunique() <= _MOST_CLASSES
    return bool(roles["prediction"] or (has_classes and matching("score", [score])))


def _no_score(sample: pd.DataFrame, roles: Roles) -> InputError:
    """Build the error that lists the columns, and asks which holds the results."""
    numeric = [name for name in roles["other"] if is_numeric(sample[name])]
    choices = f" (one of {listing(numeric)})" if numeric else ""
    message = (
        f"No column has a usual name for a score or a prediction. The columns are: "
        f"{listing(sample.columns)}. Add --score COL{choices}, and --lower-is-better if less "
        "is better."
    )
    if sample.shape[1] == 1 and numeric:
        return InputError(
            "Nothing says what these numbers are. If they are scores, add --higher-is-better or "
            "--lower-is-better. If they are predicted labels, add --gold FILE."
        )
    if roles["gold"] and not roles["other"]:
        return InputError(f"{message} If {roles['gold'][0]!r} holds predictions, add --gold FILE.")
    return InputError(f"{message} For labels, add --prediction COL and --gold COL_OR_FILE.")


def is_numeric(column: pd.Series) -> bool:
    """Say whether most of a column's cells are scores, so that a faulty one hides no system."""
    cells = text_column(column)
    return as_numbers(cells[cells != ""]).notna().mean() > 0.5


def is_right_or_wrong(column: pd.Series) -> bool:
    """Say whether all of a column's scores are 1 or 0."""
    return bool(as_numbers(column).dropna().isin([0, 1]).all())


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
