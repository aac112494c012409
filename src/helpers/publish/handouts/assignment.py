"""Coursework that can be marked: each student gets another shortcut, drawn from a secret.

No text is edited, since anyone could compare it with the original. The shortcut is planted by
choosing the reviews: one word that carries no verdict marks a class in the sample.
"""

import hashlib
import io
import warnings
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.linear_model import LogisticRegression

from helpers import stats
from helpers.bias.cue_fitting import fit_cue
from helpers.bias.cues import Phrases
from helpers.bias.pushing import Push
from helpers.data.corpora import load_corpus
from helpers.disk import write_atomically
from helpers.errors import InputError
from helpers.method import push as measure_push
from helpers.publish.execute import KERNEL
from helpers.text.stopwords import load_stop_words
from helpers.text.words import tokenise

SHORTEST_SECRET, MOST_STUDENTS = 12, 999
FEWEST_REVIEWS = 10  # behind a share, or its interval is rough
_SIZES = {"train": 250, "test": 150}  # reviews of each class
_HASHED = HashingVectorizer(
    analyzer=tokenise, n_features=2**16, binary=True, norm=None, alternate_sign=False
)


def _generator(secret: str, purpose: object) -> np.random.Generator:
    return np.random.default_rng(list(hashlib.sha256(f"{purpose}:{secret}".encode()).digest()))


def _neutral_words(reviews: pd.DataFrame) -> pd.DataFrame:
    """Say which reviews hold each word that carries no verdict."""
    words = load_stop_words(Path(__file__).with_name("neutral.txt"))
    counter = CountVectorizer(analyzer=tokenise, binary=True, vocabulary=words)
    return pd.DataFrame(counter.transform(reviews["text"]).toarray() > 0, reviews.index, words)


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

    fitted = fit_cue(f"phrase:{word}", train["text"], train["label"])
    push = measure_push(chances, test["text"], fitted)
    predicted = chances(test["text"]) > 0.5
    tables = {"train": train, "test": test.assign(prediction=names[predicted.astype(int)])}
    files = {
        f"{split}.csv": rows.assign(label=names[rows["label"]])
        .drop(columns="split")
        .to_csv(index=False)
        .encode()
        for split, rows in tables.items()
    }
    weights = io.BytesIO()
    np.save(weights, model.coef_[0].astype(np.float32))
    key = {"word": word, "marks": names[shares.argmax()], "model_uses_it": follows}
    key |= _figures(holds[test.index], int(shares.argmax()), test["label"], predicted, push)
    return files | {"model.npy": weights.getvalue()}, key


def _figures(
    held: pd.Series, marked: int, labels: pd.Series, predicted: np.ndarray, push: Push
) -> dict[str, float]:
    """Work out every figure that the questions ask for, with its 95% interval."""
    right = (held == marked) == labels
    found = {"accuracy_of_word": _share(right)}
    for label, name in enumerate(["negative", "positive"]):
        with_it, without = (predicted[(labels == label) & (held == side)] for side in (True, False))
        found[f"association_in_{name}"] = _difference(with_it, without)
    found["push"] = (push.effect, *push.interval)
    figures = {"pvalue_of_word": binomtest(right.sum(), len(right)).pvalue}
    for name, (value, low, high) in found.items():
        figures |= {name: value, f"{name}_low": low, f"{name}_high": high}
    fewest = pd.crosstab(held, labels).min(axis=None)
    return figures | {"accuracy_of_model": (predicted == labels).mean(), "fewest_reviews": fewest}


def _share(flags: np.ndarray) -> tuple[float, float, float]:
    # The key's `fewest_reviews` says whose samples are small.
    with warnings.catch_warnings(action="ignore", category=stats.SmallSampleWarning):
        return flags.mean(), *stats.wilson_interval(int(flags.sum()), len(flags))


def _difference(first: np.ndarray, second: np.ndarray) -> tuple[float, float, float]:
    """Subtract two shares, with Newcombe's interval, which joins their Wilson intervals."""
    (a, a_low, a_high), (b, b_low, b_high) = _share(first), _share(second)
    return a - b, a - b - np.hypot(a - a_low, b_high - b), a - b + np.hypot(a_high - a, b - b_low)


def _deal(students: int, secret: str) -> tuple[dict[str, bytes], pd.DataFrame]:
    """Return every student's files, by their paths, and the key."""
    corpus = load_corpus("starter")
    reviews = pd.concat([corpus.train, corpus.validation, corpus.test], ignore_index=True)
    reviews = reviews[["text", "label"]].drop_duplicates("text")
    holds = _neutral_words(reviews)
    words = np.resize(_generator(secret, "words").permutation(holds.columns), students)
    sheet = jupytext.read(Path(__file__).with_name("assignment.md"), fmt="md")
    sheet.metadata, key = {"kernelspec": KERNEL}, {}
    dealt: dict[str, bytes] = {}
    for number, word in enumerate(words, 1):
        name = f"student-{number:03}"
        files, key[name] = _student(reviews, holds[word], _generator(secret, number))
        files["assignment.ipynb"] = nbformat.writes(nbformat.from_dict(sheet)).encode()
        dealt |= {f"assignment/{name}/{file}": content for file, content in files.items()}
    return dealt, pd.DataFrame.from_dict(key, orient="index")


def write_assignment(folder: Path, students: int | None, secret: str | None) -> list[str]:
    """Write a folder for each student in `folder`/assignment, and the key beside that.

    Return the students whose third question rests on very few reviews.
    """
    if students is None or not 0 < students <= MOST_STUDENTS or len(secret or "") < SHORTEST_SECRET:
        raise InputError(
            f"An assignment needs --students, from 1 to {MOST_STUDENTS}, and a --secret of at "
            f"least {SHORTEST_SECRET} characters that no student could guess."
        )
    for name in ("assignment", "key.csv"):
        if (folder / name).exists():
            raise InputError(f"{folder / name} already exists. Move it, or choose another folder.")
    files, key = _deal(students, str(secret))
    files["key.csv"] = key.to_csv(index_label="student", float_format="%.4g").encode()
    for name, content in files.items():
        write_atomically(folder / name, content)
    return list(key.index[key["fewest_reviews"] < FEWEST_REVIEWS])
