"""Train a transformer classifier with `transformers.Trainer`."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from numpy.typing import ArrayLike
from torch.nn.functional import cross_entropy
from transformers import PrinterCallback, Trainer, TrainingArguments, set_seed

from helpers.errors import InputError
from helpers.models import encoders
from helpers.models.batches import Hide, encode, pad, read_span, training_order
from helpers.models.devices import choose_device, half_precision, reusing_memory
from helpers.models.loading import quietly
from helpers.models.monitor import Monitor, last_checkpoint
from helpers.models.prediction import logits

CHECKPOINT_SECONDS = 300.0
_WARMUP = {"constant": 0.0, "linear": 0.1}  # share of the steps


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The settings that decide what is learnt. `helpers.runs.Training` describes them."""

    model: str
    pretrained: bool
    seed: int
    epochs: int
    learning_rate: float
    batch_size: int
    max_length: int
    attention_dropout: float
    schedule: str
    patience: int | None
    curve_points: int
    bfloat16: bool = False


@dataclass(frozen=True)
class Trained:
    """The best epoch's folder, the learning curve, and the time spent before a resume."""

    folder: Path
    curve: pd.DataFrame
    earlier_seconds: float
    earlier_cpu_seconds: float


class _Order(torch.utils.data.Sampler):
    def __init__(self, size: int, rows: Callable[[], list[int]]) -> None:
        self.size, self.rows = size, rows

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[int]:
        return iter(self.rows())


class _Trainer(Trainer):
    order: _Order
    monitor: Monitor

    def _get_train_sampler(self, *_: Any) -> _Order:
        return self.order

    def floating_point_ops(self, inputs: Any) -> int:
        return 0  # the library would count the model's parameters again at every step

    def compute_loss(self, model: Any, inputs: dict[str, Any], *_: Any, **__: Any) -> torch.Tensor:
        output = model(input_ids=inputs["input_ids"], attention_mask=inputs["attention_mask"])
        losses = cross_entropy(
            output.logits.float() + inputs["offsets"], inputs["targets"], reduction="none"
        )
        loss = (losses * inputs["weights"]).mean()
        self.monitor.losses.append(loss.detach())
        return loss


def _per_example(name: str, given: ArrayLike | None, default: np.ndarray) -> torch.Tensor:
    values = default if given is None else np.asarray(given, dtype=float)
    if values.shape != default.shape or not np.isfinite(values).all():
        raise InputError(f"{name} must be finite numbers of shape {default.shape}.")
    return torch.tensor(values, dtype=torch.float32)


def _arguments(recipe: Recipe, folder: Path, device: str) -> TrainingArguments:
    dtype = half_precision(device, recipe.bfloat16)
    arguments = TrainingArguments(
        output_dir=str(folder),
        use_cpu=device == "cpu",
        bf16=dtype == torch.bfloat16,
        fp16=dtype == torch.float16,
        seed=recipe.seed,
        num_train_epochs=recipe.epochs,
        per_device_train_batch_size=recipe.batch_size,
        optim="adamw_torch_fused",
        learning_rate=recipe.learning_rate,
        weight_decay=0.01,
        lr_scheduler_type=recipe.schedule,
        warmup_steps=_WARMUP[recipe.schedule],
        save_strategy="no",  # the monitor decides
        logging_strategy="no",
        logging_nan_inf_filter=False,
        report_to="none",
        disable_tqdm=True,
        remove_unused_columns=False,
        dataloader_pin_memory=device == "cuda",
    )
    if arguments.n_gpu > 1:
        arguments._n_gpu = 1  # or the library would multiply the batch size by the number of GPUs
    return arguments


def train(
    recipe: Recipe,
    rows: pd.DataFrame,
    tuning: pd.DataFrame,
    folder: Path,
    *,
    classes: int,
    weights: ArrayLike | None = None,
    offsets: ArrayLike | None = None,
    hide: Hide | None = None,
    device: str = "auto",
    progress: bool = False,
) -> Trained:
    """Fit on `rows`, keep the epoch that does best on `tuning`, and resume from `folder`.

    Both tables have `text` and `label`. `weights` scale each row's loss. `offsets`, of shape
    (rows, classes), are added to the logits during training and at no other time. `hide` is
    applied to the span of each text that the model would otherwise read.
    """
    device = choose_device(device)
    columns = {
        "targets": torch.tensor(rows["label"].to_numpy()),
        "weights": _per_example("weights", weights, np.ones(len(rows))),
        "offsets": _per_example("offsets", offsets, np.zeros((len(rows), classes))),
    }
    texts, tuning_texts = rows["text"].tolist(), tuning["text"].tolist()
    with quietly(), reusing_memory():
        set_seed(recipe.seed)
        model, tokenizer = encoders.build(
            recipe.model,
            hide(texts) if hide else texts,
            classes=classes,
            pretrained=recipe.pretrained,
            max_length=recipe.max_length,
            attention_dropout=recipe.attention_dropout,
        )
        if hide:
            texts = hide(read_span(tokenizer, texts))
            tuning_texts = hide(read_span(tokenizer, tuning_texts))
        tokens, tuning_tokens = encode(tokenizer, texts), encode(tokenizer, tuning_texts)
        gold = torch.tensor(tuning["label"].to_numpy())

        def collate(batch: Sequence[int]) -> dict[str, torch.Tensor]:
            inputs = pad(tokenizer, [tokens[row] for row in batch], device)
            return inputs | {name: value[batch] for name, value in columns.items()}

        def validate() -> dict[str, float]:
            found = logits(model, tuning_tokens, dtype=half_precision(device, recipe.bfloat16))
            if not found.isfinite().all():
                raise InputError(f"Training diverged at learning rate {recipe.learning_rate:g}.")
            return {
                "validation_loss": float(cross_entropy(found, gold)),
                "validation_accuracy": float((found.argmax(dim=1) == gold).double().mean()),
            }

        steps = math.ceil(len(rows) / recipe.batch_size)
        monitor = Monitor(
            folder,
            validate,
            steps_per_epoch=steps,
            curve_points=recipe.curve_points,
            patience=recipe.patience,
            checkpoint_seconds=CHECKPOINT_SECONDS,
            progress=progress,
        )
        trainer = _Trainer(
            model=model,
            args=_arguments(recipe, folder, device),
            train_dataset=range(len(rows)),
            data_collator=collate,
            callbacks=[monitor],
        )
        trainer.remove_callback(PrinterCallback)
        trainer.monitor = monitor
        trainer.order = _Order(
            len(rows),
            lambda: training_order(
                tokens, recipe.batch_size, recipe.seed, trainer.state.global_step // steps
            ),
        )
        checkpoint = last_checkpoint(folder)
        trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)
        tokenizer.save_pretrained(monitor.best_folder)

    curve = pd.DataFrame(monitor.curve)
    curve["kept"] = curve["step"] == monitor.best["step"]
    return Trained(monitor.best_folder, curve, monitor.earlier_seconds, monitor.earlier_cpu_seconds)
