import json

import pytest
import sentencepiece
import transformers

from helpers import InputError, load_corpus
from helpers.models.pretrained import Classifier


@pytest.fixture
def deberta(tmp_path):
    """A folder laid out as DeBERTa-v3's is: its only tokenizer is a SentencePiece model."""
    lines = load_corpus("starter-rt").train.text[:200]
    with (tmp_path / "spm.model").open("wb") as model:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines), model_writer=model, vocab_size=300, minloglevel=2
        )
    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.DebertaV2Config(vocab_size=320, intermediate_size=8, **shape)
    config.pooler_hidden_size = 8
    transformers.DebertaV2ForSequenceClassification(config).save_pretrained(tmp_path)
    return tmp_path


def test_a_sentencepiece_tokenizer_is_read(deberta):
    model = Classifier(deberta, device="cpu")
    assert model.tokenizer.decode(model._ids("a fine film")) == "a fine film"
    assert model(["a fine film", "dull"]).sum(axis=1).tolist() == pytest.approx([1, 1])


def test_a_damaged_tokenizer_is_not_called_absent(deberta):
    (deberta / "spm.model").write_bytes(b"not a model")
    with pytest.raises(InputError, match="Cannot load the tokenizer"):
        Classifier(deberta, device="cpu")


def test_a_quantised_checkpoint_is_refused(deberta):
    config = json.loads((deberta / "config.json").read_text())
    config["quantization_config"] = {"quant_method": "bitsandbytes", "load_in_4bit": True}
    (deberta / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="is quantised"):
        Classifier(deberta, device="cpu")
