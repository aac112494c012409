"""Turn texts into token ids once, and ids into batches with little padding."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from helpers.models.devices import progress_bar

Tokens = list[NDArray[np.int32]]
_POOL = 50  # batches that are sorted by length together
_WIDTH_STEP = 32
_CHUNK = 2048  # texts tokenised at a time, which bounds memory


def encode(tokenizer: Any, texts: Sequence[str]) -> Tokens:
    """Tokenise and truncate each text."""
    tokens = []
    for start in range(0, len(texts), _CHUNK):
        chunk = tokenizer(
            list(texts[start : start + _CHUNK]),
            truncation=True,
            return_attention_mask=False,
            return_token_type_ids=False,
        )
        tokens += [np.array(ids, dtype=np.int32) for ids in chunk["input_ids"]]
    return tokens


def layout(tokenizer: Any, device: str) -> dict[str, Any]:
    """Give the options of `pad` for a model. On a GPU each new shape costs time or memory."""
    longest = tokenizer.model_max_length
    widths = () if device == "cpu" else (*range(_WIDTH_STEP, longest, _WIDTH_STEP), longest)
    left = tokenizer.padding_side == "left"  # such a model reads its answer off the last position
    return {"pad_id": tokenizer.pad_token_id, "left": left, "widths": widths}


def pad(
    tokens: Tokens, rows: Sequence[int], pad_id: int, left: bool = False, widths: Sequence[int] = ()
) -> dict[str, torch.Tensor]:
    """Stack the given rows into a model's inputs, as wide as the first of `widths` that fits."""
    lengths = np.array([len(tokens[row]) for row in rows])
    positions = np.arange(next((w for w in widths if w >= lengths.max()), lengths.max()))
    mask = (positions[::-1] if left else positions) < lengths[:, None]
    ids = np.full(mask.shape, pad_id, dtype=np.int64)
    ids[mask] = np.concatenate([tokens[row] for row in rows])
    return {"input_ids": torch.from_numpy(ids), "attention_mask": torch.from_numpy(mask).long()}


def training_order(tokens: Tokens, batch_size: int, seed: int, epoch: int) -> list[int]:
    """Order the rows so that each batch holds texts of like length, and batches come at random.

    The order depends on its arguments alone, so a resumed run sees the same batches.
    """
    random = np.random.default_rng([seed, epoch])
    order = random.permutation(len(tokens))
    whole = len(order) - len(order) % batch_size
    lengths = np.array([len(tokens[row]) for row in order[:whole]])
    grouped = order[np.lexsort((lengths, np.arange(whole) // (_POOL * batch_size)))]
    batches = random.permutation(grouped.reshape(-1, batch_size))
    return [*batches.ravel().tolist(), *order[whole:].tolist()]


def inference_batches(tokens: Tokens, budget: int) -> Iterator[list[int]]:
    """Yield rows, longest first, in batches of about `budget` tokens."""
    order = sorted(range(len(tokens)), key=lambda row: -len(tokens[row]))
    bounds = [0]
    while bounds[-1] < len(order):
        bounds.append(bounds[-1] + max(1, budget // len(tokens[order[bounds[-1]]])))
    return (order[start:stop] for start, stop in pairwise(bounds))


def in_batches(
    tokens: Tokens,
    step: Callable[[list[int]], Any],
    *,
    budget: int,
    device: str,
    dtype: torch.dtype | None,
    progress: bool,
) -> list[Any]:
    """Call `step` on batches of rows, in `dtype` and without gradients. Give each row's result."""
    results, total = dict[int, Any](), sum(map(len, tokens))
    with (
        torch.no_grad(),
        torch.autocast(device if dtype else "cpu", dtype=dtype, enabled=dtype is not None),
        progress_bar(progress, desc="scoring", total=total, unit="token", unit_scale=True) as bar,
    ):
        for rows in inference_batches(tokens, budget):
            results.update(zip(rows, step(rows), strict=True))
            bar.update(sum(len(tokens[row]) for row in rows))
    return [results[row] for row in range(len(tokens))]
