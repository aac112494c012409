"""How one comparison's figures are written: in what units, and to how many decimals."""

import math
from dataclasses import dataclass

import numpy as np

from helpers.stats import Comparison, format_pvalue
from helpers.wording import decimal

NOTHING = "–"  # in place of a figure


@dataclass(frozen=True)
class Scale:
    """Writes scores and their differences, all alike.

    >>> scale = Scale("accuracy", in_points=True, decimals=1)
    >>> scale.title, scale.amount(0.02), scale.span((-0.012, 0.034))
    ('Accuracy, in points', '2.0 points', '−1.2 to 3.4')
    """

    measure: str
    in_points: bool
    decimals: int

    @classmethod
    def of(cls, found: Comparison) -> "Scale":
        """Choose enough decimals to give the width of a usual interval two figures."""
        factor = 100 if found.in_points else 1
        intervals = [*found.systems["interval"], *found.comparisons["interval"]]
        widths = [factor * (high - low) for low, high in intervals if high - low > 1e-9]
        usual = np.median(widths) if widths else 1
        decimals = 1 - math.floor(math.log10(usual))
        return cls(found.measure, found.in_points, int(np.clip(decimals, 1, 8)))

    @property
    def title(self) -> str:
        """What the scores are."""
        name = self.measure[:1].upper() + self.measure[1:]
        return f"{name}, in points" if self.in_points else name

    @property
    def factor(self) -> int:
        """What a score is multiplied by before it is shown."""
        return 100 if self.in_points else 1

    def number(self, value: float, *, signed: bool = False) -> str:
        """Write a score or a difference."""
        if not math.isfinite(value):
            return NOTHING
        return decimal(self.factor * value, self.decimals, signed=signed, typeset=True)

    def amount(self, value: float) -> str:
        """Write a difference with its unit, for a sentence."""
        return f"{self.number(value)} points" if self.in_points else self.number(value)

    def span(self, interval: tuple[float, float]) -> str:
        """Write an interval."""
        low, high = interval
        return f"{self.number(low)} to {self.number(high)}"


def bare_pvalue(pvalue: float) -> str:
    """Write a p-value for a table."""
    return format_pvalue(pvalue).removeprefix("p ").removeprefix("= ")
