import pandas as pd
import pytest

from helpers import InputError, runs
from helpers.show.provenance import provenance
from helpers.study import COUNTING, RIT_TINY, Routes, get_study, study_of

STUDY = get_study("cpu")


def renamed(own_file, folder, bad, good):
    path = folder / f"{bad}-{good}.csv"
    pd.read_csv(own_file).replace({"bad": bad, "good": good}).to_csv(path, index=False)
    return str(path)


@pytest.mark.parametrize(
    ("ours", "theirs", "positive"),
    [
        ("bad good", "neg pos", ["good"]),
        ("poor fine", "no yes", ["Fine"]),  # the positive class is the model's first
        ("0 1", "poor fine", ["fine"]),
        ("poor fine", "bad good", ["fine", "good"]),
    ],
)
def test_it_asks_for_the_positive_class_and_matches_by_it(
    own_file, tmp_path, ours, theirs, positive
):
    source, target = (renamed(own_file, tmp_path, *names.split()) for names in (ours, theirs))
    with pytest.raises(InputError, match=r"Which class is positive\?.* Add -p positive CLASS"):
        Routes(runs.Store(), STUDY, source, [target])
    routes = Routes(runs.Store(), STUDY.with_positive(positive), source, [target])
    assert routes.counted.n.tolist() == [60, 300]
    assert routes.counted.accuracy.min() > 0.9


def test_a_positive_class_that_no_corpus_has_is_refused(own_file, tmp_path):
    """Here "yes" would otherwise be taken as positive, whatever the reader had meant."""
    source = renamed(own_file, tmp_path, "no", "yes")
    given = {"study": "cpu", "model": "study", "corpus": source, "targets": ["rt", own_file]}
    with pytest.raises(InputError, match=r"Unknown positive class 'noo'\. Did you mean 'no'"):
        study_of(runs.Store(), given | {"positive": ["noo", "good"]})
    study = study_of(runs.Store(), given | {"positive": ["No", "good"]})
    assert runs.Store().corpora.class_numbers(study.counting.on(source, "rt")) == [1, 0]


def test_another_positive_class_is_another_evaluation_of_the_same_model(own_file, tmp_path):
    target, store = renamed(own_file, tmp_path, "neg", "pos"), runs.Store()
    right, wrong = (runs.Training(corpus=own_file, positive=name) for name in ("good", "bad"))
    assert right.key == wrong.key == runs.Training(corpus=own_file).key
    assert right.on().key == wrong.on().key
    accuracies = [store.evaluate(one.on(target)).accuracy for one in (right, wrong)]
    assert accuracies[0] == pytest.approx(1 - accuracies[1]) and accuracies[0] > 0.9


def test_the_positive_class_leaves_the_shipped_records_in_use():
    told = COUNTING.variant(COUNTING.name, positive=["good"])
    assert told.on("imdb", "rt").key == COUNTING.on("imdb", "rt").key


def test_a_caption_counts_texts_and_not_their_placebo_copies():
    tampered = runs.Store().results([RIT_TINY], "imdb", ["twitter"], ["placebo"], seeds=[1])
    assert "400 rows scored" in provenance(tampered)
