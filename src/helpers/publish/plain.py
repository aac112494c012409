"""Turn the book's MyST into Markdown that any notebook viewer can show."""

import re
from copy import deepcopy
from functools import cache

from nbformat import NotebookNode
from pybtex.database import Entry, parse_file
from pybtex.richtext import Text

from helpers.disk import PROJECT

_ROLE = re.compile(r"\{(cite:[tp]|term|ref|doc|eq)\}`([^`]+)`")
_DIRECTIVE = re.compile(r"^```\{([\w-]+)\} *([^\n]*)\n((?::[^\n]*\n)*)(.*?)^```$", re.M | re.S)
_SLIDE_MARK = re.compile(r"^<!-- slide\b.*?-->$", re.M | re.S)
_EQUATION_END = re.compile(r"\n\$\$ \(([\w-]+)\)$", re.M)


def cited_as(entry: Entry) -> tuple[str, str]:
    """Give the authors and the year by which the book cites a work."""
    people = entry.persons["author"]
    names = [str(Text.from_latex(" ".join(person.last_names))) for person in people]
    return " and ".join(names) if len(names) < 3 else f"{names[0]} et al.", entry.fields["year"]


@cache
def _references() -> dict[str, tuple[str, str]]:
    entries = parse_file(PROJECT / "book/references.bib").entries
    return {key: cited_as(entry) for key, entry in entries.items()}


def for_jupyter(notebook: NotebookNode, *, solutions: bool = True) -> NotebookNode:
    """Return a copy in plain Markdown, with no slide marks and the book's hidden cells folded."""
    notebook = deepcopy(notebook)
    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    convert = _Converter("\n".join(cell.source for cell in prose), solutions=solutions)
    for cell in prose:
        cell.source = convert(cell.source)
    for cell in notebook.cells:
        if "remove-input" in cell.metadata.get("tags", []):
            cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")  # and in Colab
    notebook.cells = [cell for cell in notebook.cells if cell.source or cell.get("outputs")]
    return notebook


class _Converter:
    """Converts the cells of one chapter, numbering its equations and exercises."""

    def __init__(self, whole_text: str, *, solutions: bool) -> None:
        self.equations = _EQUATION_END.findall(whole_text)
        self.solutions, self.exercises = solutions, 0

    def __call__(self, text: str) -> str:
        text = re.sub(r"^\([\w-]+\)=\n", "", _SLIDE_MARK.sub("", text), flags=re.M)
        text = _EQUATION_END.sub(lambda end: f" \\tag{{{self._number(end[1])}}}\n$$", text)
        text = _DIRECTIVE.sub(self._directive, _ROLE.sub(self._role, text))
        return re.sub(r"\n{3,}", "\n\n", text).strip()

    def _number(self, label: str) -> int:
        return self.equations.index(label) + 1

    def _role(self, match: re.Match[str]) -> str:
        role, content = match.groups()
        if role.startswith("cite"):
            cited = [_references()[key.strip()] for key in content.split(",")]
            if role == "cite:t":
                return "; ".join(f"{authors} ({year})" for authors, year in cited)
            return f"({'; '.join(f'{authors} {year}' for authors, year in cited)})"
        if role == "eq" and content in self.equations:
            return f"({self._number(content)})"
        return re.sub(r"\s*<[^>]*>$", "", content)

    def _directive(self, match: re.Match[str]) -> str:
        name, title, body = match[1], match[2], match[4].strip()
        if name == "exercise":
            self.exercises += 1
            return f"### Exercise {self.exercises}\n\n{body}"
        if name in ("solution", "solution-start"):
            return f"**Solution.** {body}" if self.solutions else ""
        if name == "solution-end":
            return ""
        if name == "dropdown":
            return f"<details>\n<summary>{title}</summary>\n\n{body}\n\n</details>"
        if name == "glossary":
            return re.sub(r"^(\S.*)\n +", r"**\1**: ", body, flags=re.M).replace("\n  ", "\n")
        return "\n".join(f"> {line}".rstrip() for line in f"**{title}**\n\n{body}".splitlines())
