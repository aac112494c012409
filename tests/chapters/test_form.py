"""Visible code is short, and each sentence is written whole."""

import ast

import jupytext
import pytest

from helpers.publish.chapters import all_chapters

CHAPTERS = [page for page in all_chapters() if page.source.parent.name == "notebooks"]
pytestmark = pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)


def code_cells(chapter):
    return [cell for cell in jupytext.read(chapter.source).cells if cell.cell_type == "code"]


def test_a_visible_cell_is_short(chapter):
    visible = [cell for cell in code_cells(chapter) if not cell.metadata.get("tags")]
    assert max(len(list(filter(None, cell.source.splitlines()))) for cell in visible) <= 20


def test_no_sentence_is_assembled_from_branches(chapter):
    nodes = [node for cell in code_cells(chapter) for node in ast.walk(ast.parse(cell.source))]
    calls = [(ast.unparse(node.func), node) for node in nodes if isinstance(node, ast.Call)]
    sentences = [call for name, call in calls if name in ("show.say", "show.finding")]
    assert any(name == "show.finding" for name, _ in calls)
    for call in sentences:
        assert isinstance(call.args[-1], ast.Constant), ast.unparse(call)
        assert not any(isinstance(node, ast.IfExp) for node in ast.walk(call)), ast.unparse(call)
        stated = "otherwise" in [keyword.arg for keyword in call.keywords]
        assert stated == (ast.unparse(call.func) == "show.finding"), ast.unparse(call)
