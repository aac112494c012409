"""From a table of scores to a table of effects, by the test that its design calls for."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import InputError, unknown
from helpers.stats import checks
from helpers.stats.comparison import Comparison
from helpers.stats.designs import Tested, between, level
from helpers.stats.metrics import Function
from helpers.stats.multiple import adjust_pvalues
from helpers.stats.result import Result
from helpers.stats.score_table import Runs, from_wide, on_test_set, read_runs

Sets = Mapping[Hashable, Mapping[Hashable, Runs]]


def compare(
    scores: pd.DataFrame,
    *,
    systems: Sequence[str] | None = None,
    against: Hashable | None = None,
    metric: str | Function | None = None,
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
    systems : list of str, optional
        The table is wide instead: these columns hold each system's scores or, beside `gold`, its
        predictions.
    against : optional
        A system to compare each other one with, or a number, such as 0 for pushes. By default, all
        pairs are compared.
    metric : str or callable, optional
        Compute this from `gold` and `prediction`: "accuracy", "balanced_accuracy", "macro_f1",
        "weighted_f1", "mcc", "f1" (of the later of two classes), "f1:CLASS", or any function of
        those two arrays. Higher is better.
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
    if not (isinstance(margin, Real) and 0 < margin < np.inf):
        raise InputError(f"margin must be a number above 0, not {margin!r}.")
    if not isinstance(scores, pd.DataFrame):
        raise InputError(f"scores must be a DataFrame, not a {type(scores).__name__}.")
    sets = read_runs(from_wide(scores, systems, columns) if systems else scores, columns, metric)
    names = {name for found in sets.values() for name in found}
    is_number = isinstance(against, Real) and against not in names
    if sets and not (against is None or is_number or against in names):
        raise unknown("system", str(against), map(str, names))

    pairs = [(key, *pair) for key in sets for pair in _pairs(list(sets[key]), against, is_number)]
    strictest = alpha / max(1, len(pairs))  # the level to which Holm's method holds its first test
    tested = []
    for key, first, second in pairs:
        with on_test_set(key):
            rivals = sets[key][first], sets[key].get(second, second)
            tested.append(between(*rivals, paired_runs=paired_runs, alpha=strictest))
    table = _judged(pairs, tested, alpha, margin)
    every = [runs for found in sets.values() for runs in found.values()]
    return Comparison(
        _described(sets, table),
        table,
        measure=" or ".join(dict.fromkeys(runs.measure for runs in every)),
        in_points=all(runs.is_share for runs in every),
        against=against,
        alpha=alpha,
        margin=margin,
    )


def _pairs(names: list[Any], against: Any, is_number: bool) -> Iterator[tuple[Any, Any]]:
    if against is None:
        yield from combinations(names, 2)
    elif is_number or against in names:
        yield from ((name, against) for name in names if name != against)


def _judged(pairs: list[Any], tested: list[Tested], alpha: float, margin: float) -> pd.DataFrame:
    results = [one.result for one in tested]
    pvalues = [result.pvalue for result in results]
    corrected = adjust_pvalues(pvalues) if results else np.empty(0)

    def verdict(result: Result, pvalue: float) -> str:
        if pvalue < alpha:
            return "better" if result.effect > 0 else "worse"
        return "alike" if max(map(abs, result.interval)) < margin else "open"

    return pd.DataFrame(pairs, columns=["test_set", "first", "second"]).assign(
        difference=[result.effect for result in results],
        interval=[result.interval for result in results],
        pvalue=pvalues,
        corrected=corrected,
        test=[result.test for result in results],
        verdict=list(map(verdict, results, corrected)),
        detectable=[one.detectable for one in tested],
        why=[one.why for one in tested],
        result=results,
    )


def _described(sets: Sets, comparisons: pd.DataFrame) -> pd.DataFrame:
    """Give each system its score, and the ranks that no significant difference rules out."""
    wins: Counter[tuple[Any, Any]] = Counter()
    losses: Counter[tuple[Any, Any]] = Counter()
    for key, *pair, verdict in comparisons[["test_set", "first", "second", "verdict"]].to_numpy():
        if verdict in ("better", "worse") and pair[1] in sets[key]:
            winner, loser = pair if verdict == "better" else reversed(pair)
            wins[key, winner] += 1
            losses[key, loser] += 1
    rows = []
    for key, found in sets.items():
        for name, runs in found.items():
            rank = 1 + losses[key, name], len(found) - wins[key, name]
            groups = 0 if runs.groups is None else runs.groups.max() + 1
            rows.append((key, name, *level(runs), *runs.scores.shape, rank, groups))
    names = ["test_set", "system", "score", "interval", "runs", "n", "rank", "groups"]
    return pd.DataFrame(rows, columns=names)
