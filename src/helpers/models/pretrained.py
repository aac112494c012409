"""Load a model that somebody else trained, and score texts with a sequence classifier."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
import torch
import transformers
from safetensors import SafetensorError
from scipy.special import softmax

from helpers.errors import InputError
from helpers.models.batches import Tokens, in_batches, pad
from helpers.models.devices import choose_device
from helpers.models.encoders import quietly, skip_unread_positions

_TOKENS_PER_BATCH = {"cpu": 1024, "mps": 8192, "cuda": 8192}


def _fetch(kind: Any, name: str, **options: Any) -> Any:
    try:
        with quietly():
            place = os.path.expanduser(name)  # noqa: PTH111
            return kind.from_pretrained(place, trust_remote_code=False, **options)
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(
            f"Cannot load the model {name!r}: {str(error).splitlines()[0]} Give the hub id or "
            "folder of a model that needs no code of its own."
        ) from error


def is_classifier(name: str) -> bool:
    """Say whether a hub id or a folder holds a sequence classifier."""
    kinds = _fetch(transformers.AutoConfig, name).architectures or []
    return any(kind.endswith("SequenceClassification") for kind in kinds)


class Pretrained:
    """A network and its tokenizer: from a hub id or a folder, or those of a pipeline.

    Parameters
    ----------
    source : str, path or pipeline
    device : str
        As in `Store`. A pipeline stays on its own.
    max_tokens : int
        The most to read of each example, or the model's own limit if that is lower.
    bfloat16 : bool
        Multiply matrices in 16 bits, except in the output layer.
    """

    def __init__(
        self, source: Any, *, device: str = "auto", max_tokens: int = 512, bfloat16: bool = False
    ) -> None:
        if isinstance(source, str | os.PathLike):
            self.network, self.tokenizer = self._load(os.fspath(source), choose_device(device))
        else:
            self.network, self.tokenizer = source.model, source.tokenizer
        positions = getattr(self.network.config, "max_position_embeddings", -1)
        limits = (max_tokens, self.tokenizer.model_max_length, positions)
        self.max_tokens, self.bfloat16 = min(one for one in limits if one > 0), bfloat16
        special = (
            one.content for one in self.tokenizer.added_tokens_decoder.values() if one.special
        )
        self._special = re.compile("|".join(map(re.escape, special)) or "(?!)")

    def _loader(self, config: Any) -> Any:
        """Choose the library's class for a model, or refuse one of the wrong kind."""
        raise NotImplementedError

    def _load(self, name: str, device: str) -> tuple[Any, Any]:
        kind = self._loader(_fetch(transformers.AutoConfig, name))
        dtype = torch.float32 if device == "cpu" else "auto"
        network, loaded = _fetch(kind, name, dtype=dtype, output_loading_info=True)
        if loaded["missing_keys"]:
            raise InputError(
                f"{name} lacks the weights {min(loaded['missing_keys'])!r}, so it would answer at "
                "random. Give a model that was trained for this."
            )
        return network.to(device), _fetch(transformers.AutoTokenizer, name)

    def _as_text(self, text: str) -> str:
        """Break up anything, such as ``</s>``, that the tokenizer would take for a command."""
        return self._special.sub(lambda found: f"{found[0][0]} {found[0][1:]}", text)

    def _run(self, tokens: Tokens, step: Callable[[list[int]], Any], *, padded: bool) -> list[Any]:
        """Call `step` on batches of rows of like length, and return each row's result."""
        device, dtype = self.network.device.type, torch.bfloat16 if self.bfloat16 else None
        budget = _TOKENS_PER_BATCH[device] if padded else 1
        return in_batches(tokens, step, budget=budget, device=device, dtype=dtype, progress=True)

    def _padded(self, tokens: Tokens, rows: Sequence[int], *, left: bool = False) -> dict[str, Any]:
        batch = pad(tokens, rows, getattr(self.network.config, "pad_token_id", None) or 0, left)
        return {name: values.to(self.network.device) for name, values in batch.items()}

    @contextmanager
    def _exact(self, layer: Any) -> Iterator[None]:
        """Compute an output layer in 32 bits: in 16, a logit near 20 moves in steps of 0.125."""

        def again(_: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> torch.Tensor:
            if output.dtype == torch.float32:
                return output
            with torch.autocast(output.device.type, enabled=False):
                bias = 0 if layer.bias is None else layer.bias.float()
                return inputs[0].float() @ layer.weight.float().T + bias

        with layer.register_forward_hook(again):
            yield


class Classifier(Pretrained):
    """A sequence classifier, as a function from texts to the chance of each of its own classes."""

    def _loader(self, config: Any) -> Any:
        _check_classifier(config)
        return transformers.AutoModelForSequenceClassification

    def _load(self, name: str, device: str) -> tuple[Any, Any]:
        """The head reads the first position only, so the last layer need not finish the others."""
        network, tokenizer = super()._load(name, device)
        if network.config.model_type == "distilbert":
            last = network.distilbert.transformer.layer[-1].ffn
            last.register_forward_pre_hook(lambda _, states: states[0][:, :1])
        return skip_unread_positions(network), tokenizer

    @property
    def classes(self) -> list[str]:
        """The model's own names for its classes."""
        config = self.network.config
        _check_classifier(config, type(self.network).__name__)
        return [config.id2label[number] for number in range(config.num_labels)]

    def __call__(
        self, texts: Sequence[str], context: Mapping[str, Sequence[str]] | None = None
    ) -> pd.DataFrame:
        """Score texts. The columns of `context`, joined, are the first of a pair of sentences."""
        firsts = [list(map(" ".join, zip(*context.values(), strict=True)))] if context else []
        numbers, distinct = pd.factorize(pd.Series(zip(*firsts, texts, strict=True)))
        sides = ([self._as_text(text) for text in side] for side in zip(*distinct, strict=True))
        encoded = self.tokenizer(
            *sides, truncation=True, max_length=self.max_tokens, return_attention_mask=False
        )
        fields = {name: [np.array(ids, np.int32) for ids in all_] for name, all_ in encoded.items()}
        left = self.tokenizer.padding_side == "left"

        def step(rows: list[int]) -> Any:
            batch = self._padded(fields["input_ids"], rows, left=left)
            if "token_type_ids" in fields:
                kinds = pad(fields["token_type_ids"], rows, 0, left)["input_ids"]
                batch["token_type_ids"] = kinds.to(self.network.device)
            return self.network(**batch).logits.float().cpu().numpy()

        *_, head = (one for one in self.network.modules() if isinstance(one, torch.nn.Linear))
        with self._exact(head):
            padded = getattr(self.network.config, "pad_token_id", None) is not None
            logits = np.array(self._run(fields["input_ids"], step, padded=padded), float)
        return pd.DataFrame(softmax(logits[numbers], axis=1), columns=self.classes)


def _check_classifier(config: Any, kind: str | None = None) -> None:
    kind = kind or (config.architectures or ["SequenceClassification"])[0]
    if not kind.endswith("SequenceClassification"):
        raise InputError(
            f"The model is a {kind}, not a sequence classifier. If it is a language model, give "
            'a prompt too, such as "Review: {text} Is it positive or negative?".'
        )
    if config.num_labels < 2 or config.problem_type not in (None, "single_label_classification"):
        raise InputError(
            "The model scores each label by itself, but an audit needs one choice among classes. "
            "In Python, wrap it in a function that makes the choice."
        )
