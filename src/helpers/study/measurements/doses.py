"""Measurements of the instruments and the cures at each dose, for chapter 14."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from helpers.bias import mitigation
from helpers.bias.cues import StopWords
from helpers.bias.doses import dosed, with_agreement
from helpers.bias.effects import regress_on_words
from helpers.bias.pushing import PLACEBOS, Push, edits
from helpers.bias.reliance import accusations
from helpers.data.rows import sample
from helpers.runs.inputs import Inputs
from helpers.runs.measures import measurement
from helpers.runs.specs import PLACEBO, PUSH_VIEWS, Training
from helpers.study.systems import DOSE_SAMPLES, DOSED, DOSES, SAMPLE
from helpers.text.tokens import Tokens
from helpers.text.words import tokenise

Logits = Callable[[Sequence[str]], NDArray[np.float64]]
_PLAN = DOSED[0].training("imdb")  # the linear models have the transformers' rows and words


def _tests(inputs: Inputs, *corpora: str) -> list[pd.DataFrame]:
    return [sample(inputs.split(corpus, "test"), SAMPLE) for corpus in corpora]


@measurement(version=1, slow=True)
def accused(inputs: Inputs, *, training: Training) -> pd.DataFrame:
    """Try each instrument on one dosed transformer."""
    models, cue = inputs.models, inputs.models.stop_words(training)
    specs = {view: training.on(view=view, size=size) for view, size in DOSE_SAMPLES.items()}
    found = {view: models.evaluate(spec) for view, spec in specs.items()}
    plain, copies = found["standard"], models.texts(specs[PLACEBO])
    verdicts = accusations(
        cue.score(inputs.rows(specs["standard"])["text"].tolist()),
        plain.predictions,
        plain.labels,
        push=Push.between(*(found[view].probabilities for view in PUSH_VIEWS)),
        words=regress_on_words(cue, copies, found[PLACEBO].scores, DOSE_SAMPLES[PLACEBO]),
    )
    return pd.DataFrame([verdicts])


@measurement(version=1)
def linear_accused(inputs: Inputs, *, corpus: str, samples: int = 20) -> pd.DataFrame:
    """Try each instrument on a TF-IDF logistic model and its twin, in samples at every dose."""
    (test,) = _tests(inputs, corpus)
    train, test = with_agreement(StopWords(), inputs.split(corpus, "train"), test)
    cue = StopWords(_PLAN.stop_words).fit(train["text"].tolist(), train["label"])
    pushed, tampered = (sample(test, DOSE_SAMPLES[v])["text"] for v in (PUSH_VIEWS[0], PLACEBO))
    up, down = (edit.texts for edit in edits(cue, pushed.tolist()))
    copies = [t for edit in edits(cue, tampered.tolist(), placebos=PLACEBOS) for t in edit.texts]
    (known, *asked), words = _counts(train["text"], test["text"], up, down, copies)

    def verdicts(rows: pd.DataFrame, seen: NDArray[np.bool_]) -> dict[str, bool]:
        model = make_pipeline(TfidfTransformer(), LogisticRegression())
        model.fit(known[rows.index.to_numpy()][:, seen], rows["label"])
        plain, high, low, random = (model.decision_function(part[:, seen]) for part in asked)
        return accusations(
            test["score"],
            plain > 0,
            test["label"],
            push=Push.between(expit(high), expit(low)),
            words=regress_on_words(cue, copies, random, len(tampered)),
        )

    found = []
    for dose, seed, blind in product(DOSES, range(1, samples + 1), (False, True)):
        rows = dosed(train, dose, _PLAN.train_size, seed)
        seen = (known[rows.index.to_numpy()].sum(axis=0) > 0) & ~(blind & words.isin(cue.words))
        found.append({"dose": dose, "seed": seed, "blind": blind, **verdicts(rows, seen)})
    return pd.DataFrame(found)


def _counts(*parts: Sequence[str]) -> tuple[list[sparse.csr_array], pd.Index]:
    tokens = Tokens.of(text for part in parts for text in part)
    counts, ends = tokens.counts(), np.cumsum([len(part) for part in parts])
    return [
        counts[end - len(p) : end] for p, end in zip(parts, ends, strict=True)
    ], tokens.vocabulary


@measurement(version=1)
def linear_cures(
    inputs: Inputs, *, corpus: str, other_corpus: str, samples: int = 5
) -> pd.DataFrame:
    """Give each cure to a TF-IDF logistic model at the highest dose. `score` is 1 if right."""
    splits = (inputs.split(corpus, split) for split in ("train", "validation"))
    train, validation = with_agreement(StopWords(), *splits)
    tests = dict(zip([corpus, other_corpus], _tests(inputs, corpus, other_corpus), strict=True))
    found = []
    for seed in range(1, samples + 1):
        rows = dosed(train, DOSES[-1], _PLAN.train_size, seed)
        tuning = dosed(validation, DOSES[-1], _PLAN.tuning_size, seed)
        for (system, model), (name, test) in product(_cured(rows, tuning), tests.items()):
            right = (model(test["text"].tolist()) > 0) == test["label"]
            names = {"system": system, "test_set": name, "run": seed}
            found.append(pd.DataFrame({**names, "example": test.index, "score": right}))
    return pd.concat(found, ignore_index=True)


def _cured(rows: pd.DataFrame, tuning: pd.DataFrame) -> Iterator[tuple[str, Logits]]:
    """Treat a model as one would who had only the dosed rows to go on."""
    cue = StopWords(_PLAN.stop_words).fit(rows["text"].tolist(), rows["label"])
    shortcut = mitigation.shortcut_log_probabilities(rows, cue=cue)
    weights = mitigation.example_weights(shortcut, rows["label"].to_numpy())
    untreated = _logistic(rows)
    yield "untreated", untreated
    yield "dropping", _logistic(rows, dropped=list(cue.words))
    yield "product of experts", _logistic(rows, offsets=np.diff(shortcut)[:, 0])
    yield "reweighting", _logistic(rows, weights=weights)

    texts = tuning["text"].tolist()
    centre, copies = cue.score(texts).mean(), [edit.texts for edit in edits(cue, texts)]

    def corrected(slope: float) -> Logits:
        return lambda texts: untreated(texts) - slope * (cue.score(texts) - centre)

    within = mitigation.within_class_slope(untreated(texts), cue.score(texts), tuning["label"])
    features = [cue.score(copy) - centre for copy in copies]
    yield "subtraction", corrected(within)
    yield "zero push", corrected(mitigation.zero_push_slope([*map(untreated, copies)], features))


def _logistic(
    rows: pd.DataFrame,
    *,
    weights: ArrayLike = 1.0,
    offsets: ArrayLike = 0.0,
    dropped: list[str] | None = None,
) -> Logits:
    """Fit scikit-learn's default logistic regression, whose own loss takes no offsets."""
    words = TfidfVectorizer(tokenizer=tokenise, token_pattern=None, stop_words=dropped)
    features, signs = words.fit_transform(rows["text"]), 2 * rows["label"].to_numpy() - 1

    def loss(c: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        margins = signs * (features @ c[1:] + c[0] + offsets)
        pull = -signs * expit(-margins) * weights
        value = np.sum(np.logaddexp(0, -margins) * weights) + c[1:] @ c[1:] / 2
        return value, np.append(pull.sum(), features.T @ pull + c[1:])

    c = minimize(loss, np.zeros(features.shape[1] + 1), jac=True, method="L-BFGS-B").x
    return lambda texts: words.transform(texts) @ c[1:] + c[0]
