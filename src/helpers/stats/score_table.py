"""Read a tidy table of scores as each system's runs, and refuse what would be counted wrongly."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.errors import InputError
from helpers.stats import checks
from helpers.stats.measures import measure_of
from helpers.stats.metrics import METRICS, Function, contributions, jackknifed

BLOCKS = 200  # the most parts that are left out in turn, to see how a user's metric varies


class Coded(NamedTuple):
    """A column, as each row's place among its distinct values."""

    codes: np.ndarray
    values: pd.Index

    def value(self, code: Any) -> Any:
        """Give one value, as plain Python."""
        return self.values[[code]].tolist()[0]


@dataclass(frozen=True, eq=False)
class Runs:
    """One system on one test set. A table has a row for each run and a column for each example.

    Under a `metric`, each example's score is its share of that metric. `units` numbers the sets of
    examples that vary as one: the `groups`, or the blocks by which a function was measured.
    """

    name: Hashable
    runs: np.ndarray
    examples: Coded
    scores: np.ndarray
    measure: str
    groups: np.ndarray | None
    units: np.ndarray | None
    deterministic: bool = False
    metric: Any = None
    gold: Any = None
    predictions: Any = None

    @cached_property
    def is_fixed(self) -> bool:
        """Whether there is one run, or only runs that repeat it exactly."""
        return bool((self.scores[1:] == self.scores[0]).all())

    @property
    def has_luck(self) -> bool:
        """Whether another run might score otherwise, as it might after one, unless we are told."""
        return not self.is_fixed or (len(self.scores) == 1 and not self.deterministic)

    @cached_property
    def right(self) -> np.ndarray | None:
        """Whether each example is right, for one run of independent right-or-wrong scores."""
        plain = self.is_fixed and self.units is None and self.metric in (None, "accuracy")
        return self.scores[0] == 1 if plain and checks.is_binary(self.scores) else None

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """The least and the most that the mean score can be."""
        if isinstance(self.metric, str):
            return METRICS[self.metric].worst, 1
        if checks.is_binary(self.scores):
            return 0, 1
        return -np.inf, np.inf

    @cached_property
    def rarest(self) -> int:
        """How many examples the smallest gold class has."""
        return int(pd.Series(self.gold).value_counts().min())

    def check_examples(self, other: "Runs") -> None:
        """Refuse another system that was scored on other examples."""
        if np.array_equal(self.examples.codes, other.examples.codes):
            return
        short, full = sorted((self, other), key=lambda runs: len(runs.examples.codes))
        lacking = np.setdiff1d(full.examples.codes, short.examples.codes)
        raise InputError(
            f"{self.name!r} and {other.name!r} were not scored on the same examples: "
            f"{short.name!r} lacks {len(lacking):,} that {full.name!r} has, such as "
            f"{self.examples.value(lacking[0])!r}."
        )


Sets = Mapping[Hashable, Mapping[Hashable, Runs]]  # by test set, and then by system


def read_runs(columns: Mapping[str, pd.Series], metric: str | Function | None) -> Sets:
    """Return each test set's systems, in the order in which they first appear."""
    given = dict(columns)
    values = given.pop("score" if metric is None else "prediction")
    blank = Coded(np.zeros(len(values), np.int8), pd.Index([""]))
    keys = {"run": blank, "test_set": blank} | {role: _coded(given[role], role) for role in given}
    found: dict[Hashable, dict[Hashable, Runs]] = {}
    if values.empty:
        return found
    for code in range(len(keys["test_set"].values)):
        test_set = keys["test_set"].value(code)
        rows = np.flatnonzero(keys["test_set"].codes == code)
        with on_test_set(test_set):
            found[test_set] = _systems(keys, values, rows, metric)
    return found


@contextmanager
def on_test_set(name: Hashable) -> Iterator[None]:
    """Start any complaint with the test set's name, if it has one."""
    try:
        yield
    except InputError as error:
        raise InputError(f"On {name!r}: {error}" if name != "" else str(error)) from None


def _coded(column: pd.Series, role: str) -> Coded:
    codes, values = pd.factorize(column, sort=role not in ("system", "test_set"))
    return Coded(codes.astype(np.int32), values)


def _systems(
    keys: Mapping[str, Coded], values: pd.Series, rows: np.ndarray, metric: str | Function | None
) -> dict[Hashable, Runs]:
    """Read the rows of one test set."""
    of_example = {
        role: _of_each_example(keys, role, rows) for role in ("gold", "group") if role in keys
    }
    fields: dict[str, Any]
    found, systems = {}, keys["system"].codes[rows]
    for code in pd.unique(systems):
        name = keys["system"].value(code)
        runs, held, places = _arrange(name, keys, rows[systems == code])
        cells = values.array[places.ravel()].to_numpy().reshape(places.shape)
        groups = pd.factorize(of_example["group"][held])[0] if "group" in keys else None
        if metric is None:
            table = checks.numbers(cells.ravel(), "score").reshape(cells.shape)
            fields = {"scores": table, "measure": measure_of(values.name), "units": groups}
        else:
            gold = Coded(of_example["gold"][held], keys["gold"].values)
            fields = _measured(name, cells, gold, groups, metric)
        if "deterministic" in keys:
            marks = keys["deterministic"]
            fields["deterministic"] = bool(marks.values[marks.codes[places[0]]].all())
        found[name] = Runs(name, runs, Coded(held, keys["example"].values), groups=groups, **fields)
    return found


def _of_each_example(keys: Mapping[str, Coded], role: str, rows: np.ndarray) -> np.ndarray:
    """Find each example's gold label or group, on which all its rows must agree."""
    examples, own = keys["example"].codes[rows], keys[role].codes[rows]
    found = np.zeros(examples.max() + 1, int)
    found[examples] = own
    odd = found[examples] != own
    if odd.any():
        example = keys["example"].value(examples[odd][0])
        raise InputError(
            f"The example {example!r} has more than one {role}. Is it in two test sets?"
        )
    return found


def _arrange(
    name: Hashable, keys: Mapping[str, Coded], rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a system's runs, its examples, and the row that holds each run's each example."""
    runs, run_of = np.unique(keys["run"].codes[rows], return_inverse=True)
    examples, example_of = np.unique(keys["example"].codes[rows], return_inverse=True)
    cells = run_of * len(examples) + example_of
    twice = pd.Index(cells).duplicated()
    if twice.any():
        example = keys["example"].value(examples[example_of[twice][0]])
        raise InputError(
            f"{name!r} has the example {example!r} more than once, and it would count twice. If "
            "its rows differ in system, run or test set, name the column that says so."
        )
    if len(rows) < len(runs) * len(examples):
        short = np.bincount(run_of).argmin()
        lacking = np.delete(examples, example_of[run_of == short])
        raise InputError(
            f"The runs of {name!r} do not all have the same examples: run "
            f"{keys['run'].value(runs[short])!r} lacks {len(lacking):,}, such as "
            f"{keys['example'].value(lacking[0])!r}."
        )
    return runs, examples, rows[cells.argsort()].reshape(len(runs), -1)


def _measured(
    name: Hashable, said: np.ndarray, labels: Coded, groups: np.ndarray | None, metric: Any
) -> dict[str, Any]:
    """Score predictions, as the fields of `Runs`."""
    gold, units = np.asarray(labels.values)[labels.codes], groups
    if callable(metric):
        wholes = np.arange(len(gold)) if groups is None else groups
        units = np.random.default_rng(0).permutation(wholes.max() + 1)[wholes] % BLOCKS
        shares = [jackknifed(metric, gold, run, units) for run in said]
        measure = getattr(metric, "__name__", "score").replace("<lambda>", "score")
    else:
        metric, _, wanted = metric.partition(":")
        measure = METRICS[metric].name
        if metric == "f1":
            checks.label_codes(gold, **{str(name): said[0]})
            positive = _positive(labels, wanted)
            gold, said, measure = gold == positive, said == positive, f"F1 of {positive!r}"
        shares = [contributions(run, str(name), gold=gold, metric=metric) for run in said]
    fields = {"scores": np.array(shares), "measure": measure, "units": units}
    return fields | {"metric": metric, "gold": gold, "predictions": said}


def _positive(gold: Coded, wanted: str) -> Any:
    """Find the class whose F1 is wanted: by default, the later of two."""
    classes = gold.values[np.unique(gold.codes)].tolist()
    by_name = {str(one).casefold(): one for one in classes}
    if wanted:
        checks.choice(wanted.casefold(), "class", by_name)
    elif len(classes) != 2:
        raise InputError(
            f"Binary F1 needs two classes, not {len(classes)}. Use macro_f1 or weighted_f1, or "
            f"name one class, as in f1:{classes[-1]}."
        )
    return by_name[wanted.casefold()] if wanted else classes[-1]
