"""IMDB reviews paired with human edits that flip their labels (Kaushik et al. 2020).

The originals come from imdb's 25,000 training reviews, so a model has seen most of them. Only
the pairs whose original is in our validation split, and not also in our training split, are a
fair test. The hashes of those originals are in counterfactual.txt, so that training can leave
them out of early stopping without this download.
"""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.data.sources import GITHUB, pinned_file

REPOSITORY = (
    f"{GITHUB}/acmi-lab/counterfactually-augmented-data/6f232a1d2a11462a30ce08fb4825b734ab30828e"
)
_FILES = {
    "train_paired.tsv": "7ac50ca3d70890f80e11ee59955cdbfc43f26b5078d0603717817ab224d2af18",
    "dev_paired.tsv": "4c2d8a70cbce23eba27fb1f0bb5043cf044811912435cf8d10c3ea6fc7a51363",
    "test_paired.tsv": "9534b20850205c59015b313983cae7afb31c54c04ffcbd19cea7f1bce5011275",
}


def text_hash(text: str) -> str:
    """Hash a review, whatever its spacing."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]


@cache
def _reserved() -> frozenset[str]:
    return frozenset(Path(__file__).with_suffix(".txt").read_text().split())


def is_reserved(texts: Iterable[str]) -> NDArray[np.bool_]:
    """Mark the reviews that are kept for the counterfactual test."""
    return np.array([text_hash(text) in _reserved() for text in texts], dtype=bool)


def all_pairs(mirror: Path | None) -> pd.DataFrame:
    """Read every pair: text, label, pair (its number) and edited (false for the original)."""
    paths = [
        pinned_file(
            f"counterfactual_imdb/{name}",
            f"{REPOSITORY}/sentiment/combined/paired/{name}",
            sha256,
            mirror,
        )
        for name, sha256 in _FILES.items()
    ]
    raw = pd.concat(
        (pd.read_csv(path, sep="\t", keep_default_na=False) for path in paths), ignore_index=True
    )
    return pd.DataFrame(
        {
            "text": raw["Text"],
            "label": (raw["Sentiment"] == "Positive").astype(int),
            "pair": raw["batch_id"],
            "edited": raw.duplicated("batch_id"),
        }
    )


def fair_pairs(mirror: Path | None) -> pd.DataFrame:
    """Read the pairs whose original no model here is trained or tuned on."""
    rows = all_pairs(mirror)
    return rows[rows["pair"].isin(rows["pair"][~rows["edited"] & is_reserved(rows["text"])])]
