"""What the search finds, as two cues that can be probed and pushed like any other."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from helpers.audit.markers.marker import Marker
from helpers.audit.markers.screen import is_within
from helpers.bias.cues import Editable, Phrases, Scores
from helpers.bias.cues.base import class_shares
from helpers.bias.cues.texts import Texts
from helpers.text.tokens import Numbers, Tokens
from helpers.text.words import tokenise


class BestPhrase(Phrases):
    """The phrase that says most about a class, if there is any, and any keywords beside it."""

    is_searched_for = True

    def __init__(
        self, text: str | None, task_class: int | None = None, keywords: Sequence[str] = ()
    ) -> None:
        super().__init__([text, *keywords] if text else [])
        self.text = text
        self.others = list(self.phrases[1:])
        self.task_class = task_class
        self.can_be_blind = task_class is None

    def is_suspect(self, *, flagged: bool) -> bool:
        """A phrase that is not flagged may well belong to the task."""
        return flagged


class _Habit(NamedTuple):
    """How some text spells a marker, and at what share of the way through it has it."""

    marker: Marker
    spelling: str
    share: float


class Markers(Editable):
    """Which of some markers a text holds."""

    reads_saved_text = True
    is_searched_for = True
    can_be_blind = False
    is_cut_out = True
    precedence = 3

    def __init__(self, markers: Iterable[Marker] = ()) -> None:
        self.markers = list(markers)

    def holders(self, texts: Iterable[str]) -> list[Numbers]:
        """Give, for each marker, the rows that hold it."""
        rows: list[list[int]] = [[] for _ in self.markers]
        for row, text in enumerate(texts if self.markers else ()):
            for holding, marker in zip(rows, self.markers, strict=True):
                if marker.find(text):
                    holding.append(row)
        return [np.array(holding, np.int64) for holding in rows]

    def features(self, texts: Iterable[str], tokens: Tokens) -> sparse.csr_array:
        holders = self.holders(texts)
        rows = np.concatenate([np.zeros(0, np.int64), *holders])
        columns = np.repeat(np.arange(len(holders)), list(map(len, holders)))
        values = np.full(len(rows), 3.0)  # a rare marker would otherwise be regularised away
        return sparse.csr_array((values, (rows, columns)), (len(tokens), len(holders) + 1))

    def fit(self, texts: Sequence[str], labels: ArrayLike) -> Self:
        holders, shares = self.holders(texts), class_shares(labels)
        self._habits = {
            True: self._habits_of_side(texts, holders, shares),
            False: self._habits_of_side(texts, holders, -shares),
        }
        return self

    def _habits_of_side(
        self, texts: Sequence[str], holders: list[Numbers], shares: Scores
    ) -> list[_Habit]:
        """Learn a side's most telling marker, and any that go with it, as some text has them."""
        leans = [shares[rows].sum() for rows in holders]
        best, habits = holders[np.argmax(leans)], []
        for marker, rows, lean in zip(self.markers, holders, leans, strict=True):
            found = marker.find(texts[rows[0]]) if len(rows) else None
            if found and lean > 0 and np.isin(best, rows).mean() > 0.5:
                share = found.start() / max(len(found.string) - len(found[0]), 1)
                habits.append(_Habit(marker, found[0], share))
        # White space is put in last, since it must stay outermost.
        return sorted(habits, key=lambda habit: habit.marker.kind == "space")

    def edit(self, texts: Sequence[str], *, up: bool, seed: int = 0) -> list[str]:
        """Take out every marker, and put in those that this side goes by, if it has any."""
        texts = self.remove(texts)
        for marker, spelling, share in self._habits[up]:
            texts = [marker.put(text, spelling, share) for text in texts]
        return texts

    def remove(self, texts: Iterable[str]) -> list[str]:
        """Take the markers out, as the suggested command of `clean` would."""
        markers = in_order_of_removal(self.markers)

        def without(text: str) -> str:
            for marker in markers:
                text = marker.remove(text)
            return text

        return list(map(without, texts))

    def taken_from(self, texts: Texts) -> Texts:
        return texts.rewritten(self.remove(texts.saved))

    def effect(self, gain: float, classes: int) -> float:
        """A marker that decides one class counts as it would among two."""
        return gain * classes / 2

    def is_suspect(self, *, flagged: bool) -> bool:
        return flagged or bool(self.markers)

    def cover(self, words: Sequence[str]) -> bool:
        """Say whether a phrase is a piece of a marker, or has a marker's words as a piece."""
        own_words = filter(None, (tokenise(marker.fixed_text) for marker in self.markers))
        return any(is_within(words, own) or is_within(own, words) for own in own_words)


def in_order_of_removal(markers: Iterable[Marker]) -> list[Marker]:
    """The longest goes first, since it may hold another."""
    return sorted(markers, key=lambda marker: -len(marker.example))
