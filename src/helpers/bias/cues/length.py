"""A text's length, which no edit can change alone."""

from collections.abc import Sequence

from scipy import sparse

from helpers.bias.cues.base import Cue
from helpers.bias.cues.features import trend
from helpers.text.tokens import Tokens


class Length(Cue):
    """The number of words."""

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        return trend(tokens.lengths)
