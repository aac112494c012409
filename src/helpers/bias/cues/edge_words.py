"""The word that opens a text, and the word that ends it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self

from numpy.typing import ArrayLike
from scipy import sparse

from helpers.bias.cues.base import PLACEHOLDER, Editable, class_shares
from helpers.bias.cues.features import one_hot
from helpers.text.tokens import Mask, Numbers, Tokens
from helpers.text.words import tidy, tokenise, word_spans


class FirstWord(Editable):
    """The word that opens a text."""

    at = 0

    def positions(self, tokens: Tokens) -> Numbers:
        """Say where each text has the word, among the tokens."""
        return tokens.starts[:-1] if self.at == 0 else tokens.starts[1:] - 2

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        return one_hot(tokens.ids[self.positions(tokens)])

    def places(self, tokens: Tokens) -> Mask:
        marked = super().places(tokens)
        marked[self.positions(tokens)] = True
        return marked

    def signs(self, texts: Sequence[str], tokens: Tokens) -> Iterable[Iterable[str]]:
        return ([repr(word)] for word in tokens.vocabulary[tokens.ids[self.positions(tokens)]])

    def fit(self, texts: Sequence[str], labels: ArrayLike) -> Self:
        leans = Counter[str]()
        for text, share in zip(texts, class_shares(labels), strict=True):
            leans[(tokenise(text) or [""])[self.at]] += share
        ranked = [word for word, _ in leans.most_common()]
        self._words = {True: ranked[0], False: ranked[-1]}
        return self

    def edit(self, texts: Sequence[str], *, up: bool, seed: int = 0) -> list[str]:
        """Replace the word by the one that is most typical of that side."""
        return [self._replace(text, self._words[up]) for text in texts]

    def remove(self, texts: Sequence[str]) -> list[str]:
        return [self._replace(text, "").strip() for text in texts]

    def hide(self, texts: Sequence[str]) -> list[str]:
        return [self._replace(text, PLACEHOLDER) for text in texts]

    def _replace(self, text: str, word: str) -> str:
        text = tidy(text)
        _, start, end = (list(word_spans(text)) or [("", 0, 0)])[self.at]
        return text[:start] + word + text[end:]


class LastWord(FirstWord):
    """The word that ends a text."""

    at = -1
