from dataclasses import dataclass

import pytest

from helpers.publish.chapters import find_chapter
from helpers.publish.execute import execute


@dataclass
class Page:
    """What a re-run chapter says: all its output, its findings, and those that gave way."""

    text: str
    found: str
    withheld: list[str]


def plain(output):
    return " ".join((output.get("text") or output.data["text/plain"]).split())


def pytest_itemcollected(item):
    if "rerun" in item.fixturenames:
        item.add_marker(pytest.mark.slow)


@pytest.fixture
def rerun():
    """Execute a chapter with other parameters, written as on the command line."""

    def run(name, **values):
        chapter = find_chapter(name)
        assert set(values) <= set(chapter.parameters)
        notebook, _ = execute(chapter, chapter.select(values))
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        said = [(output.get("metadata", {}).get("finding"), plain(output)) for output in outputs]
        return Page(
            text="\n".join(text for _, text in said),
            found="\n".join(text for held, text in said if held),
            withheld=[text for held, text in said if held is False],
        )

    return run
