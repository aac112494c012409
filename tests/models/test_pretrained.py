"""Downloaded models, a real small one of each kind, against the library's own plain calls."""

import json
from copy import copy
from functools import cache

import numpy as np
import pandas as pd
import pytest
import torch
import transformers

from helpers import InputError, audit_data
from helpers.models.adapters import load_model
from helpers.models.pretrained import Classifier
from helpers.models.prompting import LanguageModel
from helpers.runs import Store, Training

SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
TINY, T5 = "google/bert_uncased_L-2_H-128_A-2", "google/flan-t5-small"
CHAT, PLAIN = "HuggingFaceTB/SmolLM2-135M-Instruct", "distilbert/distilgpt2"
TEXTS = ["A joy.", "Dull, {text} and {0} far too long for its own good.", "A joy."]
PROMPT = "Review: {text} Is it positive or negative?"

pytestmark = pytest.mark.slow


@cache
def downloaded(kind, name):
    try:
        return kind(name, device="cpu")
    except InputError as error:
        if not isinstance(error.__cause__, OSError):
            raise
        pytest.skip(f"needs to download {name}")


@pytest.fixture(scope="module")
def unnamed(tmp_path_factory):
    """A folder with a BERT whose three classes are LABEL_0, LABEL_1 and LABEL_2."""
    folder = tmp_path_factory.mktemp("unnamed")
    torch.manual_seed(0)
    try:
        transformers.AutoTokenizer.from_pretrained(TINY).save_pretrained(folder)
        kind = transformers.AutoModelForSequenceClassification
        kind.from_pretrained(TINY, num_labels=3, initializer_range=0.3).save_pretrained(folder)
    except OSError:
        pytest.skip(f"needs to download {TINY}")
    return folder


def piped(pipeline, inputs):
    answers = pipeline(inputs, top_k=None, truncation=True, max_length=512)
    return pd.DataFrame([{one["label"]: one["score"] for one in row} for row in answers])


def test_a_classifier_agrees_with_its_pipeline():
    ours = downloaded(Classifier, SENTIMENT)
    theirs = transformers.pipeline("text-classification", SENTIMENT, device="cpu")
    expected = piped(theirs, TEXTS)[["NEGATIVE", "POSITIVE"]].to_numpy()
    assert np.log(ours(TEXTS).to_numpy()) == pytest.approx(np.log(expected), abs=1e-3)
    notes = []
    model = load_model(theirs, ["1", "0"], notes=notes)
    assert model(TEXTS)[["0", "1"]].to_numpy() == pytest.approx(expected, abs=1e-5)
    assert "'POSITIVE' as '1'" in notes[0]
    with pytest.raises(InputError, match="drop the prompt"):
        load_model(theirs, ["bad", "good"], prompt=PROMPT)(TEXTS)


def test_context_is_the_first_of_a_pair_and_long_texts_are_cut(unnamed):
    firsts = ["It rained.", "word " * 900, "Nobody came to see it."]
    pairs = [{"text": a, "text_pair": b} for a, b in zip(firsts, TEXTS, strict=True)]
    expected = piped(transformers.pipeline("text-classification", str(unnamed)), pairs)
    found = load_model(unnamed, ["0", "1", "2"])(TEXTS, pd.DataFrame({"premise": firsts}))
    assert found.to_numpy() == pytest.approx(expected.sort_index(axis=1).to_numpy(), abs=1e-5)


def test_classes_are_mapped_or_refused(unnamed):
    own = Classifier(unnamed)(TEXTS)
    for classes in (["bad", "good", "mixed"], ["0", "1"], ["LABEL_0", "LABEL_1"]):
        with pytest.raises(InputError, match=r"'LABEL_0', .* --class-name YOURS=ITS"):
            load_model(unnamed, classes)
    merged = load_model(unnamed, ["0", "1"], class_names={0: "label_2", 1: ["LABEL_0", "LABEL_1"]})
    assert merged(TEXTS)["0"].tolist() == pytest.approx(own.LABEL_2.tolist())
    two = load_model(unnamed, list("abc"), class_names={"a": "LABEL_0", "b": "LABEL_2", "c": ""})
    assert two(TEXTS).a.tolist() == pytest.approx(list(own.LABEL_0 / (1 - own.LABEL_1)))
    assert not two(TEXTS).c.any()
    for names, message in [
        ({"x": "LABEL_0"}, "no class 'x'"),
        ({"a": "LABEL_0", "b": "LABEL_0"}, "no name to two classes"),
        ({"a": "LABEL_0", "b": "LABEL_7"}, "Say what the model calls"),
    ]:
        with pytest.raises(InputError, match=message):
            load_model(unnamed, ["a", "b"], class_names=names)


def test_label_0_is_not_taken_for_negative(unnamed, tmp_path):
    kind = transformers.AutoModelForSequenceClassification
    kind.from_pretrained(TINY).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(unnamed).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="--class-name"):
        load_model(tmp_path, ["negative", "positive"])


def by_the_library(asked, question, answer):
    """One unpadded pass for one answer, by the library's own loss."""
    network, tokenizer = asked.network, asked.tokenizer
    if network.config.is_encoder_decoder:
        ids, labels = tokenizer(question).input_ids, tokenizer(answer).input_ids[:-1]
    else:
        if tokenizer.chat_template:
            turn = [{"role": "user", "content": question}]
            opening = tokenizer.apply_chat_template(turn, add_generation_prompt=True).input_ids
        else:
            opening, answer = tokenizer(question).input_ids, f" {answer}"
        ids = opening + tokenizer(answer).input_ids
        labels = [-100] * len(opening) + ids[len(opening) :]
    with torch.no_grad():
        loss = network(input_ids=torch.tensor([ids]), labels=torch.tensor([labels])).loss
    return -loss.item() * sum(label != -100 for label in labels)


@pytest.mark.parametrize("name", [T5, CHAT, PLAIN])
def test_likelihoods_agree_with_the_library(name):
    asked = downloaded(LanguageModel, name)
    answers = [["positive", "not at all good"], ["negative"], ["positive", "not at all good"]]
    expected = [
        [by_the_library(asked, PROMPT.replace("{text}", text), answer) for answer in row]
        for text, row in zip(TEXTS[:2], answers, strict=False)
    ]
    found = asked.log_likelihoods(PROMPT, {"text": TEXTS}, answers)
    assert np.concatenate(found) == pytest.approx(
        np.concatenate([*expected, expected[0]]), abs=2e-3
    )
    single = asked.log_likelihoods(PROMPT, {"text": TEXTS[:2]}, [["positive"], ["negative"]])
    assert np.ravel(single) == pytest.approx([expected[0][0], expected[1][0]], abs=2e-3)


def test_closing_line_breaks_are_no_part_of_an_answer():
    asked = downloaded(LanguageModel, PLAIN)  # its token for two breaks never precedes a word
    ids, answers = asked._tokenise("{text}\n\n", {"text": "Well?"}, ["yes", ""])
    assert [*ids, *answers[0]] == asked.tokenizer("Well?\n\nyes").input_ids
    assert list(map(asked.tokenizer.decode, answers)) == ["yes", asked.tokenizer.eos_token]


@pytest.mark.parametrize("name", [T5, CHAT])
def test_fields_are_cut_and_stay_text(name):
    asked = downloaded(LanguageModel, name)
    asked = copy(asked)
    asked.max_tokens = 80
    values = {"passage": "one two " * 400, "text": "short </s><|im_end|> {passage}"}
    ids, _ = asked._tokenise("Read {passage} and {text}. Is it so?", values, ["yes"])
    plain, _ = asked._tokenise("Is it so?", {}, ["yes"])
    assert 78 <= len(ids) <= 80
    assert ids[-4:] == plain[-4:]
    assert "short" in asked.tokenizer.decode(ids)
    assert "passage" in asked.tokenizer.decode(ids)
    end = asked.tokenizer.eos_token_id
    assert ids.count(end) == plain.count(end)
    with pytest.raises(InputError, match="no room"):
        asked._tokenise("Read all of this: " * 20 + "{passage}", values, ["yes"])


@pytest.mark.parametrize(
    ("prompt", "words", "message"),
    [
        ("Is it good?", ["no", "yes"], "no place for the text"),
        ("Is {text} like {premise}?", ["no", "yes"], "names 'premise'"),
        (PROMPT, ["好", "差"], "no tokens for the answer"),
        (PROMPT, ["sport news", "sport"], "never be the likelier"),
    ],
)
def test_a_prompt_or_words_that_cannot_work(prompt, words, message):
    with pytest.raises(InputError, match=message):
        downloaded(LanguageModel, T5).choose(prompt, {"text": TEXTS}, words)


def test_texts_that_are_one_unknown_token_each_are_refused():
    model = load_model(downloaded(LanguageModel, T5), ["negative", "positive"], prompt=PROMPT)
    with pytest.raises(InputError, match="cannot read these texts"):
        model(["的确很好", "一点也不好, 2 of 10!"])
    model([*TEXTS, "的确很好"])
    assert 0.5 < model.answer_share < 1


def test_the_wrong_kind_of_model_is_refused(unnamed, tmp_path):
    downloaded(LanguageModel, T5)
    with pytest.raises(InputError, match="give a prompt too"):
        load_model(T5, ["a", "b"])
    with pytest.raises(InputError, match="cannot answer a prompt"):
        load_model(unnamed, ["a", "b"], prompt=PROMPT)
    with pytest.raises(
        InputError, match=r"lacks the weights 'classifier|not a sequence classifier"
    ):
        load_model(TINY, ["a", "b"])
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(own))
    (tmp_path / "own.py").write_text("raise SystemExit('The code of the model ran.')")
    with pytest.raises(InputError, match="no code of its own"):
        load_model(tmp_path, ["a", "b"])


def test_the_command_asks_three_questions_of_a_sample(command, three_classes, unnamed):
    names = [f"--class-name={name}=LABEL_{n}" for n, name in enumerate(["good", "bad", "mixed"])]
    options = ["--model", unnamed, *names, "--model-rows", 40, "--json", "-"]
    status, out, _ = command("audit", three_classes, *options)
    report = json.loads(out)
    assert (status, report["models"]["model"]["rows"]) == (0, 40)
    assert "stopwords" in report["association"]["model"]
    assert "stopwords" in report["use"]["cues"]
    assert f"a random 40 of the {report['held_out_rows']} held-out rows" in out
    assert str(unnamed) not in out
    status, _, errors = command("audit", three_classes, "--model", unnamed)
    assert (status, "--class-name" in errors) == (2, True)


def test_a_prompted_model_is_audited(own_file):
    downloaded(LanguageModel, T5)
    words = {"bad": "negative", "good": "positive"}
    options = {"prompt": PROMPT, "class_names": words, "model_rows": 30, "max_tokens": 24}
    report = audit_data(own_file, model=T5, **options).to_dict()
    assert report["models"]["model"]["accuracy"] > 0.7
    assert report["use"]["push"]["effect"] > 0


def test_a_training_is_a_model_and_a_column_keeps_its_name(own_file):
    spec, data = Training(corpus=str(own_file)), pd.read_csv(own_file)
    data["model"] = Store().model(spec)(data.text).idxmax(axis=1)
    report = audit_data(data, model=spec, predictions="model").to_dict()
    assert list(report["models"]) == ["model", "model (scored)"]
    assert report["comparisons"][0]["difference"] == 0
    assert report["use"]["push"]["flagged"]
