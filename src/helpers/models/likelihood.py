"""Add up the log-probabilities that a language model gives to the tokens of some answers."""

import inspect
from copy import deepcopy
from typing import Any

import torch
import transformers

from helpers.models.prediction import batches_of_one_length, stack

Ids = tuple[int, ...]

# On these, reading on from a cache is tested to give what one pass gives. It does not on all.
CACHED = ("gemma2", "gemma3_text", "gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3")
_ANSWER_WEIGHT = 4  # in a batch: each token of an answer has a logit for the whole vocabulary


def score_answers(network: Any, prompts: Any, answers: list[list[Ids]]) -> list[list[float]]:
    """Score the answers to prompts of one length. Those with the same inputs share a pass."""
    ids, seq2seq = stack(network, prompts), network.config.is_encoder_decoder
    passes: dict[tuple[int, Ids], list[Ids]] = {}  # an answer's last token is no input
    for row, ones in enumerate(answers):
        for answer in ones:
            passes.setdefault((row, answer[:-1]), []).append(answer)
    keys, totals = list(passes), {}
    shared, rest = _encode(network, ids) if seq2seq else _cache(network, ids, len(keys) > len(ids))
    sizes = [ids.shape[1] + _ANSWER_WEIGHT * len(stem) for _, stem in keys]
    for batch in batches_of_one_length(network, sizes):
        rows, stems = map(list, zip(*(keys[at] for at in batch), strict=True))
        read = torch.cat([rest[rows], stack(network, stems)], dim=1)
        found = _logits(network, shared, rows, read, len(stems[0]) + 1).float().log_softmax(-1)
        for row, stem, chances in zip(rows, stems, found, strict=True):
            for answer in passes[row, stem]:
                totals[row, answer] = chances[range(len(answer)), list(answer)].sum().item()
    return [[totals[row, answer] for answer in ones] for row, ones in enumerate(answers)]


def _encode(network: Any, ids: torch.Tensor) -> tuple[Any, torch.Tensor]:
    """Run the encoder once for all answers. Also return what the decoder reads first."""
    settings = network.generation_config
    first = settings.decoder_start_token_id
    start = torch.full_like(ids[:, :1], settings.bos_token_id if first is None else first)
    return network.get_encoder()(input_ids=ids, attention_mask=torch.ones_like(ids)), start


def _cache(network: Any, ids: torch.Tensor, branching: bool) -> tuple[Any, torch.Tensor]:
    """Cache the prompts' common opening and, if they need several passes, all but their end.

    Also return what is left to read.
    """
    if network.config.model_type not in CACHED:
        return None, ids
    cache = transformers.DynamicCache(config=network.config)
    common = int((ids == ids[0]).all(dim=0)[:-1].cumprod(dim=0).sum()) if len(ids) > 1 else 0
    end = ids.shape[1] - 1 if branching else common
    if common:
        network.base_model(ids[:1, :common], **_reading_on(network, cache))
        cache.reorder_cache(torch.zeros_like(ids[:, 0]))
    if end > common:
        network.base_model(ids[:, common:end], **_reading_on(network, cache))
    return cache if end else None, ids[:, end:]


def _reading_on(network: Any, cache: Any) -> dict[str, Any]:
    renamed = "cache" in inspect.signature(network.forward).parameters  # within transformers 5
    return {"cache" if renamed else "past_key_values": cache, "use_cache": True}


def _logits(network: Any, shared: Any, rows: list[int], read: torch.Tensor, last: int) -> Any:
    """Read on from what the prompts in `rows` have shared, and give the last few logits."""
    inputs: dict[str, Any] = {"input_ids": read, "use_cache": False}
    if network.config.is_encoder_decoder:
        states = type(shared)(last_hidden_state=shared.last_hidden_state[rows])
        inputs |= {"input_ids": None, "decoder_input_ids": read, "encoder_outputs": states}
    elif shared is not None:
        cache = deepcopy(shared)
        cache.reorder_cache(torch.tensor(rows))
        inputs |= _reading_on(network, cache)
    if "logits_to_keep" in inspect.signature(network.forward).parameters:
        inputs["logits_to_keep"] = last
    return network(**inputs).logits[:, -last:]
