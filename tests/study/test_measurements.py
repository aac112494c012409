import pandas as pd

from helpers.runs import Store
from helpers.study.measurements import claims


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
