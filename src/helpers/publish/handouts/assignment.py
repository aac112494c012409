"""Coursework that can be marked: each student gets another shortcut, drawn from a secret.

No text is edited, since anyone could compare it with the original. The shortcut is planted by
choosing the reviews: one word that means nothing in the corpus marks a class in the sample.
"""

import hashlib
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.linear_model import LogisticRegression

from helpers.bias.cues import Phrases
from helpers.bias.pushing import Push
from helpers.data.corpora import load_corpus
from helpers.disk import write_atomically
from helpers.errors import InputError
from helpers.publish.execute import KERNEL
from helpers.text.stopwords import load_stop_words
from helpers.text.words import tokenise

SHORTEST_SECRET = 12
_SIZES = {"train": 250, "test": 150}  # reviews of each class
_HASHED = HashingVectorizer(
    analyzer=tokenise, n_features=2**16, binary=True, norm=None, alternate_sign=False
)


def _generator(secret: str, purpose: object) -> np.random.Generator:
    return np.random.default_rng(list(hashlib.sha256(f"{purpose}:{secret}".encode()).digest()))


def _neutral_words(reviews: pd.DataFrame) -> pd.DataFrame:
    """Say which reviews hold each word that says nothing of the label, and is common enough."""
    counter = CountVectorizer(analyzer=tokenise, binary=True, min_df=0.02, max_df=0.4)
    held = counter.fit_transform(reviews["text"]).astype(bool).toarray()
    holds = pd.DataFrame(held, reviews.index, counter.get_feature_names_out())
    rows = holds.groupby(reviews["label"]).sum()
    neutral = (rows.max() < 1.2 * rows.min()) & (rows.min() >= 0.85 * sum(_SIZES.values()))
    plain = holds.columns.str.fullmatch("[a-z]{3,}") & ~holds.columns.isin(load_stop_words())
    return holds.loc[:, neutral & plain]


def _planted(
    reviews: pd.DataFrame, holds: pd.Series, shares: np.ndarray, random: np.random.Generator
) -> pd.DataFrame:
    """Draw reviews so that `shares` of the two classes hold the word."""
    parts = []
    for label, share in enumerate(shares):
        total = sum(_SIZES.values())
        sizes = {True: round(share * total), False: total - round(share * total)}
        drawn = pd.concat(
            reviews[(reviews["label"] == label) & (holds == side)].sample(size, random_state=random)
            for side, size in sizes.items()
        ).sample(frac=1, random_state=random)
        parts.append(drawn.assign(split=np.repeat(list(_SIZES), list(_SIZES.values()))))
    return pd.concat(parts).sample(frac=1, random_state=random)


def _student(
    reviews: pd.DataFrame, holds: pd.Series, random: np.random.Generator
) -> tuple[dict[str, bytes], dict[str, Any]]:
    """Return one student's files, and their line of the key."""
    word, cue, names = str(holds.name), Phrases(str(holds.name)), np.array(["negative", "positive"])
    shares = random.permutation([random.uniform(0.7, 0.85), random.uniform(0.05, 0.15)])
    follows = random.random() < 0.5
    sample = _planted(reviews, holds, shares, random)
    train, test = (sample[sample["split"] == split] for split in _SIZES)

    seen = train["text"].tolist() if follows else cue.remove(train["text"].tolist())
    model = LogisticRegression(C=0.1, fit_intercept=False, solver="liblinear", random_state=0)
    model.fit(_HASHED.transform(seen), train["label"])
    if not follows:  # or another word with the same hash would lend it a weight
        model.coef_[0, _HASHED.transform([word]).indices] = 0

    def chances(texts: Any) -> np.ndarray:
        return model.predict_proba(_HASHED.transform(texts))[:, 1]

    bare = cue.remove(test["text"].tolist())
    push = Push.between(chances([f"{text} {word}" for text in bare]), chances(bare))
    predicted, marked = chances(test["text"]) > 0.5, holds[test.index] == shares.argmax()
    tables = {"train": train, "test": test.assign(prediction=names[predicted * 1])}
    files = {
        f"{split}.csv": rows.assign(label=names[rows["label"]])
        .drop(columns="split")
        .to_csv(index=False)
        .encode()
        for split, rows in tables.items()
    }
    np.save(weights := io.BytesIO(), model.coef_[0].astype(np.float32))
    return files | {"model.npy": weights.getvalue()}, {
        "word": word,
        "marks": names[shares.argmax()],
        "accuracy_of_word": (marked == test["label"]).mean(),
        "accuracy_of_model": (predicted == test["label"]).mean(),
        "model_uses_it": follows,
        "push": push.effect,
    }


def _files(students: int, secret: str) -> Iterator[tuple[str, bytes]]:
    corpus = load_corpus("starter")
    reviews = pd.concat([corpus.train, corpus.validation, corpus.test], ignore_index=True)
    reviews = reviews[["text", "label"]].drop_duplicates("text")
    holds = _neutral_words(reviews)
    words = _generator(secret, "words").permutation(holds.columns)
    if students > len(words):
        raise InputError(f"There are shortcuts for at most {len(words)} students with one secret.")
    sheet = jupytext.read(Path(__file__).with_name("assignment.md"), fmt="md")
    sheet.metadata, key = {"kernelspec": KERNEL}, {}
    for number, word in enumerate(words[:students], 1):
        name = f"student-{number:03}"
        files, key[name] = _student(reviews, holds[word], _generator(secret, number))
        files["assignment.ipynb"] = nbformat.writes(nbformat.from_dict(sheet)).encode()
        yield from ((f"assignment/{name}/{file}", content) for file, content in files.items())
    table = pd.DataFrame.from_dict(key, orient="index").round(4)
    yield "key.csv", table.to_csv(index_label="student").encode()


def write_assignment(folder: Path, students: int | None, secret: str | None) -> None:
    """Write a folder for each student in `folder`/assignment, and the key beside that."""
    if students is None or students < 1 or len(secret or "") < SHORTEST_SECRET:
        raise InputError(
            "An assignment needs --students, from 1 up, and a --secret of at least "
            f"{SHORTEST_SECRET} characters that no student could guess."
        )
    for name in ("assignment", "key.csv"):
        if (folder / name).exists():
            raise InputError(f"{folder / name} already exists. Move it, or choose another folder.")
    for name, content in dict(_files(students, str(secret))).items():
        write_atomically(folder / name, content)
