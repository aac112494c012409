"""Order, fingerprint, cut, balance and sample the rows of a split."""

import hashlib
import random
from collections.abc import Sequence
from itertools import pairwise

import pandas as pd


def _row_hashes(rows: pd.DataFrame, salt: str = "") -> list[bytes]:
    texts = rows["text"] + "\t" + rows["context"] if "context" in rows else rows["text"]
    return [
        hashlib.sha256(f"{salt}{label}\t{text}".encode(errors="surrogatepass")).digest()
        for text, label in zip(texts.tolist(), rows["label"].tolist(), strict=True)
    ]


def _hash_order(rows: pd.DataFrame, salt: str = "") -> list[int]:
    return sorted(range(len(rows)), key=_row_hashes(rows, salt).__getitem__)


def in_hash_order(rows: pd.DataFrame) -> pd.DataFrame:
    """Sort rows by a hash of text and label, so that every copy of a split has one order."""
    return rows.iloc[_hash_order(rows)].reset_index(drop=True)


def fingerprint(rows: pd.DataFrame) -> str:
    """Hash the texts and labels of a split, in their order."""
    return hashlib.sha256(b"".join(_row_hashes(rows))).hexdigest()[:16]


def cut(rows: pd.DataFrame, ends: Sequence[float]) -> list[pd.DataFrame]:
    """Shuffle as the paper's code does, then cut at the given fractions."""
    order = list(range(len(rows)))
    random.Random(1).shuffle(order)
    bounds = [0, *(int(end * len(rows)) for end in ends), len(rows)]
    return [rows.iloc[order[start:stop]] for start, stop in pairwise(bounds)]


def turns(rows: pd.DataFrame) -> pd.Series:
    """Give each row its turn to be dealt, which does not depend on the order of the rows."""
    return pd.Series(range(len(rows)), rows.index[_hash_order(rows, "cut:")])


def sample(rows: pd.DataFrame, size: int | None, seed: int = 0) -> pd.DataFrame:
    """Keep `size` rows, in their order. A larger sample with the same seed holds a smaller one."""
    if size is None or size >= len(rows):
        return rows
    return rows.iloc[sorted(_hash_order(rows, f"sample {seed}:")[:size])].reset_index(drop=True)


def balance(rows: pd.DataFrame) -> pd.DataFrame:
    """Drop rows of the larger classes until all are the size of the smallest."""
    shuffled = rows.iloc[_hash_order(rows, "balance:")]
    kept = shuffled.groupby("label").head(rows["label"].value_counts().min())
    return kept.sort_index().reset_index(drop=True)
