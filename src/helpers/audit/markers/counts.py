"""Count in which classes things turn up, and say how much that tells."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special
from scipy.stats import hypergeom

from helpers.audit.sampling.sample import Sample
from helpers.text.tokens import Mask, Numbers

MIN_ROWS = 5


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
    usual = sample.base_rate(label, among)
    terms = np.bincount(groups, (holds - holds.mean()) * (member - usual))
    spread = np.linalg.norm(terms)
    return float(max(exact, special.ndtr(-terms.sum() / spread) if spread else 1))


def tally(holds: sparse.csr_array, gold: Numbers) -> pd.DataFrame:
    """Give `Counts` for each `column` that enough rows hold, and each `label` that has it."""
    holding = np.bincount(holds.indices, minlength=holds.shape[1])
    membership = sparse.csr_array((np.ones(len(gold)), (gold, np.arange(len(gold)))))
    cells = (membership @ holds).tocoo()
    common = holding[cells.col] >= MIN_ROWS
    label, column, inside = cells.row[common], cells.col[common], cells.data[common]
    counts = {"inside": inside, "holding": holding[column], "size": np.bincount(gold)[label]}
    return pd.DataFrame({"column": column, "label": label, **counts, "total": len(gold)})


def tally_things(things: Iterable[Iterable[Any]], gold: Numbers) -> pd.DataFrame:
    """Tally the things that each row is said to hold. Each line of the table has its `thing`."""
    numbers: dict[Any, int] = {}
    columns, ends = array("q"), array("q", [0])
    for of_row in things:
        columns.extend([numbers.setdefault(one, len(numbers)) for one in sorted(set(of_row))])
        ends.append(len(columns))
    shape = len(gold), max(len(numbers), 1)
    holds = sparse.csr_array((np.ones(len(columns)), columns, ends), shape)
    table = tally(holds.sorted_indices(), gold)
    in_order = list(numbers)
    return table.assign(thing=pd.Series([in_order[at] for at in table["column"]], dtype=object))
