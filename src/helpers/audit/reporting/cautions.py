"""Notes on how things were read, and warnings to read an audit's figures with care."""

import shlex
from collections.abc import Iterator, Sequence

from helpers.audit.findings import Figures
from helpers.audit.models.accuracy import Doubt
from helpers.audit.models.predictions import Predictions
from helpers.audit.probing.unnamed_columns import Unnamed, UnnamedColumn
from helpers.audit.probing.verdicts import WIDE_INTERVAL
from helpers.audit.reporting.measured import Measured
from helpers.audit.sampling.copies import tied_to_test
from helpers.audit.sampling.reading import Input
from helpers.audit.sampling.sample import Sample
from helpers.audit.sampling.word_list import WordList
from helpers.data.files.choices import READINGS
from helpers.data.split import Split
from helpers.text.tokens import Tokens
from helpers.wording import listing

FEW_STOP_WORDS = 0.1  # English prose has four or five times this share
_PREFIXES = ("", "Test data: ")


def notes(measured: Measured) -> list[str]:
    readings = measured.probed.column_readings
    return [
        *reading_notes(measured.inputs),
        *(f"Probed the column {name!r} as {reading}." for name, reading in readings.items()),
        *_prediction_notes(measured.predictions, measured.sample),
    ]


def warnings(measured: Measured, figures: Figures) -> list[str]:
    sample, doubts = measured.sample, measured.models.doubts
    return [
        *reading_warnings(measured.inputs),
        *_about_the_split(sample.split),
        *about_stop_words(sample.tokens),
        *_about_the_word_list(measured.word_list),
        *_about_figures(figures),
        *(_about_a_model(name, doubt, sample.classes) for name, doubt in doubts.items()),
        *about_unnamed(measured.unnamed),
        *measured.small_samples,
    ]


def reading_notes(inputs: Sequence[Input]) -> Iterator[str]:
    for prefix, given in zip(_PREFIXES, inputs, strict=False):
        if given.split_name:
            yield f"{prefix}Read the {given.split_name} split of {given.source}."
        yield from (prefix + note for note in given.data.notes if note not in given.data.warnings)


def reading_warnings(inputs: Sequence[Input]) -> Iterator[str]:
    for prefix, given in zip(_PREFIXES, inputs, strict=False):
        yield from (prefix + note for note in given.data.notes if note in given.data.warnings)


def _prediction_notes(predictions: Predictions, sample: Sample) -> Iterator[str]:
    interview = predictions.interview
    if interview:
        yield from interview.model.notes
    for column in predictions.columns:
        name = repr(column.name)
        if column.answers is not None:
            yield f"Read each answer in {name} as {READINGS[column.answers]}."
        if column.probability_of is not None:
            yield f"Read {name} as the probability of {column.probability_of!r}, cut at 0.5."
        if column.missing:
            yield f"Rows with no prediction in {name}, left out for it: {column.missing:,}."
    if interview:
        asked, held = interview.sample.held.sum(), sample.held.sum()
        if asked < held:
            yield f"The model was scored on a random {asked:,} of the {held:,} held-out rows."


def _about_the_split(split: Split) -> Iterator[str]:
    if tied := tied_to_test(split):
        yield (
            "Training rows that share a group, a context, their options or their two texts with "
            f"the test data, and were not fitted on: {tied:,}. A model could remember them."
        )
    yield from split.warnings


def about_stop_words(tokens: Tokens) -> Iterator[str]:
    """Warn of a stop-word list that the texts hardly use."""
    listed = tokens.vocabulary.isin(tokens.stop_words)[tokens.ids].sum()
    share = listed / max(tokens.lengths.sum(), 1)
    if share < FEW_STOP_WORDS:
        yield (
            f"Only {share:.1%} of the words are on the stop-word list, so that probe has almost "
            "nothing to see. If the texts are in another language, give its stop words."
        )


def _about_the_word_list(words: WordList) -> Iterator[str]:
    if absent := words.taken_apart:
        yield f"No text holds {listing(absent, 3)} as a phrase, so each word counts alone."
    if words.is_unused:
        yield "No text holds any word of your word list."


def _about_figures(findings: Figures) -> Iterator[str]:
    """Warn of too few rows, of classes that go untested, and of a push that is missing."""
    widest = max(probe.interval[1] - probe.interval[0] for probe in findings.probes.values())
    if widest > WIDE_INTERVAL:
        yield (
            f"There are too few rows to tell much: with {findings.held_out_rows:,} held out, the "
            f"intervals are up to {100 * widest:.0f} points wide. A probe that is not flagged may "
            "still be a shortcut."
        )
    tested = round(1 / findings.chance)
    if tested < len(findings.classes) and not findings.of_questions:
        yield f"The test data has only {tested} of the classes, and the probes choose among those."
    if findings.use and not findings.use.push:
        yield "The push was not measured for stop words: it needs two classes, and some to redraw."


def _about_a_model(name: str, doubt: Doubt, classes: Sequence[str]) -> str:
    model = f"The model {name!r}"
    match doubt.sign:
        case "one_class":
            return (
                f"{model} predicts every row as one class, {doubt.only_class!r}. If it gives "
                "numbers, they may be its confidence in whichever class it chose, and not the "
                f"probability of {classes[-1]!r}: give its predicted labels instead."
            )
        case "answers_below_chance":
            return f"{model} does worse than chance. Are its answers read rightly?"
        case "below_chance":
            return f"{model} does worse than chance. Are its classes in another order?"
        case "better_reordered":
            return f"{model} would do far better with its classes in another order."


def about_unnamed(unnamed: Unnamed) -> Iterator[str]:
    """Warn of columns that no option names, and of the order of the rows."""
    for column in unnamed.columns:
        yield from _about_a_column(column)
    if unnamed.unread_texts:
        yield (
            f"There is more text in {listing(unnamed.unread_texts, 5)}, which no probe has read. "
            "If a model reads it too, name it with --context or, if the label chooses among "
            "texts, with --options."
        )
    if unnamed.skipped:
        yield f"These columns were not looked at: {listing(unnamed.skipped, 3)}."
    if unnamed.row_order_score is not None:
        yield (
            f"The label follows the row order (balanced accuracy {unnamed.row_order_score:.0%}). "
            "A sorted file does no harm if it is shuffled before training. If the classes were "
            "collected at different times, probe the date or the source with --metadata."
        )


def _about_a_column(column: UnnamedColumn) -> Iterator[str]:
    quoted = shlex.quote(column.name)
    if column.score is not None:
        advice = f"Probe it with --metadata {quoted}"
        if column.holds_labels:
            advice += f", or if a model made it, use --predictions {quoted}"
        yield (
            f"The column {column.name!r} gives the label away (balanced accuracy "
            f"{column.score:.0%}). {advice}."
        )
    if column.may_be_a_group:
        yield (
            f"The column {column.name!r} looks like an author or a source, whose rows are not "
            f"independent. If so, keep them together with --group {quoted}."
        )
