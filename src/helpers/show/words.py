"""A scatter plot whose points are words."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from helpers.show.theme import COLOURS


def word_plot(axes: Axes, x: pd.Series, y: pd.Series, *, colour: str) -> None:
    """Draw a dot for each word of the index, and name it unless an earlier name is in the way."""
    axes.axhline(0, color=COLOURS["grey"], linewidth=0.8)
    axes.axvline(0, color=COLOURS["grey"], linewidth=0.8)
    axes.plot(x, y, "o", color=colour, markersize=3.5)
    beside = {"xytext": (3, 0), "textcoords": "offset points", "va": "center", "in_layout": False}
    names = [axes.annotate(str(word), (x[word], y[word]), size=9, **beside) for word in x.index]
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.draw_without_rendering()
    taken: list[Bbox] = []
    for name in names:
        if (box := name.get_window_extent()).count_overlaps(taken):
            name.remove()
        else:
            taken.append(box)
