"""What `clean` writes, checked by reading the files back."""

import errno
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from helpers import InputError, audit_data, clean_data
from helpers.disk import write_together

FILES = ("train", "test", "test_hard")


@pytest.fixture
def folder(stamped, tmp_path, monkeypatch):
    """In the working folder, data.csv: 2,000 stamped texts, and near-copies of the first 200."""
    monkeypatch.chdir(tmp_path)
    rows = stamped.drop(columns="has").assign(ticket=[f"{n:05}" for n in range(2000)], note="=1+1")
    again = rows.head(200).assign(text="Again: " + rows.text.head(200))
    pd.concat([rows, again]).rename(columns={"text": "Review"}).to_csv("data.csv", index=False)
    return tmp_path


def test_the_three_files(folder, command):
    original = (folder / "data.csv").read_bytes()
    status, printed, _ = command("clean", "data.csv", "--out", "out", "--remove", "via mobileapp")
    train, test, hard = (pd.read_csv(f"out/{name}.csv", dtype=str) for name in FILES)
    assert (status, (folder / "data.csv").read_bytes()) == (0, original)
    assert list(train) == list(hard) == ["Review", "label", "ticket", "note"]
    assert (len(train) + len(test), set(train.ticket) & set(test.ticket)) == (2200, set())
    assert (set(train.note), set(train.ticket.str.len())) == ({"=1+1"}, {5})
    assert not pd.concat([train, test]).Review.str.contains("MobileApp").any()
    assert set(hard.Review) < set(test.Review)
    assert len(hard) > 300
    probes = audit_data("out/train.csv", test="out/test_hard.csv").probes
    assert probes.gain.abs().max() < 0.01
    assert "Does a shortcut exist" not in printed
    assert printed.index("What was mended") < printed.index("What to do")
    assert re.search(r"'via mobileapp' was removed: \d+\.\n- before: .*App.\n- after: ", printed)


@pytest.mark.usefixtures("unprobed")
def test_removal_gives_back_the_texts_as_they_were(stamped, reviews):
    cleaned = clean_data(stamped, remove="via mobileapp")
    both = pd.concat([cleaned.train, cleaned.test]).sort_index()
    assert both.text.tolist() == reviews.text.head(2000).tolist()


def test_without_removal_the_hard_set_balances_the_phrase(stamped):
    hard = clean_data(stamped).test_hard
    signed = hard.groupby("label").has.mean()
    assert len(hard) > 100
    assert signed[0] == pytest.approx(signed[1], abs=0.02)


@pytest.mark.usefixtures("unprobed")
def test_a_test_file_stays_whole_and_groups_stay_apart(noise):
    data = noise.assign(author=noise.index // 10)
    test = pd.concat(
        [data.iloc[405:], data.iloc[[0]].assign(text=data.text[0] + " too", author=99)]
    )
    cleaned = clean_data(data.iloc[:405], test=test, group="author")
    assert len(cleaned.test) == 196
    assert cleaned.train.index.tolist() == list(range(1, 400))
    split = clean_data(data, group="author")
    assert not set(split.train.author) & set(split.test.author)


def test_no_hard_set_is_possible_when_a_probe_is_never_wrong(noise):
    noise.loc[noise.label == "yes", "text"] += " zed"
    cleaned = clean_data(noise)
    assert (len(cleaned.test_hard), cleaned.hard) == (0, None)
    assert "The hard test set is empty" in str(cleaned)
    assert r"--remove-pattern ' zed\Z'" in str(cleaned)
    assert "do not train on them yet" in " ".join(str(cleaned).split())
    assert "--predictions" not in str(cleaned)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train.csv --out .", "would overwrite an input"),
        ("texts --out texts/new", "inside an input"),
        ("train.csv --out train.csv", "inside an input"),
        ("train.csv --out out --remove mobleapp", "No text holds the phrase 'mobleapp'"),
        ("train.csv --out out --remove ^From:.*$", "use --remove-pattern"),
        ("train.csv --out out --remove-pattern ^From:", "matches nothing"),
        ("train.csv --out out --remove-pattern (", "is no regular expression"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(folder, command, arguments, message):
    (folder / "data.csv").rename("train.csv")
    (folder / "texts").mkdir()
    status, printed, error = command("clean", *arguments.split())
    assert (status, printed, error.count("\n")) == (2, "", 1)
    assert message in error
    assert sorted(path.name for path in folder.rglob("*")) == ["texts", "train.csv"]


@pytest.mark.usefixtures("unprobed")
def test_every_row_that_is_left_out_is_named(noise, tmp_path):
    rows = noise.head(200).assign(author=range(200))
    rows.loc[1, "text"], rows.loc[2, "label"], rows.loc[3, "text"] = "", None, "Via app"
    rows.loc[4, "text"], rows.loc[5, "author"], rows.loc[160, "text"] = rows.text[151], 152, " "
    for name, part in (("a.csv", rows[:150]), ("b.csv", rows[150:])):
        part.to_csv(tmp_path / name, index=False)
    how = {"test": tmp_path / "b.csv", "group": "author", "remove": "via app"}
    cleaned = clean_data(tmp_path / "a.csv", out=tmp_path / "out", **how)
    named = pd.read_csv(tmp_path / "out/left_out.csv")
    assert [(source, row, reason[:19]) for source, row, reason, _ in named.to_numpy()] == [
        ("data", 3, "no text"),
        ("data", 4, "no label"),
        ("data", 5, "nothing was left of"),
        ("data", 6, "it has a copy or a "),
        ("data", 7, "it shares a group, "),
        ("test", 12, "no text"),
    ]
    assert named.file.tolist() == [str(tmp_path / "a.csv")] * 5 + [str(tmp_path / "b.csv")]
    assert len(cleaned.train) + len(cleaned.test) + len(cleaned.left_out) == 200


@pytest.mark.usefixtures("unprobed")
def test_no_removal_uncovers_a_formula(noise):
    rows = noise.head(60).copy()
    rows.loc[:3, "text"] = ["Note: =1+1", "Note: @home now", "=2+2 Note:", "@bob =3"]
    cleaned = clean_data(rows, remove=["note:", "@bob"])
    texts = pd.concat([cleaned.train, cleaned.test]).text.sort_index()
    assert texts[:4].tolist() == ["'=1+1", "'@home now", "=2+2", "'=3"]


@pytest.mark.usefixtures("unprobed")
def test_the_suggested_command_takes_out_the_whole_signature(noise, folder, command):
    signature = (noise.label == "yes").map({True: " -- Sent from my phone, sorry!", False: ""})
    noise.assign(text=noise.text + signature).to_csv("signed.csv", index=False)
    (line,) = (one for one in command("audit", "signed.csv")[1].splitlines() if " clean " in one)
    assert command(*shlex.split(line)[1:])[0] == 0
    assert set(pd.read_csv("signed-clean/train.csv").text) < set(noise.text)


@pytest.mark.usefixtures("unprobed")
def test_only_what_is_gone_is_called_removed(noise):
    rows = noise.head(60).assign(text=lambda rows: "a b " + rows.text)
    cleaned = clean_data(rows, remove_pattern=[r"\A[ab] "])
    assert cleaned.removed == []
    assert "was removed" not in str(cleaned)
    assert "It still matches in 60" in str(cleaned)


@pytest.mark.usefixtures("unprobed")
def test_an_option_is_not_emptied_in_silence(reviews):
    rows = pd.DataFrame(reviews.text[:160].to_numpy().reshape(40, 4), columns=["q", "a", "b", "c"])
    rows["answer"] = ["a", "b"] * 20
    rows.loc[:3, "a"] = "None of the above ."
    cleaned = clean_data(rows, context="q", options="a,b,c", remove="none of the above")
    assert cleaned.left_out.row.tolist() == [0, 2]  # in which it was the right answer
    assert any("of which nothing is left: 4." in note for note in cleaned.notes)


@pytest.mark.usefixtures("held_out_only")
def test_a_column_of_predictions_gets_no_warning(noise):
    assert "gives the label away" not in str(clean_data(noise.head(300).assign(guess=noise.label)))


@pytest.mark.usefixtures("unprobed")
def test_the_datasets_library_keeps_the_hard_set_apart(noise, tmp_path):
    import datasets

    noise.head(200).to_csv(tmp_path / "data.csv", index=False)
    clean_data(tmp_path / "data.csv", out=tmp_path / "out")
    splits = datasets.load_dataset(str(tmp_path / "out"), cache_dir=str(tmp_path / "cache"))
    assert splits.num_rows == {"train": 140, "test": 60, "test_hard": 60}


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.usefixtures("unprobed")
def test_earlier_output_is_replaced_only_when_asked(noise, folder, command):
    clean_data(noise.head(60), out="out")
    (folder / "out/train.py").write_text("mine")
    before = contents(folder)
    status, _, error = command("clean", "data.csv", "--out", "out")
    assert (status, "--overwrite" in error, contents(folder)) == (2, True, before)
    assert command("clean", "data.csv", "--out", "out", "--overwrite")[0] == 0
    assert set(contents(folder / "out")) == {
        ".huggingface.yaml",
        "left_out.csv",
        "train.py",
        *(f"{n}.csv" for n in FILES),
    }


@pytest.mark.parametrize("earlier", [False, True])
def test_a_failed_write_changes_nothing(tmp_path, monkeypatch, earlier):
    out, replace = tmp_path / "out", Path.replace
    if earlier:
        write_together(out, {"a": b"old", "b": b"old"}, [])
    before = contents(tmp_path)
    for failing in range(6 if earlier else 3):
        turns = iter(range(99))

        def full_disk(path, target, turns=turns, failing=failing):
            if next(turns) == failing:
                raise OSError(errno.ENOSPC, "No space left on device")
            return replace(path, target)

        monkeypatch.setattr(Path, "replace", full_disk)
        with pytest.raises(InputError, match="No space left"):
            write_together(out, {"a": b"new", "b": b"new"}, sorted(out.glob("*")))
        assert contents(tmp_path) == before


def test_a_few_questions_are_enough(reviews):
    texts = reviews.text[:90].to_numpy().reshape(30, 3)
    rows = pd.DataFrame(texts, columns=["q", "a", "b"]).assign(answer=["a", "b"] * 15)
    cleaned = clean_data(rows, context="q", options="a,b")
    assert (len(cleaned.train), len(cleaned.test)) == (21, 9)
