"""The command, its stored JSON format and its HTML report."""

import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from helpers import audit_data
from helpers.audit import Audit
from helpers.cli import main
from helpers.disk import PROJECT
from helpers.publish.report import render_report

NUMBER, TEXT, FLAG, COUNT, NULL = float, str, bool, int, type(None)
SCORE = {"accuracy": NUMBER, "balanced_accuracy": NUMBER, "interval": [NUMBER], "pvalue": NUMBER}
SIDE = {"rows": COUNT, "accuracy": NUMBER}
SOURCE = {"name": TEXT, "text_column": TEXT, "label_column": TEXT, "rows": COUNT}
SOURCE |= {"dropped": {...: [COUNT]}, "context_columns": list}
TESTED = {"interval": [NUMBER], "pvalue": NUMBER}
PUSH = TESTED | {"effect": NUMBER, "flagged": FLAG, "label": TEXT}
QUOTED = [{"row": COUNT, "label": TEXT, "shortcut": NUMBER, "excerpt": TEXT}]
PROBE = SCORE | {"kind": TEXT, "gain": NUMBER, "share_of_gain": NUMBER, "flagged": FLAG}
PROBE |= {"verdict": TEXT, "same_as": (TEXT, NULL)}
SIGN = {"text": TEXT, "label": TEXT, "share_in_class": NUMBER, "share_elsewhere": NUMBER}
MARKER = SIGN | {
    "kind": TEXT,
    "rows": COUNT,
    "place": TEXT,
    "remove": list,
    "remove_pattern": [TEXT],
    "allow": TEXT,
}
PROBE |= {"retention": {"label": TEXT, "positives": COUNT, "auc": NUMBER, "found": [NUMBER]}}
PROBE["retention"]["rows"] = COUNT
PROBE["in_training"] = SCORE | {"gain": NUMBER, "flagged": FLAG}
# Version 1. A key may be added; removing one or changing its meaning needs a new version.
FORMAT = {
    "format_version": COUNT,
    "rows": COUNT,
    "classes": {...: COUNT},
    "data": SOURCE,
    "test": SOURCE,
    "fitted_rows": COUNT,
    "held_out_rows": COUNT,
    "majority_accuracy": NUMBER,
    "chance": NUMBER,
    "settings": {"group": TEXT, "stop_words": COUNT, "seed": COUNT}
    | {"alpha": NUMBER, "min_effect": NUMBER, "allow": [TEXT], "model": NULL, "prompt": NULL},
    "probes": {...: PROBE, "phrase": PROBE | {"text": TEXT}}
    | {"markers": PROBE | {"items": [MARKER]}}
    | dict.fromkeys(["punctuation", "last_word"], PROBE | {"rests_on": [SIGN]}),
    "yardstick": SCORE | {"gain": NUMBER},
    "words": [
        {"text": TEXT, "label": TEXT, "rows": COUNT, "pvalue": NUMBER}
        | {"share_in_class": NUMBER, "share_elsewhere": NUMBER}
        | {"examples": [{"row": COUNT, "excerpt": TEXT}]}
    ],
    "keywords": list,
    "duplicates": {"extra_copies": COUNT, "copy_examples": [[COUNT]], "conflicting_texts": COUNT}
    | {"conflict_examples": [[COUNT]], "test_extra_copies": COUNT, "test_overlap": COUNT}
    | {"overlap_examples": [COUNT], "near_copies": COUNT, "near_copy_examples": [[COUNT]]}
    | {"test_near_overlap": COUNT, "near_overlap_examples": [COUNT]},
    "hard": {"rows": COUNT, "easiest": QUOTED, "hardest": QUOTED},
    "models": {...: SIDE | {"balanced_accuracy": NUMBER, "hard": SIDE}},
    "association": {
        ...: {
            ...: TESTED
            | {"auc": NUMBER, "flagged": FLAG, "control_auc": NUMBER}
            | {"helps": SIDE, "misleads": SIDE}
        }
    },
    "comparisons": [TESTED | {"first": TEXT, "second": TEXT, "rows": COUNT, "difference": NUMBER}],
    "by_group": [
        TESTED
        | SIDE
        | {"model": TEXT, "column": TEXT, "group": TEXT, "gap": NUMBER, "flagged": FLAG}
    ],
    "use": {"ssw": SCORE | {"changed": NUMBER}, "push": PUSH, "cues": {...: PUSH}}
    | {"without_context": NULL, "reordered": NULL}
    | {"unedited": SCORE, "able": FLAG, "answers_hold": NULL},
    "next": [{"why": TEXT, "command": TEXT}],
    "notes": [TEXT],
    "warnings": [TEXT],
}


def check(value, shape):
    if isinstance(shape, type | tuple):
        assert type(value) in (shape if isinstance(shape, tuple) else [shape])
        return
    assert value, "the example must fill every part of the format"
    if isinstance(shape, list):
        pairs = [(item, shape[0]) for item in value]
    else:
        assert ... in shape or set(value) == set(shape)
        pairs = [(item, shape.get(key) or shape[...]) for key, item in value.items()]
    for item, inner in pairs:
        check(item, inner)


@pytest.fixture
def signed(noise, tmp_path, monkeypatch):
    """In the working folder, data.csv: most "yes" texts end in a signature."""
    noise.loc[(noise.label == "yes") & (noise.index % 5 > 0), "text"] += " best wishes"
    monkeypatch.chdir(tmp_path)
    noise.to_csv("data.csv", index=False)
    return noise


def test_the_json_format_is_pinned_and_documented(signed):
    rows = signed.assign(who=signed.index // 2, site=signed.index % 2, guess=["no", "yes"] * 300)
    rows = rows.rename(columns={"text": "review"})
    rows.loc[[3, 500], "review"] = ""
    rows.loc[[20, 520], "review"] = rows.review[21] + " indeed", rows.review[22] + " indeed"
    rows.loc[(rows.label == "no") & (rows.index % 20 == 7), "review"] += " best wishes"
    train = pd.concat(
        [rows.iloc[:452], rows.iloc[[0]].assign(label="no"), rows.iloc[[0]].assign(label="yes")]
    )
    train.to_csv("train.csv", index=False)
    rows.iloc[450:].to_csv("test.csv", index=False)
    audit = audit_data(
        "train.csv",
        test="test.csv",
        group="who",
        predictions="guess",
        by="site",
        allow="indeed",
        predict=lambda texts: [len(text) % 2 for text in texts],
    )
    report = audit.to_dict()
    check(report, FORMAT)
    assert report["format_version"] == 1
    assert set(report["probes"]) == {
        "stopwords",
        "length",
        "punctuation",
        "first_word",
        "last_word",
        "phrase",
        "markers",
    }
    assert str(Audit(json.loads(json.dumps(report)))) == str(audit)
    manual = (PROJECT / "docs" / "audit-json.md").read_text(encoding="utf-8")
    assert [key for key in re.findall(r"'(\w+)':", repr(FORMAT)) if f"`{key}`" not in manual] == []


def test_the_command_gives_the_figures_of_the_call(signed, capsys):
    assert main(["audit", "data.csv", "--json", "-"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["probes"] == audit_data(signed).to_dict()["probes"]
    assert (report["rows"], report["classes"]) == (600, {"no": 300, "yes": 300})
    assert main(["audit", "data.csv"]) == 0
    assert "Yes: the label can be guessed from a marker ('best" in capsys.readouterr().out


@pytest.mark.usefixtures("held_out_only")
def test_fail_above(signed, capsys, tmp_path):
    assert main(["audit", "data.csv", "--fail-above", "0.45"]) == 0
    assert main(["audit", "data.csv", "--fail-above", "0.1", "--json", "out.json"]) == 1
    assert "above chance by over 0.1: 'markers'" in capsys.readouterr().err
    assert json.loads((tmp_path / "out.json").read_text())["rows"] == 600
    assert main(["audit", "data.csv", "--fail-above", "0.1", "--min-effect", "0.45"]) == 0
    assert main(["audit", "data.csv", "--fail-above", "0.1", "--allow", "Best wishes"]) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("data.csv --json data.csv", "would overwrite an input"),
        ("folder --html folder/a/1.txt", "would overwrite an input"),
        ("data.csv --word-list folder/a/1.txt --json folder/a/1.txt", "would overwrite an input"),
        ("data.csv --json out --html ./out", "name the same file"),
        ("data.csv --rows data.csv", "would overwrite an input"),
        ("data.csv --rows out --json out", "name the same file"),
        ("data.csv --allow ?!", "holds no word"),
        ("data.csv --json folder", "must name a file"),
        ("data.csv --fail-above 5", "write 0.05 for five points"),
        ("data.csv --seed x --json out", "seed: It must be a whole number"),
        ("data.csv --text text --label text --json out", "cannot be both"),
        ("folder/gone --data-dir folder", "There is no such file or folder"),
        ("gone/data.csv --data-dir folder", "There is no such file or folder"),
        ("owner/gone --data-dir folder", "has no owner/gone/train.parquet"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(signed, tmp_path, capsys, arguments, message):
    (tmp_path / "folder/a").mkdir(parents=True)
    (tmp_path / "folder/a/1.txt").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert main(["audit", *arguments.split()]) == 2
    printed = capsys.readouterr()
    (line,) = printed.err.splitlines()
    assert message in line
    assert printed.out == ""
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


@pytest.mark.usefixtures("held_out_only")
def test_a_hub_id_is_read_from_a_mirror(reviews, tmp_path, capsys, monkeypatch):
    folder = tmp_path / "owner" / "films"
    folder.mkdir(parents=True)
    rows = reviews.head(300).copy()
    rows.loc[5, "label"] = -1
    rows.iloc[:200].to_parquet(folder / "train.parquet")
    rows.iloc[200:].to_parquet(folder / "test.parquet")
    monkeypatch.setenv("STOPWORD_BIAS_DATA", str(tmp_path))
    command = ["audit", "owner/films", "--test", "owner/films:plain_text", "--json", "-"]
    assert main(command) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["data"]["name"], report["data"]["dropped"]) == ("owner/films", {"no label": [5]})
    assert (report["rows"], report["held_out_rows"]) == (199, 100)
    rows.assign(label=-1).to_parquet(folder / "test.parquet")
    assert main(command) == 2
    assert "has hidden labels" in capsys.readouterr().err


def test_users_text_stays_text_in_the_report(signed, tmp_path):
    labels = {"no": "<script>alert(1)</script>", "yes": "$x^$ | {{ y }}"}
    column, name = "<i>*a*</i> $b$", "<img src=x> {{ z }}.csv"
    rows = signed.assign(label=signed.label.map(labels))
    rows["text"] = rows.text.str.replace("best wishes", "<u>best</u> [wishes](x)")
    rows.assign(**{column: rows.label[::-1].to_numpy()}).to_csv(name, index=False)
    flags = [part for flag in ("--predictions", "--metadata", "--by") for part in (flag, column)]
    assert main(["audit", name, *flags, "--html", "report.html"]) == 0
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    page = BeautifulSoup(html, "html.parser")
    text = page.main.get_text()
    assert not page.select("script, link, p a, i, u, em, pre, code")
    assert [image["src"][:15] for image in page.select("img")] == ["data:image/svg+"] * 2
    for literal in (*labels.values(), column, name, "<u>best</u> [wishes](x)"):
        assert literal in text
    assert text.index("Does a shortcut exist") < text.index("A probe is")
    assert page.select_one(page.nav.a["href"]).text == page.h2.text == "What to do next"
    assert f"Run these commands in the folder that holds {name}." in text
    assert not re.search(r"\buses\b", text)
    assert str(tmp_path) not in html


def test_the_summary_does_not_pass_control_characters_to_the_terminal(signed):
    summary = str(audit_data(signed.assign(**{"a\x1b[2J": signed.label}), metadata="a\x1b[2J"))
    assert "\x1b" not in summary
    assert r"a\x1b[2J" in summary


@pytest.mark.usefixtures("held_out_only")
def test_every_suggested_command_runs(signed, command, tmp_path):
    rows = signed.assign(site=signed.label.str.len(), author=signed.index % 50)
    rows.rename(columns={"label": "my label"}).to_csv(tmp_path / "it's.csv", index=False)
    _, printed, _ = command("audit", tmp_path / "it's.csv", "--label", "my label", "--seed", 3)
    lines = printed.partition("What to do next:")[2].splitlines()
    commands = [shlex.split(line)[1:] for line in lines if line.startswith("  stopword-bias")]
    assert [words[-2] for words in commands] == [
        "--rows",
        "--out",
        "--allow",
        "--metadata",
        "--group",
    ]
    assert [command(*words)[0] for words in commands] == [0] * 5
    assert "best wishes" not in (tmp_path / "it's-clean/train.csv").read_text()
    assert str(tmp_path) not in command("audit", tmp_path / "data.csv", "--json", "-")[1]


def test_rows_are_written_under_their_numbers_in_the_file(signed, command):
    signed.loc[1, "text"] = signed.text[0] + " again"
    signed.to_csv("data.csv", index=False)
    assert command("audit", "data.csv", "--rows", "rows.csv")[0] == 0
    rows = pd.read_csv("rows.csv")
    assert list(rows) == ["row", "shortcut", "hard", "copy_group"]
    assert rows.row.tolist() == list(range(2, 602))
    assert rows.copy_group.tolist() == [1, *range(1, 600)]
    unsigned = (signed.label == "yes") & ~signed.text.str.contains("best wishes")
    assert (rows.hard == unsigned).mean() > 0.97
    assert (rows.hard == (rows.shortcut <= 0.5)).all()


@pytest.mark.parametrize("flag", ["--text", "--label", "--group", "--test", "--options", "--model"])
def test_a_second_value_is_refused(signed, command, flag):
    status, printed, error = command("audit", "data.csv", flag, "one", flag, "two")
    assert (status, printed, error.count("\n")) == (2, "", 1)
    assert f"{flag} was given more than once" in error


def test_two_files_of_one_name_are_told_apart(signed, command, tmp_path):
    for folder, rows in (("old", signed[:400]), ("new", signed[400:])):
        (tmp_path / folder).mkdir()
        rows.to_csv(tmp_path / folder / "a.csv", index=False)
    files = tmp_path / "old/a.csv", "--test", tmp_path / "new/a.csv"
    step = json.loads(command("audit", *files, "--json", "-")[1])["next"][0]
    assert "audit old/a.csv --test new/a.csv" in step["command"]


def test_running_out_of_memory_is_one_message(signed, command, monkeypatch):
    monkeypatch.setattr("helpers.text.copies._signatures", lambda *_: bytearray(2**60))
    message = "stopword-bias: out of memory. Try a sample of the data.\n"
    assert command("audit", "data.csv") == (2, "", message)


def test_a_report_of_the_first_release_opens_whole():
    report = json.loads(Path(__file__).with_name("released_report.json").read_bytes())
    page = BeautifulSoup(render_report(report), "html.parser").main.get_text()
    for figure in ("87.6% (82.2 to 91.4)", "best wishes", "+5.0 points", "37.4", "north"):
        assert figure in page
    assert "Dropped 1 row, no text: row 3." in page
    assert "stopword-bias audit data.csv" in page
    assert Audit(report).flagged == ("last_word",)
    assert "guessed from the last word" in str(Audit(report))
