"""The scale that systems' scores are on: that it is one, and the margin that suits it."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np

from helpers.errors import InputError
from helpers.stats.measures import has_units
from helpers.stats.score_table import Runs, Sets, on_test_set

TWO_POINTS = 0.02
_OF_A_SPREAD = 0.05  # two points are about this much of the spread of right and wrong


class _Size(NamedTuple):
    """How large one run's scores are, zeros apart."""

    system: Hashable
    largest: float
    usual: float


def check_scales(sets: Sets) -> None:
    """Refuse a test set whose systems seem to be scored on different scales."""
    for key, systems in sets.items():
        with on_test_set(key):
            _check_one_scale(systems)


def _check_one_scale(systems: Mapping[Hashable, Runs]) -> None:
    """Refuse a run whose usual score is far beyond the largest of another, as 100 is beyond 1."""
    sizes = [
        _Size(name, abs(run).max(), np.median(abs(run[run != 0])))
        for name, runs in systems.items()
        if runs.metric is None
        for run in runs.scores
        if run.any()
    ]
    if not sizes:
        return
    small, large = min(sizes, key=lambda one: one.largest), max(sizes, key=lambda one: one.usual)
    if large.usual > (2 if small.largest <= 1 else 5 * small.largest):
        raise InputError(
            f"The scores seem to be on different scales: {small.system!r} never passes "
            f"{small.largest:.3g} in one run, and {large.system!r} is often {large.usual:.3g}. "
            "Put them on one scale, or name the right columns with --score or --systems. If they "
            "are on one, add --same-scale (in Python, same_scale=True)."
        )


def are_shares(sets: Sets, measure: str) -> bool:
    """Say whether the scores are on a scale that ends at 1, and so are best read in points."""
    unbounded = [runs for found in sets.values() for runs in found.values() if runs.bounds[1] > 1]
    if not unbounded:
        return True
    if has_units(measure) or any(runs.metric for runs in unbounded):
        return False
    return 0.1 < max(abs(runs.scores).max() for runs in unbounded) <= 1


def usual_margin(sets: Sets, *, in_points: bool) -> float:
    """Give two points, or else a twentieth of the scores' standard deviation, to one figure."""
    if in_points:
        return TWO_POINTS
    spreads = [np.median([runs.scores.std() for runs in found.values()]) for found in sets.values()]
    least = min(filter(None, spreads), default=None)
    return float(f"{_OF_A_SPREAD * least:.1g}") if least else TWO_POINTS
