"""The measurements behind chapter 15's groups of texts."""

import pandas as pd

from helpers.data.wild import dialect_files
from helpers.runs.inputs import Inputs
from helpers.runs.measures import measurement
from helpers.social.dialect import DialectModel
from helpers.text.stopwords import load_stop_words


@measurement(version=1)
def descriptions(inputs: Inputs, *, corpus: str) -> pd.DataFrame:
    """Keep all that a test split says of each `example`, but its text."""
    return inputs.split(corpus, "test").drop(columns="text").reset_index(names="example")


@measurement(version=1)
def dialects(inputs: Inputs, *, corpus: str) -> pd.DataFrame:
    """Give each test text its `words`, its `dialect`, and that of its `other_words` alone."""
    texts = inputs.split(corpus, "test")["text"]
    files = (inputs.file(path.stem, path) for path in dialect_files(inputs.mirror))
    model, stop_words = DialectModel.read(*files), frozenset(load_stop_words())
    return pd.DataFrame(
        {
            "words": [len(text.split()) for text in texts],
            "dialect": [model.topic(text) for text in texts],
            "other_words": [model.topic(text, ignoring=stop_words) for text in texts],
        }
    )
