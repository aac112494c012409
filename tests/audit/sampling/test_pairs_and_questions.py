"""The audit of pairs and of multiple choice."""

import json
import os
import shlex

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import helpers
from helpers import InputError
from helpers.audit import Audit
from helpers.audit.sampling.copies import count_copies
from helpers.bias import choices
from helpers.publish.report import render_report

PLACES = list("abcd")
TRIALS = int(os.environ.get("AUDIT_TRIALS", 40))


@pytest.fixture(scope="module")
def texts(reviews):
    return reviews.text.to_numpy(object)


def questions(texts, n=400, seed=0):
    """Real sentences dealt at random as a question and four options, with a random answer."""
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(rng.permutation(texts)[: 5 * n].reshape(n, 5), columns=["q", *PLACES])
    return rows.assign(answer=rng.integers(4, size=n))


def marked(rows, edit, share=0.6):
    """Edit the right option of the first questions."""
    rows = rows.copy()
    for at in rows.index[: int(share * len(rows))]:
        place = PLACES[rows.answer[at]]
        rows.loc[at, place] = edit(rows.loc[at, place], rows.q[at])
    return rows


def pairs(texts, n=600, seed=0):
    """Three texts for each context, with random labels."""
    rng = np.random.default_rng(seed)
    dealt = rng.permutation(texts)
    labels = rng.choice(["no", "yes"], n)
    return pd.DataFrame({"premise": dealt[n:][: n // 3].repeat(3), "h": dealt[:n], "label": labels})


def audit_questions(rows, **options):
    return helpers.audit_data(rows, options="a,b,c,d", context="q", **options)


@pytest.mark.parametrize(
    ("probe", "edit"),
    [
        ("stopwords", lambda option, _: option.replace(" ", " whom whom ", 1)),
        ("phrase", lambda option, _: option.replace(" ", " refcode ", 1)),
        ("options_alone", lambda option, q: option.replace(" ", f" tag{len(q) % 12} ", 1)),
        ("overlap", lambda _, q: " ".join(q.split()[::-1])),
    ],
)
@pytest.mark.usefixtures("held_out_only")
def test_a_planted_cue_in_the_options_is_found(texts, probe, edit):
    audit = audit_questions(marked(questions(texts), edit))
    assert probe in audit.flagged
    assert audit.probes.accuracy[probe] > 0.5
    assert "position" not in audit.flagged


@pytest.mark.usefixtures("held_out_only")
def test_the_longest_option_is_found_as_often_as_it_is_right(texts):
    rows = questions(texts, 1000)
    longest = rows[PLACES].map(lambda text: len(helpers.tokenise(text))).to_numpy().argmax(axis=1)
    rows["answer"] = rows.answer.mask(rows.index % 2 == 0, longest)  # right in 62.5%
    audit = audit_questions(rows)
    assert audit.flagged[0] == "length"
    assert audit.probes.accuracy["length"] == pytest.approx(0.61, abs=0.06)
    assert "Yes: the answer can be guessed from the length" in repr(audit)


@pytest.mark.usefixtures("held_out_only")
def test_position_and_metadata_are_found(texts):
    rows = questions(texts)
    rows["answer"] = rows.answer.mask(rows.index % 2 == 0, 2)
    audit = audit_questions(rows.assign(batch="b" + rows.answer.astype(str)), metadata="batch")
    assert audit.flagged == ("batch", "position")
    assert audit.probes.accuracy["batch"] == 1
    assert audit.probes.accuracy["position"] == audit.to_dict()["majority_accuracy"]


@pytest.mark.usefixtures("held_out_only")
def test_a_cue_word_has_its_coverage_and_productivity(texts):
    rows = questions(texts)
    rows.loc[:149, "answer"], rows.loc[150:199, "answer"] = 0, 1
    rows.loc[:239, "a"] += " refcode"
    rows.loc[200:239, "b"] += " refcode"  # two options hold it, so it does not apply
    word = audit_questions(rows).words.set_index("text").loc["refcode"]
    assert (word.label, word.coverage, word.productivity) == ("right", 0.5, 0.75)


def test_ties_are_shared_and_chance_is_the_mean_of_one_over_k():
    """Only short questions hold "true", which is therefore right more often than other words."""
    rng = np.random.default_rng(0)
    lists = [["true", "false"] if n % 2 else [f"w{n}{x}" for x in "abcde"] for n in range(600)]
    rows = pd.DataFrame({"q": [f"q{n}" for n in range(600)], "choices": lists})
    rows["label"] = [rng.integers(len(one)) for one in lists]
    audit = helpers.audit_data(rows[:400], test=rows[400:], options="choices", context="q")
    assert audit.to_dict()["chance"] == 0.35 == audit.probes.accuracy["length"]
    assert audit.probes.verdict["length"] == "blind"
    assert not audit.flagged
    assert audit.words.empty


def test_a_cue_that_decides_few_questions_gets_no_smaller_p_than_the_binomial():
    for k, picked, luck in [(4, [1, 0, 0, 0], 1 / 4), (4, [1, 1, 1, 0], 3 / 4)]:
        scores = np.vstack([np.tile(picked, (6, 1)), np.zeros((200, k))])
        result = choices.choice_test(choices.picks(scores), [0] * 206, k, alternative="greater")
        assert result.pvalue > binom.sf(5, 6, luck) / 3


def test_preference_data_has_no_position_to_find(texts):
    rows = questions(texts).rename(columns={"a": "chosen", "b": "rejected"})
    rows = rows[["q", "chosen", "rejected"]].assign(turn=np.arange(400) % 2)
    how = {"options": "chosen,rejected", "context": "q", "metadata": "turn"}
    audit = helpers.audit_data(rows, predict=lambda texts: [0.5] * len(texts), **how)
    assert not audit.flagged
    assert audit.probes.verdict["position"] == "blind"
    assert audit.to_dict()["models"]["predict"]["accuracy"] == pytest.approx(0.5, abs=0.15)
    wordy = rows.assign(chosen=rows.chosen + " " + rows.chosen)
    assert "length" in helpers.audit_data(wordy, **how).flagged


def test_mirrored_questions_stay_together_and_come_out_clean(texts):
    rows = marked(questions(texts, 300), lambda option, _: option + " refcode", share=1)
    rows = rows[rows.answer < 2]
    mirrors = rows.assign(q=texts[-len(rows) :], answer=1 - rows.answer)
    both = pd.concat([rows, mirrors], ignore_index=True)
    audit = helpers.audit_data(both, options=["a", "b"], context="q")
    assert set(audit.probes.accuracy[["options_alone", "stopwords", "phrase", "length"]]) == {0.5}
    assert not audit.flagged


def test_balanced_copa_is_clean_and_arct_is_not(mirror):
    balanced = helpers.audit_data("balanced-copa", data_dir=mirror)
    assert not {"shortcut", "small", "inverted"} & set(balanced.probes.verdict)
    assert balanced.probes.accuracy["options_alone"] == pytest.approx(0.5, abs=0.01)
    word = helpers.audit_data("arct", data_dir=mirror).words.set_index("text").loc["not"]
    assert word.productivity > 0.6


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["questions", "ragged", "pairs"])
def test_shuffled_answers_raise_few_alarms(texts, kind):
    alarms = 0
    for seed in range(TRIALS):
        rows, how = questions(texts, 300, seed), {"options": PLACES, "context": "q"}
        if kind == "ragged":  # six questions on each passage, and half have two options
            rows = rows.assign(q=rows.q[np.arange(300) // 6].to_numpy())
            rows.loc[:149, ["c", "d"]], rows.loc[:149, "answer"] = "", rows.answer[:150] % 2
        if kind == "pairs":  # the label goes with the context, which says nothing of new ones
            rows, how = pairs(texts, 300, seed), {"context": "premise"}
            rows["label"] = rows.groupby("premise").label.transform("first")
        audit = helpers.audit_data(rows, seed=seed, **how)
        alarms += (audit.probes.pvalue < 0.05).any() or len(audit.words) > 0
    print(f"{kind}: {alarms} of {TRIALS}")
    assert alarms <= binom.ppf(0.95, TRIALS, 0.05)


@pytest.mark.parametrize("probe", ["text_alone", "context_alone", "overlap"])
@pytest.mark.usefixtures("held_out_only")
def test_a_planted_cue_in_a_pair_is_found(texts, probe):
    rows = pairs(texts)
    if probe == "context_alone":
        rows["label"] = rows.groupby("premise").label.transform("first")
    yes = rows.label == "yes"
    if probe == "overlap":
        rng = np.random.default_rng(0)
        rows.loc[yes, "h"] = [" ".join(rng.permutation(p.split())) for p in rows.premise[yes]]
    else:
        rows.loc[yes, "h" if probe == "text_alone" else "premise"] += " refcode"
    audit = helpers.audit_data(rows, context="premise")
    assert probe in audit.flagged
    assert ("context_alone" in audit.flagged) == (probe == "context_alone")


def test_one_text_with_two_contexts_is_no_copy(texts, sampled):
    rows = pairs(texts).assign(h=np.tile(texts[:6], 100))
    found = count_copies(sampled(rows, context="premise", text="h").split.kin)
    assert found.extra_copies == found.conflicting_texts == found.near_copies == 0


def test_like_pairs_with_other_labels_are_no_copies(texts, sampled):
    premises = [f"A man in a blue shirt is standing in room {n}" for n in range(150)]
    rows = pd.DataFrame({"premise": premises, "h": np.tile(texts[:50], 3)})
    sample = sampled(rows.assign(label=rows.index // 50), context="premise", text="h")
    assert count_copies(sample.split.kin).near_copies == 0
    assert (sample.fitted | sample.held).all()


@pytest.mark.usefixtures("held_out_only")
def test_rows_that_differ_in_an_unread_text_are_not_called_repeats(texts):
    rows = pd.DataFrame({"premise": texts[50:200], "h": np.tile(texts[:50], 3)})
    audit = helpers.audit_data(rows.assign(label=rows.index // 50), text="h")
    assert "Are texts repeated? Not whole rows" in str(audit)
    assert "--context premise" in str(audit)


def test_a_second_text_that_was_not_named_gets_a_warning(texts, column_warnings):
    warned = column_warnings(pairs(texts), text="h")
    assert any("'premise'" in text and "--context" in text for text in warned)


@pytest.mark.usefixtures("held_out_only")
def test_a_model_of_pairs_is_asked_without_the_context(texts):
    rows = pairs(texts)
    rows["label"] = np.where(rows.premise.str.len() % 2, "yes", "no")

    def predict(texts, context):
        return ["yes" if len(premise) % 2 else "no" for premise in context["premise"]]

    report = helpers.audit_data(rows, context="premise", predict=predict).to_dict()
    assert report["models"]["predict"]["accuracy"] == 1
    assert report["use"]["without_context"]["balanced_accuracy"] == 0.5
    assert report["use"]["push"]["effect"] == 0


def test_a_model_of_questions_is_reordered_and_pushed(texts):
    rows = marked(questions(texts, 200), lambda option, _: option + " refcode", share=1)
    rows["guess"] = [PLACES[at].upper() for at in rows.answer.mask(rows.index < 100, 0)]

    def predict(texts):
        return [0.9 if "refcode" in text else 0.1 for text in texts]

    audit = audit_questions(rows, predict=predict, predictions="guess")
    report = audit.to_dict()
    assert report["models"]["guess"]["accuracy"] == 1 - (rows.answer[:100] > 0).sum() / 200
    use = report["use"]
    assert use["without_context"]["accuracy"] == use["reordered"]["accuracy"] == 1
    assert use["reordered"]["changed"] == 0
    assert use["cues"]["phrase"]["effect"] == pytest.approx(0.75 - 0.25)
    assert "0% of its answers change" in repr(Audit(json.loads(json.dumps(report))))
    assert "productivity" in render_report(report)


@pytest.mark.usefixtures("held_out_only")
def test_a_model_that_is_sure_of_one_option_can_be_pushed(texts):
    rows = marked(questions(texts, 100), lambda option, _: option + " refcode", share=1)

    def predict(texts):
        return ["right" if "refcode" in text else "wrong" for text in texts]

    audit = audit_questions(rows, predict=predict)
    assert audit.findings.use.cues["phrase"].effect == pytest.approx(1 - 0.25)


def test_a_prompted_model_that_likes_one_letter_is_shown_up(texts, monkeypatch):
    prompting = pytest.importorskip("helpers.models.prompting")
    seen = []

    class LikesA:
        max_tokens = 512

        def __init__(self, *_, **__):
            pass

        def log_likelihoods(self, prompt, fields, answers, mean):
            seen.append(fields)
            return [np.log([0.2 if letter == "A" else 0.05 for letter in one]) for one in answers]

    monkeypatch.setattr(prompting, "LanguageModel", LikesA)
    rows = questions(texts, 100).assign(answer="A")
    audit = audit_questions(rows, model="any", prompt="{q} {options}")
    use = audit.to_dict()["use"]
    assert "do the answers hold? 35.0%" in str(audit)
    assert (use["without_context"]["accuracy"], use["reordered"]["accuracy"]) == (1, 0)
    first = rows.set_index("q").loc[seen[0]["q"][0]]
    assert seen[0]["options"][0] == f"A. {first.a}\nB. {first.b}\nC. {first.c}\nD. {first.d}"
    assert seen[-1]["options"][0].startswith(f"A. {first.d}\nB. {first.a}")
    assert set(seen[-2]["q"]) == {""}


@pytest.mark.parametrize("lists", [False, True])
def test_clean_mends_questions_and_its_commands_run(texts, lists, tmp_path, command, monkeypatch):
    rows = marked(questions(texts, 160), lambda option, _: option + " refcode")
    rows["q"] = rows.q[np.arange(160) // 2].to_numpy()
    rows["answer"] = [row[PLACES[row.answer]] for _, row in rows.iterrows()]
    if lists:
        rows = rows.drop(columns=PLACES).assign(choices=rows[PLACES].to_numpy().tolist())
    monkeypatch.chdir(tmp_path)
    rows.to_csv("set.csv", index=False)
    how = ["--options", "choices" if lists else "a,b,c,d", "--context", "q"]
    _, out, _ = command("audit", "set.csv", *how, "--json", "-")
    (step,) = (one for one in json.loads(out)["next"] if " clean " in one["command"])
    status, out, errors = command(*shlex.split(step["command"])[1:])
    assert status == 0, errors
    train, test, hard = (pd.read_csv(f"set-clean/{n}.csv") for n in ("train", "test", "test_hard"))
    assert list(train) == list(rows)
    assert len(train) + len(test) == 160 > len(test) >= len(hard) > 0
    assert not set(train.q) & set(test.q)
    assert "refcode" not in pd.concat([train, test]).to_csv()


def test_clean_keeps_contexts_together_and_mends_them(texts):
    rows = pairs(texts).assign(premise=lambda rows: "Posted today: " + rows.premise)
    mended = helpers.clean_data(rows, context="premise", remove="posted today")
    assert not set(mended.train.premise) & set(mended.test.premise)
    assert not mended.train.premise.str.contains("Posted").any()
    assert mended.hard.probes.balanced_accuracy["overlap"] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"options": "a,b,c,d", "context": "a"}, "cannot be the context"),
        ({"options": "a,a"}, "each column of options once"),
        ({"options": "a,b,x"}, "no column named 'x'"),
        ({"options": "a"}, "No row has two options|does not hold a list"),
        ({"options": "a,b"}, "name no option"),
        ({"options": "a,b,c,d", "answers": "zero"}, "Choose from"),
        ({"text": "q", "answers": "first"}, "needs --options"),
        ({"options": "a,b,c,d", "model": len, "prompt": "{options}"}, "needs a language model"),
    ],
)
def test_bad_options_are_refused(texts, how, message):
    with pytest.raises(InputError, match=message):
        helpers.audit_data(questions(texts, 40), **how)
