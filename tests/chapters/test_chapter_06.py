import re

import numpy as np
import pandas as pd
import pytest

from helpers import InputError, stats
from helpers.publish.chapters import find_chapter
from helpers.runs.paired import read_paired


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
    assert re.search(r"they differ \S+ yes they are within 0\.02 \S+ yes", page.text)
    assert "large enough to matter" not in page.text
    assert any("difference 0.008" in line for line in page.withheld)
    assert "only forty" in page.found
    assert "two trained models only" in page.text
    assert "lucky model" not in page.text


def test_scores_whose_wins_and_losses_cancel(rerun, tmp_path):
    rows = [(0.75, 0.5), (0.25, 0.5)] * 15 + [(0.3, 0.3)] * 10
    path = saved(tmp_path, rows, ["new", "old"])
    page = rerun("06", scores_file=str(path), system_a="new", system_b="old", alpha="0.01")

    assert "new 0.450 15 10 old 0.450 15 10" in page.text
    assert "only rough" in page.text
    assert "as extreme 100.0%" in page.withheld[0]
    assert "they differ 1 no" in page.text
    assert "sceptic has some explaining" not in page.text
    assert "macro-F1" not in page.text


def test_a_margin_in_points_is_refused():
    with pytest.raises(InputError, match=r"write 0\.02 for two points, not 4"):
        find_chapter("06").select({"margin": "4"})


@pytest.mark.parametrize(
    ("rows", "gold", "message"),
    [
        ([("y", 1, 0)] * 9, None, "10 to 100,000 rows, not 9"),
        ([("y", 1, 0)] * 10 + [("y", 1, None)], None, "'b' has no score .* row 12"),
        ([("y", "y", "n")] * 10, None, "for predicted labels, set gold_column"),
        ([("y", "y", "n")] * 10 + [(None, "y", "n")], "gold", "'gold' has no label in row 12"),
        ([("cat", "cat", "dog"), ("dog", "cat", "cow")] * 5, "gold", "include 'cow'"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, rows, gold, message):
    with pytest.raises(InputError, match=message):
        read_paired(saved(tmp_path, rows, ["gold", "a", "b"]), "a", "b", gold)


def five_seeds():
    rng = np.random.default_rng(0)
    right = rng.random((2, 5, 200)) < rng.normal([[[0.8]], [[0.7]]], 0.04, (2, 5, 1))
    rows = {"seed": np.repeat(range(5), 200), "id": [*range(200)] * 5}
    return right * 1, pd.DataFrame(rows | {"A": right[0].ravel() * 1, "B": right[1].ravel() * 1})


def test_stacked_seeds_are_runs_and_not_more_examples(rerun, tmp_path):
    right, rows = five_seeds()
    rows.sample(frac=1, random_state=0).to_csv(tmp_path / "long.csv", index=False)
    page = rerun("06", scores_file=str(tmp_path / "long.csv"), system_a="A", system_b="B")
    assert f"{stats.format_pvalue(stats.seed_test(*right).pvalue)}, n = 200" in page.text
    assert "n = 1,000" not in page.text


def test_seeds_may_lie_side_by_side_and_nothing_counts_twice(tmp_path):
    right, rows = five_seeds()
    wide = {f"{name}_seed{n}": right[at, n] for at, name in enumerate("AB") for n in range(5)}
    assert np.array_equal(read_paired(saved(tmp_path, wide, None), "A", "B")[1], right)
    for faulty, message in (
        (rows.drop(columns="seed"), "is repeated"),
        (rows[1:], "same examples"),
    ):
        with pytest.raises(InputError, match=message):
            read_paired(saved(tmp_path, faulty, None), "A", "B")
