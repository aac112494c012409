"""Load a model that somebody else trained, and score texts with a sequence classifier."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import torch
import transformers

from helpers.errors import InputError
from helpers.models.devices import choose_device
from helpers.models.loading import checked, fetch, token_limit
from helpers.models.prediction import logits

_SAMPLED_TEXTS, _SAMPLED_CHARACTERS = 500, 1000  # enough to tell whether a model can read them


def is_classifier(name: str) -> bool:
    """Say whether a hub id or a folder holds a sequence classifier."""
    kinds = fetch(transformers.AutoConfig, name).architectures or []
    return any(kind.endswith("SequenceClassification") for kind in kinds)


class Pretrained:
    """A network and its tokenizer: from a hub id or a folder, or those of a pipeline.

    Parameters
    ----------
    source : str, path or pipeline
    device : str
        As in `Store`. A pipeline stays on its own, and keeps its precision.
    max_tokens : int
        The most to read of each example, or the model's own limit if that is lower.
    bfloat16 : bool
        Multiply matrices in 16 bits, except in the output layer. Otherwise all is in float32.
    """

    def __init__(
        self, source: Any, *, device: str = "auto", max_tokens: int = 512, bfloat16: bool = False
    ) -> None:
        if isinstance(source, str | os.PathLike):
            self.network, self.tokenizer = self._load(os.fspath(source), choose_device(device))
        else:
            self.network, self.tokenizer = source.model, checked(source.tokenizer)
        self.max_tokens = min(max_tokens, token_limit(self.network, self.tokenizer))
        self.dtype = torch.bfloat16 if bfloat16 else None
        self.has_read = False  # only the first texts are checked, since later ones are their edits
        added = self.tokenizer.added_tokens_decoder.values()
        self._special = re.compile("|".join(re.escape(t.content) for t in added if t.special))

    def _loader(self, config: Any) -> Any:
        """Choose the library's class for a model, or refuse one of the wrong kind."""
        raise NotImplementedError

    def _load(self, name: str, device: str) -> tuple[Any, Any]:
        kind = self._loader(fetch(transformers.AutoConfig, name))
        tokenizer = checked(fetch(transformers.AutoTokenizer, name))
        network, loaded = fetch(kind, name, dtype=torch.float32, output_loading_info=True)
        if loaded["missing_keys"]:
            raise InputError(
                f"{name} lacks the weights {min(loaded['missing_keys'])!r}, so it would answer at "
                "random. Give a model that was trained for this."
            )
        return network.to(device), tokenizer

    def _without_commands(self, text: str) -> str:
        """Break up anything, such as ``</s>``, that the tokenizer would take for a command."""

        def broken_up(found: re.Match[str]) -> str:
            command = found[0]
            return f"{command[0]} {command[1:]}" if command else ""

        return self._special.sub(broken_up, text)

    def _ids(self, text: str, special: bool = False) -> list[int]:
        return self.tokenizer(text, add_special_tokens=special, verbose=False)["input_ids"]

    def _check_readable(self, texts: Iterable[str]) -> None:
        """Refuse texts that are mostly unknown. One token can hide many, so count characters."""
        if self.has_read:
            return
        texts, given, known = list(texts), 0, 0
        for text in texts[:: 1 + len(texts) // _SAMPLED_TEXTS]:
            text = self._without_commands(text[:_SAMPLED_CHARACTERS])
            read = self.tokenizer.decode(self._ids(text), skip_special_tokens=True)
            given, known = given + len("".join(text.split())), known + len("".join(read.split()))
        if known < given / 2:
            raise InputError(
                f"The model cannot read these texts: {1 - known / given:.0%} of their characters "
                "become unknown tokens. Give a model that was trained on their language."
            )
        self.has_read = True


class Classifier(Pretrained):
    """A sequence classifier, as a function from texts to the chance of each of its own classes."""

    def _loader(self, config: Any) -> Any:
        _check_classifier(config)
        return transformers.AutoModelForSequenceClassification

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
        self._check_readable(chain(*firsts, texts))
        numbers, distinct = pd.factorize(pd.Series(zip(*firsts, texts, strict=True)))
        tokens, kinds = [], []
        for row in distinct:
            sides = ([self._without_commands(text)] for text in row)
            one = self.tokenizer(*sides, truncation=True, max_length=self.max_tokens)
            tokens.append(np.array(one["input_ids"][0], np.int32))
            kinds += [np.array(ids, np.int32) for ids in one.get("token_type_ids", [])]
        found = logits(self.network, tokens, kinds, dtype=self.dtype, progress=True)
        return pd.DataFrame(found.double().softmax(dim=1).numpy()[numbers], columns=self.classes)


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
