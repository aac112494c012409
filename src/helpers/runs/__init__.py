"""Records: specs of whatever is slow or needs data, and the store that finds or computes them."""

from helpers.runs.scores import Scores, same_rows
from helpers.runs.specs import Evaluation, Training
from helpers.runs.store import Store
from helpers.runs.tables import by_example, by_seed, by_side, ensembles, placebos

__all__ = [
    "Evaluation",
    "Scores",
    "Store",
    "Training",
    "by_example",
    "by_seed",
    "by_side",
    "ensembles",
    "placebos",
    "same_rows",
]
