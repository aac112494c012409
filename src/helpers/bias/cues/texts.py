"""Some texts, in each of the forms in which a cue may read them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from helpers.text.tokens import Mask, Tokens


@dataclass(frozen=True, eq=False)
class Texts:
    """Two pandas arrays of strings, which are one array if no text has white space at an end."""

    stripped: Any
    saved: Any  # with the white space that they were saved with
    tokens: Tokens

    def take(self, chosen: Mask) -> "Texts":
        """Keep some of the texts."""
        stripped = self.stripped[chosen]
        saved = stripped if self.saved is self.stripped else self.saved[chosen]
        return Texts(stripped, saved, self.tokens.take(chosen))

    def hiding(self, places: Mask) -> Self:
        """Leave some tokens out, and the strings as they are."""
        return replace(self, tokens=self.tokens.without(places))

    def rewritten(self, saved: Sequence[str]) -> "Texts":
        """Take other texts in place of these."""
        stripped = [text.strip() for text in saved]
        return Texts(strings(stripped), strings(saved), Tokens.of(saved, self.tokens.stop_words))

    def with_stripped(self, stripped: Sequence[str]) -> Self:
        """Change the strings, but neither the white space at their ends nor the tokens."""
        saved = list(map(with_ends_of, self.saved, stripped))
        return replace(self, stripped=strings(stripped), saved=strings(saved))


def strings(texts: Sequence[str]) -> Any:
    """Hold texts compactly, in an array that a mask can index."""
    return pd.array(texts, dtype="str")


def with_ends_of(saved: str, text: str) -> str:
    r"""Give a text the white space that another has at its ends.

    >>> with_ends_of(" Late\n", "Early")
    ' Early\n'
    """
    start = len(saved) - len(saved.lstrip())
    end = max(start, len(saved.rstrip()))
    return saved[:start] + text + saved[end:]
