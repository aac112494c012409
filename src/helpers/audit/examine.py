"""The stages of an audit, in order."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from helpers.audit import cautions, gate, inputs, predictions, probes, rows, steps
from helpers.audit.draw import draw, with_edges
from helpers.audit.findings import Data, Findings, Settings
from helpers.audit.questions import Questions
from helpers.audit.request import Request
from helpers.audit.result import Audit
from helpers.audit.sample import Sample, progress
from helpers.audit.suspects import probe_all
from helpers.audit.use import Models
from helpers.data.files import Choices, Labelled


def examine(request: Request, models: Models, baseline: Findings | None = None) -> Audit:
    """Audit some data, and any models."""
    standard = request.standard
    with _stages("Reading", 4) as begin, cautions.small_samples() as complaints:
        parts = request.read([*models.predictions, *models.by])
        unnamed = cautions.unnamed_columns(parts[0], request, [*models.predictions, *models.by])
        parts = list(map(with_edges, parts))
        live = models.load(parts[0])

        begin("Finding copies")
        sample = draw(parts, request.group, request.stop_list, standard.seed)
        parts = [replace(part, rows=part.rows.drop(columns="text")) for part in parts]
        # These come first because they may find fault with the input.
        predicted = models.predict(sample, parts[-1], live, request.answers, standard.seed)
        by_group = predictions.by_group(sample, predicted, models.by, standard)

        begin("Probing")
        probed = probe_all(sample, request)

        begin("Scoring rows and models")
        joint = probes.together(sample, list(probed.suspects.values()))
        scored = rows.score_rows(sample, joint)
        findings = Findings(
            **_outline(request, models, parts, sample),
            probes=probed.probes,
            yardstick=probed.yardstick,
            words=probed.words,
            hard=rows.extremes(sample, scored, probed.phrase),
            models=predictions.describe(sample, predicted, scored["hard"].to_numpy()),
            association=predictions.associate(sample, predicted, probed, standard),
            comparisons=predictions.compare(sample, predicted, standard),
            by_group=by_group,
            use=models.intervene(sample, live, predicted, probed, standard),
        )
        unasked = list(cautions.about_columns(sample, unnamed, request))

    findings.notes = [*_of_reading(parts, warned=False), *probed.notes, *models.notes]
    findings.warnings = [
        *_of_reading(parts, warned=True),
        *sample.warnings,
        *cautions.about_words(sample.tokens),
        *probed.warnings,
        *cautions.about_figures(findings),
        *cautions.about_models(sample, predicted),
        *(warning for warning, _ in unasked),
        *complaints,
    ]
    if baseline:
        findings.changes = gate.changes(baseline, findings)

    commands = steps.Commands(request.as_options(), predictions=list(models.predictions))
    extras = [option for _, option in unasked]
    findings.next = steps.plan(findings, replace(commands, portable=True), extras)
    audit = Audit(findings.to_dict())
    audit.steps = steps.plan(findings, commands, extras)
    audit.rows = rows.in_file_order(scored)
    audit.leads = rows.leads(sample, probed.scores | {"(together)": joint})
    return audit


@contextmanager
def _stages(first: str, total: int) -> Iterator[Callable[[str], None]]:
    with progress(None, first, total=total) as bar:

        def begin(doing: str) -> None:
            pa.default_memory_pool().release_unused()  # it would keep earlier copies of the texts
            bar.update()
            bar.set_description(doing)

        yield begin


def _outline(
    request: Request, models: Models, parts: list[Labelled], sample: Sample
) -> dict[str, Any]:
    """Describe what was asked, what was read, and how it was split."""
    counts, model = parts[0].rows["label"].value_counts(), models.model
    commonest = np.bincount(sample.gold[sample.fitted]).argmax()
    majority = (sample.gold[sample.held] == commonest).mean()
    unplaced = isinstance(sample, Questions) and not sample.placed
    return {
        "format_version": 1,
        "rows": len(parts[0].rows),
        "classes": {name: counts.get(name, 0) for name in parts[0].classes},
        "data": _described(request.data, parts[0]),
        "test": None if request.test is None else _described(request.test, parts[1]),
        "fitted_rows": sample.fitted.sum(),
        "held_out_rows": sample.held.sum(),
        "majority_accuracy": sample.chance if unplaced else majority,
        "chance": sample.chance,
        "duplicates": sample.duplicates,
        "settings": Settings(
            group=request.group,
            stop_words=len(request.stop_list),
            allow=list(request.allow),
            prompt=models.prompt,
            model=inputs.source_name(model) if isinstance(model, str | Path) else None,
            **asdict(request.standard),
        ),
    }


def _described(source: inputs.Source, part: Labelled) -> Data:
    data = Data(
        name=inputs.source_name(source),
        text_column=part.text_column,
        label_column=part.label_column or None,
        context_columns=list(part.contexts),
        rows=len(part.rows),
        dropped={reason: list(numbers) for reason, numbers in part.dropped.items()},
    )
    if isinstance(part, Choices):
        data.option_columns, data.answers = list(part.option_columns), part.answers
    return data


def _of_reading(parts: list[Labelled], *, warned: bool) -> Iterator[str]:
    for prefix, part in zip(("", "Test data: "), parts, strict=False):
        yield from (prefix + note for note in part.notes if (note in part.warnings) == warned)
