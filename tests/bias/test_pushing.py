"""`fit_cue` and `push`, on a reader's own models and cues."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import helpers
from helpers import InputError, fit_cue, push, runs, stats, tokenise
from helpers.bias.cues import StopWords
from helpers.bias.pushing import Placebos


@pytest.fixture(scope="module")
def marked():
    """Real lines with random labels. Those of "yes" open with "zed", hold "quux" and end in "!"."""
    texts = helpers.load_corpus("starter-rt").train.text[:400].str.rstrip(" .")
    labels = np.random.default_rng(0).permutation(["no", "yes"] * 200)
    texts = np.where(labels == "yes", "zed " + texts + " quux so!", texts + ".")
    return pd.DataFrame({"text": texts, "label": labels})


def reading(test):
    return lambda texts: [0.9 if test(text) else 0.2 for text in texts]


@pytest.mark.parametrize(
    ("cue", "test"),
    [
        ("phrase:quux so", lambda text: "quux" in text),
        (["quux", "absent"], lambda text: "quux" in text),
        ("quux, absent", lambda text: "quux" in text),
        ("first_word", lambda text: text.startswith("zed")),
        ("last_word", lambda text: tokenise(text)[-1] == "so"),
        ("punctuation", lambda text: text.endswith("!")),
    ],
)
def test_a_model_moves_by_what_it_reads_and_a_blind_one_not_at_all(marked, cue, test):
    fitted = fit_cue(cue, marked.text, marked.label)
    moved = push(reading(test), marked.text, fitted)
    assert isinstance(moved, stats.Result)
    assert np.isclose(moved.shifts, 0.7).mean() > 0.98
    assert push(reading(lambda text: "xyzzy" in text), marked.text, fitted).effect == 0


def test_redrawing_punctuation_changes_no_word(marked):
    cue = fit_cue("punctuation", marked.text, marked.label)
    for up in (True, False):
        assert list(map(tokenise, cue.edit(marked.text, up=up))) == list(map(tokenise, marked.text))


def test_the_direction_follows_the_names_of_the_classes(marked):
    cue = fit_cue("phrase:quux", marked.text, marked.label)
    model = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(marked.text, marked.label)

    def reordered(texts):
        return pd.DataFrame(model.predict_proba(texts)[:, ::-1], columns=["YES", "No"])

    assert push(reordered, marked.text, cue) == push(model, marked.text, cue)
    assert push(model, marked.text, cue).interval[0] > 0.05
    three = marked.label.mask((marked.label == "no") & (marked.index % 2 == 0), "maybe")
    cue = fit_cue("phrase:quux", marked.text, three, towards="yes")
    assert push(model.fit(marked.text, three), marked.text, cue).interval[0] > 0.05


@pytest.mark.parametrize("cue", ["stopwords", "first_word"])
def test_the_store_pushes_as_the_function_does(own_file, cue):
    store, spec = runs.Store(), runs.Training(corpus=own_file, cue=cue)
    up, down = (store.evaluate(spec.on(view=view)) for view in ("push_up", "push_down"))
    corpus = store.corpus(own_file)
    fitted = fit_cue(cue, corpus.train.text, corpus.train.label, classes=corpus.classes)
    for one in (fitted, store.cue(spec)):
        assert isinstance(one, StopWords) == (cue == "stopwords")
        moved = push(spec, corpus.test.text, one)
        assert moved.shifts == pytest.approx(up.probabilities - down.probabilities, abs=1e-6)


def test_a_training_reads_the_mirror_that_is_named(small_mirror):
    spec, rows = runs.Training(corpus="sst", smoothing=2), helpers.load_corpus("starter-rt").test
    audit = helpers.audit_data(rows[:200], model=spec, data_dir=small_mirror)
    assert audit.to_dict()["models"]["model"]["rows"] == 60
    cue = fit_cue("stopwords", rows.text, rows.label)
    assert push(spec, rows.text[:50], cue, data_dir=small_mirror).n == 50


def test_stop_words_may_be_a_series(marked, own_file):
    words = pd.Series(["the", "so", "of"])
    assert fit_cue("stopwords", marked.text, marked.label, stop_words=words).words == (
        "of",
        "so",
        "the",
    )
    assert helpers.audit_data(marked, stop_words=words).to_dict()["settings"]["stop_words"] == 3
    assert runs.Training(corpus=own_file, stop_words=words).stop_words == ("of", "so", "the")


def test_a_placebo_ranks_the_real_push_on_its_own_side():
    found = Placebos.among([0.5, 0.2, 0.3, 0.2, 0.1, 0.6], [0, 0, 1, 1, 2, 2], [True, False] * 3)
    assert (found.real, found.pvalue, found.largest) == pytest.approx((0.3, 1 / 3, 0.5))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: fit_cue("length", d.text, d.label), "cannot be pushed"),
        (lambda d: fit_cue("phrase:xyzzy", d.text, d.label), "No training text holds 'xyzzy'"),
        (lambda d: fit_cue("stopwords", d.text, d.index % 3), "needs two classes.*towards="),
        (lambda d: fit_cue("stopwords", d.text, d.label[:9]), "400 texts, but 9 labels"),
        (lambda d: fit_cue("stopwords", d.text, d.label[::-1]), "different indexes"),
        (lambda d: push(len, d.text, "stopwords"), "Fit the cue first"),
        (lambda d: push(len, "a text", fit_cue("stopwords", d.text, d.label)), "column of texts"),
        (
            lambda d: push(len, d.text, fit_cue("first_word", d.text, d.label), grammatical=True),
            "Only stop words",
        ),
        (
            lambda d: runs.Store().search(
                runs.Training(corpus="sst"), learning_rates=[0.1], batch_sizes=[]
            ),
            "Only a network",
        ),
    ],
)
def test_refusals(marked, call, message):
    with pytest.raises(InputError, match=message):
        call(marked)
