"""Measurements of models that somebody else trained."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from helpers.bias.cues import StopWords
from helpers.data.rows import sample
from helpers.errors import InputError
from helpers.models.adapters import match_names
from helpers.runs.inputs import Inputs
from helpers.runs.measurements import measurement
from helpers.text.views import view

PLACEBOS = 19  # so that a push larger than them all has p = 1/20


@measurement(version=1)
def downloaded_scores(
    inputs: Inputs,
    *,
    model: str,
    prompts: Sequence[str],
    answers: Sequence[str],
    corpus: str,
    direction_corpus: str,
    views: Sequence[str],
    size: int,
    max_words: int,
    bfloat16: bool,
) -> pd.DataFrame:
    """Score a sample of a test split, in some views, under each prompt.

    `text` is a row's number in the split, `score` the log-odds of the second answer, and `feature`
    the stop-word score of what was read. A classifier ignores the prompts, and has one: number 0.
    """
    train = inputs.split(direction_corpus, "train")
    if len(answers) != 2 or len(inputs.corpus(corpus).classes) != 2:
        raise InputError("The push needs two classes, and one answer for each.")
    cue = StopWords().fit(train["text"].tolist(), train["label"])
    rows = sample(inputs.split(corpus, "test").reset_index(drop=True).reset_index(), size)
    # Cut first, so that every edit of a text holds the same content words.
    texts = [" ".join(text.split()[:max_words]) for text in rows["text"]]
    table = pd.concat(
        pd.DataFrame({"text": rows["index"], "label": rows["label"], "shown": shown, **named})
        for name in views
        for named, shown in _versions(name, texts, cue)
    )
    shown = table.pop("shown").tolist()
    table["feature"] = cue.score(shown).astype(np.float32)
    return pd.concat(
        table.assign(prompt=number, score=scores.astype(np.float32))
        for number, scores in enumerate(_log_odds(_load(model, bfloat16), prompts, answers, shown))
    )


def _versions(name: str, texts: list[str], cue: StopWords) -> Iterator[tuple[Any, list[str]]]:
    if name not in ("push", "grammatical", "placebo"):
        yield {"view": name, "way": "", "placebo": 0}, view(texts, name)
        return
    for number in range(PLACEBOS + 1 if name == "placebo" else 1):
        edit = cue.swap if name == "grammatical" else (cue.placebo(number) if number else cue).edit
        for way in ("up", "down"):
            yield {"view": name, "way": way, "placebo": number}, edit(texts, up=way == "up")


@lru_cache(maxsize=1)
def _load(model: str, bfloat16: bool) -> Any:
    from helpers.models import pretrained, prompting

    kind = pretrained.Classifier if pretrained.is_classifier(model) else prompting.LanguageModel
    return kind(model, bfloat16=bfloat16)


def _log_odds(
    loaded: Any, prompts: Sequence[str], answers: Sequence[str], texts: list[str]
) -> Iterator[np.ndarray]:
    if hasattr(loaded, "choose"):  # an answer may open a sentence, so both spellings count
        groups = [list(dict.fromkeys([word, word.capitalize()])) for word in answers]
        words = [*groups[0], *groups[1]]
        tables = [loaded.choose(prompt, {"text": texts}, words) for prompt in prompts]
    else:
        names = match_names(loaded.classes, tuple(answers), {word: [word] for word in answers})
        groups, tables = list(names.values()), [loaded(texts)]
    for table in tables:
        yield np.log(table[groups[1]].sum(axis=1) / table[groups[0]].sum(axis=1)).to_numpy()
