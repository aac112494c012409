"""Turn texts into token ids once, and ids into batches with little padding."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoTokenizer

from helpers.errors import InputError
from helpers.models.loading import fetch

Tokens = list[NDArray[np.int32]]
Hide = Callable[[Sequence[str]], list[str]]  # hides a cue from a twin, after the cut
_POOL = 50  # batches that are sorted by length together
_WIDTH_STEP = 32
_CHUNK = 2048  # texts tokenised at a time, which bounds memory


def encode(tokenizer: Any, texts: Sequence[str]) -> Tokens:
    """Tokenise and truncate each text."""
    tokens = []
    for start in range(0, len(texts), _CHUNK):
        chunk = tokenizer(list(texts[start : start + _CHUNK]), truncation=True)
        tokens += [np.array(ids, dtype=np.int32) for ids in chunk["input_ids"]]
    return tokens


def token_counts(model: str, texts: Sequence[str]) -> NDArray[np.int64]:
    """Count the tokens that a model would need to read each text whole."""
    tokenizer = fetch(AutoTokenizer, model)
    return np.array([len(ids) for ids in tokenizer(list(texts), verbose=False)["input_ids"]])


def read_span(tokenizer: Any, texts: Sequence[str]) -> list[str]:
    """Cut each text where the tokenizer truncates it, to leave the part that a model reads."""
    spans = []
    for start in range(0, len(texts), _CHUNK):
        chunk = list(texts[start : start + _CHUNK])
        tokens = tokenizer(chunk, truncation=True, return_offsets_mapping=True)
        if "offset_mapping" not in tokens:
            raise InputError(
                "This model's tokenizer does not say where it cuts a text, so a twin could not "
                "read the same span. Choose a model that has a tokenizer.json."
            )
        for text, offsets in zip(chunk, tokens["offset_mapping"], strict=True):
            spans.append(text[: max((end for _, end in offsets), default=0)])
    return spans


def pad(tokenizer: Any, rows: Tokens, device: str) -> dict[str, Any]:
    """Stack rows into a batch to train on. On a GPU each new shape costs time or memory."""
    rounded = device != "cpu" and tokenizer.model_max_length % _WIDTH_STEP == 0
    ids, step = {"input_ids": [row.tolist() for row in rows]}, _WIDTH_STEP if rounded else None
    padded = tokenizer.pad(ids, pad_to_multiple_of=step, return_attention_mask=True)
    return {name: torch.from_numpy(np.array(values, np.int64)) for name, values in padded.items()}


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
