"""What the logs of lm-evaluation-harness and of Inspect have in common."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from helpers.errors import InputError
from helpers.results.reading.columns import NONE, Columns, flag
from helpers.stats.measures import HIGHER, LOWER, which_direction, word_in

Settings = Mapping[str, Any]

BY_TASK = "task"  # a value of --test-set
# Settings that change no answer, or only its luck, or that must not be printed.
_INCIDENTAL = (
    r"seed|device|batch|parallel(ize)?|gpus?|memory|trust|concurrent|connections|retries|timeout"
    r"|cache|\w*key|token|secret|password|headers?|url"
)


def refuse_options(asked: Columns, what: str) -> None:
    """Refuse an option that names a column, where a log leaves no choice."""
    for role in ("system", "systems", "example", "run", "gold", "prediction"):
        if getattr(asked, role):
            raise InputError(
                f"{flag(role)} does not apply to {what}, which say for themselves which system, "
                "run and example each score is of. Leave it out."
            )
    if asked.test_set not in (None, NONE, BY_TASK):
        raise InputError(
            f"With {what}, --test-set is either {BY_TASK}, for a verdict on each task, or {NONE}, "
            "for one on them all."
        )


def check_known_direction(metric: str, asked: Columns) -> None:
    """Ask about a metric that the user did not choose, and whose name does not say."""
    if asked.lower_is_better is None and not (asked.score or word_in(f"{LOWER}|{HIGHER}", metric)):
        raise which_direction(f"Nothing says whether a higher or a lower {metric!r} is better.")


def variants(models: Sequence[Hashable], settings: Sequence[Settings]) -> list[str]:
    """Name each log by the settings in which it differs from other logs of its model.

    >>> variants("aab", [{"revision": 1, "seed": 1}, {"revision": 2}, {"revision": 3}])
    ['revision=1', 'revision=2', '']
    """
    together = defaultdict(list)
    for model, own in zip(models, settings, strict=True):
        together[model].append(own)

    def named(model: Hashable, own: Settings) -> str:
        keys = [key for key in own if own[key] is not None and not word_in(_INCIDENTAL, key)]
        differ = [k for k in keys if any(other.get(k) != own[k] for other in together[model])]
        return ", ".join(f"{key}={own[key]}" for key in differ)

    return list(map(named, models, settings))


def run_numbers(keys: Sequence[Hashable]) -> list[str]:
    """Number the logs that have the same key, so that a system's first logs make its first run."""
    seen: Counter[Hashable] = Counter()
    numbers = []
    for key in keys:
        seen[key] += 1
        numbers.append(str(seen[key]))
    return numbers
