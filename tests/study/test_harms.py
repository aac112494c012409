import numpy as np
import pandas as pd
import pytest

from helpers import InputError, stats
from helpers.runs import Store, by_seed
from helpers.study import RIT_TINY, TWIN
from helpers.study.harms import Harms
from helpers.study.measurements import harms


def test_a_recorded_harm_is_the_test_of_the_differences_within_a_seed():
    store = Store()
    found = Harms(store).between(RIT_TINY, TWIN, "rt")
    right = by_seed(store.results([RIT_TINY, TWIN], "imdb", ["rt"]), "standard")
    differences = right["Twin", "rt"].astype(float) - right["RIT-tiny", "rt"]
    misled = ~found.rows.query("run == 1").agrees.to_numpy()
    assert differences.shape == (5, 1066)
    assert found.misleads.interval == pytest.approx(
        stats.seed_test(differences[:, misled], 0).interval
    )
    assert found.among(misled).overall.effect == pytest.approx(found.misleads.effect)
    assert found.gaps.score.mean() == pytest.approx(differences.mean())


def test_seeds_that_are_not_recorded_are_refused():
    with pytest.raises(InputError, match="Set train_study"):
        Harms(Store(), seeds=[9]).transformer("RIT-tiny", 0.95)


@pytest.mark.slow
def test_the_sides_recompute_and_are_those_of_the_public_cue(mirror):
    from helpers import fit_cue

    asked = {"corpus": "imdb", "other_corpus": "twitter", "split": "test", "size": None}
    fresh = Store(data_dir=mirror, recompute=True)
    old, new = (store.measure(harms.agreement, **asked).table for store in (Store(), fresh))
    pd.testing.assert_frame_equal(old, new)
    train, test = fresh.corpus("imdb").train, fresh.corpus("twitter").test
    agrees = fit_cue("stopwords", train.text, train.label).agrees(test.text, test.label)
    assert np.mean(agrees == old.agrees) > 0.99  # its cut is at the classes' own shares
