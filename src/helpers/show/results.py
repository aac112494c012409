"""Put a figure or a table on the page, with its caption and its provenance."""

import base64
import html
import io
import re
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from helpers.escaping import escape_html
from helpers.parameters import IN_FORCE
from helpers.show import assets
from helpers.show.narrow import make_narrow
from helpers.show.prose import written
from helpers.show.provenance import RECORDED, Source, provenance
from helpers.stats import Result
from helpers.sweeps import as_scrap

_DPI, _DATA = 170, "data:image/png;base64,"
_INTERVAL = re.compile(r" (\([-−+\d.,]+ to [-−+\d.,]+\))(?=</td>)")


def _frame(body: str, caption: str, line: str) -> str:
    caption, line = escape_html(caption), escape_html(line)
    line = re.sub(f"^{RECORDED}", f'<a class="status">{RECORDED}</a>', line)
    return (
        f'<figure class="result">{body}<figcaption>{caption} '
        f'<span class="provenance">{line}</span></figcaption></figure>'
    )


def figure(
    drawing: Figure,
    *,
    caption: str,
    alt: str,
    source: Source,
    live: str = "",
    save_as: str = "",
    values: pd.DataFrame | None = None,
) -> None:
    """Show a figure with plain-text captions. `source` is the records or note that it rests on.

    `live` is one of `show.explorables`, which takes the drawing's place wherever scripts run.
    Without one, the drawing is also rearranged for phones, and is left so. `save_as` names
    `values`, the table behind it, for `helpers.collect`.
    """
    below, alt = (" ".join(caption.split()), provenance(source)), " ".join(alt.split())
    files, png = assets.of_figure(drawing, *below), _png(drawing)
    image = f'<img src="{_DATA}{png}" alt="{html.escape(alt)}" {_size(drawing)}>'
    if not live:
        make_narrow(drawing)
        phone = f'media="(max-width: 600px)" srcset="{_DATA}{_png(drawing)}" {_size(drawing)}'
        image = f"<picture><source {phone}>{image}</picture>"
    body = _frame(f'{live}<div class="picture">{image}</div>', *below)
    _display({"text/html": body, "image/png": png, "text/plain": alt, **files}, save_as, values)


def _display(bundle: dict[str, Any], save_as: str, values: pd.DataFrame | None) -> None:
    if not save_as or values is None:
        display(bundle, raw=True)
        return
    scrap = as_scrap(save_as, assets.in_figures(values))
    display(bundle | scrap, raw=True, metadata={"parameters": dict(IN_FORCE)})


def _png(drawing: Figure) -> str:
    """Draw a figure once. `savefig` would go through it twice, to lay it out first."""
    buffer = io.BytesIO()
    drawing.set_dpi(_DPI)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        FigureCanvasAgg(drawing).print_png(buffer, metadata={"Software": None})
    return base64.b64encode(buffer.getvalue()).decode()


def _size(drawing: Figure) -> str:
    return f'width="{round(100 * drawing.get_figwidth())}"'


def table(
    rows: pd.DataFrame,
    *,
    caption: str,
    source: Source,
    wrap: bool = False,
    sections: bool = False,
    fold: str = "",
    formats: str | Mapping[Any, str] | None = None,
    save_as: str = "",
    values: pd.DataFrame | None = None,
) -> None:
    """Show a table, unless it is empty. Floats get one decimal, and a `Result` its interval.

    `wrap` suits cells that are sentences. `sections` turns the outer of two index levels into
    headings across the table. `formats` is a spec of `written`, for all columns or for each.
    `fold` hides a long table until the reader clicks on those words.
    `save_as` names the table for `helpers.collect`. What is saved, and written as CSV, is `rows`,
    or `values` if those are given: the figures behind cells that are text.
    """
    if rows.empty:
        return
    specs = formats if isinstance(formats, Mapping) else dict.fromkeys(rows, formats)
    cells = rows.astype(object).apply(
        lambda column: column.apply(_cell, spec=specs.get(column.name))
    )
    cells = cells.rename_axis(columns=[None] * cells.columns.nlevels)
    numbered = isinstance(rows.index, pd.RangeIndex)
    if sections:
        body = _in_sections(cells)
    else:
        with pd.option_context("display.max_colwidth", None):
            body = cells.to_html(border=0, index=not numbered, index_names=False, justify="unset")
        classes = "numbers wrapped" if wrap else "numbers"
        body = body.replace('class="dataframe"', f'class="{classes}"', 1)
        body = body.replace("$", escape_html("$")).replace("\\", escape_html("\\"))
    body = _INTERVAL.sub(r' <span class="interval">\1</span>', body)
    body = body.replace("&lt; ", "&lt;&nbsp;")
    scrolling = f'<div class="scrolls" tabindex="0">{body}</div>'
    below = " ".join(caption.split()), provenance(source)
    framed = _frame(scrolling, *below)
    if fold:
        framed = f'<details class="fold"><summary>{escape_html(fold)}</summary>{framed}</details>'
    bundle = {"text/html": framed, "text/plain": cells.to_string(index=not numbered)}
    if values is None:
        pvalues = {name: rows[name].map(_pvalue) for name in rows if specs.get(name) == "p"}
        values = rows.assign(**pvalues)
    _display(bundle | assets.of_table(values, cells, *below), save_as, values)


def _pvalue(value: Any) -> Any:
    return value.pvalue if isinstance(value, Result) else value


def _in_sections(cells: pd.DataFrame) -> str:
    def tagged(tag: str, values: Iterable[Any]) -> str:
        return "".join(f"<{tag}>{escape_html(str(value))}</{tag}>" for value in values)

    parts = [f"<thead><tr><td></td>{tagged('th', cells.columns)}</tr></thead>"]
    for title, group in cells.groupby(level=0, sort=False):
        heading = f'<th colspan="{cells.shape[1] + 1}"><span>{escape_html(str(title))}</span></th>'
        lines = (
            f"<tr>{tagged('th', key[1:])}{tagged('td', row)}</tr>" for key, row in group.iterrows()
        )
        parts.append(f'<tbody><tr class="heading">{heading}</tr>{"".join(lines)}</tbody>')
    return f'<table class="numbers sections">{"".join(parts)}</table>'


def _cell(value: Any, spec: str | None) -> str:
    if pd.isna(value):
        return "–"
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if isinstance(value, Result) or (spec and pd.api.types.is_number(value)):
        return written(value, spec or "").removeprefix("p ").removeprefix("= ")
    if pd.api.types.is_integer(value):
        return f"{value:,}"
    return written(value, ",.1f") if pd.api.types.is_float(value) else " ".join(str(value).split())
