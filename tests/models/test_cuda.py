"""What only a GPU can check. Each result is set beside the CPU's, or beside an unbroken run."""

import numpy as np
import pytest
import torch
import transformers

from helpers import load_corpus
from helpers.models import devices, encoders, monitor, prediction
from helpers.models.pretrained import Classifier
from helpers.models.prompting import LanguageModel
from helpers.runs import Store, Training
from helpers.runs.records import weights_folder

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.fixture
def spec(own_file):
    settings = {"epochs": 3, "learning_rate": 3e-3, "batch_size": 16, "max_length": 32}
    return Training(corpus=own_file, model="small", schedule="linear", **settings)


@pytest.mark.parametrize("precision", ["bfloat16", "float16"])
def test_it_learns_in_mixed_precision(spec, precision, monkeypatch):
    from accelerate.state import AcceleratorState

    if precision == "float16":  # as on a card that is too old for bfloat16
        monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)
    elif devices.half_precision("cuda") != torch.bfloat16:
        pytest.skip("needs a GPU with bfloat16")
    AcceleratorState._reset_state(True)
    scores = Store(device="auto").evaluate(spec.on())
    hardware = scores.records[0].manifest["hardware"]
    assert scores.accuracy > 0.85
    assert (hardware["device"], hardware["precision"]) == ("cuda", f"torch.{precision}")


def test_one_process_trains_on_either_device(spec):
    for seed, device in enumerate(["cpu", "cuda", "cpu"]):
        scores = Store(device=device).evaluate(spec.replace(seed=seed).on())
        assert scores.accuracy > 0.85
        assert scores.records[0].manifest["hardware"]["device"] == device


def test_scores_are_those_of_the_cpu(spec):
    folder = weights_folder(Store(device="cuda").train(spec))
    texts = load_corpus(spec.corpus).test.text.tolist()
    on_gpu, on_cpu = (prediction.score(folder, texts, device=d) for d in ("cuda", "cpu"))
    np.testing.assert_allclose(on_gpu, on_cpu, atol=0.05)
    on_gpu, on_cpu = (Classifier(folder, device=d)(texts) for d in ("cuda", "cpu"))
    np.testing.assert_allclose(on_gpu, on_cpu, atol=1e-4)  # a user's model stays in float32


def test_a_language_model_answers_as_on_the_cpu(tmp_path):
    texts = ["a warm film", "a dull film", "not a warm film at all"]
    tokenizer = encoders.word_tokenizer([*texts, "is it good ? yes no"] * 2)
    config = transformers.GPT2Config(vocab_size=len(tokenizer), n_embd=16, n_layer=2, n_head=2)
    transformers.GPT2LMHeadModel(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    asked = ("is it good ? {text} ?", {"text": texts}, ["yes", "no", "not at all"])
    on_gpu, on_cpu = (LanguageModel(tmp_path, device=d).choose(*asked) for d in ("cuda", "cpu"))
    np.testing.assert_allclose(on_gpu, on_cpu, atol=1e-4)


def test_a_twin_is_never_pushed(spec):
    twin, store = spec.replace(mitigation="hide_cue"), Store(device="cuda")
    up, down = (store.evaluate(twin.on(view=view)) for view in ("push_up", "push_down"))
    np.testing.assert_array_equal(up.scores, down.scores)


def test_an_interrupted_run_resumes(spec, monkeypatch, tmp_path):
    steps, on_step_begin = [], monitor.Monitor.on_step_begin

    def stop_once(self, args, state, *rest, **options):
        steps.append(state.global_step)
        if len(steps) == 20:
            raise KeyboardInterrupt
        on_step_begin(self, args, state, *rest, **options)

    monkeypatch.setattr(monitor.Monitor, "on_step_begin", stop_once)
    with pytest.raises(KeyboardInterrupt):
        Store(device="cuda").train(spec)
    resumed = Store(device="cuda").evaluate(spec.on())
    assert steps[20:] == list(range(14, 42))  # from the end of the first epoch

    monkeypatch.setenv("STOPWORD_BIAS_HOME", str(tmp_path))
    unbroken = Store(device="cuda").evaluate(spec.on())
    np.testing.assert_allclose(resumed.scores, unbroken.scores, atol=0.05)
