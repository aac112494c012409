"""Tally every short phrase, and grow one to the whole of what it is part of."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.audit.markers.counts import tally
from helpers.audit.sampling.sample import Sample
from helpers.text.tokens import END, Mask, Numbers, Tokens

SCREENED_WORDS = 4_000_000
SCREENED_LENGTH, GROWN_LENGTH = 3, 100
_KEPT = 0.9  # the share of its rows that a phrase must keep as it grows


@dataclass(frozen=True, eq=False)
class Screen:
    """A `tally` of every phrase of up to three words, in a bounded sample of the fitted rows."""

    chosen: Mask
    tokens: Tokens  # of those rows
    table: pd.DataFrame  # each phrase has the `length` and a `start` among the tokens

    @classmethod
    def of(cls, sample: Sample) -> Self:
        chosen = sample.some_words(sample.fitted, SCREENED_WORDS)
        tokens, gold, tables = sample.tokens.take(chosen), sample.gold[chosen], []
        ids, owners = tokens.ids, np.repeat(np.arange(len(gold)), tokens.lengths + 1)
        starts, codes = np.arange(len(ids)), np.zeros(len(ids), np.int64)
        for length in range(1, SCREENED_LENGTH + 1):
            going = ids[starts + length - 1] != END
            starts, codes = starts[going], codes[going]
            codes, distinct = pd.factorize(
                codes * len(tokens.vocabulary) + ids[starts + length - 1]
            )
            entries = np.ones(len(codes), bool), (owners[starts], codes)
            table = tally(sparse.csr_array(entries, shape=(len(gold), len(distinct))), gold)
            place, common = np.empty(len(distinct), np.int64), np.zeros(len(distinct), bool)
            place[codes], common[table["column"]] = starts, True
            tables.append(table.assign(start=place[table["column"]], length=length))
            # A phrase is no commoner than its beginning.
            starts, codes = starts[common[codes]], codes[common[codes]]
        return cls(chosen, tokens, pd.concat(tables, ignore_index=True))

    @property
    def phrases(self) -> int:
        """How many were considered."""
        return len(self.table.drop_duplicates(["length", "column"]))

    def words(self, start: int, length: int) -> tuple[str, ...]:
        """Spell out a phrase of the table."""
        return tuple(self.tokens.vocabulary[self.tokens.ids[start : start + length]])


def grow(tokens: Tokens, phrase: tuple[str, ...], among: Mask) -> tuple[tuple[str, ...], Numbers]:
    """Add a word at either end for as long as nearly all the rows hold the longer phrase.

    Return it, and those rows.
    """
    size, starts = len(phrase), tokens.find(phrase)
    owners = tokens.row_of(starts)
    starts, owners = starts[among[owners]], owners[among[owners]]
    least = _KEPT * _distinct(owners)
    for backwards in (True, False):
        while size < GROWN_LENGTH:
            neighbours = tokens.ids[starts - 1 if backwards else starts + size]
            commonest = np.bincount(neighbours).argmax()
            kept = neighbours == commonest
            if commonest == END or _distinct(owners[kept]) < least:
                break
            size, starts, owners = size + 1, starts[kept], owners[kept]
            if backwards:
                starts = starts - 1
    words = tokens.vocabulary[tokens.ids[starts[0] : starts[0] + size]]
    return tuple(words), pd.unique(owners)


def _distinct(ascending: Numbers) -> int:
    return int(np.count_nonzero(np.diff(ascending))) + 1


def is_within(piece: Iterable[str], whole: Iterable[str]) -> bool:
    """Say whether some words come together, in that order, among some others."""
    return f" {' '.join(piece)} " in f" {' '.join(whole)} "


def for_a_closer_look(sample: Sample, rows: Mask) -> Mask:
    """Cut some rows down to as many as can be edited or searched again quickly."""
    return sample.some_words(rows, SCREENED_WORDS / 2)
