"""Read a model's predictions from a column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.audit.sampling.sample import Sample
from helpers.data.files import Choices, Labelled
from helpers.data.files.choices import read_answers
from helpers.data.labels import label_cells
from helpers.errors import InputError
from helpers.models import class_order
from helpers.models.functions import NONE, are_probabilities, class_numbers
from helpers.text.tokens import Numbers

Predicted = Numbers  # a class's number for each row that counts, or NONE


@dataclass(frozen=True, eq=False)
class PredictionColumn:
    """A column's predictions, and how they were read."""

    name: str
    predicted: Predicted
    missing: int
    answers: str | None  # how a cell names an option
    probability_of: str | None  # the class, if the cells are probabilities


def read_column(sample: Sample, data: Labelled, name: str, answers: str | None) -> PredictionColumn:
    """Read predictions from `data`, which is the test data if there is any."""
    values, reading, probability_of = data.rows[name], None, None
    if isinstance(data, Choices):
        cells = label_cells(values)
        likely = answers or data.answers
        places, reading = read_answers(cells[cells != ""], data.options, likely=likely)
        numbers = places.reindex(values.index, fill_value=NONE)
    else:
        order = data.classes
        if are_probabilities(values, data.classes):
            order = _order_of_classes(values, data)
            probability_of = order[1]
        numbers = pd.Series(class_numbers(values, order), values.index)
        numbers = numbers.replace({n: data.classes.index(one) for n, one in enumerate(order)})

    from_test = sample.split.kin.from_test
    scored = sample.split.speakers(from_test) if from_test.any() else sample.searched
    predicted = np.full(len(scored), NONE)
    predicted[scored] = numbers.loc[sample.row_numbers[scored]]
    if (predicted == NONE).all():
        raise InputError(f"The predictions column {name!r} is empty.")
    return PredictionColumn(name, predicted, int((numbers == NONE).sum()), reading, probability_of)


def _order_of_classes(values: pd.Series, data: Labelled) -> tuple[str, ...]:
    """Order the classes so that a column of probabilities is that of the second."""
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
