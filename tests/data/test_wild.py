import pickle
from pathlib import Path

import pytest

from helpers import InputError, load_corpus
from helpers.data import wild
from helpers.data.catalogue import SPLITS
from helpers.social.dialect import DialectModel


def test_a_pickle_that_names_a_class_is_not_opened():
    assert wild.unpickled(pickle.dumps(["one", "two"])) == ["one", "two"]
    with pytest.raises(pickle.UnpicklingError, match="no need of pathlib"):
        wild.unpickled(pickle.dumps([Path("essay")]))


def test_a_pickle_with_another_hash_is_refused(tmp_path):
    (tmp_path / "outfox").mkdir()
    (tmp_path / "outfox/valid_humans.pkl").write_bytes(pickle.dumps(["an essay"]))
    with pytest.raises(InputError, match="is not the expected file"):
        load_corpus("outfox", data_dir=tmp_path)


def test_essays_share_no_topic_across_splits_and_have_one_length(mirror):
    splits = list(map(load_corpus("outfox", data_dir=mirror).split, SPLITS))
    assert [rows.topic.nunique() for rows in splits] == [8, 2, 4]
    assert len({topic for rows in splits for topic in rows.topic}) == 14
    for rows in splits:
        assert rows.label.mean() == 0.5
        assert {len(text.split(" ")) for text in rows.text} == {100}
        assert not rows.text.str.contains("\n").any()


def test_no_tweet_is_on_two_sides_or_holds_a_link(mirror):
    corpus = load_corpus("davidson", data_dir=mirror)
    texts = [text.lower() for split in SPLITS for text in corpus.split(split).text]
    assert len(set(texts)) == len(texts) == 8152
    assert not any("http://" in text for text in texts)


def test_the_dialect_model_gives_its_authors_example(mirror):
    model = DialectModel.read(*wild.dialect_files(mirror))
    assert model.shares(["af"] * 3)[0] == pytest.approx(0.8429, abs=1e-4)
    assert model.topic("the of and", ignoring={"the", "of", "and"}) == "unknown"
