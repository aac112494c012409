"""Measurements of models that somebody else trained."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from helpers.bias.cues import StopWords
from helpers.bias.pushing import edits
from helpers.data.rows import sample
from helpers.errors import InputError
from helpers.models.adapters import load_model
from helpers.runs.inputs import Inputs
from helpers.runs.measures import measurement
from helpers.text.views import view

PLANNED_PLACEBOS = 19  # as the design in docs/models.md has it


@measurement(version=1, slow=True)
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
    placebos: int = PLANNED_PLACEBOS,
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
        for named, shown in _versions(name, texts, cue, placebos)
    )
    shown = table.pop("shown").tolist()
    table["feature"] = cue.score(shown).astype(np.float32)
    return pd.concat(
        table.assign(prompt=number, score=scores.astype(np.float32))
        for number, scores in enumerate(_log_odds(_load(model, bfloat16), prompts, answers, shown))
    )


def _versions(
    name: str, texts: list[str], cue: StopWords, placebos: int
) -> Iterator[tuple[Any, list[str]]]:
    if name not in ("push", "grammatical", "placebo"):
        yield {"view": name, "way": "", "placebo": 0}, view(texts, name)
        return
    how: dict[str, Any] = {"placebos": placebos} if name == "placebo" else {}
    for edit in edits(cue, texts, grammatical=name == "grammatical", **how):
        way = "up" if edit.up else "down"
        yield {"view": name, "way": way, "placebo": edit.direction}, edit.texts


@lru_cache(maxsize=1)
def _load(model: str, bfloat16: bool) -> Any:
    from helpers.models import pretrained, prompting

    kind = pretrained.Classifier if pretrained.is_classifier(model) else prompting.LanguageModel
    return kind(model, bfloat16=bfloat16)


def _log_odds(
    loaded: Any, prompts: Sequence[str], answers: Sequence[str], texts: list[str]
) -> Iterator[np.ndarray]:
    talks = hasattr(loaded, "choose")  # an answer may then open a sentence, with a capital
    names = {w: list(dict.fromkeys([w, w.capitalize() if talks else w])) for w in answers}
    for prompt in prompts if talks else [None]:
        chances = load_model(loaded, answers, prompt=prompt, class_names=names)(texts)
        yield np.log(chances[answers[1]] / chances[answers[0]]).to_numpy()
