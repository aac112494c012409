import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from helpers.errors import InputError
from helpers.social.groups import performance_by_group


def counted(**groups):
    correct = np.concatenate([np.arange(n) < right for right, n in groups.values()])
    return correct, np.repeat(list(groups), [n for _, n in groups.values()])


@pytest.mark.parametrize(("a", "b"), [((80, 100), (135, 150)), ((14, 20), (900, 1000))])
def test_independent_examples_agree_with_wilson_newcombe_and_fisher(a, b):
    result = performance_by_group(*counted(a=a, b=b), n_resamples=200_000)
    gap = result.gaps.iloc[0]
    wilson = proportion_confint(*a, method="wilson")
    assert result.table.loc[0, ["low", "high"]].tolist() == pytest.approx(wilson)
    assert (gap.low, gap.high) == pytest.approx(
        confint_proportions_2indep(*a, *b, method="newcomb")
    )
    fisher = stats.fisher_exact([[k, n - k] for k, n in (a, b)], alternative="less")
    assert gap.pvalue == pytest.approx(2 * fisher.pvalue, abs=0.003)


def test_equal_clusters_agree_with_scipys_permutation_of_their_means():
    a, b = [9, 8, 10, 7, 9, 6], [5, 7, 6, 8, 4, 7]
    correct = (np.arange(10) < np.array(a + b)[:, None]).ravel()
    result = performance_by_group(
        correct, np.repeat(["a", "b"], 60), clusters=np.arange(120) // 10, n_resamples=100_000
    )
    peer = stats.permutation_test((a, b), lambda x, y, axis: x.mean(axis) - y.mean(axis))
    assert result.gaps.pvalue[0] == pytest.approx(peer.pvalue, abs=0.004)


def test_clusters_hold_the_level_that_ignoring_them_loses():
    rng = np.random.default_rng(0)
    authors = np.repeat(np.arange(60), rng.integers(5, 60, 60))
    alarms, covered = [], []
    for _ in range(200):
        correct = rng.random(len(authors)) < rng.beta(4, 1, 60)[authors]
        ours, naive = (
            performance_by_group(correct, authors < 20, clusters=clusters, n_resamples=199).gaps
            for clusters in (authors, None)
        )
        alarms.append((ours.pvalue[0] <= 0.05, naive.pvalue[0] <= 0.05))
        covered.append(ours.low[0] <= 0 <= ours.high[0])
    assert np.mean(alarms, axis=0)[0] < 0.08 < 0.25 < np.mean(alarms, axis=0)[1]
    assert 0.92 <= np.mean(covered) < 0.995


def test_an_interval_leaves_out_zero_just_when_its_test_rejects():
    rng = np.random.default_rng(1)
    authors = np.repeat(np.arange(40), rng.integers(5, 200, 40))
    samples = (rng.random(len(authors)) < rng.beta(4, 1, 40)[authors] for _ in range(60))
    gaps = pd.concat(
        performance_by_group(right, authors // 6, clusters=authors, n_resamples=200).gaps
        for right in samples
    )
    assert 5 < (gaps.pvalue < 0.05).sum() < 40
    assert ((gaps.pvalue < 0.05) == ((gaps.low > 0) | (gaps.high < 0))).all()
    assert gaps.gap.between(gaps.low, gaps.high).all()


def test_several_columns_are_one_family_and_each_group_meets_the_rest():
    correct, genre = counted(a=(90, 100), b=(80, 100), c=(70, 100))
    gaps = performance_by_group(correct, pd.DataFrame({"genre": genre, "odd": [0, 1] * 150})).gaps
    assert gaps.by.tolist() == ["genre"] * 3 + ["odd"]
    assert gaps.against.tolist() == ["the rest"] * 3 + ["1"]
    assert gaps.gap.tolist() == pytest.approx([0.15, 0, -0.15, 0])
    assert gaps.adjusted.tolist() == pytest.approx(multipletests(gaps.pvalue, method="holm")[1])


def test_untidy_group_names():
    table = performance_by_group([1, 0, 1, 1, 0], ["a", " a", None, "", np.nan]).table
    assert dict(zip(table.group, table.n, strict=True)) == {"(missing)": 3, "a": 2}
    ages = performance_by_group([1, 0, 1], pd.Series([30, 40, None], name="age")).table
    assert (ages.by[0], ages.group.tolist()) == ("age", ["(missing)", "30", "40"])


def test_a_model_that_is_always_right_has_no_gap():
    gap = performance_by_group([1] * 8, list("aaaabbbb"), clusters=list("ppqqrrss")).gaps.iloc[0]
    assert (gap.gap, gap.pvalue) == (0, 1)
    assert gap.low < -0.5


@pytest.mark.parametrize(
    ("correct", "groups", "options", "message"),
    [
        ([0.5, 1], ["a", "b"], {}, "must hold booleans"),
        ([0, 1], ["a", "a"], {}, "one group only, 'a'"),
        ([0, 1], ["a", "b", "c"], {}, "Lengths differ"),
        ([0, 1], "ab", {}, "one value per example"),
        ([0, 1], {}, {}, "no columns"),
        ([1] * 101, {"age": range(101)}, {}, "'age' has 101 different values"),
        ([0, 1], ["a", "b"], {"clusters": [7, 7]}, "in both 'a' and 'b'"),
        ([0, 1], ["a", "b"], {"correction": "hom"}, "Did you mean 'holm'"),
    ],
)
def test_bad_input(correct, groups, options, message):
    with pytest.raises(InputError, match=message):
        performance_by_group(correct, groups, **options)
