import numpy as np
import pandas as pd
import pytest

from helpers import InputError, study
from helpers.bias import mitigation
from helpers.runs import Store, Training
from helpers.runs.computing import Computer
from helpers.runs.corrections import Subtraction
from helpers.runs.fitting import Machine


@pytest.fixture
def planted():
    """The word "and" agrees with the label 80% of the time, and ten copies overstate it."""
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, 4000)
    says_and = labels ^ (random.random(4000) < 0.2)
    return pd.DataFrame({"text": np.where(says_and, "and " * 10, "but " * 10), "label": labels})


def test_the_shortcut_model_is_calibrated(planted):
    chances = np.exp(mitigation.shortcut_log_probabilities(planted))
    np.testing.assert_allclose(chances.max(axis=1), 0.8, atol=0.03)


def test_a_rows_own_label_does_not_leak_into_its_score():
    words = [f"w{i}" for i in range(400)]
    rows = pd.DataFrame({"text": words, "label": np.arange(400) % 2})
    np.testing.assert_allclose(np.exp(mitigation.shortcut_log_probabilities(rows, words)), 0.5)


def test_reweighted_labels_are_independent_of_the_shortcut(planted):
    weights = mitigation.example_weights(
        mitigation.shortcut_log_probabilities(planted), planted.label
    )
    assert weights.mean() == pytest.approx(1)
    for _, group in planted.assign(weight=weights).groupby("text"):
        assert np.average(group.label, weights=group.weight) == pytest.approx(0.5, abs=0.03)


def test_the_slope_ignores_what_being_right_contributes():
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, 5000)
    feature = labels + random.normal(size=5000)
    logits = 6 * labels + 0.5 * feature + random.normal(size=5000)
    assert mitigation.within_class_slope(logits, feature, labels) == pytest.approx(0.5, abs=0.04)
    with pytest.raises(InputError, match="one length"):
        mitigation.within_class_slope(logits[1:], feature, labels)
    with pytest.raises(InputError, match="does not vary"):
        mitigation.within_class_slope(logits, labels, labels)


def test_subtraction_needs_only_records_and_fits_on_unreserved_validation_rows():
    store = Store()  # no corpus and no weights are at hand
    spec = study.RIT_TINY.training("imdb", mitigation="subtraction").on(split="validation")
    computer = Computer(store.shelf, store.corpora, Machine())
    fitted, _ = Subtraction().fit(computer, study.RIT_TINY.training("imdb"))
    assert fitted == pytest.approx(store.train(spec.training).table.iloc[0].to_dict())
    fixed, feature = map(store.evaluate, [spec, spec.replace(training=Training(corpus="imdb"))])
    free = ~fixed.gold.reserved
    assert store.train(spec.training).manifest["n"] == free.sum() < 5000
    left = mitigation.within_class_slope(
        fixed.scores[free], feature.scores[free], fixed.labels[free]
    )
    assert left == pytest.approx(0, abs=1e-6)
    assert store.evaluate(spec.replace(split="test", size=2000)).records[0].fresh


@pytest.mark.parametrize("method", ["product_of_experts", "reweighting"])
def test_training_methods_take_a_planted_shortcut_out(method, planted, tmp_path):
    names = [f" film{i}" for i in range(len(planted))]
    planted.assign(text=planted.text + names)[:1500].to_csv(tmp_path / "rows.csv", index=False)
    plain = Training(
        corpus=tmp_path / "rows.csv",
        model="small",
        epochs=1,
        learning_rate=3e-3,
        batch_size=32,
        schedule="linear",
    )
    store = Store(progress=False)

    def push(spec):
        up, down = (store.evaluate(spec.on(view=v)).probabilities for v in ("push_up", "push_down"))
        return np.mean(up - down)

    assert abs(push(plain.replace(mitigation=method))) < 0.1 < 0.3 < push(plain)
