"""`harm`, on cues whose harm is known."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import LabelEncoder
from sklearn.svm import LinearSVC

import helpers
from helpers import InputError, fit_cue, harm, stats, tokenise
from helpers.bias.cues import StopWords
from helpers.runs import Store, Training

pytestmark = pytest.mark.filterwarnings("ignore::helpers.stats.SmallSampleWarning")

# Each cue's two forms, as it is planted in a text.
PLANTS = {
    "stopwords": ("so {} was", "so {} and"),
    "punctuation": ("so {}.", "so {}!"),
    "first_word": ("well {} then", "okay {} then"),
    "last_word": ("so {} regards", "so {} cheers"),
    "phrase:via app": ("so {} then", "so {} then via app"),
    "regards,cheers": ("so {} regards", "so {} cheers"),
}


def planted(name, strength, size, classes=("rotten", "fresh")):
    """A word gives the label in exactly 7 texts of 10, and the cue in a share `strength`."""
    rows = []
    for label, tenth, turn in np.ndindex(2, 10, size // 20):
        word = ["dull", "warm"][label if tenth < 7 else 1 - label]
        side = label if turn < strength * (size // 20) else 1 - label
        rows.append((PLANTS[name][side].format(word), classes[label]))
    return pd.DataFrame(rows, columns=["text", "label"])


def counting(classifier=None, **options):
    words = CountVectorizer(token_pattern=r"\w+|\S", **options)
    return make_pipeline(words, classifier or LogisticRegression())


@pytest.fixture(scope="module")
def lines():
    corpus = helpers.load_corpus("starter-rt")
    train, test = corpus.train[:600], corpus.test[:300]
    return train, test, fit_cue("stopwords", train.text, train.label)


@pytest.mark.parametrize("name", PLANTS)
def test_a_planted_cue_has_its_known_harm(name):
    """The model follows the cue, and the twin gets 70% of any texts right."""
    train, test = planted(name, 0.9, 200), planted(name, 0.4, 400)
    found = harm(counting(), train, test, fit_cue(name, train.text, train.label), seeds=[1])
    effects = found.dose, found.misleads.effect, found.helps.effect, found.overall.effect
    assert effects == pytest.approx((0.9, 0.7, -0.3, 0.3))
    assert isinstance(found.overall, stats.Result)
    assert found.rows.columns.tolist() == ["run", "example", "agrees", "model", "twin"]
    assert "The 240 texts that it misleads pay: the cue costs them 70.0 (" in str(found)
    assert "The 160 texts that it helps gain: the cue wins them 30.0 (" in str(found)


def encoded(texts, labels):
    return counting().fit(texts, LabelEncoder().fit_transform(labels))


def as_a_bare_function(texts, labels):
    model = counting().fit(texts, labels)
    return lambda asked: model.predict_proba(asked)


@pytest.mark.parametrize("classes", [("rotten", "fresh"), (0, 1), (False, True), ("no", "Yes")])
@pytest.mark.parametrize("recipe", [counting(LinearSVC()), encoded, as_a_bare_function])
def test_any_recipe_and_any_names_for_the_classes(recipe, classes):
    train, test = (planted("stopwords", strength, 200, classes) for strength in (0.9, 0.4))
    found = harm(recipe, train, test, fit_cue("stopwords", train.text, train.label), seeds=[1])
    assert (found.misleads.effect, found.helps.effect) == pytest.approx((0.7, -0.3))


def test_a_rare_class_is_parted_by_its_own_share():
    train = planted("stopwords", 1, 200)[70:]  # 30 of one class, and 100 of the other
    found = harm(counting(), train, train, fit_cue("stopwords", train.text, train.label), seeds=[1])
    assert (found.dose, found.misleads) == (1, None)
    assert "There are too few texts that it misleads to test." in str(found)


WORDS = set(helpers.load_stop_words())


@pytest.mark.parametrize(
    "words",
    [
        TfidfVectorizer(analyzer=lambda text: [w for w in tokenise(text) if w not in WORDS]),
        TfidfVectorizer(analyzer=lambda text: [w for w in tokenise(text)[:8] if w not in WORDS]),
    ],
)
def test_a_blind_recipe_has_a_harm_of_exactly_zero(lines, words):
    found = harm(make_pipeline(words, MultinomialNB()), *lines)
    assert [(one.effect, one.interval) for one in found.effects] == [(0, (0, 0))] * 3
    assert "neither gain nor pay" in str(found)


def test_a_twin_reads_no_further_than_its_model():
    """Only the fifth word gives the label away, and the recipe reads four."""
    rng = np.random.default_rng(0)
    labels = np.tile([0, 1], 100)
    texts = [f"{' '.join(rng.choice(['the', 'of'], 4))} {['dull', 'warm'][n]}" for n in labels]
    rows = pd.DataFrame({"text": texts, "label": labels})
    recipe = counting(preprocessor=lambda text: " ".join(text.split()[:4]))
    found = harm(recipe, rows, rows, fit_cue("stopwords", texts, labels), seeds=[1])
    assert found.rows.twin.mean() == 0.5


def test_seeds_reach_the_recipe_which_is_left_unfitted(lines):
    recipe = counting(SGDClassifier(max_iter=5, tol=None))
    found = harm(recipe, *lines)
    assert not hasattr(recipe[-1], "coef_")
    assert found.rows.groupby("run").model.mean().nunique() == 3
    right = [found.rows.pivot(index="run", columns="example", values=v) for v in ("twin", "model")]
    by_hand = stats.seed_test(right[0].astype(float) - right[1], 0)
    assert found.overall.interval == pytest.approx(by_hand.interval)

    given = []
    harm(lambda x, y, seed: given.append(seed) or counting().fit(x, y), *lines, seeds=[4, 7])
    assert given == [4, 4, 7, 7]


SMALL = {"model": "small", "learning_rate": 3e-3, "batch_size": 16, "max_length": 8}


def test_a_training_is_a_recipe_and_leaves_no_record(home):
    train, test = planted("stopwords", 0.9, 400), planted("stopwords", 0.4, 200)
    cue = fit_cue("stopwords", train.text, train.label)
    found = harm(Training(corpus="imdb", epochs=6, **SMALL), train, test, cue, seeds=[1])
    assert found.rows.twin.mean() == 0.7
    assert (found.misleads.effect, found.helps.effect) == pytest.approx((0.7, -0.3))
    assert not list(home.iterdir())
    counted = harm(Training(corpus="imdb"), train, test, cue, seeds=[1])
    assert counted.rows.groupby("agrees").model.mean().tolist() == [0, 1]


def test_the_recorded_twin_is_blind_and_stops_where_its_model_does(own_file):
    store, spec = Store(progress=False), Training(corpus=own_file, epochs=1, **SMALL)
    twin = spec.replace(mitigation="hide_cue")
    up, down = (store.evaluate(twin.on(view=view)) for view in ("push_up", "push_down"))
    np.testing.assert_array_equal(up.scores, down.scores)

    def reads(training, opening):
        chances = store.model(training)([f"{opening} superb", f"{opening} awful"])
        return chances.good.nunique() == 2

    fits, fills = "it's the , of a film", "it's the , of a film so"  # after the opening token
    assert [reads(one, fits) for one in (spec, twin)] == [True, True]
    assert [reads(one, fills) for one in (spec, twin)] == [False, False]
    assert reads(spec.replace(mitigation="drop_stop_words"), fills)


class Leaky(StopWords):
    def hide(self, texts):
        return list(texts)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a, b, cue: harm(counting(), a, b, "stopwords"), "Fit the cue first"),
        (lambda a, b, cue: harm(counting(), a.text, b, cue), "train must be a DataFrame"),
        (lambda a, b, cue: harm(counting(), a, b[["text"]], cue), "test needs the columns"),
        (lambda a, b, cue: harm(counting(), a, b.assign(label="x"), cue), "include 'x'"),
        (lambda a, b, cue: harm("bert-base-uncased", a, b, cue), "A recipe is"),
        (lambda a, b, cue: harm(lambda texts: 0, a, b, cue), "A recipe is"),
        (lambda a, b, cue: harm(counting(), a, b, cue, seeds=3), "seeds must be a list"),
        (
            lambda a, b, cue: harm(counting(), a, b, fit_cue(Leaky(), a.text, a.label)),
            "would not be blind",
        ),
    ],
)
def test_refusals(lines, call, message):
    with pytest.raises(InputError, match=message):
        call(*lines)
