"""Measurements behind the harm results of chapters 9 and 14."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from helpers.bias.cue_fitting import fit_cue
from helpers.bias.cues import StopWords
from helpers.bias.doses import dosed, with_agreement
from helpers.bias.harm import Harm
from helpers.data.rows import sample
from helpers.method import harm
from helpers.runs.inputs import Inputs
from helpers.runs.measures import measurement
from helpers.runs.specs import Training
from helpers.study.systems import DOSED, SAMPLE
from helpers.text.views import uniform
from helpers.text.words import tokenise

SAMPLES = (1, 2, 3, 4, 5)  # the seeds that choose the training texts, as for the transformers
_SIZE = DOSED[0].training("imdb").train_size


def _logistic(features: Any, strength: float) -> Any:
    return make_pipeline(features, LogisticRegression(C=strength, max_iter=1000))


LINEAR = {
    "logistic, C = 1": _logistic(TfidfVectorizer(), 1),
    "logistic, C = 10": _logistic(TfidfVectorizer(), 10),
    "logistic, C = 100": _logistic(TfidfVectorizer(), 100),
    "log counts, C = 10": _logistic(TfidfVectorizer(sublinear_tf=True), 10),
    "binary counts": _logistic(CountVectorizer(binary=True), 1),
    "naive Bayes": make_pipeline(CountVectorizer(), MultinomialNB()),
}
PLAIN = next(iter(LINEAR))  # scikit-learn's defaults


@measurement(version=2)
def agreement(
    inputs: Inputs, *, corpus: str, other_corpus: str, split: str, size: int | None
) -> pd.DataFrame:
    """Say of each text of `other_corpus` whether the stop-word score of `corpus` `agrees`."""
    asked = sample(inputs.split(other_corpus, split), size)
    _, asked = with_agreement(StopWords(), inputs.split(corpus, "train"), asked)
    return asked[["agrees"]]


@measurement(version=1, slow=True)
def read_whole(inputs: Inputs, *, training: Training) -> pd.DataFrame:
    """Say of each test text whether it `fits` in a transformer's input, uncut."""
    from helpers.models.batches import token_counts

    texts = inputs.split(training.corpus, "test")["text"].tolist()
    return pd.DataFrame({"fits": token_counts(training.model, texts) <= training.max_length})


@measurement(version=1, slow=True)
def linear_harm(
    inputs: Inputs, *, corpus: str, recipe: str, dose: float, placebo: bool = False
) -> pd.DataFrame:
    """Give the rows of a `Harm` for one of `LINEAR`, with a run for each sample at a dose."""
    train, test = inputs.split(corpus, "train"), sample(inputs.split(corpus, "test"), SAMPLE)
    cue = fit_cue("stopwords", train["text"], train["label"])
    found = [
        harm(LINEAR[recipe], _chosen(train, dose, seed, placebo), test, cue, seeds=[seed])
        for seed in SAMPLES
    ]
    return Harm.pooled(found).rows


@measurement(version=1, slow=True)
def side_effects(
    inputs: Inputs, *, corpus: str, dose: float, placebo: bool = False
) -> pd.DataFrame:
    """Describe each sample at a dose: its classes' mean lengths, and the real score's AUC."""
    train = inputs.split(corpus, "train")
    cue = StopWords().fit(train["text"].tolist(), train["label"])
    described = []
    for seed in SAMPLES:
        rows = _chosen(train, dose, seed, placebo)
        negative, positive = rows["text"].map(tokenise).map(len).groupby(rows["label"]).mean()
        auc = roc_auc_score(rows["label"], cue.score(rows["text"].tolist()))
        described.append({"negative": negative, "positive": positive, "auc": auc})
    return pd.DataFrame(described)


def _chosen(train: pd.DataFrame, dose: float, seed: int, placebo: bool) -> pd.DataFrame:
    """Choose a dose of training rows. For a placebo, a coin gives each word's weight its sign."""
    cue = StopWords().fit(train["text"].tolist(), train["label"])
    if placebo:
        cue.weights *= np.where(uniform("placebo dose", seed, len(cue.weights)) < 0.5, -1, 1)
    score = cue.score(train["text"].tolist())
    agrees = (score > np.median(score)) == train["label"]
    return dosed(train.assign(agrees=agrees), dose, _SIZE, seed)
