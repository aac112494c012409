"""An audit in plain words. The terminal and the top of the page show these same blocks."""

from collections.abc import Iterator

from helpers.audit.findings import Change, Findings
from helpers.audit.reporting import marker_summary, model_summary, probe_summary
from helpers.audit.reporting.wording import spread
from helpers.report import Block, Bullets, Paragraph, Quote
from helpers.wording import count, joined, listing, points, row_listing


def summarise(findings: Findings, lead: str = "") -> list[Block]:
    """Answer each question that the audit asks, and give any warnings and notes."""
    opening = Paragraph(overview(findings), lead)
    return [opening, *_answers(findings), *model_summary.answers(findings), *remarks(findings)]


def _answers(findings: Findings) -> Iterator[Block]:
    largest_gain = max((probe.gain for probe in findings.flagged.values()), default=0)
    if findings.test and findings.leak > largest_gain:
        yield Paragraph(
            f"Yes: {findings.duplicates.leaked:,} of the {findings.test.rows:,} test rows have a "
            "copy or a near-copy there, so a model can score on them from memory.",
            "Does the test data leak into the training data?",
        )
    yield from probe_summary.verdict_on_data(findings)
    yield probe_summary.probe_table(findings)
    yield from changes(findings)
    yield from marker_summary.about_markers(findings)
    yield from marker_summary.about_keywords(findings)
    yield from probe_summary.about_stop_words(findings)
    if findings.words:
        away = "the answer" if findings.of_questions else "a class"
        yield Paragraph(_phrases(findings), f"Which phrases say most about {away}?")
    yield Paragraph(_copies(findings), "Are texts repeated?")
    yield from _hard(findings)


def remarks(findings: Findings) -> Iterator[Block]:
    """Give the warnings, and say what was read, guessed and dropped."""
    yield from (Quote(warning, "Warning") for warning in findings.warnings)
    notes = list(findings.notes)
    for data, prefix in ((findings.data, ""), (findings.test, "Test data: ")):
        for reason, rows in (data.dropped if data else {}).items():
            notes.append(
                f"{prefix}Dropped {count(len(rows), 'row')}, {reason}: {row_listing(rows)}."
            )
    if notes:
        yield Bullets(notes)


def overview(findings: Findings) -> str:
    fitted, held, classes = findings.fitted_rows, findings.held_out_rows, len(findings.classes)
    if findings.of_questions:
        text = (
            f"{findings.rows:,} questions with up to {classes} options. The probes were fitted on "
            f"{fitted:,} and scored on {held:,} others. Options that tie share the credit, and "
            f"chance is {findings.chance:.1%}."
        )
        if findings.data.answers == "first":
            text += " The first option was taken to be right."
        return text
    return (
        f"{findings.rows:,} rows in {classes} classes. The probes were fitted on {fitted:,} "
        f"distinct texts and scored on {held:,} others. The majority baseline is "
        f"{findings.majority_accuracy:.1%} accurate; for balanced accuracy, chance is "
        f"{findings.chance:.1%}."
    )


def changes(findings: Findings) -> Iterator[Block]:
    """Say what has changed since any baseline."""
    question = "What has changed since the baseline?"
    if moved := [one for one in findings.changes or () if one.trend != "same"]:
        yield Paragraph("", question)
        yield Bullets([_change(one) for one in moved])
    elif findings.changes is not None:
        yield Paragraph("Nothing is new, gone, or clearly better or worse.", question)


def _change(change: Change) -> str:
    opening = f"{change.trend.capitalize()}: "
    if change.probe is None:
        shares = f"from {points(change.before)}% to {points(change.after)}%"
        return f"{opening}test rows with a copy in the training data, {shares}."
    if change.new_markers:
        opening += f"{joined(map(repr, change.new_markers), most=5)}, for "
    before = "" if change.before is None else f", and gained {points(change.before)}"
    if change.after is None:
        return f"{opening}the probe {change.probe}, which was not run this time."
    return f"{opening}the probe {change.probe}, which gains {points(change.after)} points{before}."


def _phrases(findings: Findings) -> str:
    found = "; ".join(
        f"{word.text!r} is {spread(word)}"
        if word.productivity is None
        else f"{word.text!r} is in just one option of {word.coverage:.0%} of the questions, and "
        f"that option is right in {word.productivity:.0%} of those"
        for word in findings.words[:3]
    )
    return f"{found}." if findings.markers else f"{found}. They may well belong to the task."


def _copies(findings: Findings) -> str:
    found, parts = findings.duplicates, []
    if found.differ_in:
        return (
            f"Not whole rows: those that share their {listing([findings.data.text_column])} differ "
            f"in {listing(found.differ_in, 3)}. Name that with --context. Until you do, "
            f"{count(found.extra_copies, 'such row')} cannot be counted."
        )
    for number, noun, what, rows in (
        (found.extra_copies, "row", "repeating an earlier text", found.copy_examples),
        (found.conflicting_texts, "text", "with conflicting labels", found.conflict_examples),
        (found.near_copies, "row", "holding a near-copy of another text", found.near_copy_examples),
        (found.test_extra_copies, "test row", "repeating another", []),
        (found.test_overlap, "test row", "also in the training data", [found.overlap_examples]),
        (
            found.test_near_overlap,
            "test row",
            "with a near-copy in the training data",
            [found.near_overlap_examples],
        ),
    ):
        if number:
            example = f" (see {row_listing(rows[0])})" if rows else ""
            parts.append(f"{count(number, noun)} {what}{example}")
    return f"Yes: {'; '.join(parts)}. Copies count once here." if parts else "No."


def _hard(findings: Findings) -> Iterator[Block]:
    hard, held = findings.hard, findings.held_out_rows
    if not hard or not (findings.flagged or findings.models):
        return
    said = [f"The probes together fail on {hard.rows:,} of the {held:,} held-out rows."]
    if 0 < hard.rows < held:
        hardest = row_listing(one.row for one in hard.hardest)
        easiest = row_listing(one.row for one in hard.easiest)
        said.append(f"The hardest are {hardest}, and the easiest {easiest}.")
    said += (
        f"{listing([name])} is {model.hard.accuracy:.1%} accurate on hard rows, against "
        f"{model.accuracy:.1%} on all."
        for name, model in findings.models.items()
        if model.hard and model.hard.rows
    )
    yield Paragraph(" ".join(said), "Which rows are hard?")
    if findings.flagged:
        row = hard.easiest[0]
        yield Quote(row.excerpt, f"The easiest is row {row.row}, labelled {listing([row.label])}")
