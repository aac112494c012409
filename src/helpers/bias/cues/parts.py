"""Cues of an input that has several parts: one part alone, and what two parts share."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from helpers.bias.cues.base import Cue
from helpers.bias.cues.features import one_hot, trend
from helpers.text.tokens import Numbers, Tokens


class Words(Cue):
    """Every word of a text, or else of its `context`: all that one part of an input can tell."""

    reads_content = True

    def __init__(self, context: Tokens | None = None) -> None:
        self.context = context
        self.reads_every_word = context is None

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        counts = (self.context or tokens).counts()
        return sparse.csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(counts))


class Overlap(Cue):
    """How many of a text's words are in its context, with and without the stop words.

    `of` gives each text's context by number, where the options of a question share one.
    """

    reads_content = True

    def __init__(self, context: Tokens, of: Numbers | slice = slice(None)) -> None:
        self.context, self.of = context, of

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        own, blocks = tokens.counts().sign(), []
        shared = own * self.context.counts(tokens.vocabulary).sign()[self.of]
        for counted in (np.ones(own.shape[1]), ~tokens.vocabulary.isin(tokens.stop_words)):
            found, size = shared @ counted, own @ counted
            blocks += [trend(found), trend(found / np.maximum(size, 1)), one_hot(found == size)]
        return sparse.hstack(blocks, format="csr")
