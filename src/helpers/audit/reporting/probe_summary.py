"""What the probes and the markers show, in plain words."""

import shlex
from collections.abc import Iterator

from helpers.audit.findings import Findings, Gain, ListedMarker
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
from helpers.report import Block, Bullets, Paragraph, Table
from helpers.stats import format_pvalue
from helpers.wording import points

LISTED_MARKERS = 10
_STOP_WORDS = (
    "Do not delete them: some carry meaning, and your model will meet them anyway. Test the model "
    "on them, with --model or predict=. If an edit to them moves it, change how it is trained, as "
    "in the book's chapter on mitigation, and judge it on texts from another source."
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


def verdict_on_data(findings: Findings) -> Iterator[Block]:
    """Say whether a shortcut exists. The summary of `clean` uses this too."""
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


def about_markers(findings: Findings) -> Iterator[Block]:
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
