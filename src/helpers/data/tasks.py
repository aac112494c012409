"""Readers of the corpora that are more than one text: pairs, questions, and marked sentences.

A question is its options as rows. They share an `item` number, each has its `place`, and the
`label` says whether it is right. Rows that share a `group` are not independent.
"""

import csv
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from helpers.data.sources import GITHUB, pinned_file

_FOLDERS = {
    "cosmosqa": "wilburOne/cosmosqa/b6eb99cca4e2a51dd28a9a6f562534872d851639/data",
    "arct": "UKPLab/argument-reasoning-comprehension-task/929f5847487e28036e60803f72e26a82c638db43"
    "/mturk/annotation-task/data/exported-SemEval2018-train-dev-test",
    "balanced_copa": "Balanced-COPA/Balanced-COPA/92c2ec6d792b3e43a741d4e94ceb731b25f9a719",
    "multiged": "spraakbanken/multiged-2023/ca393f19cc8a4af9c1101e6565992f81d5a9e7b8",
}
_SHA256 = {
    "valid.csv": "a6a94fc1463ca82bb10f98ef68ed535405e6f5c36e044ff8e136b5c19dea63f3",
    "train-full.txt": "dfdf96122d0fa08f4ff8aee9cde3f70a013f37da40d01955f1c7a7d23905d9ed",
    "dev-full.txt": "16f6d6ffdca3b8fe3c011ded04d251fed5f48d432a4e451e77632c9d213a5e02",
    "test-full.txt": "4116adaa409f6eef5ea6836b4a78aae203f9a8171b1fa60552f365a07d5052df",
    "balanced-copa-dev-all.xml": "2091dce8a2923b8530804644780ebe01fd1ae30342eb2562a3821786274b5b25",
    "en_realec_dev.tsv": "bfbba6a99efcf3135704ad5f7e397456168863c211941027b1bc8fed1507c586",
    "de_falko-merlin_train.tsv": "b8e88077316ef5bb6f33c6c817e420a569f2b671bbd7ae640f10fafb0c36ced0",
    "de_falko-merlin_dev.tsv": "4f759001cf2f3e6cf75b6038722de3c8e9a0eab43536a55c072596d04db90573",
}
_MIRRORED = 1000  # what Balanced COPA adds to a question's id, for its mirror


def _file(folder: str, path: str, mirror: Path | None) -> Path:
    name, url = path.rpartition("/")[2], f"{GITHUB}/{_FOLDERS[folder]}/{path}"
    return pinned_file(f"{folder}/{name}", url, _SHA256[name], mirror)


def _as_rows(options: pd.DataFrame, answer: pd.Series, **shared: pd.Series) -> pd.DataFrame:
    item, place = np.indices(options.shape).reshape(2, -1)
    rows = {"text": options.to_numpy().ravel(), "label": answer.to_numpy()[item] == place}
    rows |= {name: column.to_numpy()[item] for name, column in shared.items()}
    return pd.DataFrame(rows | {"item": item, "place": place})


def as_questions(rows: pd.DataFrame) -> pd.DataFrame:
    """Give each question one row again, with its list of `options` and the right one's `label`."""
    options = rows.sort_values("place").groupby("item")["text"].agg(list)
    right = rows[rows["label"] == 1].set_index("item").sort_index()
    return right.assign(options=options, label=right["place"]).drop(columns=["text", "place"])


def numbered(texts: pd.Series) -> pd.Series:
    """Number the distinct texts, whatever the order of the rows."""
    return pd.Series(pd.factorize(texts, sort=True)[0], texts.index)


def cosmosqa(_split: str, mirror: Path | None) -> pd.DataFrame:
    """Read CosmosQA's development questions, grouped by their passage."""
    raw = pd.read_csv(_file("cosmosqa", "valid.csv", mirror), keep_default_na=False)
    given = {"context": raw["context"], "question": raw["question"]}
    return _as_rows(raw.filter(like="answer"), raw["label"], **given, group=numbered(raw.context))


def arct(split: str, mirror: Path | None) -> pd.DataFrame:
    """Read arguments: the context is the reason, and the question names the claim."""
    path = _file("arct", f"{'dev' if split == 'validation' else split}-full.txt", mirror)
    raw = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)
    given = {"context": raw["reason"], "question": "Why does it follow that: " + raw["claim"] + "?"}
    warrants, answer = raw[["warrant0", "warrant1"]], raw["correctLabelW0orW1"]
    return _as_rows(warrants, answer, **given, group=numbered(raw["reason"]))


def copa(_split: str, mirror: Path | None, *, mirrors: bool = False) -> pd.DataFrame:
    """Read COPA's development questions. A mirror shares its question's options and group."""
    items = ElementTree.parse(_file("balanced_copa", "balanced-copa-dev-all.xml", mirror)).getroot()
    raw = pd.DataFrame(item.attrib | {part.tag: part.text for part in item} for item in items)
    raw = raw[mirrors | (raw["id"].astype(int) < _MIRRORED)]
    given = {"context": raw["p"], "question": "What was the " + raw["asks-for"] + "?"}
    answer = raw["most-plausible-alternative"].astype(int) - 1
    return _as_rows(raw[["a1", "a2"]], answer, **given, group=raw["id"].astype(int) % _MIRRORED)


def _multiged(path: str, mirror: Path | None) -> pd.DataFrame:
    """A sentence is faulty if any token is marked. `marked` holds those tokens."""
    content = _file("multiged", path, mirror).read_text(encoding="utf-8").replace('\\"', '"')
    sentences = [
        [line.split("\t") for line in block.split("\n")]
        for block in re.split(r"\n{2,}", content.strip())
    ]
    texts = pd.Series(" ".join(token for token, _ in pairs) for pairs in sentences)
    marked = pd.Series(" ".join(t for t, mark in pairs if mark == "i") for pairs in sentences)
    return pd.DataFrame(
        {"text": texts, "label": marked != "", "marked": marked, "group": numbered(texts)}
    )


def realec(_split: str, mirror: Path | None) -> pd.DataFrame:
    """Read sentences by learners of English."""
    return _multiged("english/en_realec_dev.tsv", mirror)


def falko_merlin(split: str, mirror: Path | None) -> pd.DataFrame:
    """Read sentences by learners of German. The development file doubles as the test split."""
    return _multiged(f"german/de_falko-merlin_{'train' if split == 'train' else 'dev'}.tsv", mirror)
