"""From a table of scores to a table of effects, by the test that its design calls for."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import InputError, unknown
from helpers.stats import checks, scales
from helpers.stats.comparison import Comparison
from helpers.stats.designs import Tested, between, level
from helpers.stats.many_pairs import is_unsettled
from helpers.stats.measures import is_lower_better, measure_of_columns
from helpers.stats.metrics import Function
from helpers.stats.multiple import adjust_pvalues
from helpers.stats.result import Result
from helpers.stats.roles import by_role
from helpers.stats.score_table import Runs, Sets, on_test_set, read_runs


def compare(
    scores: pd.DataFrame,
    *,
    systems: Sequence[str] | None = None,
    against: Hashable | None = None,
    metric: str | Function | None = None,
    lower_is_better: bool | None = None,
    measure: str | None = None,
    same_scale: bool = False,
    paired_runs: bool = False,
    alpha: float = 0.05,
    margin: float | None = None,
    **columns: str | list[str] | None,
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
        The command's usual names for these will do, such as `model`, `id`, `seed` and `loss`.
        One run that is set against several is taken to have as much luck as they have, unless it
        is true in a column `deterministic`.
    systems : list of str, optional
        The table is wide instead: these columns hold each system's scores or, beside `gold`, its
        predictions.
    against : optional
        A system to compare each other one with, or a number, such as 0 for pushes. By default, all
        pairs are compared.
    metric : str or callable, optional
        Compute this from `gold` and `prediction`: "accuracy", "balanced_accuracy", "macro_f1",
        "weighted_f1", "mcc", "f1" (of the later of two classes), "f1:CLASS", or any function of
        those two arrays.
    lower_is_better : bool, optional
        By default, it is so if the scores are named as a loss, an error or a time is.
    measure : str, optional
        What the scores are called. By default, the name of their column or their metric.
    same_scale : bool
        Go on even if one system's scores look like shares, and another's like percentages.
    paired_runs : bool
        Runs of one name belong together, as a model and the same model corrected do. Only those
        that both systems have are used.
    alpha : float
        A `verdict` is ``better`` or ``worse`` if the corrected p-value is under this.
    margin : float, optional
        Failing that, it is ``alike`` if the interval lies this near zero, and otherwise ``open``.
        By default it is 0.02 for shares, and otherwise a twentieth of the standard deviation.
    **columns
        Other names for the columns, as in ``run="fold"`` or ``example=["question", "turn"]``, or
        None to leave one out.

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
    if not (margin is None or (isinstance(margin, Real) and 0 < margin < np.inf)):
        raise InputError(f"margin must be a number above 0, not {margin!r}.")
    if not isinstance(scores, pd.DataFrame):
        raise InputError(f"scores must be a DataFrame, not a {type(scores).__name__}.")
    if isinstance(systems, str):
        raise InputError(f"systems must be a list of columns, not the string {systems!r}.")
    systems = [] if systems is None else list(systems)
    sets = read_runs(*by_role(scores, systems, columns, metric))
    every = [runs for found in sets.values() for runs in found.values()]
    measure = measure or _measure(every, systems, lower_is_better)
    if lower_is_better is None:
        lower_is_better = _is_lower_better(every, measure)
    if not same_scale:
        scales.check_scales(sets)
    in_points = scales.are_shares(sets, measure)
    margin = margin or scales.usual_margin(sets, in_points=in_points)

    pairs, tested = list(_pairs(sets, against)), []
    for key, first, second in pairs:
        with on_test_set(key):
            rivals = sets[key][first], sets[key].get(second, second)
            tested.append(between(*rivals, paired_runs=paired_runs, alpha=alpha, family=len(pairs)))
    table = _judged(pairs, tested, alpha, margin, lower_is_better)
    return Comparison(
        _described(sets, table),
        table,
        measure=measure,
        in_points=in_points,
        against=against,
        alpha=alpha,
        margin=margin,
        lower_is_better=bool(lower_is_better),
    )


def _measure(every: list[Runs], systems: Sequence[str], lower_is_better: bool | None) -> str:
    if systems and every and every[0].metric is None:
        are_marks = all(runs.bounds == (0, 1) for runs in every)
        return measure_of_columns(systems, are_marks=are_marks, may_ask=lower_is_better is None)
    return " or ".join(dict.fromkeys(runs.measure for runs in every))


def _is_lower_better(every: list[Runs], measure: str) -> bool:
    if not every or isinstance(every[0].metric, str):
        return False
    return is_lower_better(measure, is_negative=all(runs.scores.mean() < 0 for runs in every))


def _pairs(sets: Sets, against: Any) -> Iterator[tuple[Any, Any, Any]]:
    """List each comparison's test set and its two sides."""
    names = {name for found in sets.values() for name in found}
    is_number = isinstance(against, Real) and against not in names
    if sets and not (against is None or is_number or against in names):
        raise unknown("system", str(against), map(str, names))
    for key, found in sets.items():
        if against is None:
            yield from ((key, *pair) for pair in combinations(found, 2))
        elif is_number or against in found:
            yield from ((key, name, against) for name in found if name != against)


def _corrected(results: list[Result]) -> np.ndarray:
    return adjust_pvalues([result.pvalue for result in results]) if results else np.empty(0)


def _settled(tested: list[Tested], alpha: float) -> list[Result]:
    """Look again at each rough p-value on which a verdict may hang."""
    results = [one.result for one in tested]
    for at, (one, corrected) in enumerate(zip(tested, _corrected(results), strict=True)):
        if one.closer and is_unsettled(corrected, alpha):
            results[at] = replace(one.result, pvalue=one.closer())
    return results


def _judged(
    pairs: list[Any], tested: list[Tested], alpha: float, margin: float, lower_is_better: bool
) -> pd.DataFrame:
    results = _settled(tested, alpha)
    corrected = _corrected(results)

    def verdict(result: Result, pvalue: float) -> str:
        if pvalue < alpha:
            leads = result.effect < 0 if lower_is_better else result.effect > 0
            return "better" if leads else "worse"
        return "alike" if max(map(abs, result.interval)) < margin else "open"

    return pd.DataFrame(pairs, columns=["test_set", "first", "second"]).assign(
        difference=[result.effect for result in results],
        interval=[result.interval for result in results],
        pvalue=[result.pvalue for result in results],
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
            spread = runs.scores.mean(axis=1).std(ddof=1) if len(runs.scores) > 1 else np.nan
            rows.append((key, name, *level(runs), *runs.scores.shape, rank, groups, spread))
    names = ["test_set", "system", "score", "interval", "runs", "n", "rank", "groups", "sd"]
    return pd.DataFrame(rows, columns=names)
