"""The look of every figure."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

# From seaborn's colour-blind palette. Lines also differ in dashes or markers.
COLOURS = {
    "blue": "#0173b2",
    "orange": "#de8f05",
    "green": "#029e73",
    "red": "#d55e00",
    "purple": "#cc78bc",
    "grey": "#777777",
    "black": "#222222",
}
# A system has one colour throughout the book: blues are pretrained, and oranges are not.
_SYSTEMS = {
    COLOURS["black"]: ("true labels",),
    COLOURS["green"]: ("likelihood ratio",),
    COLOURS["blue"]: ("BERT-tiny",),
    "#56b4e9": ("MiniLM",),
    "#3333cc": ("BERT-base", "BERT-base (short recipe)"),
    "#8f8ff0": ("BERT-base (64 tokens)",),
    COLOURS["orange"]: ("RIT-tiny", "RIT-base", "RIT-small"),
    "#8c510a": ("RIT-mini",),
    COLOURS["purple"]: ("Control", "dropping"),
    "#5f6b7a": ("Twin",),
    COLOURS["red"]: ("zero push",),
    "#6a3d9a": ("subtraction",),
    "#00868b": ("product of experts",),
    "#8a8a00": ("reweighting",),
    "#1b4f72": ("DistilBERT",),
    "#66a61e": ("Flan-T5-small",),
    "#1b6e3c": ("Flan-T5-base",),
    "#c51b7d": ("SmolLM2",),
}
_COLOUR_OF = {name: colour for colour, names in _SYSTEMS.items() for name in names}
WIDTH = 7.6  # inches: the width of the page's text


def palette(names: Iterable[Any]) -> dict[Any, str]:
    """Give each system its colour, and any other name a colour that is free, for seaborn."""
    unique = list(dict.fromkeys(names))
    taken = {_COLOUR_OF.get(name) for name in unique}
    free = cycle([colour for colour in COLOURS.values() if colour not in taken])
    return {name: _COLOUR_OF.get(name) or next(free) for name in unique}


def label(axes: Axes, *, x: str | None = None, y: str | None = None, title: str = "") -> None:
    """Label a panel, and gather the legends of all the panels into one above them."""
    axes.set(xlabel=x or "", ylabel=y or "", title=title or axes.get_title())
    figure = axes.get_figure(root=True)
    assert figure is not None
    shared_legend(figure)


def shared_legend(figure: Figure, *, columns: int = 4) -> None:
    """Put one legend above all the panels, in place of any that they have."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, names = axes.get_legend_handles_labels()
        entries |= dict(zip(names, handles, strict=True))
        if own := axes.get_legend():
            entries |= {t.get_text(): h for t, h in zip(own.texts, own.legend_handles, strict=True)}
            own.remove()
    for old in figure.legends:
        earlier = {t.get_text(): h for t, h in zip(old.texts, old.legend_handles, strict=True)}
        entries = earlier | entries
    figure.legends.clear()
    if entries:
        figure.legend(entries.values(), entries, loc="outside upper center", ncols=columns)


def panels(
    rows: int = 1, columns: int = 1, *, height: float = 3.4, **options: Any
) -> tuple[Figure, Any]:
    """Start a figure of the page's width. `options` go to `Figure.subplots`."""
    import seaborn as sns

    sns.set_theme(
        style="whitegrid",
        palette=list(COLOURS.values()),
        font="DejaVu Sans",
        font_scale=0.85,
        rc={
            "axes.spines.top": False,
            "axes.spines.right": False,
            "grid.color": "#e8e8e8",
            "legend.frameon": False,
            "text.parse_math": False,  # a $ in a user's label is a dollar sign
        },
    )
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)
