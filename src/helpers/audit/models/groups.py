"""Each model's accuracy in each group of a column, with a test of that group against the rest."""

from collections.abc import Iterable, Mapping

import pandas as pd

from helpers.audit.findings import Group
from helpers.audit.models.accuracy import corrected
from helpers.audit.models.columns import Predicted
from helpers.audit.request import Standard
from helpers.audit.sampling.sample import Sample
from helpers.data.cells import fold, text_column
from helpers.models.functions import NONE
from helpers.social.groups import performance_by_group


def by_group(
    sample: Sample, models: Mapping[str, Predicted], columns: Iterable[str], standard: Standard
) -> list[Group]:
    """Test the groups of every model and column, as one family."""
    found = {
        (model, column): _performance(sample, predicted, column, standard.seed)
        for model, predicted in models.items()
        for column in columns
    }
    pvalues = iter(corrected([pvalue for _, gaps in found.values() for pvalue in gaps["pvalue"]]))
    groups = []
    for (model, column), (table, gaps) in found.items():
        tests = [(gap, next(pvalues)) for gap in gaps["gap"]]
        if len(table) == 2:  # two groups share one test, seen from either side
            gap, pvalue = tests[0]
            tests = [(gap, pvalue), (-gap, pvalue)]
        groups += [
            Group(
                model=model,
                column=column,
                group=row["group"],
                rows=row["n"],
                accuracy=row["accuracy"],
                interval=(row["low"], row["high"]),
                gap=gap,
                pvalue=pvalue,
                flagged=standard.is_met(pvalue, gap),
            )
            for row, (gap, pvalue) in zip(table.to_dict("records"), tests, strict=False)
        ]
    return groups


def _performance(
    sample: Sample, predicted: Predicted, column: str, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a table of the groups, and one of their tests."""
    given = predicted != NONE
    values, clusters = _one_spelling(sample.column(column)[given]), sample.clusters(given)
    if clusters is not None:  # one customer may write in several groups
        clusters = clusters * len(values) + pd.factorize(values)[0]
    right = (predicted == sample.gold)[given]
    found = performance_by_group(right, {column: values}, clusters=clusters, seed=seed)
    return found.table, found.gaps


def _one_spelling(column: pd.Series) -> pd.Series:
    """Spell each group the commonest way, whatever its letter case and spacing."""
    cells = text_column(column)
    rarest_first = cells.value_counts().sort_index().sort_values(kind="stable").index
    commonest = {fold(spelling): spelling for spelling in rarest_first}
    return cells.map({spelling: commonest[fold(spelling)] for spelling in rarest_first})
