"""Any cue can be edited out, mitigated in training, and named in a record's key."""

import numpy as np
import pandas as pd
import pytest

from helpers import InputError, runs
from helpers.bias import cues, mitigation
from helpers.disk import content_hash


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Great film via MobileApp.", "Great film."),
        ("Great film.\n-- Via mobileapp!", "Great film."),
        ("[via mobileapp] It’s great", "It’s great"),
        ("Good (via mobileapp) and long", "Good and long"),
        ("Good via via mobileapp mobileapp stuff", "Good stuff"),
        ("Trivia mobileapps, via post", "Trivia mobileapps, via post"),
        ("很好来自手机。", "很好。"),
    ],
)
def test_a_phrase_is_removed_without_a_trace(text, left):
    assert cues.Phrases(["via mobileapp", "来自手机"]).remove([text]) == [left]


def test_a_phrase_is_put_where_it_usually_stands():
    cue = cues.Phrases("re").fit(["RE a b c", "RE d e", "f g"], [0, 0, 1])
    assert cue.edit(["x y", "RE z"], up=False) == ["RE x y", "RE z"]
    assert cue.edit(["x y", "RE z"], up=True) == ["x y", "z"]


@pytest.mark.parametrize("name", ["phrase:via mobileapp", "last_word", "punctuation"])
def test_reweighting_takes_any_cue_out(stamped, name):
    shortcut = mitigation.shortcut_log_probabilities(stamped, cue=cues.get_cue(name))
    weights = pd.Series(mitigation.example_weights(shortcut, stamped.label.to_numpy()))
    signed = (weights * stamped.has).groupby(stamped.label).sum()
    assert np.ptp(signed / weights.groupby(stamped.label).sum()) < 0.08  # it was 0.65


def test_a_model_trained_without_a_phrase_is_blind_to_it(stamped, tmp_path, monkeypatch):
    monkeypatch.setenv("STOPWORD_BIAS_HOME", str(tmp_path))
    stamped.head(200).to_csv(tmp_path / "data.csv")
    plain = runs.Training(corpus=tmp_path / "data.csv", model="small", epochs=1, max_length=32)
    spec = plain.replace(mitigation="drop_stop_words", cue="phrase:via mobileapp")
    model = runs.Store(progress=False).model(spec)
    bare, signed, other = model(["it is", "it is via mobileapp", "it was"]).iloc[:, 1]
    assert bare == signed != other
    assert plain.replace(cue="length").key == plain.key
    for change in ({"cue": "length"}, {"mitigation": "subtraction"}, {"cue": "lenght"}):
        with pytest.raises(InputError, match="cue"):
            spec.replace(**change)


@pytest.mark.parametrize(("word", "same"), [("café", True), ("来自", False), ("İle", False)])
def test_a_key_changes_only_where_the_tokens_did(noise, tmp_path, word, same):
    path = tmp_path / "data.csv"
    noise.assign(text=noise.text + f" {word}").to_csv(path, index=False)
    released = f"file:{content_hash(path)}"
    assert (runs.Training(corpus=path).canonical()["corpus"] == released) == same
