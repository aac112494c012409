"""Train a part-of-speech tagger on one group's text, and test it on every group's."""

import random
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from helpers.data.tagged import Sentence
from helpers.errors import InputError

Groups = Mapping[str, list[Sentence]]


def halve(groups: Groups, seed: int) -> tuple[Groups, Groups]:
    """Deal each group's documents at random into a training half and a test half."""
    train, test = {}, {}
    for name, sentences in groups.items():
        documents = list(dict.fromkeys(sentence.document for sentence in sentences))
        if len(documents) < 2:
            raise InputError(
                f"The group {name!r} has one document or sentence, and cannot be split for "
                "training and testing. Put a blank line between sentences."
            )
        chosen = set(random.Random(seed).sample(documents, len(documents) // 2))
        train[name] = [sentence for sentence in sentences if sentence.document in chosen]
        test[name] = [sentence for sentence in sentences if sentence.document not in chosen]
    return train, test


def cross_tag(train: Groups, test: Groups, seed: int) -> pd.DataFrame:
    """Score a tagger for each training group on each test document.

    Every tagger gets about as many tokens as the smallest training group has. The columns are
    trained_on, training_tokens, group, document, tokens, correct, unseen (tokens whose form is
    not in the training text) and unseen_correct.
    """
    _check_tags(train, test)
    budget = min(sum(len(sentence.pairs) for sentence in group) for group in train.values())
    parts = []
    for source, sentences in train.items():
        drawn = [one.pairs for one in random.Random(seed).sample(sentences, len(sentences))]
        drawn = drawn[: 1 + sum(total < budget for total in accumulate(map(len, drawn)))]
        tagger, seen = _train(drawn, seed), {token for pairs in drawn for token, _ in pairs}
        rows = [
            (source, sum(map(len, drawn)), name, sentence.document, *_score(tagger, seen, sentence))
            for name, group in test.items()
            for sentence in group
        ]
        keys = ["trained_on", "training_tokens", "group", "document"]
        table = pd.DataFrame(rows, columns=[*keys, "tokens", "correct", "unseen", "unseen_correct"])
        table["document"] = table.groupby(["group", "document"], sort=False).ngroup()
        parts.append(table.groupby(keys, as_index=False).sum())
    return pd.concat(parts, ignore_index=True)


def _check_tags(train: Groups, test: Groups) -> None:
    """A gap between two tag sets must not pass for a gap between two groups."""
    for source, sentences in train.items():
        known = {tag for sentence in sentences for _, tag in sentence.pairs}
        for name, group in test.items():
            tags = pd.Series([tag for sentence in group for _, tag in sentence.pairs])
            strange = tags[~tags.isin(known)]
            if len(strange) > 0.05 * len(tags):
                raise InputError(
                    f"{len(strange) / len(tags):.0%} of the tokens in {name!r} have tags that "
                    f"{source!r} never uses, such as {strange.mode()[0]!r}. Set tag_set to map "
                    "both to one set of tags, or give more text to train on."
                )


def _train(sentences: list[list[tuple[str, str]]], seed: int) -> Any:
    from nltk.tag import PerceptronTagger

    tagger, state = PerceptronTagger(load=False), random.getstate()
    random.seed(seed)  # NLTK shuffles with the global generator
    try:
        tagger.train(sentences, nr_iter=5)
    finally:
        random.setstate(state)
    return tagger


def _score(tagger: Any, seen: set[str], sentence: Sentence) -> tuple[int, int, int, int]:
    tokens = [token for token, _ in sentence.pairs]
    right = np.array([a == b for a, b in zip(tagger.tag(tokens), sentence.pairs, strict=True)])
    unseen = np.array([token not in seen for token in tokens])
    return len(tokens), right.sum(), unseen.sum(), right[unseen].sum()


def per_token(scores: pd.DataFrame) -> pd.DataFrame:
    """Expand the counts of `cross_tag` to a row per token: trained_on, group, document, correct."""
    rows = scores.loc[scores.index.repeat(scores["tokens"])]
    right = rows.groupby(level=0).cumcount() < rows["correct"]
    return rows[["trained_on", "group", "document"]].assign(correct=right).reset_index(drop=True)
