import re

import numpy as np
import pandas as pd
import pytest

from helpers import InputError, runs, stats
from helpers.publish.chapters import find_chapter


def saved(folder, rows, columns):
    path = folder / "results.csv"
    pd.DataFrame(rows, columns=columns).to_csv(path, index=False)
    return path


def test_predicted_labels_with_a_small_real_lead(rerun, tmp_path):
    """Nine wins and one loss: 22 of the 1,024 ways to toss ten coins are as lopsided."""
    rows = [("pos", "1", "Neg")] * 9 + [("neg", "1", "Neg")]
    rows += [("pos", "1", "Pos"), ("neg", "0", "Neg")] * 495
    path = saved(tmp_path, rows, ["truth", "new", "old"])
    page = rerun("06", scores_file=str(path), system_a="new", system_b="old", gold_column="truth")

    assert "new 0.999 9 990 old 0.991 1 990" in page.text
    assert "p = 0.021, n = 1,000" in page.text
    assert "The sceptic has some explaining to do" in page.found
    assert "permutation, macro-F1 0.008" in page.text
    assert "large enough to matter" not in page.text
    assert "differ has p = 0.011, and the claim that they are within 0.02" in page.withheld[0]
    assert "of each other has p = 0.00026" in page.withheld[0]
    by_post, by_author = re.search(r"(\S+)% by post, and (\S+)% by author", page.text).groups()
    assert float(by_post) > 10 and float(by_author) < 8
    assert "new is better than old.** Over 1 run of new and 1 run of old" in page.found
    assert "the first minus the second is 0.008" in page.found
    assert "these trained models only" in page.text
    assert "new (99.9, 1 run) was significantly better than old (99.1, 1 run)" in page.text


def test_scores_whose_wins_and_losses_cancel(rerun, tmp_path):
    rows = [(0.75, 0.5), (0.25, 0.5)] * 15 + [(0.3, 0.3)] * 10
    path = saved(tmp_path, rows, ["new", "old"])
    page = rerun("06", scores_file=str(path), system_a="new", system_b="old", alpha="0.01")

    assert "new 0.450 15 10 old 0.450 15 10" in page.text
    assert "only rough" in page.text
    assert "In **100.0%** of the tries" in page.withheld[0]
    assert "differ has p = 1," in page.withheld[1]
    assert "The verdict is **open**" in page.withheld[2]
    assert "sceptic has some explaining" not in page.text
    assert "macro-F1" not in page.text


def test_no_try_as_extreme_is_called_none(rerun, tmp_path):
    path = saved(tmp_path, [(1, 0)] * 40 + [(1, 1)] * 60, ["new", "old"])
    page = rerun("06", scores_file=str(path), system_a="new", system_b="old")
    assert "In **0 of the 5,000 tries** did" in page.found


def test_losses_are_refused(rerun, tmp_path):
    path = saved(tmp_path, [(0.2, 0.5)] * 20, ["new_loss", "old_loss"])
    with pytest.raises(InputError, match="seems to be a loss"):
        rerun("06", scores_file=str(path), system_a="new_loss", system_b="old_loss")


def test_a_margin_in_points_is_refused():
    with pytest.raises(InputError, match=r"write 0\.02 for two points, not 4"):
        find_chapter("06").select({"margin": "4"})


def test_a_table_that_is_too_small_is_refused(rerun, tmp_path):
    path = saved(tmp_path, [(1, 0)] * 9, ["a", "b"])
    with pytest.raises(InputError, match="10 to 100,000 rows, not 9"):
        rerun("06", scores_file=str(path), system_a="a", system_b="b")


def five_seeds():
    rng = np.random.default_rng(0)
    right = rng.random((2, 5, 200)) < rng.normal([[[0.8]], [[0.7]]], 0.04, (2, 5, 1))
    rows = {"seed": np.repeat(range(5), 200), "id": [*range(200)] * 5}
    return right * 1, pd.DataFrame(rows | {"A": right[0].ravel() * 1, "B": right[1].ravel() * 1})


def test_seeds_are_runs_whether_stacked_or_side_by_side_and_in_either_order(rerun, tmp_path):
    right, rows = five_seeds()
    rows.sample(frac=1, random_state=0).to_csv(tmp_path / "long.csv", index=False)
    wide = {f"{name}_seed{n}": right[at, n] for at, name in enumerate("AB") for n in range(5)}
    pages = [
        rerun("06", scores_file=str(tmp_path / "long.csv"), system_a="A", system_b="B"),
        rerun("06", scores_file=str(saved(tmp_path, wide, None)), system_a="B", system_b="A"),
    ]
    expected = stats.seed_test(*right)
    for page, verdict, sign in zip(pages, ("A is better", "B is worse"), ("", "−"), strict=True):
        assert verdict in page.found
        assert f"the first minus the second is {sign}{expected.effect:.3f}" in page.found
        assert f"{stats.format_pvalue(expected.pvalue)}, n = 200" in page.found
        assert re.search(rf"first runs +{sign}0\.\d.* all runs +{sign}0\.\d", page.text)
    for page in pages:
        assert "every test uses only the first run" in page.text
        assert "n = 1,000" not in page.text
        assert "trained models only" not in page.text


def test_nothing_counts_twice(rerun, tmp_path):
    _, rows = five_seeds()
    path = saved(tmp_path, rows.drop(columns="seed"), None)
    with pytest.raises(InputError, match="more than once"):
        rerun("06", scores_file=str(path), system_a="A", system_b="B")


def test_a_system_is_not_compared_with_itself(rerun):
    with pytest.raises(InputError, match="both RIT-small"):
        rerun("06", model="small", system_a="bert", system_b="rit")


def test_it_tests_the_seeds_that_chapter_4_trained(rerun, own_file, tmp_path):
    def networks():
        return {
            one.manifest["key"]: one.manifest["created"]
            for one in runs.Store().recorded("training")
            if one.manifest["spec"]["model"] != "lr"
        }

    settings = {"corpus": own_file, "seeds": "1,2,3", "max_length": 32, "curve_points": 1}
    rerun("04", corpora="sst", **settings)
    trained = networks()
    pd.read_csv(own_file)[::3].to_csv(other := tmp_path / "other.csv", index=False)
    home, away = rerun("06", **settings), rerun("06", target=other, **settings)

    assert networks() == trained
    assert "We train on reviews.csv and test on reviews.csv" in home.text
    assert "We train on reviews.csv and test on other.csv" in away.text
    assert "3 runs of RIT-small" in home.text and "3 runs of RIT-small" in away.text


def test_three_classes_get_an_answer(rerun, three_classes):
    page = rerun("06", corpus=three_classes, max_length=32, curve_points=1)
    assert re.search(r"Over .*1 run of RIT-small.* McNemar's test: p .*, n = 60", page.text)
    assert "macro-F1" in page.text
