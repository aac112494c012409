"""Figures that a reader can move. Give one to `show.figure` as `live`, beside its still picture.

Each is its data and the script explorables.js, so it needs no kernel and no network.
"""

import html
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.bias.likelihood import LikelihoodRatio
from helpers.data.catalogue import CATALOGUE
from helpers.text.words import UNSPACED


def reader(text: str, models: Mapping[str, LikelihoodRatio]) -> str:
    """Let a reader type a text, and see what each corpus's two-class model makes of it."""
    corpora = []
    for name, model in models.items():
        negative, positive = model.log_probabilities_
        classes = CATALOGUE[name].classes if name in CATALOGUE else ("first class", "second class")
        weights = dict(zip(model.words_, positive - negative, strict=True))
        corpora.append({"name": name, "classes": classes, "weights": weights})
    return _explorable("reader", text=text, corpora=corpora, unspaced=UNSPACED.pattern)


def threshold(scores: ArrayLike, positives: ArrayLike) -> str:
    """Let a reader drag a threshold through some scores, which may be infinite."""
    by_score = pd.Series(np.asarray(positives, int)).groupby(np.clip(scores, -1e9, 1e9))
    tally = by_score.agg(["size", "sum"])
    rows = zip(tally.index, tally["size"] - tally["sum"], tally["sum"], strict=True)
    return _explorable("threshold", tally=list(rows))


def _explorable(kind: str, **data: Any) -> str:
    style, script = (
        Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".css", ".js")
    )
    given = html.escape(json.dumps(data, separators=(",", ":")))
    # MathJax must not typeset what a reader types.
    box = f'<div class="explorable mathjax_ignore" data-kind="{kind}" data-given="{given}"></div>'
    return f"<style>{style}</style>{box}<script>{script}</script>"
