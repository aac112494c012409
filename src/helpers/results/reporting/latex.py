"""A comparison as one table for a paper."""

from collections.abc import Hashable, Iterator

from helpers.report import Table
from helpers.report.latex import as_latex
from helpers.results.reporting import sentences
from helpers.results.reporting.rankings import Pair, Ranking, rankings
from helpers.results.reporting.scale import NOTHING, Scale, bare_pvalue
from helpers.stats import Comparison


def latex_table(found: Comparison) -> str:
    """Give each system a row, with its difference from the best or from `found.against`."""
    scale, ranked = Scale.of(found), rankings(found)
    rows = []
    for ranking in ranked:
        where = {"Test set": str(ranking.test_set)} if len(ranked) > 1 else {}
        rows += [where | cells for cells in _rows(found, ranking, scale)]
    return as_latex(Table.of(rows, _caption(found, scale)))


def _rows(found: Comparison, ranking: Ranking, scale: Scale) -> Iterator[dict[str, str]]:
    rival = ranking.systems[0].system if found.against is None else found.against
    pairs = _against(rival, ranking.pairs)
    for one in ranking.systems:
        cells = one.cells(scale, with_rank=found.against is None)
        if one.system in pairs:
            cells["Difference"] = scale.number(pairs[one.system].difference, signed=True)
            cells["p"] = bare_pvalue(pairs[one.system].corrected)
        else:
            cells["Difference"] = cells["p"] = NOTHING
        yield cells


def _against(rival: Hashable, pairs: list[Pair]) -> dict[Hashable, Pair]:
    """Find each other system's comparison with a rival, and put the rival second."""
    turned = [pair.turned() if pair.first == rival else pair for pair in pairs]
    return {pair.first: pair for pair in turned if pair.second == rival}


def _caption(found: Comparison, scale: Scale) -> str:
    test_sets = found.systems.drop_duplicates("test_set")
    sizes = "; ".join(map(sentences.examples, test_sets["n"], test_sets["test_set"]))
    rival = "the highest score" if found.against is None else found.against
    tests = " and ".join(map(sentences.with_article, found.comparisons["test"].unique()))
    tests = tests or "no test"
    if found.systems["groups"].any():
        tests += ", by whole groups"
    return (
        f"{scale.title}, with 95% intervals ({sizes}). Each difference is from {rival}, by "
        f"{tests}; p is {sentences.correction(found)}."
    )
