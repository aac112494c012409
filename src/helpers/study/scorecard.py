"""The evidence for chapter 8's claims, as the tables that `helpers.compare` takes."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd

from helpers.data.catalogue import about
from helpers.data.corpora import corpus_label
from helpers.errors import Unavailable
from helpers.runs import Store, by_example, placebos
from helpers.runs.records import Record
from helpers.runs.tables import COLUMNS
from helpers.study.measurements.claims import overlaps
from helpers.study.plans import Study
from helpers.study.routes import Routes
from helpers.study.systems import COUNTING, ZERO_PUSH, System


@dataclass(frozen=True)
class Evidence:
    """Each table has a score for each system, seed and text. Chapter 8 describes them."""

    alone: pd.DataFrame
    guessed: pd.DataFrame
    at_home: pd.DataFrame
    lost: pd.DataFrame
    sags: pd.DataFrame
    moved: pd.DataFrame
    cured: pd.DataFrame
    hidden: pd.DataFrame
    results: pd.DataFrame  # all the runs that they rest on
    routes: list[tuple[str, str]]


def by_route(results: pd.DataFrame, view: str = "standard") -> pd.DataFrame:
    """Do as `by_example`, and name each test set abroad by its route, as in "imdb to rt"."""
    return _named_by_route(by_example(results, view))


def gather(store: Store, study: Study, parameters: Mapping[str, Any]) -> Evidence:
    """Find the runs that chapter 8's parameters ask for, and train those of a reader's own."""
    trips = _routes(store, study, parameters)
    first, models = trips[0], trips[0].store
    corpora = [first.source] if study.is_own or parameters["corpus"] else parameters["corpora"]
    words = study.counting.training(first.source).stop_words
    counting = COUNTING.variant(COUNTING.name, smoothing=0, stop_words=words)
    on_ssw = models.results(
        [study.pretrained],
        corpora,
        views=["ssw"],
        trained_on="ssw",
        seeds=first.seeds,
        required=first.required,
    )
    alone = pd.concat([store.results([counting], corpora), on_ssw.assign(view="standard")])

    found = [trip.results(study.pair, "standard", "ssw", "push") for trip in trips]
    sags = [trip.departures(by_example(one)) for trip, one in zip(trips, found, strict=True)]
    results = pd.concat(found)
    home, abroad = (results[(results["domain"] == results["source"]) == s] for s in (True, False))
    reached = set(zip(abroad["source"], abroad["domain"], strict=True))
    routes = [
        (trip.source, target)
        for trip in trips
        for target in trip.targets
        if (corpus_label(trip.source), corpus_label(target)) in reached
    ]
    cure = study.random.variant(ZERO_PUSH.name, mitigation="zero_push")
    cures = [
        models.results([cure], source, [target], seeds=first.seeds, required=first.required)
        for source, target in routes
        if about(source).has_validation
    ]
    twins = first.results([] if study.name == "paper" else [study.twin])
    guessed = by_example(home, "ssw")
    return Evidence(
        alone=by_example(alone),
        guessed=guessed.assign(test_set=guessed["system"] + ", " + guessed["test_set"]),
        at_home=by_example(home),
        lost=_losses(by_example(home), by_route(abroad)),
        sags=_named_by_route(pd.concat(sags).query("source != test_set")),
        moved=by_route(abroad, "push"),
        cured=by_route(pd.concat([abroad, *cures])),
        hidden=by_route(pd.concat([results, twins])),
        results=pd.concat([alone, results, *cures, twins]),
        routes=routes,
    )


def _routes(store: Store, study: Study, parameters: Mapping[str, Any]) -> list[Routes]:
    """Set out from the reader's corpus, or else from the paper's two sources."""
    source, seeds = parameters["corpus"] or "imdb", parameters["seeds"]
    trains = study.is_own or parameters["train_study"]
    store = store.without_recompute(train_study=trains)  # so that no network is trained again
    if study.is_own and not parameters["train_study"]:
        trained = [s for s in seeds if store.has(study.pretrained.training(source, seed=s))]
        seeds = trained or seeds[:1]
    first = Routes(store, study, source, parameters["targets"], seeds, required=trains)
    return (
        [first]
        if first.is_own or parameters["corpus"]
        else [first, first.starting_from(study.yelp, ["sst"])]
    )


def _named_by_route(table: pd.DataFrame) -> pd.DataFrame:
    home, domain = table["source"], table["test_set"]
    return table.assign(test_set=domain.where(home == domain, home + " to " + domain))


def _losses(at_home: pd.DataFrame, abroad: pd.DataFrame) -> pd.DataFrame:
    """Rescale and join each route's two test sets, so that the mean score is the accuracy lost."""
    parts = [abroad[:0]]
    for (source, route), there in abroad.groupby(["source", "test_set"], sort=False):
        here = at_home[at_home["source"] == source]
        both = len(here) + len(there)
        here = here.assign(score=here["score"] * both / len(here), example=-1 - here["example"])
        there = there.assign(score=-there["score"] * both / len(there))
        parts.append(pd.concat([here, there]).assign(test_set=route))
    return pd.concat(parts)


def recorded(
    store: Store, systems: Sequence[System], routes: Iterable[tuple[str, str]], *views: str
) -> pd.DataFrame:
    """Do as `Store.results` for each route and view, with whichever runs are recorded."""
    found = [
        store.results(systems, source, [target], [view], required=False)
        for source, target in dict.fromkeys(routes)
        for view in views
    ]
    return pd.concat(found) if found else pd.DataFrame(columns=COLUMNS)


def placebo_checks(results: pd.DataFrame) -> pd.DataFrame:
    """Set each `real` push beside the `largest` of its placebos, by route and system."""
    rows = [
        (f"{source} to {domain}", system, found.real, found.largest)
        for source, runs in results.groupby("source", sort=False)
        for (system, domain), found in placebos(runs).items()
    ]
    table = pd.DataFrame(rows, columns=["route", "system", "real", "largest"])
    return table.set_index(["route", "system"])


def by_corpus(records: Mapping[str, Record]) -> pd.DataFrame:
    """Stack the tables of a measurement that was made on each corpus."""
    return pd.concat(one.table.assign(corpus=corpus_label(name)) for name, one in records.items())


def leaks(store: Store, pairs: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """Count each pair's first corpus's test texts that are in the second's training split."""
    rows = {}
    for tested, trained in pairs:
        with suppress(Unavailable):  # the page has said already that it is left out
            record = store.measure(overlaps, corpus=tested, other_corpus=trained)
            row = record.table.query("split == 'test' and other_split == 'train'").iloc[0]
            name = f"{corpus_label(tested)} in {corpus_label(trained)}"
            rows[name] = {"rows": row["rows"], "shared": row["shared"], "scores": record}
    table = pd.DataFrame.from_dict(rows, orient="index")
    return table.assign(share=table["shared"] / table["rows"])
