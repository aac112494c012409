"""Permutation tests for a large family, which swap only where swaps could change a verdict.

Holm's method asks 100 systems' pairs for p-values near 0.00001, and plain swaps would need a
million draws for each. But a swap moves a metric by nearly the same amount whichever other swaps
are made. That gives a normal curve for all the swaps, which settles the verdict of most pairs. It
also says how to bend the coins so that a few draws measure the tail for the rest.
"""

import numpy as np
from scipy import optimize, special

from helpers.stats.tallies import REPEATS, Tally

MANY = 15  # comparisons: up to so many, each gets the plain test
DRAWS = 1000
_FEW_SWAPS = 100  # units on which two systems differ: below this, no curve is trusted
_ALL_SWAPS = 2**13


def rough_pvalue(tally: Tally) -> float:
    """Read the two-sided p-value off the normal curve, if there are swaps enough to follow one."""
    moves = _moves(tally)
    if tally.counts[moves != 0].sum() < _FEW_SWAPS:
        return swapped_pvalue(tally)
    # The difference, or what the moves add up to if that is less: they may not add up exactly.
    lead = min(abs(tally.observed), abs(tally.counts @ moves) / 2)
    return float(2 * special.ndtr(-lead / _spread(tally, moves)))


def is_unsettled(corrected: float, alpha: float) -> bool:
    """Say whether a rough p-value, once corrected, is too near the level to be trusted."""
    return alpha / 100 < corrected < 1


def swapped_pvalue(tally: Tally) -> float:
    """Estimate the two-sided p-value from swaps, by importance sampling. Few are all tried."""
    rng, reach = np.random.default_rng(0), abs(tally.observed) - tally.noise
    kinds = np.flatnonzero(abs(tally.swap).sum(axis=1))
    if reach <= 0:
        return 1.0
    if tally.counts[kinds].sum() < _ALL_SWAPS.bit_length():
        return float(np.mean(abs(tally.permute(_ALL_SWAPS, rng)[0]) >= reach))
    # A row for each unit, or for each kind if they repeat enough for a binomial draw to pay.
    counts, bends = tally.counts[kinds], _bent_coins(tally)
    if counts.sum() > REPEATS * len(kinds):
        swaps = rng.binomial(counts, special.expit(bends[kinds]), (DRAWS, len(kinds))).T
    else:
        kinds = np.repeat(kinds, counts)
        swaps = rng.random((len(kinds), DRAWS), np.float32) < special.expit(bends[kinds, None])
    swaps = swaps.astype(float)
    null = tally.contrast(tally.counts @ tally.sums + (tally.swap[kinds].T @ swaps).T)
    # Weigh each draw by how much likelier fair coins would have made it.
    weights = np.exp(tally.counts @ (np.logaddexp(0, bends) - np.log(2)) - bends[kinds] @ swaps)
    tail = np.mean(weights * (np.sign(tally.observed) * null >= reach))
    return float(np.clip(2 * tail, 0.5 ** (counts.sum() - 1.0), 1) if tail else 1 / DRAWS)


def _bent_coins(tally: Tally) -> np.ndarray:
    """Give each kind's log-odds of a swap, so that the usual draw is as extreme as the data."""
    moves = _moves(tally)
    under_a_normal_curve = moves * tally.observed / (_spread(tally, moves) or np.inf) ** 2

    def rarity(stretch: float) -> float:
        return float(tally.counts @ np.logaddexp(0, stretch * under_a_normal_curve))

    return optimize.minimize_scalar(rarity, bounds=(0, 4)).x * under_a_normal_curve


def _moves(tally: Tally) -> np.ndarray:
    """How far swapping one unit of each kind moves the difference, when half are swapped."""
    halfway, step = tally.counts @ tally.sums + tally.counts @ tally.swap / 2, 1e-20
    # A swap takes from one system's counts what it gives to the other's, which are the last two
    # fifths of the sums. So the slopes along those will do, doubled.
    theirs = np.arange(len(halfway))[len(halfway) * 3 // 5 :]
    slopes = np.zeros(len(halfway))
    nudges = step * 1j * (theirs[:, None] == np.arange(len(halfway)))
    slopes[theirs] = 2 * tally.contrast(halfway + nudges).imag / step
    return tally.swap @ slopes


def _spread(tally: Tally, moves: np.ndarray) -> float:
    """The standard deviation of the difference under fair coins."""
    return float(np.sqrt(tally.counts @ moves**2) / 2)
