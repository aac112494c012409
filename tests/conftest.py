import os
import random
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")

MIRROR = os.environ.get("STOPWORD_BIAS_DATA")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests run side by side


SLOW_FIXTURES = {"browser", "build", "rerun"}


def pytest_itemcollected(item):
    if SLOW_FIXTURES & set(item.fixturenames):
        item.add_marker(pytest.mark.slow)


def pytest_collection_modifyitems(items):
    """Start on the book's build, which is the longest job, so that no worker waits for it later."""
    items.sort(key=lambda item: "build" not in item.fixturenames)


@pytest.fixture(scope="session")
def mirror():
    """The folder with the full corpora."""
    if not MIRROR:
        pytest.skip("needs the full corpora: set STOPWORD_BIAS_DATA to a mirror folder")
    return Path(MIRROR).absolute()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    found = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    if not (chromium := next(filter(None, found), None)):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="session")
def reviews():
    """Real one-sentence reviews, labelled 0 and 1."""
    from helpers import load_corpus

    return load_corpus("starter-rt").train


@pytest.fixture
def noise(reviews):
    """600 real texts whose labels, "no" and "yes", have nothing to do with them."""
    labels = np.random.default_rng(0).permutation(["no", "yes"] * 300)
    return reviews.head(600).assign(label=labels)


@pytest.fixture(scope="session")
def stamped(reviews):
    """Real labels. A phrase ends 70% of class 1 and 5% of class 0; `has` says which rows."""
    rows = reviews.head(2000)
    has = np.random.default_rng(0).random(len(rows)) < np.where(rows.label, 0.7, 0.05)
    return rows.assign(text=rows.text.mask(has, rows.text + " via MobileApp"), has=has * 1)


WORDS = {
    "bad": "no not why was they awful dull the of a film",
    "good": "and both his very is superb warm the of a film",
    "mixed": "but some while though or so uneven the of a film",
}


def invented_rows(classes, per_class, seed=0):
    """Texts that are drawn from one short list of words for each class."""
    draw = random.Random(seed)
    return pd.DataFrame(
        {
            "text": " ".join(draw.choices(WORDS[label].split(), k=draw.randint(6, 30))),
            "label": label,
        }
        for label in classes
        for _ in range(per_class)
    )


@pytest.fixture(scope="session")
def own_file(tmp_path_factory):
    """A user's corpus with two classes."""
    path = tmp_path_factory.mktemp("own") / "reviews.csv"
    invented_rows(["bad", "good"], 150).to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def three_classes(tmp_path_factory):
    """A user's corpus with three classes."""
    path = tmp_path_factory.mktemp("own") / "three.csv"
    invented_rows(WORDS, 100).to_csv(path, index=False)
    return path


@pytest.fixture
def small_mirror(tmp_path):
    """A mirror folder that holds invented rows under the names of sst and boolq."""
    for seed, split in enumerate(["train", "validation", "test"]):
        rows = invented_rows(["bad", "good"], 60, seed)
        rows["label"] = (rows.label == "good").astype(int)
        for hub_id, column in [("SetFit/sst2", "text"), ("aps/super_glue", "question")]:
            folder = tmp_path / "mirror" / hub_id
            folder.mkdir(parents=True, exist_ok=True)
            rows.rename(columns={"text": column}).to_parquet(folder / f"{split}.parquet")
    return tmp_path / "mirror"


@pytest.fixture
def command(capsys):
    """Run the command in this process, and return its status, output and errors."""
    from helpers.cli import main

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
