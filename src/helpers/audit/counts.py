"""Count in which classes things turn up, and say how much that tells."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special
from scipy.stats import hypergeom

from helpers.audit.sample import Sample
from helpers.text.tokens import END, Mask, Numbers, Tokens

MIN_ROWS = 5
SCREENED_WORDS = 4_000_000
SCREENED_LENGTH, GROWN_LENGTH = 3, 100
_KEPT = 0.9  # the share of its rows that a phrase must keep as it grows


@dataclass(frozen=True)
class Counts:
    """The rows of a class that hold a thing, all that hold it, those of the class, and all.

    Each may be an array, for many things at once.
    """

    inside: Any
    holding: Any
    size: Any
    total: Any

    @classmethod
    def of(cls, sample: Sample, rows: Numbers, label: int, among: Mask) -> Self:
        """Count, `among` some rows of a sample, for a thing that the given `rows` hold."""
        holders = sample.gold[rows[among[rows]]]
        size = int(np.sum(among & (sample.gold == label)))
        return cls(int(np.sum(holders == label)), len(holders), size, int(among.sum()))

    @classmethod
    def in_table(cls, table: pd.DataFrame) -> Self:
        """Take the columns of a `tally`."""
        return cls(*(table[name].to_numpy() for name in ("inside", "holding", "size", "total")))

    @property
    def share_in_class(self) -> Any:
        return self.inside / np.maximum(self.size, 1)

    @property
    def share_elsewhere(self) -> Any:
        return (self.holding - self.inside) / np.maximum(self.total - self.size, 1)

    @property
    def shares(self) -> dict[str, Any]:
        """Both shares, as a `Sign` names them."""
        return {"share_in_class": self.share_in_class, "share_elsewhere": self.share_elsewhere}

    @property
    def information(self) -> NDArray[np.float64]:
        """The mutual information of thing and class, or 0 where the class avoids the thing."""
        inside, holding, size, total = self.inside, self.holding, self.size, self.total
        seen = np.array([inside, holding - inside, size - inside, total - size - holding + inside])
        rows = np.array([holding, holding, total - holding, total - holding], float)
        expected = rows * np.array([size, total - size, size, total - size]) / total
        terms = special.rel_entr(seen, expected).sum(axis=0)
        return np.where(seen[0] > expected[0], terms / total, 0)

    @property
    def purity(self) -> Any:
        """How many times commoner it is in the class than elsewhere: an exact lower 95% bound."""
        least = special.betaincinv(self.inside, self.holding - self.inside + 1, 0.05)
        return least / (1 - least) * (self.total - self.size) / self.size

    @property
    def pvalue(self) -> Any:
        """By Fisher's exact test."""
        return hypergeom.sf(self.inside - 1, self.total, self.size, self.holding)


def pvalue(sample: Sample, rows: Numbers, label: int, among: Mask) -> float:
    """Fisher's exact test. With groups, a score test over whole groups must agree with it."""
    exact = float(Counts.of(sample, rows, label, among).pvalue)
    if (groups := sample.clusters(among)) is None:
        return exact
    member, holds = sample.gold[among] == label, np.isin(np.flatnonzero(among), rows)
    usual = member.mean() if sample.luck is None else abs(1 - label - sample.luck[among])
    terms = np.bincount(groups, (holds - holds.mean()) * (member - usual))
    spread = np.linalg.norm(terms)
    return float(max(exact, special.ndtr(-terms.sum() / spread) if spread else 1))


def tally(holds: sparse.csr_array, gold: Numbers) -> pd.DataFrame:
    """Give `Counts` for each `column` that enough rows hold, and each `label` that has it."""
    holding = np.bincount(holds.indices, minlength=holds.shape[1])
    membership = sparse.csr_array((np.ones(len(gold)), (gold, np.arange(len(gold)))))
    cells = (membership @ holds).tocoo()
    label, column, inside = (a[holding[cells.col] >= MIN_ROWS] for a in (*cells.coords, cells.data))
    counts = {"inside": inside, "holding": holding[column], "size": np.bincount(gold)[label]}
    return pd.DataFrame({"column": column, "label": label, **counts, "total": len(gold)})


def tally_names(names: Iterable[Iterable[str]], gold: Numbers) -> pd.DataFrame:
    """Tally the things that each row is said to hold, by `name`."""
    named = Tokens.number(sorted(set(some)) for some in names)
    table = tally(named.counts(), gold)
    return table.assign(name=named.vocabulary[table["column"]])


@dataclass(frozen=True, eq=False)
class Screen:
    """A `tally` of every phrase of up to three words, in a bounded sample of the fitted rows."""

    chosen: Mask
    tokens: Tokens  # of those rows
    table: pd.DataFrame  # each phrase has the `length` and a `start` among the tokens

    @classmethod
    def of(cls, sample: Sample) -> Self:
        chosen = sample.some(sample.fitted, SCREENED_WORDS / (sample.tokens.lengths + 1).mean())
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
    size, positions = len(phrase), tokens.find(phrase)
    owners = tokens.row_of(positions)
    positions, owners = positions[among[owners]], owners[among[owners]]
    least = _KEPT * (np.count_nonzero(np.diff(owners)) + 1)
    for backwards in (True, False):
        while size < GROWN_LENGTH:
            neighbours = tokens.ids[positions - 1 if backwards else positions + size]
            kept = neighbours == (word := np.bincount(neighbours).argmax())
            if word == END or np.count_nonzero(np.diff(owners[kept])) + 1 < least:
                break
            size, positions, owners = size + 1, positions[kept] - backwards, owners[kept]
    return tuple(tokens.vocabulary[tokens.ids[positions[0] :][:size]]), pd.unique(owners)


def is_within(piece: Iterable[str], whole: Iterable[str]) -> bool:
    """Say whether some words come together, in that order, among some others."""
    return f" {' '.join(piece)} " in f" {' '.join(whole)} "
