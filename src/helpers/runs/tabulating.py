"""Fill the table of results. This holds the one rule for which seeds count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from helpers.data.corpora import corpus_labels
from helpers.runs import corrections
from helpers.runs.computing import Computer
from helpers.runs.keeping import Shelf
from helpers.runs.specs import LR, Evaluation
from helpers.runs.tables import COLUMNS, EDITS, Recipe, measures

ByView = dict[str, list[Evaluation]]  # a push is one view, and two evaluations


@dataclass(frozen=True, kw_only=True)
class Tabulator:
    """One call of `Store.results`, which describes the last five fields."""

    counts: Computer  # for the likelihood ratio, which takes seconds
    networks: Computer
    everything: Shelf  # even the records that recompute sets aside
    train_study: bool
    domains: Sequence[str] | None
    views: Sequence[str]
    seeds: Sequence[int]
    trained_on: str
    required: bool

    def table(self, systems: Sequence[Recipe], sources: Sequence[str]) -> pd.DataFrame:
        """Give a row to each system, source, domain, view and seed."""
        labels = corpus_labels([*sources, *(self.domains or ())])

        def rows_from(source: str) -> list[dict[str, Any]]:
            return [
                {"system": system.name, "source": labels[source], "domain": labels[domain], **row}
                for system in systems
                for domain, row in self._rows(system, source)
            ]

        by_source = self.counts.corpora.each(rows_from, sources)
        return pd.DataFrame([row for rows in by_source.values() for row in rows], columns=COLUMNS)

    def _rows(self, system: Recipe, source: str) -> Iterator[tuple[str, dict[str, Any]]]:
        """Score one system from one source. Yield each row with its domain."""
        if system.training(source).model == LR:
            computer, seeds = self.counts, [0]
            wanted = self._wanted(computer, system, source, seeds, trained=[], required=True)
        else:
            computer, trained = self.networks, self._trained(system, source)
            wanted = self._wanted(computer, system, source, self.seeds, trained, self.required)
            seeds = self._seeds_that_count(wanted, trained)
        for domain, by_view in wanted.items():
            for view, specs in by_view.items():
                for seed in seeds:
                    scores = [corrections.evaluate(computer, one.with_seed(seed)) for one in specs]
                    yield domain, {"view": view, "seed": seed, **measures(*scores)}

    def _trained(self, system: Recipe, source: str) -> list[int]:
        """List the seeds whose weights are at hand, if they may be scored anew."""
        if not self.required:
            return []
        model = system.on(source, source, "standard", self.trained_on).training
        return [s for s in self.seeds if self.networks.shelf.has_weights(model.replace(seed=s))]

    def _wanted(
        self,
        computer: Computer,
        system: Recipe,
        source: str,
        seeds: Sequence[int],
        trained: list[int],
        required: bool,
    ) -> dict[str, ByView]:
        """Name the evaluations in each domain, and leave out a domain that cannot be had."""
        corpora = computer.corpora

        def wanted_in(domain: str) -> ByView:
            by_view = {}
            for view in self.views:
                parts = EDITS.get(view, [view])
                by_view[view] = [system.on(source, domain, one, self.trained_on) for one in parts]
            specs = _all_of(by_view)
            corpora.class_numbers(specs[0])
            scored = computer.shelf.recorded_seeds(specs, seeds)
            if required and (not scored or set(trained) - set(scored)):
                corpora.get(source)  # fail before training, not after
                corpora.get(domain)
            return by_view

        return corpora.each(wanted_in, dict.fromkeys(self.domains or [source]))

    def _seeds_that_count(self, wanted: dict[str, ByView], trained: list[int]) -> list[int]:
        if self.required and self.train_study:
            return list(self.seeds)
        specs = [spec for by_view in wanted.values() for spec in _all_of(by_view)]
        ready = {*trained, *self.everything.recorded_seeds(specs, self.seeds)}
        if self.required and not ready:
            return list(self.seeds[:1])
        return [seed for seed in self.seeds if seed in ready]


def _all_of(by_view: ByView) -> list[Evaluation]:
    return [spec for specs in by_view.values() for spec in specs]
