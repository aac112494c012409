"""A model's predictions: how good they are, for whom, and what they are associated with."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import TypeVar

import numpy as np
import pandas as pd

from helpers import stats
from helpers.audit.findings import Accuracy, Association, Comparison, Group, Model
from helpers.audit.probes import margins
from helpers.audit.sample import Sample, Standard
from helpers.audit.suspects import Probed
from helpers.bias.reliance import association
from helpers.data.cells import fold, text_column
from helpers.data.files import Choices, Labelled
from helpers.data.files.choices import READINGS, read_answers
from helpers.data.labels import label_cells
from helpers.errors import InputError
from helpers.models import class_order
from helpers.models.functions import NONE, are_probabilities, class_numbers
from helpers.social.groups import performance_by_group
from helpers.text.tokens import Mask, Numbers

Predicted = Numbers  # a class's number for each row that counts, or NONE

Tested = TypeVar("Tested", Association, Comparison, Group)

READ_EVERY_WORD = ("text_alone", "options_alone")  # so no bag of words is blind to them


def read_columns(
    sample: Sample, data: Labelled, columns: Iterable[str], answers: str | None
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
            order = _order_of_classes(values, data)
            numbers = pd.Series(class_numbers(values, order), values.index)
            numbers = numbers.replace({n: data.classes.index(one) for n, one in enumerate(order)})
        models[name] = np.full(len(scored), NONE)
        models[name][scored] = numbers.loc[sample.rows.index[scored]]
        if (models[name] == NONE).all():
            raise InputError(f"The predictions column {name!r} is empty.")
        if are_probabilities(values, data.classes):
            of = _order_of_classes(values, data)[1]
            notes.append(f"Read {name!r} as the probability of {of!r}, cut at 0.5.")
        if missing := int((numbers == NONE).sum()):
            notes.append(f"Rows with no prediction in {name!r}, left out for it: {missing:,}.")
    return models, notes


def _order_of_classes(values: pd.Series, data: Labelled) -> tuple[str, ...]:
    """Order the classes so that a column of probabilities is that of the second."""
    if not are_probabilities(values, data.classes):
        return data.classes
    if values.min() >= 0.5:
        raise InputError(
            f"No number in {values.name!r} is below 0.5, so they may be a model's confidence in "
            "whichever class it chose, and not the probability of "
            f"{data.classes[1]!r}. Give its predicted labels instead."
        )
    if not class_order.is_ambiguous(data.classes):
        return data.classes
    given = values.dropna()
    return class_order.checked_order(
        np.column_stack([1 - given, given]),
        data.rows["label"][given.index].tolist(),
        data.classes,
        advice=f"Give the predicted labels in {values.name!r}, and not probabilities.",
    )


def describe(sample: Sample, models: Mapping[str, Predicted], hard: Mask) -> dict[str, Model]:
    """Score each model on all the distinct rows that it has a prediction for, and the hard ones."""
    table = {}
    for name, predicted in models.items():
        given, right = predicted != NONE, predicted == sample.gold
        table[name] = Model(
            rows=given.sum(),
            accuracy=right[given].mean(),
            balanced_accuracy=pd.Series(right[given]).groupby(sample.strata[given]).mean().mean(),
            hard=_accuracy(right[given & hard]),
        )
    return table


def associate(
    sample: Sample, models: Mapping[str, Predicted], probed: Probed, standard: Standard
) -> dict[str, dict[str, Association]]:
    """Ask, within each gold class, whether a model is right more often where a probe is.

    With two classes this is the AUC of the probe's score for the model's prediction. Questions are
    compared with those that have as many options.
    """
    if not models:
        return {}
    kinds = sample.layout.sizes if sample.layout else sample.gold
    support = {name: margins(scores, sample.gold) for name, scores in probed.suspects.items()}
    control_right = probed.control().argmax(axis=1) == sample.gold
    table: dict[str, dict[str, Association]] = {name: {} for name in models}
    for name, predicted in models.items():
        rows, right = np.flatnonzero(sample.held & (predicted != NONE)), predicted == sample.gold
        tested = rows
        if sample.groups is not None:  # the AUC's test needs independent rows
            units = pd.DataFrame({"group": sample.groups[rows], "kind": kinds[rows]})
            tested = rows[~units.duplicated()]
        for probe, margin in support.items():
            result, blind = (
                association(margin[tested], one[tested], kinds[tested])
                for one in (right, control_right)
            )
            table[name][probe] = Association(
                auc=result.effect if result else None,
                interval=result.interval if result else None,
                pvalue=result.pvalue if result else 1,
                flagged=False,
                control_auc=blind.effect if blind and probe not in READ_EVERY_WORD else None,
                helps=_accuracy(right[rows][margin[rows] > 0]),
                misleads=_accuracy(right[rows][margin[rows] < 0]),
            )
    for cell in _corrected([cell for row in table.values() for cell in row.values()]):
        cell.flagged = cell.auc is not None and standard.is_met(cell.pvalue, cell.auc - 0.5)
    return table


def _accuracy(right: Mask) -> Accuracy:
    return Accuracy(rows=len(right), accuracy=right.mean() if len(right) else None)


def _corrected(tests: list[Tested]) -> list[Tested]:
    if not tests:
        return tests
    corrected = stats.adjust_pvalues([test.pvalue for test in tests])
    for test, pvalue in zip(tests, corrected, strict=True):
        test.pvalue = pvalue
    return tests


def compare(
    sample: Sample, models: Mapping[str, Predicted], standard: Standard
) -> list[Comparison]:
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
            Comparison(
                first=first,
                second=second,
                rows=result.n,
                difference=result.effect,
                interval=result.interval,
                pvalue=result.pvalue,
            )
        )
    return _corrected(tests)


def by_group(
    sample: Sample, models: Mapping[str, Predicted], columns: Iterable[str], standard: Standard
) -> list[Group]:
    """Give each model's accuracy in each group, with a test of that group against the rest."""
    tables = [
        _groups(sample, name, predicted, column, standard.seed)
        for name, predicted in models.items()
        for column in columns
    ]
    # Two groups share one test, seen from either side.
    _corrected([group for table in tables for group in (table[:1] if len(table) == 2 else table)])
    for first, second in (table for table in tables if len(table) == 2):
        second.pvalue = first.pvalue
    groups = [group for table in tables for group in table]
    for group in groups:
        group.flagged = standard.is_met(group.pvalue, group.gap)
    return groups


def _groups(
    sample: Sample, model: str, predicted: Predicted, column: str, seed: int
) -> list[Group]:
    given = predicted != NONE
    values, clusters = _one_spelling(sample.rows[column][given]), sample.clusters(given)
    if clusters is not None:  # one customer may write in several groups
        clusters = clusters * len(values) + pd.factorize(values)[0]
    right = (predicted == sample.gold)[given]
    found = performance_by_group(right, {column: values}, clusters=clusters, seed=seed)
    tests = found.gaps[["gap", "pvalue"]].to_numpy().tolist()
    tests += [(-gap, pvalue) for gap, pvalue in tests]  # for the second of two groups
    return [
        Group(
            model=model,
            column=column,
            group=row["group"],
            rows=row["n"],
            accuracy=row["accuracy"],
            interval=(row["low"], row["high"]),
            gap=gap,
            pvalue=pvalue,
            flagged=False,
        )
        for row, (gap, pvalue) in zip(found.table.to_dict("records"), tests, strict=False)
    ]


def _one_spelling(column: pd.Series) -> pd.Series:
    """Spell each group the commonest way, whatever its letter case and spacing."""
    cells = text_column(column)
    spellings = cells.value_counts().sort_index().sort_values(kind="stable").index
    commonest = {fold(spelling): spelling for spelling in spellings}
    return cells.map({spelling: commonest[fold(spelling)] for spelling in spellings})
