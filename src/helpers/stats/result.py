"""What every test returns, and how it reads."""

from dataclasses import dataclass

from helpers.errors import InputError
from helpers.stats.checks import Alternative


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """A p-value with the effect that it is about. It prints as a sentence.

    Attributes
    ----------
    test, measure : str
        The name of the test, and of what `effect` measures.
    statistic, pvalue : float
    effect : float
        In a comparison, a minus b.
    interval : tuple of float
        For `effect`, at level `confidence`. It is two-sided whatever the `alternative`.
    n : int
        The number of examples, ties included.
    """

    test: str
    measure: str
    statistic: float
    pvalue: float
    effect: float
    interval: tuple[float, float]
    n: int
    confidence: float
    alternative: str

    def __post_init__(self) -> None:
        # Plain Python numbers, so that a result goes into JSON as it is.
        for name in ("statistic", "pvalue", "effect", "confidence"):
            object.__setattr__(self, name, float(getattr(self, name)))
        object.__setattr__(self, "interval", tuple(map(float, self.interval)))

    def __repr__(self) -> str:
        effect, low, high = (_figure(value) for value in (self.effect, *self.interval))
        side = f" (one-sided, {self.alternative})" if self.alternative in ONE_SIDED else ""
        return (
            f"{self.test}: {self.measure} {effect} ({100 * self.confidence:g}% interval "
            f"{low} to {high}), {format_pvalue(self.pvalue)}{side}, n = {self.n:,}."
        )

    def _repr_markdown_(self) -> str:
        return repr(self)


ONE_SIDED = ("greater", "less")


def _figure(value: float) -> str:
    return f"{value:.2g}" if 0 < abs(value) < 0.001 else f"{value + 0:.3f}"


def format_pvalue(pvalue: float) -> str:
    """Write a p-value for a sentence: two significant figures, or a bound when it is tiny.

    Close to 0.05 or 0.01, more figures are kept so that rounding never hides the side it is on.

    Examples
    --------
    >>> [format_pvalue(p) for p in (0.0312, 0.04996, 1e-30, 1)]
    ['p = 0.031', 'p = 0.04996', 'p < 0.0001', 'p = 1']
    """
    if not 0 <= pvalue <= 1:
        raise InputError(f"A p-value lies between 0 and 1, not at {pvalue}.")
    if pvalue < 0.0001:
        return "p < 0.0001"
    for figures in range(2, 7):
        text = f"{pvalue:.{figures}g}"
        if text not in ("0.05", "0.01"):
            return f"p = {text}"
    return f"p = {pvalue:.2g}"


def from_tails(less: float, greater: float, alternative: Alternative) -> float:
    """The p-value, given the chance of a statistic at most, and at least, the one observed."""
    tails = {"less": less, "greater": greater, "two-sided": 2 * min(less, greater)}
    return min(1.0, float(tails[alternative]))
