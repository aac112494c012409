"""For each design that `compare` knows: its level, its coverage, and its power at `detectable`.

docs/compare.md states the figures. TRIALS=500 tries every metric, and -s prints what was found.
"""

import os

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from scipy.stats import norm

from helpers import compare
from helpers.stats.metrics import contributions

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::helpers.stats.SmallSampleWarning"),
]
N, LIMIT = 400, 0.075
TRIALS = int(os.environ.get("TRIALS", "120"))


def f1(gold, said):
    return 2 * np.count_nonzero(gold & said) / (np.count_nonzero(gold) + np.count_nonzero(said))


KINDS = ["right", "mcc", "real", "macro_f1", "f1", "weighted_f1", f1]


def experiment(rng, skills, runs, grouped, kind, n=N):
    """Examples differ in ease, runs in skill, and 40 uneven groups in which system they suit."""
    group = rng.choice(40, n, p=np.linspace(1, 4, 40) / 100) if grouped else np.arange(n)
    gold, ease = (rng.random(n) < 0.35) * 1, rng.normal(size=n)
    shape = len(skills), runs
    margins = np.reshape(skills, (-1, 1, 1)) + ease + rng.normal(size=(*shape, n))
    margins += 0.5 * rng.normal(size=(len(skills), 1, n))[..., group]
    margins += 0.1 * rng.normal(size=(*shape, 1)) * (runs > 1)
    system, run, example = np.indices(margins.shape).reshape(3, -1)
    rows = {"system": system, "run": run, "example": example}
    if grouped:
        rows["group"] = group[example]
    if kind in ("right", "real"):
        return pd.DataFrame(rows | {"score": (margins if kind == "real" else margins > 0).ravel()})
    said = np.where(margins > 0, gold, 1 - gold).ravel()
    return pd.DataFrame(rows | {"gold": gold[example], "prediction": said})


def truth(skill, runs, kind):
    """The score over all examples and runs: a metric is that of the expected confusion matrix."""
    right = norm.cdf(skill / np.sqrt(2.25 + 0.01 * (runs > 1)))
    if kind in ("right", "real"):
        return skill if kind == "real" else right
    counts = np.round(1e5 * np.outer([0.65, 0.35], [right, 1 - right])).astype(int).ravel()
    gold, said = np.repeat([[0, 0, 1, 1], [0, 1, 1, 0]], counts, axis=1)
    return contributions(said, "said", gold=gold, metric="f1" if kind is f1 else kind).mean()


def at_most(events, limit):
    assert np.mean(events) <= limit + 3 * np.sqrt(limit * (1 - limit) / len(events))


def misses(intervals, value):
    return [not low <= value <= high for low, high in intervals]


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("runs", [1, 5])
@pytest.mark.parametrize("kind", KINDS if "TRIALS" in os.environ else KINDS[:2])
def test_a_design(kind, runs, grouped):
    rng, metric = np.random.default_rng(0), None if kind in ("right", "real") else kind

    def trials(*skills):
        found = [
            compare(experiment(rng, skills, runs, grouped, kind), metric=metric)
            for _ in range(TRIALS)
        ]
        return pd.concat(one.comparisons for one in found), [
            one.systems.interval[0] for one in found
        ]

    equal, scores = trials(1, 1)
    gap = brentq(
        lambda d: truth(1 + d, runs, kind) - truth(1 - d, runs, kind) - equal.detectable.mean(),
        0,
        1,
    )
    unequal, _ = trials(1 + gap, 1 - gap)
    errors = {
        "false alarms": equal.pvalue < 0.05,
        "differences missed": misses(unequal.interval, equal.detectable.mean()),
        "scores missed": misses(scores, truth(1, runs, kind)),
    }
    power = (unequal.verdict == "better").mean()
    print(
        kind,
        runs,
        grouped,
        {k: f"{np.mean(v):.1%}" for k, v in errors.items()},
        f"power {power:.0%}",
    )
    for events in errors.values():
        at_most(events, LIMIT)
    assert power == pytest.approx(0.8, abs=0.07 + 1.2 / np.sqrt(TRIALS))


@pytest.mark.parametrize(("first", "second"), [(5, 1), (2, 10)])
@pytest.mark.parametrize("spread", [0, 0.01, 0.028])
def test_uneven_runs(first, second, spread, n=2000):
    """Each run's true accuracy strays from 75% by `spread`, whichever system it is of."""
    rng, found = np.random.default_rng(0), []
    run, example = np.indices((first + second, n)).reshape(2, -1)
    rows = pd.DataFrame({"system": run >= first, "run": run, "example": example})
    for _ in range(TRIALS):
        bars = np.sqrt(2) * norm.ppf(rng.normal(0.75, spread, (first + second, 1)))
        right = rng.normal(size=n) + rng.normal(size=(first + second, n)) < bars
        found.append(compare(rows.assign(score=right.ravel())).comparisons.pvalue.item() < 0.05)
    print(f"{first} against {second}, spread {spread}: false alarms {np.mean(found):.1%}")
    at_most(found, 0.05)


def test_all_the_ranges_of_ranks_hold_at_once():
    rng, skills, wrong = np.random.default_rng(0), 1 - 0.01 * np.arange(8), []
    for _ in range(TRIALS):
        ranks = compare(experiment(rng, skills, 1, False, "right")).systems["rank"]
        wrong.append(any(not best <= at <= worst for at, (best, worst) in enumerate(ranks, 1)))
    print(f"some rank missed: {np.mean(wrong):.1%}")
    at_most(wrong, 0.05)
