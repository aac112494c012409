"""The studies: which systems each compares, and the runs that it plans."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from helpers.data.catalogue import PAPER_CORPORA
from helpers.data.labels import label_key
from helpers.errors import unknown
from helpers.runs.grid import Run
from helpers.runs.specs import (
    DIAL,
    GRAMMATICAL_VIEWS,
    PLACEBO,
    PUSH_VIEWS,
    SMALL,
    Evaluation,
    Training,
)
from helpers.runs.store import Store
from helpers.runs.tables import ALL_SEEDS, SEEDS
from helpers.study.systems import (
    BERT_BASE,
    BERT_BASE_CPU,
    BERT_BASE_EPOCH,
    BERT_TINY,
    BERT_TWIN,
    CONTROL,
    COUNTING,
    CURES,
    DOSED,
    DOSED_CONTROLS,
    DOSED_TWINS,
    DOSES,
    MINILM,
    RIT_BASE,
    RIT_MINI,
    RIT_TINY,
    SAMPLE,
    TWIN,
    ZERO_PUSH,
    System,
    name_of,
    shifted,
)

SHORT = ("sst", "boolq", "rt", "twitter")
PAPERS_DOMAINS = {"imdb": ("imdb", "rt", "twitter"), "yelp-sample": ("yelp-sample", "sst")}
CONFIRMATORY = {"imdb": "yelp-sample", "yelp-sample": "twitter"}  # source: domain
BOTH_VIEWS = ("standard", "ssw")
# The parameters with which chapters 4, 5, 6 and 8 name a model of the reader's.
_RECIPE = (
    "model pretrained stop_words balanced train_size epochs patience learning_rate schedule "
    "batch_size max_length attention_dropout curve_points"
)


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
    twin: System = TWIN
    counting: System = COUNTING  # with the models' own stop words and training rows

    @property
    def pair(self) -> list[System]:
        """The pretrained system and the random one, or the one system if that is random."""
        return [self.random] if self.pretrained == self.random else [self.pretrained, self.random]

    @property
    def is_own(self) -> bool:
        """Whether its models are the reader's, and so are not among the shipped records."""
        return self.name == "own"

    @property
    def corpora(self) -> tuple[str, ...]:
        """The paper's six corpora."""
        return tuple(self.yelp if name == "yelp-sample" else name for name in PAPER_CORPORA)

    def with_positive(self, names: Sequence[str]) -> "Study":
        """Tell each system which class is positive, in a reader's files."""
        roles = ("pretrained", "random", "control", "twin", "counting")
        systems = {role: getattr(self, role) for role in roles}
        told = {role: one.variant(one.name, positive=names) for role, one in systems.items()}
        return replace(self, **told)

    def runs(self) -> list[Run]:
        """List the study's runs in the order to do them, each training once."""
        parts = [_likelihood_ratios(self), _paper(self)]
        if self.name == "cpu":
            parts += [_mitigations(), _base_on_cpu(), _planned(), _doses(), _twins(), _wild()]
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


def own_study(settings: Mapping[str, Any]) -> Study:
    """Make a study of the recipe among some settings: its model, a RIT like it, and so on."""
    recipe = {name: settings[name] for name in _RECIPE.split() if name in settings}

    def system(**changes: Any) -> System:
        fields = recipe | changes
        return System(name_of(Training(corpus="starter", **fields).complete()), fields)

    random = system(pretrained=False)
    pretrained = system() if system().training("starter").pretrained else random
    control = random.variant(CONTROL.name, mitigation="drop_stop_words")
    twin = random.variant(TWIN.name, mitigation="hide_cue")
    alike = {name: recipe[name] for name in ("stop_words", "train_size") if name in recipe}
    counting = COUNTING.variant(COUNTING.name, **alike)
    return Study("own", pretrained, random, "yelp", control=control, twin=twin, counting=counting)


def study_of(store: Store, parameters: Mapping[str, Any]) -> Study:
    """Return the study that a chapter's parameters ask for.

    A `corpus` or a `model` makes it the reader's own, with the very models that chapter 4 trains
    from the same parameters, unless the `study` is the paper's.

    >>> study_of(Store(), {"study": "cpu", "model": "study", "corpus": "starter"}).random.name
    'RIT-small'
    """
    has_model = parameters["model"] != "study"
    if parameters["study"] == "paper" or not (has_model or parameters["corpus"]):
        study = get_study(parameters["study"])
    else:
        study = own_study({**parameters, "model": parameters["model"] if has_model else SMALL})
    if not parameters.get("positive"):
        return study
    _check_positive(store, parameters)
    return study.with_positive(parameters["positive"])


def _check_positive(store: Store, parameters: Mapping[str, Any]) -> None:
    """Refuse a positive class that is in none of a chapter's corpora."""
    sources = [parameters.get(name) for name in ("corpus", "source", "second_source")]
    targets = [*parameters.get("targets", []), *parameters.get("second_targets", [])]
    classes = {one for name in sources + targets if name for one in store.corpora.classes(name)}
    for name in parameters["positive"]:
        if label_key(name) not in map(label_key, classes):
            raise unknown("positive class", name, classes)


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
        for cure in CURES:
            if cure != ZERO_PUSH:  # the analysis plan has its runs
                yield from _from_imdb(cure.training("imdb", seed=seed), ["standard"])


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
            if domain in PAPERS_DOMAINS[source] and system != ZERO_PUSH:
                views.append("ssw")
            if domain != source:
                views += GRAMMATICAL_VIEWS
            confirms = domain == CONFIRMATORY[source] and not system.costly
            if (domain == "twitter" or confirms) and not mitigated:
                views.append(PLACEBO)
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


def _doses() -> Iterator[Evaluation]:
    """The runs of the plan for doses in docs/methods.md."""
    for seed, pair, dose in product(ALL_SEEDS, zip(DOSED, DOSED_CONTROLS, strict=True), DOSES):
        for system in pair:
            yield from (system.on("imdb", "imdb", v, seed=seed, dose=dose) for v in system.samples)
            yield system.on("imdb", "yelp-sample", seed=seed, dose=dose)


def _twins() -> Iterator[Evaluation]:
    """The runs of the plan for fair twins in docs/methods.md."""
    for seed in ALL_SEEDS:
        for domain in ("imdb", "rt", "twitter", "yelp-sample"):
            yield TWIN.on("imdb", domain, seed=seed)
        for twin, dose, domain in product(DOSED_TWINS, DOSES, ("imdb", "yelp-sample")):
            yield twin.on("imdb", domain, seed=seed, dose=dose)


def _wild() -> Iterator[Evaluation]:
    """The runs of the plan for two real tasks in docs/methods.md."""
    for seed, corpus in product(ALL_SEEDS, ("outfox", "davidson")):
        yield from (BERT_TINY.on(corpus, corpus, view, seed=seed) for view in PUSH_VIEWS)
        for system in (BERT_TINY, BERT_TWIN):
            yield system.on(corpus, corpus, seed=seed)
            if corpus == "outfox":
                yield system.on(corpus, "liang-essays", seed=seed)
