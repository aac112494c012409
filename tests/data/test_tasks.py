"""The corpora of pairs, questions and learners' sentences, and their measurements."""

import pandas as pd
import pytest

from helpers import load_corpus
from helpers.data.tasks import as_questions
from helpers.runs import Store, Training
from helpers.study.measurements import tasks


@pytest.mark.parametrize(
    ("name", "examples"),
    [("cosmosqa", 2985), ("arct", 444), ("copa", 500), ("balanced-copa", 1000)],
)
def test_each_question_has_one_right_option(name, examples, mirror):
    rows = load_corpus(name, data_dir=mirror).test
    assert rows.groupby("item").label.sum().tolist() == [1] * examples


def test_a_question_keeps_its_options_in_order(mirror):
    raw = pd.read_csv(mirror / "cosmosqa/valid.csv")
    found = as_questions(load_corpus("cosmosqa", data_dir=mirror).test)
    assert found.options.tolist() == raw.filter(like="answer").to_numpy().tolist()
    assert found.label.tolist() == raw.label.tolist()


def test_learners_sentences(mirror):
    rows = load_corpus("realec", data_dir=mirror).test
    assert (len(rows), round(rows.label.mean(), 2)) == (4067, 0.69)
    assert not rows.text.str.contains('\\"', regex=False).any()
    assert len(load_corpus("falko-merlin", data_dir=mirror).test) == 2503


def test_snli_fits_on_validation_drops_disputed_pairs_and_records_no_premise(tmp_path):
    folder = tmp_path / "stanfordnlp/snli"
    folder.mkdir(parents=True)
    for split, size in [("validation", 40), ("test", 20)]:
        rows = (
            {"premise": f"P{n // 4}", "hypothesis": "it", "label": n % 4 - 1} for n in range(size)
        )
        pd.DataFrame(rows).to_parquet(folder / f"{split}.parquet")
    corpus = load_corpus("snli", data_dir=tmp_path)
    assert (len(corpus.train), len(corpus.test), corpus.test.group.nunique()) == (30, 15, 5)
    scores = Store(data_dir=tmp_path, recompute=True).evaluate(Training(corpus="snli").on())
    assert list(scores.gold) == ["label", "group"]


@pytest.mark.parametrize(
    ("corpus", "word", "coverage", "productivity"),
    [
        ("copa", "a", 0.212, 0.575),
        ("balanced-copa", "a", 0.212, 0.5),
        ("arct", "not", 0.352, 0.659),
        ("arct", "not, in any form", 0.617, 0.666),
    ],
)
def test_recorded_cue_words_match_a_separate_count(corpus, word, coverage, productivity):
    found = Store().measure(tasks.option_words, corpus=corpus).table.set_index("word").loc[word]
    assert [found.coverage, found.productivity] == pytest.approx([coverage, productivity], abs=6e-4)


@pytest.mark.parametrize("source", ["copa", "arct"])
def test_recorded_probes_recompute(mirror, source):
    where = {"corpus": "copa", "source_corpus": source}
    recorded = Store().measure(tasks.probe_scores, **where)
    again = Store(data_dir=mirror, recompute=True).measure(tasks.probe_scores, **where)
    pd.testing.assert_frame_equal(again.table, recorded.table, atol=0.01)
