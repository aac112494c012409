"""Write what is generated from the chapters' scripts: their notebooks, and a page of the manual."""

import json

import jupytext
import nbformat

from helpers.disk import PROJECT
from helpers.publish.chapters import Chapter, all_chapters
from helpers.publish.execute import KERNEL
from helpers.publish.plain import for_jupyter

_HEAD = """\
# Parameters

Set these with `-p NAME VALUE` or in a profile (see [Commands](commands.md)). A name means the same
in every chapter that has it. Each chapter also saves its main tables by name, for
[sweeps](commands.md#sweeps). `make format` writes this page from the chapters' parameter cells.
"""


def _as_typed(value: object) -> str:
    if value is None or value == []:
        return "none"
    items = value if isinstance(value, list) else [value]
    return f"`{','.join(item if isinstance(item, str) else json.dumps(item) for item in items)}`"


def parameters_page() -> str:
    """Return the page as Markdown."""
    lines = [_HEAD]
    for chapter in all_chapters():
        lines += [f"## {chapter.name}\n", "| Name | Default | Meaning |", "|---|---|---|"]
        for name, one in chapter.parameters.items():
            lines.append(f"| `{name}` | {_as_typed(one.default)} | {one.comment} |")
        lines.append("")
        if chapter.tables:
            tables = (f"`{name}` (under “{heading}”)" for name, heading in chapter.tables.items())
            lines.append(f"Saved tables: {'; '.join(tables)}.\n")
    return "\n".join(lines)


def notebook(chapter: Chapter) -> str:
    """Return a chapter as a notebook for Jupyter, Binder and Colab, with no outputs."""
    cells = for_jupyter(jupytext.read(chapter.source)).cells
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
        cell.metadata = {
            k: v for k, v in cell.metadata.items() if k in ("tags", "jupyter", "cellView")
        }
    return (
        nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL}))
        + "\n"
    )


if __name__ == "__main__":
    (PROJECT / "docs/parameters.md").write_bytes(parameters_page().encode())
    for page in all_chapters():
        page.source.with_suffix(".ipynb").write_bytes(notebook(page).encode())
