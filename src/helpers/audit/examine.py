"""The stages of an audit, in order."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import pyarrow as pa
from tqdm import tqdm

from helpers import stats
from helpers.audit import gate
from helpers.audit.cleaning.suggestions import try_removals
from helpers.audit.findings import Findings
from helpers.audit.markers.search import allowing, search
from helpers.audit.models.asking import load_model
from helpers.audit.models.assessment import assess
from helpers.audit.models.groups import by_group
from helpers.audit.models.predictions import gather
from helpers.audit.probing import unnamed_columns
from helpers.audit.probing.lineup import Lineup
from helpers.audit.probing.probes import probe_all
from helpers.audit.probing.rows import in_file_order, score_rows
from helpers.audit.reporting import cautions, steps
from helpers.audit.reporting.commands import Commands, options_of
from helpers.audit.reporting.figures import figures_of
from helpers.audit.reporting.marker_names import name_of
from helpers.audit.reporting.measured import Measured
from helpers.audit.request import ModelRequest, Request
from helpers.audit.result import Audit
from helpers.audit.sampling.reading import read_inputs
from helpers.audit.sampling.saved_texts import saved_texts
from helpers.audit.sampling.splitting import draw_sample
from helpers.audit.sampling.word_list import word_list


def examine(
    request: Request, models: ModelRequest | None = None, baseline: Findings | None = None
) -> Audit:
    """Audit some data, and any models."""
    return _report(_measure(request, models or ModelRequest()), baseline)


def _measure(request: Request, models: ModelRequest) -> Measured:
    standard = request.standard
    with _progress("Reading", stages=4) as begin, _small_sample_complaints() as complaints:
        inputs = read_inputs(request, models.columns)
        others = unnamed_columns.other_columns(inputs[0].data, request, models.columns)
        saved = [saved_texts(one.data) for one in inputs]
        inputs = [one.without_cells() for one in inputs]
        live = load_model(models, inputs[0].data, request.data_dir)

        begin("Finding copies")
        sample = draw_sample([one.data for one in inputs], saved, request)
        inputs = [one.without_texts() for one in inputs]
        del saved
        # These may find fault with the input, so they come before the long wait for the probes.
        predictions = gather(sample, inputs[-1].data, live, request, models)
        groups = by_group(sample, predictions.by_model, models.by, standard)
        words = word_list(request.word_list, request.encoding, sample.parts.tokens)

        begin("Probing")
        seen = allowing(sample, list(request.allow), name_of, standard)
        found = search(seen, standard)
        lineup = Lineup(words.entries, list(request.metadata), found)
        probed = probe_all(sample, seen, lineup, standard)

        begin("Scoring rows and models")
        rows = score_rows(sample, probed)
        assessment = assess(sample, predictions, probed, rows.hard, groups, standard)
        unnamed = unnamed_columns.look_at(others, sample, request)
        trials = try_removals(seen.parts, found.markers)

    return Measured(
        request=request,
        model_request=models,
        inputs=inputs,
        sample=sample,
        word_list=words,
        search=found,
        probed=probed,
        rows=rows,
        unnamed=unnamed,
        predictions=predictions,
        models=assessment,
        trials=trials,
        small_samples=complaints,
    )


def _report(measured: Measured, baseline: Findings | None) -> Audit:
    figures = figures_of(measured)
    since: dict[str, Any] = {"changes": gate.changes(baseline, figures)} if baseline else {}
    next_steps = steps.after_audit(figures, measured.unnamed.columns)
    # The commands that are printed keep their full paths. Those that are stored may be shared.
    printed = Commands(options_of(measured.request), list(measured.model_request.predictions))
    stored = replace(printed, portable=True)
    findings = Findings(
        **dict(figures),
        **since,
        notes=cautions.notes(measured),
        warnings=cautions.warnings(measured, figures),
        next=stored.write(next_steps, preface=stored.needs),
    )
    return Audit(
        findings,
        steps=printed.write(next_steps, preface=printed.needs),
        rows=in_file_order(measured.sample, measured.rows),
        leads=measured.rows.leads,
    )


@contextmanager
def _progress(first: str, stages: int) -> Iterator[Callable[[str], None]]:
    """Show the stages on a bar, if standard error is a terminal."""
    with tqdm(desc=first, total=stages, disable=None, leave=False) as bar:

        def begin(doing: str) -> None:
            pa.default_memory_pool().release_unused()  # it would keep earlier copies of the texts
            bar.update()
            bar.set_description(doing)

        yield begin


@contextmanager
def _small_sample_complaints() -> Iterator[list[str]]:
    """Gather each test's first complaint of a small sample, and pass any other warning on."""
    gathered: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", stats.SmallSampleWarning)
        yield gathered
    complaints: dict[str, str] = {}
    for one in caught:
        if issubclass(one.category, stats.SmallSampleWarning):
            complaints.setdefault(str(one.message).split(";")[0], str(one.message))
        else:
            warnings.warn_explicit(one.message, one.category, one.filename, one.lineno)
    gathered += complaints.values()
