"""Results as one tidy table: a row for each system, source, domain, view and seed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.bias.pushing import Placebos, shifts
from helpers.bias.retention import retention_curve
from helpers.errors import InputError
from helpers.runs.records import Record
from helpers.runs.scores import Scores, same_rows
from helpers.runs.specs import GRAMMATICAL_VIEWS, LR, PLACEBO, PUSH_VIEWS, Evaluation, Training

SEEDS = (1, 2, 3)  # the members of an ensemble, as in the paper
ALL_SEEDS = (1, 2, 3, 4, 5)  # for claims about a recipe
EDITS = {"push": PUSH_VIEWS, "grammatical": GRAMMATICAL_VIEWS}
_KEYS = ["system", "source", "domain", "view"]
_BY = ["system", "domain"]
COLUMNS = [*_KEYS, "seed", "n", "accuracy", "auc", "positive", "push", "scores"]


class Recipe(Protocol):
    """A named way to make a model of any corpus, such as a `helpers.study.System`."""

    @property
    def name(self) -> str: ...
    def training(self, corpus: str) -> Training: ...
    def on(self, source: str, domain: str, view: str, trained_on: str) -> Evaluation: ...


@dataclass(frozen=True, repr=False)
class Pushed:
    """One model's scores on the same texts, edited up and edited down."""

    up: Scores
    down: Scores

    def __repr__(self) -> str:
        return f"Pushed(n={self.up.n}, push={self.shifts.mean():.4f})"

    @property
    def shifts(self) -> NDArray[np.float64]:
        """How far each text's probability of "positive" moves. Their mean is the push."""
        return shifts(self.up.probabilities, self.down.probabilities)

    @property
    def records(self) -> tuple[Record, ...]:
        """What the scores rest on."""
        return self.up.records + self.down.records


def measures(scores: Scores, down: Scores | None = None) -> dict[str, Any]:
    """Sum up one evaluation, or a pair of them: edited up, and edited `down`."""
    if down is not None:
        same_rows(scores, down)
        pushed = Pushed(scores, down)
        return {"n": scores.n, "push": pushed.shifts.mean(), "scores": pushed}
    varied = 0 < scores.positives.sum() < scores.n
    return {
        "n": scores.n,
        "accuracy": scores.accuracy,
        "auc": retention_curve(scores.log_odds, scores.positives).auc if varied else None,
        "positive": (scores.predictions == scores.labels.max()).mean(),
        "scores": scores,
    }


def ensembles(results: pd.DataFrame) -> pd.DataFrame:
    """Average each system's first three seeds, as the paper does. `seeds` says how many it had."""
    rows = []
    for key, group in _one_row_for_each_seed(results[~results["view"].isin(EDITS)], _KEYS):
        members = group["scores"].tolist()[: len(SEEDS)]
        names = dict(zip(_KEYS, key, strict=True))
        rows.append({**names, "seeds": len(members), **measures(Scores.ensemble(members))})
    return pd.DataFrame(
        rows, columns=[*_KEYS, "seeds", "n", "accuracy", "auc", "positive", "scores"]
    )


def by_seed(
    results: pd.DataFrame,
    view: str,
    of: str | None = None,
    *,
    by: Iterable[str] = ("system", "domain"),
) -> dict[Any, np.ndarray]:
    """Stack one view's values for `stats.seed_test`: a row for each seed, a column for each text.

    The values are the shifts of a push, whether each answer is right in any other view, or the
    attribute of `Scores` that `of` names. They are keyed by system and domain, or by the columns
    `by`. Results from two sources need ``source`` among those.
    """
    attribute = of or ("shifts" if view in EDITS else "correct")
    groups = _one_row_for_each_seed(results[results["view"] == view], list(by))["scores"]
    return {key: np.array([getattr(one, attribute) for one in group]) for key, group in groups}


def by_example(results: pd.DataFrame, view: str = "standard") -> pd.DataFrame:
    """Unpack one view of some results into the table that `helpers.compare` takes.

    Returns
    -------
    DataFrame
        `system`, `source`, `test_set` (the domain), `run` (the seed), `example`, `gold` and
        `score`: the shift of a push, or else 1 for a right answer, beside the `prediction`. The
        likelihood ratio's rows are `deterministic`: its one run has no luck of its own.

    Examples
    --------
    >>> import helpers
    >>> pushed = helpers.runs.Store().results([helpers.study.RIT_TINY], "imdb", ["rt"], ["push"])
    >>> helpers.compare(by_example(pushed, "push"), against=0).comparisons.verdict.item()
    'better'
    """
    chosen, parts = results[results["view"] == view], []
    for _, alike in chosen.groupby(["domain", "n"])["scores"]:
        same_rows(*(one.up if isinstance(one, Pushed) else one for one in alike))
    for row in chosen.itertuples():
        names = {"system": row.system, "source": row.source, "test_set": row.domain}
        names["deterministic"] = row.scores.records[0].settings["model"] == LR
        if isinstance(found := row.scores, Pushed):
            values = {"gold": found.up.labels, "score": found.shifts}
        else:
            values = {"gold": found.labels, "prediction": found.predictions}
            values["score"] = found.correct.astype(float)
        parts.append(pd.DataFrame({**names, "run": row.seed, "example": range(row.n), **values}))
    columns = ["system", "source", "test_set", "run", "example", "gold", "score"]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=columns)


def by_side(results: pd.DataFrame, shortcut: Scores) -> pd.DataFrame:
    """Do as `by_example`, with two test sets: where a `shortcut` helps, and where it misleads."""
    same_rows(shortcut, *results.loc[results["view"] == "standard", "scores"])
    table = by_example(results)
    helps = shortcut.correct[table["example"].to_numpy(int)]
    return table.assign(test_set=np.where(helps, "helps", "misleads"))


def placebos(results: pd.DataFrame) -> dict[tuple[str, str], Placebos]:
    """Set each real push beside its placebos, over all the seeds, by system and domain."""
    found = {}
    for key, seeds in _one_row_for_each_seed(results[results["view"] == PLACEBO], _BY)["scores"]:
        rows = pd.concat(one.gold.assign(chance=one.probabilities) for one in seeds)
        found[key] = Placebos.among(rows["chance"], rows["direction"], rows["up"])
    return found


def _one_row_for_each_seed(results: pd.DataFrame, by: list[str]) -> Any:
    """Group results, unless a group would pass off two sources or two domains as more seeds."""
    groups = results.groupby(by, sort=False)
    for name in ("system", "source", "domain"):
        if (groups[name].nunique() > 1).any():
            raise InputError(
                f"The results have more than one {name}, and those are not more seeds. Select "
                f"one, or pass by={(*by, name)}."
            )
    if "seed" in results and results.duplicated([*by, "seed"]).any():
        raise InputError(
            "The results hold one seed twice. Join no table to itself, and give each system and "
            "each file a name of its own."
        )
    return groups
