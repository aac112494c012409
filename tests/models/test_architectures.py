"""Tiny networks with random weights, against one plain, unpadded, uncached pass of each text."""

import json
from functools import cache
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import tokenizers
import torch
import transformers

import helpers
from helpers import InputError
from helpers.models import likelihood, pretrained
from helpers.models.adapters import load_model
from helpers.models.choosing import load_chooser
from helpers.models.pretrained import Classifier
from helpers.models.prompting import LanguageModel

TEXTS = ["a good film", "a dull film", "no", "it is not a good film at all", "a good plot", ""]
PROMPT = "is it good : {text} ?\n"
ANSWERS = ["yes", "no", "not at all", "not a film", "it is good at all"]
SHAPE = {
    "hidden_size": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 16,
    "initializer_range": 0.4,
}
LLAMA = SHAPE | {"num_key_value_heads": 2, "head_dim": 8}
WINDOW = LLAMA | {"sliding_window": 4}
BART = {"d_model": 16, "init_std": 0.4} | {
    f"{side}_{name}": 2
    for side in ("encoder", "decoder")
    for name in ("layers", "attention_heads", "ffn_dim")
}
T5 = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 2, "decoder_start_token_id": 1}
CLASSIFIERS = {
    "bert": SHAPE,
    "roberta": SHAPE,
    "fnet": {name: SHAPE[name] for name in SHAPE if name != "num_attention_heads"},
    "convbert": SHAPE | {"embedding_size": 16},
    "canine": SHAPE | {"num_hash_buckets": 64, "max_position_embeddings": 64},
    "deberta-v2": SHAPE,
    "gpt2": SHAPE,
    "xlnet": {"d_model": 16, "n_layer": 2, "n_head": 2, "d_inner": 16, "initializer_range": 0.4},
    "bart": BART,
}
LANGUAGE_MODELS = {
    **dict.fromkeys(["gpt2", "gpt_neox"], SHAPE),
    **dict.fromkeys(["llama", "qwen2", "qwen3", "phi3"], LLAMA),
    **dict.fromkeys(["mistral", "gemma2", "gemma3_text"], WINDOW),
    "mamba": {"hidden_size": 16, "num_hidden_layers": 2, "initializer_range": 0.4},
    "bamba": LLAMA
    | {"attn_layer_indices": [1], "mamba_n_heads": 2, "mamba_d_state": 4, "mamba_chunk_size": 4},
    "jamba": LLAMA | {"attn_layer_period": 2, "attn_layer_offset": 1, "num_experts": 2},
    "recurrent_gemma": LLAMA | {"lru_width": 16, "block_types": ["recurrent", "attention"]},
    "t5": T5,
    "bart": BART,
}


def new_tokenizer(template="<s> $A </s>", **options):
    """Like Llama 2's, it spells a word after a space otherwise than after a line break."""
    words = sorted(set(" ".join([*TEXTS, *ANSWERS, ": ?"]).split()))
    special = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    tokens = [*special.values(), "\n", "▁", *words, *(f"▁{word}" for word in words)]
    inner = tokenizers.Tokenizer(
        tokenizers.models.WordLevel({token: n for n, token in enumerate(tokens)}, "<unk>")
    )
    split = tokenizers.pre_tokenizers
    inner.pre_tokenizer = split.Sequence([split.Metaspace(), split.Split("\n", "isolated")])
    inner.decoder = tokenizers.decoders.Metaspace()
    inner.post_processor = tokenizers.processors.TemplateProcessing(
        template, special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    return transformers.PreTrainedTokenizerFast(tokenizer_object=inner, **special, **options)


def pipeline(kind, talks=False, tokenizer=None, **changes):
    """What we use of a pipeline. Its network is left in training mode, with dropout on."""
    torch.manual_seed(0)
    tokenizer = tokenizer or new_tokenizer()
    ids = {"vocab_size": len(tokenizer), "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
    shape = (LANGUAGE_MODELS if talks else CLASSIFIERS)[kind]
    config = transformers.AutoConfig.for_model(kind, **ids | shape | changes)
    task = "Seq2SeqLM" if config.is_encoder_decoder else "CausalLM"
    auto = getattr(transformers, f"AutoModelFor{task if talks else 'SequenceClassification'}")
    return SimpleNamespace(model=auto.from_config(config).train(), tokenizer=tokenizer, task="")


def saved(piped, folder):
    piped.model.save_pretrained(folder)
    piped.tokenizer.save_pretrained(folder)
    return folder


@torch.no_grad()
def plain_chances(piped, text, **options):
    inputs = piped.tokenizer(text, return_tensors="pt", **options)
    return piped.model.eval()(**inputs).logits[0].softmax(-1).numpy()


@torch.no_grad()
def plain_likelihood(piped, question, answer):
    network, tokenizer = piped.model.eval(), piped.tokenizer
    if network.config.is_encoder_decoder:
        labels = torch.tensor([tokenizer(answer).input_ids[:-1]])
        found = network(**tokenizer(question, return_tensors="pt"), labels=labels).logits[0]
        return found.log_softmax(-1).gather(1, labels.T).sum().item()
    start, ids = len(tokenizer(question).input_ids) - 1, tokenizer(question + answer).input_ids[:-1]
    found = network(torch.tensor([ids]), use_cache=False).logits[0].log_softmax(-1)
    return sum(found[at - 1, ids[at]].item() for at in range(start, len(ids)))


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_a_classifier_gives_each_text_its_own_score(kind, side):
    piped = pipeline(kind, tokenizer=new_tokenizer(padding_side=side))
    found = Classifier(piped)(TEXTS).to_numpy()
    assert piped.model.training
    readable = [0, 1, 3, 4] if kind == "canine" else range(len(TEXTS))  # it needs four tokens
    expected = np.array([plain_chances(piped, TEXTS[row]) for row in readable])
    assert np.ptp(expected[:, 0]) > 1e-3
    assert found[readable] == pytest.approx(expected, abs=1e-5)
    assert np.isfinite(found).all()


def test_a_classifier_with_no_padding_token_reads_an_empty_text():
    piped = pipeline("gpt2", tokenizer=new_tokenizer("$A"), pad_token_id=None)
    found = Classifier(piped)(TEXTS).to_numpy()
    assert found[:2] == pytest.approx(np.array([plain_chances(piped, t) for t in TEXTS[:2]]))
    assert np.isfinite(found).all()


@pytest.mark.parametrize("kind", LANGUAGE_MODELS)
def test_a_language_model_gives_each_answer_its_own_score(kind):
    piped = pipeline(kind, talks=True)
    for answers in (ANSWERS, ANSWERS[:2]):  # of several tokens, and of one
        found = LanguageModel(piped).log_likelihoods(PROMPT, {"text": TEXTS}, [answers] * 6)
        expected = [
            [plain_likelihood(piped, PROMPT.format(text=text), answer) for answer in answers]
            for text in TEXTS
        ]
        assert np.array(found) == pytest.approx(np.array(expected), abs=1e-4)


def test_every_architecture_that_is_cached_is_tested():
    assert set(likelihood.CACHED) <= set(LANGUAGE_MODELS)


def test_the_answers_share_is_that_of_the_first_texts():
    piped = pipeline("llama", talks=True)
    logs = [
        [plain_likelihood(piped, PROMPT.format(text=t), a) for a in ANSWERS[:2]] for t in TEXTS[:2]
    ]
    model = load_model(piped, ANSWERS[:2], prompt=PROMPT)
    model(TEXTS[:2]), model(TEXTS[2:])
    assert model.answer_share == pytest.approx(np.exp(logs).sum(axis=1).mean(), rel=1e-4)
    names = {"wrong": "no", "right": "yes"}
    chooser = load_chooser(piped, prompt=PROMPT, class_names=names, notes=[])
    chooser([TEXTS[:2]], {})
    assert chooser.answer_share == pytest.approx(model.answer_share)


def test_robertas_positions_start_after_its_padding_token():
    piped, text = pipeline("roberta", max_position_embeddings=130), "a good film " * 60
    model = Classifier(piped)
    assert model.max_tokens == 128
    expected = plain_chances(piped, text, truncation=True, max_length=128)
    assert model([text]).to_numpy()[0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("kind", ["gpt2", "bart"])
def test_long_replies_are_cut_and_their_logits_come_a_few_at_a_time(kind):
    piped, held = pipeline(kind, talks=True, max_position_embeddings=128), []
    piped.model.register_forward_hook(lambda *call: held.append(call[-1].logits[..., 0].numel()))
    questions = [[f"{one} {'a good film ' * 33}" for one in ANSWERS] for _ in range(5)]
    questions[0][0] *= 50
    context = {"q": [*TEXTS[:2], TEXTS[4], "no no no", "a dull film " * 100]}
    chances = load_chooser(piped, prompt="is it {q} ?", notes=[])(questions, context)
    assert chances.reshape(5, 5).sum(axis=1) == pytest.approx(1)
    assert max(held) <= 512


def test_a_checkpoint_in_16_bits_is_computed_in_32_on_any_device(tmp_path, monkeypatch):
    piped = pipeline("bert")
    piped.model.bfloat16()
    monkeypatch.setattr(pretrained, "choose_device", lambda _: "meta")
    assert Classifier(saved(piped, tmp_path)).network.dtype == torch.float32


def chatting(opening):
    template = "{{ messages[0].content }} " + opening + "{{ '\\n' }}"
    return pipeline("llama", talks=True, tokenizer=new_tokenizer(chat_template=template))


@pytest.mark.parametrize(
    "opening", ["", "<think>\n\n</think>", "{% if enable_thinking %}<think>{% endif %}"]
)
def test_a_reasoning_block_may_be_closed_or_only_mentioned(opening):
    model = load_model(chatting(opening), ["no", "yes"], prompt="{text} ? <think> ")
    assert model(TEXTS).shape == (6, 2)


@cache
def fitted_cue():
    return helpers.fit_cue("phrase:at all", ["a film at all", "a film"] * 5, ["no", "yes"] * 5)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("bert", "has no tokenizer"),
        ("deberta-v2", "has no tokenizer"),
        ("gpt2", "has no tokenizer"),
        ("llama", "has no tokenizer"),
        ("t5", "has no tokenizer"),
        ("language", "cannot read these texts"),
        ("reasoning", "opens a reasoning block, <think>"),
        ("adapter", "Merge it"),
    ],
)
def test_a_model_that_cannot_read_or_answer_is_refused(fault, message, tmp_path, command):
    talks = fault not in ("bert", "deberta-v2")
    folder, rng = tmp_path / "model", np.random.default_rng(0)
    words = list("山水花鸟风月") if fault == "language" else TEXTS[3].split()
    texts = [" ".join(rng.choice(words, 9)) for _ in range(200)]
    pd.DataFrame({"text": texts, "label": ["no", "yes"] * 100}).to_csv(tmp_path / "rows.csv")
    if fault == "adapter":
        folder.mkdir()
        (folder / "adapter_config.json").write_text(json.dumps({"peft_type": "LORA"}))
    elif fault in ("language", "reasoning"):
        saved(chatting("<think>" if fault == "reasoning" else ""), folder)
    else:
        pipeline(fault, talks).model.save_pretrained(folder)
    prompt = PROMPT if talks else None
    asked = ["--prompt", prompt] if prompt else []
    status, _, errors = command("audit", tmp_path / "rows.csv", "--model", folder, *asked)
    assert (status, message in errors) == (2, True), errors
    with pytest.raises(InputError, match=message):
        helpers.push(folder, texts, fitted_cue(), prompt=prompt)
