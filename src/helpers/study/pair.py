"""The two systems that chapter 6 compares: the book's, a reader's models, or a reader's scores."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from helpers.errors import InputError
from helpers.parameters import one_of
from helpers.results.reading.files import read_results
from helpers.runs.store import Store
from helpers.runs.tables import by_example
from helpers.stats.measures import LOWER, word_in
from helpers.study.plans import study_of
from helpers.study.systems import COUNTING

_FROM_A_FILE = "Computed now from your file."
_FEWEST, _MOST = 10, 100_000  # examples in a file


class Pair(NamedTuple):
    """Two systems' scores on the same examples."""

    names: list[str]  # of system_a and system_b
    table: pd.DataFrame  # as `compare` takes it
    origin: str  # where the scores come from, in a sentence or two
    all_runs: pd.DataFrame | str  # what a figure of them rests on
    first_runs: pd.DataFrame | str


def pair_of(parameters: Mapping[str, Any]) -> Pair:
    """Score the two systems that chapter 6's parameters ask for."""
    if parameters["scores_file"]:
        return _from_file(parameters)
    if parameters["gold_column"]:
        raise InputError("Parameter gold_column: It needs scores_file too.")
    return _from_records(parameters)


def _from_records(parameters: Mapping[str, Any]) -> Pair:
    def given(*names: str) -> dict[str, Any]:
        return {name: parameters[name] for name in names}

    store = Store(**given("data_dir", "recompute", "train_study", "device"))
    plan = study_of(store, parameters)
    counting = COUNTING.variant(COUNTING.name, **given("stop_words", "balanced"))
    known = {"bert": plan.pretrained, "rit": plan.random, "control": plan.control, "lr": counting}
    systems = [known[one_of("system", known)(parameters[key])] for key in ("system_a", "system_b")]
    names = _two_names(*(system.name for system in systems))
    source, target = parameters["corpus"] or parameters["source"], parameters["target"]
    if parameters["corpus"] and target == "twitter":  # the default
        target = source
    results = store.results(systems, source, [target], seeds=parameters["seeds"])
    origin = f"We train on {results['source'].iloc[0]} and test on {results['domain'].iloc[0]}."
    return Pair(names, by_example(results), origin, results, results.drop_duplicates("system"))


def _from_file(parameters: Mapping[str, Any]) -> Pair:
    names, gold = (
        _two_names(parameters["system_a"], parameters["system_b"]),
        parameters["gold_column"],
    )
    if not gold and len(words := {word_in(LOWER, name) for name in names}) == 1 and any(words):
        raise InputError(
            f"This chapter takes higher scores to be better, and {names[0]!r} seems to be a loss. "
            "Negate and rename both columns, or use: stopword-bias compare"
        )
    table, _, notes, _ = read_results(
        parameters["scores_file"],
        systems=names,
        gold=gold or "none",
        test_set="none",
        lower_is_better=False,
    )
    table = table.astype(dict.fromkeys(table.select_dtypes("category"), str))
    if gold:
        table["score"] = (table["prediction"] == table["gold"]).astype(float)
    if not _FEWEST <= (size := table["example"].nunique()) <= _MOST:
        raise InputError(f"scores_file needs {_FEWEST} to {_MOST:,} rows, not {size:,}.")
    return Pair(names, table, " ".join(notes), _FROM_A_FILE, _FROM_A_FILE)


def _two_names(first: str, second: str) -> list[str]:
    if first == second:
        raise InputError(f"system_a and system_b are both {first}.")
    return [first, second]
