"""Lay a figure out again for a phone, so that its text keeps its size."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.show.theme import shared_legend

WIDTH = 4.2  # inches
_PANEL = 2.5  # the most inches of height for each of several panels
_LINE = 40  # characters of a title or a label


def make_narrow(figure: Figure) -> None:
    """Narrow a figure in place, with its panels one above another."""
    panels = [a for a in figure.axes if a.get_visible() and a.get_label() != "<colorbar>"]
    height, grid = figure.get_figheight(), panels[0].get_gridspec()
    if grid is not None and grid.ncols > 1 and len(panels) > 1:
        height = _stack(figure, panels, min(height / grid.nrows, _PANEL))
    for axes in panels:
        for text in (axes.title, axes.xaxis.label):
            text.set_text(textwrap.fill(text.get_text(), _LINE))
        ticks = axes.get_xticklabels()
        if len(ticks) * max((len(tick.get_text()) for tick in ticks), default=0) > _LINE:
            for tick in ticks:
                tick.set(rotation=40, ha="right", rotation_mode="anchor")
    if figure.legends:
        names = [text.get_text() for text in figure.legends[0].texts]
        columns = 2 if max(map(len, names)) < 22 else 1
        shared_legend(figure, columns=columns)
        height += 0.2 * (len(names) - 1) / columns
    figure.set_size_inches(WIDTH, height)


def _stack(figure: Figure, panels: list[Axes], height: float) -> float:
    """Put panels in one column, each with the labels that it used to share."""
    column, first = figure.add_gridspec(len(panels), 1, hspace=0.08), panels[0]
    for axes in [axes for axes in figure.axes if not axes.get_visible()]:
        axes.remove()
    for row, axes in enumerate(panels):
        axes.set_subplotspec(column[row])
        axes.tick_params(labelleft=True, labelbottom=True)
        if axes.get_shared_y_axes().joined(axes, first):
            axes.set_ylabel(first.get_ylabel(), visible=True)
    return height * len(panels)
