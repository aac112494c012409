"""How to declare a measurement: a small table computed from data that a reader may lack."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from helpers.bias.cues import StopWords
from helpers.runs.inputs import Inputs
from helpers.text.stopwords import StopList


@dataclass(frozen=True)
class Measure:
    """A function from `Inputs` and keyword arguments to a table with no running text."""

    function: Callable[..., pd.DataFrame]
    version: int
    slow: bool


def measurement(
    *, version: int, slow: bool = False
) -> Callable[[Callable[..., pd.DataFrame]], Measure]:
    """Declare a measurement. Its name is in its keys. Raise `version` when results change.

    A `slow` one runs networks, so that `recompute` leaves it alone unless `train_study` is set.
    """
    return lambda function: Measure(function, version, slow)


@measurement(version=1)
def push_pools(inputs: Inputs, *, corpus: str, stop_words: StopList = "english") -> pd.DataFrame:
    """Count the stop words that the two push views draw from."""
    rows = inputs.split(corpus, "train")
    return StopWords(stop_words).fit(rows["text"].tolist(), rows["label"]).pools.reset_index()


@measurement(version=1)
def applied(
    inputs: Inputs, *, function: Callable[..., pd.DataFrame], corpus: str, other_corpus: str
) -> pd.DataFrame:
    """Call a function on the training rows of one corpus, and the test rows of another."""
    return function(inputs.split(corpus, "train"), inputs.split(other_corpus, "test"))
