"""Put multiple-choice questions to a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from helpers.errors import InputError
from helpers.models.adapters import ClassNames, Model, load_model
from helpers.models.functions import Context

Options = Sequence[Sequence[str]]  # those of each question
Chooser = Callable[[Options, Context], NDArray[np.float64]]  # gives every option's chance, in turn

SIDES = ("wrong", "right")


def load_chooser(
    source: Any,
    *,
    prompt: str | None = None,
    class_names: ClassNames | None = None,
    notes: list[str],
    load: Callable[..., Model] = load_model,
    **options: Any,
) -> Chooser:
    """Make a chooser of anything that `load` takes. The prompt says how to ask.

    With no prompt, or one that holds ``{text}``, each option is classified as wrong or right. With
    ``{options}``, they are listed under letters, and the model says a letter. With neither, each is
    scored as the reply, by its mean log-probability per token. Where the answers are letters or
    words, the first call sets the chooser's `answer_share`, as for a `Scorer`.
    """
    if prompt is None or "{text}" in prompt:
        options |= {"prompt": prompt, "class_names": class_names, "notes": notes}
        return _ByOption(load(source, SIDES, **options))
    if class_names or not (isinstance(source, str | PathLike) or hasattr(source, "tokenizer")):
        raise InputError("A prompt without {text} needs a language model, and no class names.")
    from helpers.models.prompting import LanguageModel

    model, lettered = LanguageModel(source, **options), "{options}" in prompt
    how = "its letter" if lettered else "its mean log-probability per token, as the reply"
    notes.append(f"The model scored each option by {how}. It reads {model.max_tokens} tokens.")
    return _ByQuestion(model, prompt)


@dataclass
class _ByOption:
    judge: Model
    answer_share: float | None = None

    def __call__(self, questions: Options, context: Context) -> NDArray[np.float64]:
        sizes = list(map(len, questions))
        repeated = {n: np.repeat(np.array(context[n], object), sizes).tolist() for n in context}
        right = self.judge(list(chain(*questions)), repeated or None)["right"].to_numpy() + 1e-30
        self.answer_share = getattr(self.judge, "answer_share", None)
        return right / np.repeat(np.add.reduceat(right, np.cumsum(sizes) - sizes), sizes)


@dataclass
class _ByQuestion:
    model: Any
    prompt: str
    answer_share: float | None = None

    def __call__(self, questions: Options, context: Context) -> NDArray[np.float64]:
        lettered = "{options}" in self.prompt
        if lettered and max(map(len, questions)) > len(ascii_uppercase):
            raise InputError("{options} can list at most 26 options. Leave it out of the prompt.")
        listed = ["\n".join(map("{}. {}".format, ascii_uppercase, one)) for one in questions]
        answers = [ascii_uppercase[: len(one)] for one in questions] if lettered else questions
        fields = {**context, "options": listed}
        scores = self.model.log_likelihoods(self.prompt, fields, answers, mean=not lettered)
        if lettered and self.answer_share is None:
            self.answer_share = float(np.mean([np.exp(one).sum() for one in scores]))
        return np.concatenate(list(map(softmax, scores)))
