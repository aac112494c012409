"""Scoring with downloaded models, against `transformers` and lm-evaluation-harness.

The harness is compared only where it is installed: `pip install lm-eval`.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch

import numpy as np
import transformers

import helpers
from _shared import report
from helpers.data.rows import sample
from helpers.models import likelihood
from helpers.models.pretrained import Classifier
from helpers.models.prompting import LanguageModel

CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
CHAT, PLAIN = "HuggingFaceTB/SmolLM2-135M-Instruct", "distilbert/distilgpt2"
T5 = "google/flan-t5-small"
TEXTS = {"starter-rt": 200, "starter": 8}  # sentences, and whole reviews
BATCH_SIZES = (1, 2)  # beyond these, padding only costs more on a CPU
PROMPT = "Text: {text}\nIs it positive or negative?"
ANSWERS = ["negative", "positive", "not at all good", "very good indeed"]


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def against_the_pipeline() -> list[bool]:
    parts = [sample(helpers.load_corpus(name).test, size)["text"] for name, size in TEXTS.items()]
    texts = np.random.default_rng(0).permutation(np.concatenate(parts)).tolist()
    pipeline = transformers.pipeline(
        "text-classification", CLASSIFIER, device="cpu", truncation=True
    )
    classifier = Classifier(CLASSIFIER, device="cpu")
    for warm_up in (pipeline, classifier):
        warm_up(texts[:2])

    peers = {size: timed(partial(pipeline, texts, batch_size=size)) for size in BATCH_SIZES}
    seconds, chances = timed(partial(classifier, texts))
    theirs, answers = min(peers.values(), key=lambda peer: peer[0])
    apart = np.abs(chances.max(axis=1) - [answer["score"] for answer in answers]).max()
    print("pipeline:", ", ".join(f"{t:.1f} s at batch size {n}" for n, (t, _) in peers.items()))
    speed = f"{seconds:.1f} s of CPU time against {theirs:.1f} s, {theirs / seconds:.2f}x"
    return [
        report("probabilities", f"within {apart:.0e}", "1e-4", apart < 1e-4),
        report(f"{len(texts)} texts of mixed lengths", speed, "1.5x", theirs / seconds >= 1.5),
    ]


def scores(model: LanguageModel, texts: list[str], answers: list[str]) -> np.ndarray:
    return np.array(model.log_likelihoods(PROMPT, {"text": texts}, [answers] * len(texts)))


def what_sharing_saves(texts: list[str]) -> list[bool]:
    """Time each shortcut against the same code without it."""
    chat, t5 = (LanguageModel(name, device="cpu") for name in (CHAT, T5))

    def uncached(some: list[str], answers: list[str]) -> None:
        with patch.object(likelihood, "CACHED", ()):
            scores(chat, some, answers)

    def encoded_for_each(some: list[str], answers: list[str]) -> None:
        for group in (answers[:2], answers[2:3], answers[3:]):
            scores(t5, some, group)

    met = []
    for name, model, without, some, answers in [
        ("a cache, with answers of one token", chat, uncached, texts, ANSWERS[:2]),
        ("a cache, with longer answers", chat, uncached, texts[:10], ANSWERS),
        ("one pass of the encoder", t5, encoded_for_each, texts, ANSWERS),
    ]:
        scores(model, some[:2], answers)
        ours = timed(partial(scores, model, some, answers))[0]
        plain = timed(partial(without, some, answers))[0]
        measured = f"{ours:.1f} s against {plain:.1f} s without, {plain / ours:.2f}x"
        met.append(report(name, measured, "1.1x", plain >= 1.1 * ours))
    return met


def against_the_harness(name: str, texts: list[str]) -> bool:
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    model, harness = LanguageModel(name, device="cpu"), HFLM(name, device="cpu", dtype="float32")
    questions, gap = [PROMPT.format(text=text) for text in texts], " "
    if model.tokenizer.chat_template:
        turns = ([{"role": "user", "content": question}] for question in questions)
        questions, gap = [harness.apply_chat_template(turn) for turn in turns], ""
    # The harness counts a question's closing line break as the answer's, so take that off again.
    pairs = [(question, gap + answer) for question in questions for answer in ANSWERS]
    breaks = [(question[:-1], "\n") for question in questions if question.endswith("\n")]

    def ask(requests: list[tuple[str, str]]) -> np.ndarray:
        asked = [Instance("loglikelihood", {}, pair, 0) for pair in requests]
        return np.array([score for score, _ in harness.loglikelihood(asked, disable_tqdm=True)])

    theirs, expected = timed(partial(ask, pairs))
    ours, found = timed(partial(scores, model, texts, ANSWERS))
    expected = expected.reshape(found.shape) - (ask(breaks)[:, None] if breaks else 0)
    apart = np.abs(found - expected).max()
    measured = f"log-likelihoods within {apart:.0e}, in {ours:.1f} s against {theirs:.1f} s"
    return report(f"{name} and the harness", measured, "1e-3", apart < 1e-3)


def main() -> int:
    # Of one length in words, so that the batches are about as full as in a whole audit.
    lines = helpers.load_corpus("starter-rt").test["text"]
    texts = lines[lines.str.split().str.len() == 16].tolist()[:40]
    met = against_the_pipeline() + what_sharing_saves(texts)
    if find_spec("lm_eval"):
        # Not Flan-T5: the harness ties its output layer to its embeddings, which differ.
        met += [against_the_harness(name, texts[:8]) for name in (PLAIN, CHAT)]
    else:
        print("lm-eval is not installed, so the harness is left out")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
