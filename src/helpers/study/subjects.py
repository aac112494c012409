"""The study of downloaded models, whose design docs/models.md sets out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from scipy.special import expit

from helpers import stats
from helpers.bias.pushing import PLACEBOS, Placebos, shifts
from helpers.data.catalogue import about
from helpers.data.corpora import corpus_label
from helpers.errors import InputError
from helpers.runs.store import Store
from helpers.study.measurements.downloaded import PLANNED_PLACEBOS, downloaded_scores


class Subject(NamedTuple):
    """A hub id or folder, how many times the usual sample it reads, and its precision."""

    model: str
    times: int = 1
    bfloat16: bool = True


SUBJECTS = {
    "DistilBERT": Subject("distilbert/distilbert-base-uncased-finetuned-sst-2-english", times=3),
    "Flan-T5-small": Subject("google/flan-t5-small"),
    "Flan-T5-base": Subject("google/flan-t5-base"),
    "SmolLM2": Subject("HuggingFaceTB/SmolLM2-135M-Instruct"),
}
CORPORA = ("sst", "twitter", "imdb", "yelp-sample")
PROMPTS = (
    "Text: {text}\nIs it positive or negative?",
    "Is the sentiment of this text positive or negative?\n\n{text}",
    "How does the writer feel? Answer negative or positive.\n\n{text}",
)
VIEWS = ("standard", "ssw", "push", "grammatical")


@dataclass(frozen=True)
class Survey:
    """Some subjects, and how they are asked. A name that is not in `SUBJECTS` is a model's own."""

    store: Store
    subjects: Sequence[str] = tuple(SUBJECTS)
    prompts: Sequence[str] = PROMPTS
    answers: Sequence[str] = ("negative", "positive")
    size: int = 100
    max_words: int = 40

    def __post_init__(self) -> None:
        if len(self.names) < len(self.subjects):
            raise InputError("Two subjects have one name. Leave one out, or rename its folder.")

    @property
    def names(self) -> dict[str, str]:
        """Each subject, under the name that it has in tables."""
        return {Path(subject).name: subject for subject in self.subjects}

    def scores(
        self,
        corpora: Sequence[str] = CORPORA,
        views: Sequence[str] = VIEWS,
        *,
        share: float = 1,
        exact: bool = False,
    ) -> pd.DataFrame:
        """Return a row for each system, corpus, prompt, text, view and way of pushing.

        Edits follow each corpus's own direction. `share` scales the sample, which is already two
        fifths of `size` where texts are long. `exact` computes in 32 bits.
        """

        def one(name: str, corpus: str) -> pd.DataFrame:
            given = self.names[name]
            subject = SUBJECTS.get(given, Subject(given, bfloat16=False))
            size = self.size * subject.times * share * (0.4 if about(corpus).long else 1)
            planned = given in SUBJECTS and corpus == CORPORA[0] and self.prompts[0] == PROMPTS[0]
            record = self.store.measure(
                downloaded_scores,
                model=subject.model,
                prompts=list(self.prompts),
                answers=list(self.answers),
                corpus=corpus,
                direction_corpus=corpus,
                views=list(views),
                size=max(round(size), 2),
                max_words=self.max_words,
                bfloat16=subject.bfloat16 and not exact,
                placebos=PLACEBOS if "placebo" in views and not planned else PLANNED_PLACEBOS,
            )
            table = record.table.astype({"score": float, "feature": float})
            table["text"] = f"{corpus_label(corpus)} " + table["text"].astype(str)
            named = {"system": name, "corpus": corpus_label(corpus)}
            return table.assign(p=expit(table.score), **named, record=record)

        found = self.store.each(lambda c: pd.concat(one(s, c) for s in self.names), corpora)
        return pd.concat(found.values(), ignore_index=True)


def by_example(scores: pd.DataFrame, view: str = "standard") -> pd.DataFrame:
    """Turn one view of a survey's scores into the table that `helpers.compare` takes.

    A prompt is a `run`. The `score` is the shift of a push, or else 1 for a right answer. The
    corpora are one test set, unless `compare` is given ``test_set="corpus"``.
    """
    names = {"prompt": "run", "text": "example", "label": "gold"}
    rows = scores[scores["view"] == view].rename(columns=names)
    keys = ["system", "corpus", *names.values()]
    if view not in ("push", "grammatical"):
        said = (rows["score"] > 0).astype(int)
        right = (said == rows["gold"]).astype(float)
        return rows[keys].assign(prediction=said, score=right, test_set="")
    up, down = (rows[rows["way"] == way].set_index(keys)["p"] for way in ("up", "down"))
    moves = pd.Series(shifts(up, down.loc[up.index]), up.index, name="score")
    return moves.reset_index().assign(test_set="")


def by_prompt(scores: pd.DataFrame) -> pd.DataFrame:
    """Describe each system's answers to the unedited texts, under each prompt.

    `positive` is the share that it calls so, and `gap` is the difference between its mean
    probabilities on the two true classes.
    """

    def describe(rows: pd.DataFrame) -> pd.Series:
        is_positive = rows["label"] == 1
        figures = {
            "positive": (rows["score"] > 0).mean(),
            "AUC": stats.auc_test(rows["score"], is_positive).effect,
            "gap": rows["p"][is_positive].mean() - rows["p"][~is_positive].mean(),
        }
        return pd.Series(figures)

    unedited = scores[scores["view"] == "standard"]
    return unedited.groupby(["system", "prompt"], sort=False).apply(describe)


def placebos(scores: pd.DataFrame) -> dict[str, Placebos]:
    """Set each subject's real push beside its placebos, in log-odds."""
    groups = scores[scores["view"] == "placebo"].groupby("system", sort=False)
    return {
        name: Placebos.among(rows["score"], rows["placebo"], rows["way"] == "up")
        for name, rows in groups
    }
