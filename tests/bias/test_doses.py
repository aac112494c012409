import pandas as pd
import pytest

import helpers
from helpers.bias.cues import StopWords, get_cue
from helpers.bias.doses import dosed, largest_size, with_agreement
from helpers.runs import Store, Training
from helpers.runs.inputs import Inputs


@pytest.fixture(scope="module")
def lines():
    return with_agreement(StopWords(), helpers.load_corpus("starter-rt").train)[0]


@pytest.mark.parametrize("dose", [0, 0.5, 0.95, 1])
def test_each_class_gets_the_dose_from_its_own_unedited_rows(lines, dose):
    rows = dosed(lines, dose, 400, seed=1)
    assert (
        rows.groupby("label").agrees.agg(["size", "mean"]).to_numpy().tolist() == [[200, dose]] * 2
    )
    pd.testing.assert_frame_equal(rows, lines.loc[rows.index])
    assert not rows.index.equals(dosed(lines, dose, 400, seed=2).index)


def test_the_largest_size_can_be_had_and_no_more(lines):
    most = largest_size(lines, [0.5, 0.95])
    assert {len(dosed(lines, dose, most)) for dose in (0.5, 0.95)} == {most}
    with pytest.raises(helpers.InputError, match="rows to choose"):
        [dosed(lines, dose, most + 2) for dose in (0.5, 0.95)]


@pytest.mark.parametrize("marked", [0, 1])
def test_a_rare_phrase_agrees_where_it_points_and_test_labels_are_not_fitted(marked):
    train = pd.DataFrame({"text": ["ok via app"] * 4 + ["ok"] * 16})
    train["label"] = [marked] * 3 + [1 - marked] * 10 + [marked] * 7
    test = pd.DataFrame({"text": ["ok via app"] * 50, "label": 1 - marked})
    train, test = with_agreement(get_cue("phrase:via app"), train, test)
    assert train.agrees.tolist() == [True] * 3 + [False] + [True] * 9 + [False] * 7
    assert not test.agrees.any()


def test_a_training_doses_its_tuning_rows_too_and_is_keyed_by_its_cue():
    spec = Training(corpus="starter-rt", model="small", dose=0.9, train_size=200, tuning_size=40)
    rows, tuning = Inputs(Store().corpora).training_and_tuning_rows(spec)
    assert [(len(part), part.agrees.mean()) for part in (rows, tuning)] == [(200, 0.9), (40, 0.9)]
    assert len({s.key for s in (spec, spec.replace(dose=0.8), spec.replace(cue="length"))}) == 3
