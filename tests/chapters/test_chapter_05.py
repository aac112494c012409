import re

import pandas as pd
import pytest

from helpers import InputError, runs
from helpers.publish.chapters import find_chapter
from helpers.study import own_study

SMALL = {"model": "small", "max_length": 32, "curve_points": 1}


@pytest.fixture
def other(own_file, tmp_path):
    (tmp_path / "other.csv").write_text(own_file.read_text().replace("film", "hotel"))
    return tmp_path / "other.csv"


def test_a_model_of_the_users_moves_between_their_files(rerun, own_file, three_classes, tmp_path):
    """The alphabet puts "fine" before "poor", so this file's classes are the other way round."""
    other = tmp_path / "other.csv"
    pd.read_csv(own_file).replace({"good": "fine", "bad": "poor"}).to_csv(other, index=False)
    targets = {"targets": f"{own_file},{three_classes},{other}", "positive": "good,fine"}
    page = rerun("05", source=own_file, epochs=4, learning_rate=0.003, **targets, **SMALL)
    assert "does use stop words" in page.found  # its classes differ in their stop words
    assert float(re.search(r"standard reviews\.csv \S+ other\.csv (\S+)", page.text)[1]) > 90
    assert float(re.search(r"trained on reviews\.csv RIT-small (\S+)", page.text)[1]) > 0.5
    assert "three.csv is left out" in page.text
    assert "too few seeds" in page.text
    assert not any(name in page.text for name in ("imdb", "twitter", "yelp", "sst"))


def test_no_conclusion_is_drawn_from_a_model_that_learnt_nothing(rerun, own_file, other):
    page = rerun("05", source=own_file, targets=other, epochs=1, learning_rate=1e-9, **SMALL)
    assert "has not clearly learnt its task" in page.text
    assert "RIT" not in page.found


def test_the_source_alone_is_not_out_of_domain_and_the_live_push_follows_its_parameters(rerun):
    usual = rerun("05", targets="imdb", second_targets="yelp-sample")  # the live push ignores these
    assert "out of domain" not in usual.found
    assert "On imdb, changing the stop words alone moves" in usual.withheld[-1]

    phrase, few = rerun("05", cue="phrase:bad"), rerun("05", stop_words="and,no")
    pushes = [
        re.findall(r"Push: shift in probability (\S+)", page.text) for page in (usual, phrase, few)
    ]
    assert len({one[0] for one in pushes}) == 3
    assert {one[1] for one in pushes} == {"0.000"}
    assert "she was not in a small part" in phrase.text


def test_it_tests_the_seeds_that_chapter_4_trained(rerun, own_file, home):
    recipe = {"model": "small", "max_length": 32, "curve_points": 1, "epochs": 1}
    defaults = {name: one.default for name, one in find_chapter("04").parameters.items()}
    system, store = own_study(defaults | recipe).random, runs.Store(progress=False)
    keys = [store.train(system.training(own_file, seed=seed)).manifest for seed in (1, 2, 3)]
    page = rerun("05", corpus=own_file, targets=own_file, seeds="1,2,3", **recipe)
    assert "too few seeds" not in page.text
    assert keys == [store.train(system.training(own_file, seed=s)).manifest for s in (1, 2, 3)]


def test_it_asks_before_any_training(rerun, own_file, three_classes, home):
    with pytest.raises(InputError, match="The push needs two classes"):
        rerun("05", corpus=three_classes)
    with pytest.raises(InputError, match="Which class is positive"):
        rerun("05", corpus=own_file)
    assert not list(home.glob("training/*"))
