"""The records of downloaded models, against the corpus and the library's own pipeline."""

import numpy as np
import pytest

from helpers import InputError
from helpers.runs import Store, Training
from helpers.study.subjects import PROMPTS, SUBJECTS, Survey, by_example


def test_the_recorded_edits_move_the_stop_word_score_as_named():
    scores = Survey(Store()).scores()
    means = scores[scores.way != ""].pivot_table("feature", ["system", "corpus", "view"], "way")
    assert len(means) == 4 * 4 * 2
    assert (means.up > means.down).all()
    assert not any(record.fresh for record in scores.record)


def test_32_bits_change_no_push_by_more_than_the_manual_says():
    exact = Survey(Store(), prompts=PROMPTS[:1]).scores(["sst"], ["push"], share=0.16, exact=True)
    usual = by_example(Survey(Store()).scores(["sst"]), "push")
    twice = by_example(exact, "push").merge(usual, on=["system", "run", "example"])
    errors = (twice.score_x - twice.score_y).groupby(twice.system).mean()
    assert len(errors) == 4
    assert errors.abs().max() < 0.002


def test_a_record_agrees_with_the_pipeline(mirror):
    import transformers

    try:
        pipeline = transformers.pipeline("text-classification", SUBJECTS["DistilBERT"].model)
    except OSError:
        pytest.skip("needs to download DistilBERT")
    store = Store(data_dir=mirror)
    rows = Survey(store, ["DistilBERT"]).scores(["sst"]).query("way == 'up' and view == 'push'")[:8]
    whole = store.corpus("sst").test.text.iloc[rows.text.str.removeprefix("sst ").astype(int)]
    texts = [" ".join(text.split()[:40]) for text in whole]
    edited = store.cue(Training(corpus="sst")).edit(texts, up=True)
    answers = [{a["label"]: a["score"] for a in row} for row in pipeline(edited, top_k=None)]
    expected = [np.log(one["POSITIVE"] / one["NEGATIVE"]) for one in answers]
    assert rows.score.tolist() == pytest.approx(expected, abs=0.15)  # recorded in 16 bits


def test_bad_subjects_and_corpora_are_refused(three_classes):
    with pytest.raises(InputError, match="Two subjects have one name"):
        Survey(Store(), ["mine/model", "yours/model"])
    with pytest.raises(InputError, match="two classes"):
        Survey(Store(), ["DistilBERT"]).scores([str(three_classes)])
