import hashlib
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest

from helpers import InputError, load_corpus
from helpers.data import counterfactual, sources
from helpers.data.rows import fingerprint, sample
from helpers.runs import Store, Training

SIZES = {
    "imdb": (20000, 5000, 25000),
    "rt": (8530, 1066, 1066),
    "twitter": (16000, 2000, 1840),
    "sst": (6920, 872, 1821),
    "yelp-sample": (11296, 2824, 5000),
    "boolq": (9427, 3270, 3270),
}


@pytest.mark.parametrize("name", SIZES)
def test_the_papers_split_sizes(name, mirror):
    corpus = load_corpus(name, data_dir=mirror)
    assert (len(corpus.train), len(corpus.validation), len(corpus.test)) == SIZES[name]
    assert corpus.test.label.mean() == pytest.approx(0.622 if name == "boolq" else 0.5, abs=0.001)


def test_starter_needs_nothing():
    corpus = load_corpus("starter")
    assert (len(corpus.train), len(corpus.validation), len(corpus.test)) == (17500, 2500, 5000)


def test_counterfactual_originals_are_never_trained_or_tuned_on(mirror):
    imdb, pairs = load_corpus("imdb", data_dir=mirror), counterfactual.all_pairs(mirror)
    seen, held, originals = (
        set(map(counterfactual.text_hash, rows.text))
        for rows in (imdb.train, imdb.validation, pairs[~pairs.edited])
    )
    fair = load_corpus("counterfactual", data_dir=mirror).test
    assert set(map(counterfactual.text_hash, fair.text[~fair.edited])) == (originals & held) - seen
    assert fair.groupby("pair").label.agg(sorted).tolist() == [[0, 1]] * 481
    assert imdb.validation.reserved.sum() >= 481


@pytest.fixture
def local_hub(tmp_path, monkeypatch):
    """Lay out data sets as the hub does, where the real `datasets` library will find them."""
    import datasets

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)

    def publish(hub_id, config, rows):
        folder = tmp_path / hub_id
        folder.mkdir(parents=True)
        card = f"---\nconfigs:\n- config_name: {config}\n  data_files:\n"
        for split in ("train", "validation", "test"):
            rows.to_parquet(folder / f"{split}.parquet")
            card += f"  - {{split: {split}, path: {split}.parquet}}\n"
        (folder / "README.md").write_text(f"{card}---\n")

    return publish


@pytest.mark.parametrize(
    ("name", "hub_id", "config", "column", "labels"),
    [
        ("imdb", "stanfordnlp/imdb", "plain_text", "text", 2),
        ("rt", "cornell-movie-review-data/rotten_tomatoes", "default", "text", 2),
        ("sst", "SetFit/sst2", "default", "text", 2),
        ("twitter", "dair-ai/emotion", "split", "text", 6),
        ("yelp", "fancyzhx/yelp_polarity", "plain_text", "text", 2),
        ("boolq", "aps/super_glue", "boolq", "question", 2),
    ],
)
def test_the_hub_and_a_mirror_agree(local_hub, tmp_path, name, hub_id, config, column, labels):
    rows = pd.DataFrame({column: f"Row {i}.\\nThe end", "label": i % labels} for i in range(60))
    local_hub(hub_id, config, rows)
    from_hub, from_mirror = load_corpus(name), load_corpus(name, data_dir=tmp_path)
    for split in ("train", "validation", "test"):
        pd.testing.assert_frame_equal(from_hub.split(split), from_mirror.split(split))
    assert set(from_hub.train.label) == {0, 1}
    assert ("\n" in from_hub.train.text[0]) == (name == "yelp")


@pytest.fixture
def server():
    """A local server that always gives one status, and less content than it promises."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.asked += 1
            self.send_response(served.status)
            self.send_header("Content-Length", "9" if served.status == 200 else "0")
            self.end_headers()

        do_HEAD = do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.asked, served.address = 0, f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, daemon=True).start()
        yield served
        served.shutdown()


@pytest.mark.parametrize(
    ("status", "offline", "cause"), [(401, "0", "401"), (429, "0", "429"), (200, "1", "Offline")]
)
def test_the_hubs_own_error_is_passed_on(server, tmp_path, status, offline, cause):
    server.status = status
    variables = {
        "HF_ENDPOINT": server.address,
        "HF_HOME": str(tmp_path),
        "HF_DATASETS_OFFLINE": offline,
    }
    code = "import time, helpers; time.sleep = lambda _: None; helpers.load_corpus('sst')"
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | variables, capture_output=True, text=True
    )
    last = done.stderr.splitlines()[-1]
    assert all(part in last for part in (cause, "Hugging Face hub", "STOPWORD_BIAS_DATA")), last
    assert bool(server.asked) == (offline == "0")


def test_a_cut_download_is_one_message(server):
    server.status = 200
    with pytest.raises(InputError, match=r"Cannot download .*IncompleteRead"):
        sources.pinned_file("rows.tsv", server.address, "0" * 64, None)


def test_a_hub_copy_that_differs_from_the_records_is_noticed(local_hub):
    local_hub(
        "SetFit/sst2", "default", pd.DataFrame({"text": ["a", "the"] * 9, "label": [0, 1] * 9})
    )
    spec = Training(corpus="sst", smoothing=2)
    with pytest.raises(InputError, match="Your copy of sst/train differs"):
        Store().train(spec)
    assert Store(recompute=True).train(spec).manifest["n"] == 18


def test_row_order_in_the_source_is_irrelevant(small_mirror):
    before = load_corpus("sst", data_dir=small_mirror).test
    path = small_mirror / "SetFit/sst2/test.parquet"
    pd.read_parquet(path)[::-1].to_parquet(path)
    after = load_corpus("sst", data_dir=small_mirror).test
    assert fingerprint(before) == fingerprint(after)


def test_any_split_can_be_balanced(small_mirror):
    for split in ("train", "test"):
        path = small_mirror / f"SetFit/sst2/{split}.parquet"
        pd.read_parquet(path)[20:].to_parquet(path)
    corpus = load_corpus("sst", data_dir=small_mirror, balanced=["test"])
    assert corpus.test.label.value_counts().tolist() == [40, 40]
    assert corpus.train.label.value_counts().tolist() == [60, 40]
    assert len(load_corpus("sst", data_dir=small_mirror, balanced=True).train) == 80


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: pd.read_parquet(path).assign(label=-1).to_parquet(path), "hidden labels"),
        (lambda path: pd.read_parquet(path).assign(label=4).to_parquet(path), "outside 0 to 1"),
        (lambda path: pd.read_parquet(path)[["label"]].to_parquet(path), "no column 'text'"),
        (lambda path: path.write_bytes(path.read_bytes()[:200]), "not a whole Parquet file"),
        (lambda path: path.unlink(), "has no SetFit/sst2/test.parquet"),
    ],
)
def test_a_bad_split_is_refused(small_mirror, damage, message):
    damage(small_mirror / "SetFit/sst2/test.parquet")
    with pytest.raises(InputError, match=message):
        load_corpus("sst", data_dir=small_mirror)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("imbd", "Did you mean 'imdb'"),
        ("a.csv", "no file or folder"),
        ("yelp-sample", "not distributed"),
    ],
)
def test_a_missing_corpus_is_explained(name, message):
    with pytest.raises(InputError, match=message):
        load_corpus(name)


def test_a_users_file_is_split_by_class_and_copies_stay_together(three_classes, tmp_path):
    rows = pd.read_csv(three_classes)
    pd.concat([rows, rows])[::-1].to_csv(tmp_path / "twice.csv", index=False)
    once, twice = load_corpus(three_classes), load_corpus(tmp_path / "twice.csv")
    assert once.test.label.value_counts().tolist() == [20, 20, 20]
    assert set(once.test.text) == set(twice.test.text)
    assert not set(twice.test.text) & set(twice.train.text)


def test_samples_are_seeded_and_nested(own_file):
    rows = load_corpus(own_file).train
    small, large, other = (set(sample(rows, *how).text) for how in [(20,), (50,), (20, 1)])
    assert len(small) == 20
    assert small < large
    assert small != other


def test_a_download_is_checked_and_kept(tmp_path):
    (origin := tmp_path / "origin").write_bytes(b"data")
    digest = hashlib.sha256(b"data").hexdigest()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as served:
        threading.Thread(target=served.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{served.server_port}/origin"
        with pytest.raises(InputError, match="not the expected file"):
            sources.pinned_file("a/b", url, "0" * 64, None)
        sources.pinned_file("a/b", url, digest, None)
        origin.unlink()
        assert sources.pinned_file("a/b", url, digest, None).read_bytes() == b"data"
        with pytest.raises(InputError, match="mirror folder that holds a/c"):
            sources.pinned_file("a/c", url, digest, None)
        served.shutdown()
