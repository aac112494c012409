"""The audit finds what is planted, and keeps quiet when nothing is."""

import os

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from sklearn.metrics import balanced_accuracy_score

import helpers
from helpers import InputError, audit_data

TRIALS = int(os.environ.get("AUDIT_TRIALS", 40))  # a rate of 30% passes one time in 100


def smallest_pvalue(report):
    tests = [*report["probes"].values(), report["yardstick"], *report["words"]]
    return min(test["pvalue"] for test in tests)


@pytest.mark.slow
@pytest.mark.parametrize("share", [0.5, 0.1])
@pytest.mark.parametrize(("rows", "copied"), [(300, 0), (2000, 0), (1000, 100)])
def test_shuffled_labels_raise_few_false_alarms(reviews, rows, copied, share):
    alarms = 0
    for seed in range(TRIALS):
        labels = np.random.default_rng(seed).permutation(np.arange(rows) < share * rows)
        data = reviews.sample(rows, random_state=seed).assign(label=labels)
        some = data.head(copied)
        data = pd.concat([data, *(some.assign(text=some.text + f" {n}") for n in range(5))])
        alarms += smallest_pvalue(audit_data(data, seed=seed).to_dict()) < 0.05
    print(f"{rows} rows, {copied} copied, share {share}: {alarms} of {TRIALS}")
    assert alarms <= binom.ppf(0.975, TRIALS, 0.05)


@pytest.mark.parametrize(
    ("probe", "change"),
    [
        ("stopwords", lambda text: text.replace(" ", " whom ", 1)),
        ("length", lambda text: f"{text} {text} {text}"),
        ("punctuation", lambda text: text.replace(" ", " ; ", 1)),
        ("punctuation", str.upper),
        ("first_word", lambda text: "zed " + text.partition(" ")[2]),
        ("last_word", lambda text: text[:-1] + " zed" + text[-1]),
        ("word_list", lambda text: text.replace(" ", " quux ", 1)),
    ],
)
@pytest.mark.usefixtures("held_out_only")
def test_each_probe_finds_its_own_shortcut_and_no_other_does(noise, probe, change):
    noise["text"] = noise.text.where(noise.label == "no", noise.text.map(change))
    assert audit_data(noise, word_list="quux").probes.query("flagged").index.drop(
        ["phrase", "markers"], errors="ignore"
    ).tolist() == [probe]


@pytest.mark.usefixtures("held_out_only")
def test_the_stop_word_probe_is_the_likelihood_ratio(reviews):
    train, test = reviews.iloc[:1500], reviews.iloc[1500:2500]
    report = audit_data(train, test=test).to_dict()
    model = helpers.LikelihoodRatio().fit(train.text, train.label)
    probe, whole = report["probes"]["stopwords"], report["yardstick"]["balanced_accuracy"]
    balanced = balanced_accuracy_score(test.label, model.predict(test.text))
    curve = helpers.retention_curve(model.decision_function(test.text), test.label)
    assert probe["accuracy"] == pytest.approx(model.score(test.text, test.label))
    assert probe["balanced_accuracy"] == pytest.approx(balanced)
    assert probe["share_of_gain"] == pytest.approx((balanced - 0.5) / (whole - 0.5))
    assert probe["retention"]["auc"] == pytest.approx(curve.auc, abs=1e-3)
    assert report["majority_accuracy"] == pytest.approx(
        (test.label == train.label.mode()[0]).mean()
    )


@pytest.mark.usefixtures("held_out_only")
def test_a_flag_needs_significance_and_size(reviews):
    strict = audit_data(reviews, min_effect=0.2)
    assert strict.probes.verdict["stopwords"] == "small"
    assert strict.flagged == ()
    assert strict.probes.verdict["length"] == "none"


def test_five_classes(reviews):
    data = reviews.head(1000).assign(label=list("abcde") * 200)
    data.loc[data.label == "c", "text"] += " zed"
    report = audit_data(data).to_dict()
    assert (report["chance"], report["probes"]["last_word"]["flagged"]) == (0.2, True)
    assert report["probes"]["last_word"]["retention"]["label"] == "c"
    assert (report["words"][0]["text"], report["words"][0]["label"]) == ("zed", "c")


def test_copies_are_not_evidence(noise):
    once = noise.head(100)
    copies = pd.concat([once, *[once.assign(text=once.text.str.upper())] * 19], ignore_index=True)
    report = audit_data(copies).to_dict()
    assert (report["rows"], report["fitted_rows"], report["held_out_rows"]) == (2000, 70, 30)
    assert report["duplicates"]["extra_copies"] == 1900
    assert smallest_pvalue(report) > 0.05


@pytest.mark.usefixtures("held_out_only")
def test_an_authors_habit_is_no_shortcut_once_authors_are_grouped(noise):
    author = np.arange(600) % 20
    texts = [f"{text} by{name}" for text, name in zip(noise.text, author, strict=True)]
    data = pd.DataFrame({"text": texts, "label": author % 2, "author": author})
    assert "last_word" in audit_data(data).flagged
    report = audit_data(data, group="author").to_dict()
    assert smallest_pvalue(report) > 0.05
    assert report["held_out_rows"] == 6 * 30
    assert any("at least 30 clusters; it has 6" in warning for warning in report["warnings"])


def test_row_order_is_irrelevant_and_the_seed_is_not(noise):
    first = audit_data(noise).to_dict()
    assert audit_data(noise.sort_values("label")).to_dict() == first
    assert audit_data(noise, seed=1).to_dict()["probes"] != first["probes"]


def test_texts_without_words():
    labels = ["a", "b"] * 20
    marks = pd.DataFrame({"text": ["!?"[n % 2] * (n + 1) for n in range(40)], "label": labels})
    assert audit_data(marks).flagged == ("punctuation",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (lambda d: {"alpha": 5}, "alpha: It must be above 0 and below 1"),
        (lambda d: {"min_effect": 2}, "min_effect: It must be at least 0 and at most 1"),
        (lambda d: {"data": d.assign(text=["a b", "c d"] * 300)}, "at least 5 distinct texts"),
        (lambda d: {"data": [1, 2]}, "Pass a DataFrame, a path or a hub id, not a list"),
        (lambda d: {"test": d}, "The test data leaks: 600 of the 600 training texts"),
        (lambda d: {"data": d.assign(site=d.label), "group": "site"}, "too few groups"),
        (lambda d: {"metadata": "label"}, "cannot also be a group or metadata"),
        (lambda d: {"metadata": "nope"}, "There is no column named 'nope'"),
        (lambda d: {"word_list": "gone.txt"}, "There is no word list 'gone.txt'"),
        (lambda d: {"by": "text"}, "Accuracy by group needs a model"),
    ],
)
def test_refusals(noise, options, message):
    with pytest.raises(InputError, match=message):
        audit_data(**{"data": noise} | options(noise))


@pytest.mark.usefixtures("held_out_only")
def test_a_word_of_the_task_is_not_flagged():
    audit = audit_data(helpers.load_corpus("starter").test.head(2500))
    probe = audit.probes.loc["phrase"]
    assert (audit.markers.empty, "real, but no marker" in str(audit)) == (True, True)
    assert probe.text in ("bad", "worst", "the worst")
    assert (probe.verdict, probe.gain > 0.05) == ("small", True)


@pytest.mark.usefixtures("held_out_only")
def test_the_phrase_leads_once_and_its_echoes_are_named(stamped):
    audit = audit_data(stamped.drop(columns="has"))
    assert [text for text in audit.words.text if "via" in text or "app" in text] == [
        "via mobileapp"
    ]
    same = audit.probes.same_as.dropna().to_dict()
    assert same == dict.fromkeys(["phrase", "last_word", "punctuation"], "markers")
    assert "guessed from a marker ('via" in str(audit)


@pytest.mark.usefixtures("held_out_only")
def test_a_reversed_shortcut_is_inverted(noise):
    train, test = noise.iloc[:400].copy(), noise.iloc[400:].copy()
    train.loc[train.label == "yes", "text"] += " zed"
    test.loc[test.label == "no", "text"] += " zed"
    audit = audit_data(train, test=test)
    assert audit.probes.verdict[["phrase", "last_word"]].tolist() == ["inverted"] * 2
    assert "Clearly below chance" in str(audit)


@pytest.mark.parametrize(
    ("letters", "signature"),
    [
        ("鱼车草日月山水火桥门灯米石书云鸟茶", "来自手机客户端"),
        ("あいうえおかきくけこさしすせそたちつ", "スマホから送信"),
        ("กขคงจฉชซญดตถทนบปผพ", "ส่งจากมือถือของฉัน"),
    ],
)
@pytest.mark.usefixtures("held_out_only")
def test_a_signature_in_a_script_without_spaces(letters, signature):
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(list(letters), 15)) + signature * (n % 4 == 1) for n in range(800)]
    audit = audit_data(pd.DataFrame({"text": texts, "label": [0, 1] * 400}), word_list=signature)
    assert audit.words.text.tolist() == [signature]
    scores = audit.probes.balanced_accuracy[["phrase", "word_list"]]
    assert scores.tolist() == pytest.approx([0.75, 0.75], abs=0.04)
    assert audit.probes.verdict[["stopwords", "punctuation"]].tolist() == ["blind"] * 2


@pytest.mark.usefixtures("held_out_only")
def test_a_leak_is_the_finding(noise):
    audit = audit_data(noise, test=noise.assign(text=noise.text + " thanks")[:300])
    assert audit.to_dict()["duplicates"]["test_near_overlap"] > 295
    assert audit.flagged == ()
    assert str(audit).split("\n\n")[1].startswith("Does the test data leak")


@pytest.mark.usefixtures("held_out_only")
def test_texts_from_one_template_are_still_audited():
    opening = "Your ticket was opened by our team and is now in the queue as number"
    texts = [f"{opening} {n} {'ok' * (n % 2)}" for n in range(200)]
    audit = audit_data(pd.DataFrame({"text": texts, "label": [0, 1] * 100}))
    assert "from one template" in audit.to_dict()["warnings"][0]
    assert audit.probes.text["phrase"] == "ok"


def test_a_rows_score_saw_neither_it_nor_its_copies(noise):
    copies = pd.concat([noise, noise.assign(text=noise.text + " again")], ignore_index=True)
    assert audit_data(copies).rows.shortcut.mean() == pytest.approx(0.5, abs=0.02)
