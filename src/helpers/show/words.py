"""A scatter plot whose points are words."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from helpers.show.theme import COLOURS


class _Thinning(Artist):
    """Drawn before some names, it hides each that an earlier one is in the way of."""

    def __init__(self, names: Sequence[Text]) -> None:
        super().__init__()
        self.names = names
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        taken: list[Bbox] = []
        for name in self.names:
            name.set_visible(True)  # or it would have no size
            box = name.get_window_extent(renderer)
            if box.count_overlaps(taken):
                name.set_visible(False)
            else:
                taken.append(box)


def word_plot(axes: Axes, x: pd.Series, y: pd.Series, *, colour: str) -> None:
    """Draw a dot for each word of the index, and name as many as fit, the earliest first."""
    axes.axhline(0, color=COLOURS["grey"], linewidth=0.8)
    axes.axvline(0, color=COLOURS["grey"], linewidth=0.8)
    axes.plot(x, y, "o", color=colour, markersize=3.5)
    axes.margins(x=0.11)
    beside: dict[str, Any] = {"xytext": (3, 0), "textcoords": "offset points", "in_layout": False}
    axes.add_artist(
        _Thinning(
            [axes.annotate(str(w), (x[w], y[w]), size=9, va="center", **beside) for w in x.index]
        )
    )
