"""Does a model use a cue? Predictions alone cannot show it: the model must be asked again."""

from dataclasses import asdict

import numpy as np

from helpers.audit.findings import Asked, Pushed, Score, Use
from helpers.audit.models.asking import Interview
from helpers.audit.probing.fitting import MOST_FITTED
from helpers.audit.probing.probes import Probed
from helpers.audit.probing.verdicts import against_chance
from helpers.audit.request import Standard
from helpers.bias.cue_fitting import fit_cue
from helpers.bias.cues import Cue, Scores
from helpers.errors import InputError
from helpers.method import push
from helpers.text.views import view


def measure_use(interview: Interview, probed: Probed, standard: Standard) -> Use:
    """Push the stop words and each flagged cue that can be edited, and ask in other ways."""
    sample, texts = interview.sample, interview.texts
    classes = sample.parts.classes
    is_binary = len(classes) == 2
    pushes = {}
    for name, probe in probed.probes.items():
        if probe.flagged or (is_binary and name == "stopwords"):
            towards = classes[1] if is_binary else probe.retention.label
            pushes[name] = _pushed(interview, probe.cue, towards, standard)

    def scored(chances: Scores) -> Asked:
        answers = chances.argmax(axis=1)
        tested = against_chance(sample, sample.as_picks(answers), standard)
        return Asked(**asdict(tested), changed=(answers != interview.answers).mean())

    unedited = against_chance(sample, sample.as_picks(interview.answers), standard)
    shuffled = view(texts, "ssw", stop_words=sample.tokens.stop_words, seed=standard.seed)
    return Use(
        unedited=Score(**asdict(unedited)),
        able=bool(unedited.pvalue < standard.alpha),
        answers_hold=getattr(interview.model.function, "answer_share", None),
        ssw=scored(interview.ask(shuffled)),
        push=pushes["stopwords"] if is_binary else None,
        cues={name: one for name, one in pushes.items() if one and probed.probes[name].flagged},
        without_context=scored(interview.ask(texts, with_context=False))
        if sample.context
        else None,
        reordered=scored(interview.ask(texts, turn=1)) if sample.has_options else None,
    )


def _pushed(interview: Interview, cue: Cue, towards: str, standard: Standard) -> Pushed | None:
    """Push a cue towards one class, if it can be edited."""
    sample, parts = interview.sample, interview.sample.parts
    texts, label = np.array(interview.texts, object), parts.classes.index(towards)
    fitted = parts.some(parts.fitted, MOST_FITTED)
    try:
        editable = fit_cue(cue, cue.read(parts.texts)[fitted], parts.gold[fitted] == label)
        for up in (True, False):
            editable.edit(texts[:1].tolist(), up=up)
    except InputError:  # no edit changes it alone, or the texts hold nothing to draw from
        return None

    pushable, watched = sample.push_targets(label)

    def chances(edited: list[str]) -> Scores:
        shown = texts.copy()
        shown[pushable] = edited
        own = interview.ask(shown.tolist())[np.arange(len(watched)), watched]
        own = np.minimum(own, 1)  # settling a tie between options may have added a trifle
        return np.column_stack([1 - own, own])

    clusters = sample.clusters(sample.held)
    found = push(chances, texts[pushable], editable, clusters=clusters, seed=standard.seed)
    return Pushed(
        effect=found.effect,
        interval=found.interval,
        pvalue=found.pvalue,
        flagged=standard.is_met(found.pvalue, found.effect),
        label=towards,
    )
