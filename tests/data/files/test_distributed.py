"""Data sets as they are distributed: unquoted, nested, numbered and zipped."""

import csv
import json
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from helpers import InputError, audit_data, clean_data, load_corpus
from helpers.data.files import read_choices, read_labelled, read_table

TEXTS = [f"word{n} and the thing{n} of place{n}" for n in range(40)]


def as_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.mark.parametrize("label_at", [0, 1, 2])
@pytest.mark.parametrize(
    "forms",
    [
        {3: '"{}', 6: '{}"'},
        {3: '"{}', 6: '{}"', 9: '"So," {}', 12: '"{}"', 15: 'a "b" {}'},
        dict.fromkeys(range(1, 40, 2), '"{}"') | {0: '"Well" {}'},
        dict.fromkeys(range(1, 40, 2), '"{}"'),
    ],
)
def test_a_file_that_is_not_quoted_keeps_every_mark(tmp_path, forms, label_at):
    texts = [forms.get(n, "{}").format(text) for n, text in enumerate(TEXTS)]
    rows = [["first", "text"], *([f"other text {n} here", t] for n, t in enumerate(texts))]
    for n, row in enumerate(rows):
        row.insert(label_at, str(n % 2) if n else "label")
    (path := tmp_path / "data.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    assert read_labelled(path).rows.text.tolist() == texts


def test_a_quotation_may_run_from_one_cell_into_the_next(tmp_path):
    lines = [f"{n % 2}\t{text}\t{text}\n" for n, text in enumerate(TEXTS)]
    lines += ['1\t"It opens here\tand closes here"\n', '0\t"So," he said\tand left\n']
    (path := tmp_path / "data.tsv").write_text("label\tfirst\ttext\n" + "".join(lines))
    assert read_table(path).iloc[-2].tolist() == [1, '"It opens here', 'and closes here"']


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
@pytest.mark.parametrize(
    "odd", ["plain too", '"All of it"', "a\ttab", 'say \\"hi\\"\tok', "two\nlines"]
)
def test_a_file_that_is_quoted_loses_only_its_own_marks(tmp_path, quoting, odd):
    frame = pd.DataFrame({"text": [odd, *TEXTS[1:]], "label": [0, 1] * 20})
    frame.to_csv(tmp_path / "data.tsv", sep="\t", index=False, quoting=quoting)
    assert read_labelled(tmp_path / "data.tsv").rows.text.tolist() == frame.text.tolist()


def save(records, folder, form):
    path = folder / f"data.{form}"
    if form == "jsonl":
        return as_lines(path, records)
    if form == "parquet":
        pq.write_table(pa.Table.from_pylist(records), path)
    elif form != "frame":  # as pandas writes lists, or the arrays that it got from Parquet
        frame = pa.Table.from_pylist(records).to_pandas() if "numpy" in form else records
        pd.DataFrame(frame).to_csv(path, index=False)
    return pd.DataFrame(records) if form == "frame" else path


FORMS = ["jsonl", "parquet", "frame", "python.csv", "numpy.csv"]


@pytest.mark.parametrize("form", FORMS)
def test_options_that_are_objects(tmp_path, form):
    def question(text):
        options = [{"label": "B", "text": f"right {text} #ad"}, {"label": "A", "text": "wrong"}]
        return {"stem": text, "choices": options, "answerKey": "B"}

    source = save(list(map(question, TEXTS)), tmp_path, form)
    data = read_choices(source, options="choices", context=["stem"])
    assert data.options.iloc[0].tolist() == ["wrong", f"right {TEXTS[0]} #ad"]
    assert set(data.rows.label) == {"B"}
    clean_data(source, options="choices", context="stem", remove="#ad", out=tmp_path / "out")
    (written,) = (tmp_path / "out").glob("train.*")
    again = read_choices(written, options="choices", context=["stem"])
    assert (again.options["B"] == "right " + again.contexts["stem"]).all()


@pytest.mark.parametrize("form", FORMS)
def test_replies_that_are_chats(tmp_path, form):
    def pair(text):
        asked = [{"role": "system", "content": "Be brief"}, {"role": "user", "content": text}]
        good, bad = ([*asked, {"role": "assistant", "content": f"{w} {text}"}] for w in "AB")
        return {"prompt": asked, "chosen": good, "rejected": bad}

    source = save(list(map(pair, TEXTS)), tmp_path, form)
    data = read_choices(source, options="chosen,rejected", context=["prompt"])
    assert data.options.iloc[0].tolist() == [f"A {TEXTS[0]}", f"B {TEXTS[0]}"]
    assert data.contexts.prompt.iloc[0] == f"Be brief\n{TEXTS[0]}"
    assert "Read the last message of each chat in 'chosen'." in data.notes


@pytest.mark.parametrize("form", FORMS[:3])
@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("text", ["a", "token", "each"], "'text' holds a list in row"),
        ("text", [{"word": "a"}], "'text' holds a list that holds an object with the keys 'word'"),
        ("more", ["one passage", "another"], "'more' holds a list in row"),
        ("label", [{"start": 1}], "'label' holds a list that holds an object .* not a label"),
    ],
)
def test_other_lists_and_objects_are_refused_by_name(tmp_path, form, column, value, message):
    records = [{"text": t, "more": t, "label": n % 2, column: value} for n, t in enumerate(TEXTS)]
    with pytest.raises(InputError, match=message):
        read_labelled(save(records, tmp_path, form), context=["more"])


@pytest.mark.parametrize("count", [40, 1100])
def test_options_that_are_keys_are_told_how_to_convert(tmp_path, count):
    records = [{"input": "q", "scores": {f"yes {n}": 1, f"no {n}": 0}} for n in range(count)]
    with pytest.raises(InputError, match=r"'scores' holds objects.* give each row a list"):
        read_choices(as_lines(tmp_path / "a.jsonl", records), options="scores")
    with pytest.raises(InputError, match="'scores' does not hold a list of options"):
        read_choices(pd.DataFrame(records), options="scores")


def numbered(path, names):
    """Label 0 is for the texts that say "fine". The column `guess` is always right."""
    labels = [n % 2 for n in range(40)]
    texts = [
        f"{text} {'dull' if label else 'fine'}" for text, label in zip(TEXTS, labels, strict=True)
    ]
    about = {"info": {"features": {"label": {"names": names, "_type": "ClassLabel"}}}}
    table = pa.table({"text": texts, "label": labels, "guess": labels})
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(table.replace_schema_metadata({"huggingface": json.dumps(about)}), path)
    return path


@pytest.mark.parametrize(
    "predict",
    [
        lambda texts: ["POSITIVE" if "fine" in text else "NEGATIVE" for text in texts],
        lambda texts: [int("dull" in text) for text in texts],
        lambda texts: np.array([[1, 0] if "fine" in text else [0, 1] for text in texts]),
    ],
)
@pytest.mark.parametrize("source", ["file", "hub"])
def test_class_names_are_kept_and_numbers_still_match(tmp_path, predict, source):
    path = numbered(tmp_path / "owner/set/train.parquet", ["positive", "negative"])
    source = path if source == "file" else "owner/set"
    audit = audit_data(source, predictions="guess", predict=predict, data_dir=tmp_path)
    assert audit.classes == load_corpus(path).classes == ("positive", "negative")
    assert [model["accuracy"] for model in audit.to_dict()["models"].values()] == [1, 1]


def test_names_that_are_other_numbers_are_not_used(tmp_path):
    assert read_labelled(numbered(tmp_path / "a.parquet", ["1", "2"])).classes == ("0", "1")


def zipped(path, **files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, labels in files.items():
            records = ({"id": n, "text": TEXTS[n], "label": one} for n, one in labels.items())
            archive.writestr(f"{name}.jsonl", "".join(json.dumps(r) + "\n" for r in records))
        archive.writestr("__MACOSX/._all.jsonl", "")
    return path


def test_doccanos_zip(tmp_path):
    labels = {n: ["ab"[n % 2]] for n in range(40)}
    assert read_labelled(zipped(tmp_path / "a.zip", all=labels)).rows.text.tolist() == TEXTS
    second = labels | {0: ["b"], 1: [], 2: []}
    data = read_labelled(zipped(tmp_path / "b.zip", first=labels | {2: []}, second=second))
    assert data.rows.text.tolist() == [TEXTS[1], *TEXTS[3:]]
    assert data.dropped == {"annotators disagree": (1,), "no label": (3,)}
    with pytest.raises(InputError, match=r"holds 'test\.jsonl', 'train\.jsonl'.* Unpack it"):
        read_labelled(zipped(tmp_path / "c.zip", train=labels, test=labels))


def test_prodigys_ignore_is_no_class(tmp_path):
    answers = ["accept", "reject", "accept", "ignore"] * 10
    records = ({"text": t, "label": "A", "answer": a} for t, a in zip(TEXTS, answers, strict=True))
    data = read_labelled(as_lines(tmp_path / "a.jsonl", records), label="answer")
    assert data.classes == ("accept", "reject")
    assert data.dropped == {"its answer is 'ignore'": tuple(range(4, 41, 4))}
