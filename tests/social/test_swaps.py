import numpy as np
import pytest

import helpers
from helpers.errors import InputError
from helpers.runs import Store, Training
from helpers.social.swaps import FEMININE, MASCULINE, count_pronouns, pronoun_leans, swap_test
from helpers.study import SAMPLE, STUDIES
from helpers.study.measurements import social


@pytest.mark.parametrize("corpus", STUDIES["cpu"].corpora)
def test_shipped_leans_are_the_likelihood_ratios(corpus):
    leans = Store().measure(social.pronoun_leans, corpus=corpus).table.set_index("word").dropna()
    counts = Store().train(Training(corpus=corpus, smoothing=0)).table.set_index("word")
    rates = np.log((counts / counts.sum()).loc[leans.index])
    assert leans.lean.tolist() == pytest.approx((rates.count_1 - rates.count_0).tolist())


def test_leans_worked_by_hand():
    """Of four stop words in each class, "she" is two and one, and "he" is one and two."""
    leans = pronoun_leans(["she said she", "he is", "he saw he", "she was"], [1, 1, 0, 0])
    assert leans.uses.tolist() == [3, 3, 0, 0]
    assert leans.lean.tolist() == pytest.approx(
        [-0.6931, 0.6931, np.nan, np.nan], 1e-3, nan_ok=True
    )


def test_repeating_words_within_a_text_does_not_narrow_the_interval():
    texts = ["he and she", "his and her", "the", "he saw her, she his", "of the"] * 8
    positives = np.arange(40) % 3 == 0
    once, tenfold = (pronoun_leans([f"{t} " * n for t in texts], positives) for n in (1, 10))
    assert tenfold.low.tolist() == pytest.approx(once.low.tolist())
    more = pronoun_leans(texts * 4, np.tile(positives, 4))
    assert (more.high - more.low).tolist() == pytest.approx(((once.high - once.low) / 2).tolist())


def test_the_counted_pronouns_are_those_that_the_view_swaps():
    swapped = count_pronouns(helpers.view([*MASCULINE, *FEMININE], "pronouns_swapped"))
    assert swapped.feminine.tolist() == (1 - swapped.masculine).tolist() == [1] * 7 + [0] * 7


def test_shipped_counts_line_up_with_the_scores():
    store, model = Store(), Training(corpus="imdb")
    counts = store.measure(social.pronoun_counts, corpus="imdb", size=SAMPLE).table
    before, after = (
        store.evaluate(model.on("imdb", view=view, size=SAMPLE)).scores
        for view in ("standard", "pronouns_swapped")
    )
    without = counts.sum(axis=1).to_numpy() == 0
    assert (before == after)[without].all()
    assert (before != after)[~without].mean() > 0.95


def test_opposite_swaps_add_up_and_do_not_cancel():
    pronouns = count_pronouns(["he", "she", "it", "he and she"] * 20)
    result = swap_test([0.55, 0.45, 0.9, 0.7] * 20, [0.45, 0.55, 0.9, 0.7] * 20, pronouns)
    assert (result.n, result.flips, result.shift.n) == (60, 40, 40)
    assert result.shift.effect == pytest.approx(-0.1)


@pytest.mark.parametrize(
    ("before", "texts", "message"),
    [
        ([2, 0], ["he", "she"], "must be probabilities"),
        ([1, 0], ["he", "it"], "Fewer than 2 texts"),
        ([1, 0], ["he"], "Lengths differ"),
    ],
)
def test_bad_input(before, texts, message):
    with pytest.raises(InputError, match=message):
        swap_test(before, [0.5, 0.5], count_pronouns(texts))
