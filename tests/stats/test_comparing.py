"""`compare` reads the design off the table, and gives what the right test gives."""

import numpy as np
import pandas as pd
import pytest

from helpers import InputError, compare, stats

RNG = np.random.default_rng(0)
A, B = (RNG.random((2, 5, 120)) < np.reshape([0.85, 0.6], (2, 1, 1))) * 1
C = B[:, ::-1]


def tidy(**systems):
    parts = (
        pd.DataFrame({"system": name, "run": run, "example": range(len(row)), "score": row})
        for name, runs in systems.items()
        for run, row in enumerate(np.atleast_2d(runs))
    )
    return pd.concat(parts, ignore_index=True)


def only(scores, **options):
    return compare(scores, **options).comparisons.result.item()


def same(found, expected):
    assert (found.test, found.n) == (expected.test, expected.n)
    figures = ([one.effect, one.pvalue, *one.interval] for one in (found, expected))
    np.testing.assert_allclose(*figures)


def test_the_test_follows_the_design():
    same(only(tidy(a=A[0], b=B[0])), stats.mcnemar_test(A[0], B[0]))
    same(only(tidy(a=A[0] / 2, b=B[0])), stats.paired_t_test(A[0] / 2, B[0]))
    same(only(tidy(a=A, b=B)), stats.seed_test(A, B))
    same(only(tidy(a=A, b=B[0])), stats.seed_test(A, B[0]))
    same(only(tidy(a=A), against=0.5), stats.seed_test(A, 0.5))
    same(only(tidy(a=A[:3], b=B), paired_runs=True), stats.seed_test(A[:3] - B[:3], 0))


def test_groups_count_as_wholes():
    groups = np.arange(120) // 3
    one, five = (tidy(a=a, b=b) for a, b in ((A[0], B[0]), (A, B)))
    same(only(one.assign(group=one.example // 3)), stats.paired_t_test(A[0], B[0], clusters=groups))
    means = (runs.reshape(5, 40, 3).mean(axis=2) for runs in (A, B))
    found = only(five.assign(group=five.example // 3))
    assert found.interval == pytest.approx(stats.seed_test(*means).interval)
    uneven = only(five.assign(group=np.sqrt(20 * five.example).astype(int)))
    assert (uneven.effect, uneven.n) == (pytest.approx(A.mean() - B.mean()), 120)


def test_a_metric_is_computed_from_predictions():
    gold = np.arange(120) % 2
    said = {name: np.where(right, gold, 1 - gold) for name, right in (("a", A), ("b", B))}
    scores = tidy(**said).rename(columns={"score": "prediction"})
    scores["gold"] = scores.example % 2
    how = {"gold": gold, "metric": "macro_f1"}
    same(only(scores), stats.seed_test(A, B))
    same(only(scores, metric="macro_f1"), stats.seed_test(*said.values(), **how))
    first = stats.permutation_test(said["a"][0], said["b"][0], **how)
    same(only(scores[scores.run == 0], metric="macro_f1"), first)


def test_examples_are_matched_by_name_and_columns_may_have_others():
    scores = tidy(a=A, b=B).sample(frac=1, random_state=0).sort_values("system", kind="stable")
    renamed = scores.rename(columns={"run": "prompt", "example": "id"})
    same(only(renamed, run="prompt", example="id"), stats.seed_test(A, B))


def test_all_pairs_on_all_test_sets_are_one_family():
    scores = pd.concat(tidy(a=A[n], b=B[n], c=C[n]).assign(test_set=f"set {n}") for n in (0, 1))
    found = compare(scores, margin=0.25)
    table = found.comparisons
    assert table.corrected.tolist() == stats.adjust_pvalues(table.pvalue).tolist()
    assert table.verdict.tolist() == ["better", "better", "alike"] * 2
    assert compare(scores, against="a").comparisons.verdict.tolist() == ["worse"] * 4
    assert compare(scores, against="c").comparisons.verdict.tolist() == ["better", "open"] * 2
    assert found.systems.score[:3].tolist() == pytest.approx([one[0].mean() for one in (A, B, C)])


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda t: t.drop(columns="run"), {}, "'a' has the example 0 more than once"),
        (lambda t: t[1:], {}, "runs of 'a' do not all have the same examples"),
        (lambda t: t[(t.system == "a") | (t.example > 0)], {}, "not scored on the same examples"),
        (lambda t: t.assign(score=t.score.mask(t.index == 7)), {}, "missing value in row 7"),
        (lambda t: t.assign(score="high"), {}, "must hold numbers"),
        (lambda t: t.assign(group=t.run), {}, "more than one group"),
        (lambda t: t.drop(columns="example"), {}, "no column 'example'"),
        (lambda t: t, {"against": "z"}, "Unknown system 'z'"),
        (lambda t: t, {"run": "seed"}, "Unknown column 'seed'"),
        (lambda t: t, {"runs": "run"}, "Did you mean 'run'"),
    ],
)
def test_refusals(change, options, message):
    with pytest.raises(InputError, match=message):
        compare(change(tidy(a=A, b=B)), **options)
