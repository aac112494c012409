"""What a blind twin reads."""

import re

import pytest

import helpers
from helpers import fit_cue, tokenise

CUES = ["stopwords", "punctuation", "first_word", "last_word", "phrase:one of the", "i, we, they"]


@pytest.fixture(scope="module")
def reviews():
    return helpers.load_corpus("starter").train[:150]


@pytest.mark.parametrize("name", CUES)
def test_a_text_and_any_edit_of_it_are_hidden_alike(reviews, name):
    cue, texts = fit_cue(name, reviews.text, reviews.label), reviews.text.tolist()
    for up, seed in [(True, 0), (False, 1)]:
        edited = cue.edit(texts, up=up, seed=seed)
        assert edited != texts
        assert cue.hide(edited) == cue.hide(texts)


def test_hidden_stop_words_leave_every_other_word_and_mark_in_its_place(reviews):
    cue, texts = fit_cue("stopwords", reviews.text, reviews.label), reviews.text.tolist()
    hidden = cue.hide(texts)
    assert cue.hide(cue.swap(texts, up=True)) == cue.hide(cue.placebo(1).edit(texts, up=True))
    for before, after in zip(texts, hidden, strict=True):
        pairs = zip(tokenise(before), tokenise(after), strict=True)
        assert all(new in (old, "_") for old, new in pairs)
        assert re.findall(r"[-.,!?()<>\s]", before) == re.findall(r"[-.,!?()<>\s]", after)
    assert cue.hide(["It can't be THE end, is it not?"]) == ["_ can't _ _ end, _ _ not?"]


@pytest.mark.parametrize(
    ("cue", "hidden"),
    [("stopwords", "So _ sure _ gone, as _ said."), ("i,we,they", "So sure gone, as said.")],
)
def test_a_listed_word_is_hidden_inside_a_contraction(cue, hidden):
    fitted = fit_cue(cue, ["I think so", "they think so"], [0, 1], stop_words="i,we,they")
    assert fitted.hide(["So I’m sure they've gone, as we said."]) == [hidden]
    assert fitted.hide(["Well, it's wet."]) == ["Well, it's wet."]
