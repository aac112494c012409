import re

import pytest

from helpers import InputError, runs
from helpers.publish.chapters import find_chapter
from helpers.show.prose import written
from helpers.study import RIT_TINY, TWIN, own_study
from helpers.study.harms import Harms

TINY = {"max_length": 32, "curve_points": 1}


@pytest.fixture
def store(tmp_path, monkeypatch):
    """An empty store of the user's, which a chapter's kernel shares."""
    monkeypatch.setenv("STOPWORD_BIAS_HOME", str(tmp_path / "home"))
    return runs.Store(progress=False)


def test_a_users_corpora_join_the_card_and_an_unrecorded_study_gets_no_verdict(
    rerun, own_file, three_classes
):
    corpora = f"boolq,{own_file},{three_classes}"
    page = rerun("08", study="paper", corpora=corpora, alpha=1e-12, margin=0.5)
    assert "boolq holds +7.6" in page.text
    assert "reviews.csv holds" in page.text
    assert "three.csv holds +66.7" in page.text  # chance is a third
    assert "This section and the next are left out" in page.text
    assert "on harm are: holds; not tested; not tested" in page.withheld[-1]
    assert "Pretraining" not in page.text


def test_the_card_tests_the_seeds_that_were_trained_on_a_users_corpus(
    rerun, store, own_file, three_classes, tmp_path
):
    chapter_4 = {name: one.default for name, one in find_chapter("04").parameters.items()}
    system = own_study(chapter_4 | TINY).pretrained
    specs = [
        system.training(str(own_file), view, seed=seed)
        for view in ("standard", "ssw")
        for seed in (1, 2, 3)
    ]
    before = [store.train(spec).manifest for spec in specs]
    other = tmp_path / "other.csv"
    other.write_text(own_file.read_text().replace("film", "book").replace(",good", ",great"))

    targets = {"targets": f"{other},{three_classes}", "positive": "good,great"}
    page = rerun("08", corpus=own_file, **targets, **TINY)
    after = runs.Store()
    assert [after.train(spec).manifest for spec in specs] == before
    assert not after.has(specs[0].replace(seed=4))
    assert "The RIT uses stop words abroad reviews.csv to other.csv" in page.text
    assert "too few seeds" not in page.text
    assert "**three.csv is left out.**" in page.text
    assert "the score from reviews.csv has AUCs" in page.text
    assert "other.csv in reviews.csv" in page.text
    for books in ("Pretraining", "confirmed", "imdb", "MiniLM", "boolq", "sst"):
        assert books not in page.text


def test_it_asks_before_any_training(rerun, store, own_file, three_classes):
    with pytest.raises(InputError, match=r"The push needs two classes, but three\.csv has 3"):
        rerun("08", corpus=three_classes, **TINY)
    with pytest.raises(InputError, match="Which class is positive"):
        rerun("08", corpus=own_file, **TINY)
    assert not (store.folder / "training").exists()


def test_the_card_gives_the_twin_the_interval_that_chapter_9_does(rerun):
    page, recorded = rerun("08", corpora="sst"), Harms(runs.Store())
    for domain in ("imdb", "rt", "twitter"):
        lead = written(recorded.between(RIT_TINY, TWIN, domain).overall)
        assert re.search(rf"Hiding the words.* {domain} [a-z ]+{re.escape(lead)}", page.text)


def test_a_margin_is_a_fraction(rerun):
    with pytest.raises(InputError, match=r"write 0\.02 for two points"):
        rerun("08", margin=4)
