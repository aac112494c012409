"""Measurements of one corpus."""

import pandas as pd

from helpers.data.catalogue import SPLITS
from helpers.runs.inputs import Inputs
from helpers.runs.measures import measurement
from helpers.text.counting import count_words
from helpers.text.stopwords import StopList, load_stop_words
from helpers.text.words import tokenise


@measurement(version=1)
def split_sizes(inputs: Inputs, *, corpus: str, stop_words: StopList = "english") -> pd.DataFrame:
    """Count rows, words, stop words and texts with no stop word, by split and class."""
    words, parts = load_stop_words(stop_words), []
    for split in SPLITS:
        rows = inputs.split(corpus, split)
        texts = rows["text"].tolist()
        stops = count_words(texts, words).sum(axis=1)
        counts = {
            "split": split,
            "label": rows["label"],
            "rows": 1,
            "words": [len(tokenise(text)) for text in texts],
            "stop_words": stops,
            "without_stop_words": stops == 0,
        }
        parts.append(pd.DataFrame(counts).groupby(["split", "label"], as_index=False).sum())
    return pd.concat(parts, ignore_index=True)
