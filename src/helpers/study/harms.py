"""The recorded models beside their twins, as `helpers.harm` would give them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import pandas as pd
from scipy.stats import t as student

from helpers import stats
from helpers.bias.harm import Harm
from helpers.errors import InputError
from helpers.runs import Store, by_example
from helpers.runs.records import Record
from helpers.runs.tables import ALL_SEEDS
from helpers.stats.scales import TWO_POINTS
from helpers.study.measurements import doses, harms
from helpers.study.measurements.harms import LINEAR
from helpers.study.systems import DOSED, DOSED_CONTROLS, DOSED_TWINS, DOSES, System

__all__ = ["DOSES", "LINEAR", "TRANSFORMERS", "Harms", "RecordedHarm"]

HOME, ABROAD = "imdb", "yelp-sample"
TRANSFORMERS = ("RIT-tiny", "BERT-tiny")
_MODELS = dict(zip(TRANSFORMERS, DOSED, strict=True))
_TWINS = dict(zip(TRANSFORMERS, DOSED_TWINS, strict=True))
_CONTROLS = dict(zip(TRANSFORMERS, DOSED_CONTROLS, strict=True))


def side_by_side(results: pd.DataFrame, model: System, twin: System) -> pd.DataFrame:
    """Say whether a `model` and its `twin` are right, by example, in each run that both have."""
    right = by_example(results).pivot(index=["run", "example"], columns="system", values="score")
    both = right.reindex(columns=[model.name, twin.name]).dropna()
    if both.empty:
        raise InputError("These seeds are not recorded. Set train_study.")
    return both.astype(bool).set_axis(["model", "twin"], axis=1)


@dataclass(frozen=True, eq=False, repr=False)
class RecordedHarm(Harm):
    """A `Harm` that knows the `records` that it rests on, for a caption."""

    records: tuple[Record, ...] = ()


@dataclass(frozen=True)
class Harms:
    """Harm on imdb, from a store's records. Only the `seeds` that both of a pair have are used."""

    store: Store
    seeds: Sequence[int] = ALL_SEEDS

    def between(self, model: System, twin: System, domain: str = HOME) -> RecordedHarm:
        """Set a model beside its twin, or beside any other variant of it."""
        results = self._results([model, twin], domain)
        rows = side_by_side(results, model, twin).reset_index()
        agrees = self._agrees(domain, "test", model.on(HOME, domain).size)
        rows.insert(2, "agrees", rows["example"].map(agrees))
        dose = model.recipe.get("dose") or self._agrees(HOME, "train", None).mean()
        return RecordedHarm(rows, dose, _records(results))

    def fits(self, model: System) -> pd.Series:
        """Say of each of imdb's test reviews whether a model reads it whole."""
        return self.store.measure(harms.read_whole, training=model.training(HOME)).table["fits"]

    def transformer(self, name: str, dose: float, domain: str = HOME) -> RecordedHarm:
        """Set one of `TRANSFORMERS` beside its twin, at one of `DOSES`."""
        return self.between(_at(_MODELS[name], dose), _at(_TWINS[name], dose), domain)

    def linear(self, name: str, dose: float, *, placebo: bool = False) -> RecordedHarm:
        """Set one of the `LINEAR` models beside its twin, on the transformers' reviews."""
        record = self.store.measure(
            harms.linear_harm, corpus=HOME, recipe=name, dose=dose, placebo=placebo
        )
        return RecordedHarm(record.table, dose, (record,))

    def side_effects(self, dose: float, *, placebo: bool = False) -> pd.Series:
        """Say what a dose does to its texts, and to the plain linear model and its twin."""
        asked = {"corpus": HOME, "dose": dose, "placebo": placebo}
        texts = self.store.measure(harms.side_effects, **asked).table
        found = self.linear(harms.PLAIN, dose, placebo=placebo)
        apart = (texts["positive"] - texts["negative"]).abs().mean()
        model, twin = found.rows[["model", "twin"]].mean()
        described = {"lengths apart": apart, "AUC": texts["auc"].mean()}
        return pd.Series({**described, "model": model, "twin": twin, "gap": found.overall})

    def accusations(self) -> pd.DataFrame:
        """Try each instrument on each dosed run. The `blind` ones had the stop words dropped."""
        linear = self.store.measure(doses.linear_accused, corpus=HOME).table
        parts = [linear.assign(kind="logistic regression")]
        for system, dose in product((*DOSED, *DOSED_CONTROLS), DOSES):
            for seed in self._results([_at(system, dose)], HOME)["seed"]:
                training = system.training(HOME, dose=dose, seed=seed)
                row = self.store.measure(doses.accused, training=training).table
                blind = system in DOSED_CONTROLS
                parts.append(row.assign(kind="transformers", dose=dose, seed=seed, blind=blind))
        return pd.concat(parts, ignore_index=True)

    def cures(self) -> Record:
        """Give chapter 9's cures to a linear model at the highest dose."""
        return self.store.measure(doses.linear_cures, corpus=HOME, other_corpus=ABROAD)

    def earlier_plan(self) -> pd.DataFrame:
        """Judge the ten claims of the plan for doses, which set each model beside its control.

        `bolder` is the corrected p-value with Satterthwaite's degrees of freedom.
        """
        changes = {
            (name, claim): change
            for name in TRANSFORMERS
            for claim, change in self._earlier_claims(name)
        }
        scores = pd.concat(changes, names=["system", "test_set"]).reset_index(name="score")
        found = stats.compare(scores, against=0, margin=TWO_POINTS)
        card = found.comparisons.set_index(["first", "test_set"])
        bolder = stats.adjust_pvalues([_satterthwaite(change) for change in changes.values()])
        return card.assign(bolder=pd.Series(bolder, pd.MultiIndex.from_tuples(changes)))

    def _earlier_claims(self, name: str) -> Iterator[tuple[str, pd.Series]]:
        """Give each claim's change from a dose of 0.5, by run and example."""

        def push(dose: float) -> pd.Series:
            pushed = self._results([_at(_MODELS[name], dose)], HOME, "push")
            return by_example(pushed, "push").set_index(["run", "example"])["score"]

        def gaps(dose: float, domain: str) -> pd.DataFrame:
            found = self.between(_at(_MODELS[name], dose), _at(_CONTROLS[name], dose), domain)
            return found.gaps.set_index(["run", "example"])

        def change(dose: float, domain: str = HOME) -> pd.Series:
            return gaps(dose, domain)["score"] - gaps(0.5, domain)["score"]

        yield "used more", push(0.95) - push(0.5)
        yield "misled", change(0.95)[~gaps(0.95, HOME)["agrees"]]
        yield "at home", change(0.95)
        yield "abroad", change(0.95, ABROAD)
        yield "own dose", change(0.64)

    def _results(self, systems: list[System], domain: str, view: str = "standard") -> pd.DataFrame:
        return self.store.results(
            systems, HOME, [domain], [view], seeds=self.seeds, required=self.store.train_study
        )

    def _agrees(self, domain: str, split: str, size: int | None) -> pd.Series:
        record = self.store.measure(
            harms.agreement, corpus=HOME, other_corpus=domain, split=split, size=size
        )
        return record.table["agrees"]


def _at(system: System, dose: float) -> System:
    return system.variant(system.name, dose=dose)


def _records(results: pd.DataFrame) -> tuple[Record, ...]:
    return tuple(record for one in results["scores"] for record in one.records)


def _satterthwaite(differences: pd.Series) -> float:
    """Test as `seed_test` does, but join the seeds and the texts by Satterthwaite's rule."""
    means = [differences.groupby(level).mean() for level in ("run", "example")]
    parts = [(one.var() / len(one), len(one) - 1) for one in means if len(one) > 1]
    variance = sum(part for part, _ in parts)
    freedom = variance**2 / sum(part**2 / free for part, free in parts)
    return float(2 * student.sf(abs(differences.mean()) / variance**0.5, freedom))
