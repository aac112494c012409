"""Measurements behind the questions that the paper leaves open."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from helpers.bias.cues import StopWords
from helpers.bias.effects import regress_on_words
from helpers.bias.likelihood import LikelihoodRatio
from helpers.data.catalogue import SPLITS
from helpers.runs.inputs import Inputs
from helpers.runs.measures import measurement
from helpers.runs.specs import Evaluation
from helpers.text.counting import count_words
from helpers.text.stopwords import is_negation, load_stop_words
from helpers.text.words import tokenise

CONTRAST_AND_DEGREE = (
    "but",
    "while",
    "against",
    "too",
    "very",
    "so",
    "just",
    "only",
    "more",
    "most",
    "few",
    "such",
    "than",
)


@measurement(version=1)
def blind_answers(inputs: Inputs, *, evaluation: Evaluation) -> pd.DataFrame:
    """Answer an evaluation's rows with two simple models, which never see a stop word."""
    train, test = inputs.training_rows(evaluation.training), inputs.rows(evaluation)
    words, cue = CountVectorizer(analyzer=str.split), StopWords(evaluation.training.stop_words)
    known = words.fit_transform(cue.remove(train["text"].tolist()))
    asked = words.transform(cue.remove(test["text"].tolist()))
    models = {
        "blind naive Bayes": MultinomialNB(),
        "blind logistic": make_pipeline(TfidfTransformer(), LogisticRegression()),
    }
    said = {name: one.fit(known, train["label"]).predict(asked) for name, one in models.items()}
    return pd.DataFrame(said).astype("int8")


@measurement(version=1)
def placebo_effects(inputs: Inputs, *, evaluation: Evaluation) -> pd.DataFrame:
    """Read each stop word's effect from the scores of a placebo view."""
    models, originals = inputs.models, len(inputs.rows(evaluation))
    cue, logits = models.stop_words(evaluation.training), models.evaluate(evaluation).scores
    return regress_on_words(cue, models.texts(evaluation), logits, originals).reset_index()


@measurement(version=2)
def removals(inputs: Inputs, *, corpus: str, draws: int = 200) -> pd.DataFrame:
    """Score the likelihood ratio without its meaningful words, without others, and on those alone.

    Each random set is drawn from the remaining words, until they are as frequent in the training
    texts as the set that they stand in for. `share` is the part of all stop words that went.
    """
    train, test = inputs.split(corpus, "train"), inputs.split(corpus, "test")
    last = len(inputs.corpus(corpus).classes) - 1
    words = np.array(load_stop_words())
    ratio = LikelihoodRatio().fit(train["text"].tolist(), train["label"] == last)
    counts = count_words(test["text"].tolist(), words.tolist())
    share = ratio.counts_.sum(axis=0) / ratio.counts_.sum()

    def without(gone: np.ndarray) -> dict[str, float]:
        kept = pd.DataFrame(ratio.counts_.T[~gone], index=words[~gone])
        votes = np.zeros(len(words))
        votes[~gone] = np.diff(LikelihoodRatio.from_counts(kept, 1.0).log_probabilities_, axis=0)[0]
        auc = roc_auc_score(test["label"] == last, counts @ votes)
        return {"share": share[gone].sum(), "auc": auc}

    negations = np.array([is_negation(word) for word in words])
    meaningful = negations | np.isin(words, CONTRAST_AND_DEGREE)
    random = np.random.default_rng(0)
    rows = [{"removed": "nothing", "random": False, **without(np.zeros(len(words), bool))}]
    # These keep their weights: fitted alone, they would lose how often a text uses them at all.
    weights = np.diff(ratio.log_probabilities_, axis=0)[0]
    alone = roc_auc_score(test["label"] == last, counts @ (weights * meaningful))
    rows.append(
        {"removed": "all others", "random": False, "share": share[~meaningful].sum(), "auc": alone}
    )
    for name, chosen in [("negations", negations), ("all meaningful", meaningful)]:
        rows.append({"removed": name, "random": False, **without(chosen)})
        for _ in range(draws):
            gone, room = np.zeros(len(words), bool), share[chosen].sum()
            for word in random.permutation(np.flatnonzero(~meaningful)):
                if share[word] <= room:
                    gone[word], room = True, room - share[word]
            rows.append({"removed": name, "random": True, **without(gone)})
    return pd.DataFrame(rows)


@measurement(version=1)
def overlaps(inputs: Inputs, *, corpus: str, other_corpus: str) -> pd.DataFrame:
    """Count the texts of each split that recur in each split of another corpus, or of the same.

    Texts match when their letters and digits do, since corpora space their punctuation differently.
    """

    def letters(name: str) -> dict[str, pd.Series]:
        texts = {split: inputs.split(name, split)["text"] for split in SPLITS}
        return {
            split: pd.Series(["".join(tokenise(text)).replace("'", "") for text in column])
            for split, column in texts.items()
        }

    ours = letters(corpus)
    theirs = ours if other_corpus == corpus else letters(other_corpus)
    return pd.DataFrame(
        {
            "split": split,
            "other_split": other_split,
            "rows": len(texts),
            "shared": int((texts.duplicated() if texts is others else texts.isin(others)).sum()),
        }
        for split, texts in ours.items()
        for other_split, others in theirs.items()
    )
