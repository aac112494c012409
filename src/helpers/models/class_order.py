"""Which class is which, when a model gives its chances no names.

We put "rotten" before "fresh", and scikit-learn's `LabelEncoder` follows the alphabet. Where the
two orders differ, a wrong guess would reverse every result. So both are tried on labelled texts.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from helpers.data.examples import Examples
from helpers.data.labels import Numbered
from helpers.errors import InputError
from helpers.wording import listing

_TRIED = 400  # texts
_LEVEL = 0.001  # one order must fit this clearly better


def is_ambiguous(classes: Sequence[str]) -> bool:
    """Say whether some classes have no stated order, and ours is not the alphabet's."""
    return not isinstance(classes, Numbered) and list(classes) != sorted(classes)


def texts_to_try(examples: Examples) -> Examples:
    """Choose a few hundred of some examples, with the classes as even as they can be."""
    labels = pd.Series(list(examples.labels)).sample(frac=1, random_state=0)
    turns = labels.groupby(labels).cumcount()
    return examples.take(turns.sort_values(kind="stable").index[:_TRIED])


def checked_order(
    chances: NDArray[np.float64], labels: Sequence[str], classes: Sequence[str], *, advice: str
) -> tuple[str, ...]:
    """Name the columns of some chances, in whichever of the two orders fits the true labels.

    >>> chances = np.array([[0.9, 0.1], [0.2, 0.8], [0.7, 0.3], [0.1, 0.9]] * 5)
    >>> checked_order(chances, ["fresh", "rotten"] * 10, ["rotten", "fresh"], advice="")
    ('fresh', 'rotten')
    """
    ours, alphabets = list(classes), sorted(classes)
    above_usual = chances - chances.mean(axis=0)  # a model's fondness for one class is no evidence

    def given_to_the_truth(order: list[str]) -> NDArray[np.float64]:
        return above_usual[np.arange(len(labels)), pd.Index(order).get_indexer(list(labels))]

    lead = given_to_the_truth(ours) - given_to_the_truth(alphabets)
    clear = stats.t.isf(_LEVEL / 2, len(lead) - 1) * stats.sem(lead)
    if abs(lead.mean()) > clear + 1e-12:
        return tuple(ours if lead.mean() > 0 else alphabets)
    raise InputError(
        f"The model does not name its classes, and {len(labels):,} labelled texts do not show "
        f"whether their order is {listing(ours, 5)} or {listing(alphabets, 5)}. {advice}"
    )
