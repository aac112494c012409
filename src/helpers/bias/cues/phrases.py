"""A cue made of words or phrases that the user names."""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from helpers.bias.cues.base import Editable, class_shares
from helpers.bias.cues.texts import Texts
from helpers.errors import InputError
from helpers.text.tokens import Mask, Tokens
from helpers.text.words import UNSPACED, lower, tidy, tokenise, uncontracted, word_spans

_OPENING_MARKS = "-–—([{<#@*|~（【"
_CLOSING_MARKS = ".!:,;)]}>*|~。！，）】"


class Phrases(Editable):
    """Which of some words or phrases a text holds, whatever their capitals and punctuation.

    Examples
    --------
    >>> Phrases("sent from my phone").remove(["Too long. -- Sent from my phone!", "Sent back."])
    ['Too long.', 'Sent back.']
    """

    is_cut_out = True
    precedence = 1

    def __init__(self, phrases: str | Iterable[str]) -> None:
        self.phrases = tuple(dict.fromkeys([phrases] if isinstance(phrases, str) else phrases))
        self._by_opening: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for phrase in sorted(self.phrases, key=len, reverse=True):
            if not (words := [word for word, _, _ in word_spans(tidy(phrase))]):
                raise InputError(f"The phrase {phrase!r} holds no word.")
            self._by_opening[words[0]].append((words, phrase))

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        words, longer = self._by_length(tokens)
        owners = (tokens.row_of(tokens.find(phrase)) for phrase in longer)
        columns = [sparse.csr_array(np.bincount(o, minlength=len(tokens))[:, None]) for o in owners]
        return sparse.hstack([tokens.counts(words), *columns], format="csr").log1p()

    def places(self, tokens: Tokens) -> Mask:
        words, longer = self._by_length(tokens)
        marked = tokens.vocabulary.isin(words)[tokens.ids]
        for phrase in longer:
            marked[tokens.find(phrase)[:, None] + np.arange(len(phrase))] = True
        return marked

    def taken_from(self, texts: Texts) -> Texts:
        return super().taken_from(texts).with_stripped(self.remove(texts.stripped))

    def _by_length(self, tokens: Tokens) -> tuple[list[str], list[list[str]]]:
        split = list(map(tokens.split, self.phrases))
        return sorted({one[0] for one in split if len(one) == 1}), [s for s in split if len(s) > 1]

    def spans(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Find the phrases in a text whose accents are composed, with their starts and ends."""
        text = tidy(text)
        if not any(map(lower(text).__contains__, self._by_opening)):
            return
        spans, reached = list(word_spans(text)), 0
        words = [word for word, _, _ in spans]
        for at, (word, start, _) in enumerate(spans):
            for wanted, phrase in self._by_opening.get(word, ()):
                if start >= reached and words[at : at + len(wanted)] == wanted:
                    reached = spans[at + len(wanted) - 1][2]
                    yield phrase, start, reached

    def fit(self, texts: Sequence[str], labels: ArrayLike) -> Self:
        """Learn each phrase's side, its usual spelling, and how far into a text it comes."""
        shares = class_shares(labels)
        found = [
            (phrase, row, share, text[start:end], start / max(len(text) - end + start, 1))
            for row, (text, share) in enumerate(zip(map(tidy, texts), shares, strict=True))
            for phrase, start, end in self.spans(text)
        ]
        table = pd.DataFrame(found, columns=["phrase", "row", "lean", "spelling", "place"])
        if table.empty and self.phrases:
            raise InputError(f"No training text holds {self.phrases[0]!r}, so it has no direction.")
        self._habits = table.drop_duplicates(["phrase", "row"]).groupby("phrase")
        return self

    def edit(self, texts: Sequence[str], *, up: bool, seed: int = 0) -> list[str]:
        """Take out the phrases of the other side, and put in the most telling one of this side."""
        leans = self._habits["lean"].sum() * (1 if up else -1)
        texts = Phrases(leans.index[leans < 0]).remove(texts)
        if not (leans > 0).any():
            return texts
        habit, best = self._habits.get_group(leans.idxmax()), Phrases(leans.idxmax())
        spelling, place = habit["spelling"].mode()[0], habit["place"].median()
        return [text if any(best.spans(text)) else insert(text, spelling, place) for text in texts]

    def remove(self, texts: Sequence[str]) -> list[str]:
        """Take the phrases out, with any dashes, brackets or full stop of their own."""
        return list(map(self._without, texts))

    def hide(self, texts: Sequence[str]) -> list[str]:
        """Take the phrases out, and any contraction of one that is a single word.

        >>> Phrases(["i", "they"]).hide(["So I'm told, and they agree."])
        ['So told, and agree.']
        """
        texts = self.remove([tidy(text).strip() for text in texts])
        listed = {words[0] for words in map(tokenise, self.phrases) if len(words) == 1}
        words = {word for text in texts for word in tokenise(text)}
        contractions = sorted(word for word in words if uncontracted(word) in listed)
        return Phrases([*self.phrases, *contractions]).remove(texts)

    def _without(self, text: str) -> str:
        while spans := list(self.spans(text)):  # a deletion can bring a phrase's words together
            text = unicodedata.normalize("NFC", text)
            for _, start, end in reversed(spans):
                text = _close_up(text, start, end)
        return text


def own_marks(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen a phrase's span to any dashes, brackets or full stop of its own."""
    kept = text[:start].rstrip(string.whitespace + _OPENING_MARKS)
    if kept[-1:].isalnum() and text[len(kept) : start].strip() == "":  # it is part of a sentence
        return len(kept), end
    return len(kept), len(text) - len(text[end:].lstrip(_CLOSING_MARKS))


def _close_up(text: str, start: int, end: int) -> str:
    first, last = own_marks(text, start, end)
    gap = " " if text[last : last + 1].isalnum() and first != start else ""
    return (text[:first] + gap + text[last:]).strip()


def insert(text: str, phrase: str, place: float) -> str:
    """Put a phrase between two words, at some share of the way through a text.

    It never follows a dash or a bracket, which would then be taken for its own.
    """
    gaps = [found.start() for found in re.finditer(rf"\s+|{UNSPACED.pattern}", text)]
    nearest_first = sorted([0, *gaps, len(text)], key=lambda cut: abs(cut - place * len(text)))
    cut = next(c for c in nearest_first if not text[:c].rstrip().endswith(tuple(_OPENING_MARKS)))
    before, after = text[:cut], text[cut:]
    if UNSPACED.match(phrase):
        return before + phrase + after
    if before:
        phrase = f" {phrase}"
    if after and not after[0].isspace():
        phrase = f"{phrase} "
    return before + phrase + after
