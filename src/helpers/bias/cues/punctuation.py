"""A text's punctuation."""

import string
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from helpers.bias.cues.base import Editable, second_class
from helpers.bias.cues.features import one_hot
from helpers.bias.cues.probed import Probeable
from helpers.text.tokens import Tokens
from helpers.text.views import uniform
from helpers.text.words import tidy

_PLAIN = (string.ascii_lowercase + string.digits + " ").encode()
_SPELT_OUT = {"\n": "a line break", "\t": "a tab"}


class Punctuation(Editable):
    """The mix of marks, the first and last mark, and capitals. Counts would measure length.

    An edit redraws each mark, and the text's ending, from the fifth of the training texts that
    score highest or lowest. It leaves capitals alone, and any mark that is part of a word.

    Examples
    --------
    >>> cue = Punctuation().fit(["Dull, slow.", "Fun; fast!"] * 2, [0, 1] * 2)
    >>> cue.edit(["It's long, but fine"], up=True)
    ["It's long; but fine!"]
    """

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        unusual = Tokens.number(map(_unusual_characters, texts))
        blocks = [_mark_shares(unusual), _capital_shares(unusual, texts), *_edges(texts)]
        return sparse.hstack(blocks, format="csr")

    def signs(self, texts: Sequence[str], tokens: Tokens) -> Iterable[Iterable[str]]:
        return map(_signs, texts)

    def may_echo(self, other: Probeable) -> bool:
        """Hiding words leaves the marks as they were."""
        return other.is_cut_out

    def fit(self, texts: Sequence[str], labels: ArrayLike) -> Self:
        ups, features = second_class(labels), self.features(texts, Tokens.of([]))
        scores = np.diff(self.weigh(features, ups.astype(int), np.ones(len(ups), bool), 2))[:, 0]
        low, high = np.quantile(scores, [0.2, 0.8])
        self._pools = {}
        for up, chosen in ((True, scores >= high), (False, scores <= low)):
            parts = [_parted(text) for text in compress(texts, chosen)]
            marks = sorted(c for body, _, _ in parts for c in body if _is_loose_mark(c))
            self._pools[up] = marks, sorted(ending for _, ending, _ in parts)
        return self

    def edit(self, texts: Sequence[str], *, up: bool, seed: int = 0) -> list[str]:
        def redrawn(text: str) -> str:
            (body, _, space), (marks, endings) = _parted(text), self._pools[up]
            draws = iter(uniform(text, seed, len(body) + 1))

            def draw(pool: list[str]) -> str:
                return pool[int(next(draws) * len(pool))] if pool else " "

            ending = draw(endings)
            return "".join(draw(marks) if _is_loose_mark(c) else c for c in body) + ending + space

        return list(map(redrawn, texts))

    def remove(self, texts: Sequence[str]) -> list[str]:
        return ["".join(" " if _is_loose_mark(c) else c for c in text).strip() for text in texts]

    def hide(self, texts: Sequence[str]) -> list[str]:
        return self.remove([tidy(text) for text in texts])


def _signs(text: str) -> Iterator[str]:
    """Name the marks and capitals of a text, as a reader would look for them."""
    yield from (_SPELT_OUT.get(one, repr(one)) for one in set(text) if is_mark(one))
    for end, one in (("start", text[:1]), ("end", text[-1:])):
        if one and is_mark(one):
            yield f"{one!r} at the {end}"
    if text and not is_mark(text[-1]):
        yield "no mark at the end"
    yield "a capital at the start" if text[:1].isupper() else "no capital at the start"
    if text.islower() or text.isupper():
        yield "lower case throughout" if text.islower() else "capitals throughout"


def _parted(text: str) -> tuple[str, str, str]:
    """Cut a text into its body, the marks that end it, and any space after those."""
    end = start = len(text.rstrip())
    while start and _is_loose_mark(text[start - 1]):
        start -= 1
    return text[:start], text[start:end], text[end:]


@cache
def _is_loose_mark(character: str) -> bool:
    return is_mark(character) and tidy(character) not in "'_\n\t"


def is_mark(character: str) -> bool:
    """Say whether a character is punctuation, a line break or a tab."""
    return character in string.punctuation + "\n\t" or unicodedata.category(character[0])[0] == "P"


def _unusual_characters(text: str) -> str:
    """Drop small letters, digits and spaces, and the first character, which `_edges` describes."""
    return tidy(text)[1:].encode().translate(None, _PLAIN).decode()


def _mark_shares(unusual: Tokens) -> sparse.csr_array:
    marks = unusual.counts(["", *filter(is_mark, unusual.vocabulary[1:])]).astype(float)
    shares = sparse.diags_array(1 / np.maximum(marks.sum(axis=1), 1)) @ marks
    return 3 * shares.sqrt()  # small shares would otherwise be regularised away


def _capital_shares(unusual: Tokens, texts: Sequence[str]) -> sparse.csr_array:
    capitals = unusual.counts(["", *filter(str.isupper, unusual.vocabulary)]).sum(axis=1)
    sizes = np.array([len(text) or 1 for text in texts])
    return one_hot(np.digitize(capitals / sizes, [1e-9, 0.02, 0.05, 0.1, 0.3]))


def _edges(texts: Sequence[str]) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Describe each text's first character, as a mark or by its case, and any mark that ends it."""
    firsts = [tidy(text[:1] or " ") for text in texts]
    lasts = [tidy(text[-1:] or " ") for text in texts]
    return (
        one_hot([first if is_mark(first) else str(first.isupper()) for first in firsts]),
        one_hot([last if is_mark(last) else "" for last in lasts]),
    )
