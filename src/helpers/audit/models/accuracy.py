"""How good each model is, whether one is better, and whether its classes look mixed up."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import pandas as pd
from scipy.optimize import linear_sum_assignment

from helpers import stats
from helpers.audit.findings import Accuracy, Model, ModelComparison
from helpers.audit.models.columns import Predicted
from helpers.audit.sampling.sample import Sample
from helpers.models.functions import NONE
from helpers.text.tokens import Mask

_BELOW_CHANCE = 0.8  # a score under this share of chance's is no bad luck
_FAR_BETTER = 0.2


@dataclass(frozen=True)
class Doubt:
    """A sign that a model's predictions were not read as they were meant."""

    sign: Literal["one_class", "below_chance", "answers_below_chance", "better_reordered"]
    only_class: str | None = None


def accuracy(right: Mask) -> Accuracy:
    return Accuracy(rows=len(right), accuracy=right.mean() if len(right) else None)


def score_model(sample: Sample, predicted: Predicted, hard: Mask) -> Model:
    """Score a model on all the distinct rows that it has a prediction for, and the hard ones."""
    given, right = predicted != NONE, predicted == sample.gold
    return Model(
        rows=given.sum(),
        accuracy=right[given].mean(),
        balanced_accuracy=pd.Series(right[given]).groupby(sample.strata[given]).mean().mean(),
        hard=accuracy(right[given & hard]),
    )


def compare_models(sample: Sample, models: Mapping[str, Predicted]) -> list[ModelComparison]:
    """Test each pair of models on the rows that both have predictions for, as one family."""
    results = {}
    for first, second in combinations(models, 2):
        if result := _compare_two(sample, models[first], models[second]):
            results[first, second] = result
    pvalues = corrected([result.pvalue for result in results.values()])
    return [
        ModelComparison(
            first=first,
            second=second,
            rows=result.n,
            difference=result.effect,
            interval=result.interval,
            pvalue=pvalue,
        )
        for ((first, second), result), pvalue in zip(results.items(), pvalues, strict=True)
    ]


def _compare_two(sample: Sample, first: Predicted, second: Predicted) -> stats.Result | None:
    both = (first != NONE) & (second != NONE)
    right = pd.DataFrame({"first": first == sample.gold, "second": second == sample.gold})
    scores = right[both].astype(float)
    units = len(scores)
    if (clusters := sample.clusters(both)) is not None:
        scores["group"] = clusters
        units = len(set(clusters))
    if units < 2:
        return None
    return stats.compare(scores, systems=["first", "second"]).effects.item()


def corrected(pvalues: list[float]) -> list[float]:
    """Correct a family of p-values, which may be empty, by Holm's method."""
    return list(stats.adjust_pvalues(pvalues)) if pvalues else []


def doubt(sample: Sample, predicted: Predicted) -> Doubt | None:
    """Notice predictions that are all alike, or whose classes look mixed up."""
    given = predicted != NONE
    if sample.has_options:
        is_poor = (predicted == sample.gold)[given].mean() < _BELOW_CHANCE * sample.chance
        return Doubt("answers_below_chance") if is_poor else None
    recalls = pd.crosstab(sample.gold[given], predicted[given], normalize="index")
    if len(recalls.columns) == 1:
        return Doubt("one_class", sample.classes[recalls.columns[0]])
    hits = sum(recalls.loc[label, label] for label in recalls.index if label in recalls.columns)
    if hits / len(recalls) < _BELOW_CHANCE / len(sample.classes):
        return Doubt("below_chance")
    best_hits = recalls.to_numpy()[linear_sum_assignment(recalls, maximize=True)].sum()
    if best_hits / len(recalls) > hits / len(recalls) + _FAR_BETTER:
        return Doubt("better_reordered")
    return None
