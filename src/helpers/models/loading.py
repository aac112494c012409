"""Load a part of a model from a hub id or a folder, or say why it cannot be used."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import transformers
from safetensors import SafetensorError

from helpers.errors import InputError

_LIMITS = ("max_position_embeddings", "max_seq_len", "max_encoder_position_embeddings")
_NO_TOKENIZER = (
    "The model has no tokenizer, so it could read no word. Save the one that it was trained with "
    "beside its weights: tokenizer.save_pretrained(FOLDER)."
)


@contextmanager
def quietly() -> Iterator[None]:
    """Silence the library's loading reports: a new head on a pretrained encoder is the point."""
    logging = transformers.logging
    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if bars:
            logging.enable_progress_bar()


def fetch(kind: Any, name: str, advice: str = "", **options: Any) -> Any:
    """Call `kind.from_pretrained`, without running any code that comes with the model."""
    place = os.path.expanduser(name)  # noqa: PTH111
    try:
        with quietly():
            loaded = kind.from_pretrained(place, trust_remote_code=False, **options)
    except (OSError, ValueError, ImportError, SafetensorError) as error:
        found = isinstance(error, ValueError) or os.path.isdir(place)  # noqa: PTH112
        if found and transformers.utils.find_adapter_config_file(place):
            raise InputError(
                f"{name} is an adapter, such as LoRA, and not a whole model. Merge it into its "
                "base with peft's merge_and_unload(), and save the result and its tokenizer."
            ) from error
        what = "encoder" if kind is transformers.AutoModel else "model"
        cause = str(error).strip().splitlines()[0]
        if kind is transformers.AutoTokenizer and not _has_tokenizer_files(place):
            raise InputError(f"{_NO_TOKENIZER} {cause}") from error
        if kind is transformers.AutoTokenizer:
            raise InputError(f"Cannot load the tokenizer of {name!r}: {cause}") from error
        raise InputError(
            f"Cannot load the {what} {name!r}: {cause} Give the hub id or folder of a model that "
            f"needs no code of its own.{advice}"
        ) from error
    if kind is transformers.AutoConfig and getattr(loaded, "quantization_config", None):
        raise InputError(
            f"{name} is quantised, and a hub id or folder is computed in float32. Give the model "
            "that it was made from, or load it as a transformers pipeline and pass that in Python."
        )
    return loaded


def _has_tokenizer_files(place: str) -> bool:
    """Look in a folder. Of a hub id we cannot tell, and so do not say that it has none."""
    if not (folder := Path(place)).is_dir():
        return True
    return any(any(folder.glob(pattern)) for pattern in ("tokenizer*", "vocab*", "*.model"))


def checked(tokenizer: Any) -> Any:
    """Refuse the tokenizer that the library makes up, of special tokens, when it finds no files."""
    if tokenizer is None or len(tokenizer.get_vocab()) < len(tokenizer.added_tokens_decoder) + 2:
        raise InputError(_NO_TOKENIZER)
    return tokenizer


def token_limit(network: Any, tokenizer: Any) -> int:
    """Give the most tokens that a model can read."""
    config = network.config.get_text_config()
    limits = [tokenizer.model_max_length, *(getattr(config, name, None) for name in _LIMITS)]
    for name, table in network.named_modules():
        if name.endswith(".position_embeddings") and getattr(table, "padding_idx", None):
            limits.append(len(table.weight) - table.padding_idx - 1)  # RoBERTa counts on from it
    return min(limit for limit in limits if limit and limit > 0)  # -1 stands for no limit
