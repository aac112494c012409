"""Everything that the other rooms hand over to be reported."""

from dataclasses import dataclass

from helpers.audit.cleaning.suggestions import Trial
from helpers.audit.markers.choosing import FoundMarker
from helpers.audit.markers.search import Search
from helpers.audit.models.assessment import Assessment
from helpers.audit.models.predictions import Predictions
from helpers.audit.probing.probes import Probed
from helpers.audit.probing.rows import RowScores
from helpers.audit.probing.unnamed_columns import Unnamed
from helpers.audit.request import ModelRequest, Request
from helpers.audit.sampling.reading import Input
from helpers.audit.sampling.sample import Sample
from helpers.audit.sampling.word_list import WordList


@dataclass(frozen=True, eq=False, kw_only=True)
class Measured:
    request: Request
    model_request: ModelRequest
    inputs: list[Input]
    sample: Sample
    word_list: WordList
    search: Search
    probed: Probed
    rows: RowScores
    unnamed: Unnamed
    predictions: Predictions
    models: Assessment
    trials: dict[FoundMarker, Trial]
    small_samples: list[str]  # the statistical tests' own complaints
