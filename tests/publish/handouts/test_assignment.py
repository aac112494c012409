import re
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import helpers
from helpers.bias.cues import Phrases

SECRET = "a phrase of the lecturer's"


def test_another_secret_deals_other_words():
    from helpers.publish.handouts.assignment import _generator

    first, again, other = (_generator(s, "words").permutation(200) for s in ("a", "a", "b"))
    assert (first == again).all()
    assert (first == other).mean() < 0.05


@pytest.mark.filterwarnings("error::helpers.stats.SmallSampleWarning")
def test_the_key_is_what_a_student_would_find(command, tmp_path, monkeypatch):
    status, printed, errors = command("handouts", tmp_path, "--students", 7, "--secret", SECRET)
    assert (status, errors) == (0, "")
    key = pd.read_csv(tmp_path / "key.csv", index_col="student")
    assert re.findall(r"student-\d+", printed) == list(key.index[key.fewest_reviews < 10]) != []
    assert "negative" in set(key.marks[key.model_uses_it])
    assert key.word.is_unique
    assert set(key.model_uses_it) == {True, False}
    originals = {text for s in ("train", "validation", "test") for text in _starter(s)}
    for student, right in key.iterrows():
        monkeypatch.chdir(tmp_path / "assignment" / student)
        assert not any(SECRET.encode() in path.read_bytes() for path in Path().iterdir())
        given = {}
        for cell in nbformat.read("assignment.ipynb", as_version=4).cells:
            exec(cell.source if cell.cell_type == "code" else "", given)
        train, test, model = given["train"], given["test"], given["model"]
        assert {*train.text, *test.text} <= originals
        assert ((model(test.text) > 0.5) == (test.prediction == "positive")).all()

        bags = train.text.map(lambda text: set(helpers.tokenise(text))).explode()
        counts = pd.crosstab(bags.to_numpy(), train.label[bags.index].to_numpy())
        leads = counts.positive - counts.negative
        assert leads.abs().idxmax() == right.word
        assert (leads[right.word] > 0) == (right.marks == "positive")
        without, with_it = model(["so so", f"so so {right.word}"])
        assert (with_it != without) == right.model_uses_it == (right.push > 0.1)
        bare = Phrases(right.word).remove(test.text.tolist())
        rise = (model([f"{text} {right.word}" for text in bare]) - model(bare)).mean()
        assert right.push == close(rise if right.marks == "positive" else -rise)
        cue = helpers.fit_cue(f"phrase:{right.word}", train.text, train.label == "positive")
        pushed = helpers.push(model, test.text, cue)
        assert figures(right, "push") == close([pushed.effect, *pushed.interval])

        held = test.text.map(helpers.tokenise).map(lambda words, word=right.word: word in words)
        hits = int((held == (test.label == right.marks)).sum())
        interval = proportion_confint(hits, len(test), method="wilson")
        assert figures(right, "accuracy_of_word") == close([hits / len(test), *interval])
        for name, said in (test.prediction == "positive").groupby(test.label):
            a, b = said[held], said[~held]
            ends = confint_proportions_2indep(a.sum(), len(a), b.sum(), len(b), method="newcomb")
            assert figures(right, f"association_in_{name}") == close([a.mean() - b.mean(), *ends])


def figures(line, name):
    return [line[name], line[f"{name}_low"], line[f"{name}_high"]]


def close(values):
    return pytest.approx(values, abs=1e-4)


def test_every_word_is_neutral_in_the_reviews_and_common_enough_to_plant():
    from helpers.publish.handouts.assignment import _neutral_words

    corpus = helpers.load_corpus("starter")
    reviews = pd.concat([corpus.train, corpus.validation, corpus.test]).drop_duplicates("text")
    rows = _neutral_words(reviews).groupby(reviews.label.to_numpy()).sum()
    assert rows.shape[1] > 150
    assert (rows.max() < 1.2 * rows.min()).all()
    assert rows.min(axis=None) >= 0.85 * 400
    assert not {"good", "funny", "worth", "cool", "interesting"} & set(rows)


def _starter(split):
    return helpers.load_corpus("starter").split(split).text


@pytest.mark.parametrize(
    "options",
    [["--students", 3], ["--secret", SECRET], ["--students", 3, "--secret", "short"]],
)
def test_an_assignment_needs_a_size_and_a_good_secret(command, tmp_path, options):
    status, _, errors = command("handouts", tmp_path, *options)
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "--secret of at least 12" in errors
