"""Write next steps as commands that can be pasted."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from helpers.audit.findings import Step
from helpers.audit.request import Request, is_path
from helpers.data.cells import cell_text
from helpers.disk import exists, short_names
from helpers.wording import joined


@dataclass(frozen=True)
class NextStep:
    """Something to do, with the options that it adds to the audit's own, or puts in their place."""

    why: str
    action: Literal["audit", "clean"]
    adds: Mapping[str, Any]
    replaces: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Commands:
    """Writes commands that repeat some options. If `portable`, a full path loses its folders."""

    options: Mapping[str, Any]
    predictions: Sequence[str] = ()  # which only `audit` takes
    portable: bool = False

    def write(self, steps: Iterable[NextStep], *, preface: str = "") -> list[Step]:
        """Write each step's command. The `preface` goes before the first one's reason."""
        first, *rest = steps
        return [
            Step(why=preface + first.why, command=self._command(first)),
            *(Step(why=step.why, command=self._command(step)) for step in rest),
        ]

    def _command(self, step: NextStep) -> str:
        words = ["stopword-bias", step.action, *self._words({**self.options, **step.replaces})]
        if step.action == "audit":
            words += self._words({"predictions": list(self.predictions)})
        return shlex.join([*words, *self._words(step.adds)])

    def _words(self, options: Mapping[str, Any]) -> Iterator[str]:
        for name, given in options.items():
            if given is None:
                continue
            for value in given if isinstance(given, list) else [given]:
                word = self._spelt(name, value)
                if name == "data":
                    yield f"./{word}" if word.startswith("-") else word
                else:
                    yield from with_flag("--" + name.replace("_", "-"), word)

    def _spelt(self, name: str, value: Any) -> str:
        if name == "remove_pattern":  # every character of it counts
            return value
        if isinstance(value, pd.DataFrame):
            return f"{name}.csv"
        if self.portable and name in self.options and exists(value) and Path(value).is_absolute():
            value = short_names(map(str, filter(exists, self.options.values())))[str(value)]
        return cell_text(str(value))

    @property
    def needs(self) -> str:
        """Say what must be at hand for the commands to run."""
        given = {name: self.options.get(name) for name in ("data", "test")}
        tables = [f"{name}.csv" for name, one in given.items() if isinstance(one, pd.DataFrame)]
        files = [self._spelt(name, one) for name, one in given.items() if is_path(one)]
        relative = [name for name in files if not Path(name).expanduser().is_absolute()]
        text = ""
        if tables:
            text += f"Save the {'table' if len(tables) == 1 else 'tables'} as {joined(tables)}. "
        if relative:
            text += in_folder(relative)
        return text


def in_folder(files: Iterable[str]) -> str:
    return f"Run these commands in the folder that holds {joined(files)}. "


def with_flag(flag: str, value: str) -> list[str]:
    """Give an option its value, in a way that holds even if the value begins with a dash."""
    return [f"{flag}={value}"] if value.startswith("-") else [flag, value]


def options_of(request: Request) -> dict[str, Any]:
    """Give the options that a command needs, to repeat an audit."""
    options = {}
    for one in fields(request):
        value = getattr(request, one.name)
        if one.name in ("data", "test") or value != one.default:
            options[one.name] = value
    if isinstance(request.options, list | tuple):
        options["options"] = ",".join(map(str, request.options))
    for name in ("word_list", "stop_words"):
        if isinstance(options.get(name), list | tuple):  # the last comma says that it is no file
            options[name] = ",".join(map(str, options[name])) + ","
    return options
