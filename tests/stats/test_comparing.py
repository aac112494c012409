"""`compare` reads the design off the table, and gives what the right test gives."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, matthews_corrcoef

from helpers import InputError, compare, runs, stats, study
from helpers.stats.power import roughly_detectable
from helpers.study.measurements.leaderboards import leaderboard

RNG = np.random.default_rng(0)
A, B = (RNG.random((2, 5, 120)) < np.reshape([0.85, 0.6], (2, 1, 1))) * 1
C = B[:, ::-1]


def tidy(**systems):
    parts = (
        pd.DataFrame({"system": name, "run": run, "example": range(len(row)), "score": row})
        for name, rows in systems.items()
        for run, row in enumerate(np.atleast_2d(rows))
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
    same(only(tidy(a=A[[0, 0]], b=B[0])), stats.mcnemar_test(A[0], B[0]))
    same(only(tidy(a=A, b=B)), stats.seed_test(A, B))
    same(only(tidy(a=A), against=0.5), stats.seed_test(A, 0.5))
    same(only(tidy(a=A[:3], b=B), paired_runs=True), stats.seed_test(A[:3] - B[:3], 0))


@pytest.mark.filterwarnings("ignore::helpers.stats.SmallSampleWarning")
def test_one_run_has_the_luck_of_the_other_system_unless_it_is_deterministic():
    scores = tidy(a=A, b=B[0])
    examples = np.var(A.mean(axis=0) - B[0], ddof=1) / 120
    seeds = np.var(A.mean(axis=1), ddof=1) * (1 / 5 + 1)
    found = only(scores)
    assert found.statistic == pytest.approx(found.effect / np.sqrt(examples + seeds))
    same(only(scores.assign(deterministic=scores.system == "b")), stats.seed_test(A, B[0]))
    same(only(tidy(a=A, b=B[[0, 0]])), stats.seed_test(A, B[0]))


def test_the_likelihood_ratio_has_no_luck_of_its_own():
    results = runs.Store().results([study.RIT_TINY, study.COUNTING], "imdb", ["twitter"])
    seeds, counting = runs.by_seed(results, "standard").values()
    same(only(runs.by_example(results)), stats.seed_test(seeds, counting[0]))


@pytest.mark.filterwarnings("ignore::helpers.stats.SmallSampleWarning")
def test_two_runs_that_happen_to_agree_vary_as_the_other_systems_do():
    twins = np.array([B[0], B[0, ::-1]])
    found = only(tidy(a=A, b=twins))
    examples = np.var(A.mean(axis=0) - twins.mean(axis=0), ddof=1) / 120
    seeds = np.var(A.mean(axis=1), ddof=1) * (1 / 5 + 1 / 2)
    assert found.statistic == pytest.approx(found.effect / np.sqrt(examples + seeds))
    same(found, stats.seed_test(A, twins))


@pytest.mark.filterwarnings("ignore::helpers.stats.SmallSampleWarning")
@pytest.mark.parametrize(("n", "verdict"), [(12, "open"), (1200, "alike")])
def test_agreement_on_a_few_examples_proves_nothing(n, verdict):
    right = tidy(a=np.ones(n), b=np.ones(n))
    labels = right.assign(gold=right.example % 2, prediction=right.example % 2)
    for scores, options in [
        (right, {}),
        (right.assign(group=right.example // 2), {}),
        (tidy(a=np.ones((3, n)), b=np.ones((3, n))), {"paired_runs": True}),
        (labels, {"metric": "macro_f1"}),
    ]:
        assert compare(scores, **options).comparisons.verdict.item() == verdict
    assert compare(right.assign(group=right.example // 2)).systems.interval[0][0] < 1


@pytest.mark.filterwarnings("ignore::helpers.stats.SmallSampleWarning")
def test_three_equal_leads_prove_nothing():
    assert only(tidy(a=[0.5, 0.75, 1], b=[0.25, 0.5, 0.75])).pvalue == 0.25


@pytest.mark.parametrize("factor", [0.001, 100])
def test_the_margin_follows_the_scale(factor):
    found = compare(tidy(a=factor * A[0], b=factor * B[0]))
    assert found.margin == pytest.approx(0.02 * factor)


def test_the_direction_turns_verdicts_and_ranks_but_not_differences():
    scores = tidy(a=A[0], b=B[0])
    upward = compare(scores).comparisons
    for found in (
        compare(scores, lower_is_better=True),
        compare(scores.rename(columns={"score": "error"})),
        compare(
            pd.DataFrame({"a_loss": A[0] / 2, "b_loss": B[0] / 2}), systems=["a_loss", "b_loss"]
        ),
    ):
        assert found.comparisons.verdict.item() == "worse"
        assert found.comparisons.difference.item() > 0 < upward.difference.item()
        assert found.systems["rank"].tolist() == [(2, 2), (1, 1)]


def test_it_knows_the_names_that_the_command_knows():
    names = {"system": "Model", "run": "seed", "example": "doc_id", "score": "is_correct"}
    scores = tidy(a=A, b=B).rename(columns=names)
    same(only(scores.assign(prompt=scores.doc_id.astype(str) + "?")), stats.seed_test(A, B))
    both = pd.concat(scores.assign(dataset=name) for name in ("rt", "sst"))
    assert compare(both).comparisons.test_set.tolist() == ["rt", "sst"]
    labels = scores.rename(columns={"is_correct": "y_hat"}).assign(label=scores.doc_id % 2)
    assert compare(labels).systems.score[0] == pytest.approx(np.mean(np.arange(120) % 2 == A))
    halves = scores.assign(doc_id=scores.doc_id // 2, turn=scores.doc_id % 2)
    same(only(halves, example=["doc_id", "turn"]), stats.seed_test(A, B))


def test_groups_count_as_wholes():
    groups = np.arange(120) // 3
    one, five = (tidy(a=a, b=b) for a, b in ((A[0], B[0]), (A, B)))
    same(only(one.assign(group=one.example // 3)), stats.paired_t_test(A[0], B[0], clusters=groups))
    means = (rows.reshape(5, 40, 3).mean(axis=2) for rows in (A, B))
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


def predicted(classes, rows):
    gold = np.array(list(classes))[np.arange(120) % 5 % len(classes)]
    said = {
        name: np.where(right[:rows], gold, np.roll(gold, 2)) for name, right in (("a", A), ("b", B))
    }
    scores = tidy(**said).rename(columns={"score": "prediction"})
    return scores.assign(gold=gold[scores.example]), gold, said["a"]


@pytest.mark.filterwarnings("ignore::helpers.stats.SmallSampleWarning")
@pytest.mark.parametrize("rows", [1, 5])
@pytest.mark.parametrize(
    ("metric", "classes", "peer"),
    [
        ("f1", "yn", partial(f1_score, pos_label="y")),
        ("f1:N", "yno", partial(f1_score, labels=["n"], average="macro")),
        ("weighted_f1", "yno", partial(f1_score, average="weighted")),
        ("mcc", "yno", matthews_corrcoef),
    ],
)
def test_metrics_are_those_of_scikit_learn(metric, classes, peer, rows):
    scores, gold, said = predicted(classes, rows)
    found = compare(scores, metric=metric)
    first, second = found.systems.score
    assert first == pytest.approx(np.mean([peer(gold, run) for run in said]))
    assert found.comparisons.difference.item() == pytest.approx(first - second)


@pytest.mark.parametrize("rows", [1, 5])
def test_a_function_gives_what_the_same_metric_gives_by_name(rows):
    def f1(gold, said):
        return (
            2 * np.sum((gold == "y") & (said == "y")) / (np.sum(gold == "y") + np.sum(said == "y"))
        )

    scores, *_ = predicted("yn", rows)
    ours, named = (only(scores, metric=metric) for metric in (f1, "f1"))
    assert (ours.test, ours.effect) == (named.test, pytest.approx(named.effect))
    assert ours.interval == pytest.approx(named.interval, abs=0.01)
    assert ours.pvalue == pytest.approx(named.pvalue, abs=0.01)


def test_a_large_family_gets_swaps_enough_to_pass():
    scores, *_ = predicted("yn", 1)
    perfect = scores.prediction.mask(scores.system == "a", scores.gold)
    found = compare(scores.assign(prediction=perfect), metric="mcc", alpha=0.00005)
    assert found.comparisons.verdict.item() == "better"


def test_a_wide_table_is_stacked():
    same(only(pd.DataFrame({"a": A[0], "b": B[0]}), systems=["a", "b"]), only(tidy(a=A[0], b=B[0])))


def test_ranks_are_those_that_no_verdict_rules_out():
    found = compare(tidy(b=B[0], a=A[0], c=C[0]))
    assert found.systems["rank"].tolist() == [(2, 3), (1, 1), (2, 3)]
    assert found.systems.interval[0] == pytest.approx(stats.wilson_interval(B[0].sum(), 120))


@pytest.mark.parametrize("alpha", [0.05, 0.05 / 3, 0.05 / 1000])
@pytest.mark.parametrize(("n", "apart"), [(164, 25), (164, 60), (1066, 40), (1066, 300)])
def test_the_quick_detectable_difference_is_near_the_exact_one(n, apart, alpha):
    exact = stats.detectable_difference(n, disagreement=apart / n, alpha=alpha)
    assert roughly_detectable(n, apart, alpha, 0.8) == pytest.approx(exact, rel=0.07)


def test_systems_that_never_differ_could_still_hide_a_difference():
    found = compare(tidy(a=A[0], b=A[0])).comparisons.detectable.item()
    assert stats.paired_power(120, found, disagreement=found) == pytest.approx(0.8)
    report = compare(tidy(a=[1, 1, 0], b=[0, 1, 0])).to_dict()
    assert json.loads(json.dumps(report, allow_nan=False))["comparisons"][0]["detectable"] is None


@pytest.mark.parametrize(
    ("benchmark", "counts", "least"),
    [("humaneval+", (1176, 790, 529), 6.7), ("mbpp+", (1711, 1313, 898), 4.2)],
)
def test_the_leaderboards_of_eval_arena(benchmark, counts, least):
    pairs = compare(runs.Store().measure(leaderboard, benchmark=benchmark).table).comparisons
    alone = pairs[pairs.pvalue < 0.05]
    assert (len(pairs), len(alone), (pairs.verdict == "better").sum()) == counts
    assert round(100 * alone.difference.min(), 1) == least
    assert pairs.drop_duplicates("first").pvalue.min() > 0.05  # each against the next


def test_a_leaderboard_recomputes(mirror):
    stores = runs.Store(), runs.Store(data_dir=mirror, recompute=True)
    pd.testing.assert_frame_equal(
        *(s.measure(leaderboard, benchmark="humaneval+").table for s in stores)
    )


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
        (lambda t: t.assign(score=t.score.mask(t.system == "b", t.score * 100)), {}, "scales"),
        (lambda t: t.assign(score=t.score / 2, label=1), {}, "only a classifier's confidence"),
        (lambda t: t.rename(columns={"score": "length"}), {"score": "length"}, "lower_is_better="),
        (lambda t: t.assign(label=1), {"systems": ["score"]}, "gold='label' or gold=None"),
        (lambda t: t, {"systems": "a,b"}, "systems must be a list"),
        (lambda t: t, {"metric": "bleu"}, "sacrebleu"),
        (lambda t: t, {"against": "z"}, "Unknown system 'z'"),
        (lambda t: t, {"run": "seed"}, "Unknown column 'seed'"),
        (lambda t: t, {"runs": "run"}, "Did you mean 'run'"),
    ],
)
def test_refusals(change, options, message):
    with pytest.raises(InputError, match=message):
        compare(change(tidy(a=A, b=B)), **options)
