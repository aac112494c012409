"""A comparison in words and tables, as the blocks of a report."""

from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise
from typing import Any

import pandas as pd

from helpers.report import Block, Figure, Heading, Paragraph, Quote, Table
from helpers.stats.comparison import Comparison, bare_pvalue, in_a_sentence
from helpers.stats.result import format_pvalue

FEW = 4  # systems: up to so many, every pair gets a row and a sentence
_OVERLAP = (
    "Scores, with 95% intervals. Two can overlap and still differ significantly, as the systems "
    "are compared on the same examples."
)
_VERDICTS = ("better", "worse", "alike", "open")


def blocks(found: Comparison, draw: Callable[..., Any] | None = None) -> Iterator[Block]:
    """Say how each test set's systems rank and differ, and then how that was decided.

    `draw` makes a figure of the comparison and one test set's systems.
    """
    for test_set, ranked in found.ranked():
        pairs = _pairs(found, test_set)
        n, groups = ranked[["n", "groups"]].iloc[0]
        size = f"{len(ranked):,} systems on {n:,} examples" + f" in {groups:,} groups" * bool(
            groups
        )
        yield Heading(f"{test_set}, {size}" if test_set != "" else size)
        yield Paragraph(_headline(found, pairs, ranked))
        if draw:
            alt = f"Each system's score and interval. The highest is {ranked['system'].iloc[0]}'s."
            yield Figure(draw(found, ranked), alt, _OVERLAP)
        rows = [found.cells(system) for system in ranked.itertuples()]
        yield Table.of(rows, f"{found.title}, with 95% intervals. Higher is taken to be better.")
        caption = "The first system minus the second, with a 95% interval."
        if len(ranked) > FEW and found.against is None:
            pairs, caption = _neighbours(pairs, ranked), f"{caption} Only neighbours are shown."
        if pairs:
            yield Table.of([_cells(found, pair) for pair in pairs], caption)
        if len(ranked) <= FEW:
            yield from (Quote(sentence(found, pair)) for pair in pairs)
    yield Heading("How this was decided")
    yield from _method(found)


def _pairs(found: Comparison, test_set: Hashable) -> list[Any]:
    """List a test set's comparisons. Unless there is one rival for all, the leader comes first."""
    pairs = found.comparisons[found.comparisons["test_set"] == test_set].itertuples()
    return [_turned(p) if p.difference < 0 and found.against is None else p for p in pairs]


def _turned(pair: Any) -> Any:
    return pair._replace(
        first=pair.second,
        second=pair.first,
        difference=-pair.difference,
        interval=(-pair.interval[1], -pair.interval[0]),
        verdict="better" if pair.verdict == "worse" else pair.verdict,
    )


def _neighbours(pairs: list[Any], ranked: pd.DataFrame) -> list[Any]:
    by_names = {frozenset((pair.first, pair.second)): pair for pair in pairs}
    return [by_names[frozenset(names)] for names in pairwise(ranked["system"])]


def _headline(found: Comparison, pairs: list[Any], ranked: pd.DataFrame) -> str:
    if not pairs:
        return "There is nothing to compare on this test set."
    if len(pairs) == 1:
        first, second = pairs[0].first, pairs[0].second
        return {
            "alike": f"{first} and {second} are alike, within {_amount(found, found.margin)}.",
            "open": f"It is open whether {first} or {second} is better: these data cannot tell.",
        }.get(pairs[0].verdict, f"{first} is {pairs[0].verdict} than {second}.")
    better, worse, alike, unsure = (sum(p.verdict == one for p in pairs) for one in _VERDICTS)
    rest = f"alike, {alike:,}; open, {unsure:,}."
    if found.against is not None:
        return f"Against {found.against}: better, {better:,}; worse, {worse:,}; {rest}"
    leaders = [system.system for system in ranked.itertuples() if system.rank[0] == 1]
    top = f"Any of {len(leaders)} systems could be the best."
    if len(leaders) == 1:
        top = f"Only {leaders[0]} could be the best."
    return f"{top} Of {len(pairs):,} pairs: different, {better + worse:,}; {rest}"


def _cells(found: Comparison, pair: Any) -> dict[str, str]:
    return {
        "First": str(pair.first),
        "Second": str(pair.second),
        "Difference": found.figure(pair.difference, signed=True),
        "Interval": found.span(pair.interval),
        "Corrected p": bare_pvalue(pair.corrected),
        "Verdict": pair.verdict,
        "Detectable": found.figure(pair.detectable),
    }


def _amount(found: Comparison, value: float) -> str:
    return found.figure(value) + " points" * found.in_points


def sentence(found: Comparison, pair: Any) -> str:
    """Report one row of the comparisons, as a paper would."""
    here = found.systems[found.systems["test_set"] == pair.test_set]
    systems = {system.system: system for system in here.itertuples()}

    def named(name: Hashable) -> str:
        if (one := systems.get(name)) is None:
            return f"a score of {found.figure(name)}"  # type: ignore[arg-type]
        return f"{name} ({found.figure(one.score)}, {one.runs} run{'s' * (one.runs > 1)})"

    relation = {
        "alike": f"was within {_amount(found, found.margin)} of",
        "open": "did not differ significantly from",
    }.get(pair.verdict, f"was significantly {pair.verdict} than")
    own, count = systems[pair.first], len(found.comparisons)
    where = f"{own.n:,} examples" + f" of {pair.test_set}" * (pair.test_set != "")
    test = in_a_sentence(pair.test).removeprefix("a ") + f" by {own.groups:,} groups" * bool(
        own.groups
    )
    pvalue = format_pvalue(pair.corrected)
    pvalue += f" after Holm's correction for {count:,} comparisons" * (count > 1)
    text = (
        f"On {where}, {named(pair.first)} {relation} {named(pair.second)} in {found.measure}: a "
        f"difference of {_amount(found, pair.difference)} (95% interval "
        f"{found.span(pair.interval)}; {test}, {pvalue})."
    )
    if pair.verdict == "open" and pd.notna(pair.detectable):
        text += f" The test has 80% power for a difference of {_amount(found, pair.detectable)}."
    return text


def _method(found: Comparison) -> Iterator[Block]:
    grouped = " Each group counts as a whole, since its examples are not independent."
    for test, why in found.comparisons[["test", "why"]].drop_duplicates().to_numpy():
        yield Paragraph(
            f"because {why}.{grouped * bool(found.systems['groups'].any())}", f"{test},"
        )
    if (found.systems["runs"] == 1).any():
        yield Paragraph("One run speaks for that one model, and not for the recipe that made it.")
    yield Paragraph(
        f"A system is better or worse if p ({found.correction}) is under {found.alpha:g}. "
        f"Failing that, two are alike if their interval lies within {_amount(found, found.margin)} "
        "of zero, and otherwise the question is open. The detectable difference is the smallest "
        "true one that these examples and runs would show four times in five."
        + " A range of ranks holds those that no verdict rules out."
        * (found.against is None)
    )
