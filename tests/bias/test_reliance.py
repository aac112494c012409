import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from helpers import LikelihoodRatio, fit_cue, load_corpus, load_stop_words, push, tokenise
from helpers.bias import reliance


def test_a_model_blind_to_stop_words_is_associated_and_not_pushed():
    imdb = load_corpus("starter")  # real imdb reviews
    train, test = imdb.train[:5000], imdb.test
    feature = LikelihoodRatio().fit(train.text, train.label).decision_function(test.text)
    cue = fit_cue("stopwords", train.text, train.label)
    found = {}
    for name, dropped in [("blind", list(load_stop_words())), ("seeing", None)]:
        words = TfidfVectorizer(tokenizer=tokenise, token_pattern=None, stop_words=dropped)
        model = make_pipeline(words, LogisticRegression()).fit(train.text, train.label)
        found[name] = (
            reliance.association(feature, model.predict(test.text), test.label),
            push(model, test.text[:300], cue),
        )
    assert found["blind"][0].interval[0] > 0.55
    assert (found["blind"][1].effect, found["blind"][1].pvalue) == (0, 1)
    assert found["seeing"][1].interval[0] > 0.03


def test_being_right_is_not_association():
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, 4000)
    predictions = labels ^ (random.random(4000) < 0.2)
    low, high = reliance.association(
        labels + random.normal(size=4000), predictions, labels
    ).interval
    assert low < 0.5 < high
