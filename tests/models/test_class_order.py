"""A model that does not name its classes is checked on labelled texts, or refused."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import LabelEncoder
from sklearn.svm import LinearSVC

import helpers
from helpers import InputError, fit_cue, push, word_effects


@pytest.fixture(scope="module", params=[("rotten", "fresh"), ("no", "Yes"), ("-", "+")])
def lines(request):
    rows = helpers.load_corpus("starter-rt").train[:500]
    return rows.assign(label=np.array(request.param)[rows.label])


def fitted(texts, labels, kind=LogisticRegression):
    return make_pipeline(TfidfVectorizer(), kind()).fit(texts, labels)


def test_every_wrapping_of_one_model_has_one_push(lines):
    cue, texts = fit_cue("stopwords", lines.text, lines.label), lines.text[:40]
    named = fitted(lines.text, lines.label)
    wrappings = [
        fitted(lines.text, LabelEncoder().fit_transform(lines.label)),
        fitted(lines.text, (lines.label == cue.towards).astype(int)),
        lambda asked: named.predict_proba(asked),
        lambda asked: named.predict_proba(asked)[:, 0],
        lambda asked: named.predict_proba(asked)[:, 1],
    ]
    expected = push(named, texts, cue).effect
    assert expected > 0.02
    assert [push(one, texts, cue).effect for one in wrappings] == pytest.approx([expected] * 5)
    effects = [word_effects(one, texts[:10], cue).effect for one in (named, wrappings[0])]
    np.testing.assert_allclose(*effects, atol=1e-9)


def test_label_flips_are_called_what_they_are(lines):
    cue = fit_cue("stopwords", lines.text, lines.label)
    labels = lines.label, LabelEncoder().fit_transform(lines.label)
    named, numbered = (push(fitted(lines.text, one, LinearSVC), lines.text, cue) for one in labels)
    assert named == numbered
    assert "net share of labels flipped 0." in repr(named)


def test_an_order_that_cannot_be_checked_is_asked_for(lines):
    def fond_of_and(texts):
        return [0.6 if " and " in text and len(text) % 7 == 0 else 0.5 for text in texts]

    cue = fit_cue("stopwords", lines.text, lines.label)
    with pytest.raises(InputError, match=r"does not name its classes.*classes="):
        push(fond_of_and, lines.text, cue)
    told = fit_cue("stopwords", lines.text, lines.label, classes=cue.classes)
    assert push(fond_of_and, lines.text, told).effect > 0


def test_classes_give_the_order_of_string_labels():
    rows, names = helpers.load_corpus("starter-rt").train[:300], ["sadness", "joy", "anger"]
    numbers = np.where(rows.label == 1, 1, rows.index % 2 * 2)
    model = fitted(rows.text, numbers)
    cues = (
        fit_cue("stopwords", rows.text, labels, classes=names, towards="sadness")
        for labels in (numbers, np.array(names)[numbers])
    )
    by_number, by_name = (push(model, rows.text, cue) for cue in cues)
    assert by_number == by_name


def test_the_audit_reads_unnamed_chances_the_right_way_round(lines):
    model = fitted(lines.text, lines.label)
    rows = lines[:200].assign(chance=model.predict_proba(lines.text[:200])[:, 1])
    audit = helpers.audit_data(
        rows, predictions=["chance"], predict=lambda texts: model.predict_proba(texts)
    )
    assert min(one["accuracy"] for one in audit.to_dict()["models"].values()) > 0.9


@pytest.mark.parametrize("cue", [len, lambda text: "!" in text, [1, 2], None])
def test_what_is_no_cue_is_refused(cue):
    with pytest.raises(InputError, match="does not say how to edit a text"):
        fit_cue(cue, ["a", "b"], [0, 1])
