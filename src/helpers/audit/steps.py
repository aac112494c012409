"""What to do after an audit, as commands that can be pasted."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.audit.findings import Findings, Step
from helpers.audit.inputs import is_path
from helpers.audit.wording import joined
from helpers.data.cells import cell_text
from helpers.disk import exists, short_names
from helpers.report import Block, Command, Heading

_WORTH_A_SPLIT = 0.01  # the share of rows that are copies


@dataclass(frozen=True)
class Commands:
    """Writes commands that repeat some options. If `portable`, a full path loses its folders."""

    options: Mapping[str, Any]
    portable: bool = False
    predictions: Sequence[str] = ()

    def step(self, why: str, action: str, **more: Any) -> Step:
        own = {"predictions": list(self.predictions)} if action == "audit" else {}
        words = [word for given in (self.options, own, more) for word in self._words(given)]
        return Step(why=why, command=shlex.join(["stopword-bias", action, *words]))

    def _words(self, options: Mapping[str, Any]) -> Iterator[str]:
        for name, given in options.items():
            for value in given if isinstance(given, list) else [] if given is None else [given]:
                word = self._spelt(name, value)
                if name == "data":
                    yield "./" * word.startswith("-") + word
                else:
                    yield from flagged("--" + name.replace("_", "-"), word)

    def _spelt(self, name: str, value: Any) -> str:
        if isinstance(value, pd.DataFrame):
            return f"{name}.csv"
        if self.portable and name in self.options and exists(value) and Path(value).is_absolute():
            value = short_names(map(str, filter(exists, self.options.values())))[str(value)]
        return cell_text(str(value))

    @property
    def where(self) -> str:
        """Say what must be at hand for the commands to run."""
        given = {name: self.options.get(name) for name in ("data", "test")}
        tables = [f"{name}.csv" for name, one in given.items() if isinstance(one, pd.DataFrame)]
        files = [self._spelt(name, one) for name, one in given.items() if is_path(one)]
        save = f"Save the table{'s' * bool(tables[1:])} as {joined(tables)}. " * bool(tables)
        relative = [name for name in files if not Path(name).expanduser().is_absolute()]
        return save + _in_folder(relative) * bool(relative)


def _in_folder(files: Iterable[str]) -> str:
    return f"Run these commands in the folder that holds {joined(files)}. "


def flagged(flag: str, value: str) -> list[str]:
    """Give an option its value, in a way that holds even if the value begins with a dash."""
    return [f"{flag}={value}"] if value.startswith("-") else [flag, value]


def plan(
    findings: Findings, commands: Commands, extras: Sequence[Mapping[str, str]] = ()
) -> list[Step]:
    """Say what to do next. `extras` are options that the warnings have suggested."""
    stem = Path(findings.data.name or "data").stem.lstrip("-")
    why = commands.where + "Read the easiest and the hardest rows."
    steps = [commands.step(why, "audit", rows=f"{stem}-rows.csv")]
    steps += _mending(findings, commands, f"{stem}-clean")
    if names := [extra["metadata"] for extra in extras if "metadata" in extra]:
        steps.append(commands.step("Probe the other columns.", "audit", metadata=names))
    if names := [extra["group"] for extra in extras if "group" in extra]:
        steps.append(commands.step("Group by the author.", "audit", group=names[0]))
    if not findings.flagged:
        steps.append(
            commands.step("Check again whenever the data changes.", "audit", fail_above=0.05)
        )
    return steps


def _mending(findings: Findings, commands: Commands, out: str) -> Iterator[Step]:
    phrases = [one for one in findings.flagged.values() if one.text and not one.same_as]
    markers, copies = findings.markers, findings.duplicates
    remove = _once(chain(*(one.remove for one in markers), *(one.remove for one in phrases)))
    patterns = _once(pattern for marker in markers for pattern in marker.remove_pattern)
    allow = _once([*(marker.allow for marker in markers), *(one.text for one in phrases)])
    copied = max((copies.extra_copies + copies.near_copies) / findings.rows, findings.leak)
    if remove or patterns:
        why = "Take these out, less any that belong to the task, and split with no copies across."
        yield commands.step(why, "clean", remove=remove, remove_pattern=patterns, out=out)
    elif copied >= _WORTH_A_SPLIT:
        yield commands.step("Write a split with no copies across it.", "clean", out=out)
    if allow:
        yield commands.step("Allow whatever does belong to the task.", "audit", allow=allow)


def _once(values: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


def plan_after_cleaning(
    after: Findings, options: Mapping[str, Any], hard: Path | None
) -> list[Step]:
    """Say how to mend what is left in the written files, and how to check a retrained model.

    A test set that still has its markers would favour a model that reads them. So there is no
    check on one, unless it is the `hard` set, where they point both ways.
    """
    commands, stem = Commands(options), options["data"].parent.name or "data"
    steps = [one for one in _mending(after, commands, f"{stem}-clean") if "--remove" in one.command]
    can_mend = bool(steps)
    steps.append(
        commands.step("Read the easiest and the hardest rows.", "audit", rows=f"{stem}-rows.csv")
    )
    if hard or not can_mend:
        test = hard or options["test"]
        why = (
            f"Train on {options['data']}. Add your model's predictions to {test} as the column "
            "'model', and see how it does there. Do not judge it on rows that were not cleaned, "
            "which reward a model for reading what was removed."
        )
        steps.append(Commands({**options, "test": test}).step(why, "audit", predictions="model"))
    return steps


def next_steps(findings: Findings) -> list[Step]:
    """Give a report's own next steps, or make some for one that an earlier release stored."""
    if findings.next:
        return findings.next
    data, test = findings.data, findings.test
    files = {"data": data.name or "data.csv"} | ({"test": test.name or "test.csv"} if test else {})
    columns = {"text": data.text_column, "label": data.label_column}
    first, *rest = plan(findings, Commands(files | columns | {"group": findings.settings.group}))
    return [Step(why=_in_folder(files.values()) + first.why, command=first.command), *rest]


def as_blocks(steps: Iterable[Step]) -> list[Block]:
    """Put steps under their heading."""
    return [Heading("What to do next"), *(Command(step.command, step.why) for step in steps)]
