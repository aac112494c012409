"""The systems that the book compares, and the one name that each run has."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from helpers.data.catalogue import CATALOGUE, about
from helpers.runs.specs import (
    GRAMMATICAL_VIEWS,
    LR,
    PLACEBO,
    PUSH_VIEWS,
    WHOLE,
    Evaluation,
    Training,
    portable,
)
from helpers.runs.tables import SEEDS
from helpers.text.stopwords import is_negation, load_stop_words

TINY = "google/bert_uncased_L-2_H-128_A-2"
BASE = "google-bert/bert-base-uncased"
MINI = "sentence-transformers/all-MiniLM-L6-v2"
SHAPES = {TINY: (2, 128), MINI: (6, 384), BASE: (12, 768)}  # layers, and their width
SAMPLE = 2000  # test reviews, where all 25,000 would cost too much
PLACEBO_SAMPLES = {False: 400, True: 100}  # short and long texts, each scored 80 times


@dataclass(frozen=True)
class System:
    """A model with its recipe. `changes` override the recipe for a corpus or a view.

    A `costly` system is scored on a sample wherever texts are long. `samples` gives a view a
    sample of its own.
    """

    name: str
    recipe: Mapping[str, Any]
    changes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    costly: bool = False
    samples: Mapping[str, int] = field(default_factory=dict)

    @property
    def size(self) -> float:
        """The weights in the model's layers, without its embeddings, or NaN if it is not ours."""
        layers, width = SHAPES.get(self.recipe.get("model", ""), (math.nan, math.nan))
        return 12 * layers * width**2

    def training(self, corpus: str, view: str = "standard", **fields: Any) -> Training:
        """Name this system's training on a corpus."""
        recipe = {**self.recipe, **self.changes.get(corpus, {}), **self.changes.get(view, {})}
        return Training(corpus=corpus, view=view, **{"seed": SEEDS[0], **recipe, **fields})

    def on(
        self,
        source: str,
        domain: str,
        view: str = "standard",
        trained_on: str = "standard",
        **fields: Any,
    ) -> Evaluation:
        """Name an evaluation of this system, trained on one view of `source`."""
        spec = shifted(self.training(source, trained_on, **fields), domain, view)
        sampled = self.costly and about(domain).long and spec.size is None
        return spec.replace(size=self.samples.get(view, SAMPLE if sampled else spec.size))

    def variant(self, name: str, **fields: Any) -> "System":
        """Derive a system with some of the recipe changed."""
        return replace(self, name=name, recipe={**self.recipe, **fields})


COUNTING = System("likelihood ratio", {"seed": 0})  # with add-one smoothing
# docs/methods.md says how these settings were chosen.
_CPU = {"batch_size": 32, "max_length": 256, "schedule": "linear"}
_LONG = {"epochs": 2, "tuning_size": 2000}
BERT_TINY = System(
    "BERT-tiny",
    {**_CPU, "model": TINY, "epochs": 3, "learning_rate": 5e-4, "attention_dropout": 0.0},
    {"imdb": _LONG, "yelp": _LONG, "yelp-sample": _LONG, "ssw": {"learning_rate": 1e-4}},
)
RIT_TINY = BERT_TINY.variant("RIT-tiny", pretrained=False)
CONTROL = RIT_TINY.variant("Control", mitigation="drop_stop_words")
TWIN = RIT_TINY.variant("Twin", mitigation="hide_cue")
BERT_TWIN = BERT_TINY.variant("BERT-tiny (twin)", mitigation="hide_cue")
BERT_BASE_CPU = System(
    "BERT-base (short recipe)",
    {**_CPU, "model": BASE, "epochs": 2, "learning_rate": 3e-5},
    {"imdb": {"train_size": 4000, "tuning_size": 250, "epochs": 1, "batch_size": 16}},
)
ZERO_PUSH = RIT_TINY.variant("zero push", mitigation="zero_push")
_ONE_EPOCH = {**_CPU, "epochs": 1, "tuning_size": 250, "batch_size": 16, "attention_dropout": 0.0}
MINILM = System(
    "MiniLM", {**_ONE_EPOCH, "model": MINI, "max_length": 128, "learning_rate": 1e-4}, costly=True
)
RIT_MINI = MINILM.variant("RIT-mini", pretrained=False)
BERT_BASE_EPOCH = System(
    "BERT-base (64 tokens)",
    {**_ONE_EPOCH, "model": BASE, "max_length": 64, "learning_rate": 3e-5},
    costly=True,
)
BERT_BASE = System("BERT-base", {"model": BASE})
RIT_BASE = BERT_BASE.variant("RIT-base", pretrained=False)
CURES = (
    RIT_TINY.variant("subtraction", mitigation="subtraction"),
    ZERO_PUSH,
    RIT_TINY.variant("product of experts", mitigation="product_of_experts"),
    RIT_TINY.variant("reweighting", mitigation="reweighting"),
    CONTROL,
)
DOSES = (0.5, 0.64, 0.8, 0.95)  # imdb's own is the second
_DOSED = {
    "epochs": 2,
    "train_size": 6000,
    "tuning_size": 500,
    "stop_words": tuple(word for word in load_stop_words() if not is_negation(word)),
}
DOSE_SAMPLES = {"standard": SAMPLE, **dict.fromkeys(PUSH_VIEWS, 400), PLACEBO: 40}
DOSED = tuple(
    System(f"{system.name} (dosed)", {**system.recipe, **_DOSED}, samples=DOSE_SAMPLES)
    for system in (RIT_TINY, BERT_TINY)
)
DOSED_CONTROLS = tuple(
    s.variant(s.name.replace("dosed", "control"), mitigation="drop_stop_words") for s in DOSED
)
DOSED_TWINS = tuple(
    s.variant(s.name.replace("dosed", "twin"), mitigation="hide_cue") for s in DOSED
)
_NAMED = (
    *(BERT_TINY, RIT_TINY, TWIN, BERT_TWIN, *CURES, MINILM, RIT_MINI),
    *(*DOSED, *DOSED_CONTROLS, *DOSED_TWINS),
    *(BERT_BASE_CPU, BERT_BASE_EPOCH, BERT_BASE, RIT_BASE),
)
_ON_WHAT = {
    "corpus",
    "view",
    "seed",
    "balanced",
    "stop_words",
    "dose",
    "positive",
}  # these make no other system


def shifted(training: Training, corpus: str, view: str = "standard") -> Evaluation:
    """Name an out-of-domain evaluation, on a sample where the study uses one.

    A file that the model was not trained on is scored whole.
    """
    costly = view in PUSH_VIEWS + GRAMMATICAL_VIEWS or training.train_size is not None
    size = SAMPLE if costly and about(corpus).large else None
    if view == PLACEBO:
        size = PLACEBO_SAMPLES[about(corpus).long]
    foreign_file = corpus not in CATALOGUE and portable("corpus", corpus) != portable(
        "corpus", training.corpus
    )
    return training.on(corpus, view=view, size=size, split=WHOLE if foreign_file else "test")


def name_of(spec: Mapping[str, Any]) -> str:
    """Name a run, from all the fields of its `Training`, as every table and caption does.

    >>> name_of(RIT_MINI.training("imdb").complete())
    'RIT-mini'
    >>> name_of(Training(corpus="rt", model="small").complete())
    'RIT-small'
    """
    if spec["model"] == LR:
        return COUNTING.name
    corpus = spec["corpus"] if spec["corpus"] in CATALOGUE else "starter"
    for system in _NAMED:
        fields = system.training(corpus, spec["view"]).complete()
        if all(fields[name] == spec[name] for name in spec.keys() - _ON_WHAT):
            return system.name
    if spec["mitigation"]:
        cured = {cure.recipe["mitigation"]: cure.name for cure in CURES}
        cured["hide_cue"] = TWIN.name
        return cured[spec["mitigation"]]
    if spec["model"].startswith("file:"):
        return "your model" if spec["pretrained"] else "your RIT"
    model = PurePosixPath(spec["model"]).name
    return model if spec["pretrained"] else f"RIT-{model}"


def is_scaled_down(spec: Mapping[str, Any]) -> bool:
    """Say whether a run stands in for the paper's with a smaller model, or with less data."""
    ours = spec["model"] in SHAPES and name_of(spec) not in (BERT_BASE.name, RIT_BASE.name)
    return ours or bool(spec["train_size"])
