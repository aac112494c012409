"""The output that the README shows is what its commands print."""

import re
import shlex

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from helpers import load_corpus, runs, study
from helpers.disk import PROJECT

README = (PROJECT / "README.md").read_text(encoding="utf-8")
SHOWN = dict(re.findall(r"```console\n\$ stopword-bias (.*?)\n(.*?)```", README, re.S))


def test_both_commands_are_shown():
    assert [line.split()[0] for line in SHOWN] == ["audit", "compare"]


@pytest.mark.parametrize("line", SHOWN)
def test_what_is_shown_is_printed(line, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = runs.Store().results([study.BERT_TINY, study.RIT_TINY], "imdb", ["rt"])
    runs.by_example(results)[["system", "run", "example", "score"]].to_csv(
        "results.csv", index=False
    )
    status, printed, _ = command(*shlex.split(line))
    assert status == 0
    for part in SHOWN[line].split("…"):
        assert " ".join(part.split()) in " ".join(printed.split())


def test_a_readers_rows_and_model_go_through_all_four_questions():
    lines = load_corpus("starter-rt")
    train, test = (
        rows.assign(label=rows.label.map({0: "rotten", 1: "fresh"}))
        for rows in (lines.train[:3000], lines.test[:1000])
    )
    model = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(train.text, train.label)
    code = re.search(r"```python\n(import helpers\n.*?)```", README, re.S)[1].splitlines()
    names = {"train": train, "test": test, "model": model}
    exec("\n".join(code[:-3]), names)
    audit, push, harm = (eval(line, names) for line in code[-3:])
    assert "stopwords" in audit.flagged
    assert push.interval[0] > 0
    assert harm.misleads.effect > 0 > harm.helps.effect
