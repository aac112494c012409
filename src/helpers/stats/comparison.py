"""What `compare` returns, and its forms as data and as a table for a paper."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from helpers.report import Table
from helpers.report.latex import as_latex
from helpers.stats.result import format_pvalue

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` returns.

    Attributes
    ----------
    systems : DataFrame
        For each `test_set` and `system`: its mean `score`, a 95% `interval`, its `runs`, `n`, the
        best and worst `rank` that the verdicts allow, and the number of `groups`, or 0.
    comparisons : DataFrame
        For each `test_set`, `first` and `second`: the `difference`, its 95% `interval`, the
        `pvalue`, that `corrected` by Holm's method, the `test` and `why` it was chosen, the
        `verdict`, the smallest `detectable` difference (with a power of 80%), and the `result`.
    """

    systems: pd.DataFrame
    comparisons: pd.DataFrame
    measure: str
    in_points: bool
    against: Hashable | None
    alpha: float
    margin: float

    def __repr__(self) -> str:
        table = self.comparisons.drop(columns=["result", "interval", "pvalue", "detectable", "why"])
        ends = self.comparisons["interval"].map(lambda both: "{:.3f} to {:.3f}".format(*both))
        table.insert(4, "interval", ends)
        table = table.loc[:, (table != "").any()]
        return table.to_string(index=False, float_format="{:.3g}".format)

    @property
    def effects(self) -> pd.Series:
        """Each comparison's `Result`, by its first system and its test set."""
        return self.comparisons.set_index(["first", "test_set"])["result"]

    def to_dict(self) -> dict[str, Any]:
        """Give both tables as lists of plain values, ready for JSON."""
        systems = self.systems.drop(columns="groups")
        comparisons = self.comparisons.drop(columns=["why", "result"])
        return {
            "format_version": FORMAT_VERSION,
            "systems": list(map(_plain, systems.to_dict("records"))),
            "comparisons": list(map(_plain, comparisons.to_dict("records"))),
        }

    def to_latex(self) -> str:
        """Write a table for a paper. It needs the package booktabs."""
        rows = [row for test_set, ranked in self.ranked() for row in self._rows(test_set, ranked)]
        rival = "the highest score" if self.against is None else self.against
        tests = " and ".join(map(in_a_sentence, self.comparisons["test"].unique())) or "no test"
        grouped = ", by whole groups" * bool(self.systems["groups"].any())
        sets = self.systems.drop_duplicates("test_set")[["n", "test_set"]].to_numpy()
        sizes = "; ".join(f"{n:,} examples" + f" of {name}" * (name != "") for n, name in sets)
        caption = (
            f"{self.title}, with 95% intervals ({sizes}). Each difference is from {rival}, by "
            f"{tests}{grouped}; p is {self.correction}."
        )
        return as_latex(Table.of(rows, caption))

    def _rows(self, test_set: Hashable, ranked: pd.DataFrame) -> Iterator[dict[str, str]]:
        rival = ranked["system"].iloc[0] if self.against is None else self.against
        tests = {}
        for pair in self.comparisons[self.comparisons["test_set"] == test_set].itertuples():
            if rival in (pair.first, pair.second):
                name, sign = (pair.first, 1) if pair.second == rival else (pair.second, -1)
                gap = self.figure(sign * pair.difference, signed=True)
                tests[name] = {"Difference": gap, "p": bare_pvalue(pair.corrected)}
        for system in ranked.itertuples():
            where = {"Test set": str(test_set)} if self.systems["test_set"].nunique() > 1 else {}
            untested = {"Difference": "–", "p": "–"}
            yield where | self.cells(system) | tests.get(system.system, untested)

    @property
    def title(self) -> str:
        """What the scores are."""
        return self.measure[:1].upper() + self.measure[1:] + ", in points" * self.in_points

    @property
    def correction(self) -> str:
        """What was done to the p-values."""
        if (count := len(self.comparisons)) == 1:
            return "not corrected, as there is one comparison"
        return f"corrected by Holm's method for {count:,} comparisons"

    def ranked(self) -> Iterator[tuple[Hashable, pd.DataFrame]]:
        """Give each test set's systems, from the highest score down."""
        for test_set, rows in self.systems.groupby("test_set", sort=False):
            yield test_set, rows.sort_values("score", ascending=False, kind="stable")

    def cells(self, system: Any) -> dict[str, str]:
        """Write out a row of `systems`. Ranks say little unless all pairs were tested."""
        best, worst = system.rank
        cells = {"System": str(system.system), "Score": self.figure(system.score)}
        cells |= {"Interval": self.span(system.interval), "Runs": str(system.runs)}
        if self.against is None:
            cells["Rank"] = str(best) if best == worst else f"{best}–{worst}"
        return cells

    def figure(self, value: float, *, signed: bool = False) -> str:
        """Write a score or a difference, with enough decimals for a usual interval."""
        if not math.isfinite(value):
            return "–"
        return f"{self._scale * value:{'+' * signed}z,.{self._decimals}f}".replace("-", "−")

    def span(self, interval: tuple[float, float]) -> str:
        """Write an interval."""
        return " to ".join(map(self.figure, interval))

    @property
    def _scale(self) -> int:
        return 100 if self.in_points else 1

    @cached_property
    def _decimals(self) -> int:
        intervals = [*self.systems["interval"], *self.comparisons["interval"]]
        widths = [self._scale * (high - low) for low, high in intervals if high - low > 1e-9]
        return int(np.clip(1 - math.floor(math.log10(np.median(widths or [1]))), 1, 8))


def bare_pvalue(pvalue: float) -> str:
    """Write a p-value for a table."""
    return format_pvalue(pvalue).removeprefix("p ").removeprefix("= ")


def in_a_sentence(test: str) -> str:
    """Name a test within a sentence."""
    return test if test.startswith("McNemar") else f"a {test.lower()}"


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
