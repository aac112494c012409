"""A comparison as one table for a paper."""

import math
from collections.abc import Hashable, Sequence

from helpers.report import Table
from helpers.report.latex import as_latex
from helpers.results.reporting import sentences
from helpers.results.reporting.rankings import Ranking, System, rankings
from helpers.results.reporting.scale import NOTHING, Scale
from helpers.stats import Comparison


def latex_table(found: Comparison) -> str:
    """Give each system a row and each test set a column, with the best scores in bold."""
    scale, ranked = Scale.of(found), rankings(found)
    names = list(dict.fromkeys(one.system for ranking in ranked for one in ranking.systems))
    is_partial = found.against is not None and not (len(names) == 2 and found.against in names)
    columns = [_cells(ranking, scale, with_stars=is_partial) for ranking in ranked]
    rows = [[str(name), *(cells.get(name, NOTHING) for cells in columns)] for name in names]
    bold = {
        (names.index(name), column)
        for column, ranking in enumerate(ranked, 1)
        for name in (ranking.best, *ranking.close())
    }
    header = ["System", *(str(ranking.test_set) or scale.title for ranking in ranked)]
    caption = _caption(found, ranked, scale, is_partial=is_partial)
    return as_latex(Table(header, rows, caption), bold=bold)


def _cells(ranking: Ranking, scale: Scale, *, with_stars: bool) -> dict[Hashable, str]:
    differing = {pair.first for pair in ranking.pairs if pair.verdict in ("better", "worse")}

    def cell(one: System) -> str:
        text = scale.number(one.score)
        if not math.isnan(one.sd):
            text += f" ± {scale.number(one.sd)}"
        return f"{text}*" if with_stars and one.system in differing else text

    return {one.system: cell(one) for one in ranking.systems}


def _caption(
    found: Comparison, ranked: Sequence[Ranking], scale: Scale, *, is_partial: bool
) -> str:
    sizes = "; ".join(sentences.examples(one.systems[0].n, one.test_set) for one in ranked)
    tests = " and ".join(map(sentences.with_article, found.comparisons["test"].unique()))
    if found.systems["groups"].any():
        tests += " of whole groups"
    parts = [f"{scale.title} ({sizes}). {scale.direction}"]
    runs = found.systems["runs"][found.systems["runs"] > 1]
    if len(runs):
        counted = str(runs.min()) if runs.nunique() == 1 else f"{runs.min()} to {runs.max()}"
        parts.append(f"After ± is the standard deviation over {counted} runs.")
    parts.append(
        f"The best is in bold, with any that cannot be told from it by {tests or 'any test'} at "
        f"the {found.alpha:g} level; p is {sentences.correction(found)}."
    )
    if is_partial:
        parts.append(
            f"Each was tested only against {found.against}, and * marks those that differ."
        )
    return " ".join(parts)
