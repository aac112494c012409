"""Scoring with a hub classifier, against `transformers.pipeline` at its best batch size."""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import transformers

import helpers
from _shared import report
from helpers.data.rows import sample
from helpers.models.pretrained import Classifier

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
TEXTS = {"starter-rt": 56, "starter": 8}  # sentences, and whole reviews
BATCH_SIZES = (1, 2, 8)  # beyond these, padding only costs more on a CPU


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def main() -> int:
    parts = [sample(helpers.load_corpus(name).test, size)["text"] for name, size in TEXTS.items()]
    texts = np.random.default_rng(0).permutation(np.concatenate(parts)).tolist()
    pipeline = transformers.pipeline("text-classification", MODEL, device="cpu", truncation=True)
    classifier = Classifier(MODEL, device="cpu")
    for warm_up in (pipeline, classifier):
        warm_up(texts[:2])

    peers = {size: timed(partial(pipeline, texts, batch_size=size)) for size in BATCH_SIZES}
    seconds, chances = timed(partial(classifier, texts))
    best = min(peers, key=lambda size: peers[size][0])
    theirs, answers = peers[best]
    same = chances.idxmax(axis=1).tolist() == [answer["label"] for answer in answers]
    apart = np.abs(chances.max(axis=1) - [answer["score"] for answer in answers]).max()
    print("pipeline:", ", ".join(f"{t:.1f} s at batch size {n}" for n, (t, _) in peers.items()))
    speed = f"{seconds:.1f} s of CPU time against {theirs:.1f} s, {theirs / seconds:.2f}x"
    met = [
        report("predictions", f"probabilities within {apart:.0e}", "the same labels", same),
        report(f"{len(texts)} texts of mixed lengths", speed, "1.5x", theirs / seconds >= 1.5),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
