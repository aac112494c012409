"""In a table with a column for each system: which columns those are, and what they hold."""

import re
from collections.abc import Sequence

import pandas as pd

from helpers.data.cells import fold, text_column
from helpers.data.files.columns import find_column
from helpers.data.labels import SIDES
from helpers.errors import InputError
from helpers.results.reading.columns import (
    COUNTER,
    NONE,
    Columns,
    Roles,
    is_numeric,
    is_right_or_wrong,
    label_keys,
    only,
)
from helpers.stats.column_names import PREDICTION, RUN, matching, plain
from helpers.stats.measures import measure_word, word_in
from helpers.wording import listing

Systems = dict[str, dict[str, str]]  # each system's column for each of its runs

_NO_SYSTEM = r"conf(idence)?|prob(ability|s)?|logits?|difficulty|level|year|fold|epoch|step|turn"


def find_systems(sample: pd.DataFrame, roles: Roles, named: Sequence[str]) -> Systems:
    """Find the systems that were named, or else the columns that could be systems'."""
    found: Systems = {}
    for name in list(sample) if named else _likely_systems(sample, roles):
        of_a_run = re.fullmatch(rf"(?P<system>.*?)[ _./-]*{RUN}[ _=-]?(?P<run>\d+)", name, re.I)
        system, run = of_a_run.group("system", "run") if of_a_run else (name, "")
        found.setdefault(system, {})[run] = name
    if not named:
        return found
    by_key = {fold(system): runs for system, runs in found.items()}
    return {
        system: found.get(system) or by_key.get(fold(system)) or {"": find_column(sample, system)}
        for system in named
    }


def _likely_systems(sample: pd.DataFrame, roles: Roles) -> list[str]:
    """Find the columns with no role that hold gold classes or, if none does, numbers."""
    others = [name for name in roles["other"] if not matching(COUNTER, [name])]
    if roles["gold"]:
        classes = _classes(sample, roles)
        if names := [name for name in others if _holds_classes(sample[name], classes)]:
            return names
    return [name for name in others if is_numeric(sample[name])]


def _classes(sample: pd.DataFrame, roles: Roles) -> set[str]:
    return {*label_keys(text_column(sample[only(roles, "gold")])), *SIDES}


def _holds_classes(column: pd.Series, classes: set[str]) -> bool:
    """Numbers may match classes by chance. Words need fewer, so that a poor system is not lost."""
    keys = label_keys(text_column(column)).str.removeprefix("label_")
    return keys[keys != ""].isin(classes).mean() > (0.5 if is_numeric(column) else 0.1)


def check_alike(columns: pd.DataFrame, *, are_scores: bool) -> None:
    """Refuse columns that nobody named, unless their names and their cells are of one kind."""
    names = list(columns)
    is_a_measure = [plain(name) == measure_word(name) for name in names]
    differ = len(set(map(measure_word, names))) > 1 or any(is_a_measure)
    if are_scores:
        differ = differ or len({is_right_or_wrong(columns[name]) for name in names}) > 1
    if differ or any(word_in(_NO_SYSTEM, name) and not re.search(r"\d", name) for name in names):
        raise InputError(
            f"Cannot tell which of {listing(names)} are systems, as they do not seem to hold the "
            "same thing. Name them with --systems A,B. If the file is one system's, name its "
            "--score COL, and --lower-is-better if less is better."
        )


def holds_labels(sample: pd.DataFrame, names: list[str], roles: Roles, asked: Columns) -> bool:
    """Tell predictions from scores, or ask. Ones and zeros beside gold labels may be either."""
    if asked.gold == NONE and not asked.metric:
        return False
    if asked.gold or asked.metric or all(word_in(PREDICTION, name) for name in names):
        return True
    if not roles["gold"] or all(map(measure_word, names)):
        return False
    classes = _classes(sample, roles)
    if not all(is_numeric(sample[name]) for name in names):
        return True  # words are no scores
    are_classes = all(_holds_classes(sample[name], classes) for name in names)
    if are_classes and not any(is_right_or_wrong(sample[name]) for name in names):
        return True
    gold = only(roles, "gold")
    raise InputError(
        f"Cannot tell whether {listing(names, 3)} hold predictions of {gold!r}, or scores. Choose "
        f"with --gold {gold} or --gold {NONE}."
    )
