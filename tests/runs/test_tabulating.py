"""The tidy table of results, and the views and corrections behind it."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from helpers import InputError, runs, tokenise
from helpers.bias import mitigation
from helpers.bias.retention import departures
from helpers.runs import Store, Training
from helpers.study import BERT_BASE, COUNTING, RIT_TINY, own_study
from helpers.text.views import swap_stop_words


def test_the_recorded_seeds_count_and_ensembles_take_three():
    results = Store().results(
        [RIT_TINY], "imdb", ["twitter"], ["standard", "push"], seeds=[1, 2, 3, 99]
    )
    assert results.seed.tolist() == [1, 2, 3] * 2
    assert (100 * results.push.dropna()).round(1).tolist() == [3.8, 5.3, 3.6]
    assert runs.by_seed(results, "push")["RIT-tiny", "twitter"].shape == (3, 1840)
    assert runs.ensembles(results).accuracy.item() == pytest.approx(0.588, abs=5e-4)


def test_a_study_is_neither_trained_nor_recomputed_unasked():
    assert Store().results([BERT_BASE], "twitter", required=False).empty
    results = Store(recompute=True).results([RIT_TINY], "imdb", seeds=[1])
    assert not results.scores.item().records[0].fresh


def test_a_corpus_that_cannot_be_had_is_left_out():
    store, smoothed = Store(), COUNTING.variant("smoothed", smoothing=0.5)
    assert store.results([smoothed], ["yelp-sample", "starter-rt"]).source.tolist() == [
        "starter-rt"
    ]
    assert "not distributed" in store.left_out["yelp-sample"]
    with pytest.raises(InputError, match="not distributed"):
        store.results([smoothed], "yelp-sample")


def test_another_file_is_scored_whole_and_its_classes_are_matched_by_name(own_file, tmp_path):
    rows, paths = pd.read_csv(own_file), {}
    for names in ["complaint praise", "Complaint PRAISE", "problem kudos"]:
        paths[names] = str(tmp_path / f"{len(paths)}.csv")
        rows.replace(dict(zip(["bad", "good"], names.split(), strict=True))).to_csv(
            paths[names], index=False
        )
    source, same, renamed = paths.values()
    store = Store()
    results = store.results([COUNTING], source, [source, same, renamed])
    assert results.n.tolist() == [60, 300]
    assert results.accuracy.min() > 0.9
    assert "matched by name" in store.left_out["2.csv"]
    with pytest.raises(InputError, match="knows the classes complaint, praise"):
        store.evaluate(Training(corpus=source).on(renamed))


def test_a_model_names_its_columns(three_classes):
    chances = Store().model(Training(corpus=three_classes))(["no not why", "but some while"])
    assert chances.idxmax(axis=1).tolist() == ["bad", "mixed"]
    np.testing.assert_allclose(chances.sum(axis=1), 1, rtol=1e-6)


def test_zero_push_is_fitted_on_validation_and_holds_on_test(own_file):
    plain = own_study(
        {"model": "small", "epochs": 2, "learning_rate": 3e-3, "max_length": 32}
    ).random
    systems = [plain, plain.variant("cured", mitigation="zero_push")]
    store = Store(progress=False)
    before, after = store.results(systems, str(own_file), views=["push"]).push
    assert abs(after) < 0.1 < 0.3 < before
    cured = systems[1].training(own_file)
    up, down = (
        store.evaluate(cured.on(split="validation", view=v)) for v in ("push_up", "push_down")
    )
    assert np.mean(up.probabilities - down.probabilities) == pytest.approx(0, abs=1e-5)


def test_the_zero_push_slope_is_the_models_own_coefficient():
    random = np.random.default_rng(0)
    content, feature = random.normal(size=500), random.normal([[1], [-1]], size=(2, 500))
    assert np.mean(np.subtract(*expit(content + 0.7 * feature))) > 0.2
    assert mitigation.zero_push_slope(content + 0.7 * feature, feature) == pytest.approx(0.7)
    assert mitigation.zero_push_slope([content, content], feature) == 0


def test_a_placebo_is_as_large_as_the_push_and_points_elsewhere():
    cue = Store().cue(Training(corpus="imdb"))

    def step(one):
        shares = one.pools.loc[cue.placebo(1).pools.index]
        return shares.up / shares.up.sum() - shares.down / shares.down.sum()

    real, fakes = step(cue), [step(cue.placebo(number)) for number in range(1, 40)]
    assert all(0.8 < fake.abs().sum() / real.abs().sum() < 1.2 for fake in fakes)
    leans = [(fake * cue.weights).sum() / (real * cue.weights).sum() for fake in fakes]
    assert abs(np.mean(leans)) < 0.1
    assert np.abs(leans).max() < 0.5


def test_the_first_direction_of_a_placebo_is_the_real_push(own_file):
    spec = Training(corpus=own_file).on(size=20)
    copies, up = (Store().evaluate(spec.replace(view=view)) for view in ("placebo", "push_up"))
    assert copies.n == 20 * 80
    np.testing.assert_array_equal(
        copies.scores[(copies.gold.direction == 0) & copies.gold.up], up.scores
    )


@pytest.mark.parametrize(
    ("text", "swapped"),
    [
        ("slight but a pleasure", "slight but a pleasure"),
        ("He was not in a hurry; his dogs were.", "She is not in the hurry; her dogs are."),
        ("I was in a few of those who knew", "I was in a few of those who knew"),
        ("I know that this is my fault", "I know that that is our fault"),
    ],
)
def test_grammatical_swaps(text, swapped):
    weights = dict.fromkeys(tokenise("he his was were a this those my"), 0)
    weights |= dict.fromkeys(tokenise("she her is are the that these our"), 1)
    assert swap_stop_words([text], weights) == [swapped]


def test_no_edit_touches_a_negation_or_a_content_word():
    store = Store()
    cue, texts = (
        store.cue(Training(corpus="imdb")),
        store.corpus("starter-rt").test.text[:300].tolist(),
    )
    up, down = cue.swap(texts, up=True), cue.swap(texts, up=False)
    assert (cue.score(up) >= cue.score(down)).all()
    assert np.mean(np.array(up) != np.array(down)) > 0.3
    for edited in (up, down, cue.placebo(1).edit(texts, up=True)):
        assert cue.remove(edited) == cue.remove(texts)
        assert [tokenise(t).count("not") for t in edited] == [
            tokenise(t).count("not") for t in texts
        ]


def test_departures_average_to_the_difference_in_auc():
    random = np.random.default_rng(0)
    scores = random.integers(0, 9, 400)
    labels, *said = random.normal(size=(3, 400)) + [[0.1], [0.3], [0]] * scores > 1
    expected = [roc_auc_score(one, scores) - roc_auc_score(labels, scores) for one in said]
    np.testing.assert_allclose(departures(scores, said, labels).mean(axis=1), expected)


def test_two_sources_are_not_more_seeds():
    results = runs.Store().results([RIT_TINY], ["imdb", "yelp-sample"], ["twitter"])
    with pytest.raises(InputError, match=r"more than one source.*'domain', 'source'\)"):
        runs.by_seed(results, "standard")
    stacked = runs.by_seed(results, "standard", by=("system", "domain", "source"))
    assert [len(rows) for rows in stacked.values()] == [5, 5]


def test_two_files_of_one_name_stay_apart(own_file, tmp_path):
    (other := tmp_path / "new" / own_file.name).parent.mkdir()
    pd.read_csv(own_file)[50:250].to_csv(other, index=False)
    results = runs.Store().results([COUNTING], own_file, [own_file, other])
    assert results.domain.tolist() == [f"{own_file.parent.name}/reviews.csv", "new/reviews.csv"]
    assert runs.ensembles(results).n.tolist() == [60, 200]


def test_a_split_that_doubles_as_another_counts_once(small_mirror):
    spec = runs.Training(corpus="boolq").on("boolq", split="all")
    assert runs.Store(data_dir=small_mirror, recompute=True).evaluate(spec).n == 240
    assert spec.canonical()["split"] == "train+test"  # so no record of the doubled rows is found


def test_seeds_that_are_trained_count_though_nothing_is_scored_yet(own_file):
    plain = own_study({"model": "small", "max_steps": 2, "max_length": 16}).random
    store = Store(progress=False)
    for seed in (2, 3):
        store.train(plain.training(own_file, seed=seed))
    assert store.results([plain], own_file, required=False).empty
    systems = [plain, plain.variant("cured", mitigation="zero_push")]
    assert store.results(systems, own_file, views=["push"]).seed.tolist() == [2, 3, 2, 3]
