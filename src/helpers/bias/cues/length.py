"""A text's length, which no edit can change alone."""

from collections.abc import Sequence

from scipy import sparse

from helpers.bias.cues.base import Cue
from helpers.bias.cues.features import trend
from helpers.bias.cues.probed import Probeable
from helpers.text.tokens import Tokens


class Length(Cue):
    """The number of words."""

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        return trend(tokens.lengths)

    def may_echo(self, other: Probeable) -> bool:
        """Dealing options out again also unmatches their lengths, which is another cue."""
        return not other.is_dealt_again
