import math
import re

import pandas as pd
import pytest


def test_a_reader_without_yelp_sample_can_change_the_smoothing(rerun, own_file, small_mirror):
    page = rerun("03", corpus=own_file, smoothing="0.5", data_dir=small_mirror, recompute="true")
    for name in ("imdb", "rt", "twitter", "yelp-sample"):
        assert f"**{name} is left out.**" in page.text
    assert str(small_mirror) not in page.text
    # The invented classes have stop words of their own, and are not the paper's sst or boolq.
    assert re.search(r"sst 100.0 62.4 \+37.60 boolq 100.0 57.5 \+42.50", page.text)
    assert "The rule is right on **100.0%**" in page.found
    assert "clearly loses" not in page.text
    assert "reproduce" not in page.text
    assert "differs from the paper's by up to 42.50 points" in page.withheld[-1]


def test_an_informative_score_can_lose_to_the_baseline(rerun, tmp_path):
    """Of 100 texts, 80 are good. Half of those say "and", and every other text says "but"."""
    path, kinds = tmp_path / "skewed.csv", [("and", "good"), ("but", "good")] * 2 + [("but", "bad")]
    rows = [
        (f"{word} {split}{i}", label, split)
        for split in ("train", "validation", "test")
        for i, (word, label) in enumerate(kinds * 20)
    ]
    pd.DataFrame(rows, columns=["text", "label", "split"]).to_csv(path, index=False)
    page = rerun("03", corpus=path, corpora=f"{path},yelp-sample")

    lean = re.search(r"P Q lean but \S+ \S+ (\S+)", page.text)[1]
    assert float(lean) == pytest.approx(math.log(0.5 / 1), abs=0.025)
    assert "60.0% of the test texts, where the majority baseline is 80.0%" in page.withheld[0]
    assert "clearly below zero" in page.withheld[0]
    assert "On skewed.csv, counting **clearly loses**" in page.found
    assert "it scores 60.0% against 80.0%, a gap of −20.0" in page.found
    assert "skewed.csv 0.750" in page.text
    assert "ours paper" not in page.text
    assert "reproduce" not in page.text
