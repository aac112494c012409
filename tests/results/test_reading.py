"""Results give one answer in whatever shape they were saved, or one message that says why not."""

import numpy as np
import pandas as pd
import pytest

from helpers import InputError, compare, stats
from helpers.results.reading.files import read_results

RNG = np.random.default_rng(0)
GOLD = RNG.integers(2, size=60)
RIGHT = (RNG.random((2, 3, 60)) < np.reshape([0.85, 0.65], (2, 1, 1))) * 1
NAMES = np.array(["neg", "pos"])
LONG = pd.DataFrame(
    (model, seed, f"q{at}", NAMES[GOLD[at]], NAMES[GOLD[at] ^ (1 - right)], right)
    for model, runs in zip(["new", "old"], RIGHT, strict=True)
    for seed, run in enumerate(runs)
    for at, right in enumerate(run)
).set_axis(["Model", "seed", "id", "label", "pred", "correct"], axis=1)
SCORES, LABELS = LONG.drop(columns=["label", "pred"]), LONG.drop(columns="correct")
STACKED = SCORES.pivot(index=["seed", "id"], columns="Model", values="correct").reset_index()
pytestmark = pytest.mark.filterwarnings("ignore::helpers.stats.SmallSampleWarning")


def save(folder, files):
    for seed, (name, rows) in enumerate(files.items()):
        (path := folder / name).parent.mkdir(exist_ok=True)
        rows.sample(frac=1, random_state=seed).to_csv(path, index=False)
    return folder


def compared(*sources, **options):
    table, metric, *_ = read_results(*sources, **options)
    return compare(table, metric=metric)


def apart(rows, pattern):
    parts = rows.groupby(["Model", "seed"])
    return {pattern.format(*key): part.drop(columns=["Model", "seed"]) for key, part in parts}


def side_by_side():
    wide = LONG.pivot(index=["id", "label"], columns=["Model", "seed"], values="pred")
    return wide.set_axis([f"{m}_seed{s}" for m, s in wide], axis=1).reset_index()


@pytest.mark.parametrize(
    "files",
    [
        {"long.csv": LONG},
        {"long.csv": LABELS},
        {
            "long.csv": LABELS.assign(
                pred=LABELS.pred.mask(LABELS.Model == "old", 1 * (LABELS.pred == "pos"))
            )
        },
        {"long.csv": SCORES.assign(correct=SCORES.correct.map({1: "PASS", 0: "fail"}))},
        {"long.csv": SCORES.assign(prompt=SCORES.id + "?").reset_index()},
        {
            "long.csv": SCORES.rename(
                columns={"id": "tweet_id", "seed": "prompt", "correct": "solved"}
            )
        },
        {"stacked.csv": STACKED.assign(text="Some words")},
        {"long.csv": SCORES.assign(dataset=None)},
        {"wide.csv": side_by_side()},
        apart(SCORES, "{}_seed{}.csv"),
        apart(LABELS.rename(columns={"id": "text"}), "{}/run-{}.csv"),
    ],
)
def test_every_shape_gives_the_same_test(tmp_path, files):
    found = compared(save(tmp_path, files))
    assert sorted(found.systems.system) == ["new", "old"]
    assert found.comparisons.pvalue.item() == pytest.approx(stats.seed_test(*RIGHT).pvalue)


def test_files_of_the_same_systems_are_test_sets(tmp_path):
    save(tmp_path, {"rt.csv": STACKED, "sst.csv": STACKED[STACKED.id != "q0"]})
    assert compared(tmp_path).comparisons.test_set.tolist() == ["rt", "sst"]


def test_wide_files_of_the_same_examples_may_be_systems(tmp_path):
    save(tmp_path, {"rt.csv": STACKED, "sst.csv": STACKED})
    with pytest.raises(InputError, match="If each file is a system, name its --score"):
        compared(tmp_path)
    assert compared(tmp_path, systems=["new", "old"]).comparisons.test_set.tolist() == ["rt", "sst"]


def test_without_ids_a_text_may_recur(tmp_path):
    rows = pd.DataFrame({"text": ["Fine.", "Bad."] * 30, "a": RIGHT[0, 0], "b": RIGHT[1, 0]})
    assert compared(save(tmp_path, {"a.csv": rows})).systems.n.tolist() == [60, 60]


def test_bare_lists_of_scores_are_matched_by_position(tmp_path):
    for name, right in zip("ab", RIGHT[:, 0], strict=True):
        np.savetxt(tmp_path / f"{name}.txt", right, "%d")
    with pytest.raises(InputError, match="add --higher-is-better"):
        compared(tmp_path / "*.txt")
    found = compared(tmp_path / "*.txt", lower_is_better=False).comparisons
    assert found.pvalue.item() == stats.mcnemar_test(*RIGHT[:, 0]).pvalue


def test_a_row_of_totals_is_no_example(tmp_path):
    (path := tmp_path / "a.csv").write_text("id,a,b\nq1,1,0\nq2,0,0\nMean,0.5,0\n")
    with pytest.raises(InputError, match="Row 4 sums up"):
        compared(path)


def test_an_answer_that_is_no_class_is_wrong(tmp_path):
    rows = LABELS.assign(pred=LABELS.pred.mask(LONG.correct == 0, "unsure"))
    table, _, notes, _ = read_results(save(tmp_path, {"a.csv": rows}))
    assert sorted(compare(table).systems.score) == pytest.approx(sorted(RIGHT.mean(axis=(1, 2))))
    assert "'unsure'" in notes[-1]


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"a.csv": SCORES[1:]}, {}, "run '0' lacks 1, such as 'q0'"),
        ({"a.csv": SCORES.query("Model == 'new' or id != 'q7'")}, {}, "'old' lacks 1 .* 'q7'"),
        ({"a.csv": SCORES.assign(id=SCORES.index)}, {}, "same examples"),
        ({"a.csv": SCORES.drop(columns="seed")}, {}, "more than once"),
        ({"a.csv": SCORES.assign(f1=0.5)}, {}, "--score one of: 'correct', 'f1'"),
        ({"a.csv": LABELS.assign(score=0.9)}, {}, "only the confidence"),
        ({"a.csv": LABELS.drop(columns="label")}, {}, "Name it with --gold"),
        ({"a.csv": LABELS.assign(pred="cow")}, {}, "include 'cow'"),
        (
            {"a.csv": STACKED.assign(old=STACKED.old.mask(STACKED.index == 3, "n/a"))},
            {},
            "'old' has no score",
        ),
        ({"a.csv": STACKED.assign(label=STACKED.id.str[-1].astype(int) % 2)}, {}, "--gold none"),
        ({"a.csv": STACKED}, {"systems": ["new", "older"]}, "no column named 'older'"),
        ({"a.csv": STACKED}, {"metric": "mcc"}, "Name it with --gold"),
        (apart(SCORES[:60], "a.csv") | apart(LABELS[:60], "b.csv"), {}, "gives the gold"),
        ({}, {}, "--log_samples"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, files, options, message):
    with pytest.raises(InputError, match=message):
        compared(save(tmp_path, files), **options)
