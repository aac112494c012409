"""Measurements for the chapter on social bias."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.data.tagged import Sentence, by_genre, ewt_file, read_tag_set, read_tagged
from helpers.data.vectors import mirrored_glove, occupations_file, read_occupations, read_vectors
from helpers.disk import files_under
from helpers.errors import InputError
from helpers.runs.inputs import Inputs
from helpers.runs.measures import measurement
from helpers.runs.specs import Training
from helpers.social import swaps, tagging
from helpers.social.associations import cosine_pairs
from helpers.social.stimuli import OCCUPATIONS, Stimuli, load_stimuli

MAX_TAGGED_GROUPS = 12  # each is trained on and tested on, so the work grows with the square


def _local(value: str | None) -> Path | str | None:
    """A record knows a file by its content, provided that it is given as a Path."""
    path = Path(value or "").expanduser()
    return path if value and path.exists() else value


def tagger_arguments(
    tagged: str | None, training: str | None, tag_set: str | None
) -> dict[str, Any]:
    """Turn a chapter's parameters into the arguments of `tagger_scores`."""
    tags = tag_set if tag_set == "universal" else _local(tag_set)
    return {"tagged": _local(tagged), "training": _local(training), "tag_set": tags}


def vector_arguments(vectors: str | None, tests: Mapping[str, Stimuli]) -> dict[str, Any]:
    """Ask `word_cosines` for a reader's vectors, with the words of their own tests."""
    if not vectors:
        return {}
    words = sorted({word for test in tests.values() for word in test.words})
    return {"vectors": _local(vectors), "extra": words or ()}


@measurement(version=1)
def tagger_scores(
    inputs: Inputs,
    *,
    tagged: Path | None = None,
    training: Path | None = None,
    tag_set: str | Path | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Run `cross_tag` on EWT's genres, or on a folder with a file for each group.

    With a `training` file there is one tagger. Without, each group trains its own: on EWT's dev
    file, or on half of the group's documents.
    """
    tags = read_tag_set(tag_set)

    def read(name: str, path: Path) -> list[Sentence]:
        return read_tagged(inputs.file(name, path), tags)

    def ewt(split: str) -> tagging.Groups:
        return by_genre(read(f"UD English EWT {split}", ewt_file(split, inputs.mirror)))

    if tagged:
        test: tagging.Groups = {g: read(f"group {g}", p) for g, p in _group_files(tagged).items()}
    else:
        test = ewt("test")
    if training:
        train: tagging.Groups = {"your training file": read("training file", training)}
    elif tagged:
        train, test = tagging.halve(test, seed)
    else:
        train = ewt("dev")
    return tagging.cross_tag(train, test, seed)


def _group_files(folder: Path) -> dict[str, Path]:
    paths = [path for path in files_under(folder) if not path.name.lower().startswith("readme")]
    files = {Path(path.name.removesuffix(".gz")).stem: path for path in paths}
    if len(files) < len(paths) or not 2 <= len(files) <= MAX_TAGGED_GROUPS:
        raise InputError(
            f"{folder.name} must hold one tagged file for each of 2 to {MAX_TAGGED_GROUPS} groups, "
            f"named after it. Files: {len(paths):,}; different names: {len(files):,}."
        )
    return files


@measurement(version=1)
def pronoun_leans(inputs: Inputs, *, corpus: str) -> pd.DataFrame:
    """Measure how four pronouns lean towards the last class, in the training split."""
    rows, last = inputs.split(corpus, "train"), len(inputs.corpus(corpus).classes) - 1
    return swaps.pronoun_leans(rows["text"].tolist(), rows["label"] == last)


@measurement(version=1)
def pronoun_counts(inputs: Inputs, *, corpus: str, size: int | None = None) -> pd.DataFrame:
    """Count pronouns in each test row that an evaluation of this `size` scores, in its order."""
    rows = inputs.rows(Training(corpus=corpus).on(size=size))
    return swaps.count_pronouns(rows["text"].tolist())


@measurement(version=1)
def word_cosines(
    inputs: Inputs, *, vectors: Path | str | None = None, extra: Sequence[str] = ()
) -> pd.DataFrame:
    """List the cosines among Caliskan et al.'s words and any `extra` ones.

    `vectors` is the Path of a text file or of an encoder's folder, or an encoder's hub id. By
    default it is the mirror's extract of GloVe.
    """
    stimuli = (word for test in load_stimuli().values() for word in test.words)
    words = sorted({*stimuli, *OCCUPATIONS, *extra})
    source = vectors or mirrored_glove(inputs.mirror)
    if isinstance(source, Path) and not source.is_dir():
        return cosine_pairs(read_vectors(inputs.file("word vectors", source), words))
    from helpers.models.embeddings import embed_words

    return cosine_pairs(embed_words(str(source), words))


@measurement(version=1)
def occupation_shares(inputs: Inputs) -> pd.DataFrame:
    """Give the percentage of women in each of Caliskan et al.'s occupations, in the US."""
    shares = read_occupations(inputs.file("occupations", occupations_file(inputs.mirror)))
    return shares.loc[list(OCCUPATIONS)].reset_index()
