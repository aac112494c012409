"""Does a model use a cue? Predictions alone cannot show it: the model must be asked again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from helpers.audit.predictions import Predicted
from helpers.audit.probes import MOST_FITTED, against_chance
from helpers.audit.questions import Questions
from helpers.audit.sample import Sample, Standard
from helpers.bias.choices import Layout
from helpers.bias.cues import Cue, Editable, Scores, StopWords
from helpers.bias.pushing import fit_cue
from helpers.data.files import Choices, Labelled
from helpers.data.sources import Folder
from helpers.errors import InputError
from helpers.models.adapters import NONE, ClassNames, is_pretrained
from helpers.models.choosing import load_chooser
from helpers.parameters import Count, Device, convert
from helpers.text.views import view
from helpers.verbs import as_function, push

_FEWEST_SCORED = 30


@dataclass(frozen=True)
class Subject:
    """What `audit_data` was told of a model that it can ask."""

    predict: Any
    model: Any
    prompt: str | None
    class_names: ClassNames | None
    model_rows: int
    max_tokens: int
    device: str
    data_dir: Folder

    def __post_init__(self) -> None:
        if self.model is not None and self.predict is not None:
            raise InputError("Give model or predict, not both.")
        if is_pretrained(self.predict):
            raise InputError("predict must be a function. Pass a hub id or a pipeline as model.")
        if self.model is None and (self.prompt is not None or self.class_names):
            raise InputError("A prompt or class names need a model: give its hub id or folder too.")
        for name, kind in (("model_rows", Count), ("max_tokens", Count), ("device", Device)):
            object.__setattr__(self, name, convert(name, getattr(self, name), kind))
        if self.model_rows < _FEWEST_SCORED:
            raise InputError(
                f"model_rows must be at least {_FEWEST_SCORED}, not {self.model_rows}."
            )

    def __bool__(self) -> bool:
        return self.model is not None or self.predict is not None

    def load(self, data: Labelled, notes: list[str]) -> Any:
        """Return a `Model` or, for questions, a `Chooser`."""
        names = ("prompt", "class_names", "max_tokens", "device")
        how: dict[str, Any] = {name: getattr(self, name) for name in names} | {"notes": notes}
        source = self.predict if self.model is None else self.model
        load = partial(as_function, data_dir=self.data_dir)
        if isinstance(data, Choices):
            return load_chooser(source, load=load, **how)
        return load(source, data.classes, text_name=data.text_column, **how)

    def to_ask(self, sample: Sample, notes: list[str]) -> Sample:
        """Keep at most `model_rows` held-out rows. Their order is random, so take the first."""
        most, held = self.model_rows, sample.held.sum()
        if self.model is None or held <= most:
            return sample
        notes.append(f"The model was scored on a random {most:,} of the {held:,} held-out rows.")
        return replace(sample, held=sample.held & (sample.held.cumsum() <= most))


def ask(
    model: Any,
    sample: Sample,
    seed: int,
    texts: Sequence[str] | None = None,
    *,
    blank: bool = False,
    turn: int = 0,
) -> Scores:
    """Get a model's chances for the held-out rows.

    `texts` replace those of the parts, `blank` empties the context, and `turn` moves each option
    that many places down, the last to the top.
    """
    texts = sample.parts.texts[sample.parts.held].tolist() if texts is None else texts
    given = sample.contexts[sample.held]
    context = {name: [""] * len(given) if blank else given[name].tolist() for name in given}
    if not isinstance(sample, Questions):
        return model(texts, context or None).to_numpy()
    layout = Layout(sample.layout.filled[sample.held])
    question, lots = layout.question, np.random.default_rng(seed).random((2, len(texts)))
    # If the right option always comes first, the model must not see them in that order.
    order = np.lexsort((layout.place if sample.placed else lots[0], question))
    shown = [np.roll(one, turn) for one in np.split(order, layout.sizes.cumsum()[:-1])]
    chances = np.empty(len(texts))
    chances[np.concatenate(shown)] = model([[texts[at] for at in one] for one in shown], context)
    return layout.spread(chances + 1e-12 * lots[1], absent=0)  # a tie is settled by lot


def predict_held_out(model: Any, sample: Sample, seed: int) -> Predicted:
    """Get a model's predictions for the held-out rows."""
    predicted = np.full(len(sample.gold), NONE)
    predicted[sample.held] = ask(model, sample, seed).argmax(axis=1)
    return predicted


def intervene(
    model: Any,
    sample: Sample,
    predicted: Predicted,
    cues: Mapping[str, Cue],
    figures: Mapping[str, Mapping[str, Any]],
    standard: Standard,
) -> dict[str, Any]:
    """Score a model on shuffled stop words, without the context, and with the options reordered.

    Push the stop words, and each flagged cue that can be edited. Of a question, only the right
    option is pushed.
    """
    parts, seed, stop_words = sample.parts, standard.seed, cues["stopwords"]
    assert isinstance(stop_words, StopWords)
    texts, fitted = parts.texts[parts.held].tolist(), parts.some(parts.fitted, MOST_FITTED)
    gold, before = sample.gold[sample.held], predicted[sample.held]
    clusters = sample.clusters(sample.held)

    def scored(*edited: Sequence[str], **how: Any) -> dict[str, Any]:
        after = ask(model, sample, seed, *edited, **how).argmax(axis=1)
        found = against_chance(sample, sample.as_picks(after), standard)
        return found | {"changed": (after != before).mean()}

    pushable = parts.gold[parts.held] == 1 if sample.layout else np.ones(len(texts), bool)

    def chances(edited: list[str], number: int) -> Scores:
        """Give the chance of the rest and of one class or, of a question, of its right option."""
        shown = np.array(texts, object)
        shown[pushable] = edited
        own = ask(model, sample, seed, shown.tolist())
        own = own[np.arange(len(gold)), gold if sample.layout else number]
        return np.column_stack([1 - own, own])

    def pushed(cue: Editable, label: str) -> dict[str, Any] | None:
        number = parts.classes.index(label)
        try:
            cue = fit_cue(cue, parts.texts[fitted], parts.gold[fitted] == number)
            cue.edit(texts[:1], up=True), cue.edit(texts[:1], up=False)
        except InputError:  # the texts hold nothing to draw from
            return None
        chosen = np.array(texts, object)[pushable]
        result = push(partial(chances, number=number), chosen, cue, clusters=clusters, seed=seed)
        flagged = result.pvalue < standard.alpha and abs(result.effect) >= standard.min_effect
        tested = {"effect": result.effect, "interval": result.interval, "pvalue": result.pvalue}
        return tested | {"flagged": flagged, "label": label}

    binary = len(parts.classes) == 2
    pushes = {
        name: pushed(cue, parts.classes[1] if binary else one["retention"]["label"])
        for name, one in figures.items()
        if isinstance(cue := cues[name], Editable)
        and (one["flagged"] or (binary and cue is stop_words))
    }
    return {
        "ssw": scored(view(texts, "ssw", stop_words=stop_words.words, seed=seed)),
        "push": pushes["stopwords"] if binary else None,
        "cues": {name: one for name, one in pushes.items() if one and figures[name]["flagged"]},
        "without_context": scored(blank=True) if sample.context else None,
        "reordered": scored(turn=1) if sample.layout else None,
    }
