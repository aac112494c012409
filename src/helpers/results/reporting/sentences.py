"""The sentences of the report."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd

from helpers.report import Paragraph
from helpers.results.reporting.rankings import Pair, Ranking
from helpers.results.reporting.scale import Scale
from helpers.stats import Comparison, format_pvalue
from helpers.wording import count


def heading(ranking: Ranking) -> str:
    """Say how large a test set is."""
    best = ranking.systems[0]
    size = f"{len(ranking.systems):,} systems on {best.n:,} examples"
    if best.groups:
        size += f" in {best.groups:,} groups"
    return size if ranking.test_set == "" else f"{ranking.test_set}, {size}"


def headline(found: Comparison, ranking: Ranking, scale: Scale) -> str:
    """Answer the question for one test set."""
    pairs = ranking.pairs
    if not pairs:
        return "There is nothing to compare on this test set."
    if len(pairs) == 1:
        return _verdict(pairs[0], scale.amount(found.margin))
    verdicts = Counter(pair.verdict for pair in pairs)
    better, worse = verdicts["better"], verdicts["worse"]
    rest = f"alike, {verdicts['alike']:,}; open, {verdicts['open']:,}."
    if found.against is not None:
        return f"Against {found.against}: better, {better:,}; worse, {worse:,}; {rest}"
    return f"{_leaders(ranking)} Of {len(pairs):,} pairs: different, {better + worse:,}; {rest}"


def _verdict(pair: Pair, margin: str) -> str:
    if pair.verdict == "alike":
        return f"{pair.first} and {pair.second} are alike, within {margin}."
    if pair.verdict == "open":
        return (
            f"It is open whether {pair.first} or {pair.second} is better: these data cannot tell."
        )
    return f"{pair.first} is {pair.verdict} than {pair.second}."


def _leaders(ranking: Ranking) -> str:
    leaders = [one.system for one in ranking.systems if one.rank[0] == 1]
    if len(leaders) == 1:
        return f"Only {leaders[0]} could be the best."
    return f"Any of {len(leaders)} systems could be the best."


def for_a_paper(found: Comparison, ranking: Ranking, pair: Pair, scale: Scale) -> str:
    """Report one pair as a paper would."""
    systems = {one.system: one for one in ranking.systems}
    own = systems[pair.first]

    def named(name: Any) -> str:
        if name not in systems:
            return f"a score of {scale.number(name)}"
        return f"{name} ({scale.number(systems[name].score)}, {count(systems[name].runs, 'run')})"

    relation = _relation(pair.verdict, scale.amount(found.margin))
    test = _in_lower_case(pair.test)
    if own.groups:
        test += f" by {own.groups:,} groups"
    pvalue = format_pvalue(pair.corrected)
    if len(found.comparisons) > 1:
        pvalue += f" after Holm's correction for {len(found.comparisons):,} comparisons"
    text = (
        f"On {examples(own.n, ranking.test_set)}, {named(pair.first)} {relation} "
        f"{named(pair.second)} in {found.measure}: a difference of {scale.amount(pair.difference)} "
        f"(95% interval {scale.span(pair.interval)}; {test}, {pvalue})."
    )
    if pair.verdict == "open" and pd.notna(pair.detectable):
        text += f" The test has 80% power for a difference of {scale.amount(pair.detectable)}."
    return text


def _relation(verdict: str, margin: str) -> str:
    if verdict == "alike":
        return f"was within {margin} of"
    if verdict == "open":
        return "did not differ significantly from"
    return f"was significantly {verdict} than"


def method(found: Comparison, scale: Scale) -> Iterator[Paragraph]:
    """Say which tests were run and why, and what the verdicts mean."""
    for test, why in found.comparisons[["test", "why"]].drop_duplicates().to_numpy():
        reason = f"because {why}."
        if found.systems["groups"].any():
            reason += " Each group counts as a whole, since its examples are not independent."
        yield Paragraph(reason, f"{test},")
    if (found.systems["runs"] == 1).any():
        yield Paragraph("One run speaks for that one model, and not for the recipe that made it.")
    rules = (
        f"A system is better or worse if p ({correction(found)}) is under {found.alpha:g}. "
        f"Failing that, two are alike if their interval lies within {scale.amount(found.margin)} "
        "of zero, and otherwise the question is open. The detectable difference is the smallest "
        "true one that these examples and runs would show four times in five."
    )
    if found.against is None:
        rules += " A range of ranks holds those that no verdict rules out."
    yield Paragraph(rules)


def examples(n: int, test_set: object) -> str:
    """Count a test set's examples, and name it if it has a name."""
    return f"{n:,} examples" if test_set == "" else f"{n:,} examples of {test_set}"


def correction(found: Comparison) -> str:
    """Say what was done to the p-values."""
    if len(found.comparisons) == 1:
        return "not corrected, as there is one comparison"
    return f"corrected by Holm's method for {len(found.comparisons):,} comparisons"


def with_article(test: str) -> str:
    """Name a test as the object of a sentence.

    >>> with_article("Paired t-test"), with_article("McNemar's test")
    ('a paired t-test', "McNemar's test")
    """
    return test if test.startswith("McNemar") else f"a {test.lower()}"


def _in_lower_case(test: str) -> str:
    return test if test.startswith("McNemar") else test.lower()
