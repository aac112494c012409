"""Our training loop against a default Trainer, and BERT-base against the machine's peak.

Each starts an epoch of the whole training split, so that its batches are those of a real run. It is
timed for a few steps after the first, and credited with real (non-padding) tokens. All
of it runs on one thread, by processor time, which other programs disturb less than the clock.
The last line compares PyTorch's two float32 kernels for a linear layer on this processor.

With --gpu, it times the paper's recipe on CUDA instead, by the clock and from random weights.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pandas as pd
import torch
import transformers as hf
from torch.nn.functional import linear

from _shared import corpus_or_stand_in, report
from helpers.models import encoders, training
from helpers.models.loading import quietly
from helpers.study.systems import BASE, TINY

MAX_LENGTH = 512
BATCH = {TINY: 32, BASE: 8}
ON_GPU = "--gpu" in sys.argv
DEVICE = "cuda" if ON_GPU else "cpu"
STEPS = {BASE: 300} if ON_GPU else {TINY: 10, BASE: 24}
clock = time.perf_counter if ON_GPU else time.process_time


class Enough(Exception):
    """The timed steps are over."""


def tokens_per_second(name: str, train: Callable[[Path], Any]) -> float:
    steps, step = [], hf.Trainer.training_step

    def timed(self: Any, model: Any, inputs: Any, *rest: Any, **options: Any) -> Any:
        tokens = int(inputs["attention_mask"].sum())  # on a GPU, this waits for the last step
        steps.append((clock(), tokens))
        if len(steps) == STEPS[name] + 2:
            raise Enough
        return step(self, model, inputs, *rest, **options)

    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(hf.Trainer, "training_step", timed),
        quietly(),
        suppress(Enough),
    ):
        train(Path(folder))
    return sum(tokens for _, tokens in steps[1:-1]) / (steps[-1][0] - steps[1][0])


def ours(name: str, rows: pd.DataFrame, attention_dropout: float) -> float:
    recipe = training.Recipe(
        model=name,
        pretrained=not ON_GPU,
        seed=1,
        epochs=1,
        learning_rate=5e-5,
        batch_size=BATCH[name],
        max_length=MAX_LENGTH,
        attention_dropout=attention_dropout,
        schedule="linear",
        patience=None,
        curve_points=1,
    )
    return tokens_per_second(
        name,
        lambda folder: training.train(recipe, rows, rows[:4], folder, classes=2, device=DEVICE),
    )


def default_trainer(name: str, rows: pd.DataFrame) -> float:
    def train(folder: Path) -> None:
        tokenizer = hf.AutoTokenizer.from_pretrained(name)
        tokens = tokenizer(rows["text"].tolist(), truncation=True, max_length=MAX_LENGTH)
        examples = [
            {"input_ids": ids, "labels": label}
            for ids, label in zip(tokens["input_ids"], rows["label"], strict=True)
        ]
        arguments = hf.TrainingArguments(
            str(folder),
            per_device_train_batch_size=BATCH[name],
            num_train_epochs=1,
            use_cpu=not ON_GPU,
            bf16=ON_GPU,
            disable_tqdm=True,
        )
        kind = hf.AutoModelForSequenceClassification
        config = hf.AutoConfig.from_pretrained(name)
        trainer = hf.Trainer(
            kind.from_config(config) if ON_GPU else kind.from_pretrained(name),
            arguments,
            data_collator=hf.DataCollatorWithPadding(tokenizer),
            train_dataset=examples,
        )
        trainer.remove_callback(hf.PrinterCallback)
        trainer.train()

    return tokens_per_second(name, train)


def flops(linear: Callable[..., Any], rows: int, inputs: int, outputs: int) -> float:
    states, weights, times = torch.randn(rows, inputs), torch.randn(outputs, inputs), []
    for _ in range(10):
        start = time.process_time()
        linear(states, weights)
        times.append(time.process_time() - start)
    return 2 * rows * inputs * outputs / min(times)


def onednn_linear(states: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    return torch.ops.mkldnn._linear_pointwise(states, weights, None, "none", [], "")


def on_gpu() -> int:
    reviews = corpus_or_stand_in("imdb", "starter").train[:4000]
    speed, theirs = ours(BASE, reviews, 0.1), default_trainer(BASE, reviews)
    measured = f"{speed:,.0f} tokens/s against {theirs:,.0f}, {speed / theirs:.2f}x"
    name = f"BERT-base on imdb, on {torch.cuda.get_device_name()}"
    return 0 if report(name, measured, "1x", speed >= theirs) else 1


def main() -> int:
    torch.set_num_threads(1)
    reviews = corpus_or_stand_in("imdb", "starter").train
    theirs, met = default_trainer(TINY, reviews), []
    for dropout in (0.1, 0.0):
        speed = ours(TINY, reviews, dropout)
        measured = f"{speed:,.0f} tokens/s against {theirs:,.0f}, {speed / theirs:.1f}x"
        name = f"BERT-tiny on imdb, attention dropout {dropout:g}"
        met.append(report(name, measured, "1.8x", speed >= 1.8 * theirs))

    with patch.object(encoders, "skip_unread_positions", lambda model: model):
        whole = ours(TINY, reviews, 0.0)
    measured = f"{speed:,.0f} tokens/s against {whole:,.0f} without, {speed / whole:.2f}x"
    met.append(report("its last layer cut to one position", measured, "1.1x", speed >= 1.1 * whole))

    sentences = corpus_or_stand_in("sst", "starter-rt").train
    speed, theirs = ours(BASE, sentences, 0.1), default_trainer(BASE, sentences)
    measured = f"{speed:.0f} tokens/s against {theirs:.0f}, {speed / theirs:.2f}x"
    met.append(report("BERT-base on sst, at batch 8", measured, "1.5x", speed >= 1.5 * theirs))
    # Six operations per weight and token, for the weights that we really apply to every token:
    # eleven whole layers, and the keys and values of the last.
    done, peak = speed * 6 * (11 * 12 + 2) * 768**2, flops(linear, 2048, 2048, 2048)
    measured = f"{done / peak:.0%} of a peak of {peak / 1e9:.0f} GFLOP/s"
    met.append(report("its products with weights", measured, "60%", done >= 0.6 * peak))
    if torch.backends.mkldnn.is_available():
        for name, shape in ((BASE, (200, 768, 3072)), (TINY, (8192, 128, 512))):
            gain = flops(onednn_linear, *shape) / flops(linear, *shape)
            print(f"oneDNN's kernel on a layer of {name}: {gain:.2f}x the default's speed")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(on_gpu() if ON_GPU else main())
