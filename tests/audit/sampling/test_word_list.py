"""The user's own words and phrases."""

import numpy as np

from helpers.audit.probing.fitting import quick_gain
from helpers.audit.sampling.word_list import word_list
from helpers.bias.cues import Phrases


def in_the_middle(text, phrase):
    words = text.split()
    return " ".join([*words[: len(words) // 2], phrase, *words[len(words) // 2 :]])


def test_a_word_list_holds_phrases(noise, sampled, tmp_path):
    orders = np.where(noise.label == "yes", "via support portal", "portal support via")
    sample = sampled(noise.assign(text=list(map(in_the_middle, noise.text, orders))))
    (tmp_path / "words.txt").write_text("# mine\nquux\nvia support portal\n")
    for given in ("Via support portal", ["quux", "via support portal"], tmp_path / "words.txt"):
        cue = Phrases(word_list(given, None, sample.tokens).entries)
        assert sample.chance + quick_gain(sample, cue) == 1
