"""What `compare` returns, and its form as data."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import pandas as pd

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` returns.

    Attributes
    ----------
    systems : DataFrame
        For each `test_set` and `system`: its mean `score`, a 95% `interval`, its `runs`, `n`, the
        best and worst `rank` that the verdicts allow, the number of `groups`, or 0, and the `sd`
        of its runs' scores.
    comparisons : DataFrame
        For each `test_set`, `first` and `second`: the `difference`, its 95% `interval`, the
        `pvalue`, that `corrected` by Holm's method, the `test` and `why` it was chosen, the
        `verdict`, the smallest `detectable` difference (with a power of 80%), and the `result`.
        The difference is always the first less the second. Verdicts and ranks follow
        `lower_is_better`.
    """

    systems: pd.DataFrame
    comparisons: pd.DataFrame
    measure: str
    in_points: bool
    against: Hashable | None
    alpha: float
    margin: float
    lower_is_better: bool = False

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
        systems = self.systems.drop(columns=["groups", "sd"])
        comparisons = self.comparisons.drop(columns=["why", "result"])
        return {
            "format_version": FORMAT_VERSION,
            "systems": list(map(_plain, systems.to_dict("records"))),
            "comparisons": list(map(_plain, comparisons.to_dict("records"))),
        }

    def to_latex(self) -> str:
        """Write a table for a paper. It needs the package booktabs."""
        # The one import that points upward: all that words a comparison lives with the tools.
        from helpers.results.reporting.latex import latex_table

        return latex_table(self)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
