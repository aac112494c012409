"""Each function against SciPy, statsmodels or scikit-learn, or against full enumeration."""

from itertools import permutations, product

import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint, proportion_effectsize
from statsmodels.stats.weightstats import ttost_paired

from helpers import stats

pytestmark = pytest.mark.filterwarnings("ignore::helpers.stats.SmallSampleWarning")
sides = pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def outcomes(wins, losses, ties):
    return [1] * wins + [0] * losses + [1] * ties, [0] * wins + [1] * losses + [1] * ties


@pytest.mark.parametrize("successes", [0, 1, 17, 40])
def test_wilson(successes):
    expected = proportion_confint(successes, 40, alpha=0.1, method="wilson")
    assert stats.wilson_interval(successes, 40, confidence=0.9) == approx(expected)


@sides
def test_t(rng, alternative):
    a, b = rng.normal(size=(2, 40))
    ours = stats.paired_t_test(a, b, alternative=alternative)
    peer = scipy.stats.ttest_rel(a, b, alternative=alternative)
    assert (ours.statistic, ours.pvalue) == approx((peer.statistic, peer.pvalue))
    assert ours.interval == approx(tuple(scipy.stats.ttest_rel(a, b).confidence_interval()))
    assert ours.effect == approx(a.mean() - b.mean())


def test_clustered_t(rng):
    (a, b), clusters = rng.normal(size=(2, 200)), rng.integers(35, size=200)
    peer = OLS(a - b, np.ones(200)).fit("pinv", "cluster", {"groups": clusters}, use_t=True)
    ours = stats.paired_t_test(a, b, clusters=[f"author {c}" for c in clusters])
    assert (ours.pvalue, *ours.interval) == approx((peer.pvalues[0], *peer.conf_int()[0]))


@pytest.mark.parametrize("shift", [-0.2, 0.2])
def test_equivalence(rng, shift):
    a, b = rng.normal([[shift], [0]], size=(2, 200))
    assert stats.equivalence_test(a, b, margin=0.3).pvalue == approx(
        ttost_paired(a, b, -0.3, 0.3)[0]
    )


def test_a_few_agreements_do_not_prove_equivalence():
    assert stats.equivalence_test([1] * 30, [1] * 30, margin=0.02).pvalue > 0.2
    assert stats.equivalence_test([1] * 3000, [1] * 3000, margin=0.02).pvalue < 0.001


@sides
@pytest.mark.parametrize("counts", [(9, 1, 20), (3, 8, 5), (4, 4, 0), (0, 6, 1)])
def test_sign_and_mcnemar(counts, alternative):
    (wins, losses, ties), (a, b) = counts, outcomes(*counts)
    for treatment, half in ("drop", 0), ("split", -(-ties // 2)):
        peer = scipy.stats.binomtest(wins + half, wins + losses + 2 * half, alternative=alternative)
        ours = stats.sign_test(a, b, ties=treatment, alternative=alternative)
        assert (ours.statistic, ours.pvalue) == approx((peer.k, peer.pvalue))
    ours = stats.mcnemar_test(a, b, alternative=alternative)
    assert ours.pvalue == stats.sign_test(a, b, alternative=alternative).pvalue
    assert ours.effect == approx(np.mean(a) - np.mean(b))
    assert stats.mcnemar_test(a, b).pvalue == approx(mcnemar([[ties, wins], [losses, 0]]).pvalue)


@sides
@pytest.mark.parametrize("counts", [(5, 1, 2), (1, 3, 4), (6, 1, 0), (2, 2, 3)])
def test_trinomial_by_enumeration(counts, alternative):
    n, lead = sum(counts), counts[0] - counts[1]
    every = np.array(list(product([1, -1, 0], repeat=n)))
    chances = np.where(every == 0, counts[2] / n, (1 - counts[2] / n) / 2).prod(axis=1)
    leads = every.sum(axis=1)
    extreme = {
        "two-sided": abs(leads) >= abs(lead),
        "greater": leads >= lead,
        "less": leads <= lead,
    }
    ours = stats.trinomial_test(*outcomes(*counts), alternative=alternative)
    assert ours.pvalue == approx(chances[extreme[alternative]].sum())


def test_majority(rng):
    gold, said = rng.choice(["no", "yes"], (2, 200), p=[0.38, 0.62])
    for majority, answer in (None, "yes"), ("no", "no"):
        ours = stats.majority_test(gold, said, majority=majority)
        peer = stats.mcnemar_test(said == gold, gold == answer)
        assert (ours.pvalue, ours.effect) == (peer.pvalue, peer.effect)


@sides
def test_small_permutation_test_is_exact(rng, alternative):
    a, b = rng.integers(10, size=(2, 10)) / 10  # tenths tie, but not in floating point
    whole = np.rint(10 * (a - b))
    peer = scipy.stats.permutation_test(
        (whole,), np.sum, permutation_type="samples", alternative=alternative
    )
    assert stats.permutation_test(a, b, alternative=alternative).pvalue == approx(peer.pvalue)


@sides
def test_sampled_permutation_test(rng, alternative):
    a, b = outcomes(60, 45, 400)
    exact = stats.mcnemar_test(a, b, alternative=alternative).pvalue
    assert stats.permutation_test(a, b, alternative=alternative).pvalue == approx(exact, abs=0.015)
    a, b = rng.normal(size=(2, 16))
    exact = stats.permutation_test(a, b, n_resamples=2**16, alternative=alternative).pvalue
    assert stats.permutation_test(a, b, alternative=alternative).pvalue == approx(exact, abs=0.015)


PEERS = {
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "macro_f1": lambda gold, said: metrics.f1_score(gold, said, average="macro"),
}


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize("metric", PEERS)
@pytest.mark.parametrize("clusters", [None, [0, 0, 1, 2, 2, 3]])
def test_metric_permutation_by_enumeration(metric, clusters):
    gold, a, b = (np.array(list(text)) for text in ("xxxyyz", "xxxyzz", "yywxyx"))
    units = np.array(clusters or range(6))
    swaps = [np.array(bits)[units] for bits in product([False, True], repeat=units.max() + 1)]
    score = PEERS[metric]
    null = np.array(
        [score(gold, np.where(s, b, a)) - score(gold, np.where(s, a, b)) for s in swaps]
    )
    ours = stats.permutation_test(a, b, gold=gold, metric=metric, clusters=clusters)
    assert (ours.effect, ours.pvalue) == approx((null[0], np.mean(abs(null) >= null[0] - 1e-9)))


@pytest.mark.parametrize("binary", [True, False])
def test_bootstrap(rng, binary):
    a = rng.random(400)
    b = a + rng.normal(size=400) / 5
    a, b = (a.round().clip(0, 1), b.round().clip(0, 1)) if binary else (a, b)
    peer = scipy.stats.bootstrap((a - b,), np.mean, method="percentile", rng=rng)
    ours = stats.paired_bootstrap(a, b)
    assert ours.interval == approx(tuple(peer.confidence_interval), abs=peer.standard_error / 5)


def test_cluster_bootstrap_by_enumeration():
    differences, clusters = np.array([3, 1, -2, -1, 2, 0.5, -1]), np.array([0, 0, 1, 2, 3, 3, 3])
    totals = np.bincount(clusters, differences)
    expected = np.mean([sum(draw) <= 0 for draw in product(totals, repeat=4)])
    ours = stats.paired_bootstrap(differences, [0] * 7, clusters=clusters, alternative="greater")
    assert ours.pvalue == approx(expected, abs=0.015)


def test_copies_in_a_cluster_are_not_evidence(rng):
    gold, a, b = rng.integers(2, size=(3, 300))
    five = np.repeat(np.arange(300), 5)
    once = stats.paired_bootstrap(a, b, gold=gold, metric="macro_f1")
    copied = stats.paired_bootstrap(
        a[five], b[five], gold=gold[five], metric="macro_f1", clusters=five
    )
    assert copied.interval == approx(once.interval, abs=0.005)
    once = stats.balanced_accuracy_test(gold, a)
    copied = stats.balanced_accuracy_test(gold[five], a[five], clusters=five)
    assert (copied.pvalue, *copied.interval) == approx((once.pvalue, *once.interval), abs=0.001)


@sides
def test_auc(rng, alternative):
    scores, positive = rng.integers(6, size=90).astype(float), rng.random(90) < 0.4
    peer = scipy.stats.mannwhitneyu(scores[positive], scores[~positive], alternative=alternative)
    infinite = np.select([scores == 0, scores == 5], [-np.inf, np.inf], scores)
    ours = stats.auc_test(infinite, positive, alternative=alternative)
    assert (ours.statistic, ours.pvalue) == approx((peer.statistic, peer.pvalue))
    assert ours.effect == approx(metrics.roc_auc_score(positive, scores))


def test_stratified_auc_from_every_pair(rng):
    strata = rng.integers(4, size=150)
    positive = (rng.random(150) < 0.2 + strata / 5) | (strata == 3)
    scores = rng.integers(5, size=150) + 3 * strata + positive
    won = pairs = variance = null = 0
    for inside in (strata == s for s in range(3)):
        wins = (1 + np.sign(scores[inside & positive, None] - scores[inside & ~positive])) / 2
        won, pairs = won + wins.sum(), pairs + wins.size
        variance += wins.size**2 * sum(wins.mean(i).var(ddof=1) / wins.shape[1 - i] for i in (0, 1))
        ties = scipy.stats.tiecorrect(scipy.stats.rankdata(scores[inside]))
        null += ties * wins.size * (inside.sum() + 1) / 12
    auc, ours = won / pairs, stats.auc_test(scores, positive, strata=strata)
    half = 1.959964 * variance**0.5 / pairs / (auc * (1 - auc))
    assert ours.interval == approx(
        scipy.special.expit(scipy.special.logit(auc) + np.array([-half, half]))
    )
    assert ours.pvalue == approx(2 * scipy.stats.norm.sf((abs(won - pairs / 2) - 0.5) / null**0.5))
    assert (ours.effect, ours.n) == approx((auc, (strata < 3).sum()))


def test_auc_at_its_extremes():
    positive = np.arange(60) < 20
    assert stats.auc_test(positive, positive).interval == stats.wilson_interval(20, 20)
    tied = stats.auc_test([np.inf] * 60, positive)
    assert (tied.effect, tied.pvalue) == (0.5, 1)
    low, high = stats.auc_test([2, 1, 2, 1, 1, 2], [1, 0] * 3, strata=list("aabbcc")).interval
    assert 0 < low < 0.5 < 2 / 3 < high < 1


@sides
@pytest.mark.parametrize("cells", [(88, 2, 8, 2), (70, 25, 22, 3), (3, 40, 9, 1), (5, 5, 5, 5)])
def test_balanced_accuracy_with_two_classes(cells, alternative):
    gold, said = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], cells, axis=1)
    ours = stats.balanced_accuracy_test(gold, said, alternative=alternative)
    peer = scipy.stats.fisher_exact(metrics.confusion_matrix(gold, said), alternative)
    assert (ours.pvalue, ours.effect) == approx(
        (peer.pvalue, PEERS["balanced_accuracy"](gold, said))
    )


@pytest.mark.parametrize("said", ["xxxyyzz", "yyzyyzz", "xwxxywz"])
def test_balanced_accuracy_by_enumeration(said):
    gold, weights = np.array(list("xxxxyyz")), np.array([1, 1, 1, 1, 2, 2, 4]) / 12
    null = (np.array(list(permutations(said))) == gold) @ weights
    ours = stats.balanced_accuracy_test(gold, list(said), alternative="greater")
    assert ours.effect == approx(null[0])
    assert ours.statistic == approx(null[0] - null.mean())
    assert ours.pvalue == approx(np.mean(null >= null[0] - 1e-9), abs=0.015)


def test_seed_test_reduces_to_the_t_tests(rng):
    a, b = rng.normal(size=(2, 50))
    assert stats.seed_test([a] * 3, b).pvalue == approx(scipy.stats.ttest_rel(a, b).pvalue)
    a, b = rng.normal(size=(3, 1)), rng.normal(size=(5, 1))
    peer = scipy.stats.ttest_ind(a[:, 0], b[:, 0], equal_var=False)
    assert stats.seed_test(a * np.ones(50), b * np.ones(50)).pvalue == approx(peer.pvalue)


def test_effect_sizes():
    a, b = outcomes(15, 5, 80)
    sizes = stats.effect_sizes(a, b)
    assert sizes["cohens_h"] == approx(proportion_effectsize(0.95, 0.85))
    assert sizes["cohens_d"] == approx(scipy.stats.ttest_rel(a, b).statistic / 10)
    assert sizes["win_rate"] == approx(0.55)
    assert stats.effect_sizes(a, a).tolist() == [0, 0, 0.5, 1, 0, 0]


@pytest.mark.parametrize("method", ["bonferroni", "holm", "benjamini-hochberg"])
def test_corrections(rng, method):
    for pvalues in [0.03], [0, 0.01, 0.01, 1], rng.random(50) ** 4:
        peer = multipletests(pvalues, method={"benjamini-hochberg": "fdr_bh"}.get(method, method))
        assert stats.adjust_pvalues(pvalues, method=method) == approx(peer[1])


def test_the_lectures_base_rates():
    assert [stats.chance_better(n / 1000) for n in (100, 40, 0)] == approx([0.64, 0.40, 0])


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=12))
def test_exchanging_the_systems_mirrors_the_result(rows):
    a, b = np.transpose(rows)
    for test in stats.paired_t_test, stats.sign_test, stats.trinomial_test, stats.permutation_test:
        one, other = test(a, b, alternative="greater"), test(b, a, alternative="less")
        assert (one.pvalue, one.effect) == approx((other.pvalue, -other.effect))
        assert one.interval[0] <= one.effect <= one.interval[1]
