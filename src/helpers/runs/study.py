"""The systems that the book compares, and the runs of each study."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from helpers.data.catalogue import CATALOGUE, PAPER_CORPORA, about
from helpers.errors import unknown
from helpers.runs.scores import Scores
from helpers.runs.specs import (
    DIAL,
    GRAMMATICAL_VIEWS,
    PLACEBO,
    PUSH_VIEWS,
    WHOLE,
    Evaluation,
    Training,
    portable,
)

if TYPE_CHECKING:
    from helpers.runs.store import Store

TINY = "google/bert_uncased_L-2_H-128_A-2"
BASE = "google-bert/bert-base-uncased"
MINI = "sentence-transformers/all-MiniLM-L6-v2"
SHAPES = {TINY: (2, 128), MINI: (6, 384), BASE: (12, 768)}  # layers, and their width
SEEDS = (1, 2, 3)  # the members of an ensemble, as in the paper
ALL_SEEDS = (1, 2, 3, 4, 5)  # for claims about a recipe
SAMPLE = 2000  # test reviews, where all 25,000 would cost too much
PLACEBO_SAMPLES = {False: 400, True: 100}  # short and long texts, each scored 80 times
SHORT = ("sst", "boolq", "rt", "twitter")
PAPERS_DOMAINS = {"imdb": ("imdb", "rt", "twitter"), "yelp-sample": ("yelp-sample", "sst")}
CONFIRMATORY = {"imdb": "yelp-sample", "yelp-sample": "twitter"}  # source: domain
BOTH_VIEWS = ("standard", "ssw")
METHODS = {
    "subtraction": "subtraction",
    "product of experts": "product_of_experts",
    "reweighting": "reweighting",
    "dropping": "drop_stop_words",
}


@dataclass(frozen=True)
class Run:
    """A training, and everything to evaluate while its weights are at hand."""

    training: Training
    evaluations: tuple[Evaluation, ...]


@dataclass(frozen=True)
class System:
    """A model with its recipe. `changes` override the recipe for a corpus or a view.

    A `costly` system is scored on a sample wherever texts are long.
    """

    name: str
    recipe: Mapping[str, Any]
    changes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    costly: bool = False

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
        return spec.replace(size=SAMPLE) if sampled else spec

    def variant(self, name: str, **fields: Any) -> "System":
        """Derive a system with some of the recipe changed."""
        return System(name, {**self.recipe, **fields}, self.changes, self.costly)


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
BERT_BASE_CPU = System(
    "BERT-base, short recipe",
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
    "BERT-base, 64 tokens",
    {**_ONE_EPOCH, "model": BASE, "max_length": 64, "learning_rate": 3e-5},
    costly=True,
)
BERT_BASE = System("BERT-base", {"model": BASE})
RIT_BASE = BERT_BASE.variant("RIT-base", pretrained=False)


@dataclass(frozen=True)
class Study:
    """A scale at which to repeat the paper: its pretrained and random systems, and its yelp."""

    name: str
    pretrained: System
    random: System
    yelp: str
    others: tuple[System, ...] = ()  # for Table 2
    larger: tuple[System, ...] = ()  # from imdb, for the effect of size
    control: System = CONTROL

    @property
    def pair(self) -> list[System]:
        """The pretrained system and the random one, or the one system if that is random."""
        return [self.random] if self.pretrained is self.random else [self.pretrained, self.random]

    @property
    def corpora(self) -> tuple[str, ...]:
        """The paper's six corpora."""
        return tuple(self.yelp if name == "yelp-sample" else name for name in PAPER_CORPORA)

    def runs(self) -> list[Run]:
        """List the study's runs in the order to do them, each training once."""
        parts = [_likelihood_ratios(self), _paper(self)]
        if self.name == "cpu":
            parts += [_mitigations(), _base_on_cpu(), _planned()]
        merged: dict[Training, dict[Evaluation, None]] = {}
        for evaluation in (evaluation for part in parts for evaluation in part):
            merged.setdefault(evaluation.training, {})[evaluation] = None
        return [Run(training, tuple(wanted)) for training, wanted in merged.items()]


STUDIES = {
    "cpu": Study(
        "cpu",
        BERT_TINY,
        RIT_TINY,
        "yelp-sample",
        others=(BERT_BASE_CPU,),
        larger=(MINILM, RIT_MINI, BERT_BASE_CPU, BERT_BASE_EPOCH),
    ),
    "paper": Study("paper", BERT_BASE, RIT_BASE, "yelp"),
}


def get_study(name: str) -> Study:
    """Return the study called `name`."""
    if name not in STUDIES:
        raise unknown("study", name, STUDIES)
    return STUDIES[name]


def own_study(**recipe: Any) -> Study:
    """Make a study of one recipe: its model, a RIT of the same shape, and their control."""
    random = System("RIT", recipe | {"pretrained": False})
    named = System(Path(recipe["model"]).name, recipe)
    pretrained = named if named.training("starter").pretrained else random
    control = random.variant(CONTROL.name, mitigation="drop_stop_words")
    return Study("own", pretrained, random, "yelp", control=control)


@cache
def planned() -> frozenset[Evaluation]:
    """Every evaluation that one of the book's studies asks for."""
    runs = (run for study in STUDIES.values() for run in study.runs())
    return frozenset(spec for run in runs for spec in run.evaluations)


def recorded(store: "Store", spec: Evaluation) -> Scores | None:
    """Return the ensemble of whichever of the study's seeds are recorded. Nothing is trained."""
    seeds = store.recorded_seeds([spec], SEEDS)
    return store.evaluate(spec, seeds=seeds) if seeds else None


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


def _across(
    training: Training, corpora: Iterable[str], views: Iterable[str]
) -> Iterator[Evaluation]:
    return (shifted(training, corpus, view) for view in views for corpus in corpora)


def _from_imdb(training: Training, views: Iterable[str]) -> Iterator[Evaluation]:
    yield from _across(training, ("imdb", "rt", "twitter"), (*views, *PUSH_VIEWS))
    yield training.on("imdb", split="validation")
    yield training.on("counterfactual")


def _pronouns(training: Training) -> Iterator[Evaluation]:
    return (training.on("imdb", view=v, size=SAMPLE) for v in ("standard", "pronouns_swapped"))


def _likelihood_ratios(study: Study) -> Iterator[Evaluation]:
    for corpus in study.corpora:
        yield Training(corpus=corpus, smoothing=0).on()
        yield from _across(Training(corpus=corpus), study.corpora, ["standard"])
    yield Training(corpus="boolq", balanced=True).on()
    if study.name == "cpu":
        yield from (Training(corpus="snli-sample").on(split=s) for s in ("validation", "test"))
    yield from _from_imdb(Training(corpus="imdb"), ["standard"])
    yield from _pronouns(Training(corpus="imdb"))
    yield from _across(Training(corpus=study.yelp), (study.yelp, "sst"), PUSH_VIEWS)


def _paper(study: Study) -> Iterator[Evaluation]:
    pair = (study.pretrained, study.random)
    for seed in SEEDS:
        for system in (*pair, CONTROL) if study.name == "cpu" else pair:
            yield from _from_imdb(system.training("imdb", seed=seed), BOTH_VIEWS)
            yield from _pronouns(system.training("imdb", seed=seed))
        for system in pair:
            training = system.training(study.yelp, seed=seed)
            yield from _across(training, (study.yelp, "sst"), BOTH_VIEWS + PUSH_VIEWS)
        for corpus in study.corpora:
            for view in BOTH_VIEWS:
                yield study.pretrained.training(corpus, view, seed=seed).on()
        if study.name == "cpu":
            yield study.pretrained.training("boolq", "ssw", seed=seed, balanced=True).on()


def _mitigations() -> Iterator[Evaluation]:
    for seed in SEEDS:
        yield from _across(
            Training(corpus="imdb", seed=seed), ("imdb", "rt", "twitter"), PUSH_VIEWS
        )
        for mitigation in METHODS.values():
            training = RIT_TINY.training("imdb", seed=seed, mitigation=mitigation)
            yield from _from_imdb(training, ["standard"])


def _base_on_cpu() -> Iterator[Evaluation]:
    for view in ("ssw", "standard"):
        yield from (BERT_BASE_CPU.training(corpus, view).on() for corpus in SHORT)
    for seed in SEEDS[1:]:
        yield from (BERT_BASE_CPU.training(c, "ssw", seed=seed).on() for c in ("sst", "boolq"))
    training = BERT_BASE_CPU.training("imdb")
    yield from _across(training, ("imdb", "rt", "twitter"), BOTH_VIEWS)
    yield from _across(training, ("rt", "twitter"), PUSH_VIEWS)


def _planned() -> Iterator[Evaluation]:
    """The runs of the analysis plan in docs/methods.md."""

    def route(system: System, source: str, seed: int, *domains: str) -> Iterator[Evaluation]:
        mitigated = "mitigation" in system.recipe
        for domain in (source, *domains):
            views = ["standard", *PUSH_VIEWS]
            views += ["ssw"] * (domain in PAPERS_DOMAINS[source] and system != ZERO_PUSH)
            views += GRAMMATICAL_VIEWS * (domain != source)
            confirms = domain == CONFIRMATORY[source] and not system.costly
            views += [PLACEBO] * ((domain == "twitter" or confirms) and not mitigated)
            yield from (system.on(source, domain, view, seed=seed) for view in views)

    abroad = ("rt", "twitter", "yelp-sample")
    for seed in ALL_SEEDS:
        for system in (RIT_TINY, ZERO_PUSH, BERT_TINY, CONTROL):
            yield from route(system, "imdb", seed, *abroad)
        for system in (RIT_TINY, ZERO_PUSH, BERT_TINY):
            yield from route(system, "yelp-sample", seed, "sst", "twitter")
        yield from (
            s.on("imdb", "counterfactual", seed=seed) for s in (RIT_TINY, ZERO_PUSH, CONTROL)
        )
    for system in (RIT_TINY, BERT_TINY, CONTROL):
        yield system.on("imdb", "invented", DIAL, seed=ALL_SEEDS[3])
    yield from route(BERT_BASE_EPOCH, "imdb", SEEDS[0], *abroad)
    for seed in SEEDS:
        for system in (RIT_MINI, MINILM):
            yield from route(system, "imdb", seed, *abroad)
    yield BERT_BASE.training("boolq").on()
