"""What the probes and the markers show, in plain words."""

from collections.abc import Iterator

from helpers.audit.findings import Findings, Gain, Probe
from helpers.audit.reporting.wording import (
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

_OWN_WORDS = "word_list"
_WORTH_TELLING = 0.05  # of a gain on the training rows alone
_STOP_WORDS = (
    "Do not delete them: some carry meaning, and your model will meet them anyway. Test the model "
    "on them, with --model or predict=. If an edit to them moves it, change how it is trained, as "
    "in the book's chapter on mitigation, and judge it on texts from another source."
)


def leaders(findings: Findings) -> list[str]:
    """Name one probe for each finding, the strongest first.

    The user's own words come before all. Markers are sure and can be removed, so they yield only
    to a probe that settles most rows.
    """

    def rank(name: str) -> tuple[bool, bool, float]:
        probe = findings.probes[name]
        is_urgent = bool(probe.items) or own_gain(probe) > (1 - findings.chance) / 2
        return name != _OWN_WORDS, not is_urgent, -own_gain(probe)

    own = [name for name, one in findings.flagged.items() if not one.same_as or name == _OWN_WORDS]
    return sorted(own, key=rank)


def own_gain(probe: Probe) -> float:
    """Give a probe's gain, less what it owes to the markers."""
    without = probe.gain_without_markers
    return probe.gain if without is None else min(without, probe.gain)


def verdict_on_data(findings: Findings) -> Iterator[Block]:
    """Say whether a shortcut exists. The summary of `clean` uses this too."""
    question = "Does a shortcut exist in the data?"
    unseen = _only_in_training(findings)
    found = [_training_finding(findings, name) for name in unseen]
    held_out = [_finding(findings, name) for name in leaders(findings)]
    at = 1 if _OWN_WORDS in findings.flagged else 0
    if found := [*held_out[:at], *found, *held_out[at:]]:
        guessed = "answer" if findings.of_questions else "label"
        yield Paragraph(f"Yes: the {guessed} can be guessed from {found[0]}", question)
        if len(found) > 1:
            yield Bullets([f"Also from {one}" for one in found[1:]])
    else:
        yield Paragraph(_no_flag(findings), question)
    if rest := " ".join(_other_verdicts(findings)):
        yield Paragraph(rest)


def _only_in_training(findings: Findings) -> list[str]:
    """Name the probes that gain far more on the training rows than on the test rows."""
    gains = {
        name: worst.gain
        for name, worst in findings.shortcuts.items()
        if findings.probes[name].gain < worst.gain / 2 and worst.gain >= _WORTH_TELLING
    }
    ranked = sorted(gains, key=lambda name: (not findings.probes[name].items, -gains[name]))
    return ranked[:1]  # the others most likely see the same thing


def _training_finding(findings: Findings, name: str) -> str:
    probe = findings.probes[name]
    assert probe.in_training
    test_rows = "have it reversed" if probe.verdict == "inverted" else "do not bear it out"
    return (
        f"{subject(findings, name)} in the training rows: "
        f"{probe.in_training.balanced_accuracy:.0%} against {findings.chance:.0%} by chance. The "
        f"test rows {test_rows} ({probe.balanced_accuracy:.0%}), so a model that learns it will "
        "be let down."
    )


def _finding(findings: Findings, name: str) -> str:
    probe, chance = findings.probes[name], findings.chance
    form = ".0%" if probe.gain >= 0.02 else ".1%"
    text = (
        f"{subject(findings, name)}: {probe.balanced_accuracy:{form}} against {chance:{form}} by "
        f"chance, a gain of {points(probe.gain)} points."
    )
    if probe.items:
        text += f" {'The first' if len(probe.items) > 1 else 'It'} is {spread(probe.items[0])}."
    if own_gain(probe) < probe.gain - findings.settings.min_effect:
        text += f" Without the markers it gains {points(own_gain(probe))}."
    if probe.rests_on:
        signs = "; ".join(f"{sign.text}, {spread(sign)}" for sign in probe.rests_on)
        text += f" This rests most on {signs}."
    echoes = [other for other, one in findings.probes.items() if one.same_as == name]
    echoes = [other for other in echoes if other != _OWN_WORDS]  # which has been named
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
    if findings.keywords:
        return "Perhaps. No probe is flagged, but some plain words below nearly decide a class."
    if unclear:
        return (
            "None was found, but there are too few rows to tell for "
            f"{subjects(findings, unclear)}: a gain of {100 * findings.settings.min_effect:g} "
            "points over chance, or more, could have been missed."
        )
    return "None was found: no probe is flagged."


def _other_verdicts(findings: Findings) -> Iterator[str]:
    listed = findings.probes.get(_OWN_WORDS)
    if listed and not listed.flagged:
        yield (
            f"The words on your list are not flagged: they gain {points(listed.gain)} points "
            f"({verdict(findings, listed)})."
        )
    named = leaders(findings)
    strongest = max(named, key=lambda name: own_gain(findings.probes[name]), default=None)
    if strongest and strongest != named[0]:
        yield (
            f"The strongest finding is {subject(findings, strongest)}, by "
            f"{points(own_gain(findings.probes[strongest]))} points of {measure(findings)}."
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
        for name, probe in sorted(findings.probes.items(), key=lambda item: item[0] != _OWN_WORDS)
    ]
    whole = row("(all words)", findings.yardstick, None, "the yardstick")
    caption = "“Of gain” is a probe's lead over chance, as a share of the yardstick's."
    return Table.of([*rows, whole], caption)


def about_stop_words(findings: Findings) -> Iterator[Block]:
    """Say what can be done if the stop words are a finding, since `clean` is no cure for them."""
    if "stopwords" in leaders(findings) and not findings.use:
        yield Paragraph(_STOP_WORDS, "What can be done about the stop words?")
