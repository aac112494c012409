import pandas as pd
import pytest

from helpers import stats
from helpers.runs import Store, Training, study
from helpers.runs.claims import hardly_helps, scorecard
from helpers.runs.measurements import claims


def test_each_effect_has_the_sign_of_its_claim():
    rows = {(row.claim, row.case): row for row in scorecard(Store(), study.get_study("cpu"))}
    boolq = Store().evaluate(Training(corpus="boolq", smoothing=0).on())
    recalls = pd.Series(boolq.correct).groupby(boolq.labels).mean()
    assert rows["LR beats chance", "boolq"].result.effect == pytest.approx(recalls.mean() - 0.5)
    for row in rows.values():
        if len(row.ours) == 2:
            first, second = row.ours[:: -1 if "lose less" in row.claim else 1]
            assert row.result.effect == pytest.approx(first - second)
            assert row.result.interval[0] <= row.result.effect <= row.result.interval[1]


def test_claims_without_runs_are_left_untested():
    rows = scorecard(Store(), study.get_study("paper"))
    assert [row.result for row in rows if row.claim == "Pretraining helps"] == [None]


def test_a_cure_hardly_helps_only_when_its_interval_rules_out_more():
    before, after = [True, False] * 10, [False, True] * 10  # no gain, on few texts or on many
    few, many = (stats.mcnemar_test(after * times, before * times) for times in (1, 500))
    assert hardly_helps([many], lost=0.2)
    assert not hardly_helps([many, few], lost=0.2)


def test_overlaps_ignore_case_spacing_and_punctuation(own_file, tmp_path):
    rows = pd.read_csv(own_file)
    rows.assign(text=rows.text.str.upper().str.replace(" ", " , ")).to_csv(
        tmp_path / "b.csv", index=False
    )
    table = Store().measure(claims.overlaps, corpus=own_file, other_corpus=tmp_path / "b.csv").table
    assert table.shared.sum() == len(rows)


def test_random_removals_match_the_frequency_of_the_chosen_words():
    table = Store().measure(claims.removals, corpus="imdb").table.query("removed != 'nothing'")
    for _, group in table.groupby("removed"):
        (chosen,) = group.share[~group.random]
        assert group.share[group.random].between(0.97 * chosen, chosen + 1e-12).all()


def test_the_shipped_measurements_recompute(mirror):
    fresh = Store(data_dir=mirror, recompute=True)
    for measure, arguments in [(claims.removals, {}), (claims.overlaps, {"other_corpus": "rt"})]:
        old, new = (s.measure(measure, corpus="sst", **arguments).table for s in (Store(), fresh))
        pd.testing.assert_frame_equal(old, new)
