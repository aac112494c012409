"""Lay out a comparison as the blocks of a report."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from helpers.report import Block, Figure, Heading, Paragraph, Quote, Table
from helpers.results.reporting import headlines, sentences
from helpers.results.reporting.rankings import Pair, Ranking, System, rankings
from helpers.results.reporting.scale import Scale, bare_pvalue
from helpers.stats import Comparison

Draw = Callable[[Sequence[System], Scale], Any]  # makes a Matplotlib figure of systems' scores

FEW = 4  # systems: up to so many, every pair gets a row and a sentence
_OVERLAP = (
    "Scores, with 95% intervals. Two can overlap and still differ significantly, as the systems "
    "are compared on the same examples."
)


def summary(found: Comparison, draw: Draw | None = None) -> Iterator[Block]:
    """Give the answer, how each test set's systems rank and differ, and how that was decided."""
    scale, ranked = Scale.of(found), rankings(found)
    yield Paragraph(headlines.first_line(found, ranked, scale))
    for ranking in ranked:
        yield Heading(sentences.heading(ranking))
        if len(ranked) > 1:
            yield Paragraph(headlines.on_one_test_set(found, ranking, scale))
        if found.against is None and len(ranking.pairs) > 1:
            yield Paragraph(sentences.whom_it_beats(ranking))
        if draw:
            alt = f"Each system's score and interval. {ranking.best} has {scale.top}."
            yield Figure(draw(ranking.systems, scale), alt, _OVERLAP)
        yield _systems_table(found, ranking, scale)
        if ranking.pairs:
            yield _pairs_table(found, ranking, scale)
        if len(ranking.systems) <= FEW:
            for pair in ranking.pairs:
                yield Quote(sentences.for_a_paper(found, ranking, pair, scale))
    yield Heading("How this was decided")
    yield from sentences.method(found, scale)


def _systems_table(found: Comparison, ranking: Ranking, scale: Scale) -> Table:
    rows = [one.cells(scale, with_rank=found.against is None) for one in ranking.systems]
    return Table.of(rows, f"{scale.title}, with 95% intervals. {scale.direction}")


def _pairs_table(found: Comparison, ranking: Ranking, scale: Scale) -> Table:
    pairs, caption = ranking.pairs, "The first system minus the second, with a 95% interval."
    if len(ranking.systems) > FEW and found.against is None:
        pairs = ranking.pairs_of(ranking.best)
        caption += " Only the best system's pairs are shown, and --json has all."
    return Table.of([_pair_cells(pair, scale) for pair in pairs], caption)


def _pair_cells(pair: Pair, scale: Scale) -> dict[str, str]:
    return {
        "First": str(pair.first),
        "Second": str(pair.second),
        "Difference": scale.number(pair.difference, signed=True),
        "Interval": scale.span(pair.interval),
        "Corrected p": bare_pvalue(pair.corrected),
        "Verdict": pair.verdict,
        "Detectable": scale.number(pair.detectable),
    }
