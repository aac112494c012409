"""Hidden code only presents: no visible cell uses what a hidden one made or changed.

This reads the code. tests/book/test_handouts.py runs each chapter without its hidden cells.
"""

import ast
import dis
from types import CodeType

import jupytext
import pytest

from helpers.publish.chapters import all_chapters

CHAPTERS = [page for page in all_chapters() if page.source.parent.name == "notebooks"]
IN_PLACE = {"add", "append", "clear", "extend", "fit", "insert", "pop", "setdefault", "update"}


def steps(code):
    """Yield each use of a global name, in order, as ("LOAD", name) or ("STORE", name)."""
    for step in dis.get_instructions(code):
        action, _, scope = step.opname.partition("_")
        if isinstance(step.argval, CodeType):  # a function, or a comprehension
            yield from steps(step.argval)
        elif scope in ("NAME", "GLOBAL") and action in ("LOAD", "STORE", "DELETE"):
            yield "LOAD" if action == "LOAD" else "STORE", step.argval


def changed_in_place(statement):
    """Yield the names whose items, attributes or contents a statement changes."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            if node.func.attr not in IN_PLACE and "inplace" not in [k.arg for k in node.keywords]:
                continue
            node = node.func
        elif not (
            isinstance(node, ast.Subscript | ast.Attribute) and type(node.ctx) is not ast.Load
        ):
            continue
        while isinstance(node, ast.Subscript | ast.Attribute):
            node = node.value
        if isinstance(node, ast.Name):
            yield node.id


def borrowed(cells):
    """Find the names that visible code takes from hidden code. A cell is (source, is_hidden)."""
    seen, hidden, found, needs = set(), set(), set(), {}
    for source, is_hidden in cells:
        for statement in ast.parse(source).body:
            uses = list(steps(compile(ast.Module([statement], []), "cell", "exec")))
            read = {name for action, name in uses if action == "LOAD"}
            made = {name for action, name in uses if action == "STORE"}
            if is_hidden and isinstance(statement, ast.Import | ast.ImportFrom):
                hidden |= made - seen
            elif is_hidden:
                hidden |= made | (read & set(changed_in_place(statement)))
            else:
                for action, name in uses:
                    if action == "STORE":
                        hidden.discard(name)
                    else:
                        found |= hidden & {name, *needs.get(name, ())}
                seen |= made
                if isinstance(statement, ast.FunctionDef):  # it reads them again at each call
                    needs[statement.name] = read.union(*(needs.get(name, ()) for name in read))
    return found


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)
def test_visible_code_takes_nothing_from_hidden_code(chapter):
    cells = [cell for cell in jupytext.read(chapter.source).cells if cell.cell_type == "code"]
    assert not borrowed((c.source, "remove-input" in c.metadata.get("tags", [])) for c in cells)


@pytest.mark.parametrize(
    ("before", "hidden", "after", "names"),
    [
        ("", "x = 1", "print(x)", {"x"}),
        ("", "import numpy as np", "[np.log(n) for n in range(3)]", {"np"}),
        ("x = 1", "x = 2", "x += 1", {"x"}),
        ("rows = {}", "rows.loc[0, 'a'] = 2", "rows", {"rows"}),
        ("rows = []", "rows.append(2)", "rows", {"rows"}),
        ("x = 1\ndef f(): return x\ndef g(): return f()", "x = 2", "g()", {"x"}),
        ("", "x = 1", "x = 2\nprint(x)", set()),
        ("", "x = 1", "[x for x in range(3)]", set()),
        ("import re\nx = 1", "import re\ndef f(x): x[0] = 2", "re, x", set()),
    ],
)
def test_the_check_knows_a_borrowed_name_from_one_that_is_made_again(before, hidden, after, names):
    assert borrowed([(before, False), (hidden, True), (after, False)]) == names
