"""What callers meet: results, warnings and errors."""

import dataclasses
import json
import subprocess
import sys
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest

from helpers import stats
from helpers.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")
PAIRED = [
    stats.paired_t_test,
    stats.sign_test,
    partial(stats.sign_test, ties="split"),
    stats.trinomial_test,
    stats.mcnemar_test,
    stats.permutation_test,
    stats.paired_bootstrap,
    stats.seed_test,
]
A, B = np.random.default_rng(0).random((2, 201)) < [[0.8], [0.7]]


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
@pytest.mark.parametrize(
    "test", [*PAIRED, partial(stats.permutation_test, gold=B, metric="macro_f1")]
)
def test_identical_systems(test, alternative):
    result = test(A, A, alternative=alternative)
    assert (result.pvalue, result.effect, result.n) == (1, 0, 201)


ON_SCORES = [test for test in PAIRED if test not in (stats.mcnemar_test, stats.seed_test)]


@pytest.mark.parametrize("test", ON_SCORES)
@pytest.mark.parametrize(
    ("a", "b"),
    [
        ([0.1 + 0.2] * 200, [0.3] * 200),
        ([(0.1 + 0.2) * 2**40] * 200, [0.3 * 2**40] * 200),
        ([0.1 + 0.2 - 0.3, 1] * 100, [0, 1] * 100),
        (np.float32([0.3] * 200), [0.3] * 200),
    ],
)
def test_differences_of_rounding_are_ties(test, a, b):
    for result in (test(a, b), test(b, a)):
        assert (result.pvalue, result.effect) == (1, 0)
    assert stats.effect_sizes(a, b).tolist()[:3] == [0, 0, 0.5]


@pytest.mark.parametrize("test", ON_SCORES)
@pytest.mark.parametrize(("a", "b"), [(2e-30, 1e-30), (1e-30, 0), (1 + 1e-9, 1)])
def test_small_differences_are_not_ties(test, a, b):
    assert test([a] * 200, [b] * 200).pvalue < 0.001


@pytest.mark.parametrize(
    "test", [stats.paired_t_test, stats.permutation_test, stats.paired_bootstrap]
)
def test_differences_that_cancel_in_each_cluster_are_ties(test):
    assert test([0.1, 0.2, 0] * 100, [0, 0, 0.3] * 100, clusters=np.arange(300) // 3).pvalue == 1


@pytest.mark.parametrize("test", PAIRED)
def test_any_container_gives_the_same_result(test):
    expected = test(A, B)
    assert expected.effect == pytest.approx(A.mean() - B.mean())
    assert test(A.tolist(), tuple(B.astype(int))) == expected
    assert test(A.astype("uint8"), B.astype("uint8")) == expected
    assert test(pd.Series(A, dtype="boolean"), pd.Series(B, dtype="Int64")) == expected
    assert json.loads(json.dumps(dataclasses.asdict(expected)))["n"] == 201


def test_labels_match_by_value():
    expected = stats.balanced_accuracy_test(A, B)
    assert stats.balanced_accuracy_test(A.astype(int), B.astype(float)) == expected
    words = pd.Series(np.where(A, "NA", "null"), dtype="category"), np.where(B, "NA", "null")
    assert stats.balanced_accuracy_test(*words) == expected


def test_a_monte_carlo_p_is_never_zero():
    a, b, labels = np.ones(300), np.zeros(300), np.arange(300) % 3
    for test in stats.permutation_test, stats.paired_bootstrap:
        assert test(a, b, n_resamples=999, alternative="greater").pvalue == 0.001
    test = partial(stats.balanced_accuracy_test, n_resamples=999, alternative="greater")
    assert test(labels, labels).pvalue == 0.001


def test_the_seed_decides_the_draws():
    first, again, other = (stats.paired_bootstrap(A, B, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_a_result_is_a_frozen_sentence():
    result = stats.mcnemar_test([1] * 2000, [0] * 2000, alternative="greater")
    assert str(result).endswith("p < 0.0001 (one-sided, greater), n = 2,000.")
    assert result._repr_markdown_() == str(result)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.pvalue = 1


def test_a_table_keeps_compound_names():
    result = stats.mcnemar_test(A, B)
    table = stats.results_table({("rt", 1): result, ("rt", 2): result}, correction="holm")
    row = table.loc[("rt", 2)]
    assert (row["low"], row["high"], row["adjusted"]) == (*result.interval, 2 * result.pvalue)


@pytest.mark.parametrize(
    "test", [*PAIRED, partial(stats.equivalence_test, margin=1), stats.effect_sizes]
)
@pytest.mark.parametrize(
    ("a", "message"),
    [
        (A[:40], r"Lengths differ: a has 40, b has 201|shapes are \(1, 40\) and \(1, 201\)"),
        ([], "a is empty"),
        ([1, np.nan], r"a has missing values \(NaN\): 1 of 2, the first at position 1"),
        ([None, 1], "a has missing values"),
        (pd.Series([True, None], dtype="boolean"), "a has missing values"),
        ([1, np.inf], "a has infinite values"),
        (["right", "wrong"], "a must hold numbers or booleans"),
        (0.8, "a must hold one value per example"),
    ],
)
def test_bad_scores(test, a, message):
    with pytest.raises(InputError, match=message):
        test(a, B)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: stats.sign_test(A, B, alternative="two_sided"), "Did you mean 'two-sided'"),
        (lambda: stats.sign_test(A, B, ties="keep"), "Unknown treatment of ties 'keep'"),
        (lambda: stats.sign_test(A, B, confidence=95), "confidence must be above 0 and below 1"),
        (lambda: stats.mcnemar_test([0.5], [1]), "needs right/wrong scores"),
        (lambda: stats.paired_t_test([1], [0]), "at least 2 examples"),
        (lambda: stats.paired_t_test(A, B, clusters=[0] * 201), "at least 2 clusters"),
        (lambda: stats.paired_t_test(A, B, clusters=[0, 1]), "clusters has 2, the data has 201"),
        (lambda: stats.paired_bootstrap([1], [0]), "at least 2 examples"),
        (lambda: stats.paired_bootstrap(A, B, n_resamples=0), "n_resamples must be a whole"),
        (lambda: stats.paired_bootstrap(A, B, n_resamples=10**9), "at most 10,000,000"),
        (lambda: stats.permutation_test(A, B, metric="macro_f1"), "gold and metric together"),
        (lambda: stats.permutation_test(A, B, gold=A, metric="bleu"), "Unknown metric 'bleu'"),
        (lambda: stats.equivalence_test(A, B, margin=0), "margin must be a number above 0"),
        (lambda: stats.majority_test([0, 1], ["0", "1"]), "share no label: '0' against 0"),
        (lambda: stats.majority_test(["x", np.nan], ["x", "y"]), "gold has missing values"),
        (lambda: stats.majority_test(A, B, majority="yes"), "'yes' does not occur in gold"),
        (lambda: stats.balanced_accuracy_test([1, 1], [1, 0]), "2 to 200 classes; gold has 1"),
        (lambda: stats.balanced_accuracy_test(range(999), range(999)), "gold has 999"),
        (lambda: stats.auc_test([1, 2], [1, 1]), "needs a positive and a negative example"),
        (lambda: stats.auc_test([1, 2], [0, 1], strata=[0, 1]), "in the same stratum"),
        (lambda: stats.auc_test([1, 2], [1, 2]), "positives must be booleans"),
        (lambda: stats.auc_test([1, np.nan], [0, 1]), "scores has missing values"),
        (lambda: stats.seed_test([A, A[1:]], B), "different numbers of examples"),
        (lambda: stats.wilson_interval(11, 10), r"successes \(11\) cannot exceed n \(10\)"),
        (lambda: stats.wilson_interval(0.8, 10), "successes must be a whole number"),
        (lambda: stats.wilson_interval(0, 0), "n must be a whole number, at least 1"),
        (lambda: stats.adjust_pvalues([1.2]), "between 0 and 1"),
        (lambda: stats.adjust_pvalues([0.2], method="hom"), "Did you mean 'holm'"),
        (lambda: stats.results_table({}), "results is empty"),
        (lambda: stats.format_pvalue(np.nan), "between 0 and 1"),
        (lambda: stats.paired_power(100, 2, disagreement=0.1), "Write 2 points as 0.02"),
        (lambda: stats.paired_power(100, 0, disagreement=0), "disagreement must be above 0"),
        (lambda: stats.required_size(0, disagreement=0.1), "No test set"),
        (lambda: stats.required_size(1e-5, disagreement=0.1), "more than 10,000,000 examples"),
        (lambda: stats.detectable_difference(9, disagreement=0.1, power=0.01), "above alpha"),
        (lambda: stats.chance_better(10), "base_rate must lie between 0 and 1"),
        (lambda: stats.chance_better(0, alpha=0), "No system ever passes"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "minimum"),
    [
        (lambda n: stats.wilson_interval(1, n), 10),
        (lambda n: stats.trinomial_test(A[:n], B[:n]), 10),
        (lambda n: stats.paired_t_test(A[:n], ~A[:n]), 30),
        (lambda n: stats.paired_t_test(A, A ^ (np.arange(201) < n)), 10),
        (lambda n: stats.paired_t_test(A, B, clusters=np.arange(201) % n), 30),
        (lambda n: stats.equivalence_test(A[:n], B[:n], margin=0.1), 30),
        (lambda n: stats.permutation_test(np.arange(n), np.ones(n)), 30),
        (lambda n: stats.paired_bootstrap(A[:n], B[:n]), 100),
        (lambda n: stats.paired_bootstrap(A, B, gold=np.arange(201) < n, metric="macro_f1"), 30),
        (lambda n: stats.auc_test(A, np.arange(201) < n), 20),
        (lambda n: stats.balanced_accuracy_test(A, B, clusters=np.arange(201) % n), 30),
        (lambda n: stats.seed_test([A] * n, B), 3),
    ],
)
def test_warnings_start_just_below_the_minimum(call, minimum):
    call(minimum)
    with pytest.warns(stats.SmallSampleWarning, match=f"at least {minimum} ") as caught:
        call(minimum - 1)
    assert [warning.filename for warning in caught] == [__file__]


def test_equivalence_without_any_spread_warns():
    with pytest.warns(stats.SmallSampleWarning, match="on which a and b differ; it has 0"):
        stats.equivalence_test(A, A, margin=0.001, clusters=np.arange(201) // 2)


@pytest.mark.parametrize("test", [stats.paired_bootstrap, stats.permutation_test])
def test_real_valued_scores_use_bounded_memory(test):
    a, b = np.random.default_rng(0).random((2, 10_000))
    tracemalloc.start()
    test(a, b, n_resamples=2000)  # 160 MB if held at once
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6


def test_no_heavy_library_is_imported():
    code = "import sys, helpers.stats; print({'sklearn', 'statsmodels', 'torch'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    "test",
    [
        *(stats.mcnemar_test, stats.sign_test, stats.trinomial_test, stats.paired_t_test),
        *(stats.permutation_test, stats.paired_bootstrap, stats.seed_test, stats.effect_sizes),
        *(stats.majority_test, stats.balanced_accuracy_test, stats.auc_test),
        lambda a, b: stats.equivalence_test(a, b, margin=0.1),
        lambda a, b: stats.paired_t_test(
            a, a[::-1].to_numpy(), clusters=b.add(b.index.to_series())[b.index]
        ),
        lambda a, b: stats.seed_test([a] * 3, pd.DataFrame([b] * 3)),
    ],
)
def test_series_with_different_indexes_are_refused(test):
    a, b = map(pd.Series, np.random.default_rng(0).integers(2, size=(2, 200)))
    shuffled = b.sample(frac=1, random_state=0)
    with pytest.raises(InputError, match=r"different indexes.* b\.loc\[a\.index\]"):
        test(a, shuffled)
    assert repr(test(a, shuffled.loc[a.index])) == repr(test(a, b))
