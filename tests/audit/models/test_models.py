"""Association, use, comparisons and groups, on models whose workings are known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import helpers
from helpers import InputError, audit_data, stats
from helpers.audit.models.accuracy import Doubt, compare_models, doubt
from helpers.audit.models.asking import load_model
from helpers.audit.models.predictions import gather
from helpers.audit.request import ModelRequest, Request
from helpers.audit.sampling.reading import read_inputs
from helpers.bias.reliance import association


@pytest.fixture(scope="module")
def parts(reviews):
    train, test = reviews.iloc[:1500], reviews.iloc[1500:2100]
    follower = helpers.LikelihoodRatio().fit(reviews.text[2100:], reviews.label[2100:])
    slips = np.random.default_rng(0).random(len(test)) < 0.2
    test = test.assign(follower=follower.predict(test.text), noisy=test.label ^ slips)
    return train, test, follower


@pytest.mark.usefixtures("held_out_only")
def test_association_and_the_paired_test(parts):
    train, test, _ = parts
    audit = audit_data(train, test=test, predictions=["follower", "noisy"])
    report = audit.to_dict()
    score = helpers.LikelihoodRatio().fit(train.text, train.label).decision_function(test.text)
    found = report["association"]["follower"]["stopwords"]
    expected = association(score, test.follower, test.label).effect
    assert found["flagged"]
    assert found["auc"] == pytest.approx(expected, abs=1e-3)
    assert found["control_auc"] < found["interval"][0]
    right, margin = test.follower == test.label, np.where(test.label, score, -score)
    for side, rows in {"helps": margin > 0, "misleads": margin < 0}.items():
        assert found[side] == pytest.approx({"rows": rows.sum(), "accuracy": right[rows].mean()})
    assert not any(one["flagged"] for one in report["association"]["noisy"].values())
    paired = stats.mcnemar_test(test.follower == test.label, test.noisy == test.label)
    assert report["comparisons"][0]["difference"] == pytest.approx(paired.effect)
    assert report["comparisons"][0]["pvalue"] == pytest.approx(paired.pvalue)
    assert report["use"] is None
    assert "uses" not in str(audit)


@pytest.mark.usefixtures("held_out_only")
def test_perfect_missing_and_probabilistic_predictions(noise):
    data = noise.assign(
        perfect=noise.label.str.upper(),
        some=noise.label.where(noise.index >= 100),
        chance=np.where(noise.label == "yes", 0.1, 0.8),
    )
    report = audit_data(data, predictions=["perfect", "some", "chance"]).to_dict()
    found = report["association"]["perfect"]["stopwords"]
    assert (found["auc"], found["pvalue"], found["flagged"]) == (None, 1, False)
    assert [(one["rows"], one["accuracy"]) for one in report["models"].values()] == [
        (600, 1),
        (500, 1),
        (600, 0),
    ]
    assert report["notes"] == [
        "Rows with no prediction in 'some', left out for it: 100.",
        "Read 'chance' as the probability of 'yes', cut at 0.5.",
    ]
    assert any("'chance' does worse than chance" in text for text in report["warnings"])


@pytest.mark.usefixtures("held_out_only")
def test_the_push_tells_use_from_blindness(parts):
    train, test, follower = parts

    def uses(texts):
        p = expit(follower.decision_function(texts))
        return pd.DataFrame({"1": p, "0": 1 - p})  # matched by name, not by place

    def blind(texts):
        return [len(text) % 2 for text in helpers.view(texts, "content")]

    audit = audit_data(train, test=test, predict=uses)
    report = audit.to_dict()
    assert report["use"]["push"]["flagged"]
    assert report["use"]["push"]["effect"] > 0.1
    assert report["models"]["predict"]["accuracy"] == pytest.approx(
        (test.follower == test.label).mean()
    )
    assert report["use"]["ssw"]["pvalue"] < 0.05
    assert "Yes, it uses them" in str(audit)
    push = audit_data(train, test=test, predict=blind).to_dict()["use"]["push"]
    assert (push["effect"], push["flagged"]) == (0, False)


def test_beyond_two_classes_there_is_no_push(noise):
    report = audit_data(noise.assign(label=list("abc") * 200), predict=lambda t: ["a"] * len(t))
    assert report.to_dict()["use"]["push"] is None
    assert "The push was not measured" in str(report)


@pytest.mark.parametrize(
    ("predict", "message"),
    [
        (lambda texts: ["yes"], r"it returned the shape \(1,\)"),
        (lambda texts: np.ones((len(texts), 2)) * 3, "apply a softmax"),
        (lambda texts: ["maybe"] * len(texts), "include 'maybe'"),
        ("model.pkl", "predict must be a function"),
    ],
)
def test_a_predict_function_that_cannot_be_read(noise, predict, message):
    with pytest.raises(InputError, match=message):
        audit_data(noise, predict=predict)


@pytest.mark.parametrize("group", [None, "author"])
@pytest.mark.usefixtures("held_out_only")
def test_accuracy_by_group(noise, group):
    wrong = (noise.index >= 400) & (noise.index % 2 == 0)
    data = noise.assign(
        guess=(noise.label == "yes") ^ wrong,
        region=["North"] * 399 + ["north "] + ["South"] * 200,
        author=noise.index % 150,  # each writes in both regions
    )
    audit = audit_data(data, predictions="guess", by="region", group=group)
    rows = [
        (one["group"], one["rows"], one["accuracy"], one["gap"], one["flagged"])
        for one in audit.to_dict()["by_group"]
    ]
    assert rows == [("North", 400, 1, 0.5, True), ("South", 200, 0.5, -0.5, True)]
    assert "50.0 points less accurate" in " ".join(str(audit).split())


def test_a_model_that_is_nothing_but_the_phrase(stamped):
    def follows(texts):
        return [0.9 if "via MobileApp" in text else 0.2 for text in texts]

    report = audit_data(stamped, predictions="has", predict=follows).to_dict()
    found = report["association"]["has"]["phrase"]
    assert (found["auc"], found["flagged"]) == (1, True)
    assert found["control_auc"] == pytest.approx(0.5, abs=0.06)
    assert report["models"]["has"]["hard"]["accuracy"] < 0.1
    pushes = {name: push["effect"] for name, push in report["use"]["cues"].items()}
    assert pushes["phrase"] == pytest.approx(0.7)
    assert pushes["stopwords"] == 0
    assert pushes["punctuation"] == 0


def test_a_phrase_is_pushed_towards_its_own_class_of_three(noise):
    data = noise.assign(label=list("abc") * 200)
    data.loc[data.label == "b", "text"] += " zed"
    audit = audit_data(data, predict=lambda texts: ["ab"[" zed" in text] for text in texts])
    push = audit.to_dict()["use"]["cues"]["phrase"]
    assert (push["label"], push["effect"]) == ("b", 1)


def test_an_estimators_classes_are_matched_by_name(noise, sampled):
    data = noise.assign(label=["billing", "Refund", "shipping"] * 200)  # it sorts Refund first
    data["text"] += (" about" + data.label.str.lower()) * 4
    model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(data.text, data.label)
    request, sample = Request(data=data), sampled(data)
    (given,) = read_inputs(request)
    # The last names no classes, so their order is checked against the labels.
    for predict in (model, model.predict, model.predict_proba, lambda t: model.predict_proba(t)):
        asked = ModelRequest(predict=predict)
        live = load_model(asked, given.data, None)
        predicted = gather(sample, given.data, live, request, asked).by_model["predict"]
        assert (predicted == sample.gold)[sample.held].all()
    with pytest.raises(InputError, match="Classes are matched by name"):
        audit_data(data.assign(label=list("xyz") * 200), predict=model)


def test_confidences_are_not_taken_for_probabilities_in_silence(noise):
    with pytest.raises(InputError, match="may be a model's confidence"):
        audit_data(noise.assign(score=np.linspace(0.51, 0.99, 600)), predictions="score")
    warned = audit_data(noise.assign(score="yes"), predictions="score").to_dict()["warnings"]
    assert any("every row as one class, 'yes'" in text for text in warned)


def test_classes_that_look_mixed_up_are_warned_of(noise, sampled):
    data = noise.head(150).assign(label=list("abc") * 50, swapped=list("bac") * 50)
    assert "in another order" in str(audit_data(data, predictions="swapped"))
    sample = sampled(data)
    assert doubt(sample, sample.gold) is None
    assert doubt(sample, (sample.gold + 1) % 3) == Doubt("below_chance")


def test_models_of_grouped_rows_are_tested_as_compare_tests_them(noise, sampled):
    sample = sampled(noise.assign(author=noise.index % 60), group="author")
    slips = np.random.default_rng(0).random((2, 600)) < [[0.2], [0.3]]
    (found,) = compare_models(sample, {"a": sample.gold ^ slips[0], "b": sample.gold ^ slips[1]})
    expected = stats.paired_t_test(
        ~slips[0], ~slips[1], clusters=sample.column("author").to_numpy()
    )
    assert (found.difference, found.pvalue) == pytest.approx((expected.effect, expected.pvalue))
