"""Our accuracies beside the paper's Table 2: the tables behind chapter 4."""

from collections.abc import Sequence
from itertools import product

import pandas as pd

from helpers.data.published import papers_name, published
from helpers.runs import Store, Training, ensembles
from helpers.runs.tables import SEEDS
from helpers.study.plans import BOTH_VIEWS, Study
from helpers.study.systems import BERT_BASE, COUNTING, System

_ROWS = {"ssw": "SSW"}  # as the paper names them
_AT_SCALE = ["sst", "rt", "boolq"]


def recorded(store: Store, study: Study, corpora: Sequence[str]) -> pd.DataFrame:
    """Do as `Store.results`, for a study's cells of Table 2. Counting has the view ``LR``."""
    parts = [
        store.results(
            [system],
            corpora,
            views=[view],
            trained_on=view,
            seeds=SEEDS,
            required=store.train_study and system is study.pretrained,
        )
        for view, system in product(BOTH_VIEWS, [study.pretrained, *study.others])
    ]
    counted = store.results([COUNTING.variant(COUNTING.name, smoothing=0)], corpora)
    return pd.concat([*parts, counted.assign(view="LR")], ignore_index=True)


def with_own(
    results: pd.DataFrame, store: Store, system: System, run: Training, seeds: Sequence[int]
) -> pd.DataFrame:
    """Add a column for a reader's `run`. It is trained on the full text too, for later chapters."""
    system = system.variant(system.name, learning_rate=run.learning_rate, batch_size=run.batch_size)
    parts = [results]
    for view in dict.fromkeys(["standard", run.view]):
        store.evaluate(system.on(run.corpus, run.corpus, view, trained_on=view), seeds=seeds)
        parts.append(
            store.results([system], run.corpus, views=[view], trained_on=view, seeds=seeds)
        )
    counting = COUNTING.variant(COUNTING.name, stop_words=run.stop_words, balanced=run.balanced)
    parts.append(store.results([counting], run.corpus).assign(view="LR"))
    joined = pd.concat(parts, ignore_index=True)
    return joined.drop_duplicates(["system", "domain", "view", "seed"])


def cells(results: pd.DataFrame) -> pd.DataFrame:
    """Give a row to each of our ensembles, each published figure, and each corpus's baseline.

    `gap` is our accuracy less the paper's, on the same corpus. `mark` is † for a transformer with
    a single seed, and ‡ for one that had only a sample of the corpus.
    """
    ours = _with_the_paper(ensembles(results))
    specs = [one.records[0].settings for one in ours["scores"]]
    single = (ours["seeds"] == 1) & (ours["view"] != "LR")
    sampled = pd.Series([spec["train_size"] is not None for spec in specs])
    ours["mark"] = single.map({True: "†", False: ""}) + sampled.map({True: "‡", False: ""})
    ours["gap"] = ours["accuracy"] - ours["paper"]

    theirs = _published()
    theirs = theirs[theirs["domain"].isin(ours["domain"].map(papers_name))]
    theirs = theirs.rename(columns={"paper": "accuracy"}).assign(system="paper")
    counted = ours[ours["view"] == "LR"]
    baselines = counted[["domain", "scores"]].assign(
        view="baseline",
        system="commonest answer",
        accuracy=[one.majority for one in counted["scores"]],
    )
    return pd.concat([ours, theirs, baselines], ignore_index=True).fillna({"mark": ""})


def at_the_published_scale() -> pd.DataFrame:
    """List the cells that we ran with the paper's own model and recipe, by view and corpus.

    Each has its ensemble's `accuracy`, from `low` to `high`, the `paper`'s, the `baseline`, and
    the accuracy of each of its `seeds`.
    """
    results = pd.concat(
        Store().results([BERT_BASE], _AT_SCALE, views=[view], trained_on=view, seeds=SEEDS)
        for view in ("ssw", "standard")
    )
    table = _with_the_paper(ensembles(results))
    table[["low", "high"]] = [one.interval for one in table["scores"]]
    table["baseline"] = [one.majority for one in table["scores"]]
    table["seeds"] = [[seed.accuracy for seed in one.members] for one in table["scores"]]
    return table.set_index(["view", "domain"])


def _published() -> pd.DataFrame:
    table = published("table_2")
    rows = (table / 100).reset_index(names="view").melt("view", None, "domain", "paper")
    return rows.assign(scores=table.attrs["source"])


def _with_the_paper(ours: pd.DataFrame) -> pd.DataFrame:
    theirs = _published().drop(columns="scores")
    return ours.replace({"view": _ROWS}).merge(theirs, "left", ["view", "domain"])
