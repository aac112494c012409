"""The figures and tables that an audit's page has beyond its summary."""

import math
from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure as Drawing

from helpers.audit.findings import Association, Findings, Use
from helpers.audit.reporting import marker_summary
from helpers.audit.reporting.wording import measure, subjects
from helpers.bias.retention import RetentionCurve
from helpers.report import Block, Figure, Heading, Paragraph, Quote, Table
from helpers.show import plots
from helpers.show.narrow import WIDTH, make_narrow
from helpers.show.theme import COLOURS, panels, shared_legend
from helpers.stats import format_pvalue
from helpers.wording import estimate, joined, points, row_listing

_MOST_PANELS, _QUOTED_PHRASES = 12, 3


def details(findings: Findings) -> Iterator[Block]:
    """Give each section that applies."""
    for section in (_probes, _markers, _words, _rows, _models, _data):
        yield from section(findings)


def _short(text: str, width: int = 28) -> str:
    text = "".join(one if one.isprintable() else " " for one in text)
    return text if len(text) <= width else text[: width - 1] + "…"


def _p(pvalue: float, flagged: bool | None = None, heading: str = "corrected p") -> dict[str, str]:
    cell = {heading: format_pvalue(pvalue).removeprefix("p ").removeprefix("= ")}
    return cell if flagged is None else cell | {"flagged": "yes" if flagged else "no"}


def _probes(findings: Findings) -> Iterator[Block]:
    settings = findings.settings
    yield Heading("The probes")
    yield Paragraph(
        "A probe is a small classifier that sees one thing which should not matter. If it beats "
        "chance on rows that it has not seen, the shortcut exists in the data. That says nothing "
        "yet about any model, and only you can say whether the thing is irrelevant to your task."
    )
    yield Paragraph(f"From the top of the figure, they see {subjects(findings, findings.probes)}.")
    yield Paragraph(
        f"A probe is flagged when its corrected p-value is below {settings.alpha:g} and it beats "
        f"chance by at least {100 * settings.min_effect:g} points. The markers' lead is scaled "
        f"as if there were two classes. The rows were split with the seed {settings.seed}. "
        + (
            "A probe scores each option, and answers with the one that it likes best."
            if findings.of_questions
            else "A phrase that is no marker must gain half of what all the words do. Probes treat "
            "the classes as equally common, so on unbalanced data a real shortcut can have a lower "
            "plain accuracy than the majority class."
        )
    )
    yield _gains(findings)
    yield from _retention(findings)


def _gains(findings: Findings) -> Figure:
    scores = joined(f"{name} {one.balanced_accuracy:.0%}" for name, one in findings.probes.items())
    alt = f"{measure(findings).capitalize()} of each probe: {scores}"
    caption = "How far each probe gets from chance towards a full bag of words, with 95% intervals."
    narrow = _draw_gains(findings)
    make_narrow(narrow)
    return Figure(_draw_gains(findings), alt, caption, narrow)


def _draw_gains(findings: Findings) -> Drawing:
    """Draw each probe's score between chance and the yardstick."""
    probes, whole = findings.probes, findings.yardstick.balanced_accuracy
    drawing, axes = panels(height=1.3 + 0.3 * len(probes))
    level, least = 100 * findings.chance, 100 * findings.settings.min_effect
    axes.axvspan(level, level + least, color=COLOURS["grey"], alpha=0.2, lw=0, label="least effect")
    axes.axvline(level, color=COLOURS["grey"], lw=1, label="chance")
    axes.axvline(100 * whole, color=COLOURS["black"], ls="--", lw=1, label="all words")
    for height, one in enumerate(probes.values()):
        marker, colour = ("s", COLOURS["red"]) if one.flagged else ("o", COLOURS["blue"])
        label = "flagged" if one.flagged else "not flagged"
        axes.hlines(height, *(100 * np.array(one.interval)), color=colour, lw=1.6)
        axes.plot(100 * one.balanced_accuracy, height, marker, color=colour, label=label)
    axes.set_yticks(range(len(probes)), map(_short, probes))
    measured = measure(findings).capitalize()
    axes.set(xlabel=f"{measured} on held-out rows (%)", ylim=(len(probes) - 0.5, -0.5))
    axes.grid(axis="y", visible=False)
    shared_legend(drawing, columns=5)
    return drawing


def _retention(findings: Findings) -> Iterator[Figure]:
    """Draw a retention plot for each probe, a dozen to a figure."""
    curves = {}
    for place, (name, probe) in enumerate(findings.probes.items(), 1):
        one = probe.retention
        n = one.rows or findings.held_out_rows
        retained = np.arange(n + 1) / n
        found = np.interp(retained, np.linspace(0, 1, len(one.found)), one.found)
        title = f"{place}. {_short(name, 24)}\n{_short(one.label, 14)}: AUC {one.auc:.2f}"
        curves[title] = {"probe": RetentionCurve(retained, found, n, one.positives)}
    caption = (
        f"Held-out {'options' if findings.of_questions else 'rows'} in order of each probe's score "
        "for the class named. The further a curve sags below the diagonal, the more the probe "
        "knows about that class."
    )
    for first in range(0, len(curves), _MOST_PANELS):
        titles = list(curves)[first : first + _MOST_PANELS]
        some = {title: curves[title] for title in titles}
        narrow = plots.retention(some, columns=2)
        shared_legend(narrow, columns=2)
        narrow.set_size_inches(WIDTH, 1 + 1.9 * math.ceil(len(some) / 2))
        yield Figure(plots.retention(some), f"Retention plots: {joined(titles)}", caption, narrow)


def _markers(findings: Findings) -> Iterator[Block]:
    if findings.markers[marker_summary.LISTED :]:
        yield Heading("All the markers")
        yield marker_summary.marker_table(findings.markers, "The markers, most informative first.")
    if findings.keywords[marker_summary.LISTED :]:
        yield Heading("All the plain words")
        yield marker_summary.keyword_table(findings.keywords, "")


def _words(findings: Findings) -> Iterator[Block]:
    if not findings.words:
        return
    yield Heading("Words and phrases")
    yield Paragraph(
        "Some of these will be what the task is about. Look for the ones that are not: a "
        "signature, a template, a name, or a trace of how the data was collected."
    )
    rows = [
        {"phrase": one.text, "class": one.label}
        | {"% of that class": points(one.share_in_class)}
        | {"% of the rest": points(one.share_elsewhere)}
        | (
            {"coverage": points(one.coverage), "productivity": points(one.productivity)}
            if findings.of_questions
            else {}
        )
        | _p(one.pvalue)
        | {"example rows": ", ".join(str(example.row) for example in one.examples)}
        for one in findings.words
    ]
    caption = "Words and phrases, by how much they say about a class. Copies count once."
    if findings.of_questions:
        caption += (
            " Coverage is the percentage of questions in which just one option holds the phrase, "
            "and productivity the percentage of those in which that option is right."
        )
    yield Table.of(rows, caption)
    for one in findings.words[:_QUOTED_PHRASES]:
        yield Quote(one.examples[0].excerpt, f"“{one.text}” in row {one.examples[0].row}")


def _rows(findings: Findings) -> Iterator[Block]:
    if not findings.hard:
        return
    yield Heading("Easy and hard rows")
    yield Paragraph(
        "A row's shortcut score is the probability that the probes together give its label, when "
        "they were not fitted on it. A row is hard when they favour another label. A model that "
        "leans on a shortcut does well on the easy rows and badly on the hard ones."
    )
    for end, rows in (("easiest", findings.hard.easiest), ("hardest", findings.hard.hardest)):
        cells = [[str(one.row), one.label, f"{one.shortcut:.2f}", one.excerpt] for one in rows]
        yield Table(["row", "label", "score", "text"], cells, f"The {end} of the held-out rows.")


def _models(findings: Findings) -> Iterator[Block]:
    if not findings.models:
        return
    yield Heading("The models")
    yield Paragraph(
        "A model can be associated with a probe and yet be blind to it, when both follow something "
        "else in the text. The control shows how much association arises in that way."
    )
    scored = [
        {"model": name, "rows": f"{one.rows:,}", "accuracy": points(one.accuracy)}
        | {"hard rows": f"{one.hard.rows:,}", "on those": points(one.hard.accuracy)}
        for name, one in findings.models.items()
        if one.hard
    ]
    pairs = [
        {"first": one.first, "second": one.second, "rows": f"{one.rows:,}"}
        | {"first less second": estimate(one.difference, one.interval, signed=True)}
        | _p(one.pvalue)
        for one in findings.comparisons
    ]
    groups = [
        {"model": one.model, "column": one.column, "group": one.group, "rows": f"{one.rows:,}"}
        | {"accuracy (95% interval)": estimate(one.accuracy, one.interval)}
        | {"gap": points(one.gap, signed=True), **_p(one.pvalue, one.flagged)}
        for one in findings.by_group
    ]
    tables = [
        Table.of(scored, "Accuracy (%) on all the rows, and on the hard ones."),
        *(_association(model, found) for model, found in findings.association.items()),
        *(_use(findings, findings.use) if findings.use else ()),
        Table.of(pairs, "Paired tests of accuracy, in points, with 95% intervals."),
        Table.of(groups, "Accuracy (%) by group. The gap is against all the other rows."),
    ]
    yield from (table for table in tables if table.rows)


def _association(model: str, found: dict[str, Association]) -> Table:
    def auc(one: Association) -> str:
        if one.auc is None or one.interval is None:
            return "-"
        return f"{one.auc:.3f} ({one.interval[0]:.3f} to {one.interval[1]:.3f})"

    rows = [
        {"probe": name, "AUC (95% interval)": auc(one)}
        | {"control's AUC": "-" if one.control_auc is None else f"{one.control_auc:.3f}"}
        | _p(one.pvalue, one.flagged)
        | {"accuracy where it helps": points(one.helps.accuracy)}
        | {"where it misleads": points(one.misleads.accuracy)}
        for name, one in found.items()
    ]
    caption = (
        f"The predictions of “{model}” against each probe, within gold classes. An AUC of 0.5 is "
        "no association. The control is a bag of words without those that the probes read. A "
        "probe helps where it favours the true class, and misleads where it favours another."
    )
    return Table.of(rows, caption)


def _use(findings: Findings, use: Use) -> Iterator[Table]:
    pushes = [
        {"cue": name, "towards": one.label or "-"}
        | {"push (95% interval)": estimate(one.effect, one.interval, signed=True)}
        | _p(one.pvalue, one.flagged, "p")
        for name, one in use.cues.items()
    ]
    again = [
        {"asked": how, measure(findings): estimate(one.balanced_accuracy, one.interval)}
        | {"answers changed": points(one.changed)}
        for how, one in (("without the context", use.without_context), ("reordered", use.reordered))
        if one
    ]
    yield Table.of(pushes, "How far editing each flagged cue moves the probability, in points.")
    yield Table.of(again, "The model asked again, in per cent, with 95% intervals.")


def _data(findings: Findings) -> Iterator[Block]:
    label, text = findings.data.label_column, findings.data.text_column
    caption = f"The classes in the column “{label}”. The texts are in “{text}”."
    if findings.of_questions:
        caption = f"How often the right option is at each place. The options are in “{text}”."
    yield Heading("The data")
    yield Table(["class", "rows"], [[c, f"{n:,}"] for c, n in findings.classes.items()], caption)
    for what, examples in (
        ("A repeated text", findings.duplicates.copy_examples),
        ("A text with conflicting labels", findings.duplicates.conflict_examples),
        ("Near-copies", findings.duplicates.near_copy_examples),
    ):
        yield from (Paragraph(f"{what}: {row_listing(numbers)}.") for numbers in examples)
