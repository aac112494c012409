"""Choosing the columns, and spelling and ordering the classes."""

import pandas as pd
import pytest

from helpers.data.files import find_column, read_labelled
from helpers.errors import InputError
from helpers.models.functions import class_numbers

PROSE = [f"This is what person {n} said" for n in range(8)]
TWO = ["a", "b"] * 4


def labelled(labels, **options):
    texts = [f"text {n}" for n in range(len(labels))]
    frame = pd.DataFrame({"text": texts, "label": pd.Series(labels, dtype=object)})
    return read_labelled(frame, **options)


def test_find_column():
    frame = pd.DataFrame(columns=["Gold  Label ", "id", "ID"])
    assert (find_column(frame, "gold label"), find_column(frame, "ID")) == ("Gold  Label ", "ID")
    with pytest.raises(InputError, match="Several columns are named 'Id'"):
        find_column(frame, "Id")
    with pytest.raises(InputError, match=r"no column named 'x'\. The columns are: .*'id', 'ID'"):
        find_column(frame, "x")


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"id": range(8), "said": PROSE, "mood": TWO}, ("said", "mood")),
        ({"review": range(8), "said": PROSE, "mood": TWO}, ("said", "mood")),
        ({"title": PROSE, "Review": PROSE, "shop": TWO, "class": TWO}, ("Review", "class")),
        ({"v1": TWO, "v2": PROSE, "v3": PROSE[:1] + [""] * 7}, ("v2", "v1")),
        ({"said": PROSE, "mood": TWO, "bert_pred": TWO}, ("said", "mood")),
        ({"said": PROSE, "queue": ["bills and fees", "lost or stolen"] * 4}, ("said", "queue")),
    ],
)
def test_clear_columns_are_guessed_aloud(columns, expected):
    data = read_labelled(pd.DataFrame(columns))
    assert (data.text_column, data.label_column) == expected
    assert data.notes[0].startswith(f"Guessed that the text column is {expected[0]!r}.")
    assert data.notes[1].startswith(f"Guessed that the label column is {expected[1]!r}.")


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"a": PROSE, "b": PROSE, "label": TWO}, {}, "text column. Name one of: 'a', 'b'"),
        ({"text": PROSE, "a": TWO, "b": TWO}, {}, "label column. Name one of: 'a', 'b'"),
        ({"id": range(8), "label": TWO}, {}, "No column looks like the text column"),
        ({"text": PROSE}, {"text": "text", "label": "TEXT"}, "both the text and the label"),
        ({"text": PROSE, "label": TWO, "y": TWO}, {"keep": ["label"]}, "Rename it"),
        ({"text": PROSE, "label": None}, {}, "'label' is empty"),
    ],
)
def test_unclear_columns_are_refused(columns, options, message):
    with pytest.raises(InputError, match=message):
        read_labelled(pd.DataFrame(columns), **options)


@pytest.mark.parametrize(
    "columns",
    [
        *({name: TWO} for name in ("file_upload", "Annotator", "WorkerId", "meta.file", "row")),
        {"origin": ["a.csv", "b.csv"] * 4},
        {"who": ["a@example.org", "b@example.org"] * 4},
    ],
)
def test_a_file_an_annotator_or_a_row_is_never_the_guess(columns):
    frame, (name,) = pd.DataFrame({"text": PROSE, **columns}), columns
    with pytest.raises(InputError, match="No column looks like the label"):
        read_labelled(frame)
    assert read_labelled(frame.assign(label_id=TWO)).label_column == "label_id"
    assert read_labelled(frame, label=name).label_column == name


@pytest.mark.parametrize(
    "classes", [[0, 1], [1, 2, 3], ["yes", "No"], [True, False], ["pos", "neg"]]
)
@pytest.mark.parametrize("blank", ["NA", "n/a", "NaN", "null", "?", "<NA>", "\\N", "."])
def test_na_among_numbers_or_two_answers_is_no_label(classes, blank):
    data = labelled([blank, *classes * 2, blank])
    assert len(data.classes) == len(classes)
    assert data.dropped == {"no label": (0, 2 * len(classes) + 1)}
    assert labelled([*classes, blank], like=data).dropped == {"no label": (len(classes),)}


@pytest.mark.parametrize(
    "classes",
    [["pos", "none", "neg"], *(["EU", blank, "APAC"] for blank in ("NA", "?", ".", "<NA>", r"\N"))],
)
def test_among_other_words_it_is_a_class_and_reported(classes):
    assert labelled(classes * 2).warnings == (
        f"Read {classes[1]!r} as a class (rows 1, 4). If it means no label, empty those cells.",
    )


@pytest.mark.parametrize("classes", [[0, 1], ["neg", "pos"], [-1, 1], list("abc")])
@pytest.mark.parametrize("hidden", [-1, "?", None])
def test_hidden_test_labels(classes, hidden):
    with pytest.raises(InputError, match="The test labels are hidden"):
        labelled([hidden] * 4, like=labelled(classes * 2))


def test_kept_columns_have_the_names_asked_for_and_are_not_guessed():
    frame = pd.DataFrame({"text": PROSE, "mood": TWO, "Shop ": TWO, "age": range(8)})
    data = read_labelled(frame, keep=["shop", "AGE"])
    assert data.rows.columns.tolist() == ["text", "label", "shop", "AGE"]
    assert (data.label_column, data.rows["AGE"].tolist()) == ("mood", list(range(8)))


@pytest.mark.parametrize(
    ("index", "expected"),
    [(range(10, 18), range(10, 18)), ([1] * 8, range(8)), (list("abcdefgh"), range(8))],
)
def test_a_frame_keeps_an_index_of_distinct_integers(index, expected):
    frame = pd.DataFrame({"text": PROSE, "label": TWO}, index=index)
    before = frame.copy()
    assert read_labelled(frame).rows.index.tolist() == list(expected)
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ([1, "1.0", 0.0, " 0"], ("0", "1")),
        (["+1", "-1"], ("-1", "1")),
        ([True, "TRUE", "False", False], ("false", "true")),
        ([True, 1, 0, False], ("0", "1")),
        (["Yes", "Yes", "yes ", "NO"], ("NO", "Yes")),
        (["pos", "POS", "pos.", "ｎｅｇ", "neg"], ("neg", "pos")),
        (["Positive", "rest"], ("rest", "Positive")),
        (["hate", "not hate"], ("not hate", "hate")),
        (["fair", "unfair"], ("unfair", "fair")),
        ([10, 9, 2], ("2", "9", "10")),
        (["None", "null", "NA"], ("NA", "None", "null")),
        (["b", "C", "a"], ("a", "b", "C")),
        (["['a']", '["b"]', "a", ["b"], "[]"], ("a", "b")),
        (["[1]", "[0]"], ("0", "1")),
        (["[deleted]", "C#", "C"], ("[deleted]", "C", "C#")),
    ],
)
def test_classes_have_one_spelling_and_one_order(labels, classes):
    for ordered in (labels, labels[::-1]):
        data = labelled(ordered * 2)
        assert data.classes == classes
        assert set(data.rows["label"]) == set(classes)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["a", "A"], "only one class, 'a'"),
        ([*TWO, "c"], r"too small: 'c' \(row 8\).* is the file truncated"),
        (["c", *TWO], r"too small: 'c' \(row 0\)\. Each needs at least 2 rows\.$"),
        (list(range(50)), "50 different values in 50 rows, so it holds unique ids"),
        (list(range(201)) * 2, "201 classes, over the limit of 200"),
        *(
            ([several, "a", "b"] * 2, "multi-label.* rows 0, 3.* A row needs one label")
            for several in (["a", "b"], "['a', 'b']", "['a' 'b']", "[0, 1]", "a#b", "a, b")
        ),
    ],
)
def test_labels_that_are_not_classes(labels, message):
    with pytest.raises(InputError, match=message):
        labelled(labels)


def test_a_test_file_is_read_like_the_training_file():
    frame = pd.DataFrame({"a": PROSE, "b": PROSE[::-1], "c": list("XXYYZZXY"), "d": TWO})
    train = read_labelled(frame, text="b", label="c")
    test = read_labelled(frame.assign(c=list("xxxxxxxz")).rename(columns=str.upper), like=train)
    assert (test.text_column, test.classes) == ("B", ("X", "Y", "Z"))
    assert test.rows["label"].tolist() == list("XXXXXXXZ")
    with pytest.raises(InputError, match=r"include 'w' \(row 7\), but the classes are 'X', 'Y'"):
        read_labelled(frame.assign(c=list("xxxxxxxw")), like=train)


@pytest.mark.parametrize(
    "values", [["POS ", "neg"], [1.0, 0], [True, False], ["LABEL_1", "LABEL_0"]]
)
def test_predictions_take_the_spelling_of_the_classes(values):
    assert class_numbers(pd.Series([*values, None], dtype=object), ("Neg", "Pos")).tolist() == [
        1,
        0,
        -1,
    ]


@pytest.mark.parametrize(
    ("classes", "values"),
    [(["cat", "dog"], [0, 1]), ([1, 2], [0, 1]), ([0, 1], [-1, 0, 1]), ([0, 1], [0.2, 0.9])],
)
def test_predictions_are_not_matched_by_guesswork(classes, values):
    with pytest.raises(InputError, match="but the classes are"):
        class_numbers(pd.Series(values, dtype=object), labelled(classes * 2).classes)
