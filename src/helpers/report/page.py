"""Blocks as one HTML file that needs nothing beside it."""

import base64
import io
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from helpers.report.blocks import Block


def as_html(title: str, blocks: Iterable[Block]) -> str:
    """Write blocks as a page, with links to its headings. Every string is escaped."""
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    named = [(type(block).__name__, block) for block in blocks]
    return templates.get_template("page.html").render(title=title, blocks=named, svg=_svg)


def _svg(drawing: Any) -> str:
    """Keep a figure's text as text, so that the browser finds a font for any script."""
    import matplotlib

    buffer = io.BytesIO()
    settings: Any = {"svg.fonttype": "none", "svg.hashsalt": "report"}
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        drawing.savefig(buffer, format="svg", metadata={"Creator": None, "Date": None})
    # A reader who lacks Matplotlib's font would otherwise get one with serifs.
    picture = buffer.getvalue().replace(b"'DejaVu Sans'", b"'DejaVu Sans', Verdana, sans-serif")
    return base64.b64encode(picture).decode()
