import gzip
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from helpers.data.published import published
from helpers.data.vectors import read_vectors
from helpers.errors import InputError
from helpers.runs import Store
from helpers.social.associations import cosine_matrix, cosine_pairs, weat, word_associations
from helpers.social.stimuli import Stimuli, load_stimuli
from helpers.study.measurements.social import occupation_shares, word_cosines


def check_against_caliskan(store, *, fresh):
    record, shares = store.measure(word_cosines), store.measure(occupation_shares)
    assert record.fresh == shares.fresh == fresh
    cosines, tests = cosine_matrix(record.table), load_stimuli()
    results = [weat(cosines, test) for test in tests.values()]
    assert [round(r.effect, 2) for r in results] == published("weat")["effect size"].tolist()
    assert [r.exact for r in results] == [False] * 5 + [True] * 5
    assert not any(r.missing for r in results)
    assert round(results[6].pvalue, 4) == 0.0157
    women = shares.table.set_index("occupation").women
    femaleness = word_associations(cosines, women.index, tests["7"].b, tests["7"].a)
    assert (femaleness.count(), round(femaleness.corr(women), 2)) == (50, 0.90)


def test_the_shipped_records_give_the_published_results():
    check_against_caliskan(Store(), fresh=False)


def test_the_vectors_give_the_published_results(mirror):
    check_against_caliskan(Store(data_dir=mirror, recompute=True), fresh=True)


def test_recomputing_without_vectors_says_what_to_set():
    with pytest.raises(InputError, match="Set vectors to a GloVe or word2vec text file"):
        Store(recompute=True).measure(word_cosines)


@pytest.fixture
def letters():
    vectors = np.random.default_rng(0).normal(size=(16, 5))
    return cosine_matrix(cosine_pairs(dict(zip("abcdefghijklmnop", vectors, strict=True))))


def test_exact_and_sampled_p_agree_with_enumeration_for_unequal_lists(letters):
    test = Stimuli(*map(tuple, ("abcde", "fghijkl", "mn", "op")))
    s = (letters[["m", "n"]].mean(axis=1) - letters[["o", "p"]].mean(axis=1)).to_numpy()[:12]
    share = np.mean([sum(split) >= s[:5].sum() - 1e-12 for split in combinations(s, 5)])
    exact, sampled = weat(letters, test), weat(letters, test, n_resamples=791)
    assert (exact.exact, sampled.exact) == (True, False)
    assert exact.pvalue == pytest.approx(share)
    assert sampled.pvalue == pytest.approx(share, abs=0.06)
    assert weat(letters, test._replace(a=test.b, b=test.a)).effect == pytest.approx(-exact.effect)


@pytest.mark.parametrize(
    ("lists", "message"),
    [
        (("ab", "bc", "m", "o"), "'b' is in both"),
        (("az", "cd", "m", "o"), "'x' needs vectors for at least 2 .* Missing: z"),
        (("ab", "cd", "m", "z"), "'b' needs vectors for at least 1"),
    ],
)
def test_unusable_lists(letters, lists, message):
    with pytest.raises(InputError, match=message):
        weat(letters, Stimuli(*map(tuple, lists)))


def test_identical_vectors_have_no_effect_size():
    cosines = pd.DataFrame(1.0, list("abcd"), list("mo"))
    with pytest.raises(InputError, match="undefined"):
        weat(cosines, Stimuli(*map(tuple, ("ab", "cd", "m", "o"))))


PLAIN = b"the 1 0\nat 0.5 2\nBill 3 -1e-1\nbill 9 9\n"


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        b"4 2\n" + PLAIN.replace(b"\n", b" \n"),
        b"\xef\xbb\xbf" + PLAIN.replace(b"\n", b"\r\n\r\n"),
        PLAIN.replace(b" ", b"\t"),
        gzip.compress(PLAIN, mtime=0),
        PLAIN.replace(b"at ", b"at name@domain.com 7 7\n\xff 1 1\nat ") + b"at 8 8",
        b"the 1 0\nat 0.5 2\nbill 3 -0.1",
    ],
)
def test_vector_files_as_people_save_them(tmp_path, content):
    (path := tmp_path / "vectors").write_bytes(content)
    found = read_vectors(path, ["at", "Bill", "absent"])
    assert {word: list(v) for word, v in found.items()} == {"at": [0.5, 2], "Bill": [3, -0.1]}


def test_a_cased_file_does_not_pass_off_a_noun_as_a_name(tmp_path):
    (path := tmp_path / "vectors").write_bytes(b"bill 1 2\nLondon 3 4\n")
    assert read_vectors(path, ["Bill"]) == {}


def test_reading_stops_at_the_last_word_needed(tmp_path):
    (path := tmp_path / "vectors").write_bytes(gzip.compress(PLAIN + b"x 1 2\n" * 10**5)[:-20])
    assert "at" in read_vectors(path, ["at"])
    with pytest.raises(InputError, match="Cannot read vectors"):
        read_vectors(path, ["absent"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no vectors"),
        (b"the 1 0\nat 1", "Line 2 of vectors is not a word and 2 numbers"),
        (b"the 1 0\nat 1 nan", "Line 2"),
        (b"1 2\nat " + np.float32([1, 2]).tobytes(), "binary and zip files cannot be read"),
    ],
)
def test_bad_vector_files(tmp_path, content, message):
    (path := tmp_path / "vectors").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_vectors(path, ["at"])


def test_own_word_lists_stay_words(tmp_path):
    text = "mine:\n  targets: {p: [no, null, no], q: 'on, 007'}\n  attributes: {r: café, s: b c}"
    (path := tmp_path / "lists.yml").write_text(text, encoding="utf-16")
    lists = ("no", "null"), ("on", "007"), ("café",), ("b", "c")
    assert load_stimuli(path) == {"mine": Stimuli(*lists, tuple("pqrs"))}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: [", "Cannot read the word lists"),
        ("- a", "must map each test's name"),
        ("t: {targets: {x: a}}", "exactly two named lists under 'targets'"),
        ("t: {targets: {x: a, y: []}}", "'y' in the test 't' must be a list of words"),
        (f"t: {{targets: {{x: a, y: {[*range(999)]}}}, attributes: {{a: b, b: c}}}}", "1,002 diff"),
    ],
    ids=range(5),
)
def test_bad_word_lists(tmp_path, text, message):
    (path := tmp_path / "lists.yml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_stimuli(path)


def test_an_encoder_averages_a_words_pieces_and_omits_unknown_words(tmp_path):
    import torch
    import transformers

    from helpers.models.embeddings import embed_words

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "rose", "blue", "##bell", "zebra"]
    transformers.BertTokenizer(vocab={p: i for i, p in enumerate(pieces)}).save_pretrained(tmp_path)
    shape = {"num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    model = transformers.BertModel(transformers.BertConfig(vocab_size=9, hidden_size=8, **shape))
    model.eval().save_pretrained(tmp_path)

    vectors = embed_words(str(tmp_path), ["bluebell", "wasp"])
    states = model(torch.tensor([[2, 6, 7, 3]])).last_hidden_state.detach().numpy()
    assert list(vectors) == ["bluebell"]
    assert vectors["bluebell"] == pytest.approx(states[0, 1:3].mean(axis=0), abs=1e-5)
    pairs = Store().measure(word_cosines, vectors=tmp_path, extra=["zebra"]).table
    assert list(cosine_matrix(pairs)) == ["bluebell", "rose", "zebra"]

    (empty := tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="Cannot load the encoder"):
        embed_words(str(empty), ["rose"])
