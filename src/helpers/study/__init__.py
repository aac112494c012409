"""The book's own study: its systems, its planned runs and its measurements."""

from helpers.study.plans import CONFIRMATORY, STUDIES, Study, get_study, own_study, study_of
from helpers.study.routes import Routes
from helpers.study.systems import (
    BERT_BASE,
    BERT_BASE_CPU,
    BERT_BASE_EPOCH,
    BERT_TINY,
    BERT_TWIN,
    CONTROL,
    COUNTING,
    CURES,
    MINILM,
    RIT_MINI,
    RIT_TINY,
    SAMPLE,
    TWIN,
    ZERO_PUSH,
    System,
)

__all__ = [
    "BERT_BASE",
    "BERT_BASE_CPU",
    "BERT_BASE_EPOCH",
    "BERT_TINY",
    "BERT_TWIN",
    "CONFIRMATORY",
    "CONTROL",
    "COUNTING",
    "CURES",
    "MINILM",
    "RIT_MINI",
    "RIT_TINY",
    "SAMPLE",
    "STUDIES",
    "TWIN",
    "ZERO_PUSH",
    "Routes",
    "Study",
    "System",
    "get_study",
    "own_study",
    "study_of",
]
