"""Results as one tidy table: a row for each system, source, domain, view and seed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from helpers.errors import InputError
from helpers.runs.records import Record
from helpers.runs.scores import Scores, same_rows
from helpers.runs.specs import GRAMMATICAL_VIEWS, LR, PUSH_VIEWS, Evaluation
from helpers.runs.study import SEEDS, System, planned

if TYPE_CHECKING:
    from helpers.runs.store import Store

EDITS = {"push": PUSH_VIEWS, "grammatical": GRAMMATICAL_VIEWS}
_KEYS = ["system", "source", "domain", "view"]
COLUMNS = [*_KEYS, "seed", "n", "accuracy", "auc", "positive", "push", "scores"]


@dataclass(frozen=True, repr=False)
class Pushed:
    """One model's scores on the same texts, edited up and edited down."""

    up: Scores
    down: Scores

    def __repr__(self) -> str:
        return f"Pushed(n={self.up.n}, push={self.shifts.mean():.4f})"

    @property
    def shifts(self) -> NDArray[np.float64]:
        """How far each text's probability of "positive" moves. Their mean is the push."""
        return self.up.probabilities - self.down.probabilities

    @property
    def records(self) -> tuple[Record, ...]:
        """What the scores rest on."""
        return self.up.records + self.down.records


def system_rows(
    store: "Store",
    system: System,
    source: str,
    domains: Sequence[str],
    views: Sequence[str],
    *,
    seeds: Sequence[int],
    trained_on: str,
    required: bool,
    labels: Mapping[str, str],
) -> list[dict[str, Any]]:
    """Score one system from one source. This holds the one rule for which seeds count."""
    specs = {
        (domain, view): [system.on(source, domain, v, trained_on) for v in EDITS.get(view, [view])]
        for domain in domains
        for view in views
    }
    if system.training(source).model == LR:
        reader, seeds, required = store, [0], True
    else:
        reader = store.archive

    def obtainable(domain: str) -> None:
        wanted = [spec for view in views for spec in specs[domain, view]]
        store.class_numbers(wanted[0])
        if required and not reader.recorded_seeds(wanted, seeds):
            store.corpus(source), store.corpus(domain)

    kept = store.each(obtainable, domains)
    specs = {key: pair for key, pair in specs.items() if key[0] in kept}
    recorded = reader.recorded_seeds((one for pair in specs.values() for one in pair), seeds)
    if required and (store.train_study or not recorded):
        recorded = list(seeds if store.train_study else seeds[:1])
    elif store.train_study:
        first = next(iter(specs.values()))[0]
        recorded = [s for s in seeds if s in recorded or first.with_seed(s) in planned()]

    def score(pair: list[Evaluation], seed: int) -> Scores | Pushed:
        scores = [reader.evaluate(spec.with_seed(seed)) for spec in pair]
        same_rows(*scores)
        return Pushed(*scores) if len(scores) == 2 else scores[0]

    names = {"system": system.name, "source": labels[source]}
    return [
        {**names, "domain": labels[domain], "view": view, "seed": seed}
        | _measures(score(pair, seed))
        for (domain, view), pair in specs.items()
        for seed in recorded
    ]


def _measures(scores: Scores | Pushed) -> dict[str, Any]:
    if isinstance(scores, Pushed):
        return {"n": scores.up.n, "push": scores.shifts.mean(), "scores": scores}
    varied = 0 < scores.positives.sum() < scores.n
    return {
        "n": scores.n,
        "accuracy": scores.accuracy,
        "auc": roc_auc_score(scores.positives, np.nan_to_num(scores.log_odds)) if varied else None,
        "positive": (scores.predictions == scores.labels.max()).mean(),
        "scores": scores,
    }


def ensembles(results: pd.DataFrame) -> pd.DataFrame:
    """Average each system's first three seeds, as the paper does. `seeds` says how many it had."""
    rows = []
    for key, group in _one_row_for_each_seed(results[~results["view"].isin(EDITS)], _KEYS):
        members = group["scores"].tolist()[: len(SEEDS)]
        names = dict(zip(_KEYS, key, strict=True))
        rows.append({**names, "seeds": len(members), **_measures(Scores.ensemble(members))})
    return pd.DataFrame(
        rows, columns=[*_KEYS, "seeds", "n", "accuracy", "auc", "positive", "scores"]
    )


def by_seed(
    results: pd.DataFrame,
    view: str,
    of: str | None = None,
    *,
    by: Iterable[str] = ("system", "domain"),
) -> dict[Any, np.ndarray]:
    """Stack one view's values for `stats.seed_test`: a row for each seed, a column for each text.

    The values are the shifts of a push, whether each answer is right in any other view, or the
    attribute of `Scores` that `of` names. They are keyed by system and domain, or by the columns
    `by`. Results from two sources need ``source`` among those.
    """
    attribute = of or ("shifts" if view in EDITS else "correct")
    groups = _one_row_for_each_seed(results[results["view"] == view], list(by))["scores"]
    return {key: np.array([getattr(one, attribute) for one in group]) for key, group in groups}


def _one_row_for_each_seed(results: pd.DataFrame, by: list[str]) -> Any:
    """Group results, unless a group would pass off two sources or two domains as more seeds."""
    groups = results.groupby(by, sort=False)
    for name in ("system", "source", "domain"):
        if (groups[name].nunique() > 1).any():
            raise InputError(
                f"The results have more than one {name}, and those are not more seeds. Select "
                f"one, or pass by={(*by, name)}."
            )
    if "seed" in results and results.duplicated([*by, "seed"]).any():
        raise InputError(
            "The results hold one seed twice. Join no table to itself, and give each system and "
            "each file a name of its own."
        )
    return groups
