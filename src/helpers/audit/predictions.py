"""A model's predictions: how good they are, for whom, and what they are associated with."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from helpers import stats
from helpers.audit.probes import margins
from helpers.audit.sample import Sample, Standard
from helpers.bias.cues import Scores
from helpers.bias.reliance import association
from helpers.data.files import Choices, Labelled
from helpers.data.files.cells import fold, text_column
from helpers.data.files.choices import READINGS, read_answers
from helpers.data.files.labels import label_cells
from helpers.errors import InputError
from helpers.models.adapters import NONE, are_probabilities, class_numbers
from helpers.social.groups import performance_by_group
from helpers.text.tokens import Mask, Numbers

Predicted = Numbers  # a class's number for each row that counts, or NONE

READ_EVERY_WORD = ("text_alone", "options_alone")  # so no bag of words is blind to them


def read_columns(
    sample: Sample, data: Labelled, columns: Sequence[str], answers: str | None
) -> tuple[dict[str, Predicted], list[str]]:
    """Read predictions from `data`, which is the test data if there is any. Note any guess."""
    models, notes = {}, []
    scored = sample.counted & (sample.from_test == sample.from_test.any())
    for name in columns:
        values = data.rows[name]
        if isinstance(data, Choices):
            given = label_cells(values)[lambda cells: cells != ""]
            places, how = read_answers(given, data.options, likely=answers or data.answers)
            numbers = places.reindex(values.index, fill_value=NONE)
            notes.append(f"Read each answer in {name!r} as {READINGS[how]}.")
        else:
            numbers = pd.Series(class_numbers(values, data.classes), values.index)
        models[name] = np.full(len(scored), NONE)
        models[name][scored] = numbers.loc[sample.rows.index[scored]]
        if (models[name] == NONE).all():
            raise InputError(f"The predictions column {name!r} is empty.")
        if are_probabilities(values, data.classes):
            if values.min() >= 0.5:
                raise InputError(
                    f"No number in {name!r} is below 0.5, so they may be a model's confidence in "
                    "whichever class it chose, and not the probability of "
                    f"{data.classes[1]!r}. Give its predicted labels instead."
                )
            notes.append(f"Read {name!r} as the probability of {data.classes[1]!r}, cut at 0.5.")
        if missing := int((numbers == NONE).sum()):
            notes.append(f"Rows with no prediction in {name!r}, left out for it: {missing:,}.")
    return models, notes


def describe(sample: Sample, models: Mapping[str, Predicted], hard: Mask) -> dict[str, Any]:
    """Score each model on all the distinct rows that it has a prediction for, and the hard ones."""
    table = {}
    for name, predicted in models.items():
        given, right = predicted != NONE, predicted == sample.gold
        table[name] = _accuracy(right[given]) | {
            "balanced_accuracy": pd.Series(right[given])
            .groupby(sample.strata[given])
            .mean()
            .mean(),
            "hard": _accuracy(right[given & hard]),
        }
    return table


def associate(
    sample: Sample,
    models: Mapping[str, Predicted],
    probes: Mapping[str, Scores],
    control: Predicted,
    standard: Standard,
) -> dict[str, dict[str, dict[str, Any]]]:
    """Ask, within each gold class, whether a model is right more often where a probe is.

    With two classes this is the AUC of the probe's score for the model's prediction. Questions are
    compared with those that have as many options.
    """
    kinds = sample.layout.sizes if sample.layout else sample.gold
    support = {name: margins(scores, sample.gold) for name, scores in probes.items()}
    table: dict[str, dict[str, dict[str, Any]]] = {name: {} for name in models}
    for name, predicted in models.items():
        rows = np.flatnonzero(sample.held & (predicted != NONE))
        tested = rows
        if sample.groups is not None:  # the AUC's test needs independent rows
            units = pd.DataFrame({"group": sample.groups[rows], "kind": kinds[rows]})
            tested = rows[~units.duplicated()]
        right, control_right = predicted == sample.gold, control == sample.gold
        for probe, margin in support.items():
            result, blind = (
                association(margin[tested], one[tested], kinds[tested])
                for one in (right, control_right)
            )
            table[name][probe] = {
                "auc": result and result.effect,
                "interval": result and result.interval,
                "pvalue": result.pvalue if result else 1.0,
                "flagged": False,
                "control_auc": blind.effect if blind and probe not in READ_EVERY_WORD else None,
                "helps": _accuracy(right[rows][margin[rows] > 0]),
                "misleads": _accuracy(right[rows][margin[rows] < 0]),
            }
    cells = [cell for row in table.values() for cell in row.values()]
    for cell in _corrected(cells):
        significant = cell["pvalue"] < standard.alpha
        cell["flagged"] = significant and abs(cell["auc"] - 0.5) >= standard.min_effect
    return table


def _accuracy(right: Mask) -> dict[str, Any]:
    return {"rows": len(right), "accuracy": right.mean() if len(right) else None}


def _corrected(tests: list[dict[str, Any]]) -> list[dict[str, Any]]:
    if not tests:
        return tests
    corrected = stats.adjust_pvalues([test["pvalue"] for test in tests])
    for test, pvalue in zip(tests, corrected, strict=True):
        test["pvalue"] = pvalue
    return tests


def compare(
    sample: Sample, models: Mapping[str, Predicted], standard: Standard
) -> list[dict[str, Any]]:
    """Test each pair of models on the rows that both have predictions for."""
    tests = []
    for first, second in combinations(models, 2):
        both = (models[first] != NONE) & (models[second] != NONE)
        clusters = sample.clusters(both)
        if both.sum() < 2 or (clusters is not None and len(set(clusters)) < 2):
            continue
        a, b = ((models[name] == sample.gold)[both] for name in (first, second))
        if clusters is None:
            result = stats.mcnemar_test(a, b)
        else:
            result = stats.permutation_test(a, b, clusters=clusters, seed=standard.seed)
        tests.append(
            {"first": first, "second": second, "rows": result.n, "difference": result.effect}
            | {"interval": result.interval, "pvalue": result.pvalue}
        )
    return _corrected(tests)


def by_group(
    sample: Sample, models: Mapping[str, Predicted], columns: Sequence[str], standard: Standard
) -> list[dict[str, Any]]:
    """Give each model's accuracy in each group, with a test of that group against the rest."""
    entries, tests = [], []
    for name, predicted in models.items():
        given = predicted != NONE
        for column in columns:
            values, clusters = _one_spelling(sample.rows[column][given]), sample.clusters(given)
            if clusters is not None:  # one customer may write in several groups
                clusters = clusters * len(values) + pd.factorize(values)[0]
            found = performance_by_group(
                (predicted == sample.gold)[given],
                {column: values},
                clusters=clusters,
                seed=standard.seed,
            )
            gaps = [
                {"gap": gap, "pvalue": pvalue}
                for gap, pvalue in found.gaps[["gap", "pvalue"]].to_numpy()
            ]
            tests += gaps
            for at, row in enumerate(found.table.to_dict("records")):
                entry = {"model": name, "column": column, "group": row["group"], "rows": row["n"]}
                entry |= {"accuracy": row["accuracy"], "interval": (row["low"], row["high"])}
                # Two groups share one test, seen from either side.
                entries.append((entry, gaps[at % len(gaps)], 1 if at < len(gaps) else -1))
    _corrected(tests)
    return [
        entry
        | {"gap": sign * test["gap"], "pvalue": test["pvalue"]}
        | {"flagged": test["pvalue"] < standard.alpha and abs(test["gap"]) >= standard.min_effect}
        for entry, test, sign in entries
    ]


def _one_spelling(column: pd.Series) -> pd.Series:
    """Spell each group the commonest way, whatever its letter case and spacing."""
    cells = text_column(column)
    spellings = cells.value_counts().sort_index().sort_values(kind="stable").index
    commonest = {fold(spelling): spelling for spelling in spellings}
    return cells.map({spelling: commonest[fold(spelling)] for spelling in spellings})
