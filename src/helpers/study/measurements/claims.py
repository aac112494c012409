"""Measurements behind the questions that the paper leaves open."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from helpers.bias.likelihood import LikelihoodRatio
from helpers.data.catalogue import SPLITS
from helpers.runs.inputs import Inputs
from helpers.runs.measures import measurement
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
def removals(inputs: Inputs, *, corpus: str, draws: int = 200) -> pd.DataFrame:
    """Score the likelihood ratio without its meaningful words, and without random others.

    Each random set is drawn from the remaining words, until they are as frequent in the training
    texts as the set that they stand in for. `share` is the part of all stop words that went.
    """
    train, test = inputs.split(corpus, "train"), inputs.split(corpus, "test")
    last = len(inputs.corpus(corpus).classes) - 1
    words = np.array(load_stop_words())
    fitted = LikelihoodRatio().fit(train["text"].tolist(), train["label"] == last).counts_
    counts = count_words(test["text"].tolist(), words.tolist())
    share = fitted.sum(axis=0) / fitted.sum()

    def without(gone: np.ndarray) -> dict[str, float]:
        kept = pd.DataFrame(fitted.T[~gone], index=words[~gone])
        votes = np.zeros(len(words))
        votes[~gone] = np.diff(LikelihoodRatio.from_counts(kept, 1.0).log_probabilities_, axis=0)[0]
        auc = roc_auc_score(test["label"] == last, counts @ votes)
        return {"share": share[gone].sum(), "auc": auc}

    negations = np.array([is_negation(word) for word in words])
    meaningful = negations | np.isin(words, CONTRAST_AND_DEGREE)
    random = np.random.default_rng(0)
    rows = [{"removed": "nothing", "random": False, **without(np.zeros(len(words), bool))}]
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
