"""The parts of an audit's HTML report. Each takes the figures that `Audit.to_dict` gives."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from helpers.audit import summary
from helpers.audit.steps import next_steps
from helpers.audit.summary import Report
from helpers.bias.retention import RetentionCurve
from helpers.data.files.report import row_listing
from helpers.show import plots
from helpers.show.prose import interval, listed, percent
from helpers.show.theme import COLOURS, panels, shared_legend
from helpers.stats import format_pvalue
from helpers.text.words import tokenise

Block = tuple[str, Any, dict[str, Any]]  # its kind, its content, and the options for showing it
Blocks = Iterator[Block]

PARTS: dict[str, Callable[..., Blocks]] = {}
_MOST_PANELS = 12


def _part(blocks: Callable[..., Blocks]) -> Callable[..., Blocks]:
    PARTS[blocks.__name__] = blocks
    return blocks


def _sentence(text: str, title: str = "") -> Block:
    return "sentence", text, {"title": title}


def _table(rows: list[dict[str, Any]], caption: str, source: str | None, **how: Any) -> Block:
    cells = pd.DataFrame(rows, dtype=object).fillna("–")
    return "table", cells, {"caption": caption, "source": source, **how}


def _source(report: Report) -> str:
    return (
        f"Computed now: {report['fitted_rows']:,} rows fitted, {report['held_out_rows']:,} held "
        f"out, seed {report['settings']['seed']}."
    )


def _short(text: str, width: int = 28) -> str:
    text = "".join(one if one.isprintable() else " " for one in text)
    return text if len(text) <= width else text[: width - 1] + "…"


def _tested(one: Mapping[str, Any], heading: str = "corrected p") -> dict[str, str]:
    flag = {"flagged": "yes" if one["flagged"] else "no"} if "flagged" in one else {}
    cell = {heading: format_pvalue(one["pvalue"]).removeprefix("p ").removeprefix("= ")}
    return cell if "verdict" in one else cell | flag


def _points(value: float | None) -> str | None:
    return None if value is None else percent(value)


@_part
def verdicts(report: Report) -> Blocks:
    """Show the answer to each question, then any warnings."""
    for question, answer in summary.verdicts(report):
        yield _sentence(answer, question)
    for warning in report["warnings"]:
        yield "passage", warning, {"title": "Warning"}


@_part
def gains(report: Report) -> Blocks:
    """Draw each probe's balanced accuracy between chance and the yardstick."""
    probes, whole = report["probes"], report["yardstick"]["balanced_accuracy"]
    drawing, axes = panels(height=1.3 + 0.3 * len(probes))
    level, least = 100 * report["chance"], 100 * report["settings"]["min_effect"]
    axes.axvspan(level, level + least, color=COLOURS["grey"], alpha=0.2, lw=0, label="too small")
    axes.axvline(level, color=COLOURS["grey"], lw=1, label="chance")
    axes.axvline(100 * whole, color=COLOURS["black"], ls="--", lw=1, label="all words")
    for height, one in enumerate(probes.values()):
        marker, colour = ("s", COLOURS["red"]) if one["flagged"] else ("o", COLOURS["blue"])
        label = "flagged" if one["flagged"] else "not flagged"
        axes.hlines(height, *(100 * np.array(one["interval"])), color=colour, lw=1.6)
        axes.plot(100 * one["balanced_accuracy"], height, marker, color=colour, label=label)
    axes.set_yticks(range(len(probes)), map(_short, probes))
    measure = summary.measure(report).capitalize()
    axes.set(xlabel=f"{measure} on held-out rows (%)", ylim=(len(probes) - 0.5, -0.5))
    axes.grid(axis="y", visible=False)
    shared_legend(drawing, columns=5)
    caption = (
        "How far each probe gets from chance towards a full bag of words, with 95% intervals. A "
        "gain within the shaded strip is too small to be flagged."
    )
    scores = listed(f"{name} {one['balanced_accuracy']:.0%}" for name, one in probes.items())
    alt = f"{measure} of each probe: {scores}"
    yield "figure", drawing, {"caption": caption, "alt": alt, "source": _source(report)}


@_part
def probes(report: Report) -> Blocks:
    """Tabulate the probes, largest effect first, above the yardstick and the baseline."""
    heading = f"{summary.measure(report)} (95% interval)"
    rows = [
        {
            "probe": _short(name + f": “{one['text']}”" if one.get("text") else name),
            "verdict": summary.VERDICTS.get(one.get("verdict"), "the yardstick"),
            "accuracy": percent(one["accuracy"]),
            heading: interval(one["balanced_accuracy"], one["interval"]),
            "share of gain": _points(one.get("share_of_gain")),
            **_tested(one),
        }
        for name, one in [*report["probes"].items(), ("all words", report["yardstick"])]
    ]
    majority, chance = percent(report["majority_accuracy"]), percent(report["chance"])
    baseline = ["majority class", None, majority, chance]
    caption = (
        "The probes, in per cent. The share of gain is a probe's lead over chance as a share of "
        "the yardstick's."
    )
    if summary.of_questions(report):
        rows = [{key: row[key] for key in row if key != "accuracy"} for row in rows]
        baseline = ["chance", None, chance]
    else:
        caption += (
            " Probes treat the classes as equally common, so on unbalanced data a real shortcut "
            "can have a lower plain accuracy than the majority class."
        )
    yield _table([*rows, dict(zip(rows[0], baseline, strict=False))], caption, _source(report))


@_part
def retention(report: Report) -> Blocks:
    """Draw a retention plot for each probe, a dozen to a figure."""
    curves = {}
    for place, (name, probe) in enumerate(report["probes"].items(), 1):
        one = probe["retention"]
        n = one.get("rows", report["held_out_rows"])
        retained = np.arange(n + 1) / n
        found = np.interp(retained, np.linspace(0, 1, len(one["found"])), one["found"])
        title = f"{place}. {_short(name, 24)}\n{_short(one['label'], 14)}: AUC {one['auc']:.2f}"
        curves[title] = {"probe": RetentionCurve(retained, found, n, one["positives"])}
    caption = (
        f"Held-out {'options' if summary.of_questions(report) else 'rows'} in order of each "
        "probe's score for the class named. The further a curve sags below the diagonal, the more "
        "the probe knows about that class."
    )
    for first in range(0, len(curves), _MOST_PANELS):
        titles = list(curves)[first : first + _MOST_PANELS]
        how = {"caption": caption, "alt": f"Retention plots: {listed(titles)}"}
        drawing = plots.retention({title: curves[title] for title in titles})
        yield "figure", drawing, how | {"source": _source(report)}


@_part
def words(report: Report, *, most: int = 20, examples: int = 3) -> Blocks:
    """Tabulate the phrases that give a class away, and quote rows for the first few."""
    if not (found := report["words"][:most]):
        yield _sentence(
            "No word or phrase is significant, after correcting for how many were tried."
        )
        return
    rows = [
        {
            "phrase": one["text"],
            "class": one["label"],
            "% of that class": percent(one["share_in_class"]),
            "% of the rest": percent(one["share_elsewhere"]),
            **{key: _points(one[key]) for key in ("coverage", "productivity") if key in one},
            **_tested(one),
            "example rows": ", ".join(str(example["row"]) for example in one["examples"]),
        }
        for one in found
    ]
    caption = "Words and phrases, by how much they say about a class."
    if summary.of_questions(report):
        caption += (
            " Coverage is the percentage of questions in which just one option holds the phrase, "
            "and productivity the percentage of those in which that option is right."
        )
    yield _table(rows, caption, "Computed now, on one copy of each text.", wrap=True)
    for one in found[:examples]:
        example = one["examples"][0]
        title = f"Row {example['row']}, {one['label']}"
        yield "passage", example["excerpt"], {"title": title, "mark": tokenise(one["text"])}


@_part
def rows(report: Report) -> Blocks:
    """Quote the held-out rows that the probes find easiest, and hardest."""
    for end in ("easiest", "hardest") if "hard" in report else ():
        quoted = [
            {"row": str(one["row"]), "label": one["label"], "score": f"{one['shortcut']:.2f}"}
            | {"text": one["excerpt"]}
            for one in report["hard"][end]
        ]
        yield _table(quoted, f"The {end} of the held-out rows.", None, wrap=True)


@_part
def association(report: Report) -> Blocks:
    """Tabulate each model against each probe."""
    for model, found in report["association"].items():
        rows = [
            {
                "probe": _short(name),
                "AUC (95% interval)": one["interval"]
                and interval(one["auc"], one["interval"], points=False),
                "control's AUC": None
                if one["control_auc"] is None
                else f"{one['control_auc']:.3f}",
                **_tested(one),
                "accuracy where it helps": _points(one["helps"]["accuracy"]),
                "where it misleads": _points(one["misleads"]["accuracy"]),
            }
            for name, one in found.items()
        ]
        caption = (
            f"The predictions of “{model}” against each probe, within gold classes. An AUC of 0.5 "
            "is no association. The control is a bag of words without those that the probes read. "
            "A probe helps where it favours the true class, and misleads where it favours another."
        )
        yield _table(rows, caption, _source(report))


@_part
def models(report: Report) -> Blocks:
    """Show what there is to say about models: accuracy, association, use, and the rest."""
    scored = [
        {"model": _short(name), "rows": f"{one['rows']:,}", "accuracy": percent(one["accuracy"])}
        | {"hard rows": f"{one['hard']['rows']:,}", "on those": _points(one["hard"]["accuracy"])}
        for name, one in report["models"].items()
        if "hard" in one
    ]
    pushes = [
        {"cue": _short(name), "towards": one["label"]}
        | {"push (95% interval)": interval(one["effect"], one["interval"], signed=True)}
        | _tested(one, "p")
        for name, one in (report["use"] or {}).get("cues", {}).items()
    ]
    pairs = [
        {"first": one["first"], "second": one["second"], "rows": f"{one['rows']:,}"}
        | {"first less second": interval(one["difference"], one["interval"], signed=True)}
        | _tested(one)
        for one in report["comparisons"]
    ]
    groups = [
        {key: one[key] for key in ("model", "column", "group")}
        | {"rows": f"{one['rows']:,}"}
        | {"accuracy (95% interval)": interval(one["accuracy"], one["interval"])}
        | {"gap": percent(one["gap"], signed=True), **_tested(one)}
        for one in report["by_group"]
    ]
    again = [
        {"asked": how, summary.measure(report): interval(one["balanced_accuracy"], one["interval"])}
        | {"answers changed": percent(one["changed"])}
        for key, how in (("without_context", "without the context"), ("reordered", "reordered"))
        if (one := (report["use"] or {}).get(key))
    ]
    if scored:
        yield _table(scored, "Accuracy (%) on all the rows, and on the hard ones.", None)
    yield from association(report)
    for found, caption in (
        (pushes, "How far editing each flagged cue moves the model's probability, in points."),
        (again, "The model asked again, in per cent, with 95% intervals."),
        (pairs, "Paired tests of accuracy, in points, with 95% intervals."),
        (groups, "Accuracy (%) by group. The gap is against all the other rows."),
    ):
        if found:
            yield _table(found, caption, "Computed now.", wrap=True)


@_part
def data(report: Report) -> Blocks:
    """Show the classes, the repeated texts, and what was guessed and dropped."""
    sizes = [{"class": _short(name, 60), "rows": f"{n:,}"} for name, n in report["classes"].items()]
    label, text = report["data"]["label_column"], report["data"]["text_column"]
    caption = f"The classes in the column “{label}”. The texts are in “{text}”."
    if summary.of_questions(report):
        caption = f"How often the right option is at each place. The options are in “{text}”."
    yield _table(sizes, caption, None)
    for key, what in (
        ("copy", "A repeated text"),
        ("conflict", "A text with conflicting labels"),
        ("near_copy", "Near-copies"),
    ):
        for numbers in report["duplicates"].get(f"{key}_examples", []):
            yield _sentence(f"{what}: {row_listing(numbers)}.")
    yield from map(_sentence, summary.reading(report))


@_part
def steps(report: Report) -> Blocks:
    """Show what to do next, as commands."""
    for step in next_steps(report):
        yield "command", step["command"], {"title": step["why"]}
