"""Set down what was measured as the records of `findings`, with names and quotations."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from helpers.audit.findings import (
    Data,
    Duplicates,
    Example,
    Figures,
    Gain,
    Hard,
    InTraining,
    Keyword,
    ListedMarker,
    Probe,
    Quoted,
    Settings,
    Word,
)
from helpers.audit.markers.choosing import FoundKeyword, FoundMarker
from helpers.audit.markers.phrases import FoundPhrase
from helpers.audit.reporting.marker_names import name_of
from helpers.audit.reporting.measured import Measured
from helpers.audit.reporting.quotes import quote, quote_marker
from helpers.audit.sampling.copies import count_copies
from helpers.audit.sampling.reading import Input, source_name
from helpers.data.files import Choices

_SHOWN = 5  # of the easiest rows, and of the hardest


def figures_of(measured: Measured) -> Figures:
    sample, models, yardstick = measured.sample, measured.models, measured.probed.yardstick
    given, *test = measured.inputs
    sizes = given.data.rows["label"].value_counts()
    return Figures(
        format_version=1,
        rows=len(given.data.rows),
        classes={name: sizes.get(name, 0) for name in given.data.classes},
        data=_data(given),
        test=_data(test[0]) if test else None,
        fitted_rows=sample.fitted.sum(),
        held_out_rows=sample.held.sum(),
        majority_accuracy=sample.majority_accuracy,
        chance=sample.chance,
        settings=_settings(measured),
        probes={name: _probe(measured, name) for name in measured.probed.probes},
        yardstick=Gain(**asdict(yardstick), gain=yardstick.balanced_accuracy - sample.chance),
        words=[_word(measured, found) for found in measured.search.phrases],
        keywords=[_keyword(measured, found) for found in measured.search.keywords],
        duplicates=_duplicates(measured),
        hard=_hard(measured),
        models=models.scores,
        association=models.association,
        comparisons=models.comparisons,
        by_group=models.by_group,
        use=models.use,
    )


def _data(given: Input) -> Data:
    data = given.data
    of_questions: dict[str, Any] = {}
    if isinstance(data, Choices):
        of_questions = {"option_columns": list(data.option_columns), "answers": data.answers}
    return Data(
        name=source_name(given.source),
        text_column=data.text_column,
        label_column=data.label_column or None,
        context_columns=list(data.contexts),
        rows=len(data.rows),
        dropped={reason: list(numbers) for reason, numbers in data.dropped.items()},
        **of_questions,
    )


def _duplicates(measured: Measured) -> Duplicates:
    found, differ_in = count_copies(measured.sample.split.kin), measured.unnamed.part_repeats
    return found.model_copy(update={"differ_in": differ_in}) if differ_in else found


def _settings(measured: Measured) -> Settings:
    request, model = measured.request, measured.model_request.model
    return Settings(
        group=request.group,
        stop_words=len(request.stop_list),
        allow=list(request.allow),
        prompt=measured.model_request.prompt,
        model=source_name(model) if isinstance(model, str | Path) else None,
        **asdict(request.standard),
    )


def _probe(measured: Measured, name: str) -> Probe:
    probe, search = measured.probed.probes[name], measured.search
    details: dict[str, Any] = {}  # the JSON has only the keys that apply
    if probe.signs:
        details["rests_on"] = probe.signs
    if probe.cue is search.markers_cue:
        details["items"] = [_marker(measured, found) for found in search.markers]
    if probe.cue is search.phrase_cue:
        details["text"] = search.phrase_cue.text
        if search.phrase_cue.others:
            details["others"] = search.phrase_cue.others
    if name in measured.probed.echoes.without_markers:
        details["gain_without_markers"] = measured.probed.echoes.without_markers[name]
    if trained := measured.probed.in_training.get(name):
        details["in_training"] = InTraining(
            **asdict(trained.tested), gain=trained.gain, flagged=trained.flagged
        )
    return Probe(
        **asdict(probe.tested),
        gain=probe.gain,
        kind="metadata" if probe.cue.is_metadata else "text",
        share_of_gain=probe.share_of_gain,
        flagged=probe.flagged,
        verdict=probe.verdict,
        same_as=measured.probed.echoes.same_as.get(name),
        retention=probe.retention,
        **details,
    )


def _marker(measured: Measured, found: FoundMarker) -> ListedMarker:
    parts, trial, name = measured.probed.seen.parts, measured.trials[found], name_of(found.marker)
    refusal: dict[str, Any] = {}
    if trial.objection:
        refusal["objection"] = trial.objection
        refusal["examples"] = [
            Example(
                row=parts.row_numbers[row],
                excerpt=quote_marker(parts.texts.saved[row], found.marker),
            )
            for row in trial.rows
        ]
    return ListedMarker(
        text=name,
        label=parts.classes[found.label],
        kind=found.marker.kind,
        place=found.marker.place,
        rows=found.counts.holding,
        remove=[],
        remove_pattern=[trial.removes.pattern] if trial.removes else [],
        allow=name,
        **found.counts.shares,
        **refusal,
    )


def _keyword(measured: Measured, found: FoundKeyword) -> Keyword:
    return Keyword(
        text=found.text,
        label=measured.sample.parts.classes[found.label],
        rows=found.counts.holding,
        strength=found.strength,
        **found.counts.shares,
    )


def _word(measured: Measured, found: FoundPhrase) -> Word:
    seen, column = measured.probed.seen, measured.inputs[0].data.text_column
    examples = [
        Example(row=seen.row_numbers[row], excerpt=quote(seen, row, column, found.text))
        for row in found.example_rows
    ]
    return Word(
        text=found.text,
        label=seen.parts.classes[found.label],
        rows=found.counts.holding,
        pvalue=found.pvalue,
        examples=examples,
        **found.counts.shares,
        **(found.coverage._asdict() if found.coverage else {}),
    )


def _hard(measured: Measured) -> Hard:
    """Count the hard rows of those held out, and quote the easiest and the hardest."""
    sample, scored, best = measured.sample, measured.rows, measured.search.phrase_cue
    column = measured.inputs[0].data.text_column
    phrase = best.text if measured.probed.is_flagged(best) else None
    held = np.flatnonzero(sample.held)

    def least(values: np.ndarray) -> list[Quoted]:
        return [
            Quoted(
                row=sample.row_numbers[row],
                label=sample.classes[sample.gold[row]],
                shortcut=scored.shortcut[row],
                excerpt=quote(sample, row, column, phrase),
            )
            for row in held[np.argsort(values[held], kind="stable")[:_SHOWN]]
        ]

    return Hard(
        rows=scored.hard[held].sum(),
        easiest=least(-scored.shortcut),
        hardest=least(scored.shortcut),
    )
