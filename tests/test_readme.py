"""The output that the README shows is what its commands print."""

import re
import shlex

import pytest

from helpers import runs, study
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
