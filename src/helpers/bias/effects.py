"""Each stop word's own effect on a model, read from random edits of the same texts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.bias.cues import StopWords
from helpers.errors import InputError
from helpers.text.counting import count_words
from helpers.text.stopwords import is_negation

COMMON = 0.001  # of the draws: a rarer word's effect is mostly noise


def regress_on_words(
    cue: StopWords, copies: Sequence[str], logits: ArrayLike, originals: int
) -> pd.DataFrame:
    """Regress a model's logits on the stop words that were drawn, within each text.

    `copies` holds one whole edit of the `originals` after another. An edit keeps the number of
    stop words, so only differences between words can be known, and the average draw is set to 0.
    Each text counts equally, however many draws it has.
    """
    words = pd.Index([word for word in cue.words if not is_negation(word)], name="word")
    counts = count_words(copies, list(words)).toarray()
    drawn = counts.sum(axis=0) > 0
    if not drawn.any():
        raise InputError("The texts hold no stop word to redraw.")
    words, counts = words[drawn], counts[:, drawn]
    weights = 1 / np.sqrt(np.maximum(counts.sum(axis=1, keepdims=True), 1))

    def within(values: np.ndarray) -> np.ndarray:
        by_text = values.reshape(len(copies) // originals, originals, values.shape[1])
        return weights * (by_text - by_text.mean(axis=0)).reshape(values.shape)

    values = np.asarray(logits, float)
    changes = values - np.resize(values[:originals], len(values))  # exactly 0 for a blind model
    slopes = np.linalg.lstsq(within(counts), within(changes[:, None]))[0][:, 0]
    share = counts.sum(axis=0) / counts.sum()
    table = {"effect": slopes - share @ slopes, "lean": cue.weights[words], "share": share}
    return pd.DataFrame(table, words).sort_values("share", ascending=False, kind="stable")
