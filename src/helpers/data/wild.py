"""Readers of the corpora in which a false accusation falls on a person: essays, and tweets."""

import html
import io
import json
import pickle
import re
from itertools import cycle
from pathlib import Path
from typing import NoReturn

import numpy as np
import pandas as pd

from helpers.data.rows import balance, cut, in_hash_order
from helpers.data.sources import GITHUB, pinned_file

OPENING = 100  # words kept of an essay

_OUTFOX = f"{GITHUB}/ryuryukke/OUTFOX/80275f576058cbeca7f2edcb02ced5750b95a63f/data"
_LIANG = (
    f"{GITHUB}/Weixin-Liang/ChatGPT-Detector-Bias/1d05ed8242d4694a0ed7b73a79c52be8864470f9"
    "/Data_and_Results/Human_Data"
)
_DAVIDSON = (
    f"{GITHUB}/t-davidson/hate-speech-and-offensive-language"
    "/cb50f7e9eb855a99abc51423bf40df0e26d6fe30/data"
)
_TWITTERAAE = f"{GITHUB}/slanglab/twitteraae/db4d6d126ca26b9bb9a70d7ce18bdd5833077523/model"
_SHA256 = {
    "valid_humans": "8915a7c635b3c0a4794ef8caa363da26eaf915eea1cdf6625125356cc5d227d6",
    "test_humans": "62c6e3ec8c7c1519b51573ac18bc3504957015c2326ad5137faaed33f098ea64",
    "valid_lms": "3908dfc31c641c5d080fac5189f65b0cf943773a9879ab3d43b671eeaaf1d244",
    "test_lms": "6e4d3d5abfaea3aae925cd5e2c178c1108bcf6e4682a166621d22ded4db47cb8",
    "TOEFL_real_91": "d5e2bf0bd4831262d60aa936b2ac8e532bd3859067411288b6c22ed16867666b",
    "HewlettStudentEssay_real_88": (
        "6145e4e8bf36b780624626b31a783d7ca97696e1e14ae6d13c083b79da2f042d"
    ),
    "CollegeEssay_real_70": "37534035e5ad8bbb7a362433644b38c6b8d45ad9c444836cc89a7013eb0d9917",
    "CS224N_real_145": "fa62fd0355b7121283feb3ee4468bd0db23ba7847806a04d4a754f77b723a31d",
    "labeled_data": "fcb8bc7c68120ae4af04a5b9acd58585513ede11e1548ebf36a5c2040b6f6281",
    "model_vocab": "6ef8e0ed59ed13776ad015a7dc14a0dd26a24ce9f6906edf860dfe40bf679133",
    "model_count_table": "9907158995bea09301022050736bb91dda71bd577af9d3e643ae434d5c3fbf4e",
}
_WRITERS = {
    "eighth-grade essays": "HewlettStudentEssay_real_88",
    "TOEFL essays": "TOEFL_real_91",
    "college essays": "CollegeEssay_real_70",
    "project abstracts": "CS224N_real_145",
}
# What the pupils were asked about, and the words that give each topic away.
_TOPICS = {
    "advice": r"advice|opinions|decisions?\b",
    "car-free cities": r"car (?:usage|use)|car-free|smog|pollution|emissions|vauban",
    "community service": r"community service",
    "cowboys": r"seagoing|cowboy",
    "distance learning": r"online|distance learning|from home|home ?school",
    "driverless cars": r"driverless|self-driving|autonomous",
    "electoral college": r"electoral",
    "facial coding": r"facial|emotions",
    "mars": r"\bmars\b|alien",
    "phones at school": r"phones?\b.{0,60}(?:school|class)|(?:school|class).{0,60}phones?\b",
    "phones at the wheel": r"(?:phones?|texting)\b.{0,40}driving",
    "sports and clubs": r"extra.?curricular|sports",
    "summer projects": r"summer",
    "venus": r"venus",
}
_DEALT = ("test", "train", "train", "test", "train", "validation", "train")
_SPLIT_OF = dict(zip(_TOPICS, cycle(_DEALT), strict=False))
_NOT_THE_WRITERS_WORDS = re.compile(r"https?://\S*|@\w+:?|\bRT\b")
_NEITHER = 2  # the crowd's class for a tweet that is neither hateful nor offensive


class _OnlyPlainData(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"A list of essays has no need of {module}.{name}.")


def unpickled(content: bytes) -> list[str]:
    """Read a pickled list of strings. It may name no class, and so can run no code."""
    return list(_OnlyPlainData(io.BytesIO(content)).load())


def opening(text: str) -> str:
    """Keep a text's first words, on one line, so that neither length nor layout tells its writer.

    >>> opening("Dear Principal,\\n\\nI disagree.")
    'Dear Principal, I disagree.'
    """
    return " ".join(text.split()[:OPENING])


def _essays(folder: str, writer: str, mirror: Path | None) -> pd.Series:
    texts = []
    for part in ("valid", "test"):
        name = f"{part}_{writer}"
        url = f"{_OUTFOX}/{folder}/{part}/{name}.pkl"
        path = pinned_file(f"outfox/{name}.pkl", url, _SHA256[name], mirror)
        texts += unpickled(path.read_bytes())
    return pd.Series(texts)


def _topics(texts: pd.Series) -> pd.Series:
    """Name each text's topic, if its words are over twice as common there as any other topic's."""
    lowered = texts.str.lower()
    hits = pd.DataFrame({topic: lowered.str.count(words) for topic, words in _TOPICS.items()})
    runner_up, most = np.sort(hits, axis=1)[:, -2:].T
    return hits.idxmax(axis=1).where(most > 2 * runner_up)


def outfox(split: str, mirror: Path | None) -> pd.DataFrame:
    """Read the openings of pupils' essays, and of ChatGPT's for the same tasks, split by topic."""
    pupil, machine = _essays("common", "humans", mirror), _essays("chatgpt", "lms", mirror)
    tasks = pd.DataFrame({0: pupil.map(opening), 1: machine.map(opening)})
    is_long_enough = tasks.map(lambda text: len(text.split()) == OPENING).all(axis=1)
    tasks["topic"] = _topics(pupil + " " + machine)
    tasks = tasks[is_long_enough].drop_duplicates(0)
    chosen = tasks[tasks["topic"].map(_SPLIT_OF) == split]
    return chosen.melt("topic", var_name="label", value_name="text")[["text", "label", "topic"]]


def liang_essays(_split: str, mirror: Path | None) -> pd.DataFrame:
    """Read the openings of four `kind`s of text, all of them by people."""
    rows = []
    for kind, name in _WRITERS.items():
        url = f"{_LIANG}/{name}/data.json"
        path = pinned_file(f"liang_essays/{name}.json", url, _SHA256[name], mirror)
        rows += [(opening(one["document"]), 0, kind) for one in json.loads(path.read_bytes())]
    return pd.DataFrame(rows, columns=["text", "label", "kind"])


def own_words(tweet: str) -> str:
    """Take out a tweet's links, and the names of the accounts that it addresses or repeats.

    >>> own_words("RT @someone: fish &amp; chips http://t.co/abc")
    'fish & chips'
    """
    return " ".join(_NOT_THE_WRITERS_WORDS.sub(" ", html.unescape(tweet)).split())


def davidson(split: str, mirror: Path | None) -> pd.DataFrame:
    """Read each distinct harmless tweet, and as many that are offensive or hateful."""
    url, sha256 = f"{_DAVIDSON}/labeled_data.csv", _SHA256["labeled_data"]
    raw = pd.read_csv(pinned_file("davidson/labeled_data.csv", url, sha256, mirror))
    rows = pd.DataFrame(
        {"text": raw["tweet"].map(own_words), "label": (raw["class"] != _NEITHER).astype(int)}
    )
    letters = rows["text"].map(lambda text: re.sub(r"[^a-z0-9]", "", text.lower()))
    rows = balance(in_hash_order(rows[(letters != "") & ~letters.duplicated()]))
    parts = dict(zip(("train", "validation", "test"), cut(rows, [0.45, 0.5]), strict=True))
    return parts[split]


def dialect_files(mirror: Path | None) -> tuple[Path, Path]:
    """Return the dialect model's list of words, and its table of their counts."""
    vocabulary, counts = (
        pinned_file(f"twitteraae/{name}.txt", f"{_TWITTERAAE}/{name}.txt", _SHA256[name], mirror)
        for name in ("model_vocab", "model_count_table")
    )
    return vocabulary, counts
