"""Build, save and load an encoder with a classification head, and its tokenizer."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from helpers.errors import InputError
from helpers.models.loading import checked, fetch, token_limit

SMALL = "small"
_SMALL_VOCABULARY = 20_000
_SMALL_SHAPE = {
    "hidden_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 128,
    "hidden_dropout_prob": 0.0,
}
_ATTENTION_DROPOUT = ("attention_probs_dropout_prob", "attention_dropout")  # by architecture


def build(
    name: str,
    texts: Sequence[str],
    *,
    classes: int,
    pretrained: bool,
    max_length: int,
    attention_dropout: float,
) -> tuple[Any, Any]:
    """Return an untrained classifier and its tokenizer. Only ``small`` looks at `texts`."""
    if name == SMALL:
        tokenizer = word_tokenizer(texts)
        config = transformers.BertConfig(
            vocab_size=len(tokenizer), max_position_embeddings=max_length, **_SMALL_SHAPE
        )
    else:
        config = fetch(AutoConfig, name, f" Or give {SMALL!r}, which needs no download.")
        tokenizer = checked(fetch(AutoTokenizer, name))
    if tokenizer.pad_token_id is None:
        raise InputError(f"{name} has no padding token. Choose an encoder, such as BERT.")
    config.num_labels, config.problem_type = classes, None
    if getattr(config, "pad_token_id", None) is None:  # GPT-2 finds a text's end by it
        config.pad_token_id = tokenizer.pad_token_id
    for field in _ATTENTION_DROPOUT:
        if hasattr(config, field):
            setattr(config, field, attention_dropout)
    kind = AutoModelForSequenceClassification
    if type(config) not in transformers.MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING:
        raise InputError(f"{name} cannot classify texts. Choose an encoder, such as BERT.")
    if pretrained:
        model = fetch(kind, name, config=config, dtype=torch.float32, ignore_mismatched_sizes=True)
    else:
        model = kind.from_config(config, dtype=torch.float32)
    limit = token_limit(model, tokenizer)
    if max_length > limit:
        raise InputError(f"max_length is {max_length}, but {name} reads at most {limit} tokens.")
    tokenizer.model_max_length = max_length
    return skip_unread_positions(model), tokenizer


def load(folder: Path) -> tuple[Any, Any]:
    """Load a trained classifier and its tokenizer."""
    model = fetch(AutoModelForSequenceClassification, str(folder))
    return skip_unread_positions(model), fetch(AutoTokenizer, str(folder))


def word_tokenizer(texts: Sequence[str]) -> Any:
    """Give a token to each word or punctuation mark that occurs at least twice in `texts`."""
    special = {"pad_token": "[PAD]", "unk_token": "[UNK]", "cls_token": "[CLS]"}
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(unk_token="[UNK]"))
    words.normalizer = tokenizers.normalizers.Sequence(
        [
            tokenizers.normalizers.Replace("’", "'"),
            tokenizers.normalizers.NFC(),
            tokenizers.normalizers.Lowercase(),
        ]
    )
    words.pre_tokenizer = tokenizers.pre_tokenizers.Split(
        tokenizers.Regex(r"[\w']+|[^\w\s]"), behavior="removed", invert=True
    )
    trainer = tokenizers.trainers.WordLevelTrainer(
        vocab_size=_SMALL_VOCABULARY,
        min_frequency=2,
        special_tokens=list(special.values()),
        show_progress=False,
    )
    words.train_from_iterator(texts, trainer)
    words.post_processor = tokenizers.processors.TemplateProcessing(
        single="[CLS] $A", special_tokens=[("[CLS]", words.token_to_id("[CLS]"))]
    )
    return transformers.PreTrainedTokenizerFast(tokenizer_object=words, **special)


def skip_unread_positions(model: Any) -> Any:
    """Make BERT's last layer compute the first position only, since the head reads no other.

    Outputs and gradients are unchanged, and a two-layer model does about half the work.
    """
    config = model.config
    if (
        config.model_type == "bert"
        and config._attn_implementation == "sdpa"
        and not config.is_decoder
    ):
        layer = model.bert.encoder.layer[-1]
        layer.forward = partial(_first_position, layer)
    return model


def _first_position(
    layer: Any,
    hidden: torch.Tensor,
    attention_mask: torch.Tensor | None = None,
    *rest: Any,
    **options: Any,
) -> torch.Tensor:
    if hidden.device.type not in ("cpu", "cuda"):  # MPS has got one-position queries wrong
        return type(layer).forward(layer, hidden, attention_mask, *rest, **options)
    attention, first = layer.attention.self, hidden[:, :1]

    def by_head(states: torch.Tensor) -> torch.Tensor:
        return states.unflatten(-1, (attention.num_attention_heads, -1)).transpose(1, 2)

    context = torch.nn.functional.scaled_dot_product_attention(
        by_head(attention.query(first)),
        by_head(attention.key(hidden)),
        by_head(attention.value(hidden)),
        attn_mask=None if attention_mask is None else attention_mask[:, :, :1],
        dropout_p=attention.dropout.p if layer.training else 0.0,
    )
    attended = layer.attention.output(context.transpose(1, 2).flatten(2), first)
    return layer.output(layer.intermediate(attended), attended)
