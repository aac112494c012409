"""Write a folder of handouts: student and instructor notebooks, and slides."""

from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers.disk import write_atomically
from helpers.errors import InputError
from helpers.publish.chapters import all_chapters
from helpers.publish.execute import KERNEL
from helpers.publish.handouts import slides
from helpers.publish.handouts.checks import answers, solution_parts
from helpers.publish.plain import for_jupyter
from helpers.publish.site import build_book, staged

_WELCOME = (
    "*Run the cells in order. The folded ones write the captions, and the sentences that hold "
    "results; click one to see its code.*"
)


def _answer_cells(label: str, value: str) -> Iterator[NotebookNode]:
    yield new_markdown_cell(f"To check your work, set `answer` to {answers()[label]['ask']}.")
    yield new_code_cell(f"answer = {value}", metadata={"tags": ["answer"]})
    yield new_code_cell(
        f'from helpers.publish.handouts.checks import check\n\ncheck("{label}", answer, globals())'
    )


def handout(chapter: NotebookNode, *, solutions: bool) -> NotebookNode:
    """Rewrite an executed chapter: with solutions and outputs, or with neither."""
    cells, solving = [], None
    for label, cell in solution_parts(chapter):
        if solving and label != solving:
            cells += _answer_cells(solving, answers()[solving]["answer"] if solutions else "...")
        solving = label
        if label and not solutions:
            continue
        if cell.cell_type == "code":
            tags = {"tags": cell.metadata.get("tags", [])}
            outputs = cell.outputs if solutions else []
            cell = new_code_cell(cell.source, metadata=tags, outputs=outputs)
        cells.append(cell)
    cells[0].source = cells[0].source.replace("\n\n", f"\n\n{_WELCOME}\n\n", 1)
    return for_jupyter(
        new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), solutions=solutions
    )


def write_handouts(folder: Path) -> None:
    """Build the default book in `folder`/book, and make the handouts from it."""
    for name in ("student", "instructor", "slides"):
        if (folder / name).exists():  # someone may have worked in them
            raise InputError(f"{folder / name} already exists. Move it, or choose another folder.")
    site = build_book({}, folder / "book").parent
    files = {}
    for chapter in all_chapters():
        if chapter.source.parent.name == "notebooks":
            executed = nbformat.read(staged(folder / "book", chapter), as_version=4)
            for name, solutions in (("student", False), ("instructor", True)):
                notebook = handout(executed, solutions=solutions)
                files[f"{name}/{chapter.name}.ipynb"] = nbformat.writes(notebook)
            files[f"slides/{chapter.name}.html"] = slides.deck(
                site / f"notebooks/{chapter.name}.html"
            )
    slides.copy_assets(site, folder / "slides/assets")
    for name, text in files.items():
        write_atomically(folder / name, text.encode())
