"""Tell a student whether a coded answer is right, by running the book's own solution."""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from functools import cache
from typing import Any

import jupytext
import numpy as np
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from helpers.disk import PROJECT
from helpers.errors import unknown
from helpers.publish.chapters import find_chapter

_GATE = re.compile(r"(?=^```\{solution-(?:start|end)\})", re.M)


@cache
def answers() -> dict[str, dict[str, Any]]:
    """Read what each coded exercise asks for."""
    return yaml.safe_load((PROJECT / "book/answers.yml").read_bytes())


def solution_parts(chapter: NotebookNode) -> Iterator[tuple[str | None, NotebookNode]]:
    """Yield a chapter's cells, each with the label of the coded solution that it is part of."""
    label = None
    for cell in chapter.cells:
        if cell.cell_type != "markdown":
            yield label, cell
            continue
        for piece in filter(None, _GATE.split(cell.source)):
            if piece.startswith("```{solution-"):
                label = piece.split()[1] if piece.startswith("```{solution-start") else None
            yield label, new_markdown_cell(piece)


def _solution(label: str) -> dict[str, Any]:
    known = answers()
    if label not in known:
        raise unknown("exercise", label, known)
    cells = solution_parts(jupytext.read(find_chapter(known[label]["chapter"]).source))
    code = [cell for part, cell in cells if part == label and cell.cell_type == "code"]
    return known[label] | {"code": "\n".join(c.source for c in code if not c.metadata.get("tags"))}


def verdict(answer: Any, right: Any, tolerance: float) -> str:
    """Compare an answer with the right one, without giving that away."""
    if answer is Ellipsis or answer is None:
        return "Not answered yet: replace the three dots."
    wanted = np.asarray(right)
    try:
        given = np.asarray(answer, dtype=str if wanted.dtype.kind in "UO" else float)
    except (TypeError, ValueError):
        return "Not yet: the answer should be made of numbers, or of True and False."
    if given.shape != wanted.shape:
        shape = f"a list of {wanted.size} values" if wanted.ndim else "one value"
        return f"Not yet: the answer should be {shape}."
    if given.dtype.kind == "U":
        close = given == wanted.astype(str)
    else:
        close = np.isclose(given, wanted, rtol=0, atol=tolerance)
    if close.all():
        return "Correct."
    return f"Not yet: {close.sum()} of {close.size} are right." if wanted.ndim else "Not yet."


def check(label: str, answer: Any, namespace: Mapping[str, Any]) -> None:
    """Print whether `answer` is right, by running the solution on a copy of ``globals()``."""
    solution, scope, right = _solution(label), dict(namespace), None
    try:
        if answer is not Ellipsis:
            with redirect_stdout(io.StringIO()):
                exec(solution["code"], scope)
            right = eval(solution["answer"], scope)
    except Exception as error:
        print(f"Cannot check: run the chapter's cells above again first ({error}).")
    else:
        print(verdict(answer, right, solution.get("tolerance", 0)))
