"""An audit in plain words. The terminal and the top of the page show these same blocks."""

import shlex
from collections.abc import Iterator

from helpers.audit.findings import Change, Findings, Gain, ListedMarker
from helpers.audit.reporting import model_summary
from helpers.audit.reporting.commands import with_flag
from helpers.audit.reporting.wording import (
    called,
    is_ordinary,
    measure,
    spread,
    subject,
    subjects,
    verdict,
)
from helpers.report import Block, Bullets, Paragraph, Quote, Table
from helpers.stats import format_pvalue
from helpers.wording import count, joined, listing, points, row_listing

LISTED_MARKERS = 10
_STOP_WORDS = (
    "Do not delete them: some carry meaning, and your model will meet them anyway. Test the model "
    "on them, with --model or predict=. If an edit to them moves it, change how it is trained, as "
    "in the book's chapter on mitigation, and judge it on texts from another source."
)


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
    yield from existence(findings)
    yield probe_table(findings)
    yield from changes(findings)
    yield from _markers(findings)
    yield from about_stop_words(findings)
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


def leaders(findings: Findings) -> list[str]:
    """Name one probe for each finding, the strongest first.

    Markers are sure and can be removed, so they yield only to a probe that settles most rows.
    """

    def is_urgent(name: str) -> bool:
        probe = findings.probes[name]
        return bool(probe.items) or probe.gain > (1 - findings.chance) / 2

    own = [name for name, probe in findings.flagged.items() if not probe.same_as]
    return sorted(own, key=lambda name: not is_urgent(name))


def existence(findings: Findings) -> Iterator[Block]:
    question = "Does a shortcut exist in the data?"
    if found := [_finding(findings, name) for name in leaders(findings)]:
        guessed = "answer" if findings.of_questions else "label"
        yield Paragraph(f"Yes: the {guessed} can be guessed from {found[0]}", question)
        if len(found) > 1:
            yield Bullets([f"Also from {one}" for one in found[1:]])
    else:
        yield Paragraph(_no_flag(findings), question)
    if rest := " ".join(_other_verdicts(findings)):
        yield Paragraph(rest)


def _finding(findings: Findings, name: str) -> str:
    probe, chance = findings.probes[name], findings.chance
    form = ".0%" if probe.gain >= 0.02 else ".1%"
    text = (
        f"{subject(findings, name)}: {probe.balanced_accuracy:{form}} against {chance:{form}} by "
        f"chance, a gain of {points(probe.gain)} points."
    )
    if probe.items:
        text += f" {'The first' if len(probe.items) > 1 else 'It'} is {spread(probe.items[0])}."
    if probe.rests_on:
        signs = "; ".join(f"{sign.text}, {spread(sign)}" for sign in probe.rests_on)
        text += f" This rests most on {signs}."
    echoes = [other for other, one in findings.probes.items() if one.same_as == name]
    if probe.items:  # the best phrase is then one of the markers, and needs no second mention
        echoes = [other for other in echoes if not findings.probes[other].text]
    if echoes:
        who = "Other probes see" if len(echoes) > 1 else "Another probe sees"
        text += (
            f" {who} the same thing, and most of the gain goes when this is removed: "
            f"{subjects(findings, echoes)}."
        )
    return text


def _no_flag(findings: Findings) -> str:
    unclear = [name for name, probe in findings.probes.items() if probe.verdict == "unclear"]
    if markers := [name for name, probe in findings.probes.items() if probe.items]:
        return (
            f"Perhaps. The fitted rows point to {subjects(findings, markers)}, but on the held-out "
            "rows the gain is not both significant and large enough."
        )
    if unclear:
        return (
            "None was found, but there are too few rows to tell for "
            f"{subjects(findings, unclear)}: a gain of {100 * findings.settings.min_effect:g} "
            "points over chance, or more, could have been missed."
        )
    return "None was found: no probe is flagged."


def _other_verdicts(findings: Findings) -> Iterator[str]:
    ranked = list(findings.flagged)
    if ranked and leaders(findings) != ranked[:1]:
        strongest = findings.probes[ranked[0]]
        yield (
            f"The strongest finding is {subject(findings, ranked[0])}, by "
            f"{points(strongest.gain)} points of {measure(findings)}"
            + (", though it only echoes a finding above." if strongest.same_as else ".")
        )
    for name, probe in findings.probes.items():
        if is_ordinary(findings, probe):
            yield (
                f"Not flagged: {subject(findings, name)}, which gains {points(probe.gain)} points "
                "but is no marker, since it turns up in other classes as a word of the task does."
            )
    if inverted := [name for name, one in findings.probes.items() if one.verdict == "inverted"]:
        yield (
            f"Clearly below chance: {subjects(findings, inverted)}. What marks a class in the "
            "fitted rows marks another in the held-out ones, and would mislead a model."
        )
    if blind := [name for name, one in findings.probes.items() if one.verdict == "blind"]:
        yield f"Blind, with nothing to see in these rows: {subjects(findings, blind)}."


def probe_table(findings: Findings) -> Table:
    def row(name: str, one: Gain, share: float | None, judged: str) -> dict[str, str]:
        score = f"{one.balanced_accuracy:.1%} ({' to '.join(map(points, one.interval))})"
        scores = {"accuracy": f"{one.accuracy:.1%}", "balanced (95% interval)": score}
        return {
            "probe": name,
            **({"accuracy (95% interval)": score} if findings.of_questions else scores),
            "of gain": "-" if share is None else f"{share:z.0%}",
            "corrected": format_pvalue(one.pvalue),
            "verdict": judged,
        }

    rows = [
        row(name, probe, probe.share_of_gain, verdict(findings, probe))
        for name, probe in findings.probes.items()
    ]
    whole = row("(all words)", findings.yardstick, None, "the yardstick")
    caption = "“Of gain” is a probe's lead over chance, as a share of the yardstick's."
    return Table.of([*rows, whole], caption)


def _markers(findings: Findings) -> Iterator[Block]:
    if not (markers := findings.markers):
        return
    yield Paragraph(
        "Only you can tell. A marker nearly decides a class, and no count can tell a trace of how "
        "the data was gathered from a keyword of the task. Remove the first kind with clean, and "
        "accept the second with --allow.",
        "Do the markers belong to the task?",
    )
    more = f"The first {LISTED_MARKERS} of {len(markers)}. The page and the JSON list them all."
    yield marker_table(markers[:LISTED_MARKERS], more if len(markers) > LISTED_MARKERS else "")


def marker_table(markers: list[ListedMarker], caption: str) -> Table:
    """List markers, each with the option of `clean` that removes it."""

    def option(marker: ListedMarker) -> str:
        words = []
        for phrase in marker.remove:
            words += with_flag("--remove", phrase)
        for pattern in marker.remove_pattern:
            words += with_flag("--remove-pattern", pattern)
        return shlex.join(words) or "none: it carries meaning"

    rows = [
        {
            "marker": called(marker),
            "class": marker.label,
            "in it": f"{marker.share_in_class:.0%}",
            "elsewhere": f"{marker.share_elsewhere:.1%}",
            "to clean": option(marker),
        }
        for marker in markers
    ]
    return Table.of(rows, caption)


def about_stop_words(findings: Findings) -> Iterator[Block]:
    """Say what can be done if the stop words are a finding, since `clean` is no cure for them."""
    if "stopwords" in leaders(findings) and not findings.use:
        yield Paragraph(_STOP_WORDS, "What can be done about the stop words?")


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
