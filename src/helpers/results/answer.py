"""Which system is better? Read files of results, compare them, and give the answer."""

import warnings
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import pandas as pd

from helpers.errors import InputError, unknown
from helpers.report import Block, Bullets, Heading, as_html, as_text
from helpers.results.reading.files import Source, read_results
from helpers.results.reporting.summary import Draw, summary
from helpers.stats import Comparison, SmallSampleWarning, compare


@dataclass(frozen=True)
class Answer:
    """What was found, and all that the user should know about it. It prints as the report."""

    found: Comparison
    notes: list[str]

    def __str__(self) -> str:
        return as_text(self._blocks()).rstrip()

    def to_html(self, draw: Draw) -> str:
        """Write the report as one page, with the figure that `draw` makes of each test set."""
        return as_html("Which system is better?", self._blocks(draw))

    def _blocks(self, draw: Draw | None = None) -> list[Block]:
        return [*summary(self.found, draw), Heading("Notes"), Bullets(self.notes)]


def compare_files(
    *sources: Source,
    systems: Sequence[str] = (),
    metric: str | None = None,
    against: str | None = None,
    alpha: float = 0.05,
    margin: float | None = None,
    lower_is_better: bool | None = None,
    deterministic: Sequence[str] = (),
    same_scale: bool = False,
    **columns: str | None,
) -> Answer:
    """Do what `stopword-bias compare` does. The options are `read_results`'s and `compare`'s."""
    if columns.get("score") and columns.get("prediction"):
        raise InputError("Give --score or --prediction, not both.")
    table, metric, notes, measure = read_results(
        *sources, systems=systems, metric=metric, lower_is_better=lower_is_better, **columns
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SmallSampleWarning)
        found = compare(
            _marked(table, deterministic),
            against=_rival(against, table),
            metric=metric,
            measure=measure.name if measure else None,
            lower_is_better=measure.lower_is_better if measure else lower_is_better,
            same_scale=same_scale,
            alpha=alpha,
            margin=margin,
        )
    _check(found)
    return Answer(found, [*notes, *_absences(found), *_cautions(caught)])


def _marked(table: pd.DataFrame, deterministic: Sequence[str]) -> pd.DataFrame:
    """Mark the rows of the systems that have no luck of their own."""
    if not deterministic:
        return table
    names = list(table["system"].unique())
    if odd := [name for name in deterministic if name not in names]:
        raise unknown("system", odd[0], names)
    marks = table["system"].isin(deterministic) | table.get("deterministic", False)
    return table.assign(deterministic=marks)


def _rival(against: str | None, table: pd.DataFrame) -> Hashable | None:
    """Read `against` as a system's name or, failing that, as a fixed score such as chance."""
    if against is None or against in table["system"].unique():
        return against
    try:
        return float(against)
    except ValueError:
        return against  # `compare` refuses it, and lists the systems


def _check(found: Comparison) -> None:
    if found.comparisons.empty:
        raise InputError(
            "There is nothing to compare: no test set has two systems. The first is "
            f"{found.systems['system'].iloc[0]!r}. Give more files, or name the columns with "
            "--system or --systems."
        )
    if found.in_points and found.margin >= 1:
        raise InputError("--margin is in the scores' own units: write 0.02 for two points.")


def _absences(found: Comparison) -> list[str]:
    possible = found.systems["system"].nunique() * found.systems["test_set"].nunique()
    absent = possible - len(found.systems)
    if not absent:
        return []
    return [f"Not every system is on every test set: {absent:,} results are absent."]


def _cautions(caught: list[warnings.WarningMessage]) -> list[str]:
    """Keep one warning of each kind. Those of a kind differ only in a count after a semicolon."""
    texts = [str(one.message) for one in caught if one.category is SmallSampleWarning]
    by_kind = {text.partition(";")[0]: text for text in texts}
    return list(by_kind.values())
