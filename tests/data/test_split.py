"""Nothing that belongs together crosses the split, for the audit, `clean` or a chapter."""

import json

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import InputError, audit_data, clean_data, load_corpus, runs
from helpers.data.catalogue import SPLITS
from helpers.data.rows import fingerprint
from helpers.disk import content_hash


@pytest.fixture(scope="module")
def reviews():
    """Real sentences of some length, with labels dealt at random."""
    rows = load_corpus("starter-rt").train
    rows = rows[rows.text.str.count(" ") > 14].head(500).reset_index(drop=True)
    return rows.assign(label=np.random.default_rng(0).permutation(["no", "yes"] * 250))


def in_three_forms(rows, *forms):
    return pd.concat([rows, *(rows.assign(text=rows.text.map(form)) for form in forms)])


def replies(count=12):
    opening = "Thank you for your message, which our team has put in the queue as ticket number"
    return pd.DataFrame({"text": [f"{opening} {n}" for n in range(count)], "label": "auto"})


def saved(rows, folder, name="data.csv"):
    rows.to_csv(folder / name, index=False)
    return folder / name


def test_a_templated_class_is_dealt_with_alone(reviews):
    rows = in_three_forms(reviews.assign(of=reviews.index), "{} thanks".format, "so {}".format)
    stray = replies(13).tail(1).assign(label="yes")
    rows = pd.concat([rows, replies(), stray], ignore_index=True)
    cleaned = clean_data(rows)
    assert not set(cleaned.train["of"].dropna()) & set(cleaned.test["of"].dropna())
    assert (cleaned.test.label == "auto").sum() == 4
    assert rows.index[-1] in cleaned.train.index
    assert any("texts of 'auto' are near-copies" in note for note in cleaned.notes)
    assert cleaned.before.to_dict()["held_out_rows"] == 150 + 4


def test_a_chapter_scores_chance_on_copies_with_random_labels(reviews, tmp_path):
    rows = in_three_forms(reviews, str.upper, lambda text: text.replace(" ", "  ") + " indeed")
    corpus = load_corpus(saved(rows, tmp_path))
    sides = [{" ".join(t.lower().split()[:12]) for t in corpus.split(s).text} for s in SPLITS]
    assert [len(side) for side in sides] == [350, 50, 100]
    assert len(set.union(*sides)) == 500
    model = helpers.LikelihoodRatio().fit(corpus.train.text, corpus.train.label)
    assert model.score(corpus.test.text, corpus.test.label) == pytest.approx(0.5, abs=0.1)


def test_a_chapters_templated_class_is_named(reviews, tmp_path):
    with pytest.warns(UserWarning, match="data.csv: Nearly all the texts of 'auto'"):
        corpus = load_corpus(saved(pd.concat([reviews, replies(20)]), tmp_path))
    assert [(corpus.split(side).label == 0).sum() for side in SPLITS] == [14, 2, 4]


@pytest.mark.parametrize("change", [str.upper, "{} indeed".format])
def test_a_pair_stays_with_its_texts_exchanged(reviews, change):
    pairs = reviews[:250].assign(other=reviews.text[250:].to_numpy(), pair=range(250))
    exchanged = pairs.assign(text=pairs.other.map(change), other=pairs.text)
    cleaned = clean_data(pd.concat([pairs, exchanged], ignore_index=True), context="other")
    assert (len(cleaned.train), len(cleaned.test)) == (350, 150)
    assert not set(cleaned.train.pair) & set(cleaned.test.pair)
    cleaned = clean_data(pairs, test=exchanged[:60], context="other")
    assert (cleaned.train.pair.min(), len(cleaned.test), len(cleaned.left_out)) == (60, 60, 60)


@pytest.mark.parametrize("function", [audit_data, clean_data])
def test_a_test_file_is_never_cut_down(reviews, function):
    test = reviews[:450].assign(text=reviews.text + " thanks")
    with pytest.raises(
        InputError, match=r"leaks: 450 of the 500 training texts .* too few are left"
    ):
        function(reviews, test=test)


def test_a_file_with_nothing_to_keep_together_keeps_its_split_and_its_records(reviews, tmp_path):
    path = saved(reviews[:333], tmp_path)
    released = ["81b80540de85a6c1", "a9d62a63021c117a", "ba1ff6676d9fcf25"]
    assert [fingerprint(load_corpus(path).split(side)) for side in SPLITS] == released
    assert runs.Training(corpus=path).canonical()["corpus"] == f"file:{content_hash(path)}"


def test_a_file_that_is_split_anew_gets_records_of_its_own(reviews, tmp_path):
    path = saved(in_three_forms(reviews, str.upper), tmp_path)
    assert runs.Training(corpus=path).canonical()["corpus"] != f"file:{content_hash(path)}"


def test_a_record_of_other_rows_is_kept_and_not_used(own_file, home):
    spec = runs.Training(corpus=own_file)
    runs.Store().evaluate(spec.on())
    for path in home.glob("*/*.json"):
        manifest = json.loads(path.read_text())
        for seen in manifest["inputs"].values():
            seen["fingerprint"] = "0" * 16
        path.write_text(json.dumps(manifest))
    for ask in (lambda store: store.evaluate(spec.on()), lambda store: store.train(spec)):
        with pytest.raises(InputError, match="made from other rows"):
            ask(runs.Store())
    assert spec.on().key in [one.manifest["key"] for one in runs.Store().recorded("evaluation")]
    assert runs.Store(recompute=True).evaluate(spec.on()).n == 60
