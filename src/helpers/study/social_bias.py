"""The tidy tables of the chapter on social bias."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.data.corpora import corpus_label
from helpers.data.published import published
from helpers.errors import InputError
from helpers.runs.records import Record
from helpers.runs.store import Store
from helpers.social.associations import cosine_matrix, covers
from helpers.social.stimuli import Stimuli, load_stimuli
from helpers.study.measurements import social
from helpers.study.plans import get_study
from helpers.study.systems import COUNTING, SAMPLE

FEWEST_USES = 30  # of a pronoun, for its lean to be measured
_TAGGING_STUDIES = {
    "German reviews": "hovy_sogaard_german",
    "English reviews": "hovy_sogaard_english",
    "English tweets": "jorgensen",
}


def published_gaps() -> pd.DataFrame:
    """Give the published tagging accuracies of a `first` and a `second` group, and their `gap`.

    The citations are in ``attrs["source"]``.
    """
    tables = {text: published(name) for text, name in _TAGGING_STUDIES.items()}
    rows = {}
    for text, table in tables.items():
        for a, b in zip(table.index[::2], table.index[1::2], strict=True):
            groups = f"{a.removesuffix('-probability region')} / {b}"
            for tagger, (first, second) in table.loc[[a, b]].items():
                rows[text, f"{groups}, {tagger}"] = first, second, first - second
    gaps = pd.DataFrame(rows, index=["first", "second", "gap"]).T
    gaps.attrs["source"] = [table.attrs["source"] for table in tables.values()]
    return gaps


def pronoun_leans(store: Store, corpora: Iterable[str]) -> pd.DataFrame:
    """Give each pronoun's `lean` in each `corpus`, and mark the corpora in which one is `rare`."""

    def measured(corpus: str) -> pd.DataFrame:
        record = store.measure(social.pronoun_leans, corpus=corpus)
        table = record.table
        rare = (table["uses"] < FEWEST_USES).any() or table["lean"].isna().any()
        return table.assign(corpus=corpus_label(corpus), rare=rare, record=record)

    return pd.concat(store.each(measured, corpora).values(), ignore_index=True)


def swap_results(store: Store, study: str, seeds: Sequence[int]) -> pd.DataFrame:
    """Score a sample of imdb, as it is and with its pronouns swapped, by a study's systems."""
    plan = get_study(study)
    systems = [replace(s, costly=True) for s in (COUNTING, plan.pretrained, plan.random)]
    return store.results(systems, "imdb", views=["standard", "pronouns_swapped"], seeds=seeds)


def by_review(store: Store, results: pd.DataFrame) -> pd.DataFrame:
    """Turn `swap_results` into a row for each `system`, `run` and `example`.

    `change` is what the swap does to the probability of "positive". `to_her` is 1 if it makes the
    review more feminine, -1 if more masculine, and 0 if neither.
    """
    pronouns = store.measure(social.pronoun_counts, corpus="imdb", size=SAMPLE).table
    parts = []
    for (system, seed), views in results.groupby(["system", "seed"], sort=False):
        before, after = views.set_index("view")["scores"][["standard", "pronouns_swapped"]]
        columns = {
            "system": system,
            "run": seed,
            "example": pronouns.index,
            "change": after.probabilities - before.probabilities,
            "to_her": np.sign(pronouns["masculine"] - pronouns["feminine"]).astype(int),
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)


@dataclass(frozen=True)
class WordSpace:
    """Some association tests, the cosine of each pair of their words, and where those came from."""

    tests: Mapping[str, Stimuli]
    cosines: pd.DataFrame
    source: tuple[Record, str]


def word_spaces(
    store: Store, vectors: str | None, encoder: str | None, word_lists: str | None
) -> tuple[WordSpace, WordSpace]:
    """Give the published tests and the reader's own, if any, each with their vectors.

    If the reader's vectors are for their own words only, the published tests stay with GloVe.
    """
    if vectors and encoder:
        raise InputError("Parameters vectors and encoder: Set one, not both.")

    def space(tests: Mapping[str, Stimuli], name: str | None) -> WordSpace:
        record = store.measure(social.word_cosines, **social.vector_arguments(name, own_tests))
        origin = f"Vectors: {Path(name or 'GloVe (Common Crawl, 840B)').name}."
        return WordSpace(tests, cosine_matrix(record.table), (record, origin))

    own_tests = load_stimuli(word_lists) if word_lists else {}
    own, tests = space(own_tests, vectors or encoder), load_stimuli()
    if own_tests and not covers(own.cosines, tests.values()):
        return space(tests, None), own
    return replace(own, tests=tests), own
