"""Run a network over texts. None is padded, so that no score depends on the rest of its batch."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray

from helpers.models import encoders
from helpers.models.batches import Hide, Tokens, encode, read_span
from helpers.models.devices import choose_device, half_precision, progress_bar

_FEWEST_TOKENS = {"canine": 4, "funnel": 5}  # they pool their positions, and fail on fewer


def batches_of_one_length(network: Any, lengths: Sequence[int]) -> Iterator[list[int]]:
    """Yield batches of rows, the longest first. A batch has a bounded number of tokens."""
    budget = 2048 if network.device.type == "cpu" else 16384  # on a CPU, stay within the cache
    config = network.config
    if getattr(config, "pad_token_id", 0) is None and not network.can_generate():
        budget = 1  # the library refuses such a classifier a batch
    # A state-space model works on whole chunks, however short a row is.
    chunk = getattr(config, "mamba_chunk_size", None) or getattr(config, "chunk_size", 1)
    by_length = pd.Series(lengths).groupby(np.array(lengths)).indices
    for length, rows in sorted(by_length.items(), reverse=True):
        size = max(1, budget // max(chunk, length))
        yield from (rows[start : start + size].tolist() for start in range(0, len(rows), size))


def in_batches(
    network: Any,
    tokens: Tokens,
    step: Callable[[list[int]], Any],
    *,
    dtype: torch.dtype | None,
    progress: bool,
) -> list[Any]:
    """Call `step` on batches of rows, in `dtype` and in evaluation mode. Give each row's result."""
    results, lengths, was_training = dict[int, Any](), list(map(len, tokens)), network.training
    *_, head = (layer for layer in network.modules() if isinstance(layer, torch.nn.Linear))
    with (
        torch.no_grad(),
        torch.autocast(network.device.type if dtype else "cpu", dtype, enabled=bool(dtype)),
        head.register_forward_hook(_in_float32),
        progress_bar(progress, desc="scoring", total=sum(lengths), unit="token") as bar,
    ):
        network.eval()
        try:
            for rows in batches_of_one_length(network, lengths):
                results.update(zip(rows, step(rows), strict=True))
                bar.update(len(rows) * lengths[rows[0]])
        finally:
            network.train(was_training)
    return [results[row] for row in range(len(tokens))]


def _in_float32(layer: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> torch.Tensor:
    """Compute an output layer again: in 16 bits, a logit near 20 moves in steps of 0.125."""
    if output.dtype == torch.float32 or layer.weight.dtype != torch.float32:
        return output
    with torch.autocast(output.device.type, enabled=False):
        return layer.forward(inputs[0].float())


def stack(network: Any, rows: Sequence[Any], least: int = 0) -> torch.Tensor:
    """Put rows of tokens on a network's device. Any of fewer than `least` are filled with 0."""
    ids = torch.from_numpy(np.array(rows, np.int64)).to(network.device)
    return torch.nn.functional.pad(ids, (0, max(0, least - ids.shape[1])))


def logits(
    network: Any,
    tokens: Tokens,
    token_types: Tokens | None = None,
    *,
    dtype: torch.dtype | None = None,
    progress: bool = False,
) -> torch.Tensor:
    """Run a classifier over tokenised texts, and return its logits in their order."""
    batch = partial(stack, network, least=_FEWEST_TOKENS.get(network.config.model_type, 1))

    def step(rows: list[int]) -> NDArray[np.float32]:
        ids = batch([tokens[row] for row in rows])
        types = {"token_type_ids": batch([token_types[r] for r in rows])} if token_types else {}
        output = network(input_ids=ids, attention_mask=torch.ones_like(ids), **types)
        return output.logits.float().cpu().numpy()

    found = in_batches(network, tokens, step, dtype=dtype, progress=progress)
    return torch.from_numpy(np.array(found, np.float32).reshape(-1, network.config.num_labels))


def score(
    folder: Path,
    texts: Sequence[str],
    *,
    hide: Hide | None = None,
    device: str = "auto",
    progress: bool = False,
    bfloat16: bool = False,
) -> NDArray[np.float32]:
    """Give each text the log-odds of class 1, or beyond two classes each log-probability.

    Equal texts are scored once, since a row's place in its batch can change the rounding, and a
    model that is blind to an edit must not move at all.
    """
    device = choose_device(device)
    model, tokenizer = encoders.load(folder)
    if hide:
        texts = hide(read_span(tokenizer, texts))
    numbers, distinct = pd.factorize(np.array(texts, dtype=object))
    tokens, dtype = encode(tokenizer, list(distinct)), half_precision(device, bfloat16)
    values = logits(model.to(device), tokens, dtype=dtype, progress=progress)[numbers]
    if values.shape[1] == 2:
        return (values[:, 1] - values[:, 0]).numpy()
    return values.log_softmax(dim=1).numpy()
