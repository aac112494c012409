"""A comparison's two tables as typed rows, gathered by test set and put in order."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import pandas as pd

from helpers.results.reporting.scale import Scale
from helpers.stats import Comparison

_OPPOSITES = {"better": "worse", "worse": "better"}


class System(NamedTuple):
    """A row of `Comparison.systems`."""

    system: Hashable
    score: float
    interval: tuple[float, float]
    runs: int
    n: int
    rank: tuple[int, int]
    groups: int
    sd: float

    def cells(self, scale: Scale, *, with_rank: bool) -> dict[str, str]:
        """Write out the row. Ranks say little unless all pairs were tested."""
        cells = {
            "System": str(self.system),
            "Score": scale.number(self.score),
            "Interval": scale.span(self.interval),
            "Runs": str(self.runs),
        }
        if with_rank:
            best, worst = self.rank
            cells["Rank"] = str(best) if best == worst else f"{best}–{worst}"
        return cells


class Pair(NamedTuple):
    """A row of `Comparison.comparisons`. `second` is a system's name, or a fixed score."""

    first: Any
    second: Any
    difference: float
    interval: tuple[float, float]
    corrected: float
    test: str
    verdict: str
    detectable: float

    def turned(self) -> "Pair":
        """Give the same comparison, with the second system first."""
        low, high = self.interval
        return self._replace(
            first=self.second,
            second=self.first,
            difference=-self.difference,
            interval=(-high, -low),
            verdict=_OPPOSITES.get(self.verdict, self.verdict),
        )


class Ranking(NamedTuple):
    """One test set's systems, from the best down, and the pairs that were tested on it."""

    test_set: Hashable  # "" if it has no name
    systems: list[System]
    pairs: list[Pair]

    @property
    def best(self) -> Hashable:
        """The system with the best score, whether or not its lead is real."""
        return self.systems[0].system

    def pairs_of(self, system: Hashable) -> list[Pair]:
        """Give a system's comparisons with other systems, with it first and them in order."""
        turned = (pair.turned() if pair.second == system else pair for pair in self.pairs)
        by_rival = {pair.second: pair for pair in turned if pair.first == system}
        return [by_rival[one.system] for one in self.systems if one.system in by_rival]

    def beaten(self) -> list[Hashable]:
        """List the systems that the best one is significantly better than."""
        return [pair.second for pair in self.pairs_of(self.best) if pair.verdict == "better"]

    def close(self) -> list[Hashable]:
        """List the systems that were tested against the best one, and cannot be told from it."""
        return [pair.second for pair in self.pairs_of(self.best) if pair.verdict != "better"]


def rankings(found: Comparison) -> list[Ranking]:
    """Rank each test set's systems. Unless all have one rival, a pair's leader comes first."""
    ranked = []
    for test_set, rows in found.systems.groupby("test_set", sort=False):
        ordered = rows.sort_values("score", ascending=found.lower_is_better, kind="stable")
        systems = _typed(System, ordered)
        pairs = _typed(Pair, found.comparisons[found.comparisons["test_set"] == test_set])
        if found.against is None:
            sign = -1 if found.lower_is_better else 1
            pairs = [pair.turned() if sign * pair.difference < 0 else pair for pair in pairs]
        ranked.append(Ranking(test_set, systems, pairs))
    return ranked


def _typed(row_type: type[System] | type[Pair], table: pd.DataFrame) -> list[Any]:
    return [row_type(*row) for row in table[list(row_type._fields)].itertuples(index=False)]
