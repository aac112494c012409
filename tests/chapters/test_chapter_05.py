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


def test_a_model_of_the_users_moves_between_their_files(rerun, own_file, other, tmp_path):
    pd.read_csv(other).replace({"good": "fine"}).to_csv(tmp_path / "renamed.csv", index=False)
    targets = f"{own_file},{other},{tmp_path / 'renamed.csv'}"
    page = rerun("05", source=own_file, targets=targets, epochs=4, learning_rate=0.003, **SMALL)
    assert "does use stop words" in page.found  # its classes differ in their stop words
    assert (
        "The real direction moves RIT-small" in page.text
    )  # which may tie with the real push, on so few words
    assert re.search(r"standard reviews\.csv \S+ other\.csv", page.text)
    assert "reviews.csv is left out of the targets" in page.text
    assert "renamed.csv is left out" in page.text
    assert "too few seeds" in page.text
    assert not any(name in page.text for name in ("imdb", "twitter", "yelp", "sst"))


def test_no_conclusion_is_drawn_from_a_model_that_learnt_nothing(rerun, own_file, other):
    page = rerun("05", source=own_file, targets=other, epochs=1, learning_rate=1e-9, **SMALL)
    assert "has not clearly learnt its task" in page.text
    assert "RIT" not in page.found


def test_the_source_alone_is_not_out_of_domain_and_the_live_push_follows_its_parameters(rerun):
    usual = rerun("05", targets="imdb", second_targets="yelp-sample")  # the live push ignores these
    assert "imdb is left out of the targets" in usual.text
    assert "out of domain" not in usual.found
    assert "away from home" not in usual.found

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
    page = rerun("05", corpus=own_file, seeds="1,2,3", max_length=32, curve_points=1, epochs=1)
    assert "too few seeds" not in page.text
    assert keys == [store.train(system.training(own_file, seed=s)).manifest for s in (1, 2, 3)]


def test_three_classes_are_refused_before_any_training(rerun, three_classes, home):
    with pytest.raises(InputError, match="A push needs two classes"):
        rerun("05", corpus=three_classes)
    assert not list(home.glob("training/*"))
