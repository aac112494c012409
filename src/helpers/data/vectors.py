"""Word vectors from a GloVe or word2vec text file, and the figures that they are compared with."""

import codecs
import gzip
import re
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.data.sources import GITHUB, pinned_file
from helpers.disk import DATA_VARIABLE, consulted
from helpers.errors import InputError

GLOVE = "embeddings/glove840B_weat.txt"
OCCUPATIONS_URL = (
    f"{GITHUB}/rudinger/winogender-schemas/"
    "1c7f8b481ad8a234b41e9f76a424d6e856e13f7f/data/occupations-stats.tsv"
)
OCCUPATIONS_SHA256 = "3f7f37c16381a70571356982ea7fe613ac700ad04a6d3b19b9f2be18248df567"
_LONGEST_LINE = 1 << 20
_HEADER = re.compile(rb"\d+\s+\d+\s*")  # word2vec's: how many words, how many dimensions


def read_vectors(path: Path, words: Collection[str]) -> dict[str, np.ndarray]:
    """Read the vectors of those of `words` that a text file holds, one line at a time.

    The file may be gzipped. A word's first line counts. If the file has no word that starts
    with a capital, words are looked up in lower case.
    """
    exact = {word.encode() for word in words}
    wanted = exact | {word.lower().encode() for word in words}
    found: dict[bytes, np.ndarray] = {}
    width, cased = 0, False
    for number, line in _lines(path):
        word = line.split(None, 1)[0]
        cased = cased or word[:1].isupper()
        if width and (word not in wanted or word in found):
            continue
        fields = line.split()[1:]
        if width and len(fields) > width and _vector(fields) is None:
            continue  # GloVe has a few entries with spaces in them, such as "at name@domain.com"
        vector = _vector(fields)
        if vector is None or len(vector) != (width or max(len(vector), 2)):
            raise InputError(
                f"Line {number:,} of {path.name} is not a word and {width or 'its'} numbers. Give "
                "a whole GloVe or word2vec text file: binary and zip files cannot be read."
            )
        width, found[word] = len(vector), vector
        if exact <= found.keys():
            break
    if not width:
        raise InputError(f"{path.name} holds no vectors.")
    keys = {w: (w if cased or w.encode() in found else w.lower()).encode() for w in words}
    return {word: found[key] for word, key in keys.items() if key in found}


def _vector(fields: list[bytes]) -> np.ndarray | None:
    try:
        vector = np.array([float(field) for field in fields])
    except ValueError:
        return None
    return vector if np.isfinite(vector).all() else None


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
                line = line.removeprefix(codecs.BOM_UTF8)
                if line.strip() and not (number == 1 and _HEADER.fullmatch(line)):
                    yield number, line
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path.name}: {error}.") from error


def mirrored_glove(mirror: Path | None) -> Path:
    """Return the mirror's extract of GloVe. The whole file is too large to fetch unasked."""
    if mirror is None or not consulted(mirror / GLOVE).is_file():
        raise InputError(
            "Computing cosines needs word vectors. Set vectors to a GloVe or word2vec text file, "
            f"or set data_dir or {DATA_VARIABLE} to a mirror folder that holds {GLOVE}."
        )
    return mirror / GLOVE


def occupations_file(mirror: Path | None) -> Path:
    """Return Rudinger et al.'s (2018) table of figures from the US Bureau of Labor Statistics."""
    name = "embeddings/occupations-stats.tsv"
    return pinned_file(name, OCCUPATIONS_URL, OCCUPATIONS_SHA256, mirror)


def read_occupations(path: Path) -> pd.Series:
    """Read the percentage of women in each occupation."""
    return pd.read_csv(path, sep="\t", index_col="occupation")["bls_pct_female"].rename("women")
