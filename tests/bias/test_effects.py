import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import helpers


@pytest.fixture(scope="module")
def lines():
    return helpers.load_corpus("starter-rt").train[:1500]


@pytest.fixture(scope="module")
def cue(lines):
    return helpers.fit_cue("stopwords", lines.text, lines.label)


def linear(lines, *before):
    counts = CountVectorizer(analyzer=helpers.tokenise)
    return make_pipeline(*before, counts, LogisticRegression()).fit(lines.text, lines.label)


def test_the_effects_are_a_linear_models_own_weights(lines, cue):
    model = linear(lines)
    words = helpers.word_effects(model, lines.text[:60], cue)
    weights = pd.Series(model[-1].coef_[0], model[0].get_feature_names_out())[words.index]
    np.testing.assert_allclose(words.effect, weights - words.share @ weights, atol=1e-6)
    assert len(words) > 80
    assert "not" not in words.index
    pd.testing.assert_series_equal(words.lean, cue.weights[words.index], check_names=False)


def test_no_word_moves_a_blind_model(lines, cue):
    model = linear(lines, FunctionTransformer(cue.remove))
    assert not helpers.word_effects(model, lines.text[:20], cue).effect.any()


def test_a_cue_or_texts_with_nothing_to_redraw_are_refused(lines, cue):
    marks = helpers.fit_cue("punctuation", lines.text, lines.label)
    with pytest.raises(helpers.InputError, match="stop_words=WORDS"):
        helpers.word_effects(linear(lines), lines.text, marks)
    with pytest.raises(helpers.InputError, match="no stop word"):
        helpers.word_effects(linear(lines), ["Splendid!"], cue)
