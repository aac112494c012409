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
    lower_is_better: bool = False

    @classmethod
    def of(cls, found: Comparison) -> "Scale":
        """Choose enough decimals to give the width of a usual interval two figures."""
        factor = 100 if found.in_points else 1
        intervals = [*found.systems["interval"], *found.comparisons["interval"]]
        widths = [factor * (high - low) for low, high in intervals if high - low > 1e-9]
        usual = np.median(widths) if widths else 1
        decimals = 1 - math.floor(math.log10(usual))
        decimals = int(np.clip(decimals, 1, 12))
        return cls(found.measure, found.in_points, decimals, found.lower_is_better)

    @property
    def title(self) -> str:
        """What the scores are."""
        name = self.measure[:1].upper() + self.measure[1:]
        return f"{name}, in points" if self.in_points else name

    @property
    def direction(self) -> str:
        """A sentence that says which way is up."""
        return "Lower is better." if self.lower_is_better else "Higher is better."

    @property
    def top(self) -> str:
        """What the best system has, such as "the lowest loss"."""
        return f"the {'lowest' if self.lower_is_better else 'highest'} {self.measure}"

    def reason(self, verdict: str) -> str:
        """Say what a system has that is better or worse, such as "a lower loss"."""
        is_lower = (verdict == "better") == self.lower_is_better
        return f"a {'lower' if is_lower else 'higher'} {self.measure}"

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

    def margin(self, value: float) -> str:
        """Write a margin in full, however few decimals the scores have."""
        digits = np.format_float_positional(self.factor * value, 6, fractional=False, trim="0")
        return f"{digits} points" if self.in_points else digits

    def span(self, interval: tuple[float, float]) -> str:
        """Write an interval."""
        low, high = interval
        return f"{self.number(low)} to {self.number(high)}"


def bare_pvalue(pvalue: float) -> str:
    """Write a p-value for a table."""
    return format_pvalue(pvalue).removeprefix("p ").removeprefix("= ")
