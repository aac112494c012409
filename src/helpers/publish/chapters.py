"""The executable pages, their parameters, and profiles. Nothing heavy is imported here."""

import ast
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from helpers.disk import PACKAGE, PROJECT
from helpers.errors import InputError, unknown
from helpers.parameters import convert_all

_PARAMETERS_CELL = re.compile(r'^# %%[^\n]*"parameters"[^\n]*\n(.*?)(?=^# %%|\Z)', re.M | re.S)


@dataclass(frozen=True)
class Parameter:
    """One line of a chapter's parameters cell."""

    annotation: Any
    default: Any
    comment: str


@dataclass(frozen=True)
class Chapter:
    """A page that is executed. `source` is its jupytext script."""

    source: Path

    @property
    def name(self) -> str:
        """The file's name without its ending."""
        return self.source.stem

    @cached_property
    def _cell(self) -> str:
        cell = _PARAMETERS_CELL.search(self.source.read_text(encoding="utf-8"))
        return cell.group(1) if cell else ""

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Run the parameters cell, for its types and defaults."""
        values: dict[str, Any] = {}
        exec(compile(self._cell, self.source.name, "exec"), values)
        return {
            name: Parameter(values["__annotations__"][name], values[name], comment)
            for name, (_, comment) in _assignments(self._cell).items()
        }

    @property
    def tables(self) -> dict[str, str]:
        """The names under which it saves tables, each with the heading that it stands under."""
        found: dict[str, str] = {}
        heading = ""
        for line in self.source.read_text(encoding="utf-8").splitlines():
            if match := re.match(r"# ##+ (.*)", line):
                heading = match[1]
            found |= dict.fromkeys(re.findall(r'save_as="(\w+)"', line), heading)
        return found

    def select(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Convert those of `values` that this chapter has a parameter for."""
        return convert_all(values, {name: one.annotation for name, one in self.parameters.items()})


def _assignments(cell: str) -> dict[str, tuple[str, str]]:
    """Find each parameter's statement in a cell, and the comment that follows it."""
    found = {}
    for line in ast.parse(cell).body:
        if isinstance(line, ast.AnnAssign) and isinstance(line.target, ast.Name):
            last = cell.splitlines()[(line.end_lineno or 1) - 1]
            comment = last.encode()[line.end_col_offset :].decode().strip(" #")
            found[line.target.id] = ast.get_source_segment(cell, line) or "", comment
    return found


def with_values(cell: str, values: Mapping[str, Any]) -> str:
    """Put other values in place of the defaults of a parameters cell.

    >>> with_values("alpha: float = 0.05  # the level", {"alpha": 0.01})
    'alpha: float = 0.01  # the level'
    """
    cell = f"\n{cell}"
    for name, (statement, _) in _assignments(cell).items():
        if name in values:
            declaration = statement.partition(" = ")[0]
            cell = cell.replace(f"\n{statement}", f"\n{declaration} = {values[name]!r}", 1)
    return cell[1:]


def all_chapters(project: Path = PROJECT) -> list[Chapter]:
    """List the numbered chapters, then the other executed pages."""
    return [
        Chapter(path)
        for folder in ("notebooks", "book")
        for path in sorted((project / folder).glob("*.py"))
    ]


def find_chapter(name: str) -> Chapter:
    """Find a chapter by its number, its name, or the path of either of its files."""
    chapters = {chapter.name: chapter for chapter in all_chapters()}
    wanted = Path(name).stem
    for full, chapter in chapters.items():
        number, _, title = full.partition("_")
        if wanted in (full, title) or wanted.zfill(2) == number:
            return chapter
    raise unknown("chapter", wanted, chapters)


def parameter_names(chapters: Iterable[Chapter]) -> set[str]:
    """Collect the names that any of `chapters` takes."""
    return {name for chapter in chapters for name in _assignments(chapter._cell)}


def refuse_unknown(values: Iterable[str], valid: set[str]) -> None:
    """Refuse the first name that is not valid, and suggest the nearest that is."""
    for name in values:
        if name not in valid:
            raise unknown("parameter", name, valid)


def read_profile(name: str) -> dict[str, Any]:
    """Read a built-in profile, or a YAML file of parameters."""
    built_in = {path.stem: path for path in (PACKAGE / "profiles").glob("*.yml")}
    path = built_in.get(name, Path(name).expanduser())
    if not path.is_file():
        if path.suffix or len(path.parts) > 1:
            raise InputError(f"There is no profile file {name!r}.")
        raise unknown("profile", name, built_in)
    try:
        # Every value is read as text, and converted by its parameter's type: "no" may be a word.
        values = yaml.load(path.read_bytes(), yaml.BaseLoader) or {}
    except (OSError, yaml.YAMLError) as error:
        raise InputError(
            f"Cannot read the profile {name}: {' '.join(str(error).split())}"
        ) from None
    if not isinstance(values, dict):
        raise InputError(f"The profile {name} must be lines of the form 'name: value'.")
    return values
