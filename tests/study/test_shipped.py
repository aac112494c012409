"""The records in results/, against the corpora and the published figures."""

import numpy as np
import pandas as pd
import pytest

from helpers import study
from helpers.bias import reliance
from helpers.runs import Evaluation, Scores, Store, Training, measures, records
from helpers.runs.keeping import SHIPPED
from helpers.runs.specs import portable
from helpers.study.measurements import corpora
from helpers.study.systems import DOSED

# The accuracy (%) that the authors' protocol gives on these copies, without smoothing.
EXPECTED = {
    "imdb": 64.26,
    "rt": 60.41,
    "twitter": 58.21,
    "sst": 62.38,
    "yelp-sample": 70.40,
    "boolq": 57.52,
}
RETRAINING_TOLERANCE = 0.015  # docs/training.md states it


def shipped(kind):
    return list(records.read_records(SHIPPED, kind))


def with_words(fields):
    """A manifest holds only the hash of a list of stop words. The study has one list of its own."""
    words = DOSED[0].recipe["stop_words"]
    is_ours = fields.get("stop_words") == portable("stop_words", words)
    return fields | {"stop_words": words} if is_ours else fields


def spec_of(record):
    fields = record.manifest["spec"]
    return Evaluation(**fields | {"training": Training(**with_words(fields["training"]))})


@pytest.mark.parametrize("corpus", EXPECTED)
def test_the_likelihood_ratio_reproduces_the_paper(corpus):
    scores = Store().evaluate(Training(corpus=corpus, smoothing=0).on())
    assert 100 * scores.accuracy == pytest.approx(EXPECTED[corpus], abs=0.1)


def test_every_record_opens_under_its_key():
    trainings = {record.manifest["key"]: record.manifest for record in shipped("training")}
    for record in shipped("evaluation"):
        manifest = record.manifest
        assert spec_of(record).key == manifest["key"]
        assert trainings[manifest["training"]]["fitted"] == manifest["fitted"]
        assert Scores.read(record).accuracy == manifest["accuracy"]


def test_results_are_small_and_hold_only_tables_in_use_with_no_running_text():
    every = [record for kind in records.KINDS for record in shipped(kind)]
    files = {path for path in SHIPPED.rglob("*") if path.is_file() and path.suffix != ".json"}
    assert files == {SHIPPED / name for r in every for name in r.manifest["tables"].values()}
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 30e6
    for path in files:
        for _, column in pd.read_parquet(path).select_dtypes(["str", "object"]).items():
            assert column.str.len().max() < 60


@pytest.mark.slow
def test_every_likelihood_ratio_record_recomputes(mirror):
    store = Store(data_dir=mirror, recompute=True)
    wanted = [r for r in shipped("evaluation") if r.manifest["spec"]["training"]["model"] == "lr"]
    assert len(wanted) > 40
    for record in wanted:
        old, new = Scores.read(record), store.evaluate(spec_of(record))
        for field in ("rows", "inputs", "fitted"):
            assert new.records[0].manifest[field] == record.manifest[field]
        np.testing.assert_allclose(new.scores, old.scores, rtol=1e-6, atol=1e-6)
        pd.testing.assert_frame_equal(new.gold, old.gold)


def test_measurements_of_the_corpora_recompute(mirror):
    store = Store(data_dir=mirror, recompute=True)
    known = {"split_sizes": corpora.split_sizes, "push_pools": measures.push_pools}
    wanted = [r for r in shipped("measurement") if r.manifest["spec"]["name"] in known]
    assert len(wanted) >= 8
    for record in wanted:
        spec = record.manifest["spec"]
        again = store.measure(known[spec["name"]], **with_words(spec["arguments"]))
        pd.testing.assert_frame_equal(again.table, record.table)


def test_the_recorded_control_is_associated_and_not_pushed():
    store, control = Store(), study.CONTROL.training("imdb")
    scores, feature = store.evaluate(control.on()), store.evaluate(Training(corpus="imdb").on())
    assert (
        reliance.association(feature.scores, scores.predictions, scores.labels).interval[0] > 0.55
    )
    up, down = (
        store.evaluate(study.CONTROL.on("imdb", "imdb", v)) for v in ("push_up", "push_down")
    )
    np.testing.assert_array_equal(up.scores, down.scores)


@pytest.mark.slow
def test_a_recorded_run_retrains_to_the_same_accuracy(mirror):
    spec = study.BERT_TINY.training("sst", "ssw").on()
    recorded = Store().evaluate(spec)
    again = Store(data_dir=mirror, recompute=True, progress=False).evaluate(spec)
    assert again.records[0].fresh
    assert again.accuracy == pytest.approx(recorded.accuracy, abs=RETRAINING_TOLERANCE)


def test_the_paper_study_is_the_published_one():
    trainings = [r.training for r in study.get_study("paper").runs() if r.training.model != "lr"]
    assert len(trainings) == 3 * (6 * 2 + 2)
    recipes = {
        (t.model, t.epochs, t.learning_rate, t.batch_size, t.max_length, t.attention_dropout)
        for t in trainings
    }
    assert recipes == {("google-bert/bert-base-uncased", 4, 1e-5, 8, 512, 0.1)}
    assert {t.corpus for t in trainings if not t.pretrained} == {"imdb", "yelp"}
