"""The command runs."""

import json

import pandas as pd


def test_runs_lists_the_shipped_records(command, tmp_path):
    rows = json.loads(command("runs", "--json")[1])
    fields = (
        "corpus view model pretrained seed mitigation eval_corpus eval_split eval_view n accuracy"
    )
    assert all(set(fields.split()) <= set(row) and 0 <= row["accuracy"] <= 1 for row in rows)
    assert len({tuple(row) for row in rows}) == 1  # whatever a record's age
    assert {row["cue"] for row in rows} == {"stopwords"}
    assert {row["dose"] for row in rows} == {None, 0.5, 0.64, 0.8, 0.95}
    assert len({row["corpus"] for row in rows if row["model"] == "lr"}) >= 6
    assert len(command("runs")[1].splitlines()) == len(rows) + 1


def test_exported_records_open_elsewhere(command, own_file, tmp_path, monkeypatch):
    from helpers.runs import Store, Training

    spec = Training(corpus=own_file).on()
    accuracy = Store().evaluate(spec).accuracy
    assert "Copied 2 records" in command("runs", "--export", tmp_path / "copy")[1]
    monkeypatch.setenv("STOPWORD_BIAS_HOME", str(tmp_path / "copy"))
    again = Store().evaluate(spec)
    assert (again.accuracy, again.records[0].fresh) == (accuracy, False)


def test_a_replaced_record_takes_only_its_own_tables_with_it(command, own_file, tmp_path):
    from helpers.runs import Store, Training, records

    spec, copy = Training(corpus=own_file), tmp_path / "copy"

    def write(spec, x):
        tables = {"main": pd.DataFrame({"x": [x]}), "shared": pd.DataFrame({"y": [0]})}
        return records.write_record(copy, spec, tables, {"inputs": {}, "fitted": "", "classes": []})

    old, other = write(spec, 0), write(spec.replace(smoothing=2), 1)
    Store().evaluate(spec.on())
    assert command("runs", "--export", copy)[0] == 0
    assert not (copy / old.manifest["tables"]["main"]).exists()
    assert (other.table.x.item(), other.read("shared").y.item()) == (1, 0)
