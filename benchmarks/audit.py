"""The audit command against CountVectorizer, and its search for near-copies against datasketch.

With a mirror folder (STOPWORD_BIAS_DATA) the 50,000 rows are imdb's. Without one, they are the
starter corpus's 25,000 imdb reviews and as many spliced ones. The ten-times file is spliced too,
from quarters of four reviews, because the audit counts copies and near-copies once.
--quick leaves that file out, and --edits measures only how well near-copies are found.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from datasketch import MinHash, MinHashLSH
from sklearn.feature_extraction.text import CountVectorizer

from _shared import report
from helpers import tokenise
from helpers.data.sources import mirror_folder, read_split, starter_rows
from helpers.text import copies
from helpers.text.tokens import Tokens

ROWS, SCALE = 50_000, 10
PASSES, GROWTH, GIGABYTES, SPEED_UP = 3.5, 12, 3.5, 3
EDITED, UNEDITED = 1_000, 7_000


def seconds(work: Callable[[], object]) -> float:
    """Processor time, which other programs disturb less than they do the clock."""
    start = time.process_time()
    work()
    return time.process_time() - start


def write_extended(rows: pd.DataFrame, size: int, path: Path) -> None:
    """Write the rows, then texts that take each quarter from another review of one class."""
    rng = np.random.default_rng(0)
    rows.to_csv(path, index=False)
    for label, texts in rows.groupby("label")["text"]:
        quarters = np.array([_quarters(text) for text in texts], object)
        for _ in range(size // len(rows) - 1):
            spliced = sum((rng.permutation(part) for part in quarters.T[1:]), quarters[:, 0])
            more = pd.DataFrame({"text": spliced, "label": label})
            more.to_csv(path, index=False, header=False, mode="a")


def _quarters(text: str) -> list[str]:
    cuts = [0, *(max(text.find(" ", n * len(text) // 4), 0) for n in (1, 2, 3)), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]


def audit(rows: pd.DataFrame, size: int) -> tuple[float, float]:
    """Run the whole command by itself. Return its processor time and its peak gigabytes."""
    with tempfile.TemporaryDirectory() as folder:
        data, figures = Path(folder) / "reviews.csv", Path(folder) / "audit.json"
        write_extended(rows, size, data)
        options = ["--json", figures, "--rows", Path(folder) / "rows.csv"]
        child = subprocess.Popen([sys.executable, "-m", "helpers.cli", "audit", data, *options])
        usage = os.wait4(child.pid, 0)[2]
        found = json.loads(figures.read_bytes())
    taken, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9  # on Linux
    distinct = found["fitted_rows"] + found["held_out_rows"]
    print(
        f"{found['rows']:,} rows, {distinct:,} distinct: {taken:.1f} s, {peak:.2f} GB", flush=True
    )
    return taken, peak


def word_pairs(text: str) -> set[bytes]:
    return {" ".join(pair).encode() for pair in pairwise(tokenise(text))}


def with_datasketch(texts: list[str]) -> int:
    """Index the same pairs of words, with as many hashes, and count the texts that match."""
    hashes, matched = copies.BANDS * copies.BAND, 0
    index = MinHashLSH(threshold=copies.SIMILARITY, num_perm=hashes)
    for number, sketch in enumerate(MinHash.generator(map(word_pairs, texts), num_perm=hashes)):
        if index.query(sketch):
            matched += 1
        index.insert(number, sketch)
    return matched


def edits() -> None:
    """Edit real texts, and see how many are still grouped with their originals."""
    rng = np.random.default_rng(0)

    def replaced(words: list[str], count: float) -> list[str]:
        chosen = set(rng.choice(len(words), max(1, round(count)), replace=False))
        return [f"x{rng.integers(9999)}" if at in chosen else w for at, w in enumerate(words)]

    changes: dict[str, Callable[[list[str]], list[str]]] = {
        "a word added": lambda words: [*words, "thanks"],
        "a word replaced": lambda words: replaced(words, 1),
        "a tenth of the words replaced": lambda words: replaced(words, len(words) / 10),
        "a fifth of the words replaced": lambda words: replaced(words, len(words) / 5),
        "the last quarter cut": lambda words: words[: len(words) - len(words) // 4],
    }
    for source in ("rotten_tomatoes", "imdb"):
        texts = starter_rows(source)["text"].drop_duplicates().sample(UNEDITED, random_state=0)
        texts = texts.tolist()
        for name, change in changes.items():
            edited = [" ".join(change(tokenise(text))) for text in texts[:EDITED]]
            groups = copies.copy_groups(Tokens.of(texts + edited))
            print(f"{source}, {name}: {(groups[:EDITED] == groups[UNEDITED:]).mean():.1%} found")
        members = pd.Series(texts).groupby(copies.copy_groups(Tokens.of(texts))).agg(list)
        pairs = [map(word_pairs, pair) for group in members for pair in pairwise(group)]
        shares = sorted(round(len(a & b) / len(a | b), 2) for a, b in pairs)
        print(f"{source}, {UNEDITED:,} unedited texts: the matches truly share {shares}")


def main() -> int:
    if "--edits" in sys.argv:
        edits()
        return 0
    if mirror := mirror_folder(None):
        splits = [read_split("stanfordnlp/imdb", None, name, mirror) for name in ("train", "test")]
        rows = pd.concat(split.to_pandas() for split in splits)[["text", "label"]]
    else:
        rows = starter_rows("imdb")[["text", "label"]]
    texts = rows["text"].tolist()
    peer = seconds(lambda: CountVectorizer().fit_transform(texts)) * ROWS / len(texts)
    ours = seconds(lambda: copies.copy_groups(Tokens.of(texts)))
    theirs = seconds(lambda: with_datasketch(texts))
    print(f"CountVectorizer on {ROWS:,} reviews: {peer:.1f} s")
    print(f"Near-copies of {len(texts):,}: {ours:.1f} s, and datasketch {theirs:.1f} s", flush=True)
    met = [report("speed-up", f"{theirs / ours:.1f}x", f"{SPEED_UP}x", theirs >= SPEED_UP * ours)]
    small, _ = audit(rows, ROWS)
    limits = [("CountVectorizer passes", small / peer, PASSES)]
    if "--quick" not in sys.argv:
        large, peak = audit(rows, SCALE * ROWS)
        limits.append((f"passes for {SCALE} times the rows", large / SCALE / peer, PASSES))
        limits.append((f"time for {SCALE} times the rows", large / small, GROWTH))
        limits.append(("gigabytes", peak, GIGABYTES))
    met += [report(name, f"{got:.1f}", f"{most}", got <= most) for name, got, most in limits]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
