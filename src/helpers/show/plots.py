"""The figures that several chapters draw."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from itertools import cycle, product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.bias.pushing import Placebos
from helpers.bias.retention import RetentionCurve
from helpers.results.reporting.rankings import System
from helpers.results.reporting.scale import Scale
from helpers.show.theme import COLOURS, palette, panels, shared_legend
from helpers.show.words import word_plot
from helpers.stats import Result

_DASHES = ("-", "--", "-.", (0, (1, 1)), (0, (5, 1)))
_MARKERS = "osD^vP"


def retention(
    curves: Mapping[str, Mapping[str, RetentionCurve]], *, gap: bool = False, columns: int = 3
) -> Figure:
    """Draw a panel for each title, with a line for each name.

    The first curve of a panel sets its full-bias line and its band. With `gap`, each curve is
    drawn less the no-bias line, which magnifies small differences.
    """
    columns = min(columns, len(curves))
    rows = math.ceil(len(curves) / columns)
    height = (2.35 * rows if columns > 2 else 3.2 * rows) + 0.75
    figure, grid = panels(rows, columns, height=height, sharex=True, sharey=True, squeeze=False)
    for axes, (title, lines) in zip(grid.flat, curves.items(), strict=False):
        _retention_panel(axes, lines, gap)
        axes.set_title(title)
    for unused in grid.flat[len(curves) :]:
        unused.set_visible(False)
    if columns == 1:
        figure.set_figwidth(5.2)
    measure = "Found, less the no-bias line" if gap else "Fraction of positives found"
    figure.supylabel(measure, fontsize="medium")
    for axes in grid.flat[max(0, len(curves) - columns) : len(curves)]:
        axes.set_xlabel("Fraction retained")
        axes.tick_params(labelbottom=True)
    shared_legend(figure, columns=2 if columns == 1 else 4)
    return figure


def _retention_panel(axes: Axes, lines: Mapping[str, RetentionCurve], gap: bool) -> None:
    first = next(iter(lines.values()))
    for (name, colour), dashes in zip(palette(lines).items(), cycle(_DASHES), strict=False):
        curve = lines[name]
        found = curve.found - curve.no_bias if gap else curve.found
        axes.plot(curve.retained, found, ls=dashes, color=colour, label=name, lw=1.5, zorder=3)
    base = first.no_bias if gap else 0
    low, high = first.chance_band()
    grey = COLOURS["grey"]
    axes.plot(first.retained, first.no_bias - base, color=grey, linewidth=1, label="no bias")
    axes.fill_between(
        first.retained, low - base, high - base, color=grey, alpha=0.35, lw=0, label="chance (95%)"
    )
    if not gap:
        axes.plot(first.retained, first.full_bias, ":", color=COLOURS["black"], label="full bias")
        axes.set(ylim=(-0.01, 1.01), yticks=[0, 0.5, 1])
    axes.set(xlim=(-0.03, 1.03))
    axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])


def estimates(
    axes: Axes, results: Mapping[Any, Result], *, scale: float = 100, reference: float | None = 0
) -> None:
    """Draw tests' effects with their intervals. A key is a row, or a series and a row."""
    rows = [
        (
            *(key if isinstance(key, tuple) else ("", key)),
            *scale * np.array([r.effect, *r.interval]),
        )
        for key, r in results.items()
    ]
    table = pd.DataFrame(rows, columns=["series", "row", "value", "low", "high"])
    dots(axes, table, label="", reference=reference)


def band(axes: Axes, results: pd.Series, look: str, *, label: str) -> None:
    """Draw tests' effects in points against their index, as a line in a band of intervals."""
    effects, lows, highs = 100 * np.array([(r.effect, *r.interval) for r in results]).T
    (line,) = axes.plot(results.index, effects, look, markersize=4, label=label)
    axes.fill_between(results.index, lows, highs, color=line.get_color(), alpha=0.15, lw=0)
    axes.axhline(0, color=COLOURS["grey"], linewidth=1)


def score_intervals(systems: Sequence[System], scale: Scale) -> Figure:
    """Draw each system's score and interval under its name, narrowly enough for a phone."""
    scores = scale.factor * np.array([(one.score, *one.interval) for one in systems])
    table = pd.DataFrame(scores, columns=["value", "low", "high"])
    figure, axes = panels(height=0.9 + 0.38 * len(systems))
    figure.set_figwidth(3.8)
    label = f"{textwrap.fill(scale.title, 40)}\n{scale.direction}"
    dots(axes, table.assign(row=table.index, series=""), label=label)
    for row, one in enumerate(systems):
        name = " ".join(str(one.system).split())
        shown = name if len(name) <= 41 else f"{name[:20]}…{name[-20:]}"
        axes.text(0.01, row - 0.22, shown, size=9.5, transform=axes.get_yaxis_transform())
    axes.set(yticks=[], ylim=(len(systems) - 0.6, -0.7))
    axes.locator_params(axis="x", nbins=5)
    axes.tick_params(labeltop=len(systems) > 10)
    return figure


def placebos(axes: Axes, pushes: Mapping[str, Placebos], *, scale: float = 100) -> None:
    """Draw a row for each system: its placebos in grey, and its real push in its own colour."""
    for height, (name, colour) in enumerate(palette(pushes).items()):
        others = scale * pushes[name].others
        axes.plot(others, np.full(len(others), height), "o", color=COLOURS["grey"], alpha=0.4)
        axes.plot(scale * pushes[name].real, height, "D", color=colour, markersize=9)
    axes.set_yticks(range(len(pushes)), list(pushes))
    axes.set(ylim=(len(pushes) - 0.5, -0.5))
    axes.grid(axis="y", visible=False)


def habits(effects: pd.DataFrame, leans: pd.DataFrame, system: str) -> Figure:
    """Draw words' effects on a model from each source (rows) against their leans in each."""
    shape = effects.shape[1], leans.shape[1]
    figure, grid = panels(*shape, height=0.2 + 2.8 * shape[0], sharey="row", squeeze=False)
    for axes, (source, corpus) in zip(grid.flat, product(effects, leans), strict=True):
        colour = palette([system])[system] if source == corpus else COLOURS["grey"]
        word_plot(axes, leans[corpus], effects[source], colour=colour)
        rho = effects[source].corr(leans[corpus], method="spearman")
        axes.set(title=f"Trained on {source}", xlabel=f"Lean in {corpus} (correlation {rho:.2f})")
    for axes in grid[:, 0]:
        axes.set_ylabel("Effect on the log-odds")
    return figure


def dots(axes: Axes, table: pd.DataFrame, *, label: str, reference: float | None = None) -> None:
    """Draw estimates with intervals, from columns `row`, `series`, `value`, `low` and `high`."""
    rows, series = list(table["row"].unique()), list(table["series"].unique())
    spread = min(0.2, 0.6 / len(series)) * (np.arange(len(series)) - (len(series) - 1) / 2)
    for (name, colour), shift, marker in zip(
        palette(series).items(), spread, cycle(_MARKERS), strict=False
    ):
        part = table[table["series"] == name]
        heights = np.array([rows.index(row) for row in part["row"]]) + shift
        axes.hlines(heights, part["low"], part["high"], color=colour, linewidth=1.4)
        axes.plot(part["value"], heights, marker, color=colour, markersize=5, label=name)
    if reference is not None:
        axes.axvline(reference, color=COLOURS["grey"], linewidth=1)
    axes.set_yticks(range(len(rows)), rows)
    axes.set(xlabel=label, ylim=(len(rows) - 0.5, -0.5))
    axes.grid(axis="y", visible=False)


def accusations(table: pd.DataFrame, groups: Sequence[str]) -> Figure:
    """Draw a panel for each `recipe`, with how often each `judge` has `accused` each `group`."""
    figure, grid = panels(1, 2, height=1.3 + 0.42 * len(groups), sharex=True, sharey=True)
    shares = table.set_index("group").loc[list(groups)].reset_index(names="row")
    shares[["value", "low", "high"]] = 100 * shares[["accused", "low", "high"]]
    shares["series"] = shares["judge"].map({"model": "Model", "twin": "Twin"})
    for axes, (recipe, rows) in zip(grid, shares.groupby("recipe", sort=False), strict=True):
        dots(axes, rows.sort_values("series", kind="stable"), label="Wrongly accused (%)")
        axes.set_title(recipe)
    grid[0].set_xlim(left=0)
    shared_legend(figure)
    return figure
