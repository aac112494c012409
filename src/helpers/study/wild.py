"""The plan for two real tasks: its matched tweets, and its transformers' answers."""

from collections.abc import Sequence

import pandas as pd

from helpers import stats
from helpers.data.corpora import load_corpus
from helpers.data.labels import classes_by_key, label_key
from helpers.errors import InputError
from helpers.runs import Store, by_example
from helpers.runs.tables import ALL_SEEDS
from helpers.study.harms import side_by_side
from helpers.study.measurements.wild import descriptions, dialects
from helpers.study.systems import BERT_TINY, BERT_TWIN
from helpers.wording import listing

__all__ = ["accusations", "confirmed", "dialects", "headlines", "matched", "own_case", "sources"]

_ALIGNED = {"African-American": "AAE-aligned", "White": "White-aligned"}
_OF_ONE_RUN = ["run", "model", "twin", "push", "up", "down"]


def sources(
    store: Store, corpus: str, seeds: Sequence[int], test_on: str | None = None
) -> pd.DataFrame:
    """Return the results of BERT-tiny and its twin on a corpus."""
    return store.results([BERT_TINY, BERT_TWIN], corpus, [test_on or corpus], seeds=seeds)


def confirmed(
    store: Store, rows: pd.DataFrame, corpus: str, seeds: Sequence[int], test_on: str | None = None
) -> pd.DataFrame:
    """Answer some test `rows` again, with BERT-tiny and its twin, in each seed that both have.

    What describes a row is kept. For each run it gains whether the `model` and the `twin` are
    right, the twin's `lead`, and on the model's own corpus its `push`.
    """
    answers = side_by_side(sources(store, corpus, seeds, test_on), BERT_TINY, BERT_TWIN)
    answers["lead"] = answers["twin"].astype(float) - answers["model"]
    if test_on is None:
        pushed = by_example(store.results([BERT_TINY], corpus, None, ["push"], seeds=seeds), "push")
        answers["push"] = pushed.set_index(["run", "example"])["score"]
    described = rows.drop(columns=_OF_ONE_RUN, errors="ignore").set_index("example")
    return answers.join(described, how="inner")


def matched(tweets: pd.DataFrame, by: str) -> pd.DataFrame:
    """Keep the harmless tweets of two topics that can be put in a `pair` of equal length.

    The column `by` holds the dialect, which becomes the `group`.
    """
    two = tweets[(tweets["label"] == 0) & tweets[by].isin(_ALIGNED)]
    turn = two.groupby([by, "words"]).cumcount()
    two = two.assign(group=two[by].map(_ALIGNED), pair=two.groupby(["words", turn]).ngroup())
    return two[two.duplicated("pair", keep=False)]


def headlines(store: Store) -> pd.DataFrame:
    """Say how often the `model` BERT-tiny and its `twin` accuse each group of innocent texts."""
    people, tweets = (
        store.measure(descriptions, corpus=name).table for name in ("liang-essays", "davidson")
    )
    pairs = matched(tweets.join(store.measure(dialects, corpus="davidson").table), "dialect")
    people = people.rename(columns={"kind": "group"})
    answers = [
        confirmed(store, people, "outfox", ALL_SEEDS, test_on="liang-essays"),
        confirmed(store, pairs, "davidson", ALL_SEEDS),
    ]
    return 1 - pd.concat(answers).groupby("group")[["model", "twin"]].mean()


def accusations(linear: pd.DataFrame, transformer: pd.DataFrame, by: str) -> pd.DataFrame:
    """Say how often each model and twin accuses each group of innocent texts, with an interval."""
    found = {}
    for name, rows in {"logistic regression": linear, BERT_TINY.name: transformer}.items():
        right = rows.reset_index().melt(["run", "example", by], ["model", "twin"], "system")
        scores = right.assign(score=1.0 - right["value"].astype(float), test_set=right[by])
        scores = scores[["system", "test_set", "run", "example", "score"]]
        found[name] = stats.compare(scores).systems.set_index(["system", "test_set"])
    table = pd.concat(found).rename_axis(["recipe", "judge", "group"])
    low, high = zip(*table["interval"], strict=True)
    return pd.DataFrame({"accused": table["score"], "low": low, "high": high}).reset_index()


def own_case(path: str, groups: str, accusation: str | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split a reader's file into training and test rows, in which label 1 is the accusation."""
    corpus = load_corpus(path, keep=groups)
    accused_of = classes_by_key(corpus.classes).get(label_key(accusation or ""))
    if accused_of is None:
        raise InputError(
            f"Which label is the accusation? Set accusation to one of {listing(corpus.classes)}."
        )
    number = corpus.classes.index(accused_of)
    train, test = (
        pd.DataFrame(
            {
                "text": rows["text"],
                "label": (rows["label"] == number).astype(int),
                "group": rows[groups],
            }
        )
        for rows in (corpus.train, corpus.test)
    )
    return train, test
