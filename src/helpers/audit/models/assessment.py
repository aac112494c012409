"""Every question that an audit asks of the models."""

from dataclasses import dataclass

from helpers.audit.findings import Association, Group, Model, ModelComparison, Use
from helpers.audit.models.accuracy import Doubt, compare_models, doubt, score_model
from helpers.audit.models.association import associate
from helpers.audit.models.predictions import Predictions
from helpers.audit.models.use import measure_use
from helpers.audit.probing.probes import Probed
from helpers.audit.request import Standard
from helpers.audit.sampling.sample import Sample
from helpers.text.tokens import Mask


@dataclass(frozen=True, eq=False)
class Assessment:
    """It is all empty if there is no model."""

    scores: dict[str, Model]
    association: dict[str, dict[str, Association]]
    comparisons: list[ModelComparison]
    by_group: list[Group]
    use: Use | None
    doubts: dict[str, Doubt]


def assess(
    sample: Sample,
    predictions: Predictions,
    probed: Probed,
    hard: Mask,
    groups: list[Group],
    standard: Standard,
) -> Assessment:
    """Ask the questions that need the probes. `groups` need none, and were tested before them."""
    models, interview = predictions.by_model, predictions.interview
    doubts = {name: doubt(sample, predicted) for name, predicted in models.items()}
    return Assessment(
        scores={name: score_model(sample, one, hard) for name, one in models.items()},
        association=associate(sample, models, probed, standard),
        comparisons=compare_models(sample, models),
        by_group=groups,
        use=measure_use(interview, probed, standard) if interview else None,
        doubts={name: one for name, one in doubts.items() if one},
    )
