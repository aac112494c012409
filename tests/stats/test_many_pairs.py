"""In a large family, few swaps give the p-values and the verdicts that many would."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from helpers import compare, stats
from helpers.stats.many_pairs import rough_pvalue, swapped_pvalue
from helpers.stats.tallies import tally_metric

pytestmark = pytest.mark.filterwarnings("ignore::helpers.stats.SmallSampleWarning")


@pytest.mark.parametrize(("wins", "losses"), [(9, 1), (40, 0), (45, 12), (260, 160), (90, 110)])
def test_bent_coins_find_the_exact_tail(wins, losses):
    a = np.repeat([1, 0, 1], [wins, losses, 100])
    b = np.repeat([0, 1, 1], [wins, losses, 100])
    tally = tally_metric("accuracy", np.ones_like(a), a, b, np.arange(len(a)))
    assert swapped_pvalue(tally) == pytest.approx(binomtest(wins, wins + losses).pvalue, rel=0.2)


def test_one_tiny_class_settles_nothing():
    gold = np.repeat([0, 1, 2], [1000, 1000, 3])
    a, b = gold.copy(), np.minimum(gold, 1)
    a[:100], b[100:200] = 1, 1
    tally = tally_metric("macro_f1", gold, a, b, np.arange(len(gold)))
    assert tally.observed > 0.3 and rough_pvalue(tally) > 0.05


@pytest.mark.parametrize("metric", ["macro_f1", "mcc"])
def test_a_large_family_agrees_with_plain_swaps(metric):
    rng = np.random.default_rng(0)
    gold = rng.choice(3, 600, p=[0.6, 0.3, 0.1])
    said = np.where(np.linspace(0.5, 0.8, 7) > rng.random((7, 600)).T, gold[:, None], 0)
    table = pd.DataFrame(said).add_prefix("s")
    found = compare(table.assign(gold=gold), systems=list(table), metric=metric).comparisons
    plain = [
        stats.permutation_test(table[a], table[b], gold=gold, metric=metric).pvalue
        for a, b in zip(found["first"], found["second"], strict=True)
    ]
    assert found.pvalue.tolist() == pytest.approx(plain, rel=0.25, abs=0.001)
    assert (found.corrected < 0.05).tolist() == (stats.adjust_pvalues(plain) < 0.05).tolist()
    assert 0 < (found.corrected < 0.05).sum() < len(found)
