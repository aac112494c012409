from dataclasses import dataclass

import jupytext
import pytest

from cell_runner import run_cells
from helpers.publish.chapters import find_chapter


@dataclass
class Page:
    """What a re-run chapter says: all its output, its findings, and those that gave way."""

    text: str
    found: str
    withheld: list[str]


def code_with(chapter, values):
    """List a chapter's code, with a cell of `values` where papermill would put it."""
    sources = []
    for cell in jupytext.read(chapter.source).cells:
        if cell.cell_type == "code":
            sources.append(cell.source)
        if "parameters" in cell.metadata.get("tags", []):
            sources.append("\n".join(f"{name} = {value!r}" for name, value in values.items()))
    return sources


@pytest.fixture
def rerun():
    """Execute a chapter with other parameters, written as on the command line."""

    def run(name, **values):
        chapter = find_chapter(name)
        assert set(values) <= set(chapter.parameters)
        cells = run_cells(code_with(chapter, chapter.select(values)))
        outputs = [output for cell in cells for output in cell]
        said = [(one.metadata.get("finding"), " ".join(one.text.split())) for one in outputs]
        return Page(
            text="\n".join(text for _, text in said),
            found="\n".join(text for held, text in said if held),
            withheld=[text for held, text in said if held is False],
        )

    return run
