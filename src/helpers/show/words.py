"""A scatter plot whose points are words."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from helpers.show.theme import COLOURS


class _Thinning(Artist):
    """Drawn before some names, it hides each that a dot or an earlier name is in the way of."""

    def __init__(self, names: Sequence[Annotation], dots: Line2D) -> None:
        super().__init__()
        self.names, self.dots = names, dots
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        places = self.dots.get_transform().transform(self.dots.get_xydata())
        taken = [Bbox([place, place]).padded(renderer.points_to_pixels(2)) for place in places]
        for name in self.names:
            name.set_visible(True)  # or it would have no size
            box = name.get_window_extent(renderer)
            if box.count_overlaps(taken):
                name.set_visible(False)
            else:
                taken.append(box)


def word_plot(axes: Axes, x: pd.Series, y: pd.Series, *, colour: str, most: int = 12) -> None:
    """Draw a dot for each word of the index. Name the `most` outlying, where there is room."""
    axes.axhline(0, color=COLOURS["grey"], linewidth=0.8)
    axes.axvline(0, color=COLOURS["grey"], linewidth=0.8)
    (dots,) = axes.plot(x, y, "o", color=colour, markersize=3.5)
    axes.margins(x=0.16, y=0.08)
    outlying = (x.rank(pct=True) - 0.5).abs() + (y.rank(pct=True) - 0.5).abs()
    beside: dict[str, Any] = {"xytext": (4, 0), "textcoords": "offset points", "in_layout": False}
    names = [
        axes.annotate(str(word), (x[word], y[word]), size=9, va="center", **beside)
        for word in outlying.nlargest(most).index
    ]
    axes.add_artist(_Thinning(names, dots))
