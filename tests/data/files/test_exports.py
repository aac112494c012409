"""What annotation tools and fastText write."""

import json

import pytest

from helpers.data.files import read_labelled
from helpers.errors import InputError

TEXTS = [f"This is what person {n} said, at length" for n in range(8)]
LABELS = ["neg", "pos"] * 4


def choice(*labels, question="mood", **fields):
    return {"result": [{"from_name": question, "value": {"choices": labels}}], **fields}


def task(text, *annotations):
    return {"annotations": annotations, "file_upload": f"{len(text)}.csv", "data": {"text": text}}


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def each(write):
    return list(map(write, TEXTS, LABELS))


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, **options):
        (path := tmp_path / "export").write_text(content)
        return read_labelled(path, **options)

    return save_and_read


EXPORTS = {
    "Label Studio": json.dumps(each(lambda text, label: task(text, choice(label), choice(label)))),
    "Label Studio, CSV": "annotator,mood,text\n"
    + "".join(f'{n // 4},{LABELS[n]},"{text}"\n' for n, text in enumerate(TEXTS)),
    "doccano": lines(each(lambda text, label: {"text": text, "label": [label], "Comments": []})),
    "doccano, annotations": lines(
        each(lambda text, label: {"text": text, "annotations": [{"label": label, "user": 1}]})
    ),
    "Prodigy": lines(each(lambda text, label: {"text": text, "label": label, "answer": "accept"})),
    "Prodigy, choices": lines(
        each(lambda text, label: {"text": text, "accept": [label], "answer": "accept"})
    ),
    "fastText": "".join(each(lambda text, label: f"__label__{label} {text}\n")),
    "fastText, commas": "".join(each(lambda text, label: f"__label__{label} , {text}\n")),
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_every_export_reads_the_same(read, tool):
    assert read(EXPORTS[tool]).rows.to_dict("list") == {"text": TEXTS, "label": LABELS}


def test_tasks_without_one_answer_are_dropped(read):
    others = [
        task("Not yet annotated"),
        task("Skipped by its annotator", choice("pos", was_cancelled=True)),
        task("Seen in two ways", choice("pos"), choice("neg")),
    ]
    data = read(json.dumps(others + json.loads(EXPORTS["Label Studio"])))
    assert data.rows["text"].tolist() == TEXTS
    assert data.dropped == {"no label": (1, 2), "annotators disagree": (3,)}


def test_one_of_two_questions_must_be_named(read):
    tasks = each(lambda text, label: task(text, choice(label), choice(label[0], question="topic")))
    with pytest.raises(InputError, match=r"Name one of: 'label\.mood', 'label\.topic'"):
        read(json.dumps(tasks))
    assert read(json.dumps(tasks), label="label.topic").classes == ("n", "p")


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([task(text, choice("a", "b")) for text in TEXTS]),
        lines({"text": text, "label": ["a", "b"]} for text in TEXTS),
        EXPORTS["fastText"] + "__label__neg __label__pos Both at once\n",
    ],
)
def test_several_labels_are_refused(read, content):
    with pytest.raises(InputError, match="multi-label"):
        read(content)


def test_rejected_labels_are_not_gold(read):
    others = [{"text": "No", "label": "pos", "answer": answer} for answer in ("reject", "ignore")]
    data = read(lines(others) + EXPORTS["Prodigy"])
    assert data.rows["text"].tolist() == TEXTS
    assert data.dropped == {"its answer is not 'accept'": (1, 2)}


def test_in_a_yes_or_no_task_the_answer_is_the_label(read):
    answers = {"pos": "accept", "neg": "reject"}
    content = lines(each(lambda text, side: {"text": text, "label": "A", "answer": answers[side]}))
    with pytest.raises(InputError, match="Name 'answer' as the label column"):
        read(content)
    assert read(content, label="answer").rows["label"].tolist() == [answers[x] for x in LABELS]
