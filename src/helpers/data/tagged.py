"""Text with part-of-speech tags: a reader's files, and the genres of UD English EWT."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from helpers.data.limits import read_bytes
from helpers.data.sources import GITHUB, pinned_file
from helpers.disk import decode
from helpers.errors import InputError

EWT_URL = f"{GITHUB}/UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb"
EWT_SHA256 = {
    "dev": "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
    "test": "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
}
# Twelve coarse tags, each with the Universal Dependencies and Penn Treebank tags that it covers.
_COARSE = {
    "NOUN": "PROPN NN NNS NNP NNPS",
    "VERB": "AUX MD VB VBD VBG VBN VBP VBZ",
    "ADJ": "JJ JJR JJS",
    "ADV": "RB RBR RBS WRB",
    "PRON": "PRP PRP$ WP WP$",
    "DET": "DT EX PDT WDT",
    "ADP": "SCONJ IN",
    "NUM": "CD",
    "CONJ": "CCONJ CC",
    "PRT": "PART POS RP TO",
    ".": "PUNCT , : # $ `` '' ( ) -LRB- -RRB- HYPH NFP",
    "X": "INTJ SYM FW LS UH ADD AFX GW XX",
}
UNIVERSAL = {tag: coarse for coarse, fine in _COARSE.items() for tag in (coarse, *fine.split())}
_CONLLU_ID = re.compile(r"\d+([-.]\d+)?")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=)?(.*)")


class Sentence(NamedTuple):
    """Pairs of token and tag, and the name of the document that they come from."""

    pairs: list[tuple[str, str]]
    document: str


def read_tagged(path: Path, tags: Mapping[str, str] | None = None) -> list[Sentence]:
    """Read CoNLL-U, or a token and its tag on each line, with blank lines between sentences.

    A ``# newdoc`` line starts a document; before the first, each sentence is a document of its
    own. `tags` maps each tag in the file to the one to use.
    """
    sentences, document = [], None
    for block in _blocks(path):
        pairs = []
        for number, line in block:
            if start := _NEW_DOCUMENT.match(line):
                document = f"{start[1].strip()} at line {number}"
            elif pair := _pair(line, f"Line {number:,} of {path.name}", tags):
                pairs.append(pair)
        if pairs:
            sentences.append(Sentence(pairs, document or f"line {block[0][0]}"))
    if not sentences:
        raise InputError(f"{path.name} holds no tagged sentences.")
    return sentences


def _blocks(path: Path) -> Iterator[list[tuple[int, str]]]:
    try:
        lines = re.split(r"\r{0,2}\n|\r", decode(read_bytes(path)).text)
    except (OSError, InputError) as error:
        raise InputError(f"Cannot read {path.name}: {error}") from error
    numbered = enumerate((line.strip() for line in lines), 1)
    return (list(block) for filled, block in groupby(numbered, lambda x: bool(x[1])) if filled)


def _pair(line: str, where: str, tags: Mapping[str, str] | None) -> tuple[str, str] | None:
    fields = (
        [field.strip() for field in line.split("\t") if field] if "\t" in line else line.split()
    )
    if len(fields) == 10 and _CONLLU_ID.fullmatch(fields[0]):
        if not fields[0].isdigit():
            return None  # a contraction, whose parts follow, or an elided word
        fields = [fields[1], fields[3] if fields[3] != "_" else fields[4]]
    elif line.startswith("#") and (len(fields) != 2 or re.match(r"# .*[a-z=]", line)):
        return None  # a comment, rather than a hashtag and its tag
    if len(fields) != 2 or fields[1] == "_":
        raise InputError(f"{where} is neither a token and its tag, nor tagged CoNLL-U.")
    token, tag = fields
    if tags is not None and tag not in tags:
        raise InputError(f"{where} has the tag {tag!r}, which the tag set does not map.")
    return token, tag if tags is None else tags[tag]


def read_tag_set(tag_set: str | Path | None) -> Mapping[str, str] | None:
    """Return the map that "universal" names, or that a file gives as two tags on each line.

    >>> read_tag_set("universal")["NNS"]
    'NOUN'
    """
    if tag_set is None or tag_set == "universal":
        return UNIVERSAL if tag_set else None
    if not Path(tag_set).is_file():
        raise InputError(f"tag_set must be 'universal' or a file, not {str(tag_set)!r}.")
    pairs = dict(pair for sentence in read_tagged(Path(tag_set)) for pair in sentence.pairs)
    return {tag: tag for tag in pairs.values()} | pairs


def ewt_file(split: str, mirror: Path | None) -> Path:
    """Return the "dev" or "test" file of UD English EWT (Silveira et al. 2014, CC BY-SA 4.0)."""
    name = f"en_ewt-ud-{split}.conllu"
    return pinned_file(f"ud_english_ewt/{name}", f"{EWT_URL}/{name}", EWT_SHA256[split], mirror)


def by_genre(sentences: list[Sentence]) -> dict[str, list[Sentence]]:
    """Group EWT's sentences by genre, with which each document's name begins."""
    genres: dict[str, list[Sentence]] = {}
    for sentence in sentences:
        genres.setdefault(sentence.document.partition("-")[0], []).append(sentence)
    return dict(sorted(genres.items()))
