"""A study's models away from home: the tables behind chapters 5 and 8."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from helpers.bias.effects import COMMON
from helpers.bias.retention import RetentionCurve, departures, retention_curve
from helpers.data.catalogue import CATALOGUE, about
from helpers.data.corpora import corpus_label
from helpers.data.published import papers_name, papers_results
from helpers.errors import InputError, Unavailable
from helpers.runs import Scores, Store, by_example, ensembles
from helpers.runs.tables import ALL_SEEDS
from helpers.stats import compare
from helpers.study.measurements import claims
from helpers.study.plans import Study
from helpers.study.systems import System
from helpers.wording import listing


@dataclass(frozen=True)
class Routes:
    """Models are trained on a `source`, and tested there and on each of the `targets`.

    Making one trains nothing, and asks for whatever the routes lack. Without `required`, only
    recorded runs are used.
    """

    store: Store
    study: Study
    source: str
    targets: Sequence[str]
    seeds: Sequence[int] = ALL_SEEDS
    required: bool = True

    def __post_init__(self) -> None:
        classes = self.store.corpora.classes(self.source)
        if len(classes) != 2:
            raise InputError(
                f"The push needs two classes, but {corpus_label(self.source)} has {len(classes)}: "
                f"{listing(classes)}. Keep two of them, or merge them into two."
            )
        for target in self.targets:
            if len(self.store.corpora.classes(target)) == 2:  # any other is left out, and named
                self._ask_for_the_positive_class(target)

    def _ask_for_the_positive_class(self, target: str) -> None:
        spec = self.study.counting.on(self.source, target)
        ours, theirs = map(self.store.corpora.classes, (self.source, target))
        try:
            self.store.corpora.class_numbers(spec)
        except Unavailable:
            raise InputError(
                f"Which class is positive? {corpus_label(self.source)} has {listing(ours)}, and "
                f"{corpus_label(target)} has {listing(theirs)}. Add -p positive CLASS, with a "
                "class for each file of yours. If the tasks differ, give other targets, or the "
                "source itself to stay at home."
            ) from None

    def starting_from(self, source: str, targets: Sequence[str]) -> "Routes":
        """Repeat from another source. A reader's models skip one that is not distributed."""
        lacking = self.is_own and about(source).stands_in_for
        return replace(self, source=source, targets=targets, required=self.required and not lacking)

    @property
    def is_own(self) -> bool:
        """Whether the models or their corpus are the reader's, so that no run is shipped."""
        return self.study.is_own or bool(self.own_corpus)

    @property
    def own_corpus(self) -> str | None:
        """The source, if it is a file of the reader's."""
        return None if self.source in CATALOGUE else self.source

    @property
    def domains(self) -> list[str]:
        """The source, and then the targets."""
        return list(dict.fromkeys([self.source, *self.targets]))

    def results(self, systems: Iterable[System], *views: str) -> pd.DataFrame:
        """Do as `Store.results`, in every domain."""
        return self.store.results(
            systems,
            self.source,
            self.domains,
            views or ["standard"],
            seeds=self.seeds,
            required=self.required,
        )

    @cached_property
    def counted(self) -> pd.DataFrame:
        """The source's likelihood ratio in every domain. Its scores are the stop-word score."""
        return self.results([self.study.counting])

    def has_learnt(self, results: pd.DataFrame) -> bool:
        """Say whether the RIT clearly beats the commonest answer at home."""
        at_home = results[results["domain"] == results["source"]]
        right = by_example(at_home[at_home["system"] == self.study.random.name])
        commonest = right["gold"].value_counts(normalize=True).max()
        return bool(compare(right, against=commonest).effects.item().interval[0] > 0)

    def beside_the_paper(self, results: pd.DataFrame) -> pd.DataFrame:
        """Join the ensembles of some results to the paper's accuracies on the same routes."""
        ours, theirs = ensembles(results), papers_results(self.source)
        home = {papers_name(self.source): corpus_label(self.source)}
        theirs["domain"] = theirs["domain"].replace(home)
        return pd.concat([ours, theirs[theirs["domain"].isin(ours["domain"])]])

    def curves(self, results: pd.DataFrame) -> dict[str, dict[str, RetentionCurve]]:
        """Give each domain a retention curve for its labels, and for each ensemble's answers."""
        curves = {}
        models = ensembles(results[results["view"] == "standard"])
        for domain, here in models.groupby("domain", sort=False):
            feature = self._feature(domain)
            lines = {"true labels": feature.labels}
            lines |= {one.system: one.scores.predictions for one in here.itertuples()}
            curves[domain] = {
                name: retention_curve(feature.scores, said)
                for name, said in lines.items()
                if np.ptp(said)  # one constant answer has no curve
            }
        return curves

    def blind_answers(self) -> pd.DataFrame:
        """Do as `by_example`, for two simple models that never see a stop word."""
        parts = []
        for domain in self._reached():
            spec, label = self.study.counting.on(self.source, domain), corpus_label(domain)
            said = self.store.measure(claims.blind_answers, evaluation=spec).table
            rows = said.assign(gold=self._feature(label).labels).reset_index(names="example")
            rows = rows.melt(["example", "gold"], var_name="system", value_name="prediction")
            parts.append(rows.assign(test_set=label, run=0))
        return pd.concat(parts, ignore_index=True)

    def departures(self, answers: pd.DataFrame) -> pd.DataFrame:
        """Score each answer of `by_example` by its share of its run's departure."""
        answers = answers.reset_index(drop=True).assign(score=np.nan)
        for (_, domain, _), run in answers.groupby(["system", "test_set", "run"]):
            shares = departures(self._feature(domain).scores, run["prediction"], run["gold"])
            answers.loc[run.index, "score"] = shares
        return answers

    def word_effects(self, *others: "Routes") -> pd.DataFrame:
        """Measure each common stop word's effect in the last domain, over each model's seeds.

        There is a row for each `source` (this one, and those of the `others`), `system` and `word`,
        with its `effect` and its `lean` in that source. Words of contrast and degree are left out.
        """
        far = self._reached()[-1]
        parts = [part for routes in (self, *others) for part in routes._word_effects(far)]
        if not parts:
            return pd.DataFrame(columns=["source", "system", "word", "effect", "lean", "scores"])
        words = pd.concat(parts, ignore_index=True)
        common = words.groupby("word")["share"].transform("min") >= COMMON
        return words[common & ~words["word"].isin(claims.CONTRAST_AND_DEGREE)]

    def _word_effects(self, far: str) -> Iterator[pd.DataFrame]:
        may_train = self.is_own and self.required
        for system in (*self.study.pair, *([] if self.is_own else self.study.larger)):
            spec = system.on(self.source, far, "placebo")
            try:
                # Two sources may number their classes in opposite ways.
                sign = 1 if self.store.corpora.class_numbers(spec) == [0, 1] else -1
            except Unavailable:
                return
            runs = self.store.results(
                [system], self.source, [far], ["placebo"], seeds=self.seeds, required=may_train
            )
            tables = [
                self.store.measure(claims.placebo_effects, evaluation=spec.with_seed(seed)).table
                for seed in runs["seed"]
            ]
            if tables:
                words = pd.concat(tables).groupby("word", sort=False, as_index=False).mean()
                words[["effect", "lean"]] *= sign
                yield words.assign(
                    source=corpus_label(self.source),
                    system=system.name,
                    scores=[tuple(runs["scores"])] * len(words),
                )

    def _reached(self) -> list[str]:
        return [d for d in self.domains if corpus_label(d) in set(self.counted["domain"])]

    def _feature(self, domain: str) -> Scores:
        return self.counted.set_index("domain")["scores"][domain]
