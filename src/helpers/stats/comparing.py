"""From a table of scores to a table of effects, by the test that its design calls for."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import InputError, unknown
from helpers.stats import checks
from helpers.stats.means import paired_t_test
from helpers.stats.multiple import adjust_pvalues
from helpers.stats.resampling import Metric, permutation_test
from helpers.stats.result import Result
from helpers.stats.seeds import seed_test
from helpers.stats.signs import mcnemar_test
from helpers.stats.tidy import Runs, read_runs

_SYSTEMS = ["test_set", "system", "score", "interval", "runs", "n"]
_COMPARISONS = ["test_set", "first", "second", "result"]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` returns.

    Attributes
    ----------
    systems : DataFrame
        For each `test_set` and `system`: its mean `score`, a 95% `interval`, its `runs`, and `n`.
    comparisons : DataFrame
        For each `test_set`, `first` and `second`: the `difference`, its 95% `interval`, the
        `pvalue`, that `corrected` by Holm's method, the `test`, the `verdict`, and the `result`.
    """

    systems: pd.DataFrame
    comparisons: pd.DataFrame

    def __repr__(self) -> str:
        table = self.comparisons.drop(columns=["result", "interval", "pvalue"])
        ends = self.comparisons["interval"].map(lambda both: "{:.3f} to {:.3f}".format(*both))
        table.insert(4, "interval", ends)
        table = table.loc[:, (table != "").any()]
        return table.to_string(index=False, float_format="{:.3g}".format)

    @property
    def effects(self) -> pd.Series:
        """Each comparison's `Result`, by its first system and its test set."""
        return self.comparisons.set_index(["first", "test_set"])["result"]


def compare(
    scores: pd.DataFrame,
    *,
    against: Hashable | None = None,
    metric: Metric | None = None,
    paired_runs: bool = False,
    alpha: float = 0.05,
    margin: float = 0.02,
    **columns: str | None,
) -> Comparison:
    """Which system is better? Test each difference on each test set, as one family.

    With several runs of either system, the test is over runs and examples together, as in
    `seed_test`. With one of each, it is McNemar's for right and wrong, a permutation test for
    another `metric`, and otherwise the paired t-test. Groups count as wholes.

    Parameters
    ----------
    scores : DataFrame
        A row for each `system` and `example`, with its `score`, and perhaps its `run` (a seed or a
        prompt), `test_set` and `group`. Or, in place of a score, its `gold` and its `prediction`.
    against : optional
        A system to compare each other one with, or a number, such as 0 for pushes. By default, all
        pairs are compared.
    metric : {"accuracy", "balanced_accuracy", "macro_f1"}, optional
        Compute this from `gold` and `prediction`.
    paired_runs : bool
        Runs of one name belong together, as a model and the same model corrected do. Only those
        that both systems have are used.
    alpha : float
        A `verdict` is ``better`` or ``worse`` if the corrected p-value is under this.
    margin : float
        Failing that, it is ``alike`` if the interval lies this near zero, and otherwise ``open``.
    **columns
        Other names for the columns, as in ``run="seed"``, or None to leave one out.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> right = {"new": [1] * 90 + [0] * 10, "old": [1] * 80 + [0] * 20}
    >>> scores = pd.DataFrame(right).reset_index(names="example")
    >>> compare(scores.melt("example", var_name="system", value_name="score"))
    first second  difference       interval  corrected           test verdict
      new    old         0.1 0.033 to 0.163    0.00195 McNemar's test  better
    """
    checks.fraction(alpha, "alpha")
    if not (isinstance(margin, Real) and margin > 0):
        raise InputError(f"margin must be a number above 0, not {margin!r}.")
    sets = read_runs(scores, columns, metric)
    names = {name for systems in sets.values() for name in systems}
    is_number = isinstance(against, Real) and against not in names
    if sets and not (against is None or is_number or against in names):
        raise unknown("system", str(against), map(str, names))

    described = [
        (test_set, name, *_level(runs), len(runs.scores), runs.scores.shape[1])
        for test_set, systems in sets.items()
        for name, runs in systems.items()
    ]
    tested = [
        (
            test_set,
            first,
            second,
            _between(systems[first], systems.get(second, second), paired_runs),
        )
        for test_set, systems in sets.items()
        for first, second in _pairs(list(systems), against, is_number)
    ]
    table = pd.DataFrame(tested, columns=_COMPARISONS)
    return Comparison(pd.DataFrame(described, columns=_SYSTEMS), _judged(table, alpha, margin))


def _pairs(names: list[Any], against: Any, is_number: bool) -> Iterator[tuple[Any, Any]]:
    if against is None:
        yield from combinations(names, 2)
    elif is_number or against in names:
        yield from ((name, against) for name in names if name != against)


def _level(runs: Runs) -> tuple[float, tuple[float, float]]:
    found = _over_runs(runs.scores.to_numpy(), 0, runs.groups)
    return found.effect, found.interval


def _between(first: Runs, second: Runs | float, paired_runs: bool) -> Result:
    a, groups = first.scores.to_numpy(), first.groups
    if not isinstance(second, Runs):
        return _over_runs(a, second, groups)
    second = second.in_order_of(first)
    if paired_runs:
        differences = (first.scores - second.scores).dropna()
        if differences.empty:
            raise InputError(f"{first.name!r} and {second.name!r} have no run in common.")
        return _over_runs(differences.to_numpy(), 0, groups)
    b = second.scores.to_numpy()
    if len(a) > 1 or len(b) > 1:
        return _over_runs(a, b, groups)
    if first.metric not in (None, "accuracy"):
        said = first.predictions.iloc[0].to_numpy(), second.predictions.iloc[0].to_numpy()
        return permutation_test(*said, gold=first.gold, metric=first.metric, clusters=groups)
    if groups is None and checks.is_binary(a, b):
        return mcnemar_test(a[0], b[0])
    return paired_t_test(a[0], b[0], clusters=groups)


def _over_runs(a: np.ndarray, b: np.ndarray | float, groups: np.ndarray | None) -> Result:
    """Test rows of scores against other rows, or against a number."""
    if len(a) == 1 and np.isscalar(b):
        return paired_t_test(a[0], np.full(a.shape[1], b), clusters=groups)

    def units(runs: Any) -> Any:
        if np.isscalar(runs):
            return runs
        rows = runs if groups is None else _by_group(runs, groups)
        return rows[0] if len(rows) == 1 else rows

    return replace(seed_test(units(a), units(b)), n=a.shape[1])


def _by_group(runs: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Score each group so that a run keeps its mean, and a large group has its large influence."""
    means = runs.mean(axis=1, keepdims=True)
    excess = pd.DataFrame((runs - means).T).groupby(groups).sum().to_numpy().T
    return means + excess * excess.shape[1] / runs.shape[1]


def _judged(table: pd.DataFrame, alpha: float, margin: float) -> pd.DataFrame:
    results = table.pop("result").tolist()
    pvalues = [result.pvalue for result in results]
    corrected = adjust_pvalues(pvalues) if results else np.empty(0)

    def verdict(result: Result, pvalue: float) -> str:
        if pvalue < alpha:
            return "better" if result.effect > 0 else "worse"
        return "alike" if max(map(abs, result.interval)) < margin else "open"

    return table.assign(
        difference=[result.effect for result in results],
        interval=[result.interval for result in results],
        pvalue=pvalues,
        corrected=corrected,
        test=[result.test for result in results],
        verdict=list(map(verdict, results, corrected)),
        result=results,
    )
