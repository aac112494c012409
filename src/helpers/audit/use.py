"""Does a model use a cue? Predictions alone cannot show it: the model must be asked again."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from helpers.audit import inputs
from helpers.audit.findings import Asked, Pushed, Use
from helpers.audit.markers import Markers
from helpers.audit.predictions import Predicted, read_columns
from helpers.audit.probes import MOST_FITTED, against_chance
from helpers.audit.questions import Questions
from helpers.audit.sample import Sample, Standard
from helpers.audit.suspects import Probed, free_name
from helpers.bias.choices import Layout
from helpers.bias.cue_fitting import fit_cue
from helpers.bias.cues import Editable, Scores, StopWords
from helpers.data.examples import Examples
from helpers.data.files import Choices, Labelled
from helpers.data.sources import Folder
from helpers.errors import InputError
from helpers.method import as_function, push
from helpers.models.adapters import ClassNames, is_pretrained
from helpers.models.choosing import load_chooser
from helpers.models.functions import NONE
from helpers.parameters import Count, Device, convert
from helpers.text.views import view

_FEWEST_SCORED = 30


@dataclass(eq=False)
class Models:
    """What `audit_data` was told of models: their columns, and one that it can ask."""

    predictions: Iterable[str] = ()
    by: Iterable[str] = ()
    function: Any = None  # given as `predict`
    model: Any = None
    prompt: str | None = None
    class_names: ClassNames | None = None
    model_rows: int = 2000
    max_tokens: int = 512
    device: str = "auto"
    data_dir: Folder = None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.predictions, self.by = inputs.names(self.predictions), inputs.names(self.by)
        if self.by and not self.predictions and self.model is None and self.function is None:
            raise InputError("Accuracy by group needs a model: name a column of predictions too.")
        if self.function is not None and "predict" in self.predictions:
            raise InputError("With predict, no predictions column may be named 'predict'.")
        if self.model is not None and self.function is not None:
            raise InputError("Give model or predict, not both.")
        if is_pretrained(self.function):
            raise InputError("predict must be a function. Pass a hub id or a pipeline as model.")
        if self.model is None and (self.prompt is not None or self.class_names):
            raise InputError("A prompt or class names need a model: give its hub id or folder too.")
        for name, kind in (("model_rows", Count), ("max_tokens", Count), ("device", Device)):
            setattr(self, name, convert(name, getattr(self, name), kind))
        if self.model_rows < _FEWEST_SCORED:
            raise InputError(
                f"model_rows must be at least {_FEWEST_SCORED}, not {self.model_rows}."
            )

    def load(self, data: Labelled) -> Any:
        """Return a `Model` or, for questions, a `Chooser`. There may be none to ask."""
        if (source := self.function if self.model is None else self.model) is None:
            return None
        names = ("prompt", "class_names", "max_tokens", "device", "notes")
        how = {name: getattr(self, name) for name in names}
        load = partial(as_function, data_dir=self.data_dir)
        if isinstance(data, Choices):
            return load_chooser(source, load=load, **how)
        context = {name: column.tolist() for name, column in data.contexts.items()}
        examples = Examples(data.rows["text"].tolist(), data.rows["label"].tolist(), context)
        return load(source, data.classes, text_name=data.text_column, examples=examples, **how)

    def predict(
        self, sample: Sample, data: Labelled, live: Any, answers: str | None, seed: int
    ) -> dict[str, Predicted]:
        """Read the columns of predictions, and then get those of the `live` model."""
        models, notes = read_columns(sample, data, self.predictions, answers)
        self.notes += notes
        if live is not None:
            asked, predicted = self._to_ask(sample), np.full(len(sample.gold), NONE)
            predicted[asked.held] = ask(live, asked, seed).argmax(axis=1)
            name = "predict" if self.model is None else "model"
            models[free_name(name, models, " (scored)")] = predicted
            if (most := asked.held.sum()) < (held := sample.held.sum()):
                self.notes.append(
                    f"The model was scored on a random {most:,} of the {held:,} held-out rows."
                )
        return models

    def intervene(
        self,
        sample: Sample,
        live: Any,
        models: Mapping[str, Predicted],
        probed: Probed,
        standard: Standard,
    ) -> Use | None:
        """Ask the `live` model again, on edited rows."""
        if live is None:
            return None
        asked = self._to_ask(sample)
        before = list(models.values())[-1][asked.held]
        return _Interview(live, asked, before, standard).results(probed)

    def _to_ask(self, sample: Sample) -> Sample:
        """Keep at most `model_rows` held-out rows. Their order is random, so take the first."""
        if self.model is None:
            return sample
        return replace(sample, held=sample.held & (sample.held.cumsum() <= self.model_rows))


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
    texts = list(sample.parts.saved(sample.parts.held)) if texts is None else texts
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


@dataclass(frozen=True, eq=False)
class _Interview:
    """A model, the rows to ask it about, and the answers that it gave to them as they are."""

    model: Any
    sample: Sample
    before: Predicted
    standard: Standard

    @property
    def texts(self) -> list[str]:
        return list(self.sample.parts.saved(self.sample.parts.held))

    def results(self, probed: Probed) -> Use:
        """Push the stop words and each flagged cue that can be edited, and ask in other ways."""
        sample, stop_words = self.sample, probed.cues["stopwords"]
        assert isinstance(stop_words, StopWords)
        binary = len(sample.parts.classes) == 2
        pushes = {
            name: self._pushed(cue, sample.parts.classes[1] if binary else one.retention.label)
            for name, one in probed.probes.items()
            if isinstance(cue := probed.cues[name], Editable)
            and (one.flagged or (binary and cue is stop_words))
        }
        unedited = against_chance(sample, sample.as_picks(self.before), self.standard)
        shuffled = view(self.texts, "ssw", stop_words=stop_words.words, seed=self.standard.seed)
        return Use(
            unedited=unedited,
            able=unedited.pvalue < self.standard.alpha,
            answers_hold=getattr(self.model, "answer_share", None),
            ssw=self._scored(shuffled),
            push=pushes["stopwords"] if binary else None,
            cues={name: one for name, one in pushes.items() if one and probed.probes[name].flagged},
            without_context=self._scored(blank=True) if sample.context else None,
            reordered=self._scored(turn=1) if sample.layout else None,
        )

    def _scored(self, *edited: Sequence[str], **how: Any) -> Asked:
        after = ask(self.model, self.sample, self.standard.seed, *edited, **how).argmax(axis=1)
        found = against_chance(self.sample, self.sample.as_picks(after), self.standard)
        return Asked(**dict(found), changed=(after != self.before).mean())

    def _pushed(self, cue: Editable, label: str) -> Pushed | None:
        """Push towards one class. Of a question, only the right option is pushed."""
        sample, parts, seed = self.sample, self.sample.parts, self.standard.seed
        texts, number = np.array(self.texts, object), parts.classes.index(label)
        pushable = parts.gold[parts.held] == 1 if sample.layout else np.ones(len(texts), bool)
        gold, fitted = sample.gold[sample.held], parts.some(parts.fitted, MOST_FITTED)

        def chances(edited: list[str]) -> Scores:
            shown = texts.copy()
            shown[pushable] = edited
            own = ask(self.model, sample, seed, shown.tolist())
            own = own[np.arange(len(gold)), gold if sample.layout else number]
            return np.column_stack([1 - own, own])

        try:
            known = parts.saved(fitted) if isinstance(cue, Markers) else parts.texts[fitted]
            cue = fit_cue(cue, known, parts.gold[fitted] == number)
            cue.edit(texts[:1].tolist(), up=True), cue.edit(texts[:1].tolist(), up=False)
        except InputError:  # the texts hold nothing to draw from
            return None
        found = push(
            chances, texts[pushable], cue, clusters=sample.clusters(sample.held), seed=seed
        )
        return Pushed(
            effect=found.effect,
            interval=found.interval,
            pvalue=found.pvalue,
            flagged=self.standard.is_met(found.pvalue, found.effect),
            label=label,
        )
