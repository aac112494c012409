"""Questions, as benchmarks write them."""

import numpy as np
import pandas as pd
import pytest

from helpers import InputError
from helpers.data.files import read_choices

LISTS = [[f"it's {n}", f'say "{n}", it\'s ok', f"third, {n}"][: 2 + n % 2] for n in range(12)]
PLACES = [n % len(one) for n, one in zip([0, 2, 1, 1] * 3, LISTS, strict=True)]


def places(data):
    return [data.classes.index(label) for label in data.rows.label]


@pytest.mark.parametrize(
    ("spell", "reading"),
    [
        (lambda at, _: at, "from-0"),
        (lambda at, _: at + 1.0, "from-1"),
        (lambda at, _: "ABC"[at], "letter"),
        (lambda at, _: f"({'abc'[at]})", "letter"),
        (lambda at, one: "ABC"[at] if len(one) == 2 else str(at + 1), "letter"),
        (lambda at, one: one[at].upper(), "text"),
        (lambda at, _: ["one", "two", "three"][at], "column"),
    ],
)
def test_every_way_to_name_the_answer(spell, reading):
    rows = pd.DataFrame([[*one, None][:3] for one in LISTS], columns=["one", "two", "three"])
    rows["answerKey"] = list(map(spell, PLACES, LISTS))
    data = read_choices(rows, options="one, two,three")
    assert (places(data), data.answers) == (PLACES, reading)


@pytest.mark.parametrize("form", ["python.csv", "numpy.csv", "jsonl", "parquet", "dicts"])
def test_lists_of_any_length_in_any_file(form, tmp_path):
    rows, source = pd.DataFrame({"choices": LISTS, "label": PLACES}), tmp_path / f"set.{form}"
    if form == "dicts":
        source = rows.assign(choices=[{"text": one, "label": ["A"]} for one in LISTS])
    elif form == "jsonl":
        rows.to_json(source, orient="records", lines=True)
    elif form == "parquet":
        rows.to_parquet(source)
    else:
        cells = LISTS if form == "python.csv" else [np.array(one, object) for one in LISTS]
        rows.assign(choices=list(map(str, cells))).to_csv(source, index=False)
    data = read_choices(source, options="choices")
    assert [list(filter(None, row)) for row in data.options.to_numpy()] == LISTS
    assert places(data) == PLACES


def test_an_ambiguous_answer_is_asked_about():
    rows = pd.DataFrame({"a": "x", "b": "y", "c": "z", "label": [1, 2] * 6})
    with pytest.raises(InputError, match="--answers from-0 or --answers from-1"):
        read_choices(rows, options="a,b,c")
    assert places(read_choices(rows, options="a,b,c", answers="from-1")) == [0, 1] * 6
    sums = pd.DataFrame({"a": 2, "b": 1, "label": [1, 2] * 6})
    with pytest.raises(InputError, match="an index from 1 or the option's text"):
        read_choices(sums, options="a,b")


def test_test_data_is_read_as_the_training_data_was():
    rows = pd.DataFrame({"a": "x", "b": "y", "c": "z", "gold": [1, 2, 3] * 4})
    train = read_choices(rows, options="a,b,c")
    assert places(read_choices(rows.assign(gold=1), options="a,b,c", like=train)) == [0] * 12
    with pytest.raises(InputError, match="hidden"):
        read_choices(rows.assign(gold=-1), options="a,b,c", like=train)


def test_an_oddly_named_answer_is_found_and_unusable_rows_are_reported():
    rows = pd.DataFrame({"a": "x", "b": ["y"] * 13 + [""], "cop": [None] + [0, 1] * 6 + [0]})
    data = read_choices(rows, options="a,b")
    assert data.label_column == "cop"
    assert data.dropped == {"fewer than two options": (13,), "no label": (0,)}
    with pytest.raises(InputError, match="--answers first"):
        read_choices(rows.assign(other=rows.cop), options="a,b")
