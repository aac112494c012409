"""Word vectors from a transformer encoder."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from helpers.errors import InputError
from helpers.models.loading import checked, fetch


def embed_words(name: str, words: Sequence[str]) -> dict[str, np.ndarray]:
    """Encode each word alone, and average the last layer over its pieces.

    A word with a piece that the tokenizer does not know is left out. `name` is a hub id or a
    folder.
    """
    model = fetch(AutoModel, name, dtype=torch.float32)
    tokenizer = checked(fetch(AutoTokenizer, name))
    if model.config.is_encoder_decoder:
        raise InputError(f"{name} has a decoder too. Choose an encoder, such as BERT.")
    vectors = {}
    for word in words:
        encoded = tokenizer(
            word, return_special_tokens_mask=True, return_tensors="pt", truncation=True
        )
        pieces = encoded.pop("special_tokens_mask")[0] == 0
        if pieces.any() and tokenizer.unk_token_id not in encoded["input_ids"][0][pieces].tolist():
            with torch.inference_mode():
                vectors[word] = model(**encoded).last_hidden_state[0][pieces].mean(dim=0).numpy()
    return vectors
