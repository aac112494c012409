"""Harm: how far a model falls behind its blind twin, and on which texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers import stats
from helpers.bias.cues import Editable
from helpers.errors import InputError
from helpers.wording import count, estimate

_CHECKED = 200  # texts on which a twin is shown to be blind
_STRAYS = 0.02  # the share of those that may fail, as when a word is glued to its neighbour


@dataclass(frozen=True, eq=False, repr=False)
class Harm:
    """What `harm` returns. It prints as a few sentences.

    Each of its three tests is a `Result`, whose effect is the twin's accuracy less the model's.
    Above zero, seeing the cue does harm. A test is None if it would have fewer than two texts.

    Attributes
    ----------
    rows : DataFrame
        For each `run` and each test `example`: whether the cue `agrees` with its label, and
        whether the `model` and the `twin` are right.
    dose : float
        How often the cue agrees with the training labels.
    """

    rows: pd.DataFrame
    dose: float

    @classmethod
    def pooled(cls, parts: Iterable[Self]) -> Self:
        """Join the runs of several results on the same test texts, such as of several samples."""
        parts = list(parts)
        rows = pd.concat([part.rows for part in parts], ignore_index=True)
        return cls(rows, float(np.mean([part.dose for part in parts])))

    @cached_property
    def overall(self) -> stats.Result | None:
        """The twin's lead on all the test texts."""
        return _lead(self.rows)

    @cached_property
    def misleads(self) -> stats.Result | None:
        """Its lead where the cue points away from the label."""
        return _lead(self.rows[~self.rows["agrees"]])

    @cached_property
    def helps(self) -> stats.Result | None:
        """Its lead where the cue points towards the label."""
        return _lead(self.rows[self.rows["agrees"]])

    @property
    def effects(self) -> pd.Series:
        """The three tests, as a row for a table."""
        tests = {"misleads": self.misleads, "helps": self.helps, "all texts": self.overall}
        return pd.Series(tests, dtype=object)

    @property
    def gaps(self) -> pd.DataFrame:
        """`rows` as `compare` takes them, with a `score`: the twin's answer less the model's."""
        score = self.rows["twin"].astype(float) - self.rows["model"]
        return self.rows[["run", "example", "agrees"]].assign(score=score)

    def among(self, chosen: ArrayLike) -> Self:
        """Keep some of the test texts. `chosen` is true or false for each, in their order."""
        kept = np.asarray(chosen, bool)[self.rows["example"].to_numpy()]
        return replace(self, rows=self.rows[kept])

    def __repr__(self) -> str:
        return "\n".join(self._sentences())

    def _repr_markdown_(self) -> str:
        opening, *sides = self._sentences()
        return "\n".join([opening, "", *(f"- {side}" for side in sides)])

    def _sentences(self) -> list[str]:
        rows = self.rows
        return [
            f"The cue agrees with {self.dose:.0%} of the training labels. The model gets "
            f"{rows['model'].mean():.1%} right and its blind twin {rows['twin'].mean():.1%}, over "
            f"{count(rows['run'].nunique(), 'run')}. Brackets hold 95% intervals.",
            _who_pays(self.misleads, "texts that it misleads"),
            _who_pays(self.helps, "texts that it helps"),
            _who_pays(self.overall, "texts in all"),
        ]


def _lead(rows: pd.DataFrame) -> stats.Result | None:
    if rows["example"].nunique() < 2:
        return None
    lead = rows["twin"].astype(float) - rows["model"].astype(float)
    if rows["run"].nunique() == 1 and lead.any():  # one set of answers each: McNemar's exact test
        right = rows[["example", "twin", "model"]]
        return stats.compare(right, systems=["twin", "model"]).effects.item()
    leads = rows[["run", "example"]].assign(system="twin", score=lead)
    return stats.compare(leads, against=0).effects.item()


def _who_pays(lead: stats.Result | None, which: str) -> str:
    if lead is None:
        return f"There are too few {which} to test."
    low, high = lead.interval
    texts = f"The {lead.n:,} {which}"
    if low == high == 0:
        return f"{texts} neither gain nor pay: the twin is exactly as accurate."
    if low > 0:
        return f"{texts} pay: the cue costs them {estimate(lead.effect, lead.interval)} points."
    if high < 0:
        return f"{texts} gain: the cue wins them {estimate(-lead.effect, (-high, -low))} points."
    gap = estimate(lead.effect, lead.interval, signed=True)
    return f"{texts} do not clearly gain or pay: the twin leads by {gap} points."


def check_hiding(cue: Editable, texts: Sequence[str]) -> None:
    """Refuse a cue whose twin could tell a text from an edit of it."""
    texts = texts[:_CHECKED]
    hidden = cue.hide(texts)
    for up in (True, False):
        again = cue.hide(cue.edit(texts, up=up))
        strays = [(a, b) for a, b in zip(hidden, again, strict=True) if _bare(a) != _bare(b)]
        if len(strays) > _STRAYS * len(texts):
            before, after = strays[0]
            raise InputError(
                f"A twin would not be blind to this cue: it would read {before[:80]!r} for a text, "
                f"and {after[:80]!r} once the cue is edited. Choose another cue."
            )


def _bare(text: str) -> str:
    return "".join(text.split())
