import json
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers

from helpers import InputError, load_corpus
from helpers.models import batches, devices, encoders, prediction, training
from helpers.runs import Store, Training
from helpers.runs.records import weights_folder

SETTINGS = {
    "model": "small",
    "epochs": 3,
    "learning_rate": 3e-3,
    "batch_size": 16,
    "max_length": 24,
    "schedule": "linear",
}


@pytest.fixture
def store():
    return Store(device="cpu", progress=False)


@pytest.mark.parametrize(("file", "view"), [("own_file", "ssw"), ("three_classes", "standard")])
def test_it_learns_and_keeps_the_best_epoch(store, file, view, request):
    spec = Training(corpus=request.getfixturevalue(file), view=view, curve_points=2, **SETTINGS)
    curve = store.train(spec).table
    ends = curve[curve.epoch % 1 == 0]
    assert len(curve) == 6
    assert curve.index[curve.kept].tolist() == [ends.validation_accuracy.idxmax()]
    later = Store(progress=False)  # the weights outlast the store that trained them
    assert later.evaluate(spec.on(split="validation")).accuracy == ends.validation_accuracy.max()
    assert later.evaluate(spec.on()).accuracy > 0.85
    assert not later.train(spec).fresh
    assert not any((store.folder / "checkpoints").iterdir())


def test_a_cpu_computes_in_bfloat16_when_asked(store, own_file):
    full = Training(corpus=own_file, **SETTINGS)
    half = store.evaluate(full.replace(bfloat16=True).on())
    assert half.accuracy > 0.85
    assert half.records[0].manifest["hardware"]["precision"] == "torch.bfloat16"
    assert 0 < np.abs(half.scores - store.evaluate(full.on()).scores).mean() < 0.2


def test_patience_stops_early_and_a_search_chooses_on_validation(store, own_file):
    spec = Training(corpus=own_file, patience=1, train_size=100, **SETTINGS | {"epochs": 6})
    best, table = store.search(spec, learning_rates=[1e-9, 5e-3], batch_sizes=[8])
    assert (best.learning_rate, best.batch_size, len(table)) == (5e-3, 8, 2)
    stuck = store.train(best.replace(learning_rate=1e-9))
    assert (stuck.table.epoch.tolist(), stuck.manifest["n"]) == ([1, 2], 100)
    assert not list(store.folder.glob("evaluation/*"))


def test_seeds_differ_and_a_blind_model_is_never_pushed(store, own_file):
    spec = Training(corpus=own_file, mitigation="drop_stop_words", **SETTINGS)
    up, down = (store.evaluate(spec.on(view=v), seeds=[1, 2]) for v in ("push_up", "push_down"))
    np.testing.assert_array_equal(up.scores, down.scores)
    assert not np.allclose(*(member.scores for member in up.members))


def test_a_local_encoder_starts_pretrained_or_random(store, own_file):
    first = Training(corpus=own_file, **SETTINGS)
    folder = weights_folder(store.train(first))
    frozen = first.replace(model=folder, pretrained=True, learning_rate=1e-9, epochs=1)
    original, kept, random = (
        store.evaluate(spec.on()).scores
        for spec in (first, frozen, frozen.replace(pretrained=False))
    )
    np.testing.assert_allclose(kept, original, atol=1e-3)
    assert np.ptp(random) < np.ptp(original) / 5
    with pytest.raises(InputError, match="reads at most 24 tokens"):
        store.train(frozen.replace(max_length=512))


ARCHITECTURES = {
    "distilbert": {"dim": 32, "n_layers": 1, "n_heads": 2, "hidden_dim": 32},
    "gpt2": {"n_embd": 32, "n_layer": 1, "n_head": 2},
    "xlnet": {"d_model": 32, "n_layer": 1, "n_head": 2, "d_inner": 32},
}


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_another_architecture_trains(store, own_file, tmp_path, kind):
    tokenizer = encoders.word_tokenizer(load_corpus(own_file).train.text.tolist())
    tokenizer.save_pretrained(tmp_path)
    side = "left" if kind == "xlnet" else "right"
    transformers.AutoTokenizer.from_pretrained(tmp_path, padding_side=side).save_pretrained(
        tmp_path
    )
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), **ARCHITECTURES[kind]
    )
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    spec = Training(corpus=own_file, **SETTINGS | {"model": tmp_path, "learning_rate": 1e-2})
    assert store.evaluate(spec.on()).accuracy > 0.85
    alone, padded = (store.model(spec)(["a film", *more]) for more in ([], ["a warm film of his"]))
    np.testing.assert_allclose(alone, padded[:1], atol=1e-5)


def test_a_gpu_gets_a_few_shapes():
    tokenizer = encoders.word_tokenizer(["a a"])
    tokenizer.model_max_length = 96
    padded = [batches.pad(tokenizer, [np.ones(size, int)], "cuda") for size in range(1, 97)]
    assert {one["input_ids"].shape[1] for one in padded} == {32, 64, 96}
    assert [int(one["attention_mask"].sum()) for one in padded] == list(range(1, 97))


def test_weights_and_offsets_reach_the_loss(own_file, tmp_path):
    corpus = load_corpus(own_file)
    rows, labels = corpus.train, corpus.train.label.to_numpy()
    recipe = training.Recipe(
        **SETTINGS | {"epochs": 1},
        pretrained=False,
        seed=0,
        attention_dropout=0,
        patience=None,
        curve_points=1,
    )

    def scores(name, **options):
        trained = training.train(
            recipe, rows, corpus.validation, tmp_path / name, classes=2, **options
        )
        return prediction.score(trained.folder, corpus.test.text.tolist())

    assert (scores("only ones count", weights=labels) > 0).all()
    assert (scores("ones come free", offsets=np.tile([0.0, 8.0], (len(rows), 1))) < 0).all()
    with pytest.raises(InputError, match="weights must be finite numbers of shape"):
        scores("wrong", weights=[1.0])


def test_skipping_unread_positions_changes_no_output_or_gradient():
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "vocab_size": 9}
    config = transformers.BertConfig(**shape, intermediate_size=8, initializer_range=0.5)
    model = transformers.AutoModelForSequenceClassification.from_config(config).double().eval()
    tokenizer = encoders.word_tokenizer(["a a"])
    tokens = [np.arange(1, length) for length in (9, 4, 6)]

    def outputs(rows):
        model.zero_grad()
        logits = model(**batches.pad(tokenizer, [tokens[row] for row in rows], "cpu")).logits
        logits.square().sum().backward()
        return [logits, *(parameter.grad for parameter in model.parameters())]

    expected = [outputs([0, 1, 2]), outputs([1])]
    encoders.skip_unread_positions(model)
    assert "forward" in vars(model.bert.encoder.layer[-1])
    torch.testing.assert_close([outputs([0, 1, 2]), outputs([1])], expected)


def test_batches_hold_every_row_once_with_little_padding():
    lengths = np.random.default_rng(0).integers(1, 200, 3210)
    tokens = [np.zeros(length) for length in lengths]
    order = batches.training_order(tokens, 16, seed=1, epoch=0)
    assert sorted(order) == list(range(3210))
    assert order != batches.training_order(tokens, 16, seed=1, epoch=1)
    assert 16 * lengths[order[:3200]].reshape(-1, 16).max(axis=1).sum() < 1.05 * lengths.sum()


KILLED_RUN = """
import os, sys
from helpers.models import monitor, training
from helpers.runs import Store, Training

training.CHECKPOINT_SECONDS = 0
on_save = monitor.Monitor.on_save

def die_before_marking(self, args, state, *rest, **options):
    if state.global_step == 20:  # in the second epoch, with a checkpoint not yet marked whole
        os._exit(9)
    on_save(self, args, state, *rest, **options)

monitor.Monitor.on_save = die_before_marking
Store(device="cpu").train(Training(corpus=sys.argv[1], **{settings}))
"""


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_predictions(store, own_file, monkeypatch, tmp_path):
    code = KILLED_RUN.format(settings=SETTINGS)
    killed = subprocess.run([sys.executable, "-c", code, own_file], capture_output=True, text=True)
    assert killed.returncode == 9, killed.stderr

    (marker,) = store.folder.glob("checkpoints/*/*/*/monitor.json")
    state = json.loads(marker.read_text())
    assert state["cpu_seconds"] > 0
    marker.write_text(json.dumps(state | {"seconds": 2e6, "cpu_seconds": 1e6}))

    steps, pad = [], training.pad
    monkeypatch.setattr(
        training, "pad", lambda *given, **how: steps.append(1) or pad(*given, **how)
    )
    spec = Training(corpus=own_file, **SETTINGS)
    resumed, curve = store.evaluate(spec.on()), store.train(spec).table
    assert len(steps) == 42 - 19
    manifest = store.train(spec).manifest
    assert 1e6 < manifest["cpu_seconds"] < 2e6 < manifest["seconds"]

    monkeypatch.setenv("STOPWORD_BIAS_HOME", str(tmp_path))
    unbroken = Store(device="cpu", progress=False)
    np.testing.assert_array_equal(resumed.scores, unbroken.evaluate(spec.on()).scores)
    assert curve.equals(unbroken.train(spec).table)


def test_a_gpu_that_fails_when_tried_is_passed_over_in_one_line(monkeypatch, capsys):
    def too_old(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nMore advice")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", too_old)
    devices._best_device.cache_clear()
    assert [devices.choose_device("auto") for _ in range(2)] == ["cpu", "cpu"]
    (line,) = capsys.readouterr().err.splitlines()
    assert all(part in line for part in ("cpu", "no kernel image", "pytorch.org"))
    with pytest.raises(InputError, match="cannot run on it"):
        devices.choose_device("cuda")


@pytest.mark.parametrize(("terminal", "seconds"), [(True, 1), (False, 60)])
def test_a_log_is_not_flooded_with_progress(monkeypatch, terminal, seconds):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with devices.progress_bar(True, total=10) as bar:
        assert (bar.mininterval, bar.delay) == (seconds, seconds)


def test_an_absent_device_is_an_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    for name in ("cuda", "mps"):
        with pytest.raises(InputError, match=f"device '{name}' was asked for"):
            Store(device=name)
