import json
import shutil

import numpy as np
import pandas as pd
import pytest

from helpers import InputError, LikelihoodRatio, load_corpus, load_stop_words
from helpers.runs import Scores, Store, Training, records, same_rows
from helpers.study import BERT_TINY
from helpers.study.measurements.corpora import split_sizes


def test_keys_are_pinned():
    """Stored records are found by these keys. If this fails, they are lost."""
    lr, tiny = Training(corpus="imdb"), BERT_TINY.training("sst", "ssw")
    keys = [lr.key, lr.on("rt").key, tiny.key, tiny.on().key]
    assert keys == ["d0c9712f87d7db8e", "2e8b5555b9586796", "21b0a01018a12c7b", "60aa7be91ec8b0a5"]
    assert Store().measure(split_sizes, corpus="sst").manifest["key"] == "011f8e09883d49ec"


def test_one_meaning_has_one_key(own_file, tmp_path):
    spelt_out = Training(corpus="SST", smoothing=1, stop_words=load_stop_words(), epochs=9)
    assert spelt_out.key == Training(corpus="sst").key
    copy = shutil.copy(own_file, tmp_path / "moved.csv")
    assert Training(corpus=copy).key == Training(corpus=own_file).key
    copy.write_text(copy.read_text() + "one more,good\n")
    assert Training(corpus=copy).key != Training(corpus=own_file).key


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"view": "sw"}, "Did you mean 'ssw'"),
        ({"epochs": 1.5}, "epochs must be a whole number from 1 up"),
        ({"attention_dropout": 1}, "from 0 to below 1"),
        ({"mitigation": "reweighing"}, "Did you mean 'reweighting'"),
        ({"balanced": "false"}, "balanced must be True or False"),
        ({"model": "lr", "mitigation": "reweighting"}, "cannot be mitigated. Give a model"),
    ],
)
def test_bad_specs(fields, message):
    with pytest.raises(InputError, match=message):
        Training(corpus="sst", **{"model": "small"} | fields)


def test_a_record_is_computed_once_and_holds_no_text_or_path(own_file, home):
    spec, corpus = Training(corpus=own_file).on(), load_corpus(own_file)
    first, second = Store().evaluate(spec), Store().evaluate(spec)
    assert (first.records[0].fresh, second.records[0].fresh) == (True, False)
    direct = LikelihoodRatio().fit(corpus.train.text, corpus.train.label)
    np.testing.assert_allclose(second.scores, direct.decision_function(corpus.test.text), rtol=1e-6)
    assert second.records[0].table.dtypes.tolist() == ["float32"]
    assert second.gold.columns.tolist() == ["label"]
    assert not any(own_file.parent.name in path.read_text() for path in home.rglob("*.json"))
    assert Store(recompute=True).evaluate(spec).records[0].fresh


def test_an_open_store_notices_that_a_file_has_changed(own_file, tmp_path):
    store, path = Store(), shutil.copy(own_file, tmp_path / "growing.csv")
    before = store.train(Training(corpus=path)).manifest["n"]
    pd.read_csv(path)[20:].to_csv(path, index=False)
    assert store.train(Training(corpus=path)).manifest["n"] < before


def test_gold_labels_are_stored_once_for_a_split(three_classes):
    one, two = (Store().evaluate(Training(corpus=three_classes, smoothing=s).on()) for s in (1, 2))
    assert one.scores.shape == (60, 3)
    assert one.records[0].manifest["tables"]["gold"] == two.records[0].manifest["tables"]["gold"]


def test_the_users_folder_comes_before_the_shipped_results(small_mirror):
    spec = Training(corpus="sst").on()
    assert Store().evaluate(spec).n == 1821
    with pytest.raises(InputError, match=r"Your copy of sst/\w+ differs"):
        Store(data_dir=small_mirror).evaluate(spec)
    assert Store(data_dir=small_mirror, recompute=True).evaluate(spec).n == 120
    assert Store().evaluate(spec).n == 120


def test_scores_on_different_rows_are_never_paired():
    lr = Training(corpus="imdb")
    full, sample = Store().evaluate(lr.on()), Store().evaluate(lr.on(size=2000))
    for join in (lambda: same_rows(full, sample), lambda: Scores.ensemble([full, sample])):
        with pytest.raises(InputError, match="different rows"):
            join()


@pytest.mark.parametrize("file", ["own_file", "three_classes"])
def test_an_ensemble_averages_probabilities(file, request):
    corpus = request.getfixturevalue(file)
    members = [Store().evaluate(Training(corpus=corpus, smoothing=s).on()) for s in (5, 500)]
    mean = np.mean([member.probabilities for member in members], axis=0)
    np.testing.assert_allclose(Scores.ensemble(members).probabilities, mean, atol=1e-12)


def test_a_model_is_not_scored_on_other_classes(own_file, three_classes):
    with pytest.raises(InputError, match="knows the classes bad, good"):
        Store().evaluate(Training(corpus=own_file).on(three_classes))


def test_a_write_that_fails_leaves_the_old_record(own_file, monkeypatch):
    spec = Training(corpus=own_file)
    before = Store().train(spec)
    monkeypatch.setattr(records, "_manifest_bytes", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        Store(recompute=True).train(spec)
    after = Store().train(spec)
    assert after.manifest == before.manifest
    pd.testing.assert_frame_equal(after.table, before.table)


def test_a_damaged_manifest_and_later_formats_are_named(own_file, home):
    spec = Training(corpus=own_file)
    record = Store().train(spec)
    path = home / "training" / f"{spec.key}.json"
    for text, message in [
        (json.dumps(record.manifest | {"format_version": 2}), "Upgrade stopword-bias"),
        ("{", "is damaged"),
    ]:
        path.write_text(text)
        with pytest.raises(InputError, match=message):
            Store().train(spec)


def test_epochs_are_never_chosen_on_test_rows(small_mirror):
    from helpers.runs.inputs import Inputs

    store = Store(data_dir=small_mirror)
    inputs = Inputs(store.corpora)
    rows, tuning = inputs.training_and_tuning_rows(Training(corpus="boolq", model="small"))
    assert (len(rows), len(tuning)) == (108, 12)
    assert sorted([*rows.text, *tuning.text]) == sorted(store.corpus("boolq").train.text)
    assert list(inputs.seen) == ["boolq/train"]


def test_a_field_that_is_newer_than_a_record_has_its_default():
    spec = BERT_TINY.training("sst", "ssw")
    for record in (Store().train(spec), *Store().evaluate(spec.on()).records):
        assert '"dose"' not in json.dumps(record.manifest)
        assert record.settings == spec.complete()


def test_a_store_without_recompute_uses_old_records_and_reads_no_file_again(own_file):
    spec = Training(corpus=own_file)
    Store().train(spec)
    anew = Store(recompute=True)
    keeping = anew.without_recompute(train_study=True)
    assert keeping.corpus(own_file) is anew.corpus(own_file)
    assert not keeping.train(spec).fresh
    assert not anew.has(spec) and not anew.train_study
