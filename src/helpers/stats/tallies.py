"""Resample counts of outcomes rather than rows.

A mean or a confusion-matrix metric depends only on sums over independent units (examples or
clusters). Units that add the same to those sums are interchangeable, so a resample is just a
count for each kind of unit. Right/wrong scores have three kinds, however many examples there are.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from helpers.stats.checks import ROUNDING
from helpers.stats.metrics import METRICS

CELLS = 2**19  # the most numbers in one batch of resamples, which bounds memory
REPEATS = 16  # a binomial draw costs about this many plain ones, so it pays above as many repeats


@dataclass(frozen=True)
class Tally:
    """Two systems' results, one row per kind of unit."""

    counts: np.ndarray  # how many units are of each kind
    sums: Any  # what one unit adds to each sum: a dense or sparse matrix
    swap: Any  # how that changes when the two systems' outputs are exchanged
    contrast: Callable[[np.ndarray], np.ndarray]  # from the sums to a minus b
    noise: float  # contrasts this close are equal but for rounding

    @property
    def observed(self) -> float:
        return float(self.contrast(self.counts @ self.sums))

    def bootstrap(self, resamples: int, rng: np.random.Generator) -> np.ndarray:
        """The contrast on samples of the units, drawn with replacement."""
        total, kinds = int(self.counts.sum()), len(self.counts)
        kind_of = np.repeat(np.arange(kinds), self.counts)

        def draw(size: int) -> np.ndarray:
            if total > REPEATS * kinds:
                return rng.multinomial(total, self.counts / total, size)
            rows = kind_of[rng.integers(total, size=(size, total))]
            rows += kinds * np.arange(size)[:, None]
            return np.bincount(rows.ravel(), minlength=size * kinds).reshape(size, kinds)

        width = kinds if total > REPEATS * kinds else total
        sizes = self._batches(resamples, width)
        return np.concatenate([self.contrast(draw(len(batch)) @ self.sums) for batch in sizes])

    def permute(self, resamples: int, rng: np.random.Generator) -> tuple[np.ndarray, bool]:
        """The contrast after random swaps, or after every swap if there are few (then True)."""
        matters = np.flatnonzero(abs(self.swap).sum(axis=1))
        total = int(self.counts[matters].sum())
        exact = total < resamples.bit_length()
        counted = not exact and total > REPEATS * len(matters)
        rows = matters if counted else np.repeat(matters, self.counts[matters])
        start, swap = self.counts @ self.sums, self.swap[rows]

        def draw(batch: range) -> np.ndarray:
            if exact:
                return (np.array(batch)[:, None] >> np.arange(total)) & 1
            if counted:
                return rng.binomial(self.counts[rows], 0.5, (len(batch), len(rows)))
            return rng.integers(2, size=(len(batch), total), dtype=bool)

        batches = self._batches(2**total if exact else resamples, len(rows))
        null = [self.contrast(start + draw(batch).astype(float) @ swap) for batch in batches]
        return np.concatenate(null), exact

    def _batches(self, resamples: int, width: int) -> Iterator[range]:
        step = max(1, CELLS // max(width, self.sums.shape[1]))
        return (range(first, min(first + step, resamples)) for first in range(0, resamples, step))


def tally_mean(differences: np.ndarray, units: np.ndarray) -> Tally:
    """Each unit adds its total difference and its size."""
    # Packed as complex numbers, pairs are made unique several times faster than as rows.
    packed = np.bincount(units, differences) + 1j * np.bincount(units)
    kinds, counts = np.unique(packed, return_counts=True)
    sums = np.column_stack([kinds.real, kinds.imag])
    noise = ROUNDING * np.abs(differences).mean()
    return Tally(counts, sums, sums * [-2, 0], lambda t: t[..., 0] / t[..., 1], noise)


def tally_metric(
    metric: str, gold: np.ndarray, a: np.ndarray, b: np.ndarray, units: np.ndarray
) -> Tally:
    """Each unit adds, per class: gold labels, a's hits and predictions, and b's."""
    classes = max(gold.max(), a.max(), b.max()) + 1
    counts = np.ones(units.max() + 1, dtype=int)
    if len(counts) == len(units):
        shape = (classes,) * 3  # one number is made unique far faster than three
        kinds, counts = np.unique(np.ravel_multi_index((gold, a, b), shape), return_counts=True)
        gold, a, b = np.unravel_index(kinds, shape)
        units = np.arange(len(counts))

    def per_class(labels: np.ndarray, keep: Any = True) -> sparse.csr_array:
        ones = np.ones(len(units)) * keep
        return sparse.csr_array((ones, (units, labels)), shape=(len(counts), classes))

    def contrast(totals: np.ndarray) -> np.ndarray:
        truth, hits_a, said_a, hits_b, said_b = np.split(totals, 5, axis=-1)
        measure = METRICS[metric].of_counts
        return measure(hits_a, truth, said_a) - measure(hits_b, truth, said_b)

    of_a, of_b = ([per_class(said, said == gold), per_class(said)] for said in (a, b))
    sums = sparse.hstack([per_class(gold), *of_a, *of_b], format="csr")
    swapped = sparse.hstack([per_class(gold), *of_b, *of_a], format="csr")
    return Tally(counts, sums, swapped - sums, contrast, ROUNDING)
