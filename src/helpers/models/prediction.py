"""Score texts with a trained classifier."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from helpers.models import encoders
from helpers.models.batches import Tokens, encode, in_batches, layout, pad
from helpers.models.devices import choose_device, half_precision

_TOKENS_PER_BATCH = {"cpu": 2048, "mps": 16384, "cuda": 32768}  # on a CPU, stay within the cache


def logits(
    model: Any, tokens: Tokens, tokenizer: Any, *, progress: bool = False, bfloat16: bool = False
) -> torch.Tensor:
    """Run `model` over tokenised texts, and return its logits in their order."""
    device, was_training = model.device.type, model.training

    def step(rows: list[int]) -> NDArray[np.float32]:
        batch = pad(tokens, rows, **layout(tokenizer, device))
        output = model(**{name: value.to(model.device) for name, value in batch.items()})
        return output.logits.float().cpu().numpy()

    model.eval()
    budget, dtype = _TOKENS_PER_BATCH[device], half_precision(device, bfloat16)
    found = in_batches(tokens, step, budget=budget, device=device, dtype=dtype, progress=progress)
    model.train(was_training)
    return torch.from_numpy(np.array(found, np.float32).reshape(-1, model.config.num_labels))


def score(
    folder: Path,
    texts: Sequence[str],
    *,
    device: str = "auto",
    progress: bool = False,
    bfloat16: bool = False,
) -> NDArray[np.float32]:
    """Give each text the log-odds of class 1, or beyond two classes each log-probability.

    Equal texts are scored once, since a row's place in its batch can change the rounding, and a
    model that is blind to an edit must not move at all.
    """
    device = choose_device(device)
    with encoders.quietly():
        model, tokenizer = encoders.load(folder)
    numbers, distinct = pd.factorize(np.array(texts, dtype=object))
    tokens = encode(tokenizer, list(distinct))
    values = logits(model.to(device), tokens, tokenizer, progress=progress, bfloat16=bfloat16)
    values = values[torch.from_numpy(numbers)]
    if values.shape[1] == 2:
        return (values[:, 1] - values[:, 0]).numpy()
    return values.log_softmax(dim=1).numpy()
