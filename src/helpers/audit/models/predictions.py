"""Gather the predictions of every model: the columns, and the one that can be asked."""

from dataclasses import dataclass

import numpy as np

from helpers.audit.models.asking import Interview, LiveModel
from helpers.audit.models.columns import Predicted, PredictionColumn, read_column
from helpers.audit.probing.lineup import free_name
from helpers.audit.request import ModelRequest, Request
from helpers.audit.sampling.sample import Sample
from helpers.data.files import Labelled
from helpers.models.functions import NONE


@dataclass(frozen=True, eq=False)
class Predictions:
    by_model: dict[str, Predicted]
    columns: list[PredictionColumn]
    interview: Interview | None


def gather(
    sample: Sample, data: Labelled, live: LiveModel | None, request: Request, models: ModelRequest
) -> Predictions:
    """Read the columns of `data`, and then ask any `live` model."""
    columns = [read_column(sample, data, name, request.answers) for name in models.predictions]
    by_model = {column.name: column.predicted for column in columns}
    if live is None:
        return Predictions(by_model, columns, interview=None)

    if models.model is None:
        name, asked = "predict", sample
    else:
        name, asked = "model", sample.holding_out(models.model_rows)
    interview = Interview(live, asked, request.seed)
    predicted = np.full(len(sample.gold), NONE)
    predicted[asked.held] = interview.answers
    by_model[free_name(name, by_model, " (scored)")] = predicted
    return Predictions(by_model, columns, interview)
