"""The results file that lm-evaluation-harness writes beside its logs."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from helpers.data import limits
from helpers.errors import InputError

_FOUR_DECIMALS = 5.1e-5


@dataclass(frozen=True)
class Totals:
    """What the harness says of one run. It is empty if the file is not there."""

    name: str
    content: dict[str, Any]

    @classmethod
    def beside(cls, folder: Path, time: str) -> Self:
        """Open the file that was written with the logs of this time."""
        files = sorted(folder.glob(f"*_{time}.json")) if time else []
        file = next((one for one in files if not one.name.startswith("samples_")), None)
        if file is None:
            return cls("", {})
        try:
            return cls(file.name, dict(json.loads(limits.read_bytes(file))))
        except (ValueError, TypeError) as error:
            raise InputError(f"{file.name}, beside it, is truncated or damaged.") from error

    def _part(self, key: str) -> dict[str, Any]:
        return self.content.get(key) or {}

    def score(self, task: str, choice: str) -> float | None:
        """Give a task's or a group's score by METRIC,FILTER. An old log names no filter."""
        scores = self._part("results").get(task) or self._part("groups").get(task) or {}
        found = [value for key, value in scores.items() if choice in (key, key.partition(",")[0])]
        return found[0] if len(found) == 1 and isinstance(found[0], int | float) else None

    def lower_is_better(self, task: str, metric: str) -> bool | None:
        """Give a metric's direction, if the file does."""
        higher = (self._part("higher_is_better").get(task) or {}).get(metric)
        return None if higher is None else not higher

    def shots(self, task: str) -> int | None:
        """Count the examples in a task's prompts."""
        return self._part("n-shot").get(task)

    @property
    def settings(self) -> dict[str, Any]:
        """All else that makes the run's system what it is."""
        config = self._part("config")
        settings: dict[str, Any] = {}
        for given in (config.get("model_args"), config.get("gen_kwargs")):
            if isinstance(given, str):
                given = dict(part.strip().partition("=")[::2] for part in given.split(",") if part)
            settings |= {key: str(value) for key, value in (given or {}).items()}
        for name in ("chat_template", "system_instruction"):
            if digest := self.content.get(f"{name}_sha"):
                settings[name] = digest[:6]
        return settings

    @property
    def groups(self) -> dict[str, set[str]]:
        """Each group's tasks, with those of the groups within it."""
        members = {name: parts for name, parts in self._part("group_subtasks").items() if parts}

        def tasks(name: str) -> Iterator[str]:
            for part in members[name]:
                yield from tasks(part) if part in members and part != name else [part]

        return {name: set(tasks(name)) for name in members}


def agrees(ours: float, theirs: float) -> bool:
    """Say whether a score that we computed is the harness's own."""
    return math.isclose(ours, theirs, rel_tol=1e-6, abs_tol=_FOUR_DECIMALS)
